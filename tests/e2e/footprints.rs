//! Pieces of several cells that are refused. `tests/scenes/footprints.scene` and the oracle have
//! those that are not.

use crate::support::{run, run_with_input};

#[test]
fn a_size_out_of_range() {
    run("kind Shed size 0").is_refused(&[":1:16", "from 1 to 1000"]);
    run("let $n = 1001; kind Shed size 1 by $n").is_refused(&[":1:36", "this is 1001"]);
}

#[test]
fn a_footprint_that_does_not_fit() {
    let refused = |statements: &str, phrases: &[&str]| {
        run(&format!(
            "kind Shed size 2; kind Bench size 2 by 1; grid 3x3\n{statements}"
        ))
        .is_refused(phrases);
    };
    refused(
        "place Shed at 2,2",
        &[
            "Shed cannot stand at 2,2",
            "off the board",
            "2 columns and 2 rows",
        ],
    );
    refused(
        "wall 1,1; place Shed at 0,0",
        &["its cell 1,1 is a wall", "`open 1,1`"],
    );
    refused(
        "place Shed at 0,0 1,1",
        &["its cell 1,1 is taken", "`remove 1,1`"],
    );
    refused(
        "place Shed at 0,0; wall column 1",
        &["a wall cannot be built at 0,1"],
    );
    refused(
        "place Bench at 0,0 facing northeast",
        &["Bench cannot face northeast", "quarter turns"],
    );
}

#[test]
fn a_character_left_over_in_a_map() {
    let scene = "kind Shed size 2; legend \"s\" Shed; grid 2x3; read map; count pieces on all";
    run_with_input(scene, ".ss\n.ss\n").prints("1\n");
    run_with_input(scene, "ss.\ns..\n").is_refused(&["this `s` is left over", "lacks 1,1"]);
    run_with_input(scene, "sss\nsss\n").is_refused(&["would leave the board"]);
}

#[test]
fn pieces_is_still_a_name() {
    run("zone pieces; kind size; grid 1x3; mark 0,1 as pieces; place size on pieces; list pieces on pieces")
        .prints("size at 0,1\n");
}
