//! Regular layouts for maps and matrices, which chance would never draw.

use super::rng::Rng;

/// The cells of a grid are numbered in reading order.
pub enum Pattern {
    /// For each cell, the cell whose value it repeats, which may be itself.
    Copies(Vec<u32>),
    /// The open cells of a grid that is otherwise wall. The first and the last are far apart.
    Corridors(Vec<u32>),
    /// Every cell once, in the order in which values rise.
    Ranks(Vec<u32>),
}

#[derive(Clone, Copy)]
pub struct Grid {
    pub rows: u32,
    pub columns: u32,
}

const STEPS: [[i32; 2]; 4] = [[0, 1], [1, 0], [0, -1], [-1, 0]];

impl Grid {
    pub fn cells(self) -> u32 {
        self.rows * self.columns
    }

    fn cell(self, row: u32, column: u32) -> u32 {
        row * self.columns + column
    }

    fn row_and_column(self, cell: u32) -> [u32; 2] {
        [cell / self.columns, cell % self.columns]
    }

    fn neighbour(self, cell: u32, [down, across]: [i32; 2]) -> Option<u32> {
        let [row, column] = self.row_and_column(cell);
        let row = row.checked_add_signed(down)?;
        let column = column.checked_add_signed(across)?;
        (row < self.rows && column < self.columns).then(|| self.cell(row, column))
    }

    /// How many cells lie between a cell and the nearest edge.
    fn ring(self, cell: u32) -> u32 {
        let [row, column] = self.row_and_column(cell);
        let from_far_edge = (self.rows - 1 - row).min(self.columns - 1 - column);
        row.min(column).min(from_far_edge)
    }

    /// A pattern that leaves every cell to chance.
    pub fn irregular(self) -> Pattern {
        Pattern::Copies((0..self.cells()).collect())
    }

    /// A constant, symmetric, striped, chequered or ringed grid.
    pub fn copies(self, rng: &mut Rng) -> Pattern {
        let sort = rng.up_to(8);
        let period = *rng.among(&[2, 3, u32::MAX]);
        let original = |cell| {
            let [row, column] = self.row_and_column(cell);
            let mirrored_row = row.min(self.rows - 1 - row);
            let mirrored_column = column.min(self.columns - 1 - column);
            match sort {
                0 => 0,
                1 if self.rows == self.columns => self.cell(row.min(column), row.max(column)),
                1 | 2 => self.cell(row, mirrored_column),
                3 => self.cell(mirrored_row, column),
                4 => self.cell(mirrored_row, mirrored_column),
                5 => self.cell(row % period, 0),
                6 => self.cell(0, column % period),
                7 => (row + column) % 2,
                _ => self.cell(self.ring(cell), self.ring(cell)),
            }
        };
        Pattern::Copies((0..self.cells()).map(original).collect())
    }

    /// A snake, a spiral, rings, a maze, or a maze with some of its walls knocked out.
    pub fn corridors(self, rng: &mut Rng) -> Pattern {
        Pattern::Corridors(match rng.up_to(4) {
            0 => self.snake(2),
            1 => self.spiral(2),
            2 => {
                let mut open: Vec<u32> = (0..self.cells()).collect();
                open.retain(|&cell| self.ring(cell).is_multiple_of(2));
                open.sort_by_key(|&cell| self.ring(cell));
                open
            }
            3 => self.maze(0, rng),
            _ => self.maze(*rng.among(&[5, 15, 40]), rng),
        })
    }

    /// Along the rows, a snake or a spiral, or shuffled.
    pub fn ranks(self, rng: &mut Rng) -> Pattern {
        let mut order = match rng.up_to(4) {
            0 => (0..self.cells()).collect(),
            1 => self.snake(1),
            2 => self.spiral(1),
            _ => rng.shuffled(self.cells()),
        };
        if rng.one_in(2) {
            order.reverse();
        }
        Pattern::Ranks(order)
    }

    /// Runs to and fro along rows that are `spacing` apart.
    fn snake(self, spacing: u32) -> Vec<u32> {
        let mut path = Vec::new();
        for row in 0..self.rows {
            let is_eastward = (row / spacing).is_multiple_of(2);
            let first = if row % spacing == 0 {
                0
            } else {
                self.columns - 1
            };
            for along in first..self.columns {
                let column = if is_eastward {
                    along
                } else {
                    self.columns - 1 - along
                };
                path.push(self.cell(row, column));
            }
        }
        path
    }

    /// Winds inwards, in turns that are `spacing` apart.
    fn spiral(self, spacing: i32) -> Vec<u32> {
        let mut is_taken = vec![false; self.cells() as usize];
        let mut path = Vec::new();
        let mut heading = 0;
        let mut next = Some(0);
        while let Some(cell) = next {
            is_taken[cell as usize] = true;
            path.push(cell);
            let is_taken = |cell: u32| is_taken[cell as usize];
            let step = |heading: usize| {
                let step = STEPS[heading % 4];
                let ahead = self.neighbour(cell, step)?;
                let beyond = self.neighbour(cell, step.map(|part| part * spacing));
                (!is_taken(ahead) && !beyond.is_some_and(is_taken)).then_some(ahead)
            };
            if step(heading).is_none() {
                heading += 1;
            }
            next = step(heading);
        }
        path
    }

    /// A depth-first maze, in which `gaps` of each hundred walls between two rooms are left open.
    fn maze(self, gaps: u64, rng: &mut Rng) -> Vec<u32> {
        let mut is_open = vec![false; self.cells() as usize];
        is_open[0] = true;
        let mut open = vec![0];
        let mut trail = vec![0];
        let mut deepest = (0, 0);
        while let Some(&room) = trail.last() {
            deepest = deepest.max((trail.len(), room));
            let first = rng.up_to(3) as usize;
            let way = (first..first + 4).find_map(|heading| {
                let step = STEPS[heading % 4];
                let door = self.neighbour(room, step)?;
                let next = self.neighbour(door, step)?;
                (!is_open[next as usize]).then_some([door, next])
            });
            let Some([door, next]) = way else {
                trail.pop();
                continue;
            };
            is_open[door as usize] = true;
            is_open[next as usize] = true;
            open.extend([door, next]);
            trail.push(next);
        }
        for cell in (0..self.cells()).filter(|&cell| !is_open[cell as usize]) {
            let [row, column] = self.row_and_column(cell);
            if (row + column) % 2 == 1 && rng.up_to(99) < gaps {
                open.push(cell);
            }
        }
        let (_, end) = deepest;
        open.retain(|&cell| cell != end);
        open.push(end);
        open
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeSet, VecDeque};

    use super::*;

    /// The steps from the first of the open cells to each of the others that can be reached.
    fn distances(grid: Grid, open: &[u32]) -> Vec<usize> {
        let mut unseen: BTreeSet<u32> = open[1..].iter().copied().collect();
        let mut waiting = VecDeque::from([(open[0], 0)]);
        let mut distances = Vec::new();
        while let Some((cell, distance)) = waiting.pop_front() {
            distances.push(distance);
            let neighbours = STEPS.iter().filter_map(|&step| grid.neighbour(cell, step));
            let new = neighbours.filter(|next| unseen.remove(next));
            waiting.extend(new.map(|next| (next, distance + 1)));
        }
        distances
    }

    #[test]
    fn corridors_are_connected_and_long_and_ranks_hold_every_cell() {
        let rng = &mut Rng::new(1);
        for (rows, columns) in (1..12).flat_map(|rows| (1..12).map(move |columns| (rows, columns)))
        {
            let grid = Grid { rows, columns };
            for path in [grid.snake(2), grid.spiral(2)] {
                let longest = distances(grid, &path).into_iter().max().unwrap();
                assert!(
                    longest + 1 >= grid.cells() as usize * 2 / 5,
                    "{rows} x {columns}"
                );
            }
            let maze = grid.maze(15, rng);
            assert_eq!(distances(grid, &maze).len(), maze.len());
            for mut order in [grid.snake(1), grid.spiral(1)] {
                order.sort_unstable();
                assert!(order.into_iter().eq(0..grid.cells()), "{rows} x {columns}");
            }
        }
    }
}
