//! The wires of a layout that is always one network, and a quick test of whether a change would
//! keep it connected.

use std::array::from_fn;
use std::mem::replace;

use super::wiring::Wiring;
use crate::engine::cover::buckets::Buckets;
use crate::engine::cover::{Coords, costs};
use crate::engine::solve::NONE;

/// A graph in which a *node* is a new piece, or a whole network of old pieces.
pub struct Network<'a> {
    wiring: &'a Wiring<'a>,
    /// The terminals that are on the board.
    placed: Buckets,
    /// The node of each terminal that is on the board, or `NONE`.
    nodes: Vec<u32>,
    neighbours: Vec<Vec<u32>>,
    /// The numbers of removed nodes, which new nodes reuse.
    free_nodes: Vec<u32>,
    /// For each node, the mark of the last `Wave` that reached it.
    marks: Vec<u64>,
    last_mark: u64,
    /// The two waves of `holds_without`, kept for their memory.
    waves: [Wave; 2],
    pub work: u64,
}

/// One side of a breadth-first search from two sides.
#[derive(Default)]
struct Wave {
    mark: u64,
    nodes: Vec<u32>,
    /// How many of `nodes` have been visited.
    visited: usize,
}

impl Wave {
    fn start(&mut self, nodes: &[u32], mark: u64, marks: &mut [u64]) {
        self.mark = mark;
        self.visited = 0;
        self.nodes.clear();
        self.extend(nodes, marks);
    }

    fn extend(&mut self, nodes: &[u32], marks: &mut [u64]) {
        for &node in nodes {
            marks[node as usize] = self.mark;
        }
        self.nodes.extend(nodes);
    }

    fn next(&mut self) -> Option<u32> {
        let node = *self.nodes.get(self.visited)?;
        self.visited += 1;
        Some(node)
    }

    /// Spreads to all `links` but `gone`. Returns true if that meets the wave marked `other_mark`.
    #[inline]
    fn spread(&mut self, links: &[u32], gone: u32, other_mark: u64, marks: &mut [u64]) -> bool {
        let mut has_met = false;
        for &node in links {
            let mark = &mut marks[node as usize];
            if node == gone || *mark == self.mark {
                continue;
            }
            if *mark == other_mark {
                has_met = true;
            } else {
                *mark = self.mark;
                self.nodes.push(node);
            }
        }
        has_met
    }
}

impl<'a> Network<'a> {
    pub fn new(wiring: &'a Wiring<'a>) -> Self {
        let span = |axis: usize| {
            let centres = || {
                wiring
                    .terminals
                    .iter()
                    .map(|terminal| terminal.centre[axis])
            };
            let highest = centres().max().unwrap_or(0);
            highest.abs_diff(centres().min().unwrap_or(0))
        };
        let count = wiring.old_networks.len();
        let mut network = Self {
            wiring,
            placed: Buckets::new([wiring.longest_wire(); 3], from_fn(span)),
            nodes: vec![NONE; wiring.terminals.len()],
            neighbours: vec![Vec::new(); count],
            free_nodes: Vec::new(),
            marks: vec![0; count],
            last_mark: 0,
            waves: Default::default(),
            work: 0,
        };
        for (node, members) in (0..).zip(&wiring.old_networks) {
            for &old in members {
                network.nodes[old as usize] = node;
                network.placed.insert(network.centre(old), old);
            }
        }
        network
    }

    fn centre(&self, terminal: u32) -> Coords {
        self.wiring.terminals[terminal as usize].centre
    }

    /// Puts in `found` the nodes that a candidate would be linked to once the piece `leaving` is
    /// gone.
    pub fn links_of(&mut self, candidate: u32, leaving: u32, found: &mut Vec<u32>) {
        found.clear();
        self.work += self.placed.near(self.centre(candidate), |other| {
            if other != leaving && self.wiring.are_linked(candidate, other) {
                let node = self.nodes[other as usize];
                if !found.contains(&node) {
                    found.push(node);
                }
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
        self.placed.insert(self.centre(candidate), candidate);
        self.neighbours[node as usize].extend(links);
        for &other in links {
            self.neighbours[other as usize].push(node);
        }
        self.work += costs::NODE_ADDITION.of(links.len());
    }

    pub fn remove(&mut self, piece: u32) {
        let node = replace(&mut self.nodes[piece as usize], NONE);
        self.placed.remove(self.centre(piece), piece);
        while let Some(other) = self.neighbours[node as usize].pop() {
            let links = &mut self.neighbours[other as usize];
            self.work += costs::LINK_REMOVAL.of(links.len());
            links.retain(|&linked| linked != node);
        }
        self.free_nodes.push(node);
        self.work += costs::NODE_REMOVAL;
    }

    /// Returns true if the network stays connected without `piece`. `new_links` are the links of a
    /// piece that takes its place, if there is one.
    ///
    /// Each neighbour of the piece searches for the part that is known to be connected, which
    /// searches too. The answer is false once `most_visits` nodes have been visited.
    pub fn holds_without(
        &mut self,
        piece: u32,
        new_links: Option<&[u32]>,
        most_visits: usize,
    ) -> bool {
        let gone = self.nodes[piece as usize];
        let old_links = &self.neighbours[gone as usize];
        let [connected, cut_off] = &mut self.waves;
        let first_link = &old_links[..old_links.len().min(1)];
        self.last_mark += 1;
        connected.start(
            new_links.unwrap_or(first_link),
            self.last_mark,
            &mut self.marks,
        );
        let mut visits = 0;
        for &neighbour in old_links {
            if self.marks[neighbour as usize] == connected.mark {
                continue;
            }
            self.last_mark += 1;
            cut_off.start(&[neighbour], self.last_mark, &mut self.marks);
            let (mut wave, mut other) = (&mut *cut_off, &mut *connected);
            loop {
                let Some(node) = wave.next() else {
                    return false;
                };
                if visits == most_visits {
                    return false;
                }
                visits += 1;
                let links = &self.neighbours[node as usize];
                self.work += costs::NODE_VISIT.of(links.len());
                if wave.spread(links, gone, other.mark, &mut self.marks) {
                    break;
                }
                (wave, other) = (other, wave);
            }
            connected.extend(&cut_off.nodes, &mut self.marks);
        }
        true
    }
}
