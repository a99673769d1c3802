//! What a reader is given besides its file.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use super::allowance::Allowance;
use super::cache::SharedCache;
use super::fault::Fault;
use super::inventory::Inventory;
use crate::engine::grid::Cell;
use crate::lang::diagnostic::{Diagnostic, Source};
use crate::lang::load::{Files, ShownPath, decode, unreadable};

pub struct File {
    /// As messages show it, and as `Request::read_beside` takes it.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl File {
    pub fn read(files: &dyn Files, path: &Path) -> Result<Self, Diagnostic> {
        let name = path.shown();
        let bytes = files
            .read(path)
            .map_err(|error| unreadable(&name, &error))?;
        Ok(Self { name, bytes })
    }

    /// Decodes a text file. `subject` is what messages call it.
    pub fn into_text(self, subject: &str, allowance: &Allowance) -> Result<Arc<Source>, Fault> {
        allowance.unpack(self.bytes.len() as u64)?;
        allowance.allocate(2 * self.bytes.len() as u64)?;
        let (text, _) = decode(self.bytes).map_err(|error| Fault::not_text(subject, &error))?;
        if text.trim_start().is_empty() {
            return Err(Fault::new(format!("{subject} is empty")));
        }
        Ok(Arc::new(Source::new(self.name, text)))
    }
}

/// As much of a legend's meaning as decides which cells it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Wall,
    Open,
    Zone,
    Piece,
}

/// What a legend matches.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Matcher {
    /// A name in a file, or a character in a map.
    Name(String),
    Property {
        name: String,
        value: Option<String>,
    },
    Tiles {
        ids: RangeInclusive<i64>,
        of: Option<String>,
    },
    Collision,
    TargetOf(String),
}

impl Matcher {
    pub fn name(&self) -> Option<&str> {
        if let Self::Name(name) = self {
            Some(name)
        } else {
            None
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Legend<'a> {
    pub matcher: &'a Matcher,
    pub meaning: Meaning,
    /// For a zone whose cells get something that is worked out for each thing, such as a field's
    /// number or a portal. Of the legends of one group that match a thing, only the last counts.
    pub group: Option<u32>,
    pub kind: KindFacts<'a>,
}

/// What a reader may need to know of a legend's kind, if it has one.
#[derive(Clone, Copy, Debug, Default)]
pub struct KindFacts<'a> {
    pub name: &'a str,
    /// The kind's width and height.
    pub size: [u32; 2],
    pub has_links: bool,
}

/// The part of a world that a scene asks for, in the world's own layers, rows and columns.
#[derive(Clone, Copy, Debug)]
pub enum Selection {
    /// The cells whose centres are at most `radius` from the centre cell's. The radius is 0 or
    /// more.
    Sphere { centre: [i64; 3], radius: i64 },
    /// Any two opposite corners.
    Box([[i64; 3]; 2]),
}

pub struct Request<'a> {
    /// Oldest first. A matcher may have several zones, and one other meaning. An imported board
    /// refers to the legends by index.
    pub legends: &'a [Legend<'a>],
    pub files: &'a dyn Files,
    /// For the files that many levels name, such as a set of tiles.
    pub cache: &'a SharedCache,
    /// Takes how many parts of the file have been read, and how many there are.
    pub on_progress: &'a dyn Fn(u64, u64),
    pub allowance: &'a Allowance<'a>,
    /// A cell whose wall the reader is to explain. It is set only for a second reading, after an
    /// error.
    pub traced_wall: Option<Cell>,
    /// Where the reader leaves what a legend could match in the file, even if it then fails.
    pub inventory: Option<Inventory>,
}

impl Request<'_> {
    /// Reads `path`, relative to the file named `origin`. An error is a whole message.
    pub fn read_beside(&self, origin: &str, path: &str) -> Result<File, String> {
        let path = Path::new(origin).with_file_name("").join(path);
        File::read(self.files, &path).map_err(|error| error.message.clone())
    }

    pub fn progress(&self, done: u64, total: u64) {
        (self.on_progress)(done, total);
    }
}
