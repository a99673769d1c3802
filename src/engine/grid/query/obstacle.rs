//! What keeps a `spread`, a `light` or a `sight` from a cell that it would reach on open ground.

use rustc_hash::FxHashMap;

use crate::engine::grid::board::{Board, Piece};
use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::costs;
use crate::engine::grid::geometry::{Area, Cell, FACES, point, walk};
use crate::engine::grid::shape::Figure;

/// A search gives up after this many cells, and the explanation is then less exact.
const MAX_SEARCHED: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The cell itself holds a solid piece.
    Solid,
    /// A way would be short enough, but this step of it is barred.
    Faces([Cell; 2]),
    /// No way of any length leads to the cell.
    NoWay,
    /// Any way to the cell is too long.
    LongWay,
}

struct SpreadSearch<'a> {
    board: &'a Board,
    shines: bool,
    budget: &'a Budget<'a>,
}

impl SpreadSearch<'_> {
    fn may_enter(&self, cell: Cell) -> bool {
        !self.board.is_blocked(cell)
            || (self.shines && self.board.blockers.faces.cells.contains(cell))
    }

    fn is_barred(&self, step: [Cell; 2]) -> bool {
        self.shines && self.board.blockers.faces.bar(step[0], step[1])
    }

    /// Each step from a cell of `rim` to a neighbour.
    fn steps(&self, rim: Vec<Cell>) -> Budgeted<impl Iterator<Item = [Cell; 2]> + use<>> {
        let steps = (FACES.len() * rim.len()) as u64;
        let each = costs::SPREAD_TRACE + self.board.lookup_work();
        self.budget.spend(each * steps, Task::Spreading)?;
        let area = self.board.area();
        let from = move |cell| {
            FACES
                .into_iter()
                .filter(move |&face| area.room(cell, face) > 0)
                .map(move |face| [cell, walk(cell, face, 1)])
        };
        Ok(rim.into_iter().flat_map(from))
    }

    /// The first barred step of a shortest way that ignores faces, if that way has at most `most`
    /// steps.
    fn barred_step(&self, from: Area, to: Cell, most: u64) -> Budgeted<Option<[Cell; 2]>> {
        let mut first_bar: FxHashMap<Cell, Option<[Cell; 2]>> =
            from.cells().map(|cell| (cell, None)).collect();
        let mut rim: Vec<Cell> = from.cells().collect();
        for left in (0..most).rev() {
            for step @ [cell, next] in self.steps(std::mem::take(&mut rim))? {
                if Area::cell(to).distance(next) <= left
                    && self.may_enter(next)
                    && !first_bar.contains_key(&next)
                {
                    first_bar.insert(
                        next,
                        first_bar[&cell].or(self.is_barred(step).then_some(step)),
                    );
                    rim.push(next);
                }
            }
            if rim.is_empty() || first_bar.contains_key(&to) || first_bar.len() > MAX_SEARCHED {
                break;
            }
        }
        Ok(first_bar.get(&to).copied().flatten())
    }

    /// Returns true if it is certain that no way leads from one end to the other. The search grows
    /// the end with the smaller rim, so a small closed room is found at once, even on a vast board.
    fn are_cut_off(&self, ends: [Area; 2]) -> Budgeted<bool> {
        let mut rims = ends.map(|end| Vec::from_iter(end.cells()));
        let mut found_from: FxHashMap<Cell, usize> = (0..2)
            .flat_map(|side| ends[side].cells().map(move |cell| (cell, side)))
            .collect();
        while rims.iter().all(|rim| !rim.is_empty()) {
            if found_from.len() > MAX_SEARCHED {
                return Ok(false);
            }
            let side = usize::from(rims[1].len() < rims[0].len());
            for [_, next] in self
                .steps(std::mem::take(&mut rims[side]))?
                .filter(|&step| !self.is_barred(step))
            {
                match found_from.get(&next) {
                    Some(&other) if other != side => return Ok(false),
                    None if self.may_enter(next) => {
                        found_from.insert(next, side);
                        rims[side].push(next);
                    }
                    Some(_) | None => {}
                }
            }
        }
        Ok(true)
    }
}

pub fn obstacle(board: &Board, piece: &Piece, cell: Cell, budget: &Budget) -> Budgeted<Obstacle> {
    let (steps, shines) = board.design(piece).shape.spread().unwrap_or_default();
    let footprint = board.footprint(piece);
    let search = SpreadSearch {
        board,
        shines,
        budget,
    };
    Ok(if !search.may_enter(cell) {
        Obstacle::Solid
    } else if shines
        && !board.blockers.faces.cells.is_empty()
        && let Some(step) = search.barred_step(footprint, cell, steps)?
    {
        Obstacle::Faces(step)
    } else if search.are_cut_off([footprint, Area::cell(cell)])? {
        Obstacle::NoWay
    } else {
        Obstacle::LongWay
    })
}

impl Board {
    /// The first wall or solid piece on the straight line from a piece with `sight` to a cell.
    /// A very long line is followed only for its first `MAX_SEARCHED` cells.
    pub fn blocker_of_sight(
        &self,
        piece: &Piece,
        target: Cell,
        budget: &Budget,
    ) -> Budgeted<Option<Cell>> {
        let Some(eye) = self.eye_nearest_to(piece, target) else {
            return Ok(None);
        };
        let offset = [0, 1, 2].map(|axis| i64::from(target[axis]) - i64::from(eye[axis]));
        let length = offset.iter().map(|part| part.abs()).fold(0, i64::max);
        // A blocker that the line only grazes hides the target together with a second one.
        let mut grazed = None;
        for depth in (1..length).take(MAX_SEARCHED) {
            budget.spend(costs::SIGHT_TRACE + 2 * self.lookup_work(), Task::Sight)?;
            // The two are the same cell, unless the line runs exactly between them.
            let [low, high] = [length - 1, length].map(|half| {
                [0, 1, 2].map(|axis| {
                    let moved = (2 * offset[axis] * depth + half).div_euclid(2 * length);
                    (i64::from(eye[axis]) + moved) as u32
                })
            });
            match [low, high].map(|cell| self.is_blocked(cell)) {
                [true, true] => return Ok(Some(low)),
                [true, false] => grazed = grazed.or(Some(low)),
                [false, true] => grazed = grazed.or(Some(high)),
                [false, false] => {}
            }
        }
        Ok(grazed)
    }

    /// Of the cells that a piece's `sight` is cast from, the one nearest to `target`.
    fn eye_nearest_to(&self, piece: &Piece, target: Cell) -> Option<Cell> {
        let operands = self.design(piece).shape.operands();
        let sight = operands
            .into_iter()
            .find(|shape| shape.any(&mut |figure| matches!(figure, Figure::Sight)))?;
        let eyes = sight.origins().first()?.moved(point(piece.cell));
        let eyes = eyes.within(self.area());
        (!eyes.is_empty())
            .then(|| [0, 1, 2].map(|axis| target[axis].clamp(eyes.low[axis], eyes.end[axis] - 1)))
    }
}
