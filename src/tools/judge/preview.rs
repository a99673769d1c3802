//! A preview of the board that goes with a wrong answer, small enough for a terminal.

use std::ops::ControlFlow;

use super::{Case, Difference, Judge};
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::lang::diagnostic::Sources;
use crate::lang::eval::{
    self, BoardChoice, Event, Flow, Inspector, NullSink, Plan, Sink, TextInput,
};
use crate::lang::lower::program::View;
use crate::lang::view::Coordinates;

/// How many layers, rows and columns are shown.
const WINDOW: [u32; 3] = [3, 20, 20];

impl Judge<'_> {
    /// The board as it stood for the answer that differs, since an input may hold several boards.
    /// Without such an answer it is the last board.
    pub fn board(&self, case: &Case, difference: Option<&Difference>) -> Option<String> {
        let expected = difference.and_then(|difference| difference.expected.as_ref());
        let mut sink = StopAtAnswer {
            bytes_to_go: expected.map_or(usize::MAX, |expected| expected.start),
            cell: None,
        };
        let plan = Plan {
            board: BoardChoice::Last,
            ..Plan::default()
        };
        let mut input = TextInput::of("", case.input.clone());
        let mut board = eval::run(self.scene, self.host, plan, &mut input, &mut sink).board?;
        let look = |inspector: &mut Inspector| draw(inspector, sink.cell);
        board
            .inspect(self.scene, self.host, &mut NullSink, look)
            .ok()
    }
}

/// Ends the run at the answer that holds one byte of the output.
struct StopAtAnswer {
    bytes_to_go: usize,
    /// The cell that this answer is about.
    cell: Option<Coordinates>,
}

impl Sink for StopAtAnswer {
    fn event(&mut self, event: Event, _: &Sources) -> ControlFlow<()> {
        let Event::Answer(answer) = event else {
            return ControlFlow::Continue(());
        };
        let Some(left) = self.bytes_to_go.checked_sub(answer.text.len() + 1) else {
            self.cell = answer.cell;
            return ControlFlow::Break(());
        };
        self.bytes_to_go = left;
        ControlFlow::Continue(())
    }
}

/// Draws the board round `cell`, which is put in brackets, or else round a piece.
fn draw(inspector: &mut Inspector, cell: Option<Coordinates>) -> Flow<String> {
    let frame = inspector.frame();
    let marked = cell.and_then(|cell| frame.cell(cell));
    let first_piece = inspector.board().pieces().next().map(|piece| piece.cell);
    let centre = marked.or(first_piece).unwrap_or_default();
    let mut area = frame.area();
    for axis in [LAYER, ROW, COLUMN] {
        let length = if axis == LAYER && marked.is_some() {
            1
        } else {
            WINDOW[axis].min(frame.size[axis])
        };
        let first = centre[axis]
            .saturating_sub(length / 2)
            .min(frame.size[axis] - length);
        area = area.with_range(axis, first..first + length);
    }
    let text = inspector
        .view(View::Board, area)?
        .with_brackets(marked.as_slice());
    if area == frame.area() {
        return Ok(text);
    }
    let [first, last] = frame.corners();
    Ok(format!(
        "{text}\n(a part; the board runs from {first} to {last})"
    ))
}
