//! Writes a scene to start from, for any file that `import` reads. It runs what it proposes, and keeps what works.

mod blueprint;
mod level;
mod minecraft;
mod roles;
mod sheet;
mod subject;

use std::path::Path;

use crate::formats::{BoardFormat, CollectionFormat, Format};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::load::Files;
use subject::Subject;

/// The scene names the file by `path`, so it belongs in the folder that `path` starts from.
pub fn scene_for(path: &Path, files: &dyn Files) -> Result<String, Diagnostic> {
    let subject = Subject { path, files };
    if files.list(path).is_ok() {
        return minecraft::for_world(&subject);
    }
    match Format::of(path).map_err(|fault| subject.error(fault))? {
        Format::Board(BoardFormat::Schematic) => minecraft::for_build(&subject),
        Format::Board(BoardFormat::Region) => minecraft::for_region(&subject),
        format @ (Format::Board(BoardFormat::Tiled)
        | Format::Collection(CollectionFormat::Ldtk)) => level::scene(&subject, format),
        Format::Collection(CollectionFormat::Factorio) => blueprint::scene(&subject),
        Format::Sheet => sheet::scene(&subject),
    }
}
