//! Which chosen candidate holds each site, as a search goes on.

use super::collections::lists::NONE;
use super::problem::Problem;

pub struct Occupants<'a> {
    problem: &'a Problem,
    holders: Vec<u32>,
}

impl<'a> Occupants<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self {
            problem,
            holders: vec![NONE; problem.at_site.count()],
        }
    }

    /// Gives the candidate's sites to `holder`, which is the candidate itself or `NONE`.
    #[inline]
    pub fn set(&mut self, candidate: u32, holder: u32) {
        self.problem
            .uses
            .get(candidate)
            .iter()
            .for_each(|&site| self.holders[site as usize] = holder);
    }

    pub fn is_held(&self, site: u32) -> bool {
        self.holders[site as usize] != NONE
    }

    /// The holders of the candidate's sites. One that holds several comes again only if another came between.
    #[inline]
    pub fn in_the_way(&self, candidate: u32) -> impl Iterator<Item = u32> {
        let mut last = NONE;
        let holders = self
            .problem
            .uses
            .get(candidate)
            .iter()
            .map(|&site| self.holders[site as usize]);
        holders
            .filter(move |&holder| holder != NONE && std::mem::replace(&mut last, holder) != holder)
    }

    pub fn first_in_the_way(&self, candidate: u32) -> Option<u32> {
        self.in_the_way(candidate).next()
    }

    pub fn has_room(&self, candidate: u32) -> bool {
        self.first_in_the_way(candidate).is_none()
    }
}
