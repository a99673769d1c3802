//! The flags and streams of `scene run`.

use std::io::Read;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{BINARY, Folder, Ran};

#[test]
fn set_replaces_only_the_first_let() {
    let folder = Folder::new().with("a.scene", "let $n = 1; print $n; let $n = $n + 1; print $n");
    folder
        .scene(&["run", "a.scene", "--set", "n=-7"])
        .prints("-7\n-6\n");
    folder
        .scene(&["run", "a.scene", "--set", "N=1"])
        .is_refused(&["no `let $N`"]);
    folder
        .scene(&["run", "a.scene", "--set", "n=x"])
        .is_refused(&["whole number"]);
}

#[test]
fn colour_is_used_only_when_wanted() {
    let has_colour = |args: &[&str], variables: &[(&str, &str)]| {
        let mut command = Folder::new().command(BINARY);
        command
            .current_dir(".")
            .args(["run", "-e", "oops"])
            .args(args)
            .envs(variables.iter().copied());
        Ran::of(&mut command, b"")
            .exits(2)
            .stderr
            .contains('\u{1b}')
    };
    assert!(!has_colour(&[], &[]));
    assert!(has_colour(&["--color", "always"], &[("NO_COLOR", "1")]));
    assert!(has_colour(&[], &[("CLICOLOR_FORCE", "1")]));
    assert!(!has_colour(
        &[],
        &[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]
    ));
    assert!(!has_colour(
        &["--color", "never"],
        &[("CLICOLOR_FORCE", "1")]
    ));
}

/// Runs a scene, and stops reading after the first bytes of its output.
fn cut_short(scene: &str, format: &str) -> std::process::Output {
    let folder = Folder::new();
    let mut child = folder
        .command(BINARY)
        .args(["run", "--format", format, "-e", scene])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdout = child.stdout.take().unwrap();
    stdout.read_exact(&mut [0; 4]).unwrap();
    drop(stdout);
    child.wait_with_output().unwrap()
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let output = cut_short("grid 3000x3000; list all", "text");
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_closed_pipe_does_not_change_a_verdict() {
    for format in ["text", "json"] {
        for (expectation, code) in [("expect no wall", 0), ("repeat 1 { expect no all }", 1)] {
            let output = cut_short(&format!("grid 200x200; list all; {expectation}"), format);
            assert_eq!(output.status.code(), Some(code), "{expectation}, {format}");
        }
    }
}

#[test]
fn json_has_an_object_for_each_event() {
    let scene = "grid 1x2 from 5,5\nask 5,6\nscenario \"a \\\"<b>\\\"\\n\u{1}\" {\n  expect no all\n  ask 0,0\n}";
    let ran = Folder::new()
        .with("a.scene", scene)
        .scene(&["run", "--format", "json", "a.scene"]);
    assert_eq!(ran.exits(2).stderr, "");
    let objects: Vec<Value> = ran
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let answer = json!({"type": "answer", "statement": "ask", "text": "uncovered", "cell": [5, 6],
        "file": "a.scene", "line": 2, "column": 1, "end_line": 2, "end_column": 8});
    assert_eq!(objects[0], answer);
    let summary = |object: &Value| {
        json!([
            object["type"],
            object["passed"],
            object["severity"],
            object["line"],
            object["scenario"]
        ])
    };
    let name = "a \"<b>\"\n\u{1}";
    let expected = [
        json!(["verdict", false, null, 4, name]),
        json!(["diagnostic", null, "failure", 4, name]),
        json!(["diagnostic", null, "error", 5, name]),
    ];
    assert_eq!(
        objects[1..].iter().map(summary).collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn json_reports_a_missing_file_too() {
    let ran = Folder::new().scene(&["run", "--format", "json", "gone.scene"]);
    assert_eq!(
        serde_json::from_str::<Value>(&ran.exits(2).stdout).unwrap()["severity"],
        "error"
    );
}

#[test]
fn files_are_found_beside_the_file_that_names_them_and_used_once() {
    let folder = Folder::new()
        .with(
            "top/a.scene",
            "use \"parts/b.scene\"; use \"parts/../parts/c.scene\"; place B at 0,0; show",
        )
        .with(
            "top/parts/b.scene",
            "use \"c.scene\"; print \"b\"; map from \"room.txt\"",
        )
        .with("top/parts/c.scene", "kind B")
        .with("top/parts/room.txt", "\u{FEFF}..#\r\n#..\r\n\r\n");
    folder
        .scene(&["run", "top/a.scene"])
        .prints("b\nB.#\n#..\n");
    folder.write("top/parts/room.txt", "..\n.?");
    folder
        .scene(&["run", "top/a.scene"])
        .is_refused(&["room.txt:2:2"]);
    folder
        .scene(&["run", "-e", "use \"gone\""])
        .is_refused(&["<eval>:1:5", "no such file"]);
}
