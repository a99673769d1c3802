//! Values in parentheses, `if` and `line`. What holds is in tests/scenes/conditions.scene.

use crate::support::{Folder, run};

#[test]
fn mistakes_are_named() {
    for (scene, phrases) in [
        (
            "kind Lamp; if Lamp is all { }",
            &["`Lamp` has no cell", "`no Lamp except all`"][..],
        ),
        (
            "if no wall { kind Lamp }",
            &["`kind` cannot stand in an `if`"],
        ),
        (
            "if no wall { } else { zone here = 0,0 }",
            &["`zone` cannot stand in an `if`"],
        ),
        (
            "line { legend \"x\" wall }",
            &["`legend` cannot stand in a `line`"],
        ),
        ("if no wall { let $inner = 1 }; print $inner", &["$inner"]),
        ("if no wall { }\nelse { }", &[":3:1", "`} else {`"]),
        ("if no wall { }; else { }", &["`} else {`"]),
        ("repeat 2 { } else { }", &["follows no `if`"]),
        ("if no wall { } else { } else { }", &["follows no `if`"]),
        ("if no wall { } else if { }", &["found `{`"]),
        ("if output \"\"\"\n\"\"\" { }", &["only by `expect`"]),
        (
            "kind A; cover all with A else 0",
            &["put `let $n =` before the statement"],
        ),
        ("print 1 + count all", &["`(count dark) + 1`"]),
        ("print abs(count all)", &["parentheses of its own"]),
    ] {
        let ran = run(&format!("grid 3x3\n{scene}"));
        assert_eq!(
            ran.is_refused(phrases).stderr.matches("error:").count(),
            1,
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn a_failed_comparison_gives_each_value_in_it() {
    let ran = run("grid 2x5; wall row 0; expect 100 * (count wall) >= 80 * (count all)");
    ran.exits(1).says(&[
        "is 500, expected at least 800",
        "this is 5\n",
        "this is 10\n",
    ]);
    run("grid 2x2; expect (count all) = 3")
        .exits(1)
        .says(&["counted:"]);
}

#[test]
fn values_within_values_are_limited() {
    let nested = |depth: usize, inner: &str| {
        format!(
            "grid 2x1; count {}{inner}{}",
            "row (count ".repeat(depth),
            ")".repeat(depth)
        )
    };
    run(&nested(64, "0,0")).prints("1\n");
    run(&nested(65, "0,0")).is_refused(&["nesting limit of 64"]);
    let negated = "not ".repeat(600);
    run(&format!(
        "grid 2x1; count {negated}row (count {negated}0,0)"
    ))
    .is_refused(&["depth limit"]);
}

/// A parser that read each parenthesis twice would never end these.
#[test]
fn a_mistake_in_deep_parentheses_is_found() {
    let layers = [
        ("row (count ", ")"),
        ("((count ", "), 0)"),
        ("(0,0 (count ", "),0)"),
        ("row (level at (0, abs((count ", "))))"),
        ("reachable from all moving (square (count ", "))"),
    ];
    for (before, after) in layers {
        let depth = 64 / after.matches(')').count();
        let start = format!("count {}", before.repeat(depth));
        let place = format!(":1:{}", start.len() + 1);
        let closed = format!("{start}?{}", after.repeat(depth));
        run(&closed).is_refused(&[&place, "a region", "found `?`"]);
        run(&start).is_refused(&["a region", "found the end"]);
        run(&format!("{start}all")).is_refused(&["`)`", "found the end"]);
    }
}

#[test]
fn a_line_is_one_answer_and_survives_an_error() {
    let ran = Folder::new().scene(&["run", "--format", "json", "-e", "line { print 1; print 2 }"]);
    ran.shows(&[r#""statement":"line","text":"1 2""#]);
    assert_eq!(
        run("line { print 1; print 2; print 1 / 0 }")
            .exits(2)
            .stdout,
        "1 2\n"
    );
}

#[test]
fn the_formatter_keeps_else_beside_its_brace() {
    let long = "print \"".to_owned() + &"x".repeat(60) + "\"";
    for (untidy, tidy) in [
        (
            "IF no wall{}ELSE  IF(count all)>1{print 1}else{ }",
            "if no wall {} else if (count all) > 1 { print 1 } else {}\n".into(),
        ),
        (
            "if 1=1 { print 1 } else { # two\n\nprint 2 }; print 3",
            "if 1 = 1 {\n  print 1\n} else { # two\n  print 2\n}\nprint 3\n".into(),
        ),
        (
            &format!("if 1 = 1 {{ {long} }} else {{ {long} }}"),
            format!("if 1 = 1 {{\n  {long}\n}} else {{\n  {long}\n}}\n"),
        ),
        (
            "repeat until END at most 3{line{read grid AT MOST 2 x 3 from 1 , 1;read $a like\"$a\"}}",
            "repeat until end at most 3 { line { read grid at most 2x3 from 1,1; read $a like \"$a\" } }\n".into(),
        ),
    ] {
        for text in [untidy, &tidy] {
            Folder::new().scene_with_input(&["fmt", "-"], text).prints(&tidy);
        }
    }
}

#[test]
fn an_expectation_in_an_if_can_be_blessed() {
    let folder = Folder::new().with("a.scene", "grid 2x2\nif no wall { expect count all = 3 }\n");
    folder.scene(&["check", "--bless", "a.scene"]).exits(0);
    assert!(
        std::fs::read_to_string(folder.path().join("a.scene"))
            .unwrap()
            .contains("count all = 4")
    );
}
