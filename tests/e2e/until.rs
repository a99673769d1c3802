//! The new loops and small things where they meet input, imports and `gen`. Their plain meaning is
//! tested in tests/scenes/until.scene.

use crate::support::{Folder, run, run_with_input};

#[test]
fn a_map_may_be_held_to_some_characters() {
    let scene = "legend \"x\" wall; read grid at most 3x3 of \".x\"; count wall";
    run_with_input(scene, "x.\n.x\n").prints("2\n");
    run_with_input(scene, "x.\n.#\n").is_refused(&["`#` is not allowed", "only these may occur"]);
    run_with_input("grid 1x2; read map of \".y\"", "..\n").is_refused(&["`y` has no meaning"]);
    run_with_input("grid 1x2; read map of \" \"", "..\n").is_refused(&["no character"]);
}

#[test]
fn gen_draws_just_the_allowed_characters() {
    let scene = "legend \"a\"..\"z\" wall; grid 5x5; read map of \"*.bq\"; read grid of \"k\"";
    let folder = Folder::new().with("a.scene", scene);
    let mut seen = std::collections::BTreeSet::new();
    for seed in 0..15 {
        let ran = folder.scene(&["gen", "a.scene", "--seed", &seed.to_string()]);
        run_with_input(scene, &ran.exits(0).stdout).exits(0);
        seen.extend(ran.stdout.chars());
    }
    assert_eq!(String::from_iter(seen), "\n*.bkq");
}

#[test]
fn gen_writes_input_for_a_loop_with_a_condition() {
    let scene = "let $sum = 0
repeat until $sum >= 20 { read $n in 1..9; let $sum = $sum + $n }
expect $sum > 20 or $sum % 2 = 0";
    let folder = Folder::new().with("a.scene", scene);
    for seed in 0..5 {
        let ran = folder.scene(&["gen", "a.scene", "--seed", &seed.to_string()]);
        run_with_input(scene, &ran.exits(0).stdout).exits(0);
    }
}

#[test]
fn a_loop_that_fails_leaves_later_scenarios_whole() {
    let ran = run("kind A; grid 2x2; place A at 0,0
scenario \"cycle\" { repeat until stable at most 9 { if no wall { remove A; wall 0,0 } else { open all } } }
scenario \"error\" { repeat until stable { remove A; grid 3x3; print 1 / 0 } }
count all; list A; count wall");
    ran.exits(2)
        .says(&["not yet stable after 9 turns", "by zero"]);
    assert_eq!(ran.stdout, "4\n0,0\n0\n");
}

#[test]
fn a_loop_without_at_most_has_a_limit() {
    run("repeat until 1 = 2 { }").is_refused(&["1,000,000 turns", "without an `at most`"]);
}

#[test]
fn an_import_takes_every_meaning_of_a_legend() {
    Folder::new()
        .with("a.csv", "kind,row,column\ncrate,0,1\n")
        .with(
            "a.scene",
            "kind Box; legend \"crate\" Box, zone goals; grid 2x2; import \"a.csv\"; list Box and goals",
        )
        .scene(&["run", "a.scene"])
        .prints("0,1\n");
}

#[test]
fn a_long_chain_of_conditions_is_flat() {
    let chain = ["(no wall)"; 3000].join(" and ");
    run(&format!("grid 2x2; expect {chain}")).exits(0);
    let nested = format!("{}no wall{}", "not (".repeat(64), ")".repeat(64));
    run(&format!("grid 2x2; expect {nested}")).exits(0);
}

#[test]
fn the_pack_chess_has_moves_as_shapes() {
    run("use chess; grid 8x8; print steps from 0,0 to 7,7 moving knight-move").prints("6\n");
    run("use chess; grid 8x8; place Queen at 3,3; place Pawn at 3,5; count attacked")
        .prints("26\n");
}
