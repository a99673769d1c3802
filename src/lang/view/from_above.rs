//! A 3D board seen from above: one layer, whose cells each come from a layer of their own.

use rustc_hash::FxHashMap;

use super::{BoardView, PieceView, Values};
use crate::engine::grid::geometry::LAYER;
use crate::engine::grid::{Area, Array3, Bits, Budget, Budgeted, Cell, Cells};

fn set(bits: &mut Bits, cell: Cell, value: bool) {
    if bits.contains(cell) != value {
        bits.toggle(Area::cell(cell));
    }
}

impl BoardView {
    /// Turns a view of one layer into an empty view from above, which `copy_from` then fills.
    pub fn look_from_above(&mut self, heights: Array3<u32>) {
        for cell in self.area.cells() {
            *self.occupants.at(cell) = 0;
        }
        self.pieces.clear();
        self.heights = Some(heights);
    }

    /// The cell of the board that a cell of this view shows.
    pub fn shown_cell(&self, cell: Cell) -> Cell {
        self.heights
            .as_ref()
            .map_or(cell, |heights| [heights.get(cell), cell[1], cell[2]])
    }

    /// The cells of this view that show a cell of `cells`.
    pub fn showing(&self, cells: Cells, budget: &Budget) -> Budgeted<Cells> {
        if self.heights.is_none() {
            return Ok(cells);
        }
        let mut bits = Bits::new(self.area, budget)?;
        for cell in self.area.cells() {
            if cells.contains(self.shown_cell(cell)) {
                bits.fill(Area::cell(cell));
            }
        }
        Ok(Cells::Bits(bits))
    }

    /// Copies the cells that this view shows from `slab`, a view of some of the layers.
    pub fn copy_from(&mut self, slab: BoardView) {
        let layer = self.area.range(LAYER);
        // For each occupant of the slab, its number in this view.
        let mut numbers = FxHashMap::default();
        for cell in self
            .area
            .meet(slab.area.with_range(LAYER, layer.clone()))
            .cells()
        {
            let source = self.shown_cell(cell);
            if !slab.area.contains(source) {
                continue;
            }
            let value = slab.value(source);
            set(&mut self.walls, cell, value.is_none());
            match (&mut self.values, value.unwrap_or(0)) {
                (Values::Covered(covered), value) => set(covered, cell, value > 0),
                (Values::Numbers(numbers, _), value) => numbers.set(cell, value),
            }
            if let Some(piece) = slab.piece(source) {
                let number = numbers
                    .entry(slab.occupants.get(source))
                    .or_insert_with(|| {
                        let footprint = piece.footprint.with_range(LAYER, layer.clone());
                        self.pieces.push(PieceView { footprint, ..piece });
                        self.pieces.len() as u32
                    });
                *self.occupants.at(cell) = *number;
            }
        }
        self.kinds.extend(slab.kinds);
    }
}
