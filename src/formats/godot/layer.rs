//! The tile layers of a level, from the three forms in which Godot saves them.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::classes::Class;
use super::document::{Definition, Version};
use super::project::Project;
use super::tile_set::{Tile, TileId, TileSet, TileShape, TileSource};
use super::transform::Transform;
use super::tree::{Node, NodeId, Tree};
use super::value::{HasProperties, Value};
use super::{tile_set_3, tile_set_4};
use crate::formats::level::figure::Vec2;
use crate::lang::diagnostic::clip;
use crate::lang::import::{Allowance, Fault};

const TILE_BYTES: usize = 12;
const TILE_STEPS: u64 = 60;
/// Godot 4's source for a cell that has been erased.
const NO_SOURCE: u32 = 0xFFFF;

/// Bits that say how a tile is mirrored. Transposing comes first.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Flips(u8);

impl Flips {
    fn transform(self) -> Transform {
        let sign = |bit: u8| if self.0 & bit == 0 { 1.0 } else { -1.0 };
        let mirror = Transform::scaling([sign(1), sign(2)]);
        if self.is_transposed() {
            Transform {
                x: mirror.y,
                y: mirror.x,
                ..mirror
            }
        } else {
            mirror
        }
    }

    fn is_transposed(self) -> bool {
        self.0 & 4 != 0
    }
}

#[derive(Clone, Copy)]
pub struct PaintedTile {
    pub position: [i16; 2],
    pub id: TileId,
    pub flips: Flips,
}

pub struct Layer {
    pub node: NodeId,
    /// The layer's name within a TileMap that has several layers.
    pub inner_name: Option<Box<str>>,
    pub version: Version,
    pub cell_size: Vec2,
    pub tile_set: Arc<TileSet>,
    pub tiles: Vec<PaintedTile>,
    /// The copies of the scenes that are painted as tiles.
    pub scenes: Vec<(TileId, NodeId)>,
    has_collision: bool,
    /// The physics layers of Godot 3's shapes.
    physics_layers: u32,
    centres_pictures: bool,
}

/// Reads every layer that has tiles, and copies the scenes that are painted there into the tree.
pub fn layers(tree: &mut Tree, project: &Project) -> Result<Vec<Layer>, Fault> {
    let mut layers = Vec::new();
    let mut id = 0;
    while id < tree.len() {
        if tree[id].class == Class::TileLayer && !tree.is_left_out(id) {
            for key in data_keys(&tree[id]) {
                let node = &tree[id];
                let mut layer = Layer::read(id, node, &key, project)
                    .map_err(|fault| fault.at(node.location.clone()))?;
                layer.add_scenes(tree, project)?;
                layers.push(layer);
            }
        }
        id += 1;
    }
    layers.retain(|layer| !layer.tiles.is_empty());
    Ok(layers)
}

/// The properties of a node that hold the tiles of an enabled layer, the lowest layer first.
pub fn data_keys(node: &Node) -> Vec<String> {
    let tables = node.definitions.iter().map(Definition::properties);
    let inner: BTreeSet<u32> = tables
        .flat_map(|table| table.keys())
        .filter_map(|key| key.strip_prefix("layer_")?.strip_suffix("/tile_data"))
        .filter_map(|number| number.parse().ok())
        .filter(|number| node.flag(&format!("layer_{number}/enabled"), true))
        .collect();
    let mut keys = vec!["tile_map_data".into(), "tile_data".into()];
    keys.extend(inner.iter().map(|at| format!("layer_{at}/tile_data")));
    keys.retain(|key| {
        let is_filled = match node.get(key) {
            Some(Value::Base64(letters)) => letters.len() > 4,
            Some(Value::List(items)) => !items.is_empty(),
            Some(Value::Numbers(numbers)) => numbers.len() > 2 || key != "tile_map_data",
            data => data.is_some(),
        };
        is_filled && node.flag("enabled", true)
    });
    keys
}

impl Layer {
    fn read(id: NodeId, node: &Node, key: &str, project: &Project) -> Result<Self, Fault> {
        let name = clip(&node.name);
        let resource = match node.find("tile_set") {
            Some((user, value)) => project.resource(user, value)?,
            None => None,
        };
        let resource = resource.ok_or_else(|| {
            Fault::new(format!("the layer `{name}` has tiles, but no TileSet"))
                .help("give it its TileSet in the editor, since scripts are not run")
        })?;
        let version = resource.document.version;
        let cell_size = cell_size(node, &resource)
            .map_err(|cause| Fault::new(format!("the layer `{name}` {cause}")))?;
        let inner_name = key.strip_suffix("/tile_data").and_then(|layer| {
            let name = node.text(&format!("{layer}/name"))?;
            (!name.is_empty()).then(|| name.into())
        });
        let cache_key = format!("{}#{}", resource.document.source.name, resource.index);
        let tile_set = project
            .request
            .cache
            .get_or_make(&cache_key, || match version {
                Version::Godot3 => tile_set_3::read(&resource, project),
                Version::Godot4 => tile_set_4::read(&resource, project),
            })?;
        Ok(Self {
            node: id,
            inner_name,
            version,
            cell_size,
            tile_set,
            tiles: painted_tiles(node, key, project.request.allowance)?,
            scenes: Vec::new(),
            has_collision: node.flag("collision_enabled", true),
            physics_layers: node.number("collision_layer", 1.0) as u32,
            centres_pictures: node.flag("centered_textures", false),
        })
    }

    fn add_scenes(&mut self, tree: &mut Tree, project: &Project) -> Result<(), Fault> {
        let mut links: HashMap<TileId, Option<&Definition>, rustc_hash::FxBuildHasher> =
            HashMap::default();
        for painted in &self.tiles {
            let link = links
                .entry(painted.id)
                .or_insert_with(|| self.tile_set.get(painted.id)?.1.scene.as_ref());
            if let Some(link) = link {
                let centre = [0, 1]
                    .map(|axis| (f64::from(painted.position[axis]) + 0.5) * self.cell_size[axis]);
                let transform = painted.flips.transform().then(&Transform::shifting(centre));
                let copy = tree.add_scene_tile(self.node, link, transform, project)?;
                self.scenes.push((painted.id, copy));
            }
        }
        Ok(())
    }

    /// What `of` calls the layer.
    pub fn name<'a>(&'a self, tree: &'a Tree) -> &'a str {
        self.inner_name.as_ref().unwrap_or(&tree[self.node].name)
    }

    /// The physics layers that a shape is on here. With none, it stops nothing.
    pub fn physics_layers(&self, shape: &TileShape) -> u32 {
        if !self.has_collision {
            return 0;
        }
        shape.physics_layers.unwrap_or(self.physics_layers)
    }

    pub fn has_shapes(&self, tile: &Tile) -> bool {
        let mut shapes = tile.shapes.iter();
        shapes.any(|shape| self.physics_layers(shape) != 0)
    }

    pub fn colliding_tiles(&self) -> usize {
        let tiles = self.tiles.iter();
        let known = tiles.filter_map(|painted| self.tile_set.get(painted.id));
        known.filter(|(_, tile)| self.has_shapes(tile)).count()
    }

    /// Takes a tile's shapes to pixels from the top left of its cell.
    pub fn shape_transform(&self, source: &TileSource, flips: Flips) -> Transform {
        let half = |size: Vec2| size.map(|side| side / 2.0);
        let cell_centre = half(self.cell_size);
        if self.version == Version::Godot4 {
            return flips.transform().then(&Transform::shifting(cell_centre));
        }
        let [x, y] = half(source.picture_size.unwrap_or(self.cell_size));
        let picture_centre = match flips.is_transposed() {
            _ if self.centres_pictures => cell_centre,
            true => [y, x],
            false => [x, y],
        };
        Transform::shifting([-x, -y])
            .then(&flips.transform())
            .then(&Transform::shifting(picture_centre))
    }
}

/// An error completes a sentence that starts with the layer's name.
fn cell_size(node: &Node, tile_set: &Definition) -> Result<Vec2, String> {
    let not_square = |sort: &str| Err(format!("has {sort} cells, and only square ones are read"));
    let size = match tile_set.document.version {
        Version::Godot4 => match tile_set.text("tile_shape") {
            Some("1") => return not_square("isometric"),
            Some("2") => return not_square("half-offset"),
            Some("3") => return not_square("hexagonal"),
            _ => tile_set.vector("tile_size", [16.0; 2]),
        },
        Version::Godot3 if node.flag("compatibility_mode", false) => {
            return Err("has `compatibility_mode` on, and is read only with it off".into());
        }
        Version::Godot3 if node.number("cell_half_offset", 2.0) != 2.0 => {
            return not_square("half-offset or hexagonal");
        }
        Version::Godot3 => match node.text("mode") {
            Some("1") => return not_square("isometric"),
            Some("2") => match node.get("cell_custom_transform").map(Value::numbers) {
                None => [64.0; 2],
                Some(&[width, 0.0, 0.0, height, _, _]) => [width, height],
                Some(_) => return not_square("slanted or isometric"),
            },
            _ => node.vector("cell_size", [64.0; 2]),
        },
    };
    if size.iter().all(|side| (1.0..1e9).contains(side)) {
        return Ok(size);
    }
    Err("has cells that are smaller than a pixel, or of no real size".into())
}

fn painted_tiles(node: &Node, key: &str, allowance: &Allowance) -> Result<Vec<PaintedTile>, Fault> {
    let bytes = tile_bytes(node, key)?;
    let (records, []) = bytes.as_chunks::<TILE_BYTES>() else {
        return Err(broken(node, "ends in the middle of a tile"));
    };
    allowance.allocate(4 * bytes.len() as u64)?;
    allowance.work(TILE_STEPS * records.len() as u64)?;
    if key == "tile_data" {
        return Ok(records.iter().map(tile_of_godot_3).collect());
    }
    let tiles = records.iter().map(tile_of_godot_4);
    Ok(tiles.filter(|tile| tile.id.number != NO_SOURCE).collect())
}

fn broken(node: &Node, cause: &str) -> Fault {
    let name = clip(&node.name);
    Fault::damaged(format_args!("the tile data of `{name}` {cause}"))
}

fn tile_bytes(node: &Node, key: &str) -> Result<Vec<u8>, Fault> {
    let other_format = || {
        let name = clip(&node.name);
        Fault::new(format!(
            "the tile data of `{name}` is in an older or unknown format"
        ))
        .help("open the scene in a current Godot 3 or 4, and save it")
    };
    let unreadable = || broken(node, "cannot be decoded");
    let bytes = match node.get(key) {
        Some(Value::Numbers(words)) if key != "tile_map_data" => {
            let format = if key == "tile_data" { "1" } else { "2" };
            if node.text("format") != Some(format) {
                return Err(other_format());
            }
            // A word may be saved with or without its sign.
            let words = words.iter().map(|&word| word as i64 as u32);
            return Ok(words.flat_map(u32::to_le_bytes).collect());
        }
        Some(Value::Numbers(bytes)) => bytes.iter().map(|&byte| byte as u8).collect(),
        Some(Value::Base64(letters)) => BASE64_STANDARD
            .decode(&**letters)
            .map_err(|_| unreadable())?,
        _ => return Err(unreadable()),
    };
    let tiles = bytes.strip_prefix(&[0, 0]).ok_or_else(other_format)?;
    Ok(tiles.into())
}

fn halves(record: &[u8; TILE_BYTES]) -> [u16; 6] {
    std::array::from_fn(|at| u16::from_le_bytes([record[2 * at], record[2 * at + 1]]))
}

fn tile_of_godot_4(record: &[u8; TILE_BYTES]) -> PaintedTile {
    let [x, y, source, atlas_x, atlas_y, alternative] = halves(record);
    PaintedTile {
        position: [x, y].map(u16::cast_signed),
        id: TileId {
            number: source.into(),
            atlas: [atlas_x, atlas_y],
            alternative: alternative & 0x0FFF,
        },
        flips: Flips((alternative >> 12) as u8),
    }
}

fn tile_of_godot_3(record: &[u8; TILE_BYTES]) -> PaintedTile {
    let [x, y, low, high, atlas_x, atlas_y] = halves(record);
    PaintedTile {
        position: [x, y].map(u16::cast_signed),
        id: TileId {
            number: u32::from(high & 0x1FFF) << 16 | u32::from(low),
            atlas: [atlas_x, atlas_y],
            alternative: 0,
        },
        flips: Flips((high >> 13) as u8),
    }
}
