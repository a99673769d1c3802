//! Region files of Minecraft worlds.

use fastnbt::{Value, nbt};

use super::minecraft_files::{chunk, gzip, lz4, nbt_bytes, region, zlib};
use super::{holds, refused, warns};

const NAME: &str = "r.-1.2.mca";

/// Stone below y = 0, and a lantern at the east edge of the region's first chunk.
fn ground(place: [i32; 3]) -> &'static str {
    match place {
        [-497, 0, 1030] => "lantern[hanging=false]",
        [_, y, _] if y < 0 => "stone",
        _ => "air",
    }
}

fn finished(at: [i32; 2]) -> Vec<u8> {
    nbt_bytes(&chunk(at, "minecraft:full", -1..1, &ground))
}

fn zlib_region(chunks: &[([i32; 2], Vec<u8>)]) -> Vec<u8> {
    region(chunks.iter().map(|(at, bytes)| (*at, 2, zlib(bytes))))
}

fn only_chunk(root: &Value) -> Vec<u8> {
    zlib_region(&[([-32, 64], nbt_bytes(root))])
}

fn scene(rest: &str) -> String {
    format!("use minecraft\nimport \"{NAME}\"\n{rest}")
}

fn region_is_refused(bytes: &[u8], words: &[&str]) {
    refused(&[(NAME, bytes)], &scene(""), &[words, &[NAME]].concat());
}

#[test]
fn a_region_has_the_worlds_coordinates_and_walls_where_nothing_is_generated() {
    let begun = nbt_bytes(&chunk([-32, 65], "minecraft:carvers", -1..1, &ground));
    let file = zlib_region(&[
        ([-32, 64], finished([-32, 64])),
        ([-31, 64], finished([-31, 64])),
        ([-32, 65], begun),
    ]);
    let checks = "expect all is exactly -512,-16,1024..-1,15,1535
        expect open is exactly -512,0,1024..-481,15,1039
        expect spawnable is exactly -512,0,1024..-481,0,1039 except Lantern
        expect Lantern is exactly -497,0,1030
        expect level at -495,1,1030 = 12";
    holds(&[(NAME, &file)], &scene(checks));
}

#[test]
fn every_compression_is_read() {
    let [a, b, c, d, e] = [-32, -31, -30, -29, -28].map(|x| ([x, 64], finished([x, 64])));
    let stored = [
        (a.0, 4, lz4(&a.1)),
        (b.0, 1, gzip(&b.1)),
        (c.0, 2, zlib(&c.1)),
        (d.0, 3, d.1),
        (e.0, 130, vec![]),
    ];
    let file = region(stored);
    let checks =
        scene("expect open is exactly -512,0,1024..-433,15,1039; expect count Lantern = 1");
    holds(&[(NAME, &file), ("c.-28.64.mcc", &zlib(&e.1))], &checks);
    super::warns(
        &[(NAME, &file)],
        &scene(""),
        &["c.-28.64.mcc", "no such file", "x = -448, z = 1024"],
    );
}

#[test]
fn a_large_palette_leaves_padding_in_each_long() {
    let states: Vec<_> = (0..16)
        .map(|level| format!("light[level={level}]"))
        .collect();
    let lights = |[x, y, z]: [i32; 3]| {
        if y == 15 && z == 1039 {
            &states[(x + 512) as usize]
        } else {
            "stone"
        }
    };
    let checks = "for $level in 1..15 { expect level at ($level - 512),15,1039 = $level }
        expect count open = 16; expect count Shining-block = 15";
    holds(
        &[(NAME, &only_chunk(&chunk([-32, 64], "full", 0..1, &lights)))],
        &scene(checks),
    );
}

#[test]
fn palettes_of_bare_names_are_read() {
    let section = |y: i8, entry: Value| nbt!({ "Y": y, "block_states": { "palette": [entry] } });
    let sections = [
        section(0, nbt!("minecraft:stone")),
        section(1, nbt!({ "": "minecraft:air" })),
        section(
            2,
            nbt!({ "id": "minecraft:light", "properties": { "level": "2" } }),
        ),
    ];
    let file = only_chunk(
        &nbt!({ "xPos": -32, "zPos": 64, "Status": "minecraft:full", "sections": sections }),
    );
    holds(
        &[(NAME, &file)],
        &scene("expect count spawnable = 256; expect level at -512,31,1024 = 1"),
    );
}

#[test]
fn old_chunks_are_named() {
    let old = nbt_bytes(&nbt!({ "DataVersion": 2586, "Level": { "xPos": -31, "zPos": 64 } }));
    region_is_refused(
        &zlib_region(&[([-31, 64], old.clone())]),
        &["older than Minecraft 1.18", "Optimize World"],
    );
    let mixed = zlib_region(&[([-32, 64], finished([-32, 64])), ([-31, 64], old)]);
    warns(
        &[(NAME, &mixed)],
        &scene("expect count open = 4096"),
        &["1 chunk from before Minecraft 1.18"],
    );
}

#[test]
fn a_misplaced_chunk_goes_where_the_table_says() {
    let file = zlib_region(&[
        ([-32, 64], finished([-32, 64])),
        ([-30, 64], finished([-32, 64])),
    ]);
    warns(
        &[(NAME, &file)],
        &scene("expect Lantern is exactly -497,0,1030 -465,0,1030"),
        &["1 chunk saved for another"],
    );
}

#[test]
fn regions_without_blocks_say_which_file_to_take() {
    region_is_refused(
        &only_chunk(&nbt!({ "Entities": [1] })),
        &["`region` folder"],
    );
    region_is_refused(&[], &["no chunk", "divided by 512"]);
    region_is_refused(&region([]), &["no chunk"]);
}

#[test]
fn damage_is_traced_to_its_chunk() {
    let bytes = finished([-29, 65]);
    let with = |compression, packed| region([([-29, 65], compression, packed)]);
    region_is_refused(&with(3, bytes.clone())[..5000], &["cut off", "table"]);
    region_is_refused(&with(3, bytes.clone())[..8300], &["cut off", "chunk 3,1"]);
    region_is_refused(
        &with(2, bytes.clone()),
        &["zlib data is corrupt", "chunk 3,1"],
    );
    region_is_refused(&with(9, bytes.clone()), &["9 is no compression"]);
    region_is_refused(&with(127, bytes.clone()), &["a mod's own compression"]);
    let (mut changed, mut boastful) = (lz4(&bytes), lz4(&bytes));
    changed[17] ^= 1;
    boastful[13..17].fill(0xFF);
    region_is_refused(&with(4, changed), &["LZ4 data is corrupt"]);
    region_is_refused(&with(4, boastful), &["LZ4 data is corrupt"]);
    let short = nbt!({ "Y": 0i8, "block_states": { "palette": ["air", "stone"] } });
    region_is_refused(
        &only_chunk(&nbt!({ "xPos": 0, "zPos": 0, "sections": [short] })),
        &["0 longs", "not 256"],
    );
}

#[test]
fn a_chunk_cannot_unpack_without_end() {
    region_is_refused(
        &region([([0, 0], 2, zlib(&vec![0; 65 << 20]))]),
        &["too large", "64 MiB"],
    );
}
