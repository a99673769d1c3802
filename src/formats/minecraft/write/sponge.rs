//! Writes an overlay for WorldEdit, in version 2 of the Sponge format, which most tools read.

use std::collections::BTreeMap;

use fastnbt::{ByteArray, IntArray};
use serde::Serialize;

use super::overlay::Overlay;
use crate::formats::format::Exported;
use crate::lang::import::{BoardContents, Fault};

/// The data version of 1.20.5. Every WorldEdit for that game or a later one is at least 7.3, which
/// skips structure voids when it pastes. Older ones would paste them, even with `-a`.
const FIRST_TO_SKIP_VOIDS: i32 = 3837;

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Schematic<'a> {
    version: i32,
    data_version: i32,
    metadata: Metadata,
    width: i16,
    height: i16,
    length: i16,
    /// The lowest corner's place in the world.
    offset: IntArray,
    palette_max: i32,
    palette: BTreeMap<&'a str, i32>,
    block_data: ByteArray,
}

#[derive(Serialize)]
struct Metadata {
    #[serde(rename = "Name")]
    name: String,
    #[serde(rename = "WEOffsetX")]
    x: i32,
    #[serde(rename = "WEOffsetY")]
    y: i32,
    #[serde(rename = "WEOffsetZ")]
    z: i32,
}

/// A number for each block, seven bits a byte, the lowest first.
fn block_data(overlay: &Overlay) -> ByteArray {
    let mut bytes = Vec::with_capacity(overlay.volume());
    let mut written = 0;
    for &(place, mut index) in &overlay.blocks {
        bytes.resize(bytes.len() + place - written, 0);
        while index >= 0x80 {
            bytes.push((index as u8 | 0x80).cast_signed());
            index >>= 7;
        }
        bytes.push(index as i8);
        written = place + 1;
    }
    bytes.resize(bytes.len() + overlay.volume() - written, 0);
    ByteArray::new(bytes)
}

pub fn write_sponge(board: &BoardContents, file: &str) -> Result<Exported, Fault> {
    let mut overlay = Overlay::of(board)?;
    let has_voids = overlay.data_version >= FIRST_TO_SKIP_VOIDS;
    if has_voids {
        overlay.palette[0] = "minecraft:structure_void".into();
    }
    let [width, height, length] = overlay.size.map(|side| (side as u16).cast_signed());
    let [x, y, z] = overlay.offset;
    let root = Schematic {
        version: 2,
        data_version: overlay.data_version,
        metadata: Metadata {
            name: overlay.title(file),
            x,
            y,
            z,
        },
        width,
        height,
        length,
        offset: IntArray::new(
            overlay
                .corner
                .unwrap_or_default()
                .map(|at| at as i32)
                .into(),
        ),
        palette_max: overlay.palette.len() as i32,
        palette: overlay
            .palette
            .iter()
            .map(String::as_str)
            .zip(0..)
            .collect(),
        block_data: block_data(&overlay),
    };
    let mut advice = match overlay.corner {
        Some([x, y, z]) => {
            format!("its lowest corner is {x},{y},{z}: `//schem load` it, then `//paste -a -o`")
        }
        None => {
            "`//schem load` it, stand where you would paste the build, then `//paste -a`".into()
        }
    };
    if !has_voids {
        advice += ". Without `-a`, its air erases what is there";
    }
    overlay.exported(&root, "Schematic", advice)
}
