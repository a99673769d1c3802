//! What stands for a ground, a piece and a failed cell, on the board and in the key.

use std::collections::{BTreeMap, BTreeSet};

use super::canvas::{Anchor, Canvas, Colour, Element, Position};
use super::palette::{COVERED, FAILED, HEAT, INK, KINDS, PAPER, UNCOVERED, WALL};
use crate::diagnostic::{clip, grouped};
use crate::grid::{Facing, KindId};
use crate::view::BoardView;

/// In a smaller square there is no room for a letter, or for an outline.
pub const LEGIBLE: f32 = 12.0;

/// Sorts the values of cells into a few shades.
pub struct Shades {
    has_numbers: bool,
    pub highest: u64,
}

impl Shades {
    pub fn new(view: &BoardView) -> Self {
        Self { has_numbers: view.has_numbers(), highest: view.tiles().filter_map(|tile| tile.value).max().unwrap_or(0) }
    }

    fn values_a_shade(&self) -> u64 {
        self.highest.div_ceil(HEAT.len() as u64).max(1)
    }

    pub fn colour(&self, value: Option<u64>) -> Colour {
        let shade = |value: u64| ((value - 1) / self.values_a_shade()) as usize;
        match value {
            None => WALL,
            Some(0) => UNCOVERED,
            Some(_) if !self.has_numbers || self.highest == 1 => COVERED,
            Some(value) => HEAT[shade(value) * (HEAT.len() - 1) / shade(self.highest)],
        }
    }

    /// Each shade of open ground, with its meaning.
    pub fn key(&self) -> Vec<(Colour, String)> {
        if !self.has_numbers {
            return vec![(COVERED, "covered".into()), (UNCOVERED, "uncovered".into())];
        }
        let step = self.values_a_shade();
        let ranges = (0..self.highest.div_ceil(step)).map(|at| (at * step + 1, ((at + 1) * step).min(self.highest)));
        let label =
            |low, high| if low == high { grouped(low) } else { format!("{}–{}", grouped(low), grouped(high)) };
        [(0, 0)].into_iter().chain(ranges).map(|(low, high)| (self.colour(Some(low)), label(low, high))).collect()
    }
}

pub struct Badge {
    pub label: String,
    letter: String,
    colours: (Colour, Colour),
}

/// Gives each kind a letter of its own: its legend's if that is a capital, or else one from its name.
pub fn badges(view: &BoardView, can_write: &dyn Fn(&str) -> bool) -> BTreeMap<KindId, Badge> {
    let mut taken = BTreeSet::new();
    // A kind whose pieces all lie under others is not seen, so it needs no letter.
    let seen: BTreeSet<KindId> = view.tiles().filter_map(|tile| Some(tile.piece?.kind)).collect();
    let kinds = view.kinds.iter().filter(|(id, _)| seen.contains(id)).zip(KINDS.into_iter().cycle());
    let badges = kinds.map(|((&id, kind), colours)| {
        let name = Some(kind.name.as_str()).filter(|name| can_write(name));
        let own = name.into_iter().flat_map(|name| {
            [kind.character]
                .into_iter()
                .filter(|c| c.is_ascii_uppercase())
                .chain(name.chars().flat_map(char::to_uppercase))
        });
        let mut letters =
            own.filter(|c| c.is_alphanumeric()).map(String::from).chain((1u32..).map(|number| number.to_string()));
        let letter = letters.find(|letter| can_write(letter) && taken.insert(letter.clone())).unwrap_or_default();
        let label = name.map_or_else(|| format!("the kind of line {}", kind.line), |name| clip(name).into());
        (id, Badge { label, letter, colours })
    });
    badges.collect()
}

/// Fills a square of side `side` round `centre`.
pub fn piece(canvas: &mut Canvas, badge: &Badge, facing: Option<Facing>, centre: Position, side: f32) {
    let (fill, ink) = badge.colours;
    let radius = side * if facing.is_some() { 0.33 } else { 0.42 };
    if let Some(facing) = facing {
        let [_, south, east] = facing.step().map(f32::from);
        let [x, y] = [east, south].map(|part| part / south.hypot(east));
        let at = |ahead: f32, right: f32| {
            [centre[0] + side * (x * ahead - y * right), centre[1] + side * (y * ahead + x * right)]
        };
        canvas.add(INK, Element::Triangle([at(0.62, 0.0), at(0.18, 0.28), at(0.18, -0.28)]));
    }
    canvas.add(INK, Element::Disc { centre, radius });
    canvas.add(fill, Element::Disc { centre, radius: radius - (side / 10.0).min(1.0) });
    if side >= LEGIBLE {
        let size = radius * if badge.letter.chars().count() > 1 { 1.0 } else { 1.45 };
        canvas.text(ink, &badge.letter, centre, size, Anchor::Middle);
    }
}

/// Frames each square, given by its top left corner, and crosses out those that show nothing else.
pub fn failures(canvas: &mut Canvas, squares: &[(Position, bool)], side: f32) {
    if squares.is_empty() {
        return;
    }
    if side < LEGIBLE {
        // Dots on white, since a dark red patch would look like a wall to some.
        for (colour, inset) in [(PAPER, 0.0), (FAILED, 1.0)] {
            let boxes =
                squares.iter().map(|&([x, y], _)| [x + inset, y + inset, side - 2.0 * inset, side - 2.0 * inset]);
            canvas.add(colour, Element::Boxes(boxes.collect()));
        }
        return;
    }
    let (width, mut lines) = (side / 14.0, Vec::new());
    for &([x, y], is_bare) in squares {
        let corners = |inset: f32| {
            let (near, far) = (inset * side, (1.0 - inset) * side);
            [[x + near, y + near], [x + far, y + near], [x + far, y + far], [x + near, y + far]]
        };
        let ([a, b, c, d], [e, f, g, h]) = (corners(0.08), corners(0.32));
        lines.push(vec![a, b, c, d, a]);
        lines.extend([vec![e, g], vec![f, h]].into_iter().filter(|_| is_bare));
    }
    // The light edge keeps it visible on a wall.
    canvas.add(PAPER, Element::Lines { lines: lines.clone(), width: width * 1.8 });
    canvas.add(FAILED, Element::Lines { lines, width });
}
