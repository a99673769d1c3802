//! Finds the legends that match a name: by its spelling, in another letter case, or with `*`.

use std::collections::HashMap;

use crate::lang::import::{Allowance, Fault, Legend, folded};
use crate::lang::load::matches_wildcards;

const LOOK_UP_STEPS: u64 = 200;
const PATTERN_STEPS: u64 = 60;

/// A legend whose name holds a `*`.
struct Pattern<'a> {
    legend: usize,
    text: &'a str,
    folded: String,
}

/// The legends that match by name, as their indexes.
#[derive(Default)]
pub struct NameIndex<'a> {
    by_spelling: HashMap<&'a str, Vec<usize>>,
    by_folded: HashMap<String, Vec<usize>>,
    patterns: Vec<Pattern<'a>>,
}

fn names<'a>(legends: &'a [Legend]) -> impl Iterator<Item = (usize, &'a str)> {
    let numbered = legends.iter().enumerate();
    numbered.filter_map(|(index, legend)| Some((index, legend.matcher.name()?)))
}

impl<'a> NameIndex<'a> {
    /// An index in which letter case counts, and `*` is a character like any other.
    pub fn exact(legends: &'a [Legend]) -> Self {
        let mut index = Self::default();
        for (legend, name) in names(legends) {
            index.by_spelling.entry(name).or_default().push(legend);
        }
        index
    }

    pub fn lenient(legends: &'a [Legend]) -> Self {
        let mut index = Self::default();
        for (legend, text) in names(legends) {
            match folded(text) {
                Some(folded) if text.contains('*') => index.patterns.push(Pattern {
                    legend,
                    text,
                    folded,
                }),
                folded => {
                    index.by_spelling.entry(text).or_default().push(legend);
                    if let Some(folded) = folded {
                        index.by_folded.entry(folded).or_default().push(legend);
                    }
                }
            }
        }
        index
    }

    /// The oldest comes first.
    pub fn matching(&self, name: &str, allowance: &Allowance) -> Result<Vec<usize>, Fault> {
        let letters = name.len() as u64;
        let pattern_steps = (PATTERN_STEPS + 2 * letters) * self.patterns.len() as u64;
        allowance.work(LOOK_UP_STEPS + 8 * letters + pattern_steps)?;
        let folded = name.to_lowercase();
        let spelt = self.by_spelling.get(name);
        let mut found = spelt
            .or_else(|| self.by_folded.get(&folded))
            .cloned()
            .unwrap_or_default();
        let (exact, others): (Vec<_>, Vec<_>) = self
            .patterns
            .iter()
            .partition(|pattern| matches_wildcards(pattern.text, name));
        found.extend(exact.iter().map(|pattern| pattern.legend));
        if spelt.is_none() {
            for pattern in others {
                if matches_wildcards(&pattern.folded, &folded) {
                    allowance.work(PATTERN_STEPS * exact.len() as u64)?;
                    if exact.iter().all(|twin| twin.folded != pattern.folded) {
                        found.push(pattern.legend);
                    }
                }
            }
        }
        found.sort_unstable();
        Ok(found)
    }
}
