//! Ends the searches of a run, keeps their layouts, and hands kept layouts back.
//!
//! A busy worker cannot be told to stop. So each search ends after a number of rounds, and the page
//! runs the scene again with more.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::disk::Browser;
use super::protocol::Layout;
use crate::engine::cover::{Addition, Solution};
use crate::lang::host::{Monitor, SearchMonitor};

/// Past this many layouts, only those of stopped searches are kept. The others can be found again.
const MAX_FINISHED_LAYOUTS: usize = 200;

pub struct Searches<'a> {
    browser: &'a dyn Browser,
    rounds: u32,
    known: BTreeMap<&'a str, &'a Layout>,
    log: Mutex<Log>,
}

#[derive(Default)]
pub struct Log {
    /// The level and the scenario that are running.
    pub level: String,
    pub scenario: Option<String>,
    /// How many searches each of them has begun. A run that skips some numbers the rest alike.
    begun: BTreeMap<(String, Option<String>), u32>,
    pub total: usize,
    pub layouts: Vec<Layout>,
    pub is_cut_short: bool,
}

impl<'a> Searches<'a> {
    pub fn new(browser: &'a dyn Browser, rounds: u32, known: &'a [Layout]) -> Self {
        let named = known.iter().map(|layout| (layout.search.as_str(), layout));
        Self {
            browser,
            rounds,
            known: named.collect(),
            log: Mutex::default(),
        }
    }

    pub fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn next_name(&self) -> String {
        let mut log = self.log();
        log.total += 1;
        let place = (log.level.clone(), log.scenario.clone());
        let number = log.begun.entry(place.clone()).or_default();
        *number += 1;
        serde_json::json!([place.0, place.1, number]).to_string()
    }
}

impl Monitor for Searches<'_> {
    fn search(&self, limit: Option<Duration>) -> Option<Box<dyn SearchMonitor + '_>> {
        let now = self.browser.milliseconds();
        Some(Box::new(RunningSearch {
            searches: self,
            name: self.next_name(),
            deadline: limit.map(|limit| now + 1000.0 * limit.as_secs_f64()),
            rounds: Cell::new(0),
            is_stopped: Cell::new(false),
        }))
    }
}

struct RunningSearch<'a> {
    searches: &'a Searches<'a>,
    name: String,
    deadline: Option<f64>,
    rounds: Cell<u32>,
    is_stopped: Cell<bool>,
}

impl SearchMonitor for RunningSearch<'_> {
    fn should_stop(&self) -> bool {
        let done = self.rounds.replace(self.rounds.get().saturating_add(1));
        let now = || self.searches.browser.milliseconds();
        if self.deadline.is_some_and(|deadline| now() >= deadline) {
            self.is_stopped.set(true);
        } else if done >= self.searches.rounds {
            self.is_stopped.set(true);
            self.searches.log().is_cut_short = true;
        }
        self.is_stopped.get()
    }

    fn show(&self, _: &dyn Fn() -> String) {}

    fn known_solution(&self) -> Option<Solution> {
        let layout = self.searches.known.get(self.name.as_str())?;
        let addition = |&[layer, row, column, choice]: &[u32; 4]| Addition {
            cell: [layer, row, column],
            choice: choice as usize,
        };
        Some(Solution {
            additions: layout.pieces.iter().map(addition).collect(),
            loss: layout.loss.parse().ok()?,
            bound: layout.bound.parse().ok()?,
            off_preferred: layout.off_preferred,
        })
    }

    fn found(&self, solution: &Solution) {
        let mut log = self.searches.log();
        let is_known = self.searches.known.contains_key(self.name.as_str());
        if log.layouts.len() >= MAX_FINISHED_LAYOUTS && !self.is_stopped.get() && !is_known {
            return;
        }
        let piece = |addition: &Addition| {
            let [layer, row, column] = addition.cell;
            [layer, row, column, addition.choice as u32]
        };
        log.layouts.push(Layout {
            search: self.name.clone(),
            pieces: solution.additions.iter().map(piece).collect(),
            loss: solution.loss.to_string(),
            bound: solution.bound.to_string(),
            off_preferred: solution.off_preferred,
        });
    }
}
