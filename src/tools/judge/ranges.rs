//! Finds the `read`s that no value can be made up for.

use crate::lang::diagnostic::{Diagnostic, Sources, clip};
use crate::lang::lower::Lowered;
use crate::lang::lower::program::{Action, Reading, Statement};

const MAX_SHOWN: usize = 20;

pub fn faults(scene: &Lowered) -> Vec<Diagnostic> {
    if scene.program.first_read.is_none() {
        let error = Diagnostic::error("this scene has no `read`, so there is no input to make");
        return vec![
            error.help("read the problem's values with their ranges, as in `read $n in 1..100`"),
        ];
    }
    let mut faults = Vec::new();
    find_missing_ranges(
        &mut scene.program.statements.iter(),
        &scene.sources,
        &mut faults,
    );
    faults
}

fn find_missing_ranges(
    statements: &mut dyn Iterator<Item = &Statement>,
    sources: &Sources,
    faults: &mut Vec<Diagnostic>,
) {
    for statement in statements {
        let readings = if let Action::Read(_, readings) = &statement.action {
            readings
        } else if let Action::ReadLike(like) = &statement.action {
            &like.readings
        } else if let Action::ReadField(_, None) = statement.action {
            faults.extend((faults.len() < MAX_SHOWN).then(|| missing_range(statement, sources)));
            continue;
        } else {
            find_missing_ranges(&mut statement.action.inner(), sources, faults);
            continue;
        };
        if faults.len() < MAX_SHOWN {
            faults.extend(missing_ranges(readings, sources).or_else(|| missing_kinds(readings)));
        }
    }
}

/// The error for `read FIELD` without a range.
fn missing_range(read: &Statement, sources: &Sources) -> Diagnostic {
    let text = clip(sources.text(read.span));
    Diagnostic::error("this field is read without a range, so no numbers can be made up for it")
        .label(read.span, "this needs a range")
        .help(format!(
            "give its lowest and highest number, as in `{text} in 1..100`"
        ))
}

/// One error for all the numbers of a `read`.
fn missing_ranges(readings: &[Reading], sources: &Sources) -> Option<Diagnostic> {
    let mut spans = readings.iter().filter_map(|reading| match reading {
        Reading::Number {
            span, range: None, ..
        } => Some(*span),
        _ => None,
    });
    let first = spans.next()?;
    let name = clip(sources.text(first));
    let error = Diagnostic::error(format!(
        "`{name}` is read without a range, so no value can be made up for it"
    ))
    .label(first, "this needs a range")
    .help(format!(
        "give its lowest and highest value, as in `read {name} in 1..100`; either may be a variable"
    ));
    Some(
        spans
            .take(MAX_SHOWN)
            .fold(error, |error, span| error.label(span, "so does this")),
    )
}

fn missing_kinds(readings: &[Reading]) -> Option<Diagnostic> {
    let span = readings.iter().find_map(|reading| match reading {
        Reading::Kind { span, kinds, .. } if kinds.is_empty() => Some(*span),
        _ => None,
    })?;
    let error = Diagnostic::error("there is no kind to choose from")
        .label(span, "no kind is declared above this");
    Some(error.help("declare the kinds first, or `use` a pack"))
}
