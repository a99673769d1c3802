//! The rows of one level in a text or a JSON file: their cells, and where each stands in the file.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::painter::{Painter, ValueId};
use crate::engine::grid::Cell;
use crate::engine::grid::geometry::{COLUMN, ROW};
use crate::formats::json::{for_each_member, range_in, scalar};
use crate::formats::level::legends::Legends;
use crate::lang::diagnostic::{Source, plural};
use crate::lang::import::{
    Allowance, Attachment, CellPlace, Fault, ImportedBoard, Location, Properties, Request,
};

pub const BLANKS: [char; 2] = [' ', '\t'];
const SPACE: &str = " ";
/// For each byte of a row, in both passes over it.
const BYTE_STEPS: u64 = 12;

/// A row, by its bytes in the file.
pub enum Row {
    Line(Range<usize>),
    /// A JSON string, with its quotes.
    Quoted(Range<usize>),
    /// A JSON list of values.
    List(Range<usize>),
}

impl Row {
    fn range(&self) -> Range<usize> {
        let (Self::Line(range) | Self::Quoted(range) | Self::List(range)) = self;
        range.clone()
    }

    /// The place of the cells that fill the row up.
    fn end(&self) -> Range<usize> {
        match self {
            Self::Line(range) => range.end..range.end,
            Self::Quoted(range) | Self::List(range) => range.end - 1..range.end,
        }
    }
}

pub struct Rows {
    pub source: Arc<Source>,
    pub rows: Vec<Row>,
    pub separator: Option<String>,
}

impl Rows {
    fn location(&self, range: Range<usize>) -> Location {
        Location::new(&self.source, range)
    }

    /// Gives the value of each cell that is written, with its bytes in the file.
    pub fn for_each_cell(
        &self,
        row: &Row,
        mut visit: impl FnMut(&str, Range<usize>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let start = row.range().start;
        let written = &self.source.text[row.range()];
        match row {
            Row::Line(_) => self.split(written, |value, at| {
                visit(value, start + at.start..start + at.end)
            }),
            Row::Quoted(_) => {
                let mut offsets = EscapedOffsets::new(&written[1..]);
                self.split(&scalar(written), |value, at| {
                    let [first, end] = [at.start, at.end].map(|at| offsets.written(at));
                    visit(value, start + 1 + first..start + 1 + end)
                })
            }
            Row::List(_) => for_each_member(written, |_, item| {
                let range = range_in(&self.source, item.get());
                visit(&self.json_value(item.get())?, range)
            })
            .map(drop),
        }
    }

    fn split(
        &self,
        line: &str,
        mut visit: impl FnMut(&str, Range<usize>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let mut visit = |cell: &str| {
            let start = cell.as_ptr().addr() - line.as_ptr().addr();
            visit(
                if cell.is_empty() { SPACE } else { cell },
                start..start + cell.len(),
            )
        };
        match self.separator.as_deref() {
            _ if line.is_empty() => Ok(()),
            None => line.split_inclusive(|_| true).try_for_each(visit),
            Some(SPACE) => line
                .split(BLANKS)
                .filter(|word| !word.is_empty())
                .try_for_each(visit),
            Some(separator) => line
                .split(separator)
                .try_for_each(|field| visit(field.trim_matches(BLANKS))),
        }
    }

    fn json_value<'a>(&self, written: &'a str) -> Result<Cow<'a, str>, Fault> {
        if written.starts_with(['{', '[']) {
            let start = range_in(&self.source, written).start;
            let fault = Fault::new("these are not rows of values: a cell is an object or a list");
            return Err(fault.at(self.location(start..start + 1)).help(
                "a cell is a number, a string, a boolean or null; if this is a list of levels, \
                 end the path after `at` in `/*`",
            ));
        }
        let value = scalar(written);
        Ok(match value.trim() {
            _ if written == "null" => SPACE.into(),
            "" => SPACE.into(),
            trimmed if trimmed.len() < value.len() => trimmed.to_owned().into(),
            _ => value,
        })
    }

    /// The number of cells in each row. Spaces at the end count only if they are cells.
    pub fn widths(&self, has_spaces: bool, allowance: &Allowance) -> Result<Vec<u64>, Fault> {
        let mut widths = Vec::with_capacity(self.rows.len());
        for row in &self.rows {
            allowance.work(BYTE_STEPS * row.range().len() as u64)?;
            let mut count = 0;
            let mut width = 0;
            self.for_each_cell(row, |value, _| {
                count += 1;
                if has_spaces || value != SPACE {
                    width = count;
                }
                Ok(())
            })?;
            widths.push(width);
        }
        while !has_spaces && widths.last() == Some(&0) {
            widths.pop();
        }
        Ok(widths)
    }

    pub fn read(self: &Arc<Self>, request: &mut Request) -> Result<ImportedBoard, Fault> {
        let mut names = request.legends.iter().map(|legend| legend.matcher.name());
        let has_spaces = names.any(|name| name == Some(SPACE));
        let widths = self.widths(has_spaces, request.allowance)?;
        let width = widths.iter().copied().max().unwrap_or(0);
        if width == 0 {
            let location = self.rows.first().map(|row| self.location(row.range()));
            return Err(Fault {
                location,
                ..Fault::new("the level is empty: it has no cell")
            });
        }
        if !has_spaces && let Some(at) = widths.iter().position(|&own| own != widths[0]) {
            return Err(self.uneven(at, &widths));
        }
        let legends = Legends::exact(request.legends);
        let mut painter = Painter::new([width, widths.len() as u64], legends, request)?;
        self.paint(&mut painter, width, widths.len())?;
        request.inventory = Some(painter.inventory());
        let mut board = painter.finish()?;
        board.warnings.extend(self.gap());
        board.attachment = Some(Rc::new(CellPlaces(Arc::clone(self))));
        Ok(board)
    }

    fn paint(&self, painter: &mut Painter, width: u64, height: usize) -> Result<(), Fault> {
        let mut ids = ValueIds::default();
        for row in &self.rows[..height] {
            let mut paint = |value: &str, at: Range<usize>, length: u64| {
                let id = ids.get_or_add(value, || {
                    painter.add_value(value, Properties::default(), Some(self.location(at)))
                })?;
                painter.paint(id, length)
            };
            let mut left = width;
            self.for_each_cell(row, |value, at| {
                if left == 0 {
                    return Ok(());
                }
                left -= 1;
                paint(value, at, 1)
            })?;
            if left > 0 {
                paint(SPACE, row.end(), left)?;
            }
        }
        Ok(())
    }

    fn uneven(&self, at: usize, widths: &[u64]) -> Fault {
        let [own, first] = [widths[at], widths[0]].map(|width| plural(width, "cell"));
        let help = match self.rows[at] {
            Row::Line(_) => {
                "leave out a header with `lines 2..-1`, read several levels with `as grids`, or \
                 fill short rows up with `legend \" \" open`"
            }
            Row::Quoted(_) | Row::List(_) => {
                "mend it, or fill short rows up with `legend \" \" open`"
            }
        };
        Fault::new(format!("this row has {own}, and the first has {first}"))
            .help(help)
            .at(self.location(self.rows[at].range()))
    }

    /// A warning for the first empty line between rows.
    fn gap(&self) -> Option<Fault> {
        let is_empty = |row: &Row| matches!(row, Row::Line(range) if range.is_empty());
        let first = self.rows.iter().position(|row| !is_empty(row))?;
        let last = self.rows.iter().rposition(|row| !is_empty(row))?;
        let gap = self.rows[first..last].iter().find(|row| is_empty(row))?;
        let warning = Fault::new("this empty line is read as a row of spaces").help(
            "if it parts two levels, write `import each` and `as grids`; if it is a row, put a \
             space on it",
        );
        Some(warning.at(self.location(gap.range())))
    }
}

/// The values that have been met. Most are one byte long, and those need no hashing.
struct ValueIds {
    by_byte: [Option<ValueId>; 128],
    longer: FxHashMap<Box<str>, ValueId>,
}

impl Default for ValueIds {
    fn default() -> Self {
        Self {
            by_byte: [None; 128],
            longer: FxHashMap::default(),
        }
    }
}

impl ValueIds {
    fn get_or_add(
        &mut self,
        value: &str,
        add: impl FnOnce() -> Result<ValueId, Fault>,
    ) -> Result<ValueId, Fault> {
        if let &[byte] = value.as_bytes() {
            let known = &mut self.by_byte[usize::from(byte)];
            return Ok(*known.insert(known.map_or_else(add, Ok)?));
        }
        if let Some(&known) = self.longer.get(value) {
            return Ok(known);
        }
        let id = add()?;
        self.longer.insert(value.into(), id);
        Ok(id)
    }
}

/// Turns rising offsets in the value of a JSON string into offsets in its spelling.
struct EscapedOffsets<'a> {
    spelling: &'a str,
    in_spelling: usize,
    in_value: usize,
}

impl<'a> EscapedOffsets<'a> {
    fn new(spelling: &'a str) -> Self {
        Self {
            spelling,
            in_spelling: 0,
            in_value: 0,
        }
    }

    fn written(&mut self, offset: usize) -> usize {
        while self.in_value < offset {
            let rest = self.spelling.as_bytes().get(self.in_spelling..);
            let (spelt, decoded) = match rest.unwrap_or_default() {
                [b'\\', b'u', ..] => (6, self.escaped_length()),
                [b'\\', ..] => (2, 1),
                _ => (1, 1),
            };
            self.in_spelling += spelt;
            self.in_value += decoded;
        }
        self.in_spelling.min(self.spelling.len())
    }

    /// The bytes that the next `\uXXXX` stands for. Each half of a surrogate pair counts as two.
    fn escaped_length(&self) -> usize {
        let digits = self
            .spelling
            .get(self.in_spelling + 2..self.in_spelling + 6);
        let code = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        code.and_then(char::from_u32).map_or(2, char::len_utf8)
    }
}

struct CellPlaces(Arc<Rows>);

impl Attachment for CellPlaces {
    fn place_of(&self, cell: Cell) -> Option<CellPlace> {
        let row = self.0.rows.get(cell[ROW] as usize)?;
        let mut place = row.end();
        let mut column = 0;
        let visit = |_: &str, at| {
            if column == cell[COLUMN] {
                place = at;
            }
            column += 1;
            Ok(())
        };
        self.0.for_each_cell(row, visit).ok()?;
        Some(CellPlace::InText(self.0.location(place)))
    }
}
