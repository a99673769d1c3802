//! Writes an overlay for Litematica.

use std::collections::BTreeMap;

use fastnbt::LongArray;
use serde::Serialize;

use super::overlay::Overlay;
use crate::formats::format::Exported;
use crate::formats::minecraft::state::State;
use crate::lang::import::{BoardContents, Fault};

/// Litematica refuses a version newer than its own, and this is that of its release for 1.13.
const VERSION: i32 = 5;

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Litematic<'a> {
    version: i32,
    minecraft_data_version: i32,
    metadata: Metadata<'a>,
    regions: BTreeMap<&'a str, Region<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Metadata<'a> {
    name: &'a str,
    author: &'a str,
    description: &'a str,
    region_count: i32,
    /// Left at 0, so that one scene always gives the same file.
    time_created: i64,
    time_modified: i64,
    total_blocks: i32,
    total_volume: i32,
    enclosing_size: Vector,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Region<'a> {
    position: Vector,
    size: Vector,
    block_state_palette: Vec<PaletteEntry<'a>>,
    block_states: LongArray,
    entities: Vec<Vector>,
    tile_entities: Vec<Vector>,
    pending_block_ticks: Vec<Vector>,
    pending_fluid_ticks: Vec<Vector>,
}

#[derive(Clone, Copy, Serialize)]
struct Vector {
    x: i32,
    y: i32,
    z: i32,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct PaletteEntry<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    properties: BTreeMap<&'a str, &'a str>,
}

/// Unlike a chunk's, an index runs on from one long into the next.
fn block_states(overlay: &Overlay) -> LongArray {
    let bits = overlay.palette.len().next_power_of_two().ilog2().max(2) as usize;
    let mut longs = vec![0; (overlay.volume() as u64 * bits as u64).div_ceil(64) as usize];
    for &(place, index) in &overlay.blocks {
        for bit in 0..bits {
            let at = place as u64 * bits as u64 + bit as u64;
            longs[(at / 64) as usize] |= ((index >> bit & 1) as i64) << (at % 64);
        }
    }
    LongArray::new(longs)
}

pub fn write_litematic(board: &BoardContents, file: &str) -> Result<Exported, Fault> {
    let overlay = Overlay::of(board)?;
    // Litematica passes over the offset of a `.schem`, and puts such a build at 0,0,0.
    let offset = if overlay.is_for_sponge {
        [0; 3]
    } else {
        overlay.offset
    };
    let vector = |[x, y, z]: [i32; 3]| Vector { x, y, z };
    let size = vector(overlay.size.map(u32::cast_signed));
    let entries = overlay.palette.iter().map(|state| PaletteEntry {
        name: state.split('[').next().unwrap_or(state),
        properties: State::parse(state).properties,
    });
    let name = &overlay.title(file);
    let region = Region {
        position: vector(offset),
        size,
        block_state_palette: entries.collect(),
        block_states: block_states(&overlay),
        entities: Vec::new(),
        tile_entities: Vec::new(),
        pending_block_ticks: Vec::new(),
        pending_fluid_ticks: Vec::new(),
    };
    let metadata = Metadata {
        name,
        author: "scene",
        description: "Only the added blocks. Air stands for whatever is there already.",
        region_count: 1,
        time_created: 0,
        time_modified: 0,
        total_blocks: overlay.blocks.len() as i32,
        total_volume: overlay.volume() as i32,
        enclosing_size: size,
    };
    let root = Litematic {
        version: VERSION,
        minecraft_data_version: overlay.data_version,
        metadata,
        regions: [(&**name, region)].into(),
    };
    let advice = match overlay.corner {
        Some([x, y, z]) => format!(
            "load it in Litematica, and move its placement to its lowest corner, {x},{y},{z}"
        ),
        None => "load it in Litematica, and give its placement the origin of the build's".into(),
    };
    overlay.exported(&root, "", advice)
}
