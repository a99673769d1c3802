//! Byte offsets to the protocol's lines and UTF-16 columns, and back.

use gen_lsp_types::{Position, Range};

use crate::lang::diagnostic::Source;

pub fn position(source: &Source, offset: usize) -> Position {
    let place = source.place(offset);
    let before =
        &source.text.as_bytes()[source.line_range(place.line).start..offset.min(source.text.len())];
    // A character of four bytes is two units.
    let doubled = before.iter().filter(|&&byte| byte >= 0xF0).count();
    Position {
        line: place.line as u32 - 1,
        character: (place.column - 1 + doubled) as u32,
    }
}

pub fn range(source: &Source, bytes: std::ops::Range<usize>) -> Range {
    Range {
        start: position(source, bytes.start),
        end: position(source, bytes.end),
    }
}

/// A position past the end of its line, or of the text, means that end.
pub fn offset(source: &Source, position: Position) -> usize {
    let line = source.line_range(position.line as usize + 1);
    let mut units = 0;
    let found = source.text[line.clone()].char_indices().find(|(_, c)| {
        units += c.len_utf16();
        units > position.character as usize
    });
    found.map_or(line.end, |(at, _)| line.start + at)
}
