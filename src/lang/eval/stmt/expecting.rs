//! The `expect` statement, and the words and cells of each sort of failure.

use super::conditions::{Decider, Difference};
use super::verdicts::EXAMPLES;
use crate::engine::grid::{NodeId, Task};
use crate::lang::diagnostic::{Diagnostic, Span, clip, lines};
use crate::lang::eval::expr::{Failure, Regions};
use crate::lang::eval::{Flow, Found, Machine};
use crate::lang::explain::failures::{self, MAX_DIFFED_LINES, diff, quoted};
use crate::lang::lower::program::{
    Compare, Comparison, Condition, Expectation, Inclusion, Num, Region, Spanned, Subject, Value,
};

/// What it costs to compare a line of output.
const OUTPUT_LINE_WORK: u64 = 20;
/// What it costs to start a diff, and to compare a pair of its lines.
const DIFF_WORK: u64 = 200_000;
const DIFF_PAIR_WORK: u64 = 5;

/// A region whose cells have been counted.
struct CountedRegion {
    regions: Regions,
    root: NodeId,
    count: u64,
}

/// An `is` whose cells have been counted.
struct CountedDifference {
    difference: Difference,
    extra: u64,
    /// For `is exactly` the cells that are missing, and for `is` all cells of the subject.
    others: u64,
}

impl Machine<'_> {
    pub fn expect(&mut self, expectation: &Expectation, span: Span) -> Flow {
        match expectation {
            Expectation::Holds(condition) => self.expect_condition(&condition.node, span),
            Expectation::Output(block, lines) => self.expect_output(*block, lines, span),
        }
    }

    fn expect_condition(&mut self, condition: &Condition, span: Span) -> Flow {
        match condition {
            Condition::Is(inclusion) => {
                let counted = self.counted_difference(inclusion)?;
                let held = counted.extra == 0 && (counted.others == 0) == inclusion.exactly;
                self.verdict(span, held, |this| Ok(this.failed_is(inclusion, counted)))
            }
            Condition::No(region) => {
                self.excuse_empty_zones(&region.node);
                let counted = self.counted_region(region)?;
                self.verdict(span, counted.count == 0, |this| {
                    Ok(this.failed_no(region, counted))
                })
            }
            Condition::Some(region) => {
                let held = self.holds(condition)?;
                self.verdict(span, held, |this| this.failed_some(region))
            }
            Condition::Compare(comparison) => self.expect_comparison(comparison, span),
            Condition::Not(_) | Condition::Joined(..) => {
                let mut deciders = Vec::new();
                let held = self.decide(condition, &mut deciders)?;
                self.verdict(span, held, |this| this.failed_parts(&deciders))
            }
        }
    }

    /// Explains the first part at fault in full, and each further one in a line.
    fn failed_parts(&mut self, deciders: &[Decider]) -> Flow<Failure> {
        let mut failure = self.failed_part(&deciders[0])?;
        let part = self.part_at_fault(&deciders[0]);
        let mut diagnostic = failure.diagnostic;
        let message = format!("{part}: {}", diagnostic.message);
        diagnostic = diagnostic.reworded(message);
        for decider in deciders.iter().skip(1).take(EXAMPLES) {
            let other = self.failed_part(decider)?.diagnostic;
            let label = format!("this part fails too: {}", other.message);
            diagnostic = diagnostic.label(decider.part.span, label);
        }
        failure.diagnostic = diagnostic;
        Ok(failure)
    }

    fn part_at_fault(&self, decider: &Decider) -> String {
        let part = clip(self.reporter.sources.text(decider.part.span));
        if decider.holds {
            format!("the part `not ({part})` fails")
        } else {
            format!("the part `{part}` fails")
        }
    }

    /// A part that holds is at fault only under a `not`, and fails as its opposite would.
    fn failed_part(&mut self, &Decider { part, holds }: &Decider) -> Flow<Failure> {
        match (&part.node, holds) {
            (Condition::No(region), false) | (Condition::Some(region), true) => {
                let counted = self.counted_region(region)?;
                Ok(self.failed_no(region, counted))
            }
            (Condition::Some(region), false) | (Condition::No(region), true) => {
                self.failed_some(region)
            }
            (Condition::Compare(comparison), _) => {
                let values = self.sides(comparison)?;
                let compare = comparison.compare;
                let wanted = if holds { compare.opposite() } else { compare };
                self.failed_comparison(comparison, wanted, values)
            }
            (Condition::Is(inclusion), false) => {
                let counted = self.counted_difference(inclusion)?;
                Ok(self.failed_is(inclusion, counted))
            }
            (Condition::Is(_) | Condition::Not(_) | Condition::Joined(..), _) => {
                let failure = Diagnostic::failure("the condition inside it holds");
                Ok(Failure::new(failure.label(part.span, "this holds")))
            }
        }
    }

    fn counted_region(&mut self, region: &Spanned<Region>) -> Flow<CountedRegion> {
        let mut regions = Regions::default();
        let root = self.region(&region.node, region.span, &mut regions)?;
        let count = self.count_of_node(root, &regions)?;
        Ok(CountedRegion {
            regions,
            root,
            count,
        })
    }

    fn failed_no(&self, region: &Spanned<Region>, counted: CountedRegion) -> Failure {
        let diagnostic = failures::not_empty(&self.reporter.sources, region.span, counted.count);
        let failure = Failure {
            regions: counted.regions,
            ..Failure::new(diagnostic)
        };
        failure.with_cells(counted.root, counted.count, "")
    }

    fn failed_some(&mut self, region: &Spanned<Region>) -> Flow<Failure> {
        let mut failure = Failure::new(failures::empty(&self.reporter.sources, region.span));
        self.region(&region.node, region.span, &mut failure.regions)?;
        let centre = self.first_cell_of_named_zones(&mut failure.regions)?;
        failure.centre = Some(centre.unwrap_or_default());
        Ok(failure)
    }

    fn counted_difference(&mut self, inclusion: &Inclusion) -> Flow<CountedDifference> {
        let difference = self.difference(inclusion)?;
        let others = if inclusion.exactly {
            difference.missing
        } else {
            difference.subject
        };
        Ok(CountedDifference {
            extra: self.count_of_node(difference.extra, &difference.regions)?,
            others: self.count_of_node(others, &difference.regions)?,
            difference,
        })
    }

    fn failed_is(&self, inclusion: &Inclusion, counted: CountedDifference) -> Failure {
        let CountedDifference {
            difference,
            extra,
            others,
        } = counted;
        let sources = &self.reporter.sources;
        let spans = [inclusion.subject.span, inclusion.wanted.span];
        let failure = if inclusion.exactly {
            let [first, second] = spans.map(|span| format!("only in {}", quoted(sources, span)));
            Failure::new(failures::not_exactly(sources, spans, extra, others))
                .with_cells(difference.extra, extra, &first)
                .with_cells(difference.missing, others, &second)
        } else {
            let diagnostic = failures::not_every(sources, spans, extra, others);
            Failure::new(diagnostic).with_cells(difference.extra, extra, "")
        };
        Failure {
            regions: difference.regions,
            ..failure
        }
    }

    fn expect_comparison(&mut self, comparison: &Comparison, span: Span) -> Flow {
        let Comparison {
            left,
            compare,
            right,
        } = comparison;
        for (side, other) in [(left, right), (right, left)] {
            if let Value::Count(Subject::Cells(region) | Subject::Pieces(region)) = &side.node
                && let Value::Number(Num::Small(0)) = other.node
            {
                self.excuse_empty_zones(region);
            }
        }
        let values = self.sides(comparison)?;
        let held = compare.holds(values[0].cmp(&values[1]));
        if !held {
            self.reporter.sink.found(span, Found::Number(values[0]));
        }
        self.verdict(span, held, |this| {
            this.failed_comparison(comparison, *compare, values)
        })
    }

    /// The failure for two `values` that do not compare as `wanted`.
    fn failed_comparison(
        &mut self,
        Comparison { left, right, .. }: &Comparison,
        wanted: Compare,
        values: [i64; 2],
    ) -> Flow<Failure> {
        // With a constant on the left, it is the right that was found.
        let is_backwards = self.is_constant(&left.node) && !self.is_constant(&right.node);
        let mut sides = [(left, values[0]), (right, values[1])];
        if is_backwards {
            sides.reverse();
        }
        let spans = sides.map(|(side, value)| (side.span, value));
        let sources = &self.reporter.sources;
        let mut diagnostic = failures::comparison(sources, spans, wanted, is_backwards);
        let mut questions = Vec::new();
        for (side, _) in sides {
            let Value::Number(number) = side.node else {
                questions.push((&side.node, side.span));
                continue;
            };
            for (value, span) in self.values_in(number).into_iter().take(EXAMPLES) {
                let label = format!("this is {}", self.value(value, span)?);
                diagnostic = diagnostic.label(span, label);
                questions.push((value, span));
            }
        }
        let failure = Failure::new(diagnostic);
        match questions.first() {
            Some(&(value, span)) => self.with_cells_of_value(value, span, failure),
            None => Ok(failure),
        }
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
