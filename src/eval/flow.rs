//! Runs statements in order, in loops and in scenarios.

use super::{Event, Flow, Machine, OuterStage, Stop};
use crate::diagnostic::{Severity, Span};
use crate::grid::{Facing, Marks, Task};
use crate::lower::program::{Action, Loop, Scenario, Statement, Turns};

/// What any statement, and any turn of a loop, costs at least.
const STATEMENT_WORK: u64 = 8;

impl<'a> Machine<'a> {
    /// Runs statements that stand outside all loops.
    pub(super) fn statements(&mut self, statements: &'a [Statement]) -> Flow {
        statements.iter().try_for_each(|statement| {
            self.options.monitor.reached(statement.span);
            self.body(std::slice::from_ref(statement))
        })
    }

    #[inline]
    pub(super) fn body(&mut self, statements: &'a [Statement]) -> Flow {
        for statement in statements {
            if let Err(mut stop) = self.statement(statement).and_then(|()| self.charge(STATEMENT_WORK)) {
                if let Stop::OverBudget(over) = &mut stop {
                    over.1.get_or_insert(statement.span);
                }
                return Err(stop);
            }
        }
        Ok(())
    }

    /// The statements that large scenes and inputs are made of come first, and the rest stay out of line.
    #[inline(always)]
    fn statement(&mut self, statement: &'a Statement) -> Flow {
        match &statement.action {
            Action::Read(prompt, readings) => self.read(prompt.as_deref(), readings, statement.span),
            Action::PlaceOne(kind, cell, origin) => {
                let at = self.cell(cell)?;
                let variant = self.plain_variant(self.kind(*kind), Facing::EAST, statement.span)?;
                self.place(at, variant, *origin, cell.span)
            }
            Action::Let(slot, number) => {
                self.slots[*slot as usize] = self.number(*number)?;
                Ok(())
            }
            action => self.other_statement(action, statement.span),
        }
    }

    #[inline(never)]
    fn other_statement(&mut self, action: &'a Action, span: Span) -> Flow {
        match action {
            Action::Board(board) => self.board(board, span),
            Action::Replace(packs, own) => {
                self.replaced.push((*packs, *own));
                Ok(())
            }
            Action::PlaceAt(stance, cells, origin) => {
                let variant = self.variant(stance, span)?;
                cells.iter().try_for_each(|cell| {
                    self.cell(cell).map_err(Stop::from).and_then(|at| self.place(at, variant, *origin, cell.span))
                })
            }
            Action::PlaceRun(run, first) => self.place_run(run, *first),
            Action::PlaceOn(stance, region, origin) => self.place_on(stance, region, *origin, span),
            Action::Remove(region) => self.remove(region, span),
            Action::Wall(region) => self.mark(Marks::Walls, region, true, span),
            Action::Open(region) => self.mark(Marks::Walls, region, false, span),
            Action::Mark(region, zone) => self.mark(Marks::Zone(*zone), region, true, span),
            Action::Legend(legend) => self.text(&legend.text).map(|text| self.legends.push((text, &legend.meaning))),
            Action::Say(state, wording) => {
                self.wordings[*state as usize] = Some(wording);
                Ok(())
            }
            Action::Map(map) => self.map(map, span),
            Action::Import(import) => self.import(import, span),
            Action::Ask(cells) => cells.iter().try_for_each(|cell| self.ask(cell, span)),
            Action::Count(region) => {
                self.count(region, span).and_then(|count| self.print_number(count as i64, "count", span))
            }
            Action::List(region) => self.list(region, span),
            Action::Show(view, region) => self.show(*view, region.as_deref(), span),
            Action::Why(cell) => self.why(cell, span),
            Action::PrintText(text) => self.print_text(text, span),
            Action::PrintValue(value) => {
                self.value(value, span).and_then(|value| self.print_number(value, "print", span))
            }
            Action::Expect(expectation) => self.expect(expectation, span),
            Action::Cover(cover) => self.cover(cover, span),
            Action::LetValue(slot, value) => {
                self.slots[*slot as usize] = self.value(value, span)?;
                Ok(())
            }
            Action::ReadMap(origin) => self.read_map(*origin, span),
            Action::Scenario(scenario) => self.scenario(scenario),
            Action::Loop(repeated) => {
                self.repeat(repeated, span).map_err(|stop| self.within_loop(stop, repeated, span))
            }
            // `statement` runs these.
            Action::Read(..) | Action::PlaceOne(..) | Action::Let(..) => Ok(()),
        }
    }

    fn repeat(&mut self, repeated: &'a Loop, span: Span) -> Flow {
        let Loop { turns, variables, body } = repeated;
        let is_made_up = self.makes_up(body);
        let begin = |this: &mut Self, turns: u64| {
            if is_made_up {
                this.enter_made_up_loop(turns, body);
            }
            this.budget.afford(turns.saturating_mul(STATEMENT_WORK * (1 + body.len() as u64)), Task::Statements)
        };
        let turn = |this: &mut Self, values: &[i64]| {
            variables.iter().zip(values).for_each(|(variable, value)| this.slots[variable.node as usize] = *value);
            this.charge(STATEMENT_WORK)?;
            if is_made_up { this.made_up_turn(body) } else { this.body(body) }
        };
        match turns {
            Turns::Repeat(count) => {
                let count = self.number(*count)? as u64;
                begin(self, count)?;
                (0..count).try_for_each(|_| turn(self, &[]))
            }
            Turns::Numbers { first, last, step } => {
                let (first, last, step) = (self.number(*first)?, self.number(*last)?, self.number(*step)?);
                begin(self, if first > last { 0 } else { (first.abs_diff(last) / step as u64).saturating_add(1) })?;
                let values = std::iter::successors(Some(first), |value| value.checked_add(step));
                values.take_while(|&value| value <= last).try_for_each(|value| turn(self, &[value]))
            }
            Turns::Cells(region) => {
                let (cells, frame) = (self.cells(region, span)?, self.stage.frame);
                if variables.len() != frame.dimensions {
                    let named = variables[0].span.to(variables[variables.len() - 1].span);
                    let message = format!(
                        "a cell of this board has {} numbers, but the loop has {} variables",
                        frame.dimensions,
                        variables.len()
                    );
                    return Err(crate::diagnostic::Diagnostic::error(message)
                        .label(named, format!("one each is needed for {}", frame.order()))
                        .into());
                }
                begin(self, cells.count())?;
                self.looped_bytes += cells.bytes();
                let each_turn =
                    |this: &mut Self| cells.iter().try_for_each(|cell| turn(this, frame.written(cell).numbers()));
                let ended = self.pay(Task::Sets).and_then(|()| each_turn(self));
                self.looped_bytes -= cells.bytes();
                ended
            }
        }?;
        if is_made_up {
            self.tell_maker(|maker| maker.leave_loop());
        }
        Ok(())
    }

    /// Adds what tells one turn of a loop from the others.
    #[cold]
    fn within_loop(&mut self, stop: Stop, repeated: &Loop, span: Span) -> Stop {
        match stop {
            Stop::OverBudget(mut over) => {
                over.2 = Some(span);
                Stop::OverBudget(over)
            }
            Stop::Error(mut error)
                if error.severity == Severity::Error
                    && error.span().is_some_and(|at| at.source != span.source || at.start >= span.end) =>
            {
                if let [first, .., last] | [first @ last] = repeated.variables[..] {
                    let values: Vec<String> = repeated
                        .variables
                        .iter()
                        .map(|variable| self.slots[variable.node as usize].to_string())
                        .collect();
                    error = error.label(first.span.to(last.span), format!("on the turn with {}", values.join(",")));
                }
                let reads = repeated.body.iter().any(|statement| Some(statement.span) == self.last_read);
                let input = self.input.last_place().0;
                if reads
                    && !error
                        .labels
                        .iter()
                        .any(|label| std::sync::Arc::ptr_eq(self.sources.get(label.span.source), &input))
                {
                    error = error.label(self.input_span(), "the input was read up to here");
                }
                error.into()
            }
            other => other,
        }
    }

    fn scenario(&mut self, scenario: &'a Scenario) -> Flow {
        let name = self.text(&scenario.name)?;
        let is_drawn = self.camera.as_mut().map(|camera| camera.chooses(&name, scenario.extent));
        // A scenario changes nothing for those below it, except by taking their input.
        if (is_drawn == Some(false) && self.program.first_read.is_none()) || !self.sink.wants_scenario(&name) {
            return Ok(());
        }
        self.report_hidden_failures()?;
        self.send(Event::ScenarioBegins { name: &name })?;
        let values: Vec<i64> = scenario.changes.iter().map(|&slot| self.slots[slot as usize]).collect();
        let (legends, replaced, wordings) = (self.legends.len(), self.replaced.len(), self.wordings);
        let printed = std::mem::take(&mut self.printed);
        let failed = self.stage.failed.len();
        self.stage.board.save();
        self.outer_stage = OuterStage::InUse;

        let mut ended = self.statements(&scenario.body);
        if is_drawn == Some(true) {
            ended = self.shoot(ended, Some(&name));
        }
        let settled = self.settle(ended).and_then(|()| self.report_hidden_failures());

        if let OuterStage::SetAside(stage) = std::mem::replace(&mut self.outer_stage, OuterStage::NotInScenario) {
            self.stage = *stage;
        }
        self.stage.board.roll_back()?;
        scenario.changes.iter().zip(values).for_each(|(&slot, value)| self.slots[slot as usize] = value);
        self.stage.failed.truncate(failed);
        self.legends.truncate(legends);
        self.replaced.truncate(replaced);
        (self.wordings, self.printed) = (wordings, printed);
        self.send(Event::ScenarioEnds).and(settled)?;
        if is_drawn == Some(true) { Err(Stop::Finished) } else { Ok(()) }
    }
}
