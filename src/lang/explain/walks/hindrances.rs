//! Puts in words what stops a walk.

use super::investigator::{Investigator, Story};
use crate::engine::grid::{Budgeted, Cell, Hindrance, Jump, ShortLeap};
use crate::lang::diagnostic::{Span, clip};
use crate::lang::explain::failures::quoted;

/// What stops a walk, as words that can follow "It is stopped by".
pub struct NamedHindrance {
    pub words: String,
    /// The cell that the walk cannot get to, or cannot enter.
    pub cell: Cell,
    /// If that cell is a door, a cell of its key that has not been found.
    pub key: Option<Cell>,
}

impl Investigator<'_, '_> {
    pub(super) fn name_hindrance(
        &mut self,
        story: &Story,
        hindrance: Hindrance,
    ) -> Budgeted<NamedHindrance> {
        let spans = &story.record.spans;
        let frame = self.frame;
        let at = |cell| frame.written(cell);
        let stretch = |from, to| format!("from {} to {}", at(from), at(to));
        let (words, cell) = match hindrance {
            Hindrance::Obstacle(cell) => return self.name_obstacle(story, cell),
            Hindrance::BlockedPortal(from, to) => {
                let mut named = self.name_obstacle(story, to)?;
                named.words += &format!(".\nThat is where the portal at {} lands", at(from));
                return Ok(named);
            }
            Hindrance::Gait(from, to, gait) => {
                let gait = quoted(self.sources, spans.gaits[gait]);
                (
                    format!("{gait}, which has no step {}", stretch(from, to)),
                    to,
                )
            }
            Hindrance::Slope(from, to, slope, rise) => {
                let slope = quoted(self.sources, spans.slopes[slope]);
                let change = match rise {
                    1.. => format!("rises by {rise}"),
                    0 => "is level".to_owned(),
                    _ => format!("falls by {}", -rise),
                };
                (
                    format!("{slope}: the step {} {change}", stretch(from, to)),
                    to,
                )
            }
            Hindrance::Slide(from, to) => {
                let passing = format!("it passes {}, but cannot stop there", at(from));
                (
                    format!("its own sliding: {passing} to step to {}", at(to)),
                    to,
                )
            }
            Hindrance::ForcedPortal(start, to) => {
                let portal = format!("the portal at {}", at(start));
                (
                    format!("{portal}, which takes it away before it gets to {}", at(to)),
                    to,
                )
            }
            Hindrance::UnusedPortal(from, to) => {
                let portal = format!("the portal {}", stretch(from, to));
                (
                    format!("`without portals`, since the way on is {portal}"),
                    to,
                )
            }
            Hindrance::OneWayPortal(landing, start) => {
                let portal = format!("the portal {}", stretch(start, landing));
                (format!("{portal}, which has no way back"), start)
            }
            Hindrance::Platform(platform) => {
                let words = format!(
                    "the platform at {}, which it cannot drop through",
                    at(platform)
                );
                (words, platform)
            }
            Hindrance::NoFloor(start) => (
                format!("gravity: it falls from {}, and finds no floor", at(start)),
                start,
            ),
            Hindrance::Gravity(from, to) => {
                let words = format!(
                    "gravity: it gets as near as {}, and even a far stronger jump would not do",
                    at(from)
                );
                (words, to)
            }
            Hindrance::Leap(leap) => {
                let words = format!(
                    "the leap {}, which falls short",
                    stretch(leap.from, leap.to)
                );
                (
                    format!("{words}.\nThe jump would have to be {}", lack(leap)),
                    leap.to,
                )
            }
        };
        Ok(NamedHindrance {
            words,
            cell,
            key: None,
        })
    }

    /// Why a cell may not be entered.
    pub(super) fn name_obstacle(&mut self, story: &Story, cell: Cell) -> Budgeted<NamedHindrance> {
        let spans = &story.record.spans;
        let at = self.frame.written(cell);
        let sources = self.sources;
        let name = |span: Span| quoted(sources, span);
        let named = |words, key| Ok(NamedHindrance { words, cell, key });
        for &(node, span) in &spans.avoided {
            if self.holds(node, cell)? {
                return named(format!("{} at {at}, which it avoids", name(span)), None);
            }
        }
        for &number in &story.stoppage.shut {
            let door = story.record.walk.doors[number];
            if self.holds(door.cells, cell)? {
                let missing = self.walker.region.except(door.key, story.stoppage.found);
                let key = self.first(missing)?;
                let fate = match key {
                    None => "has no cell",
                    Some(_) if door.needs_every_key => "is not all within reach",
                    Some(_) => "is out of reach",
                };
                let [door, key_name] = spans.doors[number].map(name);
                return named(
                    format!("the door {door} at {at}, whose key {key_name} {fate}"),
                    key,
                );
            }
        }
        let board = &mut *self.walker.board;
        let occupant = board.occupant(cell, self.walker.budget)?;
        let words = match (spans.through, occupant) {
            _ if board.is_wall(cell) => format!("the wall at {at}"),
            (Some(through), _) => format!("{at}, which is not {}", name(through)),
            (None, Some(piece)) if board.design(&piece).solid => {
                let kind = &self.program.kinds[board.design(&piece).kind as usize];
                format!("the solid {} at {at}", clip(&kind.name))
            }
            (None, _) => format!("a solid piece at {at}"),
        };
        named(words, None)
    }
}

/// How much higher or wider a jump would have to be for a leap.
fn lack(leap: ShortLeap) -> String {
    let option = |enough: &Jump| {
        let gain = match (
            enough.high - leap.jump.high,
            enough.across - leap.jump.across,
        ) {
            (higher, 0) => format!("{higher} higher"),
            (0, wider) => format!("{wider} wider"),
            (higher, wider) => format!("{higher} higher and {wider} wider"),
        };
        format!("{gain} ({} high {} across)", enough.high, enough.across)
    };
    let options: Vec<String> = leap.enough.iter().flatten().map(option).collect();
    options.join(", or ")
}
