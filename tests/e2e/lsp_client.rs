//! Talks to `scene lsp` as an editor does.

use std::collections::HashMap;
use std::io::{BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::support::{BINARY, Folder};

pub struct Editor {
    pub folder: Folder,
    server: Child,
    output: BufReader<ChildStdout>,
    sent: i32,
    /// By URI, the latest.
    published: HashMap<String, Value>,
}

impl Editor {
    pub fn uninitialized() -> Self {
        let folder = Folder::new();
        let mut server = folder
            .command(BINARY)
            .arg("lsp")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        Self {
            folder,
            server,
            output,
            sent: 0,
            published: HashMap::new(),
        }
    }

    pub fn new() -> Self {
        let mut editor = Self::uninitialized();
        editor
            .request("initialize", json!({ "capabilities": {} }))
            .unwrap();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        url::Url::from_file_path(self.folder.path().canonicalize().unwrap().join(name))
            .unwrap()
            .into()
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.server
            .stdin
            .as_mut()
            .unwrap()
            .write_all(bytes)
            .unwrap();
    }

    fn send(&mut self, message: Message) {
        self.sent += 1;
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params).into());
    }

    pub fn receive(&mut self) -> Message {
        let message = Message::read(&mut self.output)
            .unwrap()
            .expect("the server has died");
        if let Message::Notification(Notification { params, .. }) = &message {
            assert!(!params.to_string().contains("internal error"), "{params}");
            self.published.extend(
                params["uri"]
                    .as_str()
                    .map(|uri| (uri.into(), params["diagnostics"].clone())),
            );
        }
        message
    }

    /// The result, or the error's code.
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, i32> {
        let id = self.sent;
        self.send(Request::new(id.into(), method.into(), params).into());
        loop {
            if let Message::Response(response) = self.receive() {
                assert_eq!(response.id, id.into());
                return response.response_result.map_err(|error| error.code);
            }
        }
    }

    fn about(&self, name: &str, mut params: Value) -> Value {
        params["textDocument"]["uri"] = self.uri(name).into();
        params
    }

    /// A request about a document.
    pub fn ask(&mut self, method: &str, name: &str, params: Value) -> Value {
        self.request(&format!("textDocument/{method}"), self.about(name, params))
            .unwrap()
    }

    pub fn ask_at(&mut self, method: &str, name: &str, [line, character]: [u32; 2]) -> Value {
        self.ask(
            method,
            name,
            json!({ "position": { "line": line, "character": character } }),
        )
    }

    /// A notification about a document.
    pub fn tell(&mut self, method: &str, name: &str, params: Value) -> &mut Self {
        self.notify(&format!("textDocument/{method}"), self.about(name, params));
        self
    }

    pub fn open(&mut self, name: &str, text: &str) -> &mut Self {
        self.tell(
            "didOpen",
            name,
            json!({ "textDocument": { "languageId": "scene", "version": 0, "text": text } }),
        )
    }

    pub fn change(&mut self, name: &str, text: &str) -> &mut Self {
        self.tell(
            "didChange",
            name,
            json!({ "textDocument": { "version": self.sent }, "contentChanges": [{ "text": text }] }),
        )
    }

    pub fn save(&mut self, name: &str, text: &str) -> &mut Self {
        self.folder.write(name, text);
        self.open(name, text).tell("didSave", name, json!({}))
    }

    /// Those on show once the server has dealt with all that was sent.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.request("$/unknown", Value::Null).unwrap_err();
        self.published[&self.uri(name)].as_array().unwrap().clone()
    }

    /// Closes the server's input, and gives its exit code.
    pub fn leave(&mut self) -> Option<i32> {
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

/// The line and column of a range's start, then of its end.
pub fn corners(range: &Value) -> [u64; 4] {
    [
        "/start/line",
        "/start/character",
        "/end/line",
        "/end/character",
    ]
    .map(|at| range.pointer(at).unwrap().as_u64().unwrap())
}
