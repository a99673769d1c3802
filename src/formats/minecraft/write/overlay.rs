//! A box of air with the added blocks in it, which both formats of schematic are written from.

use std::io::Write;

use serde::Serialize;

use super::blocks::Changes;
use crate::engine::grid::Area;
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::formats::format::Exported;
use crate::formats::minecraft::build::{Build, Container};
use crate::lang::diagnostic::plural;
use crate::lang::import::{BoardContents, Fault};

/// Neither format leaves air out, and no program would load more than this.
const MAX_BLOCKS: u64 = 1 << 29;
/// That of 1.13.2, for a build that does not say.
const OLDEST_DATA_VERSION: i32 = 1631;
/// That of 1.16.5, which has every light of the pack, for a board that comes from no build.
const PLAIN_DATA_VERSION: i32 = 2586;

pub struct Overlay {
    /// Along x, y and z.
    pub size: [u32; 3],
    /// Where its lowest corner lies from the point that it is pasted at.
    pub offset: [i32; 3],
    /// Whether the build came from a `.schem`.
    pub is_for_sponge: bool,
    /// Where that corner is in its world, if it is for one.
    pub corner: Option<[i64; 3]>,
    pub data_version: i32,
    /// Block states, with air first.
    pub palette: Vec<String>,
    /// Each block's index in the box, with x running fastest and then z, and its index in the
    /// palette. They are sorted.
    pub blocks: Vec<(usize, usize)>,
}

impl Overlay {
    pub fn of(board: &BoardContents) -> Result<Self, Fault> {
        let Changes { added, cleared } = Changes::of(board)?;
        if let Some(change) = cleared.values().next() {
            let fault = Fault::new(format!("{change}, and an overlay can only add blocks"));
            return Err(fault.help("export a .mcfunction instead, which can take blocks away"));
        }
        let provenance = board.attached::<Build>().map(|build| build.provenance);
        let is_world = provenance.is_some_and(|own| own.container == Container::World);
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
        let mut blocks = Vec::new();
        for (cell, state) in added {
            let at = (0..3).fold(0, |at, axis| {
                at * area.length(axis) as usize + (cell[axis] - area.low[axis]) as usize
            });
            let known = palette.iter().position(|known| *known == state);
            blocks.push((at, known.unwrap_or(palette.len())));
            if known.is_none() {
                palette.push(state);
            }
        }
        let data_version = provenance.map_or(PLAIN_DATA_VERSION, |provenance| {
            let saved = provenance.data_version.filter(|&version| version > 0);
            saved.unwrap_or(OLDEST_DATA_VERSION)
        });
        let [y, z, x] = board.coordinates(area.low);
        Ok(Self {
            size,
            offset: provenance.map_or([0; 3], |provenance| provenance.offset),
            is_for_sponge: provenance
                .is_some_and(|own| matches!(own.container, Container::Sponge(_))),
            corner: is_world.then_some([x, y, z]),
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
