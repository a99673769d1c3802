//! Builds: Sponge and Litematica schematics, and what blocks become.

use fastnbt::{ByteArray, LongArray, nbt};

use super::minecraft_files::{Blocks, gzip, litematic, nbt_bytes, sponge};
use super::{holds, refused, run, warns};

pub fn schem(size: [i32; 3], blocks: Blocks) -> Vec<u8> {
    gzip(&nbt_bytes(&sponge(3, size, blocks)))
}

/// Each list is a stack of blocks from the ground up, at its own x.
fn stacks(stacks: &[&[&'static str]]) -> Vec<u8> {
    schem([stacks.len() as i32, 4, 1], &|[x, y, _]| {
        stacks[x as usize].get(y as usize).unwrap_or(&"air")
    })
}

fn scene(rest: &str) -> String {
    format!("use minecraft\nimport \"a.schem\"\n{rest}")
}

fn build_is_refused(bytes: &[u8], words: &[&str]) {
    refused(
        &[("a.schem", bytes)],
        &scene(""),
        &[words, &["a.schem"]].concat(),
    );
}

/// A stone floor with a wall across it, a torch on one side, and glowstone in a corner of the
/// other.
fn rooms([x, y, z]: [i32; 3]) -> &'static str {
    match [x, y, z] {
        [1, 1, 2] => "torch",
        [69, 2, 3] => "glowstone",
        [_, 0, _] | [5, _, _] => "stone",
        _ => "air",
    }
}

/// The build that the docs import: a hall with a lantern and a chest, and a dark store room behind
/// it.
pub fn house() -> Vec<u8> {
    schem([11, 5, 5], &|place| match place {
        [1, 1, 1] => "lantern",
        [1, 1, 3] => "chest",
        [_, 4, _] => "oak_slab[type=bottom]",
        [_, 0, _] | [0 | 6 | 10, _, _] | [_, _, 0 | 4] => "oak_planks",
        _ => "air",
    })
}

const ROOMS: &str = "
    expect all is exactly 0,0,0..69,2,3
    expect wall is exactly 0,0,0..69,0,3 5,0,0..5,2,3
    expect Torch is exactly 1,1,2
    expect Glowstone is exactly 69,2,3
    expect spawnable is exactly 0,1,0..69,1,3 except (wall or 69,1,3)
    expect level at 4,1,2 = 11
    expect level at 6,1,2 = 0
    expect level at 68,2,3 = 14";

#[test]
fn sponge_2_and_3_are_read_with_or_without_gzip() {
    for version in [2, 3] {
        let bytes = nbt_bytes(&sponge(version, [70, 3, 4], &rooms));
        holds(&[("a.schem", &gzip(&bytes))], &scene(ROOMS));
        holds(&[("a.schem", &bytes)], &scene(ROOMS));
    }
}

#[test]
fn a_sponge_file_is_read_whatever_its_ending() {
    holds(
        &[("A.SCHEMATIC", &schem([70, 3, 4], &rooms))],
        &format!("use minecraft; import \"A.SCHEMATIC\"{ROOMS}"),
    );
}

#[test]
fn a_palette_may_need_two_bytes_a_block() {
    let states: Vec<_> = (0..199)
        .map(|number| format!("stone[number={number}]"))
        .chain(["lantern".into()])
        .collect();
    let file = schem([200, 1, 1], &|[x, ..]| &states[x as usize]);
    holds(
        &[("a.schem", &file)],
        &scene("expect count wall = 199; expect Lantern is exactly 199,0,0"),
    );
}

#[test]
fn litematic_regions_may_be_negative_and_overlap() {
    let regions = [
        ([10, 20, 30], [40, 3, 4]),
        ([79, 22, 33], [-35, -3, -4]),
        ([10, 20, 30], [3, 3, 4]),
    ];
    let file = gzip(&nbt_bytes(&litematic(&regions, &|[x, y, z]| {
        rooms([x - 10, y - 20, z - 30])
    })));
    holds(
        &[("a.litematic", &file)],
        &format!("use minecraft; import \"a.litematic\"{ROOMS}"),
    );
}

#[test]
fn litematic_entries_span_two_longs_and_air_lies_between_regions() {
    let states = ["air", "stone", "dirt", "lantern", "glass"];
    let regions = [([0, 0, 0], [50, 1, 1]), ([-4, 0, 0], [1, 1, 1])];
    let file = gzip(&nbt_bytes(&litematic(&regions, &|[x, ..]| {
        states[x.rem_euclid(5) as usize]
    })));
    let scene = "use minecraft; import \"a.litematic\"
        for $i in 0..9 { expect (5 * $i + 5),0,0 (5 * $i + 6),0,0 is wall; expect (5 * $i + 7),0,0 is Lantern }
        expect count wall = 21; expect count Lantern = 10; expect 1,0,0..3,0,0 is empty";
    holds(&[("a.litematic", &file)], scene);
}

#[test]
fn blocks_shine_by_their_state() {
    let file = schem([3, 1, 7], &|place| match place {
        [0, 0, 0] => "furnace[facing=east,lit=true]",
        [0, 0, 2] => "furnace[facing=east,lit=false]",
        [0, 0, 4] => "candle[candles=2,lit=true]",
        [0, 0, 6] => "soul_wall_torch[facing=east]",
        [_, _, z] if z % 2 == 1 => "stone",
        _ => "water",
    });
    let checks = "expect Shining-solid-block is exactly 0,0,0; expect level at 2,0,0 = 11
        expect 0,0,2 is wall; expect level at 1,0,2 = 0
        expect Shining-block is exactly 0,0,4; expect level at 2,0,4 = 4
        expect Soul-torch is exactly 0,0,6; expect level at 1,0,6 = 9";
    holds(&[("a.schem", &file)], &scene(checks));
}

#[test]
fn mobs_need_a_floor_and_room() {
    let spawnable: &[&[&str]] = &[
        &["stone"],
        &["oak_slab[type=top]"],
        &["oak_stairs[half=top]"],
        &["stone", "short_grass"],
        &["stone", "snow[layers=1]"],
        &["stone", "air", "oak_trapdoor[half=top]"],
    ];
    holds(
        &[("a.schem", &stacks(spawnable))],
        &scene("expect spawnable is exactly layer 1"),
    );
    let safe: &[&[&str]] = &[
        &["oak_slab[type=bottom]"],
        &["glass"],
        &["oak_leaves"],
        &["bedrock"],
        &["stone", "red_carpet"],
        &["stone", "water"],
        &["stone", "rail"],
        &["stone", "stone_button"],
        &["stone", "air", "glass"],
        &["stone"],
    ];
    holds(
        &[("a.schem", &stacks(safe))],
        &scene("expect spawnable is exactly 9,1,0"),
    );
}

#[test]
fn unknown_blocks_err_toward_danger_with_one_warning() {
    let file = stacks(&[
        &["torch"],
        &["create:shaft", "create:shaft"],
        &["create:shaft"],
        &["future_block"],
    ]);
    let checks = scene("expect count wall = 4; expect spawnable is exactly 1,2,0 2,1,0 3,1,0");
    warns(
        &[("a.schem", &file)],
        &checks,
        &[
            "2 unknown blocks",
            "`create:shaft`",
            "`minecraft:future_block`",
        ],
    );
}

#[test]
fn legends_mark_blocks_and_overrule_the_table() {
    let file = stacks(&[
        &["chest"],
        &["mod:lamp[on=true]"],
        &["mod:lamp[on=false]"],
        &["mod:weed"],
        &["glass"],
    ]);
    let scene = r#"use minecraft
        legend "minecraft:chest" zone chests
        legend "mod:lamp" wall
        legend "mod:lamp[on=true]" Lantern reaching light 5
        legend "mod:weed" open
        legend "glass" wall
        import "a.schem"
        expect chests is exactly 0,0,0
        expect wall is exactly 2,0,0 4,0,0
        expect Lantern is exactly 1,0,0; expect level at 0,0,0 = 4"#;
    holds(&[("a.schem", &file)], scene);
}

#[test]
fn a_cover_lights_a_build() {
    let job = r#"let $torches = cover spawnable with Torch on spawnable to level 1
        for $x,$y,$z in Torch and spawnable { print "setblock $x $y $z torch" }
        expect $torches = 1; expect Torch is 7,1,1..9,1,3; expect no dark and spawnable"#;
    let ran = run(&[("a.schem", &house())], &scene(job));
    assert_eq!(ran.exits(0).stdout.matches("setblock").count(), 1);
}

#[test]
fn a_scenario_takes_its_import_with_it() {
    let scene = "use minecraft; grid 2x2
        scenario \"build\" { import \"a.schem\"; expect count Torch = 1 }
        expect all is exactly 0,0..1,1; expect no Torch";
    holds(&[("a.schem", &schem([70, 3, 4], &rooms))], scene);
}

#[test]
fn the_pack_is_needed() {
    refused(
        &[("a.schem", &schem([1; 3], &rooms))],
        "use torches; import \"a.schem\"",
        &["use minecraft"],
    );
}

#[test]
fn other_formats_are_named_with_what_to_do() {
    let mcedit = nbt!({ "Materials": "Alpha", "Width": 1i16, "Blocks": ByteArray::new(vec![1]) });
    build_is_refused(
        &gzip(&nbt_bytes(&mcedit)),
        &["older .schematic", "WorldEdit"],
    );
    build_is_refused(
        &gzip(&nbt_bytes(&nbt!({ "blocks": [1] }))),
        &["structure block"],
    );
    build_is_refused(
        &nbt_bytes(&nbt!({ "MinecraftDataVersion": 1343, "Regions": {} })),
        &["before Minecraft 1.13"],
    );
    build_is_refused(b"\x0a\0\0\x03\x0e\0format_version\x01\0\0\0", &["Bedrock"]);
    build_is_refused(&nbt_bytes(&sponge(4, [1; 3], &rooms)), &["version 4"]);
    build_is_refused(b"<html>", &["not a Minecraft schematic"]);
    build_is_refused(b"", &["empty"]);
    refused(
        &[("a.mcworld", b"PK")],
        "use minecraft; import \"a.mcworld\"",
        &["Bedrock", "convert"],
    );
}

#[test]
fn cut_off_and_corrupt_files_are_errors() {
    let bytes = nbt_bytes(&sponge(2, [70, 3, 4], &rooms));
    let mut packed = gzip(&bytes);
    build_is_refused(&packed[..packed.len() / 2], &["cut off", "gzip"]);
    build_is_refused(&gzip(&bytes[..bytes.len() / 2]), &["cut off", "at byte"]);
    let checksum = packed.len() - 6;
    packed[checksum] ^= 1;
    build_is_refused(&packed, &["damaged", "corrupt"]);
    let stray = nbt!({
        "Width": 1i16, "Height": 1i16, "Length": 1i16, "Palette": { "air": 0 }, "BlockData": ByteArray::new(vec![1]),
    });
    build_is_refused(&nbt_bytes(&stray), &["not in its palette"]);
}

#[test]
fn sizes_are_not_taken_on_trust() {
    let vast = nbt!({
        "Width": -1i16, "Height": -1i16, "Length": -1i16,
        "Palette": { "air": 0 }, "BlockData": ByteArray::new(vec![0]),
    });
    build_is_refused(
        &nbt_bytes(&vast),
        &["65535 x 65535 x 65535", "holds 1 block"],
    );
    let far = nbt!({ "x": i32::MAX, "y": i32::MIN, "z": i32::MAX });
    let vast = nbt!({ "Regions": { "all": {
        "Position": far, "Size": far, "BlockStatePalette": [{ "Name": "air" }], "BlockStates": LongArray::new(vec![0]),
    } } });
    build_is_refused(&nbt_bytes(&vast), &["holds 1", "region `all`"]);
    let apart = litematic(&[([0; 3], [1; 3]), ([1_000_000; 3], [1; 3])], &rooms);
    build_is_refused(
        &nbt_bytes(&apart),
        &["too large", "1,000,001 x 1,000,001 x 1,000,001"],
    );
    build_is_refused(b"\x0a\0\0\x0c\0\x01a\x7f\xff\xff\xff", &["cut off"]);
}

/// Each of these would make fastnbt panic or overflow its stack.
#[test]
fn malformed_nbt_is_an_error() {
    let end_tags = b"\x09\0\x01a\0\0\0\0\x01";
    build_is_refused(
        &[b"\x0a\0\0", &end_tags[..], b"\0"].concat(),
        &["no known type"],
    );
    build_is_refused(&b"\x0a\0\0".repeat(100_000), &["nested too deep"]);
    // A `Position` that is a list of 3 + 9 bytes, of which the last 9 read as a list of end tags.
    let start = b"\x0a\0\0\x0a\0\x07Regions\x0a\0\x01r\x09\0\x08Position\x01\0\0\0\x0c\0\0\0";
    build_is_refused(
        &[start, &end_tags[..], b"\0\0\0"].concat(),
        &["expected a compound"],
    );
}

#[test]
fn a_legend_that_misses_by_a_typo_is_told_of() {
    let build = stacks(&[&["stone", "furnace[facing=north,lit=false]"]]);
    let with = |name: &str| format!("use minecraft; legend \"{name}\" wall; import \"a.schem\"");
    warns(
        &[("a.schem", &build)],
        &with("minecraft:glas"),
        &["did you mean `legend \"glass\"`?"],
    );
    warns(
        &[("a.schem", &build)],
        &with("furnace[lti=false]"),
        &["properties `lti`"],
    );
    for idle in ["glass", "furnace[lit=true]", "mod:lamp", "Collision"] {
        holds(&[("a.schem", &build)], &with(idle));
    }
}

#[test]
fn a_legend_stores_a_number_for_each_of_its_blocks() {
    let build = stacks(&[&["stone", "soul_sand"], &["stone"], &["soul_sand"]]);
    let scene = r#"use minecraft
        legend "soul_sand" field toll = 3
        import "a.schem"
        expect cells where toll = 3 is exactly 0,1,0 2,0,0
        expect sum of toll = 6
        expect wall is exactly 0,0,0 0,1,0 1,0,0 2,0,0"#;
    holds(&[("a.schem", &build)], scene);
}
