//! Times `scene check` on 200 Godot levels of 100 x 100 that share a TileSet and two scenes:
//! `cargo bench --bench godot`.
#![allow(clippy::disallowed_methods)]

mod timing;

use std::fmt::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

const LEVELS: u64 = 200;
const SIDE: u16 = 100;
const RUNS: usize = 7;

const RULES: &str = r#"legend collision wall
legend "Spawn" zone spawn; legend "Exit" zone exit; legend "coin" zone coins
import each "levels/*.tscn"
scenario "the exit can be reached" { expect exit is reachable from spawn }
scenario "every coin can be reached" { expect coins is reachable from spawn }
"#;

/// 256 tiles, of which those in the rows from 8 on are solid.
fn tile_set() -> String {
    let mut text = String::from(
        "[gd_resource type=\"TileSet\" format=3]\n\
         [sub_resource type=\"TileSetAtlasSource\" id=\"atlas\"]\n",
    );
    for (x, y) in (0..16).flat_map(|x| (0..16).map(move |y| (x, y))) {
        writeln!(text, "{x}:{y}/0 = 0").unwrap();
        if y >= 8 {
            let square = "PackedVector2Array(-8, -8, 8, -8, 8, 8, -8, 8)";
            writeln!(
                text,
                "{x}:{y}/0/physics_layer_0/polygon_0/points = {square}"
            )
            .unwrap();
        }
    }
    text + "[resource]\nphysics_layer_0/collision_layer = 1\nsources/0 = SubResource(\"atlas\")\n"
}

fn round_thing(class: &str) -> String {
    format!(
        "[gd_scene format=3]\n[sub_resource type=\"CircleShape2D\" id=\"ring\"]\nradius = 6.0\n\
         [node name=\"Thing\" type=\"{class}\"]\n\
         [node name=\"Sprite\" type=\"Sprite2D\" parent=\".\"]\n\
         [node name=\"Shape\" type=\"CollisionShape2D\" parent=\".\"]\nshape = SubResource(\"ring\")\n"
    )
}

/// Varied ground, and a layer of walls with a street along every tenth row and column. Thirty
/// coins lie in the streets, and thirty crates stand between them.
fn level(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut text = String::from(
        "[gd_scene format=4]\n\
         [ext_resource type=\"TileSet\" path=\"res://tiles.tres\" id=\"tiles\"]\n\
         [ext_resource type=\"PackedScene\" path=\"res://coin.tscn\" id=\"coin\"]\n\
         [ext_resource type=\"PackedScene\" path=\"res://crate.tscn\" id=\"crate\"]\n\
         [node name=\"Level\" type=\"Node2D\"]\n",
    );
    for (name, first_row) in [("Ground", 0), ("Walls", 8)] {
        let mut bytes = vec![0, 0];
        for (x, y) in (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (x, y))) {
            let is_street = x % 10 == 0 || y % 10 == 0;
            if first_row == 0 || (!is_street && random.u8(..3) == 0) {
                let tile = [x, y, 0, random.u16(..16), first_row + random.u16(..8), 0];
                bytes.extend(tile.into_iter().flat_map(u16::to_le_bytes));
            }
        }
        let data = BASE64_STANDARD.encode(bytes);
        writeln!(
            text,
            "[node name=\"{name}\" type=\"TileMapLayer\" parent=\".\"]\n\
             tile_map_data = PackedByteArray(\"{data}\")\ntile_set = ExtResource(\"tiles\")"
        )
        .unwrap();
    }
    let mut add = |name: &str, sort: &str, cell: [u16; 2]| {
        let [x, y] = cell.map(|at| 16 * at + 8);
        let heading = format!("[node name=\"{name}\" parent=\".\" {sort}]");
        writeln!(text, "{heading}\nposition = Vector2({x}, {y})").unwrap();
    };
    add("Spawn", "type=\"Marker2D\"", [0, 0]);
    add("Exit", "type=\"Marker2D\"", [90, 90]);
    for at in 0..30 {
        let [x, y] = [random.u16(..10), random.u16(..10)].map(|block| 10 * block);
        add(
            &format!("C{at}"),
            "instance=ExtResource(\"coin\")",
            [x, y + 3],
        );
        add(
            &format!("B{at}"),
            "instance=ExtResource(\"crate\")",
            [x + 5, y + 5],
        );
    }
    text
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    std::fs::create_dir(folder.path().join("levels")).unwrap();
    write("project.godot", "");
    write("tiles.tres", &tile_set());
    write("coin.tscn", &round_thing("Area2D"));
    write("crate.tscn", &round_thing("StaticBody2D"));
    write("rules.scene", RULES);
    for seed in 0..LEVELS {
        write(&format!("levels/{seed}.tscn"), &level(seed));
    }
    let seconds = timing::check_seconds(&folder, &[], RUNS, |output| {
        String::from_utf8_lossy(&output.stdout).contains("400 passed")
    });
    println!("scene check: {:.2} s", seconds);
}
