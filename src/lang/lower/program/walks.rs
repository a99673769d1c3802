//! The sorts of ways to move, and the `portal` statement.

use super::expressions::{Cell, Region};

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
pub struct Portal {
    pub from: Region,
    pub to: Cell,
}
