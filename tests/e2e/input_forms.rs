//! `read grid`, `like`, `repeat until` and `line`, as they are read and as they are generated.

use crate::generate::inputs;
use crate::support::run_with_input;

#[test]
fn a_grid_takes_the_size_of_its_lines_whatever_ends_them() {
    let scene = "read $n; repeat until end { read grid from 1,1 as x,y; count all; list wall }";
    for input in [
        "1 ..#\n...\n\n#\n",
        "1\r\n\r\n. . #\r\n. . .\r\n  \r\n#",
        "\u{FEFF}1\r..#\r...\r\r#\r\r",
    ] {
        run_with_input(scene, input).prints("6\n3,1\n1\n1,1\n");
    }
    let spaces = "legend \" \" zone floor; repeat until end { read grid; list floor }";
    run_with_input(spaces, " ##\n#\n").prints("0,0\n1,1\n1,2\n");
}

#[test]
fn like_takes_values_from_among_other_text() {
    let scene =
        "kind Wall-nut; read $low, $high in $low..9, $what as kind like \"<$what : $high-$low>\"
                 print \"$what $low $high\"";
    for input in ["<Wall-nut : 5--2>", "\n  < wall-nut:+5- -２>  \r\n"] {
        run_with_input(scene, input).prints("Wall-nut -2 5\n");
    }
    run_with_input(scene, "<Wall-nut : 1-2>").is_refused(&["has 1 where 2..9", ":1:13]"]);
    run_with_input(scene, "<Wall-nut : 1+2>").is_refused(&["expected `-` here", ":1:14]"]);
    run_with_input(scene, "<Nut : 3-2>").is_refused(&["`Nut`, which is not a kind"]);
}

#[test]
fn the_last_words_are_compared_as_text() {
    let scene =
        "repeat until \"0 0\" { read $a, $b; line { print $a; print $b } }; read $c; print $c";
    run_with_input(scene, "0 00\n1 0 0\n0 7").prints("0 0\n1 0\n7\n");
}

#[test]
fn wrong_input_and_wrong_forms_are_refused() {
    for (scene, input, phrase) in [
        ("repeat until end { print 1 }", "1", "has read nothing"),
        ("repeat until \"0 0\" { read $a }", "1 0", "`0 0` to end it"),
        ("repeat until \" \" { read $a }", "1", "no word"),
        (
            "repeat until end at most 2 { read $a }",
            "1 2 3",
            "goes on after 2 turns",
        ),
        ("read grid at most 2x3 as x,y", "...\n...\n", "it is 3 x 2"),
        ("read grid", "\n\n", "needs a grid"),
        ("read grid", "...\n..\n", "differ in length"),
        ("read grid", ".?\n", "`?` has no meaning"),
        ("read grid from 1,1,1", ".", "2D board"),
        ("read grid from 1,1 from 0,0", ".", "repeats an option"),
        ("read $x like \"x=$x\"", "x=1 2", "the end of the line"),
        (
            "read $x like \"x=$x\"",
            "x=99999999999999999999",
            "overflow",
        ),
        ("read $x, $y like \"x=$x\"", "x=1", "no place for `$y`"),
        ("read $x like \"$x $x\"", "1 1", "twice"),
        (
            "let $y = 1; read $x like \"$x $y\"",
            "1 1",
            "not a variable of this `read`",
        ),
        (
            "kind A; read $k as kind, $x like \"$k$x\"",
            "A1",
            "directly follows",
        ),
    ] {
        run_with_input(scene, input).is_refused(&["case.scene:1:", phrase]);
    }
}

#[test]
fn a_line_is_generated_as_one() {
    let matrix = "read $h in 1..4, $w in 0..4; repeat $h { line { repeat $w { read $x in 0..9; expect $x != 5 } } }";
    for input in inputs(matrix, 10) {
        let rows: Vec<Vec<usize>> = input
            .lines()
            .map(|line| {
                line.split_terminator(' ')
                    .map(|word| word.parse().unwrap())
                    .collect()
            })
            .collect();
        assert_eq!(
            rows[1..].iter().map(Vec::len).collect::<Vec<_>>(),
            vec![rows[0][1]; rows[0][0]],
            "{input}"
        );
    }
}

#[test]
fn generated_grids_and_turns_keep_to_their_limits() {
    let largest = |scene: &str| inputs(scene, 6).swap_remove(4);
    let rows = |input: String| input.lines().map(str::len).collect::<Vec<_>>();
    assert_eq!(rows(largest("read grid; count wall")), [20; 20]);
    assert_eq!(
        rows(largest(
            "repeat until end at most 2 { read grid as x,y at most 3x1; count wall }"
        )),
        [3, 0, 3]
    );
    let pairs = largest("repeat until \"0 0\" { read $a in 0..1, $b in 0..1 }");
    assert_eq!(pairs.lines().position(|line| line == "0 0"), Some(20));
    let forms = largest(
        "kind A; repeat until end { read $k as kind, $x in -9..9, $y in 0..9 like \"$k: p=$x$y\" }",
    );
    assert_eq!(
        forms
            .lines()
            .filter(|line| line.starts_with("A: p="))
            .count(),
        20
    );
}

#[test]
fn a_generated_map_has_whole_pieces() {
    let maps = inputs(
        "kind Hut size 3 by 2; legend \"H\" Hut; read grid; count pieces on all",
        10,
    )
    .concat();
    assert!(maps.matches("HHH").count() > 20, "{maps}");
}

#[test]
fn what_an_if_reads_is_drawn_again_within_its_turn() {
    let scene = "kind A; grid 1x30; repeat 30 { read $what in 1..1; if $what = 1 { read $c in 0..29; place A at 0,$c } }";
    assert_eq!(inputs(scene, 1)[0].lines().count(), 60);
}

#[cfg(unix)]
#[test]
fn stress_shrinks_the_turns_and_the_grid() {
    let folder =
        crate::support::Folder::new().with("a.scene", "repeat until end { read grid; count wall }");
    let counts_rows =
        "BEGIN { RS = \"\" } { n = 0; for (i = 1; i <= NF; i++) n += $i ~ /#/; print n }";
    folder
        .scene(&[
            "stress",
            "a.scene",
            "--seed",
            "5",
            "--save",
            "small.in",
            "--",
            "awk",
            counts_rows,
        ])
        .exits(1);
    assert_eq!(
        std::fs::read_to_string(folder.path().join("small.in")).unwrap(),
        "##\n"
    );
}

#[cfg(unix)]
#[test]
fn comparing_lines_forgives_only_their_ends() {
    let folder =
        crate::support::Folder::new().with("a.scene", "read $n in 1..1; print \"1 2\"; print 3");
    for (output, code) in [
        ("1 2 \\r\\n3", 0),
        ("1  2\\n3\\n", 1),
        (" 1 2\\n3\\n", 1),
        ("1 2 3\\n", 1),
        ("1 2\\n\\n3\\n", 1),
    ] {
        folder
            .scene(&[
                "stress",
                "a.scene",
                "--runs",
                "1",
                "--compare",
                "lines",
                "--",
                "printf",
                output,
            ])
            .exits(code);
    }
}
