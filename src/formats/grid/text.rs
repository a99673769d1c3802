//! Finds the lines of a text that are rows, and the levels that they make up.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::rows::{BLANKS, Row, Rows};
use crate::lang::diagnostic::{Source, lines, plural};
use crate::lang::import::{Allowance, Fault, File, GridLayout};

const LINE_BYTES: u64 = 64;
const LEVEL_BYTES: u64 = 1024;

/// Decodes a file without the NUL characters at its end, with which some programs fill a buffer up.
pub fn decode(mut file: File, allowance: &Allowance) -> Result<Arc<Source>, Fault> {
    let fillers: &[&[u8]] = match file.bytes[..] {
        [0xFF, 0xFE, ..] => &[b"\0\0", b"\n\0", b"\r\0"],
        [0xFE, 0xFF, ..] => &[b"\0\0", b"\0\n", b"\0\r"],
        _ => &[b"\0", b"\n", b"\r"],
    };
    while let Some(filler) = fillers.iter().find(|filler| file.bytes.ends_with(filler)) {
        file.bytes.truncate(file.bytes.len() - filler.len());
    }
    file.into_text("it", allowance)
}

/// There is at least one.
pub fn grids(
    source: &Arc<Source>,
    layout: &GridLayout,
    allowance: &Allowance,
) -> Result<Vec<Rows>, Fault> {
    let text = &source.text;
    let wanted = wanted_lines(text, layout)?;
    let mut levels: Vec<Vec<Range<usize>>> = vec![Vec::new()];
    for (_, (start, line)) in (1..).zip(lines(text)).filter(|(at, _)| wanted.contains(at)) {
        allowance.allocate(LINE_BYTES + 8 * layout.skipped.len() as u64)?;
        let is_skipped = layout.skipped.iter().any(|head| line.starts_with(head));
        let is_blank = line.trim_matches(BLANKS).is_empty();
        if layout.is_collection && (is_skipped || is_blank) {
            if levels.last().is_some_and(|rows| !rows.is_empty()) {
                allowance.allocate(LEVEL_BYTES)?;
                levels.push(Vec::new());
            }
        } else if !is_skipped && let Some(rows) = levels.last_mut() {
            rows.push(start..start + line.len());
        }
    }
    levels.retain(|rows| !rows.is_empty());
    if levels.is_empty() {
        return Err(Fault::new("it is empty: no line is left to be a row"));
    }
    let level = |rows: Vec<Range<usize>>| Rows {
        source: Arc::clone(source),
        rows: rows.into_iter().map(Row::Line).collect(),
        separator: layout.separator.clone(),
    };
    Ok(levels.into_iter().map(level).collect())
}

/// The numbers of the lines to read, counted from 1.
fn wanted_lines(text: &str, layout: &GridLayout) -> Result<RangeInclusive<i64>, Fault> {
    let Some([first, last]) = layout.lines else {
        return Ok(1..=i64::MAX);
    };
    let count = lines(text).count() as i64;
    let from_start = if last < 0 { count + 1 + last } else { last };
    for (written, line) in [(first, first), (last, from_start)] {
        if !(1..=count).contains(&line) {
            let lines = plural(count as u64, "line");
            return Err(
                Fault::new(format!("it has {lines}, and so no line {written}")).help(
                    "to read as far as the last line, end the range in -1, as in `lines 3..-1`",
                ),
            );
        }
    }
    Ok(first..=from_start)
}
