//! The statements that print: `ask`, `list`, `print`, `show` and `why`.

use crate::engine::grid::{Cell, Task};
use crate::lang::diagnostic::Span;
use crate::lang::eval::expr::Regions;
use crate::lang::eval::{Answer, Event, Flow, Machine};
use crate::lang::explain::limits::{self, MAX_PRINTED_CELLS};
use crate::lang::lower::program::{self, Formula, Region, State, Subject, TextPart, View};

/// What an answer costs to print in any format, and each of its bytes.
const ANSWER_WORK: u64 = 200;
const BYTE_WORK: u64 = 4;
/// What it costs to answer `ask`, and `why`.
const ASK_WORK: u64 = 60;
const WHY_WORK: u64 = 2000;
/// How much work of printing may be owed before the budget is charged.
const MAX_OWED: u64 = 1 << 15;

impl Machine<'_> {
    /// Prints what `write` adds to an empty text.
    #[inline]
    pub fn answer(
        &mut self,
        answer: Answer,
        write: impl FnOnce(&mut Self, &mut String) -> Flow,
    ) -> Flow {
        let mut text = std::mem::take(&mut self.reporter.buffer);
        text.clear();
        write(self, &mut text)?;
        if let Some(line) = &mut self.state.line {
            line.extend([&text, "\n"]);
        } else {
            if self.program.checks_output {
                self.state.printed.push_line(&text);
            }
            self.reporter.send(Event::Answer(&Answer {
                text: &text,
                ..answer
            }))?;
        }
        self.owed += ANSWER_WORK + BYTE_WORK * text.len() as u64;
        self.reporter.buffer = text;
        if self.owed < MAX_OWED {
            Ok(())
        } else {
            self.pay(Task::Printing)
        }
    }

    pub fn print_number(&mut self, value: i64, statement: &'static str, span: Span) -> Flow {
        self.answer(
            Answer {
                value: Some(value),
                ..Answer::new(span, statement)
            },
            |_, text| {
                text.push_str(itoa::Buffer::new().format(value));
                Ok(())
            },
        )
    }

    pub fn print_text(&mut self, parts: &[TextPart], span: Span) -> Flow {
        self.answer(Answer::new(span, "print"), |this, text| {
            this.write_text(parts, [0; 3], text)
        })
    }

    fn cell_state(&mut self, cell: Cell) -> Flow<State> {
        let board = &mut self.state.current.board;
        self.owed += ASK_WORK + board.lookup_work();
        Ok(if board.is_wall(cell) {
            State::Wall
        } else if board.occupant(cell, self.budget)?.is_some() {
            State::Occupied
        } else if board.is_covered(cell, self.budget)? {
            State::Covered
        } else {
            State::Uncovered
        })
    }

    pub fn ask(&mut self, cell: &program::Cell, span: Span) -> Flow {
        let cell = self.cell(cell)?;
        let state = self.cell_state(cell)?;
        let answer = Answer {
            cell: Some(self.state.current.frame.written(cell)),
            ..Answer::new(span, "ask")
        };
        self.answer(answer, |this, text| {
            let wording = this.state.wordings[state as usize];
            match (wording.map(|id| &this.program.wordings[id as usize]), state) {
                (Some(wording), _) => this.write_text(wording, cell, text),
                (_, State::Occupied) => this.write_text(&[TextPart::Occupant], cell, text),
                (_, State::Wall | State::Covered | State::Uncovered) => {
                    text.push_str(state.word());
                    Ok(())
                }
            }
        })
    }

    pub fn list(&mut self, subject: &Subject, span: Span) -> Flow {
        let mut pieces = match subject {
            Subject::Cells(region) => return self.list_cells(region, span),
            Subject::Pieces(region) => self.pieces_on(region, span)?,
        };
        pieces.sort_by_key(|piece| piece.cell);
        pieces.iter().try_for_each(|piece| {
            let current = &self.state.current;
            let program = self.program;
            let name = &program.kinds[current.board.design(piece).kind as usize].name;
            let written = current.frame.written(piece.cell);
            self.answer(
                Answer {
                    cell: Some(written),
                    ..Answer::new(span, "list")
                },
                |_, text| {
                    text.extend([name, " at "]);
                    written.write_to(text);
                    Ok(())
                },
            )
        })
    }

    fn list_cells(&mut self, region: &Region, span: Span) -> Flow {
        let mut out = Regions::default();
        let root = self.region(region, span, &mut out)?;
        // Counting first refuses a vast answer even where its cells could not be held.
        let count = if self.state.current.frame.area().volume() > MAX_PRINTED_CELLS {
            self.state
                .current
                .board
                .count(&out.nodes, root, self.budget)?
        } else {
            1
        };
        if count == 0 {
            return Ok(());
        }
        if count > MAX_PRINTED_CELLS {
            let advice = "`count` it instead, or list a part: `list REGION and CELL..CELL`";
            return Err(limits::too_many_cells(count, span, advice).into());
        }
        self.state
            .current
            .board
            .cells(&out.nodes, root, self.budget)?
            .iter()
            .try_for_each(|cell| {
                let written = self.state.current.frame.written(cell);
                self.answer(
                    Answer {
                        cell: Some(written),
                        ..Answer::new(span, "list")
                    },
                    |_, text| {
                        written.write_to(text);
                        Ok(())
                    },
                )
            })
    }

    pub fn show(&mut self, formula: Option<&Formula>, region: Option<&Region>, span: Span) -> Flow {
        self.state.current.frame.require(span)?;
        let area = region.map_or(Ok(self.state.current.frame.area()), |region| {
            self.cells(region, span).map(|cells| cells.bounds())
        })?;
        if area.volume() > MAX_PRINTED_CELLS {
            return Err(limits::too_many_cells(
                area.volume(),
                span,
                "show a part, with `show in CELL..CELL`",
            )
            .into());
        }
        if area.is_empty() {
            return Ok(());
        }
        let view = self.view(formula.map_or(View::Board, View::Field), area)?;
        self.answer(
            Answer {
                view: Some(&view),
                ..Answer::new(span, "show")
            },
            |_, text| {
                view.write_plain(text);
                Ok(())
            },
        )
    }

    pub fn why(&mut self, cell: &program::Cell, span: Span) -> Flow {
        let cell = self.cell(cell)?;
        let answer = Answer {
            cell: Some(self.state.current.frame.written(cell)),
            ..Answer::new(span, "why")
        };
        self.charge(WHY_WORK)?;
        self.answer(answer, |this, text| {
            Ok(this.explainer().why(cell, span, text)?)
        })
    }
}
