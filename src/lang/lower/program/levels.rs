//! The parts of legends and imports that speak of a level editor's files.

use std::path::PathBuf;

use super::expressions::*;
use crate::lang::diagnostic::Span;

/// What a legend matches.
#[derive(Debug)]
pub enum Matcher {
    Name(Text),
    Property {
        name: Text,
        value: Option<Text>,
    },
    Tiles {
        first: Num,
        last: Num,
        of: Option<Text>,
    },
    Collision,
    TargetOf(Text),
}

/// Which way a piece is to face.
#[derive(Debug)]
pub enum Heading {
    /// Eighth turns clockwise from north.
    Compass(u8),
    /// Clockwise from east.
    Degrees(Num),
    /// A property that names a direction. The default is in eighth turns.
    Its {
        name: Text,
        default: Option<u8>,
        span: Span,
    },
}

/// What follows `level`.
#[derive(Debug)]
pub enum LevelChoice {
    Named(Text),
    Numbered(Num),
}

/// The part of a world to import. Each cell is its x, y and z.
#[derive(Debug)]
pub enum WorldPart {
    Sphere { radius: Num, centre: [Num; 3] },
    Box([Num; 3], [Num; 3]),
}

/// The files of an `import each`.
#[derive(Debug)]
pub struct Pattern {
    /// The folder of the file that holds the statement, in which a `*` is only a character.
    pub folder: PathBuf,
    pub text: String,
    /// The patterns after `except`.
    pub exceptions: Vec<String>,
}

/// What follows `portal to` in a legend.
#[derive(Debug)]
pub struct PortalLegend {
    pub landing: Landing,
    /// The property that names the level.
    pub level: Option<Text>,
}

impl PortalLegend {
    /// A property can point at an object of another level, even with no `in`.
    pub fn may_leave_level(&self) -> bool {
        self.level.is_some() || matches!(self.landing, Landing::Object { .. })
    }
}

#[derive(Debug)]
pub enum Landing {
    /// An x and a y.
    Cell(Num, Num),
    Object {
        property: Text,
        /// The name of an object, for a thing that lacks the property.
        default: Option<Text>,
    },
}
