//! Walks, their ways to move, and portals.

use super::expressions::{CallId, Cell, Num, Origin, Region, Shape};
use crate::lang::diagnostic::Span;
use crate::lang::syntax::ast::Spanned;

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

/// What decides where a way may stand, and with which others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaySort {
    Through,
    Avoiding,
    Moving,
    MovingFrom,
    Rising,
    Costing,
    Sliding,
    Jumping,
    Climbing,
    Standing,
    Opening,
    TakingPortals,
    WithoutPortals,
}

impl WaySort {
    pub fn words(self) -> &'static str {
        match self {
            Self::Through => "through",
            Self::Avoiding => "avoiding",
            Self::Moving | Self::MovingFrom => "moving",
            Self::Rising => "rising",
            Self::Costing => "costing",
            Self::Sliding => "sliding on",
            Self::Jumping => "jumping",
            Self::Climbing => "climbing",
            Self::Standing => "standing on",
            Self::Opening => "opening",
            Self::TakingPortals => "taking portals",
            Self::WithoutPortals => "without portals",
        }
    }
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
pub struct Portal {
    pub from: Region,
    pub to: Cell,
    pub origin: Origin,
}
