//! Works out strings.

use std::fmt::Write;

use crate::engine::grid::Cell;
use crate::lang::eval::{Flow, Machine};
use crate::lang::lower::program::TextPart;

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
                    drop(write!(text, "{}", board.reaching(cell, self.budget)?.len()))
                }
                TextPart::Level => drop(write!(text, "{}", board.level(cell, self.budget)?)),
            }
            self.charge(10 + 8 * (text.len() - before) as u64)?;
        }
        Ok(())
    }

    pub fn text(&mut self, parts: &[TextPart]) -> Flow<String> {
        let mut text = String::new();
        self.write_text(parts, [0; 3], &mut text).map(|()| text)
    }
}
