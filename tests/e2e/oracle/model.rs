//! A naive board: every cell is stored, and every piece is cast afresh, straight from the
//! definitions.

use std::collections::VecDeque;

/// Layer, row, column, from zero.
pub type Cell = [i64; 3];

/// Clockwise from north.
pub const COMPASS: [Cell; 8] = [
    [0, -1, 0],
    [0, -1, 1],
    [0, 0, 1],
    [0, 1, 1],
    [0, 1, 0],
    [0, 1, -1],
    [0, 0, -1],
    [0, -1, -1],
];
pub const FACES: [Cell; 6] = [
    [0, -1, 0],
    [0, 1, 0],
    [0, 0, -1],
    [0, 0, 1],
    [1, 0, 0],
    [-1, 0, 0],
];

pub fn moved(cell: Cell, step: Cell, times: i64) -> Cell {
    [
        cell[0] + step[0] * times,
        cell[1] + step[1] * times,
        cell[2] + step[2] * times,
    ]
}

#[derive(Clone, Copy, Debug)]
pub enum Direction {
    Fixed(Cell),
    Turn(usize),
}

impl Direction {
    pub fn step(self, facing: usize) -> Cell {
        match self {
            Self::Fixed(step) => step,
            Self::Turn(eighths) => COMPASS[(facing + eighths) % 8],
        }
    }
}

#[derive(Clone, Debug)]
pub enum Shape {
    Square(i64),
    Diamond(i64),
    /// The radius in tenths, and whether the rim is left out.
    Disc(i64, bool),
    Cone(i64),
    /// Rows and columns from a piece that faces east.
    Pattern(Vec<[i64; 2]>),
    Box(Cell, Cell),
    Rays(Vec<Direction>, i64),
    Sight(Option<i64>),
    Spread(i64),
    Light(i64),
    Shifted(Box<Shape>, Direction, i64),
    Combined(Box<Shape>, fn(bool, bool) -> bool, Box<Shape>),
}

#[derive(Clone, Debug)]
pub struct Kind {
    pub shape: Shape,
    pub solid: bool,
    pub stacks: bool,
    /// Rows and columns, facing east.
    pub size: [i64; 2],
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub cell: Cell,
    pub kind: usize,
    pub facing: usize,
    pub reaching: Option<Shape>,
}

#[derive(Clone)]
pub struct Model {
    pub size: Cell,
    pub kinds: Vec<Kind>,
    pub walls: Vec<bool>,
    pub marked: Vec<bool>,
    pub pieces: Vec<Piece>,
}

/// What the pieces do to each cell.
pub struct Coverage {
    /// For each kind.
    pub counts: Vec<Vec<i64>>,
    pub levels: Vec<i64>,
}

/// A slope, as a fraction.
type Slope = (i64, i64);

impl Model {
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        between([0; 3], self.size.map(|side| side - 1))
    }

    pub fn index(&self, cell: Cell) -> Option<usize> {
        (0..3)
            .all(|axis| (0..self.size[axis]).contains(&cell[axis]))
            .then(|| ((cell[0] * self.size[1] + cell[1]) * self.size[2] + cell[2]) as usize)
    }

    /// The cells of a piece, which may lie off the board.
    pub fn footprint(&self, piece: &Piece) -> Vec<Cell> {
        let [rows, columns] = self.kinds[piece.kind].size;
        let far = if piece.facing.is_multiple_of(4) {
            [0, columns - 1, rows - 1]
        } else {
            [0, rows - 1, columns - 1]
        };
        between(piece.cell, moved(piece.cell, far, 1)).collect()
    }

    /// The indices of the cells of a piece that is on the board.
    pub fn under(&self, piece: &Piece) -> Vec<usize> {
        self.footprint(piece)
            .into_iter()
            .map(|cell| self.index(cell).unwrap())
            .collect()
    }

    /// The cells of the pieces that pass a test.
    pub fn under_those(&self, test: impl Fn(&Piece) -> bool) -> Vec<bool> {
        let mut cells = vec![false; self.walls.len()];
        self.pieces
            .iter()
            .filter(|piece| test(piece))
            .flat_map(|piece| self.under(piece))
            .for_each(|at| cells[at] = true);
        cells
    }

    /// The kind of the latest piece on each cell.
    pub fn occupants(&self) -> Vec<Option<usize>> {
        let mut occupants = vec![None; self.walls.len()];
        self.pieces.iter().for_each(|piece| {
            self.under(piece)
                .into_iter()
                .for_each(|at| occupants[at] = Some(piece.kind))
        });
        occupants
    }

    pub fn coverage(&self) -> Coverage {
        let solids = self.under_those(|piece| self.kinds[piece.kind].solid);
        let mut blocked: Vec<bool> = self
            .walls
            .iter()
            .zip(solids)
            .map(|(wall, solid)| *wall || solid)
            .collect();
        let mut coverage = Coverage {
            counts: vec![vec![0; blocked.len()]; self.kinds.len()],
            levels: vec![0; blocked.len()],
        };
        for piece in &self.pieces {
            let shape = piece
                .reaching
                .as_ref()
                .unwrap_or(&self.kinds[piece.kind].shape);
            for at in self.cast(shape, piece, [0; 3], &mut blocked) {
                coverage.counts[piece.kind][at] += i64::from(!self.walls[at]);
            }
            if let Shape::Light(level) = *shape {
                for (at, steps) in self
                    .footprint(piece)
                    .into_iter()
                    .flat_map(|cell| self.spread(cell, level - 1, &blocked))
                {
                    coverage.levels[at] = coverage.levels[at].max(level - steps);
                }
            }
        }
        coverage
    }

    /// Where one step of a walk leads from a cell. Only what may not be entered stops a ray or
    /// sight.
    pub fn step(&self, moves: &Shape, from: usize, enterable: &[bool]) -> Vec<usize> {
        let kinds = vec![Kind {
            shape: Shape::Square(0),
            solid: false,
            stacks: false,
            size: [1, 1],
        }];
        let bare = Self {
            size: self.size,
            kinds,
            walls: vec![false; enterable.len()],
            marked: Vec::new(),
            pieces: Vec::new(),
        };
        let ([_, rows, columns], from) = (self.size, from as i64);
        let cell = [from / columns / rows, from / columns % rows, from % columns];
        let mut blocked: Vec<bool> = enterable.iter().map(|may_enter| !may_enter).collect();
        bare.cast(
            moves,
            &Piece {
                cell,
                kind: 0,
                facing: 2,
                reaching: None,
            },
            [0; 3],
            &mut blocked,
        )
    }

    /// The indices of the cells reached, in order.
    fn cast(&self, shape: &Shape, piece: &Piece, shift: Cell, blocked: &mut [bool]) -> Vec<usize> {
        match shape {
            Shape::Shifted(inner, direction, distance) => self.cast(
                inner,
                piece,
                moved(shift, direction.step(piece.facing), *distance),
                blocked,
            ),
            Shape::Combined(first, operator, second) => {
                let [a, b] = [first, second].map(|shape| self.cast(shape, piece, shift, blocked));
                let holds =
                    |at: &usize| operator(a.binary_search(at).is_ok(), b.binary_search(at).is_ok());
                in_order(a.iter().chain(&b).copied().filter(holds).collect())
            }
            simple => {
                let own: Vec<usize> = self
                    .under(piece)
                    .into_iter()
                    .filter(|&at| shift == [0; 3] && blocked[at])
                    .collect();
                own.iter().for_each(|&at| blocked[at] = false);
                let from_each =
                    |cell| self.cast_simple(simple, moved(cell, shift, 1), piece.facing, blocked);
                let cells = in_order(
                    self.footprint(piece)
                        .into_iter()
                        .flat_map(from_each)
                        .collect(),
                );
                own.iter().for_each(|&at| blocked[at] = true);
                cells
            }
        }
    }

    fn cast_simple(
        &self,
        shape: &Shape,
        from: Cell,
        facing: usize,
        blocked: &[bool],
    ) -> Vec<usize> {
        let near = |radius: i64, holds: &dyn Fn(Cell) -> bool| -> Vec<Cell> {
            let low = std::array::from_fn(|axis| (from[axis] - radius).max(0));
            let high = std::array::from_fn(|axis| (from[axis] + radius).min(self.size[axis] - 1));
            between(low, high)
                .filter(|&cell| holds(moved(cell, from, -1)))
                .collect()
        };
        let squared = |offset: Cell| offset.iter().map(|part| part * part).sum::<i64>();
        let stands = self.index(from).is_some_and(|at| !self.walls[at]);
        let cells = match shape {
            Shape::Square(radius) => near(*radius, &|_| true),
            Shape::Diamond(radius) => near(*radius, &|offset| {
                offset.iter().map(|part| part.abs()).sum::<i64>() <= *radius
            }),
            Shape::Disc(tenths, strict) => near(tenths / 10, &|offset| {
                100 * squared(offset) + i64::from(*strict) <= tenths * tenths
            }),
            Shape::Cone(degrees) => near(1 << 30, &|[layer, row, column]| {
                let [_, ahead_row, ahead_column] = COMPASS[facing];
                let (cross, dot) = (
                    row * ahead_column - column * ahead_row,
                    row * ahead_row + column * ahead_column,
                );
                layer == 0
                    && (cross as f64).atan2(dot as f64).abs().to_degrees()
                        <= *degrees as f64 / 2.0 + 1e-11
            }),
            Shape::Pattern(offsets) => offsets
                .iter()
                .map(|&[row, column]| {
                    moved(
                        moved(from, COMPASS[facing], column),
                        COMPASS[(facing + 2) % 8],
                        row,
                    )
                })
                .collect(),
            Shape::Box(low, high) => between(*low, *high).collect(),
            Shape::Rays(..) | Shape::Sight(_) if !stands => Vec::new(),
            Shape::Rays(directions, length) => {
                let mut cells = Vec::new();
                for direction in directions {
                    for cell in
                        (1..=*length).map(|steps| moved(from, direction.step(facing), steps))
                    {
                        cells.push(cell);
                        if self.index(cell).is_none_or(|at| blocked[at]) {
                            break;
                        }
                    }
                }
                cells
            }
            Shape::Sight(radius) => {
                let is_near = |cell: &Cell| {
                    radius.is_none_or(|radius| squared(moved(*cell, from, -1)) <= radius * radius)
                };
                self.sight(from, radius.unwrap_or(i64::MAX), blocked)
                    .into_iter()
                    .filter(is_near)
                    .collect()
            }
            Shape::Spread(steps) => {
                return self
                    .spread(from, *steps, blocked)
                    .into_iter()
                    .map(|(at, _)| at)
                    .collect();
            }
            Shape::Light(level) => {
                return self.cast_simple(&Shape::Spread(level - 1), from, facing, blocked);
            }
            Shape::Shifted(..) | Shape::Combined(..) => unreachable!(),
        };
        in_order(
            cells
                .into_iter()
                .filter_map(|cell| self.index(cell))
                .collect(),
        )
    }

    fn spread(&self, from: Cell, most: i64, blocked: &[bool]) -> Vec<(usize, i64)> {
        let mut steps = std::collections::BTreeMap::from([(self.index(from).unwrap(), 0)]);
        let mut queue = VecDeque::from([(from, 0)]);
        while let Some((cell, taken)) = queue.pop_front().filter(|(_, taken)| *taken < most) {
            for next in FACES.map(|face| moved(cell, face, 1)) {
                if let Some(at) = self
                    .index(next)
                    .filter(|at| !blocked[*at] && !steps.contains_key(at))
                {
                    steps.insert(at, taken + 1);
                    queue.push_back((next, taken + 1));
                }
            }
        }
        steps.into_iter().collect()
    }

    /// Symmetric shadowcasting a cell at a time, with everything off the board taken for a wall.
    fn sight(&self, from: Cell, furthest: i64, blocked: &[bool]) -> Vec<Cell> {
        let mut seen = vec![from];
        for quarter in [0, 2, 4, 6] {
            let mut rows: Vec<(i64, Slope, Slope)> = vec![(1, (-1, 1), (1, 1))];
            while let Some((depth, mut start, end)) = rows.pop() {
                let first = (2 * depth * start.0 + start.1).div_euclid(2 * start.1);
                let last = -(end.1 - 2 * depth * end.0).div_euclid(2 * end.1);
                let mut after_wall = None;
                for side in (first..=last).filter(|_| depth <= furthest) {
                    let cell = moved(
                        moved(from, COMPASS[quarter], depth),
                        COMPASS[(quarter + 2) % 8],
                        side,
                    );
                    let is_wall = self.index(cell).is_none_or(|at| blocked[at]);
                    if is_wall
                        || (side * start.1 >= depth * start.0 && side * end.1 <= depth * end.0)
                    {
                        seen.push(cell);
                    }
                    match (after_wall.replace(is_wall), is_wall) {
                        (Some(true), false) => start = (2 * side - 1, 2 * depth),
                        (Some(false), true) => {
                            rows.push((depth + 1, start, (2 * side - 1, 2 * depth)))
                        }
                        _ => {}
                    }
                }
                if after_wall == Some(false) {
                    rows.push((depth + 1, start, end));
                }
            }
        }
        seen
    }
}

fn in_order(mut indices: Vec<usize>) -> Vec<usize> {
    indices.sort_unstable();
    indices.dedup();
    indices
}

/// The cells of a box in reading order, both corners included.
pub fn between(low: Cell, high: Cell) -> impl Iterator<Item = Cell> {
    (low[0]..=high[0]).flat_map(move |layer| {
        (low[1]..=high[1])
            .flat_map(move |row| (low[2]..=high[2]).map(move |column| [layer, row, column]))
    })
}
