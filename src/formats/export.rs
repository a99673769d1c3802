//! Writes the pieces that a scene has added, in the format that a file's ending names.

use std::path::Path;

use super::factorio::{self, ImportedBlueprint};
use super::fault::Fault;
use super::minecraft::{self, Build};
use super::sheet;
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::engine::grid::{Area, Budget, Cell, Facing};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportFormat {
    Sheet { delimiter: u8 },
    Blueprint,
    Litematic,
    Sponge,
    Function,
}

impl ExportFormat {
    pub const ENDINGS: &str = "`.csv` or `.tsv` for a sheet, `.txt` or `.bp` for a Factorio blueprint, or `.litematic`, `.schem` or `.mcfunction` for Minecraft";

    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_string_lossy().to_lowercase().as_str() {
            "csv" => Some(Self::Sheet { delimiter: b',' }),
            "tsv" => Some(Self::Sheet { delimiter: b'\t' }),
            "txt" | "bp" => Some(Self::Blueprint),
            "litematic" => Some(Self::Litematic),
            "schem" => Some(Self::Sponge),
            "mcfunction" => Some(Self::Function),
            _ => None,
        }
    }
}

pub struct Placed<'a> {
    pub kind: &'a str,
    pub footprint: Area,
    pub facing: Facing,
    /// If it takes wires, the square of the longest, in half cells.
    pub links: Option<u128>,
}

/// A board as a scene leaves it.
pub struct FinalBoard<'a> {
    /// The board's own coordinates of its lowest cell, as layer, row and column.
    pub lowest: [i64; 3],
    pub area: Area,
    pub is_wall: Box<dyn Fn(Cell) -> bool + 'a>,
    pub has_layers: bool,
    /// Whether its cells are written `x,y` or `x,y,z`.
    pub is_x_first: bool,
    /// The pieces that came from no `import`, in reading order.
    pub added: Vec<Placed<'a>>,
    /// The pieces that came from one, and still stand.
    pub imported: Vec<Placed<'a>>,
    /// The names that legends give to kinds, as a name and a kind, the latest first. Map characters are left out.
    pub legends: Vec<(&'a str, &'a str)>,
    /// The blueprint that it was imported from.
    pub blueprint: Option<&'a ImportedBlueprint>,
    /// Whether a `linked` search has run on that blueprint.
    pub is_linked: bool,
    /// The build or world that it was imported from.
    pub build: Option<&'a Build>,
    pub budget: &'a Budget<'a>,
}

impl FinalBoard<'_> {
    /// The board's own coordinates of a cell, as layer, row and column.
    pub fn coordinates(&self, cell: Cell) -> [i64; 3] {
        [LAYER, ROW, COLUMN].map(|axis| self.lowest[axis] + i64::from(cell[axis]))
    }

    /// The name that a legend gives to a kind, for a format that has none of its own for it.
    pub fn legend_for(&self, kind: &str) -> Option<&str> {
        self.legends
            .iter()
            .find(|(_, own)| *own == kind)
            .map(|(name, _)| *name)
    }
}

pub struct Exported {
    pub bytes: Vec<u8>,
    /// What the file holds, such as `3 pieces`.
    pub contents: String,
    /// A clause on how to use the file.
    pub advice: String,
    pub warnings: Vec<Fault>,
}

/// `name` is the file's, as the user wrote it.
pub fn export(format: ExportFormat, board: &FinalBoard, name: &str) -> Result<Exported, Fault> {
    match format {
        ExportFormat::Blueprint => factorio::write(board),
        ExportFormat::Litematic => minecraft::write_litematic(board, name),
        ExportFormat::Sponge => minecraft::write_sponge(board, name),
        ExportFormat::Function => minecraft::write_function(board),
        ExportFormat::Sheet { delimiter } => sheet::write(board, delimiter, name),
    }
}
