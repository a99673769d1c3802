//! Checks a scene that reads nothing: what stands above its `import each` once, and then each turn
//! on whichever core is free.

use rayon::prelude::*;

use super::bless::{Correction, agreed};
use super::case::{Case, CaseKind, Clock, Status};
use super::section::{Section, SectionResult};
use super::selection::{Selection, scenarios};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::eval::{self, Turn, Unused};
use crate::lang::host::Host;
use crate::lang::lower::Lowered;

/// Gives the cases in their order. With `is_blessing`, also gives what would mend the failures.
pub fn check_scenarios(
    scene: &Lowered,
    host: &Host,
    selection: &Selection,
    is_blessing: bool,
    clock: Clock,
) -> (Vec<Case>, Vec<Correction>) {
    let turns = match eval::list_turns(scene, host) {
        Ok(turns) => turns,
        Err(error) => return (vec![Case::broken_file(&[error], &scene.sources)], vec![]),
    };
    let is_named = |turn: &Turn| match selection.only {
        Some(only) => turn.is_named(only, host.files),
        None => true,
    };
    if selection.only.is_some() && !turns.iter().any(is_named) {
        return Default::default();
    }
    // A turn is not split between shards, so that each map is read only once.
    let within_turn = Selection {
        shard: None,
        ..selection.clone()
    };
    let scenarios: Vec<_> = scenarios(scene).collect();
    let chosen: Vec<Section> = (0..)
        .zip(&turns)
        .filter(|&(index, turn)| selection.is_in_shard(index) && is_named(turn))
        .map(|(_, turn)| Section::new(scene, &scenarios, Some(turn), &within_turn))
        .filter(Section::is_wanted)
        .collect();

    // Every turn rests on the section above, so a fault there shows wherever a turn runs.
    let above = Section::new(scene, &scenarios, None, selection);
    if chosen.is_empty() && !above.is_wanted() {
        return Default::default();
    }
    let mut whole = above.check(host, is_blessing, clock);
    let is_broken = |case: &Case| case.kind == CaseKind::TopLevel && case.status() == Status::Error;
    if !whole.cases.first().is_some_and(is_broken) {
        let results = chosen
            .par_iter()
            .with_max_len(1)
            .map(|section| section.check(host, is_blessing, clock));
        add_turns(&mut whole, results.collect(), turns.len(), scene);
    }
    (whole.cases, whole.corrections)
}

/// Adds the cases of the turns that ran, and the corrections and warnings that hold in all turns.
fn add_turns(
    whole: &mut SectionResult,
    results: Vec<SectionResult>,
    turn_count: usize,
    scene: &Lowered,
) {
    let has_run_all = results.iter().filter(|result| result.has_run).count() == turn_count;
    let mut unused = Vec::new();
    let mut proposed = Vec::new();
    for result in results {
        whole.cases.extend(result.cases);
        proposed.extend(result.corrections);
        unused.extend(result.unused);
    }
    let (agreed, disputed) = agreed(proposed, turn_count);
    whole.corrections.extend(agreed);

    let Some(first) = whole.cases.first_mut() else {
        return;
    };
    if has_run_all && let Some(unused) = unused.into_iter().reduce(Unused::meet) {
        for warning in unused.warnings() {
            first.add(warning, None, &scene.sources);
        }
    }
    let reason = if has_run_all {
        "the turns of `import each` disagree on it"
    } else {
        "not every turn of `import each` was run"
    };
    for span in disputed {
        let warning = Diagnostic::warning("this cannot be blessed").label(span, reason);
        first.add(warning, None, &scene.sources);
    }
}
