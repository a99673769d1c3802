//! The only way that the program writes a file: whole or not at all, and never over something that
//! it would lose.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::disk::{Disk, has_ending, is_input};
use super::signals::Postponed;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::load::{Files, ShownPath};

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// Refuses a flag's output file if it is a scene or an input, as one slip of the Tab key would have
/// it. `write` checks again, so this only saves the wait, and names the flag.
pub fn spare(output: &Path, flag: &str, example: &str) -> Result<(), Diagnostic> {
    let Some(what) = worth_keeping(output) else {
        return Ok(());
    };
    Err(Diagnostic::error(format!(
        "`{flag}` would overwrite {}, which is {what}",
        output.shown()
    ))
    .help(format!(
        "give it the name of the file to write, such as `{flag} {example}`"
    )))
}

fn worth_keeping(path: &Path) -> Option<&'static str> {
    let Ok(Destination::File(real)) = Destination::of(path) else {
        return None;
    };
    if has_ending(path, &["scene"]) || has_ending(&real, &["scene"]) {
        Some("a scene")
    } else {
        is_input(&real).then_some("an input of this run")
    }
}

/// Writes an output. It keeps the permissions of a file that is there, and follows a link.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    write_together(&[(path, bytes)])
}

/// Writes outputs that belong together, so that a new one is never left beside an old one.
pub fn write_together(files: &[(&Path, &[u8])]) -> Result<(), Diagnostic> {
    if let Some((path, what)) = files
        .iter()
        .find_map(|(path, _)| Some((path, worth_keeping(path)?)))
    {
        let message = format!("this would overwrite {}, which is {what}", path.shown());
        return Err(Diagnostic::error(message)
            .help("nothing was written there; give the output another name"));
    }
    let staged = files
        .iter()
        .map(|&(path, bytes)| Staged::new(path, bytes).map_err(|error| cannot_write(path, &error)));
    let mut done = Vec::new();
    // Each staged file holds signals back, so they wait until the last one is in place.
    let staged = staged.collect::<Result<Vec<_>, _>>()?;
    for (staged, (path, _)) in staged
        .into_iter()
        .zip(files)
        .filter_map(|(staged, file)| Some((staged?, file)))
    {
        if let Err(error) = staged.file.commit() {
            done.iter().for_each(|path| _ = std::fs::remove_file(path));
            return Err(cannot_write(path, &error));
        }
        done.push(staged.path);
    }
    Ok(())
}

/// Replaces a scene that held the bytes `old` when it was read, unless it has changed since.
pub fn rewrite(path: &Path, old: &[u8], new: &[u8]) -> Result<(), Diagnostic> {
    let Some(staged) = Staged::new(path, new).map_err(|error| cannot_write(path, &error))? else {
        return Ok(());
    };
    // The new text is on the disk before the last look, which leaves an editor the least time to
    // come between.
    staged
        .file
        .sync_all()
        .map_err(|error| cannot_write(path, &error))?;
    if !Disk.read(path).is_ok_and(|now| now == old) {
        let message = format!(
            "{} has changed since it was read, so it is left alone",
            path.shown()
        );
        return Err(Diagnostic::error(message).help("run the command again"));
    }
    staged
        .file
        .commit()
        .map_err(|error| cannot_write(path, &error))
}

fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "there is no such folder".into(),
        io::ErrorKind::IsADirectory => "it is a folder, not a file".into(),
        io::ErrorKind::PermissionDenied => "it is read-only, or its folder is".into(),
        _ => error.to_string(),
    };
    Diagnostic::error(format!("cannot write {}: {cause}", path.shown()))
}

/// Where an output's path leads.
enum Destination {
    /// An ordinary file, which need not exist yet.
    File(PathBuf),
    StandardOutput,
    StandardError,
    /// A device, a pipe or an open descriptor, which is added to and never replaced.
    Stream,
}

impl Destination {
    fn of(path: &Path) -> io::Result<Self> {
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            let folder = path
                .parent()
                .map(|folder| Disk.identity(&Path::new(".").join(folder)))
                .unwrap_or_default();
            if folder == Path::new("/dev/fd")
                || (folder.starts_with("/proc") && folder.ends_with("fd"))
            {
                return Ok(match path.file_name().and_then(|name| name.to_str()) {
                    Some("1") => Self::StandardOutput,
                    Some("2") => Self::StandardError,
                    _ => Self::Stream,
                });
            }
            match path.read_link() {
                Ok(target) => path = folder.join(target),
                Err(_) if path.metadata().is_ok_and(|metadata| !metadata.is_file()) => {
                    return Ok(Self::Stream);
                }
                Err(_) => return Ok(Self::File(path)),
            }
        }
        Err(io::Error::other("its links lead round in a circle"))
    }
}

/// New contents in a temporary file, which is deleted unless it is committed.
struct Staged {
    file: AtomicWriteFile,
    path: PathBuf,
    /// Dropped last, so that no signal ends the program while the temporary file is there.
    _postponed: Postponed,
}

impl Staged {
    /// A stream cannot be staged, so it is written at once, and this gives nothing.
    fn new(path: &Path, bytes: &[u8]) -> io::Result<Option<Self>> {
        let send = |stream: &mut dyn Write| {
            stream
                .write_all(bytes)
                .and_then(|()| stream.flush())
                .map(|()| None)
        };
        match Destination::of(path)? {
            Destination::StandardOutput => send(&mut io::stdout()),
            Destination::StandardError => send(&mut io::stderr()),
            Destination::Stream => send(&mut File::options().append(true).open(path)?),
            Destination::File(path)
                if path
                    .metadata()
                    .is_ok_and(|metadata| metadata.permissions().readonly()) =>
            {
                Err(io::ErrorKind::PermissionDenied.into())
            }
            Destination::File(path) => {
                let postponed = Postponed::begin();
                let mut file = AtomicWriteFile::open(&path)?;
                file.write_all(bytes)?;
                Ok(Some(Self {
                    file,
                    path,
                    _postponed: postponed,
                }))
            }
        }
    }
}
