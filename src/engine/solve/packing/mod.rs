//! Set packing: the most valuable candidates of which no two use the same site.
//!
//! The problem is reduced and cut into parts. A part that is a bipartite matching is solved exactly. Any other is recast
//! as a set partition, which the bounds and the exact search of set cover then take on.

mod cliques;
mod matching;
mod partition;
mod parts;
#[cfg(test)]
mod tests;

pub use cliques::cliques;
pub use parts::Packing;

use super::pace::{Effort, Outcome, Watcher};
use super::problem::{Layout, Loss};
use super::search::Search;

/// The loss of a layout is the value of the candidates that it leaves out. `start` is a layout to build on, or empty.
pub fn pack(
    packing: &Packing,
    start: &[u32],
    effort: Effort,
    watcher: &mut dyn Watcher,
) -> Outcome {
    let (mut taken, components) = packing.reduced();
    let mut in_start = vec![false; packing.values.len()];
    start
        .iter()
        .for_each(|&candidate| in_start[candidate as usize] = true);
    let (mut parts, mut slacks) = (Vec::new(), 0);
    for (part, originals) in components {
        match matching::solved(&part) {
            Some(chosen) => taken.extend(
                chosen
                    .iter()
                    .map(|&candidate| originals[candidate as usize]),
            ),
            None => {
                let start = part
                    .uses
                    .indices()
                    .filter(|&candidate| in_start[originals[candidate as usize] as usize]);
                let start: Vec<u32> = start.collect();
                let (part, all_slack) = partition::partition(&part, originals, start);
                parts.push(part);
                slacks += all_slack;
            }
        }
    }
    let total: Loss = packing.values.iter().map(|&value| Loss::from(value)).sum();
    let mut search = Search::new(
        &parts,
        (total - packing.value(&taken)) as i128 - slacks as i128,
        0,
    );
    search.preparation_work = 60 * packing.uses.total() as u64;
    search.run(effort, watcher);
    search.outcome(|mut chosen| {
        chosen.extend(taken);
        chosen.sort_unstable();
        Layout {
            loss: total - packing.value(&chosen),
            chosen,
        }
    })
}
