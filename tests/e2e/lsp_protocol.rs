//! `scene lsp`: its life from `initialize` to `exit`, and that nothing in between ends it.

use serde_json::{Value, json};

use crate::lsp_client::Editor;

#[test]
fn requests_are_served_only_between_initialize_and_shutdown() {
    let mut editor = Editor::uninitialized();
    assert_eq!(editor.request("textDocument/hover", json!({})), Err(-32002));
    assert_eq!(
        editor.request("initialize", json!({})).unwrap()["serverInfo"]["name"],
        "scene"
    );
    assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(editor.request("textDocument/hover", json!({})), Err(-32600));
    editor.notify("exit", Value::Null);
    assert_eq!(editor.leave(), Some(0));
}

#[test]
fn it_ends_when_the_editor_goes_away() {
    assert_eq!(Editor::new().leave(), Some(1));
}

#[test]
fn bad_messages_are_refused_and_the_next_is_served() {
    let mut editor = Editor::new();
    assert_eq!(
        editor.request("textDocument/rename", json!({})),
        Err(-32601)
    );
    assert_eq!(
        editor.request("textDocument/hover", json!({ "position": -1 })),
        Err(-32602)
    );
    editor.notify("textDocument/didOpen", json!([]));
    editor.send_bytes(b"Content-Length: 3\r\n\r\n{]}Content-Length: 1\r\n\r\n\xff");
    assert_eq!(
        editor
            .change("never-opened.scene", "show")
            .ask_at("hover", "never-opened.scene", [0, 0]),
        Value::Null
    );
    assert_eq!(
        editor.open("a.scene", "oops").diagnostics("a.scene").len(),
        1
    );
}

#[test]
fn a_document_need_not_have_a_file() {
    let (mut editor, uri) = (Editor::new(), "untitled:Untitled-1");
    let document =
        json!({ "uri": uri, "languageId": "scene", "version": 1, "text": "kind A; count A" });
    editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
    let asked =
        json!({ "textDocument": { "uri": uri }, "position": { "line": 0, "character": 14 } });
    assert_eq!(
        editor.request("textDocument/definition", asked).unwrap()["uri"],
        uri
    );
}

#[test]
#[cfg(unix)]
fn a_used_pipe_is_refused_rather_than_waited_for() {
    let mut editor = Editor::new();
    assert!(
        editor
            .folder
            .command("mkfifo")
            .arg("pipe")
            .status()
            .unwrap()
            .success()
    );
    let found = editor
        .open("a.scene", "use \"pipe\"")
        .diagnostics("a.scene");
    assert!(
        found[0]["message"]
            .as_str()
            .unwrap()
            .contains("a pipe or a device"),
        "{found:?}"
    );
}

/// Any panic would show as an error in `ask`, or as a log message in `receive`.
#[test]
fn every_request_is_answered_while_a_scene_is_typed() {
    let scene = "use \"a.scene\"\r\nlet $n=-（1）;kind 𐐀e\u{301} { reaches pattern \"\"\"\n @*\r\"\"\" or disc $n }}\nprint \"${n}\\😀\" #\0";
    let typed = scene.char_indices().map(|(at, _)| scene[..at].to_owned());
    let hostile = [
        format!("count {}", "(".repeat(9000)),
        "repeat 1 {".repeat(200),
        "?;".repeat(1500),
        scene.into(),
    ];
    let mut editor = Editor::new();
    for text in typed.chain(hostile) {
        editor.save("a.scene", &text);
        for place in [
            [0, 1],
            [1, 18],
            [1, 19],
            [text.lines().count().saturating_sub(1) as u32, 99999],
            [i32::MAX as u32; 2],
        ] {
            assert!(editor.ask_at("completion", "a.scene", place).is_array());
            editor.ask_at("hover", "a.scene", place);
            editor.ask_at("definition", "a.scene", place);
        }
        assert!(editor.ask("semanticTokens/full", "a.scene", json!({}))["data"].is_array());
        editor.ask(
            "formatting",
            "a.scene",
            json!({ "options": { "tabSize": 2, "insertSpaces": true } }),
        );
    }
}

#[test]
fn a_length_past_the_limit_is_skipped() {
    let mut editor = Editor::new();
    editor.send_bytes(b"Content-Length: 99999999999999\r\n\r\n");
    assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));
}

#[test]
fn answers_keep_to_what_the_editor_supports() {
    let mut editor = Editor::uninitialized();
    let features = json!({
        "hover": { "contentFormat": ["plaintext"] }, "codeAction": {}, "completion": {}, "publishDiagnostics": {},
    });
    editor
        .request(
            "initialize",
            json!({ "capabilities": { "textDocument": features } }),
        )
        .unwrap();
    editor.folder.write("b.scene", "oops");
    editor.open(
        "a.scene",
        "zone yard\ncount yard\ncount yrad\nuse \"b.scene\"",
    );
    let hover = editor.ask_at("hover", "a.scene", [1, 7]);
    assert_eq!(
        hover["contents"],
        json!({ "kind": "plaintext", "value": "zone yard" })
    );
    let offers = editor.ask_at("completion", "a.scene", [1, 7]);
    assert_eq!(
        (&offers[0]["label"], &offers[0]["kind"]),
        (&json!("yard"), &Value::Null)
    );
    let range =
        json!({ "start": { "line": 2, "character": 0 }, "end": { "line": 2, "character": 9 } });
    let asked = json!({ "range": range, "context": { "diagnostics": [] } });
    assert_eq!(editor.ask("codeAction", "a.scene", asked), json!([]));
    let diagnostics = json!(editor.diagnostics("a.scene")).to_string();
    assert!(
        diagnostics.contains("b.scene:1: ") && !diagnostics.contains("relatedInformation"),
        "{diagnostics}"
    );
}
