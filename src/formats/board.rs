//! The one description of a board that every reader gives.

use std::rc::Rc;
use std::sync::Arc;

use super::factorio::ImportedBlueprint;
use super::fault::{Fault, Spot};
use super::level::properties::Properties;
use super::minecraft::Build;
use crate::engine::grid::{Cell, Cells, Sides};

#[derive(Default)]
pub struct ImportedBoard {
    /// The file's own coordinates of the lowest cell, as layer, row and column.
    pub lowest: [i64; 3],
    pub size: Cell,
    pub markings: Vec<(Marking, Cells)>,
    /// They are placed after the walls are built.
    pub pieces: Vec<Pieces>,
    pub faces: LightFaces,
    pub warnings: Vec<Fault>,
    pub idle: Vec<IdleLegend>,
    pub blueprint: Option<Arc<ImportedBlueprint>>,
    pub build: Option<Rc<Build>>,
    /// What made the wall at `Request::traced_wall`, and where that is in the file.
    pub wall_maker: Option<(String, Spot)>,
}

/// The blocks that stop light at only some of their faces, such as slabs.
#[derive(Default)]
pub struct LightFaces {
    pub sides: Vec<Sides>,
    /// Each with its place in `sides`.
    pub cells: Vec<(Cell, u16)>,
}

/// A legend that matches nothing in a level.
pub struct IdleLegend {
    pub index: usize,
    /// There is one if the legend seems meant for something that the level has.
    pub warning: Option<Fault>,
}

/// What a legend's `its` can ask of a tile or an object.
#[derive(Debug, Default)]
pub struct ObjectProperties {
    pub properties: Properties,
    /// An object's turn, in degrees clockwise.
    pub rotation: f64,
}

/// What a set of cells is on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Marking {
    Walls,
    /// The marked zone of this name in the pack of the file's game.
    OfPack(&'static str),
    /// The zone of the legend with this index.
    Zone(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Piece {
    /// A shining block, as a kind of the `minecraft` pack.
    Light { kind: &'static str, level: u8 },
    /// An entity, as a kind of the `factorio` pack, with the level of its quality.
    Entity { kind: &'static str, quality: u8 },
    /// The piece of the legend with this index.
    Legend(usize),
}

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
    pub spot: Option<Spot>,
}

impl Pieces {
    pub(super) fn new(piece: Piece, cells: Vec<Cell>) -> Self {
        Self {
            piece,
            cells,
            size: None,
            centre: None,
            properties: None,
            spot: None,
        }
    }
}
