//! The words for an expectation that has failed.

use std::fmt::Write;

use crate::lang::diagnostic::{Diagnostic, Sources, Span, clip, grouped, plural};
use crate::lang::lower::program::Compare;

/// How many lines of a diff are shown.
const MAX_DIFF_LINES: usize = 60;
/// How many characters of a line a diff shows.
const MAX_DIFF_WIDTH: usize = 200;
/// How many lines of each output are compared for a diff.
pub const MAX_DIFFED_LINES: usize = 1000;

pub fn quoted(sources: &Sources, span: Span) -> String {
    format!("`{}`", clip(sources.text(span)))
}

fn cells_are(count: u64) -> String {
    let verb = if count == 1 { "is" } else { "are" };
    format!("{} {verb}", plural(count, "cell"))
}

fn expected_and_found(failure: Diagnostic, expected: &str, found: &str) -> Diagnostic {
    failure.note(format!("expected: {expected}\n   found: {found}"))
}

/// `expect no REGION`.
pub fn not_empty(sources: &Sources, region: Span, count: u64) -> Diagnostic {
    let name = quoted(sources, region);
    let found = plural(count, "cell");
    let failure = Diagnostic::failure(format!("{name} has {found}"))
        .label(region, format!("this has {found}"));
    expected_and_found(failure, "no cell", &found)
}

/// `expect some REGION`.
pub fn empty(sources: &Sources, region: Span) -> Diagnostic {
    let failure = Diagnostic::failure(format!("{} has no cell", quoted(sources, region)))
        .label(region, "this is empty");
    expected_and_found(failure, "at least one cell", "no cell")
}

/// `expect A is exactly B`, with the number of cells that only A has and that only B has.
pub fn not_exactly(
    sources: &Sources,
    [first, second]: [Span; 2],
    extra: u64,
    missing: u64,
) -> Diagnostic {
    let found = format!(
        "{} only in the first, and {} only in the second",
        cells_are(extra),
        grouped(missing)
    );
    let failure = Diagnostic::failure(format!(
        "{} is not exactly {}",
        quoted(sources, first),
        quoted(sources, second)
    ))
    .label(
        first.to(second),
        format!("they differ in {}", plural(extra + missing, "cell")),
    );
    expected_and_found(failure, "the same cells in both", &found)
}

/// `expect A is B`, where `extra` of the `total` cells of A are not in B.
pub fn not_every(
    sources: &Sources,
    [subject, wanted]: [Span; 2],
    extra: u64,
    total: u64,
) -> Diagnostic {
    let name = quoted(sources, subject);
    let expected = format!("every cell of {name} is {}", quoted(sources, wanted));
    if total == 0 {
        let failure =
            Diagnostic::failure(format!("{name} has no cell")).label(subject, "this is empty");
        let bare = name.trim_matches('`');
        let help = format!(
            "`is` needs at least one cell; if none is fine, write `expect no ({bare}) except …`"
        );
        return expected_and_found(failure, &expected, "no cell at all").help(help);
    }
    let found = if total == 1 {
        "its one cell is not".into()
    } else {
        format!("{} not, of {}", cells_are(extra), grouped(total))
    };
    expected_and_found(
        Diagnostic::failure(format!("not {expected}")).label(subject, &found),
        &expected,
        &found,
    )
}

/// A comparison. `sides` holds the value that was found, and then the one that was expected.
/// `is_backwards` says that the scene writes them the other way round.
pub fn comparison(
    sources: &Sources,
    sides: [(Span, i64); 2],
    compare: Compare,
    is_backwards: bool,
) -> Diagnostic {
    let [(subject, found), (other, wanted)] = sides;
    let relation = match (compare, is_backwards) {
        (Compare::Equal, _) => "",
        (Compare::NotEqual, _) => "anything but ",
        (Compare::Less, false) | (Compare::Greater, true) => "less than ",
        (Compare::AtMost, false) | (Compare::AtLeast, true) => "at most ",
        (Compare::Greater, false) | (Compare::Less, true) => "more than ",
        (Compare::AtLeast, false) | (Compare::AtMost, true) => "at least ",
    };
    let message = format!(
        "{} is {found}, expected {relation}{wanted}",
        quoted(sources, subject)
    );
    let mut failure = Diagnostic::failure(message).label(subject, format!("this is {found}"));
    if sources.text(other).replace('_', "") != wanted.to_string() {
        failure = failure.label(other, format!("this is {wanted}"));
    }
    expected_and_found(failure, &format!("{relation}{wanted}"), &found.to_string())
}

/// Shows how two outputs differ, as a unified diff without line numbers.
pub fn diff(expected: &[&str], found: &[&str]) -> String {
    let diff = similar::TextDiff::from_slices(expected, found);
    let mut lines = Vec::new();
    for (at, group) in diff.grouped_ops(3).iter().enumerate() {
        if at > 0 {
            lines.push("…".to_owned());
        }
        for change in group
            .iter()
            .flat_map(|operation| diff.iter_changes(operation))
        {
            let mut line: String = change.value().chars().take(MAX_DIFF_WIDTH).collect();
            if line.len() < change.value().len() {
                line.push('…');
            }
            lines.push(format!("{} {line}", change.tag()));
        }
    }
    let mut text = "- expected, + found".to_owned();
    for line in lines.iter().take(MAX_DIFF_LINES) {
        let _ = write!(text, "\n{}", line.trim_end());
    }
    if lines.len() > MAX_DIFF_LINES {
        text.push_str("\n…");
    }
    text
}
