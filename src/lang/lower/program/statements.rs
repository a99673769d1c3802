//! Statements, and the blocks that hold them.

use std::ops::Range;

use super::{board::*, conditions::*, cover::*, expressions::*, walks::Portal};
use crate::lang::diagnostic::Span;
use crate::lang::syntax::ast::{Spanned, State};

#[derive(Debug)]
pub struct Statement {
    pub span: Span,
    pub action: Action,
}

impl Statement {
    /// Whether the statement at `span` is this one, or stands within its blocks.
    pub fn holds(&self, span: Span) -> bool {
        self.span == span || self.action.inner().any(|inner| inner.holds(span))
    }
}

#[derive(Debug)]
pub enum Action {
    Board(Box<Board>),
    /// Replaces a pack's kind, the first, with the scene's own kind of that name.
    Replace(KindId, KindId),
    /// `place KIND at CELL` with nothing more, which is most of a large loop.
    PlaceOne(KindRef, Cell, Origin),
    /// A run of `place KIND at CELL` with literal cells. Their origins count up from the given one.
    PlaceRun(Vec<Placing>, Origin),
    PlaceAt(Box<Stance>, Vec<Cell>, Origin),
    PlaceOn(Box<Stance>, Box<Region>, Origin),
    Remove(Box<Region>),
    Wall(Box<Region>),
    Open(Box<Region>),
    Mark(Box<Region>, ZoneId),
    Portal(Box<Portal>),
    Unmark(Box<Region>, ZoneId),
    Legend(Range<LegendId>),
    Set(Box<Set>),
    Map(Box<Map>),
    Import(Box<Import>),
    Ask(Vec<Cell>),
    Count(Box<Value>),
    List(Box<Subject>),
    Show(Option<Box<Formula>>, Option<Box<Region>>),
    Why(Cell),
    PrintText(Text),
    PrintValue(Box<Value>),
    Say(State, WordingId),
    Expect(Box<Expectation>),
    Cover(Box<Cover>),
    Let(Slot, Num),
    LetValue(Slot, Box<Value>),
    /// Works out the numbers of a call that stands in a declaration.
    Bind(CallId),
    Capture(Box<Captures>),
    /// Runs a rule.
    Run(CallId, Effects),
    Read(Option<Box<Text>>, Vec<Reading>),
    ReadLike(Box<ReadLike>),
    ReadMap(Box<ReadMap>),
    /// With the range of each number.
    ReadField(FieldId, Option<[Num; 2]>),
    ReadGrid(Box<ReadGrid>),
    Scenario(Box<Scenario>),
    Loop(Box<Loop>),
    If(Vec<Branch>),
    Line(Vec<Statement>),
}

impl Action {
    /// The blocks nested in this statement.
    pub fn blocks_mut(&mut self) -> Vec<&mut [Statement]> {
        use Action::*;
        match self {
            Scenario(scenario) => vec![&mut scenario.body],
            Loop(repeated) => vec![&mut repeated.body],
            If(branches) => branches
                .iter_mut()
                .map(|branch| &mut branch.body[..])
                .collect(),
            Line(body) => vec![body],
            Board(_) | Replace(..) | PlaceOne(..) | PlaceRun(..) | PlaceAt(..) | PlaceOn(..)
            | Portal(_) | Remove(_) | Wall(_) | Open(_) | Mark(..) | Unmark(..) | Legend(_)
            | Map(_) | Import(_) | Ask(_) | Count(_) | List(_) | Show(..) | Why(_)
            | PrintText(_) | PrintValue(_) | Say(..) | Expect(_) | Cover(_) | Let(..)
            | LetValue(..) | Bind(_) | Capture(_) | Set(_) | ReadField(..) | Run(..) | Read(..)
            | ReadLike(_) | ReadMap(_) | ReadGrid(_) => Vec::new(),
        }
    }

    /// The statements directly inside this statement's blocks.
    pub fn inner(&self) -> impl Iterator<Item = &Statement> {
        use Action::*;
        let (body, branches): (&[Statement], &[Branch]) = match self {
            Scenario(scenario) => (&scenario.body, &[]),
            Loop(repeated) => (&repeated.body, &[]),
            If(branches) => (&[], branches),
            Line(body) => (body, &[]),
            Board(_) | Replace(..) | PlaceOne(..) | PlaceRun(..) | PlaceAt(..) | PlaceOn(..)
            | Portal(_) | Remove(_) | Wall(_) | Open(_) | Mark(..) | Unmark(..) | Legend(_)
            | Map(_) | Import(_) | Ask(_) | Count(_) | List(_) | Show(..) | Why(_)
            | PrintText(_) | PrintValue(_) | Say(..) | Expect(_) | Cover(_) | Let(..)
            | LetValue(..) | Bind(_) | Capture(_) | Set(_) | ReadField(..) | Run(..) | Read(..)
            | ReadLike(_) | ReadMap(_) | ReadGrid(_) => (&[], &[]),
        };
        body.iter()
            .chain(branches.iter().flat_map(|branch| &branch.body))
    }

    /// Whether this statement is some form of `read`.
    pub fn is_read(&self) -> bool {
        matches!(
            self,
            Self::Read(..)
                | Self::ReadLike(_)
                | Self::ReadMap(_)
                | Self::ReadGrid(_)
                | Self::ReadField(..)
        )
    }

    /// Whether this statement takes from the input, not counting its blocks.
    pub fn takes_input(&self) -> bool {
        if let Self::Loop(repeated) = self {
            return matches!(repeated.repetition, Repetition::UntilInput { .. });
        }
        self.is_read()
    }

    /// Whether this statement, or one within it, can take from the input.
    pub fn reads(&self) -> bool {
        self.takes_input() || self.inner().any(|statement| statement.action.reads())
    }

    /// Whether this statement can store numbers in a field, not counting its blocks.
    pub fn may_set_fields(&self) -> bool {
        self.may_mark_zones() || matches!(self, Self::Set(_) | Self::ReadField(..) | Self::Run(..))
    }

    /// Whether this statement can add cells to a marked zone, not counting its blocks.
    pub fn may_mark_zones(&self) -> bool {
        use Action::*;
        match self {
            Mark(..) | Map(_) | ReadMap(_) | ReadGrid(_) | Import(_) => true,
            Run(_, effects) => effects.marks_zones,
            Board(_) | Replace(..) | PlaceOne(..) | PlaceRun(..) | PlaceAt(..) | PlaceOn(..)
            | Portal(_) | Remove(_) | Wall(_) | Open(_) | Unmark(..) | Legend(_) | Ask(_)
            | Count(_) | List(_) | Show(..) | Why(_) | PrintText(_) | PrintValue(_) | Say(..)
            | Expect(_) | Cover(_) | Let(..) | LetValue(..) | Bind(_) | Capture(_) | Set(_)
            | ReadField(..) | Read(..) | Scenario(_) | Loop(_) | ReadLike(_) | If(_) | Line(_) => {
                false
            }
        }
    }
}

/// What a rule's block may do, also through other rules.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effects {
    pub marks_zones: bool,
    /// Whether the block holds a board statement, a `map` or an `import`.
    pub makes_board: bool,
    pub compares_output: bool,
    /// Whether the block holds a statement that can pass or fail.
    pub has_verdict: bool,
    /// Whether the block holds a statement that prints.
    pub prints: bool,
}

impl Effects {
    /// The effects of some statements and of their blocks.
    pub fn of(statements: &[Statement]) -> Self {
        let mut effects = Self::default();
        let mut waiting: Vec<&Statement> = statements.iter().collect();
        while let Some(Statement { action, .. }) = waiting.pop() {
            effects.add(action);
            waiting.extend(action.inner());
        }
        effects
    }

    /// Adds the effects of a statement, not counting its blocks.
    pub fn add(&mut self, action: &Action) {
        self.marks_zones |= action.may_mark_zones();
        self.makes_board |= matches!(
            action,
            Action::Board(_) | Action::Map(_) | Action::Import(_)
        );
        self.has_verdict |= matches!(action, Action::Expect(_) | Action::Cover(_));
        self.prints |= matches!(
            action,
            Action::Ask(_)
                | Action::Count(_)
                | Action::List(_)
                | Action::Show(..)
                | Action::Why(_)
                | Action::PrintText(_)
                | Action::PrintValue(_)
        );
        if let Action::Expect(expectation) = action {
            self.compares_output |= matches!(**expectation, Expectation::Output(..));
        } else if let Action::Run(_, inner) = action {
            self.makes_board |= inner.makes_board;
            self.compares_output |= inner.compares_output;
            self.has_verdict |= inner.has_verdict;
            self.prints |= inner.prints;
        }
    }
}

#[derive(Debug)]
pub enum Reading {
    Number {
        slot: Slot,
        span: Span,
        range: Option<[Num; 2]>,
    },
    Kind {
        slot: Slot,
        span: Span,
        kinds: KindNames,
    },
}

#[derive(Debug)]
pub struct ReadLike {
    pub prompt: Option<Text>,
    pub readings: Vec<Reading>,
    pub form: Spanned<Vec<FormPart>>,
}

/// A part of the string after `like`.
#[derive(Debug)]
pub enum FormPart {
    Plain(String),
    /// An index into the readings.
    Value(usize),
}

#[derive(Debug)]
pub struct ReadMap {
    /// The characters that may occur.
    pub alphabet: Option<Spanned<Text>>,
    pub origin: Origin,
}

#[derive(Debug)]
pub struct ReadGrid {
    /// The characters that may occur.
    pub alphabet: Option<Spanned<Text>>,
    pub from: Option<Cell>,
    pub is_x_first: bool,
    pub at_most: Option<Cell>,
    pub origin: Origin,
}

/// An `if`, an `else if`, or an `else`, which has no condition.
#[derive(Debug)]
pub struct Branch {
    pub condition: Option<Condition>,
    pub body: Vec<Statement>,
}

#[derive(Debug)]
pub struct Scenario {
    pub name: Text,
    /// From `scenario` to its `}`.
    pub extent: Span,
    pub body: Vec<Statement>,
    /// The outer variables that the scenario sets. They are restored at its end.
    pub changes: Vec<Slot>,
}

#[derive(Debug)]
pub struct Loop {
    pub repetition: Repetition,
    pub variables: Vec<Spanned<Slot>>,
    pub body: Vec<Statement>,
}

/// How often a loop runs, and over what.
#[derive(Debug)]
pub enum Repetition {
    Repeat(Num),
    Numbers {
        first: Num,
        last: Num,
        step: Num,
    },
    Cells(Region),
    /// Until the input has these words. Without words, until the input ends.
    UntilInput {
        words: Option<Spanned<Text>>,
        at_most: Option<Num>,
    },
    UntilTrue {
        condition: Condition,
        at_most: Option<Num>,
    },
    /// Until an iteration leaves the board as it found it.
    UntilStable {
        at_most: Option<Num>,
    },
}

#[derive(Debug)]
pub struct Set {
    pub field: FieldId,
    pub on: Option<Region>,
    pub formula: Formula,
}

/// The statements that work out a definition's values where it is written. They are kept together,
/// so that a run can note which stored fields they read.
#[derive(Debug)]
pub struct Captures {
    /// The span of the definition's name.
    pub definition: Span,
    pub statements: Vec<Statement>,
}
