//! The `expect` statement, and what a failed one shows.

use std::fmt::Write;

use super::picture::Rulers;
use super::regions::Regions;
use super::{Event, Flow, Found, Machine};
use crate::diagnostic::{Diagnostic, Span, clip, grouped, lines, plural};
use crate::grid::{Area, Cell, NodeId, Task};
use crate::lower::program::{Compare, Expectation, Region, Spanned, Value, View};

/// How many failures of one statement are shown.
const MOST_FAILURES: u64 = 20;
/// How many offending cells are described, and how far the map goes round the first.
const EXAMPLES: usize = 5;
const MAP_RADII: [i128; 3] = [0, 3, 7];
const MOST_DIFF_LINES: usize = 60;
/// A longer output is compared by lines only as far as the diff can show.
pub const MOST_DIFFED_LINES: usize = 1000;

fn cells_are(count: u64) -> String {
    format!("{} {}", plural(count, "cell"), if count == 1 { "is" } else { "are" })
}

fn expected_and_found(failure: Diagnostic, expected: &str, found: &str) -> Diagnostic {
    failure.note(format!("expected: {expected}\n   found: {found}"))
}

impl Machine<'_> {
    /// Counts an expectation, and shows why it failed unless too many have been shown.
    pub(super) fn verdict(
        &mut self,
        span: Span,
        held: bool,
        explain: impl FnOnce(&mut Self) -> Flow<Diagnostic>,
    ) -> Flow {
        self.outcome.expectations += 1;
        self.charge(150)?;
        self.send(Event::Verdict { span, held })?;
        if held {
            return Ok(());
        }
        self.outcome.failures += 1;
        if self.input.maker().is_some() {
            return Err(super::Stop::Abandoned);
        }
        let so_far = self.failures_at.entry(span).and_modify(|count| *count += 1).or_insert(1);
        let is_reported = *so_far <= MOST_FAILURES;
        // Explaining finds the cells at fault, and a picture marks them all.
        let is_explained = (is_reported && self.has_room_for_diagnostic()) || self.camera.is_some();
        match is_explained.then(|| explain(self)).transpose()? {
            failure if is_reported => self.report(&failure.unwrap_or_else(|| Diagnostic::failure(""))),
            _ => Ok(()),
        }
    }

    /// Gives the count for each statement that has failed too often to show every time.
    pub(super) fn report_hidden_failures(&mut self) -> Flow {
        let mut hidden: Vec<(Span, u64)> =
            std::mem::take(&mut self.failures_at).into_iter().filter(|(_, count)| *count > MOST_FAILURES).collect();
        hidden.sort_unstable();
        hidden.into_iter().try_for_each(|(span, count)| {
            let message = format!("this expectation failed {}", plural(count - MOST_FAILURES, "more time"));
            self.report(
                &Diagnostic::failure(message)
                    .label(span, format!("{} in all; the limit shown is {MOST_FAILURES}", grouped(count))),
            )
        })
    }

    fn quoted(&self, span: Span) -> String {
        format!("`{}`", clip(self.sources.text(span)))
    }

    pub(super) fn expect(&mut self, expectation: &Expectation, span: Span) -> Flow {
        match expectation {
            Expectation::Is { subject, exactly, wanted } => self.expect_is(subject, *exactly, wanted, span),
            Expectation::No(region) => {
                let mut out = Regions::default();
                let root = self.region(&region.node, region.span, &mut out)?;
                let count = self.stage.board.count(&out.nodes, root, self.budget)?;
                self.verdict(span, count == 0, |this| {
                    let (name, found) = (this.quoted(region.span), plural(count, "cell"));
                    let failure = Diagnostic::failure(format!("{name} has {found}"))
                        .label(region.span, format!("this has {found}"));
                    this.with_examples(expected_and_found(failure, "no cell", &found), &out, &[(root, count, "")])
                })
            }
            Expectation::Compare(left, compare, right) => self.expect_comparison(left, *compare, right, span),
            Expectation::Output(block, lines) => self.expect_output(*block, lines, span),
        }
    }

    fn expect_is(&mut self, subject: &Spanned<Region>, exactly: bool, wanted: &Spanned<Region>, span: Span) -> Flow {
        let mut out = Regions::default();
        let (first, second) =
            (self.region(&subject.node, subject.span, &mut out)?, self.region(&wanted.node, wanted.span, &mut out)?);
        let (extra, missing) = (out.nodes.except(first, second), out.nodes.except(second, first));
        let mut count = |node| self.stage.board.count(&out.nodes, node, self.budget);
        let (extras, others) = (count(extra)?, count(if exactly { missing } else { first })?);
        self.verdict(span, extras == 0 && (others == 0) == exactly, |this| {
            let (a, b) = (this.quoted(subject.span), this.quoted(wanted.span));
            if exactly {
                let found =
                    format!("{} only in the first, and {} only in the second", cells_are(extras), grouped(others));
                let failure = Diagnostic::failure(format!("{a} is not exactly {b}"))
                    .label(subject.span.to(wanted.span), format!("they differ in {}", plural(extras + others, "cell")));
                let groups = [(extra, extras, &*format!("only in {a}")), (missing, others, &*format!("only in {b}"))];
                return this.with_examples(
                    expected_and_found(failure, "the same cells in both", &found),
                    &out,
                    &groups,
                );
            }
            let expected = format!("every cell of {a} is {b}");
            if others == 0 {
                let failure = Diagnostic::failure(format!("{a} has no cell")).label(subject.span, "this is empty");
                let help = format!(
                    "`is` needs at least one cell; if none is fine, write `expect no ({}) except …`",
                    a.trim_matches('`')
                );
                return Ok(expected_and_found(failure, &expected, "no cell at all").help(help));
            }
            let found = if others == 1 {
                "its one cell is not".into()
            } else {
                format!("{} not, of {}", cells_are(extras), grouped(others))
            };
            let failure = Diagnostic::failure(format!("not {expected}")).label(subject.span, &found);
            this.with_examples(expected_and_found(failure, &expected, &found), &out, &[(extra, extras, "")])
        })
    }

    fn expect_comparison(
        &mut self,
        left: &Spanned<Value>,
        compare: Compare,
        right: &Spanned<Value>,
        span: Span,
    ) -> Flow {
        let (a, b) = (self.value(&left.node, left.span)?, self.value(&right.node, right.span)?);
        let held = compare.holds(a.cmp(&b));
        if !held {
            self.sink.found(span, Found::Number(a));
        }
        self.verdict(span, held, |this| {
            // With a plain number on the left, it is the right that was found.
            let is_backwards =
                this.sources.text(left.span) == a.to_string() && this.sources.text(right.span) != b.to_string();
            let ((subject, found), (other, wanted)) =
                if is_backwards { ((right, b), (left, a)) } else { ((left, a), (right, b)) };
            let relation = match (compare, is_backwards) {
                (Compare::Equal, _) => "",
                (Compare::NotEqual, _) => "anything but ",
                (Compare::Less, false) | (Compare::Greater, true) => "less than ",
                (Compare::AtMost, false) | (Compare::AtLeast, true) => "at most ",
                (Compare::Greater, false) | (Compare::Less, true) => "more than ",
                (Compare::AtLeast, false) | (Compare::AtMost, true) => "at least ",
            };
            let message = format!("{} is {found}, expected {relation}{wanted}", this.quoted(subject.span));
            let mut failure = Diagnostic::failure(message).label(subject.span, format!("this is {found}"));
            if this.sources.text(other.span) != wanted.to_string() {
                failure = failure.label(other.span, format!("this is {wanted}"));
            }
            let failure = expected_and_found(failure, &format!("{relation}{wanted}"), &found.to_string());
            let mut out = Regions::default();
            let (root, count, title) = match &subject.node {
                Value::Number(_) => return Ok(failure),
                Value::Count(region) => (this.region(region, span, &mut out)?, found as u64, "counted"),
                Value::LevelAt(cell) => (out.nodes.boxes(&[Area::cell(this.cell(cell)?)]), 1, ""),
            };
            this.with_examples(failure, &out, &[(root, count, title)])
        })
    }

    /// Adds the first cells of each group, which has a size and a title, and a map round the very first.
    pub(super) fn with_examples(
        &mut self,
        mut failure: Diagnostic,
        out: &Regions,
        groups: &[(NodeId, u64, &str)],
    ) -> Flow<Diagnostic> {
        let groups = || groups.iter().filter(|(_, count, _)| *count > 0);
        let mut centre = None;
        for &(node, count, title) in groups() {
            self.mark_failed(out, node)?;
            let cells = self.stage.board.first_cells(&out.nodes, node, EXAMPLES, self.budget)?;
            let mut lines: Vec<String> = cells.iter().map(|&cell| self.describe(cell)).collect::<Flow<_>>()?;
            lines.extend(
                (count > cells.len() as u64).then(|| format!("and {} more", grouped(count - cells.len() as u64))),
            );
            if let Some(&first) = cells.first() {
                centre.get_or_insert(first);
                failure = failure.note(if title.is_empty() {
                    lines.join("\n")
                } else {
                    format!("{title}:\n  {}", lines.join("\n  "))
                });
            }
        }
        let Some(centre) = centre else { return Ok(failure) };
        let area =
            crate::grid::geometry::Extent::around(centre.map(i128::from), MAP_RADII).within(self.stage.frame.area());
        let mut marked: Vec<Cell> = Vec::new();
        for (node, ..) in groups() {
            marked.extend(self.stage.board.cells_in(&out.nodes, *node, area, self.budget)?.iter());
        }
        let mut plain = String::new();
        self.write_picture(View::Board, area, &mut plain)?;
        Ok(failure.note(Rulers::new(&self.stage.frame, area, false).with_brackets(&plain, area, &marked)))
    }

    fn expect_output(&mut self, block: Span, wanted: &[Span], span: Span) -> Flow {
        let (printed, source) = (std::mem::take(&mut self.printed), self.sources.get(block.source).clone());
        self.budget.spend(printed.len() as u64 + 20 * wanted.len() as u64, Task::Printing)?;
        let found = || lines(&printed).map(|(_, line)| line.trim_end_matches([' ', '\t']));
        let expected = || wanted.iter().map(|line| &source.text[line.range()]);
        let same = expected().zip(found()).take_while(|(a, b)| a == b).count();
        let held = same == wanted.len() && found().nth(same).is_none();
        if !held {
            self.sink.found(span, Found::Output(&printed));
        }
        self.verdict(span, held, |this| {
            this.charge(200_000)?;
            let skipped = same.saturating_sub(3);
            let old: Vec<&str> = expected().skip(skipped).take(MOST_DIFFED_LINES).collect();
            let new: Vec<&str> = found().skip(skipped).take(MOST_DIFFED_LINES).collect();
            this.charge(5 * (old.len() + new.len()).pow(2) as u64)?;
            let failure = Diagnostic::failure("the output differs")
                .label(span, format!("from line {} of the output on", same + 1));
            let failure = wanted
                .get(same)
                .into_iter()
                .fold(failure, |failure, line| failure.label(*line, "the first line that differs"));
            Ok(failure.note(diff(&old, &new)))
        })
    }
}

pub fn diff(expected: &[&str], found: &[&str]) -> String {
    let diff = similar::TextDiff::from_slices(expected, found);
    let mut lines = Vec::new();
    for (at, group) in diff.grouped_ops(3).iter().enumerate() {
        lines.extend((at > 0).then(|| "…".to_owned()));
        for change in group.iter().flat_map(|operation| diff.iter_changes(operation)) {
            let line: String = change.value().chars().take(200).collect();
            lines.push(format!("{} {line}{}", change.tag(), if line.len() < change.value().len() { "…" } else { "" }));
        }
    }
    let mut text = "- expected, + found".to_owned();
    for line in lines.iter().take(MOST_DIFF_LINES) {
        let _ = write!(text, "\n{}", line.trim_end());
    }
    text + if lines.len() > MOST_DIFF_LINES { "\n…" } else { "" }
}
