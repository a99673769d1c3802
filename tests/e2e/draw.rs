//! `scene draw`. Pictures are read back with real parsers, and cells are found by the numbers on
//! their rulers.

use std::fs::{read, read_to_string};

use crate::check_formats::AWKWARD;
use crate::support::{Folder, ROOT, Ran};
use crate::watch::Watcher;

const WALL: &str = "#3d444d";
const COVERED: &str = "#f7c65b";
const UNCOVERED: &str = "#fafbfc";
const FAILED: &str = "#a30f2d";

struct Svg(String);

fn draw(scene: &str, args: &[&str]) -> (Ran, Svg) {
    let folder = Folder::new().with("a.scene", scene);
    let ran = folder.scene(&[&["draw", "a.scene", "-o", "a.svg"], args].concat());
    (
        ran,
        Svg(read_to_string(folder.path().join("a.svg")).unwrap_or_default()),
    )
}

#[track_caller]
fn drawn(scene: &str, args: &[&str], code: i32) -> Svg {
    let (ran, svg) = draw(scene, args);
    assert_eq!(ran.exits(code).stdout, "");
    svg
}

/// The numbers of each part of a path.
fn parts(path: &str) -> Vec<Vec<f32>> {
    let numbers = |part: &str| {
        part.split(|c: char| c.is_alphabetic() || c == ' ')
            .filter_map(|word| word.parse().ok())
            .collect()
    };
    path.split('M').skip(1).map(numbers).collect()
}

impl Svg {
    fn each<T>(&self, tag: &str, pick: impl Fn(roxmltree::Node) -> Option<T>) -> Vec<T> {
        roxmltree::Document::parse(&self.0)
            .unwrap()
            .descendants()
            .filter(|node| node.has_tag_name(tag))
            .filter_map(pick)
            .collect()
    }

    /// Each text, its anchor and its place.
    fn placed_texts(&self) -> Vec<(String, String, [f32; 2])> {
        self.each("text", |node| {
            let place = ["x", "y"].map(|key| node.attribute(key).unwrap().parse().unwrap());
            Some((
                node.text()?.into(),
                node.attribute("text-anchor")?.into(),
                place,
            ))
        })
    }

    fn has_text(&self, wanted: &str) -> bool {
        self.placed_texts().iter().any(|(text, ..)| text == wanted)
    }

    /// The middle of a cell of the first layer.
    fn middle(&self, row: i64, column: i64) -> [f32; 2] {
        let texts = self.placed_texts();
        let ruler = |number: i64, side| {
            texts
                .iter()
                .find(|(text, anchor, _)| *text == number.to_string() && anchor == side)
        };
        [
            ruler(column, "middle").unwrap().2[0],
            ruler(row, "end").unwrap().2[1] - 4.0,
        ]
    }

    fn ground(&self, row: i64, column: i64) -> String {
        let [x, y] = self.middle(row, column);
        let holds = |part: &Vec<f32>| {
            (part[0]..part[0] + part[2]).contains(&x) && (part[1]..part[1] + part[3]).contains(&y)
        };
        let fills = self.each("path", |node| {
            node.attribute("shape-rendering")?;
            parts(node.attribute("d")?)
                .iter()
                .any(holds)
                .then(|| node.attribute("fill").unwrap().to_owned())
        });
        fills.concat()
    }

    fn texts_at(&self, row: i64, column: i64) -> Vec<String> {
        let middle = self.middle(row, column);
        self.placed_texts()
            .into_iter()
            .filter(|(.., place)| is_near(place, middle))
            .map(|(text, ..)| text)
            .collect()
    }

    fn has_failed(&self, row: i64, column: i64) -> bool {
        let marks = self.each("path", |node| {
            (node.attribute("stroke")? == FAILED).then(|| parts(node.attribute("d").unwrap()))
        });
        marks
            .concat()
            .iter()
            .any(|part| is_near(part, self.middle(row, column)))
    }

    /// The way from a cell's middle to the tip of its piece, as steps east and south.
    fn facing(&self, row: i64, column: i64) -> Option<[i32; 2]> {
        let middle = self.middle(row, column);
        let triangles = self.each("path", |node| {
            parts(node.attribute("d")?)
                .pop()
                .filter(|part| part.len() == 6)
        });
        let tip = triangles
            .into_iter()
            .find(|corners| is_near(&corners[2..], middle))?;
        Some([0, 1].map(|axis| ((tip[axis] - middle[axis]) / 15.0).round() as i32))
    }
}

fn is_near(point: &[f32], middle: [f32; 2]) -> bool {
    (0..2).all(|axis| (point[axis] - middle[axis]).abs() < 15.0)
}

const ROOM: &str = r#"grid 3x5 from 10,-2
kind Guard reaches ray ahead 2
kind Glow reaches light 3
wall 12,0
place Guard at 10,-2
place Guard at 12,2 facing northwest
count all
scenario "lamp" { place Glow at 12,-2; zone near = 11,-2..12,-1 }
scenario "broken" { wall 0,0 }
"#;

#[test]
fn it_shows_ground_pieces_facings_and_a_key_in_the_boards_numbering() {
    let svg = drawn(ROOM, &[], 0);
    let grounds =
        [(12, 0), (10, -1), (11, 1), (11, -2)].map(|(row, column)| svg.ground(row, column));
    assert_eq!(grounds, [WALL, COVERED, COVERED, UNCOVERED]);
    assert_eq!(svg.texts_at(10, -2), ["G"]);
    assert_eq!(
        [svg.facing(10, -2), svg.facing(12, 2)],
        [Some([1, 0]), Some([-1, -1])]
    );
    assert!(
        ["Guard", "wall", "covered", "uncovered"]
            .iter()
            .all(|text| svg.has_text(text))
    );
    assert!(!svg.has_text("Glow") && !svg.has_text("failed an expectation"));
}

#[test]
fn a_scenario_is_drawn_as_it_leaves_the_board() {
    let svg = drawn(ROOM, &["--scenario", "Lamp"], 0);
    assert_eq!(
        (
            svg.ground(11, -2).as_str(),
            svg.texts_at(12, -2),
            svg.facing(12, -2)
        ),
        (COVERED, vec!["L".into()], None)
    );
    draw(ROOM, &["--scenario", "lmap"])
        .0
        .is_refused(&["did you mean \"lamp\"?"]);
    draw(ROOM, &["--scenario", "attic"])
        .0
        .is_refused(&["\"lamp\" or \"broken\""]);
    assert_eq!(drawn(ROOM, &["--scenario", "broken"], 2).0, "");
}

#[test]
fn heat_maps_give_each_cell_its_number() {
    let [counts, levels] =
        ["--counts", "--levels"].map(|view| drawn(ROOM, &["--scenario", "lamp", view], 0));
    let numbers = |svg: &Svg| {
        [(10, 0), (11, -2), (11, -1), (11, 2)]
            .map(|(row, column)| svg.texts_at(row, column).concat())
    };
    assert_eq!(
        [numbers(&counts), numbers(&levels)],
        [["2", "1", "1", "0"], ["0", "2", "1", "0"]]
    );
    assert_ne!(levels.ground(11, -2), levels.ground(11, -1));
}

#[test]
fn a_part_is_any_region_that_the_scenario_could_name() {
    let svg = drawn(ROOM, &["--scenario", "lamp", "--in", "near"], 0);
    assert!(svg.has_text("11") && !svg.has_text("10") && !svg.has_text("Guard"));
    draw(ROOM, &["--in", "near"])
        .0
        .is_refused(&["near", "<--in>:1:"]);
    draw(ROOM, &["--in", "10,0.."]).0.is_refused(&["<--in>:1:"]);
    draw(ROOM, &["--in", "all; wall all"])
        .0
        .is_refused(&["takes one region"]);
    draw(ROOM, &["--in", "Glow"])
        .0
        .is_refused(&["nothing to draw"]);
    assert!(drawn("grid 9x9 from -5,-5", &["--in", "-3,-3..-1,-1"], 0).has_text("-2"));
}

#[test]
fn layers_stand_side_by_side() {
    let texts = drawn("grid 4x3x2 from 0,64,0 as x,y,z", &[], 0).placed_texts();
    let [a, b, c] = [64, 65, 66].map(|layer| {
        texts
            .iter()
            .find(|(text, ..)| *text == format!("layer {layer}"))
            .unwrap()
            .2
    });
    assert!(a[0] < b[0] && b[0] < c[0] && a[1] == c[1]);
}

#[test]
fn every_cell_that_failed_is_marked() {
    let scene = "grid 6x6; wall 0,0\nfor $r,$c in row 0..4 { expect $r,$c is wall }\nscenario \"new\" { grid 6x6; expect no 5,5 }";
    let svg = drawn(scene, &[], 1);
    assert_eq!(
        [(0, 0), (0, 1), (4, 5), (5, 5)].map(|(row, column)| svg.has_failed(row, column)),
        [false, true, true, false]
    );
    let svg = drawn(scene, &["--scenario", "new"], 1);
    assert_eq!(
        [
            svg.has_failed(0, 1),
            svg.has_failed(5, 5),
            svg.has_text("failed an expectation")
        ],
        [false, true, true]
    );
}

#[test]
fn cells_that_no_cover_can_reach_are_marked() {
    let svg = drawn(
        "grid 2x6; kind Lamp reaches square 1; cover all with Lamp on column 0",
        &[],
        1,
    );
    assert_eq!([svg.has_failed(0, 1), svg.has_failed(0, 2)], [false, true]);
}

#[test]
fn scenarios_above_take_their_input_and_leave_no_mark() {
    let scene = "grid 2x2\nscenario \"a\" { read $n; expect no 0,0 }\nscenario \"b\" { read $n; wall $n,$n }";
    let folder = Folder::new().with("a.scene", scene);
    folder
        .scene_with_input(
            &["draw", "a.scene", "--scenario", "b", "-o", "a.svg"],
            "0 1",
        )
        .exits(1);
    let svg = Svg(read_to_string(folder.path().join("a.svg")).unwrap());
    assert_eq!(
        (svg.ground(1, 1).as_str(), svg.has_failed(0, 0)),
        (WALL, false)
    );
}

#[test]
fn a_vast_board_is_drawn_only_in_part() {
    let scene = "world 1000000000x1000000000; place Torch at 3,3; expect 1,1..5,5 is lit";
    draw(scene, &[])
        .0
        .is_refused(&["too large", "`--in 1,1..50,50`"]);
    let svg = drawn(scene, &["--in", "1,1..8,8"], 1);
    assert_eq!(
        [
            svg.has_failed(1, 1),
            svg.has_failed(2, 2),
            svg.has_failed(8, 8)
        ],
        [true, false, false]
    );
}

#[test]
fn names_stay_text() {
    let scene = format!(
        "grid 2x2; kind 火把; place 火把 at 0,0\nscenario \"{}\" {{}}",
        AWKWARD[0]
    );
    let svg = drawn(&scene, &["--scenario", AWKWARD[1]], 0);
    assert_eq!(
        svg.each("title", |node| node.text().map(String::from)),
        [format!("a.scene: {}", AWKWARD[1].replace('\n', "␊"))]
    );
    assert!(svg.has_text("火把") && svg.has_text("火"));
    Folder::new()
        .with("a.scene", scene)
        .scene(&["draw", "a.scene", "-o", "a.png"])
        .exits(0)
        .says(&["an SVG keeps them"]);
}

#[test]
fn a_png_shows_what_the_svg_does() {
    let (folder, svg) = (Folder::new().with("a.scene", ROOM), drawn(ROOM, &[], 0));
    folder.scene(&["draw", "a.scene", "-o", "a.PNG"]).prints("");
    let mut reader = png::Decoder::new(std::io::Cursor::new(
        read(folder.path().join("a.PNG")).unwrap(),
    ))
    .read_info()
    .unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let row_bytes = reader.next_frame(&mut pixels).unwrap().line_size;
    let colour = |[x, y]: [f32; 2]| {
        let at = (2.0 * y) as usize * row_bytes + (2.0 * x) as usize * 4;
        format!(
            "#{:02x}{:02x}{:02x}",
            pixels[at],
            pixels[at + 1],
            pixels[at + 2]
        )
    };
    assert_eq!(
        [(12, 0), (10, -1), (11, -2)].map(|(row, column)| colour(svg.middle(row, column))),
        [WALL, COVERED, UNCOVERED]
    );
    let [x, y] = svg.placed_texts()[0].2;
    assert!(
        (0..100).any(|step| colour([x + step as f32 / 2.0, y - 3.0]) == "#1b1f24"),
        "the title has no ink"
    );
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    let folder = Folder::new().with("a.scene", ROOM);
    folder
        .scene(&["draw", "a.scene", "-o", "a.scene"])
        .is_refused(&["`.svg` or `.png`"]);
    folder
        .scene(&["draw", "a.scene", "-o", "missing/a.svg"])
        .is_refused(&["no such folder"]);
    draw("scenario \"s\" { grid 2x2 }", &[])
        .0
        .is_refused(&["no board", "`--scenario` \"s\""]);
}

#[test]
fn watching_draws_again() {
    let folder = Folder::new().with("a.scene", "grid 2x2");
    let watcher = Watcher::start(&folder, &["draw", "a.scene", "-o", "a.svg"], "");
    watcher.sees("exit code 0");
    folder.write("a.scene", "grid 2x2; expect no 1,1");
    watcher.sees("exit code 1");
    assert!(Svg(read_to_string(folder.path().join("a.svg")).unwrap()).has_failed(1, 1));
}

#[test]
fn the_picture_of_the_readme_is_current() {
    let (folder, readme) = (
        Folder::new(),
        read_to_string(format!("{ROOT}/README.md")).unwrap(),
    );
    folder
        .scene(&[
            "draw",
            &format!("{ROOT}/scenarios/stealth.scene"),
            "-o",
            "new.svg",
        ])
        .prints("");
    let [new, shipped] = [
        folder.path().join("new.svg"),
        format!("{ROOT}/docs/stealth.svg").into(),
    ];
    let [new, shipped] = [new, shipped].map(|path| read_to_string(path).unwrap().replace('\r', ""));
    assert!(
        readme.contains("(docs/stealth.svg)") && new == shipped,
        "run `scene draw scenarios/stealth.scene -o docs/stealth.svg`"
    );
}

#[test]
fn slips_of_the_command_line_are_explained() {
    let folder = Folder::new().with("a.scene", "world 5x5; place Torch at 3,3");
    let draw = |args: &[&str]| folder.scene(&[&["draw", "-o", "a.svg"], args].concat());
    draw(&["a.scene", "--levels"])
        .exits(0)
        .says(&["level 0", "--counts"]);
    draw(&["a.scene", "--in", "drak"]).is_refused(&["--in drak", "did you mean `dark`?"]);
    draw(&["a.scene:1"]).is_refused(&["--scenario NAME"]);
}

const LEVEL: &str = r#"kind Guard reaches ray ahead 2; kind Lamp reaches square 1; kind Hut size 2
legend "S" zone spawn; legend "~" zone water; legend "g" Guard; zone unused
map """
  S.g.....
  ~~~~~~~.
  ........
  ........
"""
"#;

#[test]
fn zones_and_marks_are_drawn_and_listed() {
    let svg = drawn(LEVEL, &["--mark", "row 3", "--mark", "water and spawn"], 0);
    assert_eq!(
        (svg.texts_at(0, 0), svg.texts_at(0, 2)),
        (vec!["S".into()], vec!["g".into()])
    );
    assert!(
        ["spawn", "water", "row 3", "water and spawn (no cell)"]
            .iter()
            .all(|text| svg.has_text(text))
    );
    assert!(!svg.has_text("unused"));
    let strokes_at = |row, column| {
        let is_there = |path: &str| {
            parts(path)
                .iter()
                .any(|part| is_near(part, svg.middle(row, column)))
        };
        let mut strokes = svg.each("path", |node| {
            Some(node.attribute("stroke")?.to_owned())
                .filter(|_| is_there(node.attribute("d").unwrap()))
        });
        strokes.dedup();
        strokes
    };
    assert_eq!(
        [
            strokes_at(1, 3).len(),
            strokes_at(3, 3).len(),
            strokes_at(0, 6).len()
        ],
        [1, 1, 0]
    );
    assert_ne!(strokes_at(1, 3), strokes_at(3, 3));
    draw(LEVEL, &["--mark", "watr"])
        .0
        .is_refused(&["--mark watr", "did you mean `water`?"]);
}

#[test]
fn by_kind_gives_each_kind_a_ground() {
    let svg = drawn(&format!("{LEVEL}place Lamp at 3,0"), &["--by-kind"], 0);
    let [guard, lamp, neither] =
        [(0, 3), (2, 1), (2, 5)].map(|(row, column)| svg.ground(row, column));
    assert!(guard != lamp && guard != UNCOVERED && lamp != UNCOVERED && neither == UNCOVERED);
    assert!(svg.has_text("covered by Guard") && svg.has_text("covered by Lamp"));
}

#[test]
fn a_large_piece_is_drawn_once_and_a_found_one_gets_a_ring() {
    let svg = drawn(
        &format!("{LEVEL}place Hut at 2,5; cover 3,0 with Lamp on 3,1"),
        &[],
        0,
    );
    assert_eq!(
        svg.placed_texts()
            .iter()
            .filter(|(text, ..)| text == "H")
            .count(),
        2,
        "on the board and in the key"
    );
    let rings = svg.each("circle", |node| {
        (node.attribute("fill")? == "#00b33c")
            .then(|| ["cx", "cy"].map(|key| node.attribute(key).unwrap().parse().unwrap()))
    });
    assert!(rings.len() == 2 && is_near(&rings[0], svg.middle(3, 1)));
}

#[test]
fn a_tip_points_at_any_angle() {
    let svg = drawn(
        "kind A reaches cone 10; grid 3x3; place A at 1,1 facing 200 degrees",
        &[],
        0,
    );
    let tip = &svg.each("path", |node| {
        parts(node.attribute("d")?)
            .pop()
            .filter(|part| part.len() == 6)
    })[0];
    let base = [0, 1].map(|axis| (tip[2 + axis] + tip[4 + axis]) / 2.0);
    assert!(((tip[1] - base[1]).atan2(tip[0] - base[0]).to_degrees() + 160.0).abs() < 1.0);
}

#[test]
fn from_above_each_column_shows_its_cell_of_most_interest() {
    let house = "kind Lamp reaches self; grid 5x9x2 from 100,60,200 as x,y,z
                 wall layer 60 or layer 64 or column 104; place Lamp at 100,61,200; expect 101,62,200 is covered";
    let svg = drawn(house, &["--top", "--mark", "102,63,200"], 1);
    let heights = (100..=104).map(|x| {
        svg.texts_at(200, x)
            .into_iter()
            .find(|text| text.starts_with('6'))
            .unwrap_or_default()
    });
    assert_eq!(heights.collect::<Vec<_>>(), ["61", "62", "63", "65", ""]);
    assert_eq!(
        [100, 103, 104].map(|x| svg.ground(200, x)),
        [COVERED, UNCOVERED, WALL]
    );
    assert!(svg.has_failed(200, 101) && svg.has_text("Coordinates are x, y, z."));
    let layers = drawn(house, &[], 1);
    assert!(
        layers.has_text("layer 61") && !layers.has_text("layer 60") && !layers.has_text("layer 64")
    );
    draw("grid 2x2", &["--top"])
        .0
        .is_refused(&["for a 3D board"]);
}

#[test]
fn a_build_too_large_for_layers_is_drawn_from_above() {
    let (ran, svg) = draw("grid 300x30x30; wall layer 0", &[]);
    ran.exits(0).says(&["drawn from above"]);
    assert_eq!(svg.texts_at(5, 5), ["1"]);
}

#[test]
fn a_failure_in_the_terminal_shows_the_zones_that_it_names() {
    let ran = crate::support::run(&format!("{LEVEL}expect spawn is covered"));
    assert!(
        !ran.exits(1)
            .says(&["[S.]", "zones: S is spawn\n"])
            .stderr
            .contains('~')
    );
}

#[test]
fn wires_hold_each_network_together() {
    let svg = drawn(
        "kind Pole links 3; grid 4x12; place Pole at 0,0 0,2 2,2 0,11",
        &[],
        0,
    );
    let wires = svg.each("path", |node| {
        (node.attribute("stroke")? == "#b8501e").then(|| parts(node.attribute("d").unwrap()))
    });
    assert!(
        wires[0].len() == 2
            && wires[0].iter().all(|wire| is_near(wire, svg.middle(0, 0)))
            && svg.has_text("wire")
    );
}

const REACHED: &str = "#cfe4fa";
const GAP: &str = r#"map """
  ........
  ........
  ........
  ##....##
"""
"#;

#[test]
fn a_failed_walk_is_drawn_with_what_stops_it() {
    let scene = format!("{GAP}expect 2,7 is reachable from 2,0 jumping 2 high 3 across");
    let svg = drawn(&scene, &[], 1);
    assert!(svg.ground(2, 5).ends_with(REACHED));
    assert_eq!(svg.ground(2, 6), UNCOVERED);
    assert!(svg.has_text("falls short"));
    assert!(svg.has_text("The jump would have to be 1 wider (2 high 4 across)."));
    let svg = drawn(
        "grid 1x5; wall 0,2; expect 0,4 is reachable from 0,0",
        &[],
        1,
    );
    assert!(svg.has_text("stops the walk"));
    assert!(svg.has_text("It is stopped by the wall at 0,2."));
}

#[test]
fn a_scenario_takes_its_walks_with_it() {
    let scene = "grid 1x5; wall 0,2; read $n\nscenario \"a\" { expect 0,4 is reachable from 0,0 }";
    let folder = Folder::new().with("a.scene", scene);
    folder.scene_with_input(&["draw", "a.scene", "-o", "a.svg"], "1");
    let svg = Svg(read_to_string(folder.path().join("a.svg")).unwrap());
    assert!(!svg.has_text("reached"));
}

#[test]
fn a_route_is_drawn_with_its_jumps_and_portals() {
    let route = "route from 2,0 to 2,7 jumping 2 high 4 across";
    let marked = drawn(&format!("{GAP}zone best; mark {route} as best"), &[], 0);
    for svg in [marked, drawn(GAP, &["--mark", route], 0)] {
        assert!(svg.has_text("jump or fall"));
        assert!(!svg.has_text("through a portal"));
    }
    let svg = drawn(
        &format!("{GAP}portal from 2,1 to 2,6"),
        &["--mark", route],
        0,
    );
    assert!(svg.has_text("through a portal") && svg.has_text("portal's landing"));
    assert!(!svg.has_text("jump or fall"));
}
