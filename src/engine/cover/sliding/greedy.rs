//! Adds pieces to a layout of the sliding search, each at a good site that a short climb finds.

use super::slider::{MAX_TRIES, Slider};
use crate::engine::cover::model::Run;
use crate::engine::grid::Budget;
use crate::engine::solve::NONE;

/// Under a quota, this many sites are drawn round each unmet demand that is drawn.
const TRIES_PER_DEMAND: u64 = 8;

/// The best entry so far in a search for one new piece.
struct Pick {
    /// The demand that the entry must serve, if there is one.
    demand: Option<u32>,
    entry: u32,
    worth: f64,
}

impl Slider<'_> {
    /// Adds pieces until every demand is met, or the quota is used up.
    pub(super) fn complete(&mut self) {
        match self.quota {
            Some(quota) => self.fill_quota(quota),
            None => self.meet_all(),
        }
    }

    /// Adds pieces for each unmet demand, in reading order.
    fn meet_all(&mut self) {
        for demand in 0..self.job.witnesses.len() as u32 {
            while self.coverage.unmet.contains(demand) {
                let Some(entry) = self.best_for(demand, self.tries, true) else {
                    return;
                };
                self.coverage.add(entry);
            }
        }
    }

    /// Adds each piece where it gains most, among sites near some random unmet demands.
    fn fill_quota(&mut self, quota: usize) {
        let mut failures = 0;
        while self.coverage.pieces.members().len() < quota && failures < MAX_TRIES {
            let mut best = None;
            for _ in 0..self.tries.div_ceil(TRIES_PER_DEMAND) {
                let Some(demand) = self.coverage.unmet.draw(&mut self.random) else {
                    return;
                };
                if let Some(entry) = self.best_for(demand, TRIES_PER_DEMAND, false) {
                    best = best.max(Some((self.coverage.gain(entry), entry)));
                }
            }
            if let Some((_, entry)) = best {
                self.coverage.add(entry);
                failures = 0;
            } else {
                failures += 1;
            }
        }
    }

    /// A good entry near a demand: the best of `tries` random entries, moved uphill. If the entry
    /// `must_serve` the demand and none of those does, every site is tried.
    pub(super) fn best_for(&mut self, demand: u32, tries: u64, must_serve: bool) -> Option<u32> {
        self.coverage.limit_cache();
        let catalogue = self.catalogue;
        let budget = Budget::new(None, &|| ());
        let mut sites = Vec::new();
        catalogue.sites_around(demand, &budget, &mut sites).ok()?;
        self.coverage.work += budget.spent();
        let mut pick = Pick {
            demand: must_serve.then_some(demand),
            entry: NONE,
            worth: 0.0,
        };
        self.consider(&mut pick, self.job.witnesses[demand as usize]);
        self.consider_random(&mut pick, &sites, tries);
        let mut every = sites
            .into_iter()
            .flatten()
            .flat_map(|site| catalogue.on_site(site));
        while pick.entry == NONE && must_serve {
            self.coverage.limit_cache();
            self.consider(&mut pick, every.next()?);
        }
        if pick.entry == NONE {
            return None;
        }
        self.climb(&mut pick, tries);
        Some(pick.entry)
    }

    /// Makes `entry` the pick, if it is usable and worth more.
    fn consider(&mut self, pick: &mut Pick, entry: u32) {
        if entry == NONE || !self.catalogue.fits(entry) {
            return;
        }
        let cost = match pick.demand {
            Some(demand) if !self.coverage.serves(entry, demand) => return,
            Some(_) => self.catalogue.cost(entry),
            None => 1,
        };
        let worth = self.coverage.gain(entry) as f64 / cost as f64;
        if worth > pick.worth && self.coverage.has_room(entry, NONE) {
            pick.entry = entry;
            pick.worth = worth;
        }
    }

    fn consider_random(&mut self, pick: &mut Pick, sites: &[Run], tries: u64) {
        // For each run, the number of sites in it and in the runs before it.
        let mut totals = Vec::with_capacity(sites.len());
        let mut total = 0;
        for run in sites {
            total += run.len() as u32;
            totals.push(total);
        }
        if total == 0 {
            return;
        }
        for _ in 0..tries {
            let drawn = self.random.u32(..total);
            let run = totals.partition_point(|&total| total <= drawn);
            let site = sites[run].end - (totals[run] - drawn);
            let choice = self.random.u32(..self.catalogue.choices());
            self.consider(pick, self.catalogue.entry(site, choice));
        }
    }

    /// Steps the pick in random directions. A step that gains is repeated for as long as it gains.
    fn climb(&mut self, pick: &mut Pick, tries: u64) {
        let mut failures = 0;
        while failures < tries.min(2 * self.steps.len() as u64) {
            let step = self.random_step();
            failures += 1;
            while let Some(next) = self.moved(pick.entry, step) {
                self.consider(pick, next);
                if pick.entry != next {
                    break;
                }
                failures = failures.min(tries / 2);
            }
        }
    }
}
