//! Tiled's orthogonal and isometric maps, in XML or JSON. A tile's column is its x, and its row its
//! y.

mod classes;
mod collision;
mod document;
mod element;
mod items;
mod json;
mod map;
mod object;
mod painter;
mod projection;
mod shape;
mod targets;
mod tiles;
mod tileset;
mod xml;

use super::format::Format;
use super::level;
use super::starter::Subject;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::import::{Fault, ReadFn, Reader};

pub struct Tiled;

impl Format for Tiled {
    fn usual_endings(&self) -> &'static [&'static str] {
        &["tmx", "tmj"]
    }

    fn reader(&self, ending: &str) -> Option<Result<Reader, Fault>> {
        Some(match ending {
            "tmx" | "tmj" | "json" => Ok(ReadFn::Board(map::read).into()),
            "tsx" | "tsj" | "tx" | "tj" | "world" | "tiled-project" => {
                let fault = Fault::new("it is one of Tiled's files, but not a map");
                Err(fault.help("import a .tmx or .tmj map"))
            }
            _ => return None,
        })
    }

    fn starter(&self, subject: &Subject, reader: Reader) -> Result<String, Diagnostic> {
        level::starter::scene(subject, reader)
    }
}
