//! What a reader is given besides its file.

use super::allowance::Allowance;

pub struct File {
    /// As messages show it, and as `Host::read_beside` takes it.
    pub name: String,
    pub bytes: Vec<u8>,
}

/// The world outside a reader.
pub trait Host {
    /// Reads `path`, relative to the file named `origin`. An error is a whole message.
    fn read_beside(&mut self, origin: &str, path: &str) -> Result<File, String>;

    fn progress(&mut self, done: u64, total: u64);
}

/// As much of a legend's meaning as decides which cells it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Wall,
    Open,
    Zone,
    Piece,
}

#[derive(Clone, Copy, Debug)]
pub struct Legend<'a> {
    pub name: &'a str,
    pub meaning: Meaning,
}

pub struct Request<'a> {
    /// Oldest first. A name may have several zones, and one other meaning. An imported board refers to them by index.
    pub legends: &'a [Legend<'a>],
    pub host: &'a mut dyn Host,
    pub allowance: &'a Allowance<'a>,
}
