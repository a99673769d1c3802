//! Each limit gives a located refusal that names it, and what lies just within works.

use crate::support::{Folder, run};

const VAST: &str = "grid 1_000_000_000 x 1_000_000_000\n";

#[test]
fn boards() {
    run("grid 3_000_000_000 x 3_000_000_000 from -9223372036854775808, 9223372033854775808; count all")
        .prints("9000000000000000000\n");
    run("grid 3_000_000_001 x 1").is_refused(&[":1:6", "limit of 3,000,000,000"]);
    run("grid 3_000_000 x 3_000_000 x 3_000_000").is_refused(&["limit of 9 × 10¹⁸"]);
    run("grid 2x2 from 9223372036854775807,0").is_refused(&["64-bit"]);
    run("grid 0x2").is_refused(&["1 or more"]);
}

#[test]
fn nesting() {
    let parentheses = |depth: usize| format!("print {}1{}", "(".repeat(depth), ")".repeat(depth));
    run(&parentheses(64)).prints("1\n");
    run(&parentheses(65)).is_refused(&[":1:71", "nesting limit of 64"]);
    run(&parentheses(100_000)).is_refused(&["nesting limit of 64"]);
    let blocks =
        |depth: usize| format!("{}print 1{}", "repeat 1 {".repeat(depth), "}".repeat(depth));
    run(&blocks(64)).prints("1\n");
    run(&blocks(5000)).is_refused(&["nesting limit of 64"]);
    let folder = (0..70).fold(Folder::new(), |folder, n| {
        folder.with(&format!("{n}.scene"), format!("use \"{}.scene\"", n + 1))
    });
    folder
        .scene(&["run", "0.scene"])
        .is_refused(&["64.scene:1:5", "nesting limit of 64"]);
}

#[test]
fn depth() {
    run(&format!("grid 2x2; count {}0,0", "not ".repeat(1000))).prints("1\n");
    for deep in [
        format!("count {}0,0", "not ".repeat(1001)),
        format!("print {}1", "- ".repeat(5000)),
        format!("kind A reaches self{}", " shifted east".repeat(1001)),
    ] {
        run(&deep).is_refused(&["depth limit of 1,000"]);
    }
    let doubled = |times: usize| {
        format!(
            "grid 1x2000; zone a = 0,0\n{}count a",
            "zone a = a or a shifted east\n".repeat(times)
        )
    };
    run(&doubled(500)).prints("501\n");
    run(&doubled(501)).is_refused(&[":502:", "depth limit of 1,000"]);
    let chain: Vec<String> = (0..5000).map(|column| format!("0,{column}")).collect();
    run(&format!(
        "grid 1x5000; count {}; print 0{}",
        chain.join(" or "),
        " + 1".repeat(5000)
    ))
    .prints("5000\n5000\n");
}

#[test]
fn vast_answers() {
    run(&format!("{VAST}list all")).is_refused(&[":2:1", "limit of 10,000,000 cells"]);
    run(&format!("{VAST}show")).is_refused(&["limit of 10,000,000 cells", "show in"]);
    run(&format!("{VAST}kind A; place A on all")).is_refused(&["limit of 50,000,000 pieces"]);
}

#[test]
fn work() {
    run("repeat 1_000_000_000_000 { }").is_refused(&[":1:1", "work limit", "--no-limit"]);
    run(&format!("{VAST}for $r,$c in all {{ }}")).is_refused(&["work limit"]);
    run(&format!(
        "{VAST}kind A reaches disc 400_000_000
        for $i in 1..200 {{ place A at 500_000_000,$i }}; count covered"
    ))
    .is_refused(&["work limit", "too many rows"]);
    let ran = run("scenario \"a\" { repeat 1_000_000_000_000 { } }\nscenario \"b\" { print 1 }");
    assert_eq!(ran.is_refused(&["work limit"]).stdout, "1\n");
}

#[test]
fn each_scenario_and_the_top_level_have_a_work_limit_of_their_own() {
    // A cone is priced high but is quick to make, and the last loop is refused unless nearly a
    // whole limit is left.
    let spend = "repeat 4000 { remove all; place A at 0,0 reaching cone 10 }";
    let needs_all = "for $i in 0..307_000_000 { let $x = 1 / 0 }";
    let run = |text: String| run(&format!("grid 1x1; kind A\n{text}"));
    run(format!("{spend}\n{needs_all}")).is_refused(&["work limit"]);
    for apart in [
        format!("scenario \"a\" {{ {spend} }}\nscenario \"b\" {{ {needs_all} }}"),
        format!("{spend}\nscenario \"b\" {{ {needs_all} }}"),
        format!("scenario \"a\" {{ {spend} }}\n{needs_all}"),
    ] {
        run(apart).is_refused(&["division by zero"]);
    }
}

#[test]
fn memory() {
    // The search is quick, since it follows one tunnel, but its bitmap must hold all that the steps
    // could reach.
    let tunnel = "grid 5000x5000x5000; wall all; open 2500,2500,0..2500,2500,4999; kind A";
    let spread = |steps: u32| {
        run(&format!(
            "{tunnel}; place A at 2500,2500,2500 reaching spread {steps}; count covered"
        ))
    };
    spread(60).prints("121\n");
    spread(2000).is_refused(&["memory limit", "`spread` or `light`", "--no-limit"]);
}

#[test]
fn failures_and_errors_are_counted_past_those_shown() {
    let ran = run("for $i in 1..5000 { expect $i = 0 }");
    assert_eq!(
        ran.exits(1)
            .says(&["failed 4,980 more times"])
            .stderr
            .matches("failed:")
            .count(),
        21
    );
    run(&"expect 1 = 0\n".repeat(1100))
        .exits(1)
        .says(&["100 more failures"]);
    run(&"oops\n".repeat(1100)).is_refused(&["limit of 1,000 errors"]);
}

#[test]
fn an_error_far_along_a_line_is_shown_in_a_short_excerpt() {
    let ran = run(&format!("{}oops", " ".repeat(399_999)));
    assert!(ran.is_refused(&[":1:400000]"]).stderr.len() < 2000);
}

#[test]
fn control_characters_are_not_passed_to_the_terminal() {
    for scene in [
        "kind A\u{1b}[2J",
        "scenario \"\u{1b}[2J\" { expect 1 = 2 }",
        "print \"\u{1b}[2J\"; expect output \"\"\"\n\"\"\"",
    ] {
        let ran = run(scene);
        assert!(!ran.says(&["␛[2J"]).stderr.contains('\u{1b}'));
    }
}
