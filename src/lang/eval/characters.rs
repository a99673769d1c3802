//! What each character draws in a map, for a tool that writes maps.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::machine::Machine;
use super::stmt::lone_character;
use crate::engine::grid::Facing;
use crate::lang::lower::program::{KindId, Meaning, ZoneId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drawn {
    Wall,
    Open,
    Zone(ZoneId),
    Piece {
        kind: KindId,
        facing: Facing,
        /// Whether the legend has a `reaching`.
        has_own_shape: bool,
    },
    /// Anything else, such as several things at once.
    Other,
}

impl Drawn {
    /// A piece with its kind's own shape.
    pub fn piece(kind: KindId, facing: Facing) -> Self {
        Self::Piece {
            kind,
            facing,
            has_own_shape: false,
        }
    }
}

impl Machine<'_> {
    /// Every character that has a meaning, as the legends stand now.
    pub(super) fn map_characters(&self) -> Vec<(char, Drawn)> {
        let mut characters =
            BTreeMap::from([('#', Drawn::Wall), ('.', Drawn::Open), ('*', Drawn::Open)]);
        for (matcher, meanings) in self.whole_legends() {
            if let Some(character) = lone_character(matcher) {
                characters.insert(character, self.drawn_by(meanings));
            }
        }
        characters.into_iter().collect()
    }

    fn drawn_by(&self, meanings: &[Arc<Meaning>]) -> Drawn {
        let [meaning] = meanings else {
            return Drawn::Other;
        };
        match &**meaning {
            Meaning::Wall => Drawn::Wall,
            Meaning::Open => Drawn::Open,
            Meaning::Portal(_) => Drawn::Other,
            Meaning::Zone(zone) => Drawn::Zone(*zone),
            Meaning::Field(_) => Drawn::Other,
            Meaning::Piece(stance) => match self.fixed_facing(&stance.facing) {
                Some(facing) => Drawn::Piece {
                    kind: self.kind(stance.kind),
                    facing,
                    has_own_shape: stance.reaching.is_some(),
                },
                None => Drawn::Other,
            },
        }
    }
}
