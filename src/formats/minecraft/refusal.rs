//! Minecraft files that are not read, each with what to do about it.

use crate::lang::import::Fault;

pub fn old_schematic() -> Fault {
    Fault::new("it is in the older .schematic format of MCEdit, from before Minecraft 1.13").help(
        "convert it to .schem: load it in WorldEdit 7 or later with `//schem load`, \
         and save it with `//schem save`",
    )
}

pub fn old_litematic() -> Fault {
    Fault::new("it is a .litematic from before Minecraft 1.13, when blocks had other names")
        .help("load it in a current Litematica, paste it, and save it again")
}

pub const UPGRADE_WORLD: &str =
    "open a copy of the world in Minecraft 1.18 or later, with Edit, then Optimize World";

pub fn old_world() -> Fault {
    Fault::new("it is from a world older than Minecraft 1.18").help(UPGRADE_WORLD)
}

pub fn bedrock() -> Fault {
    Fault::new("it is from Minecraft Bedrock Edition, and only Java Edition's files are read").help(
        "convert the world to Java Edition, with Chunker for instance, and \
             import a file of its `region` folder",
    )
}

pub fn structure() -> Fault {
    Fault::new("it is a structure block's .nbt file").help(
        "load the structure in the game, and save it as .schem with WorldEdit or \
             as .litematic with Litematica",
    )
}

pub fn no_blocks() -> Fault {
    Fault::new("it is not one of the files that hold a world's blocks")
        .help("import a file of the world's `region` folder, such as region/r.0.0.mca")
}
