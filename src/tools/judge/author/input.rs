//! An author as the scene sees it: an input.

use std::cell::RefCell;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::{InputGenerator, Sentinel};
use crate::engine::grid::{Cell, MAX_SIDE};
use crate::lang::diagnostic::Source;
use crate::lang::eval::{Generator, Input, InputFault, TextInput};

pub struct GeneratedInput<'a, 'b> {
    author: &'a RefCell<InputGenerator<'b>>,
    /// The rows of the last map, for the scene to read.
    rows: TextInput<'static>,
}

impl<'a, 'b> GeneratedInput<'a, 'b> {
    pub fn new(author: &'a RefCell<InputGenerator<'b>>) -> Self {
        Self {
            author,
            rows: TextInput::of("", String::new()),
        }
    }
}

impl Input for GeneratedInput<'_, '_> {
    fn is_interactive(&self) -> bool {
        false
    }

    fn begin(&mut self, _: Option<&str>) {
        let pen = &mut self.author.borrow_mut().pen;
        pen.is_read_begun = false;
        pen.continues_line &= pen.line_has_text.is_some();
    }

    fn number(&mut self, range: Option<RangeInclusive<i64>>) -> Result<i64, InputFault> {
        self.author
            .borrow_mut()
            .number(range)
            .ok_or(InputFault::Ended)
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
        self.author.borrow().draft.text.len()
    }

    fn point_at(&mut self, _: Range<usize>) {}

    fn last_place(&self) -> (Arc<Source>, Range<usize>) {
        self.rows.last_place()
    }

    fn generator(&mut self) -> Option<&mut dyn Generator> {
        Some(self)
    }
}

impl Generator for GeneratedInput<'_, '_> {
    fn kind(&mut self, names: &[&str]) -> Option<usize> {
        self.author.borrow_mut().kind(names)
    }

    fn map(&mut self, size: Cell, marks: &[(char, Cell)]) {
        self.rows = TextInput::of("", self.author.borrow_mut().map(size, marks));
    }

    fn grid(&mut self, most: [i64; 2], marks: &[(char, Cell)]) {
        let [rows, width] = most.map(|most| {
            self.author
                .borrow_mut()
                .size(1, most.clamp(1, MAX_SIDE.into())) as u32
        });
        self.map([1, rows, width], marks);
        self.author.borrow_mut().pen.follows_grid = true;
    }

    fn turns(&mut self, most: u64, words: &str) -> u64 {
        let mut author = self.author.borrow_mut();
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
        self.author.borrow_mut().pen.is_withholding = true;
    }

    fn write_line(&mut self, line: &str) {
        let mut author = self.author.borrow_mut();
        author.pen.continues_line &= author.pen.line_has_text.is_some();
        author.append(line);
        // `like` takes all the rest of its line, but the last words of a `repeat until` do not.
        author.pen.continues_line = !std::mem::take(&mut author.pen.is_withholding);
    }

    fn begin_line(&mut self) {
        let pen = &mut self.author.borrow_mut().pen;
        (pen.line_has_text, pen.continues_line) = (Some(false), false);
    }

    fn end_line(&mut self) {
        let mut author = self.author.borrow_mut();
        // A row of no values is still a line, which a program that reads by lines will ask for.
        if author.pen.line_has_text == Some(false) {
            author.append("");
        }
        author.pen.line_has_text = None;
    }
}
