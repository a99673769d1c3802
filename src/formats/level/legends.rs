//! Matches the things of a level with the scene's legends.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use super::names::NameIndex;
use super::typos::{Strays, likely_typos};
use crate::lang::diagnostic::{clip, listed};
use crate::lang::import::{
    Allowance, Bearer, Fault, ImportedBoard, Inventory, Legend, Location, Marking, Matcher,
    Meaning, PropertyValue, Thing,
};

const TEST_STEPS: u64 = 30;

/// The legends that match a thing, by their indexes.
#[derive(Clone, Default)]
pub struct Matches {
    /// Those for zones, fields and portals.
    added: Vec<usize>,
    /// The one that makes it a wall, open ground or a piece.
    main: Option<usize>,
    /// The layers round it that no legend matches, as far out as the nearest name that one does.
    stray_layers: Vec<Rc<(Box<str>, Option<Location>)>>,
    /// Those that have matched an object round it, and so match nothing inside.
    spent: Vec<usize>,
}

impl Matches {
    fn add(&mut self, index: usize, meaning: Meaning) {
        match meaning {
            Meaning::Zone => self.added.push(index),
            Meaning::Wall | Meaning::Open | Meaning::Piece => {
                self.main = self.main.max(Some(index));
            }
        }
    }

    /// Takes in the matches of a stronger name.
    fn override_with(&mut self, inner: Self) {
        if inner.main.is_some() || !inner.added.is_empty() {
            self.stray_layers.clear();
        }
        self.added.extend(inner.added);
        self.main = inner.main.or(self.main);
    }
}

/// What a tile or an object is on the board.
#[derive(Default)]
pub struct Roles {
    pub markings: Vec<Marking>,
    /// The index of its piece's legend.
    pub piece: Option<usize>,
    /// The indexes of its legends for fields and portals.
    pub valued: Vec<usize>,
    /// Whether an `open` legend has won.
    pub is_open: bool,
    /// The indexes of all the legends that have given it these roles.
    pub legends: Vec<usize>,
}

impl Roles {
    /// Whether there is nothing to draw.
    pub fn is_empty(&self) -> bool {
        self.markings.is_empty() && self.piece.is_none() && self.valued.is_empty()
    }
}

pub struct Legends<'a> {
    legends: &'a [Legend<'a>],
    by_name: NameIndex<'a>,
    /// The indexes of those that match by something else.
    others: Vec<usize>,
    /// The names of the properties that they ask for, as the scene spells them.
    property_names: HashSet<&'a str>,
    matched: Vec<bool>,
    /// Where the names that are being looked up stand in the file.
    location: Option<Location>,
    strays: Strays,
    pub inventory: Inventory,
}

impl<'a> Legends<'a> {
    pub fn new(legends: &'a [Legend<'a>], cell_pixels: f64) -> Self {
        let mut others = Vec::new();
        let mut property_names = HashSet::new();
        for (index, legend) in legends.iter().enumerate() {
            if legend.matcher.name().is_none() {
                others.push(index);
            }
            if let Matcher::Property { name, .. } | Matcher::TargetOf(name) = legend.matcher {
                property_names.insert(&**name);
            }
        }
        Self {
            legends,
            by_name: NameIndex::lenient(legends),
            others,
            property_names,
            matched: vec![false; legends.len()],
            location: None,
            strays: Strays::new(),
            inventory: Inventory {
                cell_pixels,
                ..Inventory::default()
            },
        }
    }

    /// Legends that match a name only by its very spelling.
    pub fn exact(legends: &'a [Legend<'a>]) -> Self {
        Self {
            by_name: NameIndex::exact(legends),
            ..Self::new(legends, 1.0)
        }
    }

    /// Says where the names that follow stand in the file, for a report of a typo.
    pub fn locate(&mut self, location: &Location) {
        self.location = Some(location.clone());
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

    /// Takes the level's tilesets, or whatever `noun` numbers its tiles, each with its name and the
    /// end of its IDs. A legend needs `of` if several of them have its tiles.
    pub fn number_tiles_by(
        &mut self,
        sets: Vec<(String, i64)>,
        noun: &str,
        allowance: &Allowance,
    ) -> Result<(), Fault> {
        let (names, ends): (Vec<String>, Vec<i64>) = sets.into_iter().unzip();
        self.number_tiles_where(names, |set, id| id < ends[set], noun, allowance)
    }

    /// As `number_tiles_by`, where `has_tile` tells whether the set at an index has an ID.
    pub fn number_tiles_where(
        &mut self,
        sets: Vec<String>,
        has_tile: impl Fn(usize, i64) -> bool,
        noun: &str,
        allowance: &Allowance,
    ) -> Result<(), Fault> {
        for legend in self.legends {
            let Matcher::Tiles { ids, of: None } = legend.matcher else {
                continue;
            };
            allowance.work(sets.len() as u64)?;
            let id = *ids.start();
            let holders = (0..sets.len()).filter(|&set| has_tile(set, id));
            let names: Vec<_> = holders.take(20).map(|set| clip(&sets[set])).collect();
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
        self.inventory.tile_sets = sets;
        Ok(())
    }

    /// Returns true if a legend matches this name.
    pub fn has_one_for(&self, name: &str, allowance: &Allowance) -> Result<bool, Fault> {
        Ok(!self.by_name.matching(name, allowance)?.is_empty())
    }

    /// The matches of a thing with this name inside one with the matches `outer`. Zones add up; of
    /// `wall`, `open` and a piece, the innermost wins.
    pub fn named(
        &mut self,
        outer: &Matches,
        bearer: Bearer,
        name: Option<&str>,
        allowance: &Allowance,
    ) -> Result<Matches, Fault> {
        self.named_alike(outer, bearer, name.into_iter(), allowance)
    }

    /// As `named`, for names of one strength, such as tags. Among those, the latest legend wins.
    pub fn named_alike<'n>(
        &mut self,
        outer: &Matches,
        bearer: Bearer,
        names: impl Iterator<Item = &'n str>,
        allowance: &Allowance,
    ) -> Result<Matches, Fault> {
        let inherited = outer.added.len() + outer.stray_layers.len() + outer.spent.len();
        allowance.allocate((size_of::<usize>() * inherited) as u64)?;
        let mut matches = outer.clone();
        let mut own = Matches::default();
        for name in names {
            let indexes = self.by_name.matching(name, allowance)?;
            allowance.allocate(size_of_val(&indexes[..]) as u64)?;
            for &index in indexes.iter().filter(|index| !outer.spent.contains(index)) {
                self.matched[index] = true;
                own.add(index, self.legends[index].meaning);
            }
            if !indexes.is_empty() {
                continue;
            }
            self.inventory.add_name(bearer, name);
            // An empty layer `Guards` is no misspelt `Guard`, so a layer waits for its contents.
            if matches!(bearer, Bearer::Layer) {
                let layer = (name.into(), self.location.clone());
                matches.stray_layers.push(Rc::new(layer));
            } else if !self.strays.contains_key(name) {
                self.strays.insert(name.into(), self.location.clone());
            }
        }
        matches.override_with(own);
        Ok(matches)
    }

    /// Adds the legends that match by something else to those by name. Of the two sorts, the latest
    /// written wins.
    pub fn roles(
        &mut self,
        named: &Matches,
        thing: &Thing,
        allowance: &Allowance,
    ) -> Result<Roles, Fault> {
        let mut matches = named.clone();
        allowance.work(TEST_STEPS * self.inventory.add_thing(thing))?;
        for &index in self
            .others
            .iter()
            .filter(|index| !named.spent.contains(index))
        {
            allowance.work(TEST_STEPS * (1 + 2 * thing.properties.depth()))?;
            if self.is_match(self.legends[index].matcher, thing, allowance)? {
                self.matched[index] = true;
                matches.add(index, self.legends[index].meaning);
                matches.stray_layers.clear();
            }
        }
        for layer in &matches.stray_layers {
            let (name, location) = &**layer;
            allowance.work(TEST_STEPS + name.len() as u64)?;
            if !self.strays.contains_key(name) {
                self.strays.insert(name.clone(), location.clone());
            }
        }
        let markings = size_of::<Marking>() * matches.added.len();
        allowance.allocate((size_of::<Roles>() + markings) as u64)?;
        Ok(self.roles_of(matches.added.iter().chain(&matches.main).copied()))
    }

    /// Where the matches of the things inside an object begin. `legend collision` goes on there,
    /// unless the object is open or a piece.
    pub fn inside(&self, named: &Matches, roles: &Roles) -> Matches {
        let mut spent = named.spent.clone();
        let own = roles.legends.iter();
        spent.extend(own.filter(|&&index| !self.is_for_collision(index)));
        if roles.is_open || roles.piece.is_some() {
            let others = self.others.iter();
            spent.extend(others.filter(|&&index| self.is_for_collision(index)));
        }
        spent.sort_unstable();
        spent.dedup();
        Matches {
            spent,
            ..Matches::default()
        }
    }

    /// Those of a tile's roles that hold beyond the tile too, wherever its shapes reach.
    pub fn by_collision(&self, roles: &Roles) -> Roles {
        let holds = |&index: &usize| match self.legends[index].meaning {
            _ if !self.is_for_collision(index) => false,
            Meaning::Zone => roles.legends.contains(&index),
            Meaning::Wall => roles.markings.contains(&Marking::Walls),
            Meaning::Open | Meaning::Piece => false,
        };
        self.roles_of(self.others.iter().copied().filter(holds))
    }

    fn is_for_collision(&self, index: usize) -> bool {
        *self.legends[index].matcher == Matcher::Collision
    }

    fn roles_of(&self, indexes: impl Iterator<Item = usize>) -> Roles {
        let mut roles = Roles::default();
        let mut last_of_group = BTreeMap::new();
        for index in indexes {
            roles.legends.push(index);
            let Legend { meaning, group, .. } = self.legends[index];
            match (meaning, group) {
                (Meaning::Zone, None) => roles.markings.push(Marking::Zone(index)),
                (Meaning::Zone, Some(group)) => {
                    let last = last_of_group.entry(group).or_insert(index);
                    *last = index.max(*last);
                }
                (Meaning::Wall, _) => roles.markings.push(Marking::Walls),
                (Meaning::Open, _) => roles.is_open = true,
                (Meaning::Piece, _) => roles.piece = Some(index),
            }
        }
        roles.valued.extend(last_of_group.into_values());
        roles
    }

    fn is_match(
        &self,
        matcher: &Matcher,
        thing: &Thing,
        allowance: &Allowance,
    ) -> Result<bool, Fault> {
        Ok(match matcher {
            Matcher::Name(_) => false,
            Matcher::Property {
                name,
                value: wanted,
            } => {
                let Some((spelling, value)) = thing.properties.find(name) else {
                    return Ok(false);
                };
                if spelling != name && self.property_names.contains(spelling) {
                    return Ok(false);
                }
                let letters =
                    |item: &PropertyValue| TEST_STEPS + item.text().map_or(0, str::len) as u64;
                allowance.work(value.items().iter().map(letters).sum())?;
                let has = |wanted| value.items().iter().any(|item| item.text() == Some(wanted));
                wanted.as_deref().map_or_else(|| value.is_set(), has)
            }
            Matcher::Tiles { ids, of } => thing.tile.is_some_and(|(set, id)| {
                ids.contains(&id) && of.as_ref().is_none_or(|of| of == set)
            }),
            Matcher::Collision => thing.collides == Some(true),
            Matcher::TargetOf(name) => thing.target_of.contains(&&**name),
        })
    }

    /// Tells the board of the legends that matched nothing, and of what they were likely meant for.
    pub(super) fn report_idle(
        &self,
        board: &mut ImportedBoard,
        allowance: &Allowance,
    ) -> Result<(), Fault> {
        let numbered = self.legends.iter().enumerate();
        let idle: Vec<(usize, &Matcher)> = numbered
            .filter(|&(index, _)| !self.matched[index])
            .map(|(index, legend)| (index, legend.matcher))
            .collect();
        let typos = likely_typos(
            &idle,
            self.legends,
            &self.strays,
            &self.inventory,
            allowance,
        )?;
        board.warnings.extend(typos);
        board.idle = self.inventory.explain(&idle);
        if !self.matched.contains(&true) {
            board.unmatched = Some(self.inventory.nothing_matches(&idle));
        }
        Ok(())
    }
}
