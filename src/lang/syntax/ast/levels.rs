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
    pub level: Option<LevelChoice<'a>>,
    pub part: Option<Spanned<WorldPart<'a>>>,
}

/// The part of a Minecraft world to import.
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
