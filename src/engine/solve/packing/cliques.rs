//! Covers the edges of a conflict graph with large cliques, each of which then becomes a site.
//!
//! A clique says in one row what its edges say in many, and says more to the relaxation. For queens it finds the rows,
//! columns and diagonals.

use std::cmp::Reverse;

use crate::engine::solve::collections::lists::{Lists, NONE};

/// After this much work, each edge that is left becomes a clique of its own.
const MAX_WORK: u64 = 1_000_000_000;

/// `neighbours` is symmetric, and each of its lists is in rising order and leaves out the vertex itself.
pub fn cliques(neighbours: &Lists) -> Lists {
    let mut cover = Cover {
        neighbours,
        is_covered: neighbours
            .iter()
            .map(|list| vec![false; list.len()])
            .collect(),
        is_in_some: vec![false; neighbours.count()],
        marks: vec![NONE; neighbours.count()],
        cliques: Lists::default(),
        work: 0,
    };
    // Every vertex gets one clique before any gets a second, in case the work runs out.
    for vertex in neighbours.indices() {
        let later = neighbours.get(vertex).iter().find(|&&other| other > vertex);
        if let Some(&other) =
            later.filter(|_| !cover.is_in_some[vertex as usize] && cover.work < MAX_WORK)
        {
            cover.grow(vertex, other);
        }
    }
    for vertex in neighbours.indices() {
        for (place, &other) in neighbours
            .get(vertex)
            .iter()
            .enumerate()
            .filter(|&(_, &other)| other > vertex)
        {
            match cover.is_covered[vertex as usize][place] {
                true => {}
                false if cover.work < MAX_WORK => cover.grow(vertex, other),
                false => cover.cliques.push([vertex, other]),
            }
        }
    }
    cover.cliques
}

struct Cover<'a> {
    neighbours: &'a Lists,
    /// For each vertex, whether the edge to each of its neighbours lies in a clique.
    is_covered: Vec<Vec<bool>>,
    is_in_some: Vec<bool>,
    /// Scratch space, which is all `NONE` between cliques.
    marks: Vec<u32>,
    cliques: Lists,
    work: u64,
}

impl Cover<'_> {
    /// Adds a maximal clique that holds this edge. Of the vertices joined to both ends, those with the most neighbours
    /// among the others are tried first.
    fn grow(&mut self, first: u32, second: u32) {
        let neighbours = self.neighbours;
        let is_shared = |other: &u32| neighbours.get(second).binary_search(other).is_ok();
        let mut pool: Vec<u32> = neighbours
            .get(first)
            .iter()
            .copied()
            .filter(is_shared)
            .collect();
        self.work += 100 + 15 * neighbours.get(first).len() as u64;
        // A mark counts the members from the pool that a vertex is joined to.
        pool.iter()
            .for_each(|&vertex| self.marks[vertex as usize] = 0);
        pool.sort_by_cached_key(|&vertex| {
            self.work += 3 * neighbours.get(vertex).len() as u64;
            Reverse(
                neighbours
                    .get(vertex)
                    .iter()
                    .filter(|&&other| self.marks[other as usize] == 0)
                    .count(),
            )
        });
        let mut members = Vec::new();
        for &vertex in &pool {
            if self.marks[vertex as usize] as usize == members.len() {
                members.push(vertex);
                neighbours.get(vertex).iter().for_each(|&other| {
                    self.marks[other as usize] = self.marks[other as usize].saturating_add(1)
                });
            }
        }
        pool.iter()
            .for_each(|&vertex| self.marks[vertex as usize] = NONE);

        members.extend([first, second]);
        members
            .iter()
            .for_each(|&member| self.marks[member as usize] = 0);
        for &member in &members {
            self.is_in_some[member as usize] = true;
            for (is_covered, &other) in self.is_covered[member as usize]
                .iter_mut()
                .zip(neighbours.get(member))
            {
                *is_covered |= self.marks[other as usize] == 0;
            }
        }
        members
            .iter()
            .for_each(|&member| self.marks[member as usize] = NONE);
        self.cliques.push(members);
    }
}
