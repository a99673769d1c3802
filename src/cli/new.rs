//! `scene new`.

use std::path::PathBuf;

use super::console::{Ending, print};
use super::disk::Disk;
use crate::formats::starter_for;

/// Print a scene to start from, for a game's levels, a build, a world, a blueprint or a sheet
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  scene new levels > rules.scene
  scene new 'maps/*.tmx' > rules.scene
  scene new house.schem > torches.scene
  scene new mall.txt | scene export - -o better.txt")]
pub struct Args {
    /// A file that `import` reads, a folder or a quoted pattern of levels, or a Minecraft world
    file: PathBuf,
}

pub fn run(args: &Args) -> Ending {
    print(starter_for(&args.file, &Disk)?).map(|()| 0)
}
