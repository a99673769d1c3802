//! Declarations, and the parts of the statements that make a board and change it.

use std::{collections::BTreeMap, ops::Range, path::PathBuf, sync::Arc};

use super::{expressions::*, levels::*};
use crate::lang::diagnostic::Span;
use crate::lang::import::GridLayout;

#[derive(Debug)]
pub struct Board {
    pub size: Cell,
    pub from: Option<Cell>,
    /// Each number of the lowest cell, if there is no `from`.
    pub counts_from: i64,
    pub is_x_first: bool,
}

/// The length of the longest wire that a kind takes.
#[derive(Clone, Copy, Debug)]
pub enum Links {
    Whole(Num),
    /// A length that is written as a decimal. It is held as (2 × length)², rounded down.
    Squared(u128),
}

#[derive(Debug)]
pub struct Kind {
    pub name: String,
    pub span: Span,
    pub shape: Option<Shape>,
    pub solid: bool,
    pub stacks: bool,
    pub mounted: bool,
    pub cost: Num,
    pub links: Option<Links>,
    /// The rows and columns of its footprint, facing east.
    pub size: [Num; 2],
}

/// The kinds that can be named at one point of a scene, by `name_key`.
pub type KindNames = Arc<BTreeMap<String, KindId>>;

#[derive(Debug)]
pub struct Zone {
    pub name: String,
    pub span: Span,
    /// `None` for a marked zone.
    pub region: Option<Region>,
    pub depth: usize,
    /// Whether the user's own text declares or names it, and not only a pack.
    pub is_mentioned: bool,
    /// The last `mark` statement for it.
    pub last_mark: Option<Span>,
    /// Whether a loop or a rule marks it, which can then happen after any use.
    pub is_marked_repeatedly: bool,
}

impl Zone {
    /// Whether a `mark` statement may fill it after a use at this place.
    pub fn is_marked_after(&self, used: Span) -> bool {
        let is_later = |mark: Span| mark.source != used.source || mark.end >= used.end;
        self.is_marked_repeatedly || self.last_mark.is_some_and(is_later)
    }
}

/// Small, since a generated scene may be millions of these.
#[derive(Debug)]
pub struct Placing {
    pub kind: KindId,
    pub numbers: [i32; 3],
    pub has_third: bool,
    /// Eighth turns clockwise from north.
    pub facing: u8,
    /// Where the cell starts and ends, in bytes from the start of the statement.
    pub cell: [u8; 2],
}

/// What is placed.
#[derive(Debug)]
pub struct Stance {
    pub kind: KindRef,
    pub facing: Heading,
    pub reaching: Option<Shape>,
}

#[derive(Debug)]
pub enum Meaning {
    Wall,
    Open,
    Zone(ZoneId),
    Field(FieldLegend),
    Piece(Stance),
    /// `None` is `no portal`.
    Portal(Option<Box<PortalLegend>>),
}

/// The number that a legend stores in a field.
#[derive(Clone, Copy, Debug)]
pub struct FieldLegend {
    pub field: FieldId,
    pub number: Num,
    /// What is added to the number: the place of the legend's character in its range.
    pub offset: u32,
    pub span: Span,
}

impl Meaning {
    /// Whether this says what a cell holds. A legend has at most one such meaning.
    pub fn fills_cell(&self) -> bool {
        matches!(self, Self::Wall | Self::Open | Self::Piece(_))
    }
}

#[derive(Debug)]
pub struct Legend {
    pub matcher: Matcher,
    /// The meaning that fills the cell, if there is one, and then the others. The legends of a
    /// range of characters share them.
    pub meanings: Vec<Arc<Meaning>>,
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
    pub each: Option<Pattern>,
    pub grid: Option<GridLayout>,
    pub level: Option<LevelChoice>,
    pub part: Option<WorldPart>,
    /// Of the file's name in the statement.
    pub span: Span,
    pub origin: Origin,
    pub kinds: KindNames,
    /// One for each pack that a reader fills, if the scene has all the names that it needs.
    pub packs: Vec<PackNames>,
}

/// What the names that a pack's reader fills mean at one point of a scene.
#[derive(Debug)]
pub struct PackNames {
    pub pack: &'static str,
    pub kinds: BTreeMap<&'static str, KindId>,
    pub zones: BTreeMap<&'static str, ZoneId>,
}

/// An index into `Program::legends`.
pub type LegendId = u32;
/// An index into `Program::wordings`.
pub type WordingId = u32;
