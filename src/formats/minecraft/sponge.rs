//! Sponge schematics, which WorldEdit writes. Version 3 nests what version 2 has at the root.

use std::collections::BTreeMap;

use fastnbt::borrow::IntArray;
use serde::Deserialize;

use super::build::{Container, Provenance};
use super::canvas::{Canvas, volume};
use super::nbt::{Compound, Nbt};
use super::palette::BlockLegends;
use super::state::State;
use crate::lang::diagnostic::{grouped, plural};
use crate::lang::import::{Allowance, Fault, ImportedBoard, Request};

const NEWEST_VERSION: i32 = 3;
/// Far above the number of block states in any game, mods included.
const LARGEST_ID: u32 = 1 << 24;

type Ids<'a> = BTreeMap<&'a str, u32>;

#[derive(Deserialize)]
struct Nest<T> {
    #[serde(rename = "Schematic")]
    schematic: Compound<T>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Schematic<'a> {
    #[serde(default)]
    version: i32,
    width: i16,
    height: i16,
    length: i16,
    #[serde(borrow)]
    palette: Option<Ids<'a>>,
    block_data: Option<&'a [u8]>,
    blocks: Option<Compound<Blocks<'a>>>,
}

/// What only an export needs. It is read by itself, so that an oddity in it stops no import.
#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Origin<'a> {
    data_version: Option<i32>,
    #[serde(borrow)]
    offset: Option<Compound<IntArray<'a>>>,
    metadata: Option<Compound<Metadata>>,
}

#[derive(Deserialize)]
struct Metadata {
    #[serde(rename = "WEOffsetX", default)]
    x: i32,
    #[serde(rename = "WEOffsetY", default)]
    y: i32,
    #[serde(rename = "WEOffsetZ", default)]
    z: i32,
}

impl Origin<'_> {
    /// Before version 3, `Offset` is the build's place in the world, and WorldEdit keeps its own
    /// offset apart.
    fn provenance(&self, version: i32) -> Provenance {
        let offset: Vec<i32> = self
            .offset
            .iter()
            .flat_map(|offset| offset.0.iter())
            .take(3)
            .collect();
        let offset = match (&offset[..], &self.metadata) {
            (&[x, y, z], _) if version >= 3 => [x, y, z],
            (_, Some(Compound(Metadata { x, y, z }))) if version < 3 => [*x, *y, *z],
            _ => [0; 3],
        };
        Provenance {
            container: Container::Sponge(version),
            data_version: self.data_version,
            offset,
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Blocks<'a> {
    #[serde(borrow)]
    palette: Ids<'a>,
    data: &'a [u8],
}

pub fn read_flat(nbt: &Nbt, request: &mut Request) -> Result<ImportedBoard, Fault> {
    draw(nbt.read()?, &nbt.read().unwrap_or_default(), request)
}

pub fn read_nested(nbt: &Nbt, request: &mut Request) -> Result<ImportedBoard, Fault> {
    let origin = nbt
        .read::<Nest<Origin>>()
        .map(|nest| nest.schematic.0)
        .unwrap_or_default();
    draw(nbt.read::<Nest<Schematic>>()?.schematic.0, &origin, request)
}

fn draw(
    schematic: Schematic,
    origin: &Origin,
    request: &mut Request,
) -> Result<ImportedBoard, Fault> {
    if schematic.version > NEWEST_VERSION {
        return Err(Fault::new(format!(
            "it is a Sponge schematic of version {}",
            schematic.version
        ))
        .help("save it in version 2 or 3"));
    }
    let size = [schematic.height, schematic.length, schematic.width]
        .map(|side| side.cast_unsigned().into());
    let provenance = origin.provenance(schematic.version);
    let (ids, data) = match (schematic.blocks, schematic.palette, schematic.block_data) {
        (Some(Compound(Blocks { palette, data })), ..) | (None, Some(palette), Some(data)) => {
            (palette, data)
        }
        (None, None, Some(_)) => return Err(Fault::damaged("it has no palette")),
        (None, _, None) => return Err(Fault::new("it holds no blocks")),
    };
    // Each number ends in the one byte of it whose top bit is clear.
    let held = data.iter().filter(|&&byte| byte < 0x80).count() as u64;
    if held != volume(size) {
        let [height, length, width] = size;
        let held = plural(held, "block");
        return Err(Fault::damaged(format_args!(
            "its size is {width} x {height} x {length}, but it holds {held}"
        )));
    }
    if held == 0 {
        return Err(Fault::new("it holds no blocks"));
    }
    let allowance = request.allowance;
    let legends = BlockLegends::new(request.legends);
    let palette = ids.keys().map(|state| {
        allowance.work(8 * state.len() as u64)?;
        legends.block(&State::parse(state), allowance)
    });
    let palette = palette.collect::<Result<Vec<_>, _>>()?;
    let index_of_id = index_of_id(&ids, allowance)?;
    let indexes = varints(data).map(|id| index_of_id.get(id).copied().unwrap_or(usize::MAX));
    let mut canvas = Canvas::new(size, allowance)?;
    canvas.paint(([0; 3], size), &palette, indexes, allowance)?;
    let typos = legends.typos(&canvas.palette);
    canvas.into_board(provenance, None, typos, allowance)
}

/// Ids may have gaps, which get an index that no palette has.
fn index_of_id(ids: &Ids, allowance: &Allowance) -> Result<Vec<usize>, Fault> {
    let largest = ids.values().copied().max().unwrap_or(0);
    if largest > LARGEST_ID {
        return Err(Fault::damaged(format_args!(
            "its palette has the number {}",
            grouped(largest.into())
        )));
    }
    allowance.allocate(u64::from(largest) * size_of::<usize>() as u64)?;
    let mut indexes = vec![usize::MAX; largest as usize + 1];
    for (index, &id) in ids.values().enumerate() {
        indexes[id as usize] = index;
    }
    Ok(indexes)
}

/// Seven bits a byte, lowest first. A number that is too large saturates, and is then in no
/// palette.
fn varints(data: &[u8]) -> impl Iterator<Item = usize> {
    let add = |number: usize, byte: &u8| number.saturating_mul(0x80) | usize::from(byte & 0x7F);
    data.split_inclusive(|&byte| byte < 0x80)
        .map(move |bytes| bytes.iter().rev().fold(0, add))
}
