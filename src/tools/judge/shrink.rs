//! Makes a failing input smaller, by changing its record of choices and running the scene on that.

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Judge;
use super::case::Case;
use super::generator::Chooser;
use super::reach::fingerprint;
use super::steps::{Choice, Step, in_scope, iterations};

/// How many earlier values are tried as the count of a loop.
const LIKELY_COUNTS: usize = 3;
/// Pairs of values are lowered together only in an input of at most this many.
const PAIRED_VALUES: usize = 24;
/// How much more work than twice the current input's a smaller one may take.
const SPARE_WORK: u64 = 100_000_000;

pub trait Trial {
    fn is_over(&self) -> bool;

    /// Returns true if the program fails on this case, which then is the smallest so far.
    fn fails(&mut self, case: &Case) -> bool;
}

pub fn shrink(judge: &Judge, case: Case, trial: &mut dyn Trial) -> Case {
    let mut shrinker = Shrinker {
        judge,
        trial,
        best: case,
        tried: FxHashSet::default(),
    };
    let _ = shrinker.run();
    shrinker.best
}

/// Fewer steps are simpler, and then values nearer to 0.
fn complexity(steps: &[Step]) -> (usize, u128) {
    (
        steps.len(),
        steps
            .iter()
            .filter_map(Step::choice)
            .map(|choice| u128::from(choice.value.unsigned_abs()))
            .sum(),
    )
}

/// The lengths of the pieces to cut `length` into: all of it, then halves and so on, down to about
/// `parts` pieces.
fn halvings(length: usize, parts: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(length), move |&piece| {
        (piece > (length / parts).max(1)).then(|| piece.div_ceil(2))
    })
}

/// What can be taken out of a loop or a map.
#[derive(Clone, Copy)]
enum Slices {
    Iterations,
    Columns,
}

impl Slices {
    fn count(self, iterations: &[Range<usize>]) -> usize {
        match self {
            Self::Iterations => iterations.len(),
            Self::Columns => iterations.first().map_or(0, |row| row.len() - 2),
        }
    }

    fn without(self, steps: &[Step], iterations: &[Range<usize>], gone: Range<usize>) -> Vec<Step> {
        let gaps: Vec<Range<usize>> = match self {
            Self::Iterations => iterations[gone].to_vec(),
            Self::Columns => iterations
                .iter()
                .map(|row| row.start + 1 + gone.start..row.start + 1 + gone.end)
                .collect(),
        };
        let mut left = Vec::with_capacity(steps.len());
        let mut from = 0;
        for gap in gaps {
            left.extend(&steps[std::mem::replace(&mut from, gap.end)..gap.start]);
        }
        left.extend(&steps[from..]);
        left
    }
}

/// Its methods break when the trial is over.
struct Shrinker<'a> {
    judge: &'a Judge<'a>,
    trial: &'a mut dyn Trial,
    best: Case,
    /// The hashes of the inputs that the program has been given.
    tried: FxHashSet<u64>,
}

impl Shrinker<'_> {
    /// Coarse changes come first, since a large input may leave no time for fine ones.
    fn run(&mut self) -> ControlFlow<()> {
        self.offer(&[])?;
        let mut parts = 16usize;
        loop {
            let before = complexity(&self.best.steps);
            self.lower_outermost()?;
            self.drop_slices(parts)?;
            self.flatten(parts)?;
            let is_fine = self.best.steps.len() <= parts;
            if is_fine {
                (0..self.best.steps.len()).try_for_each(|at| self.lower(&[at]))?;
                self.lower_together()?;
            }
            if is_fine && complexity(&self.best.steps) == before {
                return Continue(());
            }
            parts = parts.saturating_mul(4);
        }
    }

    fn go_on(&self) -> ControlFlow<()> {
        if self.trial.is_over() {
            Break(())
        } else {
            Continue(())
        }
    }

    /// Takes the input that these steps give, if it is valid, simpler and still fails.
    fn offer(&mut self, steps: &[Step]) -> ControlFlow<(), bool> {
        self.go_on()?;
        let enough = self
            .best
            .work
            .saturating_mul(2)
            .saturating_add(self.judge.scene.work + SPARE_WORK);
        let work_limit = self.judge.host.work_limit.map(|limit| limit.min(enough));
        let (draft, _) = self.judge.draft(steps, Chooser::Simplest, work_limit);
        if complexity(&draft.steps) < complexity(&self.best.steps)
            && self.tried.insert(fingerprint(&draft.text))
            && let Ok(case) = self.judge.confirm(draft)
            && case.is_proven
            && self.trial.fails(&case)
        {
            self.best = case;
            return Continue(true);
        }
        Continue(false)
    }

    fn offer_lowered(
        &mut self,
        places: impl IntoIterator<Item = usize>,
        by: u64,
    ) -> ControlFlow<(), bool> {
        let mut steps = self.best.steps.clone();
        for at in places {
            if let Some(step) = steps.get_mut(at) {
                step.lower(by);
            }
        }
        self.offer(&steps)
    }

    /// How far all of these values can be lowered.
    fn room(&self, places: &[usize]) -> u64 {
        let distance = |&at: &usize| {
            self.best
                .steps
                .get(at)
                .and_then(Step::choice)
                .map_or(0, Choice::distance)
        };
        places.iter().map(distance).min().unwrap_or(0)
    }

    /// Lowers values by the same amount: to one of the simplest few if that fails too, and else by
    /// bisection.
    fn lower(&mut self, places: &[usize]) -> ControlFlow<()> {
        let room = self.room(places);
        for left in 0..room.min(3) {
            if self.offer_lowered(places.iter().copied(), room - left)? {
                return Continue(());
            }
        }
        let mut by = room / 2;
        while by > 0 && self.room(places) > 0 {
            let is_taken = self.offer_lowered(places.iter().copied(), by)?;
            by = if is_taken {
                by.min(self.room(places) / 2)
            } else {
                by / 2
            };
        }
        Continue(())
    }

    /// The sizes, which take the most with them.
    fn lower_outermost(&mut self) -> ControlFlow<()> {
        for number in 0.. {
            let outermost: Vec<_> = in_scope(&self.best.steps, self.best.steps.len()).collect();
            let Some(&(at, _)) = outermost.iter().rev().nth(number) else {
                break;
            };
            self.lower(&[at])?;
        }
        Continue(())
    }

    fn drop_slices(&mut self, parts: usize) -> ControlFlow<()> {
        for at in 0..self.best.steps.len() {
            let ways: &[Slices] = match self.best.steps.get(at) {
                Some(Step::Loop) => &[Slices::Iterations],
                Some(Step::Map) => &[Slices::Iterations, Slices::Columns],
                _ => &[],
            };
            ways.iter()
                .try_for_each(|&slices| self.drop_from(at, slices, parts))?;
        }
        Continue(())
    }

    fn drop_from(&mut self, at: usize, slices: Slices, parts: usize) -> ControlFlow<()> {
        for piece in halvings(slices.count(&iterations(&self.best.steps, at)), parts)
            .filter(|&piece| piece > 0)
        {
            let mut first = 0;
            while let Some(is_taken) = self.offer_without(at, slices, first..first + piece)? {
                first += if is_taken { 0 } else { piece };
            }
        }
        Continue(())
    }

    /// Takes slices out, and as many off the value that counts them. `None` if there are no such
    /// slices.
    fn offer_without(
        &mut self,
        at: usize,
        slices: Slices,
        gone: Range<usize>,
    ) -> ControlFlow<(), Option<bool>> {
        self.go_on()?;
        let steps = &self.best.steps;
        // A count that also steers an earlier loop moves this one when it is lowered.
        let is_there = matches!(
            (steps.get(at), slices),
            (Some(Step::Map), _) | (Some(Step::Loop), Slices::Iterations)
        );
        let iterations = if is_there {
            iterations(steps, at)
        } else {
            Vec::new()
        };
        let count = slices.count(&iterations);
        let gone = gone.start..gone.end.min(count);
        if gone.is_empty() {
            return Continue(None);
        }
        // Which value is the count is not recorded; it is among those nearest to it.
        let misfit = |choice: &Choice| choice.value.abs_diff(count as i64);
        let mut counts: Vec<_> = in_scope(steps, at).collect();
        counts.sort_by_key(|(_, choice)| misfit(choice));
        let is_exact = counts
            .first()
            .is_some_and(|(_, choice)| misfit(choice) == 0);
        counts.retain(|(_, choice)| {
            (!is_exact || misfit(choice) == 0) && choice.distance() >= gone.len() as u64
        });
        let left = slices.without(steps, &iterations, gone.clone());
        for (place, _) in counts.into_iter().take(LIKELY_COUNTS) {
            let mut steps = left.clone();
            steps[place].lower(gone.len() as u64);
            if self.offer(&steps)? {
                return Continue(Some(true));
            }
        }
        Continue(Some(false))
    }

    /// Makes whole runs of values the simplest, which clears the parts of a map that do not matter.
    fn flatten(&mut self, parts: usize) -> ControlFlow<()> {
        for piece in halvings(self.best.steps.len(), parts).filter(|&piece| piece > 2) {
            for first in (0..self.best.steps.len()).step_by(piece) {
                if (first..first + piece).any(|at| self.room(&[at]) > 0) {
                    self.offer_lowered(first..first + piece, u64::MAX)?;
                }
            }
        }
        Continue(())
    }

    /// Moves values that matter only in how they lie to each other, such as a piece and the cell
    /// asked about.
    fn lower_together(&mut self) -> ControlFlow<()> {
        let steps = self.best.steps.iter().enumerate();
        let choices: Vec<(usize, Choice)> = steps
            .filter_map(|(at, step)| Some((at, step.choice()?)))
            .collect();
        if choices.len() > PAIRED_VALUES {
            return Continue(());
        }
        for (number, &(at, choice)) in choices.iter().enumerate() {
            let equal = choices[number..]
                .iter()
                .filter(|(_, other)| other.value == choice.value);
            self.lower(&equal.map(|&(at, _)| at).collect::<Vec<_>>())?;
            choices[number + 1..]
                .iter()
                .try_for_each(|&(other, _)| self.lower(&[at, other]))?;
        }
        Continue(())
    }
}
