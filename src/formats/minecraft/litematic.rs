//! Litematica's schematics: several boxes of blocks, on one board that holds them all.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::build::{Container, Provenance};
use super::canvas::{Canvas, volume};
use super::nbt::{Compound, Nbt, longs};
use super::palette::BlockLegends;
use super::refusal;
use super::state::State;
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::engine::grid::{Cell, MAX_SIDE};
use crate::lang::diagnostic::{clip, grouped};
use crate::lang::import::{Fault, ImportedBoard, Request};

/// The data version of 17w47a, the snapshot of 1.13 that gave blocks today's names.
const FIRST_WITH_NAMED_STATES: i32 = 1451;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Litematic<'a> {
    #[serde(default)]
    version: i32,
    minecraft_data_version: Option<i32>,
    #[serde(borrow)]
    regions: BTreeMap<String, Compound<Region<'a>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Region<'a> {
    position: Compound<Vector>,
    size: Compound<Vector>,
    #[serde(borrow)]
    block_state_palette: Vec<State<'a>>,
    block_states: &'a [u8],
}

#[derive(Deserialize)]
struct Vector {
    x: i32,
    y: i32,
    z: i32,
}

impl Vector {
    fn axes(&self) -> [i32; 3] {
        [self.y, self.z, self.x]
    }
}

impl Region<'_> {
    fn size(&self) -> Cell {
        self.size.0.axes().map(i32::unsigned_abs)
    }

    /// A negative size reaches back from the position. The blocks are stored from the lowest corner
    /// all the same.
    fn lowest(&self) -> [i64; 3] {
        let position = self.position.0.axes();
        let size = self.size.0.axes();
        std::array::from_fn(|axis| i64::from(position[axis]) + (i64::from(size[axis]) + 1).min(0))
    }

    fn index_bits(&self) -> u32 {
        self.block_state_palette
            .len()
            .next_power_of_two()
            .ilog2()
            .max(2)
    }

    fn check_length(&self) -> Result<(), Fault> {
        let held = self.block_states.len() as u64 / 8;
        let needed = volume(self.size())
            .saturating_mul(self.index_bits().into())
            .div_ceil(64);
        if held >= needed {
            return Ok(());
        }
        let [held, needed] = [held, needed].map(grouped);
        Err(Fault::damaged(format_args!(
            "its size calls for {needed} longs of block data, but it holds {held}"
        )))
    }
}

pub fn read(nbt: &Nbt, request: &mut Request) -> Result<ImportedBoard, Fault> {
    let litematic: Litematic = nbt.read()?;
    if litematic
        .minecraft_data_version
        .is_some_and(|version| (1..FIRST_WITH_NAMED_STATES).contains(&version))
    {
        return Err(refusal::old_litematic());
    }
    let regions = litematic
        .regions
        .iter()
        .map(|(name, region)| (name, &region.0));
    let regions: Vec<_> = regions
        .filter(|(_, region)| volume(region.size()) > 0)
        .collect();
    let in_region =
        |name: &str, fault: Fault| fault.in_part(format_args!("the region `{}`", clip(name)));
    for (name, region) in &regions {
        region
            .check_length()
            .map_err(|fault| in_region(name, fault))?;
    }
    let (lowest, size) = enclosing_box(regions.iter().map(|(_, region)| *region))?;
    let allowance = request.allowance;
    let legends = BlockLegends::new(request.legends);
    let mut canvas = Canvas::new(size, allowance)?;
    for (name, region) in regions {
        let corner = std::array::from_fn(|axis| (region.lowest()[axis] - lowest[axis]) as u32);
        let palette = legends.palette(&region.block_state_palette, allowance)?;
        let indexes = spanning_indexes(region.block_states, region.index_bits());
        canvas
            .paint((corner, region.size()), &palette, indexes, allowance)
            .map_err(|fault| in_region(name, fault))?;
    }
    let offset = [COLUMN, LAYER, ROW]
        .map(|axis| lowest[axis].clamp(i32::MIN.into(), i32::MAX.into()) as i32);
    let container = Container::Litematic(litematic.version);
    let data_version = litematic.minecraft_data_version;
    let typos = legends.typos(&canvas.palette);
    canvas.into_board(
        Provenance {
            container,
            data_version,
            offset,
        },
        None,
        typos,
        allowance,
    )
}

fn enclosing_box<'a>(
    regions: impl Iterator<Item = &'a Region<'a>> + Clone,
) -> Result<([i64; 3], Cell), Fault> {
    let mut lowest = [0; 3];
    let mut size = [0; 3];
    for axis in 0..3 {
        let start = regions.clone().map(|region| region.lowest()[axis]).min();
        let end = regions
            .clone()
            .map(|region| region.lowest()[axis] + i64::from(region.size()[axis]))
            .max();
        let (start, end) = start
            .zip(end)
            .ok_or_else(|| Fault::new("it holds no blocks"))?;
        if end - start > MAX_SIDE.into() {
            return Err(Fault::new(
                "it is too large: its regions lie further apart than a board reaches",
            ));
        }
        (lowest[axis], size[axis]) = (start, (end - start) as u32);
    }
    Ok((lowest, size))
}

/// Unlike the game, Litematica leaves no gaps: an index may start in one long and end in the next.
fn spanning_indexes(data: &[u8], bits: u32) -> impl Iterator<Item = usize> {
    let mut longs = longs(data);
    let mut pending = 0u128;
    let mut pending_bits = 0;
    std::iter::from_fn(move || {
        if pending_bits < bits {
            pending |= u128::from(longs.next()?) << pending_bits;
            pending_bits += 64;
        }
        let index = pending as u64 & ((1 << bits) - 1);
        pending >>= bits;
        pending_bits -= bits;
        Some(index as usize)
    })
}
