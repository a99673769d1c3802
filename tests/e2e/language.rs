//! Scenes that check themselves, a file for each part of the language, and the packs' known
//! figures.

mod fields;

use crate::support::{Folder, files_in, run};

#[test]
fn the_scenes_in_tests_hold() {
    let mut scenes = files_in("tests/scenes");
    scenes.retain(|path| path.extension().is_some_and(|ending| ending == "scene"));
    assert!(!scenes.is_empty());
    for scene in scenes {
        assert_eq!(
            Folder::new()
                .scene(&["run", scene.to_str().unwrap()])
                .exits(0)
                .stderr,
            ""
        );
    }
}

#[test]
fn the_packs_have_the_games_figures() {
    run("use minecraft; grid 41x41; place Torch at 20,20; count lit; count level >= 8")
        .prints("365\n85\n");
    let scarecrows = "use stardew; grid 41x41; place Scarecrow at 20,20; count guarded; remove all; place Deluxe-scarecrow at 20,20; count guarded";
    run(scarecrows).prints("249\n889\n");
}

#[test]
fn a_board_with_a_pack_can_be_made_in_a_loop() {
    run("for $n in 3..4 { world $n x $n; place Torch at 1,1; count dark }").prints("3\n10\n");
}

#[test]
fn declarations_keep_the_values_that_their_variables_had() {
    let scene = "let $n = 1; kind A reaches square $n; kind B; legend \"$n\" B reaching diamond $n; let $n = 9
        grid 5x9; place A at 1,1; map \"\"\"\n1\n\"\"\" at 2,6; count covered by A; count covered by B";
    run(scene).prints("9\n5\n");
}

#[test]
fn show_reads_back_as_a_map() {
    let legends =
        "kind Ant reaches self; kind Bee; legend \"b\" Bee; legend \"x\" Bee; legend \"x\" Ant\n";
    let picture = run(&format!(
        "{legends}grid 1x3; place Ant at 0,0; place Bee at 0,1; wall 0,2; show"
    ))
    .stdout;
    run(&format!(
        "{legends}map \"\"\"\n{picture}\"\"\"; ask 0,0 0,1 0,2"
    ))
    .prints("Ant\nBee\nwall\n");
}

#[test]
fn declaring_a_marked_zone_again_keeps_its_legend() {
    run("legend \"s\" zone spawn; zone spawn; map \"\"\"\ns.\n\"\"\"; list spawn").prints("0,0\n");
    run("grid 1x2; zone a; mark 0,0 as a; zone a; mark 0,1 as a; list a").prints("0,1\n");
}
