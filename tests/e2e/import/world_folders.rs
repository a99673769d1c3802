//! Parts of a Minecraft world, read from its folder.

use fastnbt::{Value, nbt};

use super::minecraft_files::{chunk, nbt_bytes, region, zlib};
use super::{holds, refused, run, warns};

/// A floor at y = 4, and a torch just north-west of the origin.
fn ground(place: [i32; 3]) -> &'static str {
    match place {
        [-2, 5, -3] => "torch",
        [_, 4, _] => "stone",
        _ => "air",
    }
}

fn finished(at: [i32; 2]) -> Value {
    chunk(at, "minecraft:full", 0..2, &ground)
}

fn region_of(chunks: impl IntoIterator<Item = ([i32; 2], Value)>) -> Vec<u8> {
    region(
        chunks
            .into_iter()
            .map(|(at, root)| (at, 2, zlib(&nbt_bytes(&root)))),
    )
}

/// The four chunks round the origin, each in a region file of its own below `folder`.
pub fn small_world(folder: &str) -> Vec<(String, Vec<u8>)> {
    let file = |at @ [x, z]: [i32; 2]| {
        (
            format!("{folder}/r.{x}.{z}.mca"),
            region_of([(at, finished(at))]),
        )
    };
    [[-1, -1], [-1, 0], [0, -1], [0, 0]].map(file).into()
}

fn borrowed(files: &[(String, Vec<u8>)]) -> Vec<(&str, &[u8])> {
    files
        .iter()
        .map(|(name, bytes)| (name.as_str(), bytes.as_slice()))
        .collect()
}

/// Changes the top level of a chunk. A key with no value is taken out.
fn changed(mut root: Value, changes: Vec<(&str, Option<Value>)>) -> Value {
    let Value::Compound(members) = &mut root else {
        unreachable!()
    };
    for (key, value) in changes {
        members.remove(key);
        members.extend(value.map(|value| (key.to_owned(), value)));
    }
    root
}

#[test]
fn light_crosses_regions_in_each_layout_of_a_folder() {
    let checks = "expect all is exactly -15,0,-15..24,20,24; expect level at 0,5,0 = 9
        expect spawnable is exactly 0,5,0..9,5,9; expect floor-spots is exactly spawnable; expect no wall-spots
        expect count dark and spawnable = 55";
    let layouts = [
        ("w/region", "w"),
        ("w/region", "w/region"),
        ("w/dimensions/minecraft/overworld/region", "w"),
        ("My World 1.21/DIM-1/region", "My World 1.21/DIM-1/"),
        ("old.csv/region", "old.csv"),
    ];
    for (folder, named) in layouts {
        holds(
            &borrowed(&small_world(folder)),
            &format!("use minecraft; import \"{named}\" in 9,5,0..0,5,9; {checks}"),
        );
    }
}

#[test]
fn a_sphere_fills_the_packs_zones_and_no_others() {
    let scene = "use minecraft; legend \"stone\" zone rock; let $r = 3; import \"w\" within $r of 0,6,0
        expect all is exactly -18,0,-18..18,24,18; expect spawnable is exactly -2,5,-2..2,5,2; expect count rock = 1024";
    holds(&borrowed(&small_world("w/region")), scene);
}

#[test]
fn one_region_file_is_read_without_its_neighbours() {
    let scene = "use minecraft; import \"w/r.0.0.mca\" in 0,5,0..3,5,3; expect count dark and spawnable = 16; expect -1,9,0 is wall";
    holds(&borrowed(&small_world("w")), scene);
}

#[test]
fn only_the_chunks_that_are_needed_are_read() {
    let near = [0, 0];
    let file = region([
        (near, 2, zlib(&nbt_bytes(&finished(near)))),
        ([9, 9], 2, b"garbage".into()),
    ]);
    let files: &[(&str, &[u8])] = &[("w/r.0.0.mca", &file), ("w/r.5.5.mca", b"garbage")];
    holds(
        files,
        "use minecraft; import \"w\" within 3 of 8,5,8; expect count spawnable = 29",
    );
}

#[test]
fn missing_and_unfinished_chunks_of_the_box_are_counted() {
    let begun = changed(
        finished([1, 0]),
        vec![("Status", None), ("status", Some(nbt!("minecraft:noise")))],
    );
    let file = region_of([([0, 0], finished([0, 0])), ([1, 0], begun)]);
    let scene =
        "use minecraft; import \"w\" in 10,5,0..50,6,3; expect spawnable is exactly 10,5,0..15,5,3
        expect no wall-spots; expect 16,5,0..50,6,3 is wall";
    warns(
        &[("w/r.0.0.mca", &file)],
        scene,
        &["missing: 2, unfinished: 1, of 4"],
    );
}

#[test]
fn a_damaged_chunk_spoils_only_itself() {
    let past_palette = nbt!({ "Y": 0i8, "block_states": { "palette": ["air", "stone"], "data": fastnbt::LongArray::new(vec![7; 256]) } });
    let past_palette = nbt_bytes(&changed(
        finished([1, 0]),
        vec![("sections", Some(nbt!([past_palette])))],
    ));
    for damaged in [
        b"garbage".to_vec(),
        zlib(&past_palette),
        zlib(&nbt_bytes(&finished([1, 0])))[..60].to_vec(),
    ] {
        let file = region([
            ([0, 0], 2, zlib(&nbt_bytes(&finished([0, 0])))),
            ([1, 0], 2, damaged),
        ]);
        let scene = "use minecraft; import \"r.0.0.mca\"; expect count spawnable = 256; expect 16,0,0..31,31,15 is wall";
        warns(
            &[("r.0.0.mca", &file)],
            scene,
            &["the chunk at x = 16, z = 0 is taken as walls"],
        );
    }
}

#[test]
fn chunks_are_read_as_real_tools_write_them() {
    let optimized = |key| {
        changed(
            finished([0, 0]),
            vec![
                ("Status", Some(nbt!("empty"))),
                (key, Some(nbt!({ "target_status": "minecraft:heightmaps" }))),
            ],
        )
    };
    let wrapped = nbt!({ "Level": changed(finished([0, 0]), vec![("Status", None)]) });
    let mut packed: Vec<Vec<u8>> = [
        optimized("below_zero_retrogen"),
        optimized("retrogen"),
        wrapped,
    ]
    .iter()
    .map(|root| zlib(&nbt_bytes(root)))
    .collect();
    packed.push(
        zlib(&nbt_bytes(&finished([0, 0])))
            .split_last()
            .unwrap()
            .1
            .into(),
    );
    for packed in packed {
        holds(
            &[("r.0.0.mca", &region([([0, 0], 2, packed)]))],
            "use minecraft; import \"r.0.0.mca\"; expect count spawnable = 256",
        );
    }
}

#[test]
fn a_part_that_cannot_be_read_says_why() {
    let world = small_world("w/region");
    let mut files = borrowed(&world);
    files.extend([
        ("bedrock/db/CURRENT", &b"?"[..]),
        ("empty/notes.txt", b"?"),
        ("a.schem", b"?"),
    ]);
    let cases: &[(&str, &[&str])] = &[
        (
            "\"w\"",
            &["whole world", "`within 128 of X,Y,Z`", "x = -512 to 511"],
        ),
        (
            "\"w\" within 5 of 900,5,0",
            &["no chunk", "z = -512 to 511"],
        ),
        ("\"w\" within 5 of 0,200,0", &["y = 0 to 31"]),
        ("\"w\" within 5 of 0,5", &["x,y,z"]),
        ("\"w\" within -1 of 0,5,0", &["0 or more"]),
        (
            "\"w\" within 9_000_000_000_000_000_000 of 0,5,0",
            &["edge of any world"],
        ),
        ("\"w\" within 1_000_000 of 0,5,0", &["too large"]),
        ("\"nowhere\" within 5 of 0,5,0", &["no such"]),
        ("\"bedrock\" within 5 of 0,5,0", &["Bedrock"]),
        ("\"empty\" within 5 of 0,5,0", &["no region files"]),
        ("\"a.schem\" in 0,0,0..1,1,1", &["only a world"]),
    ];
    for (import, phrases) in cases {
        refused(&files, &format!("use minecraft; import {import}"), phrases);
    }
    run(&files, "import \"w\" within 5 of 0,5,0").is_refused(&["`use minecraft`"]);
}
