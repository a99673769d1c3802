//! One chunk of a world: a column of sections, each 16 blocks a side.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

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

/// Chunks by their x and z.
pub type Chunks = BTreeMap<[i64; 2], Chunk>;

pub fn finished(chunks: &Chunks) -> impl Iterator<Item = ([i64; 2], &Terrain)> {
    chunks.iter().filter_map(|(&place, chunk)| {
        if let Chunk::Finished(terrain) = chunk {
            Some((place, terrain))
        } else {
            None
        }
    })
}

pub struct Terrain {
    /// The x and z that it says it has, in chunks.
    pub place: [i64; 2],
    /// The lowest section of the world, which need not be stored.
    pub bottom: Option<i8>,
    pub data_version: Option<i32>,
    /// Whether the game has saved its light. A section that has none saved is then dark.
    pub has_light: bool,
    pub sections: Vec<Section>,
}

pub struct Section {
    pub y: i8,
    palette: Vec<Block>,
    /// Empty if the palette has one block.
    packed: Vec<u64>,
    /// The saved block light, two blocks to a byte with the first in the low half. It may be empty.
    light: Vec<u8>,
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
    /// A chunk from before 1.18 that waits to be deepened has a low status, though its old part is
    /// finished.
    #[serde(alias = "below_zero_retrogen", borrow)]
    retrogen: Option<Compound<Retrogen<'a>>>,
    #[serde(rename = "xPos")]
    x: Option<i32>,
    #[serde(rename = "yPos")]
    bottom: Option<i8>,
    #[serde(rename = "zPos")]
    z: Option<i32>,
    #[serde(rename = "isLightOn", default)]
    is_light_on: bool,
    /// Paper and the Starlight mod leave `isLightOn` off, and mark their own light with this.
    #[serde(rename = "starlight.light_version")]
    starlight: Option<IgnoredAny>,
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
    #[serde(rename = "BlockLight", default)]
    light: &'a [u8],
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
        let has_light = saved.is_light_on || saved.starlight.is_some();
        let mut sections = Vec::new();
        for Compound(stored) in saved.sections {
            let Some(Compound(blocks)) = stored.block_states else {
                continue;
            };
            let mut section = Section::read(stored.y, &blocks, legends, allowance)?;
            if has_light && stored.light.len() == SECTION_BLOCKS / 2 {
                allowance.allocate(stored.light.len() as u64)?;
                section.light = stored.light.into();
            }
            sections.push(section);
        }
        Ok(Self::Finished(Terrain {
            place: [x.into(), z.into()],
            bottom: saved.bottom,
            data_version,
            has_light,
            sections,
        }))
    }
}

/// Some tools write a length that cuts off the checksum, so it is the NBT that tells whether a
/// chunk is whole.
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
            light: Vec::new(),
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
        let bits = index_bits(self.palette.len());
        let mut indexes = [0; SECTION_BLOCKS];
        // No index spans two longs: the bits left over in each are padding.
        for (indexes, &long) in indexes.chunks_mut(64 / bits).zip(&self.packed) {
            for (index, at) in indexes.iter_mut().zip((0..).step_by(bits)) {
                *index = (long >> at & ((1 << bits) - 1)) as u16;
            }
        }
        indexes
    }

    /// The saved block light at a layer, row and column of the section.
    pub fn saved_level(&self, [layer, row, column]: [i64; 3]) -> u8 {
        let at = ((layer * SIDE + row) * SIDE + column) as usize;
        self.light
            .get(at / 2)
            .map_or(0, |pair| pair >> (at % 2 * 4) & 0xF)
    }

    /// The layer, row and column of each unknown block that has saved light, with that level.
    pub fn lit_unknown_blocks(&self) -> Vec<([i64; 3], u8)> {
        if self.light.is_empty() || !self.palette.iter().any(|block| block.is_unknown) {
            return Vec::new();
        }
        let mut found = Vec::new();
        for (at, index) in (0..).zip(self.indexes()) {
            let offset = [at / (SIDE * SIDE), at / SIDE % SIDE, at % SIDE];
            let level = self.saved_level(offset);
            if level > 0 && self.palette[usize::from(index)].is_unknown {
                found.push((offset, level));
            }
        }
        found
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
