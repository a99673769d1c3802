//! What `scene gen` and `scene stress` reach, the sets that `gen --out` writes, and `run --strict`.

use std::collections::BTreeSet;

use crate::support::{Folder, Ran};

fn problem(scene: &str) -> Folder {
    Folder::new().with("a.scene", scene)
}

fn generate(folder: &Folder, flags: &[&str]) -> Ran {
    folder.scene(&[&["gen", "a.scene", "--out", "t"], flags].concat())
}

/// The texts of the files with an ending, in a folder.
fn texts(folder: &Folder, below: &str, ending: &str) -> Vec<String> {
    let entries = folder.path().join(below).read_dir().unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let chosen = paths.filter(|path| path.extension().is_some_and(|own| own == ending));
    chosen
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect()
}

const HELD_DOWN: &str = "read $n in 1..900\nexpect $n * $n < 50\nprint $n % 2";

#[test]
fn gen_says_what_it_reached_and_what_held_a_size_down() {
    generate(&problem(HELD_DOWN), &["--count", "20"])
        .exits(0)
        .shows(&[
            "wrote 7 tests to t; no other input",
            "$n went from 1 to 7, of at most 900; larger ones were held down by `",
            "$n * $n < 50` at line 2",
            "all 7 inputs differ",
            "`1` (4 times) and `0` (3 times)",
        ]);
}

#[test]
fn the_largest_size_is_reached_under_common_conditions() {
    let rising = "let $last = 0; let $falls = 0
        repeat $n { read $a in 1..45; if $a <= $last { let $falls = 1 }; let $last = $a }
        expect $falls = 0";
    let rising_by_range = "let $last = 0; repeat $n { read $a in ($last + 1)..60; let $last = $a }";
    let distinct = "grid 1 x $n from 1,1; zone seen
        repeat $n { read $a in 1..$n; mark 1,$a as seen }; expect count seen = $n";
    let twins = "legend \"a\" zone a; legend \"b\" zone b; grid 2 x $n x $n; read map
        expect all is a or b
        expect count (layer 0 except ((a and a shifted down) or (b and b shifted down))) = 1";
    let one_way = "legend \"S\" zone start; legend \"G\" zone goal; grid $n x $n; read map
        expect count start = 1; expect count goal = 1; expect goal is reachable from start";
    let connected = "grid $n x $n; read map
        expect count parts of open = 1; expect 3 * (count wall) >= $n * $n";
    for condition in [rising, rising_by_range, distinct, twins, one_way, connected] {
        let folder = problem(&format!("read $n in 2..40\n{condition}"));
        let ran = folder.scene(&["gen", "a.scene", "--seed", "5"]);
        assert!(
            ran.exits(0).stdout.starts_with("40\n"),
            "{condition}\n{ran:?}"
        );
    }
}

#[test]
fn a_rare_answer_gets_a_quarter_of_the_tests() {
    let folder = problem(
        "read $a in 1..1000, $b in 1..1000
        if ($a + $b) % 41 = 17 { print \"Yes\" } else { print \"No\" }",
    );
    generate(&folder, &["--count", "10"]).exits(0);
    let answers = texts(&folder, "t", "out");
    assert_eq!(answers.iter().filter(|text| *text == "Yes\n").count(), 3);
    let inputs = texts(&folder, "t", "in");
    assert_eq!(BTreeSet::from_iter(&inputs).len(), 10);
    assert!(inputs.contains(&"1000 1000\n".into()));
}

#[test]
fn a_subtask_adds_only_new_tests() {
    let scene = "let $most = 1000; read $n in 1..$most; print $n";
    let subtask = ["--subtask", "small", "--set", "most=3"];
    let flat = problem(scene);
    generate(&flat, &["--count", "5"]).exits(0);
    generate(&flat, &subtask).exits(0);
    let inputs = texts(&flat, "t", "in");
    assert_eq!(BTreeSet::from_iter(&inputs).len(), inputs.len());
    assert!((1..=3).all(|small| inputs.contains(&format!("{small}\n"))));
    assert!(flat.path().join("t/small-1.out").exists());

    let kattis = problem(scene);
    generate(&kattis, &[&["--layout", "kattis"], &subtask[..]].concat()).exits(0);
    assert_eq!(texts(&kattis, "t/data/secret/small", "ans").len(), 3);
}

#[test]
fn an_unproven_answer_is_no_test() {
    let folder = problem(
        "kind Lamp reaches disc 3; read $n in 45..45; grid $n x $n
        let $lamps = cover all with Lamp within 1 second; print $lamps",
    );
    generate(&folder, &["--count", "1"]).is_refused(&["no test was written", "not proven"]);
    assert!(!folder.path().join("t").exists());
}

const EVERY_FORM: &str = "kind Rook; field height
read $h in 1..3, $w in 1..3; grid $h x $w
read map
read height in 0..9
line { repeat $w { read $kind as kind } }
read $x in -5..5 like \"x=$x, y\"
repeat until \"0 0\" at most 3 { read $a in 0..9, $b in 0..9 }
read grid at most 3x3
read $last in 0..9";
const CLEAN: &str = "1 2\n.#\n3 4\nRook Rook\nx=-1, y\n1 2\n0 0\n#.\n..\n\n7\n";

#[test]
fn strict_takes_only_what_gen_would_write() {
    let folder = problem(EVERY_FORM);
    let validate = |input: &str| folder.scene_with_input(&["run", "a.scene", "--strict"], input);
    validate(CLEAN).prints("");
    generate(&folder, &[]).exits(0);
    for input in texts(&folder, "t", "in") {
        validate(&input).prints("");
    }
    for (clean, untidy) in [
        ("1 2\n.", "1  2\n."),
        ("1 2\n.", "01 2\n."),
        (".#", ". #"),
        ("3 4", "3\n4"),
        ("Rook Rook", "Rook rook"),
        ("-1, y", "-1,  y"),
        ("0 0", "0\t0"),
        ("\n\n", "\n\n\n"),
        ("7\n", "7"),
        ("7\n", "+7\r\n"),
    ] {
        let input = CLEAN.replacen(clean, untidy, 1);
        folder
            .scene_with_input(&["run", "a.scene"], &input)
            .exits(0);
        validate(&input).is_refused(&["not written as `scene gen` would", "<stdin>:"]);
    }
    validate(&format!("\u{FEFF}{CLEAN}")).is_refused(&["byte order mark"]);
}

#[cfg(unix)]
mod with_programs {
    use super::*;

    #[test]
    fn against_keeps_a_test_for_each_wrong_program() {
        let folder = problem("read $a in 1..1000, $b in 1..1000; print $a + $b");
        let wrong = "awk '{ print $1 + $2 + (($1 + $2) % 23 == 20) }'";
        generate(&folder, &["--count", "3", "--against", wrong])
            .exits(0)
            .shows(&["wrote 3 tests", "breaks `awk", "wrong answer"]);
        let mut answers = texts(&folder, "t", "out").into_iter();
        assert!(answers.any(|answer| answer.trim().parse::<u32>().unwrap() % 23 == 20));

        let few = problem("read $a in 1..9; print $a");
        generate(&few, &["--count", "3", "--against", "cat"])
            .exits(1)
            .shows(&["no input was found that breaks `cat`"]);
    }

    #[test]
    fn stress_does_not_just_say_passed_of_small_inputs() {
        let program = ["--", "awk", "{ print $1 % 2 }"];
        let ran = problem(HELD_DOWN)
            .scene(&[&["stress", "a.scene", "--runs", "12"], &program[..]].concat());
        ran.exits(0)
            .shows(&["the inputs stayed small", "at line 2"]);
        assert!(!ran.stdout.contains("passed"));
    }

    #[test]
    fn stress_first_tries_every_tiny_map() {
        let folder = problem("read $h in 1..30, $w in 1..30; grid $h x $w; read map");
        let program = [
            "--",
            "sh",
            "-c",
            "tr -d '\\n' >> tried.in; echo >> tried.in",
        ];
        let flags = ["stress", "a.scene", "--runs", "104"];
        folder.scene(&[&flags, &program[..]].concat()).exits(0);
        let tried = texts(&folder, ".", "in").concat();
        let first: BTreeSet<&str> = tried.lines().take(26).collect();
        assert_eq!(first.len(), 26);
        let sizes = ["1 1", "1 2", "2 1", "2 2"];
        assert!(first.iter().all(|map| sizes.contains(&&map[..3])));
    }

    #[test]
    fn a_counter_example_shows_its_map_and_its_fields() {
        let folder = problem(
            "legend \"X\" wall; legend \"o\" open; legend \"~\" zone water; field depth
            grid 1x3; read map; read depth in 7..7
            expect wall is exactly 0,0; expect water is exactly 0,2; count water",
        );
        let ran = folder.scene(&["stress", "a.scene", "--", "echo", "5"]);
        let (_, board) = ran.exits(1).stdout.split_once("board:").unwrap();
        let board = board.replace(' ', "");
        assert!(
            board.contains("0Xo~\n") && board.contains("depth:\n012\n0#77\n"),
            "{board}"
        );
    }
}
