//! What the playground in the browser asks of the library: requests in JSON, and their replies.
//! It is no part of the crate's promised surface.
#![allow(missing_docs)]

mod disk;
mod editing;
mod intake;
mod layout_text;
mod listing;
mod palette;
mod protocol;
mod running;
mod searches;
mod viewer;
mod window;
mod wording;

use std::fmt::Display;

use serde_json::json;

use crate::formats;
use crate::lang::diagnostic::Diagnostic;
use crate::tools::lsp::Server;
pub use disk::Browser;
use disk::Disk;
use protocol::{ExportFormat, Reply, Request};
use viewer::Viewer;

pub struct Session {
    disk: &'static Disk,
    server: Server<'static>,
    viewer: Option<Viewer>,
}

impl Session {
    /// A worker has one session for its whole life, so its disk is never freed.
    pub fn new(browser: &'static dyn Browser) -> Self {
        let disk = Box::leak(Box::new(Disk::new(browser)));
        Self {
            disk,
            server: Server::new(disk),
            viewer: None,
        }
    }

    /// Returns the reply, and the bytes of any file that was asked for.
    pub fn answer(&mut self, request: &[u8]) -> (String, Vec<u8>) {
        let mut bytes = Vec::new();
        let reply = serde_json::from_slice(request)
            .map_err(malformed)
            .and_then(|request| self.serve(request, &mut bytes))
            .unwrap_or_else(|error| Reply::Error(wording::sentence(&error)));
        // Every reply is plain data, which JSON can always hold.
        (serde_json::to_string(&reply).unwrap_or_default(), bytes)
    }

    fn serve(&mut self, request: Request, bytes: &mut Vec<u8>) -> Result<Reply, Diagnostic> {
        let disk = self.disk;
        Ok(match request {
            Request::Files { paths } => {
                disk.clear();
                for path in &paths {
                    disk.add(path, path);
                }
                Reply::Files(())
            }
            Request::Intake {
                text,
                input,
                own,
                dropped,
            } => {
                let open = intake::OpenScene {
                    text,
                    input,
                    paths: own,
                };
                Reply::Intake(intake::take(&open, dropped, disk.browser)?)
            }
            Request::Run { job } => {
                // The old board goes first, since two large ones may not fit.
                self.viewer = None;
                let (report, viewer) = running::run(job, disk);
                self.viewer = viewer;
                Reply::Run(report)
            }
            Request::Exports => Reply::Exports(export_formats()),
            Request::Export { job, name } => {
                Reply::Export(running::export(&job, &name, disk, bytes)?)
            }
            Request::Draw { sight, theme } => {
                Reply::Draw(self.viewer()?.draw(&sight, theme, disk, bytes)?)
            }
            Request::Png { sight } => Reply::Png(self.viewer()?.png(&sight, disk, bytes)?),
            Request::Why { sight, cell } => Reply::Why(self.viewer()?.why(&sight, cell, disk)?),
            Request::Edit { sight, stroke } => {
                Reply::Edit(editing::edit(self.viewer()?, &sight, &stroke, disk)?)
            }
            Request::Lsp { message } => {
                let message = serde_json::from_value(message).map_err(malformed)?;
                Reply::Lsp(json!(self.server.receive(message)))
            }
        })
    }

    fn viewer(&mut self) -> Result<&mut Viewer, Diagnostic> {
        let viewer = self.viewer.as_mut();
        viewer.ok_or_else(|| Diagnostic::error("there is no board"))
    }
}

fn malformed(error: impl Display) -> Diagnostic {
    Diagnostic::error(format!("the page has sent a wrong request: {error}"))
}

fn export_formats() -> Vec<ExportFormat> {
    let format = |(purpose, endings): (&str, Vec<&str>)| ExportFormat {
        purpose: purpose.into(),
        endings: endings.into_iter().map(Into::into).collect(),
    };
    formats::export_endings().into_iter().map(format).collect()
}
