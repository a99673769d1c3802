//! `scene draw`. Pictures are read back with real parsers, and cells are found by the numbers on their rulers.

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
    (ran, Svg(read_to_string(folder.path().join("a.svg")).unwrap_or_default()))
}

#[track_caller]
fn drawn(scene: &str, args: &[&str], code: i32) -> Svg {
    let (ran, svg) = draw(scene, args);
    assert_eq!(ran.exits(code).stdout, "");
    svg
}

/// The numbers of each part of a path.
fn parts(path: &str) -> Vec<Vec<f32>> {
    let numbers =
        |part: &str| part.split(|c: char| c.is_alphabetic() || c == ' ').filter_map(|word| word.parse().ok()).collect();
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
            Some((node.text()?.into(), node.attribute("text-anchor")?.into(), place))
        })
    }

    fn has_text(&self, wanted: &str) -> bool {
        self.placed_texts().iter().any(|(text, ..)| text == wanted)
    }

    /// The middle of a cell of the first layer.
    fn middle(&self, row: i64, column: i64) -> [f32; 2] {
        let texts = self.placed_texts();
        let ruler =
            |number: i64, side| texts.iter().find(|(text, anchor, _)| *text == number.to_string() && anchor == side);
        [ruler(column, "middle").unwrap().2[0], ruler(row, "end").unwrap().2[1] - 4.0]
    }

    fn ground(&self, row: i64, column: i64) -> String {
        let [x, y] = self.middle(row, column);
        let holds =
            |part: &Vec<f32>| (part[0]..part[0] + part[2]).contains(&x) && (part[1]..part[1] + part[3]).contains(&y);
        let fills = self.each("path", |node| {
            node.attribute("shape-rendering")?;
            parts(node.attribute("d")?).iter().any(holds).then(|| node.attribute("fill").unwrap().to_owned())
        });
        fills.concat()
    }

    fn texts_at(&self, row: i64, column: i64) -> Vec<String> {
        let middle = self.middle(row, column);
        self.placed_texts().into_iter().filter(|(.., place)| is_near(place, middle)).map(|(text, ..)| text).collect()
    }

    fn has_failed(&self, row: i64, column: i64) -> bool {
        let marks = self
            .each("path", |node| (node.attribute("stroke")? == FAILED).then(|| parts(node.attribute("d").unwrap())));
        marks.concat().iter().any(|part| is_near(part, self.middle(row, column)))
    }

    /// The way from a cell's middle to the tip of its piece, as steps east and south.
    fn facing(&self, row: i64, column: i64) -> Option<[i32; 2]> {
        let middle = self.middle(row, column);
        let triangles = self.each("path", |node| parts(node.attribute("d")?).pop().filter(|part| part.len() == 6));
        let tip = triangles.into_iter().find(|corners| is_near(&corners[2..], middle))?;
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
    let grounds = [(12, 0), (10, -1), (11, 1), (11, -2)].map(|(row, column)| svg.ground(row, column));
    assert_eq!(grounds, [WALL, COVERED, COVERED, UNCOVERED]);
    assert_eq!(svg.texts_at(10, -2), ["G"]);
    assert_eq!([svg.facing(10, -2), svg.facing(12, 2)], [Some([1, 0]), Some([-1, -1])]);
    assert!(["Guard", "wall", "covered", "uncovered"].iter().all(|text| svg.has_text(text)));
    assert!(!svg.has_text("Glow") && !svg.has_text("failed an expectation"));
}

#[test]
fn a_scenario_is_drawn_as_it_leaves_the_board() {
    let svg = drawn(ROOM, &["--scenario", "Lamp"], 0);
    assert_eq!(
        (svg.ground(11, -2).as_str(), svg.texts_at(12, -2), svg.facing(12, -2)),
        (COVERED, vec!["L".into()], None)
    );
    draw(ROOM, &["--scenario", "lmap"]).0.is_refused(&["did you mean \"lamp\"?"]);
    draw(ROOM, &["--scenario", "attic"]).0.is_refused(&["\"lamp\" or \"broken\""]);
    assert_eq!(drawn(ROOM, &["--scenario", "broken"], 2).0, "");
}

#[test]
fn heat_maps_give_each_cell_its_number() {
    let [counts, levels] = ["--counts", "--levels"].map(|view| drawn(ROOM, &["--scenario", "lamp", view], 0));
    let numbers =
        |svg: &Svg| [(10, 0), (11, -2), (11, -1), (11, 2)].map(|(row, column)| svg.texts_at(row, column).concat());
    assert_eq!([numbers(&counts), numbers(&levels)], [["2", "1", "1", "0"], ["0", "2", "1", "0"]]);
    assert_ne!(levels.ground(11, -2), levels.ground(11, -1));
}

#[test]
fn a_part_is_any_region_that_the_scenario_could_name() {
    let svg = drawn(ROOM, &["--scenario", "lamp", "--in", "near"], 0);
    assert!(svg.has_text("11") && !svg.has_text("10") && !svg.has_text("Guard"));
    draw(ROOM, &["--in", "near"]).0.is_refused(&["near", "<--in>:1:"]);
    draw(ROOM, &["--in", "10,0.."]).0.is_refused(&["<--in>:1:"]);
    draw(ROOM, &["--in", "all; wall all"]).0.is_refused(&["takes one region"]);
    draw(ROOM, &["--in", "Glow"]).0.is_refused(&["nothing to draw"]);
    assert!(drawn("grid 9x9 from -5,-5", &["--in", "-3,-3..-1,-1"], 0).has_text("-2"));
}

#[test]
fn layers_stand_side_by_side() {
    let texts = drawn("grid 4x3x2 from 0,64,0 as x,y,z", &[], 0).placed_texts();
    let [a, b, c] =
        [64, 65, 66].map(|layer| texts.iter().find(|(text, ..)| *text == format!("layer {layer}")).unwrap().2);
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
        [svg.has_failed(0, 1), svg.has_failed(5, 5), svg.has_text("failed an expectation")],
        [false, true, true]
    );
}

#[test]
fn cells_that_no_cover_can_reach_are_marked() {
    let svg = drawn("grid 2x6; kind Lamp reaches square 1; cover all with Lamp on column 0", &[], 1);
    assert_eq!([svg.has_failed(0, 1), svg.has_failed(0, 2)], [false, true]);
}

#[test]
fn scenarios_above_take_their_input_and_leave_no_mark() {
    let scene = "grid 2x2\nscenario \"a\" { read $n; expect no 0,0 }\nscenario \"b\" { read $n; wall $n,$n }";
    let folder = Folder::new().with("a.scene", scene);
    folder.scene_with_input(&["draw", "a.scene", "--scenario", "b", "-o", "a.svg"], "0 1").exits(1);
    let svg = Svg(read_to_string(folder.path().join("a.svg")).unwrap());
    assert_eq!((svg.ground(1, 1).as_str(), svg.has_failed(0, 0)), (WALL, false));
}

#[test]
fn a_vast_board_is_drawn_only_in_part() {
    let scene = "world 1000000000x1000000000; place Torch at 3,3; expect 1,1..5,5 is lit";
    draw(scene, &[]).0.is_refused(&["too large", "`--in 1,1..50,50`"]);
    let svg = drawn(scene, &["--in", "1,1..8,8"], 1);
    assert_eq!([svg.has_failed(1, 1), svg.has_failed(2, 2), svg.has_failed(8, 8)], [true, false, false]);
}

#[test]
fn names_stay_text() {
    let scene = format!("grid 2x2; kind 火把; place 火把 at 0,0\nscenario \"{}\" {{}}", AWKWARD[0]);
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
    let mut reader =
        png::Decoder::new(std::io::Cursor::new(read(folder.path().join("a.PNG")).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let row_bytes = reader.next_frame(&mut pixels).unwrap().line_size;
    let colour = |[x, y]: [f32; 2]| {
        let at = (2.0 * y) as usize * row_bytes + (2.0 * x) as usize * 4;
        format!("#{:02x}{:02x}{:02x}", pixels[at], pixels[at + 1], pixels[at + 2])
    };
    assert_eq!(
        [(12, 0), (10, -1), (11, -2)].map(|(row, column)| colour(svg.middle(row, column))),
        [WALL, COVERED, UNCOVERED]
    );
    let [x, y] = svg.placed_texts()[0].2;
    assert!((0..100).any(|step| colour([x + step as f32 / 2.0, y - 3.0]) == "#1b1f24"), "the title has no ink");
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    let folder = Folder::new().with("a.scene", ROOM);
    folder.scene(&["draw", "a.scene", "-o", "a.scene"]).is_refused(&["`.svg` or `.png`"]);
    folder.scene(&["draw", "a.scene", "-o", "missing/a.svg"]).is_refused(&["no such folder"]);
    draw("scenario \"s\" { grid 2x2 }", &[]).0.is_refused(&["no board", "`--scenario` \"s\""]);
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
    let (folder, readme) = (Folder::new(), read_to_string(format!("{ROOT}/README.md")).unwrap());
    folder.scene(&["draw", &format!("{ROOT}/scenarios/stealth.scene"), "-o", "new.svg"]).prints("");
    let [new, shipped] = [folder.path().join("new.svg"), format!("{ROOT}/docs/stealth.svg").into()];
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
    draw(&["a.scene", "--levels"]).exits(0).says(&["level 0", "--counts"]);
    draw(&["a.scene", "--in", "drak"]).is_refused(&["--in drak", "did you mean `dark`?"]);
    draw(&["a.scene:1"]).is_refused(&["--scenario NAME"]);
}
