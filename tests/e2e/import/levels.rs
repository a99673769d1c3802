//! Legends by property, tile number, collision shape and pointer; `its`; and LDtk projects.
//!
//! What they match is checked by the scenes in tests/scenes/levels. These tests are of what goes
//! wrong.

use super::{holds, refused, warns};
use crate::support::ROOT;

fn map(inside: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="town" tilewidth="16" tileheight="16">
<tile id="1"><properties><property name="collides" value="true"/></properties></tile></tileset>
<layer name="G"><data encoding="csv">2,2,2,1,1,1</data></layer>
{inside}</map>"#
    )
}

/// A guard in the cell 1,1, or with `y="8"` in the row above.
fn guard(attributes: &str, properties: &[(&str, &str)]) -> String {
    let properties: String = properties
        .iter()
        .map(|(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#))
        .collect();
    map(&format!(
        r#"<objectgroup><object id="7" type="Guard" x="24" y="24" {attributes}><properties>{properties}</properties></object></objectgroup>"#
    ))
}

fn scene(legends: &str) -> String {
    format!("kind Guard reaches cone 90\n{legends}\nimport \"a.tmx\"\n")
}

fn files(map: &str) -> [(&str, &[u8]); 1] {
    [("a.tmx", map.as_bytes())]
}

#[test]
fn a_layer_may_have_a_name_of_one_letter() {
    holds(
        &files(&map("")),
        &(scene("legend \"G\" wall") + "expect count wall = 6"),
    );
    refused(
        &files(&map("")),
        &scene("use torches"),
        &["no legend matches"],
    );
}

#[test]
fn a_legend_that_would_match_another_way_gets_a_warning() {
    for (legend, better) in [
        ("\"collides\"", "legend property \"collides\""),
        ("\"1\"", "legend tile 1"),
        ("property \"colides\"", "legend property \"collides\""),
        ("property \"collides\" = \"True\"", "= \"true\""),
        ("tile 1 of \"Town\"", "of \"town\""),
    ] {
        warns(
            &files(&guard("", &[])),
            &scene(&format!("legend \"Guard\" Guard; legend {legend} wall")),
            &[better],
        );
    }
    let corner = r#"<objectgroup><object width="4" height="4"/></objectgroup></tile>"#;
    let legends = scene("legend \"G\" open; legend collision wall");
    warns(
        &files(&map("").replace("</tile>", corner)),
        &legends,
        &["none holds the centre"],
    );
    let listing = [
        "the layers `G`",
        "the properties `collides`",
        "the tiles 0 and 1 of `town`",
    ];
    refused(&files(&map("")), &scene("legend \"Walls\" wall"), &listing);
}

#[test]
fn a_tile_number_needs_its_tileset_if_there_are_several() {
    let map = map(r#"<tileset firstgid="9" name="cave"/>"#);
    refused(
        &files(&map),
        &scene("legend tile 1 wall"),
        &["`town` and `cave`", "legend tile 1 of \"town\""],
    );
}

#[test]
fn a_facing_that_is_ignored_gets_a_warning() {
    let plain = scene("legend \"Guard\" Guard facing west");
    warns(
        &files(&guard("rotation=\"90\"", &[])),
        &plain,
        &["turned by 90 degrees", "facing its rotation degrees"],
    );
    warns(
        &files(&guard("", &[("Angle", "30")])),
        &plain,
        &["facing its \"Angle\" else 0 degrees"],
    );
    warns(
        &files(&guard("", &[("facing", "up")])),
        &plain,
        &["facing its \"facing\" else east`"],
    );
    let by_default = scene("legend \"Guard\" Guard facing its \"angle\" else 0 degrees");
    warns(
        &files(&guard("rotation=\"90\"", &[])),
        &by_default,
        &["turned by 90"],
    );
    holds(
        &files(&guard("rotation=\"90\"", &[("angle", "90")])),
        &by_default,
    );
    holds(
        &files(&guard("", &[("angle", "90")])),
        &scene("legend \"Guard\" Guard reaching cone its \"angle\""),
    );
}

#[test]
fn arithmetic_with_a_property_is_exact_until_its_result() {
    for (value, formula, degrees) in [
        ("0.1", "its \"a\" * 3 * 50 - 15 + 1 / 2", 1),
        ("-2.5", "its \"a\"", -3),
        ("7", "its \"a\" / 2 * 2", 7),
        ("1.5e1", "abs(0 - its \"a\") % 4", 3),
        ("1", "its \"b\" else its \"a\"", 1),
    ] {
        let scene = scene(&format!(
            "legend \"Guard\" Guard facing ({formula}) degrees"
        )) + "why 1,1";
        super::run(&files(&guard("", &[("a", value)])), &scene)
            .exits(0)
            .shows(&[&format!("facing {} degrees", (degrees + 360) % 360)]);
    }
}

#[test]
fn a_missing_or_wrong_property_is_an_error_at_its_object() {
    for (phrase, cause) in [
        (
            "reaching disc its \"rnage\"",
            "did you mean `its \"range\"`",
        ),
        (
            "reaching disc its \"mood\"",
            "`calm`, which is not a number",
        ),
        ("facing its \"range\"", "facing its \"range\" degrees"),
        (
            "reaching disc (0 - its \"range\")",
            "a radius must be 0 or more",
        ),
        ("reaching cone (its \"range\" * 100)", "from 0 to 360"),
        (
            "reaching disc (1 / (its \"range\" - 4))",
            "division by zero",
        ),
        (
            "facing its \"range\" degrees reaching ray ahead",
            "cannot face 4 degrees",
        ),
    ] {
        let map = guard("", &[("range", "4"), ("mood", "calm")]);
        refused(
            &files(&map),
            &scene(&format!("legend \"Guard\" Guard {phrase}")),
            &[cause, "a.tmx:5:"],
        );
    }
    refused(
        &[],
        "kind A reaches disc its \"range\"",
        &["only in the meaning of a legend"],
    );
}

#[test]
fn a_piece_in_a_wall_names_what_made_the_wall() {
    let walls = "legend property \"collides\" wall; legend \"Guard\" Guard";
    let in_tile = guard("y=\"8\"", &[]);
    refused(
        &files(&in_tile),
        &scene(walls),
        &["the wall is tile 1 of `town` in the layer `G`", "`mounted`"],
    );
    let pillar =
        r#"<object id="3" name="Pillar" x="16" y="16" width="16" height="16"/></objectgroup>"#;
    let in_object = guard("", &[]).replace("</objectgroup>", pillar);
    refused(
        &files(&in_object),
        &scene("legend \"Pillar\" wall; legend \"Guard\" Guard"),
        &["the object `Pillar` with the ID 3"],
    );
    refused(
        &files(&in_tile),
        &scene(walls).replace("reaches cone 90", "mounted"),
        &["needs a free cell ahead"],
    );
}

#[test]
fn a_pointer_to_a_deleted_object_gets_a_warning() {
    let map = guard("", &[("path", "9\" type=\"object")]);
    warns(
        &files(&map),
        &scene("legend \"Guard\" Guard; legend target of \"path\" zone beat"),
        &["has been deleted"],
    );
}

#[test]
fn an_instance_that_shows_another_tile_keeps_its_templates_class() {
    let template = br#"<template><tileset firstgid="1" name="town"/><object type="Guard" gid="1" width="16" height="16"/></template>"#;
    let map = map(r#"<objectgroup><object template="g.tx" gid="2" x="0" y="32"/></objectgroup>"#)
        .replace("<tile id=\"1\"", "<tile id=\"1\" type=\"Dog\"");
    holds(
        &[("a.tmx", map.as_bytes()), ("g.tx", template)],
        &(scene("legend \"Guard\" Guard") + "expect Guard is exactly 0,1"),
    );
}

#[test]
fn json_has_properties_and_shapes_in_old_and_new_spellings() {
    let shape = r#""objectgroup": {"objects": [{"x": 0, "y": 0, "width": 16, "height": 16}]}"#;
    for (tiles, own) in [
        (
            format!(
                r#""tiles": [{{"id": 1, {shape}, "properties": [{{"name": "hot", "type": "bool", "value": true}}]}}]"#
            ),
            r#"[{"name": "deep", "value": 2}]"#,
        ),
        (
            format!(
                r#""tileproperties": {{"1": {{"hot": "true"}}}}, "tiles": {{"1": {{{shape}}}}}"#
            ),
            r#"{"deep": "2"}"#,
        ),
    ] {
        let map = format!(
            r#"{{"orientation": "orthogonal", "width": 3, "height": 1, "tilewidth": 16, "tileheight": 16,
            "tilesets": [{{"firstgid": 1, "tilewidth": 16, "tileheight": 16, {tiles}}}],
            "layers": [{{"type": "tilelayer", "data": [1, 2, 0], "properties": {own}}}]}}"#
        );
        let scene =
            "legend collision wall; legend property \"hot\" zone hot; legend property \"deep\" = \"2\" zone deep
            import \"a.tmj\"; expect wall is exactly 1,0; expect hot is exactly 1,0; expect deep is exactly 0,0 1,0";
        holds(&[("a.tmj", map.as_bytes())], scene);
    }
}

fn project(name: &str) -> String {
    std::fs::read_to_string(format!("{ROOT}/tests/scenes/levels/{name}.ldtk")).unwrap()
}

#[test]
fn a_project_of_several_levels_needs_one_picked() {
    let project = project("ldtk-levels");
    let files = [("a.ldtk", project.as_bytes())];
    refused(
        &files,
        "import \"a.ldtk\"",
        &["2 levels: `Porch` and `Attic`", "import each"],
    );
    refused(
        &files,
        "import \"a.ldtk\" level \"Atic\"",
        &["did you mean `level \"Attic\"`"],
    );
    refused(
        &[("a.tmx", b"")],
        "import \"a.tmx\" level 1",
        &["nothing to pick from"],
    );
}

#[test]
fn a_damaged_project_gets_an_error_that_names_it() {
    let project = project("ldtk-intgrid");
    let with = |key: &str, value: &str| {
        project.replace(
            &format!("\"{key}\""),
            &format!("\"{key}\": {value}, \"was\""),
        )
    };
    for (text, cause) in [
        (project[..project.len() / 2].to_owned(), "it is cut off"),
        (
            with("pxWid", "4000000000").replace("\"__gridSize\"", "\"__gridSize\": 1, \"x\""),
            "too large",
        ),
        (
            with("__cWid", "99999"),
            "99,999 x 3 squares, but holds 15 values",
        ),
        (with("__gridSize", "0"), "it is damaged"),
        ("{}".into(), "not an LDtk project"),
    ] {
        refused(
            &[("a.ldtk", text.as_bytes())],
            "legend \"walls\" wall; import \"a.ldtk\"",
            &["cannot import a.ldtk", cause],
        );
    }
    refused(
        &[("a.ldtk", self::project("ldtk-separate").as_bytes())],
        "import each \"a.ldtk\"",
        &["a.ldtk#West", "West.ldtkl", "a.ldtk#East"],
    );
}

#[test]
fn no_damage_to_a_project_causes_a_panic() {
    const NUMBERS: [&str; 8] = [
        "0",
        "-1",
        "0.5",
        "2147483647",
        "4294967295",
        "1e300",
        "null",
        "[]",
    ];
    let scene = "kind Guard stacks; legend \"walls\" wall; legend \"Door\" zone door; legend target of \"loot\" wall
        legend \"Guard\" Guard reaching disc its \"range\" else 1; import each \"a.ldtk\"; count covered";
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(100, |rounds| rounds.parse().unwrap());
    let (projects, mut random) = (
        ["ldtk-entities", "ldtk-intgrid", "ldtk-levels"].map(project),
        fastrand::Rng::with_seed(1),
    );
    for round in 0..rounds {
        let text =
            super::with_numbers_changed(&projects[round % projects.len()], &NUMBERS, &mut random);
        let report = scene::Scene::new("a.scene", scene)
            .file("a.ldtk", text)
            .run();
        assert!(
            report
                .diagnostics
                .iter()
                .all(|found| found.message.contains("a.ldtk") || found.place.is_some()),
            "{round}"
        );
    }
}
