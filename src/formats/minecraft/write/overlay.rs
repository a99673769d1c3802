//! A box of air with the added blocks in it, which both formats of schematic are written from.

use std::io::Write;

use serde::Serialize;

use super::blocks::added_blocks;
use crate::engine::grid::Area;
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::formats::format::Exported;
use crate::formats::minecraft::build::{Build, Container};
use crate::lang::diagnostic::plural;
use crate::lang::import::{BoardContents, Fault};

/// Neither format leaves air out, and no program would load more than this.
const MAX_BLOCKS: u64 = 1 << 29;
/// For a build that does not say, that of 1.13.2; with no build, that of 1.16.5, which has every light of the pack.
const OLDEST_DATA_VERSION: i32 = 1631;
const PLAIN_DATA_VERSION: i32 = 2586;

pub struct Overlay {
    /// Along x, y and z.
    pub size: [u32; 3],
    /// Where its lowest corner lies from the point that it is pasted at.
    pub offset: [i32; 3],
    /// Where that corner is in its world, if it is for one.
    pub corner: Option<[i64; 3]>,
    pub data_version: i32,
    /// Block states, with air first.
    pub palette: Vec<String>,
    /// Each block's place among all, with x running fastest and then z, and its place in the palette. In order.
    pub blocks: Vec<(usize, usize)>,
}

impl Overlay {
    pub fn of(board: &BoardContents) -> Result<Self, Fault> {
        let (added, provenance) = (
            added_blocks(board)?,
            board.attached::<Build>().map(|build| build.provenance),
        );
        let is_world =
            provenance.is_some_and(|provenance| provenance.container == Container::World);
        let round_added = added.keys().copied().map(Area::cell).reduce(Area::hull);
        let area = if is_world {
            round_added.unwrap_or(Area::cell([0; 3]))
        } else {
            board.area
        };
        let size = [COLUMN, LAYER, ROW].map(|axis| area.length(axis));
        if area.volume() > MAX_BLOCKS || size.iter().any(|&side| side > u16::MAX.into()) {
            let [x, y, z] = size;
            return Err(Fault::new(format!(
                "an overlay of {x} x {y} x {z} blocks is too large to be loaded"
            ))
            .help("export a .mcfunction instead, which holds only the added blocks"));
        }
        let mut palette = vec!["minecraft:air".to_owned()];
        let place = |(cell, state): ([u32; 3], String)| {
            let at = (0..3).fold(0, |at, axis| {
                at * area.length(axis) as usize + (cell[axis] - area.low[axis]) as usize
            });
            let index = palette
                .iter()
                .position(|known| *known == state)
                .unwrap_or(palette.len());
            palette.extend((index == palette.len()).then_some(state));
            (at, index)
        };
        let (blocks, [y, z, x]) = (
            added.into_iter().map(place).collect(),
            board.coordinates(area.low),
        );
        let data_version = provenance.map_or(PLAIN_DATA_VERSION, |provenance| {
            provenance
                .data_version
                .filter(|&version| version > 0)
                .unwrap_or(OLDEST_DATA_VERSION)
        });
        let (offset, corner) = (
            provenance.map_or([0; 3], |provenance| provenance.offset),
            is_world.then_some([x, y, z]),
        );
        Ok(Self {
            size,
            offset,
            corner,
            data_version,
            palette,
            blocks,
        })
    }

    pub fn volume(&self) -> usize {
        self.size.iter().map(|&side| side as usize).product()
    }

    /// What it is called inside its file. For a world, that says where it goes.
    pub fn title(&self, file: &str) -> String {
        let stem = std::path::Path::new(file)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        self.corner.map_or_else(
            || stem.to_string(),
            |[x, y, z]| format!("{stem} at {x},{y},{z}"),
        )
    }

    /// Packs `root` as a schematic. `advice` says how to load it.
    pub fn exported(
        &self,
        root: &impl Serialize,
        root_name: &str,
        advice: String,
    ) -> Result<Exported, Fault> {
        let unwritable = |error: &dyn std::fmt::Display| {
            Fault::new(format!("it cannot be written as NBT: {error}"))
        };
        let nbt = fastnbt::to_bytes_with_opts(root, fastnbt::SerOpts::new().root_name(root_name))
            .map_err(|error| unwritable(&error))?;
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
        let bytes = packer
            .write_all(&nbt)
            .and_then(|()| packer.finish())
            .map_err(|error| unwritable(&error))?;
        Ok(Exported {
            bytes,
            contents: plural(self.blocks.len() as u64, "block"),
            advice,
            warnings: Vec::new(),
        })
    }
}
