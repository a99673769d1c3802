//! Reads the rows of a sheet.

use std::ops::Range;
use std::sync::Arc;

use csv::ByteRecord;

use super::header::{Header, field, records};
use super::number;
use crate::lang::diagnostic::{Source, clip, lines};
use crate::lang::import::{Allowance, Axes, Fault, File, Location, Row, Rows, Table};
use crate::lang::load::{DecodeError, decode_lossy};

const BYTE_STEPS: u64 = 5;
const LINE_STEPS: u64 = 80;

pub struct Sheet {
    source: Arc<Source>,
    header: Header,
}

impl Sheet {
    /// Pays for reading every row.
    pub fn open(file: File, allowance: &Allowance) -> Result<Self, Fault> {
        allowance.work(BYTE_STEPS * file.bytes.len() as u64)?;
        allowance.allocate(3 * file.bytes.len() as u64)?;
        let source = Arc::new(Source::new(file.name, text_of(file.bytes)?));
        let text = source.text.as_bytes();
        allowance.work(LINE_STEPS * memchr::memchr2_iter(b'\n', b'\r', text).count() as u64)?;
        let header = Header::find(&source, allowance)?;
        // All of the fields could be in one row.
        allowance.allocate(
            (2 * size_of::<usize>() * memchr::memchr_iter(header.delimiter, text).count()) as u64,
        )?;
        Ok(Self { source, header })
    }

    fn location(&self, range: Range<usize>) -> Location {
        Location::new(&self.source, range)
    }
}

impl Table for Sheet {
    fn axes(&self) -> Axes {
        self.header.axes
    }

    fn column_like_facing(&self) -> Option<&str> {
        self.header.like_facing.as_deref()
    }

    fn header_location(&self) -> Location {
        self.location(self.header.range.clone())
    }

    fn rows(&self) -> Box<dyn Rows + '_> {
        let body = &self.source.text[self.header.range.end..];
        Box::new(SheetRows {
            sheet: self,
            reader: records(body, self.header.delimiter),
            record: ByteRecord::new(),
        })
    }
}

/// Excel's plain "CSV" is in the system's code page. Its other letters mostly stand in notes, so
/// they are an error only in a cell that is used.
fn text_of(bytes: Vec<u8>) -> Result<String, Fault> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        return Err(Fault::new("it is a workbook under another name")
            .help("save the sheet as CSV, and import that"));
    }
    decode_lossy(&bytes).map_err(|error| Fault::not_text("it", &error))
}

/// Whether a cell holds what a spreadsheet writes in front of a row of sums.
fn is_total(text: &str) -> bool {
    const LABELS: [&str; 6] = ["total", "totals", "subtotal", "grand total", "sum", "sums"];
    let text = text.trim_end_matches(':');
    LABELS.iter().any(|label| label.eq_ignore_ascii_case(text))
}

struct SheetRows<'a> {
    sheet: &'a Sheet,
    reader: csv::Reader<&'a [u8]>,
    record: ByteRecord,
}

impl Rows for SheetRows<'_> {
    /// Empty rows and repeats of the header are passed over.
    fn next_row(&mut self) -> Result<Option<Row<'_>>, Fault> {
        let header = &self.sheet.header;
        loop {
            let Some(range) = self.next_record()? else {
                return Ok(None);
            };
            if !header
                .needed_columns()
                .all(|column| field(&self.record, column).is_empty())
                && !header.is_repeated_by(&self.record)
            {
                let explained = |fault| {
                    let is_total =
                        (0..self.record.len()).any(|at| is_total(field(&self.record, at)));
                    let fault = if is_total {
                        Fault::row_of_totals()
                    } else {
                        fault
                    };
                    fault.at(self.sheet.location(range.clone()))
                };
                return self.row(range.clone()).map(Some).map_err(explained);
            }
        }
    }
}

impl SheetRows<'_> {
    fn next_record(&mut self) -> Result<Option<Range<usize>>, Fault> {
        let offset = |reader: &csv::Reader<_>| {
            self.sheet.header.range.end + reader.position().byte() as usize
        };
        let start = offset(&self.reader);
        if !self
            .reader
            .read_byte_record(&mut self.record)
            .map_err(Fault::damaged)?
        {
            return Ok(None);
        }
        let read = self
            .sheet
            .source
            .text
            .get(start..offset(&self.reader))
            .unwrap_or_default();
        let start = start + read.len() - read.trim_start_matches(['\r', '\n']).len();
        let text = read.trim_matches(['\r', '\n']);
        // A quote that is never closed would silently swallow every row below it.
        if let Some(line_end) = memchr::memchr2(b'\r', b'\n', text.as_bytes())
            && memchr::memchr_iter(b'"', text.as_bytes()).count() % 2 == 1
        {
            let fault =
                Fault::new("a quote in this row is never closed").help("close it, or take it out");
            return Err(fault.at(self.sheet.location(start..start + line_end)));
        }
        Ok(Some(start..start + text.len()))
    }

    fn row(&self, range: Range<usize>) -> Result<Row<'_>, Fault> {
        let header = &self.sheet.header;
        let mut used = header.needed_columns().chain(header.facing);
        let is_damaged = |column| field(&self.record, column).contains('\u{FFFD}');
        if !self.record.as_slice().is_ascii() && used.any(is_damaged) {
            let line = self.sheet.source.place(range.start).line;
            return Err(Fault::not_text("it", &DecodeError { line }));
        }
        let given = |name: &str, column| match field(&self.record, column) {
            "" => Err(Fault::new(format!("this row has nothing under `{name}`"))),
            text => Ok(text),
        };
        let kind = given("kind", header.kind)?;
        let mut numbers = [0; 3];
        for (number, &(name, column)) in numbers.iter_mut().zip(&header.numbers) {
            let text = given(name, column)?;
            *number = number::whole(text).map_err(|reason| {
                Fault::new(format!("`{}` under `{name}` {reason}", clip(text)))
            })?;
        }
        let facing = header
            .facing
            .map_or("", |column| field(&self.record, column));
        Ok(Row {
            kind,
            numbers,
            facing,
            is_like_total: is_total(kind),
            swallowed: self.swallowed_row(&range),
            range,
        })
    }

    /// Two stray quotes, such as ditto marks, turn all the rows between them into one field.
    fn swallowed_row(&self, record: &Range<usize>) -> Option<Range<usize>> {
        let Sheet { source, header } = self.sheet;
        let looks_like_row = |line: &str| {
            let field = |column| {
                line.split(char::from(header.delimiter))
                    .nth(column)
                    .unwrap_or_default()
            };
            header
                .numbers
                .iter()
                .all(|&(_, column)| number::whole(field(column).trim_matches([' ', '"'])).is_ok())
        };
        let (start, line) = lines(&source.text[record.clone()])
            .skip(1)
            .find(|(_, line)| looks_like_row(line))?;
        Some(record.start + start..record.start + start + line.len())
    }
}
