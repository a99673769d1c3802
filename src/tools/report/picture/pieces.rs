//! What stands for a piece, on the board and in the key.

use std::collections::{BTreeMap, BTreeSet};

use super::canvas::{Anchor, Canvas, Colour, Element, LEGIBLE, Position};
use super::palette::{FOUND, INK, KINDS, PAPER};
use crate::engine::grid::{Facing, KindId};
use crate::lang::diagnostic::clip;
use crate::lang::view::{BoardView, KindView, PieceView};

pub struct Badge {
    pub label: String,
    /// The badge's letters: for pieces with these characters, and for any other.
    own_letters: BTreeSet<char>,
    letter: String,
    colours: (Colour, Colour),
}

/// How one piece differs from the others of its kind.
#[derive(Clone, Copy, Default)]
pub struct Look {
    pub facing: Option<Facing>,
    pub character: Option<char>,
    pub is_found: bool,
}

impl From<PieceView> for Look {
    fn from(piece: PieceView) -> Self {
        Self {
            facing: piece.facing,
            character: Some(piece.character),
            is_found: piece.is_found,
        }
    }
}

pub fn label(kind: &KindView, can_write: &dyn Fn(&str) -> bool) -> String {
    if can_write(&kind.name) {
        clip(&kind.name).into()
    } else {
        format!("the kind of line {}", kind.line)
    }
}

/// Gives each kind that is seen a letter of its own: its legend's character, or else one from its
/// name.
pub fn badges(view: &BoardView, can_write: &dyn Fn(&str) -> bool) -> BTreeMap<KindId, Badge> {
    let is_legible =
        |mark: char| !mark.is_whitespace() && !mark.is_control() && can_write(&mark.to_string());
    let mut seen = BTreeMap::<KindId, BTreeSet<char>>::new();
    for piece in view.tiles().filter_map(|tile| tile.piece) {
        let has_legend = view.kinds[&piece.kind].character.is_some();
        seen.entry(piece.kind)
            .or_default()
            .extend(has_legend.then_some(piece.character));
    }
    seen.values_mut()
        .for_each(|marks| marks.retain(|&mark| is_legible(mark)));
    let mut taken: BTreeSet<String> = seen.values().flatten().map(char::to_string).collect();
    let badges =
        seen.into_iter()
            .zip(KINDS.into_iter().cycle())
            .map(|((id, own_letters), colours)| {
                let kind = &view.kinds[&id];
                let of_name = kind
                    .name
                    .chars()
                    .flat_map(char::to_uppercase)
                    .filter(|&c| c.is_alphanumeric() && is_legible(c));
                let mut letters = of_name
                    .map(String::from)
                    .chain((1u32..).map(|number| number.to_string()));
                let given = kind
                    .character
                    .filter(|mark| own_letters.contains(mark))
                    .or(own_letters.first().copied());
                let letter = given
                    .map(String::from)
                    .or_else(|| letters.find(|letter| taken.insert(letter.clone())));
                (
                    id,
                    Badge {
                        label: label(kind, can_write),
                        own_letters,
                        letter: letter.unwrap_or_default(),
                        colours,
                    },
                )
            });
    badges.collect()
}

impl Badge {
    fn write_letter(&self, canvas: &mut Canvas, look: Look, centre: Position, size: f32) {
        let own = look
            .character
            .filter(|mark| self.own_letters.contains(mark));
        let letter = own.map_or_else(|| self.letter.clone(), String::from);
        let size = size * if letter.chars().count() > 1 { 0.7 } else { 1.0 };
        canvas.text(self.colours.1, letter, centre, size, Anchor::Middle);
    }

    /// A piece of one cell is a disc, which fills a square of side `side` round `centre`.
    pub fn draw_disc(&self, canvas: &mut Canvas, look: Look, centre: Position, side: f32) {
        let radius = side
            * if look.facing.is_some() {
                0.33
            } else if look.is_found {
                0.36
            } else {
                0.42
            };
        if look.is_found {
            found_ring(canvas, centre, radius, side);
        }
        if let Some(facing) = look.facing {
            tip(
                canvas,
                facing,
                centre,
                [0.18 * side, 0.62 * side],
                0.28 * side,
            );
        }
        canvas.add(INK, Element::Disc { centre, radius });
        canvas.add(
            self.colours.0,
            Element::Disc {
                centre,
                radius: radius - (side / 10.0).min(1.0),
            },
        );
        if side >= LEGIBLE {
            self.write_letter(canvas, look, centre, 1.45 * radius);
        }
    }

    /// A piece of several cells is a box, a little smaller than they are so that their ground shows
    /// round it.
    pub fn draw_block(
        &self,
        canvas: &mut Canvas,
        look: Look,
        [left, top, width, height]: [f32; 4],
        side: f32,
    ) {
        let mut fill = |colour, inset: f32| {
            canvas.add(
                colour,
                Element::Boxes(vec![[
                    left + inset,
                    top + inset,
                    width - 2.0 * inset + 1.0,
                    height - 2.0 * inset + 1.0,
                ]]),
            );
        };
        let gap = (side * 0.22).round().max(1.0);
        if look.is_found {
            fill(FOUND, gap - (side * 0.15).round().max(1.0));
            fill(PAPER, gap - f32::from(side >= LEGIBLE));
        }
        fill(INK, gap);
        fill(self.colours.0, gap + 1.0);
        let centre = [left + width / 2.0 + 0.5, top + height / 2.0 + 0.5];
        let narrowest = width.min(height);
        if let Some(facing) = look.facing {
            let [across, down] = direction(facing).map(f32::abs);
            let edge = ((width / 2.0 - gap) / across).min((height / 2.0 - gap) / down);
            tip(
                canvas,
                facing,
                centre,
                [edge - 1.0, edge + 0.35 * side],
                0.28 * side,
            );
        }
        if narrowest >= LEGIBLE {
            self.write_letter(canvas, look, centre, (0.5 * narrowest).min(28.0));
        }
    }
}

/// A double ring, so that it is told by its form as well as by its colour.
pub fn found_ring(canvas: &mut Canvas, centre: Position, radius: f32, side: f32) {
    canvas.add(
        FOUND,
        Element::Disc {
            centre,
            radius: radius + (0.17 * side).max(2.0),
        },
    );
    canvas.add(
        PAPER,
        Element::Disc {
            centre,
            radius: radius + (0.05 * side).max(0.6),
        },
    );
}

fn direction(facing: Facing) -> Position {
    let (down, across) = f32::from(facing.degrees()).to_radians().sin_cos();
    [across, down]
}

/// A triangle whose base and point lie so far ahead of `centre`.
fn tip(
    canvas: &mut Canvas,
    facing: Facing,
    centre: Position,
    [base, point]: [f32; 2],
    half_width: f32,
) {
    let [x, y] = direction(facing);
    let at = |ahead: f32, right: f32| {
        [
            centre[0] + x * ahead - y * right,
            centre[1] + y * ahead + x * right,
        ]
    };
    canvas.add(
        INK,
        Element::Triangle([at(point, 0.0), at(base, half_width), at(base, -half_width)]),
    );
}
