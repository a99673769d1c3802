//! The `expect` statement, and what a failed one shows.

use crate::engine::grid::geometry::Extent;
use crate::engine::grid::{Cell, NodeId, Task, Walker};
use crate::lang::diagnostic::{Diagnostic, Span, grouped, lines};
use crate::lang::eval::expr::Regions;
use crate::lang::eval::{Event, Flow, Found, Machine, Stop};
use crate::lang::explain::failures::{self, MAX_DIFFED_LINES, diff, quoted};
use crate::lang::explain::walks::Investigator;
use crate::lang::lower::program::{
    Compare, Expectation, Num, Region, SetOperator, Spanned, Subject, Value, View,
};

/// How many cells of each group are described.
const EXAMPLES: usize = 5;
/// How far the map extends round the first cell at fault, in layers, rows and columns.
const MAP_RADII: [i128; 3] = [0, 3, 7];
/// What it costs to record a verdict, and to compare a line of output.
const VERDICT_WORK: u64 = 150;
const OUTPUT_LINE_WORK: u64 = 20;
/// What it costs to start a diff, and to compare a pair of its lines.
const DIFF_WORK: u64 = 200_000;
const DIFF_PAIR_WORK: u64 = 5;

/// A failed expectation, with the cells at fault.
pub struct Failure {
    pub diagnostic: Diagnostic,
    pub regions: Regions,
    /// Each is a node of `regions`, its number of cells, and a title that may be empty.
    pub groups: Vec<(NodeId, u64, String)>,
    /// The middle of the map, for a failure that shows one although no cell is at fault.
    pub centre: Option<Cell>,
}

impl Failure {
    pub fn new(diagnostic: Diagnostic) -> Self {
        Self {
            diagnostic,
            regions: Regions::default(),
            groups: Vec::new(),
            centre: None,
        }
    }

    pub fn with_cells(mut self, node: NodeId, count: u64, title: &str) -> Self {
        self.groups.push((node, count, title.into()));
        self
    }
}

impl Machine<'_> {
    /// Counts an expectation. If it has failed, `explain` is called, unless nobody would see the
    /// result.
    pub fn verdict(
        &mut self,
        span: Span,
        held: bool,
        explain: impl FnOnce(&mut Self) -> Flow<Failure>,
    ) -> Flow {
        self.reporter.outcome.expectations += 1;
        self.charge(VERDICT_WORK)?;
        self.reporter.send(Event::Verdict { span, held })?;
        if held {
            return Ok(());
        }
        self.reporter.outcome.failures += 1;
        if self.input.generator().is_some() {
            // An input that fails an expectation is not valid, so there is nothing to explain.
            return Err(Stop::Abandoned);
        }
        let window = self.failure_window();
        let is_reported = self.reporter.count_failure_at(span);
        let is_shown = is_reported && self.reporter.has_room();
        let failure = if is_shown || window.is_some() {
            explain(self)?
        } else {
            Failure::new(Diagnostic::failure(""))
        };
        for (window, (node, ..)) in failure
            .groups
            .iter()
            .filter_map(|group| Some((window?, group)))
        {
            let cells = self.state.current.board.cells_in(
                &failure.regions.nodes,
                *node,
                window,
                self.budget,
            )?;
            self.charge(cells.bytes())?;
            self.state.current.failed.push(cells);
        }
        let diagnostic = if is_shown {
            let diagnostic = self.with_examples(failure)?;
            self.traced(diagnostic)
        } else {
            failure.diagnostic
        };
        let diagnostic = diagnostic.about(self.state.current.file.as_deref());
        if is_reported {
            self.reporter.report(&diagnostic)
        } else {
            Ok(())
        }
    }

    pub fn expect(&mut self, expectation: &Expectation, span: Span) -> Flow {
        match expectation {
            Expectation::Is {
                subject,
                exactly,
                wanted,
            } => self.expect_is(subject, *exactly, wanted, span),
            Expectation::No(region) => {
                self.excuse_empty_zones(&region.node);
                let mut regions = Regions::default();
                let root = self.region(&region.node, region.span, &mut regions)?;
                let count = self
                    .state
                    .current
                    .board
                    .count(&regions.nodes, root, self.budget)?;
                self.verdict(span, count == 0, |this| {
                    let failure = Failure::new(failures::not_empty(
                        &this.reporter.sources,
                        region.span,
                        count,
                    ));
                    Ok(Failure { regions, ..failure }.with_cells(root, count, ""))
                })
            }
            Expectation::Compare(left, compare, right) => {
                self.expect_comparison(left, *compare, right, span)
            }
            Expectation::Output(block, lines) => self.expect_output(*block, lines, span),
        }
    }

    /// Turns off the warning about an empty zone where a statement asks whether that zone is
    /// empty. `door and covered` keeps its warning, since an empty `door` would let it pass
    /// unchecked.
    pub fn excuse_empty_zones(&mut self, region: &Region) {
        if let Region::Zone(_, span) = region {
            self.reporter.may_warn_at(*span);
        } else if let Region::Chain(first, rest) = region
            && rest
                .iter()
                .all(|(operator, _)| *operator == SetOperator::Or)
        {
            self.excuse_empty_zones(first);
            for (_, part) in rest {
                self.excuse_empty_zones(part);
            }
        }
    }

    fn expect_is(
        &mut self,
        subject: &Spanned<Region>,
        exactly: bool,
        wanted: &Spanned<Region>,
        span: Span,
    ) -> Flow {
        let mut regions = Regions::default();
        let first = self.region(&subject.node, subject.span, &mut regions)?;
        let second = self.region(&wanted.node, wanted.span, &mut regions)?;
        let extra = regions.nodes.except(first, second);
        let missing = regions.nodes.except(second, first);
        let mut count = |node| {
            self.state
                .current
                .board
                .count(&regions.nodes, node, self.budget)
        };
        let extras = count(extra)?;
        let others = count(if exactly { missing } else { first })?;
        self.verdict(span, extras == 0 && (others == 0) == exactly, |this| {
            let sources = &this.reporter.sources;
            let spans = [subject.span, wanted.span];
            let failure = if exactly {
                let [a, b] = spans.map(|span| format!("only in {}", quoted(sources, span)));
                let failure = Failure::new(failures::not_exactly(sources, spans, extras, others));
                failure
                    .with_cells(extra, extras, &a)
                    .with_cells(missing, others, &b)
            } else {
                Failure::new(failures::not_every(sources, spans, extras, others))
                    .with_cells(extra, extras, "")
            };
            Ok(Failure { regions, ..failure })
        })
    }

    fn expect_comparison(
        &mut self,
        left: &Spanned<Value>,
        compare: Compare,
        right: &Spanned<Value>,
        span: Span,
    ) -> Flow {
        for (side, other) in [(left, right), (right, left)] {
            if let (
                Value::Count(Subject::Cells(region) | Subject::Pieces(region)),
                Value::Number(Num::Small(0)),
            ) = (&side.node, &other.node)
            {
                self.excuse_empty_zones(region);
            }
        }
        let a = self.value(&left.node, left.span)?;
        let b = self.value(&right.node, right.span)?;
        let held = compare.holds(a.cmp(&b));
        if !held {
            self.reporter.sink.found(span, Found::Number(a));
        }
        self.verdict(span, held, |this| {
            let sources = &this.reporter.sources;
            // With a constant on the left, it is the right that was found.
            let is_backwards = this.is_constant(&left.node) && !this.is_constant(&right.node);
            let sides = if is_backwards {
                [(right, b), (left, a)]
            } else {
                [(left, a), (right, b)]
            };
            let spans = sides.map(|(side, value)| (side.span, value));
            let mut failure =
                Failure::new(failures::comparison(sources, spans, compare, is_backwards));
            let mut values = Vec::new();
            for (side, _) in sides {
                let Value::Number(number) = side.node else {
                    values.push((&side.node, side.span));
                    continue;
                };
                for (value, span) in this.values_in(number).into_iter().take(EXAMPLES) {
                    let label = format!("this is {}", this.value(value, span)?);
                    failure.diagnostic = failure.diagnostic.label(span, label);
                    values.push((value, span));
                }
            }
            match values.first() {
                Some(&(value, span)) => this.with_cells_of_value(value, span, failure),
                None => Ok(failure),
            }
        })
    }

    /// Adds the first cells of each group, and a map round the very first.
    fn with_examples(
        &mut self,
        Failure {
            mut diagnostic,
            mut regions,
            mut groups,
            mut centre,
        }: Failure,
    ) -> Flow<Diagnostic> {
        groups.retain(|(_, count, _)| *count > 0);
        if let Some(notes) = self.walk_notes(&mut regions, &groups)? {
            return Ok(notes.into_iter().fold(diagnostic, Diagnostic::note));
        }
        for (node, count, title) in &groups {
            let cells = self.state.current.board.first_cells(
                &regions.nodes,
                *node,
                EXAMPLES,
                self.budget,
            )?;
            let mut lines = cells
                .iter()
                .map(|&cell| self.explainer().describe(cell))
                .collect::<Result<Vec<_>, _>>()?;
            let more = count.saturating_sub(cells.len() as u64);
            if more > 0 {
                lines.push(format!("and {} more", grouped(more)));
            }
            if let Some(&first) = cells.first() {
                centre.get_or_insert(first);
                let note = if title.is_empty() {
                    lines.join("\n")
                } else {
                    format!("{title}:\n  {}", lines.join("\n  "))
                };
                diagnostic = diagnostic.note(note);
            }
        }
        let Some(centre) = centre else {
            return Ok(diagnostic);
        };
        let area = Extent::around(centre.map(i128::from), MAP_RADII)
            .within(self.state.current.frame.area());
        let mut marked: Vec<Cell> = Vec::new();
        for (node, ..) in &groups {
            marked.extend(
                self.state
                    .current
                    .board
                    .cells_in(&regions.nodes, *node, area, self.budget)?
                    .iter(),
            );
        }
        let mut view = self.view(View::Board, area)?;
        for zone in regions.named_zones() {
            if let Some((name, character, cells)) = self.marked_zone_in(area, zone)? {
                view.add_zone(name, character, cells);
            }
        }
        Ok(diagnostic.note(view.with_brackets(&marked)))
    }

    /// The cells at fault, what became of the walk that is to blame, and its map. `None` if no walk
    /// is.
    fn walk_notes(
        &mut self,
        regions: &mut Regions,
        groups: &[(NodeId, u64, String)],
    ) -> Flow<Option<Vec<String>>> {
        if regions.walks.is_empty() {
            return Ok(None);
        }
        let mut notes = Vec::new();
        let mut fault = None;
        let current = &mut self.state.current;
        for (node, count, title) in groups {
            let cells = current
                .board
                .first_cells(&regions.nodes, *node, EXAMPLES, self.budget)?;
            fault = fault.or(cells.first().map(|&cell| (*node, cell)));
            let mut shown: Vec<String> = cells
                .iter()
                .map(|&cell| current.frame.written(cell).to_string())
                .collect();
            let more = count.saturating_sub(cells.len() as u64);
            if more > 0 {
                shown.push(format!("and {} more", grouped(more)));
            }
            let title = if title.is_empty() { "at fault" } else { title };
            if *count > 1 || groups.len() > 1 {
                notes.push(format!("{title}: {}", shown.join(" ")));
            }
        }
        let frame = &current.frame;
        let program = self.program;
        let sources = &self.reporter.sources;
        let board = &mut current.board;
        let cache = &mut current.walks;
        let explained = Walker {
            board,
            region: &mut regions.nodes,
            cache,
            budget: self.budget,
        }
        .trial(|walker| {
            Investigator {
                walker,
                frame,
                program,
                sources,
            }
            .explain(&regions.walks, fault)
        });
        let Some((story, map)) = explained.flatten() else {
            return Ok(None);
        };
        notes.extend([story, map.draw(&self.view(View::Board, map.area)?)]);
        Ok(Some(notes))
    }

    fn expect_output(&mut self, block: Span, wanted: &[Span], span: Span) -> Flow {
        let printed = self.state.printed.take_uncompared();
        let source = self.reporter.sources.get(block.source).clone();
        self.budget.spend(
            printed.len() as u64 + OUTPUT_LINE_WORK * wanted.len() as u64,
            Task::Printing,
        )?;
        let found = || lines(&printed).map(|(_, line)| line.trim_end_matches([' ', '\t']));
        let expected = || wanted.iter().map(|line| &source.text[line.range()]);
        let same = expected().zip(found()).take_while(|(a, b)| a == b).count();
        let held = same == wanted.len() && found().nth(same).is_none();
        if !held {
            self.reporter.sink.found(span, Found::Output(&printed));
        }
        self.verdict(span, held, |this| {
            this.charge(DIFF_WORK)?;
            let skipped = same.saturating_sub(3);
            let old: Vec<&str> = expected().skip(skipped).take(MAX_DIFFED_LINES).collect();
            let new: Vec<&str> = found().skip(skipped).take(MAX_DIFFED_LINES).collect();
            this.charge(DIFF_PAIR_WORK * (old.len() + new.len()).pow(2) as u64)?;
            let mut failure = Diagnostic::failure("the output differs")
                .label(span, format!("from line {} of the output on", same + 1));
            if let Some(line) = wanted.get(same) {
                failure = failure.label(*line, "the first line that differs");
            }
            Ok(Failure::new(failure.note(diff(&old, &new))))
        })
    }
}
