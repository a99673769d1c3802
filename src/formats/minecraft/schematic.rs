//! Unpacks a saved build, and tells by its contents which format it is in.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::nbt::{COMPOUND, Nbt};
use super::{litematic, refusal, sponge};
use crate::formats::unpack::{Packing, unpack};
use crate::lang::import::{Fault, File, ImportedBoard, Request};

/// Keys of the root that only one format has.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Telltales {
    regions: Option<IgnoredAny>,
    schematic: Option<IgnoredAny>,
    block_data: Option<IgnoredAny>,
    materials: Option<IgnoredAny>,
    blocks: Option<IgnoredAny>,
    #[serde(rename = "blocks")]
    structure_blocks: Option<IgnoredAny>,
}

/// Bedrock's NBT is little-endian: a root without a name, then an int whose name is 14 bytes long.
const BEDROCK_START: &[u8] = b"\x0a\0\0\x03\x0e\0format_version";

pub fn read_schematic(file: File, request: &mut Request) -> Result<ImportedBoard, Fault> {
    let bytes = match file.bytes[..] {
        [] => return Err(Fault::new("it is empty")),
        [0x1F, 0x8B, ..] => {
            unpack(Packing::Gzip, &{ file.bytes }, u64::MAX, request.allowance)?.unwrap_or_default()
        }
        _ if file.bytes.starts_with(BEDROCK_START) => return Err(refusal::bedrock()),
        [COMPOUND, ..] => file.bytes,
        _ => {
            return Err(Fault::new(
                "it is not a Minecraft schematic: it holds neither gzip nor NBT data",
            )
            .help(
                "if it is an archive, unpack it first; if it was downloaded, download it again",
            ));
        }
    };
    request.allowance.allocate(bytes.len() as u64)?;
    let nbt = Nbt::check(&bytes, request.allowance)?;
    match nbt.read()? {
        Telltales {
            regions: Some(_), ..
        } => litematic::read(&nbt, request),
        Telltales {
            schematic: Some(_), ..
        } => sponge::read_nested(&nbt, request),
        Telltales {
            block_data: Some(_),
            ..
        } => sponge::read_flat(&nbt, request),
        Telltales {
            materials: Some(_), ..
        }
        | Telltales {
            blocks: Some(_), ..
        } => Err(refusal::old_schematic()),
        Telltales {
            structure_blocks: Some(_),
            ..
        } => Err(refusal::structure()),
        _ => Err(Fault::new(
            "it is NBT data, but holds the blocks of neither a Sponge nor a Litematica schematic",
        )),
    }
}
