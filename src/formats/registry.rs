//! The list of formats, and the choice of one by a file's name.

use std::path::Path;

use super::format::{Format, Writer};
use super::packs::PACKS;
use super::{factorio, godot, grid, ldtk, minecraft, sheet, tiled};
use crate::lang::diagnostic::{Diagnostic, listed};
use crate::lang::host::Host;
use crate::lang::import::{Allowance, Fault, File, GridLayout, Importer, Level, Pack, Reader};
use crate::lang::load::{Files, ShownPath};

/// A new format needs one line here.
const FORMATS: &[&dyn Format] = &[
    &minecraft::Minecraft,
    &tiled::Tiled,
    &ldtk::Ldtk,
    &godot::Godot,
    &grid::PlainGrid,
    &factorio::Factorio,
    &sheet::Spreadsheet,
];

struct AllFormats;

impl Importer for AllFormats {
    fn packs(&self) -> Vec<&'static Pack> {
        all_packs()
    }

    fn reader(&self, path: &Path, is_folder: bool, files: &dyn Files) -> Result<Reader, Fault> {
        format_of(path, is_folder, files).map(|(_, reader)| reader)
    }

    fn grids(
        &self,
        file: File,
        layout: &GridLayout,
        allowance: &Allowance,
    ) -> Result<Vec<Level>, Fault> {
        grid::levels(file, layout, allowance)
    }
}

pub fn all_packs() -> Vec<&'static Pack> {
    let of_formats = FORMATS.iter().filter_map(|format| format.pack());
    PACKS.iter().chain(of_formats).collect()
}

/// A host that knows every format and pack, with the usual limits.
pub fn host(files: &dyn Files) -> Host<'_> {
    Host::new(files, &AllFormats)
}

/// The writer that a file's ending asks for.
pub fn writer_for(path: &Path) -> Result<Writer, Diagnostic> {
    let ending = ending_of(path);
    let mut writers = FORMATS.iter().flat_map(|format| format.writers());
    if let Some(&(_, writer)) = writers.find(|(own, _)| *own == ending) {
        return Ok(writer);
    }
    let writable = FORMATS.iter().filter(|format| !format.writers().is_empty());
    let choices: Vec<String> = writable.map(|format| written_endings(*format)).collect();
    let message = format!("cannot tell what kind of file {} is", path.shown());
    Err(Diagnostic::error(message).help(format!("end its name in {}", choices.join("; or "))))
}

/// What each format's written files are for, with their endings.
pub fn export_endings() -> Vec<(&'static str, Vec<&'static str>)> {
    let writable = FORMATS.iter().filter(|format| !format.writers().is_empty());
    let with_endings = |format: &&dyn Format| {
        let endings = format.writers().iter().map(|&(ending, _)| ending);
        (format.written_for(), endings.collect())
    };
    writable.map(with_endings).collect()
}

/// The position of the first format that reads a file with this ending. Returns `None` for a file
/// that at most goes with a level, such as a tileset.
pub fn level_rank(path: &Path) -> Option<usize> {
    let ending = ending_of(path);
    let reads = |format: &&dyn Format| matches!(format.reader(&ending), Some(Ok(_)));
    FORMATS.iter().position(reads)
}

fn written_endings(format: &dyn Format) -> String {
    let endings = format.writers().iter();
    let endings: Vec<String> = endings.map(|(ending, _)| format!("`.{ending}`")).collect();
    format!("{} for {}", listed(&endings, "or"), format.written_for())
}

pub(super) fn ending_of(path: &Path) -> String {
    let ending = path.extension().unwrap_or_default();
    ending.to_string_lossy().to_lowercase()
}

pub(super) fn format_of(
    path: &Path,
    is_folder: bool,
    files: &dyn Files,
) -> Result<(&'static dyn Format, Reader), Fault> {
    let ending = ending_of(path);
    if ending == "json"
        && let Ok(bytes) = files.read(path)
    {
        for &format in FORMATS {
            if let Some(reader) = format.reader_for_json(&bytes) {
                return Ok((format, reader));
            }
        }
    }
    for &format in FORMATS {
        let reader = if is_folder {
            format.folder_reader()
        } else {
            format.reader(&ending).transpose()?
        };
        if let Some(reader) = reader {
            return Ok((format, reader));
        }
    }
    Err(unknown_ending(&ending))
}

fn unknown_ending(ending: &str) -> Fault {
    if ending == "scene" {
        return Fault::new("it is a scene").help("run another scene file with `use`");
    }
    let fault = Fault::new("its name does not tell its format");
    if ending.is_empty() {
        return fault.help(
            "name the file with its ending, or the folder of a Minecraft world; for rows of \
             characters, add `as grid`",
        );
    }
    let endings = FORMATS.iter().flat_map(|format| format.usual_endings());
    let endings: Vec<String> = endings.map(|ending| format!(".{ending}")).collect();
    let endings = listed(&endings, "and");
    fault.help(format!(
        "`import` reads {endings}; for rows of characters or numbers, add `as grid`"
    ))
}
