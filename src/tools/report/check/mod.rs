//! The reports of `scene check`.

mod github;
mod json;
mod junit;
mod text;

use std::io;
use std::time::Duration;

pub use github::Github;
pub use json::Json;
pub use junit::junit;
pub use text::Text;

use super::render;
use crate::lang::diagnostic::{Diagnostic, grouped, plural};
use crate::tools::check::{Blessing, Checked, Finding, Status, Totals};

pub struct Summary {
    pub totals: Totals,
    /// Of the run as a whole, which may be in error when no case is.
    pub status: Status,
    /// The files that `--fail-fast` left out.
    pub files_left: u64,
    pub time: Duration,
}

pub trait Reporter {
    fn file(&mut self, checked: &Checked) -> io::Result<()>;

    /// An error that belongs to no case, such as a path that is not there.
    fn error(&mut self, error: &Diagnostic) -> io::Result<()>;

    fn summary(&mut self, summary: &Summary) -> io::Result<()>;

    fn flush(&mut self) -> io::Result<()>;
}

fn rendered(finding: &Finding, colour: bool) -> String {
    render(
        &finding.diagnostic,
        finding.scenario.as_deref(),
        &finding.sources,
        colour,
    )
}

fn word(status: Status) -> &'static str {
    match status {
        Status::Passed => "ok",
        Status::Failed => "FAILED",
        Status::Error => "ERROR",
    }
}

/// Such as `7 passed, 1 failed; 12 expectations in 3 files; 0.01 s`.
fn counts(
    Summary {
        totals,
        files_left,
        time,
        ..
    }: &Summary,
) -> String {
    let unless_zero = |count: u64, text: String| if count == 0 { String::new() } else { text };
    format!(
        "{} passed, {} failed{}; {} in {}{}{}; {:.2} s",
        grouped(totals.passed),
        grouped(totals.failed),
        unless_zero(
            totals.errors,
            format!(", {}", plural(totals.errors, "error"))
        ),
        plural(totals.expectations, "expectation"),
        plural(totals.files, "file"),
        unless_zero(
            totals.blessed,
            format!(", {} blessed", grouped(totals.blessed))
        ),
        unless_zero(
            *files_left,
            format!("; {} not checked", plural(*files_left, "file"))
        ),
        time.as_secs_f64(),
    )
}

/// One line for a number, and a diff below it for a block.
fn change(
    Blessing {
        is_output,
        old,
        new,
        ..
    }: &Blessing,
) -> String {
    if !is_output {
        return format!("{old} is now {new}");
    }
    let [old, new] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
    let same = old
        .iter()
        .zip(&new)
        .take_while(|(old, new)| old == new)
        .count()
        .saturating_sub(3);
    let [old, new] = [&old[same..], &new[same..]]
        .map(|rest| &rest[..rest.len().min(crate::lang::eval::MAX_DIFFED_LINES)]);
    format!(
        "the block is rewritten\n{}",
        crate::lang::eval::diff(old, new)
    )
}
