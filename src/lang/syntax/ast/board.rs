//! The parts of the statements that make a board, change it, or declare what may stand on it.

use super::{expressions::*, levels::*, tokens::*};
use crate::lang::diagnostic::Span;

#[derive(Debug)]
pub struct Board<'a> {
    pub word: Spanned<BoardWord>,
    pub size: Cell<'a>,
    pub from: Option<Cell<'a>>,
    /// How many axes `as x,y` or `as x,y,z` names.
    pub axes: Option<Spanned<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardWord {
    Grid,
    Lawn,
    World,
}

#[derive(Debug)]
pub enum Trait<'a> {
    Reaches(Shape<'a>),
    Solid,
    Stacks,
    Mounted,
    Cost(Number<'a>),
    Links(Radius<'a>),
    /// Columns, and rows if they differ.
    Size(Number<'a>, Option<Number<'a>>),
}

/// Where `place` puts its pieces.
#[derive(Debug)]
pub enum Location<'a> {
    At(Vec<Cell<'a>>),
    On(Box<Region<'a>>),
}

#[derive(Clone, Copy, Debug)]
pub struct LiteralPlace {
    /// Where the cell's coordinates are written.
    pub span: Span,
    pub numbers: [i64; 3],
    pub has_third: bool,
    /// Eighth turns clockwise from north.
    pub facing: Option<u8>,
}

/// `facing` and `reaching`.
#[derive(Debug, Default)]
pub struct Stance<'a> {
    pub facing: Option<Heading<'a>>,
    pub reaching: Option<Shape<'a>>,
}

#[derive(Debug)]
pub struct Legend<'a> {
    pub subject: LegendSubject<'a>,
    pub meanings: Vec<Spanned<Meaning<'a>>>,
}

/// What a legend gives its meanings to.
#[derive(Debug)]
pub enum LegendSubject<'a> {
    Matcher(Matcher<'a>),
    /// Every character from the first to the second.
    Range(Text<'a>, Text<'a>),
}

#[derive(Debug)]
pub enum Meaning<'a> {
    Wall,
    /// `None` is `no portal`.
    Portal(Option<Box<PortalLegend<'a>>>),
    Open,
    Zone(Name<'a>),
    Field(Name<'a>, Number<'a>),
    Piece(KindName<'a>, Option<Box<Stance<'a>>>),
}

#[derive(Debug)]
pub enum MapRows<'a> {
    Inline(Block<'a>),
    File(Text<'a>),
}
