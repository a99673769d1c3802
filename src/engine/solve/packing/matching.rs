//! Solves a packing exactly where it reduces to a bipartite matching.

use std::collections::VecDeque;
use std::mem::replace;

use super::Packing;
use crate::engine::solve::collections::lists::{Lists, NONE};

/// A best layout, if all values are equal and the packing is a bipartite graph in either way.
pub fn solved(packing: &Packing) -> Option<Vec<u32>> {
    if packing
        .values
        .iter()
        .any(|&value| value != packing.values[0])
    {
        return None;
    }
    as_matching(packing).or_else(|| as_independent_set(packing))
}

/// Solves a packing whose candidates are edges between two sites, as dominoes and rooks are.
fn as_matching(packing: &Packing) -> Option<Vec<u32>> {
    let mut mates = Bipartite::new(&packing.uses)?.largest_matching();
    let mut chosen = Vec::new();
    for (candidate, ends) in (0..).zip(packing.uses.iter()) {
        if mates[ends[0] as usize] == ends[1] {
            chosen.push(candidate);
            // Another candidate may join the same two sites.
            mates[ends[0] as usize] = NONE;
            mates[ends[1] as usize] = NONE;
        }
    }
    Some(chosen)
}

/// Solves a packing whose sites are edges between two candidates, as with knights.
///
/// By König's theorem, a largest independent set holds the left vertices that alternating paths
/// reach from the unmatched left vertices, and the right vertices that those paths miss.
fn as_independent_set(packing: &Packing) -> Option<Vec<u32>> {
    let graph = Bipartite::new(&packing.users())?;
    let mates = graph.largest_matching();
    let depths = graph.depths(&mates);
    let is_chosen = |&vertex: &u32| match mates[vertex as usize] {
        NONE => true,
        _ if graph.is_left[vertex as usize] => depths[vertex as usize] != NONE,
        mate => depths[mate as usize] == NONE,
    };
    Some(packing.uses.indices().filter(is_chosen).collect())
}

struct Bipartite {
    neighbours: Lists,
    is_left: Vec<bool>,
}

impl Bipartite {
    /// Returns `None` unless each list is a pair, and the graph of those pairs is bipartite.
    fn new(edges: &Lists) -> Option<Self> {
        if edges.iter().any(|ends| ends.len() != 2) {
            return None;
        }
        let other_end = |edge: u32, vertex: u32| edges.get(edge)[0] ^ edges.get(edge)[1] ^ vertex;
        let mut neighbours = Lists::default();
        for (vertex, own_edges) in (0..).zip(edges.transposed(edges.item_limit()).iter()) {
            neighbours.push(own_edges.iter().map(|&edge| other_end(edge, vertex)));
        }
        let mut is_left = vec![false; neighbours.count()];
        let mut is_seen = vec![false; neighbours.count()];
        let mut stack = Vec::new();
        for seed in neighbours.indices() {
            if !replace(&mut is_seen[seed as usize], true) {
                stack.push(seed);
            }
            while let Some(vertex) = stack.pop() {
                for &other in neighbours.get(vertex) {
                    if !replace(&mut is_seen[other as usize], true) {
                        is_left[other as usize] = !is_left[vertex as usize];
                        stack.push(other);
                    } else if is_left[other as usize] == is_left[vertex as usize] {
                        return None;
                    }
                }
            }
        }
        Some(Self {
            neighbours,
            is_left,
        })
    }

    fn side(&self, is_left: bool) -> impl Iterator<Item = u32> {
        self.neighbours
            .indices()
            .filter(move |&vertex| self.is_left[vertex as usize] == is_left)
    }

    /// How far each left vertex lies along an alternating path from an unmatched left vertex, or
    /// `NONE` if there is no such path.
    fn depths(&self, mates: &[u32]) -> Vec<u32> {
        let mut depths = vec![NONE; mates.len()];
        let mut queue: VecDeque<u32> = self
            .side(true)
            .filter(|&vertex| mates[vertex as usize] == NONE)
            .collect();
        for &vertex in &queue {
            depths[vertex as usize] = 0;
        }
        while let Some(vertex) = queue.pop_front() {
            for &right in self.neighbours.get(vertex) {
                let beyond = mates[right as usize];
                if beyond != NONE && depths[beyond as usize] == NONE {
                    depths[beyond as usize] = depths[vertex as usize] + 1;
                    queue.push_back(beyond);
                }
            }
        }
        depths
    }

    /// The mate of each vertex in a largest matching, or `NONE`.
    ///
    /// This is the push-relabel method. Each unmatched right vertex takes its neighbour of least
    /// depth, and so displaces that neighbour's mate. The depths are lower bounds, which are worked
    /// out afresh now and then. On large grids, augmenting paths take several times as long.
    fn largest_matching(&self) -> Vec<u32> {
        let count = self.neighbours.count();
        let mut mates = vec![NONE; count];
        let mut unmatched: VecDeque<u32> = self.side(false).collect();
        while !unmatched.is_empty() {
            let mut depths = self.depths(&mates);
            for _ in 0..count {
                let Some(right) = unmatched.pop_front() else {
                    break;
                };
                let neighbours = self.neighbours.get(right).iter();
                let Some(&left) = neighbours.min_by_key(|&&left| depths[left as usize]) else {
                    continue;
                };
                // No alternating path is this long, so the vertex stays unmatched.
                if depths[left as usize] as usize >= count {
                    continue;
                }
                depths[left as usize] += 1;
                mates[right as usize] = left;
                let displaced = replace(&mut mates[left as usize], right);
                if displaced != NONE {
                    mates[displaced as usize] = NONE;
                    unmatched.push_back(displaced);
                }
            }
        }
        mates
    }
}
