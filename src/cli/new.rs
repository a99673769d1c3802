//! `scene new`.

use std::path::PathBuf;

use super::console::{Ending, print};
use super::disk::Disk;
use crate::formats::starter_for;

/// Print a scene to start from, for a build, a world, a level, a blueprint or a sheet
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  scene new house.schem > torches.scene
  scene new maps/town.tmx > rules.scene
  scene new mall.txt | scene export - -o better.txt")]
pub struct Args {
    /// A file that `import` reads, or the folder of a Minecraft world
    file: PathBuf,
}

pub fn run(args: &Args) -> Ending {
    print(starter_for(&args.file, &Disk)?).map(|()| 0)
}
