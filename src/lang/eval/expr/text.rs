//! Works out strings.

use crate::engine::grid::Cell;
use crate::lang::eval::{Flow, Machine};
use crate::lang::lower::program::TextPart;

/// What it costs to write a part of a string, and each of its bytes.
const PART_WORK: u64 = 10;
const BYTE_WORK: u64 = 8;

impl Machine<'_> {
    /// Adds a string to `text`. A wording's `$kind`, `$count` and `$level` are those of `cell`.
    pub fn write_text(&mut self, parts: &[TextPart], cell: Cell, text: &mut String) -> Flow {
        for part in parts {
            let before = text.len();
            let board = &mut self.state.current.board;
            match part {
                TextPart::Plain(plain) => text.push_str(plain),
                TextPart::File => text.push_str(self.reporter.turn_name()),
                TextPart::Kind(kind) => text.push_str(self.kind_name(self.kind(*kind))),
                TextPart::Number(number) => {
                    text.push_str(itoa::Buffer::new().format(self.number(*number)?))
                }
                TextPart::Occupant => {
                    let kind = board
                        .occupant(cell, self.budget)?
                        .map(|piece| board.design(&piece).kind);
                    text.push_str(kind.map_or("", |kind| self.kind_name(kind)));
                }
                TextPart::Count => {
                    let count = board.reaching(cell, self.budget)?.len();
                    text.push_str(itoa::Buffer::new().format(count));
                }
                TextPart::Level => {
                    let level = board.level(cell, self.budget)?;
                    text.push_str(itoa::Buffer::new().format(level));
                }
            }
            self.charge(PART_WORK + BYTE_WORK * (text.len() - before) as u64)?;
        }
        Ok(())
    }

    pub fn text(&mut self, parts: &[TextPart]) -> Flow<String> {
        let mut text = String::new();
        self.write_text(parts, [0; 3], &mut text).map(|()| text)
    }
}
