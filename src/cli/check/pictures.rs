//! `--pictures`: draws the board of each case that did not pass.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::cli::output;
use crate::cli::turn_paths::{UniqueNames, plain_name};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::eval::{self, TextInput, Turn};
use crate::lang::host::Host;
use crate::lang::load::{self, ShownPath};
use crate::lang::lower::{Lowered, lower};
use crate::tools::check::{Case, CaseKind, Checked, Status};
use crate::tools::draw::{Subject, plain_picture};

pub struct Pictures<'a> {
    folder: &'a Path,
    host: &'a Host<'a>,
    names: UniqueNames,
}

impl<'a> Pictures<'a> {
    pub fn new(folder: &'a Path, host: &'a Host<'a>) -> Self {
        Self {
            folder,
            host,
            names: UniqueNames::default(),
        }
    }

    /// Draws the cases of one scene. A failed case that cannot be drawn gets a warning.
    pub fn draw(&mut self, path: &Path, checked: &mut Checked) -> Result<(), Diagnostic> {
        if !checked.status().is_failing() {
            return Ok(());
        }
        let Ok((source, _)) = load::read_source(self.host.files, path) else {
            return Ok(());
        };
        let scene = lower(source, Some(path), self.host);
        let turns = eval::list_turns(&scene, self.host).unwrap_or_default();
        let failing = checked.cases.iter_mut();
        let failing: Vec<&mut Case> = failing.filter(|case| case.status().is_failing()).collect();
        let drawn: Vec<_> = failing
            .par_iter()
            .map(|case| svg(&scene, &turns, case, self.host))
            .collect();
        for (case, svg) in failing.into_iter().zip(drawn) {
            match svg {
                Ok(svg) => output::write(&self.path_for(path, case)?, &svg)?,
                // A case that is in error often has no board, and has said why.
                Err(_) if case.status() == Status::Error => {}
                Err(error) => {
                    let message = format!("this case has no picture: {}", error.message);
                    case.add(Diagnostic::warning(message), None, &scene.sources);
                }
            }
        }
        Ok(())
    }

    fn path_for(&mut self, scene: &Path, case: &Case) -> Result<PathBuf, Diagnostic> {
        let scene = scene.file_stem().unwrap_or_default().to_string_lossy();
        let name = format!("{}-{}", plain_name(&scene), plain_name(&case.name));
        let path = self.folder.join(self.names.claim(&name) + ".svg");
        // A pull request could have put a link there, to have a file outside overwritten.
        if path.is_symlink() {
            let message = format!("cannot write {}: it is a link", path.shown());
            return Err(Diagnostic::error(message).help("give `--pictures` an empty folder"));
        }
        // If the folder cannot be made, writing the file says why.
        let _ = std::fs::create_dir_all(self.folder);
        Ok(path)
    }
}

fn svg(scene: &Lowered, turns: &[Turn], case: &Case, host: &Host) -> Result<Vec<u8>, Diagnostic> {
    let mut input = String::new();
    if case.kind == CaseKind::Sample {
        input = load::read_source(host.files, Path::new(&case.name))?.0.text;
    }
    let subject = Subject {
        turn: turns
            .iter()
            .find(|turn| Some(&turn.name) == case.turn.as_ref()),
        scenario: case.scenario,
    };
    let picture = plain_picture(scene, host, subject, &mut TextInput::of(&case.name, input))?;
    Ok(picture.svg)
}
