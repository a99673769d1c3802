//! Files that hold several boards.

use std::sync::Arc;

use super::allowance::Allowance;
use super::board::ImportedBoard;
use super::fault::Fault;
use super::request::{File, Request};
use crate::lang::diagnostic::{clip, grouped, listed, nearest, plural};

const MAX_LISTED: usize = 30;

type ReadLevel = dyn Fn(&mut Request) -> Result<ImportedBoard, Fault> + Send + Sync;

/// Finds the levels of a file, in the file's own order.
pub type ListLevels<'a> = dyn Fn(File, &Allowance) -> Result<Vec<Level>, Fault> + 'a;

/// One board of a file. The levels of a file share what has been parsed, so it is parsed once.
#[derive(Clone)]
pub struct Level {
    /// Empty if it has none.
    pub name: String,
    /// Whether the file is this one board, and not a collection that happens to hold one.
    pub is_whole_file: bool,
    read: Arc<ReadLevel>,
}

impl Level {
    pub fn new(
        name: String,
        read: impl Fn(&mut Request) -> Result<ImportedBoard, Fault> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name,
            is_whole_file: false,
            read: Arc::new(read),
        }
    }

    pub fn read(&self, request: &mut Request) -> Result<ImportedBoard, Fault> {
        (self.read)(request)
    }
}

/// What follows `level`.
pub enum Choice {
    Name(String),
    /// A level's number, counted from 1.
    Number(i64),
}

pub fn choose(mut levels: Vec<Level>, choice: Option<&Choice>) -> Result<Level, Fault> {
    let count = plural(levels.len() as u64, "level");
    let positions: Vec<usize> = match choice {
        None => (0..levels.len()).collect(),
        Some(Choice::Name(name)) => (0..levels.len())
            .filter(|&at| levels[at].name == *name)
            .collect(),
        Some(&Choice::Number(number)) => (0..levels.len())
            .filter(|&at| at as i64 + 1 == number)
            .collect(),
    };
    if let [only] = positions[..] {
        return Ok(levels.swap_remove(only));
    }
    let names = || {
        levels
            .iter()
            .map(|level| &*level.name)
            .filter(|name| !name.is_empty())
    };
    let more = names()
        .count()
        .checked_sub(MAX_LISTED + 1)
        .map(|more| format!("{} more", grouped(more as u64 + 1)));
    let quoted: Vec<_> = names()
        .take(MAX_LISTED)
        .map(|name| format!("`{}`", clip(name)))
        .chain(more)
        .collect();
    let listing = if quoted.is_empty() {
        count
    } else {
        format!("{count}: {}", listed(&quoted, "and"))
    };
    let example = names()
        .next()
        .map_or("1".into(), |name| format!("\"{}\"", clip(name)));
    let pick = format!(
        "pick one, as in `level {example}` after the file's name, or take them all with `import each`"
    );
    Err(match choice {
        None => Fault::new(format!("it has {listing}")).help(pick),
        Some(Choice::Number(number)) => {
            Fault::new(format!("it has no level {number}. It has {listing}"))
                .help("levels count from 1")
        }
        Some(Choice::Name(name)) if positions.is_empty() => {
            let near =
                nearest(name, names()).map(|near| format!("did you mean `level \"{near}\"`?"));
            Fault::new(format!(
                "it has no level `{}`. It has {listing}",
                clip(name)
            ))
            .help(near.unwrap_or(pick))
        }
        Some(Choice::Name(name)) => {
            let numbers: Vec<_> = positions
                .iter()
                .take(MAX_LISTED)
                .map(|at| format!("`level {}`", at + 1))
                .collect();
            Fault::new(format!(
                "it has {} called `{}`",
                plural(positions.len() as u64, "level"),
                clip(name)
            ))
            .help(format!(
                "pick one by its number: {}",
                listed(&numbers, "or")
            ))
        }
    })
}

/// Names that tell levels apart. A level without a name of its own goes by its number, and one
/// that is a whole file needs none.
pub fn distinct_names(levels: &[Level]) -> Vec<Option<String>> {
    if matches!(levels, [only] if only.is_whole_file) {
        return vec![None];
    }
    let mut counts = std::collections::HashMap::<&str, usize>::new();
    for level in levels {
        *counts.entry(&level.name).or_default() += 1;
    }
    // A name that is a number could be taken for the number of a level without a name.
    let are_all_named = counts.len() == levels.len() && !counts.contains_key("");
    let is_own = |name: &str| {
        are_all_named || (!name.is_empty() && counts[name] == 1 && name.parse::<usize>().is_err())
    };
    let name = |(number, level): (usize, &Level)| {
        Some(if is_own(&level.name) {
            level.name.clone()
        } else {
            number.to_string()
        })
    };
    (1..).zip(levels).map(name).collect()
}
