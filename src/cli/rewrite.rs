//! Writes a file whole or not at all.

use std::io::{self, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use super::disk::{Disk, has_ending};
use crate::diagnostic::Diagnostic;
use crate::load::Files;

/// Refuses a flag's output file if it is a scene or one of `inputs`, as one slip of the Tab key would have it.
pub fn spare<'a>(
    output: &Path,
    mut inputs: impl Iterator<Item = &'a Path>,
    flag: &str,
    example: &str,
) -> Result<(), Diagnostic> {
    if !has_ending(output, &["scene"])
        && !inputs.any(|input| input.is_file() && Disk.identity(input) == Disk.identity(output))
    {
        return Ok(());
    }
    Err(Diagnostic::error(format!("`{flag}` would overwrite {}, which is a scene or a program", output.display()))
        .help(format!("give it the name of the file to write, such as `{flag} {example}`")))
}

/// Keeps the file's permissions, and follows a link to it. `Encoding::encode` gives the bytes of a text.
pub fn rewrite(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    replace(path, bytes).map_err(|error| {
        let cause = match error.kind() {
            io::ErrorKind::NotFound => "there is no such folder".into(),
            io::ErrorKind::IsADirectory => "it is a folder, not a file".into(),
            io::ErrorKind::PermissionDenied => "it is read-only, or its folder is".into(),
            _ => error.to_string(),
        };
        Diagnostic::error(format!("cannot write {}: {cause}", path.display()))
    })
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match path.metadata() {
        // A device or a pipe is written to, never replaced.
        Ok(metadata) if !metadata.is_file() => std::fs::write(path, bytes),
        Ok(metadata) if metadata.permissions().readonly() => Err(io::ErrorKind::PermissionDenied.into()),
        _ => {
            let mut file = AtomicWriteFile::open(Disk.identity(path))?;
            file.write_all(bytes)?;
            file.commit()
        }
    }
}
