//! Matches the things of a level with the scene's legends.

use std::collections::HashMap;

use crate::lang::diagnostic::{clip, listed};
use crate::lang::import::{
    Allowance, Bearer, Fault, IdleLegend, Inventory, Legend, Marking, Matcher, Meaning,
    PropertyValue, Thing,
};

const LOOK_UP_STEPS: u64 = 200;
const TEST_STEPS: u64 = 30;

/// The legends that match a thing, by their indexes.
#[derive(Clone, Default)]
pub struct Matches {
    zones: Vec<usize>,
    /// The one that makes it a wall, open ground or a piece.
    main: Option<usize>,
}

/// What a tile or an object is on the board.
#[derive(Default)]
pub struct Roles {
    pub markings: Vec<Marking>,
    /// The index of its piece's legend.
    pub piece: Option<usize>,
}

impl Roles {
    pub fn is_empty(&self) -> bool {
        self.markings.is_empty() && self.piece.is_none()
    }
}

pub struct Legends<'a> {
    legends: &'a [Legend<'a>],
    by_name: HashMap<&'a str, Vec<usize>>,
    /// The indexes of those that match by something else.
    others: Vec<usize>,
    matched: Vec<bool>,
    pub inventory: Inventory,
}

impl<'a> Legends<'a> {
    pub fn new(legends: &'a [Legend<'a>], cell_pixels: f64) -> Self {
        let (mut by_name, mut others) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for (index, legend) in legends.iter().enumerate() {
            legend
                .matcher
                .name()
                .map_or(&mut others, |name| by_name.entry(name).or_default())
                .push(index);
        }
        Self {
            legends,
            by_name,
            others,
            matched: vec![false; legends.len()],
            inventory: Inventory {
                cell_pixels,
                ..Inventory::default()
            },
        }
    }

    /// The names of the properties that `legend target of` follows.
    pub fn pointer_names(&self) -> Vec<&'a str> {
        let name = |legend: &Legend<'a>| {
            if let Matcher::TargetOf(name) = legend.matcher {
                Some(&**name)
            } else {
                None
            }
        };
        let mut names: Vec<_> = self.legends.iter().filter_map(name).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Takes the level's tilesets, or whatever `noun` numbers its tiles, each with its name and the end of its IDs. A
    /// legend needs `of` if several of them have its tiles.
    pub fn number_tiles_by(
        &mut self,
        sets: Vec<(String, i64)>,
        noun: &str,
        allowance: &Allowance,
    ) -> Result<(), Fault> {
        for legend in self.legends {
            let Matcher::Tiles { ids, of: None } = legend.matcher else {
                continue;
            };
            allowance.work(sets.len() as u64)?;
            let id = *ids.start();
            let names: Vec<_> = sets
                .iter()
                .filter(|(_, end)| id < *end)
                .take(20)
                .map(|(name, _)| clip(name))
                .collect();
            if let [first, _, ..] = &names[..] {
                let quoted: Vec<_> = names.iter().map(|name| format!("`{name}`")).collect();
                let message = format!(
                    "`legend tile {id}` could mean any of its {noun}s {}",
                    listed(&quoted, "and")
                );
                return Err(Fault::new(message)
                    .help(format!("name one, as in `legend tile {id} of \"{first}\"`")));
            }
        }
        self.inventory.tile_sets = sets.into_iter().map(|(name, _)| name).collect();
        Ok(())
    }

    /// The matches of a thing with this name inside one with the matches `outer`. Zones add up; of `wall`, `open` and a
    /// piece, the innermost wins.
    pub fn named(
        &mut self,
        outer: &Matches,
        bearer: Bearer,
        name: Option<&str>,
        allowance: &Allowance,
    ) -> Result<Matches, Fault> {
        allowance.allocate(size_of_val(&outer.zones[..]) as u64)?;
        let mut matches = outer.clone();
        let Some(name) = name else { return Ok(matches) };
        allowance.work(LOOK_UP_STEPS + 4 * name.len() as u64)?;
        let Some(indexes) = self.by_name.get(name) else {
            self.inventory.add_name(bearer, name);
            return Ok(matches);
        };
        allowance.allocate(size_of_val(&indexes[..]) as u64)?;
        for &index in indexes {
            self.matched[index] = true;
            match self.legends[index].meaning {
                Meaning::Zone => matches.zones.push(index),
                Meaning::Wall | Meaning::Open | Meaning::Piece => matches.main = Some(index),
            }
        }
        Ok(matches)
    }

    /// As `named`, for names of one strength, such as tags. Among those, the latest legend wins.
    pub fn named_alike<'n>(
        &mut self,
        outer: &Matches,
        bearer: Bearer,
        names: impl Iterator<Item = &'n str>,
        allowance: &Allowance,
    ) -> Result<Matches, Fault> {
        let (mut zones, mut main) = (outer.zones.clone(), None);
        for name in names {
            let own = self.named(&Matches::default(), bearer, Some(name), allowance)?;
            zones.extend(own.zones);
            main = main.max(own.main);
        }
        Ok(Matches {
            zones,
            main: main.or(outer.main),
        })
    }

    /// Adds the legends that match by something else to those by name. Of the two sorts, the latest written wins.
    pub fn roles(
        &mut self,
        named: &Matches,
        thing: &Thing,
        allowance: &Allowance,
    ) -> Result<Roles, Fault> {
        let Matches {
            mut zones,
            mut main,
        } = named.clone();
        allowance.work(TEST_STEPS * self.inventory.add_thing(thing))?;
        for &index in &self.others {
            allowance.work(TEST_STEPS * (1 + thing.properties.depth()))?;
            if is_match(self.legends[index].matcher, thing, allowance)? {
                self.matched[index] = true;
                match self.legends[index].meaning {
                    Meaning::Zone => zones.push(index),
                    Meaning::Wall | Meaning::Open | Meaning::Piece => main = main.max(Some(index)),
                }
            }
        }
        allowance.allocate((size_of::<Roles>() + size_of::<Marking>() * zones.len()) as u64)?;
        let main_if = |meaning| main.filter(|&index| self.legends[index].meaning == meaning);
        let walls = main_if(Meaning::Wall).map(|_| Marking::Walls);
        Ok(Roles {
            markings: zones.into_iter().map(Marking::Zone).chain(walls).collect(),
            piece: main_if(Meaning::Piece),
        })
    }

    /// The legends that matched nothing, or an error if all are such.
    pub fn finish(&self) -> Result<Vec<IdleLegend>, Fault> {
        let idle = self
            .legends
            .iter()
            .enumerate()
            .filter(|&(index, _)| !self.matched[index]);
        let idle = self
            .inventory
            .explain(idle.map(|(index, legend)| (index, legend.matcher)));
        if self.matched.contains(&true) {
            Ok(idle)
        } else {
            Err(self.inventory.nothing_matches(idle))
        }
    }
}

fn is_match(matcher: &Matcher, thing: &Thing, allowance: &Allowance) -> Result<bool, Fault> {
    Ok(match matcher {
        Matcher::Name(_) => false,
        Matcher::Property {
            name,
            value: wanted,
        } => {
            let Some(value) = thing.properties.get(name) else {
                return Ok(false);
            };
            let letters =
                |item: &PropertyValue| TEST_STEPS + item.text().map_or(0, str::len) as u64;
            allowance.work(value.items().iter().map(letters).sum())?;
            let has = |wanted: &str| value.items().iter().any(|item| item.text() == Some(wanted));
            wanted.as_deref().map_or_else(|| value.is_set(), has)
        }
        Matcher::Tiles { ids, of } => thing
            .tile
            .is_some_and(|(set, id)| ids.contains(&id) && of.as_ref().is_none_or(|of| of == set)),
        Matcher::Collision => thing.collides == Some(true),
        Matcher::TargetOf(name) => thing.target_of.contains(&&**name),
    })
}
