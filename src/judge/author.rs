//! Generates the values of an input, and records its text and its choices.

use std::cell::RefCell;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::picker::Picker;
use super::steps::{Choice, Replay, Step};
use crate::diagnostic::Source;
use crate::eval::{Generator, Input, InputFault, TextInput};

/// How many numbers, kinds and map cells an input may hold.
pub const MOST_VALUES: u64 = 10_000_000;
/// What a value costs to draw, and a failure to take back, in the units of the work limit.
const VALUE_WORK: u64 = 40;
const REDRAW_WORK: u64 = 500;
/// What all the drawing for one input may cost.
const MOST_WORK: u64 = 4_000_000_000;

/// A loop that was running.
#[derive(Clone, Copy)]
pub struct Progress {
    /// Where it begins among the steps.
    pub start: usize,
    pub turns: u64,
    pub done: u64,
}

/// An input that may be invalid, or end where the scene failed.
#[derive(Default)]
pub struct Draft {
    pub text: String,
    pub steps: Vec<Step>,
    /// Where the last `read` begins among the steps.
    pub last_read: usize,
    /// The loop in which no draw was valid.
    pub stuck: Option<Progress>,
    pub is_too_large: bool,
    pub work: u64,
}

#[derive(Default)]
struct Checkpoint {
    text: usize,
    steps: usize,
    values: u64,
}

pub struct Author<'a> {
    replay: Replay<'a>,
    picker: Option<&'a mut Picker>,
    draft: Draft,
    values: u64,
    loops: Vec<Progress>,
    checkpoint: Checkpoint,
    is_line_begun: bool,
}

impl<'a> Author<'a> {
    pub fn new(kept: &'a [Step], picker: Option<&'a mut Picker>) -> Self {
        Self {
            replay: Replay::new(kept),
            picker,
            draft: Draft::default(),
            values: 0,
            loops: Vec::new(),
            checkpoint: Checkpoint::default(),
            is_line_begun: false,
        }
    }

    pub fn finish(self) -> Draft {
        self.draft
    }

    fn tell_picker(&mut self, tell: impl FnOnce(&mut Picker)) {
        self.picker.as_deref_mut().map(tell).unwrap_or_default()
    }

    fn has_room_for(&mut self, values: u64) -> bool {
        self.draft.is_too_large |= self.values.saturating_add(values) > MOST_VALUES;
        !self.draft.is_too_large
    }

    /// The recorded value, as nearly as the range allows; else a picked one; else the simplest.
    fn choose(&mut self, low: i64, high: i64, pick: impl FnOnce(&mut Picker) -> i64) -> i64 {
        let chosen = self.replay.value().or_else(|| self.picker.as_deref_mut().map(pick));
        let choice = Choice { value: chosen.unwrap_or(0).clamp(low, high), simplest: 0.clamp(low, high) };
        self.draft.steps.push(Step::Choice(choice));
        self.draft.work += VALUE_WORK;
        self.values += 1;
        choice.value
    }

    /// Writes the value that has just been chosen.
    fn write(&mut self, word: &str) {
        if std::mem::replace(&mut self.is_line_begun, true) {
            self.draft.text.pop();
            self.draft.text.push(' ');
        } else {
            self.draft.last_read = self.draft.steps.len() - 1;
        }
        self.draft.text.extend([word, "\n"]);
    }

    fn enter(&mut self, part: Step) {
        self.replay.enter();
        self.draft.steps.push(part);
    }

    fn leave(&mut self) {
        self.replay.leave();
        self.draft.steps.push(Step::End);
    }

    fn number(&mut self, range: Option<RangeInclusive<i64>>) -> Option<i64> {
        let (low, high) = range.filter(|_| self.has_room_for(1))?.into_inner();
        // An empty range is the scene's to report.
        let high = high.max(low);
        let value = self.choose(low, high, |picker| picker.number(low, high));
        self.write(itoa::Buffer::new().format(value));
        Some(value)
    }

    fn kind(&mut self, names: &[&str]) -> Option<usize> {
        let last = names.len().checked_sub(1).filter(|_| self.has_room_for(1))? as i64;
        let place = self.choose(0, last, |picker| picker.kind(last)) as usize;
        self.write(names[place]);
        Some(place)
    }

    fn map(&mut self, rows: u64, width: u64, marks: &[char]) -> String {
        let mut text = String::new();
        self.draft.last_read = self.draft.steps.len();
        if self.has_room_for(rows.saturating_mul(width)) {
            let mut picked = None;
            self.enter(Step::Map);
            for row in 0..rows {
                self.enter(Step::Turn);
                for cell in row * width..(row + 1) * width {
                    let place = self.choose(0, marks.len() as i64 - 1, |picker| {
                        picked.get_or_insert_with(|| picker.map(rows, width, marks.len() as u64))[cell as usize].into()
                    });
                    text.push(marks[place as usize]);
                }
                text.push('\n');
                self.leave();
            }
            self.leave();
        }
        self.draft.text.push_str(&text);
        text
    }

    /// A loop that reads begins. It `reads_sizes` if its turns make boards, or hold maps or further such loops.
    pub fn enter_loop(&mut self, turns: u64, reads_sizes: bool) {
        self.has_room_for(turns);
        self.loops.push(Progress { start: self.draft.steps.len(), turns, done: 0 });
        self.enter(Step::Loop);
        self.tell_picker(|picker| picker.enter_loop(reads_sizes));
    }

    pub fn leave_loop(&mut self) {
        self.loops.pop();
        self.leave();
        self.tell_picker(Picker::leave_loop);
    }

    pub fn enter_turn(&mut self) {
        self.enter(Step::Turn);
        self.tell_picker(Picker::enter_turn);
    }

    pub fn leave_turn(&mut self) {
        if let Some(current) = self.loops.last_mut() {
            current.done += 1;
        }
        self.leave();
        self.tell_picker(Picker::leave_turn);
    }

    /// What is read from here on may be taken back.
    pub fn checkpoint(&mut self) {
        self.checkpoint =
            Checkpoint { text: self.draft.text.len(), steps: self.draft.steps.len(), values: self.values };
        self.tell_picker(Picker::checkpoint);
    }

    /// What was read since the checkpoint made the scene fail. True if it is taken back, to be read again.
    pub fn redraw(&mut self) -> bool {
        self.draft.work += REDRAW_WORK;
        let Some(picker) = self.picker.as_deref_mut().filter(|_| !self.draft.is_too_large) else { return false };
        // Each earlier value can have taken a cell, which may come up again with several kinds.
        if self.draft.work > MOST_WORK || !picker.redraw(2000 + 8 * self.values) {
            self.draft.stuck = self.loops.last().copied();
            return false;
        }
        self.replay = Replay::new(&[]);
        self.draft.text.truncate(self.checkpoint.text);
        self.draft.steps.truncate(self.checkpoint.steps);
        self.values = self.checkpoint.values;
        true
    }
}

/// The scene's side of an author.
pub struct GeneratedInput<'a, 'b> {
    author: &'a RefCell<Author<'b>>,
    /// The rows of the last map, for the scene to read.
    rows: TextInput<'static>,
}

impl<'a, 'b> GeneratedInput<'a, 'b> {
    pub fn new(author: &'a RefCell<Author<'b>>) -> Self {
        Self { author, rows: TextInput::of("", String::new()) }
    }
}

impl Input for GeneratedInput<'_, '_> {
    fn is_interactive(&self) -> bool {
        false
    }

    fn begin(&mut self, _: Option<&str>) {
        self.author.borrow_mut().is_line_begun = false;
    }

    fn number(&mut self, range: Option<RangeInclusive<i64>>) -> Result<i64, InputFault> {
        self.author.borrow_mut().number(range).ok_or(InputFault::Ended)
    }

    fn word(&mut self) -> Result<&str, InputFault> {
        Err(InputFault::Ended)
    }

    fn line(&mut self) -> Result<&str, InputFault> {
        self.rows.line()
    }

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

    fn map(&mut self, rows: u64, width: u64, marks: &[char]) {
        self.rows = TextInput::of("", self.author.borrow_mut().map(rows, width, marks));
    }
}
