//! Places the pieces that a spreadsheet lists.

use super::Job;
use crate::diagnostic::{Diagnostic, Span, clip, listed, nearest};
use crate::eval::{Flow, Machine};
use crate::grid::geometry::{COLUMN, LAYER, ROW};
use crate::grid::{Cell, Facing};
use crate::import::{Axes, Sheet};
use crate::lower::program::{KindId, KindNames};
use crate::syntax::words::{COMPASS, name_key};

const ROW_WORK: u64 = 100;
const INITIALS: [&str; 8] = ["n", "ne", "e", "se", "s", "sw", "w", "nw"];

impl Machine<'_> {
    pub(super) fn place_rows(&mut self, sheet: &Sheet, job: Job) -> Flow {
        let header = self.span_of(sheet.header_spot());
        let axes = self.sheet_axes(sheet.axes(), header)?;
        let mut rows = sheet.rows();
        while let Some(row) = rows.next_row().map_err(|fault| self.import_error(fault, job))? {
            let span = Span::new(header.source, row.range);
            let kind = self.kind_in_row(row.kind, &job.import.kinds, span)?;
            let variant = self.plain_variant(kind, facing(row.facing, span)?, span)?;
            self.place(self.cell_in_row(axes, row.numbers, span)?, variant, job.import.origin, span)?;
            self.charge(ROW_WORK)?;
        }
        Ok(())
    }

    /// The engine's axis for each of a row's numbers. The names mean what they do in `as x,y` and `as x,y,z`.
    fn sheet_axes(&self, axes: Axes, header: Span) -> Result<[usize; 3], Diagnostic> {
        let third = if matches!(axes, Axes::Xy | Axes::Xyz) { "z" } else { "layer" };
        let (message, help) = match (axes, self.stage.frame.dimensions) {
            (Axes::RowColumn, 2) | (Axes::RowColumnLayer, 3) => return Ok([ROW, COLUMN, LAYER]),
            (Axes::Xy, 2) => return Ok([COLUMN, ROW, LAYER]),
            (Axes::Xyz, 3) => return Ok([COLUMN, LAYER, ROW]),
            (_, 2) => (format!("the header names `{third}`, but the board is 2D"), "rename or delete that column"),
            _ => (format!("the board is 3D, but the header does not name `{third}`"), "add that column"),
        };
        Err(Diagnostic::error(message).label(header, "this header").help(help))
    }

    fn cell_in_row(&self, axes: [usize; 3], numbers: [i64; 3], span: Span) -> Result<Cell, Diagnostic> {
        let (frame, mut place) = (&self.stage.frame, [0; 3]);
        for (axis, number) in axes.into_iter().zip(numbers) {
            place[axis] = number;
        }
        let written = frame.in_written_order(place);
        frame.cell(written).ok_or_else(|| frame.not_a_cell(written, span))
    }

    fn kind_in_row(&self, name: &str, kinds: &KindNames, span: Span) -> Result<KindId, Diagnostic> {
        kinds.get(&name_key(name)).copied().ok_or_else(|| {
            let names: Vec<&str> = kinds.values().map(|&kind| self.kind_name(kind)).collect();
            let help = match nearest(name, names.iter().copied()) {
                Some(near) => format!("did you mean `{near}`?"),
                None if names.is_empty() => "no kind is declared above the `import`, and a file declares none".into(),
                None => format!("the kinds here are {}", clip(&listed(&names, "and"))),
            };
            let encoding = if name.is_ascii() { "" } else { " (if the name looks garbled, save the sheet as UTF-8)" };
            Diagnostic::error(format!("unknown kind `{}`", clip(name))).label(span, "in this row").help(help + encoding)
        })
    }
}

/// Takes `North-East` and `NE` too.
fn facing(text: &str, span: Span) -> Result<Facing, Diagnostic> {
    if text.is_empty() {
        return Ok(Facing::EAST);
    }
    let word = text.replace([' ', '-', '_'], "").to_ascii_lowercase();
    let found = COMPASS.iter().zip(INITIALS).position(|(&name, initials)| word == name || word == initials);
    found.map(|eighths| Facing::new(eighths as u8)).ok_or_else(|| {
        let help = match nearest(&word, COMPASS) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("a piece faces {}", listed(&COMPASS, "or")),
        };
        Diagnostic::error(format!("`{}` is no facing", clip(text))).label(span, "in this row").help(help)
    })
}
