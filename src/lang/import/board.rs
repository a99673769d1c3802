//! The one description of a board that every reader gives.

use std::any::Any;
use std::rc::Rc;

use super::fault::{Fault, Location};
use super::properties::ObjectProperties;
use crate::engine::grid::{Area, Cell, Cells, Sides};

/// Kinds and zones go by the names that the reader's `Pack` lists.
#[derive(Default)]
pub struct ImportedBoard {
    /// The file's own coordinates of the lowest cell, as layer, row and column.
    pub lowest: [i64; 3],
    pub size: Cell,
    pub has_layers: bool,
    pub markings: Vec<(Marking, Cells)>,
    /// The zones that may well be empty, so that using an empty one gives no warning.
    pub optional_zones: &'static [&'static str],
    /// The pieces are placed after the walls are built.
    pub pieces: Vec<Pieces>,
    /// Whether a piece with a `size` is drawn as a block of its cells, as it is in a `map`.
    pub has_drawn_blocks: bool,
    /// The help for a piece that cannot be placed, if moving it in an editor is not the way out.
    pub placing_help: Option<&'static str>,
    /// The cells that are barred to the pieces which the scene adds.
    pub barred: Vec<BarredCells>,
    /// Kinds whose wires have another length on this board, each with the square of that length
    /// in half cells.
    pub wire_lengths: Vec<(&'static str, u128)>,
    pub faces: LightFaces,
    pub warnings: Vec<Fault>,
    pub idle: Vec<IdleLegend>,
    /// The error to give if no legend matches in the other levels either, when none does here.
    pub unmatched: Option<Fault>,
    /// Of the patches on one cell, the topmost comes last.
    pub patches: Vec<Patch>,
    /// The objects that a portal can lead to, in the file's order.
    pub landmarks: Vec<Landmark>,
    pub attachment: Option<Rc<dyn Attachment>>,
    /// Whether a second reading with `Request::traced_wall` would fill `wall_maker`.
    pub can_trace_walls: bool,
    /// What made the wall at `Request::traced_wall`, and where that is in the file.
    pub wall_maker: Option<(String, Location)>,
}

/// What a format keeps of a file for as long as its board lasts. Its writer takes it back.
pub trait Attachment: Any {
    /// About how much memory it holds, if that should count toward the run's limit.
    fn bytes(&self) -> u64 {
        0
    }

    /// What the file has at a cell, in a few words.
    fn describe(&self, _cell: Cell) -> Option<String> {
        None
    }

    /// A cell of each piece that must keep two networks apart, with what that piece is called.
    fn network_dividers(&self) -> Vec<(Cell, &'static str)> {
        Vec::new()
    }

    /// Where the file has a cell.
    fn place_of(&self, _cell: Cell) -> Option<CellPlace> {
        None
    }
}

pub enum CellPlace {
    InText(Location),
    /// For a file that has no lines. It completes "3,2 is ".
    Phrase(String),
}

/// Cells on which some kinds cannot stand, even where they are empty.
pub struct BarredCells {
    pub kinds: BarredKinds,
    pub cells: Cells,
    /// Completes "the piece cannot stand there: ".
    pub reason: &'static str,
    pub help: &'static str,
}

pub enum BarredKinds {
    All,
    Listed {
        of_pack: Vec<&'static str>,
        /// The indexes of legends that name a kind.
        of_legends: Vec<usize>,
    },
}

/// The cells that stop light at only some of their faces.
#[derive(Default)]
pub struct LightFaces {
    pub sides: Vec<Sides>,
    /// Each such cell, with its index in `sides`.
    pub cells: Vec<(Cell, u16)>,
}

/// A legend that matches nothing in a level.
pub struct IdleLegend {
    pub index: usize,
    /// A warning, if the legend seems meant for something that the level has. It is given only if
    /// the legend matches nothing in the other levels either.
    pub warning: Option<Fault>,
}

/// The cells of an object or of like tiles, which a legend with a `group` has matched.
pub struct Patch {
    pub legend: usize,
    pub areas: Vec<Area>,
    pub properties: Rc<ObjectProperties>,
    pub location: Option<Location>,
    /// A phrase such as "the object `Gate`".
    pub description: String,
    pub class: Option<Box<str>>,
}

/// An object, by all that a property can call it.
#[derive(Clone)]
pub struct Landmark {
    /// What a `PropertyValue::Pointer` to it holds.
    pub id: Option<Box<str>>,
    pub name: Option<Box<str>>,
    pub class: Option<Box<str>>,
    /// The x and y of the cell under its centre, in the file's own coordinates.
    pub cell: [i64; 2],
}

/// What a set of cells is on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Marking {
    Walls,
    /// The marked zone of this name in the reader's pack.
    OfPack(&'static str),
    /// The zone of the legend with this index.
    Zone(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Piece {
    /// The kind of this name in the reader's pack.
    OfPack {
        kind: &'static str,
        adjustment: Adjustment,
    },
    /// The piece of the legend with this index.
    Legend(usize),
}

/// How a piece in a file differs from its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Adjustment {
    None,
    /// The piece reaches `light` of this level.
    Light(u8),
    /// If its kind has wires and reaches a `square`, both grow by these numbers of cells.
    Longer {
        reach: u8,
        wires: u8,
    },
}

/// Pieces that are alike.
#[derive(Debug)]
pub struct Pieces {
    pub piece: Piece,
    pub cells: Vec<Cell>,
    /// The width and height of each, if the file gives them a size of their own.
    pub size: Option<[u32; 2]>,
    /// For an object, how many columns and rows its centre is from the board's lowest corner.
    pub centre: Option<[f64; 2]>,
    pub properties: Option<Rc<ObjectProperties>>,
    /// The object or layer that they come from.
    pub location: Option<Location>,
}

impl Pieces {
    pub fn new(piece: Piece, cells: Vec<Cell>) -> Self {
        Self {
            piece,
            cells,
            size: None,
            centre: None,
            properties: None,
            location: None,
        }
    }
}
