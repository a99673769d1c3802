//! Boxes of blocks, painted into bitmaps of the whole board.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use super::blocks::{FLOOR, NO_ROOM_FOR_FEET, NO_ROOM_FOR_HEAD, STOPS_LIGHT};
use super::palette::Block;
use crate::diagnostic::{clip, grouped, listed, plural};
use crate::formats::allowance::Allowance;
use crate::formats::board::{ImportedBoard, Marking, Piece, Pieces};
use crate::formats::fault::Fault;
use crate::grid::{Area, Bits, Cell, Cells};

const BLOCK_STEPS: u64 = 4;
/// For each piece or zone that a block adds.
const MARK_STEPS: u64 = 8;
const UNKNOWN_BLOCKS_NAMED: usize = 5;

const PLANES: [u8; 4] = [STOPS_LIGHT, FLOOR, NO_ROOM_FOR_FEET, NO_ROOM_FOR_HEAD];

/// Starts as air. Where boxes overlap, the first block that is not air stays.
pub struct Canvas {
    size: Cell,
    /// The cells with each flag of `PLANES`.
    planes: [Bits; 4],
    occupied: Bits,
    pieces: BTreeMap<Piece, Vec<Cell>>,
    zones: BTreeMap<usize, Bits>,
    unknown: BTreeSet<Box<str>>,
}

impl Canvas {
    pub fn new(size: Cell, allowance: &Allowance) -> Result<Self, Fault> {
        let [height, length, width] = size.map(|side| grouped(side.into()));
        let bitmap = || {
            allowance
                .bitmap(size)
                .map_err(|fault| fault.in_part(format_args!("a box of {width} x {height} x {length} blocks")))
        };
        let (planes, occupied) = ([bitmap()?, bitmap()?, bitmap()?, bitmap()?], bitmap()?);
        Ok(Self { size, planes, occupied, pieces: BTreeMap::new(), zones: BTreeMap::new(), unknown: BTreeSet::new() })
    }

    /// Makes a box a wall that nothing spawns in or on.
    pub fn wall_off(&mut self, lowest: Cell, size: Cell) {
        let [walls, _, no_feet, _] = &mut self.planes;
        let area = Area { low: lowest, end: [0, 1, 2].map(|axis| lowest[axis] + size[axis]) };
        walls.fill(area);
        no_feet.fill(area);
    }

    /// Paints a box, which lies on the canvas, from indexes into `palette` in layer, row, column order.
    pub fn paint(
        &mut self,
        (lowest, size): (Cell, Cell),
        palette: &[Block],
        mut indexes: impl Iterator<Item = usize>,
        allowance: &Allowance,
    ) -> Result<(), Fault> {
        allowance.work(volume(size).saturating_mul(BLOCK_STEPS))?;
        for name in palette.iter().filter_map(|block| block.unknown.as_ref()) {
            self.unknown.insert(name.clone());
        }
        for (layer, row) in rows(lowest, size) {
            for (first, length) in word_runs(lowest[2]..lowest[2] + size[2]) {
                let word = self.occupied.position([layer, row, first]) / 64;
                let taken =
                    self.planes.iter().fold(self.occupied.words()[word], |bits, plane| bits | plane.words()[word]);
                let mut masks = [0; PLANES.len()];
                for column in first..first + length {
                    let block = block_at(palette, indexes.next())?;
                    for (mask, flag) in masks.iter_mut().zip(PLANES) {
                        *mask |= u64::from(block.flags & flag != 0) << (column % 64);
                    }
                    if (block.piece.is_some() || !block.zones.is_empty()) && taken >> (column % 64) & 1 == 0 {
                        self.mark(block, [layer, row, column], allowance)?;
                    }
                }
                for (plane, mask) in self.planes.iter_mut().zip(masks) {
                    plane.words_mut()[word] |= mask & !taken;
                }
            }
        }
        Ok(())
    }

    fn mark(&mut self, block: &Block, cell: Cell, allowance: &Allowance) -> Result<(), Fault> {
        allowance.work(MARK_STEPS * (1 + block.zones.len() as u64))?;
        if let Some(piece) = block.piece {
            allowance.allocate(2 * size_of::<Cell>() as u64)?;
            self.pieces.entry(piece).or_default().push(cell);
            self.occupied.fill(Area::cell(cell));
        }
        for &zone in &block.zones {
            match self.zones.entry(zone) {
                Entry::Occupied(entry) => entry.into_mut().fill(Area::cell(cell)),
                Entry::Vacant(entry) => entry.insert(allowance.bitmap(self.size)?).fill(Area::cell(cell)),
            }
        }
        Ok(())
    }

    pub fn finish(self, lowest: [i64; 3], mut warnings: Vec<Fault>) -> ImportedBoard {
        let [walls, floors, no_feet, no_head] = self.planes;
        let spawnable = spawnable(&floors, no_feet, &no_head);
        let zones = self.zones.into_iter().map(|(legend, cells)| (Marking::Zone(legend), cells));
        let markings = [(Marking::Walls, walls), (Marking::Spawnable, spawnable)].into_iter().chain(zones);
        warnings.extend(unknown_blocks(&self.unknown));
        ImportedBoard {
            lowest,
            size: self.size,
            markings: markings.map(|(marking, cells)| (marking, Cells::Bits(cells))).collect(),
            pieces: self.pieces.into_iter().map(|(piece, cells)| Pieces::new(piece, cells)).collect(),
            warnings,
            ..ImportedBoard::default()
        }
    }
}

pub fn volume(size: Cell) -> u64 {
    size.iter().fold(1, |volume, &side| volume.saturating_mul(side.into()))
}

fn rows(lowest: Cell, size: Cell) -> impl Iterator<Item = (u32, u32)> {
    let rows_of = move |layer| (lowest[1]..lowest[1] + size[1]).map(move |row| (layer, row));
    (lowest[0]..lowest[0] + size[0]).flat_map(rows_of)
}

/// Cuts `columns` at the edges of words, into pairs of a first column and a length.
fn word_runs(mut columns: std::ops::Range<u32>) -> impl Iterator<Item = (u32, u32)> {
    std::iter::from_fn(move || {
        let first = Some(columns.start).filter(|&first| first < columns.end)?;
        let length = (64 - first % 64).min(columns.end - first);
        columns.start += length;
        Some((first, length))
    })
}

#[inline]
fn block_at(palette: &[Block], index: Option<usize>) -> Result<&Block, Fault> {
    let index = index.ok_or_else(|| Fault::damaged("it holds fewer blocks than its size calls for"))?;
    palette.get(index).ok_or_else(|| Fault::damaged("one of its blocks is not in its palette"))
}

/// Air lies above the board, and no floor below it.
fn spawnable(floors: &Bits, mut no_feet: Bits, no_head: &Bits) -> Bits {
    let layer = floors.pitch()[0] as usize / 64;
    for (at, word) in no_feet.words_mut().iter_mut().enumerate() {
        let floor = at.checked_sub(layer).map_or(0, |below| floors.words()[below]);
        *word = floor & !*word & !no_head.words().get(at + layer).unwrap_or(&0);
    }
    no_feet
}

fn unknown_blocks(names: &BTreeSet<Box<str>>) -> Option<Fault> {
    let spell = |name: &str| format!("{}{}", if name.contains(':') { "" } else { "minecraft:" }, clip(name));
    let example = spell(names.first()?);
    let mut shown: Vec<_> = names.iter().take(UNKNOWN_BLOCKS_NAMED).map(|name| format!("`{}`", spell(name))).collect();
    if names.len() > shown.len() {
        shown.push(format!("{} more", grouped((names.len() - shown.len()) as u64)));
    }
    let message = format!("it has {}: {}", plural(names.len() as u64, "unknown block"), listed(&shown, "and"));
    Some(Fault::new(message).help(format!(
        "each is taken as a wall that mobs can spawn on. A legend says otherwise: `legend \"{example}\" open`, \
         or `wall`, or a kind that shines"
    )))
}
