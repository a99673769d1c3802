//! Finds the region files in the folder of a world or of one of its dimensions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::chunk::SIDE;
use super::refusal;
use super::region::{CHUNKS_A_SIDE, region_named};
use crate::lang::import::Fault;
use crate::lang::load::Files;

/// Where the blocks may be, from the folder that a scene names. The first is the Overworld from 26.1 on.
const PLACES: [&str; 3] = ["dimensions/minecraft/overworld/region", "region", ""];

/// Each region file, by its x and z.
pub fn region_files(
    folder: &Path,
    files: &dyn Files,
) -> Result<BTreeMap<[i64; 2], PathBuf>, Fault> {
    for folder in PLACES.map(|place| folder.join(place)) {
        let names = files
            .list(&folder)
            .unwrap_or_default()
            .into_iter()
            .filter_map(|entry| entry.name.into_string().ok());
        let regions = names.filter(|name| {
            name.starts_with("r.") && name.ends_with(".mca") && name.split('.').count() == 4
        });
        let regions: BTreeMap<_, _> = regions
            .filter_map(|name| Some((region_named(&name)?, folder.join(name))))
            .collect();
        if !regions.is_empty() {
            return Ok(regions);
        }
    }
    let has = |place: &str, test: fn(&str) -> bool| {
        files
            .list(&folder.join(place))
            .is_ok_and(|list| list.iter().any(|entry| test(&entry.name.to_string_lossy())))
    };
    Err(
        if has("db", |name| name.ends_with(".ldb") || name == "CURRENT") {
            refusal::bedrock()
        } else if has("region", |name| name.ends_with(".mcr")) {
            refusal::old_world()
        } else {
            Fault::new("it is a folder with no region files of a Minecraft world").help(
            "name the world's own folder, which holds level.dat; or a dimension's, such as DIM-1; or a `region` folder",
        )
        },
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
