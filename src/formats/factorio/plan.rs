//! Gathers the pieces and the zones of a blueprint's board.

use std::collections::{BTreeMap, HashSet};

use super::blueprint::{Contents, Entity};
use super::entities::{self, Body};
use crate::engine::grid::{Area, Cell, Cells};
use crate::lang::import::{
    Adjustment, Allowance, Fault, ImportedBoard, Legend, Marking, Meaning, Piece, Pieces,
};

/// The board is so many cells larger on each side, which leaves room for poles round the edge.
const MARGIN: i64 = 2;
const CONSUMERS: [&str; 3] = ["Machine", "Beacon", "Roboport"];

/// An x and a y.
pub type Square = [i64; 2];

/// What the legends say of one name.
#[derive(Clone, Default)]
pub struct Given {
    pub zones: Vec<usize>,
    pub main: Option<usize>,
}

/// What an entity takes on the board.
#[derive(Default)]
pub struct Taken {
    /// The lowest corner and the size of its own piece.
    pub footprint: Option<(Square, [u32; 2])>,
    /// Cells that it only touches. Each becomes a piece, unless another entity stands there.
    pub touched: Vec<Square>,
    pub is_elevated: bool,
}

pub fn squares(([x, y], [width, height]): (Square, [u32; 2])) -> impl Iterator<Item = Square> {
    (y..y + i64::from(height)).flat_map(move |y| (x..x + i64::from(width)).map(move |x| [x, y]))
}

/// The board, while its entities are added.
pub struct Plan {
    lowest: Square,
    size: Cell,
    markings: BTreeMap<Marking, Vec<Area>>,
    pieces: BTreeMap<(Piece, [u32; 2]), Vec<Cell>>,
    /// The cells of footprints, and those that have become pieces by being touched.
    pub standing: HashSet<Square>,
    touched: HashSet<Square>,
}

impl Plan {
    pub fn round(contents: &Contents, taken: &[Taken], offset: [f64; 2]) -> Result<Self, Fault> {
        let of_entities = taken.iter().flat_map(|taken| {
            taken
                .footprint
                .into_iter()
                .flat_map(squares)
                .chain(taken.touched.iter().copied())
        });
        let all = of_entities.chain(
            contents
                .tiles
                .iter()
                .map(|tile| tile.map(|at| at.floor() as i64)),
        );
        let widen = |[low, high]: [Square; 2], [other, _]: [Square; 2]| {
            [
                [0, 1].map(|axis| low[axis].min(other[axis])),
                [0, 1].map(|axis| high[axis].max(other[axis])),
            ]
        };
        let anywhere = || {
            contents.entities.first().map(|entity| {
                [[entity.position.x - offset[0], entity.position.y - offset[1]]
                    .map(|at| at.floor() as i64); 2]
            })
        };
        let [low, high] = all
            .map(|square| [square; 2])
            .reduce(widen)
            .or_else(anywhere)
            .ok_or_else(|| Fault::new("this blueprint is empty"))?;
        let [width, height] = [0, 1].map(|axis| (high[axis] - low[axis] + 1) as u32);
        let (size, markings, pieces, standing, touched) = Default::default();
        let mut plan = Self {
            lowest: low.map(|at| at - MARGIN),
            size,
            markings,
            pieces,
            standing,
            touched,
        };
        plan.size = [1, height + 2 * MARGIN as u32, width + 2 * MARGIN as u32];
        plan.mark(Marking::OfPack("inside"), (low, [width, height]));
        Ok(plan)
    }

    pub fn area(&self, ([x, y], [width, height]): (Square, [u32; 2])) -> Area {
        Area::at(
            [0, (y - self.lowest[1]) as u32, (x - self.lowest[0]) as u32],
            [1, height, width],
        )
    }

    fn mark(&mut self, marking: Marking, footprint: (Square, [u32; 2])) {
        let area = self.area(footprint);
        self.markings.entry(marking).or_default().push(area);
    }

    fn place(&mut self, piece: Piece, footprint: (Square, [u32; 2])) {
        let corner = self.area(footprint).low;
        self.pieces
            .entry((piece, footprint.1))
            .or_default()
            .push(corner);
    }

    /// Gives the corners of the pieces that stand for the entity.
    pub fn add(
        &mut self,
        entity: &Entity,
        is_before_2: bool,
        taken: &Taken,
        given: &Given,
        is_wired: bool,
        legends: &[Legend],
    ) -> Vec<Square> {
        let touched = taken.touched.iter().map(|&square| (square, [1; 2]));
        for footprint in taken
            .footprint
            .into_iter()
            .chain(touched.clone().filter(|_| taken.footprint.is_none()))
        {
            given
                .zones
                .iter()
                .for_each(|&zone| self.mark(Marking::Zone(zone), footprint));
        }
        let kind = match entities::body(&entity.name, is_before_2) {
            Some(Body::Piece { kind, .. }) => *kind,
            _ => "Obstacle",
        };
        let is_wall = given
            .main
            .is_some_and(|index| legends[index].meaning == Meaning::Wall);
        let put = |plan: &mut Self, piece, footprint| {
            if is_wall {
                plan.mark(Marking::Walls, footprint)
            } else {
                plan.place(piece, footprint)
            }
        };
        let plain = |kind| Piece::OfPack {
            kind,
            adjustment: Adjustment::None,
        };
        let mut corners = Vec::new();
        for footprint in touched.filter(|_| !taken.is_elevated) {
            if !self.standing.contains(&footprint.0) {
                corners.push(footprint.0);
                if self.touched.insert(footprint.0) {
                    put(
                        self,
                        given
                            .main
                            .filter(|_| taken.footprint.is_none())
                            .map_or(plain("Obstacle"), Piece::Legend),
                        footprint,
                    );
                }
            }
        }
        if let Some(footprint) = taken.footprint {
            put(
                self,
                given.main.map_or(
                    Piece::OfPack {
                        kind,
                        adjustment: quality_bonus(entity.quality_level()),
                    },
                    Piece::Legend,
                ),
                footprint,
            );
            let is_consumer = |kind: &str| {
                CONSUMERS
                    .iter()
                    .any(|consumer| consumer.eq_ignore_ascii_case(kind))
            };
            if is_consumer(kind)
                || given
                    .main
                    .is_some_and(|index| is_consumer(legends[index].kind.name))
            {
                self.mark(Marking::OfPack("consumers"), footprint);
            }
            if is_wired {
                self.mark(Marking::OfPack("wired"), footprint);
            }
            corners = vec![footprint.0];
        }
        if is_wall { Vec::new() } else { corners }
    }

    pub fn finish(self, allowance: &Allowance) -> Result<ImportedBoard, Fault> {
        let united = |(marking, areas): (Marking, Vec<Area>)| {
            Ok((marking, Cells::union(areas, allowance.budget)?))
        };
        let pieces = |((piece, size), cells)| Pieces {
            size: Some(size),
            ..Pieces::new(piece, cells)
        };
        Ok(ImportedBoard {
            lowest: [0, self.lowest[1], self.lowest[0]],
            size: self.size,
            markings: self
                .markings
                .into_iter()
                .map(united)
                .collect::<Result<_, Fault>>()?,
            pieces: self.pieces.into_iter().map(pieces).collect(),
            ..ImportedBoard::default()
        })
    }
}

/// Each level of a pole's quality adds one cell to its reach, and two to its wires.
fn quality_bonus(level: u8) -> Adjustment {
    match level {
        0 => Adjustment::None,
        _ => Adjustment::Longer {
            reach: level,
            wires: 2 * level,
        },
    }
}
