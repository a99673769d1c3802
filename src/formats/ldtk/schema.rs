//! The parts of LDtk's JSON that are read. Parts that messages point at are kept as text, and
//! parsed by themselves.

use serde::Deserialize;
use serde_json::value::RawValue;

#[derive(Deserialize)]
pub struct Project<'a> {
    pub defs: Option<Definitions>,
    #[serde(default, borrow)]
    pub levels: Vec<&'a RawValue>,
    #[serde(default, borrow)]
    pub worlds: Vec<World<'a>>,
}

#[derive(Deserialize)]
pub struct World<'a> {
    #[serde(default)]
    pub identifier: String,
    #[serde(default, borrow)]
    pub levels: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
pub struct Definitions {
    pub layers: Vec<LayerDefinition>,
    #[serde(default)]
    pub tilesets: Vec<TilesetDefinition>,
    #[serde(default)]
    pub entities: Vec<EntityDefinition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LayerDefinition {
    pub uid: i64,
    #[serde(default)]
    pub int_grid_values: Vec<ValueDefinition>,
    #[serde(default)]
    pub int_grid_values_groups: Vec<GroupDefinition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ValueDefinition {
    pub value: Option<i64>,
    pub identifier: Option<String>,
    pub group_uid: Option<i64>,
}

#[derive(Deserialize)]
pub struct GroupDefinition {
    pub uid: i64,
    pub identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TilesetDefinition {
    pub uid: i64,
    #[serde(default)]
    pub enum_tags: Vec<EnumTag>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EnumTag {
    pub enum_value_id: String,
    pub tile_ids: Vec<i64>,
}

#[derive(Deserialize)]
pub struct EntityDefinition {
    pub uid: i64,
    #[serde(default)]
    pub tags: Vec<String>,
}

/// What a project needs to know of a level before it is read.
#[derive(Deserialize)]
pub struct Heading {
    pub identifier: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Level<'a> {
    #[serde(borrow)]
    pub identifier: &'a RawValue,
    pub iid: Option<String>,
    pub px_wid: u32,
    pub px_hei: u32,
    pub external_rel_path: Option<String>,
    #[serde(borrow)]
    pub layer_instances: Option<Vec<Layer<'a>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Layer<'a> {
    #[serde(borrow, rename = "__identifier")]
    pub identifier: &'a RawValue,
    #[serde(rename = "__type")]
    pub sort: String,
    #[serde(rename = "__cWid")]
    pub columns: u32,
    #[serde(rename = "__cHei")]
    pub rows: u32,
    #[serde(rename = "__gridSize")]
    pub grid_size: std::num::NonZeroU32,
    #[serde(default, rename = "__pxTotalOffsetX")]
    pub offset_x: i32,
    #[serde(default, rename = "__pxTotalOffsetY")]
    pub offset_y: i32,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<i64>,
    pub layer_def_uid: i64,
    pub int_grid_csv: Option<Vec<u32>>,
    #[serde(default)]
    pub grid_tiles: Vec<Tile>,
    #[serde(default)]
    pub auto_layer_tiles: Vec<Tile>,
    #[serde(default, borrow)]
    pub entity_instances: Vec<Entity<'a>>,
}

#[derive(Deserialize)]
pub struct Tile {
    pub px: [i32; 2],
    #[serde(rename = "t")]
    pub id: i64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entity<'a> {
    #[serde(borrow, rename = "__identifier")]
    pub identifier: &'a RawValue,
    #[serde(rename = "__tags")]
    pub tags: Option<Vec<String>>,
    #[serde(default, rename = "__pivot")]
    pub pivot: [f64; 2],
    pub def_uid: Option<i64>,
    pub iid: Option<String>,
    pub px: [i32; 2],
    pub width: u32,
    pub height: u32,
    #[serde(default, borrow)]
    pub field_instances: Vec<Field<'a>>,
}

#[derive(Deserialize)]
pub struct Field<'a> {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(borrow, rename = "__value")]
    pub value: Option<&'a RawValue>,
}

/// The values of a field that are objects: an `EntityRef`, a `Point`, or a tile, which has none of
/// these members.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reference {
    pub entity_iid: Option<String>,
    pub level_iid: Option<String>,
    pub cx: Option<i32>,
    pub cy: Option<i32>,
}
