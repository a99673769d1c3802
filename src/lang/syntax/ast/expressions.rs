//! Numbers, cells, regions and shapes. They share a file because each may hold the others.

use super::tokens::*;
pub use crate::engine::grid::Reducer;
use crate::lang::diagnostic::Span;
pub type Number<'a> = Spanned<Arithmetic<'a>>;
pub type Region<'a> = Spanned<RegionForm<'a>>;
pub type Shape<'a> = Spanned<ShapeForm<'a>>;

#[derive(Debug)]
pub enum Value<'a> {
    Number(Number<'a>),
    Count(Region<'a>),
    Networks(Vec<KindName<'a>>),
    /// A formula's number at a cell.
    At(Number<'a>, Cell<'a>),
    /// With the term after `in`.
    Total(Box<Reduction<'a>>, Option<Box<Region<'a>>>),
    Steps(Box<Walk<'a>>),
    /// How many there are.
    Parts(Box<Walk<'a>>),
}

#[derive(Debug)]
pub enum Arithmetic<'a> {
    Literal(i64),
    Variable(&'a str),
    /// A question about the board, in parentheses.
    Value(Box<Value<'a>>),
    Its(Box<Its<'a>>),
    /// Only a formula holds this.
    PerCell(Box<PerCell<'a>>),
    Unary(Unary, Box<Number<'a>>),
    /// Worked out from left to right. Being flat, a long chain has no depth.
    Chain(Box<Number<'a>>, Box<[(Binary, Number<'a>)]>),
}

impl Arithmetic<'_> {
    pub fn has_its(&self) -> bool {
        match self {
            Self::Its(_) => true,
            Self::Unary(_, operand) => operand.node.has_its(),
            Self::Chain(first, rest) => {
                first.node.has_its() || rest.iter().any(|(_, operand)| operand.node.has_its())
            }
            Self::Literal(_) | Self::Variable(_) | Self::Value(_) | Self::PerCell(_) => false,
        }
    }
}

/// A property of the thing that a legend matches. Without a name, it is `its rotation`.
#[derive(Debug)]
pub struct Its<'a> {
    pub name: Option<Text<'a>>,
    pub default: Option<Number<'a>>,
}

/// A cell or a size: two or three numbers, in the order written.
#[derive(Debug)]
pub struct Cell<'a> {
    pub span: Span,
    pub first: Number<'a>,
    pub second: Number<'a>,
    pub third: Option<Box<Number<'a>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line {
    Layer,
    Row,
    Column,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegionWord {
    All,
    Wall,
    Open,
    Occupied,
    Empty,
    Uncovered,
    PortalStarts,
    PortalEnds,
}

#[derive(Debug)]
pub struct Shift<'a> {
    pub direction: Spanned<Direction>,
    pub distance: Option<Number<'a>>,
}

#[derive(Debug)]
pub enum RegionForm<'a> {
    Boxes(Vec<(Cell<'a>, Option<Cell<'a>>)>),
    Lines(Line, Number<'a>, Option<Number<'a>>),
    Word(RegionWord),
    Covered {
        by: Vec<KindName<'a>>,
        times: Option<(Compare, Number<'a>)>,
    },
    Level(Compare, Number<'a>),
    Where(Box<CellComparison<'a>>),
    /// A kind or a zone.
    Named(KindName<'a>),
    /// A zone with arguments.
    Call(Box<Call<'a>>),
    Shifted(Box<Region<'a>>, Shift<'a>),
    Mirrored(Box<Region<'a>>, Spanned<Direction>),
    Beside(Box<Region<'a>>),
    Edge(Box<Region<'a>>),
    Walk(WalkPhrase, Box<Walk<'a>>),
    PiecesOn(Box<Region<'a>>),
    Not(Box<Region<'a>>),
    Parenthesised(Box<Region<'a>>),
    /// Worked out from left to right.
    Chain(Box<Region<'a>>, Vec<(SetOperator, Region<'a>)>),
}

#[derive(Clone, Copy, Debug)]
pub enum WalkPhrase {
    Reachable,
    Within,
    Route,
    LeadingInto,
    LargestPart,
    /// What `for … in parts of` goes through.
    FirstCellsOfParts,
}

/// The pieces of any phrase about a walk, or about the parts of a region.
#[derive(Debug)]
pub struct Walk<'a> {
    pub span: Span,
    /// The first term, whether `from` or `of` stands before it.
    pub from: Region<'a>,
    pub to: Option<Region<'a>>,
    /// The `every` after `to`.
    pub every: Option<Span>,
    pub ways: Vec<Spanned<Way<'a>>>,
    /// The number after `within` or `else`.
    pub number: Option<Number<'a>>,
}

#[derive(Debug)]
pub enum Way<'a> {
    Through(Region<'a>),
    Avoiding(Region<'a>),
    /// With the term after `from`, if there is one.
    Moving(Shape<'a>, Option<Region<'a>>),
    Rising {
        compare: Compare,
        limit: Number<'a>,
        height: Number<'a>,
    },
    Costing(Number<'a>),
    Sliding(Region<'a>),
    Jumping {
        high: Number<'a>,
        across: Number<'a>,
    },
    Climbing(Region<'a>),
    Standing(Region<'a>),
    TakingPortals,
    WithoutPortals,
    By(Box<Call<'a>>),
    Opening {
        door: Region<'a>,
        needs_every_key: bool,
        key: Region<'a>,
    },
}

#[derive(Debug)]
pub enum Radius<'a> {
    Whole(Number<'a>),
    /// ASCII digits, and how many of them stand after the point.
    Decimal(Spanned<String>, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SizedShape {
    Square,
    Diamond,
    Cone,
    Spread,
    Light,
}

#[derive(Debug)]
pub enum ShapeForm<'a> {
    Own,
    All,
    Sized(SizedShape, Number<'a>),
    Disc {
        strictly_inside: bool,
        radius: Radius<'a>,
    },
    Sight(Option<Radius<'a>>),
    Rays(Vec<Spanned<Direction>>, Option<Number<'a>>),
    Pattern(Block<'a>),
    Named(Box<Call<'a>>),
    Box(Box<[Cell<'a>; 2]>),
    Shifted(Box<Shape<'a>>, Shift<'a>),
    /// Worked out from left to right.
    Chain(Box<Shape<'a>>, Vec<(SetOperator, Shape<'a>)>),
}

impl ShapeForm<'_> {
    /// `spread` or `light`, if this is one of the shapes that flow round corners.
    pub fn flooding_word(&self) -> Option<&'static str> {
        let Self::Sized(shape, _) = self else {
            return None;
        };
        match shape {
            SizedShape::Spread => Some("spread"),
            SizedShape::Light => Some("light"),
            SizedShape::Square | SizedShape::Diamond | SizedShape::Cone => None,
        }
    }
}

/// A part of arithmetic that has a number for each cell.
#[derive(Debug)]
pub enum PerCell<'a> {
    Named(Box<Call<'a>>),
    Coordinate(Line),
    Level,
    /// With no kinds, every piece counts.
    Counts(Vec<KindName<'a>>),
    /// Each operand with its cells, and then the formula after the last `else`.
    Choice(Vec<(Number<'a>, Region<'a>)>, Number<'a>),
    Steps(Box<Walk<'a>>),
    /// 1 on the cells of a region. `count … around` is the sum of this.
    Member(Region<'a>),
    Around(Reduction<'a>, Shape<'a>),
}

/// `sum of`, `min of` or `max of`, apart from the cells that it is taken over.
#[derive(Debug)]
pub struct Reduction<'a> {
    pub reducer: Reducer,
    pub operand: Number<'a>,
    /// The number after `else`.
    pub otherwise: Option<Number<'a>>,
}

/// What follows `cells where`.
#[derive(Debug)]
pub struct CellComparison<'a> {
    pub left: Number<'a>,
    pub compare: Compare,
    pub right: Number<'a>,
}

/// A name, with the arguments that follow it.
#[derive(Debug)]
pub struct Call<'a> {
    pub span: Span,
    pub name: Name<'a>,
    pub arguments: Vec<Argument<'a>>,
}

#[derive(Debug)]
pub enum Argument<'a> {
    Number(Number<'a>),
    /// A variable alone is given as a region too, since it may hold a kind.
    Region(Region<'a>),
}

impl Argument<'_> {
    pub fn span(&self) -> Span {
        match self {
            Self::Number(number) => number.span,
            Self::Region(region) => region.span,
        }
    }
}
