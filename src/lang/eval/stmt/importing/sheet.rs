//! Places the pieces that a spreadsheet lists.

use rustc_hash::FxHashMap;

use super::job::ImportJob;
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::engine::grid::{Cell, Facing, Marks};
use crate::lang::diagnostic::{Diagnostic, Span, clip, listed, nearest};
use crate::lang::eval::stmt::lone_character;
use crate::lang::eval::{Flow, Machine, Stop};
use crate::lang::import::{Axes, Fault, Table};
use crate::lang::lower::program::{KindId, KindNames, Meaning};
use crate::lang::syntax::words::{COMPASS, TURNS, name_key, with_name_key};

const ROW_WORK: u64 = 100;
const LEGEND_WORK: u64 = 20;
const INITIALS: [&str; 8] = ["n", "ne", "e", "se", "s", "sw", "w", "nw"];

type Legends<'a> = FxHashMap<String, Vec<&'a Meaning>>;

impl Machine<'_> {
    pub(super) fn place_rows(&mut self, sheet: &dyn Table, job: ImportJob) -> Flow {
        let header = self.span_of(sheet.header_location());
        let axes = self.sheet_axes(sheet.axes(), header)?;
        let mut ignored_column = sheet.column_like_facing();
        let mut legends = Legends::default();
        for (matcher, meaning) in self.live_legends()? {
            let Some(name) = matcher.name() else { continue };
            // A legend for a map's character does not hide a kind with a name of one letter.
            if lone_character(&matcher).is_none() || !job.import.kinds.contains_key(&name_key(name))
            {
                legends.entry(name.into()).or_default().push(meaning);
            }
        }
        let mut rows = sheet.rows();
        while let Some(row) = rows
            .next_row()
            .map_err(|fault| self.import_error(fault, job))?
        {
            let span = Span::new(header.source, row.range);
            if row.is_like_total
                && !legends.contains_key(row.kind)
                && !job.import.kinds.contains_key(&name_key(row.kind))
            {
                let error = self.import_error(Fault::row_of_totals(), job);
                return Err(error.map_error(|error| error.label_first(span, "here")));
            }
            if let Some(swallowed) = row.swallowed.map(|range| Span::new(span.source, range)) {
                self.reporter
                    .warn_once(swallowed, || swallowed_row(swallowed, span))?;
            }
            let cell = self.cell_in_row(axes, row.numbers, span)?;
            let facing = facing(row.facing, span)?;
            let meanings = legends.get(row.kind);
            let mut variant = None;
            for meaning in meanings.into_iter().flatten() {
                self.charge(LEGEND_WORK)?;
                match meaning {
                    Meaning::Open | Meaning::Portal(_) => {}
                    Meaning::Wall => self.mark_cell(Marks::Walls, cell, true, span)?,
                    Meaning::Zone(zone) => self.mark_cell(Marks::Zone(*zone), cell, true, span)?,
                    Meaning::Field(legend) => self.store_by_legend(legend, cell)?,
                    Meaning::Piece(stance) => {
                        let facing = facing.map_or_else(|| self.facing(&stance.facing), Ok)?;
                        variant = Some(self.turned_variant(stance, facing, span)?);
                    }
                }
            }
            if meanings.is_none() {
                let kind = self.kind_in_row(row.kind, &job.import.kinds, &legends, span)?;
                variant = Some(self.plain_variant(kind, facing.unwrap_or(Facing::EAST), span)?);
            }
            if variant.is_some_and(|variant| self.facing_matters(variant))
                && let Some(name) = ignored_column.take()
            {
                self.reporter
                    .warn_once(job.statement, || ignored_facing_column(name, header))?;
            }
            if let Some(variant) = variant {
                let site = self.mounted_site(cell, variant);
                if let Err(stop) = self.place(site, variant, job.import.origin, span) {
                    return Err(blame_earlier_row(stop, sheet, row.numbers, span));
                }
            }
            self.charge(ROW_WORK)?;
        }
        Ok(())
    }

    /// The engine's axis for each of a row's numbers. The names mean what they do in `as x,y` and
    /// `as x,y,z`.
    fn sheet_axes(&self, axes: Axes, header: Span) -> Result<[usize; 3], Diagnostic> {
        let third = if matches!(axes, Axes::Xy | Axes::Xyz) {
            "z"
        } else {
            "layer"
        };
        let (message, help) = match (axes, self.state.current.frame.dimensions) {
            (Axes::RowColumn, 2) | (Axes::RowColumnLayer, 3) => return Ok([ROW, COLUMN, LAYER]),
            (Axes::Xy, 2) => return Ok([COLUMN, ROW, LAYER]),
            (Axes::Xyz, 3) => return Ok([COLUMN, LAYER, ROW]),
            (_, 2) => (
                format!("the header names `{third}`, but the board is 2D"),
                "rename or delete that column",
            ),
            _ => (
                format!("the board is 3D, but the header does not name `{third}`"),
                "add that column",
            ),
        };
        Err(Diagnostic::error(message)
            .label(header, "this header")
            .help(help))
    }

    fn cell_in_row(
        &self,
        axes: [usize; 3],
        numbers: [i64; 3],
        span: Span,
    ) -> Result<Cell, Diagnostic> {
        let frame = &self.state.current.frame;
        let mut place = [0; 3];
        for (axis, number) in axes.into_iter().zip(numbers) {
            place[axis] = number;
        }
        let written = frame.in_written_order(place);
        frame
            .cell(written)
            .ok_or_else(|| frame.not_a_cell(written, span))
    }

    fn kind_in_row(
        &self,
        name: &str,
        kinds: &KindNames,
        legends: &Legends,
        span: Span,
    ) -> Result<KindId, Diagnostic> {
        with_name_key(name, |key| kinds.get(key))
            .copied()
            .ok_or_else(|| {
                let help = match nearest(name, legends.keys().map(String::as_str)) {
                    Some(near) => {
                        format!("did you mean the legend `{near}`? Its letter case counts")
                    }
                    None => self.kind_advice(name, kinds),
                };
                Diagnostic::error(format!("unknown kind `{}`", clip(name)))
                    .label(span, "in this row")
                    .help(help)
            })
    }
}

fn ignored_facing_column(name: &str, header: Span) -> Diagnostic {
    Diagnostic::omission(format!("the column `{}` is ignored", clip(name)))
        .label(header, "this header")
        .help("to turn the pieces, name it `facing`; if it means something else, name it `note`")
}

fn swallowed_row(swallowed: Span, quoting: Span) -> Diagnostic {
    Diagnostic::omission("this looks like a row, but is left out: it lies between two quotes")
        .label(swallowed, "this is read as part of a field, as is every line up to the next `\"`")
        .label(quoting, "a `\"` opens that field in this row")
        .help("take the quotes out if they are ditto marks or inches; a spreadsheet saves such a mark as `\"\"\"\"`")
}

/// Points at both rows, if the piece of the row at `span` was refused and an earlier row has its
/// cell.
fn blame_earlier_row(stop: Stop, sheet: &dyn Table, numbers: [i64; 3], span: Span) -> Stop {
    let earlier = first_row_at(sheet, numbers).filter(|first| *first != span.range());
    let (Stop::Error(error), Some(earlier)) = (&stop, earlier) else {
        return stop;
    };
    Diagnostic::error(error.message.clone())
        .label(span, "this row")
        .label(
            Span::new(span.source, earlier),
            "has the same cell as this one",
        )
        .help("move or delete one of them; pieces share a cell only if each one's kind `stacks`")
        .into()
}

fn first_row_at(sheet: &dyn Table, numbers: [i64; 3]) -> Option<std::ops::Range<usize>> {
    let mut rows = sheet.rows();
    while let Some(row) = rows.next_row().ok()? {
        if row.numbers == numbers {
            return Some(row.range);
        }
    }
    None
}

/// Takes `North-East` and `NE` too, and `30 degrees`.
fn facing(text: &str, span: Span) -> Result<Option<Facing>, Diagnostic> {
    if text.is_empty() {
        return Ok(None);
    }
    if let Some(degrees) = text
        .strip_suffix("degrees")
        .and_then(|number| number.trim().parse().ok())
    {
        return Ok(Some(Facing::from_degrees(degrees)));
    }
    let word = text.replace([' ', '-', '_'], "").to_ascii_lowercase();
    let found = COMPASS
        .iter()
        .zip(INITIALS)
        .position(|(&name, initials)| word == name || word == initials);
    found
        .map(|eighths| Some(Facing::new(eighths as u8)))
        .ok_or_else(|| {
            let help = match nearest(&word, COMPASS) {
                Some(near) if !TURNS.contains(&word.as_str()) => format!("did you mean `{near}`?"),
                _ => format!("a piece faces {}", listed(&COMPASS, "or")),
            };
            Diagnostic::error(format!("`{}` is no facing", clip(text)))
                .label(span, "in this row")
                .help(help)
        })
}
