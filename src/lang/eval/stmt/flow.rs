//! Runs statements in order, in loops and in scenarios.

use smallvec::SmallVec;

use crate::engine::grid::{Facing, Marks, Task};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::eval::{Event, Flow, Machine};
use crate::lang::lower::program::{Action, LegendId, Loop, Repetition, Scenario, Statement};

/// What any statement, and any iteration of a loop, costs at least.
const STATEMENT_WORK: u64 = 8;

/// Whether a statement gets anything out of the board.
fn is_question(action: &Action) -> bool {
    use Action::{Ask, Count, Cover, Expect, LetValue, List, PrintValue, Show, Why};
    if let Action::Loop(repeated) = action {
        return matches!(repeated.repetition, Repetition::Cells(_));
    }
    matches!(
        action,
        Ask(_)
            | Count(_)
            | List(_)
            | Show(..)
            | Why(_)
            | PrintValue(_)
            | Expect(_)
            | Cover(_)
            | LetValue(..)
    )
}

impl<'a> Machine<'a> {
    /// Runs statements that stand outside all loops.
    pub fn statements(&mut self, statements: &'a [Statement]) -> Flow {
        statements.iter().try_for_each(|statement| {
            self.host.monitor.reached(statement.span);
            self.body(std::slice::from_ref(statement))
        })
    }

    #[inline(never)]
    pub fn body(&mut self, statements: &'a [Statement]) -> Flow {
        self.inlined_body(statements)
    }

    #[inline(always)]
    fn inlined_body(&mut self, statements: &'a [Statement]) -> Flow {
        for statement in statements {
            if let Err(stop) = self
                .statement(statement)
                .and_then(|()| self.charge(STATEMENT_WORK))
            {
                return Err(stop.at(statement.span));
            }
        }
        Ok(())
    }

    /// The three statements that large scenes and inputs are made of are run here, and the rest out
    /// of line.
    #[inline(always)]
    fn statement(&mut self, Statement { action, span }: &'a Statement) -> Flow {
        if let Action::Read(prompt, readings) = action {
            self.read(prompt.as_deref(), readings, *span)
        } else if let Action::PlaceOne(kind, cell, origin) = action {
            let at = self.cell(cell)?;
            let variant = self.plain_variant(self.kind(*kind), Facing::EAST, *span)?;
            self.place(at, variant, *origin, cell.span)
        } else if let Action::Let(slot, number) = action {
            self.state.slots[*slot as usize] = self.number(*number)?;
            Ok(())
        } else {
            self.other_statement(action, *span)
        }
    }

    #[inline(never)]
    fn other_statement(&mut self, action: &'a Action, span: Span) -> Flow {
        self.state.current.is_asked_about |= is_question(action);
        match action {
            Action::Board(board) => self.board(board, span),
            Action::Replace(packs, own) => {
                self.state.replaced.push((*packs, *own));
                Ok(())
            }
            Action::PlaceAt(stance, cells, origin) => {
                // All the cells come first, since a value in one of them must not see the pieces on
                // the others.
                let variant = self.variant(stance, span)?;
                let places: SmallVec<[_; 4]> = cells
                    .iter()
                    .map(|cell| self.cell(cell))
                    .collect::<Flow<_>>()?;
                places
                    .into_iter()
                    .zip(cells)
                    .try_for_each(|(at, cell)| self.place(at, variant, *origin, cell.span))
            }
            Action::PlaceRun(run, first) => self.place_run(run, *first),
            Action::PlaceOn(stance, region, origin) => self.place_on(stance, region, *origin, span),
            Action::Remove(region) => self.remove(region, span),
            Action::Wall(region) => self.mark(Marks::Walls, region, true, span),
            Action::Open(region) => self.mark(Marks::Walls, region, false, span),
            Action::Mark(region, zone) => {
                self.picture_route(region, span)?;
                self.mark(Marks::Zone(*zone), region, true, span)
            }
            Action::Portal(portal) => self.portal(portal, span),
            Action::Unmark(region, zone) => self.mark(Marks::Zone(*zone), region, false, span),
            Action::Legend(ids) => ids.clone().try_for_each(|id| self.legend(id, span)),
            Action::Say(state, wording) => {
                self.state.wordings[*state as usize] = Some(*wording);
                Ok(())
            }
            Action::Map(map) => self.map(map, span),
            Action::Import(import) => self.import(import, span),
            Action::Ask(cells) => cells.iter().try_for_each(|cell| self.ask(cell, span)),
            Action::Count(value) => self
                .value(value, span)
                .and_then(|count| self.print_number(count, "count", span)),
            Action::List(region) => self.list(region, span),
            Action::Show(formula, region) => self.show(formula.as_deref(), region.as_deref(), span),
            Action::Why(cell) => self.why(cell, span),
            Action::PrintText(text) => self.print_text(text, span),
            Action::PrintValue(value) => self
                .value(value, span)
                .and_then(|value| self.print_number(value, "print", span)),
            Action::Expect(expectation) => {
                self.is_expecting = true;
                let ended = self.expect(expectation, span);
                self.is_expecting = false;
                ended
            }
            Action::Cover(cover) => self.cover(cover, span),
            Action::LetValue(slot, value) => {
                self.state.slots[*slot as usize] = self.value(value, span)?;
                Ok(())
            }
            Action::Set(set) => self.set(set, span),
            Action::ReadField(field, range) => self.read_field(*field, *range, span),
            Action::Capture(captures) => self.capture(captures),
            Action::Bind(call) => self.bind(*call),
            Action::Run(call, _) => self.run_rule(*call),
            Action::ReadLike(like) => self.read_like(like, span),
            Action::ReadGrid(grid) => self.read_grid(grid, span),
            Action::If(branches) => self.branches(branches),
            Action::Line(body) => self.line(body, span),
            Action::ReadMap(map) => self.read_map(map, span),
            Action::Scenario(scenario) => self
                .text(&scenario.name)
                .and_then(|name| self.scenario(scenario, &name)),
            Action::Loop(repeated) => {
                self.loops.push((repeated, span));
                let ended = self.repeat(repeated, span);
                self.loops.pop();
                ended.map_err(|stop| self.within_loop(stop, repeated, span))
            }
            // `statement` runs these.
            Action::Read(..) | Action::PlaceOne(..) | Action::Let(..) => Ok(()),
        }
    }

    fn legend(&mut self, id: LegendId, span: Span) -> Flow {
        let matcher = self.matcher(&self.program.legends[id as usize].matcher)?;
        if matcher.name() == Some("\n") {
            self.reporter.warn_once(span, || {
                Diagnostic::warning("a line break cannot be a map's character")
                    .label(span, "no map can hold it, and `show` does not use it")
                    .help("give the legend a character that can be seen")
            })?;
        }
        self.state.legends.push((matcher, id));
        Ok(())
    }

    /// Runs `body` for as long as `advance`, which sets the loop's variables, gives true.
    // The body is inlined because a call is a large part of an iteration that only reads a cell and
    // places a piece.
    #[inline(never)]
    pub(super) fn iterate(
        &mut self,
        planned: u64,
        body: &'a [Statement],
        mut advance: impl FnMut(&mut Self) -> Flow<bool>,
    ) -> Flow {
        let is_generated = self.begin_generated_loop(planned, body);
        self.budget.afford(
            planned.saturating_mul(STATEMENT_WORK * (1 + body.len() as u64)),
            Task::Statements,
        )?;
        while advance(self)? {
            self.charge(STATEMENT_WORK)?;
            if is_generated {
                self.generated_iteration(body)
            } else {
                self.inlined_body(body)
            }?;
        }
        if is_generated {
            self.end_generated_loop();
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        Loop {
            repetition,
            variables,
            body,
        }: &'a Loop,
        span: Span,
    ) -> Flow {
        let set = |this: &mut Self, values: &[i64]| {
            for (variable, value) in variables.iter().zip(values) {
                this.state.slots[variable.node as usize] = *value;
            }
        };
        match repetition {
            Repetition::Repeat(count) => {
                let mut left = 0..self.number(*count)? as u64;
                self.iterate(left.end, body, |_| Ok(left.next().is_some()))
            }
            Repetition::Numbers { first, last, step } => {
                let first = self.number(*first)?;
                let last = self.number(*last)?;
                let step = self.number(*step)?;
                let count = if first > last {
                    0
                } else {
                    (first.abs_diff(last) / step as u64).saturating_add(1)
                };
                let values = std::iter::successors(Some(first), |value| value.checked_add(step));
                let mut values = values.take_while(|&value| value <= last);
                self.iterate(count, body, |this| {
                    Ok(values.next().map(|value| set(this, &[value])).is_some())
                })
            }
            Repetition::UntilTrue { condition, at_most } => {
                self.repeat_until_true(condition, *at_most, body, span)
            }
            Repetition::UntilStable { at_most } => self.repeat_until_stable(*at_most, body, span),
            Repetition::UntilInput { words, at_most } => {
                let mut until = self.begin_until(words.as_ref(), *at_most)?;
                self.iterate(until.planned.unwrap_or(0), body, |this| {
                    this.has_another_iteration(&mut until, span)
                })
            }
            Repetition::Cells(region) => {
                let cells = self.cells(region, span)?;
                let frame = self.state.current.frame;
                if variables.len() != frame.dimensions {
                    let named = variables[0].span.to(variables[variables.len() - 1].span);
                    let message = format!(
                        "a cell of this board has {} numbers, but the loop has {} variables",
                        frame.dimensions,
                        variables.len()
                    );
                    return Err(Diagnostic::error(message)
                        .label(named, format!("one each is needed for {}", frame.order()))
                        .into());
                }
                let mut written = cells.iter().map(|cell| frame.written(cell));
                let advance = |this: &mut Self| {
                    Ok(written
                        .next()
                        .map(|cell| set(this, cell.numbers()))
                        .is_some())
                };
                self.state.looped_bytes += cells.bytes();
                let ended = self
                    .pay(Task::Sets)
                    .and_then(|()| self.iterate(cells.count(), body, advance));
                self.state.looped_bytes -= cells.bytes();
                ended
            }
        }
    }

    /// Runs a scenario if the sink wants it, and then undoes all that it has changed.
    pub fn run_scenario(&mut self, scenario: &'a Scenario, name: &str) -> Flow {
        if !self.reporter.sink.wants_scenario(name) {
            return Ok(());
        }
        self.reporter.report_hidden_failures()?;
        self.reporter.send(Event::ScenarioBegins { name })?;
        let snapshot = self.state.snapshot(scenario.changes.iter().copied());
        self.state.printed.skip_all();
        let owed_outside = std::mem::take(&mut self.owed);
        let settled = self.run_apart(|this| {
            let ended = this
                .statements(&scenario.body)
                .and_then(|()| this.pay(Task::Statements));
            this.end_scenario(name, ended)
        });
        self.owed += owed_outside;
        self.state.restore(snapshot)?;
        self.reporter.send(Event::ScenarioEnds).and(settled)
    }
}
