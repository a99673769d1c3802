//! Walks: what a failed one shows, what is refused, and what they cost. tests/scenes/walks.scene
//! has their meanings.

use crate::support::{BINARY, Folder, Ran, run, run_with_input};

const LEVEL: &str = r#"kind Rock solid; kind Camera reaches diamond 1
legend "s" zone spawn; legend "e" zone exit; legend "k" zone key; legend "D" zone door; legend "~" zone water
map """
  s.#.k.#..
  ..D.~...e
  ..#...#..
"""
"#;

#[track_caller]
fn fails(statements: &str, phrases: &[&str]) {
    run(&format!("{LEVEL}{statements}")).exits(1).says(phrases);
}

#[test]
fn a_failed_walk_is_drawn() {
    let report = "  The walk from `spawn` reaches 16 cells, but not 1,8.
  It is stopped by the solid Rock at 1,6.

     0  1  2  3  4  5  6  7  8
  0  @  *  #  *  *  *  #  .  .
  1  *  *  *  *  *  * [R] .  !
  2  *  *  #  *  *  *  #  .  .

  @ start   ! goal   * reached   [ ] stops it
";
    fails(
        "place Rock at 1,6; expect exit is reachable from spawn",
        &[report],
    );
}

#[test]
fn each_sort_of_obstacle_is_named() {
    fails(
        "wall 1,6; expect exit is reachable from spawn",
        &["stopped by the wall at 1,6"],
    );
    let watched = "place Camera at 1,5; expect exit is reachable from spawn avoiding (water or covered by Camera)";
    fails(
        watched,
        &[
            "stopped by `covered by Camera` at ",
            "which it avoids",
            "~ avoided",
        ],
    );
    fails(
        "expect exit is reachable from spawn through (open except door)",
        &["1,2, which is not `(open except door)`"],
    );
    let door = [
        "the door `door` at 1,2, whose key `key` is out of reach",
        "That key, at 0,4, lies behind the door",
    ];
    fails(
        "expect exit is reachable from spawn opening door with key",
        &door,
    );
    fails(
        "expect exit is reachable from spawn opening door with Rock",
        &["whose key `Rock` has no cell"],
    );
    fails(
        "expect exit is reachable from spawn opening door with every (key or spawn)",
        &["is not all within reach"],
    );
    fails(
        "expect exit is reachable from spawn moving ray east",
        &["No series of its moves leads to 1,8"],
    );
}

#[test]
fn a_piece_on_the_way_is_blamed_and_not_a_nearer_wall() {
    let scene = "kind Rock solid; grid 3x9; wall 1,0..1,7; place Rock at 1,8; expect 2,0 is reachable from 0,0";
    run(scene)
        .exits(1)
        .says(&["stopped by the solid Rock at 1,8"]);
}

#[test]
fn the_walk_is_found_wherever_it_stands_in_the_expectation() {
    for expectation in [
        "exit is mine",
        "no exit except mine",
        "exit is open and mine",
        "exit is mine and (reachable from key)",
    ] {
        fails(
            &format!("zone mine = reachable from spawn; wall 1,6; expect {expectation}"),
            &["the wall at 1,6"],
        );
    }
    fails(
        "wall 1,6; expect route from spawn to exit is uncovered",
        &["the wall at 1,6"],
    );
    let ran = run(&format!(
        "{LEVEL}expect exit is water and reachable from spawn"
    ));
    assert!(!ran.exits(1).stderr.contains("The walk"), "{}", ran.stderr);
}

#[test]
fn a_walk_that_gets_there_shows_its_route() {
    fails(
        "expect exit is not reachable from spawn",
        &["gets to 1,8 in 9 steps", "1  o  o  o  o  o  o  o  o  !"],
    );
    fails(
        "expect exit is within 8 steps of spawn",
        &["gets to 1,8 only after 9 steps"],
    );
    fails(
        "expect steps from spawn to exit = 5",
        &["is 9, expected 5", "gets to 1,8 in 9 steps"],
    );
    fails(
        "expect steps from spawn to every open < 5",
        &["gets to 0,8 in 10 steps"],
    );
    fails(
        "expect count reachable from spawn = 5",
        &["reaches 23 cells."],
    );
}

#[test]
fn steps_with_no_walk_and_no_else_stop_their_scenario() {
    let scenarios = "wall 1,6
        scenario \"a\" { expect (steps from spawn to exit) = (steps from key to exit); print 1 }
        scenario \"b\" { print 2 }";
    let ran = run(&format!("{LEVEL}{scenarios}"));
    ran.exits(1).says(&[
        "no walk leads from `spawn` to `exit`",
        "the wall at 1,6",
        "`else NUMBER`",
    ]);
    assert_eq!(
        (
            ran.stdout
                .lines()
                .filter(|line| line.len() == 1)
                .collect::<Vec<_>>(),
            ran.stderr.matches("failed:").count()
        ),
        (vec!["2"], 1)
    );
    run("grid 1x2; print steps from 0,0 to 0,1 else (1 / 0)").prints("1\n");
}

#[test]
fn a_walk_with_no_start_is_warned_of_once() {
    let ran = run("grid 2x2; wall 0,0; repeat 3 { count reachable from 0,0 }");
    assert_eq!(
        ran.exits(0)
            .says(&["no walk can start on `0,0`"])
            .stderr
            .matches("warning")
            .count(),
        1
    );
    run("grid 2x2; print steps from 0,0 to 1,1 avoiding row 0 else 7")
        .exits(0)
        .says(&["avoided"])
        .shows(&["7"]);
    run("kind A; grid 2x2; count reachable from A").prints("0\n");
}

#[test]
fn sentences_with_two_readings_are_refused() {
    let cases: &[(&str, &[&str])] = &[
        (
            "count reachable from spawn avoiding water or key",
            &["`(water or key)`", "avoiding water) or key`"],
        ),
        (
            "count reachable from spawn shifted east",
            &["`(spawn shifted east)`", "`(reachable from spawn) shifted"],
        ),
        (
            "count reachable from spawn moving square 1 except self",
            &["`(square 1 except self)`"],
        ),
        (
            "count reachable from spawn moving square 1 and water",
            &["square 1) and water`"],
        ),
        ("count parts of water or key", &["`(water or key)`"]),
        (
            "print steps from spawn or key to exit",
            &["`(spawn or key)`"],
        ),
        (
            "count reachable from largest part of open moving square 1",
            &["`(largest part of open) moving"],
        ),
        (
            "count parts of edge of reachable from key moving square 1",
            &["either of two"],
        ),
        (
            "count reachable from spawn avoiding (covered by Camera or Rock)",
            &["can be read in two ways"],
        ),
        (
            "count reachable from spawn through water through key",
            &["repeats an option"],
        ),
        (
            "count reachable from spawn moving light 2",
            &["`light` cannot be a walk's move"],
        ),
        (
            "count route from spawn to exit opening door with key",
            &["only for `reachable from`"],
        ),
        ("count route from spawn to every exit", &["`(every)`"]),
        (
            "count parts of open avoiding water",
            &["take only `moving`"],
        ),
        ("count within -1 steps of spawn", &["0 or more"]),
        ("count reachable", &["`reachable from REGION`"]),
        ("count reachable form spawn", &["did you mean `from`?"]),
        (
            "count reachable from spawn avoidng water",
            &["did you mean `avoiding`?"],
        ),
    ];
    for (statement, phrases) in cases {
        let mut ran = run(&format!("{LEVEL}{statement}"));
        ran.stderr = ran.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
        assert_eq!(
            ran.is_refused(phrases).stderr.matches("error:").count(),
            1,
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn a_number_before_times_belongs_to_cover() {
    let scene = "kind A reaches all; grid 1x3; let $n = cover 0,0 with A on reachable from 0,0 moving ray east 3 times; print $n";
    run(scene).prints("3\n");
}

#[test]
fn a_broken_phrase_deep_in_others_is_refused_at_once() {
    for phrase in [
        "edge of a or (",
        "reachable from reachable from a through (",
        "route from a to (",
    ] {
        run(&format!("count {}?", phrase.repeat(40))).exits(2);
    }
    run(&format!(
        "grid 1x1; count {}all",
        "reachable from ".repeat(5000)
    ))
    .is_refused(&["deep"]);
    run(&format!(
        "grid 1x1; count {}all",
        "reachable from ".repeat(990)
    ))
    .prints("1\n");
}

#[test]
fn walks_are_formatted_and_blessed() {
    let folder = Folder::new().with(
        "a.scene",
        "grid 2x3\nexpect  STEPS  From 0,0 to(1,2)MOVING  square 1 else  -1==9\n",
    );
    folder.scene(&["fmt", "a.scene"]).exits(0);
    folder.scene(&["check", "--bless", "a.scene"]).exits(0);
    let text = std::fs::read_to_string(folder.path().join("a.scene")).unwrap();
    assert_eq!(
        text,
        "grid 2x3\nexpect steps from 0,0 to (1, 2) moving square 1 else -1 = 2\n"
    );
}

const VAST: &str = "grid 1_000_000_000 x 1_000_000_000\n";

#[test]
fn reach_and_parts_work_on_a_vast_board() {
    let scene = "wall 500,0..500,999_999_998; wall 501,999_999_999
        count reachable from 0,0; count parts of open; count parts of open moving square 1
        count reachable from 0,0 opening 500,7 with 499,999_999_999
        count largest part of wall; print steps from 0,0 to 900,900 else -1";
    run(&format!("{VAST}{scene}"))
        .prints("500000000001\n2\n1\n999999999000000001\n999999999\n-1\n");
}

#[test]
fn short_walks_work_on_a_vast_board() {
    let scene = "print steps from 5000,5000 to 5030,5040; count within 2 steps of 9,9 900_000_000,900_000_000
        count route from 7,7 to 9,9; count parts of (0,0 0,2 900_000_000,5) moving square 2";
    run(&format!("{VAST}{scene}")).prints("70\n26\n9\n2\n");
}

#[test]
fn a_vast_walk_cell_by_cell_is_refused_with_its_cause() {
    run(&format!("{VAST}count within 5 steps of 0,0 moving sight"))
        .is_refused(&["its walks visit too many cells"]);
    run(&format!("{VAST}print steps from row 0 to row 7"))
        .is_refused(&["its walks visit too many cells"]);
}

/// Each of these loops would pass the work limit if a turn cost the board's area.
#[test]
fn walks_in_loops_cost_what_they_visit() {
    let shared = "grid 700x700; let $sum = 0
        for $c in 0..699 { for $r in 690..699 { let $sum = $sum + (steps from 0,0 to $r,$c) - (steps from 0,1 to $r,$c) } }
        print $sum";
    run(shared).prints("6980\n");
    let rooms = "grid 100_000x100_000; wall all; let $sum = 0
        repeat 2000 { read $at; open $at,$at..$at,($at + 2); let $sum = $sum + (count reachable from $at,$at) }
        print $sum";
    run_with_input(
        rooms,
        (0..2000)
            .map(|room| format!("{} ", 40 * room))
            .collect::<String>(),
    )
    .prints("6000\n");
}

#[test]
fn sight_from_a_small_room_costs_what_it_shows() {
    // The room's corridor bends twice, and then opens on the rest of the board.
    run(
        "grid 100_000x100_000; wall 0,0..9,9; open 0,0..2,2 2,3..2,6 3,6..6,6 6,7..6,9
        count within 1 step of 0,0 moving sight
        count within 1 step of 0,0 moving (sight except square 1)
        wall 6,9; count reachable from 0,0 moving sight 5000
        print steps from 0,0 to 2,6 moving sight",
    )
    .prints("11\n8\n19\n2\n");
}

#[test]
fn windows_do_not_change_what_is_seen() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut scene = String::from("grid 40x40\n");
    for shape in ["sight", "sight 9", "((sight except square 2) or ray east)"].repeat(4) {
        scene += "open all\n";
        for _ in 0..random.usize(300..1100) {
            scene += &format!("wall {},{}\n", random.u8(..40), random.u8(..40));
        }
        for steps in [1, 1, 1, 2, 2, 3] {
            let start = format!("{},{}", random.u8(..40), random.u8(..40));
            scene += &format!("open {start}\n");
            scene += &format!("count within {steps} steps of {start} moving {shape}\n");
        }
    }
    let folder = Folder::new().with("case.scene", &scene);
    let mut command = folder.command(BINARY);
    command
        .args(["run", "case.scene"])
        .env("SCENE_STRATEGIES", "WalkWindows");
    let in_windows = Ran::of(&mut command, b"");
    in_windows
        .exits(0)
        .says(&["strategies that ran: [WalkWindows]"]);
    assert_eq!(in_windows.stdout, run(&scene).exits(0).stdout);
}
