//! Finds the blueprints of a string, and parses the parts of one that are needed.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::entities::{self, Point};
use super::object::{Object, items};
use super::string;
use crate::formats::json;
use crate::lang::diagnostic::Source;
use crate::lang::import::{Allowance, Fault, File};

const DEEPEST_BOOK: usize = 40;
const BYTE_STEPS: u64 = 2;
/// The connector of a pole's copper wires, as version 2.0 numbers them.
pub const COPPER: u64 = 5;

/// One blueprint, which has not been parsed yet.
#[derive(Clone)]
pub struct Blueprint {
    json: Arc<Source>,
    range: Range<usize>,
    pub is_in_book: bool,
}

/// The members that are needed of a list's item, of a blueprint and of a book.
#[derive(Deserialize)]
struct Item<'a> {
    #[serde(borrow)]
    blueprint: Option<&'a RawValue>,
    #[serde(borrow)]
    blueprint_book: Option<&'a RawValue>,
    #[serde(borrow)]
    blueprints: Option<&'a RawValue>,
    label: Option<String>,
}

/// The user has only the string, so a place in its JSON would be of no use.
fn parse<'a, T: Deserialize<'a>>(
    source: &Arc<Source>,
    part: &'a str,
    allowance: &Allowance,
) -> Result<T, Fault> {
    allowance.work(100 + BYTE_STEPS * part.len() as u64)?;
    json::parse(source, part).map_err(|fault| Fault {
        location: None,
        ..fault
    })
}

/// Whether a file is the plain JSON of a blueprint or a book.
pub fn is_plain_json(bytes: &[u8]) -> bool {
    let bytes = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
    // The key is looked for first, so that a large file of another format is not parsed twice.
    memchr::memmem::find(bytes, b"\"blueprint").is_some()
        && serde_json::from_slice::<Item>(bytes)
            .is_ok_and(|item| item.blueprint.is_some() || item.blueprint_book.is_some())
}

/// Each blueprint with its label, in the order of their books. Planners are skipped.
pub fn blueprints(file: File, allowance: &Allowance) -> Result<Vec<(String, Blueprint)>, Fault> {
    let name = file.name.clone();
    let json = Arc::new(Source::new(name, string::decode(file, allowance)?));
    let mut found = Vec::new();
    let mut waiting = vec![(&*json.text, 0)];
    while let Some((text, depth)) = waiting.pop() {
        let item: Item = parse(&json, text, allowance)?;
        if let Some(text) = item.blueprint.map(RawValue::get) {
            allowance.allocate(256)?;
            let label = parse::<Item>(&json, text, allowance)?.label;
            let blueprint = Blueprint {
                json: Arc::clone(&json),
                range: json::range_in(&json, text),
                is_in_book: depth > 0,
            };
            found.push((label.unwrap_or_default(), blueprint));
        } else if let Some(book) = item.blueprint_book
            && let Some(pages) = parse::<Item>(&json, book.get(), allowance)?.blueprints
        {
            if depth == DEEPEST_BOOK {
                return Err(Fault::damaged("its books are nested too deep"));
            }
            allowance.allocate(pages.get().len() as u64)?;
            let pages = items(pages.get())?.into_iter().rev();
            waiting.extend(pages.map(|page| (page, depth + 1)));
        }
    }
    if found.is_empty() {
        return Err(
            Fault::new("it holds no blueprint").help("an empty book or a planner has no entities")
        );
    }
    Ok(found)
}

/// The game writes a position as an object or as a list of two, and both are read.
#[derive(Clone, Copy, Deserialize)]
pub struct Position {
    x: f64,
    y: f64,
}

impl Position {
    pub fn point(self) -> Point {
        [self.x, self.y]
    }
}

#[derive(Deserialize)]
pub struct Entity {
    pub entity_number: u64,
    pub name: String,
    pub position: Position,
    #[serde(default)]
    pub direction: u8,
    /// A vehicle's turn, from 0 to 1.
    #[serde(default)]
    pub orientation: f64,
    pub quality: Option<String>,
    /// For an underground belt, `input` or `output`.
    #[serde(rename = "type")]
    pub end: Option<String>,
    /// Whether the entity is flipped from left to right.
    #[serde(default)]
    pub mirror: bool,
    /// Where an inserter that a mod has adjusted picks up and drops, measured from its position.
    pub pickup_position: Option<Position>,
    pub drop_position: Option<Position>,
    #[serde(default)]
    neighbours: Value,
    #[serde(default)]
    connections: Value,
}

/// The parts of a blueprint that are read.
pub struct Contents {
    pub is_before_2: bool,
    pub entities: Vec<Entity>,
    pub tiles: Vec<Tile>,
    /// The width and height of the grid that the blueprint snaps to.
    pub snap_grid: Option<Position>,
    /// As version 2.0 lists them: an entity's number and its connector, for each end.
    pub wires: Vec<[u64; 4]>,
}

#[derive(Deserialize)]
struct Outer<'a> {
    #[serde(default)]
    version: u64,
    #[serde(rename = "snap-to-grid")]
    snap_grid: Option<Position>,
    #[serde(borrow)]
    entities: Option<&'a RawValue>,
    #[serde(borrow)]
    tiles: Option<&'a RawValue>,
    #[serde(borrow)]
    wires: Option<&'a RawValue>,
}

/// A piece of flooring.
#[derive(Deserialize)]
pub struct Tile {
    #[serde(default)]
    pub name: String,
    pub position: Position,
}

impl Blueprint {
    pub fn text(&self) -> &str {
        &self.json.text[self.range.clone()]
    }

    /// The JSON of a string that holds this blueprint alone, with `text` in place of its own.
    pub fn wrapped(&self, text: String) -> Result<String, Fault> {
        let mut outer = if self.is_in_book {
            Object::default()
        } else {
            Object::parse(&self.json.text)?
        };
        outer.set("blueprint", Some(text));
        Ok(outer.to_string())
    }

    pub fn contents(&self, allowance: &Allowance) -> Result<Contents, Fault> {
        allowance.allocate(8 * self.range.len() as u64)?;
        let outer: Outer = parse(&self.json, self.text(), allowance)?;
        let entities: Vec<Entity> = self.list(outer.entities, allowance)?;
        let mut numbers = HashSet::new();
        if let Some(twice) = entities
            .iter()
            .find(|entity| !numbers.insert(entity.entity_number))
        {
            return Err(Fault::damaged(format_args!(
                "two entities have the number {}",
                twice.entity_number
            )));
        }
        let mut wires: Vec<[u64; 4]> = self.list(outer.wires, allowance)?;
        for entity in &entities {
            entity.add_old_wires(&mut wires);
        }
        Ok(Contents {
            is_before_2: outer.version >> 48 < 2,
            entities,
            tiles: self.list(outer.tiles, allowance)?,
            snap_grid: outer.snap_grid,
            wires,
        })
    }

    fn list<'a, T: Deserialize<'a>>(
        &self,
        list: Option<&'a RawValue>,
        allowance: &Allowance,
    ) -> Result<Vec<T>, Fault> {
        list.map(RawValue::get)
            .filter(|text| *text != "{}")
            .map_or(Ok(Vec::new()), |text| parse(&self.json, text, allowance))
    }
}

impl Contents {
    /// The numbers of the power switches.
    pub fn switches(&self) -> HashSet<u64> {
        let switches = self.entities.iter().filter(|entity| entity.is_switch());
        switches.map(|entity| entity.entity_number).collect()
    }

    /// The two ends of each copper wire that runs between poles.
    pub fn pole_wires(&self) -> Vec<[u64; 2]> {
        let switches = self.switches();
        let copper = self
            .wires
            .iter()
            .filter(|[_, from, _, to]| [*from, *to] == [COPPER; 2]);
        let ends = copper.map(|&[a, _, b, _]| [a, b]);
        ends.filter(|ends| !ends.iter().any(|end| switches.contains(end)))
            .collect()
    }

    pub fn is_space_platform(&self) -> bool {
        let needs_space = |entity: &Entity| {
            entities::building(&entity.name).is_some_and(|building| building.needs_space)
        };
        self.tiles
            .iter()
            .any(|tile| tile.name == "space-platform-foundation")
            || self.entities.iter().any(needs_space)
    }
}

impl Entity {
    pub fn is_switch(&self) -> bool {
        self.name == "power-switch"
    }

    /// Before 2.0, each entity lists its own wires. Red and green are not told apart here.
    fn add_old_wires(&self, wires: &mut Vec<[u64; 4]>) {
        let neighbours = self
            .neighbours
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_u64);
        wires.extend(neighbours.map(|other| [self.entity_number, COPPER, other, COPPER]));
        for (side, ends) in self.connections.as_object().into_iter().flatten() {
            let connector = if side.starts_with("Cu") { COPPER } else { 1 };
            let ends = [ends, &ends["red"], &ends["green"]]
                .into_iter()
                .filter_map(Value::as_array)
                .flatten();
            wires.extend(ends.filter_map(|end| {
                Some([
                    self.entity_number,
                    connector,
                    end["entity_id"].as_u64()?,
                    connector,
                ])
            }));
        }
    }

    /// Clockwise from north. Before 2.0, a direction counts in eighths.
    pub fn sixteenths(&self, is_before_2: bool) -> usize {
        (usize::from(self.direction) << usize::from(is_before_2)) % 16
    }
}
