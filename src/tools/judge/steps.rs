//! The record of how an input was made: its choices, nested as the loops that read them were.
//!
//! A changed record stays in step when it is replayed: a loop with fewer iterations skips the rest,
//! and what follows keeps its values. Where an `if` reads, a changed value can put the rest of its
//! iteration out of step, but no more than that.

use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub struct Choice {
    /// A number, or the place of a kind or of a map's character in its list.
    pub value: i64,
    /// The value of its range that is nearest to 0.
    pub simplest: i64,
}

impl Choice {
    pub fn distance(self) -> u64 {
        self.value.abs_diff(self.simplest)
    }

    /// The choice that is so much simpler, or else the simplest.
    pub fn lowered(self, by: u64) -> Self {
        let by = by.min(self.distance());
        let is_above = self.value > self.simplest;
        let value = if is_above {
            self.value.wrapping_sub_unsigned(by)
        } else {
            self.value.wrapping_add_unsigned(by)
        };
        Self { value, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Step {
    Choice(Choice),
    /// Iterations follow, up to its `End`.
    Loop,
    /// An iteration for each row follows, with a choice for each cell.
    Map,
    Iteration,
    End,
}

impl Step {
    pub fn choice(&self) -> Option<Choice> {
        if let Self::Choice(choice) = self {
            Some(*choice)
        } else {
            None
        }
    }

    pub fn lower(&mut self, by: u64) {
        if let Self::Choice(choice) = self {
            *choice = choice.lowered(by);
        }
    }

    fn nesting(&self) -> isize {
        match self {
            Self::Choice(_) => 0,
            Self::Loop | Self::Map | Self::Iteration => 1,
            Self::End => -1,
        }
    }
}

/// Just past the `End` of the part that `at` lies in.
fn past_end(steps: &[Step], at: usize) -> usize {
    let mut depth = 0;
    let end = steps[at..].iter().position(|step| {
        depth += step.nesting();
        depth < 0
    });
    end.map_or(steps.len(), |end| at + end + 1)
}

/// The steps of each iteration of the loop or map at `at`.
pub fn iterations(steps: &[Step], at: usize) -> Vec<Range<usize>> {
    let iteration = |start| {
        matches!(steps.get(start), Some(Step::Iteration)).then(|| start..past_end(steps, start + 1))
    };
    std::iter::successors(iteration(at + 1), |last| iteration(last.end)).collect()
}

/// How often each mark stands in the last map of a record.
pub fn mark_counts(steps: &[Step]) -> Vec<u64> {
    let start = steps.iter().rposition(|step| matches!(step, Step::Map));
    let map = start.map_or(&[][..], |start| &steps[start..past_end(steps, start + 1)]);
    let mut counts = Vec::new();
    for mark in map
        .iter()
        .filter_map(Step::choice)
        .map(|choice| choice.value as usize)
    {
        counts.resize(counts.len().max(mark + 1), 0);
        counts[mark] += 1;
    }
    counts
}

/// The choices before `at` that are not inside a loop that has ended, the latest first.
pub fn in_scope(steps: &[Step], at: usize) -> impl Iterator<Item = (usize, Choice)> {
    let mut depth = 0;
    steps[..at]
        .iter()
        .enumerate()
        .rev()
        .filter_map(move |(at, step)| {
            depth = (depth - step.nesting()).max(0);
            step.choice()
                .filter(|_| depth == 0)
                .map(|choice| (at, choice))
        })
}

/// Gives a record's values back to a run.
pub struct Replay<'a> {
    steps: &'a [Step],
    /// How many parts that the record lacks have been entered.
    unrecorded: usize,
}

impl<'a> Replay<'a> {
    pub fn new(steps: &'a [Step]) -> Self {
        Self {
            steps,
            unrecorded: 0,
        }
    }

    pub fn value(&mut self) -> Option<i64> {
        let choice = self
            .steps
            .first()?
            .choice()
            .filter(|_| self.unrecorded == 0)?;
        self.steps = &self.steps[1..];
        Some(choice.value)
    }

    pub fn enter(&mut self) {
        match self.steps {
            [first, rest @ ..] if self.unrecorded == 0 && first.nesting() > 0 => self.steps = rest,
            _ => self.unrecorded += 1,
        }
    }

    pub fn leave(&mut self) {
        match self.unrecorded {
            0 => self.steps = &self.steps[past_end(self.steps, 0)..],
            _ => self.unrecorded -= 1,
        }
    }
}
