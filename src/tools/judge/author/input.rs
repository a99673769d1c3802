//! An author as the scene sees it: an input.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::{InputGenerator, Sentinel};
use crate::engine::grid::{Cell, MAX_SIDE};
use crate::lang::diagnostic::Source;
use crate::lang::eval::{Generator, Input, InputFault, TextInput};

pub struct GeneratedInput<'a> {
    pub author: InputGenerator<'a>,
    /// The rows of the last map, for the scene to read.
    rows: TextInput<'static>,
    /// The numbers of the last matrix that the scene has not read yet.
    matrix: std::vec::IntoIter<i64>,
}

impl<'a> GeneratedInput<'a> {
    pub fn new(author: InputGenerator<'a>) -> Self {
        Self {
            author,
            rows: TextInput::of("", String::new()),
            matrix: Vec::new().into_iter(),
        }
    }
}

impl Input for GeneratedInput<'_> {
    fn is_interactive(&self) -> bool {
        false
    }

    fn begin(&mut self, _: Option<&str>) {
        let pen = &mut self.author.pen;
        pen.is_read_begun = false;
        pen.continues_line &= pen.line_has_text.is_some();
    }

    fn number(&mut self, range: Option<RangeInclusive<i64>>) -> Result<i64, InputFault> {
        self.author.number(range).ok_or(InputFault::Ended)
    }

    fn ready_number(&mut self) -> Option<i64> {
        self.matrix.next()
    }

    fn word(&mut self) -> Result<&str, InputFault> {
        Err(InputFault::Ended)
    }

    fn line(&mut self) -> Result<&str, InputFault> {
        self.rows.line()
    }

    fn next_line(&mut self) -> Result<bool, InputFault> {
        self.rows.next_line()
    }

    fn take_words(&mut self, _: &str) -> Result<bool, InputFault> {
        Err(InputFault::Ended)
    }

    fn position(&self) -> usize {
        self.author.draft.text.len()
    }

    fn point_at(&mut self, _: Range<usize>) {}

    fn last_place(&self) -> (Arc<Source>, Range<usize>) {
        self.rows.last_place()
    }

    fn generator(&mut self) -> Option<&mut dyn Generator> {
        Some(self)
    }
}

impl Generator for GeneratedInput<'_> {
    fn kind(&mut self, names: &[&str]) -> Option<usize> {
        self.author.kind(names)
    }

    fn map(&mut self, size: Cell, marks: &[(char, Cell)]) {
        self.rows = TextInput::of("", self.author.map(size, marks));
    }

    fn matrix(&mut self, size: Cell, range: RangeInclusive<i64>) {
        self.matrix = self.author.matrix(size, range).into_iter();
    }

    fn grid(&mut self, most: [i64; 2], marks: &[(char, Cell)]) {
        let [rows, width] =
            most.map(|most| self.author.size(1, most.clamp(1, MAX_SIDE.into())) as u32);
        self.map([1, rows, width], marks);
        self.author.pen.follows_grid = true;
    }

    fn turns(&mut self, most: u64, words: &str) -> u64 {
        let author = &mut self.author;
        let (words, depth): (Vec<String>, _) = (
            words.split_whitespace().map(Into::into).collect(),
            author.loops.len(),
        );
        author
            .sentinels
            .extend((!words.is_empty()).then(|| Sentinel {
                words,
                depth,
                turn_starts: Vec::new(),
            }));
        author.size(1.min(most as i64), most as i64)
    }

    fn withhold_values(&mut self) {
        self.author.pen.is_withholding = true;
    }

    fn write_line(&mut self, line: &str) {
        let author = &mut self.author;
        author.pen.continues_line &= author.pen.line_has_text.is_some();
        author.append(line);
        // `like` takes all the rest of its line, but the last words of a `repeat until` do not.
        author.pen.continues_line = !std::mem::take(&mut author.pen.is_withholding);
    }

    fn begin_line(&mut self) {
        let pen = &mut self.author.pen;
        (pen.line_has_text, pen.continues_line) = (Some(false), false);
    }

    fn end_line(&mut self) {
        let author = &mut self.author;
        // A row of no values is still a line, which a program that reads by lines will ask for.
        if author.pen.line_has_text == Some(false) {
            author.append("");
        }
        author.pen.line_has_text = None;
    }

    fn enter_loop(&mut self, iterations: u64, reads_sizes: bool) {
        self.author.enter_loop(iterations, reads_sizes);
    }

    fn leave_loop(&mut self) {
        self.author.leave_loop();
    }

    fn enter_iteration(&mut self) {
        self.author.enter_turn();
    }

    fn leave_iteration(&mut self) {
        self.author.leave_turn();
    }

    fn can_checkpoint(&self) -> bool {
        self.author.can_checkpoint()
    }

    fn checkpoint(&mut self) {
        self.author.checkpoint();
    }

    fn drop_checkpoint(&mut self) {
        self.author.drop_checkpoint();
    }

    fn redraw(&mut self) -> bool {
        self.matrix = Vec::new().into_iter();
        self.author.redraw()
    }

    fn has_written_last_words(&self) -> bool {
        self.author.has_written_last_words()
    }
}
