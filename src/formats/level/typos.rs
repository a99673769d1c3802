//! Finds what a level has that no legend matches, but that is a likely typo of an idle legend.
//!
//! This depends on one level alone, so it is the same in a shard as in a whole run.

use std::collections::{BTreeMap, HashSet};

use crate::formats::starter::quoted;
use crate::lang::diagnostic::clip;
use crate::lang::import::{
    Allowance, Fault, Inventory, Legend, Location, Matcher, folded, is_likely_typo,
};

const COMPARISON_STEPS: u64 = 400;

/// The names that no legend matches, each with the first place where it stands.
pub type Strays = BTreeMap<Box<str>, Option<Location>>;

/// An omission for each such name, property or value. `idle` are the legends that match nothing.
pub fn likely_typos(
    idle: &[(usize, &Matcher)],
    legends: &[Legend],
    strays: &Strays,
    inventory: &Inventory,
    allowance: &Allowance,
) -> Result<Vec<Fault>, Fault> {
    let mut search = TypoSearch {
        inventory,
        allowance,
        settled: legends
            .iter()
            .flat_map(|legend| terms(legend.matcher))
            .collect(),
        found: Vec::new(),
    };
    let mut seen = HashSet::new();
    for &(_, matcher) in idle.iter().filter(|(_, matcher)| seen.insert(*matcher)) {
        match matcher {
            Matcher::Name(name) if !name.contains('*') => search.among_names(name, strays)?,
            Matcher::Property { name, value } => search.among_properties(name, value.as_deref())?,
            Matcher::TargetOf(name) => search.among_properties(name, None)?,
            Matcher::Tiles { of: Some(set), .. } => search.among_tile_sets(set)?,
            Matcher::Name(_) | Matcher::Tiles { .. } | Matcher::Collision => {}
        }
    }
    Ok(search.found)
}

/// Something that a legend can speak of.
#[derive(PartialEq, Eq, Hash)]
enum Term<'a> {
    Name(&'a str),
    Property(String),
    Value(String, &'a str),
    TileSet(&'a str),
}

fn property_key(name: &str) -> String {
    folded(name).unwrap_or_else(|| name.into())
}

fn terms(matcher: &Matcher) -> Vec<Term<'_>> {
    match matcher {
        Matcher::Property {
            name,
            value: Some(value),
        } => vec![
            Term::Property(property_key(name)),
            Term::Value(property_key(name), value),
        ],
        Matcher::Property { name, .. } | Matcher::TargetOf(name) => {
            vec![Term::Property(property_key(name))]
        }
        Matcher::Tiles { of: Some(set), .. } => vec![Term::TileSet(set)],
        Matcher::Name(_) | Matcher::Tiles { .. } | Matcher::Collision => Vec::new(),
    }
}

struct TypoSearch<'a> {
    inventory: &'a Inventory,
    allowance: &'a Allowance<'a>,
    /// What has a legend, or has been reported.
    settled: HashSet<Term<'a>>,
    found: Vec<Fault>,
}

impl<'a> TypoSearch<'a> {
    fn pay_for(&self, comparisons: usize) -> Result<(), Fault> {
        self.allowance.work(COMPARISON_STEPS * comparisons as u64)
    }

    fn among_names(&mut self, meant: &str, strays: &'a Strays) -> Result<(), Fault> {
        self.pay_for(strays.len())?;
        for (name, location) in strays {
            if is_likely_typo(meant, name) && self.settled.insert(Term::Name(name)) {
                self.found.push(Fault {
                    location: location.clone(),
                    ..typo("name", name, meant, &quoted(name))
                });
            }
        }
        Ok(())
    }

    fn among_properties(&mut self, meant: &str, meant_value: Option<&str>) -> Result<(), Fault> {
        let properties = &self.inventory.properties;
        self.pay_for(properties.len())?;
        let key = property_key(meant);
        for (name, values) in properties {
            let matcher = format!("property {}", quoted(name));
            if property_key(name) != key {
                if is_likely_typo(meant, name)
                    && self.settled.insert(Term::Property(property_key(name)))
                {
                    self.found.push(typo("property", name, meant, &matcher));
                }
                continue;
            }
            let Some(meant) = meant_value else { continue };
            self.pay_for(values.len())?;
            for value in values {
                if is_misspelt_value(meant, value)
                    && self.settled.insert(Term::Value(key.clone(), value))
                {
                    let matcher = format!("{matcher} = {}", quoted(value));
                    self.found.push(typo("value", value, meant, &matcher));
                }
            }
        }
        Ok(())
    }

    fn among_tile_sets(&mut self, meant: &str) -> Result<(), Fault> {
        if self.inventory.tile_sets.iter().any(|set| set == meant) {
            return Ok(());
        }
        self.pay_for(self.inventory.tiles.len())?;
        for (set, ids) in &self.inventory.tiles {
            if let Some(id) = ids.first()
                && !differ_in_digits(meant, set)
                && is_likely_typo(meant, set)
                && self.settled.insert(Term::TileSet(set))
            {
                let matcher = format!("tile {id} of {}", quoted(set));
                self.found.push(typo("set of tiles", set, meant, &matcher));
            }
        }
        Ok(())
    }
}

/// One number is no typo of another, but `1.0` does not match `1`.
fn is_misspelt_value(meant: &str, value: &str) -> bool {
    match (meant.parse::<f64>(), value.parse::<f64>()) {
        (Ok(first), Ok(second)) => first == second && meant != value,
        _ => !differ_in_digits(meant, value) && is_likely_typo(meant, value),
    }
}

/// Files are often numbered from the second on, as `cave` and `cave2` are.
fn differ_in_digits(first: &str, second: &str) -> bool {
    !first
        .matches(char::is_numeric)
        .eq(second.matches(char::is_numeric))
}

/// `matcher` is what follows `legend` to match the thing as it is spelt.
fn typo(sort: &str, found: &str, meant: &str, matcher: &str) -> Fault {
    let [found, meant] = [found, meant].map(clip);
    let message = format!("no legend matches the {sort} `{found}`, and nothing here has `{meant}`");
    Fault::omission(message).help(format!(
        "spell both alike; or if they are different things, add `legend {matcher} zone ignored`"
    ))
}
