//! The `if` and `line` blocks.

use crate::lang::diagnostic::{Diagnostic, Span, clip};
use crate::lang::eval::expr::Regions;
use crate::lang::eval::{Answer, Flow, Machine};
use crate::lang::lower::program::{
    Branch, Expectation, Region, Spanned, Statement, Subject, Value,
};

/// What any condition costs at least.
const CONDITION_WORK: u64 = 10;

impl<'a> Machine<'a> {
    pub fn branches(&mut self, branches: &'a [Branch]) -> Flow {
        for Branch { condition, body } in branches {
            if condition
                .as_ref()
                .map_or(Ok(true), |condition| self.holds(condition))?
            {
                return self.block(body);
            }
        }
        Ok(())
    }

    fn holds(&mut self, condition: &Expectation) -> Flow<bool> {
        self.charge(CONDITION_WORK)?;
        self.state.current.is_asked_about |= !matches!(condition, Expectation::Compare(..));
        match condition {
            Expectation::Compare(left, compare, right) => {
                for side in [left, right] {
                    if let Value::Count(Subject::Cells(region)) = &side.node {
                        self.excuse_empty_zones(region);
                    }
                }
                Ok(compare.holds(
                    self.value(&left.node, left.span)?
                        .cmp(&self.value(&right.node, right.span)?),
                ))
            }
            Expectation::No(region) => {
                self.excuse_empty_zones(&region.node);
                Ok(self.count(&region.node, region.span)? == 0)
            }
            Expectation::Is {
                subject,
                exactly,
                wanted,
            } => self.is(subject, *exactly, wanted),
            Expectation::Output(block, _) => Err(Diagnostic::error("the output is no condition")
                .label(*block, "only `expect` takes this")
                .into()),
        }
    }

    fn is(
        &mut self,
        subject: &Spanned<Region>,
        exactly: bool,
        wanted: &Spanned<Region>,
    ) -> Flow<bool> {
        self.excuse_empty_zones(&wanted.node);
        let mut regions = Regions::default();
        let first = self.region(&subject.node, subject.span, &mut regions)?;
        let second = self.region(&wanted.node, wanted.span, &mut regions)?;
        let extra = regions.nodes.except(first, second);
        let missing = regions.nodes.except(second, first);
        let mut is_empty = |node| {
            self.state
                .current
                .board
                .count(&regions.nodes, node, self.budget)
                .map(|count| count == 0)
        };
        if !is_empty(extra)? {
            return Ok(false);
        }
        if exactly {
            return Ok(is_empty(missing)?);
        }
        if matches!(subject.node, Region::Boxes(_)) || !is_empty(first)? {
            return Ok(true);
        }
        let [a, b] = [subject.span, wanted.span].map(|span| clip(self.reporter.sources.text(span)));
        let grouped = |text: &str| {
            if text.contains(' ') {
                format!("({text})")
            } else {
                text.into()
            }
        };
        Err(Diagnostic::error(format!(
            "`{a}` has no cell, so this is neither true nor false"
        ))
        .label(subject.span, "this is empty")
        .help(format!(
            "if that is to count as true, write `no {} except {}`",
            grouped(&a),
            grouped(&b)
        ))
        .into())
    }

    /// Runs a block, and prints all its lines as one. What it has printed before an error is not
    /// lost.
    pub fn line(&mut self, body: &'a [Statement], span: Span) -> Flow {
        if self.state.line.is_some() {
            return self.block(body);
        }
        self.state.line = Some(String::new());
        if let Some(generator) = self.input.generator()
            && body.iter().any(|statement| statement.action.reads())
        {
            generator.begin_line();
        }
        let ended = self.block(body);
        if let Some(generator) = self.input.generator() {
            generator.end_line();
        }
        let Some(lines) = self.state.line.take().filter(|lines| !lines.is_empty()) else {
            return ended;
        };
        let printed = self.answer(Answer::new(span, "line"), |_, text| {
            for part in lines.split('\n').filter(|part| !part.is_empty()) {
                text.extend([if text.is_empty() { "" } else { " " }, part]);
            }
            Ok(())
        });
        ended.and(printed)
    }
}
