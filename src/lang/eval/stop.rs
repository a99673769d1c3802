//! Why statements stop running early.

use crate::engine::grid::OverBudget;
use crate::lang::diagnostic::{Diagnostic, Span};

pub type Flow<T = ()> = Result<T, Stop>;

pub enum Stop {
    Error(Diagnostic),
    OverBudget(Box<Overrun>),
    /// What went wrong has been reported, and the scenario cannot go on.
    Abandoned,
    /// Nothing more is to run: nobody is listening, no work is left, or the wanted board is there.
    Finished,
}

/// A limit that was passed. Its places are filled in as the stop travels outwards.
pub struct Overrun {
    pub(super) over: OverBudget,
    pub(super) statement: Option<Span>,
    pub(super) outermost_loop: Option<Span>,
}

impl Stop {
    /// Names the statement at which a limit was passed, unless an inner one is named already.
    #[cold]
    pub(super) fn at(mut self, statement: Span) -> Self {
        if let Self::OverBudget(overrun) = &mut self {
            overrun.statement.get_or_insert(statement);
        }
        self
    }

    /// Changes the diagnostic, if this is an error.
    pub(super) fn map_error(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Self {
        if let Self::Error(error) = self {
            Self::Error(change(error))
        } else {
            self
        }
    }
}

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Self {
        Self::Error(error)
    }
}

impl From<OverBudget> for Stop {
    #[cold]
    fn from(over: OverBudget) -> Self {
        Self::OverBudget(Box::new(Overrun {
            over,
            statement: None,
            outermost_loop: None,
        }))
    }
}
