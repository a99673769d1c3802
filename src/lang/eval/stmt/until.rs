//! The loops that end on a condition, or when the board no longer changes.

use crate::lang::diagnostic::{Diagnostic, Span, grouped, plural};
use crate::lang::eval::{Flow, Machine};
use crate::lang::lower::program::{Condition, Num, Statement};

/// The most iterations of a loop that has no `at most`.
const DEFAULT_LIMIT: u64 = 1_000_000;
/// What it costs to start and to end the log of one iteration's changes.
const SAVEPOINT_WORK: u64 = 100;

/// How many iterations a loop may have, and how many it has had.
struct Iterations {
    at_most: Option<u64>,
    done: u64,
}

impl Iterations {
    /// Counts an iteration that is about to begin. Returns false if it is one too many.
    fn admit(&mut self) -> bool {
        let is_allowed = self.done < self.at_most.unwrap_or(DEFAULT_LIMIT);
        self.done += u64::from(is_allowed);
        is_allowed
    }

    /// The error for a loop that would go on. `state` says what keeps it going.
    fn exceeded(&self, state: &str, span: Span) -> Diagnostic {
        let most = grouped(self.done);
        let label = match self.at_most {
            Some(_) => format!("this allows at most {most}"),
            None => format!("without an `at most`, this allows {most}"),
        };
        Diagnostic::error(format!("{state} after {}", plural(self.done, "turn"))).label(span, label)
    }
}

impl<'a> Machine<'a> {
    fn iterations(&mut self, at_most: Option<Num>) -> Flow<Iterations> {
        let at_most = at_most.map(|most| self.number(most)).transpose()?;
        Ok(Iterations {
            at_most: at_most.map(i64::unsigned_abs),
            done: 0,
        })
    }

    pub fn repeat_until_true(
        &mut self,
        condition: &Condition,
        at_most: Option<Num>,
        body: &'a [Statement],
        span: Span,
    ) -> Flow {
        let mut iterations = self.iterations(at_most)?;
        self.iterate(0, body, |this| {
            if this.holds(condition)? {
                return Ok(false);
            }
            if iterations.admit() {
                return Ok(true);
            }
            let error = iterations.exceeded("the condition is still false", span);
            let help = "check that the block can make it true, or allow more turns with `at most`";
            Err(error.help(help).into())
        })
    }

    pub fn repeat_until_stable(
        &mut self,
        at_most: Option<Num>,
        body: &'a [Statement],
        span: Span,
    ) -> Flow {
        let mut iterations = self.iterations(at_most)?;
        let mut iteration_start = None;
        let ended = self.iterate(0, body, |this| {
            this.charge(SAVEPOINT_WORK)?;
            if let Some(start) = iteration_start.take() {
                let has_changed = this.state.board_has_changed(&start, this.budget);
                this.state.release_board(start);
                if !has_changed? {
                    return Ok(false);
                }
            }
            if iterations.admit() {
                iteration_start = Some(this.state.board_moment());
                return Ok(true);
            }
            let error = iterations.exceeded("the board is not yet stable", span);
            let help = "the last turn, which changes nothing, counts too; allow more with `at \
                        most`, unless the board goes round in a cycle";
            Err(error.help(help).into())
        });
        if let Some(start) = iteration_start {
            self.state.release_board(start);
        }
        ended
    }
}
