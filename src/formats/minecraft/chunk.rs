//! One chunk of a world: a column of sections, each 16 blocks a side.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::canvas::Canvas;
use super::nbt::{Compound, Nbt, longs};
use super::palette::{Block, BlockLegends};
use super::state::State;
use super::{lz4, refusal};
use crate::formats::allowance::Allowance;
use crate::formats::fault::Fault;
use crate::formats::unpack::{Packing, unpack};
use crate::grid::Cell;

pub const SIDE: u32 = 16;
const SECTION_BLOCKS: usize = 4096;
/// A usual chunk is a thousandth of this. Several are unpacked at once.
const LARGEST_MIB: u64 = 64;

pub enum Chunk {
    Finished(Terrain),
    /// The game has begun to generate it, for the sake of a neighbour.
    Unfinished,
    /// Last saved before 1.18.
    Old,
}

pub struct Terrain {
    pub x: i32,
    pub z: i32,
    /// The lowest section of the world, which need not be stored.
    pub bottom: Option<i8>,
    pub sections: Vec<Section>,
}

pub struct Section {
    pub y: i8,
    palette: Vec<Block>,
    /// Empty if the palette has one block.
    packed: Vec<u64>,
}

#[derive(Deserialize)]
struct SavedChunk<'a> {
    #[serde(rename = "Level")]
    level: Option<IgnoredAny>,
    #[serde(rename = "Status")]
    status: Option<&'a str>,
    #[serde(rename = "xPos")]
    x: Option<i32>,
    #[serde(rename = "yPos")]
    bottom: Option<i8>,
    #[serde(rename = "zPos")]
    z: Option<i32>,
    #[serde(borrow, default)]
    sections: Vec<Compound<SavedSection<'a>>>,
}

#[derive(Deserialize)]
struct SavedSection<'a> {
    #[serde(rename = "Y")]
    y: i8,
    /// Missing from the sections above and below the world, which hold only light.
    #[serde(borrow)]
    block_states: Option<Compound<SavedBlocks<'a>>>,
}

#[derive(Deserialize)]
struct SavedBlocks<'a> {
    #[serde(borrow)]
    palette: Vec<State<'a>>,
    #[serde(default)]
    data: &'a [u8],
}

impl Chunk {
    pub fn read(scheme: u8, packed: &[u8], legends: &BlockLegends, allowance: &Allowance) -> Result<Self, Fault> {
        let bytes = unpack_chunk(scheme, packed, allowance)?;
        let saved: SavedChunk = Nbt::check(&bytes, allowance)?.read()?;
        if saved.level.is_some() {
            return Ok(Self::Old);
        }
        let (x, z) = saved.x.zip(saved.z).ok_or_else(refusal::no_blocks)?;
        if !matches!(saved.status, None | Some("full" | "minecraft:full")) {
            return Ok(Self::Unfinished);
        }
        let stored = saved.sections.into_iter().filter_map(|Compound(saved)| Some((saved.y, saved.block_states?.0)));
        let sections = stored.map(|(y, blocks)| Section::read(y, &blocks, legends, allowance));
        let sections = sections.collect::<Result<Vec<_>, _>>()?;
        Ok(if sections.is_empty() {
            Self::Unfinished
        } else {
            Self::Finished(Terrain { x, z, bottom: saved.bottom, sections })
        })
    }
}

fn unpack_chunk(scheme: u8, packed: &[u8], allowance: &Allowance) -> Result<Vec<u8>, Fault> {
    let most = LARGEST_MIB << 20;
    let bytes = match scheme {
        1 => unpack(Packing::Gzip, packed, most, allowance)?,
        2 => unpack(Packing::Zlib, packed, most, allowance)?,
        3 => allowance.unpack(packed.len() as u64).map(|()| (packed.len() as u64 <= most).then(|| packed.to_vec()))?,
        4 => lz4::unpack(packed, most, allowance)?,
        127 => {
            return Err(Fault::new("it is packed by a mod's own compression")
                .help("have the server save the world with `region-file-compression=deflate`"));
        }
        _ => return Err(Fault::damaged(format_args!("{scheme} is no compression that the game knows"))),
    };
    bytes.ok_or_else(|| Fault::new(format!("it is too large: one chunk unpacks to more than {LARGEST_MIB} MiB")))
}

fn index_bits(palette_length: usize) -> usize {
    palette_length.next_power_of_two().ilog2().max(4) as usize
}

impl Section {
    fn read(y: i8, saved: &SavedBlocks, legends: &BlockLegends, allowance: &Allowance) -> Result<Self, Fault> {
        let needed = match saved.palette.len() {
            0 => return Err(Fault::damaged(format_args!("section {y} has an empty palette"))),
            1 => 0,
            length => SECTION_BLOCKS.div_ceil(64 / index_bits(length)),
        };
        let held = saved.data.len() / 8;
        if needed > 0 && held != needed {
            return Err(Fault::damaged(format_args!("section {y} holds {held} longs of block data, not {needed}")));
        }
        allowance.allocate(8 * needed as u64)?;
        let palette = legends.palette(&saved.palette, allowance)?;
        Ok(Self { y, palette, packed: longs(saved.data).take(needed).collect() })
    }

    pub fn paint(&self, lowest: Cell, canvas: &mut Canvas, allowance: &Allowance) -> Result<(), Fault> {
        let place = (lowest, [SIDE; 3]);
        match &self.palette[..] {
            [block] if block.changes_nothing() => Ok(()),
            [_] => canvas.paint(place, &self.palette, std::iter::repeat(0), allowance),
            _ => {
                // No index spans two longs: the bits left over in each are padding.
                let bits = index_bits(self.palette.len());
                let of_long = |&long: &u64| (0..64 / bits).map(move |at| (long >> (at * bits)) as usize % (1 << bits));
                canvas.paint(place, &self.palette, self.packed.iter().flat_map(of_long), allowance)
            }
        }
    }
}
