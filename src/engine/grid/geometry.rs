//! Cells, boxes and steps. Every triple is layer, row and column, and each counts from zero.

use std::array::from_fn;
use std::ops::Range;

pub const LAYER: usize = 0;
pub const ROW: usize = 1;
pub const COLUMN: usize = 2;

pub type Cell = [u32; 3];
/// One step in a direction: each part is -1, 0 or 1.
pub type Step = [i8; 3];
/// A place or an offset that may lie far off the board. 128 bits hold any sum of shifts exactly.
pub type Point = [i128; 3];

/// The size of a piece that occupies a single cell.
pub const ONE_CELL: Cell = [1; 3];

/// The eight compass steps, clockwise from north.
pub const COMPASS: [Step; 8] = [
    [0, -1, 0],
    [0, -1, 1],
    [0, 0, 1],
    [0, 1, 1],
    [0, 1, 0],
    [0, 1, -1],
    [0, 0, -1],
    [0, -1, -1],
];
pub const UP: Step = [1, 0, 0];
pub const DOWN: Step = [-1, 0, 0];
/// The steps through a cell's six faces.
pub const FACES: [Step; 6] = [COMPASS[0], COMPASS[2], COMPASS[4], COMPASS[6], UP, DOWN];

/// Whole degrees clockwise from north, below 360.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Facing(u16);

impl Facing {
    pub const EAST: Self = Self(90);

    /// A compass direction, in eighth turns clockwise from north.
    pub fn new(eighths: u8) -> Self {
        Self(u16::from(eighths % 8) * 45)
    }

    /// Any angle, clockwise from east.
    pub fn from_degrees(degrees: i64) -> Self {
        Self((degrees.rem_euclid(360) as u16 + Self::EAST.0) % 360)
    }

    /// Clockwise from east, as a scene writes it.
    pub fn degrees(self) -> u16 {
        (self.0 + 360 - Self::EAST.0) % 360
    }

    /// The nearest compass direction.
    pub fn eighths(self) -> usize {
        usize::from((self.0 + 22) / 45 % 8)
    }

    pub fn turned(self, eighths: u8) -> Self {
        Self((self.0 + Self::new(eighths).0) % 360)
    }

    /// A step in the nearest compass direction.
    pub fn step(self) -> Step {
        COMPASS[self.eighths()]
    }

    pub fn is_compass(self) -> bool {
        self.0.is_multiple_of(45)
    }

    /// Returns true unless the facing is north, east, south or west.
    pub fn is_diagonal(self) -> bool {
        !self.0.is_multiple_of(90)
    }
}

pub fn point(cell: Cell) -> Point {
    cell.map(i128::from)
}

pub fn plus(a: Point, b: Point) -> Point {
    from_fn(|axis| a[axis] + b[axis])
}

pub fn negated(offset: Point) -> Point {
    offset.map(|part| -part)
}

pub fn stride(step: Step, distance: i64) -> Point {
    step.map(|part| i128::from(part) * i128::from(distance))
}

/// The cell `distance` steps away, which the caller knows to be on the board.
pub fn walk(cell: Cell, step: Step, distance: u32) -> Cell {
    from_fn(|axis| (i64::from(cell[axis]) + i64::from(step[axis]) * i64::from(distance)) as u32)
}

/// A box of cells, from `low` up to but not including `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Area<T = u32> {
    pub low: [T; 3],
    pub end: [T; 3],
}

impl<T: Copy + Ord> Area<T> {
    pub fn is_empty(&self) -> bool {
        (0..3).any(|axis| self.low[axis] >= self.end[axis])
    }

    /// The smallest box that holds both boxes.
    pub fn hull(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self {
                low: from_fn(|axis| self.low[axis].min(other.low[axis])),
                end: from_fn(|axis| self.end[axis].max(other.end[axis])),
            },
        }
    }
}

impl Area {
    pub const EMPTY: Self = Self {
        low: [0; 3],
        end: [0; 3],
    };

    pub fn sized(size: Cell) -> Self {
        Self {
            low: [0; 3],
            end: size,
        }
    }

    pub fn cell(cell: Cell) -> Self {
        Self {
            low: cell,
            end: cell.map(|part| part + 1),
        }
    }

    #[inline]
    pub fn at(corner: Cell, size: Cell) -> Self {
        Self {
            low: corner,
            end: from_fn(|axis| corner[axis] + size[axis]),
        }
    }

    /// The box with both corners in it.
    pub fn between(a: Cell, b: Cell) -> Self {
        Self::cell(a).hull(Self::cell(b))
    }

    pub fn row(layer: u32, row: u32, columns: Range<u32>) -> Self {
        Self {
            low: [layer, row, columns.start],
            end: [layer + 1, row + 1, columns.end],
        }
    }

    pub fn range(&self, axis: usize) -> Range<u32> {
        self.low[axis]..self.end[axis]
    }

    pub fn with_range(mut self, axis: usize, range: Range<u32>) -> Self {
        self.low[axis] = range.start;
        self.end[axis] = range.end;
        self
    }

    pub fn length(&self, axis: usize) -> u32 {
        self.end[axis].saturating_sub(self.low[axis])
    }

    /// The number of rows in all layers together.
    pub fn rows(&self) -> u64 {
        u64::from(self.length(LAYER)) * u64::from(self.length(ROW))
    }

    pub fn volume(&self) -> u64 {
        self.rows().saturating_mul(self.length(COLUMN).into())
    }

    /// The number of 64-bit words in a bitmap of the box.
    pub fn words(&self) -> u64 {
        self.rows()
            .saturating_mul(self.length(COLUMN).div_ceil(64).into())
    }

    pub fn contains(&self, cell: Cell) -> bool {
        (0..3).all(|axis| self.low[axis] <= cell[axis] && cell[axis] < self.end[axis])
    }

    pub fn cell_at(&self, point: Point) -> Option<Cell> {
        (0..3)
            .all(|axis| point[axis] >= self.low[axis].into() && point[axis] < self.end[axis].into())
            .then(|| point.map(|part| part as u32))
    }

    /// The intersection of two boxes.
    pub fn meet(self, other: Self) -> Self {
        let low = from_fn(|axis| self.low[axis].max(other.low[axis]));
        let both = Self {
            low,
            end: from_fn(|axis| self.end[axis].min(other.end[axis])),
        };
        if both.is_empty() { Self::EMPTY } else { both }
    }

    /// The Manhattan distance from `cell` to the nearest cell of the box.
    pub fn distance(&self, cell: Cell) -> u64 {
        self.gap(Self::cell(cell))
    }

    /// The Manhattan distance between the nearest cells of two boxes.
    pub fn gap(&self, other: Self) -> u64 {
        self.gaps(other).into_iter().map(u64::from).sum()
    }

    /// How far apart the nearest cells of two boxes are, along each axis.
    #[inline]
    pub fn gaps(&self, other: Self) -> Cell {
        let beyond =
            |a: &Self, b: &Self, axis: usize| (a.low[axis] + 1).saturating_sub(b.end[axis]);
        from_fn(|axis| beyond(self, &other, axis).max(beyond(&other, self, axis)))
    }

    /// How many steps can be taken from `cell` without leaving the box.
    pub fn room(&self, cell: Cell, step: Step) -> u32 {
        let along = |axis: usize| match step[axis] {
            0 => u32::MAX,
            1 => self.end[axis] - 1 - cell[axis],
            _ => cell[axis] - self.low[axis],
        };
        along(LAYER).min(along(ROW)).min(along(COLUMN))
    }

    pub fn extent(self) -> Extent {
        Extent {
            low: point(self.low),
            end: point(self.end),
        }
    }

    /// The first cell of each row, in reading order.
    pub fn row_starts(self) -> impl Iterator<Item = Cell> {
        let column = self.low[COLUMN];
        self.range(LAYER)
            .flat_map(move |layer| self.range(ROW).map(move |row| [layer, row, column]))
    }

    /// The cells of the box, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let rows = self
            .range(LAYER)
            .flat_map(move |layer| self.range(ROW).map(move |row| (layer, row)));
        rows.flat_map(move |(layer, row)| {
            self.range(COLUMN).map(move |column| [layer, row, column])
        })
    }
}

/// A box that may lie off the board.
pub type Extent = Area<i128>;

impl Extent {
    /// Further than any shift or radius can reach.
    pub const FAR: i128 = 1 << 100;

    pub fn around(centre: Point, radii: Point) -> Self {
        Self {
            low: plus(centre, negated(radii)),
            end: plus(centre, radii.map(|radius| radius + 1)),
        }
    }

    pub fn moved(self, by: Point) -> Self {
        Self {
            low: plus(self.low, by),
            end: plus(self.end, by),
        }
    }

    pub fn grown(self, by: u64) -> Self {
        Self {
            low: self.low.map(|part| part - i128::from(by)),
            end: self.end.map(|part| part + i128::from(by)),
        }
    }

    pub fn meet(self, other: Self) -> Self {
        Self {
            low: from_fn(|axis| self.low[axis].max(other.low[axis])),
            end: from_fn(|axis| self.end[axis].min(other.end[axis])),
        }
    }

    /// The part of the extent that lies in `window`.
    pub fn within(self, window: Area) -> Area {
        let Self { low, end } = self.meet(window.extent());
        if (Self { low, end }).is_empty() {
            return Area::EMPTY;
        }
        Area {
            low: low.map(|part| part as u32),
            end: end.map(|part| part as u32),
        }
    }
}
