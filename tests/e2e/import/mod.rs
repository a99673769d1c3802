//! `import`, on small files that the tests write themselves.

mod each;
mod factorio;
mod godot;
mod grids;
mod levels;
mod minecraft;
mod minecraft_files;
mod minecraft_rules;
mod overlays;
mod pack_copies;
mod poles;
mod portals;
mod sheets;
mod starters;
mod strict;
mod tiled;
mod torches;
mod world_folders;
mod worlds;

pub use self::minecraft::house;
pub use self::world_folders::small_world;
use crate::support::{Folder, Ran};

type Files<'a> = &'a [(&'a str, &'a [u8])];

fn run(files: Files, scene: &str) -> Ran {
    let folder = files.iter().fold(Folder::new(), |folder, (name, bytes)| {
        folder.with(name, bytes)
    });
    folder
        .with("case.scene", scene)
        .scene(&["run", "case.scene"])
}

/// Every expectation of the scene holds, with no warning.
#[track_caller]
fn holds(files: Files, scene: &str) {
    assert_eq!(run(files, scene).exits(0).stderr, "");
}

/// Every expectation of the scene holds, with one warning.
#[track_caller]
fn warns(files: Files, scene: &str, phrases: &[&str]) {
    let ran = run(files, scene);
    assert_eq!(
        ran.exits(0).says(phrases).stderr.matches("warning").count(),
        1,
        "{}",
        ran.stderr
    );
}

#[track_caller]
fn refused(files: Files, scene: &str, phrases: &[&str]) {
    run(files, scene).is_refused(phrases);
}

/// Damages JSON in a few places, mostly by putting other values for its numbers.
fn with_numbers_changed(text: &str, values: &[&str], random: &mut fastrand::Rng) -> String {
    let mut text = text.to_owned();
    for _ in 0..random.usize(1..5) {
        let digits: Vec<usize> = text
            .match_indices(|c: char| c.is_ascii_digit())
            .map(|(at, _)| at)
            .collect();
        let at = if random.u8(..10) == 0 {
            random.usize(..text.len())
        } else {
            digits[random.usize(..digits.len())]
        };
        let is_in_number = |c: char| c.is_ascii_digit() || matches!(c, '.' | '-');
        let start = text[..at].trim_end_matches(is_in_number).len();
        let end = text.len() - text[at + 1..].trim_start_matches(is_in_number).len();
        text.replace_range(start..end, values[random.usize(..values.len())]);
    }
    text
}

#[test]
fn a_file_is_found_relative_to_the_scene_that_names_it() {
    let files: Files = &[
        ("part/plan.scene", b"import \"plan.csv\""),
        ("part/plan.csv", b"kind,row,col\nA,1,0"),
    ];
    holds(
        files,
        "kind A; grid 2x2; use \"part/plan.scene\"; expect A is exactly 1,0",
    );
    refused(
        files,
        "kind A; grid 2x2; import \"plan.csv\"",
        &["plan.csv", "no such file", "case.scene:1:"],
    );
}

#[test]
fn other_files_are_named_with_what_to_do() {
    for (name, advice) in [
        ("a.xlsx", "save the sheet as CSV"),
        ("a.tsx", "not a map"),
        ("a.gif", ".litematic"),
        ("a.map", "as grid"),
        ("a.json", "as grid"),
        ("a.txt", ".tsv"),
        ("World", "folder of a Minecraft world"),
    ] {
        refused(
            &[(name, b"?")],
            &format!("import \"{name}\""),
            &[name, advice],
        );
    }
}
