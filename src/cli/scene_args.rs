//! The arguments that name a scene and its input, for every command that runs one.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::disk::{note_input, read_standard_input};
use super::progress::Progress;
use super::walk::file_and_line;
use crate::formats;
use crate::lang::diagnostic::{Diagnostic, Source, clip, nearest, plural, printable};
use crate::lang::eval::{self, TextInput, Turn};
use crate::lang::host::{Host, Monitor};
use crate::lang::load::{self, Encoding, Files, ShownPath};
use crate::lang::lower::{self, Lowered, RegionFlags};

#[derive(clap::Args)]
pub struct SceneArgs {
    /// The scene, or `-` to read it from standard input
    #[arg(required_unless_present = "eval", conflicts_with = "eval")]
    file: Option<PathBuf>,

    /// The scene itself, in place of a file
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    eval: Option<String>,

    /// Read the scene's input from this file, not from standard input
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,

    /// Run only this one file of the scene's `import each`
    #[arg(long, value_name = "PATH")]
    only: Option<String>,

    #[command(flatten)]
    pub tuning: Tuning,
}

#[derive(clap::Args)]
pub struct Tuning {
    /// Replace the value of the scene's first `let $NAME`
    #[arg(long, value_name = "NAME=NUMBER", value_parser = setting)]
    set: Vec<(String, i64)>,

    #[command(flatten)]
    limits: Limits,
}

#[derive(clap::Args)]
pub struct Limits {
    /// Lift the limits on work and memory
    #[arg(long)]
    no_limit: bool,
}

fn setting(text: &str) -> Result<(String, i64), String> {
    let (name, value) = text
        .split_once('=')
        .filter(|(name, _)| !name.is_empty())
        .ok_or("write it as NAME=NUMBER, such as `size=10`")?;
    let value = value
        .trim()
        .replace('_', "")
        .parse()
        .map_err(|_| "its value must be a whole number that fits 64 bits")?;
    Ok((name.trim().trim_start_matches('$').to_owned(), value))
}

impl Limits {
    pub fn host<'a>(&self, files: &'a dyn Files, monitor: &'a dyn Monitor) -> Host<'a> {
        let mut host = Host {
            monitor,
            ..formats::host(files)
        };
        if self.no_limit {
            host.work_limit = None;
        }
        host
    }
}

impl Tuning {
    pub fn host<'a>(&'a self, files: &'a dyn Files, monitor: &'a dyn Monitor) -> Host<'a> {
        Host {
            settings: &self.set,
            ..self.limits.host(files, monitor)
        }
    }
}

pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn standard_input() -> Result<(Source, Encoding), Diagnostic> {
    let (source, encoding) = load::source("standard input", read_standard_input())?;
    Ok((Source::new("<stdin>", source.text), encoding))
}

/// The scene in a file, with its path, or for `-` the one on standard input.
pub fn read_scene<'a>(
    files: &dyn Files,
    path: &'a Path,
) -> Result<(Source, Option<&'a Path>), Diagnostic> {
    if is_dash(path) {
        return Ok((standard_input()?.0, None));
    }
    Ok((
        load::read_source(files, path)
            .map_err(|error| with_advice(error, path))?
            .0,
        Some(path),
    ))
}

impl SceneArgs {
    /// The scene's file, if it has one.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_deref().filter(|path| !is_dash(path))
    }

    pub fn lower(
        &self,
        files: &dyn Files,
        progress: &Progress,
        focus: RegionFlags,
    ) -> Result<Lowered, Diagnostic> {
        let source = match &self.eval {
            Some(text) => Source::new("<eval>", text.strip_prefix('\u{FEFF}').unwrap_or(text)),
            None => read_scene(files, self.file.as_deref().unwrap_or(Path::new("-")))?.0,
        };
        progress.clear();
        let host = self.tuning.host(files, progress);
        let (scene, _) = lower::lower_with(source, self.path(), &host, focus, None);
        progress.follow(&scene.sources);
        // A file that only a skipped scenario imports is never read, and must still be kept.
        for path in &scene.named_files {
            note_input(path);
        }
        Ok(scene)
    }

    /// The turns that `--only` picks, if it is given.
    pub fn turns(&self, scene: &Lowered, host: &Host) -> Result<Option<Vec<Turn>>, Diagnostic> {
        if !scene.errors.is_empty() {
            return Ok(None);
        }
        let Some(only) = self.only.as_ref() else {
            return Ok(None);
        };
        if scene.program.import_each.is_none() {
            return Err(Diagnostic::error(
                "`--only` picks a file of `import each`, and this scene has none",
            ));
        }
        // The run finds the same error, and can show its place.
        let Ok(turns) = eval::list_turns(scene, host) else {
            return Ok(None);
        };
        for turn in &turns {
            note_input(&turn.path);
        }
        let (chosen, others): (Vec<_>, Vec<_>) = turns
            .into_iter()
            .partition(|turn| turn.is_named(only, host.files));
        let (true, Some(first)) = (chosen.is_empty(), others.first()) else {
            return Ok(Some(chosen));
        };
        let help = match nearest(only, others.iter().map(|turn| &*turn.name)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!(
                "it has {}, such as `{}`",
                plural(others.len() as u64, "turn"),
                first.name
            ),
        };
        Err(Diagnostic::error(format!(
            "the scene's `import each` has no file `{}`",
            clip(only)
        ))
        .help(help))
    }

    /// The whole input at once, and how it was saved.
    pub fn whole_input(&self, files: &dyn Files) -> Result<(Source, Encoding), Diagnostic> {
        match self.input.as_deref() {
            Some(path) if !is_dash(path) => load::read_source(files, path),
            _ if self.file.as_deref().is_some_and(is_dash) => Err(input_held_the_scene()),
            _ => standard_input(),
        }
    }

    /// A named file is read now, so that a wrong name is an error even if the scene reads nothing.
    pub fn input<'a>(
        &self,
        files: &dyn Files,
        progress: &'a Progress,
    ) -> Result<TextInput<'a>, Diagnostic> {
        if let Some(path) = self.input.as_deref().filter(|path| !is_dash(path)) {
            let (source, _) = load::read_source(files, path)?;
            return Ok(TextInput::of(&source.name, source.text));
        }
        if self.file.as_deref().is_some_and(is_dash) {
            let supply = |_: Option<&str>| Err(input_held_the_scene());
            return Ok(TextInput::new("<stdin>", false, supply));
        }
        if !io::stdin().is_terminal() {
            let mut is_read = false;
            let supply = move |_: Option<&str>| {
                (!std::mem::replace(&mut is_read, true))
                    .then(|| standard_input().map(|read| read.0.text))
                    .transpose()
            };
            return Ok(TextInput::new("<stdin>", false, supply));
        }
        Ok(TextInput::new("<stdin>", true, move |prompt| {
            let _ = write!(
                progress.beside(io::stderr()),
                "{}",
                printable(prompt.unwrap_or_default())
            );
            let mut line = String::new();
            let length = io::stdin()
                .read_line(&mut line)
                .map_err(|error| load::unreadable("standard input", &error))?;
            progress.clear();
            Ok((length > 0).then_some(line))
        }))
    }
}

fn input_held_the_scene() -> Diagnostic {
    Diagnostic::error("there is no input: standard input held the scene itself")
        .help("give the input with `--input FILE`")
}

/// Helps with the likely reasons why a scene's file is not there.
fn with_advice(error: Diagnostic, path: &Path) -> Diagnostic {
    let name = path.to_string_lossy();
    let with_ending = path.with_added_extension("scene");
    match () {
        () if path.exists() => error,
        () if with_ending.is_file() => error.help(format!("did you mean {}?", with_ending.shown())),
        () if file_and_line(path).is_some() => {
            error.help("only `scene check` takes FILE:LINE; `scene draw` picks a scenario with `--scenario NAME`")
        }
        () if name.contains(';') || name.contains(' ') && !name.ends_with(".scene") => {
            error.help("to run a scene's text, put `-e` before it")
        }
        () if super::example::find(&name).is_some() => {
            error.help(format!("to run the example, write `scene example {name} | scene run -`"))
        }
        () => error,
    }
}
