//! `pack`, beyond what the oracle checks on tiny boards.

use crate::support::run;

const ROOK: &str = "kind Rook reaches ray north south east west\n";

#[test]
fn queens_are_packed_and_proven() {
    let queen =
        "kind Queen reaches ray north south east west northeast northwest southeast southwest\n";
    run(&format!(
        "{queen}grid 14x14; pack all with Queen apart; expect no Queen and covered"
    ))
    .exits(0)
    .shows(&["# packs 14, optimal"]);
}

#[test]
fn matchings_are_solved_exactly_on_boards_too_large_to_search() {
    // Without two cells of one colour, a board holds two dominoes fewer than half its cells.
    run("kind Domino size 2 by 1\ngrid 40x40; wall 0,0 39,39; pack all with Domino any facing")
        .shows(&["# packs 798, optimal"]);
    let knight = "kind Knight reaches pattern \"\"\"\n.*.*.\n*...*\n..@..\n*...*\n.*.*.\n\"\"\"\n";
    run(&format!("{knight}grid 31x31; pack all with Knight apart"))
        .shows(&["# packs 481, optimal"]);
    run(&format!(
        "{ROOK}grid 21x21; wall row 10 or column 10; pack all with Rook apart"
    ))
    .shows(&["# packs 40, optimal"]);
}

#[test]
fn a_kind_that_fits_only_when_turned_gets_a_warning() {
    let domino = "kind Domino size 2 by 1\n";
    run(&format!("{domino}grid 4x1; pack all with Domino"))
        .exits(0)
        .shows(&["# packs 0, optimal\n"])
        .says(&["fits nowhere", "any facing"]);
    assert_eq!(
        run(&format!("{domino}grid 1x1; pack all with Domino"))
            .exits(0)
            .stderr,
        ""
    );
}

#[test]
fn what_pack_cannot_do_is_refused() {
    for option in [
        "linked",
        "on row 0",
        "2 times",
        "to level 1",
        "where possible",
        "replacing wall",
    ] {
        run(&format!("{ROOK}grid 3x3; pack all with Rook {option}"))
            .is_refused(&["cannot be used with `pack`"]);
    }
    run("kind Rock solid\ngrid 3x3; pack all with Rock apart").is_refused(&["Rock", "solid"]);
    run(&format!("{ROOK}grid 100000x100000; pack all with Rook"))
        .is_refused(&["`pack`", "10,000,000,000 sites"]);
}

#[test]
fn its_words_are_still_free_as_names() {
    run("kind pack; kind apart; zone linked = row 0; zone networks = row 1\ngrid 2x2; pack linked with pack, apart apart; count networks")
        .shows(&["# packs 2, optimal\n2\n"]);
}
