//! Fits answers to what the editor says that it supports.
//!
//! An editor that says nothing at all about a feature gets that feature whole, since small clients
//! often send no capabilities. One that describes a feature gets only the parts that it names.

use serde_json::{Value, json};

/// The last kind of completion item that every editor knows, and the kind for plain text.
const LAST_BASIC_KIND: u64 = 18;
const TEXT_KIND: u64 = 1;

/// The editor's capabilities for text documents.
#[derive(Default)]
pub struct Client(Value);

fn lists(list: &Value, item: impl Into<Value>) -> bool {
    list.as_array()
        .is_some_and(|list| list.contains(&item.into()))
}

fn items(list: &mut Value) -> impl Iterator<Item = &mut Value> {
    list.as_array_mut().into_iter().flatten()
}

fn remove(object: &mut Value, key: &str) -> Option<Value> {
    object.as_object_mut()?.remove(key)
}

/// The text of some Markdown content, for an editor that shows only plain text.
fn without_fences(content: &Value) -> String {
    let lines = content["value"].as_str().unwrap_or_default().lines();
    let kept: Vec<&str> = lines.filter(|line| !line.starts_with("```")).collect();
    kept.join("\n")
}

impl Client {
    /// `params` are those of `initialize`.
    pub fn new(params: &Value) -> Self {
        Self(params["capabilities"]["textDocument"].clone())
    }

    fn lacks(&self, feature: &str, part: &str) -> bool {
        self.0[feature].is_object()
            && matches!(self.0[feature][part], Value::Null | Value::Bool(false))
    }

    /// Fits the result of a request, or the parameters of a notification.
    pub fn fit(&self, method: &str, mut value: Value) -> Value {
        match method {
            _ if value.is_null() => {}
            "textDocument/hover" => self.fit_hover(&mut value["contents"]),
            "textDocument/completion" => {
                for item in items(&mut value) {
                    self.fit_completion(item);
                }
            }
            // Without literals an action must be a command, and this server has none.
            "textDocument/codeAction" if self.lacks("codeAction", "codeActionLiteralSupport") => {
                value = json!([])
            }
            "textDocument/codeAction" => {
                for action in items(&mut value) {
                    self.fit_action(action);
                }
            }
            "textDocument/publishDiagnostics" => {
                if self.lacks("publishDiagnostics", "versionSupport") {
                    remove(&mut value, "version");
                }
                for diagnostic in items(&mut value["diagnostics"]) {
                    self.fit_diagnostic(diagnostic);
                }
            }
            _ => {}
        }
        value
    }

    fn fit_hover(&self, contents: &mut Value) {
        if self.0["hover"].is_object() && !lists(&self.0["hover"]["contentFormat"], "markdown") {
            *contents = json!({ "kind": "plaintext", "value": without_fences(contents) });
        }
    }

    fn fit_completion(&self, item: &mut Value) {
        let completion = &self.0["completion"];
        if !completion.is_object() {
            return;
        }
        let kind = item["kind"].as_u64().unwrap_or(TEXT_KIND);
        let known = &completion["completionItemKind"]["valueSet"];
        let is_known = lists(known, kind) || known.is_null() && kind <= LAST_BASIC_KIND;
        if !is_known {
            remove(item, "kind");
        }
        let formats = &completion["completionItem"]["documentationFormat"];
        if let Some(documentation) = item.get_mut("documentation")
            && documentation.is_object()
            && !lists(formats, "markdown")
        {
            *documentation = without_fences(documentation).into();
        }
    }

    fn fit_action(&self, action: &mut Value) {
        if self.lacks("codeAction", "isPreferredSupport") {
            remove(action, "isPreferred");
        }
        for diagnostic in items(&mut action["diagnostics"]) {
            self.fit_diagnostic(diagnostic);
        }
    }

    /// The other places of a diagnostic become lines of its message.
    fn fit_diagnostic(&self, diagnostic: &mut Value) {
        if self.lacks("publishDiagnostics", "relatedInformation")
            && let Some(mut related) = remove(diagnostic, "relatedInformation")
        {
            let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
            let mut message = text(&diagnostic["message"]);
            for place in items(&mut related) {
                let uri = text(&place["location"]["uri"]);
                let file = uri.rsplit('/').next().unwrap_or_default();
                let start = &place["location"]["range"]["start"];
                let line = start["line"].as_u64().unwrap_or(0) + 1;
                message += &format!("\n{file}:{line}: {}", text(&place["message"]));
            }
            diagnostic["message"] = message.into();
        }
    }
}
