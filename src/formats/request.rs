//! What a reader is given besides its file.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::allowance::Allowance;
use super::fault::Fault;
use super::level::inventory::Inventory;
use crate::engine::grid::Cell;
use crate::lang::diagnostic::Source;
use crate::lang::load::{Files, decode};

pub struct File {
    /// As messages show it, and as `Host::read_beside` takes it.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl File {
    /// Decodes a text file. `subject` is what messages call it.
    pub(super) fn into_text(
        self,
        subject: &str,
        allowance: &Allowance,
    ) -> Result<Arc<Source>, Fault> {
        allowance.unpack(self.bytes.len() as u64)?;
        allowance.allocate(2 * self.bytes.len() as u64)?;
        let (text, _) = decode(self.bytes).map_err(|error| Fault::not_text(subject, &error))?;
        if text.trim_start().is_empty() {
            return Err(Fault::new(format!("{subject} is empty")));
        }
        Ok(Arc::new(Source::new(self.name, text)))
    }
}

/// The world outside a reader.
pub trait Host {
    /// Reads `path`, relative to the file named `origin`. An error is a whole message.
    fn read_beside(&mut self, origin: &str, path: &str) -> Result<File, String>;

    fn files(&self) -> &dyn Files;

    fn progress(&mut self, done: u64, total: u64);

    /// Tells what a level holds, or which entities of a blueprint are unknown.
    fn surveyed(&mut self, _inventory: &Inventory) {}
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
    pub kind: KindFacts<'a>,
}

/// What a blueprint's reader needs to know of a legend's kind, if it has one.
#[derive(Clone, Copy, Debug, Default)]
pub struct KindFacts<'a> {
    pub name: &'a str,
    /// Its width and height.
    pub size: [u32; 2],
    pub has_links: bool,
}

pub struct Request<'a> {
    /// Oldest first. A matcher may have several zones, and one other meaning. An imported board refers to them by index.
    pub legends: &'a [Legend<'a>],
    pub host: &'a mut dyn Host,
    pub allowance: &'a Allowance<'a>,
    /// A cell for which to tell what made its wall. It is asked only after an error, in a second reading.
    pub traced_wall: Option<Cell>,
}
