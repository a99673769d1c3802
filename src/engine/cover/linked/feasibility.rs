//! Finds out whether a linked job can be done, from the networks that all its sites would form.

use std::cmp::Reverse;

use super::wiring::Wiring;
use crate::engine::grid::{Area, Budget, Budgeted, networks};
use crate::engine::solve::Problem;

/// At most this many networks are tried for a first layout.
const MAX_VIABLE_NETWORKS: usize = 4;

#[derive(Default)]
pub struct Feasibility {
    /// The terminals of some networks that hold all the old pieces and could meet every demand.
    pub viable_networks: Vec<Vec<u32>>,
    /// If no network is viable, the targets that the best network cannot serve.
    pub unserved_targets: Vec<Area>,
    /// If no network is viable, the footprints of the old pieces outside the best network.
    pub unlinked_pieces: Vec<Area>,
}

impl Feasibility {
    pub fn new(wiring: &Wiring, problem: &Problem, budget: &Budget) -> Budgeted<Self> {
        let mut served = vec![0; problem.needs.len()];
        let mut score = |members: &[u32]| {
            let old = members.iter().filter(|&&member| wiring.is_old(member));
            (
                old.count(),
                demands_met(wiring, problem, members, &mut served).len(),
            )
        };
        let mut all = networks(&wiring.terminals, budget)?;
        all.sort_by_cached_key(|members| Reverse((score(members), members.len())));
        let perfect = (wiring.old_pieces.len(), problem.needs.len());
        let best_few = all.iter().take(MAX_VIABLE_NETWORKS);
        let viable_networks: Vec<_> = best_few
            .filter(|members| score(members) == perfect)
            .cloned()
            .collect();
        if !viable_networks.is_empty() {
            return Ok(Self {
                viable_networks,
                ..Self::default()
            });
        }

        let mut best = all.into_iter().next().unwrap_or_default();
        best.sort_unstable();
        let mut met = demands_met(wiring, problem, &best, &mut served);
        met.sort_unstable();
        let unmet = problem
            .demands()
            .filter(|demand| met.binary_search(demand).is_err());
        let mut unserved_targets: Vec<Area> = unmet
            .map(|demand| wiring.catalogue.demands.area(demand))
            .collect();
        unserved_targets.sort_by_key(|area| area.low);
        unserved_targets.dedup();
        let mut unlinked_pieces: Vec<Area> = (wiring.entries.len() as u32..)
            .zip(&wiring.old_pieces)
            .filter(|(terminal, _)| best.binary_search(terminal).is_err())
            .map(|(_, &footprint)| footprint)
            .collect();
        unlinked_pieces.sort_by_key(|area| area.low);
        Ok(Self {
            viable_networks,
            unserved_targets,
            unlinked_pieces,
        })
    }
}

/// The demands that all the candidates among `members` would meet together. `served` is scratch
/// space, which is all 0 before and after.
fn demands_met(
    wiring: &Wiring,
    problem: &Problem,
    members: &[u32],
    served: &mut [u32],
) -> Vec<u32> {
    let candidates = || members.iter().filter(|&&member| !wiring.is_old(member));
    let demands = || candidates().flat_map(|&candidate| problem.serves.get(candidate));
    let mut met = Vec::new();
    for &demand in demands() {
        served[demand as usize] += 1;
        if served[demand as usize] == problem.needs[demand as usize] {
            met.push(demand);
        }
    }
    for &demand in demands() {
        served[demand as usize] = 0;
    }
    met
}
