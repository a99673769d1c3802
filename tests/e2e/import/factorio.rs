//! Factorio's blueprints, in and out.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::minecraft_files::zlib;
use super::{holds, refused};
use crate::support::{Folder, Ran};

pub const OLD: u64 = 1 << 48 | 1 << 32;
pub const NEW: u64 = 2 << 48;

pub fn string(json: &Value) -> String {
    format!("0{}", STANDARD.encode(zlib(json.to_string().as_bytes())))
}

/// Each entity is a name, an x, a y and any further members. They are numbered from 1.
pub fn blueprint(version: u64, entities: &[(&str, f64, f64, Value)]) -> Value {
    let entity = |(number, (name, x, y, more)): (u32, &(&str, f64, f64, Value))| {
        let mut entity = if more.is_null() {
            json!({})
        } else {
            more.clone()
        };
        (entity["entity_number"], entity["name"], entity["position"]) =
            (json!(number), json!(name), json!({ "x": x, "y": y }));
        entity
    };
    json!({ "blueprint": { "item": "blueprint", "version": version, "entities": (1..).zip(entities).map(entity).collect::<Vec<_>>() } })
}

pub fn scene(above: &str, below: &str) -> String {
    format!("use factorio\n{above}\nimport \"a.txt\"\n{below}\n")
}

#[track_caller]
pub fn shows(json: &Value, above: &str, below: &str) {
    holds(&[("a.txt", string(json).as_bytes())], &scene(above, below));
}

/// Also gives the JSON of what was written, or null.
pub fn export(json: &Value, scene: &str) -> (Ran, Value) {
    let folder = Folder::new()
        .with("a.txt", string(json))
        .with("a.scene", scene);
    let ran = folder.scene(&["export", "a.scene", "-o", "out.txt"]);
    let Ok(text) = std::fs::read_to_string(folder.path().join("out.txt")) else {
        return (ran, Value::Null);
    };
    let (packed, mut json) = (
        STANDARD.decode(&text.trim_end()[1..]).unwrap(),
        String::new(),
    );
    flate2::read::ZlibDecoder::new(&packed[..])
        .read_to_string(&mut json)
        .unwrap();
    (ran, serde_json::from_str(&json).unwrap())
}

fn lamp() -> Value {
    blueprint(NEW, &[("small-lamp", 0.5, 0.5, Value::Null)])
}

#[test]
fn each_entity_has_its_own_size_and_turn() {
    for (version, east) in [(OLD, 2), (NEW, 4)] {
        let entities = [
            ("steam-engine", 2.5, 1.5, json!({ "direction": east })),
            ("splitter", -1.0, 0.5, Value::Null),
            ("beacon", 1.5, 4.5, Value::Null),
            ("substation", 4.0, 4.0, Value::Null),
            ("locomotive", 40.0, 40.0, Value::Null),
        ];
        let rules =
            "expect Machine is exactly 0,0..4,2; expect Obstacle is exactly -2,0 -1,0; expect count pieces on all = 4
            expect consumers is exactly Machine or Beacon; expect Substation is exactly 3,3..4,4
            expect inside is exactly -2,0..4,5; expect all is exactly -4,-2..6,7; expect consumers is powered";
        shows(&blueprint(version, &entities), "", rules);
    }
}

#[test]
fn a_rail_takes_the_cells_that_nothing_else_does() {
    let entities = [
        ("straight-rail", 1.0, 1.0, Value::Null),
        ("gate", 0.5, 0.5, Value::Null),
        ("straight-rail", 1.0, 1.0, json!({ "direction": 4 })),
    ];
    let crossing = blueprint(NEW, &entities);
    shows(
        &crossing,
        "",
        "expect Obstacle is exactly 0,0..1,1; expect count pieces on all = 4",
    );
    let left = |removal| {
        export(&crossing, &scene("", removal)).1["blueprint"]["entities"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(
        ["remove 1,1", "remove 0,0", "remove all except 0,0"].map(left),
        [3, 2, 1]
    );
}

#[test]
fn of_the_poles_only_the_big_one_cannot_stand_under_an_elevated_rail() {
    let bridge = blueprint(
        NEW,
        &[
            ("elevated-straight-rail", 1.0, 1.0, Value::Null),
            ("small-lamp", 2.5, 0.5, Value::Null),
        ],
    );
    shows(
        &bridge,
        "",
        "expect no Obstacle; cover consumers with Substation on 0,0..1,1",
    );
    let files = [("a.txt", string(&bridge).into_bytes())];
    let files = [(files[0].0, &files[0].1[..])];
    refused(
        &files,
        &scene("", "place Big-pole at -1,-1"),
        &["under an elevated rail"],
    );
    assert_ne!(
        super::run(
            &files,
            &scene("", "cover consumers with Big-pole on 0,0..1,1")
        )
        .code,
        Some(0)
    );
    shows(
        &bridge,
        "",
        "cover consumers with Big-pole; expect no Big-pole and 0,0..1,1",
    );
    shows(
        &bridge,
        "",
        "place Big-pole on all; expect no Big-pole and 0,0..1,1",
    );
}

#[test]
fn quality_and_version_change_a_poles_reach() {
    let pair = |version, name, first, gap: f64, more: Value| {
        blueprint(
            version,
            &[
                (name, first, first, more.clone()),
                (name, first + gap, first, more),
            ],
        )
    };
    let legendary = |gap| {
        pair(
            NEW,
            "medium-electric-pole",
            0.5,
            gap,
            json!({ "quality": "legendary" }),
        )
    };
    shows(
        &legendary(19.0),
        "",
        "expect count networks of Medium-pole = 1; expect 8,0 is covered; expect 9,0 is uncovered",
    );
    shows(
        &legendary(20.0),
        "",
        "expect count networks of Medium-pole = 2",
    );
    let rare = pair(
        NEW,
        "small-electric-pole",
        0.5,
        11.0,
        json!({ "quality": "rare" }),
    );
    shows(&rare, "", "expect count networks of Small-pole = 1");
    for (version, networks) in [(OLD, 2), (NEW, 1)] {
        let expectation = format!("expect count networks of Big-pole = {networks}");
        let big = pair(version, "big-electric-pole", 1.0, 31.0, Value::Null);
        shows(&big, "", &expectation);
        shows(
            &big,
            "",
            &format!("remove all; place Big-pole at 0,0 31,0; {expectation}"),
        );
    }
}

#[test]
fn an_unknown_entity_needs_a_kind() {
    let modded = blueprint(
        NEW,
        &[
            ("mod-lab", 1.0, 1.5, Value::Null),
            ("mod-belt", 5.5, 0.5, Value::Null),
        ],
    );
    refused(
        &[("a.txt", string(&modded).as_bytes())],
        &scene("", ""),
        &["`mod-belt` and `mod-lab`", "legend \"mod-belt\""],
    );
    let legends = "kind Lab size 2 by 3; legend \"mod-lab\" Lab; legend \"mod-belt\" Machine";
    shows(
        &modded,
        legends,
        "expect Lab is exactly 0,0..1,2; expect consumers is exactly 5,0",
    );
}

#[test]
fn a_string_is_read_as_people_paste_it() {
    let text = string(&lamp());
    let wrapped: String = text
        .as_bytes()
        .chunks(20)
        .map(|line| format!("  {}\r\n", str::from_utf8(line).unwrap()))
        .collect();
    for pasted in [
        format!("\u{FEFF} {text} \n\n"),
        wrapped,
        format!("```\n{text}\n```"),
        text.trim_end_matches('=').into(),
    ] {
        holds(
            &[("a.txt", pasted.as_bytes())],
            &scene("", "expect Machine is exactly 0,0"),
        );
    }
    for length in 1..text.trim_end_matches('=').len() {
        let report = scene::Scene::new("a.scene", scene("", ""))
            .file("a.txt", &text[..length])
            .run();
        assert!(
            report.diagnostics[0]
                .message
                .contains("a.txt: it is cut off"),
            "{length}: {}",
            report.diagnostics[0]
        );
    }
    refused(
        &[("a.txt", text.as_bytes())],
        "import \"a.txt\"",
        &["use factorio"],
    );
    refused(
        &[("a.txt", b"hello")],
        &scene("", ""),
        &["not a blueprint string"],
    );
    let planner = string(&json!({ "upgrade_planner": {} }));
    refused(
        &[("a.txt", planner.as_bytes())],
        &scene("", ""),
        &["holds no blueprint"],
    );
}

#[test]
fn a_book_needs_a_page_picked() {
    let page = |label: &str, x| {
        let mut page = blueprint(NEW, &[("small-lamp", x, 0.5, Value::Null)]);
        (page["blueprint"]["label"], page["index"]) = (json!(label), json!(0));
        page
    };
    let inner =
        json!({ "blueprint_book": { "blueprints": [page("Twin", 1.5), page("Deep", 2.5)] } });
    let book = json!({ "blueprint_book": { "blueprints": [page("Twin", 0.5), { "deconstruction_planner": {} }, inner] } });
    let text = string(&book);
    let run = |import: &str| {
        super::run(
            &[("a.txt", text.as_bytes())],
            &format!("use factorio; import {import}; list Machine"),
        )
    };
    run("\"a.txt\"").is_refused(&["3 levels"]);
    run("\"a.txt\" level \"Twin\"").is_refused(&["`level 1` or `level 2`"]);
    run("\"a.txt\" level \"Deep\"").prints("2,0\n");
    run("\"a.txt\" level 2").prints("1,0\n");
    run("each \"a.txt\"; print \"$file\"").prints("a.txt#1\n0,0\na.txt#2\n1,0\na.txt#Deep\n2,0\n");
    let alone = export(&book, "use factorio; import \"a.txt\" level 3").1;
    assert_eq!(
        alone,
        json!({ "blueprint": page("Deep", 2.5)["blueprint"] })
    );
}

/// Three poles in a row, of which the first has a red wire to a lamp, and a second lamp far away.
fn street(version: u64) -> Value {
    let pole = |x, neighbours: Value| {
        (
            "medium-electric-pole",
            x,
            0.5,
            if version == OLD {
                json!({ "neighbours": neighbours })
            } else {
                Value::Null
            },
        )
    };
    let odd = json!({ "from-a-mod": [1.5, { "deep": null }] });
    let entities = [
        pole(0.5, json!([2])),
        pole(2.5, json!([1, 3])),
        pole(4.5, json!([2])),
        ("small-lamp", 0.5, 1.5, odd),
        ("small-lamp", 20.5, 0.5, Value::Null),
    ];
    let mut json = blueprint(version, &entities);
    json["blueprint"]["tiles"] = json!([{ "name": "concrete", "position": { "x": 0, "y": 0 } }]);
    if version == OLD {
        json["blueprint"]["entities"][0]["connections"] =
            json!({ "1": { "red": [{ "entity_id": 4 }] } });
        json["blueprint"]["entities"][3]["connections"] =
            json!({ "1": { "red": [{ "entity_id": 1 }] } });
    } else {
        json["blueprint"]["wires"] = json!([[1, 5, 2, 5], [2, 5, 3, 5], [1, 1, 4, 1]]);
    }
    json
}

#[test]
fn an_export_changes_only_what_the_scene_did() {
    for version in [OLD, NEW] {
        let mut expected = street(version);
        assert_eq!(
            export(&expected, &scene("", "expect wired is exactly 0,0")).1,
            expected
        );
        let (ran, json) = export(
            &expected,
            &scene(
                "",
                "remove Medium-pole except wired; place Medium-pole at 9,0 18,0",
            ),
        );
        ran.exits(0).says(&["out.txt"]);
        let entities = expected["blueprint"]["entities"].as_array_mut().unwrap();
        entities.drain(1..3);
        let pole = |number, x| json!({ "entity_number": number, "name": "medium-electric-pole", "position": { "x": x, "y": 0.5 } });
        entities.extend([pole(4, 9.5), pole(5, 18.5)]);
        entities[1]["entity_number"] = 2.into();
        entities[2]["entity_number"] = 3.into();
        if version == OLD {
            entities[0]["connections"]["1"]["red"][0]["entity_id"] = 2.into();
            entities[0]["neighbours"] = json!([4]);
            entities[3]["neighbours"] = json!([1, 5]);
            entities[4]["neighbours"] = json!([4]);
        } else {
            expected["blueprint"]["wires"] = json!([[1, 1, 2, 1], [1, 5, 4, 5], [4, 5, 5, 5]]);
        }
        assert_eq!(json, expected);
    }
}

#[test]
fn poles_that_were_never_wired_are_joined_only_if_the_scene_asks() {
    let loose = blueprint(
        NEW,
        &[
            ("substation", 1.0, 1.0, Value::Null),
            ("substation", 9.0, 1.0, Value::Null),
        ],
    );
    assert_eq!(export(&loose, &scene("", "")).1, loose);
    let linked = export(
        &loose,
        &scene("", "cover consumers with Medium-pole linked"),
    )
    .1;
    assert_eq!(linked["blueprint"]["wires"], json!([[1, 5, 2, 5]]));
    let mut old = loose;
    old["blueprint"]["version"] = OLD.into();
    let linked = export(&old, &scene("", "cover consumers with Medium-pole linked")).1;
    assert_eq!(linked["blueprint"]["entities"][0]["neighbours"], json!([2]));
}

#[test]
fn wires_to_a_removed_entity_go_with_it() {
    let json = export(&street(OLD), &scene("", "remove 0,1")).1;
    assert_eq!(json["blueprint"]["entities"][0].get("connections"), None);
    assert_eq!(
        export(&street(NEW), &scene("", "remove 0,1")).1["blueprint"]["wires"],
        json!([[1, 5, 2, 5], [2, 5, 3, 5]])
    );
}

#[test]
fn an_old_pole_takes_only_five_wires() {
    let ring = "place Big-pole at 0,0; place Big-pole at 30,0 15,26 -15,26 -30,0 -15,-26 15,-26";
    let corners = blueprint(
        OLD,
        &[
            ("iron-chest", -39.5, -39.5, Value::Null),
            ("iron-chest", 40.5, 40.5, Value::Null),
        ],
    );
    let (ran, json) = export(&corners, &scene("", &ring.replace("15,", "14,")));
    let counts = json["blueprint"]["entities"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|entity| Some(entity["neighbours"].as_array()?.len()));
    let counts: Vec<usize> = counts.collect();
    assert!(
        counts.iter().all(|&count| count <= 5) && counts.iter().sum::<usize>() >= 10,
        "{counts:?} {}",
        ran.stderr
    );
}

#[test]
fn an_export_that_would_lose_something_is_refused() {
    for (scene, cause) in [
        (scene("", "remove Medium-pole"), "except wired"),
        (scene("", "place Machine at 7,0"), "Machine"),
        (scene("", "grid 2x2"), "no blueprint"),
    ] {
        let (ran, json) = export(&street(NEW), &scene);
        ran.is_refused(&[cause]);
        assert_eq!(json, Value::Null);
    }
}

#[test]
fn a_power_switch_keeps_its_poles() {
    let entities = [
        (
            "power-switch",
            1.0,
            1.0,
            json!({ "connections": { "Cu0": [{ "entity_id": 2, "wire_id": 0 }] } }),
        ),
        ("substation", 5.0, 1.0, Value::Null),
    ];
    shows(
        &blueprint(OLD, &entities),
        "",
        "expect wired is exactly Substation",
    );
}

#[test]
fn no_damage_to_a_blueprint_causes_a_panic() {
    const NUMBERS: [&str; 9] = [
        "0",
        "-1",
        "0.25",
        "255",
        "3999999",
        "18446744073709551615",
        "1e300",
        "null",
        "{}",
    ];
    let rails = [
        ("curved-rail", 4.0, 4.0, json!({ "direction": 3 })),
        ("car", 9.3, 1.0, json!({ "orientation": 0.1 })),
        ("offshore-pump", 0.5, 9.5, Value::Null),
    ];
    let texts = [street(OLD), street(NEW), blueprint(OLD, &rails)].map(|json| json.to_string());
    let (rounds, mut random) = (
        std::env::var("FUZZ_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap()),
        fastrand::Rng::with_seed(1),
    );
    for round in 0..rounds {
        let text = super::with_numbers_changed(&texts[round % texts.len()], &NUMBERS, &mut random);
        let mut pasted = format!("0{}", STANDARD.encode(zlib(text.as_bytes()))).into_bytes();
        if random.u8(..10) == 0 {
            let at = random.usize(..pasted.len());
            pasted[at] = random.u8(..);
        }
        let report = scene::Scene::new("a.scene", scene("", "count powered"))
            .file("a.txt", pasted)
            .run();
        assert!(
            report.diagnostics.iter().all(|found| found.place.is_some()),
            "{round}"
        );
    }
}

#[test]
fn a_legend_stores_a_number_on_each_cell_of_its_entities() {
    let entities = [
        ("beacon", 1.5, 1.5, Value::Null),
        ("small-lamp", 4.5, 0.5, Value::Null),
    ];
    shows(
        &blueprint(NEW, &entities),
        r#"legend "beacon" field drain = 480"#,
        "expect cells where drain = 480 is exactly 0,0..2,2; expect sum of drain = 4320",
    );
}
