//! Gathers the pieces and the zones of a blueprint's board.

use std::collections::{BTreeMap, HashSet};

use super::entities;
use super::laid::Laid;
use super::poles::Pole;
use super::taken::{Rectangle, Square};
use crate::engine::grid::{Area, Cell, Cells};
use crate::lang::import::{
    Adjustment, Allowance, Fault, ImportedBoard, Legend, Marking, Meaning, Piece, Pieces,
};

/// The board is this many cells larger on each side, which leaves room for poles round the edge.
const MARGIN: u32 = 2;
const CONSUMERS: [&str; 3] = ["Machine", "Beacon", "Roboport"];
const OBSTACLE: Piece = Piece::OfPack {
    kind: "Obstacle",
    adjustment: Adjustment::None,
};

/// What an entity has become on the board.
#[derive(Default)]
pub struct Presence {
    /// The corners of the pieces that stand for the entity. It is removed once they all are.
    pub corners: Vec<Square>,
    /// The cells that no new piece may take while the entity stays.
    pub squares: Vec<Square>,
}

/// The board, while its entities are added.
pub struct Plan {
    pub bounds: Rectangle,
    markings: BTreeMap<Marking, Vec<Area>>,
    pieces: BTreeMap<(Piece, [u32; 2]), Vec<Cell>>,
    /// The cells of all footprints.
    standing: HashSet<Square>,
    /// The cells that have become pieces by being touched.
    touched: HashSet<Square>,
}

impl Plan {
    /// `inside` is the box round the blueprint, and `standing` has the cells of all footprints.
    pub fn new(inside: Rectangle, standing: HashSet<Square>) -> Self {
        let mut plan = Self {
            bounds: Rectangle {
                corner: inside.corner.map(|at| at - i64::from(MARGIN)),
                size: inside.size.map(|side| side + 2 * MARGIN),
            },
            markings: BTreeMap::new(),
            pieces: BTreeMap::new(),
            standing,
            touched: HashSet::new(),
        };
        plan.mark(Marking::OfPack("inside"), inside);
        plan
    }

    /// `rectangle` must lie on the board.
    pub fn area(&self, rectangle: Rectangle) -> Area {
        let [x, y] = [0, 1].map(|axis| (rectangle.corner[axis] - self.bounds.corner[axis]) as u32);
        let [width, height] = rectangle.size;
        Area::at([0, y, x], [1, height, width])
    }

    /// Those of the squares that lie on the board.
    pub fn cells(
        &self,
        squares: impl Iterator<Item = Square>,
        allowance: &Allowance,
    ) -> Result<Cells, Fault> {
        let Rectangle { corner, size } = self.bounds;
        let is_on_board = |square: &Square| {
            (0..2).all(|axis| {
                (corner[axis]..corner[axis] + i64::from(size[axis])).contains(&square[axis])
            })
        };
        let area = |square| self.area(Rectangle::single(square));
        Ok(Cells::union(
            squares.filter(is_on_board).map(area),
            allowance.budget,
        )?)
    }

    pub fn is_occupied(&self, square: Square) -> bool {
        self.standing.contains(&square) || self.touched.contains(&square)
    }

    pub fn mark(&mut self, marking: Marking, rectangle: Rectangle) {
        let area = self.area(rectangle);
        self.markings.entry(marking).or_default().push(area);
    }

    /// Places a piece, or builds a wall if there is none.
    fn put(&mut self, piece: Option<Piece>, footprint: Rectangle) {
        let Some(piece) = piece else {
            return self.mark(Marking::Walls, footprint);
        };
        let corner = self.area(footprint).low;
        self.pieces
            .entry((piece, footprint.size))
            .or_default()
            .push(corner);
    }

    pub fn add(&mut self, laid: &Laid, legends: &[Legend]) -> Presence {
        let Laid { entity, taken, .. } = laid;
        let legend = laid.given.main.map(|index| &legends[index]);
        let kind = entities::building(&entity.name).map_or("Obstacle", |building| building.kind);
        let is_wall = legend.is_some_and(|legend| legend.meaning == Meaning::Wall);
        let adjustment = Pole::of(entity).map_or(Adjustment::None, Pole::adjustment);
        let own = laid
            .given
            .main
            .map_or(Piece::OfPack { kind, adjustment }, Piece::Legend);
        let piece_or_wall = |piece| (!is_wall).then_some(piece);

        let mut zones: Vec<Marking> = laid
            .given
            .zones
            .iter()
            .copied()
            .map(Marking::Zone)
            .collect();
        if is_consumer(kind) || legend.is_some_and(|legend| is_consumer(legend.kind.name)) {
            zones.push(Marking::OfPack("consumers"));
        }
        if laid.is_wired {
            zones.push(Marking::OfPack("wired"));
        }
        let marked = match taken.footprint {
            Some(footprint) => vec![footprint],
            None => taken
                .touched
                .iter()
                .copied()
                .map(Rectangle::single)
                .collect(),
        };
        for zone in zones {
            for &rectangle in &marked {
                self.mark(zone, rectangle);
            }
        }

        let mut presence = Presence::default();
        if !taken.is_elevated {
            let free = taken
                .touched
                .iter()
                .filter(|square| !self.standing.contains(*square));
            presence.squares.extend(free);
        }
        // Each cell of a pole that had lost its footprint would reach as far as the whole pole.
        let is_split = taken.footprint.is_none() && !laid.is_pole;
        let filler = if is_split { own } else { OBSTACLE };
        for &square in &presence.squares {
            if self.touched.insert(square) {
                self.put(piece_or_wall(filler), Rectangle::single(square));
            }
        }
        if let Some(footprint) = taken.footprint {
            self.put(piece_or_wall(own), footprint);
            presence.corners.push(footprint.corner);
            presence.squares.extend(footprint.squares());
        } else {
            presence.corners.clone_from(&presence.squares);
        }
        if is_wall {
            presence.corners.clear();
        }
        presence
    }

    pub fn finish(self, allowance: &Allowance) -> Result<ImportedBoard, Fault> {
        let [x, y] = self.bounds.corner;
        let mut board = ImportedBoard {
            lowest: [0, y, x],
            size: self.area(self.bounds).end,
            ..ImportedBoard::default()
        };
        for (marking, areas) in self.markings {
            board
                .markings
                .push((marking, Cells::union(areas, allowance.budget)?));
        }
        for ((piece, size), cells) in self.pieces {
            board.pieces.push(Pieces {
                size: Some(size),
                ..Pieces::new(piece, cells)
            });
        }
        Ok(board)
    }
}

fn is_consumer(kind: &str) -> bool {
    CONSUMERS
        .iter()
        .any(|consumer| consumer.eq_ignore_ascii_case(kind))
}
