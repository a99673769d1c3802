//! The syntax tree. Statements are flat: a block is its opener, then its items, then `Close`.

use std::cmp::Ordering;

use crate::diagnostic::Span;

#[derive(Clone, Copy, Debug)]
pub struct Spanned<T> {
    pub span: Span,
    pub node: T,
}

/// A name, or a variable without its `$`.
pub type Name<'a> = Spanned<&'a str>;
pub type Item<'a> = Spanned<Statement<'a>>;
pub type Number<'a> = Spanned<Arithmetic<'a>>;
pub type Region<'a> = Spanned<RegionForm<'a>>;
pub type Shape<'a> = Spanned<ShapeForm<'a>>;
/// A string.
pub type Text<'a> = Spanned<Vec<TextPart<'a>>>;
/// The lines of a block, without their common indent and trailing spaces.
pub type Block<'a> = Spanned<Vec<Spanned<&'a str>>>;

#[derive(Debug)]
pub enum Statement<'a> {
    Board(Box<Board<'a>>),
    Kind(Name<'a>, Option<Box<Spanned<Trait<'a>>>>),
    Trait(Box<Trait<'a>>),
    Place(KindName<'a>, Target<'a>, Option<Box<Stance<'a>>>),
    /// `place KIND at CELL` with a name and plain numbers, kept flat since a scene may be millions of these.
    PlaceLiteral(Name<'a>, LiteralCell),
    Remove(Box<Region<'a>>),
    Wall(Box<Region<'a>>),
    Open(Box<Region<'a>>),
    Zone(Name<'a>, Option<Box<Region<'a>>>),
    Mark(Box<Region<'a>>, Name<'a>),
    Legend(Text<'a>, Box<Meaning<'a>>),
    Map(MapRows<'a>, Option<Box<Cell<'a>>>),
    Import(Text<'a>),
    UsePack(Name<'a>),
    UseFile(Text<'a>),
    Ask(Vec<Cell<'a>>),
    Count(Box<Region<'a>>),
    List(Box<Region<'a>>),
    Show(View, Option<Box<Region<'a>>>),
    Why(Box<Cell<'a>>),
    PrintText(Text<'a>),
    PrintValue(Box<Value<'a>>),
    Say(State, Text<'a>),
    Expect(Box<Expectation<'a>>),
    /// With the variable of `let $n = cover …`.
    Cover(Option<Name<'a>>, Box<Cover<'a>>),
    Let(Name<'a>, Box<Value<'a>>),
    Read(Option<Text<'a>>, Vec<Reading<'a>>),
    ReadMap,
    Opener(Box<Opener<'a>>),
    Close,
    Broken(Box<Broken<'a>>),
}

/// What stands before a `{`.
#[derive(Debug)]
pub enum Opener<'a> {
    Kind(Name<'a>),
    Scenario(Text<'a>),
    Repeat(Number<'a>),
    ForNumbers { variable: Name<'a>, first: Number<'a>, last: Number<'a>, step: Option<Number<'a>> },
    ForCells(Vec<Name<'a>>, Region<'a>),
}

/// What can still be told about a statement with a syntax error, so that the error causes no others.
#[derive(Debug, Default)]
pub struct Broken<'a> {
    pub words: Vec<Name<'a>>,
    pub variables: Vec<Name<'a>>,
    pub opens_block: bool,
}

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
    Cost(Number<'a>),
}

#[derive(Clone, Copy, Debug)]
pub enum KindName<'a> {
    Named(Name<'a>),
    Variable(Name<'a>),
}

impl KindName<'_> {
    pub fn span(&self) -> Span {
        let (Self::Named(name) | Self::Variable(name)) = self;
        name.span
    }
}

#[derive(Debug)]
pub enum Target<'a> {
    At(Vec<Cell<'a>>),
    On(Box<Region<'a>>),
}

/// `facing` and `reaching`.
#[derive(Debug, Default)]
pub struct Stance<'a> {
    pub facing: Option<Spanned<Direction>>,
    pub reaching: Option<Shape<'a>>,
}

#[derive(Debug)]
pub enum Meaning<'a> {
    Wall,
    Open,
    Zone(Name<'a>),
    Piece(KindName<'a>, Option<Box<Stance<'a>>>),
}

#[derive(Debug)]
pub enum MapRows<'a> {
    Inline(Block<'a>),
    File(Text<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Board,
    Counts,
    Levels,
}

/// What `ask` can find on a cell, in the order that it looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Wall,
    Occupied,
    Covered,
    Uncovered,
}

impl State {
    pub fn word(self) -> &'static str {
        match self {
            Self::Wall => "wall",
            Self::Occupied => "occupied",
            Self::Covered => "covered",
            Self::Uncovered => "uncovered",
        }
    }
}

#[derive(Debug)]
pub enum Expectation<'a> {
    Is { subject: Region<'a>, exactly: bool, wanted: Region<'a> },
    No(Region<'a>),
    Compare(Spanned<Value<'a>>, Compare, Spanned<Value<'a>>),
    Output(Block<'a>),
}

#[derive(Debug)]
pub struct Cover<'a> {
    pub region: Region<'a>,
    /// The number of pieces in `cover most`.
    pub most: Option<Number<'a>>,
    pub kinds: Vec<KindName<'a>>,
    pub options: Vec<Spanned<CoverOption<'a>>>,
}

#[derive(Debug)]
pub enum CoverOption<'a> {
    On(Region<'a>),
    Times(Number<'a>),
    ToLevel(Number<'a>),
    AnyFacing,
    Effort(Number<'a>),
    Within(Number<'a>),
}

#[derive(Debug)]
pub enum Reading<'a> {
    Number(Name<'a>, Option<Box<[Number<'a>; 2]>>),
    Kind(Name<'a>),
}

#[derive(Debug)]
pub enum TextPart<'a> {
    Plain(&'a str),
    Variable(Name<'a>),
}

#[derive(Debug)]
pub enum Value<'a> {
    Number(Number<'a>),
    Count(Region<'a>),
    LevelAt(Cell<'a>),
}

#[derive(Debug)]
pub enum Arithmetic<'a> {
    Literal(i64),
    Variable(&'a str),
    Unary(Unary, Box<Number<'a>>),
    /// Worked out from left to right. Being flat, a long chain has no depth.
    Chain(Box<Number<'a>>, Box<[(Binary, Number<'a>)]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Abs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compare {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Compare {
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct LiteralCell {
    pub span: Span,
    pub numbers: [i64; 3],
    pub has_third: bool,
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
pub enum Direction {
    /// Eighth turns clockwise from north.
    Compass(u8),
    /// Eighth turns clockwise from where the piece faces.
    Turn(u8),
    Up,
    Down,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetOperator {
    And,
    Or,
    Except,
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
    /// A kind or a zone.
    Named(KindName<'a>),
    Shifted(Box<Region<'a>>, Shift<'a>),
    Beside(Box<Region<'a>>),
    Not(Box<Region<'a>>),
    Parenthesised(Box<Region<'a>>),
    /// Worked out from left to right.
    Chain(Box<Region<'a>>, Vec<(SetOperator, Region<'a>)>),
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
    Box(Box<[Cell<'a>; 2]>),
    Shifted(Box<Shape<'a>>, Shift<'a>),
    /// Worked out from left to right.
    Chain(Box<Shape<'a>>, Vec<(SetOperator, Shape<'a>)>),
}
