//! A generator as the scene sees it: an input.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::{InputGenerator, Sentinel};
use crate::engine::grid::{Cell, MAX_SIDE};
use crate::lang::diagnostic::{Source, Span};
use crate::lang::eval::{Generator, Input, InputFault, Mark, Scribe, TextInput};
use crate::tools::judge::case::SizeName;

pub struct GeneratedInput<'a> {
    pub generator: InputGenerator<'a>,
    /// The rows of the last map, for the scene to read.
    rows: TextInput<'static>,
    /// The numbers of the last matrix that the scene has not read yet.
    matrix: std::vec::IntoIter<i64>,
}

impl<'a> GeneratedInput<'a> {
    pub fn new(generator: InputGenerator<'a>) -> Self {
        Self {
            generator,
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
        let draft = &mut self.generator.draft;
        draft.last_read = draft.steps.len();
    }

    fn number(&mut self, range: Option<RangeInclusive<i64>>) -> Result<i64, InputFault> {
        self.generator.number(range).ok_or(InputFault::Ended)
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
        self.generator.scribe.text.len()
    }

    fn point_at(&mut self, _: Range<usize>) {}

    fn last_place(&self) -> (Arc<Source>, Range<usize>) {
        self.rows.last_place()
    }

    fn scribe(&mut self) -> Option<&mut Scribe> {
        Some(&mut self.generator.scribe)
    }

    fn generator(&mut self) -> Option<&mut dyn Generator> {
        Some(self)
    }
}

impl Generator for GeneratedInput<'_> {
    fn name_number(&mut self, variable: Span) {
        self.generator.variable = variable;
    }

    fn kind(&mut self, kinds: usize) -> Option<usize> {
        self.generator.kind(kinds)
    }

    fn map(&mut self, size: Cell, marks: &[Mark]) {
        self.rows = TextInput::of("", self.generator.map(size, marks));
    }

    fn matrix(&mut self, size: Cell, range: RangeInclusive<i64>) {
        self.matrix = self.generator.matrix(size, range).into_iter();
    }

    fn grid(&mut self, most: [i64; 2], marks: &[Mark]) {
        let [most_rows, most_columns] = most.map(|most| most.clamp(1, MAX_SIDE.into()));
        let rows = self.generator.size(SizeName::Rows, 1, most_rows);
        let columns = self.generator.size(SizeName::Columns, 1, most_columns);
        self.map([1, rows as u32, columns as u32], marks);
    }

    fn iterations(&mut self, most: u64, words: &str) -> u64 {
        let generator = &mut self.generator;
        let words: Vec<String> = words.split_whitespace().map(Into::into).collect();
        if !words.is_empty() {
            generator.sentinels.push(Sentinel {
                words,
                depth: generator.loops.len(),
                starts: Vec::new(),
            });
        }
        let most = most.min(i64::MAX as u64) as i64;
        generator.size(SizeName::Iterations, most.min(1), most)
    }

    fn enter_loop(&mut self, iterations: u64, reads_sizes: bool) {
        self.generator.enter_loop(iterations, reads_sizes);
    }

    fn leave_loop(&mut self) {
        self.generator.leave_loop();
    }

    fn enter_iteration(&mut self) {
        self.generator.enter_iteration();
    }

    fn leave_iteration(&mut self) {
        self.generator.leave_iteration();
    }

    /// Only what is read in a loop is taken back, and only one stretch at a time.
    fn can_checkpoint(&self) -> bool {
        !self.generator.loops.is_empty() && self.generator.checkpoint.is_none()
    }

    fn checkpoint(&mut self) {
        self.generator.checkpoint();
    }

    fn drop_checkpoint(&mut self) {
        self.generator.checkpoint = None;
    }

    fn redraw(&mut self) -> bool {
        self.matrix = Vec::new().into_iter();
        self.generator.redraw()
    }

    fn has_written_last_words(&self) -> bool {
        self.generator.has_written_last_words()
    }
}
