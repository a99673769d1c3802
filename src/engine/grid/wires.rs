//! Wires between pieces: which two are linked, and the networks that they form.

use super::board::Board;
use super::budget::{Budget, Budgeted, Meter, Task};
use super::geometry::Area;
use super::region::Among;

/// A node of the tree with no more terminals than this is not split.
const LEAF: usize = 12;

/// Where a piece's wires start, and how far they go. Lengths are in half cells, so that every centre is whole.
#[derive(Clone, Copy, Debug)]
pub struct Terminal {
    pub centre: [i64; 3],
    pub squared_range: u128,
}

impl Terminal {
    pub fn new(footprint: Area, squared_range: u128) -> Self {
        let centre = std::array::from_fn(|axis| {
            i64::from(footprint.low[axis]) + i64::from(footprint.end[axis])
        });
        Self {
            centre,
            squared_range,
        }
    }

    #[inline]
    pub fn squared_distance(&self, point: [i64; 3]) -> u128 {
        (0..3)
            .map(|axis| u128::from(self.centre[axis].abs_diff(point[axis])).pow(2))
            .sum()
    }

    #[inline]
    pub fn links(&self, other: &Self) -> bool {
        self.squared_distance(other.centre) <= self.squared_range.min(other.squared_range)
    }
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// The box round its centres, with both corners in it.
    low: [i64; 3],
    high: [i64; 3],
    /// The longest range of its terminals that have not been taken, if there are any.
    longest_range: Option<u128>,
}

/// A k-d tree from which terminals are taken as a search meets them, so that none is looked at twice.
pub struct TerminalTree<'a> {
    terminals: &'a [Terminal],
    /// Node `n` has the children `2n + 1` and `2n + 2`, which hold the two halves of its part of `order`.
    nodes: Vec<Node>,
    order: Vec<u32>,
    places: Vec<u32>,
    is_taken: Vec<bool>,
    pub work: u64,
}

impl<'a> TerminalTree<'a> {
    pub fn new(terminals: &'a [Terminal]) -> Self {
        let count = terminals.len();
        let nodes = vec![Node::default(); 2 * count.div_ceil(LEAF).next_power_of_two()];
        let (order, places, is_taken) = (
            (0..count as u32).collect(),
            vec![0; count],
            vec![false; count],
        );
        let mut tree = Self {
            terminals,
            nodes,
            order,
            places,
            is_taken,
            work: 0,
        };
        tree.build(0, 0, count);
        (0..)
            .zip(&tree.order)
            .for_each(|(place, &terminal)| tree.places[terminal as usize] = place);
        tree
    }

    fn build(&mut self, node: usize, start: usize, end: usize) {
        let (terminals, members) = (self.terminals, &mut self.order[start..end]);
        let mut summary = Node {
            low: [i64::MAX; 3],
            high: [0; 3],
            longest_range: None,
        };
        for Terminal {
            centre,
            squared_range,
        } in members.iter().map(|&member| terminals[member as usize])
        {
            summary.low = std::array::from_fn(|axis| summary.low[axis].min(centre[axis]));
            summary.high = std::array::from_fn(|axis| summary.high[axis].max(centre[axis]));
            summary.longest_range = summary.longest_range.max(Some(squared_range));
        }
        self.nodes[node] = summary;
        self.work += 15 * members.len() as u64;
        if members.len() > LEAF {
            let axis = (0..3)
                .max_by_key(|&axis| summary.high[axis] - summary.low[axis])
                .unwrap_or(0);
            let middle = start.midpoint(end);
            members.select_nth_unstable_by_key(middle - start, |&member| {
                (terminals[member as usize].centre[axis], member)
            });
            self.build(2 * node + 1, start, middle);
            self.build(2 * node + 2, middle, end);
        }
    }

    /// Takes every terminal that is linked to `from`, and appends them to `found` in rising order.
    pub fn take_linked(&mut self, from: &Terminal, found: &mut Vec<u32>) {
        let first = found.len();
        self.take_below(0, 0, self.order.len(), from, found);
        found[first..].sort_unstable();
    }

    fn take_below(
        &mut self,
        node: usize,
        start: usize,
        end: usize,
        from: &Terminal,
        found: &mut Vec<u32>,
    ) {
        self.work += 10;
        let Node {
            low,
            high,
            longest_range: Some(longest_range),
        } = self.nodes[node]
        else {
            return;
        };
        let nearest = std::array::from_fn(|axis| from.centre[axis].clamp(low[axis], high[axis]));
        if from.squared_distance(nearest) > from.squared_range.min(longest_range) {
            return;
        }
        let mut longest_left = None;
        if end - start > LEAF {
            self.take_below(2 * node + 1, start, start.midpoint(end), from, found);
            self.take_below(2 * node + 2, start.midpoint(end), end, from, found);
            longest_left = self.nodes[2 * node + 1]
                .longest_range
                .max(self.nodes[2 * node + 2].longest_range);
        } else {
            self.work += 4 * LEAF as u64;
            for &member in &self.order[start..end] {
                let (terminal, is_taken) = (
                    &self.terminals[member as usize],
                    &mut self.is_taken[member as usize],
                );
                if !*is_taken && from.links(terminal) {
                    *is_taken = true;
                    found.push(member);
                }
                longest_left = longest_left.max((!*is_taken).then_some(terminal.squared_range));
            }
        }
        self.nodes[node].longest_range = longest_left;
    }

    pub fn put_back(&mut self, terminal: u32) {
        if !std::mem::take(&mut self.is_taken[terminal as usize]) {
            return;
        }
        let (place, mut node, mut start, mut end) = (
            self.places[terminal as usize] as usize,
            0,
            0,
            self.order.len(),
        );
        let range = Some(self.terminals[terminal as usize].squared_range);
        loop {
            self.nodes[node].longest_range = self.nodes[node].longest_range.max(range);
            if end - start <= LEAF {
                break;
            }
            let middle = start.midpoint(end);
            (node, start, end) = if place < middle {
                (2 * node + 1, start, middle)
            } else {
                (2 * node + 2, middle, end)
            };
        }
        self.work += 40;
    }
}

impl Board {
    /// How many networks the pieces form that are `among` these and take wires.
    pub fn networks(&self, among: &Among, budget: &Budget) -> Budgeted<u64> {
        budget.spend(15 * self.piece_count() as u64, Task::Pieces)?;
        let wired = self
            .pieces()
            .filter(|piece| among.holds(self.design(piece)));
        let terminals = wired.filter_map(|piece| {
            Some(Terminal::new(
                self.footprint(piece),
                self.design(piece).links?,
            ))
        });
        Ok(networks(&terminals.collect::<Vec<_>>(), budget)?.len() as u64)
    }

    /// The footprints at the ends of just enough wires to hold each network together.
    pub fn wires(&self, budget: &Budget) -> Budgeted<Vec<[Area; 2]>> {
        budget.spend(15 * self.piece_count() as u64, Task::Pieces)?;
        let wired = self
            .pieces()
            .filter_map(|piece| Some((self.footprint(piece), self.design(piece).links?)));
        let (footprints, terminals): (Vec<_>, Vec<_>) = wired
            .map(|(area, links)| (area, Terminal::new(area, links)))
            .unzip();
        let mut wires = Vec::new();
        search_networks(&terminals, budget, |from, to| {
            wires.push([from, to].map(|end| footprints[end as usize]))
        })?;
        wires.retain(|[from, to]| from != to);
        Ok(wires)
    }
}

/// The terminals of each network.
pub fn networks(terminals: &[Terminal], budget: &Budget) -> Budgeted<Vec<Vec<u32>>> {
    search_networks(terminals, budget, |_, _| {})
}

/// `link` is told of each terminal that is found, after the one from which it was.
fn search_networks(
    terminals: &[Terminal],
    budget: &Budget,
    mut link: impl FnMut(u32, u32),
) -> Budgeted<Vec<Vec<u32>>> {
    budget.hold(100 * terminals.len() as u64, Task::Pieces)?;
    let (mut tree, mut meter) = (
        TerminalTree::new(terminals),
        Meter::new(budget, Task::Pieces),
    );
    let mut networks = Vec::new();
    for (seed, terminal) in terminals.iter().enumerate() {
        if tree.is_taken[seed] {
            continue;
        }
        // A terminal is linked to itself, so the seed is among the first that are taken.
        let (mut members, mut next) = (Vec::new(), 0);
        tree.take_linked(terminal, &mut members);
        members.iter().for_each(|&found| link(seed as u32, found));
        while let Some(&member) = members.get(next) {
            next += 1;
            let known = members.len();
            tree.take_linked(&terminals[member as usize], &mut members);
            members[known..]
                .iter()
                .for_each(|&found| link(member, found));
            meter.add(std::mem::take(&mut tree.work))?;
        }
        networks.push(members);
    }
    Ok(networks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn networks_are_those_of_a_look_at_every_pair() {
        for seed in 0..60 {
            let mut random = fastrand::Rng::with_seed(seed);
            let (count, layers) = (random.usize(..120), random.i64(1..6));
            let terminal = |_| Terminal {
                centre: [random.i64(0..layers), random.i64(0..60), random.i64(0..60)],
                squared_range: random.u128(..120),
            };
            let terminals: Vec<Terminal> = (0..count).map(terminal).collect();
            let mut labels: Vec<usize> = (0..count).collect();
            for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
                if let (true, kept, gone) =
                    (terminals[a].links(&terminals[b]), labels[a], labels[b])
                {
                    labels
                        .iter_mut()
                        .filter(|label| **label == gone)
                        .for_each(|label| *label = kept);
                }
            }
            let found = networks(&terminals, &Budget::new(None, &|| ())).unwrap();
            assert_eq!(found.iter().map(Vec::len).sum::<usize>(), count);
            for network in found {
                let label = labels[network[0] as usize];
                assert!(
                    network
                        .iter()
                        .all(|&member| labels[member as usize] == label)
                );
                assert_eq!(
                    network.len(),
                    labels.iter().filter(|&&other| other == label).count()
                );
            }
        }
    }
}
