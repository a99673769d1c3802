//! A region file: a table of 32 x 32 chunks, then each chunk packed by itself.

use std::borrow::Cow;

use rayon::prelude::*;

use super::canvas::Canvas;
use super::chunk::{Chunk, SIDE, Terrain};
use super::palette::BlockLegends;
use super::refusal;
use crate::diagnostic::{grouped, plural};
use crate::formats::board::ImportedBoard;
use crate::formats::fault::Fault;
use crate::formats::request::{File, Request};

const SECTOR: usize = 4096;
const HEADER: usize = 2 * SECTOR;
const CHUNKS_A_SIDE: u32 = 32;
const SLOTS: u32 = CHUNKS_A_SIDE * CHUNKS_A_SIDE;
/// Set in a chunk's compression if it outgrew the region and has a file of its own.
const EXTERNAL: u8 = 0x80;
/// How many chunks are unpacked at once.
const BATCH: u32 = 16;

/// A chunk's place in the region's table.
#[derive(Clone, Copy)]
struct Slot(u32);

impl Slot {
    fn x(self) -> u32 {
        self.0 % CHUNKS_A_SIDE
    }

    fn z(self) -> u32 {
        self.0 / CHUNKS_A_SIDE
    }

    /// The world's coordinates of the chunk in this slot of the region at `x`, `z`.
    fn in_world(self, (x, z): (i64, i64)) -> (i64, i64) {
        (x * i64::from(CHUNKS_A_SIDE) + i64::from(self.x()), z * i64::from(CHUNKS_A_SIDE) + i64::from(self.z()))
    }

    fn locate(self, fault: Fault) -> Fault {
        fault.in_part(format_args!("the region's chunk {},{}", self.x(), self.z()))
    }
}

struct Packed<'a> {
    slot: Slot,
    scheme: u8,
    bytes: Cow<'a, [u8]>,
}

pub fn read_region(file: &File, request: &mut Request) -> Result<ImportedBoard, Fault> {
    let legends = BlockLegends::new(request.legends);
    let chunks = read_chunks(file, &legends, request)?;
    let old = chunks.iter().filter(|(_, chunk)| matches!(chunk, Chunk::Old)).count() as u64;
    let mut terrains: Vec<Option<Terrain>> = (0..SLOTS).map(|_| None).collect();
    for (slot, chunk) in chunks {
        if let Chunk::Finished(terrain) = chunk {
            terrains[slot.0 as usize] = Some(terrain);
        }
    }
    let Some(first) = terrains.iter().flatten().next() else {
        return Err(if old > 0 { refusal::old_world() } else { nothing_generated() });
    };
    let region_of = |chunk: i32| i64::from(chunk).div_euclid(CHUNKS_A_SIDE.into());
    let region = (region_of(first.x), region_of(first.z));
    let mut warnings = legends.typos();
    warnings.extend(misplaced_chunks(&terrains, region));
    if old > 0 {
        let message = format!("it has {} from before Minecraft 1.18, taken as walls", plural(old, "chunk"));
        warnings.push(Fault::new(message).help(refusal::UPGRADE_WORLD));
    }
    let (canvas, bottom) = paint(&terrains, request)?;
    let (x, z) = Slot(0).in_world(region);
    Ok(canvas.finish([bottom.into(), z, x].map(|chunks| chunks * i64::from(SIDE)), warnings))
}

fn nothing_generated() -> Fault {
    Fault::new("it holds no chunk that the game has finished generating")
        .help("the block at x, z is in the file r.X.Z.mca, where X and Z are x and z divided by 512, rounded down")
}

/// The game puts such a chunk where its slot says, and so does this.
fn misplaced_chunks(terrains: &[Option<Terrain>], region: (i64, i64)) -> Option<Fault> {
    let stored = (0..SLOTS).zip(terrains).filter_map(|(slot, terrain)| Some((Slot(slot), terrain.as_ref()?)));
    let count = stored.filter(|(slot, terrain)| slot.in_world(region) != (terrain.x.into(), terrain.z.into())).count();
    let chunks = plural(count as u64, "chunk");
    (count > 0).then(|| Fault::new(format!("it has {chunks} saved for another place; the region's table is followed")))
}

fn read_chunks(file: &File, legends: &BlockLegends, request: &mut Request) -> Result<Vec<(Slot, Chunk)>, Fault> {
    match file.bytes.len() {
        0 => return Err(nothing_generated()),
        1..HEADER => return Err(Fault::cut_off("it ends inside the 8 KiB table that a region starts with")),
        _ => {}
    }
    let mut chunks = Vec::new();
    for first in (0..SLOTS).step_by(BATCH as usize) {
        let mut batch = Vec::new();
        for slot in (first..first + BATCH).map(Slot) {
            batch.extend(find_chunk(file, slot, request).map_err(|fault| slot.locate(fault))?);
        }
        let allowance = request.allowance;
        let read = |packed: &Packed| (packed.slot, Chunk::read(packed.scheme, &packed.bytes, legends, allowance));
        for (slot, chunk) in batch.par_iter().map(read).collect::<Vec<_>>() {
            chunks.push((slot, chunk.map_err(|fault| slot.locate(fault))?));
        }
        request.host.progress((first + BATCH).into(), (2 * SLOTS).into());
    }
    Ok(chunks)
}

fn find_chunk<'a>(file: &'a File, slot: Slot, request: &mut Request) -> Result<Option<Packed<'a>>, Fault> {
    let entry = u32::from_be_bytes(file.bytes.as_chunks().0[slot.0 as usize]);
    let start = (entry >> 8) as usize * SECTOR;
    if entry == 0 {
        return Ok(None);
    } else if start < HEADER {
        return Err(Fault::damaged("its table points into itself"));
    }
    let cut_off = || {
        let (start, end) = (grouped(start as u64), grouped(file.bytes.len() as u64));
        Fault::cut_off(format_args!("the data at byte {start} runs past the file's end at byte {end}"))
    };
    let (length, rest) = file.bytes.get(start..).and_then(<[u8]>::split_first_chunk).ok_or_else(cut_off)?;
    let stored = rest.get(..u32::from_be_bytes(*length) as usize).ok_or_else(cut_off)?;
    let (&scheme, bytes) = stored.split_first().ok_or_else(|| Fault::damaged("a chunk's length is 0"))?;
    let bytes = if scheme & EXTERNAL == 0 { bytes.into() } else { read_external(file, slot, request)?.into() };
    Ok(Some(Packed { slot, scheme: scheme & !EXTERNAL, bytes }))
}

/// Such a file is named for the chunk's place in the world, which only the region's name tells.
fn read_external(file: &File, slot: Slot, request: &mut Request) -> Result<Vec<u8>, Fault> {
    let mut parts = file.name.rsplit('.').skip(1).map(|part| part.parse::<i32>().ok().map(i64::from));
    let (z, x) = parts.next().flatten().zip(parts.next().flatten()).ok_or_else(|| {
        Fault::new("a chunk is in a .mcc file of its own, which is found by the region's name")
            .help("give the region its own name back, such as r.0.-1.mca")
    })?;
    let (x, z) = slot.in_world((x, z));
    let external = request.host.read_beside(&file.name, &format!("c.{x}.{z}.mcc")).map_err(|message| {
        Fault::new(message).help("a very large chunk has a .mcc file of its own: copy it with the region")
    })?;
    request.allowance.allocate(external.bytes.len() as u64)?;
    Ok(external.bytes)
}

/// Also gives the number of the lowest section.
fn paint(terrains: &[Option<Terrain>], request: &mut Request) -> Result<(Canvas, i8), Fault> {
    let levels = terrains.iter().flatten().flat_map(|chunk| chunk.sections.iter().map(|s| s.y).chain(chunk.bottom));
    let (bottom, top) = levels.fold((i8::MAX, i8::MIN), |(bottom, top), y| (bottom.min(y), top.max(y)));
    let layer_of = |section: i8| u32::from(section.abs_diff(bottom)) * SIDE;
    let height = layer_of(top) + SIDE;
    let mut canvas = Canvas::new([height, CHUNKS_A_SIDE * SIDE, CHUNKS_A_SIDE * SIDE], request.allowance)?;
    for (slot, terrain) in (0..SLOTS).map(Slot).zip(terrains) {
        let (row, column) = (slot.z() * SIDE, slot.x() * SIDE);
        let Some(terrain) = terrain else {
            canvas.wall_off([0, row, column], [height, SIDE, SIDE]);
            continue;
        };
        for section in &terrain.sections {
            let painted = section.paint([layer_of(section.y), row, column], &mut canvas, request.allowance);
            painted.map_err(|fault| slot.locate(fault))?;
        }
        request.host.progress((SLOTS + slot.0 + 1).into(), (2 * SLOTS).into());
    }
    Ok((canvas, bottom))
}
