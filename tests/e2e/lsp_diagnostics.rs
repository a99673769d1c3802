//! `scene lsp`: diagnostics while typing and on save, and quick fixes.

use lsp_server::Message;
use serde_json::json;

use crate::lsp_client::{Editor, corners};

/// Each diagnostic's range, and a part of its message.
#[track_caller]
fn shows(editor: &mut Editor, name: &str, expected: &[([u64; 4], &str)]) {
    let found = editor.diagnostics(name);
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (found, (range, words)) in found.iter().zip(expected) {
        assert!(
            corners(&found["range"]) == *range
                && found["message"].as_str().unwrap().contains(words),
            "{found:#}"
        );
    }
}

#[test]
fn every_error_is_shown_at_its_utf16_position_and_goes_when_mended() {
    for end in ["\n", "\r\n", "\r"] {
        let mut editor = Editor::new();
        editor.open(
            "a.scene",
            &[
                "\u{FEFF}world 5x5",
                "plac Torch",
                "print \"😀火\"; count drak",
            ]
            .join(end),
        );
        shows(
            &mut editor,
            "a.scene",
            &[
                ([1, 0, 1, 4], "unknown statement"),
                ([2, 19, 2, 23], "did you mean `dark`?"),
            ],
        );
        shows(editor.change("a.scene", "world 5x5"), "a.scene", &[]);
    }
}

#[test]
fn diagnostics_come_unasked_and_name_their_version() {
    let mut editor = Editor::new();
    editor.open("a.scene", "count nothing");
    let Message::Notification(notice) = editor.receive() else {
        panic!("not a notification")
    };
    assert_eq!(
        (notice.method.as_str(), &notice.params["version"]),
        ("textDocument/publishDiagnostics", &json!(0))
    );
    assert_eq!(notice.params["diagnostics"][0]["severity"], 1);
}

#[test]
fn a_change_may_replace_a_range() {
    let mut editor = Editor::new();
    let range =
        json!({ "start": { "line": 0, "character": 18 }, "end": { "line": 0, "character": 19 } });
    let change = json!({ "textDocument": { "version": 1 }, "contentChanges": [{ "range": range, "text": "wal" }] });
    shows(
        editor
            .open("a.scene", "print \"😀\"; count xl")
            .tell("didChange", "a.scene", change),
        "a.scene",
        &[],
    );
}

#[test]
fn a_used_file_is_its_buffer_while_it_is_open_and_the_disk_otherwise() {
    let (mut editor, library) = (Editor::new(), "my kinds/火.scene");
    editor.folder.write(library, "kind Guard\n");
    shows(
        editor.open("a.scene", "use \"my kinds/火.scene\"\ncount Guard"),
        "a.scene",
        &[],
    );
    editor
        .open(library, "kind Guard\n")
        .change(library, "kind Camera\n");
    shows(
        &mut editor,
        "a.scene",
        &[([1, 6, 1, 11], "unknown name `Guard`")],
    );
    editor.change(library, "kind Guard\ncount drak");
    shows(
        &mut editor,
        "a.scene",
        &[([0, 4, 0, 22], "火.scene, line 2")],
    );
    assert_eq!(
        editor.diagnostics("a.scene")[0]["relatedInformation"][0]["location"]["uri"],
        editor.uri(library)
    );
    shows(editor.tell("didClose", library, json!({})), "a.scene", &[]);
    shows(&mut editor, library, &[]);
}

#[test]
fn saving_shows_failed_expectations_until_the_next_change() {
    let (mut editor, scene) = (
        Editor::new(),
        "world 5x5\nplace Torch at 3,3\nexpect count dark = 11\nask 9,9\n",
    );
    shows(editor.open("a.scene", scene), "a.scene", &[]);
    shows(
        editor.save("a.scene", scene),
        "a.scene",
        &[([2, 7, 2, 17], "12"), ([3, 4, 3, 7], "board")],
    );
    shows(editor.change("a.scene", scene), "a.scene", &[]);
}

#[test]
fn the_run_on_save_does_not_take_an_unsaved_buffer_for_its_file() {
    let mut editor = Editor::new();
    editor
        .save("size.scene", "grid 2x2")
        .change("size.scene", "grid 3x3");
    shows(
        editor.save("a.scene", "use \"size.scene\"\nexpect count all = 4"),
        "a.scene",
        &[],
    );
}

#[test]
fn a_look_at_a_used_file_leaves_the_failures_on_show() {
    let mut editor = Editor::new();
    editor.folder.write("size.scene", "grid 2x2");
    editor.save("a.scene", "use \"size.scene\"\nexpect no all");
    editor
        .open("size.scene", "grid 2x2")
        .tell("didClose", "size.scene", json!({}));
    shows(&mut editor, "a.scene", &[([1, 10, 1, 13], "4 cells")]);
}

#[test]
fn saving_a_used_file_runs_the_scenes_that_use_it() {
    let mut editor = Editor::new();
    editor
        .save("size.scene", "grid 2x2")
        .save("a.scene", "use \"size.scene\"\nexpect count all = 4");
    shows(
        editor.save("size.scene", "grid 2x3"),
        "a.scene",
        &[([1, 7, 1, 16], "is 6")],
    );
}

#[test]
fn a_scene_that_reads_input_is_not_run() {
    shows(
        Editor::new().save("a.scene", "expect 1 = 2\nread $n"),
        "a.scene",
        &[],
    );
}

#[test]
fn a_long_run_is_cut_short_with_a_notice() {
    let mut editor = Editor::new();
    editor.save(
        "a.scene",
        "expect 1 = 2\nrepeat 100_000_000 {}\nexpect 3 = 4",
    );
    shows(
        &mut editor,
        "a.scene",
        &[
            ([0, 7, 0, 8], "expect"),
            ([1, 0, 1, 20], "small work limit"),
        ],
    );
    assert_eq!(editor.diagnostics("a.scene")[1]["severity"], 3);
}

#[test]
fn a_large_import_is_cut_short_with_a_notice() {
    let map = r#"<map orientation="orthogonal" width="30000000" height="30000000" tilewidth="1" tileheight="1">
        <objectgroup name="lake"><object width="30000000" height="30000000"><ellipse/></object></objectgroup></map>"#;
    let mut editor = Editor::new();
    editor.folder.write("big.tmx", map);
    editor.save("a.scene", "legend \"lake\" wall\nimport \"big.tmx\"");
    shows(
        &mut editor,
        "a.scene",
        &[([1, 0, 1, 16], "small work limit")],
    );
}

#[test]
fn searches_are_cut_short_even_if_they_lift_the_work_limit() {
    let scene = "world 3x3\nlet $n = cover dark with Torch\nexpect $n = 2\n\
                 repeat 400 {\nworld 5x5; let $n = cover dark with Torch within 86400 seconds\n}\nexpect $n = 0";
    shows(
        Editor::new().save("a.scene", scene),
        "a.scene",
        &[([2, 7, 2, 9], "1"), ([3, 0, 3, 12], "small work limit")],
    );
}

#[test]
fn a_near_name_has_a_quick_fix() {
    let mut editor = Editor::new();
    editor.open(
        "a.scene",
        "world 5x5; let $side = 1\nplace Troch at 1,1\nprint \"${sid}th\"\nshwo\ncount nothing",
    );
    let fixes = [
        (1, [1, 6, 1, 11], "Torch"),
        (2, [2, 7, 2, 13], "${side}"),
        (3, [3, 0, 3, 4], "show"),
    ];
    let actions = |editor: &mut Editor, line: u32| {
        let at = json!({ "line": line, "character": 0 });
        editor.ask(
            "codeAction",
            "a.scene",
            json!({ "range": { "start": at, "end": at }, "context": { "diagnostics": [] } }),
        )
    };
    for (line, range, text) in fixes {
        let found = actions(&mut editor, line);
        let edit = &found[0]["edit"]["changes"][editor.uri("a.scene")][0];
        assert_eq!(
            (corners(&edit["range"]), &edit["newText"], &found[0]["kind"]),
            (range, &json!(text), &json!("quickfix"))
        );
    }
    assert_eq!(actions(&mut editor, 4), json!([]));
}
