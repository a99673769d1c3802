//! Definitions and their calls: their mistakes, their reports and their limits.

use crate::support::{Folder, run, run_with_input};

const NEAR: &str = "grid 5x5\nzone near(place, $n) = within $n steps of place\n";

fn refuses(cases: &[(&str, &[&str])]) {
    for (scene, phrases) in cases {
        let ran = run(&format!("{NEAR}{scene}"));
        ran.is_refused(phrases);
        assert_eq!(
            ran.stderr.matches("error").count(),
            1,
            "{scene}\n{}",
            ran.stderr
        );
    }
}

#[test]
fn a_wrong_call_says_how_to_write_it() {
    refuses(&[
        (
            "count near(1,1, 2)",
            &[":3:7", "takes 2 arguments, but this has 3", "`(3,4)`"],
        ),
        ("count near", &[":3:7", "`near(place, $n)`"]),
        ("count near (wall, 2)", &[":3:12", "no space before"]),
        (
            "count near(wall, wall)",
            &[":3:18", "needs a number for `$n`", "`count wall`"],
        ),
        ("let $n = 1; count near(wall, n)", &["did you mean `$n`?"]),
        ("count near(3, 4)", &[":3:12", "needs a region for `place`"]),
        (
            "let $n = 1; count near($n, 4)",
            &["needs a region for `place`"],
        ),
        ("count near(wall, 1 +)", &[":3:21"]),
        ("zone plain = all; count plain(1)", &["takes no arguments"]),
        ("rule tidy { }\ntidy", &[":4:1", "`tidy()`"]),
        (
            "rule tidy { }\ntidi()",
            &["unknown rule `tidi`", "did you mean `tidy`?"],
        ),
        ("near(all, 1)", &["`near` is a zone, not a rule"]),
        (
            "shape ring = square 1; count ring",
            &["is a shape, not a region", "`reaches ring`"],
        ),
        (
            "way hero = moving self; count reachable from 0,0 hero",
            &["`by hero`"],
        ),
        ("rule r(n) { print $n }", &["write the parameter as `$n`"]),
        (
            "field height; count near(wall, height)",
            &["this is a formula", "`(max of height)`"],
        ),
        ("field f($n) = $n; show f", &["takes 1 argument", "`f($n)`"]),
        ("kind K reaches sqare 2", &["did you mean `square`?"]),
        ("kind K reaches sigt", &["did you mean `sight`?"]),
        (
            "count reachable from 0,0 by hero",
            &["unknown way `hero`", "`way hero = …`"],
        ),
    ]);
}

#[test]
fn a_wrong_definition_is_refused_once() {
    refuses(&[
        (
            "rule again { again() }",
            &[":3:14", "its own definition", "`repeat"],
        ),
        (
            "kind Hub reaches ring\nshape ring = self",
            &[":3:18", "declared only here"],
        ),
        ("shape near = self", &["declared twice", "as a zone"]),
        ("shape square = self", &["begins a shape"]),
        ("rule print($n) { }", &["begins a statement"]),
        ("rule else { }", &["begins a statement"]),
        ("zone abs(a) = a", &["begins a number"]),
        ("zone both(a, A) = a", &["two parameters"]),
        ("zone inside(wall) = all", &["a word of the language"]),
        (
            "repeat 2 { way w = moving self }",
            &["`way` cannot stand in a loop"],
        ),
        (
            "rule r { zone z = all }",
            &["`zone` cannot stand in a rule"],
        ),
        (
            "rule r { if no wall { read $n } }",
            &["a rule cannot read input"],
        ),
        (
            "rule r { repeat until end { } }",
            &["a rule cannot read input"],
        ),
        ("rule r(place) { mark all as place }", &["only cells"]),
        (
            "zone z(thing) = covered by thing",
            &["is a parameter, not a kind"],
        ),
        ("mark all as near", &["not a marked zone"]),
        (
            "shape glow = light 3; shape same = glow; kind K reaches same or self",
            &["`light` stands alone"],
        ),
        (
            "shape flood = spread 3; way w = moving flood",
            &["cannot be a walk's move"],
        ),
        (
            "way w = moving self; count reachable from 0,0 by w moving self",
            &["repeats an option"],
        ),
        (
            "way w = opening 1,1 with 0,1; count within 2 steps of 0,0 by w",
            &["only for `reachable from`"],
        ),
        ("rule r(a b) { count a }\nr(all, all)", &[":3:10"]),
        ("zone z(a) = a or\ncount z(all)", &[":3:17"]),
    ]);
}

#[test]
fn a_failure_gives_its_calls_and_loops() {
    let scene = "grid 3x40\nwall 1,37\n\
                 rule clear(spot, $n) { for $k in 5..5 { expect no spot and wall } }\n\
                 rule sweep { for $r,$c in row 1 { clear(($r, $c), 4700 + 11) } }\n\
                 sweep()";
    run(scene).exits(1).says(&[
        ":3:51",
        "spot = (1,37), $n = 4711",
        "on the turn with 1,37",
        "on the turn with 5",
        "sweep()",
    ]);
}

#[test]
fn an_error_gives_its_calls() {
    run("zone stripe($n) = column (6 / $n)\ngrid 9x9\ncount stripe(2 - 2)").is_refused(&[
        ":3:7",
        "division by zero",
        "called here with $n = 0",
    ]);
    run("rule at($n) { ask $n,0 }\ngrid 2x2\nfor $i in 0..3 { at($i * 7) }").is_refused(&[
        ":1:19",
        "called here with $n = 7",
        "on the turn with 1",
    ]);
}

#[test]
fn a_failure_gives_its_place_in_the_input() {
    let grids = format!("{}...\n.#.\n\n...\n", "...\n\n".repeat(28));
    run_with_input("repeat until end { read grid; expect no wall }", grids)
        .exits(1)
        .says(&[":57:1", "the grid begins here"]);
    run_with_input("repeat 3 { read $n; expect $n < 9 }", "1\n20\n3\n")
        .exits(1)
        .says(&[":2:1", "read up to here"]);
}

#[test]
fn why_gives_the_calls_that_placed_a_piece() {
    let scene = "kind Lamp reaches all\nrule put($c) { place Lamp at 0,$c }\nrule pair { put(1) }\n\
                 grid 1x3\nput(0)\npair()\nwhy 0,2";
    run(scene).prints(
        "0,2 is covered by 2 pieces:\n  Lamp at 0,0, placed on line 2, called from line 5\n  \
         Lamp at 0,1, placed on line 2, called from line 3, called from line 6\n",
    );
    run(&format!("{scene}\nplace Lamp at 0,1")).is_refused(&["by this call", "pair()"]);
}

#[test]
fn a_walk_explains_itself_through_definitions() {
    let board = "grid 3x5; zone spawn = 0,0; zone lava = column 2\n";
    let named = "way careful(danger) = avoiding danger\n\
                 zone explored(start) = reachable from start by careful(lava)\n\
                 expect 0,4 is explored(spawn)";
    run(&format!("{board}{named}"))
        .exits(1)
        .says(&["The walk from `spawn` reaches 6 cells", "stopped by `lava`"]);
}

#[test]
fn a_named_shape_that_turns_shows_its_facing() {
    run("shape beam = ray ahead; kind Eye reaches beam; grid 1x2; place Eye at 0,0; why 0,1")
        .shows(&["Eye at 0,0 facing east"]);
}

#[test]
fn arguments_are_worked_out_once_however_often_they_stand() {
    let nested = format!("{}0,0{}", "grown((".repeat(30), "))".repeat(30));
    run(&format!(
        "grid 1x99\nzone grown(a) = a or a shifted east or (a and a)\ncount {nested}"
    ))
    .prints("31\n");
}

#[test]
fn calls_that_multiply_count_against_the_work_limit() {
    // The loop is refused unless nearly the whole limit is left, so no test has to use it all up.
    let needs_all = "for $i in 0..307_000_000 { let $x = 1 / 0 }";
    for (first, next, last, doublings) in [
        ("rule r { }", "rule r { r(); r() }", "r()", 20),
        (
            "zone z(a) = a",
            "zone z(a) = z(a) or z(not a)",
            "let $n = count z(wall)",
            15,
        ),
        (
            "shape s = self",
            "shape s = s or s shifted east",
            "kind K reaches s; place K at 0,0",
            17,
        ),
    ] {
        let doubled = |times| {
            let definitions = format!("{next}\n").repeat(times);
            run(&format!(
                "grid 3x3\n{first}\n{definitions}{last}\n{needs_all}"
            ))
        };
        doubled(3).is_refused(&["division by zero"]);
        doubled(doublings).is_refused(&["limit"]);
    }
}

#[test]
fn calls_are_held_to_the_depth_limit() {
    for (first, next, last) in [
        ("rule r { print 9 }", "rule r { r() }", "r()"),
        ("zone z(a) = a", "zone z(a) = z(a)", "count z(all)"),
        (
            "way w = moving square 1",
            "way w = by w",
            "count reachable from 0,0 by w",
        ),
    ] {
        let chain = |length| {
            format!(
                "grid 3x3\n{first}\n{}{last}",
                format!("{next}\n").repeat(length)
            )
        };
        run(&chain(400)).prints("9\n");
        run(&chain(1100)).is_refused(&["depth limit"]);
    }
}

#[test]
fn a_second_use_is_refused_unless_the_file_only_declares() {
    let folder = Folder::new()
        .with("checks.scene", "expect no wall\n")
        .with("outer.scene", "kind K\nuse \"checks.scene\"\n")
        .with(
            "rules.scene",
            "let $n = 1\nuse lawn\nzone z\nkind J { solid }\nrule r { expect no wall }\n",
        );
    let run = |scene: &str| folder.scene(&["run", "-e", &format!("grid 1x1; {scene}")]);
    run("use \"rules.scene\"; use \"rules.scene\"; r()").prints("");
    run("scenario \"a\" { use \"outer.scene\" }; scenario \"b\" { use \"outer.scene\" }").exits(0);
    for twice in [
        "use \"checks.scene\"; use \"./checks.scene\"",
        "use \"outer.scene\"; use \"outer.scene\"",
        "use \"outer.scene\"; scenario \"a\" { use \"checks.scene\" }",
    ] {
        run(twice).is_refused(&["would do nothing", "checks.scene:1:1", "`rule checks"]);
    }
}

#[test]
fn calls_work_on_vast_boards_and_in_layers() {
    let definitions = "zone core(a, $n) = a and a shifted east $n; rule tell(a) { count a }\n";
    run(&format!(
        "{definitions}grid 1000000000x1000000000; tell(core(all, 999999999))"
    ))
    .prints("1000000000\n");
    run(
        &format!("{definitions}grid 2x2x3; tell(core(layer 1 or 0,0,0, 1))")
            .replace("0,0,0", "(0,0,0)"),
    )
    .prints("4\n");
}

#[test]
fn generated_input_keeps_the_expectations_of_a_rule() {
    let scene = "rule even($n) { expect $n % 2 = 0 }\nrepeat 40 { read $n in 1..99; even($n) }\n";
    let folder = Folder::new().with("a.scene", scene);
    let ran = folder.scene(&["gen", "a.scene", "--seed", "1"]);
    let numbers: Vec<u32> = ran
        .exits(0)
        .stdout
        .split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect();
    assert_eq!(numbers.len(), 40);
    assert!(numbers.iter().all(|number| number % 2 == 0), "{numbers:?}");
}

#[test]
fn the_formatter_keeps_a_call_together() {
    let text = "ZONE near( Place ,$n )=within $n steps of Place BY hop( 2 )\nRULE r( ){ r2(near((1,2),$n+1) ,( wall ))\n}\nshape s=arm(1)or ring\n";
    let tidy = "zone near(Place, $n) = within $n steps of Place by hop(2)\nrule r() {\n  r2(near((1, 2), $n + 1), (wall))\n}\nshape s = arm(1) or ring\n";
    Folder::new()
        .scene_with_input(&["fmt", "-"], text)
        .prints(tidy);
}
