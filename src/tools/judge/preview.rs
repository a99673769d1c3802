//! A preview of the board that goes with a wrong answer, small enough for a terminal.

use std::cell::{Cell, OnceCell};
use std::ops::ControlFlow;

use super::{Case, Difference, Judge};
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::lang::diagnostic::Sources;
use crate::lang::eval::{self, Event, Flow, Hooks, Machine, Sink, Stop, TextInput};
use crate::lang::lower::program::View;
use crate::lang::view::Coordinates;

/// How many layers, rows and columns are shown.
const WINDOW: [u32; 3] = [3, 20, 20];

impl Judge<'_> {
    /// The board as it stood for the answer that differs, since an input may hold several; or else the last board.
    pub fn board(&self, case: &Case, difference: Option<&Difference>) -> Option<String> {
        let byte = difference
            .and_then(|difference| difference.expected.as_ref())
            .map(|expected| expected.start);
        let preview = Preview {
            bytes_to_go: byte.unwrap_or(usize::MAX).into(),
            ..Preview::default()
        };
        let mut input = TextInput::of("", case.input.clone());
        eval::run_with_hooks(
            self.scene,
            self.options,
            &mut input,
            &mut &preview,
            &preview,
        );
        preview.text.into_inner()
    }
}

/// As a sink it stops the run at one answer, and as hooks it draws the board that is left.
#[derive(Default)]
struct Preview {
    bytes_to_go: Cell<usize>,
    /// The cell that the answer is about.
    cell: Cell<Option<Coordinates>>,
    text: OnceCell<String>,
}

impl Sink for &Preview {
    fn event(&mut self, event: Event, _: &Sources) -> ControlFlow<()> {
        let Event::Answer(answer) = event else {
            return ControlFlow::Continue(());
        };
        let Some(left) = self.bytes_to_go.get().checked_sub(answer.text.len() + 1) else {
            self.cell.set(answer.cell);
            return ControlFlow::Break(());
        };
        self.bytes_to_go.set(left);
        ControlFlow::Continue(())
    }
}

impl Hooks for Preview {
    fn final_board(&self, machine: &mut Machine, scenario: Option<&str>, ended: Flow) -> Flow {
        let is_last = scenario.is_none() || matches!(ended, Err(Stop::Finished));
        if is_last && let Some(text) = draw(machine, self.cell.take()) {
            self.text.get_or_init(|| text);
        }
        ended
    }
}

/// Draws the board round `cell`, which is put in brackets, or else round a piece.
fn draw(machine: &mut Machine, cell: Option<Coordinates>) -> Option<String> {
    let frame = Some(machine.state.current.frame).filter(|frame| frame.dimensions > 0)?;
    let marked = cell.and_then(|cell| frame.cell(cell));
    let centre = marked
        .or_else(|| Some(machine.state.current.board.pieces().next()?.cell))
        .unwrap_or_default();
    let area = [LAYER, ROW, COLUMN]
        .into_iter()
        .fold(frame.area(), |area, axis| {
            let length = if axis == LAYER && marked.is_some() {
                1
            } else {
                WINDOW[axis].min(frame.size[axis])
            };
            let first = centre[axis]
                .saturating_sub(length / 2)
                .min(frame.size[axis] - length);
            area.with_range(axis, first..first + length)
        });
    let text = machine
        .view(View::Board, area)
        .ok()?
        .with_brackets(marked.as_slice());
    let [first, last] = frame.corners();
    Some(if area == frame.area() {
        text
    } else {
        format!("{text}\n(a part; the board runs from {first} to {last})")
    })
}
