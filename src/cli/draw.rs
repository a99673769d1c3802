//! `scene draw`.

use std::io;
use std::path::{Path, PathBuf};

use super::console::{Console, Ending};
use super::disk::has_ending;
use super::output;
use super::progress::Progress;
use super::scene_args::SceneArgs;
use super::watch::Watch;
use crate::camera::{Camera, Shot};
use crate::diagnostic::Diagnostic;
use crate::eval;
use crate::load::Files;
use crate::lower::program::View;
use crate::report::{Style, Text, picture};

/// Draw a scene's board as an SVG or PNG picture
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  scene draw stealth.scene -o stealth.svg
  scene draw stealth.scene --scenario 'nobody sees the spawn' --counts -o sight.png
  scene draw house.scene --levels --in 'layer 65' -o light.png --watch")]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,

    /// The picture to write; its ending, .svg or .png, says which
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Draw the board as this scenario leaves it, not as the file does
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,

    /// A heat map of how many pieces reach each cell
    #[arg(long, conflicts_with = "levels")]
    counts: bool,

    /// A heat map of each cell's level of light
    #[arg(long)]
    levels: bool,

    /// Draw only the smallest box round this region
    #[arg(long = "in", value_name = "REGION", allow_hyphen_values = true)]
    region: Option<String>,

    #[command(flatten)]
    watch: Watch,
}

#[derive(Clone, Copy)]
enum Format {
    Svg,
    Png,
}

pub fn run(args: &Args, console: &Console) -> Ending {
    let format = match &args.output {
        path if has_ending(path, &["svg"]) => Format::Svg,
        path if has_ending(path, &["png"]) => Format::Png,
        _ => {
            return Err(Diagnostic::error(format!("cannot tell what kind of picture {} is", args.output.display()))
                .help("end its name in `.svg` or `.png`"));
        }
    };
    args.watch.run(console, &Vec::new, |files| {
        let (code, shot) = shoot(args, files, console)?;
        if let Some(shot) = shot {
            if args.levels && shot.view.tiles().all(|tile| tile.value.unwrap_or(0) == 0) {
                let warning = Diagnostic::warning("every cell is at level 0: only a `light` shape gives levels");
                console.show(&warning.help("`--counts` shows what pieces of any shape reach"), &Default::default());
            }
            output::write(&args.output, &encode(&shot, format, args.scene.path(), console)?)?;
        }
        Ok(code)
    })
}

/// Runs the scene, and shows its diagnostics but not its answers. After an error there is no shot.
fn shoot(args: &Args, files: &dyn Files, console: &Console) -> Result<(u8, Option<Shot>), Diagnostic> {
    let progress = Progress::new();
    let scene = args.scene.lower_with_focus(files, &progress, args.region.as_deref())?;
    let mut input = args.scene.input(files, &progress)?;
    let view = match (args.counts, args.levels) {
        (true, _) => View::Counts,
        (_, true) => View::Levels,
        _ => View::Board,
    };
    let camera = Camera::new(args.scenario.clone(), view);
    let mut sink = Text::new(io::sink(), progress.beside(io::stderr()), Style { is_terminal: false, ..console.style });
    let options = eval::Options { files, monitor: &progress, work_limit: args.scene.tuning.work_limit() };
    let outcome = eval::run_with_hooks(&scene, &options, &mut input, &mut sink, &camera);
    Ok((outcome.exit_code(), camera.into_shot()))
}

fn encode(shot: &Shot, format: Format, scene: Option<&Path>, console: &Console) -> Result<Vec<u8>, Diagnostic> {
    // Only the file's own name is shown, so that the picture is the same wherever it is made.
    let name = scene.and_then(Path::file_name).map(|name| name.to_string_lossy());
    let title: Vec<&str> = [name.as_deref(), shot.scenario.as_deref()].into_iter().flatten().collect();
    if let Format::Svg = format {
        return Ok(picture::svg(&shot.view, &title));
    }
    let png = picture::png(&shot.view, &title)
        .ok_or_else(|| Diagnostic::error("this is too large for a PNG").help("draw a part, with `--in`"))?;
    if png.lacks_names {
        let warning = Diagnostic::warning("some names are left out, since the font of a PNG lacks their characters");
        console.show(&warning.help("an SVG keeps them"), &Default::default());
    }
    Ok(png.bytes)
}
