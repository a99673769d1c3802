//! Solves a packing exactly where it reduces to a bipartite matching.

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
    let graph = Bipartite::new(&packing.uses)?;
    let matched = graph.largest_matching();
    let edges = graph.left().map(|vertex| matched[vertex as usize]);
    Some(edges.filter(|&edge| edge != NONE).collect())
}

/// Solves a packing whose sites are edges between two candidates, as with knights.
///
/// By König's theorem, a largest independent set holds the left vertices that alternating paths
/// reach from the unmatched left vertices, and the right vertices that those paths miss.
fn as_independent_set(packing: &Packing) -> Option<Vec<u32>> {
    let users = packing.users();
    let graph = Bipartite::new(&users)?;
    let matched = graph.largest_matching();
    let depths = graph.depths(&matched);
    let is_chosen = |&vertex: &u32| match matched[vertex as usize] {
        NONE => true,
        _ if graph.is_left[vertex as usize] => depths[vertex as usize] != NONE,
        edge => depths[graph.other_end(edge, vertex) as usize] == NONE,
    };
    Some(packing.uses.indices().filter(is_chosen).collect())
}

struct Bipartite<'a> {
    /// The two ends of each edge.
    ends: &'a Lists,
    /// The edges of each vertex.
    edges: Lists,
    is_left: Vec<bool>,
}

impl<'a> Bipartite<'a> {
    /// Returns `None` unless each list is a pair, and the graph of those pairs is bipartite.
    fn new(ends: &'a Lists) -> Option<Self> {
        if ends.iter().any(|ends| ends.len() != 2) {
            return None;
        }
        let edges = ends.transposed(ends.item_limit());
        let mut graph = Self {
            ends,
            is_left: vec![false; edges.count()],
            edges,
        };
        let mut is_seen = vec![false; graph.edges.count()];
        let mut stack = Vec::new();
        for seed in graph.edges.indices() {
            if !std::mem::replace(&mut is_seen[seed as usize], true) {
                stack.push(seed);
            }
            while let Some(vertex) = stack.pop() {
                for &edge in graph.edges.get(vertex) {
                    let other = graph.other_end(edge, vertex);
                    if !std::mem::replace(&mut is_seen[other as usize], true) {
                        graph.is_left[other as usize] = !graph.is_left[vertex as usize];
                        stack.push(other);
                    } else if graph.is_left[other as usize] == graph.is_left[vertex as usize] {
                        return None;
                    }
                }
            }
        }
        Some(graph)
    }

    fn other_end(&self, edge: u32, vertex: u32) -> u32 {
        self.ends.get(edge)[0] ^ self.ends.get(edge)[1] ^ vertex
    }

    fn left(&self) -> impl Iterator<Item = u32> {
        self.edges
            .indices()
            .filter(|&vertex| self.is_left[vertex as usize])
    }

    /// The left vertex that is matched to the far end of this edge, or `NONE`.
    fn beyond(&self, edge: u32, left: u32, matched: &[u32]) -> u32 {
        let right = self.other_end(edge, left);
        if matched[right as usize] == NONE {
            NONE
        } else {
            self.other_end(matched[right as usize], right)
        }
    }

    /// How far each left vertex lies along an alternating path from an unmatched one, or `NONE`.
    fn depths(&self, matched: &[u32]) -> Vec<u32> {
        let mut depths = vec![NONE; matched.len()];
        let mut queue: Vec<u32> = self
            .left()
            .filter(|&vertex| matched[vertex as usize] == NONE)
            .collect();
        for &vertex in queue.iter() {
            depths[vertex as usize] = 0;
        }
        let mut next = 0;
        while let Some(&vertex) = queue.get(next) {
            next += 1;
            for &edge in self.edges.get(vertex) {
                let beyond = self.beyond(edge, vertex, matched);
                if beyond != NONE && depths[beyond as usize] == NONE {
                    depths[beyond as usize] = depths[vertex as usize] + 1;
                    queue.push(beyond);
                }
            }
        }
        depths
    }

    /// The matched edge of each vertex, or `NONE`, by the method of Hopcroft and Karp.
    fn largest_matching(&self) -> Vec<u32> {
        let mut matched = vec![NONE; self.edges.count()];
        loop {
            let depths = self.depths(&matched);
            let mut tried = vec![0; matched.len()];
            let mut has_grown = false;
            for root in self.left().filter(|&vertex| depths[vertex as usize] == 0) {
                has_grown |= self.augment(root, &depths, &mut tried, &mut matched);
            }
            if !has_grown {
                return matched;
            }
        }
    }

    /// Flips an augmenting path that goes one deeper at each step, and returns false if there is none.
    /// `tried` counts the edges of each vertex that have been followed in this phase.
    fn augment(&self, root: u32, depths: &[u32], tried: &mut [usize], matched: &mut [u32]) -> bool {
        let mut path = vec![root];
        while let Some(&vertex) = path.last() {
            let Some(&edge) = self.edges.get(vertex).get(tried[vertex as usize]) else {
                path.pop();
                continue;
            };
            tried[vertex as usize] += 1;
            match self.beyond(edge, vertex, matched) {
                NONE => break,
                beyond if depths[beyond as usize] == depths[vertex as usize] + 1 => {
                    path.push(beyond)
                }
                _ => {}
            }
        }
        for &vertex in &path {
            let edge = self.edges.get(vertex)[tried[vertex as usize] - 1];
            for &end in self.ends.get(edge).iter() {
                matched[end as usize] = edge;
            }
        }
        !path.is_empty()
    }
}
