//! What the playground in the browser asks of the library: requests in JSON, and their replies. It is no part of the
//! crate's promised surface. playground/src/protocol.ts has the same types for the page.
#![allow(missing_docs)]

mod board;
mod edits;
mod host;
mod listing;
mod running;

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::lang::diagnostic::Diagnostic;
use crate::tools::lsp::Server;
use board::{Sight, Viewer};
use edits::Tool;
pub use host::Browser;
use host::Disk;
use running::Job;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Request {
    /// The paths of all the files that the host can read.
    Files {
        paths: Vec<String>,
    },
    /// A scene to start from, for one of those files or a folder of them.
    New {
        path: String,
    },
    Run {
        job: Job,
    },
    Export {
        job: Job,
        name: String,
    },
    /// This and the next three are about the board that the last run has left.
    Draw {
        sight: Sight,
    },
    Png,
    /// Rows and columns count from the corner of the last picture.
    Why {
        row: u32,
        column: u32,
    },
    Edit {
        row: u32,
        column: u32,
        tool: Tool,
    },
    Lsp {
        message: lsp_server::Message,
    },
}

pub struct Session {
    disk: &'static Disk,
    server: Server<'static>,
    viewer: Option<Viewer>,
}

impl Session {
    /// A worker has one session for its whole life, so what that needs is never freed.
    pub fn new(host: &'static dyn Browser) -> Self {
        let disk = Box::leak(Box::new(Disk::new(host)));
        Self {
            disk,
            server: Server::new(disk),
            viewer: None,
        }
    }

    /// Gives `{"value": …}` or `{"error": …}`, and the bytes of any file that was asked for.
    pub fn answer(&mut self, request: &[u8]) -> (String, Vec<u8>) {
        let mut bytes = Vec::new();
        let request =
            serde_json::from_slice(request).map_err(|error| Diagnostic::error(error.to_string()));
        let reply = match request.and_then(|request| self.serve(request, &mut bytes)) {
            Ok(value) => json!({ "value": value }),
            Err(error) => {
                json!({ "error": error.help.iter().fold(error.message.clone(), |text, help| format!("{text}; {help}")) })
            }
        };
        (reply.to_string(), bytes)
    }

    fn serve(&mut self, request: Request, bytes: &mut Vec<u8>) -> Result<Value, Diagnostic> {
        let (disk, viewer) = (
            self.disk,
            self.viewer
                .as_mut()
                .ok_or_else(|| Diagnostic::error("there is no board")),
        );
        Ok(match request {
            Request::Files { paths } => json!(disk.set_paths(&paths)),
            Request::New { path } => {
                json!(crate::formats::starter_for(Path::new(&path), disk)?)
            }
            Request::Run { job } => {
                // The old board goes first, since two large ones may not fit.
                self.viewer = None;
                let (report, viewer) = running::run(job, disk);
                self.viewer = viewer;
                json!(report)
            }
            Request::Export { job, name } => json!(running::export(&job, name, disk, bytes)?),
            Request::Draw { sight } => json!(viewer?.draw(&sight, disk, bytes)?),
            Request::Png => json!(viewer?.png(bytes)?),
            Request::Why { row, column } => json!(viewer?.why([row, column], disk)?),
            Request::Edit { row, column, tool } => json!(viewer?.edit([row, column], &tool)?),
            Request::Lsp { message } => json!(self.server.receive(message)),
        })
    }
}
