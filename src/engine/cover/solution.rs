//! How the search for a job ended.

use super::model::Addition;
use crate::engine::grid::Area;
use crate::engine::solve::Loss;

pub struct Solution {
    /// The new pieces, in reading order.
    pub additions: Vec<Addition>,
    /// The cost, or the number of targets missed. For `pack`, the number of entries left unused.
    pub loss: Loss,
    /// A lower bound on the loss of every layout.
    pub bound: Loss,
    /// How many cells of new pieces lie outside the preferred region, and whether it is proven that
    /// no best layout has fewer.
    pub off_preferred: Option<(u64, bool)>,
}

/// The proven reason why a job has no layout.
pub enum Obstacle {
    /// No piece can stand anywhere that is allowed, so these targets are out of reach.
    NoSite(Vec<Area>),
    /// These targets could not be done even with a piece on every site.
    OutOfReach(Vec<Area>),
    /// No one network can hold these old pieces or serve these targets, along with the rest.
    Unlinkable {
        targets: Vec<Area>,
        old_pieces: Vec<Area>,
    },
    /// Each target can be done, but not all at once.
    Crowded,
}

pub enum Finding {
    Found(Solution),
    Impossible(Obstacle),
    /// There is neither a layout nor a proof that none exists.
    Unknown,
}

impl Obstacle {
    /// The targets and old pieces that the obstacle names.
    pub fn areas(self) -> Vec<Area> {
        match self {
            Self::OutOfReach(targets) | Self::NoSite(targets) => targets,
            Self::Unlinkable {
                targets,
                old_pieces,
            } => [targets, old_pieces].concat(),
            Self::Crowded => Vec::new(),
        }
    }
}
