//! Covers the edges of a conflict graph with large cliques, each of which then becomes a site.
//!
//! One clique replaces many edges, and gives the linear relaxation a tighter bound than they do.
//! For queens, the cliques are the rows, the columns and the diagonals.

use std::cmp::Reverse;

use crate::engine::solve::collections::lists::{Lists, NONE};
use crate::engine::solve::costs;

/// After this much work, each edge that is left becomes a clique of its own.
const MAX_WORK: u64 = 1_000_000_000;

/// `neighbours` is symmetric. Each of its lists is in rising order, and lacks the vertex itself.
pub fn cliques(neighbours: &Lists) -> Lists {
    let mut cover = CliqueCover {
        neighbours,
        is_covered: neighbours
            .iter()
            .map(|list| vec![false; list.len()])
            .collect(),
        has_clique: vec![false; neighbours.count()],
        marks: vec![NONE; neighbours.count()],
        cliques: Lists::default(),
        work: 0,
    };
    // Every vertex gets one clique before any gets a second, in case the work runs out.
    for vertex in neighbours.indices() {
        if !cover.has_clique[vertex as usize]
            && cover.work < MAX_WORK
            && let Some(&other) = neighbours.get(vertex).iter().find(|&&other| other > vertex)
        {
            cover.grow(vertex, other);
        }
    }
    for vertex in neighbours.indices() {
        for (place, &other) in neighbours.get(vertex).iter().enumerate() {
            if other < vertex || cover.is_covered[vertex as usize][place] {
                continue;
            }
            if cover.work < MAX_WORK {
                cover.grow(vertex, other);
            } else {
                cover.cliques.push([vertex, other]);
            }
        }
    }
    cover.cliques
}

struct CliqueCover<'a> {
    neighbours: &'a Lists,
    /// For each vertex, whether the edge to each of its neighbours lies in a clique.
    is_covered: Vec<Vec<bool>>,
    has_clique: Vec<bool>,
    /// Scratch space, which is all `NONE` between cliques.
    marks: Vec<u32>,
    cliques: Lists,
    work: u64,
}

impl CliqueCover<'_> {
    fn mark(&mut self, vertices: &[u32], mark: u32) {
        for &vertex in vertices {
            self.marks[vertex as usize] = mark;
        }
    }

    /// Adds a maximal clique that holds an edge.
    fn grow(&mut self, first: u32, second: u32) {
        let neighbours = self.neighbours;
        let mut pool = neighbours.get(first).to_vec();
        self.work += costs::CLIQUE_POOL.of(pool.len());
        pool.retain(|other| neighbours.get(second).binary_search(other).is_ok());
        let mut members = self.clique_within(pool);
        members.extend([first, second]);
        self.add(members);
    }

    /// A maximal clique in `pool`. The vertices with the most neighbours there are tried first.
    fn clique_within(&mut self, mut pool: Vec<u32>) -> Vec<u32> {
        let neighbours = self.neighbours;
        self.mark(&pool, 0);
        pool.sort_by_cached_key(|&vertex| {
            let others = neighbours.get(vertex);
            self.work += costs::CLIQUE_RANK.of(others.len());
            Reverse(
                others
                    .iter()
                    .filter(|&&other| self.marks[other as usize] == 0)
                    .count(),
            )
        });
        // From here on, the mark of a vertex in the pool counts the members that it is joined to.
        let mut members = Vec::new();
        for &vertex in &pool {
            if self.marks[vertex as usize] as usize == members.len() {
                members.push(vertex);
                for &other in neighbours.get(vertex) {
                    let mark = &mut self.marks[other as usize];
                    *mark = mark.saturating_add(1);
                }
            }
        }
        self.mark(&pool, NONE);
        members
    }

    fn add(&mut self, members: Vec<u32>) {
        self.mark(&members, 0);
        for &member in &members {
            self.has_clique[member as usize] = true;
            let edges = self.is_covered[member as usize].iter_mut();
            for (is_covered, &other) in edges.zip(self.neighbours.get(member)) {
                *is_covered |= self.marks[other as usize] == 0;
            }
        }
        self.mark(&members, NONE);
        self.cliques.push(members);
    }
}
