//! Nests the flat items into kinds, scenarios, conditions and loops.

use super::bounds::{REPEATS, STEP};
use super::lowerer::Lowerer;
use super::open_block::{Inside, KindInProgress, OpenBlock};
use super::program::{Action, Branch, Loop, Num, Repetition, Scenario, Slot, Spanned, Statement};
use super::scope::Holds;
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::syntax::ast::{self, Opener};
use crate::lang::syntax::limits::{self, MAX_NESTING};

impl Lowerer<'_> {
    pub fn open(&mut self, opener: &Opener, span: Span) {
        let (repetition, names) = match opener {
            Opener::Kind(name) => {
                self.outside_loops("kind", span);
                return self.open_block(span, Inside::Kind(KindInProgress::new(*name)));
            }
            Opener::Scenario(name) => {
                if let Some(outer) = self.blocks.last().map(|block| block.span) {
                    self.report(
                        Diagnostic::error("a `scenario` can stand only at the top level")
                            .label(span, "this one is inside a block")
                            .label(outer, "which opens here")
                            .help(
                                "close that block with `}` first, or move the scenario out of it",
                            ),
                    );
                }
                let name = self.text(name).unwrap_or_default();
                let scenario = Scenario {
                    name,
                    extent: span,
                    body: Vec::new(),
                    changes: Vec::new(),
                };
                return self.open_block(span, Inside::Scenario(scenario, self.out.program.slots));
            }
            Opener::If(condition) => return self.open_branch(Vec::new(), Some(condition), span),
            Opener::Else(condition) => return self.open_else(condition.as_ref(), span),
            Opener::Rule(signature) => return self.open_rule(signature, span),
            Opener::Line => return self.open_block(span, Inside::Line(Vec::new())),
            Opener::Until(end, at_most) => (self.until(end, at_most.as_ref(), span), &[][..]),
            Opener::Repeat(count) => (
                self.bounded(count, &REPEATS).map(Repetition::Repeat),
                &[][..],
            ),
            Opener::ForNumbers {
                variable,
                first,
                last,
                step,
            } => {
                let first = self.number(first);
                let last = self.number(last);
                let step = step
                    .as_ref()
                    .map_or(Some(Num::Small(1)), |step| self.bounded(step, &STEP));
                let numbers = first
                    .zip(last)
                    .zip(step)
                    .map(|((first, last), step)| Repetition::Numbers { first, last, step });
                (numbers, std::slice::from_ref(variable))
            }
            Opener::ForCells(variables, region) => {
                (self.region(region).map(Repetition::Cells), &variables[..])
            }
        };
        let repetition = repetition.unwrap_or(Repetition::Repeat(Num::Small(0)));
        self.open_block(
            span,
            Inside::Loop(Loop {
                repetition,
                variables: Vec::new(),
                body: Vec::new(),
            }),
        );
        for (at, name) in names.iter().enumerate() {
            if names[..at].iter().any(|earlier| earlier.node == name.node) {
                self.report(
                    Diagnostic::error(format!("this loop has `${}` twice", name.node))
                        .label(name.span, "give this one another name"),
                );
            }
            let variable = Spanned {
                span: name.span,
                node: self.new_variable(*name, Holds::Number),
            };
            if let Some(OpenBlock {
                inside: Inside::Loop(open),
                ..
            }) = self.blocks.last_mut()
            {
                open.variables.push(variable);
            }
        }
    }

    fn open_branch(
        &mut self,
        earlier: Vec<Branch>,
        condition: Option<&ast::Condition>,
        span: Span,
    ) {
        let condition = condition.and_then(|condition| Some(self.condition(condition)?.node));
        self.open_block(
            span,
            Inside::If(
                earlier,
                Branch {
                    condition,
                    body: Vec::new(),
                },
            ),
        );
    }

    /// Continues the `if` that has just been closed. The grammar ensures that a `}` precedes
    /// `else`.
    fn open_else(&mut self, condition: Option<&ast::Condition>, span: Span) {
        let can_go_on = |last: &mut Statement| {
            let Action::If(branches) = &last.action else {
                return false;
            };
            branches.last().is_some_and(|last| last.condition.is_some())
        };
        let follows_if = std::mem::take(&mut self.has_closed_if);
        if let Some(Statement {
            action: Action::If(earlier),
            ..
        }) = self.body().pop_if(|last| follows_if && can_go_on(last))
        {
            return self.open_branch(earlier, condition, span);
        }
        // After another error, the block before may well have been meant as an `if`.
        if self.out.errors.is_empty() {
            let error = Diagnostic::error("this `else` follows no `if` or `else if`");
            self.report(error.label(span, "the block before it has no condition"));
        }
        self.open_branch(Vec::new(), condition, span);
    }

    pub fn open_block(&mut self, span: Span, inside: Inside) {
        if self.blocks.len() == MAX_NESTING {
            self.give_up(limits::too_deep(span));
        }
        self.blocks.push(OpenBlock {
            span,
            start: self.scope.start(),
            inside,
        });
    }

    pub fn close(&mut self, brace: Span) {
        let has_own_block = self.blocks.len() > self.file.outer_blocks;
        let Some(OpenBlock {
            span,
            start,
            inside,
        }) = self.blocks.pop_if(|_| has_own_block)
        else {
            return self.report(limits::closes_nothing(brace));
        };
        if let Inside::Scenario(..) = inside {
            self.lower_focus(Some(span.to(brace)));
        }
        self.scope.end_variables(start);
        self.has_closed_if = matches!(inside, Inside::If(..));
        match inside {
            Inside::Kind(kind) => self.declare_kind(kind),
            Inside::Rule(rule) => self.close_rule(rule),
            Inside::Scenario(mut scenario, _) => {
                self.offer_kinds_of_packs(&mut scenario.body);
                self.scope.end_names(start);
                scenario.extent = span.to(brace);
                self.emit(span, Action::Scenario(Box::new(scenario)));
            }
            Inside::Loop(repeated) => self.emit(span, Action::Loop(Box::new(repeated))),
            Inside::If(mut branches, last) => {
                branches.push(last);
                self.emit(span, Action::If(branches));
            }
            Inside::Line(body) => self.emit(span, Action::Line(body)),
            Inside::Broken(_) => self.scope.end_names(start),
        }
    }

    pub fn close_unclosed_blocks(&mut self) {
        while let Some(span) = self.blocks[self.file.outer_blocks..]
            .last()
            .map(|block| block.span)
        {
            self.report(limits::never_closed(span));
            self.close(span);
        }
    }

    /// Reports a declaration that stands in a loop, a rule, an `if` or a `line`. Lowering goes on
    /// either way.
    pub fn outside_loops(&mut self, keyword: &str, span: Span) -> &mut Self {
        let mut blocks = self.blocks[self.file.outer_blocks..].iter();
        if let Some((outer, sort)) =
            blocks.find_map(|block| Some((block.span, block.bars_declarations()?)))
        {
            let instead = match keyword {
                "kind" => "; `place … reaching SHAPE` gives each piece a shape of its own",
                "zone" => "; `mark REGION as NAME` adds to a zone from inside one",
                _ => "",
            };
            let why = if sort == "loop" {
                "this would be declared again on every turn"
            } else {
                "it would outlast the block"
            };
            self.report(
                Diagnostic::error(format!(
                    "`{keyword}` cannot stand in {} {sort}",
                    if sort == "`if`" { "an" } else { "a" }
                ))
                .label(span, why)
                .label(outer, format!("the {sort}"))
                .help(format!("move it above the {sort}{instead}")),
            );
        }
        self
    }

    /// Lowers something as if it stood just before the open blocks that bar declarations.
    pub fn before_loops(&mut self, lower: impl FnOnce(&mut Self)) {
        let loops = self.blocks.split_off(
            self.blocks
                .iter()
                .position(|block| block.bars_declarations().is_some())
                .unwrap_or(self.blocks.len()),
        );
        let defining = self.defining.take();
        lower(self);
        self.defining = defining;
        self.blocks.extend(loops);
    }

    /// Notes that a variable is set, so that a scenario can put it back, also after calling a rule.
    pub fn note_change(&mut self, slot: Slot) {
        for block in &mut self.blocks {
            if let Inside::Scenario(scenario, first_slot) = &mut block.inside
                && slot < *first_slot
            {
                scenario.changes.push(slot);
            } else if let Inside::Rule(open) = &mut block.inside
                && slot < open.first_slot
            {
                open.rule.changes.push(slot);
            }
        }
    }
}
