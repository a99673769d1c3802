//! `scene export` to Minecraft's formats.

use std::io::Read;

use fastnbt::{IntArray, Value, nbt};

use super::minecraft::schem;
use super::minecraft_files::{gzip, litematic, nbt_bytes, sponge};
use super::world_folders::small_world;
use crate::support::{Folder, Ran};

/// A floor, with a pillar in the middle and a beam from its top.
fn yard(place: [i32; 3]) -> &'static str {
    if matches!(place, [_, 0, _] | [2, _, 2] | [0, 3, 0]) {
        "stone"
    } else {
        "air"
    }
}

fn with_yard() -> Folder {
    Folder::new().with("a.schem", schem([5, 4, 5], &yard))
}

fn export(folder: &Folder, scene: &str, name: &str) -> Ran {
    folder.write("case.scene", format!("use minecraft\n{scene}"));
    folder.scene(&["export", "case.scene", "-o", name])
}

fn commands(folder: &Folder, scene: &str) -> Vec<String> {
    export(folder, scene, "t.mcfunction").exits(0);
    let text = std::fs::read_to_string(folder.path().join("t.mcfunction")).unwrap();
    text.lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| line.replace("setblock ", "").replace("minecraft:", ""))
        .collect()
}

/// The value at a path of keys in a packed NBT file.
fn field(folder: &Folder, name: &str, path: &[&str]) -> Value {
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(&std::fs::read(folder.path().join(name)).unwrap()[..])
        .read_to_end(&mut bytes)
        .unwrap();
    path.iter()
        .fold(fastnbt::from_bytes(&bytes).unwrap(), |value, key| {
            let Value::Compound(mut members) = value else {
                panic!("{key} is in no compound")
            };
            members.remove(*key).unwrap()
        })
}

#[test]
fn a_torch_stands_where_it_can_and_else_faces_away_from_its_wall() {
    let scene = "import \"a.schem\"; place Torch at 1,1,2 2,2,1 1,2,2 3,2,2; place Soul-torch at 2,2,3; place Lantern at 0,2,0";
    let wanted = [
        "~1 ~1 ~2 torch",
        "~0 ~2 ~0 lantern[hanging=true]",
        "~2 ~2 ~1 wall_torch[facing=north]",
        "~1 ~2 ~2 wall_torch[facing=west]",
        "~3 ~2 ~2 wall_torch[facing=east]",
        "~2 ~2 ~3 soul_wall_torch[facing=south]",
    ];
    assert_eq!(commands(&with_yard(), scene), wanted);
}

#[test]
fn what_the_scene_places_or_digs_counts_as_support() {
    let folder = with_yard();
    let built = "import \"a.schem\"; place Glowstone at 4,1,0; place Torch at 4,2,0";
    assert_eq!(
        commands(&folder, built),
        ["~4 ~1 ~0 glowstone", "~4 ~2 ~0 torch"]
    );
    assert_eq!(
        commands(&folder, "grid 3x3 as x,y; place Torch at 2,1"),
        ["~2 ~0 ~1 torch"]
    );
    export(
        &folder,
        "import \"a.schem\"; open 4,0,4; place Torch at 4,1,4",
        "u.schem",
    )
    .is_refused(&["nothing would hold the Torch at x = 4, y = 1, z = 4"]);
    assert!(!folder.path().join("u.schem").exists());
}

#[test]
fn a_kind_of_ones_own_needs_a_legend_that_names_one_block() {
    let (folder, rest) = (with_yard(), "import \"a.schem\"; place Lamp at 0,1,0");
    for legend in [
        "",
        "legend \"*_lamp\" Lamp",
        "legend \"stone\\nop me\" Lamp",
    ] {
        export(
            &folder,
            &format!("kind Lamp; {legend}; {rest}"),
            "t.mcfunction",
        )
        .is_refused(&["no block for the kind `Lamp`"]);
    }
    assert_eq!(
        commands(
            &folder,
            &format!("kind Lamp; legend \"mod:lamp[lit=true]\" Lamp; {rest}")
        ),
        ["~0 ~1 ~0 mod:lamp[lit=true]"]
    );
}

#[test]
fn an_overlay_reads_back_with_only_the_added_blocks() {
    let folder = with_yard();
    let added =
        "place Torch at 1,1,2 1,2,2 3,3,2 2,2,1; place Lantern at 4,1,4; place Glowstone at 4,3,4";
    let checks = "expect all is exactly 0,0,0..4,3,4; expect no wall; expect Torch is exactly 1,1,2 1,2,2 3,3,2 2,2,1
        expect Lantern is exactly 4,1,4; expect Glowstone is exactly 4,3,4";
    for name in ["t.litematic", "t.schem"] {
        export(&folder, &format!("import \"a.schem\"; {added}"), name)
            .exits(0)
            .says(&["wrote 6 blocks"]);
        folder
            .scene(&[
                "run",
                "-e",
                &format!("use minecraft; import \"{name}\"; {checks}"),
            ])
            .prints("");
        export(&folder, "import \"a.schem\"", name).exits(0);
        folder
            .scene(&[
                "run",
                "-e",
                &format!("use minecraft; import \"{name}\"; count empty"),
            ])
            .prints("100\n");
    }
}

#[test]
fn an_overlay_keeps_the_builds_origin_and_data_version() {
    let Value::Compound(mut root) = sponge(3, [5, 4, 5], &yard) else {
        unreachable!()
    };
    let Some(Value::Compound(members)) = root.get_mut("Schematic") else {
        unreachable!()
    };
    members.extend([
        (
            "Offset".into(),
            Value::IntArray(IntArray::new(vec![-3, 0, 7])),
        ),
        ("DataVersion".into(), nbt!(3955)),
    ]);
    let folder = Folder::new()
        .with("a.schem", gzip(&nbt_bytes(&Value::Compound(root))))
        .with(
            "a.litematic",
            gzip(&nbt_bytes(&litematic(
                &[([1, 3, 11], [-5, -4, -5])],
                &|_| "air",
            ))),
        );
    // Litematica puts a `.schem` at 0,0,0, whatever its offset.
    for (build, x, z) in [("a.schem", 0, 0), ("a.litematic", -3, 7)] {
        for name in ["t.schem", "t.litematic"] {
            export(&folder, &format!("import \"{build}\""), name).exits(0);
        }
        assert_eq!(
            field(&folder, "t.litematic", &["Regions", "t", "Position"]),
            nbt!({ "x": x, "y": 0, "z": z })
        );
        assert_eq!(
            field(&folder, "t.schem", &["Metadata"]),
            nbt!({ "Name": "t", "WEOffsetX": -3, "WEOffsetY": 0, "WEOffsetZ": 7 })
        );
        assert_eq!(
            field(&folder, "t.litematic", &["MinecraftDataVersion"]),
            nbt!(3955)
        );
        assert_eq!(field(&folder, "t.schem", &["DataVersion"]), nbt!(3955));
    }
}

#[test]
fn a_worlds_overlay_is_the_box_round_the_added_blocks() {
    let folder = small_world("w/region")
        .into_iter()
        .fold(Folder::new(), |folder, (name, bytes)| {
            folder.with(&name, bytes)
        });
    let scene = "import \"w\" within 9 of 0,5,0; place Torch at -7,5,2 3,5,4";
    assert_eq!(commands(&folder, scene), ["-7 5 2 torch", "3 5 4 torch"]);
    export(&folder, scene, "t.litematic")
        .exits(0)
        .says(&["lowest corner, -7,5,2"]);
    assert_eq!(
        field(&folder, "t.litematic", &["Metadata", "Name"]),
        nbt!("t at -7,5,2")
    );
    assert_eq!(
        field(&folder, "t.litematic", &["Metadata", "EnclosingSize"]),
        nbt!({ "x": 11, "y": 1, "z": 3 })
    );
    export(&folder, scene, "t.schem").exits(0);
    assert_eq!(
        field(&folder, "t.schem", &["Offset"]),
        Value::IntArray(IntArray::new(vec![-7, 5, 2]))
    );
}

/// A floor with a torch at 1,1,2, a chest at 3,1,2 and ice at 4,0,4.
fn with_room() -> Folder {
    let room = |place: [i32; 3]| match place {
        [4, 0, 4] => "ice",
        [_, 0, _] => "stone",
        [1, 1, 2] => "torch",
        [3, 1, 2] => "chest",
        _ => "air",
    };
    Folder::new().with("a.schem", schem([5, 4, 5], &room))
}

#[test]
fn a_change_that_the_file_cannot_hold_is_an_error() {
    let folder = with_room();
    for (change, name, cause) in [
        (
            "wall 0,1,0; place Torch at 0,2,0",
            "t.mcfunction",
            "the wall that the scene built at 0,1,0",
        ),
        (
            "remove Torch",
            "t.litematic",
            "the Torch at 1,1,2 was removed",
        ),
        ("open 0,0,0", "t.schem", "the wall at 0,0,0 was opened"),
        ("open 1,0,2", "t.mcfunction", "may hold the Torch at 1,1,2"),
        (
            "place Torch at 3,1,2",
            "t.schem",
            "would destroy the `chest`",
        ),
        (
            "place Torch at 0,1,0 reaching light 15",
            "t.schem",
            "`reaching`",
        ),
        ("place Torch at 4,1,4", "t.schem", "nothing would hold"),
    ] {
        export(&folder, &format!("import \"a.schem\"; {change}"), name).is_refused(&[cause]);
        assert!(!folder.path().join(name).exists());
    }
}

#[test]
fn a_function_takes_blocks_away_and_holds_the_pieces_of_a_sheet() {
    let folder = with_room().with("more.csv", "kind,x,y,z\nTorch,0,1,0\n");
    assert_eq!(
        commands(
            &folder,
            "import \"a.schem\"; remove Torch; open 1,0,2; import \"more.csv\""
        ),
        ["~1 ~1 ~2 air", "~1 ~0 ~2 air", "~0 ~1 ~0 torch"]
    );
    let replaced = "import \"a.schem\"; remove Torch; place Lantern at 1,1,2";
    export(&folder, replaced, "t.litematic").exits(0);
    export(&folder, replaced, "Lamps.mcfunction")
        .exits(0)
        .says(&["lower-case"]);
}

#[test]
fn an_overlay_is_filled_with_structure_voids_where_worldedit_skips_them() {
    for (version, filling) in [(3700, "minecraft:air"), (3837, "minecraft:structure_void")] {
        let Value::Compound(mut root) = sponge(2, [5, 4, 5], &yard) else {
            unreachable!()
        };
        root.insert("DataVersion".into(), Value::Int(version));
        let folder = Folder::new().with("a.schem", gzip(&nbt_bytes(&Value::Compound(root))));
        export(
            &folder,
            "import \"a.schem\"; place Torch at 0,1,0",
            "t.schem",
        )
        .exits(0);
        let palette = [
            (filling.into(), Value::Int(0)),
            ("minecraft:torch".into(), Value::Int(1)),
        ];
        assert_eq!(
            field(&folder, "t.schem", &["Palette"]),
            Value::Compound(palette.into())
        );
    }
}
