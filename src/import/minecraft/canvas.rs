//! Boxes of blocks, painted into bitmaps of the whole board.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use super::blocks::{FLOOR, NO_ROOM_FOR_FEET, NO_ROOM_FOR_HEAD, STOPS_LIGHT};
use super::palette::Block;
use crate::diagnostic::{clip, grouped, listed, plural};
use crate::import::allowance::Allowance;
use crate::import::cells::{Bitmap, Cell, Cells, word_runs};
use crate::import::fault::Fault;
use crate::import::layout::{Area, Layout, Piece, Pieces};

const BLOCK_STEPS: u64 = 4;
/// For each piece or zone that a block adds.
const MARK_STEPS: u64 = 8;
const UNKNOWN_BLOCKS_NAMED: usize = 5;

const PLANES: [u8; 4] = [STOPS_LIGHT, FLOOR, NO_ROOM_FOR_FEET, NO_ROOM_FOR_HEAD];

/// Starts as air. Where boxes overlap, the first block that is not air stays.
pub struct Canvas {
    size: Cell,
    /// The cells with each flag of `PLANES`.
    planes: [Bitmap; 4],
    occupied: Bitmap,
    pieces: BTreeMap<Piece, Vec<Cell>>,
    zones: BTreeMap<usize, Bitmap>,
    unknown: BTreeSet<Box<str>>,
}

impl Canvas {
    pub fn new(size: Cell, allowance: &mut Allowance) -> Result<Self, Fault> {
        let [height, length, width] = size.map(|side| grouped(side.into()));
        let mut bitmap = || {
            Bitmap::new(size, allowance)
                .map_err(|fault| fault.in_part(format_args!("a box of {width} x {height} x {length} blocks")))
        };
        let (planes, occupied) = ([bitmap()?, bitmap()?, bitmap()?, bitmap()?], bitmap()?);
        Ok(Self { size, planes, occupied, pieces: BTreeMap::new(), zones: BTreeMap::new(), unknown: BTreeSet::new() })
    }

    /// Makes a box a wall that nothing spawns in or on.
    pub fn wall_off(&mut self, lowest: Cell, size: Cell) {
        let [walls, _, no_feet, _] = &mut self.planes;
        for (layer, row) in rows(lowest, size) {
            walls.insert_run(layer, row, lowest[2]..lowest[2] + size[2]);
            no_feet.insert_run(layer, row, lowest[2]..lowest[2] + size[2]);
        }
    }

    /// Paints a box, which lies on the canvas, from indexes into `palette` in layer, row, column order.
    pub fn paint(
        &mut self,
        (lowest, size): (Cell, Cell),
        palette: &[Block],
        mut indexes: impl Iterator<Item = usize>,
        allowance: &mut Allowance,
    ) -> Result<(), Fault> {
        allowance.work(volume(size).saturating_mul(BLOCK_STEPS))?;
        for name in palette.iter().filter_map(|block| block.unknown.as_ref()) {
            self.unknown.insert(name.clone());
        }
        for (layer, row) in rows(lowest, size) {
            for (first, length) in word_runs(lowest[2]..lowest[2] + size[2]) {
                let word = self.occupied.word_of([layer, row, first]);
                let taken = self.planes.iter().fold(self.occupied.words[word], |bits, plane| bits | plane.words[word]);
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
                    plane.words[word] |= mask & !taken;
                }
            }
        }
        Ok(())
    }

    fn mark(&mut self, block: &Block, cell: Cell, allowance: &mut Allowance) -> Result<(), Fault> {
        allowance.work(MARK_STEPS * (1 + block.zones.len() as u64))?;
        if let Some(piece) = block.piece {
            allowance.allocate(2 * size_of::<Cell>() as u64)?;
            self.pieces.entry(piece).or_default().push(cell);
            self.occupied.insert(cell);
        }
        for &zone in &block.zones {
            match self.zones.entry(zone) {
                Entry::Occupied(entry) => entry.into_mut().insert(cell),
                Entry::Vacant(entry) => entry.insert(Bitmap::new(self.size, allowance)?).insert(cell),
            }
        }
        Ok(())
    }

    pub fn finish(self, lowest: [i64; 3], mut warnings: Vec<Fault>) -> Layout {
        let [walls, floors, no_feet, no_head] = self.planes;
        let spawnable = spawnable(&floors, no_feet, &no_head);
        let zones = self.zones.into_iter().map(|(legend, cells)| (Area::Zone(legend), cells));
        let areas = [(Area::Walls, walls), (Area::Spawnable, spawnable)].into_iter().chain(zones);
        warnings.extend(unknown_blocks(&self.unknown));
        Layout {
            lowest,
            size: self.size,
            areas: areas.map(|(area, cells)| (area, Cells::Bitmap(cells.words))).collect(),
            pieces: self.pieces.into_iter().map(|(piece, cells)| Pieces { piece, cells, spot: None }).collect(),
            warnings,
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

#[inline]
fn block_at(palette: &[Block], index: Option<usize>) -> Result<&Block, Fault> {
    let index = index.ok_or_else(|| Fault::damaged("it holds fewer blocks than its size calls for"))?;
    palette.get(index).ok_or_else(|| Fault::damaged("one of its blocks is not in its palette"))
}

/// Air lies above the board, and no floor below it.
fn spawnable(floors: &Bitmap, mut no_feet: Bitmap, no_head: &Bitmap) -> Bitmap {
    let layer = floors.layer_words();
    for (at, word) in no_feet.words.iter_mut().enumerate() {
        let floor = at.checked_sub(layer).map_or(0, |below| floors.words[below]);
        *word = floor & !*word & !no_head.words.get(at + layer).unwrap_or(&0);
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
