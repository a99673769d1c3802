//! Checks a scene with an `import each`: what stands above it once, and then each turn on whichever core is free.

use rayon::prelude::*;

use super::bless::{Correction, agreed};
use super::case::{Case, CaseKind, Clock, Status};
use super::scenarios::{Part, check_part};
use super::selection::Selection;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::eval::{self, Unused};
use crate::lang::lower::Lowered;

/// Gives the cases in their order. With `is_blessing`, also gives what would mend the failures.
pub fn check_scenarios(
    scene: &Lowered,
    options: &eval::Options,
    selection: &Selection,
    is_blessing: bool,
    clock: Clock,
) -> (Vec<Case>, Vec<Correction>) {
    let check = |turn, selection: &Selection| {
        check_part(scene, turn, options, selection, is_blessing, clock)
    };
    let turns = match eval::list_turns(scene, options) {
        Ok(turns) => turns,
        Err(error) => {
            return (
                vec![Case::broken_file(&[error], &scene.sources)],
                Vec::new(),
            );
        }
    };
    let is_chosen = |turn: &eval::Turn| {
        selection
            .only
            .is_none_or(|only| turn.is_named(only, options.files))
    };
    if selection.only.is_some() && !turns.iter().any(is_chosen) {
        return Default::default();
    }
    let Part {
        mut cases,
        mut corrections,
        ..
    } = check(None, selection);
    if cases
        .first()
        .is_some_and(|top| top.kind == CaseKind::TopLevel && top.status == Status::Error)
    {
        return (cases, corrections);
    }
    // A turn is not split between shards, so that each map is read only once.
    let in_shard = |number: usize| {
        selection
            .shard
            .is_none_or(|shard| shard.holds(selection.position + number))
    };
    let chosen = turns
        .par_iter()
        .enumerate()
        .with_max_len(1)
        .filter(|&(number, turn)| in_shard(number) && is_chosen(turn));
    let parts: Vec<Part> = chosen
        .map(|(_, turn)| {
            check(
                Some(turn),
                &Selection {
                    shard: None,
                    ..selection.clone()
                },
            )
        })
        .collect();

    let has_run_all = parts.iter().filter(|part| part.has_run).count() == turns.len();
    let (mut unused, mut proposed) = (Vec::new(), Vec::new());
    for part in parts {
        cases.extend(part.cases);
        proposed.extend(part.corrections);
        unused.extend(part.unused);
    }
    let (agreed, disputed) = agreed(proposed, turns.len());
    corrections.extend(agreed);
    let reason = if has_run_all {
        "the turns of `import each` disagree on it"
    } else {
        "not every turn of `import each` was run"
    };
    let disputed = disputed
        .into_iter()
        .map(|span| Diagnostic::warning("this cannot be blessed").label(span, reason));
    let unused = unused
        .into_iter()
        .reduce(Unused::meet)
        .filter(|_| has_run_all)
        .into_iter()
        .flat_map(Unused::warnings);
    if let Some(first) = cases.first_mut() {
        unused
            .chain(disputed)
            .for_each(|warning| first.add(warning, None, &scene.sources));
    }
    (cases, corrections)
}
