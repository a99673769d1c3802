//! Wires between pieces: which two are linked, and the networks that they form.

use super::board::Board;
use super::budget::{Budget, Budgeted, Meter, Task};
use super::costs;
use super::geometry::Area;
use super::region::Among;

/// The most terminals in a leaf of the tree.
const LEAF: usize = 12;
/// The memory that a search for networks takes for each terminal.
const BYTES_PER_TERMINAL: u64 = 100;

/// Where a piece's wires start, and how far they go. Lengths are in half cells, so that every
/// centre has whole coordinates.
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
struct TreeNode {
    /// With `high`, the corners of the box round the centres of the node's terminals.
    low: [i64; 3],
    high: [i64; 3],
    /// The longest range among the node's terminals that have not been taken, if there are any.
    longest_range: Option<u128>,
}

/// A k-d tree of terminals. A search takes out the terminals that it finds, so none is found twice.
pub struct TerminalTree<'a> {
    terminals: &'a [Terminal],
    /// Node `n` has the children `2n + 1` and `2n + 2`, which split its part of `order` in half.
    nodes: Vec<TreeNode>,
    order: Vec<u32>,
    /// The position of each terminal in `order`.
    places: Vec<u32>,
    is_taken: Vec<bool>,
    /// The work done so far, which the caller takes and charges.
    pub work: u64,
}

impl<'a> TerminalTree<'a> {
    pub fn new(terminals: &'a [Terminal]) -> Self {
        let count = terminals.len();
        let mut tree = Self {
            terminals,
            nodes: vec![TreeNode::default(); 2 * count.div_ceil(LEAF).next_power_of_two()],
            order: (0..count as u32).collect(),
            places: vec![0; count],
            is_taken: vec![false; count],
            work: 0,
        };
        tree.build(0, 0, count);
        for (place, &terminal) in (0..).zip(&tree.order) {
            tree.places[terminal as usize] = place;
        }
        tree
    }

    fn build(&mut self, node: usize, start: usize, end: usize) {
        let terminals = self.terminals;
        let members = &mut self.order[start..end];
        let mut summary = TreeNode {
            low: [i64::MAX; 3],
            high: [0; 3],
            longest_range: None,
        };
        for &member in members.iter() {
            let Terminal {
                centre,
                squared_range,
            } = terminals[member as usize];
            summary.low = std::array::from_fn(|axis| summary.low[axis].min(centre[axis]));
            summary.high = std::array::from_fn(|axis| summary.high[axis].max(centre[axis]));
            summary.longest_range = summary.longest_range.max(Some(squared_range));
        }
        self.nodes[node] = summary;
        self.work += costs::TERMINAL_SORT * members.len() as u64;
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
        self.work += costs::TERMINAL_NODE;
        let TreeNode {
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
            self.work += costs::TERMINAL_TEST * LEAF as u64;
            for &member in &self.order[start..end] {
                let terminal = &self.terminals[member as usize];
                let is_taken = &mut self.is_taken[member as usize];
                if !*is_taken && from.links(terminal) {
                    *is_taken = true;
                    found.push(member);
                }
                if !*is_taken {
                    longest_left = longest_left.max(Some(terminal.squared_range));
                }
            }
        }
        self.nodes[node].longest_range = longest_left;
    }

    /// Returns a taken terminal to the tree, so that a search can find it again.
    pub fn put_back(&mut self, terminal: u32) {
        if !std::mem::take(&mut self.is_taken[terminal as usize]) {
            return;
        }
        let place = self.places[terminal as usize] as usize;
        let mut node = 0;
        let (mut start, mut end) = (0, self.order.len());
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
        self.work += costs::TERMINAL_RETURN;
    }
}

impl Board {
    /// The number of networks formed by the pieces that `among` selects and that take wires.
    pub fn networks(&self, among: &Among, budget: &Budget) -> Budgeted<u64> {
        budget.spend(
            costs::TERMINAL_LISTING * self.piece_count() as u64,
            Task::Pieces,
        )?;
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

    /// A spanning tree of each network, as the footprints at the two ends of each wire.
    pub fn wires(&self, budget: &Budget) -> Budgeted<Vec<[Area; 2]>> {
        budget.spend(
            costs::TERMINAL_LISTING * self.piece_count() as u64,
            Task::Pieces,
        )?;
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

/// Finds the networks breadth first, and calls `link(from, to)` for each terminal that it reaches.
fn search_networks(
    terminals: &[Terminal],
    budget: &Budget,
    mut link: impl FnMut(u32, u32),
) -> Budgeted<Vec<Vec<u32>>> {
    budget.hold(BYTES_PER_TERMINAL * terminals.len() as u64, Task::Pieces)?;
    let mut tree = TerminalTree::new(terminals);
    let mut meter = Meter::new(budget, Task::Pieces);
    let mut networks = Vec::new();
    for (seed, terminal) in terminals.iter().enumerate() {
        if tree.is_taken[seed] {
            continue;
        }
        // A terminal is linked to itself, so the seed is among the first that are taken.
        let mut members = Vec::new();
        tree.take_linked(terminal, &mut members);
        for &found in &members {
            link(seed as u32, found);
        }
        let mut next = 0;
        while let Some(&member) = members.get(next) {
            next += 1;
            let known = members.len();
            tree.take_linked(&terminals[member as usize], &mut members);
            for &found in &members[known..] {
                link(member, found);
            }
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
            let count = random.usize(..120);
            let layers = random.i64(1..6);
            let terminal = |_| Terminal {
                centre: [random.i64(0..layers), random.i64(0..60), random.i64(0..60)],
                squared_range: random.u128(..120),
            };
            let terminals: Vec<Terminal> = (0..count).map(terminal).collect();
            let mut labels: Vec<usize> = (0..count).collect();
            for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
                if terminals[a].links(&terminals[b]) {
                    let (kept, gone) = (labels[a], labels[b]);
                    for label in labels.iter_mut().filter(|label| **label == gone) {
                        *label = kept;
                    }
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
