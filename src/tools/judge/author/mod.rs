//! Generates the values of an input, and records its text and its choices.

mod input;

use std::ops::RangeInclusive;

use super::picker::Picker;
use super::steps::{Choice, Replay, Step};
use crate::engine::grid::geometry::{COLUMN, ROW};
use crate::engine::grid::{Area, Cell};
pub use input::GeneratedInput;

/// How many numbers, kinds and map cells an input may hold.
pub const MAX_VALUES: u64 = 10_000_000;
/// What a value costs to draw, and a failure to take back, in the units of the work limit.
const VALUE_WORK: u64 = 40;
const REDRAW_WORK: u64 = 500;
/// What all the drawing for one input may cost.
const MAX_WORK: u64 = 4_000_000_000;

/// A loop that was running.
#[derive(Clone, Copy)]
pub struct Progress {
    /// Where it begins among the steps.
    pub start: usize,
    pub turns: u64,
    pub done: u64,
}

/// A `repeat until STRING` that is running.
struct Sentinel {
    words: Vec<String>,
    /// How many loops are running round it.
    depth: usize,
    /// Where the text of each of its turns begins.
    turn_starts: Vec<usize>,
}

/// Where the next value goes in the text, which always ends in a line break.
#[derive(Clone, Copy, Default)]
struct Pen {
    is_read_begun: bool,
    /// Within a `line` block, whether it has written anything.
    line_has_text: Option<bool>,
    continues_line: bool,
    /// A grid ends at a blank line, so one must come before any further text.
    follows_grid: bool,
    is_withholding: bool,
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

struct Checkpoint {
    pen: Pen,
    text: usize,
    steps: usize,
    values: u64,
}

/// Writes the mark that was chosen for each cell. One for a piece of several cells spreads over its whole block, or
/// gives way to the first mark if there is no room for that.
fn map_text(chosen: &[usize], size: Cell, marks: &[(char, Cell)]) -> String {
    let [rows, width] = [size[ROW], size[COLUMN]].map(|side| side as usize);
    let mut cells: Vec<Option<char>> = vec![None; chosen.len()];
    for (at, &place) in chosen.iter().enumerate() {
        let (mark, [_, high, wide]) = (marks[place].0, marks[place].1.map(|side| side as usize));
        let block = || (0..high).flat_map(|row| at + row * width..at + row * width + wide);
        if at / width % rows + high <= rows
            && at % width + wide <= width
            && block().all(|cell| cells[cell].is_none())
        {
            block().for_each(|cell| cells[cell] = Some(mark));
        }
    }
    cells
        .chunks(width)
        .flat_map(|row| {
            row.iter()
                .map(|cell| cell.unwrap_or(marks[0].0))
                .chain(['\n'])
        })
        .collect()
}

pub struct InputGenerator<'a> {
    replay: Replay<'a>,
    picker: Option<&'a mut Picker>,
    draft: Draft,
    values: u64,
    loops: Vec<Progress>,
    sentinels: Vec<Sentinel>,
    checkpoint: Option<Checkpoint>,
    pen: Pen,
}

impl<'a> InputGenerator<'a> {
    pub fn new(kept: &'a [Step], picker: Option<&'a mut Picker>) -> Self {
        Self {
            replay: Replay::new(kept),
            picker,
            draft: Draft::default(),
            values: 0,
            loops: Vec::new(),
            sentinels: Vec::new(),
            checkpoint: None,
            pen: Pen::default(),
        }
    }

    pub fn finish(self) -> Draft {
        self.draft
    }

    fn tell_picker(&mut self, tell: impl FnOnce(&mut Picker)) {
        self.picker.as_deref_mut().map(tell).unwrap_or_default()
    }

    fn has_room_for(&mut self, values: u64) -> bool {
        self.draft.is_too_large |= self.values.saturating_add(values) > MAX_VALUES;
        !self.draft.is_too_large
    }

    /// The recorded value, as nearly as the range allows; else a picked one; else the simplest.
    fn choose(&mut self, low: i64, high: i64, pick: impl FnOnce(&mut Picker) -> i64) -> i64 {
        let chosen = self
            .replay
            .value()
            .or_else(|| self.picker.as_deref_mut().map(pick));
        let choice = Choice {
            value: chosen.unwrap_or(0).clamp(low, high),
            simplest: 0.clamp(low, high),
        };
        self.draft.steps.push(Step::Choice(choice));
        self.draft.work += VALUE_WORK;
        self.values += 1;
        choice.value
    }

    /// Writes the value that has just been chosen.
    fn write(&mut self, word: &str) {
        if !std::mem::replace(&mut self.pen.is_read_begun, true) {
            self.draft.last_read = self.draft.steps.len() - 1;
        }
        if !self.pen.is_withholding {
            self.append(word);
        }
    }

    fn append(&mut self, text: &str) {
        if std::mem::take(&mut self.pen.follows_grid) {
            self.draft.text.push('\n');
        }
        if std::mem::replace(&mut self.pen.continues_line, true) {
            self.draft.text.pop();
            self.draft.text.push(' ');
        }
        self.draft.text.extend([text, "\n"]);
        self.pen.line_has_text = self.pen.line_has_text.map(|_| true);
    }

    /// Whether a turn of a `repeat until` now starts with the words that would end it.
    pub fn has_written_last_words(&self) -> bool {
        self.sentinels.iter().any(
            |Sentinel {
                 words, turn_starts, ..
             }| {
                let mut recent = turn_starts.iter().rev().take(words.len());
                recent.any(|&start| {
                    self.draft.text[start..]
                        .split_whitespace()
                        .take(words.len())
                        .eq(words)
                })
            },
        )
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

    /// A size that the text holds only by implication: the turns of a `repeat until`, or a side of a grid.
    fn size(&mut self, low: i64, high: i64) -> u64 {
        self.choose(low, high, |picker| picker.size(low, high)) as u64
    }

    fn kind(&mut self, names: &[&str]) -> Option<usize> {
        let last = names
            .len()
            .checked_sub(1)
            .filter(|_| self.has_room_for(1))? as i64;
        let place = self.choose(0, last, |picker| picker.kind(last)) as usize;
        self.write(names[place]);
        Some(place)
    }

    fn map(&mut self, size: Cell, marks: &[(char, Cell)]) -> String {
        let (rows, width, mut places) = (
            Area::sized(size).rows(),
            u64::from(size[COLUMN]),
            Vec::new(),
        );
        self.draft.last_read = self.draft.steps.len();
        if self.has_room_for(rows.saturating_mul(width)) {
            let mut picked = None;
            self.enter(Step::Map);
            for row in 0..rows {
                self.enter(Step::Turn);
                for cell in row * width..(row + 1) * width {
                    let place = self.choose(0, marks.len() as i64 - 1, |picker| {
                        picked.get_or_insert_with(|| picker.map(rows, width, marks.len() as u64))
                            [cell as usize]
                            .into()
                    });
                    places.push(place as usize);
                }
                self.leave();
            }
            self.leave();
        }
        let text = map_text(&places, size, marks);
        self.pen.continues_line = false;
        self.append(text.trim_end_matches('\n'));
        self.pen.continues_line = false;
        text
    }

    /// A number for each cell, with a row on each line. There are none if they would be too many.
    fn matrix(&mut self, size: Cell, range: RangeInclusive<i64>) -> Vec<i64> {
        let area = Area::sized(size);
        let mut numbers = Vec::new();
        if !self.has_room_for(area.volume()) {
            return numbers;
        }
        let (low, high) = range.into_inner();
        // An empty range is the scene's to report.
        let high = high.max(low);
        self.draft.last_read = self.draft.steps.len();
        self.enter(Step::Map);
        // The picker sees one loop over the cells, so that they all keep one bias.
        self.tell_picker(|picker| picker.enter_loop(false));
        for _ in 0..area.rows() {
            self.enter(Step::Turn);
            self.pen.continues_line = false;
            for _ in area.range(COLUMN) {
                let number = self.choose(low, high, |picker| {
                    picker.enter_turn();
                    picker.number(low, high)
                });
                self.append(itoa::Buffer::new().format(number));
                numbers.push(number);
            }
            self.leave();
        }
        self.pen.continues_line = false;
        self.tell_picker(Picker::leave_loop);
        self.leave();
        numbers
    }

    /// A loop that reads begins. It `reads_sizes` if its turns make boards, or hold maps or further such loops.
    pub fn enter_loop(&mut self, turns: u64, reads_sizes: bool) {
        self.has_room_for(turns);
        self.loops.push(Progress {
            start: self.draft.steps.len(),
            turns,
            done: 0,
        });
        self.enter(Step::Loop);
        self.tell_picker(|picker| picker.enter_loop(reads_sizes));
    }

    pub fn leave_loop(&mut self) {
        self.loops.pop();
        self.sentinels
            .retain(|sentinel| sentinel.depth < self.loops.len());
        self.leave();
        self.tell_picker(Picker::leave_loop);
    }

    pub fn enter_turn(&mut self) {
        if let Some(sentinel) = self
            .sentinels
            .last_mut()
            .filter(|sentinel| sentinel.depth + 1 == self.loops.len())
        {
            sentinel.turn_starts.push(self.draft.text.len());
        }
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

    /// Only what is read in a loop is taken back, and only one stretch at a time.
    pub fn can_checkpoint(&self) -> bool {
        !self.loops.is_empty() && self.checkpoint.is_none()
    }

    pub fn drop_checkpoint(&mut self) {
        self.checkpoint = None;
    }

    /// What is read from here on may be taken back.
    pub fn checkpoint(&mut self) {
        let (pen, values) = (self.pen, self.values);
        self.checkpoint = Some(Checkpoint {
            pen,
            text: self.draft.text.len(),
            steps: self.draft.steps.len(),
            values,
        });
        self.tell_picker(Picker::checkpoint);
    }

    /// What was read since the checkpoint made the scene fail. True if it is taken back, to be read again.
    pub fn redraw(&mut self) -> bool {
        self.draft.work += REDRAW_WORK;
        let Some(picker) = self
            .picker
            .as_deref_mut()
            .filter(|_| !self.draft.is_too_large)
        else {
            return false;
        };
        // Each earlier value can have taken a cell, which may come up again with several kinds.
        if self.draft.work > MAX_WORK || !picker.redraw(2000 + 8 * self.values) {
            self.draft.stuck = self.loops.last().copied();
            return false;
        }
        self.replay = Replay::new(&[]);
        let Some(Checkpoint {
            pen,
            text,
            steps,
            values,
        }) = self.checkpoint
        else {
            return false;
        };
        // The line break at the checkpoint may since have become a space.
        self.draft.text.truncate(text.saturating_sub(1));
        self.draft.text.extend((text > 0).then_some('\n'));
        self.draft.steps.truncate(steps);
        (self.pen, self.values) = (pen, values);
        true
    }
}
