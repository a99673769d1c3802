//! What a level needs of a TileSet, whichever version of Godot saved it.

use std::collections::{BTreeMap, HashMap};

use super::document::Definition;
use crate::formats::level::figure::{Figure, Vec2};
use crate::lang::import::PropertyTable;

/// Names one tile of a TileSet.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TileId {
    /// The ID of its source, or in Godot 3 its own ID.
    pub number: u32,
    pub atlas: [u16; 2],
    pub alternative: u16,
}

impl TileId {
    /// The name by which a legend picks this very tile.
    pub fn name(self) -> String {
        let [x, y] = self.atlas;
        format!("{}:{x},{y}", self.number)
    }
}

pub struct TileShape {
    /// In pixels, from the tile's centre in Godot 4 and from its top left in Godot 3.
    pub figures: Vec<Figure>,
    pub is_one_way: bool,
    /// A bit for each physics layer that it is on. In Godot 3 the TileMap says that.
    pub physics_layers: Option<u32>,
}

#[derive(Default)]
pub struct Tile {
    pub terrain: Option<Box<str>>,
    pub shapes: Vec<TileShape>,
    pub custom_data: PropertyTable,
    /// The `ext_resource` of the scene that it shows, in a collection of scenes.
    pub scene: Option<Definition>,
}

/// One source of Godot 4, or one tile of Godot 3 with the pictures of its atlas.
#[derive(Default)]
pub struct TileSource {
    pub name: Option<Box<str>>,
    /// By atlas coordinates and alternative.
    pub tiles: HashMap<([u16; 2], u16), Tile>,
    /// In Godot 3, what all other coordinates stand for.
    pub other_tiles: Option<Tile>,
    /// In Godot 3, the size of the picture within which shapes flip.
    pub picture_size: Option<Vec2>,
}

#[derive(Default)]
pub struct TileSet {
    pub sources: BTreeMap<u32, TileSource>,
    /// The custom data of a tile that has saved none.
    pub default_data: PropertyTable,
}

impl TileSet {
    pub fn get(&self, id: TileId) -> Option<(&TileSource, &Tile)> {
        let source = self.sources.get(&id.number)?;
        let tile = source.tiles.get(&(id.atlas, id.alternative));
        Some((source, tile.or(source.other_tiles.as_ref())?))
    }
}
