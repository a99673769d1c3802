//! What a level holds that a legend could match.

use std::collections::{BTreeMap, BTreeSet};

use super::properties::Properties;
use crate::lang::diagnostic::clip;

/// The most properties that are noted of one thing, and the most values of one property.
const MAX_PROPERTIES: usize = 300;
const MAX_VALUES: usize = 300;

/// What bears a name.
#[derive(Clone, Copy)]
pub enum Bearer {
    Layer,
    Class,
    Object,
    Entity,
    Value,
    Tag,
}

impl Bearer {
    pub const ALL: [Self; 6] = [
        Self::Layer,
        Self::Class,
        Self::Object,
        Self::Entity,
        Self::Value,
        Self::Tag,
    ];

    pub fn plural(self) -> &'static str {
        match self {
            Self::Layer => "layers",
            Self::Class => "classes",
            Self::Object => "objects",
            Self::Entity => "entities",
            Self::Value => "values",
            Self::Tag => "tags",
        }
    }
}

/// All that legends can match of a tile or an object, besides its names.
pub struct Thing<'a> {
    pub properties: &'a Properties,
    /// The name of the tileset or layer that numbers it, and its ID there.
    pub tile: Option<(&'a str, i64)>,
    /// Whether its collision shapes hold its centre, if it has any.
    pub collides: Option<bool>,
    /// The names of the properties that point at it.
    pub target_of: &'a [&'a str],
}

type Names = BTreeSet<Box<str>>;

#[derive(Clone, Default)]
pub struct Inventory {
    /// For each `Bearer`, the names that no legend matches.
    pub names: [Names; Bearer::ALL.len()],
    /// Each property's name, with some of its values.
    pub properties: BTreeMap<Box<str>, Names>,
    /// The IDs in use, for each tileset.
    pub tiles: BTreeMap<Box<str>, BTreeSet<i64>>,
    pub tile_sets: Vec<String>,
    pub has_collision_shapes: bool,
    /// The side of a cell.
    pub cell_pixels: f64,
    /// How each value of a plain grid is used.
    pub values: BTreeMap<Box<str>, ValueUse>,
}

#[derive(Clone, Copy, Default)]
pub struct ValueUse {
    pub cells: u64,
    /// How many of those lie on the edge of the board.
    pub on_edge: u64,
    /// How many levels have the value, and how many have it exactly once.
    pub levels: u64,
    pub levels_with_one: u64,
    /// The sum over the levels of the x of its first cell.
    pub first_columns: u64,
}

fn entry<'a, T: Default>(map: &'a mut BTreeMap<Box<str>, T>, key: &str) -> &'a mut T {
    map.entry(key.into()).or_default()
}

impl Inventory {
    pub fn add_name(&mut self, bearer: Bearer, name: &str) {
        if !self.names[bearer as usize].contains(name) {
            self.names[bearer as usize].insert(name.into());
        }
    }

    /// Gives how many entries it has looked up.
    pub fn add_thing(&mut self, thing: &Thing) -> u64 {
        self.has_collision_shapes |= thing.collides.is_some();
        let mut looked_up = 1;
        for name in thing.properties.names().take(MAX_PROPERTIES) {
            let values = entry(&mut self.properties, &clip(name));
            let items = thing
                .properties
                .get(name)
                .into_iter()
                .flat_map(|value| value.items());
            let room = MAX_VALUES.saturating_sub(values.len());
            values.extend(
                items
                    .take(room)
                    .filter_map(|item| Some(clip(item.text()?).into())),
            );
            looked_up += 8 + thing.properties.depth();
        }
        if let Some((set, id)) = thing.tile {
            entry(&mut self.tiles, &clip(set)).insert(id);
        }
        looked_up
    }

    /// Adds what another level of the same project holds.
    pub fn absorb(&mut self, other: Self) {
        for (own, names) in self.names.iter_mut().zip(other.names) {
            own.extend(names);
        }
        for (name, values) in other.properties {
            entry(&mut self.properties, &name).extend(values);
        }
        for (set, ids) in other.tiles {
            entry(&mut self.tiles, &set).extend(ids);
        }
        for (value, used) in other.values {
            let own = entry(&mut self.values, &value);
            own.cells += used.cells;
            own.on_edge += used.on_edge;
            own.levels += used.levels;
            own.levels_with_one += used.levels_with_one;
            own.first_columns += used.first_columns;
        }
        self.has_collision_shapes |= other.has_collision_shapes;
        self.tile_sets = other.tile_sets;
        self.cell_pixels = other.cell_pixels;
    }
}
