//! Finds the properties by which objects name other levels, and where they land in those.

use std::collections::BTreeSet;
use std::path::Path;

use super::survey::Survey;
use crate::formats::starter::roles::{is_among, words};
use crate::formats::starter::{Subject, is_writable, quoted};
use crate::lang::import::Bearer;

const LANDING_WORDS: &str = "dest destination target to warp spawn tele teleport next new entry";
/// A level and its music may well share a name.
const ASSET_WORDS: &str = "music soundtrack sound song image sprite minimap background name title";

type Values = BTreeSet<Box<str>>;

fn properties(survey: &Survey) -> impl Iterator<Item = (&str, &Values)> {
    let properties = survey.inventory.properties.iter();
    properties.map(|(name, values)| (&**name, values))
}

fn stem(name: &str) -> String {
    let stem = Path::new(name).file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}

/// The legend for the portals, with a heading. It is empty if no object seems to be a portal.
pub fn legend(survey: &Survey, subject: &Subject) -> String {
    let Some(level) = level_property(survey, subject) else {
        return String::new();
    };
    let name = quoted(level);
    let heading = format!("\n# Objects with the property {name} lead to other levels.");
    let landing = landing_cell(survey, level).or_else(|| landing_object(survey, level));
    let line = |landing: &str| format!("legend property {name} portal to {landing} in its {name}");
    match landing {
        Some(landing) if subject.is_pattern() || survey.levels > 1 => {
            format!("{heading}\n{}\n", line(&landing))
        }
        Some(landing) => {
            format!(
                "{heading} To check them, `import each` level.\n# {}\n",
                line(&landing)
            )
        }
        None => {
            let line = line("object its \"to\" else \"start\"");
            format!("{heading} Say where they land.\n# {line}\n")
        }
    }
}

/// The property that has the most values that name a level, if a fair part of them do.
fn level_property<'a>(survey: &'a Survey, subject: &Subject) -> Option<&'a str> {
    let mut levels = survey.level_names.clone();
    levels.extend(
        subject
            .files
            .iter()
            .map(|path| stem(&path.to_string_lossy())),
    );
    if !subject.is_pattern() {
        let beside = subject.host.files.list(&subject.path.with_file_name(""));
        let beside = beside.into_iter().flatten().map(|entry| entry.name);
        let alike = beside.filter(|name| Path::new(name).extension() == subject.path.extension());
        levels.extend(alike.map(|name| stem(&name.to_string_lossy())));
    }
    levels.remove("");
    let score = |(name, values): (&'a str, &Values)| {
        let words = words(name);
        let has = |known| words.iter().any(|word| is_among(known, word));
        let says_level = has("map level room scene stage area");
        // A number is the name of a level by chance, unless the property says that it is one.
        let names_level = |value: &str| {
            let ending = Path::new(value).extension();
            ending.is_none_or(|ending| Some(ending) == subject.path.extension())
                && levels.contains(&stem(value))
                && (says_level || value.parse::<f64>().is_err())
        };
        let count = values.iter().filter(|value| names_level(value)).count();
        let is_fair = 2 * count >= values.len().max(1);
        let is_asset = has(ASSET_WORDS) && !says_level;
        (is_fair && !is_asset && is_writable(name)).then_some((count, name))
    };
    let best = properties(survey).filter_map(score).max();
    best.map(|(_, name)| name)
}

/// Such as `(its "dest_x", its "dest_y")`.
fn landing_cell(survey: &Survey, level: &str) -> Option<String> {
    let level_words = words(level);
    let find = |axis: &str| {
        let rank = |(name, values): (&str, &Values)| {
            let mut words = words(name);
            let position = words.iter().position(|word| word == axis)?;
            words.remove(position);
            let rank = match words.first() {
                None => 0,
                Some(word) if level_words.contains(word) => 2,
                Some(word) => is_among(LANDING_WORDS, word).then_some(1)?,
            };
            let numbers = values.iter().filter_map(|value| value.parse::<f64>().ok());
            let far = numbers
                .filter(|&number| number >= survey.longest_side.into())
                .count();
            is_writable(name).then(|| (rank, quoted(name), 4 * far > values.len()))
        };
        properties(survey).filter_map(rank).max()
    };
    let [(_, x, x_is_far), (_, y, y_is_far)] = [find("x")?, find("y")?];
    if !x_is_far && !y_is_far {
        return Some(format!("(its {x}, its {y})"));
    }
    let side = survey.inventory.cell_pixels.round();
    let in_cells = |name: &str| format!("(its {name} - its {name} % {side}) / {side}");
    Some(format!("({}, {})", in_cells(&x), in_cells(&y)))
}

/// Such as `object its "to"`.
fn landing_object(survey: &Survey, level: &str) -> Option<String> {
    let inventory = &survey.inventory;
    let objects = &inventory.names[Bearer::Object as usize];
    let score = |(name, values): (&str, &Values)| {
        let count = values.intersection(objects).count();
        let says_landing = words(name).iter().any(|word| is_among(LANDING_WORDS, word));
        let is_fair = 2 * count >= values.len().max(1);
        (is_fair && name != level && is_writable(name)).then(|| (says_landing, count, quoted(name)))
    };
    let (.., name) = properties(survey).filter_map(score).max()?;
    let mut usual = ["main", "default", "start", "spawn"].into_iter();
    Some(match usual.find(|name| objects.contains(*name)) {
        Some(default) => format!("object its {name} else \"{default}\""),
        None => format!("object its {name}"),
    })
}
