//! The ways to move: what a failed walk says, and what is refused. tests/scenes has their meanings.

use crate::support::{Folder, Ran, run, run_with_input};

const LEGENDS: &str = r#"use levels
legend "s" zone spawn; legend "e" zone exit; legend "k" zone key; legend "D" zone door
legend "^" zone spikes; legend ">" zone belt; legend "0".."9" field height = 0
way hero = jumping 2 high 3 across
"#;

const ARRIVES: &str = "expect exit is reachable from spawn";

/// Runs statements on a map whose rows are parted by spaces.
fn on(rows: &str, statements: &str) -> Ran {
    let rows = rows.replace(' ', "\n");
    run(&format!(
        "{LEGENDS}map \"\"\"\n{rows}\n\"\"\"\n{statements}"
    ))
}

#[test]
fn a_leap_that_falls_short_is_measured_and_drawn() {
    let report = "  It is stopped by the leap from 2,1 to 2,6, which falls short.
  The jump would have to be 1 wider (2 high 4 across).

     0  1  2  3  4  5  6  7
  0  *  *  *  *  .  .  .  .
  1  *  *  *  *  *  .  .  .
  2  @  ^  *  *  *  *  x  !
  3  #  #  *  *  *  *  #  #

  @ start   ! goal   ^ leaps from here   x falls short of here   * reached
";
    on(
        "........ ........ s......e ##....##",
        &format!("{ARRIVES} by hero"),
    )
    .exits(1)
    .says(&[report]);
}

#[test]
fn what_a_leap_lacks_is_that_of_the_one_leap() {
    // A much wider jump would get there too, but from the top of the steps.
    let rows = "...........e .........### .........### ...##....### s.###....### ############";
    on(rows, &format!("{ARRIVES} by hero"))
        .exits(1)
        .says(&["would have to be 2 higher (4 high 3 across).\n"]);
}

#[test]
fn where_no_jump_would_do_the_true_cause_is_named() {
    let wide = format!("s#{0}e ##{0}#", ".".repeat(90));
    let cases: [(&str, &str, &str); 4] = [
        (
            &format!("s{0} {0}e", ".".repeat(60)),
            "",
            "it falls from 0,0, and finds no floor",
        ),
        (
            "......#. s#....#e ##....##",
            "",
            "stopped by the wall at 1,6",
        ),
        (
            "s.. >>> ..e ###",
            "standing on belt",
            "the platform at 1,2, which it cannot drop through",
        ),
        (
            &format!("{} {wide}", ".".repeat(93)),
            "",
            "stopped by gravity",
        ),
    ];
    for (rows, way, words) in cases {
        on(rows, &format!("{ARRIVES} by hero {way}"))
            .exits(1)
            .says(&[words]);
    }
}

#[test]
fn a_trap_is_told_from_inside() {
    let rows = "....... s.....e ##..### ##..### ##..### #######";
    let traps = "((reachable from spawn by hero) and ground) except (leading into exit by hero)";
    on(rows, &format!("expect no {traps}")).exits(1).says(&[
        "at fault: 4,2 4,3",
        "The walk from 4,2 reaches 6 cells",
        "1 higher (3 high 3 across)",
    ]);
}

#[test]
fn a_key_may_lie_beyond_a_leap() {
    let rows = "k...#.. #...#.. #...#.. #.s.D.e #######";
    on(rows, &format!("{ARRIVES} by hero opening door with key"))
        .exits(1)
        .says(&["That key, at 0,0, is cut off by the leap from 3,1 to 0,0"]);
}

#[test]
fn touching_tells_of_the_walk_that_it_is_given() {
    let rows = "........ .......D s......D ##....##";
    let explored = "zone explored = reachable from spawn by hero";
    on(
        rows,
        &format!("{explored}\nexpect door is touching(door, explored)"),
    )
    .exits(1)
    .says(&["The walk from `spawn` reaches", "but not 2,7", "1 wider"]);
    on("s.D ..D", "expect no touching(door, reachable from spawn)")
        .exits(1)
        .says(&["The walk from `spawn` gets to 1,2 in 3 steps."]);
}

#[test]
fn each_way_that_forbids_a_step_is_named() {
    let cases = [
        (
            "e.#. ..>s ..#.",
            "moving ray east 1 from belt",
            "`moving ray east 1 from belt`, which has no step from 1,2 to 1,1",
        ),
        (
            "s14e",
            "rising <= 1 in height",
            "`rising <= 1 in height`: the step from 0,1 to 0,2 rises by 3",
        ),
        (
            "s11e",
            "rising >= 0 in height",
            "the step from 0,2 to 0,3 falls by 1",
        ),
        (
            "s.... ##.## ##e##",
            "sliding on all",
            "it passes 0,2, but cannot stop there to step to 1,2",
        ),
    ];
    for (rows, way, words) in cases {
        on(rows, &format!("{ARRIVES} {way}"))
            .exits(1)
            .says(&[words]);
    }
}

#[test]
fn the_portal_in_the_way_is_named() {
    let cases = [
        (
            "s.#.e",
            "0,3 to 0,0",
            "",
            "the portal from 0,3 to 0,0, which has no way back",
        ),
        (
            "s.#.e",
            "0,1 to 0,3",
            "without portals",
            "the way on is the portal from 0,1 to 0,3",
        ),
        (
            "s...e",
            "0,2 to 0,0",
            "taking portals",
            "the portal at 0,2, which takes it away",
        ),
        (
            "s.#.#e",
            "0,1 to 0,4",
            "",
            "That is where the portal at 0,1 lands",
        ),
    ];
    for (rows, portal, way, words) in cases {
        on(rows, &format!("portal from {portal}\n{ARRIVES} {way}"))
            .exits(1)
            .says(&[words]);
    }
    on(
        "s.#.e",
        "portal from 0,1 to 0,3; expect steps from spawn to exit > 5",
    )
    .exits(1)
    .says(&["in 3 steps", "It takes the portal from 0,1 to 0,3."]);
}

#[test]
fn the_dearest_step_is_named() {
    on(
        "s1912e",
        "expect exit is within 9 steps of spawn costing height",
    )
    .exits(1)
    .says(&[
        "only after a cost of 13",
        "Its dearest step ends on 0,2, and costs 9.",
    ]);
}

#[test]
fn a_bad_cost_is_an_error_only_if_the_walk_meets_it() {
    let cases = [
        ("costing (1 - height)", "this is -4 at 0,3"),
        ("costing (5 / (5 - height))", "0,3"),
        ("rising <= 9 in (5 / (5 - height))", "0,3"),
    ];
    for (way, words) in cases {
        on("s.#5e", &format!("count reachable from spawn {way}")).prints("2\n");
        on("s..5e", &format!("count reachable from spawn {way}")).is_refused(&[words]);
    }
    on(
        "s..e",
        "print steps from spawn to exit costing 9223372036854775807",
    )
    .is_refused(&["overflows"]);
}

#[test]
fn ways_that_do_not_fit_are_refused() {
    let cases = [
        (
            "reachable from spawn by hero moving square 1",
            "`moving` cannot stand with `jumping`",
        ),
        (
            "reachable from spawn by hero rising < 1 in height",
            "`rising` cannot stand with `jumping`",
        ),
        (
            "reachable from spawn by hero sliding on all",
            "`sliding on` cannot stand with `jumping`",
        ),
        ("reachable from spawn by hero by hero", "only one `jumping`"),
        (
            "reachable from spawn costing 1 costing 2",
            "only one `costing`",
        ),
        (
            "reachable from spawn climbing belt",
            "only for a walk with `jumping`",
        ),
        (
            "reachable from spawn standing on belt",
            "only for a walk with `jumping`",
        ),
        (
            "reachable from spawn sliding on all opening 0,1 with 0,0",
            "cannot stand with `sliding on`",
        ),
        (
            "reachable from spawn taking portals opening 0,1 with 0,0",
            "cannot stand with `taking portals`",
        ),
        ("reachable from spawn jumping 0 high 1 across", "1 or more"),
        ("reachable from spawn jumping 1 high -1 across", "0 or more"),
        (
            "leading into exit opening 0,1 with 0,0",
            "only for `reachable from`",
        ),
        ("parts of open by hero", "`jumping` is for a walk"),
    ];
    for (region, words) in cases {
        on("s.e", &format!("count {region}")).is_refused(&[words]);
    }
    run("grid 2x2x2; count reachable from 0,0,0 jumping 1 high 1 across").is_refused(&["2D board"]);
}

#[test]
fn a_door_needs_its_key_unless_the_map_is_input() {
    let count = "count reachable from spawn opening door with every key";
    on("s.D.e", count).is_refused(&["the door `door` has cells, but its key `key` has none"]);
    on("s...e", count).exits(0).shows(&["5"]);
    run_with_input(&format!("{LEGENDS}read grid\n{count}"), "s.D.e\n")
        .exits(0)
        .shows(&["5"]);
}

#[test]
fn an_expectation_with_no_start_fails_the_check_until_that_is_settled() {
    let check = |statements: &str| {
        let scene = format!("grid 1x5; wall 0,0; zone spawn = 0,0\n{statements}");
        Folder::new().with("a.scene", scene).scene(&["check"])
    };
    let named = "zone explored = reachable from spawn; count explored\nexpect no 0,4 and explored";
    check(named).exits(1).says(&["`(spawn except wall)`"]);
    check("expect no 0,4 and reachable from (spawn except wall)").exits(0);
    check("count reachable from spawn; expect spawn is wall").exits(0);
}

#[test]
fn shared_searches_give_each_walk_its_own_answer() {
    let board = "grid 40x40; wall 20,0..20,38; let $sum = 0\n";
    let to_one_goal = "for $r,$c in open { let $sum = $sum + (steps from $r,$c to 0,0 WAY) }";
    let in_turn = "for $r,$c in row 39 { for $k in 0..19 { let $sum = $sum + (steps from 0,$k to $r,$c WAY) } }";
    for (walks, sum) in [(to_one_goal, 90_519), (in_turn, 70_400)] {
        for (way, price) in [("", 1), ("costing 3", 3)] {
            let scene = format!("{board}{}\nprint $sum", walks.replace("WAY", way));
            run(&scene).prints(&format!("{}\n", sum * price));
        }
    }
}

#[test]
fn a_long_chain_of_doors_is_opened_in_one_walk() {
    let doors: String = (1..=1000)
        .map(|door| format!(" opening 0,{} with 0,{}", 2 * door, 2 * door - 1))
        .collect();
    run(&format!(
        "grid 1x2005; wall 0,2003; count reachable from 0,0{doors}"
    ))
    .prints("2003\n");
}

#[test]
fn a_start_that_cannot_be_entered_may_take_its_portal() {
    let scene = "kind Hero solid; grid 1x7; place Hero at 0,0; portal from 0,0 to 0,5
        expect (steps from 0,0 else -1) at 0,5 = 1
        expect 0,5 is within 1 step of 0,0";
    run(scene).exits(0);
}

#[test]
fn many_goals_at_one_count_share_the_search() {
    // To look through all the cells at that count for each goal would pass the work limit.
    let scene = "grid 600x600; zone sources; let $total = 0
        for $r in 0..199 { mark row (3 * $r) as sources }
        for $r in 0..9 { for $c in 0..599 {
          let $steps = steps from sources to (3 * $r + 1, $c) costing 2
          let $total = $total + $steps
        } }
        expect $total = 12000";
    run(scene).exits(0);
}

#[test]
fn a_ray_passes_an_open_door_that_it_could_not_land_on() {
    let scene = "grid 1x3; field height; set height on 0,1 to 5
        expect 0,2 is reachable from 0,0 moving ray east rising = 0 in height opening 0,1 with 0,0";
    run(scene).exits(0);
}
