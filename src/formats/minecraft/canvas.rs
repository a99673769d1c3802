//! The blocks of a box of a world. Air takes almost no room.

use rustc_hash::FxHashMap;

use super::blocks::Traits;
use super::palette::Block;
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::engine::grid::{Area, Bits, Cell};
use crate::lang::diagnostic::grouped;
use crate::lang::import::{Allowance, Fault};

const BLOCK_STEPS: u64 = 4;

/// A place in a canvas's palette. 0 is air.
pub type BlockId = u16;
/// The blocks that one word of a bitmap stands for.
pub type Segment = [BlockId; 64];

/// Starts as air. Where boxes overlap, the first block that is not air stays.
pub struct Canvas {
    /// The cells of chunks that could not be read. They are walls, and hold air here.
    pub missing: Bits,
    /// For each word of that bitmap, its place in `segments`. The first segment is all air, and is
    /// shared.
    pub places: Vec<u32>,
    pub segments: Vec<Segment>,
    pub palette: Vec<Block>,
    ids: FxHashMap<Block, BlockId>,
    /// For each block of the palette, whether another may be painted over it.
    is_air: Vec<bool>,
}

impl Canvas {
    pub fn new(size: Cell, allowance: &Allowance) -> Result<Self, Fault> {
        let [height, length, width] = size.map(|side| grouped(side.into()));
        let locate = |fault: Fault| {
            fault.in_part(format_args!(
                "a box of {width} x {height} x {length} blocks"
            ))
        };
        // The places, and the bitmaps that a board is made from.
        allowance
            .allocate(Area::sized(size).words().saturating_mul(4 + 6 * 8))
            .map_err(locate)?;
        let missing = allowance.bitmap(size).map_err(locate)?;
        Ok(Self {
            places: vec![0; missing.words().len()],
            missing,
            segments: vec![[0; 64]],
            palette: vec![Block::air()],
            ids: [(Block::air(), 0)].into_iter().collect(),
            is_air: vec![true],
        })
    }

    pub fn area(&self) -> Area {
        self.missing.area()
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&self.segments[..]) + 12 * self.places.len()) as u64
    }

    /// The block at an offset from a cell. Outside the canvas it is air.
    #[inline]
    pub fn beside(&self, cell: Cell, offset: [i32; 3]) -> &Block {
        let cell = [LAYER, ROW, COLUMN].map(|axis| cell[axis].wrapping_add_signed(offset[axis]));
        let position = self
            .area()
            .contains(cell)
            .then(|| self.missing.position(cell));
        &self.palette[position.map_or(0, |at| {
            self.segments[self.places[at / 64] as usize][at % 64].into()
        })]
    }

    /// Adds blocks to the palette, and gives their places in it.
    pub fn learn(&mut self, blocks: &[Block]) -> Result<Vec<BlockId>, Fault> {
        let id = |block: &Block| {
            if let Some(&known) = self.ids.get(block) {
                return Ok(known);
            }
            let id = BlockId::try_from(self.palette.len())
                .map_err(|_| Fault::new("it has more than 65,536 sorts of block"))?;
            self.is_air
                .push(block.traits == Traits::AIR && block.piece.is_none());
            self.palette.push(block.clone());
            self.ids.insert(block.clone(), id);
            Ok(id)
        };
        blocks.iter().map(id).collect()
    }

    /// Puts a block in the place of another that is not air.
    pub fn replace(&mut self, cell: Cell, block: Block) -> Result<(), Fault> {
        let id = self.learn(&[block])?[0];
        let at = self.missing.position(cell);
        self.segments[self.places[at / 64] as usize][at % 64] = id;
        Ok(())
    }

    /// Paints a box, which lies on the canvas, from indexes into `palette` in layer, row, column
    /// order.
    pub fn paint(
        &mut self,
        (lowest, size): (Cell, Cell),
        palette: &[Block],
        mut indexes: impl Iterator<Item = usize>,
        allowance: &Allowance,
    ) -> Result<(), Fault> {
        allowance.work(volume(size).saturating_mul(BLOCK_STEPS))?;
        allowance.allocate(2 * u64::from(size[COLUMN]))?;
        let ids = self.learn(palette)?;
        let mut row = vec![0; size[COLUMN] as usize];
        for start in (Area {
            low: lowest,
            end: [lowest[0] + size[0], lowest[1] + size[1], lowest[2] + 1],
        })
        .cells()
        {
            for id in &mut row {
                let index = indexes.next().ok_or_else(|| {
                    Fault::damaged("it holds fewer blocks than its size calls for")
                })?;
                *id = *ids.get(index).ok_or_else(not_in_palette)?;
            }
            self.paint_row(start, &row, allowance)?;
        }
        Ok(())
    }

    /// Paints blocks that lie side by side, from `start` on.
    #[inline]
    pub fn paint_row(
        &mut self,
        start: Cell,
        mut ids: &[BlockId],
        allowance: &Allowance,
    ) -> Result<(), Fault> {
        let mut at = self.missing.position(start);
        while !ids.is_empty() {
            let (run, rest) = ids.split_at(ids.len().min(64 - at % 64));
            if run.iter().fold(0, |any, id| any | id) != 0 {
                if self.places[at / 64] == 0 {
                    allowance.allocate(size_of::<Segment>() as u64)?;
                    self.places[at / 64] = self.segments.len() as u32;
                    self.segments.push([0; 64]);
                }
                let held =
                    &mut self.segments[self.places[at / 64] as usize][at % 64..][..run.len()];
                if held.iter().fold(0, |any, id| any | id) == 0 {
                    held.copy_from_slice(run);
                } else {
                    for (held, &id) in held.iter_mut().zip(run) {
                        if self.is_air[usize::from(*held)] {
                            *held = id;
                        }
                    }
                }
            }
            (at, ids) = (at + run.len(), rest);
        }
        Ok(())
    }
}

pub fn not_in_palette() -> Fault {
    Fault::damaged("one of its blocks is not in its palette")
}

pub fn volume(size: Cell) -> u64 {
    size.iter()
        .fold(1, |volume, &side| volume.saturating_mul(side.into()))
}
