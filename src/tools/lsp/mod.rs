//! The language server, without its transport: messages in, messages out.

mod client;
mod completion;
mod declaration;
mod diagnostics;
mod file_uri;
mod highlight;
mod hover;
mod keywords;
mod manual;
mod positions;
mod preview;
mod reach;
mod trial;
mod workspace;

use std::panic::{AssertUnwindSafe, catch_unwind};

use gen_lsp_types as lsp;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::lang::load::Files;
use client::Client;
use workspace::{Document, Fence, Workspace};

const DID_CHANGE: &str = "textDocument/didChange";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

pub struct Server<'a> {
    phase: Phase,
    client: Client,
    workspace: Workspace<'a>,
    outbox: Vec<Message>,
}

/// Why a message could not be dealt with.
type Refusal = (ErrorCode, String);

fn parse<T: DeserializeOwned>(params: Value) -> Result<T, Refusal> {
    serde_json::from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

/// A fault in one answer must not take the editor's whole session with it.
fn guarded<T>(work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err((ErrorCode::InternalError, "internal error".into())))
}

fn capabilities() -> Value {
    json!({
        "serverInfo": { "name": "scene", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": "utf-16",
            // With whole texts, one change that is lost does not spoil all that follow.
            "textDocumentSync": {
                "openClose": true,
                "change": lsp::TextDocumentSyncKind::Full,
                "save": true,
            },
            "completionProvider": { "triggerCharacters": ["$"] },
            "hoverProvider": true,
            "definitionProvider": true,
            "codeActionProvider": { "codeActionKinds": [lsp::CodeActionKind::QuickFix] },
            "documentFormattingProvider": true,
            "semanticTokensProvider": { "legend": highlight::legend(), "full": true },
        },
    })
}

impl<'a> Server<'a> {
    /// `disk` gives the files that are not open in the editor.
    pub fn new(disk: &'a dyn Files) -> Self {
        Self {
            phase: Phase::Starting,
            client: Client::default(),
            workspace: Workspace::new(disk),
            outbox: Vec::new(),
        }
    }

    /// Limits the files that scenes may read.
    pub fn fenced(mut self, fence: Fence<'a>) -> Self {
        self.workspace.fence = fence;
        self
    }

    pub fn is_shut_down(&self) -> bool {
        self.phase == Phase::ShutDown
    }

    /// Returns the messages to send. The diagnostics of a change wait for `catch_up`, or for a
    /// message of another sort.
    pub fn receive(&mut self, message: Message) -> Vec<Message> {
        if !matches!(&message, Message::Notification(notice) if notice.method == DID_CHANGE) {
            self.outbox = self.catch_up();
        }
        match message {
            Message::Request(Request { id, method, params }) => {
                let response = match guarded(|| self.answer(&method, params)) {
                    Ok(result) => Response {
                        id,
                        response_result: Ok(self.client.fit(&method, result)),
                    },
                    Err((code, message)) => Response::new_err(id, code as i32, message),
                };
                self.outbox.push(response.into());
            }
            Message::Notification(Notification { method, params })
                if self.phase == Phase::Running =>
            {
                self.attempt(&method, |this| this.take_notice(&method, params));
            }
            _ => {}
        }
        std::mem::take(&mut self.outbox)
    }

    /// Gives the diagnostics of the documents that changes have touched.
    pub fn catch_up(&mut self) -> Vec<Message> {
        for uri in self.workspace.take_stale() {
            self.attempt("diagnostics", |this| {
                this.publish(uri, diagnostics::while_typing);
                Ok(())
            });
        }
        std::mem::take(&mut self.outbox)
    }

    /// Does work that has no response to carry its failure, and logs such a failure.
    fn attempt(&mut self, what: &str, work: impl FnOnce(&mut Self) -> Result<(), Refusal>) {
        if let Err((_, cause)) = guarded(|| work(self)) {
            self.notify(
                "window/logMessage",
                json!({ "type": lsp::MessageType::Error, "message": format!("{what}: {cause}") }),
            );
        }
    }

    fn notify(&mut self, method: &str, params: impl Serialize) {
        self.outbox
            .push(Notification::new(method.into(), self.client.fit(method, json!(params))).into());
    }

    /// A document that is not open has no diagnostics.
    fn publish(&mut self, uri: lsp::Uri, find: fn(&Workspace, &Document) -> Vec<lsp::Diagnostic>) {
        let document = self.workspace.get(&uri);
        let diagnostics = document
            .map(|document| find(&self.workspace, document))
            .unwrap_or_default();
        let version = document.map(|document| document.version);
        self.notify(
            "textDocument/publishDiagnostics",
            lsp::PublishDiagnosticsParams {
                uri,
                version,
                diagnostics,
            },
        );
    }

    fn take_notice(&mut self, method: &str, params: Value) -> Result<(), Refusal> {
        match method {
            "textDocument/didOpen" => self
                .workspace
                .open(parse::<lsp::DidOpenTextDocumentParams>(params)?.text_document),
            DID_CHANGE => self.workspace.change(parse(params)?),
            "textDocument/didClose" => {
                self.workspace.close(
                    parse::<lsp::DidCloseTextDocumentParams>(params)?
                        .text_document
                        .uri,
                );
            }
            "textDocument/didSave" => {
                let saved = parse::<lsp::DidSaveTextDocumentParams>(params)?
                    .text_document
                    .uri;
                let users = self.workspace.saved_users_of(&saved);
                for uri in [saved].into_iter().chain(users) {
                    self.publish(uri, diagnostics::on_save);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn answer(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        match (self.phase, method) {
            (Phase::Starting, "initialize") => {
                self.phase = Phase::Running;
                self.client = Client::new(&params);
                Ok(capabilities())
            }
            (Phase::Starting, _) => Err((
                ErrorCode::ServerNotInitialized,
                "`initialize` must come first".into(),
            )),
            (Phase::ShutDown, _) => Err((
                ErrorCode::InvalidRequest,
                "the server has been shut down".into(),
            )),
            (_, "initialize") => Err((
                ErrorCode::InvalidRequest,
                "the server is initialized already".into(),
            )),
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (_, "textDocument/completion") => self.at_place(params, completion::complete),
            (_, "textDocument/hover") => self.at_place(params, hover::hover),
            (_, "textDocument/definition") => self.at_place(params, hover::definition),
            (_, "textDocument/codeAction") => {
                let asked: lsp::CodeActionParams = parse(params)?;
                Ok(self.about(&asked.text_document, |document| {
                    diagnostics::fixes(&self.workspace, document, &asked)
                }))
            }
            (_, "textDocument/formatting") => {
                let asked: lsp::DocumentFormattingParams = parse(params)?;
                Ok(self.about(&asked.text_document, Document::formatting))
            }
            (_, "textDocument/semanticTokens/full") => {
                let asked: lsp::SemanticTokensParams = parse(params)?;
                Ok(self.about(&asked.text_document, |document| {
                    highlight::tokens(&self.workspace, document)
                }))
            }
            (_, "scene/picture") => {
                let asked: preview::Params = parse(params)?;
                Ok(self.about(&asked.place.text_document, |document| {
                    preview::preview(&self.workspace, document, &asked)
                }))
            }
            _ => Err((
                ErrorCode::MethodNotFound,
                format!("`{method}` is not supported"),
            )),
        }
    }

    /// The answer about a document that is not open is null.
    fn about<T: Serialize>(
        &self,
        named: &lsp::TextDocumentIdentifier,
        answer: impl FnOnce(&Document) -> T,
    ) -> Value {
        json!(self.workspace.get(&named.uri).map(answer))
    }

    fn at_place<T: Serialize>(
        &self,
        params: Value,
        answer: fn(&Workspace, &Document, usize) -> T,
    ) -> Result<Value, Refusal> {
        let asked: lsp::TextDocumentPositionParams = parse(params)?;
        Ok(self.about(&asked.text_document, |document| {
            answer(
                &self.workspace,
                document,
                positions::offset(&document.source, asked.position),
            )
        }))
    }
}
