//! Files that hold several boards.

use super::allowance::Allowance;
use super::board::ImportedBoard;
use super::fault::Fault;
use super::format::CollectionFormat;
use super::request::{File, Request};
use super::{factorio, ldtk};
use crate::lang::diagnostic::{clip, grouped, listed, nearest, plural};

const MAX_LISTED: usize = 30;

/// One board of a file. It shares what has been parsed with the others, so reading them all parses the file once.
#[derive(Clone)]
pub struct Level {
    /// Empty if it has none.
    pub name: String,
    content: Content,
}

#[derive(Clone)]
enum Content {
    Ldtk(ldtk::Level),
    Factorio(factorio::Blueprint),
}

/// The boards of a file, in its own order. There is at least one.
pub fn levels(
    format: CollectionFormat,
    file: File,
    allowance: &Allowance,
) -> Result<Vec<Level>, Fault> {
    Ok(match format {
        CollectionFormat::Factorio => {
            let pages = factorio::blueprints(file, allowance)?.into_iter();
            pages
                .map(|(name, page)| Level {
                    name,
                    content: Content::Factorio(page),
                })
                .collect()
        }
        CollectionFormat::Ldtk => {
            let levels = ldtk::levels(file, allowance)?.into_iter();
            levels
                .map(|(name, level)| Level {
                    name,
                    content: Content::Ldtk(level),
                })
                .collect()
        }
    })
}

impl Level {
    pub fn read(&self, request: &mut Request) -> Result<ImportedBoard, Fault> {
        match &self.content {
            Content::Factorio(blueprint) => factorio::read(blueprint, request),
            Content::Ldtk(level) => ldtk::read(level, request),
        }
    }
}

/// What follows `level`.
pub enum Choice {
    Name(String),
    /// It counts from 1.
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

/// Names that tell levels apart. A level without a name of its own goes by its number, and a blueprint that is
/// in no book needs none.
pub fn distinct_names(levels: &[Level]) -> Vec<Option<String>> {
    if matches!(levels, [Level { content: Content::Factorio(alone), .. }] if !alone.is_in_book) {
        return vec![None];
    }
    let mut counts = std::collections::HashMap::<&str, usize>::new();
    levels
        .iter()
        .for_each(|level| *counts.entry(&level.name).or_default() += 1);
    let is_own =
        |name: &str| !name.is_empty() && counts[name] == 1 && name.parse::<usize>().is_err();
    let name = |(number, level): (usize, &Level)| {
        Some(if is_own(&level.name) {
            level.name.clone()
        } else {
            number.to_string()
        })
    };
    (1..).zip(levels).map(name).collect()
}
