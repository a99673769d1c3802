//! The hooks of .pre-commit-hooks.yaml.

use crate::support::{Folder, ROOT};

#[test]
fn each_pre_commit_hook_passes_a_good_scene_and_stops_a_bad_one() {
    let folder = Folder::new()
        .with("good.scene", "grid 1x1\nexpect no wall\n")
        .with("bad.scene", "grid 1x1\nexpect  no all\n");
    let hooks = std::fs::read_to_string(format!("{ROOT}/.pre-commit-hooks.yaml")).unwrap();
    let entries: Vec<&str> = hooks
        .lines()
        .filter_map(|line| line.strip_prefix("  entry: scene "))
        .collect();
    assert_eq!(entries, ["fmt --check", "check"]);
    for entry in entries {
        for (file, code) in [("good.scene", 0), ("bad.scene", 1)] {
            folder
                .scene(&entry.split(' ').chain([file]).collect::<Vec<_>>())
                .exits(code);
        }
    }
}

#[test]
fn the_check_hook_runs_whatever_has_changed() {
    let hooks = std::fs::read_to_string(format!("{ROOT}/.pre-commit-hooks.yaml")).unwrap();
    assert!(
        hooks
            .split_once("id: scene-check")
            .unwrap()
            .1
            .contains("always_run: true")
    );
}
