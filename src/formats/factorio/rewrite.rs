//! Edits a blueprint's JSON. Entities are numbered anew from 1, along with all that refers to them,
//! and everything else keeps its spelling.

use std::collections::HashMap;

use super::blueprint::COPPER;
use super::board::ImportedBlueprint;
use super::entities::Point;
use super::object::{Edited, Object, edit_items, items, list, parse};
use crate::lang::import::Fault;

pub struct NewEntity<'a> {
    pub name: &'a str,
    pub quality: Option<&'a str>,
    pub position: Point,
    /// Clockwise from north.
    pub sixteenths: usize,
}

/// The change to a blueprint. Its numbers are the blueprint's own, and unused ones for new
/// entities.
#[derive(Default)]
pub struct Change<'a> {
    pub kept: Vec<u64>,
    pub added: Vec<(u64, NewEntity<'a>)>,
    /// The new copper wires.
    pub wires: Vec<[u64; 2]>,
}

/// The JSON of a string that holds the changed blueprint.
pub fn rewrite(imported: &ImportedBlueprint, change: &Change) -> Result<String, Fault> {
    let contents = &imported.contents;
    let new_numbers = change.added.iter().map(|(number, _)| number);
    let all: HashMap<u64, u64> = change
        .kept
        .iter()
        .chain(new_numbers)
        .copied()
        .zip(1..)
        .collect();
    // A wire to an entity that the blueprint lacks must not come to lead to a new one.
    let numbers = Numbers(change.kept.iter().copied().zip(1..).collect());
    let mut neighbours = HashMap::<u64, Vec<String>>::new();
    let mut wires = Vec::new();
    for wire in &change.wires {
        let [a, b] = wire.map(|end| all[&end]);
        if contents.is_before_2 {
            neighbours.entry(a).or_default().push(b.to_string());
            neighbours.entry(b).or_default().push(a.to_string());
        } else {
            wires.push(format!("[{a},{COPPER},{b},{COPPER}]"));
        }
    }

    let mut blueprint = Object::parse(imported.blueprint.text())?;
    let texts = items(blueprint.get("entities").unwrap_or("[]"))?;
    let mut entities = Vec::new();
    for (entity, text) in contents.entities.iter().zip(texts) {
        if numbers.0.contains_key(&entity.entity_number) {
            entities.push(numbers.entity(text)?);
        }
    }
    for (number, new) in &change.added {
        entities.push(new.to_object(all[number], contents.is_before_2));
    }
    let mut texts = Vec::new();
    for (number, mut entity) in (1..).zip(entities) {
        entity.append("neighbours", neighbours.remove(&number).unwrap_or_default())?;
        texts.push(entity.to_string());
    }
    if !texts.is_empty() || !contents.entities.is_empty() {
        blueprint.set("entities", Some(list(&texts)));
    }
    blueprint.edit("wires", |all| edit_items(all, |wire| numbers.wire(wire)))?;
    blueprint.append("wires", wires)?;
    blueprint.edit("schedules", |all| {
        edit_items(all, |one| numbers.schedule(one))
    })?;
    blueprint.edit("stock_connections", |all| {
        edit_items(all, |one| numbers.coupling(one))
    })?;
    imported.blueprint.wrapped(blueprint.to_string())
}

impl NewEntity<'_> {
    fn to_object(&self, number: u64, is_before_2: bool) -> Object<'static> {
        let string = |text: &str| serde_json::Value::from(text).to_string();
        let [x, y] = self.position;
        let direction = self.sixteenths >> usize::from(is_before_2);
        let mut object = Object::default();
        object.set("entity_number", Some(number.to_string()));
        object.set("name", Some(string(self.name)));
        object.set("position", Some(format!(r#"{{"x":{x},"y":{y}}}"#)));
        object.set("direction", (direction != 0).then(|| direction.to_string()));
        object.set("quality", self.quality.map(string));
        object
    }
}

/// The new number of each entity that is kept. What refers to any other entity is taken out.
struct Numbers(HashMap<u64, u64>);

impl Numbers {
    fn number(&self, text: &str) -> Edited {
        Ok(self.0.get(&parse(text)?).map(u64::to_string))
    }

    fn list(&self, text: &str) -> Edited {
        edit_items(text, |number| self.number(number))
    }

    fn entity<'a>(&self, text: &'a str) -> Result<Object<'a>, Fault> {
        let mut entity = Object::parse(text)?;
        entity.edit("entity_number", |number| self.number(number))?;
        entity.edit("belt_link", |number| self.number(number))?;
        entity.edit("neighbours", |others| self.list(others))?;
        entity.edit("connections", |sides| self.connections(sides, 2))?;
        Ok(entity)
    }

    /// Before 2.0, an entity lists the far ends of its wires in objects, by side and by colour.
    /// `depth` is how many such objects may still be nested.
    fn connections(&self, text: &str, depth: usize) -> Edited {
        if depth == 0 || !text.starts_with('{') || text == "{}" {
            return edit_items(text, |end| self.object_about(end, "entity_id"));
        }
        let mut object = Object::parse(text)?;
        object.edit_all(|inner| self.connections(inner, depth - 1))?;
        Ok((!object.is_empty()).then(|| object.to_string()))
    }

    /// An object whose member `key` is the number of an entity, and which goes if that entity has.
    fn object_about(&self, text: &str, key: &str) -> Edited {
        let mut object = Object::parse(text)?;
        object.edit(key, |number| self.number(number))?;
        Ok(object.get(key).map(|_| object.to_string()))
    }

    fn wire(&self, text: &str) -> Edited {
        let [a, from, b, to]: [u64; 4] = parse(text)?;
        let ends = self.0.get(&a).zip(self.0.get(&b));
        Ok(ends.map(|(a, b)| format!("[{a},{from},{b},{to}]")))
    }

    fn schedule(&self, text: &str) -> Edited {
        let mut schedule = Object::parse(text)?;
        schedule.edit("locomotives", |locomotives| self.list(locomotives))?;
        Ok(Some(schedule.to_string()))
    }

    /// What a wagon or a locomotive is coupled to.
    fn coupling(&self, text: &str) -> Edited {
        let mut coupling = Object::parse(text)?;
        for key in ["stock", "front", "back"] {
            coupling.edit(key, |number| self.number(number))?;
        }
        Ok(Some(coupling.to_string()))
    }
}
