//! Where a mob can spawn, and where a torch can be put, by the blocks round a cell.

use super::blocks::{BARS_MOBS, FLOOR, GIVES_WAY, HOLDS, STOPS_FEET, STOPS_HEAD, Traits};
use super::canvas::Canvas;
use crate::engine::grid::Cell;

pub const BELOW: [i32; 3] = [-1, 0, 0];
pub const ABOVE: [i32; 3] = [1, 0, 0];
/// Each way that a torch on a wall can face, and where that wall is.
pub const WALL_FACINGS: [(&str, [i32; 3]); 4] = [
    ("north", [0, 1, 0]),
    ("south", [0, -1, 0]),
    ("west", [0, 0, 1]),
    ("east", [0, 0, -1]),
];

/// Whether a block that lies at `offset` from a cell holds what is put against it from there.
pub fn holds(block: &Traits, offset: [i32; 3]) -> bool {
    (0..3).any(|axis| offset[axis] != 0 && block.has(HOLDS[axis][usize::from(offset[axis] < 0)]))
}

impl Canvas {
    fn traits(&self, cell: Cell, offset: [i32; 3]) -> &Traits {
        &self.beside(cell, offset).traits
    }

    /// Whether a creeper or a spider could spawn there in the dark. Every other common monster
    /// needs more room.
    pub fn is_spawnable(&self, cell: Cell) -> bool {
        let own = self.traits(cell, [0; 3]);
        let above = self.traits(cell, ABOVE);
        let fits_spider = || {
            (0..18).all(|bit| {
                let block = self.traits(cell, [bit / 9 - 1, bit / 3 % 3 - 1, bit % 3 - 1]);
                block.spider >> bit & 1 == 0
            })
        };
        self.traits(cell, BELOW).has(FLOOR)
            && !own.has(BARS_MOBS)
            && !above.has(BARS_MOBS)
            && (!own.has(STOPS_FEET) && !above.has(STOPS_HEAD) || fits_spider())
    }

    pub fn is_floor_spot(&self, cell: Cell) -> bool {
        self.traits(cell, [0; 3]).has(GIVES_WAY) && holds(self.traits(cell, BELOW), BELOW)
    }

    pub fn is_wall_spot(&self, cell: Cell) -> bool {
        self.traits(cell, [0; 3]).has(GIVES_WAY)
            && WALL_FACINGS
                .iter()
                .any(|&(_, wall)| holds(self.traits(cell, wall), wall))
    }
}
