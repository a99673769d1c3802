//! Which cases of a file are to be run.

use std::str::FromStr;

use crate::lang::diagnostic::{Diagnostic, SourceId, Span, clip, listed};
use crate::lang::lower::Lowered;
use crate::lang::lower::program::{Action, Scenario};

#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// Which shard this is, counted from 1.
    number: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .map(|(number, count)| (number.trim().parse(), count.trim().parse()));
        match numbers {
            Some((Ok(number), Ok(count))) if (1..=count).contains(&number) => {
                Ok(Self { number, count })
            }
            _ => Err("write it as K/N with K from 1 to N, such as `2/4`"),
        }
    }
}

#[derive(Clone)]
pub struct Selection<'a> {
    pub file: &'a str,
    /// Where the file comes among all the files of the run.
    pub position: usize,
    pub filter: Option<&'a str>,
    pub shard: Option<Shard>,
    /// The one file of `import each` to run.
    pub only: Option<&'a str>,
    /// The only scenarios to run, by their order in the file.
    pub scenarios: Option<Vec<usize>>,
}

impl Selection<'_> {
    /// Whether the shard holds the file's case or turn at `index`. They are dealt out like cards,
    /// which depends on nothing but the files.
    pub(super) fn is_in_shard(&self, index: usize) -> bool {
        let position = self.position + index;
        self.shard
            .is_none_or(|shard| position % shard.count + 1 == shard.number)
    }

    /// `index` counts the file's samples, or its scenarios and then its top level. A case whose
    /// name is not yet known passes the filter.
    pub fn wants(&self, index: usize, name: Option<&str>) -> bool {
        let is_chosen = |chosen: &Vec<usize>| chosen.contains(&index);
        self.is_in_shard(index)
            && self.scenarios.as_ref().is_none_or(is_chosen)
            && name.is_none_or(|name| self.passes_filter(name))
    }

    fn passes_filter(&self, name: &str) -> bool {
        self.filter.is_none_or(|filter| {
            let full_name = format!("{}: {name}", self.file);
            full_name.to_lowercase().contains(&filter.to_lowercase())
        })
    }
}

pub(super) fn scenarios(scene: &Lowered) -> impl Iterator<Item = &Scenario> {
    scene
        .program
        .statements
        .iter()
        .filter_map(|statement| match &statement.action {
            Action::Scenario(scenario) => Some(&**scenario),
            _ => None,
        })
}

/// Whether a span lies in the scene's own text, and not in a file that the scene uses.
pub(super) fn is_own(span: Span) -> bool {
    span.source == SourceId::default()
}

/// The scenarios that hold these lines, by their order in the file.
pub fn scenarios_at(scene: &Lowered, lines: &[usize]) -> Result<Vec<usize>, Diagnostic> {
    let source = scene.sources.get(SourceId::default());
    let extents: Vec<_> = (0..)
        .zip(scenarios(scene))
        .filter(|(_, scenario)| is_own(scenario.extent))
        .map(|(index, Scenario { extent, .. })| {
            (
                index,
                source.place(extent.start as usize).line..=source.place(extent.end as usize).line,
            )
        })
        .collect();
    if let Some(line) = lines
        .iter()
        .find(|line| !extents.iter().any(|(_, extent)| extent.contains(line)))
    {
        let starts: Vec<String> = extents
            .iter()
            .map(|(_, extent)| extent.start().to_string())
            .collect();
        let help = match starts.len() {
            0 => "it has no scenarios; leave the line out".into(),
            1 => format!("its scenario begins at line {}", starts[0]),
            _ => format!(
                "its scenarios begin at lines {}",
                clip(&listed(&starts, "and"))
            ),
        };
        return Err(
            Diagnostic::error(format!("{} has no scenario at line {line}", source.name)).help(help),
        );
    }
    let chosen = extents
        .into_iter()
        .filter(|(_, extent)| lines.iter().any(|line| extent.contains(line)));
    Ok(chosen.map(|(index, _)| index).collect())
}
