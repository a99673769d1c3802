//! A check misses no part of a level: spellings, thin objects, defaults and likely typos.

use crate::support::{Folder, Ran};

/// A map of 6 by 4 cells of 16 pixels, with these layers.
fn map(layers: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="6" height="4" tilewidth="16" tileheight="16">
        {layers}</map>"#
    )
}

fn objects(objects: &str) -> String {
    map(&format!("<objectgroup>{objects}</objectgroup>"))
}

/// Objects of these classes, side by side in the first row.
fn classes(names: &[&str]) -> String {
    let object = |(x, name)| format!(r#"<object type="{name}" x="{}" y="8"/>"#, 16 * x + 8);
    objects(&names.iter().enumerate().map(object).collect::<String>())
}

fn with_property(name: &str, value: &str) -> String {
    objects(&format!(
        r#"<object type="Thing" x="8" y="8">
        <properties><property name="{name}" value="{value}"/></properties></object>"#
    ))
}

fn check(map: &str, legends: &str, expectations: &str) -> Ran {
    let scene = format!("{legends}\nimport \"a.tmx\"\n{expectations}\nexpect count all = 24");
    let folder = Folder::new().with("a.tmx", map).with("a.scene", scene);
    folder.scene(&["check", "--deny-warnings"])
}

/// The legend that a message's help says to add.
fn settling_line(ran: &Ran) -> String {
    let said = ran.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
    let (_, rest) = said.split_once("add `").unwrap();
    rest.split('`').next().unwrap().into()
}

#[test]
fn a_name_matches_in_another_case_unless_it_has_a_legend_of_its_own() {
    check(
        &classes(&["Door", "door", "KEY", "x", "Öl"]),
        r#"legend "Door" zone a; legend "door" zone b; legend "key" zone c; legend "X" zone d
        legend "öL" zone e"#,
        "expect a is exactly 0,0; expect b is exactly 1,0; expect c is exactly 2,0; expect no d
        expect e is exactly 4,0",
    )
    .exits(0);
    let legends = r#"legend "Thing" open; legend property "solid" wall"#;
    check(
        &with_property("SOLID", "true"),
        legends,
        "expect count wall = 1",
    )
    .exits(0);
    let legends = format!("{legends}; legend property \"SOLID\" zone other");
    check(&with_property("SOLID", "true"), &legends, "expect no wall").exits(0);
}

#[test]
fn a_star_matches_any_run_and_the_last_legend_wins() {
    check(
        &classes(&["_blocking", "tree_Blocking", "gate_blocking", "blocking"]),
        r#"legend "*_blocking" wall; legend "gate*" open; legend "*" zone stars"#,
        "expect wall is exactly 0,0 1,0; expect no stars",
    )
    .exits(0);
}

#[test]
fn a_thin_object_takes_its_long_middle_line() {
    for (object, cells) in [
        (r#"x="16" y="58" width="44" height="6">"#, "1,3..3,3"),
        (r#"x="20" y="4" width="0" height="40">"#, "1,0..1,2"),
        (r#"x="14" y="14" width="3" height="3">"#, "0,0"),
        (
            r#"x="2" y="2" width="40" height="2" rotation="90">"#,
            "0,0..0,2",
        ),
        (
            r#"x="2" y="17" width="40" height="4"><ellipse/>"#,
            "0,1..2,1",
        ),
        (
            r#"x="2" y="17" width="40" height="4"><capsule/>"#,
            "0,1..2,1",
        ),
        (
            r#"x="2" y="1"><polygon points="0,0 40,0 20,3"/>"#,
            "0,0..2,0",
        ),
    ] {
        let map = objects(&format!(r#"<object type="Spike" {object}</object>"#));
        let expectation = format!("expect wall is exactly {cells}");
        check(&map, r#"legend "Spike" wall"#, &expectation).exits(0);
    }
}

#[test]
fn the_defaults_of_a_class_come_from_the_nearest_project() {
    let project = |solid: bool| {
        format!(
            r#"{{"propertyTypes": [{{"name": "Size", "type": "enum", "values": ["a"]}},
            {{"name": "Crate", "members": [{{"name": "solid", "type": "bool", "value": {solid}}}]}}]}}"#
        )
    };
    let level = map(
        r#"<tileset firstgid="1" name="t" tilewidth="16" tileheight="16"><tile id="0" type="Crate"/></tileset>
        <layer><data encoding="csv">0,0,0,0,0,1, 0,0,0,0,0,0, 0,0,0,0,0,0, 0,0,0,0,0,0</data></layer>
        <objectgroup><object type="Crate" x="8" y="8"/><object type="Crate" x="24" y="8">
        <properties><property name="solid" value="false"/></properties></object></objectgroup>
        <objectgroup class="Crate"><object x="40" y="8"/></objectgroup>"#,
    );
    let scene = "legend \"Crate\" zone crates; legend property \"solid\" wall
        import each \"**/*.tmx\"; list wall";
    let folder = Folder::new()
        .with("game.tiled-project", project(true))
        .with("maps/a.tmx", &level)
        .with("maps/b/own.tiled-project", project(false))
        .with("maps/b/b.tmx", &level)
        .with("maps/a.scene", scene);
    let mut command = folder.command(crate::support::BINARY);
    command.current_dir(folder.path().join("maps"));
    Ran::of(command.args(["run", "a.scene"]), b"").prints("0,0\n2,0\n5,0\n");
    folder
        .with("game.tiled-project", "{")
        .scene(&["run", "maps/a.scene"])
        .is_refused(&["game.tiled-project", "cut off"]);
}

#[test]
fn except_leaves_files_unread() {
    let folder = Folder::new()
        .with("maps/a.tmx", classes(&["Rock"]))
        .with("maps/test-1.tmx", "<")
        .with("maps/old/b.tmx", "<");
    let run = |exceptions: &str| {
        let scene = format!(
            r#"legend "Rock" wall; import each "maps/**/*.tmx" except {exceptions}; print "$file""#
        );
        folder.scene(&["run", "-e", &scene])
    };
    run(r#""maps/test-*" "./maps/old/b.tmx""#).prints("maps/a.tmx\n");
    run(r#""**/*.tmx""#).is_refused(&["leaves out every file"]);
}

#[test]
fn a_level_may_be_empty_if_another_is_not() {
    let folder = Folder::new()
        .with("a.tmx", map(""))
        .with("b.tmx", classes(&["Rock"]))
        .with(
            "a.scene",
            "legend \"Rock\" wall; import each \"*.tmx\"; expect count all = 24",
        );
    for flags in [
        &[][..],
        &["--only", "a.tmx"],
        &["--shard", "1/2"],
        &["--shard", "2/2"],
    ] {
        folder.scene(&[&["check"], flags].concat()).exits(0);
    }
    let folder = folder.with("b.tmx", classes(&["Tree"]));
    folder
        .scene(&["run", "a.scene"])
        .is_refused(&["no legend matches"]);
}

#[test]
fn a_likely_typo_fails_until_the_line_in_its_help_is_added() {
    let layer = r#"<objectgroup name="Wals"><object x="8" y="8"/></objectgroup>
        <objectgroup><object type="Thing" x="8" y="8"/></objectgroup>"#;
    for (level, legend) in [
        (classes(&["Thing", "Gaurd"]), r#""Guard""#),
        (map(layer), r#""Walls""#),
        (with_property("colides", "true"), r#"property "collides""#),
        (
            with_property("sort", "gaurd"),
            r#"property "sort" = "guard""#,
        ),
        (with_property("sort", "1.0"), r#"property "sort" = "1""#),
    ] {
        let legends = format!("legend \"Thing\" zone things; legend {legend} wall");
        let ran = check(&level, &legends, "");
        ran.exits(1).says(&["no legend matches the"]);
        check(&level, &format!("{legends}\n{}", settling_line(&ran)), "").exits(0);
    }
}

#[test]
fn similar_names_are_no_typos() {
    let layers = r#"<objectgroup name="Guards"/>
        <objectgroup name="Keys"><object type="Door1" x="8" y="8"/></objectgroup>"#;
    let legends = r#"legend "Door1" wall; legend "Guard" wall; legend "Key" wall"#;
    check(&map(layers), legends, "").exits(0);
    let legends = r#"legend "Thing" wall; legend "Door2" wall; legend "Wall" wall"#;
    check(&classes(&["Thing", "Door1", "Ball"]), legends, "").exits(0);
}

#[test]
fn a_legend_of_the_wrong_sort_fails_only_if_no_level_has_a_use_for_it() {
    let scene = r#"legend "Thing" zone things; legend "solid" wall
        import each "*.tmx"; expect count all = 24"#;
    let folder = Folder::new()
        .with("a.tmx", with_property("solid", "true"))
        .with("b.tmx", classes(&["Thing"]))
        .with("a.scene", scene);
    let only_first = ["check", "--only", "a.tmx"];
    folder
        .scene(&only_first)
        .exits(1)
        .says(&["legend property \"solid\""]);
    folder
        .with("b.tmx", classes(&["solid"]))
        .scene(&only_first)
        .exits(0);
}

#[test]
fn only_what_lies_wholly_off_the_map_is_an_omission() {
    let legends = r#"kind Guard; legend "Guard" Guard; legend "Rock" wall; legend "Exit" zone exit
        legend "Parked" open"#;
    for (attributes, code) in [
        (r#"type="Exit" x="-16" y="0" width="32" height="16""#, 0),
        (r#"type="Rock" x="-32" y="0" width="32" height="64""#, 0),
        (r#"type="Rock" x="-48" y="0" width="16" height="16""#, 1),
        (r#"type="Exit" x="-16" y="0" width="16" height="16""#, 1),
        (r#"type="Guard" x="-8" y="8""#, 1),
        (r#"type="Guard" name="Parked" x="-8" y="8""#, 0),
        (r#"type="Exit" name="Parked" x="-8" y="8""#, 0),
    ] {
        check(&objects(&format!("<object {attributes}/>")), legends, "").exits(code);
    }
}

#[test]
fn a_legend_below_the_last_import_is_an_error() {
    let folder = Folder::new().with("a.tmx", classes(&["Rock"]));
    let run = |below: &str| {
        let scene = format!("kind A; legend \"Rock\" wall; import \"a.tmx\"; count wall\n{below}");
        folder.scene(&["run", "-e", &scene])
    };
    for late in [
        r#"legend "Tree" A"#,
        "legend tile 1 wall",
        r#"legend property "x" zone z"#,
    ] {
        run(late).is_refused(&["below the last `import`", "move the legend"]);
    }
    run(r#"legend "a" A"#).prints("1\n");
    run(r#"legend "Rock" open; import "a.tmx"; count wall"#).prints("1\n0\n");
}

#[test]
fn an_empty_zone_gets_a_warning_only_if_nothing_may_fill_it() {
    use crate::support::{run, run_with_input};
    run_with_input("legend \"b\" zone b; read grid; count b and open", "..\n").prints("0\n");
    run("grid 1x2; zone z; count z and open; mark 0,0 as z").prints("0\n");
    run("grid 1x2; zone z; mark wall as z; count z and open").prints("0\n");
    run("grid 1x2; zone z; mark 0,0 as z; count z; grid 1x2; count z and open")
        .says(&["the zone `z` has no cells"]);
    run_with_input("zone z; read grid; count z and open", "..\n").says(&["`z` has no cells"]);
}
