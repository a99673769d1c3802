//! `scene lsp`: carries the language server's messages over standard input and output.

use std::io::{self, BufRead, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use lsp_server::Message;

use super::console::{Console, Ending, written};
use super::disk::Disk;
use super::project::{AllowRead, Project};
use crate::lang::diagnostic::{Diagnostic, Sources, clip};
use crate::lang::load::{DirEntry, Files, MAX_FILE_BYTES};
use crate::tools::lsp::Server;

/// Serve an editor, over standard input and output
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  scene lsp    (an editor starts it; in Helix, `command = \"scene\"` and `args = [\"lsp\"]`)")]
pub struct Args {
    /// Changes nothing; some editors always pass it
    #[arg(long, hide = true)]
    stdio: bool,

    #[command(flatten)]
    allow_read: AllowRead,
}

/// Reading a pipe or a device could wait for ever, or take the editor's own messages.
struct OrdinaryFiles;

impl Files for OrdinaryFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let metadata = path.metadata()?;
        if metadata.is_file() || metadata.is_dir() {
            Disk.read(path)
        } else {
            Err(io::Error::other("it is a pipe or a device"))
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<DirEntry>> {
        Disk.list(folder)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        Disk.identity(path)
    }
}

/// A header line is never near this long.
const LONGEST_HEADER: u64 = 1 << 16;

/// Reads one message, or nothing at the end of the input. `Message::read` would allocate whatever
/// length a header names.
fn receive(input: &mut impl BufRead) -> io::Result<Option<Message>> {
    let invalid = |cause: String| io::Error::new(ErrorKind::InvalidData, cause);
    let mut length = None;
    loop {
        let mut line = String::new();
        if input.take(LONGEST_HEADER).read_line(&mut line)? == 0 {
            return Ok(None);
        }
        match line.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => {
                length = Some(value.trim().to_owned())
            }
            Some(_) => {}
            None if line.trim().is_empty() => break,
            None => return Err(invalid(format!("{line:?} is no header"))),
        }
    }
    let length = length.ok_or_else(|| invalid("it has no Content-Length".into()))?;
    let length = (length
        .parse()
        .ok()
        .filter(|&length| length <= MAX_FILE_BYTES))
    .ok_or_else(|| {
        invalid(format!(
            "its Content-Length must be a number up to 1 GiB, not `{length}`"
        ))
    })?;
    let mut body = Vec::new();
    if (input.take(length).read_to_end(&mut body)? as u64) < length {
        return Ok(None);
    }
    serde_json::from_slice(&body)
        .map(Some)
        .map_err(|error| invalid(format!("it is not JSON-RPC: {error}")))
}

fn send(messages: Vec<Message>) -> Result<(), Diagnostic> {
    written(
        messages
            .iter()
            .try_for_each(|message| message.write(&mut io::stdout().lock())),
    )
}

/// As the protocol asks, the exit code is 1 if the editor leaves without `shutdown`.
pub fn run(args: &Args, console: &Console) -> Ending {
    // Messages are read ahead, so that a burst of changes is checked only once.
    let (sender, inbox) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        std::iter::from_fn(|| receive(&mut input).transpose())
            .try_for_each(|message| sender.send(message))
    });
    let fence = |scene: Option<&Path>, path: &Path| {
        let scene = scene.unwrap_or(Path::new("."));
        Project::of([scene], &args.allow_read).admit(path)
    };
    let mut server = Server::new(&OrdinaryFiles).fenced(&fence);
    loop {
        let waiting = inbox.try_recv().ok();
        if waiting.is_none() {
            send(server.catch_up())?;
        }
        match waiting.or_else(|| inbox.recv().ok()) {
            Some(Ok(Message::Notification(notice))) if notice.method == "exit" => break,
            Some(Ok(message)) => send(server.receive(message))?,
            Some(Err(error)) if error.kind() == ErrorKind::InvalidData => {
                let warning = Diagnostic::warning(format!(
                    "a message was skipped: {}",
                    clip(&error.to_string())
                ));
                console.show(&warning, &Sources::default());
            }
            Some(Err(_)) | None => break,
        }
    }
    send(server.catch_up()).map(|()| u8::from(!server.is_shut_down()))
}
