//! Finds a sheet's header below any title, and with it the delimiter and the columns.

use std::ops::Range;
use std::sync::Arc;

use csv::ByteRecord;

use crate::lang::diagnostic::{Source, lines, listed};
use crate::lang::import::{Allowance, Axes, Fault, Location};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// The header is among this many lines that are not empty.
const LINES_SEARCHED: usize = 100;
const LONGEST_HEADER: usize = 1 << 18;
/// What it costs to try a line with one delimiter.
const TRIAL_STEPS: u64 = 20_000;
const TRIAL_BYTE_STEPS: u64 = 200;
const LIKE_FACING: [&str; 6] = ["facing", "facings", "faces", "direction", "dir", "heading"];
const WANTED: &str = "a header names `kind`, then `row` and `column` or else `x` and `y`; `layer` \
                      or `z` on a 3D board; and `facing`, if wanted. If it is a plain grid, add \
                      `as grid`";

const SPELLINGS: [(Axes, &[&str]); 4] = [
    (Axes::RowColumnLayer, &["row", "column", "layer"]),
    (Axes::RowColumn, &["row", "column"]),
    (Axes::Xyz, &["x", "y", "z"]),
    (Axes::Xy, &["x", "y"]),
];

pub struct Header {
    pub range: Range<usize>,
    pub delimiter: u8,
    pub axes: Axes,
    pub kind: usize,
    /// The name and the column of each axis.
    pub numbers: Vec<(&'static str, usize)>,
    pub facing: Option<usize>,
    /// The name of a column that seems meant to be `facing`, if there is no such one.
    pub like_facing: Option<String>,
}

pub fn records(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes())
}

/// A field without the spaces round it. A space before a quote keeps the parser from seeing that
/// quote.
pub fn field(record: &ByteRecord, column: usize) -> &str {
    let text = str::from_utf8(record.get(column).unwrap_or_default()).unwrap_or_default();
    let text =
        text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{200B}'));
    text.strip_prefix('"')
        .and_then(|text| text.strip_suffix('"'))
        .map_or(text, str::trim)
}

fn is_named(text: &str, name: &str) -> bool {
    text.eq_ignore_ascii_case(name) || (name == "column" && text.eq_ignore_ascii_case("col"))
}

fn columns_named<'a>(record: &'a ByteRecord, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    (0..record.len()).filter(move |&column| is_named(field(record, column), name))
}

fn has(record: &ByteRecord, name: &str) -> bool {
    columns_named(record, name).next().is_some()
}

fn column(record: &ByteRecord, name: &str) -> Result<Option<usize>, Fault> {
    let mut columns = columns_named(record, name);
    match (columns.next(), columns.next()) {
        (_, Some(_)) => {
            Err(Fault::new(format!("its header names `{name}` twice")).help("rename or delete one"))
        }
        (only, None) => Ok(only),
    }
}

impl Header {
    pub fn find(source: &Arc<Source>, allowance: &Allowance) -> Result<Self, Fault> {
        let text = &source.text;
        let mut nearest: Option<(usize, Fault)> = None;
        let is_filled = |line: &str| {
            line.bytes()
                .any(|byte| byte > b' ' && !DELIMITERS.contains(&byte))
        };
        for (start, _) in lines(text)
            .filter(|(_, line)| is_filled(line))
            .take(LINES_SEARCHED)
        {
            let rest = &text[start..text.floor_char_boundary(start + LONGEST_HEADER)];
            for delimiter in DELIMITERS {
                let mut reader = records(rest, delimiter);
                let mut record = ByteRecord::new();
                reader
                    .read_byte_record(&mut record)
                    .map_err(Fault::damaged)?;
                let read = rest
                    .get(..reader.position().byte() as usize)
                    .unwrap_or(rest);
                allowance.work(TRIAL_STEPS + TRIAL_BYTE_STEPS * read.len() as u64)?;
                let range = start..start + read.trim_end_matches(['\r', '\n']).len();
                let location = Location::new(source, range.clone());
                if let Some(header) = Self::read(&record, range, delimiter)
                    .map_err(|fault| fault.at(location.clone()))?
                {
                    return Ok(header);
                }
                let known = ["kind", "row", "column", "x", "y"]
                    .iter()
                    .filter(|name| has(&record, name))
                    .count();
                if nearest.as_ref().is_none_or(|(most, _)| known > *most) {
                    nearest = Some((known, incomplete(&record, known).at(location)));
                }
            }
        }
        Err(nearest
            .map_or_else(|| Fault::new("it is empty"), |(_, fault)| fault)
            .help(WANTED))
    }

    /// Gives nothing if the record is no header.
    fn read(
        record: &ByteRecord,
        range: Range<usize>,
        delimiter: u8,
    ) -> Result<Option<Self>, Fault> {
        let spelling = SPELLINGS
            .iter()
            .find(|(_, names)| names.iter().all(|name| has(record, name)));
        let Some(&(axes, names)) = spelling else {
            return Ok(None);
        };
        let Some(kind) = column(record, "kind")? else {
            return Ok(None);
        };
        let mut numbers = Vec::new();
        for &name in names {
            numbers.extend(column(record, name)?.map(|column| (name, column)));
        }
        let facing = column(record, "facing")?;
        let is_like_facing = |name: &&str| {
            let word = name.trim_end_matches(':');
            facing.is_none()
                && LIKE_FACING
                    .iter()
                    .any(|like| word.eq_ignore_ascii_case(like))
        };
        let like_facing = (0..record.len())
            .map(|column| field(record, column))
            .find(is_like_facing)
            .map(Into::into);
        Ok(Some(Self {
            range,
            delimiter,
            axes,
            kind,
            numbers,
            facing,
            like_facing,
        }))
    }

    /// The columns that every row must fill.
    pub fn needed_columns(&self) -> impl Iterator<Item = usize> {
        self.numbers
            .iter()
            .map(|&(_, column)| column)
            .chain([self.kind])
    }

    pub fn is_repeated_by(&self, record: &ByteRecord) -> bool {
        self.numbers
            .iter()
            .all(|&(name, column)| is_named(field(record, column), name))
    }
}

fn incomplete(record: &ByteRecord, known_names: usize) -> Fault {
    if known_names == 0 {
        return Fault::new("it has no header");
    }
    let by_x =
        (has(record, "x") || has(record, "y")) && !(has(record, "row") && has(record, "column"));
    let wanted = if by_x {
        ["kind", "x", "y"]
    } else {
        ["kind", "row", "column"]
    };
    let missing: Vec<_> = wanted
        .iter()
        .filter(|name| !has(record, name))
        .map(|name| format!("`{name}`"))
        .collect();
    Fault::new(format!(
        "its header does not name {}",
        listed(&missing, "or")
    ))
}
