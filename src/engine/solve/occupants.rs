//! Tracks which chosen candidate holds each site during a search.

use std::mem::replace;

use super::collections::lists::NONE;
use super::problem::Problem;

pub struct Occupants<'a> {
    problem: &'a Problem,
    /// The candidate that holds each site, or `NONE`.
    holders: Vec<u32>,
}

impl<'a> Occupants<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self {
            problem,
            holders: vec![NONE; problem.at_site.count()],
        }
    }

    #[inline]
    pub fn occupy(&mut self, candidate: u32) {
        for &site in self.problem.uses.get(candidate) {
            self.holders[site as usize] = candidate;
        }
    }

    #[inline]
    pub fn vacate(&mut self, candidate: u32) {
        for &site in self.problem.uses.get(candidate) {
            self.holders[site as usize] = NONE;
        }
    }

    pub fn is_held(&self, site: u32) -> bool {
        self.holders[site as usize] != NONE
    }

    /// The holders of a candidate's sites. A holder may come several times, but not twice in a row.
    #[inline]
    pub fn in_the_way(&self, candidate: u32) -> impl Iterator<Item = u32> {
        let mut last = NONE;
        let sites = self.problem.uses.get(candidate);
        let holders = sites.iter().map(|&site| self.holders[site as usize]);
        holders.filter(move |&holder| holder != NONE && replace(&mut last, holder) != holder)
    }

    pub fn first_in_the_way(&self, candidate: u32) -> Option<u32> {
        self.in_the_way(candidate).next()
    }

    pub fn has_room(&self, candidate: u32) -> bool {
        self.first_in_the_way(candidate).is_none()
    }

    /// Whether a candidate would have room once the piece `leaving` is gone.
    #[inline]
    pub fn has_room_without(&self, candidate: u32, leaving: u32) -> bool {
        self.in_the_way(candidate).all(|holder| holder == leaving)
    }
}
