//! A preview of the board that goes with a wrong answer, small enough for a terminal.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::Judge;
use super::case::Case;
use super::compare::Difference;
use super::transcribed::TranscribedInput;
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::engine::grid::{Area, Cell};
use crate::lang::diagnostic::{Sources, clip};
use crate::lang::eval::{self, BoardChoice, Drawn, Event, Flow, Inspector, NullSink, Plan, Sink};
use crate::lang::lower::program::{FormulaForm, Spanned, View};
use crate::lang::view::{BoardView, Coordinates};

/// How many layers, rows and columns are shown.
const WINDOW: [u32; 3] = [3, 20, 20];
const MAX_FIELDS_SHOWN: usize = 4;
const MAX_ZONES_SHOWN: usize = 8;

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
        let mut input = TranscribedInput::of("", case.input.clone());
        let mut board = eval::run(self.scene, self.host, plan, &mut input, &mut sink).board?;
        let look = |inspector: &mut Inspector| draw(inspector, sink.cell, &input.scribe.map_rows);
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

/// The part of the board round the marked cell, or else round a piece.
fn window(inspector: &Inspector, marked: Option<Cell>) -> Area {
    let frame = inspector.frame();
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
    area
}

/// Draws the board, with `cell` in brackets, and then the fields that no character stands for.
fn draw(inspector: &mut Inspector, cell: Option<Coordinates>, rows: &[String]) -> Flow<String> {
    let frame = inspector.frame();
    let marked = cell.and_then(|cell| frame.cell(cell));
    let area = window(inspector, marked);
    let map = InputMap::of(inspector, rows);

    let mut view = inspector.view(View::Board, area)?;
    for zone in (0..).take(inspector.program().zones.len()) {
        let is_drawn = map.iter().any(|map| map.draws(Drawn::Zone(zone)));
        if !is_drawn
            && view.zones.len() < MAX_ZONES_SHOWN
            && let Some((name, character, cells)) = inspector.marked_zone_in(area, zone)?
        {
            view.add_zone(name, character, cells);
        }
    }
    let own_character = |cell| map.as_ref()?.character(cell, &view);
    let mut text = view.with_characters(marked.as_slice(), own_character);

    let fields = (0..).zip(&inspector.program().fields);
    for (id, field) in fields.take(MAX_FIELDS_SHOWN) {
        let formula = Spanned {
            span: field.span,
            node: FormulaForm::Stored(id),
        };
        let view = inspector.view(View::Field(&formula), area)?;
        if area.cells().any(|cell| view.value(cell).unwrap_or(0) != 0) {
            let numbers = view.with_brackets(marked.as_slice());
            text += &format!("\n\n{}:\n{numbers}", clip(&field.name));
        }
    }
    if area != frame.area() {
        let [first, last] = frame.corners();
        text += &format!("\n(a part; the board runs from {first} to {last})");
    }
    Ok(text)
}

/// The map of the input that was drawn on the board.
struct InputMap<'a> {
    rows: &'a [String],
    rows_of_a_layer: usize,
    meanings: BTreeMap<char, Drawn>,
}

impl<'a> InputMap<'a> {
    fn of(inspector: &Inspector, rows: &'a [String]) -> Option<Self> {
        let board = inspector.frame().area();
        let first = rows.len().checked_sub(board.rows().try_into().ok()?)?;
        Some(Self {
            rows: &rows[first..],
            rows_of_a_layer: board.length(ROW) as usize,
            meanings: inspector.map_characters().into_iter().collect(),
        })
    }

    fn draws(&self, drawn: Drawn) -> bool {
        self.meanings.values().any(|&meaning| meaning == drawn)
    }

    /// The input's character for a cell, unless the scene has since changed or covered the cell.
    fn character(&self, cell: Cell, view: &BoardView) -> Option<char> {
        let row = cell[LAYER] as usize * self.rows_of_a_layer + cell[ROW] as usize;
        let character = self.rows.get(row)?.chars().nth(cell[COLUMN] as usize)?;
        let has_piece = view.piece(cell).is_some();
        let is_unchanged = match self.meanings.get(&character)? {
            Drawn::Wall => view.value(cell).is_none(),
            Drawn::Open => view.value(cell) == Some(0) && !has_piece,
            Drawn::Zone(_) => view.value(cell).is_some() && !has_piece,
            Drawn::Piece { .. } => has_piece,
            Drawn::Other => true,
        };
        is_unchanged.then_some(character)
    }
}
