//! The parts of legends and imports that speak of a level editor's files.

use super::{expressions::*, tokens::*};

/// What a legend matches.
#[derive(Debug)]
pub enum Matcher<'a> {
    Name(Text<'a>),
    Property {
        name: Text<'a>,
        value: Option<Text<'a>>,
    },
    Tiles {
        first: Number<'a>,
        last: Option<Number<'a>>,
        of: Option<Text<'a>>,
    },
    Collision,
    TargetOf(Text<'a>),
}

/// What follows `facing`.
#[derive(Debug)]
pub enum Heading<'a> {
    Direction(Spanned<Direction>),
    Degrees(Number<'a>),
    /// `its STRING`, with the direction after `else`.
    Its(Spanned<Text<'a>>, Option<Spanned<Direction>>),
}

#[derive(Debug)]
pub struct Import<'a> {
    pub path: Text<'a>,
    pub is_each: bool,
    /// The patterns after `except`.
    pub exceptions: Vec<Text<'a>>,
    pub grid: Option<GridForm<'a>>,
    pub level: Option<LevelChoice<'a>>,
    pub part: Option<Spanned<WorldPart<'a>>>,
}

/// `as grid` or `as grids`, with what follows.
#[derive(Debug)]
pub struct GridForm<'a> {
    pub is_collection: bool,
    pub options: Vec<Spanned<ImportOption<'a>>>,
}

#[derive(Debug)]
pub enum ImportOption<'a> {
    At(Text<'a>),
    PartedBy(Text<'a>),
    Lines(Number<'a>, Number<'a>),
    Skipping(Vec<Text<'a>>),
    Level(LevelChoice<'a>),
}

/// The part of a world to import.
#[derive(Debug)]
pub enum WorldPart<'a> {
    Sphere {
        radius: Number<'a>,
        centre: Cell<'a>,
    },
    Box(Cell<'a>, Cell<'a>),
}

/// What follows `level`.
#[derive(Debug)]
pub enum LevelChoice<'a> {
    Named(Text<'a>),
    Numbered(Number<'a>),
}

/// What follows `portal to` in a legend.
#[derive(Debug)]
pub struct PortalLegend<'a> {
    pub landing: Landing<'a>,
    /// The property after `in its`.
    pub level: Option<Text<'a>>,
}

#[derive(Debug)]
pub enum Landing<'a> {
    Cell(Cell<'a>),
    Object {
        property: Text<'a>,
        default: Option<Text<'a>>,
    },
}
