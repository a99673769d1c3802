//! Says why a legend matches nothing. A wall that is missing for such a reason would otherwise
//! let a level pass.

use std::collections::BTreeSet;

use crate::lang::diagnostic::{clip, grouped, listed, nearest, printable};
use crate::lang::import::{Bearer, Fault, IdleLegend, Inventory, Matcher};

const MAX_LISTED: usize = 40;
/// How many legends get a hint, and how many names are searched for one.
const MAX_COMPARED: usize = 300;

fn some_of(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items
        .len()
        .checked_sub(MAX_LISTED + 1)
        .map(|more| format!("{} more", grouped(more as u64 + 1)));
    listed(
        &items.take(MAX_LISTED).chain(more).collect::<Vec<_>>(),
        "and",
    )
}

/// Such as `3` and `5..9`, as a legend writes them.
fn runs(ids: &BTreeSet<i64>) -> impl ExactSizeIterator<Item = String> {
    let ids: Vec<i64> = ids.iter().copied().collect();
    let spelled = |run: &[i64]| {
        if let [first, _, .., last] = run {
            vec![format!("{first}..{last}")]
        } else {
            run.iter().map(i64::to_string).collect()
        }
    };
    ids.chunk_by(|a, b| a + 1 == *b)
        .flat_map(spelled)
        .collect::<Vec<_>>()
        .into_iter()
}

fn quoted(name: &(impl AsRef<str> + ?Sized)) -> String {
    format!("`{}`", printable(&clip(name.as_ref())))
}

fn near<'a>(word: &str, names: impl Iterator<Item = &'a Box<str>>) -> Option<&'a str> {
    nearest(word, names.map(|name| &**name).take(MAX_COMPARED))
}

impl Inventory {
    /// Levels may share their legends, so only one that is of the wrong sort gets a warning.
    pub(super) fn explain(&self, idle: &[(usize, &Matcher)]) -> Vec<IdleLegend> {
        let mut explained = Vec::new();
        for &(index, matcher) in idle {
            let mut warning = None;
            if explained.len() < MAX_COMPARED {
                warning = self.wrong_sort(matcher);
            }
            explained.push(IdleLegend { index, warning });
        }
        explained
    }

    /// An omission, if a legend of another sort would match what this one asks for.
    fn wrong_sort(&self, matcher: &Matcher) -> Option<Fault> {
        let (lack, better) = match matcher {
            Matcher::Name(name) => (
                format!("the name `{}`", clip(name)),
                self.by_other_means(name)?,
            ),
            Matcher::Property { name, .. }
                if !self.properties.contains_key(&**name)
                    && self.names.iter().any(|names| names.contains(&**name)) =>
            {
                (
                    format!("the property `{}`", clip(name)),
                    format!("\"{name}\""),
                )
            }
            Matcher::Collision if self.has_collision_shapes => {
                let warning = Fault::omission(
                    "its tiles have collision shapes, but none holds the centre of a cell or an \
                     image",
                );
                return Some(warning.help(
                    "a cell is wholly wall or wholly open, so match those tiles with `legend \
                     tile`, in place of `legend collision`",
                ));
            }
            Matcher::Property { .. }
            | Matcher::TargetOf(_)
            | Matcher::Tiles { .. }
            | Matcher::Collision => return None,
        };
        let warning = Fault::omission(format!("nothing in it has {lack}"));
        Some(warning.help(format!(
            "did you mean `legend {better}`? If not, delete that legend"
        )))
    }

    /// What would follow `legend` to match the most similar thing that the level has.
    fn nearest_matcher(&self, matcher: &Matcher) -> Option<String> {
        Some(match matcher {
            Matcher::Name(name) => format!("\"{}\"", near(name, self.names.iter().flatten())?),
            Matcher::Property { name, value } => match (self.properties.get(&**name), value) {
                (Some(values), Some(value)) => {
                    format!("property \"{name}\" = \"{}\"", near(value, values.iter())?)
                }
                (Some(_), None) => return None,
                (None, _) => format!("property \"{}\"", near(name, self.properties.keys())?),
            },
            Matcher::TargetOf(name) => {
                let near = near(name, self.properties.keys()).filter(|near| near != name)?;
                format!("target of \"{near}\"")
            }
            Matcher::Tiles { ids, of: Some(set) } if !self.tile_sets.contains(set) => {
                format!(
                    "tile {} of \"{}\"",
                    ids.start(),
                    near(set, self.tiles.keys())?
                )
            }
            Matcher::Tiles { .. } | Matcher::Collision => return None,
        })
    }

    fn hint(&self, matcher: &Matcher) -> Option<String> {
        if let Some(warning) = self.wrong_sort(matcher) {
            return warning.help;
        }
        let better = self.nearest_matcher(matcher)?;
        Some(format!("did you mean `legend {better}`?"))
    }

    /// The legend that would match a name as a property, as a property's value or as a tile's
    /// number.
    fn by_other_means(&self, name: &str) -> Option<String> {
        if self.properties.contains_key(name) {
            return Some(format!("property \"{name}\""));
        }
        if let Ok(id) = name.parse::<i64>() {
            // The file counts from 1 and the editor from 0, and either number may have been copied.
            let holding = |id: i64| {
                self.tiles
                    .iter()
                    .find(|(_, ids)| ids.contains(&id))
                    .map(|(set, _)| (set, id))
            };
            return holding(id)
                .or_else(|| holding(id.checked_sub(1)?))
                .map(|(set, id)| self.tile_legend(set, id));
        }
        // A legend of one character is most likely for a drawn map.
        name.chars().nth(1)?;
        let mut properties = self.properties.iter().take(MAX_COMPARED);
        let (holder, _) = properties.find(|(_, values)| values.contains(name))?;
        Some(format!("property \"{holder}\" = \"{name}\""))
    }

    fn tile_legend(&self, set: &str, id: i64) -> String {
        if self.tile_sets.len() > 1 {
            format!("tile {id} of \"{set}\"")
        } else {
            format!("tile {id}")
        }
    }

    pub(super) fn nothing_matches(&self, idle: &[(usize, &Matcher)]) -> Fault {
        let by_name = self
            .names
            .iter()
            .flatten()
            .next()
            .map(|name| format!("\"{}\"", clip(name)));
        let by_property = || {
            self.properties
                .keys()
                .next()
                .map(|name| format!("property \"{name}\""))
        };
        let by_tile = || {
            self.tiles
                .iter()
                .next()
                .and_then(|(set, ids)| Some(self.tile_legend(set, *ids.first()?)))
        };
        let Some(example) = by_name.or_else(by_property).or_else(by_tile) else {
            return Fault::new("no legend matches, since nothing in it has a name")
                .help("name its layers in the editor");
        };
        let mut compared = idle.iter().take(MAX_COMPARED);
        let help = compared.find_map(|(_, matcher)| self.hint(matcher));
        Fault::new(format!(
            "no legend matches a name in it. It has {}",
            self.listing()
        ))
        .help(help.unwrap_or_else(|| {
            format!("give one a meaning above the `import`, as in `legend {example} wall`")
        }))
    }

    fn listing(&self) -> String {
        let names = Bearer::ALL
            .map(Bearer::plural)
            .into_iter()
            .zip(&self.names)
            .filter(|(_, names)| !names.is_empty());
        let names = names
            .map(|(bearers, names)| format!("the {bearers} {}", some_of(names.iter().map(quoted))));
        let properties = (!self.properties.is_empty()).then(|| {
            format!(
                "the properties {}",
                some_of(self.properties.keys().map(quoted))
            )
        });
        let tiles = self.tiles.iter().take(MAX_LISTED).map(|(set, ids)| {
            let of = if set.is_empty() {
                String::new()
            } else {
                format!(" of {}", quoted(set))
            };
            format!("the tiles {}{of}", some_of(runs(ids)))
        });
        names
            .chain(properties)
            .chain(tiles)
            .collect::<Vec<_>>()
            .join("; ")
    }
}
