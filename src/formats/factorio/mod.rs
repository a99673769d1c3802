//! Factorio's blueprint strings. A board is in the blueprint's own coordinates, with a margin.

mod barred;
mod blueprint;
mod board;
mod entities;
mod export;
mod laid;
mod legends;
mod object;
mod plan;
mod poles;
mod rewrite;
mod snapping;
mod starter;
mod string;
mod taken;
mod wires;

use super::format::{Format, Writer};
use super::starter::Subject;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::import::{Fault, NeededPack, Pack, ReadFn, Reader};

static PACK: Pack = Pack {
    name: "factorio",
    text: include_str!("factorio.scene"),
    filled_kinds: &[
        "Small-pole",
        "Medium-pole",
        "Big-pole",
        "Substation",
        "Beacon",
        "Roboport",
        "Machine",
        "Obstacle",
    ],
    filled_zones: board::ZONES,
};

static READER: Reader = Reader {
    read: ReadFn::Levels(board::levels),
    needs: Some(NeededPack {
        pack: &PACK,
        file_is: "a Factorio blueprint",
        advice: Some(
            "If it is a sheet saved as text, rename it to end in .tsv; \
             if it is a plain grid, add `as grid`",
        ),
    }),
};

pub struct Factorio;

impl Format for Factorio {
    fn usual_endings(&self) -> &'static [&'static str] {
        &["txt", "bp", "blueprint"]
    }

    fn reader(&self, ending: &str) -> Option<Result<Reader, Fault>> {
        self.usual_endings().contains(&ending).then_some(Ok(READER))
    }

    fn reader_for_json(&self, bytes: &[u8]) -> Option<Reader> {
        blueprint::is_plain_json(bytes).then_some(READER)
    }

    fn starter(&self, subject: &Subject, _: Reader) -> Result<String, Diagnostic> {
        starter::scene(subject)
    }

    fn pack(&self) -> Option<&'static Pack> {
        Some(&PACK)
    }

    fn writers(&self) -> &'static [(&'static str, Writer)] {
        &[
            ("txt", export::write),
            ("bp", export::write),
            ("blueprint", export::write),
        ]
    }

    fn written_for(&self) -> &'static str {
        "a Factorio blueprint"
    }
}
