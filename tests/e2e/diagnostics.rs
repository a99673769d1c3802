//! Every mistake is shown where it is, with the way out.

use crate::support::run;

/// A scene, then what its message must hold.
#[track_caller]
fn refuses(cases: &[(&str, &[&str])]) {
    for (scene, phrases) in cases {
        let ran = run(scene);
        assert_eq!(
            ran.is_refused(phrases).stderr.matches("error:").count(),
            1,
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn a_diagnostic_has_its_place_its_line_a_label_and_help() {
    let expected = "  error: unknown kind `Troch`
   ╭─[case.scene:2:7]
 2 │ place Troch at 3,3
   ·       ──┬──
   ·         ╰── not declared above
   ╰────
  help: did you mean `Torch`?

";
    assert_eq!(
        run("world 5x5\nplace Troch at 3,3\n").exits(2).stderr,
        expected
    );
}

#[test]
fn typos_get_the_near_word() {
    refuses(&[
        ("gird 5x5", &["case.scene:1:1", "did you mean `grid`?"]),
        (
            "kind A reaches sqaure 2",
            &[":1:16", "did you mean `square`?"],
        ),
        ("kind A reachs self", &["did you mean `reaches`?"]),
        (
            "lawn 5x5; place Sunflower at 1,1 facing wset",
            &["did you mean `west`?"],
        ),
        ("lawn 5x5; count safe adn row 1", &["did you mean `and`?"]),
        ("lawn 5x5; count coverd", &["did you mean `covered`?"]),
        ("use minecarft", &["did you mean `minecraft`?"]),
        ("let $size = 1; print $Size", &["did you mean `$size`?"]),
        ("grid 5x5; place Scarecrow at 1,1", &["`use stardew`"]),
        (
            "grid 5x5; count dark",
            &["`use torches` or `use minecraft`"],
        ),
    ]);
}

#[test]
fn common_slips_of_syntax_are_explained() {
    refuses(&[
        ("grid 5,5", &["`5x10`"]),
        ("grid 5x5; ask 1", &["expected `,`"]),
        ("let $n = 2; grid 5x5; ask $n-1,0", &["needs parentheses"]),
        (
            "let $y = 2; grid 5x5x5; ask (1, $y -1, 2)",
            &["starts another cell", "`(1, $y - 1, 2)`"],
        ),
        ("grid 5x5; ask 1.5,2", &["whole number", ":1:15"]),
        (
            "grid 5x5; count covered 2 times",
            &["`>= 2 times`", "`= 2 times`"],
        ),
        ("grid 5x5; print count all - 1", &["parentheses of its own"]),
        ("kind A solid stacks", &["several traits need braces"]),
        ("kind A solid; stacks", &["belongs to no kind"]),
        ("print \"open", &["never closed"]),
        ("print \"a\\tb\"", &["not an escape"]),
        ("print “a”", &["straight double quotes"]),
        ("// note", &["starts with `#`"]),
        ("while 1 { }", &["no `while`"]),
        ("$n = 1", &["`let $n = …`"]),
        ("let n = 1", &["`$n`"]),
        ("map \"\"\" ..", &["must end its line"]),
        ("map \"\"\"\n..", &[":1:5", "never closed"]),
        ("repeat 2 {", &["has no `}`"]),
        ("}", &["closes nothing"]),
        (
            "lawn 5x5; place Sunflower at row 1",
            &["`place KIND on REGION`"],
        ),
        ("grid 5x5; ask empty", &["use `list`"]),
        ("print hello", &["in quotes"]),
        ("print 2 * count all", &["parentheses of its own"]),
        ("let $r = 1; count row $r+1", &["needs parentheses"]),
        (
            "world 2x2; cover all with Torch or Glowstone",
            &["`with A, B`"],
        ),
        (
            "world 2x2; cover all with Torch and Glowstone",
            &["two `cover` statements"],
        ),
        (
            "world 2x2; cover all with Torch exactly 1 times",
            &["at least N"],
        ),
        (
            "world 2x2; cover all exactly 1 times with Torch",
            &["at least N"],
        ),
        (
            "world 2x2; pack all exactly 1 times with Torch",
            &["the form is `pack"],
        ),
        (
            "world 2x2; expect all is not exactly dark",
            &["straight after `is`"],
        ),
        (
            "world 2x2; if no dark { } else if all is not exactly dark { }",
            &["straight after `is`"],
        ),
        (
            "world 2x2; count covered exactly 1 times",
            &["`covered = 1 times`"],
        ),
        (
            "kind A { solid; heavy }",
            &["unknown trait `heavy`", "the traits are reaches, "],
        ),
        (
            "kind A {\n  stack\n}",
            &["unknown trait `stack`", "did you mean `stacks`?"],
        ),
        ("kind A heavy", &["unknown trait `heavy`"]),
        ("kind A { square 2 }", &["`reaches square …`"]),
        ("kind A { solid }; heavy", &["unknown statement `heavy`"]),
        ("world 2x2; remove Torch, Glowstone", &["joined with `or`"]),
        ("place wall at 1,1", &["`wall REGION`"]),
        ("map \"\"\" # room\n..\n\"\"\"", &["must end its line"]),
        ("grid 5x5\u{200B}", &["U+200B"]),
    ]);
}

#[test]
fn all_errors_come_in_one_run_and_cause_no_others() {
    let ran = run(
        "print 1\nlawn 5y5\nkind A reaches dimond 1\nlet $n = (\nplace A at $n,1\nplace B at 1,1\nrepeat x {\n  ask $m,1\n}\ncount safe\n",
    );
    let places: Vec<&str> = ran
        .exits(2)
        .stderr
        .lines()
        .filter_map(|line| line.split_once("case.scene:")?.1.split(':').next())
        .collect();
    assert_eq!(
        (places, ran.stdout.as_str()),
        (vec!["2", "3", "4", "6", "7", "8"], "")
    );
}

#[test]
fn misleading_sentences_are_refused() {
    refuses(&[
        (
            "world 5x5; count covered by Torch or Glowstone",
            &[
                "`covered by Torch, Glowstone`",
                "`(covered by Torch) or Glowstone`",
            ],
        ),
        (
            "world 5x5; count empty and not covered by Torch except Glowstone and row 1",
            &["covered by Glowstone"],
        ),
        (
            "lawn 5x5; count Sunflower and Peashooter",
            &["`Sunflower or Peashooter`"],
        ),
    ]);
    run("world 5x5; count (covered by Torch) or Glowstone; count Torch and Glowstone; count covered by Torch or dark")
        .prints("0\n0\n25\n");
}

#[test]
fn wrong_declarations_are_refused() {
    refuses(&[
        ("kind A\nzone a", &["declared twice", ":2:6", ":1:6"]),
        ("kind Level", &["word of the language"]),
        ("kind A { solid; solid }", &["twice"]),
        ("kind A reaches light 3 or self", &["stands alone"]),
        ("kind A reaches cone 361", &["from 0 to 360"]),
        (
            "let $r = -1\nkind A reaches disc $r",
            &[":2:21", "0 or more"],
        ),
        (
            "kind A reaches pattern \"\"\"\n*@@\n\"\"\"",
            &["only one `@`", ":2:3"],
        ),
        (
            "kind A reaches pattern \"\"\"\n *\n*@*\n\"\"\"",
            &["differ in length"],
        ),
        (
            "use torches; use minecraft; grid 1x1; count Torch",
            &["two packs"],
        ),
        ("repeat 1 { zone z }", &["cannot stand in a loop"]),
        ("repeat 1 { scenario \"a\" { } }", &["top level"]),
        (
            "repeat 1 { let $i = 1 }; print $i",
            &["ended with its block"],
        ),
        ("zone z = all; mark all as z", &["not a marked zone"]),
        ("let $f = 1; use \"a$f\"", &["cannot hold a variable"]),
        ("grid 2x2 from 0,0,0", &["is 2D"]),
    ]);
}

#[test]
fn errors_on_the_board_say_what_is_there() {
    refuses(&[
        (
            "world 5x5\nask 0,3",
            &[":2:5", "no row 0", "1,1 to 5,5", "counts from 1"],
        ),
        (
            "grid 2x9 as x,y\nask 5,1",
            &["no column 5", "(column, row)"],
        ),
        (
            "lawn 5x5\nplace Sunflower at 1,1\nplace Peashooter at 1,1",
            &[":3:21", ":2:1", "Sunflower stands there"],
        ),
        (
            "lawn 5x5\nmap \"\"\"\n..\n.S\n\"\"\"\nwall row 1",
            &["1,1", ":6:1", ":4:1"],
        ),
        (
            "grid 5x5\nfor $i in 3..9 {\n  ask $i,0\n}",
            &[":3:7", "on the turn with 5"],
        ),
        ("zone z = 7,7\ngrid 5x5\ncount z", &[":3:7", ":1:10"]),
        (
            "kind A reaches ray up\ngrid 5x5\nplace A at 0,0",
            &[":3:1", ":1:20", "3D board"],
        ),
        ("grid 2x2x2; for $r,$c in all { }", &["3 numbers"]),
        ("count all", &["no board yet"]),
        (
            "lawn 1x2; map \"\"\"\n.p\n\"\"\"",
            &[":2:2", "did you mean `P`?"],
        ),
        ("print (-9223372036854775807 - 1) / -1", &["overflow"]),
    ]);
}

#[test]
fn an_error_ends_only_its_scenario() {
    let ran = run(
        "grid 1x1\nscenario \"a\" { ask 5,5; print 1 }\nscenario \"b\" { print 2; expect 1 = 2 }\nask 7,7\nprint 3",
    );
    assert_eq!(
        ran.is_refused(&["in scenario \"a\"", "in scenario \"b\"", "7,7"])
            .stdout,
        "2\n"
    );
}

#[test]
fn an_empty_marked_zone_is_warned_of_once() {
    let ran = run("grid 1x1; zone z; repeat 3 { count z }");
    assert_eq!(
        ran.exits(0)
            .stderr
            .matches("warning: the zone `z` has no cells")
            .count(),
        1
    );
}

#[test]
fn columns_count_characters() {
    run("kind 火把; grid 1x1; ask 4,4").is_refused(&["case.scene:1:24]"]);
}

#[test]
fn a_line_break_is_never_a_pieces_character() {
    let ran = run("kind A; legend \"\\n\" A; grid 1x3; place A at 0,1; show");
    assert_eq!(
        ran.exits(0)
            .says(&["a line break cannot be a map's character"])
            .stdout,
        ".A.\n"
    );
}
