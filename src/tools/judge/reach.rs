//! What a number of inputs have reached: how large they were, and how they and their answers
//! differ.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::case::{Case, Setback, Size, SizeName};
use crate::lang::diagnostic::{Sources, clip, grouped, listed, plural, printable};

const MAX_SIZES_SHOWN: usize = 12;
const MAX_ANSWERS_SHOWN: usize = 3;
const MAX_WORDS_SHOWN: usize = 4;

/// Stands for a text where only equality matters.
pub fn fingerprint(text: &str) -> u64 {
    FxBuildHasher.hash_one(text)
}

/// What is kept of a case, which may itself be very large.
pub struct Digest {
    pub input: u64,
    pub answer: u64,
    pub values: u64,
    answer_start: String,
    sizes: Vec<Size>,
    setback: Option<Setback>,
}

impl Digest {
    pub fn of(case: &Case) -> Self {
        let mut words: Vec<&str> = case
            .output
            .split_whitespace()
            .take(MAX_WORDS_SHOWN + 1)
            .collect();
        if let Some(last) = words.get_mut(MAX_WORDS_SHOWN) {
            *last = "…";
        }
        Self {
            input: fingerprint(&case.input),
            answer: fingerprint(&case.output),
            values: case.values(),
            answer_start: clip(&words.join(" ")).into(),
            sizes: case.sizes.clone(),
            setback: case.setback.clone(),
        }
    }
}

#[derive(Default)]
pub struct Reach {
    count: u64,
    inputs: FxHashSet<u64>,
    /// How often each answer was given, and how it begins.
    answers: FxHashMap<u64, (u64, String)>,
    sizes: Vec<Size>,
    /// The one with the largest sizes, for each obstacle.
    setbacks: Vec<Setback>,
}

impl Reach {
    pub fn add(&mut self, digest: &Digest) {
        self.count += 1;
        self.inputs.insert(digest.input);
        let first = || (0, digest.answer_start.clone());
        self.answers.entry(digest.answer).or_insert_with(first).0 += 1;
        for size in &digest.sizes {
            size.add_to(&mut self.sizes);
        }
        let Some(setback) = &digest.setback else {
            return;
        };
        let mut known = self.setbacks.iter_mut();
        match known.find(|known| known.obstacle == setback.obstacle) {
            Some(known) => {
                for size in &setback.sizes {
                    size.add_to(&mut known.sizes);
                }
            }
            None => self.setbacks.push(setback.clone()),
        }
    }

    /// What kept a size in the lower half of its range, if larger ones were tried and failed.
    fn obstacle_to(&self, size: &Size) -> Option<&str> {
        if size.most.abs_diff(size.low) >= size.limit.abs_diff(size.low) / 2 {
            return None;
        }
        let largest_tried = |setback: &Setback| {
            let tried = setback.sizes.iter().find(|tried| tried.name == size.name);
            tried.map(|tried| tried.most)
        };
        let worst = self.setbacks.iter().max_by_key(|it| largest_tried(it))?;
        (largest_tried(worst)? > size.most).then_some(&worst.obstacle)
    }

    /// Returns true if a condition kept a size far below its limit.
    pub fn is_held_down(&self) -> bool {
        let mut sizes = self.sizes.iter();
        sizes.any(|size| self.obstacle_to(size).is_some())
    }

    /// A few indented lines. `sources` are those of the scene.
    pub fn text(&self, sources: &Sources) -> String {
        let mut sizes: Vec<&Size> = self.sizes.iter().collect();
        if sizes.len() > MAX_SIZES_SHOWN {
            sizes.sort_by_key(|size| self.obstacle_to(size).is_none());
            sizes.truncate(MAX_SIZES_SHOWN);
        }
        let sizes = sizes.into_iter();
        let mut lines: Vec<String> = sizes.map(|size| self.size_line(size, sources)).collect();
        lines.push(match self.inputs.len() as u64 {
            1 if self.count == 1 => "1 input".into(),
            all if all == self.count => format!("all {} inputs differ", grouped(all)),
            1 => "all inputs are the same".into(),
            some => format!("{} of the inputs differ", grouped(some)),
        });
        lines.push(self.answers_line());
        let indented = lines.iter().map(|line| format!("  {}\n", printable(line)));
        indented.collect()
    }

    fn size_line(&self, size: &Size, sources: &Sources) -> String {
        let name = match size.name {
            SizeName::Variable(span) => {
                let mut words = sources.text(span).split_whitespace();
                words.next().unwrap_or_default()
            }
            SizeName::Iterations => "the cases",
            SizeName::Rows => "the rows",
            SizeName::Columns => "the columns",
        };
        let Size {
            least, most, limit, ..
        } = size;
        let line = format!(
            "{} went from {least} to {most}, of at most {limit}",
            clip(name)
        );
        match self.obstacle_to(size) {
            Some(obstacle) => format!("{line}; larger ones were held down by {obstacle}"),
            None => line,
        }
    }

    fn answers_line(&self) -> String {
        let mut answers: Vec<&(u64, String)> = self.answers.values().collect();
        if self.count > 1 && answers.len() as u64 == self.count {
            return "all answers differ".into();
        }
        answers.sort_by(|a, b| b.0.cmp(&a.0).then(a.1.cmp(&b.1)));
        let is_one_of_few = answers.len() <= MAX_ANSWERS_SHOWN;
        let common = answers
            .iter()
            .filter(|(count, _)| is_one_of_few || *count > 1);
        let shown = common.take(MAX_ANSWERS_SHOWN);
        let shown: Vec<String> = shown
            .map(|(count, answer)| match &**answer {
                "" => format!("nothing ({})", plural(*count, "time")),
                _ => format!("`{answer}` ({})", plural(*count, "time")),
            })
            .collect();
        match shown.len() {
            1 if is_one_of_few => format!("the only answer is {}", shown[0]),
            1 => format!("the commonest answer is {}", shown[0]),
            _ => format!("the commonest answers are {}", listed(&shown, "and")),
        }
    }
}
