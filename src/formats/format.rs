//! Which reader a file's name asks for, and what to do about the files that none reads.

use std::path::Path;

use super::fault::Fault;
use super::minecraft::refusal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Board(BoardFormat),
    /// Several boards, of which `level` or `import each` picks.
    Collection(CollectionFormat),
    /// Pieces for the current board.
    Sheet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardFormat {
    /// Sponge or Litematica. The contents tell which, since such files often bear the wrong ending.
    Schematic,
    Region,
    Tiled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CollectionFormat {
    Ldtk,
    Factorio,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self, Fault> {
        let ending = path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        match ending.as_str() {
            "schem" | "schematic" | "litematic" => Ok(Self::Board(BoardFormat::Schematic)),
            "mca" => Ok(Self::Board(BoardFormat::Region)),
            "tmx" | "tmj" | "json" => Ok(Self::Board(BoardFormat::Tiled)),
            "ldtk" => Ok(Self::Collection(CollectionFormat::Ldtk)),
            "txt" | "bp" => Ok(Self::Collection(CollectionFormat::Factorio)),
            "ldtkl" => Err(Fault::new("it is one level of an LDtk project, without the names of its values")
                .help("import the project's .ldtk file, and pick the level with `level \"NAME\"`")),
            "csv" | "tsv" => Ok(Self::Sheet),
            "mcr" => Err(refusal::old_world()),
            "mcstructure" | "mcworld" | "mctemplate" | "ldb" => Err(refusal::bedrock()),
            "nbt" => Err(refusal::structure()),
            "dat" | "mcc" => Err(refusal::no_blocks()),
            "tsx" | "tsj" | "tx" | "tj" | "world" | "tiled-project" => {
                Err(Fault::new("it is one of Tiled's files, but not a map").help("import a .tmx or .tmj map"))
            }
            "xlsx" | "xls" | "ods" | "numbers" => {
                Err(Fault::new("it is a spreadsheet's own format").help("save the sheet as CSV, and import that"))
            }
            "scene" => Err(Fault::new("it is a scene").help("run another scene file with `use`")),
            _ => Err(Fault::new("its name does not tell its format").help(match ending.as_str() {
                "" => "name the file with its ending, or the folder of a Minecraft world",
                _ => "`import` reads .schem, .litematic, .mca, .tmx, .tmj, .ldtk, .txt, .bp, .csv and .tsv; `map from` reads a drawn map",
            })),
        }
    }
}
