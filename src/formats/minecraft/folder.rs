//! Finds the region files in the folder of a world or of one of its dimensions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::chunk::SIDE;
use super::refusal;
use super::region::{CHUNKS_A_SIDE, region_named};
use crate::lang::import::Fault;
use crate::lang::load::Files;

pub const OVERWORLD: &str = "minecraft:overworld";
pub const NETHER: &str = "minecraft:the_nether";

/// Where the blocks may be, from the folder that a scene names. The first is the Overworld from
/// 26.1 on. The last four are for a server's `world_nether` and `world_the_end`.
const PLACES: [&str; 7] = [
    "dimensions/minecraft/overworld/region",
    "region",
    "",
    "DIM-1/region",
    "DIM1/region",
    "dimensions/minecraft/the_nether/region",
    "dimensions/minecraft/the_end/region",
];

pub struct Regions {
    pub folder: PathBuf,
    /// Each region file, by its x and z.
    pub files: BTreeMap<[i64; 2], PathBuf>,
}

/// The name of the dimension whose region files are in this folder.
pub fn dimension_of(regions: &Path) -> String {
    let names: Vec<_> = regions
        .iter()
        .map(|name| name.to_str().unwrap_or_default())
        .collect();
    match names[..] {
        [.., "DIM-1", "region"] => NETHER.into(),
        [.., "DIM1", "region"] => "minecraft:the_end".into(),
        [.., "dimensions", namespace, name, "region"] => format!("{namespace}:{name}"),
        _ => OVERWORLD.into(),
    }
}

pub fn region_files(folder: &Path, files: &dyn Files) -> Result<Regions, Fault> {
    for folder in PLACES.map(|place| folder.join(place)) {
        let mut found = BTreeMap::new();
        for entry in files.list(&folder).unwrap_or_default() {
            let name = entry.name.to_string_lossy();
            if let ["r", _, _, "mca"] = name.split('.').collect::<Vec<_>>()[..]
                && let Some(region) = region_named(&name)
            {
                found.insert(region, folder.join(&entry.name));
            }
        }
        if !found.is_empty() {
            return Ok(Regions {
                folder,
                files: found,
            });
        }
    }
    let has = |place: &str, test: fn(&str) -> bool| {
        files
            .list(&folder.join(place))
            .is_ok_and(|list| list.iter().any(|entry| test(&entry.name.to_string_lossy())))
    };
    if has("db", |name| name.ends_with(".ldb") || name == "CURRENT") {
        return Err(refusal::bedrock());
    }
    if has("region", |name| name.ends_with(".mcr")) {
        return Err(refusal::old_world());
    }
    Err(
        Fault::new("it is a folder with no region files of a Minecraft world").help(
            "name the world's own folder, which holds level.dat; or a dimension's, such as DIM-1; \
         or a `region` folder",
        ),
    )
}

/// Says which blocks the regions hold, to help with a box that misses them.
pub fn span_of(regions: impl Iterator<Item = [i64; 2]> + Clone) -> String {
    let [x, z] = [0, 1].map(|axis| {
        let starts = regions
            .clone()
            .map(|region| region[axis] * CHUNKS_A_SIDE * SIDE);
        format!(
            "{} to {}",
            starts.clone().min().unwrap_or(0),
            starts.max().unwrap_or(0) + CHUNKS_A_SIDE * SIDE - 1
        )
    });
    format!("its region files lie within x = {x} and z = {z}")
}
