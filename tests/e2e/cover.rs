//! The `cover` statement: what it prints, what it refuses, and how a search ends.

use crate::support::{BINARY, Folder, Ran, run};

const SMALL: &str = "kind Small reaches diamond 1\n";

#[test]
fn the_output_is_a_scene_in_the_boards_own_numbering() {
    let board = "kind Gun reaches ray ahead\ngrid 4x1x2 from 10,64,-1 as x,y,z\n";
    let layout = "place Gun at 13,64,-1 facing west\nplace Gun at 10,64,0\n# cost 2, optimal\n";
    run(&format!(
        "{board}cover all with Gun any facing on 13,64,-1 10,64,0"
    ))
    .prints(layout);
    run(&format!("{board}{layout}expect no empty and uncovered")).prints("");
}

#[test]
fn a_piece_is_not_turned_for_nothing() {
    run("kind Rook reaches ray ahead left right behind\ngrid 3x3\ncover row 1 or column 1 with Rook any facing")
        .prints("place Rook at 1,1\n# cost 1, optimal\n");
}

#[test]
fn most_counts_the_cells_that_were_done_already() {
    run(&format!(
        "{SMALL}grid 1x9; wall 0,7; place Small at 0,1; cover most of all with 0 Small"
    ))
    .prints("# covers 3 of 8, optimal\n");
    run(&format!(
        "{SMALL}grid 1x7; wall 0,6; place Small at 0,1; cover most of all with 5 Small"
    ))
    .prints("place Small at 0,4\n# covers 6 of 6, optimal\n");
}

#[test]
fn a_few_cells_of_a_vast_board_are_covered() {
    run(&format!(
        "{SMALL}grid 1000000000x1000000000; cover 5,4 5,6 999999999,0 999999999,2 with Small"
    ))
    .prints("place Small at 5,5\nplace Small at 999999999,1\n# cost 2, optimal\n");
}

#[test]
fn a_cost_may_pass_64_bits_until_it_is_stored() {
    let board = "kind Dear cost 9223372036854775807\ngrid 1x2\n";
    run(&format!("{board}cover all with Dear"))
        .prints("place Dear at 0,0\nplace Dear at 0,1\n# cost 18446744073709551614, optimal\n");
    run(&format!("{board}let $cost = cover all with Dear")).is_refused(&["overflow"]);
}

#[test]
fn an_impossible_job_names_its_cells_and_stops_its_scenario() {
    let ran = run(&format!(
        "{SMALL}grid 1x5\nscenario \"a\" {{ cover all with Small on 0,1; print 1 }}\nscenario \"b\" {{ print 2 }}"
    ));
    assert_eq!(
        ran.exits(1)
            .says(&["proven", "2 cells", "out of reach: 0,3 0,4"])
            .stdout,
        "2\n"
    );
    run(&format!("{SMALL}grid 1x50; cover all with Small on 0,0"))
        .exits(1)
        .says(&["0,21 and 28 more"]);
    run(&format!("{SMALL}grid 1x3; cover all with Small to level 2"))
        .exits(1)
        .says(&["no listed kind gives `light`"]);
}

#[test]
fn facings_that_compete_for_a_site_make_a_job_impossible() {
    run("kind Gun reaches ray ahead\ngrid 1x3\ncover all with Gun on 0,1 any facing")
        .exits(1)
        .says(&["proven", "site"]);
}

#[test]
fn a_solid_kind_is_refused() {
    run("kind Rock { solid; reaches square 1 }\ngrid 3x3\ncover all with Rock")
        .is_refused(&["Rock", "solid"]);
}

#[test]
fn a_job_too_large_is_refused_with_its_size() {
    run(&format!("{SMALL}grid 100000x100000; cover all with Small"))
        .is_refused(&["10,000,000,000 cells", "a part at a time"]);
    run("kind Sun reaches all\ngrid 100000x100000; cover 0,0 with Sun")
        .is_refused(&["1 cell", "10,000,000,000 sites"]);
}

#[test]
fn the_clock_ends_a_search_and_let_warns_that_it_has_no_proof() {
    let ran = run(&format!(
        "{SMALL}grid 30x30; let $n = cover all with Small within 1 seconds; expect no uncovered"
    ));
    assert_eq!(
        ran.exits(0)
            .says(&["not proven optimal", "none costs less than"])
            .stdout,
        ""
    );
}

#[test]
fn the_layout_does_not_depend_on_the_number_of_cores() {
    let scene = format!("{SMALL}grid 11x11; cover all with Small");
    let [one, three] = ["1", "3"].map(|threads| {
        Ran::of(
            Folder::new()
                .command(BINARY)
                .args(["run", "-e", &scene])
                .env("RAYON_NUM_THREADS", threads),
            b"",
        )
    });
    assert!(
        one.stdout.ends_with("# cost 29, optimal\n"),
        "{}",
        one.stdout
    );
    three.prints(&one.stdout);
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_ends_a_search_with_its_best_layout() {
    use std::process::{Command, Stdio};

    let (folder, scene) = (
        Folder::new(),
        format!("{SMALL}grid 30x30; cover all with Small within 600 seconds"),
    );
    let mut child = folder
        .command(BINARY)
        .args(["run", "-e", &scene])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let id = child.id().to_string();
    let searches_on_threads = || {
        std::fs::read_dir(format!("/proc/{id}/task"))
            .unwrap()
            .count()
            > 2
    };
    let catches_ctrl_c = || {
        let status = std::fs::read_to_string(format!("/proc/{id}/status")).unwrap();
        let caught = status
            .lines()
            .find_map(|line| line.strip_prefix("SigCgt:"))
            .unwrap();
        u64::from_str_radix(caught.trim(), 16).unwrap() & 2 != 0
    };
    while !(catches_ctrl_c() && searches_on_threads()) {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {id}")])
            .status()
            .unwrap()
            .success()
    );
    let output = child.wait_with_output().unwrap();
    let layout = String::from_utf8(output.stdout).unwrap();
    assert!(
        output.status.success() && layout.contains("best found; none costs less than"),
        "{layout}"
    );
    run(&format!("{SMALL}grid 30x30\n{layout}expect no uncovered")).prints("");
}

#[test]
fn long_reach_on_open_ground_is_solved_without_a_table() {
    let port = "kind Port { size 2; reaches square 24 }\n";
    run(&format!("{port}grid 200x200; cover all with Port")).shows(&["# cost 16, optimal"]);
    run(&format!("{port}grid 130x130; cover all with Port")).shows(&["# cost 9, optimal"]);
    run("kind Tower reaches disc 30\ngrid 200x200; cover most of all with 1 Tower")
        .shows(&["# covers 2821 of 40000, optimal"]);
}

#[test]
fn a_job_with_no_site_says_so() {
    run(&format!(
        "{SMALL}grid 3x3; wall 1,1; cover all with Small on wall"
    ))
    .exits(1)
    .says(&["no site", "on beside wall", "replacing wall"]);
    run("kind Glow { reaches light 3; solid }\ngrid 3x3; cover all with Glow replacing row 0")
        .exits(1)
        .says(&["holds no wall"]);
}

#[test]
fn where_possible_names_what_it_leaves_out() {
    run("kind Lamp reaches diamond 1\ngrid 1x30; cover all with Lamp on 0,0 where possible")
        .exits(0)
        .shows(&["place Lamp at 0,0\n# 28 out of reach\n# cost 1, optimal\n"])
        .says(&["28 cells are out of reach", "0,2 0,3", "0,21 and 8 more"]);
}

#[test]
fn a_region_with_no_cells_gets_a_warning_and_one_that_is_done_does_not() {
    run(&format!("{SMALL}grid 3x3; cover wall with Small"))
        .exits(0)
        .shows(&["# cost 0, optimal\n"])
        .says(&["nothing to cover", "no cells"]);
    assert_eq!(
        run(&format!(
            "{SMALL}grid 1x1; place Small at 0,0; cover all with Small"
        ))
        .exits(0)
        .stderr,
        ""
    );
}

#[test]
fn else_takes_the_place_of_a_proven_failure() {
    run(&format!(
        "{SMALL}grid 1x9; let $n = cover all with Small on 0,0 else -1; print $n; count occupied"
    ))
    .exits(0)
    .prints("-1\n0\n");
    run(&format!("{SMALL}grid 1x9; cover all with Small else -1")).is_refused(&["let $n ="]);
}

#[test]
fn options_that_clash_are_refused() {
    let kinds = "kind Lamp { reaches square 1; links 2 }\nkind Glow { reaches light 3; solid }\nkind Slab { size 2; solid }\n\
                 kind Eye { reaches sight shifted east; solid }\ngrid 3x3\n";
    for (statement, phrase) in [
        (
            "cover most of all with 2 Lamp where possible",
            "`where possible` cannot be used with `cover most`",
        ),
        (
            "cover most of all with 2 Lamp linked",
            "`linked` cannot be used with `cover most`",
        ),
        (
            "cover pieces on all with Lamp to level 1",
            "`to level` cannot be used with `pieces on`",
        ),
        (
            "cover all with Glow replacing wall on all",
            "`replacing` cannot be used with `on`",
        ),
        ("cover all with Glow, Lamp replacing wall", "not solid"),
        ("cover all with Slab replacing wall", "larger than one cell"),
        ("cover all with Eye replacing wall", "shifted ray or sight"),
        (
            "cover all with Lamp preferring row 0 or row 1",
            "(row 0 or row 1)",
        ),
    ] {
        run(&format!("{kinds}{statement}")).is_refused(&[phrase]);
    }
}
