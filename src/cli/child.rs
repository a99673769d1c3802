//! Runs a program on one input, and leaves none of its processes behind.

use std::ffi::{OsStr, OsString};
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::signals;
use crate::lang::diagnostic::Diagnostic;

/// How often a silent program is looked at.
const POLL: Duration = Duration::from_millis(10);
/// How long output may take to arrive once the program has ended. Only a process that left its
/// group takes so long.
const DRAIN_TIME: Duration = Duration::from_secs(1);
/// How much of the end of standard error is kept.
const ERROR_BYTES: usize = 4096;

/// The program has a process group of its own, which Ctrl-C does not reach. It is kept here for the
/// handler to end.
static RUNNING: Mutex<Option<Box<dyn ChildWrapper>>> = Mutex::new(None);

fn running() -> MutexGuard<'static, Option<Box<dyn ChildWrapper>>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

fn end(child: &mut Option<Box<dyn ChildWrapper>>) {
    if let Some(mut child) = child.take() {
        // These fail if nothing is left to end. The second is for a program that has left its own
        // group.
        let _ = (
            child.start_kill(),
            child.inner_mut().start_kill(),
            child.wait(),
        );
    }
}

/// From now on Ctrl-C, a hang-up or a request to terminate ends the program first.
pub fn end_on_interrupt() -> Result<(), Diagnostic> {
    let handler = || {
        // The lock is held to the last, so that no other is started.
        let mut child = running();
        end(&mut child);
        let _ = writeln!(io::stderr());
        std::process::exit(130);
    };
    signals::on_termination(handler)
        .map_err(|error| Diagnostic::error(format!("cannot listen for Ctrl-C: {error}")))
}

pub enum End {
    Exited(ExitStatus),
    OutOfTime,
    TooMuchOutput,
}

pub struct Ran {
    pub end: End,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
}

enum Chunk {
    Output(Vec<u8>),
    Errors(Vec<u8>),
}

fn forward(
    stream: Option<impl Read + Send + 'static>,
    to: SyncSender<Chunk>,
    chunk: fn(Vec<u8>) -> Chunk,
) -> io::Result<()> {
    let Some(mut stream) = stream else {
        return Ok(());
    };
    let pump = move || {
        let mut bytes = [0; 1 << 13];
        while let Ok(length @ 1..) = stream.read(&mut bytes)
            && to.send(chunk(bytes[..length].to_vec())).is_ok()
        {}
    };
    thread::Builder::new().spawn(pump).map(drop)
}

pub struct Program<'a> {
    /// The program's name, and then its arguments.
    pub command: &'a [OsString],
    /// Called many times a second while it runs.
    pub tick: &'a dyn Fn(),
}

impl Program<'_> {
    fn name(&self) -> &OsStr {
        self.command
            .first()
            .map_or(OsStr::new(""), OsString::as_os_str)
    }

    pub fn run(&self, input: &str, time: Duration, most_output: usize) -> Result<Ran, Diagnostic> {
        let ran = self
            .start(input)
            .and_then(|chunks| self.follow(&chunks, time, most_output));
        end(&mut running());
        ran.map_err(|error| self.cannot_start(&error))
    }

    /// Each stream has a thread, so that a program may read and write in any order, or not at all.
    fn start(&self, input: &str) -> io::Result<mpsc::Receiver<Chunk>> {
        let mut command = CommandWrap::with_new(self.name(), |command| {
            command
                .args(self.command.iter().skip(1))
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
        });
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let mut slot = running();
        let child = slot.insert(command.spawn()?);
        let stdin = child.stdin().take();
        let input = input.to_owned();
        thread::Builder::new()
            .spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())))?;
        let (sender, chunks) = mpsc::sync_channel(16);
        forward(child.stdout().take(), sender.clone(), Chunk::Output)?;
        forward(child.stderr().take(), sender, Chunk::Errors)?;
        Ok(chunks)
    }

    fn follow(
        &self,
        chunks: &mpsc::Receiver<Chunk>,
        time: Duration,
        most_output: usize,
    ) -> io::Result<Ran> {
        let mut ran = Ran {
            end: End::OutOfTime,
            output: Vec::new(),
            errors: Vec::new(),
        };
        let mut deadline = Instant::now() + time;
        let mut pause = Duration::from_micros(10);
        loop {
            let received = chunks.recv_timeout(POLL);
            let is_closed = matches!(received, Err(RecvTimeoutError::Disconnected));
            match received {
                Ok(Chunk::Output(bytes)) => ran.output.extend(bytes),
                Ok(Chunk::Errors(bytes)) => {
                    ran.errors.extend(bytes);
                    ran.errors
                        .drain(..ran.errors.len().saturating_sub(ERROR_BYTES));
                }
                Err(_) => (self.tick)(),
            }
            if ran.output.len() > most_output {
                return Ok(Ran {
                    end: End::TooMuchOutput,
                    ..ran
                });
            }
            let mut child = running();
            if let Some(status) = child
                .as_mut()
                .map(|child| child.inner_mut().try_wait())
                .transpose()?
                .flatten()
            {
                // What it left running would hold the streams open.
                end(&mut child);
                (ran.end, deadline) = (End::Exited(status), Instant::now() + DRAIN_TIME);
            }
            let has_ended = child.is_none();
            drop(child);
            if (is_closed && has_ended) || Instant::now() >= deadline {
                return Ok(ran);
            }
            if is_closed {
                thread::sleep(pause);
                pause = POLL.min(2 * pause);
            }
        }
    }

    fn cannot_start(&self, error: &io::Error) -> Diagnostic {
        let path = Path::new(self.name());
        let name = self.name().to_string_lossy();
        let (cause, help) = match error.kind() {
            io::ErrorKind::NotFound if path.is_file() && path.parent() == Some(Path::new("")) => {
                ("there is no such program".into(), format!("for the one in this folder, write `./{name}`"))
            }
            io::ErrorKind::NotFound if !path.exists() => {
                let help = "it is started without a shell: give the program and each argument as words of their own";
                ("there is no such program".into(), help.into())
            }
            // The file is there, so what is missing is the interpreter that it names.
            io::ErrorKind::NotFound => (
                "the program on its `#!` line is not there".into(),
                "check that line, and that it does not end in a carriage return, as Windows saves it".into(),
            ),
            _ => (error.to_string(), "compile it first, or name what runs it, as in `-- python3 answer.py`".into()),
        };
        Diagnostic::error(format!("cannot start `{name}`: {cause}")).help(help)
    }
}
