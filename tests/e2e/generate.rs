//! `scene gen`.

use std::collections::BTreeSet;

use crate::support::{Folder, Ran, run_with_input};

const LAWN: &str = include_str!("../../scenarios/lawn-judge.scene");
const LARGEST: &str = "5";

fn generate(scene: &str, args: &[&str]) -> Ran {
    Folder::new()
        .with("case.scene", scene)
        .scene(&[&["gen", "case.scene"], args].concat())
}

fn read(folder: &Folder, name: &str) -> String {
    std::fs::read_to_string(folder.path().join(name)).unwrap()
}

/// The inputs of the first seeds, each checked against `scene run`.
pub fn inputs(scene: &str, count: usize) -> Vec<String> {
    let folder = Folder::new().with("case.scene", scene);
    folder
        .scene(&[
            "gen",
            "case.scene",
            "--count",
            &count.to_string(),
            "--out",
            "a/b",
        ])
        .exits(0);
    let checked = |number| {
        let input = read(&folder, &format!("a/b/{number}.in"));
        assert_eq!(
            run_with_input(scene, &input).exits(0).stdout,
            read(&folder, &format!("a/b/{number}.out"))
        );
        input
    };
    (1..=count).map(checked).collect()
}

#[test]
fn tests_are_valid_and_reach_the_extremes() {
    let inputs = inputs(LAWN, 10);
    assert_eq!(inputs[2], "1 1\n0 0\n");
    assert!(inputs[4].starts_with("10 10\n100 100\n"), "{}", inputs[4]);
    let words = inputs.iter().flat_map(|input| input.split_whitespace());
    let kinds: BTreeSet<&str> = words.filter(|word| word.parse::<i64>().is_err()).collect();
    assert_eq!(
        Vec::from_iter(kinds),
        ["Gloom-shroom", "Peashooter", "Puff-shroom", "Sunflower"]
    );
}

#[test]
fn a_seed_gives_the_same_input_on_every_machine() {
    let scene = "use lawn; read $n in 1..1000, $k in 2..3; grid 2x4; read map; grid $n x 3 from 1,1
                 repeat $k { read $kind as kind, $r in 1..$n, $c in 1..3; place $kind at $r,$c }";
    let made: Vec<String> = inputs(scene, 10)
        .iter()
        .map(|input| input.trim_end().replace('\n', "/"))
        .collect();
    let expected = [
        "6 2/SPFG/...#/Peashooter 3 1/Gloom-shroom 4 2",
        "6 3/PPPP/PPPP/Peashooter 6 3/Gloom-shroom 6 1/Gloom-shroom 5 3",
        "1 2/..../..../Peashooter 1 2/Puff-shroom 1 1",
        "893 3/S#PG/...F/Sunflower 432 2/Sunflower 475 1/Gloom-shroom 553 2",
        "1000 3/SGGS/GSSS/Gloom-shroom 115 1/Peashooter 195 3/Sunflower 709 2",
        "997 2/GGGG/GGGG/Puff-shroom 10 3/Gloom-shroom 120 3",
        "1 3/SPP#/S..S/Puff-shroom 1 3/Peashooter 1 2/Peashooter 1 1",
        "1000 2/FGPP/GFPP/Gloom-shroom 4 1/Gloom-shroom 14 2",
        "7 2/P#P./P.F#/Sunflower 7 1/Gloom-shroom 7 3",
        "1 3/F.../G.../Sunflower 1 3/Peashooter 1 2/Puff-shroom 1 1",
    ];
    assert_eq!(made, expected);
    generate(scene, &["--seed", "4"]).prints(&(made[3].replace('/', "\n") + "\n"));
}

#[test]
fn a_large_board_is_filled_within_the_work_limit() {
    let scene = "kind Rook; read $n in 1..100, $k in 0..($n * $n); grid $n x $n from 1,1
                 repeat $k { read $r in 1..$n, $c in 1..$n; place Rook at $r,$c }";
    let ran = generate(scene, &["--seed", LARGEST]);
    assert!(ran.exits(0).stdout.starts_with("100 10000\n"));
    assert_eq!(
        ran.stdout.lines().skip(1).collect::<BTreeSet<_>>().len(),
        10_000
    );
}

#[test]
fn a_count_that_the_board_cannot_hold_is_lowered_to_fill_it() {
    let scene = "kind Rook; read $n in 1..4, $k in 0..1000; grid $n x $n from 1,1
                 repeat $k { read $r in 1..$n, $c in 1..$n; place Rook at $r,$c }";
    assert!(inputs(scene, 6)[4].starts_with("4 16\n"));
}

#[test]
fn a_failed_expectation_takes_back_the_pieces_walls_and_sums_of_its_turn() {
    let body = "let $sum = 0
        repeat $k {
          read $r in 1..$n, $c in 1..$n
          let $sum = $sum + 1; remove 0,0; place Rook at $r,$c; wall $r,0; print $sum
          expect no Rook and covered
        }
        expect $sum = $k; expect count wall = $k";
    let head = "kind Rook reaches ray north south east west
                read $n in 1..12, $k in 0..$n; grid ($n + 1) x ($n + 1); place Rook at 0,0";
    for scene in [
        format!("{head}\n{body}"),
        format!(
            "{head}\nscenario \"s\" {{ {body} }}\nexpect occupied is exactly 0,0; expect no wall"
        ),
    ] {
        assert!(inputs(&scene, 5)[4].starts_with("12 12\n"));
    }
}

#[test]
fn a_condition_on_the_whole_input_is_met_with_large_values_too() {
    let inputs = inputs(
        "read $a in 1..1000000, $b in 1..1000000; expect $a * $b <= 1000000; print $a * $b",
        5,
    );
    let product: i64 = inputs[4]
        .split_whitespace()
        .map(|word| word.parse::<i64>().unwrap())
        .product();
    assert!(product > 10_000, "{product}");
}

#[test]
fn maps_use_one_character_for_each_meaning() {
    let marks = |legends: &str| {
        let inputs = inputs(
            &format!("kind Mine; {legends}; grid 4x4; read map; count occupied"),
            10,
        )
        .concat();
        String::from_iter(
            inputs
                .chars()
                .filter(|&mark| mark != '\n')
                .collect::<BTreeSet<_>>(),
        )
    };
    assert_eq!(marks("legend \"M\" Mine"), "#.M");
    assert_eq!(
        marks("legend \"*\" Mine; legend \"?\" open; legend \"墙\" wall"),
        "*?墙"
    );
}

#[test]
fn each_of_several_maps_meets_its_own_condition() {
    let scene = "legend \"S\" zone start; read $tests in 1..30
                 repeat $tests { read $h in 1..5, $w in 1..5; grid $h x $w; read map; expect count start = 1 }";
    let largest = &inputs(scene, 5)[4];
    assert!(largest.starts_with("30\n5 5\n"));
    assert_eq!(largest.matches('S').count(), 30);
}

#[test]
fn sizes_that_pass_a_limit_are_lowered() {
    let scene = "read $n in 1..1000000000; repeat ($n / 1000 * 1000000000) { let $x = 1 }";
    let largest: i64 = generate(scene, &["--seed", LARGEST])
        .exits(0)
        .stdout
        .trim()
        .parse()
        .unwrap();
    assert!((10..1000).contains(&largest), "{largest}");
    generate(
        "read $n in 20000000..30000000; repeat $n { read $x in 0..1 }",
        &[],
    )
    .is_refused(&["10,000,000 values"]);
}

#[test]
fn the_widest_range_works() {
    let inputs = inputs(
        "read $x in (-9223372036854775807 - 1)..9223372036854775807; print $x",
        10,
    );
    for end in [i64::MIN, i64::MAX] {
        assert!(inputs.contains(&format!("{end}\n")));
    }
}

#[test]
fn nothing_is_overwritten_without_force() {
    let folder = Folder::new()
        .with("case.scene", LAWN)
        .with("t/2.out", "mine");
    folder
        .scene(&["gen", "case.scene", "--out", "t"])
        .is_refused(&["2.out exists", "--force"]);
    assert_eq!(
        (
            read(&folder, "t/2.out").as_str(),
            folder.path().join("t/1.in").exists()
        ),
        ("mine", false)
    );
    folder
        .scene(&["gen", "case.scene", "--out", "t", "--force"])
        .exits(0)
        .shows(&["wrote 10 tests to t\n"]);
    assert_ne!(read(&folder, "t/2.out"), "mine");
    folder
        .scene(&["gen", "case.scene", "--out", "case.scene"])
        .is_refused(&["cannot make the folder"]);
    folder
        .scene(&["gen", "case.scene", "--count", "2"])
        .is_refused(&["--out"]);
}

#[test]
fn a_scene_that_cannot_give_an_input_says_why() {
    generate("read $n in 0..0\nrepeat $n { read $x }", &[])
        .is_refused(&["case.scene:2:18", "`read $x in 1..100`"]);
    generate("read $k as kind", &[]).is_refused(&["case.scene:1:6", "no kind"]);
    generate("print 1", &[]).is_refused(&["no `read`"]);
    generate("read $n in 1..5; print $m", &[]).is_refused(&["unknown variable"]);
    generate("read $n in 1..5\nexpect $n > 5", &[])
        .is_refused(&["no valid input", "case.scene:2:8"]);
    generate("read $n in 1..5, $m in 9..$n", &[]).is_refused(&["no valid input", "is empty"]);
    generate(
        "lawn 1x1; repeat 2 { read $r in 0..0; place Sunflower at $r,0 }",
        &[],
    )
    .is_refused(&["no valid input", "the cell is taken"]);
}

#[test]
fn what_is_left_out_is_told_once() {
    let slip =
        "read $n in 1..9; lawn $n x $n\nrepeat 1 { read $r in 1..$n; place Sunflower at $r,0 }";
    let ran = generate(slip, &["--out", "t"]);
    assert_eq!(
        ran.exits(0)
            .says(&["off the board", "case.scene:2:"])
            .stderr
            .matches("warning:")
            .count(),
        1
    );
    generate(
        "read $n in 1..1000000000; print $n * $n * $n",
        &["--seed", LARGEST],
    )
    .exits(0)
    .says(&["overflow"]);
    let vast = "read $n in 1..1000000000; repeat ($n / 1000 * 1000000000) { read $x in 0..1 }";
    generate(vast, &["--seed", LARGEST])
        .exits(0)
        .says(&["were lowered", "10,000,000 values"]);
    assert_eq!(generate(LAWN, &["--out", "t"]).exits(0).stderr, "");
}

#[test]
fn the_scenes_own_warnings_are_passed_on() {
    let ran = generate(
        "read $n in 1..9; grid $n x 1; zone gate\ncount gate",
        &["--out", "t", "--seed", "7"],
    );
    assert_eq!(
        ran.exits(0)
            .says(&["has no cells", "case.scene:2:7", "seed 7"])
            .stderr
            .matches("warning:")
            .count(),
        1
    );
}

#[test]
fn tests_that_are_left_from_before_are_told_of() {
    let folder = Folder::new().with("case.scene", LAWN).with("t/3.in", "");
    folder
        .scene(&["gen", "case.scene", "--out", "t", "--count", "2"])
        .exits(0)
        .says(&["3.in and any later"]);
}

#[test]
fn a_kind_may_be_of_a_pack_that_comes_after_its_read() {
    let body = "read $n in 1..5, $k as kind; lawn $n x $n; kind Later; place $k at 0,0; ask 0,0";
    for scene in [body.to_owned(), format!("scenario \"s\" {{ {body} }}")] {
        run_with_input(&scene, "2 sunflower").prints("Hello, Sunflower!\n");
        run_with_input(&scene, "2 Later").is_refused(&["not a kind"]);
        assert!(inputs(&scene, 10).concat().contains("Peashooter"));
    }
}
