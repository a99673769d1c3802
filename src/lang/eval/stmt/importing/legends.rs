//! The legends that are in force, as an `import` uses them.

use std::collections::HashSet;

use crate::lang::eval::{Flow, Machine};
use crate::lang::import::Matcher;
use crate::lang::lower::program::{self, Meaning, Text};

/// What handing one legend to a reader costs, and each byte of its name.
const LEGEND_WORK: u64 = 300;
const NAME_BYTE_WORK: u64 = 8;
/// A legend that matches by something else is charged as if its name had this length.
const UNNAMED_LENGTH: usize = 100;
const PORTAL_GROUP: u32 = u32::MAX;

/// Of the legends of one group that match a thing, only the last counts.
pub(super) fn group_of(meaning: &Meaning) -> Option<u32> {
    match meaning {
        Meaning::Field(legend) => Some(legend.field),
        Meaning::Portal(_) => Some(PORTAL_GROUP),
        Meaning::Wall | Meaning::Open | Meaning::Zone(_) | Meaning::Piece(_) => None,
    }
}

impl<'a> Machine<'a> {
    /// Works out the strings and numbers of what a legend matches.
    pub fn matcher(&mut self, matcher: &program::Matcher) -> Flow<Matcher> {
        Ok(match matcher {
            program::Matcher::Name(name) => Matcher::Name(self.text(name)?),
            program::Matcher::Property { name, value } => Matcher::Property {
                name: self.text(name)?,
                value: self.optional_text(value.as_ref())?,
            },
            program::Matcher::Tiles { first, last, of } => {
                let (first, last) = (self.number(*first)?, self.number(*last)?);
                Matcher::Tiles {
                    ids: first.min(last)..=first.max(last),
                    of: self.optional_text(of.as_ref())?,
                }
            }
            program::Matcher::Collision => Matcher::Collision,
            program::Matcher::TargetOf(name) => Matcher::TargetOf(self.text(name)?),
        })
    }

    fn optional_text(&mut self, text: Option<&Text>) -> Flow<Option<String>> {
        text.map(|text| self.text(text)).transpose()
    }

    /// For each matcher, its zones, the latest of each group, and the latest of its other meanings.
    /// The oldest comes first.
    pub(super) fn live_legends(&mut self) -> Flow<Vec<(Matcher, &'a Meaning)>> {
        let work = |(matcher, _): (&Matcher, _)| {
            LEGEND_WORK + NAME_BYTE_WORK * matcher.name().map_or(UNNAMED_LENGTH, str::len) as u64
        };
        self.charge(self.legends().map(work).sum())?;
        let mut seen = HashSet::new();
        let mut live = Vec::new();
        for (matcher, meaning) in self.legends().rev() {
            let zone = if let Meaning::Zone(zone) = *meaning {
                Some(zone)
            } else {
                None
            };
            if seen.insert((matcher, zone, group_of(meaning))) {
                live.push((matcher.clone(), meaning));
            }
        }
        live.reverse();
        Ok(live)
    }
}
