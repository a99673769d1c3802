//! Reads a TileSet of Godot 3.

use std::collections::BTreeSet;

use super::document::Definition;
use super::project::Project;
use super::shapes::{figures_of, placed, polygon};
use super::tile_set::{Tile, TileSet, TileShape, TileSource};
use super::transform::Transform;
use super::value::{HasProperties, Value};
use crate::lang::import::Fault;

const TILE_BYTES: u64 = 2048;

pub fn read(resource: &Definition, project: &Project) -> Result<TileSet, Fault> {
    let keys = resource.properties().keys();
    let numbers: BTreeSet<u32> = keys
        .filter_map(|key| key.split_once('/')?.0.parse().ok())
        .collect();
    let mut set = TileSet::default();
    for number in numbers {
        project.request.allowance.allocate(TILE_BYTES)?;
        let tile = TileProperties { resource, number };
        set.sources.insert(number, tile.read(project)?);
    }
    Ok(set)
}

/// The properties of a TileSet whose keys begin with one tile's ID.
struct TileProperties<'a> {
    resource: &'a Definition,
    number: u32,
}

impl HasProperties for TileProperties<'_> {
    fn get(&self, name: &str) -> Option<&Value> {
        self.resource.get(&format!("{}/{name}", self.number))
    }
}

impl TileProperties<'_> {
    fn read(&self, project: &Project) -> Result<TileSource, Fault> {
        let is_atlas = self.number("tile_mode", 0.0) != 0.0;
        let picture_size = match self.get("region").map(Value::numbers) {
            _ if is_atlas => Some(self.vector("autotile/tile_size", [64.0; 2])),
            Some(&[_, _, width, height]) if width > 0.0 => Some([width, height]),
            _ => None,
        };
        let mut source = TileSource {
            name: self.text("name").map(Box::from),
            picture_size,
            ..TileSource::default()
        };
        let mut other_tiles = Tile::default();
        for entry in self.get("shapes").map_or(&[][..], Value::items) {
            let Some(shape) = self.shape(entry, project)? else {
                continue;
            };
            if is_atlas {
                let atlas = entry.entry("autotile_coord").and_then(Value::vector);
                let atlas = atlas.unwrap_or_default().map(|part| part as u16);
                let tile = source.tiles.entry((atlas, 0)).or_default();
                tile.shapes.push(shape);
            } else {
                other_tiles.shapes.push(shape);
            }
        }
        source.other_tiles = Some(other_tiles);
        Ok(source)
    }

    /// An entry of `shapes` is a dictionary, or in the oldest files just the shape.
    fn shape(&self, entry: &Value, project: &Project) -> Result<Option<TileShape>, Fault> {
        let reference = entry.entry("shape").unwrap_or(entry);
        let Some(shape) = project.resource(self.resource, reference)? else {
            return Ok(None);
        };
        let figures = if shape.class() == "ConcavePolygonShape2D" {
            // The editor saves a concave outline as its edges, and the game fills it.
            polygon(shape.points("segments").into_iter().step_by(2).collect())
        } else {
            figures_of(&shape)
        };
        if figures.is_empty() {
            return Ok(None);
        }
        let transform = entry.entry("shape_transform").map(Value::numbers);
        let transform = transform.and_then(Transform::from_numbers);
        let transform = transform.unwrap_or(Transform::IDENTITY);
        Ok(Some(TileShape {
            figures: placed(&figures, &transform, project.request.allowance)?,
            is_one_way: entry.entry("one_way").is_some_and(|flag| flag.is("true")),
            physics_layers: None,
        }))
    }
}
