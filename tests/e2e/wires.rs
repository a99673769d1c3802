//! `links`, `count networks` and `linked`.

use crate::support::run;

const KINDS: &str = "kind Pole { reaches square 1; links 5 }\nkind Stub links 2.5\nkind Mast { size 2; links 5 }\nkind Bare\n";

fn networks(placing: &str, kinds: &str) -> String {
    run(&format!(
        "{KINDS}grid 12x12; wall column 2; {placing}; count networks of {kinds}"
    ))
    .exits(0)
    .stdout
    .trim()
    .into()
}

#[test]
fn the_shorter_wire_decides_from_centre_to_centre() {
    assert_eq!(networks("place Bare at 0,0", "Pole"), "0");
    assert_eq!(networks("place Pole at 0,0 3,4 4,9", "Pole"), "2");
    assert_eq!(
        networks("place Pole at 0,0; place Stub at 0,3 1,5", "Pole, Stub"),
        "2"
    );
    assert_eq!(
        networks("place Stub at 0,3 0,7; place Pole at 0,5", "Stub"),
        "2"
    );
    assert_eq!(
        networks("place Mast at 0,0; place Pole at 0,5", "Mast, Pole"),
        "1"
    );
    assert_eq!(
        networks("place Mast at 0,5; place Pole at 0,0", "Mast, Pole"),
        "2"
    );
}

#[test]
fn a_kind_without_links_is_refused() {
    run(&format!("{KINDS}grid 3x3; count networks of Pole, Bare")).is_refused(&["Bare", "`links`"]);
    run(&format!(
        "{KINDS}grid 3x3; cover all with Pole, Bare linked"
    ))
    .is_refused(&["Bare", "`links`"]);
    run("kind Pole links -1").is_refused(&["the length of a wire"]);
}

#[test]
fn relays_stand_far_from_any_target() {
    let scene = "grid 40x40; wall 0,12..30,28; cover 0,0 0,39 with Pole linked; expect count networks of Pole = 1; expect 0,0 0,39 is covered";
    // A straight line would need 9 poles. The search has no proof here, so it is ended by the
    // clock.
    let ran = run(&format!(
        "{KINDS}{}",
        scene.replace("linked", "linked within 1 seconds")
    ));
    assert!(
        (14..=20).contains(&ran.exits(0).stdout.matches("place Pole").count()),
        "{}",
        ran.stdout
    );
}

#[test]
fn a_few_far_targets_on_a_vast_board_are_linked() {
    run(&format!(
        "{KINDS}grid 1000000x1000000; cover 500,500 500,506 with Pole linked"
    ))
    .shows(&["# cost 2, optimal"]);
}

#[test]
fn a_gap_is_told_from_a_target_that_no_site_reaches() {
    run(&format!(
        "{KINDS}grid 1x9; cover 0,0 0,8 with Pole linked on 0,0 0,8"
    ))
    .exits(1)
    .says(&["proven", "cannot be linked: 0,8"]);
    run(&format!(
        "{KINDS}grid 1x9; cover 0,0 0,8 with Pole linked on 0,0"
    ))
    .exits(1)
    .says(&["out of reach: 0,8"]);
    run(&format!(
        "{KINDS}grid 1x20; place Stub at 0,0 0,19; cover 0,1 with Pole linked on 0,1"
    ))
    .exits(1)
    .says(&["old pieces that cannot be linked: 0,19"]);
}
