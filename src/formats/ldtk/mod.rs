//! Projects of the LDtk editor. Each level is a board from 0,0.

mod entities;
mod level;
mod painter;
mod project;
mod schema;

use super::format::Format;
use super::starter::Subject;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::import::{Allowance, Fault, File, Level, ReadFn, Reader};

pub struct Ldtk;

impl Format for Ldtk {
    fn usual_endings(&self) -> &'static [&'static str] {
        &["ldtk"]
    }

    fn reader(&self, ending: &str) -> Option<Result<Reader, Fault>> {
        Some(match ending {
            "ldtk" => Ok(ReadFn::Levels(levels).into()),
            "ldtkl" => Err(lone_level()),
            _ => return None,
        })
    }

    fn starter(&self, subject: &Subject, reader: Reader) -> Result<String, Diagnostic> {
        super::level::starter::scene(subject, reader)
    }
}

fn levels(file: File, allowance: &Allowance) -> Result<Vec<Level>, Fault> {
    let listed = project::levels(file, allowance)?.into_iter();
    let level = |(name, listed)| Level::new(name, move |request| level::read(&listed, request));
    Ok(listed.map(level).collect())
}

fn lone_level() -> Fault {
    Fault::new("it is one level of an LDtk project, without the names of its values")
        .help("import the project's .ldtk file, and pick the level with `level \"NAME\"`")
}
