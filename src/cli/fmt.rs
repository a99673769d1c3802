//! `scene fmt`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anstyle::{AnsiColor, Style};

use super::console::{Console, Ending, print};
use super::disk::Disk;
use super::output::rewrite;
use super::scene_args::{is_dash, standard_input};
use super::walk::find_scenes;
use crate::lang::diagnostic::{Diagnostic, Sources, printable};
use crate::lang::load;
use crate::lang::syntax::format;

/// After this long, a diff settles for being right rather than short.
const DIFF_PATIENCE: Duration = Duration::from_secs(1);

/// Rewrite scenes in the one style
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  scene fmt
  scene fmt --check scenarios
  scene fmt - < untidy.scene")]
pub struct Args {
    /// Scenes, folders of them, or `-` to format standard input to standard output [default: the
    /// current folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Change nothing: show a diff, and exit with 1 if there is one
    #[arg(long)]
    check: bool,
}

pub fn run(args: &Args, console: &Console) -> Ending {
    match &args.paths[..] {
        [only] if is_dash(only) => return format_one(None, args, console),
        paths if paths.iter().any(|path| is_dash(path)) => {
            return Err(Diagnostic::error(
                "`-` cannot be given together with other paths",
            ));
        }
        _ => {}
    }
    let found = find_scenes(&args.paths);
    if found.scenes.is_empty() && found.errors.is_empty() {
        console.show(
            &Diagnostic::warning("there is no `.scene` file to format"),
            &Sources::default(),
        );
    }
    let formatted = found
        .scenes
        .iter()
        .map(|path| format_one(Some(path), args, console));
    let codes = found
        .errors
        .into_iter()
        .map(Err)
        .chain(formatted)
        .map(|ending| console.exit_code(ending));
    Ok(codes.max().unwrap_or(0))
}

/// Without a path, it formats standard input to standard output.
fn format_one(path: Option<&Path>, args: &Args, console: &Console) -> Ending {
    let (source, encoding) =
        path.map_or_else(standard_input, |path| load::read_source(&Disk, path))?;
    let mut sources = Sources::default();
    let id = sources.add(source);
    let source = sources.get(id);
    let formatted = match format(&source.text, id) {
        Ok(formatted) => formatted,
        Err(errors) => {
            errors
                .iter()
                .for_each(|error| console.show(error, &sources));
            return Ok(2);
        }
    };
    let is_changed = formatted != source.text;
    match path {
        _ if args.check && is_changed => {
            return print(diff(&source.name, &source.text, &formatted, console)).map(|()| 1);
        }
        Some(path) if is_changed => rewrite(
            path,
            &encoding.encode(&source.text),
            &encoding.encode(&formatted),
        )?,
        None if !args.check => print(encoding.encode(&formatted))?,
        _ => {}
    }
    Ok(0)
}

fn diff(name: &str, old: &str, new: &str, console: &Console) -> String {
    let lines = similar::TextDiff::configure()
        .timeout(DIFF_PATIENCE)
        .diff_lines(old, new);
    let plain = lines.unified_diff().header(name, name).to_string();
    if !console.style.is_terminal && !console.style.colours_answers {
        return plain;
    }
    let show = |(_, line): (usize, &str)| {
        let colour = match line.chars().next() {
            Some('-') => Some(AnsiColor::Red),
            Some('+') => Some(AnsiColor::Green),
            Some('@') => Some(AnsiColor::Cyan),
            _ => None,
        };
        let style = if console.style.colours_answers {
            Style::new().fg_color(colour.map(Into::into))
        } else {
            Style::new()
        };
        format!("{style}{}{style:#}\n", printable(line))
    };
    crate::lang::diagnostic::lines(&plain).map(show).collect()
}
