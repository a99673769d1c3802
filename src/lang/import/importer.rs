//! The one trait through which the language reaches formats and packs.

use std::path::Path;

use super::allowance::Allowance;
use super::board::ImportedBoard;
use super::fault::Fault;
use super::grid_layout::GridLayout;
use super::levels::Level;
use super::request::{File, Request, Selection};
use super::table::Table;
use crate::lang::load::Files;

/// Gives the language its built-in packs, and a reader for each file that `import` names.
pub trait Importer: Sync {
    fn packs(&self) -> Vec<&'static Pack>;

    /// Chooses a reader by the file's name, and by its contents where formats share an ending. The
    /// error says why no reader takes such a file.
    fn reader(&self, path: &Path, is_folder: bool, files: &dyn Files) -> Result<Reader, Fault>;

    /// The levels of a file that the scene calls a plain grid, whatever its name.
    fn grids(
        &self,
        file: File,
        layout: &GridLayout,
        allowance: &Allowance,
    ) -> Result<Vec<Level>, Fault>;

    fn pack(&self, name: &str) -> Option<&'static Pack> {
        let mut packs = self.packs().into_iter();
        packs.find(|pack| pack.name.eq_ignore_ascii_case(name))
    }
}

/// A scene file that is built into the program, for `use NAME`.
#[derive(Debug, PartialEq, Eq)]
pub struct Pack {
    pub name: &'static str,
    pub text: &'static str,
    /// The kinds and marked zones that a reader fills by name. A scene that declares all of them
    /// itself, as a copy of the pack does, can import the same files.
    pub filled_kinds: &'static [&'static str],
    pub filled_zones: &'static [&'static str],
}

/// How one sort of file is read.
#[derive(Clone, Copy)]
pub struct Reader {
    pub read: ReadFn,
    pub needs: Option<NeededPack>,
}

impl From<ReadFn> for Reader {
    fn from(read: ReadFn) -> Self {
        Self { read, needs: None }
    }
}

/// A function that reads a file, sorted by what the file holds.
#[derive(Clone, Copy)]
pub enum ReadFn {
    /// One board.
    Board(fn(File, &mut Request) -> Result<ImportedBoard, Fault>),
    /// One board, of which `within` or `in` may select a part.
    World(fn(File, Option<Selection>, &mut Request) -> Result<ImportedBoard, Fault>),
    /// The same as `World`, in a folder of files.
    WorldFolder(fn(&Path, Option<Selection>, &mut Request) -> Result<ImportedBoard, Fault>),
    /// One or more boards in the file's own order, of which `level` or `import each` picks.
    Levels(fn(File, &Allowance) -> Result<Vec<Level>, Fault>),
    /// Pieces for the current board.
    Table(ReadTable),
}

type ReadTable = fn(File, &Allowance) -> Result<Box<dyn Table>, Fault>;

/// The pack whose kinds and zones a reader fills.
#[derive(Clone, Copy)]
pub struct NeededPack {
    pub pack: &'static Pack,
    /// What the file is taken for, with its article, for the error when the pack is missing.
    pub file_is: &'static str,
    /// Further help for that error, in case the file is something else.
    pub advice: Option<&'static str>,
}
