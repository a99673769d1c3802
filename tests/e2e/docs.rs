//! Runs the examples of the README and of docs/.
//!
//! Each page runs in a folder of its own that holds a copy of scenarios/ and docs/demo. Except for
//! the README, it also holds a house.schem and a world. Of its fenced blocks,
//! - one marked `file=NAME`, in any language, is saved under that name;
//! - any other `scene` block must run with exit code 0, and print the `output` block that follows it, if one does;
//! - a `console` block's `$ ` lines are run by a shell, and must print what follows them on their two streams
//!   together. There `[..]` stands for any part of a line, and `...` for any lines.
//!
//! A picture in docs/pictures must equal the one of its name that a page draws. `BLESS=1` rewrites
//! it.
#![cfg(unix)]

use std::path::Path;

use crate::support::{BINARY, Folder, ROOT, Ran, files_in};

/// Each fenced block's info string and text.
fn blocks(page: &str) -> Vec<(&str, String)> {
    let (mut lines, mut blocks) = (page.lines(), Vec::new());
    while let Some(info) = lines.find_map(|line| line.strip_prefix("```")) {
        blocks.push((
            info,
            lines
                .by_ref()
                .take_while(|line| *line != "```")
                .flat_map(|line| [line, "\n"])
                .collect(),
        ));
    }
    blocks
}

fn run_console(folder: &Folder, block: &str) {
    let path = format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    for turn in format!("\n{block}").split("\n$ ").skip(1) {
        let (line, expected) = turn.split_once('\n').unwrap_or((turn, ""));
        let ran = Ran::of(
            folder
                .command("sh")
                .args(["-c", &format!("exec 2>&1; {line}")])
                .env("PATH", &path),
            b"",
        );
        println!("$ {line}");
        let [actual, expected] =
            [&ran.stdout, expected].map(|text| format!("{}\n", text.trim_end()));
        snapbox::Assert::new()
            .normalize_paths(false)
            .eq(actual, expected);
    }
}

fn check_pictures(folder: &Folder) {
    for shipped in files_in("docs/pictures") {
        let Ok(drawn) = std::fs::read(folder.path().join(shipped.file_name().unwrap())) else {
            continue;
        };
        if std::env::var_os("BLESS").is_some() {
            std::fs::write(&shipped, &drawn).unwrap();
        }
        assert!(
            drawn == std::fs::read(&shipped).unwrap(),
            "{} is stale; run with BLESS=1",
            shipped.display()
        );
    }
}

/// A folder with what a clone has for the examples.
fn clone() -> Folder {
    let folder = Folder::new();
    for file in [files_in("scenarios"), files_in("docs/demo")].concat() {
        let name = file.strip_prefix(ROOT).unwrap().to_str().unwrap();
        folder.write(name, std::fs::read(&file).unwrap());
    }
    folder
}

/// The same, with a player's own files.
fn clone_with_saves() -> Folder {
    let folder = clone().with("house.schem", crate::import::house());
    let regions = ["saves/Home/region", "saves/Home/DIM-1/region"];
    for (name, bytes) in regions.into_iter().flat_map(crate::import::small_world) {
        folder.write(&name, bytes);
    }
    folder
}

/// Returns how many examples there were.
fn run_page(page: &Path, folder: Folder) -> usize {
    let text = std::fs::read_to_string(page).unwrap();
    let (blocks, mut examples) = (blocks(&text), 0);
    for (at, (info, block)) in blocks.iter().enumerate() {
        match (*info, info.split_once("file=")) {
            (_, Some((_, name))) => drop(folder.write(name, block)),
            ("console", _) => run_console(&folder, block),
            ("scene", _) => {
                let ran = folder.scene(&["run", "-e", block]);
                assert_eq!(
                    (ran.code, ran.stderr.as_str()),
                    (Some(0), ""),
                    "{}:\n{block}",
                    page.display()
                );
                if let Some(("output", expected)) = blocks.get(at + 1) {
                    assert_eq!(&ran.stdout, expected, "{}:\n{block}", page.display());
                }
            }
            _ => continue,
        }
        examples += 1;
    }
    check_pictures(&folder);
    examples
}

#[test]
fn the_examples_of_the_readme_work() {
    assert!(run_page(&Path::new(ROOT).join("README.md"), clone()) > 0);
}

#[test]
fn the_examples_of_the_docs_work() {
    let pages = files_in("docs")
        .into_iter()
        .filter(|file| file.extension().is_some_and(|ending| ending == "md"));
    assert!(
        pages
            .inspect(|page| println!("{}", page.display()))
            .map(|page| run_page(&page, clone_with_saves()))
            .sum::<usize>()
            > 0
    );
}
