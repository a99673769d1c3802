//! Cells that are partly filled, such as slabs.
//!
//! Whether light passes between two such cells depends on the faces that meet.

use rustc_hash::FxHashMap;

use crate::engine::grid::budget::{Budget, Budgeted};
use crate::engine::grid::geometry::{Area, Cell};
use crate::engine::grid::set::{Cells, Store};

/// The filled part of one side of a cell, as 16 × 16 bits. Facing sides use the same bit order.
pub type Face = [u64; 4];
/// For each axis, the side towards lower numbers and the side towards higher ones.
pub type Sides = [[Face; 2]; 3];

/// The partly filled cells of a board. Light enters such a cell even if it is a wall or holds a
/// solid piece. A step is barred where the two faces together fill their square.
#[derive(Debug)]
pub struct Faces {
    /// The partly filled cells. A cell leaves this set when a wall or a solid on it comes or goes.
    pub cells: Store,
    sides: Vec<Sides>,
    /// For each cell, the index of its faces in `sides`.
    of_cell: FxHashMap<Cell, u16>,
}

impl Faces {
    pub fn none(board: Area) -> Self {
        Self {
            cells: Store::new(board),
            sides: Vec::new(),
            of_cell: FxHashMap::default(),
        }
    }

    /// Each of `cells` comes with the index of its faces in `sides`.
    pub fn new(
        board: Area,
        sides: Vec<Sides>,
        cells: &[(Cell, u16)],
        budget: &Budget,
    ) -> Budgeted<Self> {
        let mut faces = Self {
            sides,
            of_cell: cells.iter().copied().collect(),
            ..Self::none(board)
        };
        faces.cells.set(
            Cells::of_boxes(cells.iter().map(|&(cell, _)| Area::cell(cell)), budget)?,
            true,
            budget,
        )?;
        Ok(faces)
    }

    pub fn bytes(&self) -> u64 {
        self.cells.bytes() + 20 * self.of_cell.len() as u64
    }

    /// Whether the step between two neighbours is barred.
    pub fn bar(&self, a: Cell, b: Cell) -> bool {
        self.bar_if([a, b], |cell| self.cells.contains(cell))
    }

    /// Like `bar`, for a caller with a quicker test of whether a cell is partly filled.
    pub fn bar_if(&self, [a, b]: [Cell; 2], has_faces: impl Fn(Cell) -> bool) -> bool {
        let axis = (0..3).find(|&axis| a[axis] != b[axis]).unwrap_or(0);
        let face = |cell: Cell, side: usize| {
            let sides =
                has_faces(cell).then(|| self.sides.get(usize::from(*self.of_cell.get(&cell)?)));
            sides.flatten().map_or([0; 4], |sides| sides[axis][side])
        };
        face(a.min(b), 1)
            .into_iter()
            .zip(face(a.max(b), 0))
            .all(|(one, other)| one | other == u64::MAX)
    }
}
