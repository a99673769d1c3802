//! The places that a checked scene may read. A scene from a stranger's pull request must not be
//! able to print any other file into a log.

use std::collections::BTreeSet;
use std::io;
use std::path::{Component, Path, PathBuf};

use crate::lang::load::plain_path;

#[derive(clap::Args)]
pub struct AllowRead {
    /// Also let scenes read this file or folder, which is hidden or outside the project
    #[arg(long, value_name = "PATH", value_parser = existing_place)]
    allow_read: Vec<PathBuf>,
}

fn existing_place(text: &str) -> io::Result<PathBuf> {
    Path::new(text).canonicalize()
}

pub struct Project<'a> {
    /// Paths without links. Each holds all that lies below it and is not hidden.
    roots: BTreeSet<PathBuf>,
    /// The places of `--allow-read`, which are read as roots are, and never written.
    allowed: &'a [PathBuf],
    /// Pipes such as `/dev/stdin` that the command line names. They have no path without links.
    pipes: Vec<PathBuf>,
}

impl<'a> Project<'a> {
    /// The project that holds the files and folders which the command line names.
    pub fn of<'p>(named: impl IntoIterator<Item = &'p Path>, flags: &'a AllowRead) -> Self {
        let mut project = Self {
            roots: BTreeSet::new(),
            allowed: &flags.allow_read,
            pipes: Vec::new(),
        };
        let here = std::env::current_dir().unwrap_or_default();
        for path in named {
            project.add(path, &here);
        }
        project
    }

    fn add(&mut self, named: &Path, here: &Path) {
        let path = plain_path(&here.join(named));
        if let Some(tree) = work_tree_holding(&path)
            && let Ok(root) = tree.canonicalize()
        {
            // What is named counts even if it is hidden. If it is a link, no real path matches
            // this.
            let below = path.strip_prefix(tree).unwrap_or(Path::new(""));
            self.roots.insert(root.join(below));
            self.roots.insert(root);
            return;
        }
        self.roots.extend(here.canonicalize());
        if path.is_dir() {
            self.roots.extend(path.canonicalize());
        } else if let Some(Ok(folder)) = path.parent().map(Path::canonicalize) {
            self.roots
                .extend(path.file_name().map(|name| folder.join(name)));
            self.roots.insert(folder);
        }
        if named.is_absolute() && path.exists() && path.canonicalize().is_err() {
            self.pipes.push(named.into());
        }
    }

    /// Refuses a path that leads out of the project, in the same words whether or not it exists.
    pub fn admit(&self, path: &Path) -> io::Result<()> {
        if self.pipes.iter().any(|pipe| pipe == path) {
            return Ok(());
        }
        let path = Path::new(".").join(path);
        let is_readable = |real: &Path| {
            places_holding(real).any(|place| {
                self.roots.contains(place) || self.allowed.iter().any(|allowed| allowed == place)
            })
        };
        match path.canonicalize() {
            Ok(real) if is_readable(&real) => Ok(()),
            Err(_) if !path.exists() && is_readable(&resolve_existing_part(&path)) => Ok(()),
            _ => Err(io::Error::other(
                "it is hidden or outside the project, so it needs `--allow-read PATH`",
            )),
        }
    }

    /// Returns true if the file is in the project itself, where it may be rewritten.
    pub fn owns(&self, path: &Path) -> bool {
        path.canonicalize()
            .is_ok_and(|real| places_holding(&real).any(|place| self.roots.contains(place)))
    }
}

/// The innermost git work tree above a path. A link inside a work tree does not lead into another.
fn work_tree_holding(path: &Path) -> Option<&Path> {
    let folders: Vec<&Path> = path.ancestors().collect();
    let mut tree = None;
    for folder in folders.into_iter().rev() {
        if tree.is_some() && folder.is_symlink() {
            break;
        }
        if folder.join(".git").exists() {
            tree = Some(folder);
        }
    }
    tree
}

/// The path and the folders above it, up to and including the first that is hidden.
fn places_holding(real: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(real), |place| {
        let is_hidden = place.file_name()?.as_encoded_bytes().starts_with(b".");
        if is_hidden { None } else { place.parent() }
    })
}

/// Resolves the links in as much of a missing file's path as exists.
fn resolve_existing_part(path: &Path) -> PathBuf {
    for above in path.ancestors().skip(1) {
        if let Ok(mut real) = above.canonicalize() {
            let missing = path.components().skip(above.components().count());
            real.extend(missing.filter(|part| matches!(part, Component::Normal(_))));
            return real;
        }
    }
    PathBuf::new()
}
