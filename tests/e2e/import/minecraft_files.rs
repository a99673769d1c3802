//! Writes Minecraft's files, for the tests and the benchmark of `import`. Positions and sizes are
//! x, y, z.

use std::collections::HashMap;
use std::io::Write;
use std::ops::Range;

use fastnbt::{ByteArray, LongArray, Value, nbt};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};

/// The block state at a position, such as `furnace[lit=true]`.
pub type Blocks<'a> = &'a dyn Fn([i32; 3]) -> &'a str;

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// The block stream of lz4-java: compressed blocks, a stored one, and an empty one to end with.
pub fn lz4(bytes: &[u8]) -> Vec<u8> {
    let (compressed, stored) = bytes.split_at(bytes.len() - 10);
    let blocks = compressed
        .chunks(1 << 10)
        .map(|block| (0x20, lz4_flex::compress(block), block));
    let mut stream = Vec::new();
    for (method, packed, block) in
        blocks.chain([(0x10, stored.to_vec(), stored), (0x10, Vec::new(), &[][..])])
    {
        let checksum = if block.is_empty() {
            0
        } else {
            twox_hash::XxHash32::oneshot(0x9747_B28C, block) << 4 >> 4
        };
        stream.extend(b"LZ4Block".iter().chain(&[method]));
        stream.extend(
            [packed.len() as u32, block.len() as u32, checksum]
                .into_iter()
                .flat_map(u32::to_le_bytes),
        );
        stream.extend(packed);
    }
    stream
}

pub fn nbt_bytes(root: &Value) -> Vec<u8> {
    fastnbt::to_bytes(root).unwrap()
}

/// The states of a box, and an index into them for each block, x fastest and y slowest.
fn indexed<'a>(lowest: [i32; 3], size: [i32; 3], blocks: Blocks<'a>) -> (Vec<&'a str>, Vec<usize>) {
    let [xs, ys, zs] = [0, 1, 2].map(|axis| lowest[axis]..lowest[axis] + size[axis]);
    let (mut palette, mut indexes) = (Vec::new(), Vec::new());
    for (y, z) in ys.flat_map(|y| zs.clone().map(move |z| (y, z))) {
        for state in xs.clone().map(|x| blocks([x, y, z])) {
            indexes.push(
                palette
                    .iter()
                    .position(|&known| known == state)
                    .unwrap_or_else(|| {
                        palette.push(state);
                        palette.len() - 1
                    }),
            );
        }
    }
    (palette, indexes)
}

fn with_namespace(state: &str) -> String {
    if state.contains(':') {
        state.into()
    } else {
        format!("minecraft:{state}")
    }
}

fn palette_list(palette: &[&str]) -> Vec<Value> {
    let entry = |state: &&str| match state.trim_end_matches(']').split_once('[') {
        None => nbt!({ "Name": with_namespace(state) }),
        Some((name, properties)) => {
            let properties: HashMap<_, _> = properties
                .split(',')
                .filter_map(|pair| pair.split_once('='))
                .collect();
            nbt!({ "Name": with_namespace(name), "Properties": properties })
        }
    };
    palette.iter().map(entry).collect()
}

/// Before gzip.
pub fn sponge(version: i32, size: [i32; 3], blocks: Blocks) -> Value {
    let (palette, indexes) = indexed([0; 3], size, blocks);
    let palette: HashMap<_, _> = palette.into_iter().map(with_namespace).zip(0..).collect();
    let varint = |index: usize| {
        if index < 128 {
            vec![index]
        } else {
            vec![index & 127 | 128, index >> 7]
        }
    };
    let data = ByteArray::new(
        indexes
            .into_iter()
            .flat_map(varint)
            .map(|byte| byte as i8)
            .collect(),
    );
    let [width, height, length] = size.map(|side| side as i16);
    if version == 2 {
        return nbt!({
            "Version": 2, "Width": width, "Height": height, "Length": length, "Palette": palette, "BlockData": data,
        });
    }
    nbt!({ "Schematic": {
        "Version": version, "Width": width, "Height": height, "Length": length,
        "Blocks": { "Palette": palette, "Data": data },
    } })
}

/// Before gzip. Each region is a position and a size, which may be negative.
pub fn litematic(regions: &[([i32; 3], [i32; 3])], blocks: Blocks) -> Value {
    let vector = |[x, y, z]: [i32; 3]| nbt!({ "x": x, "y": y, "z": z });
    let region = |&(position, size): &([i32; 3], [i32; 3])| {
        let lowest =
            [0, 1, 2].map(|axis| position[axis] + if size[axis] < 0 { size[axis] + 1 } else { 0 });
        let (palette, indexes) = indexed(lowest, size.map(i32::abs), blocks);
        let bits = (2..).find(|bits| palette.len() <= 1 << bits).unwrap();
        let mut longs = vec![0; (indexes.len() * bits).div_ceil(64)];
        for bit in 0..indexes.len() * bits {
            longs[bit / 64] |= (indexes[bit / bits] as i64 >> (bit % bits) & 1) << (bit % 64);
        }
        nbt!({
            "Position": vector(position), "Size": vector(size),
            "BlockStatePalette": palette_list(&palette), "BlockStates": LongArray::new(longs),
        })
    };
    let regions: HashMap<_, _> = (1..)
        .map(|number| format!("part {number}"))
        .zip(regions.iter().map(region))
        .collect();
    nbt!({ "Version": 6, "MinecraftDataVersion": 3955, "Regions": regions })
}

/// The chunk at `x`, `z`, with `blocks` in the world's coordinates.
pub fn chunk([x, z]: [i32; 2], status: &str, sections: Range<i32>, blocks: Blocks) -> Value {
    let section = |y: i32| {
        let (palette, indexes) = indexed([x, y, z].map(|at| 16 * at), [16; 3], blocks);
        let bits = (4..).find(|bits| palette.len() <= 1 << bits).unwrap();
        let long = |indexes: &[usize]| {
            indexes
                .iter()
                .rev()
                .fold(0, |long, &index| long << bits | index as i64)
        };
        let data = LongArray::new(indexes.chunks(64 / bits).map(long).collect());
        match palette.len() {
            1 => nbt!({ "Y": y as i8, "block_states": { "palette": palette_list(&palette) } }),
            _ => {
                nbt!({ "Y": y as i8, "block_states": { "palette": palette_list(&palette), "data": data } })
            }
        }
    };
    let light_only = nbt!({ "Y": (sections.start - 1) as i8 });
    let stored: Vec<_> = std::iter::once(light_only)
        .chain(sections.clone().map(section))
        .collect();
    nbt!({ "DataVersion": 3955, "xPos": x, "yPos": sections.start, "zPos": z, "Status": status, "sections": stored })
}

/// Each chunk is its x and z, the number of its compression, and its packed bytes.
pub fn region(chunks: impl IntoIterator<Item = ([i32; 2], u8, Vec<u8>)>) -> Vec<u8> {
    let mut file = vec![0; 8192];
    for ([x, z], compression, packed) in chunks {
        let (slot, sector) = (
            (x.rem_euclid(32) + 32 * z.rem_euclid(32)) as usize,
            file.len() / 4096,
        );
        file.extend(
            (packed.len() as u32 + 1)
                .to_be_bytes()
                .into_iter()
                .chain([compression])
                .chain(packed),
        );
        file.resize(file.len().next_multiple_of(4096), 0);
        let entry = (sector << 8 | (file.len() / 4096 - sector)) as u32;
        file[4 * slot..][..4].copy_from_slice(&entry.to_be_bytes());
    }
    file
}
