//! The rays of pieces that crowd a board, cast all at once by shifting a bitmap of those pieces.
//!
//! The time depends on the size of the board, and not on the number of rays. With a piece on every
//! fifth cell, this saves a third or more of a whole run.

use rayon::prelude::*;

use crate::engine::grid::board::{Blockers, Piece};
use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::costs;
use crate::engine::grid::geometry::{Area, Point, negated, stride};
use crate::engine::grid::set::{Bits, Cells, Operator};
use crate::engine::grid::shape::Ray;
use crate::engine::grid::strategy::Strategy;
use crate::engine::grid::thresholds::PARALLEL_WORDS;

/// Pieces that have the same rays.
pub struct RayMap {
    corners: Bits,
    rays: Vec<(Point, Ray)>,
    takes_own_cell: bool,
}

impl RayMap {
    pub fn new(
        rays: &[(Point, Ray)],
        takes_own_cell: bool,
        board: Area,
        budget: &Budget,
    ) -> Budgeted<Self> {
        Ok(Self {
            corners: Bits::new(board, budget)?,
            rays: rays.to_vec(),
            takes_own_cell,
        })
    }

    pub fn add(&mut self, pieces: &[Piece]) {
        for piece in pieces {
            self.corners.set_at(self.corners.position(piece.cell));
        }
    }

    /// The cells of the window that the rays of all maps reach, with the blockers that end them.
    pub fn cast(
        maps: &[Self],
        blockers: &Blockers,
        window: Area,
        budget: &Budget,
    ) -> Budgeted<Cells> {
        let board = blockers.board;
        let rays: Vec<_> = maps
            .iter()
            .flat_map(|map| map.rays.iter().map(move |ray| (map, ray)))
            .collect();
        if rays.is_empty() {
            return Ok(Cells::default());
        }
        Strategy::RayMaps.runs();
        let mut clear = Cells::of(board).as_bits(board, budget)?.into_owned();
        blockers
            .view(board, budget)?
            .toggle_in(&mut clear, budget)?;
        let cast = |&(map, &(offset, ray)): &(&Self, &(Point, Ray))| {
            map.cast_one(offset, ray, &clear, blockers, budget)
        };
        let join = |mut all: Bits, more: Bits| {
            all.zip(Operator::Or, &more);
            Ok(all)
        };
        let reached = if board.words() < PARALLEL_WORDS {
            rays.iter().map(cast).reduce(|all, more| join(all?, more?))
        } else {
            rays.par_iter().map(cast).try_reduce_with(join)
        };
        reached.map_or(Ok(Cells::default()), |reached| {
            Cells::Bits(reached?).clip(window, budget)
        })
    }

    fn cast_one(
        &self,
        offset: Point,
        ray: Ray,
        clear: &Bits,
        blockers: &Blockers,
        budget: &Budget,
    ) -> Budgeted<Bits> {
        if offset != [0; 3] {
            return occluded_fill(&self.origins(offset, blockers, budget)?, ray, clear, budget);
        }
        let mut reached = occluded_fill(&self.corners, ray, clear, budget)?;
        if self.takes_own_cell {
            reached.zip(Operator::Or, &self.corners);
        }
        Ok(reached)
    }

    /// The cells at an offset from the pieces' corners, except those off the board or on walls.
    fn origins(&self, offset: Point, blockers: &Blockers, budget: &Budget) -> Budgeted<Bits> {
        let board = blockers.board;
        let staying = board.extent().moved(negated(offset)).within(board);
        if staying.is_empty() {
            return Bits::new(board, budget);
        }
        let mut moved = self.corners.reframed(staying, budget)?;
        moved.translate(offset);
        let mut origins = moved.reframed(board, budget)?;
        origins.zip(
            Operator::Except,
            blockers
                .walls
                .view(board, budget)?
                .as_bits(board, budget)?
                .as_ref(),
        );
        Ok(origins)
    }
}

/// What a ray reaches from any of `origins`, in strides that double (a Kogge-Stone fill).
fn occluded_fill(origins: &Bits, ray: Ray, clear: &Bits, budget: &Budget) -> Budgeted<Bits> {
    let board = origins.area();
    let mut apart: i64 = (0..3)
        .map(|axis| i64::from(ray.step[axis]) * origins.pitch()[axis] as i64)
        .sum();
    let mut entered = Bits::new(board, budget)?;
    entered.fill(board.extent().moved(stride(ray.step, 1)).within(board));
    let mut reached = origins.shifted_within(apart, &entered);
    // The cells that have a whole stride of clear cells behind them.
    let mut passable = clear.shifted_within(apart, &entered);
    let mut strides_left = ray.length.saturating_sub(1);
    while strides_left > 0 && passable.count() > 0 {
        // Taking one or two strides leaves an even number, which the doubled stride can cover. Each
        // shorter length is still a sum of strides that were taken.
        let strides = 2 - strides_left % 2;
        budget.spend(
            costs::BITMAP_START + u64::from(1 + strides) * board.words(),
            Task::Rays,
        )?;
        for _ in 0..strides {
            reached.zip(Operator::Or, &reached.shifted_within(apart, &passable));
        }
        passable = passable.shifted_within(apart, &passable);
        apart *= 2;
        strides_left = (strides_left - strides) / 2;
    }
    Ok(reached)
}
