//! Minecraft Java Edition's builds and worlds. A block's layer is its y, its row is its z, and its
//! column is its x.

mod blocks;
mod build;
mod canvas;
mod chunk;
mod flaws;
mod folder;
mod landmarks;
mod litematic;
mod lz4;
mod marking;
mod nbt;
mod palette;
mod refusal;
mod region;
mod saved_light;
mod schematic;
mod selection;
mod sponge;
mod spots;
mod starter;
mod state;
mod world;
mod write;

use super::format::{Format, Writer};
use super::starter::Subject;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::import::{Fault, NeededPack, Pack, ReadFn, Reader};

static PACK: Pack = Pack {
    name: "minecraft",
    text: include_str!("minecraft.scene"),
    filled_kinds: &[
        "Torch",
        "Lantern",
        "Soul-torch",
        "Redstone-torch",
        "Glowstone",
        "Sea-lantern",
        "Jack-o-lantern",
        "Shining-block",
        "Shining-solid-block",
    ],
    filled_zones: &["spawnable", "floor-spots", "wall-spots"],
};

pub struct Minecraft;

fn with_pack(read: ReadFn) -> Reader {
    let needs = Some(NeededPack {
        pack: &PACK,
        file_is: "a Minecraft build or world",
        advice: None,
    });
    Reader { read, needs }
}

impl Format for Minecraft {
    fn usual_endings(&self) -> &'static [&'static str] {
        &["schem", "litematic", "mca"]
    }

    fn reader(&self, ending: &str) -> Option<Result<Reader, Fault>> {
        let read = match ending {
            // Such files often bear the wrong ending, so their contents tell which they are.
            "schem" | "schematic" | "litematic" => Ok(ReadFn::Board(schematic::read_schematic)),
            "mca" => Ok(ReadFn::World(world::read_region)),
            "mcr" => Err(refusal::old_world()),
            "mcstructure" | "mcworld" | "mctemplate" | "ldb" => Err(refusal::bedrock()),
            "nbt" => Err(refusal::structure()),
            "dat" | "mcc" => Err(refusal::no_blocks()),
            _ => return None,
        };
        Some(read.map(with_pack))
    }

    fn folder_reader(&self) -> Option<Reader> {
        Some(with_pack(ReadFn::WorldFolder(world::read_world)))
    }

    fn starter(&self, subject: &Subject, reader: Reader) -> Result<String, Diagnostic> {
        match reader.read {
            ReadFn::WorldFolder(_) => starter::for_world(subject),
            ReadFn::World(_) => starter::for_region(subject),
            _ => starter::for_build(subject),
        }
    }

    fn pack(&self) -> Option<&'static Pack> {
        Some(&PACK)
    }

    fn writers(&self) -> &'static [(&'static str, Writer)] {
        &[
            ("litematic", write::write_litematic),
            ("schem", write::write_sponge),
            ("mcfunction", write::write_function),
        ]
    }

    fn written_for(&self) -> &'static str {
        "Minecraft"
    }
}
