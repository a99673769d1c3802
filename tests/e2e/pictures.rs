//! What `scene check` leaves for a reviewer, and the language server's preview.

use serde_json::json;

use crate::lsp_client::Editor;
use crate::support::{BINARY, Folder, Ran};

const LEVELS: &str = r##"legend "#" wall; legend "." open
import each "maps/*.txt" as grid
scenario "a <b>way</b> out" { expect 2,0 is reachable from 0,0 }
scenario "twice" { expect count all = 3 }
scenario "twice" { kind Marker; place Marker at 0,0; expect count wall = 0 }
"##;

fn game() -> Folder {
    Folder::new()
        .with("levels.scene", LEVELS)
        .with("maps/open.txt", "...\n")
        .with("maps/sealed.txt", ".#.\n")
}

/// The name and the text of each file in `out`.
fn pictures(folder: &Folder) -> Vec<(String, String)> {
    let entries = folder.path().join("out").read_dir().unwrap();
    let mut pictures: Vec<_> = entries
        .map(|entry| entry.unwrap())
        .map(|entry| {
            let text = std::fs::read_to_string(entry.path()).unwrap();
            (entry.file_name().into_string().unwrap(), text)
        })
        .collect();
    pictures.sort();
    pictures
}

#[test]
fn each_failing_case_is_drawn_with_its_own_board() {
    let folder = game()
        .with("sum.scene", "read $n in 1..9; grid 1x$n; count all")
        .with("sum/1.in", "3\n")
        .with("sum/1.out", "4\n")
        .with("wrong.scene", "nonsense");
    folder.scene(&["check", "--pictures", "out"]).exits(2);
    let drawn = pictures(&folder);
    let names: Vec<&str> = drawn.iter().map(|(name, _)| &**name).collect();
    assert_eq!(
        names,
        [
            "levels-maps_sealed_txt__a__b_way__b__out.svg",
            "levels-maps_sealed_txt__twice.svg",
            "sum-sum_1_in.svg"
        ]
    );
    assert!(!drawn[0].1.contains("Marker"));
    assert!(drawn[1].1.contains("Marker"));
}

#[test]
fn the_job_summary_is_added_to_and_keeps_text_as_text() {
    let folder = game().with("summary.md", "earlier\n");
    let mut command = folder.command(BINARY);
    command.env("GITHUB_STEP_SUMMARY", "summary.md");
    Ran::of(command.args(["check", "--format", "github"]), b"").exits(1);
    let summary = std::fs::read_to_string(folder.path().join("summary.md")).unwrap();
    assert!(summary.starts_with("earlier\n### scene check: FAILED\n\n4 passed, 2 failed"));
    assert_eq!(summary.matches("<details>").count(), 2);
    assert!(summary.contains("&lt;b&gt;way") && !summary.contains("<b>"));
}

#[test]
fn the_preview_follows_the_cursor_and_the_chosen_level() {
    let mut editor = Editor::new();
    editor.folder.write("maps/a.txt", "...\n");
    editor.folder.write("maps/b.txt", ".#.\n");
    editor.open("levels.scene", LEVELS);
    let document = json!({ "uri": editor.uri("levels.scene") });
    let mut ask = |line: u32, turn: &str| {
        let position = json!({ "line": line, "character": 20 });
        let params = json!({ "textDocument": document, "position": position, "turn": turn });
        editor.request("scene/picture", params).unwrap()
    };
    let first = ask(0, "gone");
    assert_eq!(first["turns"], json!(["maps/a.txt", "maps/b.txt"]));
    assert_eq!(first["turn"], "maps/a.txt");
    assert!(!first["svg"].as_str().unwrap().contains("Marker"));
    let last = ask(4, "maps/b.txt");
    let svg = last["svg"].as_str().unwrap();
    assert!(svg.contains("maps/b.txt") && svg.contains("Marker"));
}
