//! A region file: a table of 32 x 32 chunks, then each chunk packed by itself.

use std::borrow::Cow;

use rayon::prelude::*;

use super::chunk::Chunk;
use super::palette::BlockLegends;
use crate::lang::diagnostic::grouped;
use crate::lang::import::{Fault, File, Request};

const SECTOR: usize = 4096;
const HEADER: usize = 2 * SECTOR;
pub const CHUNKS_A_SIDE: i64 = 32;
/// Set in a chunk's compression if it outgrew the region and has a file of its own.
const EXTERNAL: u8 = 0x80;
/// How many chunks are unpacked at once.
pub const BATCH: usize = 16;

/// A chunk's x and z, in chunks. Only the remainders by 32 tell where it is in its region's table.
pub type Place = [i64; 2];

struct Packed<'a> {
    scheme: u8,
    bytes: Cow<'a, [u8]>,
}

/// The x and z in a name such as `r.0.-1.mca`.
pub fn region_named(name: &str) -> Option<[i64; 2]> {
    let mut parts = name
        .rsplit('.')
        .skip(1)
        .map(|part| part.parse::<i32>().ok().map(i64::from));
    parts
        .next()
        .flatten()
        .zip(parts.next().flatten())
        .map(|(z, x)| [x, z])
}

/// The x and z within the region of each chunk that its table lists.
pub fn stored_chunks(file: &File) -> impl Iterator<Item = Place> {
    let table = file
        .bytes
        .get(..SECTOR)
        .unwrap_or_default()
        .as_chunks::<4>()
        .0;
    let stored = (0..).zip(table).filter(|(_, entry)| **entry != [0; 4]);
    stored.map(|(slot, _)| [slot % CHUNKS_A_SIDE, slot / CHUNKS_A_SIDE])
}

/// Those of the chunks at `places` that a region has. One that cannot be read spoils only itself.
pub fn read_chunks(
    file: &File,
    places: &[Place],
    legends: &BlockLegends,
    request: &mut Request,
) -> Result<Vec<(Place, Chunk)>, Fault> {
    let found = places
        .iter()
        .filter_map(|&place| Some((place, find_chunk(file, place, request).transpose()?)));
    let found: Vec<_> = found.collect();
    let allowance = request.allowance;
    let read = |(place, packed): (Place, Result<Packed, Fault>)| match packed
        .and_then(|packed| Chunk::read(packed.scheme, &packed.bytes, legends, allowance))
    {
        Err(fault) if fault.is_limit => Err(fault),
        chunk => Ok((place, chunk.unwrap_or_else(Chunk::Damaged))),
    };
    found
        .into_par_iter()
        .map(read)
        .collect::<Vec<_>>()
        .into_iter()
        .collect()
}

fn find_chunk<'a>(
    file: &'a File,
    place: Place,
    request: &mut Request,
) -> Result<Option<Packed<'a>>, Fault> {
    match file.bytes.len() {
        0 => return Ok(None),
        1..HEADER => {
            return Err(Fault::cut_off(
                "it ends inside the 8 KiB table that a region starts with",
            ));
        }
        _ => {}
    }
    let [x, z] = place.map(|part| part.rem_euclid(CHUNKS_A_SIDE));
    let entry = u32::from_be_bytes(file.bytes.as_chunks().0[(z * CHUNKS_A_SIDE + x) as usize]);
    let start = (entry >> 8) as usize * SECTOR;
    if entry == 0 {
        return Ok(None);
    } else if start < HEADER {
        return Err(Fault::damaged("its table points into itself"));
    }
    let cut_off = || {
        let start = grouped(start as u64);
        let end = grouped(file.bytes.len() as u64);
        Fault::cut_off(format_args!(
            "the data at byte {start} runs past the file's end at byte {end}"
        ))
    };
    let (length, rest) = file
        .bytes
        .get(start..)
        .and_then(<[u8]>::split_first_chunk)
        .ok_or_else(cut_off)?;
    let stored = rest
        .get(..u32::from_be_bytes(*length) as usize)
        .ok_or_else(cut_off)?;
    let (&scheme, bytes) = stored
        .split_first()
        .ok_or_else(|| Fault::damaged("a chunk's length is 0"))?;
    let bytes = if scheme & EXTERNAL == 0 {
        bytes.into()
    } else {
        read_external(file, [x, z], request)?.into()
    };
    Ok(Some(Packed {
        scheme: scheme & !EXTERNAL,
        bytes,
    }))
}

/// Such a file is named for the chunk's place in the world, which only the region's name tells.
fn read_external(file: &File, in_region: Place, request: &mut Request) -> Result<Vec<u8>, Fault> {
    let region = region_named(&file.name).ok_or_else(|| {
        Fault::new("a chunk is in a .mcc file of its own, which is found by the region's name")
            .help("give the region its own name back, such as r.0.-1.mca")
    })?;
    let [x, z] = [0, 1].map(|axis| region[axis] * CHUNKS_A_SIDE + in_region[axis]);
    let external = request
        .read_beside(&file.name, &format!("c.{x}.{z}.mcc"))
        .map_err(|message| {
            Fault::new(format!("it is in a file of its own, and scene {message}"))
                .help("a very large chunk has a .mcc file of its own: copy it with the region")
        })?;
    request.allowance.allocate(external.bytes.len() as u64)?;
    Ok(external.bytes)
}
