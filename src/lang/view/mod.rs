//! A board as plain data, for `show`, the maps of failures, pictures and the editor's hover.

mod facings;
mod frame;
mod from_above;
mod text;
mod walks;

use std::collections::BTreeMap;

use crate::engine::grid::{Area, Array3, Bits, Cell, Cells, Facing, KindId, Numbers};
pub use facings::{ShownFacings, facing_words};
pub use frame::{AXIS_NAMES, Coordinates, Frame};
pub use walks::{PortalView, WalkView};

/// A box of a board at one moment. It owns its data, and so outlives the run that made it.
#[derive(Debug)]
pub struct BoardView {
    pub frame: Frame,
    /// The box that is shown.
    pub area: Area,
    pub walls: Bits,
    pub values: Values,
    /// A heat map's scale reaches at least these ends, so that views of several layers can share
    /// one.
    pub shared_scale: [i64; 2],
    /// The pieces in the box, in the order placed.
    pub pieces: Vec<PieceView>,
    /// For each cell, 0 if it is empty, or else 1 more than the index of its latest piece.
    pub occupants: Array3<u32>,
    /// The kinds of those pieces, and of any that `reaches` holds, in the order declared.
    pub kinds: BTreeMap<KindId, KindView>,
    /// The cells that an expectation failed on.
    pub failed: Cells,
    /// The zones and other regions to show. This, `reaches` and `wires` are filled on request.
    pub zones: Vec<ZoneView>,
    /// The cells that the pieces of each kind reach.
    pub reaches: Vec<(KindId, Cells)>,
    /// The footprints at the two ends of each wire.
    pub wires: Vec<[Area; 2]>,
    /// The routes and the failed walk to draw, the portals, and the cells where those start.
    pub walks: Vec<WalkView>,
    pub portals: Vec<PortalView>,
    pub portal_starts: Cells,
    /// In a view from above, which has one layer, the layer that each of its cells is taken from.
    pub heights: Option<Array3<u32>>,
    /// In a view from above, the kind and the cell of each piece that a search placed.
    /// One piece may hide another there, so the key lists them.
    pub listed: Vec<(KindId, Cell)>,
}

/// What is shown of each open cell.
#[derive(Debug)]
pub enum Values {
    Covered(Bits),
    /// The numbers of a formula, and what a key calls them.
    Numbers(Numbers, String),
}

#[derive(Clone, Copy, Debug)]
pub struct PieceView {
    pub kind: KindId,
    /// All of its cells, also those outside the box that is shown.
    pub footprint: Area,
    /// `None` if the facing makes no difference to the piece and was never set.
    pub facing: Option<Facing>,
    /// What `show` writes for it.
    pub character: char,
    /// Which statement placed it.
    pub origin: u32,
    /// Whether a search, such as `cover`, placed it.
    pub is_found: bool,
}

#[derive(Clone, Debug)]
pub struct ZoneView {
    pub name: String,
    /// The character of its legend, or else a letter of its name. It is unique within the view.
    pub character: char,
    pub cells: Cells,
}

#[derive(Clone, Debug)]
pub struct KindView {
    pub name: String,
    /// The character that a legend gives it. Of several, it is the one for facing east.
    pub character: Option<char>,
    /// The line of its declaration.
    pub line: usize,
}

/// All that is known of one cell.
#[derive(Clone, Copy)]
pub struct Tile {
    /// The cell's number; or 1 if it is covered, and 0 if not. `None` for a wall.
    pub value: Option<i64>,
    pub has_failed: bool,
    pub piece: Option<PieceView>,
}

impl BoardView {
    /// Whether cells are shown as numbers, and not as covered or uncovered.
    pub fn has_numbers(&self) -> bool {
        !matches!(self.values, Values::Covered(_))
    }

    /// `None` for a wall.
    #[inline]
    pub fn value(&self, cell: Cell) -> Option<i64> {
        (!self.walls.contains(cell)).then(|| match &self.values {
            Values::Covered(covered) => covered.contains(cell).into(),
            Values::Numbers(numbers, _) => numbers.get(cell),
        })
    }

    /// The latest piece on a cell.
    #[inline]
    pub fn piece(&self, cell: Cell) -> Option<PieceView> {
        self.occupants
            .get(cell)
            .checked_sub(1)
            .map(|index| self.pieces[index as usize])
    }

    pub fn tile(&self, cell: Cell) -> Tile {
        Tile {
            value: self.value(cell),
            has_failed: self.failed.contains(cell),
            piece: self.piece(cell),
        }
    }

    /// Shows a zone. `character` is that of the zone's legend, if it has one.
    pub fn add_zone(&mut self, name: &str, character: Option<char>, cells: Cells) {
        let own = character.filter(|mark| !mark.is_whitespace());
        let lower_case = name.to_lowercase();
        let letters = lower_case.chars().filter(|c| c.is_alphabetic());
        let mut choices = own.into_iter().chain(letters).chain('1'..='9');
        let character = choices
            .find(|&mark| self.zones.iter().all(|zone| zone.character != mark))
            .unwrap_or('?');
        self.zones.push(ZoneView {
            name: name.into(),
            character,
            cells,
        });
    }

    /// Every cell of the box, in reading order.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> {
        self.area.cells().map(|cell| self.tile(cell))
    }
}
