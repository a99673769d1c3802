//! The text scenes of Godot 3 and 4. A tile's column is its x, and its row its y.

mod classes;
mod document;
mod layer;
mod objects;
mod omissions;
mod parser;
mod project;
mod properties;
mod script;
mod shapes;
mod sketch;
mod tile_set;
mod tile_set_3;
mod tile_set_4;
mod tiles;
mod transform;
mod tree;
mod value;
mod walk;

use super::format::Format;
use super::level;
use super::starter::Subject;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::import::{Fault, ReadFn, Reader};

pub struct Godot;

impl Format for Godot {
    fn usual_endings(&self) -> &'static [&'static str] {
        &["tscn"]
    }

    fn reader(&self, ending: &str) -> Option<Result<Reader, Fault>> {
        Some(match ending {
            "tscn" => Ok(ReadFn::Board(walk::read).into()),
            "scn" => Err(project::binary("it")),
            "tres" | "res" | "gd" | "godot" => {
                let fault = Fault::new("it is one of Godot's files, but not a scene");
                Err(fault.help("import the .tscn file of a level"))
            }
            _ => return None,
        })
    }

    fn starter(&self, subject: &Subject, reader: Reader) -> Result<String, Diagnostic> {
        level::starter::scene(subject, reader)
    }
}
