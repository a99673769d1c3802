//! Numbers, strings, regions and shapes, and the indexes that they hold in place of names.

use std::collections::BTreeSet;

use crate::lang::diagnostic::Span;
use crate::lang::lower::bounds::Bounds;
use crate::lang::syntax::ast::{
    Binary, Compare, Direction, Line, Reducer, RegionWord, SetOperator, SizedShape, Spanned, Unary,
};

/// Where a variable's value is kept.
pub type Slot = u32;
pub type KindId = u32;
pub type ZoneId = u32;
/// An index into `Program::calls`.
pub type CallId = u32;
/// An index into `Program::origins`.
pub type Origin = u32;

/// A number. The type is small and flat, since a scene may hold millions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Num {
    Small(i32),
    Slot(Slot),
    /// An index into `Program::trees`.
    Tree(u32),
}

/// A number that does not fit in a `Num`.
#[derive(Debug)]
pub enum Tree {
    Large(i64),
    /// A number argument or a local of the definition that holds it.
    Local(u32),
    Unary(Unary, Num, Span),
    /// Each span runs from the start of the chain to the end of that operand.
    Chain(Num, Box<[(Binary, Num, Span)]>),
    Bounded(Num, &'static Bounds, Span),
    Rounded(Box<ExactNumber>, Span),
    Value(Box<Value>, Span),
}

/// Arithmetic that holds an `its`, and is exact.
#[derive(Debug)]
pub enum ExactNumber {
    Whole(Num),
    /// A property of the matched thing, or `its rotation` if there is no name.
    Its {
        name: Option<Text>,
        default: Option<Box<ExactNumber>>,
        span: Span,
    },
    Unary(Unary, Box<ExactNumber>),
    Chain(Box<ExactNumber>, Vec<(Binary, ExactNumber, Span)>),
}

#[derive(Debug)]
pub enum Value {
    Number(Num),
    Count(Subject),
    Networks(Vec<Spanned<KindRef>>),
    At(Box<Formula>, Cell),
    Total(Box<Total>),
    Steps(Box<Steps>),
    /// The number of parts.
    Parts(Box<Parts>),
}

/// What a statement counts, lists or covers.
#[derive(Debug)]
pub enum Subject {
    Cells(Region),
    /// The pieces that have a cell in this region.
    Pieces(Region),
}

/// A cell or a size, in the order written.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub span: Span,
    pub first: Num,
    pub second: Num,
    pub third: Option<Num>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KindRef {
    Fixed(KindId),
    /// Written in a pack, so the file's own kind of that name takes its place.
    OfPack(KindId),
    Slot(Slot),
}

#[derive(Debug)]
pub struct Shift {
    pub direction: Spanned<Direction>,
    pub distance: Num,
}

#[derive(Debug)]
pub enum Region {
    Boxes(Vec<(Cell, Option<Cell>)>),
    Lines(Line, Num, Num, Span),
    Word(RegionWord),
    Covered {
        by: Vec<KindRef>,
        times: Option<(Compare, Num)>,
    },
    Level(Compare, Num),
    Where(Box<CellComparison>),
    Kind(KindRef),
    Zone(ZoneId, Span),
    Call(CallId),
    /// The nth region parameter of the definition that holds it.
    Parameter(u32),
    Shifted(Box<Region>, Shift),
    Mirrored(Box<Region>, Spanned<Direction>),
    Beside(Box<Region>),
    Edge(Box<Region>),
    Reachable(Box<Walk>),
    Within(Box<Walk>, Num),
    Route(Box<Walk>, Box<Spanned<Region>>),
    /// The first term of the walk is its goal.
    LeadingInto(Box<Walk>),
    LargestPart(Box<Parts>),
    FirstCellsOfParts(Box<Parts>),
    PiecesOn(Box<Region>),
    Not(Box<Region>),
    Chain(Box<Region>, Vec<(SetOperator, Region)>),
}

#[derive(Debug)]
pub struct Walk {
    /// The span of the whole phrase.
    pub span: Span,
    pub from: Spanned<Region>,
    pub ways: Vec<Spanned<Way>>,
    /// A walk in a pack gives no warning for having no start.
    pub is_in_pack: bool,
}

#[derive(Debug)]
pub enum Way {
    Through(Spanned<Region>),
    /// The regions of a union are kept apart, so that a report can name the one in the way.
    Avoiding(Vec<Spanned<Region>>),
    Moving(Shape),
    MovingFrom(Shape, Region),
    Rising {
        compare: Compare,
        limit: Num,
        height: Formula,
    },
    Costing(Formula),
    Sliding(Region),
    Jumping {
        high: Num,
        across: Num,
    },
    Climbing(Region),
    Standing(Region),
    Opening(Door),
    TakingPortals,
    WithoutPortals,
    By(CallId),
}

#[derive(Debug)]
pub struct Door {
    pub cells: Spanned<Region>,
    pub key: Spanned<Region>,
    pub needs_every_key: bool,
}

#[derive(Debug)]
pub struct Steps {
    pub walk: Walk,
    pub to: Spanned<Region>,
    pub to_every: bool,
    /// The number after `else`.
    pub otherwise: Option<Num>,
}

#[derive(Debug)]
pub struct Parts {
    pub of: Spanned<Region>,
    pub ways: Vec<Spanned<Way>>,
}

#[derive(Debug)]
pub enum Radius {
    Whole {
        radius: Num,
        strictly_inside: bool,
    },
    Exact {
        radius: Box<Spanned<ExactNumber>>,
        strictly_inside: bool,
    },
    /// The greatest squared distance within a decimal radius; `None` if even 0 is not.
    Squared(Option<u128>),
}

#[derive(Debug)]
pub enum Shape {
    Own,
    All,
    Sized(SizedShape, Num),
    Disc(Radius),
    Sight(Option<Radius>),
    Rays(Vec<Spanned<Direction>>, Option<Num>),
    /// Rows and columns from the piece, which faces east.
    Pattern(Spanned<Vec<[i64; 2]>>),
    Box(Box<[Cell; 2]>),
    Call {
        call: CallId,
        turns: bool,
    },
    Shifted(Box<Shape>, Shift),
    Chain(Box<Shape>, Vec<(SetOperator, Shape)>),
}

impl Shape {
    /// Whether a piece would reach other cells if it were turned.
    pub fn turns(&self) -> bool {
        let is_relative = |direction: Direction| matches!(direction, Direction::Turn(_));
        match self {
            Self::Call { turns, .. } => *turns,
            Self::Sized(SizedShape::Cone, _) => true,
            Self::Rays(directions, _) => directions
                .iter()
                .any(|direction| is_relative(direction.node)),
            Self::Pattern(offsets) => {
                let cells: BTreeSet<_> = offsets.node.iter().collect();
                cells
                    .iter()
                    .any(|[row, column]| !cells.contains(&[*column, -row]))
            }
            Self::Shifted(inner, shift) => is_relative(shift.direction.node) || inner.turns(),
            Self::Chain(first, rest) => {
                first.turns() || rest.iter().any(|(_, shape)| shape.turns())
            }
            Self::Own
            | Self::All
            | Self::Sized(..)
            | Self::Disc(_)
            | Self::Sight(_)
            | Self::Box(_) => false,
        }
    }
}

#[derive(Debug)]
pub enum TextPart {
    Plain(String),
    Number(Num),
    Kind(KindRef),
    /// `$file`, below an `import each`.
    File,
    /// In a wording: `$kind`, `$count` and `$level`.
    Occupant,
    Count,
    Level,
}

pub type Text = Vec<TextPart>;

/// An index into `Program::fields`.
pub type FieldId = u32;
pub type Formula = Spanned<FormulaForm>;

#[derive(Debug)]
pub enum FormulaForm {
    Number(Num),
    Stored(FieldId),
    Call(CallId),
    Coordinate(Line),
    Level,
    /// With no kinds, every piece counts.
    Counts(Vec<KindRef>),
    /// 1 on the cells of a region, and 0 elsewhere.
    Member(Box<Region>),
    Unary(Unary, Box<Formula>),
    /// Worked out from left to right.
    Chain(Box<Formula>, Vec<(Binary, Formula)>),
    /// The first formula whose region holds the cell, or else the last.
    Choice(Vec<(Formula, Region)>, Box<Formula>),
    /// With the number for the cells that the walk does not reach.
    Steps(Box<Walk>, Box<Formula>),
    Around(Box<Around>),
}

#[derive(Debug)]
pub struct Around {
    pub reducer: Reducer,
    pub operand: Formula,
    pub shape: Shape,
    pub otherwise: Option<Formula>,
}

/// The value `sum of`, `min of` or `max of`.
#[derive(Debug)]
pub struct Total {
    pub reducer: Reducer,
    pub operand: Formula,
    pub within: Option<Spanned<Region>>,
    pub otherwise: Option<Num>,
}

/// What follows `cells where`.
#[derive(Debug)]
pub struct CellComparison {
    pub left: Formula,
    pub compare: Compare,
    pub right: Formula,
}
