//! `scene example`, and the scenes of scenarios/.

use std::fs::{read, read_to_string};

use crate::support::{Folder, files_in};

fn with_ending(ending: &str) -> Vec<std::path::PathBuf> {
    files_in("scenarios")
        .into_iter()
        .filter(|file| file.extension().is_some_and(|own| own == ending))
        .collect()
}

#[test]
fn every_shipped_scene_is_listed_and_printed() {
    let listing = Folder::new().scene(&["example"]).stdout;
    assert_eq!(listing.lines().count(), with_ending("scene").len());
    for file in with_ending("scene") {
        let name = file.file_stem().unwrap().to_str().unwrap();
        assert!(
            listing
                .lines()
                .any(|line| line.starts_with(&format!("{name} "))),
            "{name}"
        );
        Folder::new()
            .scene(&["example", name])
            .prints(&read_to_string(&file).unwrap());
    }
}

#[test]
fn every_shipped_scene_passes() {
    for file in with_ending("scene")
        .into_iter()
        .filter(|file| !file.with_extension("").is_dir())
    {
        assert_eq!(
            Folder::new()
                .scene(&["run", file.to_str().unwrap()])
                .exits(0)
                .stderr,
            ""
        );
    }
    for input in with_ending("in") {
        let scene = input.parent().unwrap().with_extension("scene");
        Folder::new()
            .scene_with_input(&["run", scene.to_str().unwrap()], read(&input).unwrap())
            .prints(&read_to_string(input.with_extension("out")).unwrap());
    }
}

#[test]
fn a_near_name_is_offered() {
    Folder::new()
        .scene(&["example", "stelth"])
        .is_refused(&["did you mean `stealth`?"]);
}
