//! The five directions of the lines that rays run along, and how those lines are numbered.

use std::ops::Range;

use crate::engine::grid::geometry::{Area, COLUMN, Cell, LAYER, ROW, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    East,
    South,
    Southeast,
    Southwest,
    Up,
}

impl Axis {
    pub const ALL: [Self; 5] = [
        Self::East,
        Self::South,
        Self::Southeast,
        Self::Southwest,
        Self::Up,
    ];

    pub fn step(self) -> Step {
        [[0, 0, 1], [0, 1, 0], [0, 1, 1], [0, 1, -1], [1, 0, 0]][self as usize]
    }

    /// The axis of a step, and whether the step goes forward along it.
    pub fn of(step: Step) -> (Self, bool) {
        let axis = match step {
            [0, 0, _] => Self::East,
            [0, _, 0] => Self::South,
            [0, row, column] if row == column => Self::Southeast,
            [0, _, _] => Self::Southwest,
            _ => Self::Up,
        };
        (axis, axis.step() == step)
    }

    /// Which coordinate of a cell is its position along a line.
    pub fn coordinate(self) -> usize {
        match self {
            Self::East => COLUMN,
            Self::Up => LAYER,
            Self::South | Self::Southeast | Self::Southwest => ROW,
        }
    }
}

/// Numbers the lines of one axis on one board. The lines lie in sheets: layers, or rows for `Up`. A
/// line's number is made from its sheet and its place in that sheet.
#[derive(Clone, Copy, Debug)]
pub struct Lines {
    pub axis: Axis,
    last_row: i64,
    per_sheet: u64,
}

impl Lines {
    pub fn new(axis: Axis, board: Area) -> Self {
        let (rows, columns) = (u64::from(board.end[ROW]), u64::from(board.end[COLUMN]));
        let per_sheet = match axis {
            Axis::East => rows,
            Axis::South | Axis::Up => columns,
            Axis::Southeast | Axis::Southwest => rows + columns - 1,
        };
        Self {
            axis,
            last_row: rows as i64 - 1,
            per_sheet,
        }
    }

    #[inline]
    fn sheet_and_place(&self, [layer, row, column]: [i64; 3]) -> (i64, i64) {
        match self.axis {
            Axis::East => (layer, row),
            Axis::South => (layer, column),
            Axis::Southeast => (layer, column - row + self.last_row),
            Axis::Southwest => (layer, column + row),
            Axis::Up => (row, column),
        }
    }

    #[inline]
    pub fn through(&self, cell: Cell) -> u64 {
        let (sheet, place) = self.sheet_and_place(cell.map(i64::from));
        sheet as u64 * self.per_sheet + place as u64
    }

    /// The line through a point that may be off the board, if that line has a number.
    pub fn through_point(&self, point: [i64; 3]) -> Option<u64> {
        let (sheet, place) = self.sheet_and_place(point);
        let place = u64::try_from(place)
            .ok()
            .filter(|&place| place < self.per_sheet)?;
        u64::try_from(sheet)
            .ok()?
            .checked_mul(self.per_sheet)?
            .checked_add(place)
    }

    /// Where a line is at position 0, which for a diagonal may be off the board.
    #[inline]
    pub fn anchor(&self, line: u64) -> [i64; 3] {
        let (sheet, place) = if line < self.per_sheet {
            (0, line)
        } else {
            (line / self.per_sheet, line % self.per_sheet)
        };
        let (sheet, place) = (sheet as i64, place as i64);
        match self.axis {
            Axis::East => [sheet, place, 0],
            Axis::South | Axis::Southwest => [sheet, 0, place],
            Axis::Southeast => [sheet, 0, place - self.last_row],
            Axis::Up => [0, sheet, place],
        }
    }

    #[inline]
    pub fn cell(&self, line: u64, position: u32) -> Cell {
        let anchor = self.anchor(line);
        let step = self.axis.step();
        std::array::from_fn(|axis| {
            (anchor[axis] + i64::from(step[axis]) * i64::from(position)) as u32
        })
    }

    /// The positions at which a line is inside a box.
    #[inline]
    pub fn inside(&self, line: u64, area: Area) -> Range<u32> {
        let anchor = self.anchor(line);
        let step = self.axis.step();
        let (mut first, mut end) = (0, i64::MAX);
        for axis in 0..3 {
            let low = i64::from(area.low[axis]) - anchor[axis];
            let past = i64::from(area.end[axis]) - anchor[axis];
            (first, end) = match step[axis] {
                0 if low <= 0 && past > 0 => continue,
                0 => return 0..0,
                1 => (first.max(low), end.min(past)),
                _ => (first.max(1 - past), end.min(1 - low)),
            };
        }
        if first < end {
            first as u32..end as u32
        } else {
            0..0
        }
    }

    /// The lines that run through a box: a range of numbers for each sheet.
    pub fn crossing(
        self,
        area: Area,
    ) -> impl ExactSizeIterator<Item = Range<u64>> + DoubleEndedIterator {
        let sheet_axis = if self.axis == Axis::Up { ROW } else { LAYER };
        area.range(sheet_axis).map(move |sheet| {
            let (mut first, mut last) = (area.low, area.end.map(|end| end - 1));
            (first[sheet_axis], last[sheet_axis]) = (sheet, sheet);
            if self.axis == Axis::Southeast {
                std::mem::swap(&mut first[ROW], &mut last[ROW]);
            }
            self.through(first)..self.through(last) + 1
        })
    }
}
