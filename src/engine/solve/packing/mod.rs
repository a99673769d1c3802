//! Set packing: the most valuable candidates of which no two use the same site.
//!
//! The problem is reduced and split into components. A component that is a bipartite matching is
//! solved exactly. Any other is recast as a set partition, which the methods for set cover solve.

mod cliques;
mod matching;
mod partition;
mod reduce;
#[cfg(test)]
mod tests;

pub use cliques::cliques;

use super::collections::lists::Lists;
use super::costs;
use super::pace::{Effort, Outcome, Watcher};
use super::problem::{Layout, Loss};
use super::search::Scheduler;

#[derive(Clone, Debug, Default)]
pub struct Packing {
    /// Each value is at least 1, and fits in 62 bits when multiplied by the number of its sites.
    pub values: Vec<u64>,
    /// The sites that each candidate uses, none twice.
    pub uses: Lists,
}

impl Packing {
    pub fn value(&self, chosen: &[u32]) -> Loss {
        chosen
            .iter()
            .map(|&candidate| Loss::from(self.values[candidate as usize]))
            .sum()
    }

    /// The value of the most valuable of some candidates, or 0 if there are none.
    fn greatest_value(&self, candidates: &[u32]) -> u64 {
        let values = candidates
            .iter()
            .map(|&candidate| self.values[candidate as usize]);
        values.max().unwrap_or(0)
    }

    /// The candidates that use each site.
    fn users(&self) -> Lists {
        self.uses.transposed(self.uses.item_limit())
    }
}

/// The loss of a layout is the value of the candidates that it leaves out. `start` is a layout to
/// build on, and may be empty.
pub fn pack(
    packing: &Packing,
    start: &[u32],
    effort: Effort,
    watcher: &mut dyn Watcher,
) -> Outcome {
    let (mut taken, components) = reduce::reduce(packing);
    let mut is_in_start = vec![false; packing.values.len()];
    for &candidate in start {
        is_in_start[candidate as usize] = true;
    }
    let mut subproblems = Vec::new();
    let mut slack_costs = 0;
    for (component, originals) in components {
        let original = |candidate: u32| originals[candidate as usize];
        if let Some(chosen) = matching::solved(&component) {
            taken.extend(chosen.into_iter().map(original));
            continue;
        }
        let own_start = component
            .uses
            .indices()
            .filter(|&candidate| is_in_start[original(candidate) as usize])
            .collect();
        let (subproblem, slack_cost) = partition::partition(&component, originals, own_start);
        subproblems.push(subproblem);
        slack_costs += slack_cost;
    }
    let total: Loss = packing.values.iter().map(|&value| Loss::from(value)).sum();
    let offset = (total - packing.value(&taken)) as i128 - slack_costs as i128;
    let mut scheduler = Scheduler::new(&subproblems, offset, 0);
    scheduler.preparation_work = costs::PACKING_SETUP.of(packing.uses.total());
    scheduler.run(effort, watcher);
    scheduler.outcome(|mut chosen| {
        chosen.extend(taken);
        chosen.sort_unstable();
        Layout {
            loss: total - packing.value(&chosen),
            chosen,
        }
    })
}
