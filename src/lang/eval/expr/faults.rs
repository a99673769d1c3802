//! Puts a fault that the engine has met in a formula into words, at the place where it is written.

use std::sync::Arc;

use super::numbers::{binary_error, overflow, unary_error};
use crate::engine::grid::{self, Fault, Problem, Reducer};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::view::Frame;

/// Where an expression is written.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub span: Span,
    /// The name that led there from the statement, if the expression is in a definition.
    pub call: Option<Span>,
}

/// A formula for another part of the engine to work out, with what is needed to report a fault.
#[derive(Clone, Debug)]
pub struct SpannedOperand {
    pub operand: grid::Operand,
    pub(super) sites: Arc<[Site]>,
}

impl SpannedOperand {
    pub fn error(&self, fault: Fault, frame: &Frame) -> Diagnostic {
        fault_error(fault, &self.sites, frame)
    }
}

fn extreme(reducer: Reducer) -> &'static str {
    if reducer == Reducer::Min {
        "least"
    } else {
        "greatest"
    }
}

pub fn no_cell(reducer: Reducer, span: Span, label: &str) -> Diagnostic {
    Diagnostic::error(format!("there is no {} of no cells", extreme(reducer)))
        .label(span, label)
        .help("say what it is then, by ending it with `else NUMBER`")
}

pub fn fault_error(fault: Fault, sites: &[Site], frame: &Frame) -> Diagnostic {
    let Site { span, call } = sites[fault.expr.index()];
    let error = match fault.problem {
        Problem::Unary(_, number) => unary_error(number, span),
        Problem::Binary(operator, a, b) if operator.divides() && b == 0 => binary_error(
            operator, a, b, span,
        )
        .help(
            "give such cells a number of their own, as in `(9 / n) on cells where n != 0 else 0`",
        ),
        Problem::Binary(operator, a, b) => binary_error(operator, a, b, span),
        Problem::SumOverflows => overflow(span, "this sum".into()),
        Problem::NoCell(reducer) => no_cell(reducer, span, "the shape has no cell on the board"),
    };
    let message = format!("{} at {}", error.message, frame.written(fault.cell));
    let error = error.reworded(message);
    match call {
        Some(call) => error.label_first(call, "in this field"),
        None => error,
    }
}
