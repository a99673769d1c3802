//! Where new poles may stand in a Factorio blueprint, and what the starter makes of one.

use serde_json::{Value, json};

use super::factorio::{NEW, OLD, blueprint, export, scene, shows, string};
use crate::support::{Folder, Ran};

const SMALL: &str = "small-electric-pole";
const MEDIUM: &str = "medium-electric-pole";

type Entity = (&'static str, f64, f64, Value);

fn plain(name: &'static str, x: f64, y: f64) -> Entity {
    (name, x, y, Value::Null)
}

fn turned(name: &'static str, x: f64, y: f64, direction: u8) -> Entity {
    (name, x, y, json!({ "direction": direction }))
}

/// A blueprint of version 2.0 with further members, such as its `wires`.
fn with(entities: &[Entity], members: Value) -> Value {
    let mut json = blueprint(NEW, entities);
    for (key, value) in members.as_object().unwrap() {
        json["blueprint"][key] = value.clone();
    }
    json
}

/// Exports the starter's scene.
fn start(json: &Value) -> (Ran, Value) {
    let folder = Folder::new().with("a.txt", string(json));
    let new = folder.scene(&["new", "a.txt"]);
    folder.write("new.scene", &new.exits(0).stdout);
    folder.scene(&["fmt", "--check", "new.scene"]).exits(0);
    export(json, &new.stdout)
}

fn entities(json: &Value) -> &[Value] {
    json["blueprint"]["entities"].as_array().unwrap()
}

/// The poles that the starter gives a blueprint, in which it must have powered everything.
#[track_caller]
fn started_poles(json: &Value) -> Vec<Value> {
    let (ran, json) = start(json);
    ran.exits(0);
    shows(&json, "", "expect no consumers except powered");
    let is_pole = |entity: &&Value| {
        let name = entity["name"].as_str().unwrap();
        name.ends_with("pole") || name == "substation"
    };
    entities(&json).iter().filter(is_pole).cloned().collect()
}

fn position(entity: &Value) -> [f64; 2] {
    ["x", "y"].map(|axis| entity["position"][axis].as_f64().unwrap())
}

#[test]
fn the_starter_keeps_the_kind_and_quality_of_pole() {
    for (name, x, quality) in [
        (SMALL, 0.5, None),
        ("substation", 1.0, None),
        ("big-electric-pole", 1.0, None),
        (SMALL, 0.5, Some("uncommon")),
        ("substation", 1.0, Some("legendary")),
    ] {
        let more = quality.map_or(Value::Null, |quality| json!({ "quality": quality }));
        let parts = [
            (name, x, x, more.clone()),
            (name, x + 2.0, x, more),
            plain("small-lamp", 5.5, 0.5),
        ];
        let poles = started_poles(&blueprint(NEW, &parts));
        // Big poles are never taken out, and neither of these two reaches the lamp.
        assert_eq!(poles.len(), if name.starts_with("big") { 3 } else { 1 });
        for pole in poles {
            assert_eq!(
                (pole["name"].as_str(), pole["quality"].as_str()),
                (Some(name), quality)
            );
        }
    }
}

#[test]
fn the_starter_changes_working_poles_only_to_save_some() {
    let labs = [1.5, 7.5, 15.5].map(|x| plain("lab", x, 1.5));
    let poles = [4.5, 12.5].map(|x| plain(MEDIUM, x, 2.5));
    let fewest = with(
        &[&poles[..], &labs].concat(),
        json!({ "wires": [[1, 5, 2, 5]] }),
    );
    let (ran, json) = start(&fewest);
    ran.exits(0).says(&["unchanged"]);
    assert_eq!(json, fewest);
    let spare = [&poles[..], &labs[..2]].concat();
    assert_eq!(
        started_poles(&with(&spare, json!({ "wires": [[1, 5, 2, 5]] }))).len(),
        1
    );
    let mut stray = [&poles[..], &labs].concat();
    stray.extend([plain(SMALL, 0.5, 12.5), plain("iron-chest", 1.5, 12.5)]);
    let stray = with(&stray, json!({ "wires": [[1, 5, 2, 5], [6, 1, 7, 1]] }));
    assert_eq!(start(&stray).1, stray);
    let line = with(&poles, json!({ "wires": [[1, 5, 2, 5]] }));
    assert_eq!(start(&line).1, line);
}

#[test]
fn new_poles_stay_in_the_box_where_that_costs_no_more() {
    let poles = started_poles(&blueprint(
        NEW,
        &[plain("lab", 1.5, 1.5), plain("lab", 5.5, 1.5)],
    ));
    let [x, y] = position(&poles[0]);
    assert!(
        poles.len() == 1 && x == 3.5 && (0.0..3.0).contains(&y),
        "{poles:?}"
    );
}

#[test]
fn copies_on_a_grid_keep_their_room_and_their_links() {
    let panels = [2.5, 5.5].map(|x| plain("solar-panel", x, 1.5));
    let poles = [
        plain(MEDIUM, 0.5, 1.5),
        plain(MEDIUM, 7.5, 1.5),
        plain(MEDIUM, 7.5, 2.5),
    ];
    let snapped = |x: u32, y: u32| {
        let members =
            json!({ "wires": [[1, 5, 2, 5], [2, 5, 3, 5]], "snap-to-grid": { "x": x, "y": y } });
        with(&[&poles[..], &panels].concat(), members)
    };
    shows(
        &snapped(8, 3),
        "",
        "expect snap-cell is exactly 0,0..7,2; expect 0,1 7,1 is snap-links",
    );
    shows(&snapped(7, 3), "", "expect snap-cell is exactly 0,0..6,2");
    shows(
        &snapped(2, 2),
        "",
        "expect snap-cell is exactly all; expect no snap-links",
    );
    for [x, y] in started_poles(&snapped(8, 3)).iter().map(position) {
        assert!(
            (0.0..8.0).contains(&x) && (0.0..3.0).contains(&y),
            "{x},{y}"
        );
    }

    let mut row = vec![
        plain(MEDIUM, 4.5, 1.5),
        plain(MEDIUM, 13.5, 1.5),
        plain("small-lamp", 5.5, 0.5),
    ];
    row.extend((0..18).map(|x| turned("transport-belt", f64::from(x) + 0.5, 2.5, 4)));
    let row = with(
        &row,
        json!({ "wires": [[1, 5, 2, 5]], "snap-to-grid": { "x": 18, "y": 3 } }),
    );
    assert_eq!(start(&row).1, row);
}

#[test]
fn no_new_piece_stands_where_items_are_passed() {
    let output = json!({ "type": "output", "direction": 12 });
    for (version, entity, cells) in [
        (NEW, plain("inserter", 0.5, 0.5), "0,-1 0,1"),
        (OLD, turned("long-handed-inserter", 0.5, 0.5, 2), "-2,0 2,0"),
        (NEW, turned("electric-mining-drill", 0.5, 0.5, 8), "0,2"),
        (NEW, plain("burner-mining-drill", 1.0, 1.0), "0,-1"),
        (
            NEW,
            ("recycler", 1.0, 2.0, json!({ "mirror": true })),
            "1,-1",
        ),
        (NEW, turned("transport-belt", 0.5, 0.5, 4), "1,0"),
        (NEW, plain("splitter", 1.0, 0.5), "0,-1 1,-1"),
        (NEW, ("underground-belt", 0.5, 0.5, output), "-1,0"),
    ] {
        let filled = format!("kind Post; place Post on all; expect empty is exactly {cells}");
        shows(&blueprint(version, &[entity]), "", &filled);
    }
    let input = ("underground-belt", 0.5, 0.5, json!({ "type": "input" }));
    shows(
        &blueprint(NEW, &[input]),
        "",
        "place Small-pole on all; expect no empty",
    );

    let between = blueprint(
        NEW,
        &[
            plain("inserter", 0.5, 0.5),
            plain("iron-chest", 0.5, -0.5),
            plain(SMALL, 0.5, 1.5),
        ],
    );
    let cleared = "remove Obstacle or Small-pole";
    shows(
        &between,
        "",
        &format!("{cleared}; place Medium-pole on all; expect empty is exactly 0,-1"),
    );
    shows(&between, "", &format!("{cleared}; place Obstacle at 0,-1"));
}

#[test]
fn nothing_tall_stands_under_an_elevated_rail() {
    let bridge = blueprint(
        NEW,
        &[
            plain("elevated-straight-rail", 1.0, 1.0),
            plain("lab", 8.5, 8.5),
        ],
    );
    let refinery = "kind Refinery size 5; legend \"oil-refinery\" Refinery";
    for kind in ["Roboport", "Refinery"] {
        let (ran, _) = export(&bridge, &scene(refinery, &format!("place {kind} at 1,1")));
        ran.is_refused(&["under an elevated rail"]);
    }
    shows(&bridge, "", "place Beacon at 1,1");
}

#[test]
fn a_space_platform_powers_everything() {
    let machine = plain("assembling-machine-2", 6.5, 0.5);
    let floor = json!({ "tiles": [{ "name": "space-platform-foundation", "position": { "x": 6, "y": 0 } }] });
    let with_hub = blueprint(
        NEW,
        &[plain("space-platform-hub", 0.0, 0.0), machine.clone()],
    );
    for platform in [with_hub, with(&[machine], floor)] {
        shows(&platform, "", "expect consumers is powered");
        assert_eq!(start(&platform).1, platform);
    }
}

#[test]
fn the_two_sides_of_a_power_switch_are_never_joined() {
    let mut parts = vec![plain("power-switch", 6.0, 1.0), plain("lab", 11.5, 1.5)];
    parts.extend([3.5, 8.5, 9.5].map(|x| plain(MEDIUM, x, 1.5)));
    let switched = with(
        &parts,
        json!({ "wires": [[3, 5, 1, 5], [1, 6, 4, 5], [4, 5, 5, 5]] }),
    );
    let linked = "cover pieces on consumers with Medium-pole linked";
    export(&switched, &scene("", linked))
        .0
        .is_refused(&["power switch at 5,0"]);
    export(&switched, &scene("", &format!("remove 5,0; {linked}")))
        .0
        .exits(0);
    assert_eq!(start(&switched).1, switched);
    let (_, json) = export(&switched, &scene("", "place Medium-pole at 4,3"));
    assert_eq!(
        json["blueprint"]["wires"],
        json!([[3, 5, 1, 5], [1, 6, 4, 5], [4, 5, 5, 5], [3, 5, 6, 5]])
    );
}

#[test]
fn the_starter_leaves_networks_apart_that_their_wires_keep_apart() {
    let mut parts = Vec::from([0.5, 1.5, 2.5, 3.5].map(|x| plain(MEDIUM, x, 0.5)));
    parts.push(plain("accumulator", 2.0, 2.0));
    let apart = with(&parts, json!({ "wires": [[1, 5, 2, 5], [3, 5, 4, 5]] }));
    assert_eq!(start(&apart).1, apart);
    let bridged = [
        plain("substation", 0.0, 0.0),
        plain("substation", -4.0, 0.0),
        plain("accumulator", 9.0, 0.0),
        plain(MEDIUM, 12.5, 0.5),
        plain("small-lamp", 14.5, 0.5),
    ];
    let bridged = with(&bridged, json!({ "wires": [[1, 5, 2, 5]] }));
    assert_eq!(start(&bridged).1, bridged);
}

#[test]
fn a_diagonal_railgun_takes_the_cells_of_its_turned_box() {
    let gun = |direction| turned("railgun-turret", 0.5, 0.5, direction);
    shows(
        &blueprint(NEW, &[gun(2)]),
        "",
        "expect -2,0 -2,1 2,0 is occupied; expect 1,2 is empty",
    );
    let fed = blueprint(NEW, &[gun(14), turned("fast-inserter", 1.5, -1.5, 4)]);
    shows(&fed, "", "expect count pieces on consumers = 2");
}

#[test]
fn only_entities_of_a_mod_may_overlap() {
    let stop = blueprint(
        NEW,
        &[plain("mod-lamp", 0.5, 1.5), plain("mod-stop", 1.0, 1.0)],
    );
    let legends = "kind Stop size 2; legend \"mod-stop\" Stop; legend \"mod-lamp\" Machine";
    let (_, json) = export(
        &stop,
        &scene(
            legends,
            "expect consumers is exactly 0,1; place Small-pole at 2,1",
        ),
    );
    assert_eq!(entities(&json).len(), 3);
    let clash = blueprint(NEW, &[plain("radar", 1.5, 1.5), plain("lab", 2.5, 1.5)]);
    export(&clash, &scene("", ""))
        .0
        .is_refused(&["`radar` and `lab` overlap at 1,0"]);
}

#[test]
fn the_starter_adds_no_pole_among_entities_of_unknown_size() {
    let (ran, json) = start(&blueprint(
        NEW,
        &[plain("mod-furnace", 0.5, 0.5), plain("inserter", 0.5, 3.5)],
    ));
    ran.exits(1).says(&["until the mods' entities have sizes"]);
    assert_eq!(json, Value::Null);
}

#[test]
fn a_new_entity_faces_as_the_game_counts() {
    let kinds = "kind Drill size 3; legend \"electric-mining-drill\" Drill
        kind Engine size 3 by 5; legend \"steam-engine\" Engine";
    let drills =
        "place Drill at 2,2 facing north; place Drill at 6,2; place Drill at 10,2 facing west
        place Small-pole at 14,2";
    for (version, quarter) in [(OLD, 2), (NEW, 4)] {
        let yard = blueprint(
            version,
            &[
                plain("iron-chest", 0.5, 0.5),
                plain("iron-chest", 20.5, 8.5),
            ],
        );
        let (_, json) = export(&yard, &scene(kinds, drills));
        let directions: Vec<_> = entities(&json)[2..]
            .iter()
            .map(|new| new["direction"].as_u64())
            .collect();
        assert_eq!(directions, [None, Some(quarter), Some(3 * quarter), None]);
        export(&yard, &scene(kinds, "place Engine at 2,2"))
            .0
            .is_refused(&["size 5 by 3"]);
    }
}

#[test]
fn all_that_refers_to_an_entity_follows_its_new_number() {
    let parts = [
        plain(SMALL, 9.5, 0.5),
        plain("locomotive", 0.0, 0.0),
        plain("cargo-wagon", 0.0, 7.0),
    ];
    let train = |first: u32| {
        json!({
            "schedules": [{ "locomotives": [first], "schedule": [] }],
            "stock_connections": [{ "stock": first, "back": first + 1 }, { "stock": first + 1, "front": first }],
        })
    };
    let (_, json) = export(&with(&parts, train(2)), &scene("", "remove Small-pole"));
    assert_eq!(json, with(&parts[1..], train(1)));
}

#[test]
fn json_that_cannot_be_rewritten_is_an_error() {
    let text = blueprint(NEW, &[("lab", 1.5, 1.5, json!({ "odd": 1 }))]).to_string();
    let broken = with(&[plain("lab", 1.5, 1.5)], json!({ "schedules": 7 })).to_string();
    for text in [text.replace("odd", "\\ud83d"), broken] {
        let folder = Folder::new().with("a.json", text);
        let scene = "use factorio; import \"a.json\"; place Small-pole at 3,1";
        folder
            .scene(&["export", "-e", scene, "-o", "out.txt"])
            .exits(2);
        assert!(!folder.path().join("out.txt").exists());
    }
}

#[test]
fn a_new_piece_may_not_overlap_an_entity_that_stays() {
    let rail = blueprint(NEW, &[plain("straight-rail", 1.0, 1.0)]);
    let (ran, _) = export(&rail, &scene("", "remove 0,0; place Small-pole at 0,0"));
    ran.is_refused(&["the Small-pole at 0,0 overlaps the blueprint's `straight-rail`"]);
}

#[test]
fn plain_json_and_a_blueprint_file_are_read_and_take_poles_from_a_sheet() {
    let lab = blueprint(NEW, &[plain("lab", 1.5, 1.5)]);
    for (name, text) in [
        ("a.json", format!("{lab:#}")),
        ("a.blueprint", string(&lab)),
    ] {
        let folder = Folder::new()
            .with(name, text)
            .with("poles.csv", "kind,x,y\nSmall-pole,3,1\n");
        let scene = format!("use factorio; import \"{name}\"; import \"poles.csv\"");
        folder
            .scene(&["export", "-e", &scene, "-o", "out.blueprint"])
            .exits(0);
        let check = "use factorio; import \"out.blueprint\"; expect consumers is powered";
        folder.scene(&["run", "-e", check]).exits(0);
        folder
            .scene(&["new", name])
            .exits(0)
            .shows(&["use factorio"]);
    }
}
