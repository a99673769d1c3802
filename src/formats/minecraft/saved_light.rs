//! Learns from the light that the game has saved what unknown blocks do to light.

use super::blocks::{self, WALL};
use super::canvas::Canvas;
use super::chunk::{Chunk, Chunks, SIDE, finished};
use super::palette::Block;
use crate::engine::grid::Cell;
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::lang::import::{Adjustment, Allowance, Fault, Piece};

/// The cost of a look at one block's neighbours, and the memory for what is learned of it.
const BLOCK_STEPS: u64 = 300;
const BLOCK_BYTES: u64 = 160;
/// The offsets of a cell's neighbours, in the order of a block's faces.
const NEIGHBOURS: [[i32; 3]; 6] = [
    [-1, 0, 0],
    [1, 0, 0],
    [0, -1, 0],
    [0, 1, 0],
    [0, 0, -1],
    [0, 0, 1],
];

/// Changes each unknown block that has light in its own cell, so that it shines or passes light on
/// as it did in the game. `lowest` is where the canvas lies in the world.
pub fn learn_from_saved_light(
    chunks: &Chunks,
    lowest: [i64; 3],
    canvas: &mut Canvas,
    allowance: &Allowance,
) -> Result<(), Fault> {
    let mut learned = Vec::new();
    for ([x, z], terrain) in finished(chunks) {
        for section in &terrain.sections {
            let corner = [section.y.into(), z, x].map(|at: i64| at * SIDE);
            for (offset, level) in section.lit_unknown_blocks() {
                let place = [LAYER, ROW, COLUMN].map(|axis| corner[axis] + offset[axis]);
                let on_canvas =
                    [LAYER, ROW, COLUMN].map(|axis| (place[axis] - lowest[axis]).into());
                if let Some(cell) = canvas.area().cell_at(on_canvas) {
                    allowance.work(BLOCK_STEPS)?;
                    allowance.allocate(BLOCK_BYTES)?;
                    let around = NEIGHBOURS.map(|offset| saved_level(chunks, place, offset));
                    learned.push((cell, as_in_game(canvas, cell, level, around)));
                }
            }
        }
    }
    for (cell, block) in learned {
        canvas.replace(cell, block)?;
    }
    Ok(())
}

/// The level at an offset from a place in the world, if its chunk has saved light.
fn saved_level(chunks: &Chunks, place: [i64; 3], offset: [i32; 3]) -> Option<u8> {
    let place = [LAYER, ROW, COLUMN].map(|axis| place[axis] + i64::from(offset[axis]));
    let [y, z, x] = place.map(|at| at.div_euclid(SIDE));
    let Chunk::Finished(terrain) = chunks.get(&[x, z])? else {
        return None;
    };
    let section = terrain
        .sections
        .iter()
        .find(|section| i64::from(section.y) == y)?;
    (terrain.has_light).then(|| section.saved_level(place.map(|at| at.rem_euclid(SIDE))))
}

/// The block at `cell`, which has the saved `level`, with the traits that explain that level and
/// the levels `around` it.
fn as_in_game(canvas: &Canvas, cell: Cell, level: u8, around: [Option<u8>; 6]) -> Block {
    let mut block = canvas.beside(cell, [0; 3]).clone();
    let passes_light_on = around.contains(&Some(level + 1));
    for (side, (offset, saved)) in NEIGHBOURS.into_iter().zip(around).enumerate() {
        let Some(saved) = saved else { continue };
        let neighbour = canvas.beside(cell, offset);
        let is_open = !neighbour.traits.has(WALL) && neighbour.piece.is_none();
        let takes_light = is_open || (neighbour.is_unknown && saved > 0);
        let stops_outgoing = takes_light && saved + 1 < level;
        let stops_incoming = passes_light_on && saved > level + 1;
        if stops_outgoing || stops_incoming {
            block.traits.faces[side] = blocks::whole_face();
        }
    }
    if !passes_light_on {
        block.piece = Some(Piece::OfPack {
            kind: "Shining-solid-block",
            adjustment: Adjustment::Light(level),
        });
    }
    // Light crosses a wall only if it has faces.
    if block.piece.is_some() || !block.traits.has_faces() {
        block.traits.flags &= !WALL;
    }
    block
}
