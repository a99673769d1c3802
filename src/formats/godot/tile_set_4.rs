//! Reads a TileSet of Godot 4.

use std::collections::HashMap;

use super::document::Definition;
use super::project::Project;
use super::properties::plain_value;
use super::shapes::polygon;
use super::tile_set::{Tile, TileSet, TileShape, TileSource};
use super::value::{HasProperties, Value};
use crate::lang::import::{Fault, PropertyValue};

const PROPERTY_BYTES: u64 = 512;

pub fn read(resource: &Definition, project: &Project) -> Result<TileSet, Fault> {
    let mut set = TileSet::default();
    for (key, value) in resource.properties() {
        if let Some(layer) = key.strip_prefix("custom_data_layer_")
            && let Some(layer) = layer.strip_suffix("/name")
            && let Some(name) = value.text()
        {
            let variant_type = resource.text(&format!("custom_data_layer_{layer}/type"));
            set.default_data.insert(name.into(), unsaved(variant_type));
        } else if let Some(Ok(number)) = key.strip_prefix("sources/").map(str::parse)
            && let Some(source) = project.resource(resource, value)?
        {
            let bytes = PROPERTY_BYTES * source.properties().len() as u64;
            project.request.allowance.allocate(bytes)?;
            set.sources
                .insert(number, read_source(&source, resource, project)?);
        }
    }
    Ok(set)
}

/// The value of custom data that a tile has not saved, by the number of its `Variant.Type`.
fn unsaved(variant_type: Option<&str>) -> PropertyValue {
    PropertyValue::Plain(match variant_type {
        Some("1") => "false".into(),
        Some("2" | "3") => "0".into(),
        _ => "".into(),
    })
}

fn read_source(
    source: &Definition,
    set: &Definition,
    project: &Project,
) -> Result<TileSource, Fault> {
    let mut tiles: HashMap<_, Tile> = HashMap::new();
    for (key, value) in source.properties() {
        let steps: Vec<&str> = key.split('/').collect();
        if let ["scenes", alternative, "scene"] = steps[..]
            && let Ok(alternative) = alternative.parse()
            && let Some(link) = source.follow(value)?
        {
            tiles.entry(([0, 0], alternative)).or_default().scene = Some(link);
        } else if let [atlas, alternative, ref property @ ..] = steps[..]
            && let Some((x, y)) = atlas.split_once(':')
            && let (Ok(x), Ok(y), Ok(alternative)) = (x.parse(), y.parse(), alternative.parse())
        {
            let tile = tiles.entry(([x, y], alternative)).or_default();
            let reader = TileReader { source, set, key };
            reader.read(property, value, tile, project)?;
        }
    }
    Ok(TileSource {
        name: source.text("resource_name").map(Box::from),
        tiles,
        ..TileSource::default()
    })
}

/// Reads one property of a tile, such as `3:0/0/physics_layer_0/polygon_0/points`.
struct TileReader<'a> {
    source: &'a Definition,
    set: &'a Definition,
    key: &'a str,
}

impl TileReader<'_> {
    /// The property whose key differs from this one's only in its last step.
    fn sibling(&self, name: &str) -> Option<&Value> {
        let (start, _) = self.key.rsplit_once('/')?;
        self.source.get(&format!("{start}/{name}"))
    }

    /// `steps` are those of the key that follow the tile's coordinates and alternative.
    fn read(
        &self,
        steps: &[&str],
        value: &Value,
        tile: &mut Tile,
        project: &Project,
    ) -> Result<(), Fault> {
        match *steps {
            ["terrain"] => tile.terrain = self.terrain_name(value).map(Box::from),
            [layer, _polygon, "points"] if layer.starts_with("physics_layer_") => {
                let allowance = project.request.allowance;
                allowance.allocate(size_of_val(value.numbers()) as u64)?;
                let figures = polygon(value.points());
                if !figures.is_empty() {
                    let layers = self.set.number(&format!("{layer}/collision_layer"), 1.0);
                    tile.shapes.push(TileShape {
                        figures,
                        is_one_way: self.sibling("one_way").is_some_and(|flag| flag.is("true")),
                        physics_layers: Some(layers as u32),
                    });
                }
            }
            [data] if let Some(layer) = data.strip_prefix("custom_data_") => {
                if let Some(name) = self.set.text(&format!("custom_data_layer_{layer}/name")) {
                    let value = plain_value(value, project.request.allowance)?;
                    tile.custom_data.insert(name.into(), value);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn terrain_name(&self, terrain: &Value) -> Option<&str> {
        let terrain_set = self.sibling("terrain_set")?.text()?;
        let terrain = terrain.text()?;
        self.set
            .text(&format!("terrain_set_{terrain_set}/terrain_{terrain}/name"))
    }
}
