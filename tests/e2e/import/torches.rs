//! Where the starter lights a Minecraft world, and the light that the game has saved in one.

use std::time::{Duration, SystemTime};

use fastnbt::{ByteArray, IntArray, Value, nbt};

use super::minecraft::schem;
use super::minecraft_files::{chunk, gzip, nbt_bytes, region, zlib};
use crate::support::{Folder, Ran};

/// A patch of ground, 4 blocks a side, in the middle of each chunk.
fn patch([x, y, z]: [i32; 3]) -> &'static str {
    let is_inside = |at: i32| (6..10).contains(&at.rem_euclid(16));
    if y == 3 && is_inside(x) && is_inside(z) {
        "stone"
    } else {
        "air"
    }
}

fn write_region(folder: &Folder, dimension: &str, chunks: Vec<([i32; 2], Value)>) {
    let packed = chunks
        .into_iter()
        .map(|(at, root)| (at, 2, zlib(&nbt_bytes(&root))));
    folder.write(&format!("{dimension}/region/r.0.0.mca"), region(packed));
}

/// Chunks along the diagonal, each with the given x and z.
fn write_patches(folder: &Folder, dimension: &str, places: &[i32]) {
    let with_place = |&at: &i32| ([at; 2], chunk([at; 2], "full", 0..1, &patch));
    write_region(folder, dimension, places.iter().map(with_place).collect());
}

fn dat(root: Value) -> Vec<u8> {
    gzip(&nbt_bytes(&root))
}

fn player(at: f64, dimension: &str) -> Value {
    nbt!({ "Pos": [at, 4.0, at], "Dimension": format!("minecraft:{dimension}") })
}

fn level_with(name: &str, value: Value) -> Vec<u8> {
    dat(nbt!({ "Data": { "SpawnX": 8, "SpawnY": 4, "SpawnZ": 8, name: value } }))
}

fn new(folder: &Folder, path: &str) -> Ran {
    let ran = folder.scene(&["new", path]);
    ran.exits(0);
    ran
}

#[test]
fn the_nether_is_lit_to_level_12_round_its_player_or_its_middle() {
    for nether in ["w/DIM-1", "w/dimensions/minecraft/the_nether"] {
        let folder = Folder::new().with(
            "w/level.dat",
            level_with("Player", player(328.5, "the_nether")),
        );
        write_patches(&folder, "w", &[0]);
        write_patches(&folder, nether, &[0, 10, 20]);
        let scene = new(&folder, nether);
        scene.shows(&["of 328,4,328 # where the player stands", "to level 12"]);
        let checked = format!("{}expect no spawnable and level < 12", scene.stdout);
        folder.scene(&["run", "-e", &checked]).exits(0);
        new(&folder, "w").shows(&[
            "of 8,4,8 # the world's spawn",
            "to level 1 ",
            "in minecraft:the_nether",
        ]);
        new(&folder, &format!("{nether}/region/r.0.0.mca")).shows(&["to level 12"]);
        folder.write(
            "w/level.dat",
            level_with("Player", player(8.5, "overworld")),
        );
        new(&folder, nether).shows(&["of 168,4,168 # the middle", "to level 12"]);
    }
}

#[test]
fn the_owner_of_a_world_is_found_by_uuid() {
    let uuid = Value::IntArray(IntArray::new(vec![1, 16384, i32::MIN, 2]));
    let folder = Folder::new()
        .with("w/level.dat", level_with("singleplayer_uuid", uuid))
        .with(
            "w/players/data/00000001-0000-4000-8000-000000000002.dat",
            dat(player(328.5, "overworld")),
        )
        .with(
            "w/players/data/00000000-guest.dat",
            dat(player(8.5, "overworld")),
        );
    write_patches(&folder, "w/dimensions/minecraft/overworld", &[0, 20]);
    new(&folder, "w").shows(&[
        "of 328,4,328 # where the player stands",
        "# 8,4,8 is where 00000000-guest",
    ]);
}

#[test]
fn a_server_starts_from_the_player_who_played_last() {
    let folder = Folder::new().with("w/level.dat", level_with("Time", 0.into()));
    write_patches(&folder, "w", &[0, 10, 20]);
    for (name, at, seconds) in [("a", 8.5, 2000), ("b", 168.5, 3000), ("c", 328.5, 1000)] {
        let path = folder.write(
            &format!("w/playerdata/{name}.dat"),
            dat(player(at, "overworld")),
        );
        let file = std::fs::File::options().write(true).open(path).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds))
            .unwrap();
    }
    new(&folder, "w").shows(&[
        "of 168,4,168 # where b stands\n# 8,4,8 is where a stands\n# 328,4,328 is where c",
    ]);

    let stamp = nbt!({ "lastPlayed": 1_000_i64, "lastKnownName": "Alex\nprint 1" });
    let alex =
        nbt!({ "Pos": [328.5, 4.0, 328.5], "Dimension": "minecraft:the_nether", "bukkit": stamp });
    folder.write("w/playerdata/d.dat", dat(alex));
    folder.write("w_nether/level.dat", level_with("Time", 0.into()));
    write_patches(&folder, "w_nether/DIM-1", &[0, 20]);
    new(&folder, "w_nether").shows(&["of 328,4,328 # where Alex print 1 stands", "to level 12"]);
}

#[test]
fn the_starter_stands_torches_on_the_floor_and_never_on_ice() {
    let tunnel = |place: [i32; 3]| match place {
        [1..=28, 1..=3, 1..=3] => "air",
        [_, 0, 2] | [_, _, 0] => "ice",
        _ => "stone",
    };
    let folder = Folder::new().with("a.schem", schem([30, 5, 5], &tunnel));
    let checks = "expect count Torch = 2; expect Torch is floor-spots
        expect no floor-spots and row 2; expect no 5,2,1 and wall-spots";
    let scene = new(&folder, "a.schem").stdout + checks;
    folder.scene(&["run", "-e", &scene]).exits(0);
}

/// A tunnel along x at y = 4 and z = 3, with a mod's blocks in it, and the light that they leave.
fn modded_tunnel(marker: &str, value: Value) -> Folder {
    const LEVELS: [u8; 16] = [14, 13, 12, 11, 10, 0, 0, 7, 8, 9, 8, 0, 0, 0, 0, 0];
    let block = |place: [i32; 3]| match place {
        [0, 4, 3] => "torch",
        [2, 4, 3] => "mod:glass",
        [5, 4, 3] => "mod:crate",
        [6, 4, 3] => "stone",
        [9, 4, 3] => "mod:lamp",
        [10, 4, 3] => "mod:panel",
        [_, 4, 3] => "air",
        _ => "stone",
    };
    let mut light = vec![0; 2048];
    for (x, level) in LEVELS.into_iter().enumerate() {
        light[(4 * 256 + 3 * 16 + x) / 2] |= (level << (x % 2 * 4)).cast_signed();
    }
    let Value::Compound(mut root) = chunk([0, 0], "full", 0..1, &block) else {
        unreachable!()
    };
    if let Some(Value::List(sections)) = root.get_mut("sections")
        && let Some(Value::Compound(section)) = sections.last_mut()
    {
        section.insert("BlockLight".into(), Value::ByteArray(ByteArray::new(light)));
    }
    root.insert(marker.into(), value);
    let folder = Folder::new();
    write_region(&folder, "w", vec![([0, 0], Value::Compound(root))]);
    folder
}

#[test]
fn saved_light_shows_what_unknown_blocks_do() {
    let run = |folder: &Folder, rest: &str| {
        let scene = format!("use minecraft; import \"w\" in 0,4,3..15,4,3; {rest}");
        folder
            .scene(&["run", "-e", &scene])
            .exits(0)
            .says(&["4 unknown blocks"]);
    };
    for (marker, value) in [
        ("isLightOn", Value::Byte(1)),
        ("starlight.light_version", Value::Int(9)),
    ] {
        let folder = modded_tunnel(marker, value);
        run(
            &folder,
            "expect dark is exactly 11,4,3..15,4,3; expect 4,4,3 is level = 10; expect 7,4,3 is level = 7",
        );
        run(&folder, "remove Torch; expect 4,4,3 is dark");
    }
    run(
        &modded_tunnel("isLightOn", Value::Byte(0)),
        "expect 4,4,3 8,4,3 is dark",
    );
}

#[test]
fn every_unknown_block_is_named() {
    const NAMES: [&str; 8] = ["m:a", "m:b", "m:c", "m:d", "m:e", "m:f", "m:g", "m:h"];
    let folder = Folder::new().with("a.schem", schem([8, 1, 1], &|[x, _, _]| NAMES[x as usize]));
    folder
        .scene(&["run", "-e", "use minecraft; import \"a.schem\""])
        .says(&NAMES);
}

#[test]
fn the_picture_from_above_lists_the_new_torches_and_hatches_nothing() {
    let shafts = |place: [i32; 3]| {
        if matches!(place, [1, 1 | 2 | 4 | 5, 1]) {
            "air"
        } else {
            "stone"
        }
    };
    let folder = Folder::new().with("a.schem", schem([3, 7, 3], &shafts));
    let scene = new(&folder, "a.schem").stdout;
    let drawn = |marks: &[&str]| {
        let arguments = [&["draw", "-e", &scene, "--top", "-o", "a.svg"], marks].concat();
        folder.scene(&arguments).exits(0);
        std::fs::read_to_string(folder.path().join("a.svg")).unwrap()
    };
    let picture = drawn(&[]);
    assert!(
        picture.contains(">1,1,1<") && picture.contains(">1,4,1<"),
        "{picture}"
    );
    assert!(
        !picture.contains(">spawnable") && !picture.contains("-spots"),
        "{picture}"
    );
    assert!(drawn(&["--mark", "spawnable"]).contains(">spawnable"));
}
