//! Statements, and the openers of blocks.

use super::{
    board::*, conditions::*, cover::*, definitions::*, expressions::*, levels::*, tokens::*,
};

pub type Item<'a> = Spanned<Statement<'a>>;

#[derive(Debug)]
pub enum Statement<'a> {
    Board(Box<Board<'a>>),
    Kind(Name<'a>, Option<Box<Spanned<Trait<'a>>>>),
    Trait(Box<Trait<'a>>),
    Place(KindName<'a>, Location<'a>, Option<Box<Stance<'a>>>),
    /// `place KIND at CELL` with a name, plain numbers and at most a compass facing. It is kept
    /// flat, since a scene may be millions of these.
    PlaceLiteral(Name<'a>, LiteralPlace),
    Remove(Box<Region<'a>>),
    Wall(Box<Region<'a>>),
    Open(Box<Region<'a>>),
    MarkedZone(Name<'a>),
    StoredField(Name<'a>),
    Set(Box<Set<'a>>),
    Define(Box<Definition<'a>>),
    /// The call of a rule.
    Run(Box<Call<'a>>),
    Portal(Box<Region<'a>>, Box<Cell<'a>>),
    Mark(Box<Region<'a>>, Name<'a>),
    Unmark(Box<Region<'a>>, Name<'a>),
    Legend(Box<Legend<'a>>),
    Map(MapRows<'a>, Option<Box<Cell<'a>>>),
    Import(Box<Import<'a>>),
    UsePack(Name<'a>),
    UseFile(Text<'a>),
    Ask(Vec<Cell<'a>>),
    Count(Box<Value<'a>>),
    List(Box<Region<'a>>),
    Show(Option<Box<Number<'a>>>, Option<Box<Region<'a>>>),
    Why(Box<Cell<'a>>),
    PrintText(Text<'a>),
    PrintValue(Box<Value<'a>>),
    Say(State, Text<'a>),
    Expect(Box<Expectation<'a>>),
    /// With the variable of `let $n = cover …`.
    Cover(Option<Name<'a>>, Box<Cover<'a>>),
    Let(Name<'a>, Box<Value<'a>>),
    Read(Option<Text<'a>>, Vec<Reading<'a>>),
    ReadLike(Option<Text<'a>>, Vec<Reading<'a>>, Box<Text<'a>>),
    /// With the string after `of`.
    ReadMap(Option<Text<'a>>),
    /// With the range after `in`.
    ReadField(Name<'a>, Option<Box<[Number<'a>; 2]>>),
    ReadGrid(Vec<Spanned<GridOption<'a>>>),
    Opener(Box<Opener<'a>>),
    Close,
    Broken(Box<Broken<'a>>),
}

impl Statement<'_> {
    pub fn opens_block(&self) -> bool {
        matches!(self, Self::Opener(_))
            || matches!(self, Self::Broken(broken) if broken.opens_block)
    }
}

/// What stands before a `{`.
#[derive(Debug)]
pub enum Opener<'a> {
    Kind(Name<'a>),
    Scenario(Text<'a>),
    Rule(Signature<'a>),
    Repeat(Number<'a>),
    /// With the number of `at most`.
    Until(LoopEnd<'a>, Option<Number<'a>>),
    If(Condition<'a>),
    /// With the condition of `else if`.
    Else(Option<Condition<'a>>),
    Line,
    ForNumbers {
        variable: Name<'a>,
        first: Number<'a>,
        last: Number<'a>,
        step: Option<Number<'a>>,
    },
    ForCells(Vec<Name<'a>>, Region<'a>),
}

/// What can still be told about a statement with a syntax error, so that the error causes no
/// others.
#[derive(Debug, Default)]
pub struct Broken<'a> {
    pub words: Vec<Name<'a>>,
    pub variables: Vec<Name<'a>>,
    pub opens_block: bool,
}

#[derive(Debug)]
pub enum Reading<'a> {
    Number(Name<'a>, Option<Box<[Number<'a>; 2]>>),
    Kind(Name<'a>),
}

#[derive(Debug)]
pub enum GridOption<'a> {
    /// The characters that may occur.
    Of(Text<'a>),
    From(Cell<'a>),
    /// How many axes `as` names.
    Axes(usize),
    AtMost(Cell<'a>),
}

#[derive(Debug)]
pub struct Set<'a> {
    pub field: Name<'a>,
    pub on: Option<Region<'a>>,
    pub formula: Number<'a>,
}
