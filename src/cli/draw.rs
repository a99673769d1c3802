//! `scene draw`.

use std::io;
use std::path::{Path, PathBuf};

use super::console::{Console, Ending};
use super::disk::has_ending;
use super::output;
use super::progress::Progress;
use super::scene_args::SceneArgs;
use super::turn_paths::paths_for_turns;
use super::watch::Watch;
use crate::lang::diagnostic::{Diagnostic, plural};
use crate::lang::eval::{self, Plan, Turn};
use crate::lang::host::Host;
use crate::lang::load::ShownPath;
use crate::lang::lower::program::{COUNTS, LEVEL, View};
use crate::lang::lower::{Lowered, RegionFlags};
use crate::lang::view::BoardView;
use crate::tools::draw::{self, Settings};
use crate::tools::report::{Style, Text, picture};

/// Draw a scene's board as an SVG or PNG picture
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  scene draw stealth.scene -o stealth.svg
  scene draw stealth.scene --scenario 'nobody sees the spawn' --counts -o sight.png
  scene draw farm.scene --by-kind --mark 'crops and uncovered' -o farm.png
  scene draw towers.scene --field '3 * (counts by Archer)' -o damage.png
  scene draw house.scene --top -o house.png
  scene draw house.scene --levels --in 'layer 65' -o light.png --watch")]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,

    /// The picture to write; its ending, .svg or .png, says which. With `import each`, a folder
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Write PNGs into the folder, and not SVGs
    #[arg(long)]
    png: bool,

    /// Draw the board as this scenario leaves it, not as the file does
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,

    /// A heat map of a field or a formula, such as `height` or `counts by Guard`
    #[arg(
        long,
        value_name = "FORMULA",
        allow_hyphen_values = true,
        group = "ground"
    )]
    field: Option<String>,

    /// Short for `--field counts`: how many pieces reach each cell
    #[arg(long, group = "ground")]
    counts: bool,

    /// Short for `--field level`: each cell's level of light
    #[arg(long, group = "ground")]
    levels: bool,

    /// Colour the ground by which kinds reach it
    #[arg(long, group = "ground")]
    by_kind: bool,

    /// Draw a 3D board from above, with the height of each cell that is shown
    #[arg(long)]
    top: bool,

    /// Outline this region as well as the marked zones; may be repeated
    #[arg(long = "mark", value_name = "REGION", allow_hyphen_values = true)]
    marks: Vec<String>,

    /// Draw only the smallest box round this region
    #[arg(long = "in", value_name = "REGION", allow_hyphen_values = true)]
    region: Option<String>,

    #[command(flatten)]
    watch: Watch,
}

pub fn run(args: &Args, console: &Console) -> Ending {
    args.watch.run(console, &Vec::new, |files| {
        let progress = Progress::new();
        let focus = RegionFlags {
            within: args.region.as_deref(),
            marks: &args.marks,
            field: args.field.as_deref(),
        };
        let scene = args.scene.lower(files, &progress, focus)?;
        let host = args.scene.tuning.host(files, &progress);
        let drawing = Drawing {
            args,
            scene: &scene,
            host: &host,
            progress: &progress,
            console,
        };
        let chosen = args.scene.turns(&scene, &host)?;
        let turns = match eval::list_turns(&scene, &host).ok() {
            Some(turns) if scene.errors.is_empty() && !turns.is_empty() => turns,
            // The run reports whatever keeps an `import each` from having turns.
            _ if scene.program.import_each.is_some() => return Ok(drawing.run_scene(None)?.0),
            _ => return drawing.draw(None, &args.output),
        };
        let chosen = chosen.unwrap_or_else(|| turns.clone());
        match (&chosen[..], has_ending(&args.output, &["svg", "png"])) {
            ([only], true) => drawing.draw(Some(only), &args.output),
            (_, true) => Err(Diagnostic::error(format!(
                "`import each` gives {}, so `-o` takes a folder",
                plural(chosen.len() as u64, "picture")
            ))
            .help("add `--png` for that format, or pick one file with `--only PATH`")),
            (_, false) => {
                let paths =
                    paths_for_turns(&turns, &args.output, if args.png { "png" } else { "svg" });
                let codes = chosen.iter().filter_map(|turn| {
                    Some(console.exit_code(drawing.draw(Some(turn), paths.get(&turn.name)?)))
                });
                Ok(codes.max().unwrap_or(0))
            }
        }
    })
}

/// One run of the command, which may give several pictures.
struct Drawing<'a> {
    args: &'a Args,
    scene: &'a Lowered,
    host: &'a Host<'a>,
    progress: &'a Progress,
    console: &'a Console,
}

impl Drawing<'_> {
    fn draw(&self, turn: Option<&Turn>, path: &Path) -> Ending {
        let is_svg = has_ending(path, &["svg"]) && !self.args.png;
        if !is_svg && !has_ending(path, &["png"]) {
            return Err(Diagnostic::error(format!(
                "cannot tell what kind of picture {} is",
                path.shown()
            ))
            .help(if self.args.png {
                "end its name in `.png`"
            } else {
                "end its name in `.svg` or `.png`"
            }));
        }
        let (code, drawn) = self.run_scene(turn)?;
        let Some(drawn) = drawn else { return Ok(code) };
        if self.args.levels && drawn.view.tiles().all(|tile| tile.value.unwrap_or(0) == 0) {
            let warning =
                Diagnostic::warning("every cell is at level 0: only a `light` shape gives levels");
            self.console.show(
                &warning.help("`--counts` shows what pieces of any shape reach"),
                &Default::default(),
            );
        }
        // Only a name from the scene's folder is shown, so that the picture is the same wherever it
        // is made.
        let scene = self
            .args
            .scene
            .path()
            .and_then(Path::file_name)
            .map(|name| name.to_string_lossy());
        let name = turn.map(|turn| &*turn.name).or(scene.as_deref());
        let title: Vec<&str> = [name, drawn.scenario.as_deref()]
            .into_iter()
            .flatten()
            .collect();
        let bytes = if is_svg {
            picture::svg(&drawn.view, &title)
        } else {
            png(&drawn, &title, self.console)?
        };
        if path != self.args.output {
            // If the folder cannot be made, writing the file says why.
            let _ = path.parent().map(std::fs::create_dir_all);
        }
        output::write(path, &bytes).map(|()| code)
    }

    /// Runs the scene, and shows its diagnostics but not its answers. After an error there is no
    /// picture.
    fn run_scene(&self, turn: Option<&Turn>) -> Result<(u8, Option<Picture>), Diagnostic> {
        let Self {
            args,
            scene,
            host,
            progress,
            console,
        } = *self;
        let mut input = args.scene.input(host.files, progress)?;
        let shown = match (args.counts, args.levels) {
            (true, _) => View::Field(&COUNTS),
            (_, true) => View::Field(&LEVEL),
            _ => View::Board,
        };
        let settings = Settings {
            shown,
            by_kind: args.by_kind,
            from_above: args.top,
        };
        let style = Style {
            is_terminal: false,
            ..console.style
        };
        let mut sink = Text::new(io::sink(), progress.beside(io::stderr()), style);
        let plan = Plan {
            turns: turn.map(std::slice::from_ref),
            board: draw::board_choice(args.scenario.as_deref()),
            ..Plan::default()
        };
        let finished = eval::run(scene, host, plan, &mut input, &mut sink);
        let code = finished.outcome.exit_code();
        let (0, Some(mut board)) = (finished.outcome.errors, finished.board) else {
            return Ok((code, None));
        };
        match draw::view(&mut board, scene, host, settings, &mut sink) {
            Ok(view) => Ok((
                code,
                Some(Picture {
                    scenario: board.scenario,
                    view,
                }),
            )),
            Err(error) => {
                progress.clear();
                console.show(&error, &board.sources);
                Ok((2, None))
            }
        }
    }
}

/// What is to be drawn.
struct Picture {
    scenario: Option<String>,
    view: BoardView,
}

fn png(drawn: &Picture, title: &[&str], console: &Console) -> Result<Vec<u8>, Diagnostic> {
    let png = picture::png(&drawn.view, title).ok_or_else(|| {
        Diagnostic::error("this is too large for a PNG").help("draw a part, with `--in`")
    })?;
    if png.lacks_names {
        let warning = Diagnostic::warning(
            "some names are left out, since the font of a PNG lacks their characters",
        );
        console.show(&warning.help("an SVG keeps them"), &Default::default());
    }
    Ok(png.bytes)
}
