//! Makes a board of a canvas: its walls, its pieces, its zones, and the faces that light depends
//! on.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use rayon::prelude::*;

use super::blocks::{BARS_MOBS, FLOOR, HOLDS_ANY, WALL};
use super::build::{Build, Provenance};
use super::canvas::{Canvas, Segment};
use super::palette::Block;
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::engine::grid::{Bits, Cell, Cells, set_bit_indices};
use crate::lang::diagnostic::{clip, listed, plural};
use crate::lang::import::{Allowance, Fault, ImportedBoard, LightFaces, Marking, Piece, Pieces};

/// For each piece, zone or set of faces that a block adds.
const MARK_STEPS: u64 = 8;
/// For a look at the blocks round one cell.
const SPOT_STEPS: u64 = 20;

/// For a layer and a row, the columns in which the pack's zones are filled.
pub type Inside<'a> = &'a (dyn Fn(u32, u32) -> Range<u32> + Sync);

/// The cells of one segment that have each of four qualities.
#[derive(Clone, Copy, Default)]
struct Masks {
    walls: u64,
    /// A mob or a torch may rest against these.
    holding: u64,
    barring: u64,
    /// These add a piece, a zone or faces.
    marking: u64,
}

impl Masks {
    /// A bit for each quality, in their order.
    fn qualities(block: &Block) -> u8 {
        let marks = block.piece.is_some() || !block.zones.is_empty() || block.traits.has_faces();
        let [wall, holds, bars] =
            [WALL, FLOOR | HOLDS_ANY, BARS_MOBS].map(|flags| block.traits.has(flags));
        u8::from(wall) | u8::from(holds) << 1 | u8::from(bars) << 2 | u8::from(marks) << 3
    }

    fn of(segment: &Segment, qualities: &[u8]) -> Self {
        let bytes = segment.map(|id| qualities[usize::from(id)]);
        // The product gathers the lowest bits of eight bytes in its highest byte.
        let gather = |eight: &[u8; 8], bit: u32| {
            (u64::from_le_bytes(*eight) >> bit & 0x0101_0101_0101_0101)
                .wrapping_mul(0x0102_0408_1020_4080)
                >> 56
        };
        let mask = |bit: u32| {
            bytes
                .as_chunks()
                .0
                .iter()
                .rev()
                .fold(0, |mask, eight| mask << 8 | gather(eight, bit))
        };
        Self {
            walls: mask(0),
            holding: mask(1),
            barring: mask(2),
            marking: mask(3),
        }
    }
}

/// What single blocks add to a board.
#[derive(Default)]
struct Marks {
    pieces: BTreeMap<Piece, Vec<Cell>>,
    zones: BTreeMap<usize, Bits>,
    faces: Vec<(Cell, u16)>,
}

impl Canvas {
    /// The first cell of a word of a bitmap of the canvas.
    fn first_cell(&self, word: usize) -> Cell {
        let [layer, row, _] = self.missing.pitch().map(|pitch| pitch as usize / 64);
        [word / layer, word % layer / row, word % row * 64].map(|part| part as u32)
    }

    fn marks(&self, masks: &[Masks], allowance: &Allowance) -> Result<Marks, Fault> {
        let mut marks = Marks::default();
        for (word, &place) in self
            .places
            .iter()
            .enumerate()
            .filter(|(_, place)| masks[**place as usize].marking != 0)
        {
            let first = self.first_cell(word);
            for bit in set_bit_indices(masks[place as usize].marking) {
                let id = self.segments[place as usize][bit as usize];
                let cell = [first[LAYER], first[ROW], first[COLUMN] + bit];
                let block = &self.palette[usize::from(id)];
                allowance.work(MARK_STEPS * (1 + block.zones.len() as u64))?;
                if let Some(piece) = block.piece {
                    allowance.allocate(2 * size_of::<Cell>() as u64)?;
                    marks.pieces.entry(piece).or_default().push(cell);
                }
                if block.traits.has_faces() {
                    allowance.allocate(4 * size_of::<(Cell, u16)>() as u64)?;
                    marks.faces.push((cell, id));
                }
                for &zone in &block.zones {
                    let cells = match marks.zones.entry(zone) {
                        Entry::Occupied(entry) => entry.into_mut(),
                        Entry::Vacant(entry) => entry.insert(allowance.bitmap(self.area().end)?),
                    };
                    cells.set_at(64 * word + bit as usize);
                }
            }
        }
        Ok(marks)
    }

    /// `spawnable`, `floor-spots` and `wall-spots`. Only the cells that touch a block which could
    /// hold something, and that are not barred themselves, are looked at one by one.
    fn spots(
        &self,
        masks: &[Masks],
        inside: Inside,
        allowance: &Allowance,
    ) -> Result<[Bits; 3], Fault> {
        let [layer, row, _] = self.missing.pitch().map(|pitch| pitch as usize / 64);
        let masks_at = |word: usize| {
            self.places
                .get(word)
                .map_or(Masks::default(), |&place| masks[place as usize])
        };
        let mut zones = [(); 3].map(|()| Bits::from_words(self.area(), vec![0; self.places.len()]));
        let [mobs, floors, walls] = zones
            .each_mut()
            .map(|zone| zone.words_mut().par_chunks_mut(layer));
        mobs.zip(floors).zip(walls).enumerate().try_for_each(
            |(number, ((mobs, floors), walls))| {
                let mut looked_at = 0;
                for (at, word) in (number * layer..(number + 1) * layer).enumerate() {
                    let holding = |offset: usize| masks_at(word.wrapping_add(offset)).holding;
                    let own = holding(0);
                    let before = |words: usize| holding(words.wrapping_neg());
                    let touching = before(layer)
                        | before(row)
                        | holding(row)
                        | own << 1
                        | own >> 1
                        | before(1) >> 63
                        | holding(1) << 63;
                    let candidates =
                        touching & !masks_at(word).barring & !self.missing.words()[word];
                    if candidates == 0 {
                        continue;
                    }
                    let first = self.first_cell(word);
                    let columns = inside(first[LAYER], first[ROW]);
                    for bit in set_bit_indices(candidates)
                        .filter(|bit| columns.contains(&(first[COLUMN] + bit)))
                    {
                        let cell = [first[LAYER], first[ROW], first[COLUMN] + bit];
                        mobs[at] |= u64::from(self.is_spawnable(cell)) << bit;
                        floors[at] |= u64::from(self.is_floor_spot(cell)) << bit;
                        walls[at] |= u64::from(self.is_wall_spot(cell)) << bit;
                        looked_at += 1;
                    }
                }
                allowance.work(SPOT_STEPS * looked_at + 4 * layer as u64)
            },
        )?;
        Ok(zones)
    }

    /// A board that counts from 0,0,0. With no `inside`, the pack's zones are filled everywhere.
    pub fn into_board(
        self,
        provenance: Provenance,
        inside: Option<Inside>,
        mut warnings: Vec<Fault>,
        allowance: &Allowance,
    ) -> Result<ImportedBoard, Fault> {
        let size = self.area().end;
        let qualities: Vec<u8> = self.palette.iter().map(Masks::qualities).collect();
        let masks: Vec<Masks> = self
            .segments
            .par_iter()
            .map(|segment| Masks::of(segment, &qualities))
            .collect();
        let mut walls = self.missing.clone();
        for (word, &place) in walls.words_mut().iter_mut().zip(&self.places) {
            *word |= masks[place as usize].walls;
        }
        let spots = self.spots(&masks, inside.unwrap_or(&|_, _| 0..size[COLUMN]), allowance)?;
        let Marks {
            pieces,
            zones,
            faces,
        } = self.marks(&masks, allowance)?;
        let of_pack = ["spawnable", "floor-spots", "wall-spots"]
            .map(Marking::OfPack)
            .into_iter()
            .zip(spots);
        let zones = zones
            .into_iter()
            .map(|(legend, cells)| (Marking::Zone(legend), cells));
        let markings = [(Marking::Walls, walls)]
            .into_iter()
            .chain(of_pack)
            .chain(zones);
        let pieces = pieces
            .into_iter()
            .map(|(piece, cells)| Pieces::new(piece, cells));
        let unknown = self.palette.iter().filter(|block| block.is_unknown);
        warnings.extend(unknown_blocks(&unknown.map(|block| &*block.name).collect()));
        Ok(ImportedBoard {
            size,
            markings: markings
                .map(|(marking, cells)| (marking, Cells::Bits(cells)))
                .collect(),
            pieces: pieces.collect(),
            faces: LightFaces {
                sides: self
                    .palette
                    .iter()
                    .map(|block| block.traits.sides())
                    .collect(),
                cells: faces,
            },
            has_layers: true,
            optional_zones: &["floor-spots", "wall-spots"],
            attachment: Some(Rc::new(Build {
                canvas: self,
                provenance,
            })),
            warnings,
            ..ImportedBoard::default()
        })
    }
}

fn unknown_blocks(names: &BTreeSet<&str>) -> Option<Fault> {
    let spell = |name: &str| {
        format!(
            "{}{}",
            if name.contains(':') { "" } else { "minecraft:" },
            clip(name)
        )
    };
    let example = spell(names.first()?);
    let all: Vec<_> = names
        .iter()
        .map(|name| format!("`{}`", spell(name)))
        .collect();
    let count = plural(names.len() as u64, "unknown block");
    let fault = Fault::omission(format!("it has {count}: {}", listed(&all, "and")));
    Some(fault.help(format!(
        "each is taken as a floor that stops light, unless a world's saved light shows otherwise. \
         A legend settles it: `legend \"{example}\" open`, or `wall`, or a kind that shines. \
         `*` stands for any part of a name"
    )))
}
