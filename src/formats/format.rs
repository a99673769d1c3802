//! The trait that every format implements.

use super::starter::Subject;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::import::{BoardContents, Fault, Pack, Reader};

/// File endings are in lower case, without the dot.
pub trait Format: Sync {
    /// The endings to name when a file has none that is known.
    fn usual_endings(&self) -> &'static [&'static str];

    /// The reader for a file with this ending, or the reason why this format's file is not read.
    /// `None` leaves the file to the other formats.
    fn reader(&self, ending: &str) -> Option<Result<Reader, Fault>>;

    /// The reader for a `.json` file with these contents, if they show that it is this format's.
    /// This is asked before `reader`.
    fn reader_for_json(&self, _bytes: &[u8]) -> Option<Reader> {
        None
    }

    /// The reader for a folder, if the format keeps one board in a folder of files.
    fn folder_reader(&self) -> Option<Reader> {
        None
    }

    /// The scene that `scene new` prints for a file that `reader` or `folder_reader` has taken.
    fn starter(&self, subject: &Subject, reader: Reader) -> Result<String, Diagnostic>;

    fn pack(&self) -> Option<&'static Pack> {
        None
    }

    /// The endings that `scene export` writes, each with its writer.
    fn writers(&self) -> &'static [(&'static str, Writer)] {
        &[]
    }

    /// What those endings are for, such as "a sheet".
    fn written_for(&self) -> &'static str {
        ""
    }
}

/// Writes a board. It is also given the file's name, as the user wrote it.
pub type Writer = fn(&BoardContents, &str) -> Result<Exported, Fault>;

pub struct Exported {
    pub bytes: Vec<u8>,
    /// What the file holds, such as `3 pieces`.
    pub contents: String,
    /// A clause on how to use the file.
    pub advice: String,
    pub warnings: Vec<Fault>,
}
