//! Lists a project's levels, and keeps the names that they share.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::schema::{self, Definitions};
use crate::formats::json;
use crate::lang::diagnostic::Source;
use crate::lang::import::{Allowance, Fault, File};

/// What it costs to parse a byte, and how much memory its value may take.
const BYTE_STEPS: u64 = 4;
const BYTES_PER_BYTE: u64 = 4;

/// The names that a project gives to numbers. Each key starts with the `uid` of a definition.
#[derive(Default)]
pub struct Names {
    /// An IntGrid value's group and its own name.
    pub values: HashMap<(i64, i64), [Option<Arc<str>>; 2]>,
    pub tile_tags: HashMap<(i64, i64), Vec<Arc<str>>>,
    pub entity_tags: HashMap<i64, Vec<String>>,
}

/// A level that has not been parsed yet.
#[derive(Clone)]
pub struct ListedLevel {
    pub(super) names: Arc<Names>,
    pub(super) project: Arc<Source>,
    pub(super) range: Range<usize>,
}

pub(super) fn pay_for(text: &str, allowance: &Allowance) -> Result<(), Fault> {
    allowance.work(BYTE_STEPS * text.len() as u64)?;
    allowance.allocate(BYTES_PER_BYTE * text.len() as u64)
}

/// Each level with its name. Where several worlds have a level of one name, each has its world's
/// name in front.
pub fn levels(file: File, allowance: &Allowance) -> Result<Vec<(String, ListedLevel)>, Fault> {
    let source = file.into_text("it", allowance)?;
    if !source.text.trim_start().starts_with('{') {
        return Err(Fault::new(
            "it is not an LDtk project: it holds no JSON object",
        ));
    }
    pay_for(&source.text, allowance)?;
    let project: schema::Project = json::parse(&source, &source.text)?;
    let definitions = project
        .defs
        .ok_or_else(|| Fault::new("it is not an LDtk project: it has no `defs`"))?;
    let names = Arc::new(Names::of(definitions, allowance)?);
    let in_worlds = project
        .worlds
        .iter()
        .flat_map(|world| world.levels.iter().map(|level| (&*world.identifier, level)));
    let mut levels = Vec::new();
    let mut counts = HashMap::<String, usize>::new();
    for (world, text) in project
        .levels
        .iter()
        .map(|level| ("", level))
        .chain(in_worlds)
    {
        allowance.allocate(256 + world.len() as u64)?;
        let schema::Heading { identifier } = json::parse(&source, text.get())?;
        *counts.entry(identifier.clone()).or_default() += 1;
        let level = ListedLevel {
            names: Arc::clone(&names),
            project: Arc::clone(&source),
            range: json::range_in(&source, text.get()),
        };
        levels.push((world, identifier, level));
    }
    if levels.is_empty() {
        return Err(Fault::new("it has no levels"));
    }
    let name = |world: &str, name: String| {
        if counts[&name] > 1 && !world.is_empty() {
            format!("{world}/{name}")
        } else {
            name
        }
    };
    Ok(levels
        .into_iter()
        .map(|(world, identifier, level)| (name(world, identifier), level))
        .collect())
}

impl Names {
    fn of(definitions: Definitions, allowance: &Allowance) -> Result<Self, Fault> {
        let mut names = Self::default();
        for layer in definitions.layers {
            let groups = layer.int_grid_values_groups.into_iter();
            let groups: HashMap<i64, Arc<str>> = groups
                .filter_map(|group| Some((group.uid, group.identifier?.into())))
                .collect();
            allowance.allocate(256 * layer.int_grid_values.len() as u64)?;
            // Old projects number their values by their order.
            for (position, value) in (1..).zip(layer.int_grid_values) {
                let group = value.group_uid.and_then(|uid| groups.get(&uid)).cloned();
                names.values.insert(
                    (layer.uid, value.value.unwrap_or(position)),
                    [group, value.identifier.map(Arc::from)],
                );
            }
        }
        for tileset in definitions.tilesets {
            for tag in tileset.enum_tags {
                allowance.allocate(256 * tag.tile_ids.len() as u64)?;
                let name = Arc::<str>::from(tag.enum_value_id);
                for id in tag.tile_ids {
                    let tags = names.tile_tags.entry((tileset.uid, id)).or_default();
                    tags.push(name.clone());
                }
            }
        }
        names.entity_tags = definitions
            .entities
            .into_iter()
            .map(|entity| (entity.uid, entity.tags))
            .collect();
        Ok(names)
    }
}
