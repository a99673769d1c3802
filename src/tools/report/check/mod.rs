//! The reports of `scene check`.

mod github;
mod job_summary;
mod json;
mod junit;
mod text;

use std::io;
use std::time::Duration;

pub use github::Github;
pub use job_summary::job_summary;
pub use json::Json;
pub use junit::junit;
pub use text::Text;

use super::render;
use crate::lang::diagnostic::{Diagnostic, grouped, plural};
use crate::lang::eval::{MAX_DIFFED_LINES, diff};
use crate::tools::check::{Blessing, Checked, Finding, Status, Totals};

pub struct Summary {
    pub totals: Totals,
    /// The status of the run as a whole, which may be in error when no case is.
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
        Status::Skipped => "skipped",
        Status::Passed => "ok",
        Status::Failed => "FAILED",
        Status::Error => "ERROR",
    }
}

/// Why a case is skipped.
const NO_EXPECTATION: &str = "no expectation ran";

/// Such as `7 passed, 1 failed; 12 expectations in 3 files; 0.01 s`.
fn counts(summary: &Summary) -> String {
    let totals = &summary.totals;
    let mut text = format!(
        "{} passed, {} failed",
        grouped(totals.passed),
        grouped(totals.failed)
    );
    if totals.errors > 0 {
        text += &format!(", {}", plural(totals.errors, "error"));
    }
    if totals.skipped > 0 {
        text += &format!(", {} skipped", grouped(totals.skipped));
    }
    let expectations = plural(totals.expectations, "expectation");
    text += &format!("; {expectations} in {}", plural(totals.files, "file"));
    if totals.blessed > 0 {
        text += &format!(", {} blessed", grouped(totals.blessed));
    }
    if summary.files_left > 0 {
        text += &format!("; {} not checked", plural(summary.files_left, "file"));
    }
    format!("{text}; {:.2} s", summary.time.as_secs_f64())
}

/// What a blessing changed: one line for a number, and a diff below that line for a block.
fn change(blessing: &Blessing) -> String {
    /// How many equal lines lead up to the first that differs.
    const CONTEXT: usize = 3;
    let Blessing { old, new, .. } = blessing;
    if !blessing.is_output {
        return format!("{old} is now {new}");
    }
    let pairs = old.lines().zip(new.lines());
    let same = pairs.take_while(|(old, new)| old == new).count();
    let [old, new] = [old, new].map(|text| {
        let shown = text.lines().skip(same.saturating_sub(CONTEXT));
        shown.take(MAX_DIFFED_LINES).collect::<Vec<_>>()
    });
    format!("the block is rewritten\n{}", diff(&old, &new))
}
