//! The wires of a layout that is always one network, and a quick test of whether a change would keep it so.

use super::wiring::Wiring;
use crate::engine::cover::buckets::Buckets;
use crate::engine::solve::NONE;

/// A *node* is a new piece, or a whole network of old ones.
pub struct Network<'a> {
    wiring: &'a Wiring<'a>,
    placed: Buckets,
    /// The node of each terminal that is on the board, or `NONE`.
    nodes: Vec<u32>,
    neighbours: Vec<Vec<u32>>,
    free_nodes: Vec<u32>,
    /// The side of a test that each node was last found on.
    marks: Vec<u64>,
    last_mark: u64,
    sides: [Vec<u32>; 2],
    pub work: u64,
}

impl<'a> Network<'a> {
    pub fn new(wiring: &'a Wiring<'a>) -> Self {
        let designs = wiring
            .catalogue
            .job
            .choices
            .iter()
            .map(|choice| &choice.design);
        let range = designs
            .filter_map(|design| design.links)
            .max()
            .unwrap_or(0)
            .isqrt() as i128;
        let span = |axis: usize| {
            let centres = || {
                wiring
                    .terminals
                    .iter()
                    .map(|terminal| terminal.centre[axis])
            };
            centres()
                .max()
                .unwrap_or(0)
                .abs_diff(centres().min().unwrap_or(0))
        };
        let count = wiring.old_networks.len();
        let mut network = Self {
            wiring,
            placed: Buckets::new([range; 3], std::array::from_fn(span)),
            nodes: vec![NONE; wiring.terminals.len()],
            neighbours: vec![Vec::new(); count],
            free_nodes: Vec::new(),
            marks: vec![0; count],
            last_mark: 0,
            sides: Default::default(),
            work: 0,
        };
        for (node, members) in (0..).zip(&wiring.old_networks) {
            for &old in members {
                network.nodes[old as usize] = node;
                network
                    .placed
                    .insert(wiring.terminals[old as usize].centre, old);
            }
        }
        network
    }

    /// Puts in `found` the nodes that a candidate would be linked to, other than that of the piece `leaving`.
    pub fn links_of(&mut self, candidate: u32, leaving: u32, found: &mut Vec<u32>) {
        found.clear();
        self.work += self
            .placed
            .near(self.wiring.terminals[candidate as usize].centre, |other| {
                let node = self.nodes[other as usize];
                if other != leaving
                    && self.wiring.are_linked(candidate, other)
                    && !found.contains(&node)
                {
                    found.push(node);
                }
            });
    }

    pub fn add(&mut self, candidate: u32, links: &[u32]) {
        let node = self.free_nodes.pop().unwrap_or_else(|| {
            self.neighbours.push(Vec::new());
            self.marks.push(0);
            self.marks.len() as u32 - 1
        });
        self.nodes[candidate as usize] = node;
        self.placed
            .insert(self.wiring.terminals[candidate as usize].centre, candidate);
        self.neighbours[node as usize].extend(links);
        links
            .iter()
            .for_each(|&other| self.neighbours[other as usize].push(node));
        self.work += 40 + 5 * links.len() as u64;
    }

    pub fn remove(&mut self, piece: u32) {
        let node = std::mem::replace(&mut self.nodes[piece as usize], NONE);
        self.placed
            .remove(self.wiring.terminals[piece as usize].centre, piece);
        while let Some(other) = self.neighbours[node as usize].pop() {
            self.work += 10 + self.neighbours[other as usize].len() as u64;
            self.neighbours[other as usize].retain(|&linked| linked != node);
        }
        self.free_nodes.push(node);
        self.work += 40;
    }

    /// Whether all stays one network if a piece goes, and another that has these `links` comes, if there is one. It
    /// searches from both sides of each gap at once, and says no once it has looked at `most` nodes.
    pub fn holds_without(&mut self, piece: u32, links: Option<&[u32]>, most: usize) -> bool {
        let gone = self.nodes[piece as usize];
        let old_links = &self.neighbours[gone as usize];
        let [joined, cut_off] = &mut self.sides;
        joined.clear();
        joined.extend(links.unwrap_or(&old_links[..old_links.len().min(1)]));
        self.last_mark += 1;
        let (joined_mark, mut next_joined, mut seen) = (self.last_mark, 0, 0);
        joined
            .iter()
            .for_each(|&node| self.marks[node as usize] = joined_mark);
        for &start in old_links {
            if self.marks[start as usize] == joined_mark {
                continue;
            }
            self.last_mark += 1;
            self.marks[start as usize] = self.last_mark;
            cut_off.clear();
            cut_off.push(start);
            let (mut next_cut_off, mut have_met) = (0, false);
            while !have_met {
                let sides = [
                    (&mut *cut_off, &mut next_cut_off, self.last_mark),
                    (&mut *joined, &mut next_joined, joined_mark),
                ];
                for (side, next, mark) in sides {
                    let Some(&node) = side.get(*next).filter(|_| seen < most) else {
                        return false;
                    };
                    (*next, seen) = (*next + 1, seen + 1);
                    self.work += 10 + 4 * self.neighbours[node as usize].len() as u64;
                    for &other in self.neighbours[node as usize]
                        .iter()
                        .filter(|&&other| other != gone)
                    {
                        match self.marks[other as usize] {
                            found if found == mark => {}
                            found if found == joined_mark || found == self.last_mark => {
                                have_met = true
                            }
                            _ => {
                                self.marks[other as usize] = mark;
                                side.push(other);
                            }
                        }
                    }
                    if have_met {
                        break;
                    }
                }
            }
            cut_off
                .iter()
                .for_each(|&node| self.marks[node as usize] = joined_mark);
            joined.append(cut_off);
        }
        true
    }
}
