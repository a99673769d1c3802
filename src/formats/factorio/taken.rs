//! Works out which cells each entity takes.

use std::collections::{HashMap, HashSet};

use super::blueprint::{Contents, Entity};
use super::entities::{self, Body, Building, CollisionBox, Point, touched_cells};
use crate::lang::diagnostic::clip;
use crate::lang::import::{Fault, Legend, Meaning};

/// The x and y of a cell.
pub type Square = [i64; 2];

#[derive(Clone, Copy)]
pub struct Rectangle {
    /// The lowest x and y.
    pub corner: Square,
    /// The width and height.
    pub size: [u32; 2],
}

impl Rectangle {
    pub fn single(corner: Square) -> Self {
        Self {
            corner,
            size: [1; 2],
        }
    }

    fn centred(centre: Point, size: [u32; 2]) -> Self {
        let low = |axis: usize| (centre[axis] - f64::from(size[axis]) / 2.0 + 0.5).floor() as i64;
        Self {
            corner: [low(0), low(1)],
            size,
        }
    }

    /// The smallest rectangle that holds all the squares, if there are any.
    pub fn round(squares: impl Iterator<Item = Square>) -> Option<Self> {
        let widen = |[low, high]: [Square; 2], [other, _]: [Square; 2]| {
            let low = [0, 1].map(|axis| low[axis].min(other[axis]));
            [low, [0, 1].map(|axis| high[axis].max(other[axis]))]
        };
        let [corner, high] = squares.map(|square| [square; 2]).reduce(widen)?;
        let size = [0, 1].map(|axis| (high[axis] - corner[axis] + 1) as u32);
        Some(Self { corner, size })
    }

    pub fn squares(self) -> impl Iterator<Item = Square> {
        let [left, top] = self.corner;
        let [width, height] = self.size.map(i64::from);
        (top..top + height).flat_map(move |y| (left..left + width).map(move |x| [x, y]))
    }

    pub fn cell_count(self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }
}

/// What an entity takes on the board.
#[derive(Default)]
pub struct Taken {
    /// The cells of the entity's own piece.
    pub footprint: Option<Rectangle>,
    /// Cells that the entity only touches. Each becomes a piece, unless another entity stands
    /// there.
    pub touched: Vec<Square>,
    pub is_elevated: bool,
}

impl Taken {
    pub fn squares(&self) -> impl Iterator<Item = Square> {
        let own = self.footprint.into_iter().flat_map(Rectangle::squares);
        own.chain(self.touched.iter().copied())
    }
}

pub fn square_at(point: Point) -> Square {
    point.map(|at| at.floor() as i64)
}

/// The width and height of something that faces `sixteenths` of a turn from north.
pub fn turned_size([width, height]: [u32; 2], sixteenths: usize) -> [u32; 2] {
    if sixteenths % 8 == 4 {
        [height, width]
    } else {
        [width, height]
    }
}

/// Turns a point clockwise round the origin, by a fraction of a full turn.
fn turned([x, y]: Point, turns: f64) -> Point {
    let (sine, cosine) = (turns * std::f64::consts::TAU).sin_cos();
    [x * cosine - y * sine, x * sine + y * cosine]
}

/// How a blueprint's positions and directions are to be read.
#[derive(Clone, Copy)]
pub struct Grid {
    pub is_before_2: bool,
    /// How far the blueprint's grid lies from whole numbers. That is 0 since version 1.0.
    pub offset: Point,
}

impl Grid {
    /// Old blueprints are centred on any point, so the grid is the one that most entities keep to.
    pub fn of(contents: &Contents) -> Self {
        let mut votes = [0_i64; 2];
        for entity in &contents.entities {
            let Some(building) = entities::building(&entity.name) else {
                continue;
            };
            let size = turned_size(building.size, entity.sixteenths(contents.is_before_2));
            for (axis, centre) in entity.position.point().into_iter().enumerate() {
                let edge = centre - f64::from(size[axis]) / 2.0;
                votes[axis] += if edge.rem_euclid(1.0) == 0.5 { 1 } else { -1 };
            }
        }
        Self {
            is_before_2: contents.is_before_2,
            offset: votes.map(|votes| if votes > 0 { -0.5 } else { 0.0 }),
        }
    }

    pub fn centre(self, entity: &Entity) -> Point {
        let position = entity.position.point();
        [0, 1].map(|axis| position[axis] - self.offset[axis])
    }

    fn touched(self, entity: &Entity, boxes: &[CollisionBox], turns: f64) -> Vec<Square> {
        let cells = |corners: &CollisionBox| {
            touched_cells(
                corners.map(|corner| turned(corner, turns)),
                self.centre(entity),
            )
        };
        boxes.iter().flat_map(cells).collect()
    }

    /// `legend` is the one that says what the entity is, if there is one.
    pub fn taken_by(self, entity: &Entity, legend: Option<&Legend>) -> Taken {
        if legend.is_some_and(|legend| legend.meaning == Meaning::Open) {
            return Taken::default();
        }
        let sixteenths = entity.sixteenths(self.is_before_2);
        let mut taken = Taken::default();
        match entities::body(&entity.name, self.is_before_2) {
            None => {
                let size = legend.map_or([1; 2], |legend| legend.kind.size.map(|side| side.max(1)));
                let size = turned_size(size, sixteenths);
                taken.footprint = Some(Rectangle::centred(self.centre(entity), size));
            }
            Some(Body::Nothing) => {}
            Some(Body::Loose(boxes)) => {
                taken.touched = self.touched(entity, boxes, entity.orientation % 1.0);
            }
            Some(Body::Track { is_elevated, boxes }) => {
                taken.touched = self.touched(entity, &boxes[sixteenths / 2], 0.0);
                taken.is_elevated = *is_elevated;
            }
            Some(Body::Building(building)) => {
                let size = solid_size(building, sixteenths);
                taken.footprint = size.map(|size| Rectangle::centred(self.centre(entity), size));
                taken.touched = self.touched(entity, &building.boxes, sixteenths as f64 / 16.0);
            }
        }
        taken
    }

    /// The cells where an entity picks items up, drops them or passes them on.
    pub fn item_squares(self, entity: &Entity) -> Vec<Square> {
        let mut points = Vec::new();
        if let Some(building) = entities::building(&entity.name) {
            points.extend(&building.item_points);
            if entity.end.as_deref() == Some("output") {
                points.extend(&building.exits);
            }
        }
        let turns = entity.sixteenths(self.is_before_2) as f64 / 16.0;
        let flip = if entity.mirror { -1.0 } else { 1.0 };
        let mut offsets: Vec<Point> = (points.into_iter())
            .map(|[x, y]: Point| turned([flip * x, y], turns))
            .collect();
        if let (Some(pickup), Some(drop)) = (entity.pickup_position, entity.drop_position) {
            offsets = vec![pickup.point(), drop.point()];
        }
        let [x, y] = self.centre(entity);
        let square = |[right, down]: Point| square_at([x + right, y + down]);
        offsets.into_iter().map(square).collect()
    }
}

/// The size of a building's own piece. One that is turned to a diagonal has only the square in its
/// middle, or no piece of its own if that square would lie off the grid.
fn solid_size(building: &Building, sixteenths: usize) -> Option<[u32; 2]> {
    let [width, height] = building.size;
    if sixteenths.is_multiple_of(4) || building.boxes.is_empty() {
        Some(turned_size(building.size, sixteenths))
    } else {
        (width % 2 == height % 2).then_some([width.min(height); 2])
    }
}

/// Gives the cells of all footprints. An obstacle or an entity of a mod that overlaps something, as
/// a signal on an elevated rail may, loses its footprint and only touches those cells.
pub fn settle_overlaps(contents: &Contents, taken: &mut [Taken]) -> Result<HashSet<Square>, Fault> {
    let may_overlap = |entity: &Entity| {
        entities::building(&entity.name).is_none_or(|building| building.kind == "Obstacle")
    };
    let mut order: Vec<(&Entity, &mut Taken)> = contents.entities.iter().zip(taken).collect();
    order.sort_by_key(|(entity, taken)| {
        let cells = taken.footprint.map_or(0, Rectangle::cell_count);
        (may_overlap(entity), std::cmp::Reverse(cells))
    });
    let mut owners = HashMap::<Square, &Entity>::new();
    for (entity, taken) in order {
        let Some(footprint) = taken.footprint else {
            continue;
        };
        let shared = (footprint.squares()).find_map(|square| Some((square, *owners.get(&square)?)));
        match shared {
            None => owners.extend(footprint.squares().map(|square| (square, entity))),
            Some(_) if may_overlap(entity) => {
                taken.footprint = None;
                taken.touched.extend(footprint.squares());
            }
            Some((square, other)) => return Err(overlap(entity, other, square)),
        }
    }
    Ok(owners.into_keys().collect())
}

fn overlap(entity: &Entity, other: &Entity, [x, y]: Square) -> Fault {
    let [name, other] = [entity, other].map(|entity| clip(&entity.name));
    Fault::new(format!(
        "its entities `{other}` and `{name}` overlap at {x},{y}"
    ))
    .help(format!(
        "the game without mods would not build both. `legend \"{name}\" open` passes over all \
         of that name"
    ))
}
