//! Generates the values of an input, and records its choices.

mod as_input;
mod draft;
mod map_text;

use std::ops::RangeInclusive;

use super::case::{Size, SizeName};
use super::maps::Alphabet;
use super::odometer::Odometer;
use super::patterns::Grid;
use super::picker::Picker;
use super::steps::{Choice, Replay, Step};
use crate::engine::grid::geometry::{COLUMN, ROW};
use crate::engine::grid::{Area, Cell};
use crate::lang::diagnostic::Span;
use crate::lang::eval::{Bookmark, Mark, Outcome, Scribe};
pub use as_input::GeneratedInput;
pub use draft::Draft;
use draft::Progress;
use map_text::map_text;

/// How many numbers, kinds and map cells an input may hold.
pub const MAX_VALUES: u64 = 10_000_000;
/// What a value costs to draw, and a failure to take back, in the units of the work limit.
const VALUE_WORK: u64 = 40;
const REDRAW_WORK: u64 = 500;
/// What all the drawing for one input may cost.
const MAX_WORK: u64 = 4_000_000_000;

/// What gives the values for which no earlier choice is kept.
pub enum Chooser<'a> {
    Simplest,
    Picker(&'a mut Picker),
    Odometer(&'a mut Odometer),
}

/// A `repeat until STRING` that is running.
struct Sentinel {
    words: Vec<String>,
    /// How many loops are running round it.
    depth: usize,
    /// Where the text of each of its iterations begins.
    starts: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Checkpoint {
    text: Bookmark,
    steps: usize,
    values: u64,
}

pub struct InputGenerator<'a> {
    replay: Replay<'a>,
    chooser: Chooser<'a>,
    draft: Draft,
    scribe: Scribe,
    values: u64,
    /// The variable that the next number is for.
    variable: Span,
    loops: Vec<Progress>,
    sentinels: Vec<Sentinel>,
    checkpoint: Option<Checkpoint>,
}

impl<'a> InputGenerator<'a> {
    pub fn new(kept: &'a [Step], chooser: Chooser<'a>) -> Self {
        Self {
            replay: Replay::new(kept),
            chooser,
            draft: Draft::default(),
            scribe: Scribe::default(),
            values: 0,
            variable: Span::NOWHERE,
            loops: Vec::new(),
            sentinels: Vec::new(),
            checkpoint: None,
        }
    }

    pub fn finish(self, outcome: Outcome) -> Draft {
        Draft {
            text: self.scribe.text,
            outcome,
            ..self.draft
        }
    }

    fn tell_picker(&mut self, tell: impl FnOnce(&mut Picker)) {
        if let Chooser::Picker(picker) = &mut self.chooser {
            tell(picker);
        }
    }

    fn has_room_for(&mut self, values: u64) -> bool {
        self.draft.is_too_large |= self.values.saturating_add(values) > MAX_VALUES;
        !self.draft.is_too_large
    }

    /// The kept number, as nearly as the range allows, or else the chooser's.
    fn choose(&mut self, low: i64, high: i64, pick: impl FnOnce(&mut Picker) -> i64) -> i64 {
        let chosen = self
            .replay
            .value()
            .unwrap_or_else(|| match &mut self.chooser {
                Chooser::Simplest => 0,
                Chooser::Picker(picker) => pick(picker),
                Chooser::Odometer(odometer) => odometer.number(low, high),
            });
        self.record(chosen, low, high)
    }

    /// The same for a place in a list of this many kinds or characters.
    fn choose_place(&mut self, count: usize, pick: impl FnOnce(&mut Picker) -> i64) -> usize {
        let last = count as i64 - 1;
        let Chooser::Odometer(odometer) = &mut self.chooser else {
            return self.choose(0, last, pick) as usize;
        };
        let chosen = odometer.mark(last);
        self.record(chosen, 0, last) as usize
    }

    fn record(&mut self, value: i64, low: i64, high: i64) -> i64 {
        let choice = Choice {
            value: value.clamp(low, high),
            simplest: 0.clamp(low, high),
        };
        self.draft.steps.push(Step::Choice(choice));
        self.draft.work += VALUE_WORK;
        self.values += 1;
        choice.value
    }

    fn note_size(&mut self, name: SizeName, value: i64, low: i64, limit: i64) {
        let size = Size {
            name,
            least: value,
            most: value,
            low,
            limit,
        };
        self.draft.sizes.push((self.draft.steps.len() - 1, size));
    }

    /// Returns true if an iteration of a `repeat until` starts with the words that would end it.
    fn has_written_last_words(&self) -> bool {
        self.sentinels.iter().any(|sentinel| {
            let words = &sentinel.words;
            let mut recent = sentinel.starts.iter().rev().take(words.len());
            recent.any(|&start| {
                let written = self.scribe.text[start..].split_whitespace();
                written.take(words.len()).eq(words)
            })
        })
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
        let (low, high) = range?.into_inner();
        if !self.has_room_for(1) {
            return None;
        }
        // An empty range is the scene's to report.
        let high = high.max(low);
        let value = self.choose(low, high, |picker| picker.number(low, high));
        if self.loops.last().is_none_or(|current| current.reads_sizes) {
            self.note_size(SizeName::Variable(self.variable), value, low, high);
        }
        Some(value)
    }

    /// A size that the text holds only by implication, such as a side of a grid.
    fn size(&mut self, name: SizeName, low: i64, high: i64) -> u64 {
        let value = self.choose(low, high, |picker| picker.size(low, high));
        self.note_size(name, value, low, high);
        value as u64
    }

    fn kind(&mut self, kinds: usize) -> Option<usize> {
        if kinds == 0 || !self.has_room_for(1) {
            return None;
        }
        Some(self.choose_place(kinds, |picker| picker.kind(kinds as i64 - 1)))
    }

    /// Records a choice for each cell of a board, by rows. There are none if they would be too
    /// many. `choose` is given the cell's number.
    fn cells<T>(&mut self, size: Cell, mut choose: impl FnMut(&mut Self, usize) -> T) -> Vec<T> {
        let area = Area::sized(size);
        let mut chosen = Vec::new();
        self.draft.last_read = self.draft.steps.len();
        if !self.has_room_for(area.volume()) {
            return chosen;
        }
        self.enter(Step::Map);
        for _ in 0..area.rows() {
            self.enter(Step::Iteration);
            for _ in area.range(COLUMN) {
                chosen.push(choose(self, chosen.len()));
            }
            self.leave();
        }
        self.leave();
        chosen
    }

    fn map(&mut self, size: Cell, marks: &[Mark]) -> String {
        let alphabet = Alphabet {
            marks: marks.len() as u32,
            wall: marks
                .iter()
                .position(|mark| mark.is_wall)
                .map(|at| at as u32),
        };
        let mut picked = None;
        let places = self.cells(size, |generator, cell| {
            generator.choose_place(marks.len(), |picker| {
                picked.get_or_insert_with(|| picker.map(size, alphabet))[cell].into()
            })
        });
        map_text(&places, size, marks)
    }

    fn matrix(&mut self, size: Cell, range: RangeInclusive<i64>) -> Vec<i64> {
        let (low, high) = range.into_inner();
        // An empty range is the scene's to report.
        let high = high.max(low);
        let grid = Grid {
            rows: size[ROW],
            columns: size[COLUMN],
        };
        let mut layer = None;
        self.cells(size, |generator, cell| {
            let cell = cell % grid.cells() as usize;
            if cell == 0 {
                layer = None;
            }
            generator.choose(low, high, |picker| {
                let matrix = layer.get_or_insert_with(|| picker.matrix(grid));
                matrix.number(cell, 0, low, high)
            })
        })
    }

    fn enter_loop(&mut self, iterations: u64, reads_sizes: bool) {
        self.has_room_for(iterations);
        self.loops.push(Progress {
            start: self.draft.steps.len(),
            iterations,
            done: 0,
            reads_sizes,
        });
        self.enter(Step::Loop);
        self.tell_picker(|picker| picker.enter_loop(iterations, reads_sizes));
    }

    fn leave_loop(&mut self) {
        self.loops.pop();
        let depth = self.loops.len();
        self.sentinels.retain(|sentinel| sentinel.depth < depth);
        self.leave();
        self.tell_picker(Picker::leave_loop);
    }

    fn enter_iteration(&mut self) {
        if let Some(sentinel) = self.sentinels.last_mut()
            && sentinel.depth + 1 == self.loops.len()
        {
            sentinel.starts.push(self.scribe.text.len());
        }
        self.enter(Step::Iteration);
        self.tell_picker(Picker::enter_iteration);
    }

    fn leave_iteration(&mut self) {
        if let Some(current) = self.loops.last_mut() {
            current.done += 1;
        }
        self.leave();
        self.tell_picker(Picker::leave_iteration);
    }

    /// What is read from here on may be taken back.
    fn checkpoint(&mut self) {
        self.checkpoint = Some(Checkpoint {
            text: self.scribe.bookmark(),
            steps: self.draft.steps.len(),
            values: self.values,
        });
        self.tell_picker(Picker::checkpoint);
    }

    /// Takes back what was read since the checkpoint. Returns false if nothing else can be drawn.
    fn redraw(&mut self) -> bool {
        self.draft.work += REDRAW_WORK;
        let (Chooser::Picker(picker), Some(checkpoint)) = (&mut self.chooser, self.checkpoint)
        else {
            return false;
        };
        if self.draft.is_too_large {
            return false;
        }
        // Each earlier value can have taken a cell, which may come up again with several kinds.
        if self.draft.work > MAX_WORK || !picker.redraw(2000 + 8 * self.values) {
            self.draft.stuck = self.loops.last().copied();
            return false;
        }
        self.replay = Replay::new(&[]);
        self.scribe.go_back(checkpoint.text);
        self.draft.steps.truncate(checkpoint.steps);
        let sizes = &mut self.draft.sizes;
        sizes.truncate(sizes.partition_point(|&(step, _)| step < checkpoint.steps));
        self.values = checkpoint.values;
        true
    }
}
