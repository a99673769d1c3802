//! One chunk of a world: a column of sections, each 16 blocks a side.

use serde::Deserialize;

use super::canvas::{BlockId, Canvas, not_in_palette};
use super::nbt::{Compound, Nbt, longs};
use super::palette::{Block, BlockLegends};
use super::state::State;
use super::{lz4, refusal};
use crate::engine::grid::geometry::{COLUMN, Extent};
use crate::formats::unpack::{Packing, unpack_whole_or_not};
use crate::lang::import::{Allowance, Fault};

pub const SIDE: i64 = 16;
const SECTION_BLOCKS: usize = 4096;
/// A usual chunk is a thousandth of this. Several are unpacked at once.
const LARGEST_MIB: u64 = 64;

pub enum Chunk {
    Finished(Terrain),
    /// The game has begun to generate it, for the sake of a neighbour.
    Unfinished,
    /// Last saved before 1.18.
    Old,
    Damaged(Fault),
}

pub struct Terrain {
    /// The x and z that it says it has, in chunks.
    pub place: [i64; 2],
    /// The lowest section of the world, which need not be stored.
    pub bottom: Option<i8>,
    pub data_version: Option<i32>,
    pub sections: Vec<Section>,
}

pub struct Section {
    pub y: i8,
    palette: Vec<Block>,
    /// Empty if the palette has one block.
    packed: Vec<u64>,
}

/// Up to 1.17, and in what some tools write, all but the version lies in `Level`.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Wrapper<'a> {
    data_version: Option<i32>,
    #[serde(borrow)]
    level: Option<Compound<SavedChunk<'a>>>,
    #[serde(rename = "xPos")]
    x: Option<i32>,
}

#[derive(Deserialize)]
struct SavedChunk<'a> {
    #[serde(alias = "Status")]
    status: Option<&'a str>,
    /// A chunk from before 1.18 that waits to be deepened has a low status, though its old part is finished.
    #[serde(alias = "below_zero_retrogen", borrow)]
    retrogen: Option<Compound<Retrogen<'a>>>,
    #[serde(rename = "xPos")]
    x: Option<i32>,
    #[serde(rename = "yPos")]
    bottom: Option<i8>,
    #[serde(rename = "zPos")]
    z: Option<i32>,
    #[serde(alias = "Sections", borrow, default)]
    sections: Vec<Compound<SavedSection<'a>>>,
}

#[derive(Deserialize)]
struct Retrogen<'a> {
    target_status: Option<&'a str>,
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

impl SavedChunk<'_> {
    fn is_finished(&self) -> bool {
        let is_among = |status: &str, wanted: &[&str]| {
            wanted.contains(&status.strip_prefix("minecraft:").unwrap_or(status))
        };
        let target = self
            .retrogen
            .as_ref()
            .and_then(|retrogen| retrogen.0.target_status);
        self.status.is_none_or(|status| is_among(status, &["full"]))
            || target.is_some_and(|target| is_among(target, &["heightmaps", "spawn", "full"]))
    }
}

impl Chunk {
    pub fn read(
        scheme: u8,
        packed: &[u8],
        legends: &BlockLegends,
        allowance: &Allowance,
    ) -> Result<Self, Fault> {
        let bytes = unpack_chunk(scheme, packed, allowance)?;
        let nbt = Nbt::check(&bytes, allowance)?;
        let Wrapper {
            data_version,
            level,
            x,
        } = nbt.read()?;
        let is_wrapped = level.is_some();
        let saved: SavedChunk = match level {
            Some(Compound(saved)) => saved,
            None if x.is_some() => nbt.read()?,
            None => return Err(refusal::no_blocks()),
        };
        if !saved
            .sections
            .iter()
            .any(|section| section.0.block_states.is_some())
        {
            return Ok(if is_wrapped {
                Self::Old
            } else {
                Self::Unfinished
            });
        } else if !saved.is_finished() {
            return Ok(Self::Unfinished);
        }
        let (x, z) = saved.x.zip(saved.z).ok_or_else(refusal::no_blocks)?;
        let stored = saved
            .sections
            .into_iter()
            .filter_map(|Compound(saved)| Some((saved.y, saved.block_states?.0)));
        let sections = stored
            .map(|(y, blocks)| Section::read(y, &blocks, legends, allowance))
            .collect::<Result<_, _>>()?;
        Ok(Self::Finished(Terrain {
            place: [x.into(), z.into()],
            bottom: saved.bottom,
            data_version,
            sections,
        }))
    }
}

/// Some tools write a length that cuts off the checksum, so it is the NBT that tells whether a chunk is whole.
fn unpack_chunk(scheme: u8, packed: &[u8], allowance: &Allowance) -> Result<Vec<u8>, Fault> {
    let most = LARGEST_MIB << 20;
    let bytes = match scheme {
        1 => unpack_whole_or_not(Packing::Gzip, packed, most, allowance)?,
        2 => unpack_whole_or_not(Packing::Zlib, packed, most, allowance)?,
        3 => allowance
            .unpack(packed.len() as u64)
            .map(|()| (packed.len() as u64 <= most).then(|| packed.to_vec()))?,
        4 => lz4::unpack(packed, most, allowance)?,
        127 => {
            return Err(Fault::new("it is packed by a mod's own compression")
                .help("have the server save the world with `region-file-compression=deflate`"));
        }
        _ => {
            return Err(Fault::damaged(format_args!(
                "{scheme} is no compression that the game knows"
            )));
        }
    };
    bytes.ok_or_else(|| {
        Fault::new(format!(
            "it is too large: one chunk unpacks to more than {LARGEST_MIB} MiB"
        ))
    })
}

fn index_bits(palette_length: usize) -> usize {
    palette_length.next_power_of_two().ilog2().max(4) as usize
}

impl Section {
    fn read(
        y: i8,
        saved: &SavedBlocks,
        legends: &BlockLegends,
        allowance: &Allowance,
    ) -> Result<Self, Fault> {
        let needed = match saved.palette.len() {
            0 => {
                return Err(Fault::damaged(format_args!(
                    "section {y} has an empty palette"
                )));
            }
            1 => 0,
            length if length > SECTION_BLOCKS => {
                return Err(Fault::damaged(format_args!(
                    "section {y} has more sorts of block than blocks"
                )));
            }
            length => SECTION_BLOCKS.div_ceil(64 / index_bits(length)),
        };
        let held = saved.data.len() / 8;
        if needed > 0 && held != needed {
            return Err(Fault::damaged(format_args!(
                "section {y} holds {held} longs of block data, not {needed}"
            )));
        }
        allowance.allocate(8 * needed as u64)?;
        let palette = legends.palette(&saved.palette, allowance)?;
        let section = Self {
            y,
            palette,
            packed: longs(saved.data).take(needed).collect(),
        };
        let greatest = section.indexes().into_iter().fold(0, u16::max);
        if usize::from(greatest) < section.palette.len() {
            Ok(section)
        } else {
            Err(not_in_palette())
        }
    }

    /// The place in the palette of each block, in layer, row, column order.
    fn indexes(&self) -> [u16; SECTION_BLOCKS] {
        let (bits, mut indexes) = (index_bits(self.palette.len()), [0; SECTION_BLOCKS]);
        // No index spans two longs: the bits left over in each are padding.
        for (indexes, &long) in indexes.chunks_mut(64 / bits).zip(&self.packed) {
            indexes
                .iter_mut()
                .zip((0..).step_by(bits))
                .for_each(|(index, at)| *index = (long >> at & ((1 << bits) - 1)) as u16);
        }
        indexes
    }

    /// Paints what lies on the canvas, given where its own lowest cell lies from the canvas's.
    pub fn paint(
        &self,
        lowest: [i64; 3],
        canvas: &mut Canvas,
        allowance: &Allowance,
    ) -> Result<(), Fault> {
        let lowest = lowest.map(i128::from);
        let area = Extent {
            low: lowest,
            end: lowest.map(|low| low + i128::from(SIDE)),
        }
        .within(canvas.area());
        let ids = if area.is_empty() {
            Vec::new()
        } else {
            canvas.learn(&self.palette)?
        };
        if ids.iter().all(|&id| id == 0) {
            return Ok(());
        }
        allowance.work(4 * SECTION_BLOCKS as u64)?;
        let blocks: [BlockId; SECTION_BLOCKS] = self.indexes().map(|index| ids[usize::from(index)]);
        for start in area
            .with_range(COLUMN, area.low[COLUMN]..area.low[COLUMN] + 1)
            .cells()
        {
            let first = (0..3).fold(0, |at, axis| {
                at * SIDE as usize + (i128::from(start[axis]) - lowest[axis]) as usize
            });
            canvas.paint_row(
                start,
                &blocks[first..][..area.length(COLUMN) as usize],
                allowance,
            )?;
        }
        Ok(())
    }
}
