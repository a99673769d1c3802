//! Portals that legends make, within a level and between levels.

use crate::support::Folder;

/// A row of cells, with `1` for a wall.
fn map(row: &str, objects: &[String]) -> String {
    let width = row.split(',').count();
    let objects = objects.join("\n");
    format!(
        r#"<map orientation="orthogonal" width="{width}" height="1" tilewidth="16" tileheight="16">
<layer name="Walls"><data encoding="csv">{row}</data></layer><objectgroup>
{objects}</objectgroup></map>"#
    )
}

/// An object in the column `x`, whose ID is `x + 1`. A property `link` points at an object.
fn object(class: &str, name: &str, x: usize, properties: &[(&str, &str)]) -> String {
    let property = |&(name, value): &(&str, &str)| {
        let sort = if name == "link" { "object" } else { "string" };
        format!(r#"<property name="{name}" type="{sort}" value="{value}"/>"#)
    };
    let properties: String = properties.iter().map(property).collect();
    let (id, x) = (x + 1, 16 * x + 8);
    format!(
        r#"<object id="{id}" type="{class}" name="{name}" x="{x}" y="8"><properties>{properties}</properties></object>"#
    )
}

fn warp(x: usize, level: &str, to: &str) -> String {
    object("Warp", "gate", x, &[("map", level), ("x", to), ("y", "0")])
}

const WARPS: &str = r#"legend "Walls" wall
legend "Warp" portal to (its "x", its "y") in its "map"
import each "maps/**/*.tmx"
"#;

fn game(town: &[String], rules: &str) -> Folder {
    Folder::new()
        .with("maps/town.tmx", map("0,1,0", town))
        .with("maps/deep/cave.tmx", map("0,0,0,1", &[]))
        .with("a.scene", format!("{WARPS}{rules}"))
}

#[test]
fn a_level_goes_by_its_path_or_its_name() {
    for name in [
        "cave",
        "cave.tmx",
        "maps/deep/cave.tmx",
        "deep/cave",
        "res://maps/deep/cave.tmx",
    ] {
        let folder = game(
            &[warp(0, name, "2")],
            "list portal ends; count reachable from 0,0",
        );
        folder.scene(&["run", "a.scene"]).prints("2,0\n3\n1\n");
    }
    for name in ["", "town", "../maps/town.tmx"] {
        let folder = game(&[warp(0, name, "2")], "count reachable from 0,0");
        folder.scene(&["run", "a.scene"]).prints("3\n2\n");
    }
}

#[test]
fn of_two_levels_of_one_name_the_one_beside_the_portal_counts() {
    let folder = game(&[warp(0, "cave", "1")], "count portal ends");
    let folder = folder.with("maps/old/cave.tmx", map("0,0", &[]));
    folder
        .scene(&["run", "a.scene"])
        .exits(1)
        .says(&["could be maps/deep/cave.tmx or"]);
    let folder = folder.with("maps/cave.tmx", map("0,0", &[]));
    folder.scene(&["run", "a.scene"]).prints("1\n0\n0\n0\n");
}

#[test]
fn a_portal_that_leads_nowhere_fails_at_its_object() {
    for (portal, phrase) in [
        (warp(0, "caev", "0"), "did you mean `cave`"),
        (
            warp(0, "other/cave.tmx", "0"),
            "`legend property \"map\" = \"other/cave.tmx\" no portal`",
        ),
        (
            warp(0, "cave", "4"),
            "4,0, which is off the map of maps/deep/cave.tmx",
        ),
        (warp(0, "cave", "far"), "not a number"),
        (object("Warp", "gate", 0, &[]), "`x` is missing"),
    ] {
        let folder = game(&[portal], "expect some open");
        let ran = folder.scene(&["check"]);
        ran.exits(1).says(&[phrase, "`gate`", "maps/town.tmx:3:1"]);
        folder
            .scene(&["check", "--only", "maps/deep/cave.tmx"])
            .exits(0);
    }
}

#[test]
fn a_landing_in_a_wall_fails_alone_and_in_its_shard() {
    let folder = game(&[warp(0, "cave", "3")], "expect no portal ends and wall");
    for flags in [["--only", "maps/deep/cave.tmx"], ["--shard", "1/2"]] {
        let ran = folder.scene(&[&["check"], &flags[..]].concat());
        ran.exits(1)
            .says(&["the object `gate` with the ID 1 of maps/town.tmx lands"]);
    }
    folder.scene(&["check", "--shard", "2/2"]).exits(0);
    let ran = folder.scene(&["check", "--format", "github"]);
    ran.shows(&[
        "::error file=maps/town.tmx,line=3,",
        "::error file=maps/deep/cave.tmx,",
    ]);
}

#[test]
fn the_last_portal_legend_wins() {
    let folder = game(&[warp(0, "overworld", "0"), warp(2, "", "0")], "");
    let excused = "legend property \"map\" = \"overworld\" no portal\nimport each";
    let scene = WARPS.replace("import each", excused) + "list portal starts";
    folder
        .with("a.scene", scene)
        .scene(&["run", "a.scene"])
        .prints("2,0\n");
}

#[test]
fn an_object_is_found_by_its_id_or_by_its_name_and_class() {
    let objects = [
        object("Door", "", 0, &[("link", "4")]),
        object("Door", "", 1, &[("to", "inn")]),
        object("Door", "inn", 2, &[("to", "")]),
        object("House", "inn", 3, &[]),
        object("Spot", "main", 4, &[]),
        object("Spot", "main", 5, &[]),
    ];
    let scene = r#"legend "Door" portal to object its "to" else "main"
        legend property "link" portal to object its "link"
        import "a.tmx"; list portal ends"#;
    let folder = Folder::new().with("a.tmx", map("0,0,0,0,0,0", &objects));
    folder
        .scene(&["run", "-e", scene])
        .prints("2,0\n3,0\n5,0\n");
    let folder = folder.with("a.tmx", map("0", &objects[..1]));
    folder
        .scene(&["run", "-e", scene])
        .exits(1)
        .says(&["has been deleted"]);
}

#[test]
fn a_reference_or_a_point_of_ldtk_is_followed_into_any_level() {
    let level = |name: &str, value: &str| {
        format!(
            r#"{{"identifier": "{name}", "iid": "{name}", "pxWid": 48, "pxHei": 16, "layerInstances": [
            {{"__identifier": "Things", "__type": "Entities", "layerDefUid": 1, "__cWid": 3, "__cHei": 1,
            "__gridSize": 16, "entityInstances": [{{"__identifier": "Lift", "iid": "{name}-lift", "px": [16, 0],
            "width": 16, "height": 16, "fieldInstances": [{{"__identifier": "to", "__value": {value}}}]}}]}}]}}"#
        )
    };
    let first = level("A", r#"{"entityIid": "B-lift", "levelIid": "B"}"#);
    let second = level("B", r#"{"cx": 2, "cy": 0}"#);
    let project = format!(r#"{{"defs": {{"layers": []}}, "levels": [{first}, {second}]}}"#);
    let scene = r#"legend "Lift" portal to object its "to"; import each "a.ldtk"
        print "$file"; list portal ends"#;
    let folder = Folder::new().with("a.ldtk", project);
    folder
        .scene(&["run", "-e", scene])
        .prints("a.ldtk#A\na.ldtk#B\n1,0\n2,0\n");
}

#[test]
fn a_value_of_a_plain_grid_can_be_a_portal() {
    let scene = r##"legend "#" wall; legend "." open; legend "t" portal to 3,0
        import "a.txt" as grid; print steps from 0,0 to 3,0"##;
    Folder::new()
        .with("a.txt", ".t#.")
        .scene(&["run", "-e", scene])
        .prints("2\n");
}
