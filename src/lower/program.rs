//! A scene with every name resolved, ready to run.
//!
//! Kinds, zones, legends and wordings are plain tables. Any variable in one was copied to a slot of its own where it
//! was declared, so it keeps the value that it had there.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Span};
pub use crate::syntax::ast::{
    Binary, Compare, Direction, Line, RegionWord, SetOperator, SizedShape, Spanned, State, Unary, View,
};

use super::bounds::Bounds;

/// Where a variable's value is kept.
pub type Slot = u32;
pub type KindId = u32;
pub type ZoneId = u32;
/// An index into `Program::origins`.
pub type Origin = u32;

#[derive(Debug, Default)]
pub struct Program {
    pub statements: Vec<Statement>,
    pub trees: Vec<Tree>,
    pub slots: u32,
    pub kinds: Vec<Kind>,
    pub zones: Vec<Zone>,
    /// The places in the text that put pieces on a board.
    pub origins: Vec<Span>,
    /// Whether printed lines must be kept for an `expect output`.
    pub checks_output: bool,
    pub first_read: Option<Span>,
    /// By the extent of a scenario, or `None` for the file. Empty unless a part of the board is to be drawn.
    pub focuses: BTreeMap<Option<Span>, Focus>,
}

/// What the region of `--in` means where a scenario or the file ends, or why it means nothing there.
#[derive(Debug)]
pub struct Focus {
    pub region: Option<Spanned<Region>>,
    pub errors: Vec<Diagnostic>,
}

/// Small and flat, since a scene may hold millions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Num {
    Small(i32),
    Slot(Slot),
    /// An index into `Program::trees`.
    Tree(u32),
}

#[derive(Debug)]
pub enum Tree {
    Large(i64),
    Unary(Unary, Num, Span),
    /// Each span runs from the start of the chain to the end of that operand.
    Chain(Num, Box<[(Binary, Num, Span)]>),
    Bounded(Num, &'static Bounds, Span),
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
pub struct Kind {
    pub name: String,
    pub span: Span,
    pub shape: Option<Shape>,
    pub solid: bool,
    pub stacks: bool,
    pub cost: Num,
}

#[derive(Debug)]
pub struct Zone {
    pub name: String,
    pub span: Span,
    /// `None` for a marked zone.
    pub region: Option<Region>,
    pub depth: usize,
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
    Covered { by: Vec<KindRef>, times: Option<(Compare, Num)> },
    Level(Compare, Num),
    Kind(KindRef),
    Zone(ZoneId, Span),
    Shifted(Box<Region>, Shift),
    Beside(Box<Region>),
    Not(Box<Region>),
    Chain(Box<Region>, Vec<(SetOperator, Region)>),
}

#[derive(Debug)]
pub enum Radius {
    Whole {
        radius: Num,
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
    Shifted(Box<Shape>, Shift),
    Chain(Box<Shape>, Vec<(SetOperator, Shape)>),
}

#[derive(Debug)]
pub enum TextPart {
    Plain(String),
    Number(Num),
    Kind(KindRef),
    /// In a wording: `$kind`, `$count` and `$level`.
    Occupant,
    Count,
    Level,
}

pub type Text = Vec<TextPart>;

/// Small, since a generated scene may be millions of these.
#[derive(Debug)]
pub struct Placing {
    pub kind: KindId,
    pub numbers: [i32; 3],
    pub has_third: bool,
    /// The cell is the last so many bytes of the statement.
    pub cell_bytes: u16,
}

/// What is placed.
#[derive(Debug)]
pub struct Stance {
    pub kind: KindRef,
    /// Eighth turns clockwise from north.
    pub facing: u8,
    pub reaching: Option<Shape>,
}

#[derive(Debug)]
pub enum Meaning {
    Wall,
    Open,
    Zone(ZoneId),
    Piece(Stance),
}

#[derive(Debug)]
pub struct Legend {
    pub text: Text,
    pub meaning: Meaning,
}

#[derive(Debug)]
pub enum Value {
    Number(Num),
    Count(Region),
    LevelAt(Cell),
}

#[derive(Debug)]
pub struct Statement {
    pub span: Span,
    pub action: Action,
}

#[derive(Debug)]
pub enum Action {
    Board(Box<Board>),
    /// From here on, the second kind stands wherever a pack names the first.
    Replace(KindId, KindId),
    /// `place KIND at CELL` with nothing more, which is most of a large loop.
    PlaceOne(KindRef, Cell, Origin),
    /// Many of those in a row, with plain numbers. Their origins follow one another from this one.
    PlaceRun(Vec<Placing>, Origin),
    PlaceAt(Box<Stance>, Vec<Cell>, Origin),
    PlaceOn(Box<Stance>, Box<Region>, Origin),
    Remove(Box<Region>),
    Wall(Box<Region>),
    Open(Box<Region>),
    Mark(Box<Region>, ZoneId),
    Legend(Box<Legend>),
    Map(Box<Map>),
    Import(Box<Import>),
    Ask(Vec<Cell>),
    Count(Box<Region>),
    List(Box<Region>),
    Show(View, Option<Box<Region>>),
    Why(Cell),
    PrintText(Text),
    PrintValue(Box<Value>),
    Say(State, Text),
    Expect(Box<Expectation>),
    Cover(Box<Cover>),
    Let(Slot, Num),
    LetValue(Slot, Box<Value>),
    Read(Option<Box<Text>>, Vec<Reading>),
    ReadMap(Origin),
    Scenario(Box<Scenario>),
    Loop(Box<Loop>),
}

#[derive(Debug)]
pub struct Board {
    pub size: Cell,
    pub from: Option<Cell>,
    /// Each number of the lowest cell, if there is no `from`.
    pub counts_from: i64,
    pub is_x_first: bool,
}

#[derive(Debug)]
pub struct Map {
    /// Row `n` is the text at `Program::origins[rows.start + n]`.
    pub rows: Range<Origin>,
    pub at: Option<Cell>,
}

#[derive(Debug)]
pub struct Import {
    pub path: PathBuf,
    /// Of the file's name in the statement.
    pub span: Span,
    pub origin: Origin,
    pub kinds: KindNames,
    /// `None` unless that pack is in use.
    pub minecraft: Option<MinecraftPack>,
}

/// What a Minecraft file fills.
#[derive(Debug)]
pub struct MinecraftPack {
    pub kinds: Vec<KindId>,
    pub spawnable: ZoneId,
}

/// The kinds that can be named at one point of a scene, by `name_key`.
pub type KindNames = Arc<BTreeMap<String, KindId>>;

#[derive(Debug)]
pub enum Reading {
    Number { slot: Slot, span: Span, range: Option<[Num; 2]> },
    Kind { slot: Slot, span: Span, kinds: KindNames },
}

#[derive(Debug)]
pub enum Expectation {
    Is {
        subject: Spanned<Region>,
        exactly: bool,
        wanted: Spanned<Region>,
    },
    No(Spanned<Region>),
    Compare(Spanned<Value>, Compare, Spanned<Value>),
    /// The block, and each of its lines.
    Output(Span, Vec<Span>),
}

#[derive(Debug)]
pub struct Cover {
    /// The variable of `let $n = cover …`.
    pub into: Option<Slot>,
    pub region: Spanned<Region>,
    pub most: Option<Num>,
    pub kinds: Vec<Spanned<KindRef>>,
    pub on: Option<Region>,
    pub times: Option<Num>,
    pub to_level: Option<Num>,
    pub any_facing: bool,
    pub effort: Option<Num>,
    pub within: Option<Num>,
    pub origin: Origin,
}

#[derive(Debug)]
pub struct Scenario {
    pub name: Text,
    /// From `scenario` to its `}`.
    pub extent: Span,
    pub body: Vec<Statement>,
    /// The variables from outside that it sets, to be put back at its end.
    pub changes: Vec<Slot>,
}

#[derive(Debug)]
pub struct Loop {
    pub turns: Turns,
    pub variables: Vec<Spanned<Slot>>,
    pub body: Vec<Statement>,
}

#[derive(Debug)]
pub enum Turns {
    Repeat(Num),
    Numbers { first: Num, last: Num, step: Num },
    Cells(Region),
}
