//! What a failed expectation shows, and `why`.

use crate::support::{Folder, run};

#[test]
fn a_failure_shows_cells_and_a_map_and_the_scene_goes_on() {
    let ran = run(
        "lawn 2x3; wall 1,2; place Peashooter at 0,0\nexpect covered is exactly 0,1 1,0..1,2\nprint \"on\"",
    );
    ran.exits(1).says(&[
        "1 cell is only in the first, and 3 only in the second",
        "0,2 is covered by Peashooter at 0,0",
        "1,0 is uncovered",
        "1,2 is a wall",
        "     0  1  2\n  0  P  * [*]\n  1 [.][.][#]\n",
    ]);
    assert_eq!(ran.stdout, "on\n");
}

#[test]
fn a_failed_count_shows_a_map_wherever_it_stands() {
    let board = "grid 2x4; wall column 2; zone door; mark 0,0 as door";
    let fails = |expectation: &str, shown: &[&str]| {
        run(&format!("{board}; {expectation}")).exits(1).says(shown);
    };
    let walls = "  0  .  . [#] .\n";
    fails(
        "expect count parts of open <= 1",
        &["outside the largest part", "  0  .  .  # [.]\n"],
    );
    fails(
        "expect count parts of wall = 2",
        &["in the one part", walls],
    );
    fails("expect 10 * (count wall) < (count all)", &[walls]);
    fails("let $n = 1; expect $n = count wall", &[walls]);
    fails("expect count door and wall > 0", &["d is door"]);
}

#[test]
fn a_failure_speaks_of_cover_only_if_a_piece_reaches_something() {
    let ran = run("kind Coin; grid 1x2; place Coin at 0,1; expect no all");
    ran.exits(1).says(&["0,0 is open\n", "0,1 holds Coin\n"]);
}

#[test]
fn why_passes_over_pieces_that_reach_nothing_and_names_what_blocks_sight() {
    let board =
        "kind Crate solid; kind Guard reaches sight 9; grid 5x9; place Crate at 0,0 1,0 2,0";
    run(&format!("{board}; why 1,1"))
        .prints("1,1 is uncovered: no piece on the board reaches anything\n");
    run(&format!(
        "{board}; place Guard at 4,8; wall column 5; why 1,1"
    ))
    .prints(
        "1,1 is uncovered. The nearest piece:
  Guard at 4,8, placed on line 1: the wall at 3,5 is in the way
",
    );
    run(&format!(
        "{board}; place Guard at 4,0; why 3,1; place Crate at 4,2; why 4,5"
    ))
    .shows(&["Crate at 4,2 is in the way"]);
}

#[test]
fn each_form_says_what_it_expected_and_found() {
    run("grid 3x3; expect no all").exits(1).says(&[
        "expected: no cell",
        "found: 9 cells",
        "and 4 more",
    ]);
    run("grid 3x3; expect wall is open")
        .exits(1)
        .says(&["`wall` has no cell"]);
    run("grid 3x3; expect count all < 9")
        .exits(1)
        .says(&["`count all` is 9, expected less than 9"]);
    run("let $n = 3; expect 5 <= $n")
        .exits(1)
        .says(&["`$n` is 3, expected at least 5"]);
    run("use minecraft; grid 1x9; place Torch at 0,0; expect level at 0,8 >= 8")
        .exits(1)
        .says(&["0,8 is covered by Torch at 0,0, at level 6"]);
}

#[test]
fn a_constant_on_the_left_is_what_was_expected_however_it_is_spelt() {
    for constant in ["1000", "1_000", "(1000)", "10 * 100", "１０００"] {
        run(&format!("grid 3x3; expect {constant} = count all"))
            .exits(1)
            .says(&["`count all` is 9, expected 1000"]);
    }
}

#[test]
fn asking_whether_a_zone_is_empty_gives_no_warning_that_it_is() {
    let zones = "grid 2x2; zone door; zone gate";
    run(&format!(
        "{zones}; expect no door; expect no door or gate; expect count door = 0"
    ))
    .prints("");
    run(&format!("{zones}; expect no door and covered"))
        .exits(0)
        .says(&["the zone `door` has no cells"]);
}

#[test]
fn why_gives_a_facing_only_where_it_matters() {
    let story = |shape: &str| {
        run(&format!(
            "grid 3x3; kind A reaches {shape}; place A at 1,1; why 0,1"
        ))
        .stdout
    };
    assert!(story("ray north").contains("A at 1,1, placed"));
    assert!(story("ray ahead left").contains("A at 1,1 facing east, placed"));
    assert!(story("self shifted left").contains("A at 1,1 facing east, placed"));
}

#[test]
fn why_tells_a_long_way_from_none() {
    let lamp = "kind Lamp reaches light 4; grid 1_000_000 x 1_000_000; place Lamp at 0,0";
    run(&format!("{lamp}; wall 0,1..3,1; why 0,2")).shows(&["no way that is short enough"]);
    run(&format!("{lamp}; wall 0,1 1,0; why 0,2")).shows(&["no way at all"]);
    run(&format!("{lamp}; wall 0,1 1,2 0,3; why 0,2")).shows(&["no way at all"]);
}

#[test]
fn an_import_warns_if_it_discards_a_board_unasked() {
    let map = r#"<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">
        <objectgroup name="walls"><object id="1" x="0" y="0" width="8" height="8"/></objectgroup></map>"#;
    let folder = Folder::new().with("a.tmx", map).with("b.tmx", map);
    let run =
        |scene: &str| folder.scene(&["run", "-e", &format!("legend \"walls\" wall; {scene}")]);
    run(r#"import "a.tmx"; import "b.tmx""#)
        .exits(0)
        .says(&["discards a board"]);
    run(r#"import "a.tmx"; count all; import "b.tmx""#).prints("4\n");
    run(r#"import "a.tmx"; scenario "b" { import "b.tmx" }"#).prints("");
}

#[test]
fn output_is_compared_by_a_diff() {
    run("print 1; print 5; print 3\nexpect output \"\"\"\n  1\n  2\n  3\n\"\"\"")
        .exits(1)
        .says(&["    1\n  - 2\n  + 5\n    3\n", "case.scene:4:3"]);
    run("print 1; print 2\nexpect output \"\"\"\n  1\n\"\"\"")
        .exits(1)
        .says(&["+ 2"]);
    run("print \"a  \"\nexpect output \"\"\"\n  a\n\"\"\"\nexpect output \"\"\"\n\"\"\"")
        .prints("a  \n");
}

#[test]
fn a_failure_on_a_vast_board_is_shown_too() {
    let scene = "kind Q reaches ray southeast east; grid 1_000_000_000 x 1_000_000_000; place Q at 0,0; expect no covered";
    run(scene)
        .exits(1)
        .says(&["1,999,999,998 cells", "0,1 is covered by Q at 0,0"]);
}

#[test]
fn why_gives_levels_and_what_is_in_the_way() {
    run("use minecraft; grid 1x9\nplace Redstone-torch at 0,0\nplace Glowstone at 0,4\nwall 0,6\nwhy 0,2; why 0,6; why 0,7").prints(
        "0,2 is covered by 2 pieces, at level 13:
  Redstone-torch at 0,0, placed on line 2, gives it level 5
  Glowstone at 0,4, placed on line 3, gives it level 13
0,6 is a wall, and a wall is never covered
0,7 is uncovered. The nearest pieces:
  Glowstone at 0,4, placed on line 3: walls or solid pieces leave no way at all
  Redstone-torch at 0,0, placed on line 2: 7 steps away, it is too far
",
    );
    let ran = run(
        "lawn 1x9; kind Nut solid; place Puff-shroom at 0,3; place Peashooter at 0,0; place Nut at 0,2; why 0,8",
    );
    assert!(
        ran.stdout.contains("its ray ends after 3 steps")
            && ran.stdout.contains("its ray is stopped by Nut at 0,2"),
        "{}",
        ran.stdout
    );
    run("grid 1x1; why 0,0").prints("0,0 is uncovered: there is no piece on the board\n");
}
