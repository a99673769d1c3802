//! Says how the run came to a failure or an error: through which calls, and in which iteration of
//! each loop.

use std::sync::Arc;

use super::call_stack::CallFrame;
use super::{Machine, Stop};
use crate::engine::grid::Cells;
use crate::lang::diagnostic::{Diagnostic, Severity, Span, clip, plural};
use crate::lang::lower::program::Loop;

/// How many calls are shown, besides the outermost.
const MAX_CALLS: usize = 4;
/// How many arguments of a call are shown.
const MAX_ARGUMENTS: usize = 8;

impl Machine<'_> {
    /// Adds the loops and calls that are running to a failure.
    pub(super) fn traced(&mut self, mut failure: Diagnostic) -> Diagnostic {
        for (depth, frame) in self.calls.frames.iter().enumerate().rev() {
            if depth == 0 || depth + MAX_CALLS >= self.calls.frames.len() {
                failure = failure.label(frame.call.span, self.call_label(frame));
            }
        }
        for (repeated, span) in self.loops.clone().into_iter().rev() {
            failure = self.with_iteration(failure, repeated, span);
        }
        failure
    }

    /// Adds the innermost call to an error that is leaving it. An error in an expression moves to
    /// the call that its statement makes, while one in a rule stays at the rule's statement.
    #[cold]
    pub(super) fn within_call(&self, stop: Stop) -> Stop {
        let Some((frame, outer)) = self.calls.frames.split_last() else {
            return stop;
        };
        stop.map_error(|error| {
            if !frame.is_rule() && outer.last().is_none_or(CallFrame::is_rule) {
                error.label_first(frame.call.span, self.call_label(frame))
            } else if outer.is_empty() || error.labels.len() <= MAX_CALLS {
                error.label(frame.call.span, self.call_label(frame))
            } else {
                error
            }
        })
    }

    /// Adds a loop to a stop that is leaving it. `span` is that of the loop's opener.
    #[cold]
    pub(super) fn within_loop(&mut self, mut stop: Stop, repeated: &Loop, span: Span) -> Stop {
        if let Stop::OverBudget(overrun) = &mut stop {
            overrun.outermost_loop = Some(span);
        }
        stop.map_error(|error| {
            if error.severity == Severity::Error {
                self.with_iteration(error, repeated, span)
            } else {
                error
            }
        })
    }

    /// Such as `called here with $n = 3, place = 2,4`.
    fn call_label(&self, frame: &CallFrame) -> String {
        let mut numbers = frame.instance.numbers.iter();
        let mut regions = frame.cells.iter();
        let mut arguments = Vec::new();
        for parameter in frame.definition.parameters.iter().take(MAX_ARGUMENTS) {
            let value = match parameter.slot {
                Some(_) => numbers.next().map(i64::to_string),
                None => regions.next().map(|cells| self.cells_in_brief(cells)),
            };
            if let Some(value) = value {
                arguments.push(format!("{} = {value}", clip(&parameter.name)));
            }
        }
        if arguments.is_empty() {
            "called here".into()
        } else {
            format!("called here with {}", arguments.join(", "))
        }
    }

    fn cells_in_brief(&self, cells: &Cells) -> String {
        let Some(first) = cells.iter().next() else {
            return "no cell".into();
        };
        let first = self.state.current.frame.written(first);
        match cells.count() {
            1 => format!("({first})"),
            count => format!("{} from ({first}) on", plural(count, "cell")),
        }
    }

    /// Adds what tells this iteration of a loop from the others: its variables, and its input.
    fn with_iteration(
        &mut self,
        mut diagnostic: Diagnostic,
        repeated: &Loop,
        opener: Span,
    ) -> Diagnostic {
        let is_in_opener =
            |at: Span| at.source == opener.source && opener.range().contains(&at.range().start);
        if diagnostic.labels.is_empty()
            || diagnostic
                .labels
                .iter()
                .any(|label| is_in_opener(label.span))
        {
            return diagnostic;
        }
        if let [first, .., last] | [first @ last] = repeated.variables[..] {
            let values: Vec<String> = repeated
                .variables
                .iter()
                .map(|variable| self.state.slots[variable.node as usize].to_string())
                .collect();
            let label = format!("on the turn with {}", values.join(","));
            diagnostic = diagnostic.label(first.span.to(last.span), label);
        }
        if !repeated
            .body
            .iter()
            .any(|statement| statement.action.reads())
        {
            return diagnostic;
        }
        let input = self.input.last_place().0;
        let sources = &self.reporter.sources;
        let points_at_input = diagnostic
            .labels
            .iter()
            .any(|label| Arc::ptr_eq(sources.get(label.span.source), &input));
        let is_read_here = |read: Span| repeated.body.iter().any(|statement| statement.holds(read));
        let grid = self
            .state
            .current
            .grid_input
            .filter(|&(read, _)| is_read_here(read));
        let was_grid_last = grid.is_some_and(|(read, _)| self.last_read == Some(read));
        if !points_at_input && !was_grid_last && self.last_read.is_some_and(is_read_here) {
            diagnostic = diagnostic.label(self.input_span(), "the input was read up to here");
        }
        if let Some((_, first_row)) = grid
            && !(points_at_input && was_grid_last)
            && diagnostic
                .labels
                .iter()
                .all(|label| label.span != first_row)
        {
            diagnostic = diagnostic.label(first_row, "the grid begins here");
        }
        diagnostic
    }
}
