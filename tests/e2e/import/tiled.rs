//! Tiled maps.

use base64::Engine;
use serde_json::json;

use super::minecraft_files::{gzip, zlib};
use super::{holds, refused, warns};

const LEGENDS: &str = r#"kind Guard; kind Coin
    legend "Walls" wall; legend "Marks" zone marks; legend "Guard" Guard; legend "Coin" Coin; legend "Door" open
"#;
/// 3 x 2 tiles, of which two are flipped, and one is empty but for its flags.
const TILES: [u32; 6] = [1, 0, 0xA000_0002, 0x8000_0000, 0x1000_0001, 0];
const TILE_CELLS: &str = "expect all is exactly 0,0..2,1; expect wall is exactly 0,0 2,0 1,1";

/// Tiles are 10 pixels wide and 20 high.
fn tmx([width, height]: [u32; 2], content: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<map orientation=\"orthogonal\" width=\"{width}\" height=\"{height}\" \
         tilewidth=\"10\" tileheight=\"20\">\n{content}\n</map>"
    )
}

fn tmj(
    [width, height]: [u32; 2],
    tilesets: serde_json::Value,
    layers: serde_json::Value,
) -> String {
    let map = json!({
        "orientation": "orthogonal", "width": width, "height": height, "tilewidth": 10, "tileheight": 20,
        "tilesets": tilesets, "layers": layers,
    });
    format!("{map:#}")
}

fn scene(name: &str, checks: &str) -> String {
    format!("{LEGENDS}import \"{name}\"\n{checks}")
}

fn map_holds(name: &str, map: &str, checks: &str) {
    holds(&[(name, map.as_bytes())], &scene(name, checks));
}

fn map_is_refused(name: &str, map: &str, words: &[&str]) {
    refused(&[(name, map.as_bytes())], &scene(name, ""), words);
}

fn objects(layer: &str, objects: &str) -> String {
    tmx(
        [10, 10],
        &format!("<objectgroup name=\"{layer}\">\n{objects}\n</objectgroup>"),
    )
}

fn walls(data: &str) -> String {
    tmx(
        [3, 2],
        &format!("<layer name=\"Walls\" width=\"3\" height=\"2\">\n{data}</layer>"),
    )
}

fn base64(bytes: &[u8]) -> String {
    base64::engine::general_purpose::STANDARD.encode(bytes)
}

#[test]
fn every_encoding_and_compression_gives_the_same_cells() {
    let bytes = TILES.map(u32::to_le_bytes).concat();
    let zstd =
        ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest);
    for (compression, packed) in [
        ("gzip", gzip(&bytes)),
        ("zlib", zlib(&bytes)),
        ("zstd", zstd),
        ("", bytes),
    ] {
        let text = base64(&packed);
        let data =
            format!("<data encoding=\"base64\" compression=\"{compression}\">\n  {text}\n </data>");
        map_holds("a.tmx", &walls(&data), TILE_CELLS);
        let layer = json!({ "type": "tilelayer", "name": "Walls", "encoding": "base64", "compression": compression, "data": text });
        map_holds(
            "a.tmj",
            &tmj([3, 2], json!([]), json!([layer])).replace('/', "\\/"),
            TILE_CELLS,
        );
    }
    let numbers = TILES.map(|tile| tile.to_string()).join(",\r\n");
    map_holds(
        "a.tmx",
        &walls(&format!("<data encoding=\"csv\">\n{numbers}\n</data>")),
        TILE_CELLS,
    );
    let elements = TILES.map(|tile| {
        if tile == 0 {
            "<tile/>".into()
        } else {
            format!("<tile gid=\"{tile}\"/>")
        }
    });
    map_holds(
        "a.tmx",
        &walls(&format!("<data>{}</data>", elements.concat())),
        TILE_CELLS,
    );
    map_holds(
        "a.json",
        &tmj(
            [3, 2],
            json!([]),
            json!([{ "name": "Walls", "data": TILES }]),
        ),
        TILE_CELLS,
    );
    let fractions = json!([{ "name": "Walls", "width": 3.0, "data": TILES.map(f64::from) }]);
    map_holds("A.TMJ", &tmj([3, 2], json!([]), fractions), TILE_CELLS);
}

#[test]
fn an_infinite_map_reaches_as_far_as_its_chunks_and_objects() {
    let checks = "expect all is exactly -4,-2..7,3; expect wall is exactly -4,-2 3,3; expect Guard is exactly 7,0";
    let content = r#"<layer name="Walls"><data encoding="csv">
        <chunk x="-4" y="-2" width="2" height="2">1,0,0,0</chunk><chunk x="2" y="2" width="2" height="2">0,0,0,1</chunk>
        </data></layer><layer name="Empty"><data encoding="csv"/></layer>
        <objectgroup><object name="Guard" x="75" y="5"/></objectgroup>"#;
    map_holds(
        "a.tmx",
        &tmx([99, 99], content).replace("<map", "<map infinite=\"1\""),
        checks,
    );
    let chunk =
        |x, y, data: [u32; 4]| json!({ "x": x, "y": y, "width": 2, "height": 2, "data": data });
    let layers = json!([
        { "type": "tilelayer", "name": "Walls", "chunks": [chunk(-4, -2, [1, 0, 0, 0]), chunk(2, 2, [0, 0, 0, 1])] },
        { "type": "tilelayer", "name": "Empty", "chunks": [] },
        { "type": "objectgroup", "objects": [{ "name": "Guard", "x": 75, "y": 5 }] },
    ]);
    map_holds(
        "a.tmj",
        &tmj([99, 99], json!([]), layers).replacen('{', "{\"infinite\":true,", 1),
        checks,
    );
}

#[test]
fn groups_hand_down_their_meaning_and_offset() {
    let content = r#"<group name="Marks" offsetx="10"><group name="Walls" offsety="20" visible="0">
        <layer name="a" width="2" height="1" offsetx="3"><data encoding="csv">1,0</data></layer>
        <objectgroup><object x="20" width="10" height="20"/><object type="Door" x="30" width="10" height="20"/>
        <object type="Door" name="Guard" x="40" width="10" height="20"/></objectgroup></group></group>"#;
    let checks = "expect wall is exactly 1,1 3,1; expect marks is exactly 1,1 3,1..5,1; expect Guard is exactly 5,1";
    map_holds("a.tmx", &tmx([6, 2], content), checks);
}

#[test]
fn tile_classes_come_from_tilesets_of_any_age_and_place() {
    let content = r#"<tileset firstgid="1" name="old"><image source="gone.png"/><tile id="1" type="Coin"/></tileset>
        <tileset firstgid="10" source="sets/b.tsx"/><tileset firstgid="20" source="sets/c.tsj"/>
        <tileset firstgid="30" source="sets/d.json"/><tileset firstgid="40" source=":/automap-tiles.tsx"/>
        <layer name="Ground"><data encoding="csv">1,2,2147483658,21,30,40</data></layer>"#;
    let map = tmx([6, 1], content);
    let files: [(&str, &[u8]); 4] = [
        ("a.tmx", map.as_bytes()),
        (
            "sets/b.tsx",
            br#"<tileset><tile id="0" class="Walls"/></tileset>"#,
        ),
        (
            "sets/c.tsj",
            br#"{ "type": "tileset", "tiles": [{ "id": 1, "type": "Marks" }] }"#,
        ),
        (
            "sets/d.json",
            br#"{ "tiles": { "0": { "type": "Guard" } } }"#,
        ),
    ];
    let checks =
        "expect Coin is exactly 1,0; expect wall is exactly 2,0; expect marks is exactly 3,0
        expect Guard is exactly 4,0";
    holds(&files, &scene("a.tmx", checks));
    refused(
        &files[..1],
        &scene("a.tmx", ""),
        &["b.tsx", "no such file", "a.tmx:4:"],
    );
}

#[test]
fn objects_take_the_cells_whose_centres_they_hold_or_that_they_run_through() {
    let shapes = [
        (r#"x="4" y="11" width="22" height="40"/>"#, "0,1..2,2"),
        (
            r#"x="40" y="0" width="40" height="20" rotation="90"/>"#,
            "2,0..3,1",
        ),
        (
            r#"width="40" height="80"><ellipse/></object>"#,
            "0,1..3,2 1,0..2,3",
        ),
        (
            r#"width="100" height="80"><capsule/></object>"#,
            "0,1..9,2 1,0..8,3",
        ),
        (
            r#"x="10" y="20"><polygon points="0,0 31,0 0,62"/></object>"#,
            "1,1..3,1 1,2..2,2 1,3",
        ),
        (
            r#"x="5" y="10"><polyline points="0,0 20,0 20,40 35,40"/></object>"#,
            "0,0..2,0 2,1 2,2..3,2",
        ),
        (r#"x="39" y="41"><point/></object>"#, "3,2"),
        (
            r#"gid="1" x="20" y="60" width="20" height="40"/>"#,
            "2,1..3,2",
        ),
    ];
    for (object, cells) in shapes {
        map_holds(
            "a.tmx",
            &objects("Walls", &format!("<object {object}")),
            &format!("expect wall is exactly {cells}"),
        );
    }
}

#[test]
fn json_objects_have_the_same_shapes() {
    let points =
        |points: &[[i32; 2]]| Vec::from_iter(points.iter().map(|[x, y]| json!({ "x": x, "y": y })));
    let objects = json!([
        { "x": 60, "y": 0, "width": 40, "height": 80, "ellipse": true, "type": "" },
        { "x": 10, "y": 20, "polygon": points(&[[0, 0], [31, 0], [0, 62]]), "ellipse": false },
        { "x": 5, "y": 110, "polyline": points(&[[0, 0], [20, 0]]), "properties": [{ "name": "shiny" }] },
        { "x": 99.5, "y": 199.5, "point": true, "class": "Guard" },
    ]);
    let layers = json!([{ "type": "group", "name": "Walls", "layers": [{ "type": "objectgroup", "objects": objects }] }]);
    let checks = "expect wall is exactly 6,1..9,2 7,0..8,3 1,1..3,1 1,2..2,2 1,3 0,5..2,5; expect Guard is exactly 9,9";
    map_holds("a.tmj", &tmj([10, 10], json!([]), layers), checks);
}

#[test]
fn a_piece_stands_under_its_objects_centre() {
    let content = r#"<tileset firstgid="1" tilewidth="10" tileheight="20"><tile id="0" type="Coin"/></tileset>
        <tileset firstgid="5" objectalignment="center"><tile id="0" type="Coin"/></tileset><objectgroup>
        <object name="Guard" x="0" y="0" width="30" height="60"/>
        <object type="Guard" x="50" y="100"><polygon points="0,0 30,0 0,-60"/></object>
        <object gid="1" x="30" y="160"/><object gid="5" x="95" y="10" width="50" height="50"/></objectgroup>"#;
    map_holds(
        "a.tmx",
        &tmx([10, 10], content),
        "expect Guard is exactly 1,1 6,3; expect Coin is exactly 3,7 9,0",
    );
}

#[test]
fn templates_lend_what_an_object_leaves_out() {
    let map = objects(
        "Things",
        r#"<object template="kit/coin.tx" x="0" y="20"/><object template="kit/coin.tx" type="Guard" x="10" y="20"/>
        <object template="kit/pond.tj" x="50" y="100" width="40"/>"#,
    );
    let files: [(&str, &[u8]); 4] = [
        ("maps/a.tmx", map.as_bytes()),
        ("maps/kit/coin.tx", br#"<template><tileset firstgid="7" source="set.tsx"/><object gid="8"/></template>"#),
        ("maps/kit/set.tsx", br#"<tileset><tile id="1" type="Coin"><image width="10" height="20"/></tile></tileset>"#),
        ("maps/kit/pond.tj", br#"{ "object": { "name": "Marks", "ellipse": true, "width": 9, "height": 80 } }"#),
    ];
    let checks = "expect Coin is exactly 0,0; expect Guard is exactly 1,0; expect marks is exactly 5,6..8,7 6,5..7,8";
    holds(&files, &scene("maps/a.tmx", checks));
}

#[test]
fn what_is_left_out_gets_a_warning() {
    let check = |objects_text, checks, words: &[&str]| {
        warns(
            &[("a.tmx", objects("Walls", objects_text).as_bytes())],
            &scene("a.tmx", checks),
            words,
        );
    };
    let off_map = r#"<object x="-50" width="60" height="20"/><object name="Guard" x="500"/><object y="500"/>"#;
    check(
        off_map,
        "expect wall is exactly 0,0; expect no Guard",
        &["off the map", "1 other", "a.tmx:4:"],
    );
    check(
        r#"<object name="Gaurd"/>"#,
        "expect no Guard",
        &["no legend matches the name `Gaurd`", "Gaurd"],
    );
}

#[test]
fn with_no_legend_matching_the_names_are_listed() {
    let map = objects("Things", r#"<object name="Bob" type="Enemy"/>"#);
    map_is_refused(
        "a.tmx",
        &map,
        &[
            "no legend matches",
            "layers `Things`",
            "classes `Enemy`",
            "objects `Bob`",
        ],
    );
}

#[test]
fn a_piece_in_a_wall_is_an_error_at_its_object() {
    let map = objects(
        "Walls",
        "<object width=\"10\" height=\"20\"/>\n<object name=\"Guard\" x=\"5\" y=\"5\"/>",
    );
    map_is_refused("a.tmx", &map, &["wall", "0,0", "a.tmx:5:"]);
}

#[test]
fn other_orientations_are_refused_by_name() {
    for orientation in ["hexagonal", "staggered", "oblique"] {
        map_is_refused(
            "a.tmx",
            &walls("").replace("orthogonal", orientation),
            &[orientation, "only orthogonal"],
        );
    }
}

#[test]
fn a_vast_map_costs_only_what_is_on_it() {
    let content = r#"<objectgroup name="Walls"><object width="1e10" height="1e10"/></objectgroup>"#;
    map_holds(
        "a.tmx",
        &tmx([2_000_000_000; 2], content),
        "expect wall is exactly 0,0..999_999_999,499_999_999",
    );
    let ellipse = content.replace("/>", "><ellipse/></object>");
    map_is_refused(
        "a.tmx",
        &tmx([2_000_000_000; 2], &ellipse),
        &["too large", "--no-limit"],
    );
    map_is_refused("a.tmx", &tmx([4_000_000_000; 2], content), &["too large"]);
}

#[test]
fn damage_is_located() {
    let data =
        |encoding: &str, text: &str| walls(&format!("<data encoding={encoding}>{text}</data>"));
    map_is_refused(
        "a.tmx",
        &data("\"csv\"", "1,2"),
        &["3 x 2 tiles, but holds 2 tiles", "a.tmx:4:"],
    );
    map_is_refused(
        "a.tmx",
        &data("\"csv\"", "1,x"),
        &["`x` is not the number of a tile"],
    );
    map_is_refused("a.tmx", &data("\"base64\"", "?"), &["not base64"]);
    map_is_refused(
        "a.tmx",
        &data("\"base64\" compression=\"zstd\"", "AAAA"),
        &["zstd"],
    );
    map_is_refused(
        "a.tmx",
        &data(
            "\"base64\" compression=\"zlib\"",
            &base64(&zlib(&[0; 9999])),
        ),
        &["holds more"],
    );
    map_is_refused(
        "a.tmx",
        &objects("Walls", "<object x=\"NaN\"/>"),
        &["`NaN`", "`x`", "a.tmx:4:"],
    );
    map_is_refused("a.tmx", &walls("")[..60], &["cut off", "a.tmx:2:"]);
    map_is_refused(
        "a.tmx",
        &walls("</data>"),
        &["not well-formed XML", "a.tmx:4:"],
    );
    map_is_refused(
        "a.tmx",
        &tmx([1, 1], &"<group>".repeat(50_000)),
        &["nested too deep"],
    );
    map_is_refused("a.tmx", "<tileset/>", &["not a Tiled map"]);
    map_is_refused(
        "a.tmj",
        &tmj([1, 1], json!([]), json!([]))[..30],
        &["cut off"],
    );
    map_is_refused(
        "a.tmj",
        "{\n\"width\": 1,,\n}",
        &["not well-formed JSON", "a.tmj:2:"],
    );
    map_is_refused(
        "a.tmj",
        &tmj([1, 1], json!([]), json!([7])),
        &["should be a layer"],
    );
    let nowhere = json!([{ "type": "objectgroup", "objects": [{ "x": null }] }]);
    map_is_refused(
        "a.tmj",
        &tmj([1, 1], json!([]), nowhere),
        &["`null`", "`x`"],
    );
    map_is_refused(
        "a.json",
        "{ \"name\": \"a package\" }",
        &["not a Tiled map"],
    );
}

#[test]
fn a_room_drawn_on_the_grids_lines_has_all_its_corners() {
    for (x, y, points) in [
        (10, 20, "0,0 40,0 40,60 0,60 0,0"),
        (50, 80, "0,0 -40,0 -40,-60 0,-60 0,0"),
    ] {
        let map = objects(
            "Walls",
            &format!("<object x=\"{x}\" y=\"{y}\"><polyline points=\"{points}\"/></object>"),
        );
        map_holds(
            "a.tmx",
            &map,
            "expect wall is exactly 1,1..5,4 except 2,2..4,3",
        );
    }
}

#[test]
fn a_name_keeps_its_zones_beside_its_latest_other_meaning() {
    let map = walls("<data encoding=\"csv\">1,0,0,0,0,0</data>")
        .replace("name=\"Walls\"", "name=\"A\" class=\"Rock\"");
    let scene = r#"legend "Rock" zone a; legend "Rock" open; legend "Rock" wall; legend "Rock" zone b; import "a.tmx"
        expect wall and a and b is exactly 0,0"#;
    holds(&[("a.tmx", map.as_bytes())], scene);
}
