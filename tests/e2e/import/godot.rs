//! Godot's scenes. tests/godot holds two small projects, and scenes that say what they must give.

use std::path::Path;

use super::{holds, refused, run, warns, with_numbers_changed};
use crate::support::{Folder, ROOT, files_in};

const TILES: &[u8] = include_bytes!("../../godot/game/parts/tiles.tres");

/// Rock at 0,0 and grass at 5,3, in cells of 16 pixels.
const GROUND: &str = r#"[node name="Level" type="Node2D"]
[node name="Ground" type="TileMapLayer" parent="."]
tile_map_data = PackedByteArray(0,0, 0,0,0,0,0,0,0,0,0,0,0,0, 5,0,3,0,0,0,1,0,0,0,0,0)
tile_set = ExtResource("tiles")
"#;

fn level(resources: &str, nodes: &str) -> String {
    let tiles = r#"[ext_resource type="TileSet" path="res://tiles.tres" id="tiles"]"#;
    format!("[gd_scene format=4]\n{tiles}\n{resources}\n{GROUND}{nodes}\n")
}

fn project<'a>(level: &'a str, others: &[(&'a str, &'a str)]) -> Vec<(&'a str, &'a [u8])> {
    let mut files = vec![
        ("project.godot", &b""[..]),
        ("tiles.tres", TILES),
        ("a.tscn", level.as_bytes()),
    ];
    files.extend(others.iter().map(|(name, text)| (*name, text.as_bytes())));
    files
}

const WALLS: &str = "legend collision wall; import \"a.tscn\"\n";

/// A scene's comments give its exit code, what its messages mention, and whether it warns.
#[test]
fn each_scene_gives_what_it_says() {
    let mut scenes = files_in("tests/godot");
    scenes.retain(|path| path.extension().is_some_and(|ending| ending == "scene"));
    assert!(scenes.len() > 20);
    for scene in scenes {
        let text = std::fs::read_to_string(&scene).unwrap();
        let told = |key: &'static str| text.lines().filter_map(move |line| line.strip_prefix(key));
        let code = told("# exit: ")
            .next()
            .map_or(0, |code| code.parse().unwrap());
        let path = scene.to_str().unwrap();
        let ran = Folder::new().scene(&["run", path]);
        ran.exits(code)
            .says(&told("# mentions: ").collect::<Vec<_>>());
        match told("# warnings: ").next() {
            Some("none") => assert_eq!(ran.stderr, "", "{path}"),
            Some(_) => _ = Folder::new().scene(&["check", path]).exits(1),
            None => {}
        }
    }
}

#[test]
fn values_of_every_form_are_passed_over() {
    let nodes = r#"; a comment
[node name="Sign \"A\"" type="Marker2D" parent="." node_paths=PackedStringArray("next") groups=["a", "b"]]
position = Vector2(2.4e+01, 8)
text = "two
[lines] \u00e9"
"a key = odd" = &"name"
typed = Array[Dictionary]([{ "a": [1, -inf], ^"b": Color(1, 1, 1, 1) }])
table = Dictionary[String, ExtResource("tiles")]({})
event = Object(InputEventKey,"resource_name":"","keycode":0,"script":null)
tags = PackedStringArray("exit", "far")
[connection signal="ready" from="." to="." method="_on_ready" binds= [1]]"#;
    let scene = r#"legend "Sign \"A\"" zone sign; legend property "tags" = "far" zone far
legend property "a key = odd" = "name" zone odd"#;
    let rules =
        "expect sign is exactly 1,0; expect far is exactly sign; expect odd is exactly sign";
    holds(
        &project(&level("", nodes), &[]),
        &format!("{scene}\n{WALLS}{rules}"),
    );
}

#[test]
fn a_body_inside_a_body_is_a_wall_too() {
    let shape = "[sub_resource type=\"CircleShape2D\" id=\"dot\"]\nradius = 4.0";
    let nodes = r#"[node name="Outer" type="StaticBody2D" parent="."]
position = Vector2(40, 8)
[node name="Shape" type="CollisionShape2D" parent="Outer"]
shape = SubResource("dot")
[node name="Inner" type="StaticBody2D" parent="Outer"]
position = Vector2(0, 32)
[node name="Shape" type="CollisionShape2D" parent="Outer/Inner"]
shape = SubResource("dot")"#;
    holds(
        &project(&level(shape, nodes), &[]),
        &format!("{WALLS}expect wall is exactly 0,0 2,0 2,2"),
    );
}

#[test]
fn a_half_plane_is_not_passed_over_in_silence() {
    let shape = "[sub_resource type=\"WorldBoundaryShape2D\" id=\"edge\"]";
    let nodes = r#"[node name="Floor" type="StaticBody2D" parent="."]
[node name="Shape" type="CollisionShape2D" parent="Floor"]
shape = SubResource("edge")"#;
    let level = level(shape, nodes);
    warns(&project(&level, &[]), WALLS, &["`legend \"Floor\" open`"]);
    holds(
        &project(&level, &[]),
        &format!("legend \"Floor\" open; {WALLS}"),
    );
}

#[test]
fn an_override_and_a_pointer_that_have_lost_their_nodes_are_told_of() {
    let lost = level("", "[node name=\"Gone\" parent=\"Ground\"]");
    warns(&project(&lost, &[]), WALLS, &["`Gone` is left out"]);
    let guard =
        "[node name=\"Guard\" type=\"Marker2D\" parent=\".\"]\nbeat = NodePath(\"../Post\")";
    warns(
        &project(&level("", guard), &[]),
        &format!("legend target of \"beat\" zone beat; {WALLS}"),
        &["points at no node"],
    );
}

#[test]
fn a_numbered_copy_of_a_scene_is_no_typo() {
    let link = r#"[ext_resource type="PackedScene" path="res://gate.tscn" id="x"]"#;
    let node = r#"[node name="Ladder2" parent="." instance=ExtResource("x")]"#;
    let gate = "[gd_scene format=3]\n[node name=\"Gate\" type=\"Marker2D\"]";
    let level = level(link, node);
    let files = project(&level, &[("gate.tscn", gate)]);
    holds(&files, &format!("legend \"Ladders\" open; {WALLS}"));
    holds(
        &files,
        &format!("legend \"Ladder2\" zone own; {WALLS}expect some own"),
    );
}

#[test]
fn only_plain_defaults_of_exported_variables_are_read() {
    let script = "extends Node2D
@export_range(0, 9) var a: int = 1 # cells
@export
var b := 2:
\tset(value): b = value
export(int, 0, 9) var c = 3 setget set_c
@export var sum = 4 + 1
@export_group(\"Hidden\")
var private = 5";
    let link = r#"[ext_resource type="Script" path="res://eye.gd" id="gd"]"#;
    let node = "[node name=\"Eye\" type=\"Marker2D\" parent=\".\"]
position = Vector2(8, 24)\nscript = ExtResource(\"gd\")";
    let scene = r#"legend "Eye" field seen = (its "a" + 10 * its "b" + 100 * its "c" + (its "sum" else 0) + (its "private" else 0))"#;
    holds(
        &project(&level(link, node), &[("eye.gd", script)]),
        &format!("{scene}\n{WALLS}expect seen at 0,1 = 321"),
    );
}

#[test]
fn instances_that_multiply_are_refused() {
    let link =
        |depth| format!("[ext_resource type=\"PackedScene\" path=\"{depth}.tscn\" id=\"x\"]");
    let copy = |name| format!("[node name=\"{name}\" parent=\".\" instance=ExtResource(\"x\")]\n");
    let copies: String = (0..10).map(copy).collect();
    let root = "[node name=\"Root\" type=\"Node2D\"]";
    let padding: String = (0..2000).map(|at| format!("p{at} = 0\n")).collect();
    let mut folder = Folder::new().with("case.scene", WALLS);
    for (name, bytes) in project(&level(&link(0), &copies), &[]) {
        folder = folder.with(name, bytes);
    }
    for depth in 0..12 {
        let text = format!("[gd_scene format=3]\n{}\n{root}\n{copies}", link(depth + 1));
        folder.write(&format!("{depth}.tscn"), text);
    }
    folder.write("12.tscn", format!("[gd_scene format=3]\n{root}\n{padding}"));
    folder
        .scene(&["run", "case.scene"])
        .is_refused(&["a.tscn", "too large"]);
}

#[test]
fn a_damaged_file_is_named_with_its_cause() {
    let whole = level("", "");
    let cut = &whole[..whole.find("5,0,3").unwrap()];
    let deep = format!("{whole}x = {}", "[".repeat(500));
    let conflict = format!("{whole}<<<<<<< HEAD\nx = 1\n");
    for (text, cause) in [
        (cut, "cut off"),
        (&deep, "nest more than"),
        (&conflict, "merge conflict"),
        ("[gd_scene format=1]", "Godot 3 or 4"),
        ("version 1", "not one of Godot's text files"),
    ] {
        refused(&project(text, &[]), WALLS, &["a.tscn", cause]);
    }
}

#[test]
fn no_damage_causes_a_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let values = ["-1", "0", "1e300", "nan", "65535", "4294967296", "\"", "["];
    let path = Path::new(ROOT).join("tests/godot/game3/godot-3.tscn");
    let whole = std::fs::read_to_string(path).unwrap();
    for _ in 0..60 {
        let damaged = with_numbers_changed(&whole, &values, &mut random);
        let ran = run(&project(&damaged, &[]), WALLS);
        assert!(matches!(ran.code, Some(0 | 2)), "{damaged}\n{ran:?}");
    }
}
