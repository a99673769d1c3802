//! The graph in which one step is a whole leap, for questions that count no steps.
//!
//! A leap is followed a row at a time, and each cell keeps only the most slack that the leap can
//! have there. That needs no table of the leap's phases, which would be tens of states a cell.

use std::ops::Range;

use super::ground::{ENTERABLE, Ground, LANDABLE, OUTSIDE, PORTAL};
use super::layout::Position;
use super::leaps::Parabola;
use super::state::{
    Account, FIRST_MOVING_MODE, Graph, IN_PORTAL, Mode, PASSING, STANDING, Searched, State,
};
use crate::engine::grid::geometry::ROW;
use crate::engine::grid::walk::ways::Jump;

const ROW_WORK: u64 = 15;
const CELL_WORK: u64 = 6;

/// The cells of one row that a leap can be on, after some steps north and south.
#[derive(Clone)]
struct Front {
    /// The position of the row's first column.
    row: Position,
    /// No cell outside these columns is in the front.
    columns: Range<usize>,
    /// For each column, 0 if it is not in the front, and else one more than its slack.
    slack: Vec<u32>,
}

impl Front {
    /// Makes the front one cell, on which a leap begins.
    fn begin(&mut self, at: Position) {
        let column = at as usize % self.slack.len();
        self.slack[self.columns.clone()].fill(0);
        self.slack[column] = Parabola::FIRST_SLACK + 1;
        self.row = at - column as Position;
        self.columns = column..column + 1;
    }

    fn copy_from(&mut self, other: &Self) {
        self.slack[self.columns.clone()].fill(0);
        self.row = other.row;
        self.columns = other.columns.clone();
        self.slack[other.columns.clone()].copy_from_slice(&other.slack[other.columns.clone()]);
    }

    /// Takes a step north or south into `row`. `slack_after` gives `None` where a cell cannot.
    #[inline]
    fn advance(
        &mut self,
        row: Position,
        slack_after: impl Fn(Position, u32) -> Option<u32>,
        enter: &mut impl FnMut(Position) -> Searched<bool>,
    ) -> Searched<()> {
        let mut kept = self.columns.end..self.columns.start;
        for column in self.columns.clone() {
            let Some(slack) = std::mem::take(&mut self.slack[column]).checked_sub(1) else {
                continue;
            };
            if let Some(slack) = slack_after(self.row + column as Position, slack)
                && enter(row + column as Position)?
            {
                self.slack[column] = slack + 1;
                kept = kept.start.min(column)..column + 1;
            }
        }
        self.row = row;
        self.columns = if kept.is_empty() { 0..0 } else { kept };
        Ok(())
    }

    /// Takes all the steps east and west that the slack allows.
    #[inline]
    fn spread(&mut self, enter: &mut impl FnMut(Position) -> Searched<bool>) -> Searched<()> {
        let mut column = self.columns.start;
        while column < self.columns.end {
            if self.step_aside(column, column + 1, enter)? {
                self.columns.end = self.columns.end.max(column + 2);
            }
            column += 1;
        }
        while column > self.columns.start {
            column -= 1;
            if self.step_aside(column, column - 1, enter)? {
                self.columns.start = self.columns.start.min(column - 1);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn step_aside(
        &mut self,
        from: usize,
        to: usize,
        enter: &mut impl FnMut(Position) -> Searched<bool>,
    ) -> Searched<bool> {
        let known = self.slack[to];
        let offered = self.slack[from].saturating_sub(1);
        let gains = offered > known && (known > 0 || enter(self.row + to as Position)?);
        if gains {
            self.slack[to] = offered;
        }
        Ok(gains)
    }
}

pub struct LeapGraph {
    pub ground: Ground,
    parabola: Parabola,
    rising: Front,
    falling: Front,
}

impl LeapGraph {
    pub fn new(ground: Ground, jump: Jump) -> Self {
        let front = Front {
            row: 0,
            columns: 0..0,
            slack: vec![0; ground.layout.pitch[ROW] as usize],
        };
        Self {
            ground,
            parabola: Parabola::new(jump),
            rising: front.clone(),
            falling: front,
        }
    }

    fn leap(
        &mut self,
        origin: Position,
        account: &mut Account,
        visit: &mut impl FnMut(State, u64),
    ) -> Searched<()> {
        let Self {
            ground,
            parabola,
            rising,
            falling,
        } = self;
        let enter = &mut |to| enter(ground, to, visit);
        let mut north = 0;
        rising.begin(origin);
        falling.begin(origin);
        falling.spread(enter)?;
        loop {
            let mut south = 0;
            while !falling.columns.is_empty() {
                let width = falling.columns.len() as u64;
                account.meter.add(ROW_WORK + CELL_WORK * width)?;
                let gain = parabola.gain_of_fall(north, south, account)?;
                let fall = |from, slack| {
                    (!ground.has_floor(from)).then_some(Parabola::slack_after_fall(slack, gain))
                };
                falling.advance(ground.south(falling.row), fall, enter)?;
                falling.spread(enter)?;
                south += 1;
            }
            let may_rise = ground.is_footing(origin) && parabola.may_rise_after(north);
            if !may_rise || rising.columns.is_empty() {
                return Ok(());
            }
            let gain = parabola.gain_of_rise(north, account)?;
            let rise = |_, slack| Some(Parabola::slack_after_rise(slack, gain));
            rising.advance(ground.north(rising.row), rise, enter)?;
            rising.spread(enter)?;
            falling.copy_from(rising);
            north += 1;
        }
    }
}

/// Visits the state that a step onto a cell ends in. Returns true if the leap goes on from there.
#[inline(always)]
fn enter(ground: &Ground, to: Position, visit: &mut impl FnMut(State, u64)) -> Searched<bool> {
    let flags = ground.flags(to);
    if flags & (ENTERABLE | PORTAL) != ENTERABLE {
        if flags & (ENTERABLE | LANDABLE | OUTSIDE) == 0 {
            return Ok(false);
        }
        if let Some((state, _)) = ground.end_of_step(to)?
            && state.mode != STANDING
        {
            visit(state, 0);
            return Ok(false);
        }
        ground.take_optional_portals(to, visit)?;
    }
    let mode = if ground.is_footing(to) {
        STANDING
    } else {
        PASSING
    };
    visit(State::new(to, mode), 0);
    Ok(true)
}

impl Graph for LeapGraph {
    fn next_steps(
        &mut self,
        from: State,
        account: &mut Account,
        mut visit: impl FnMut(State, u64),
    ) -> Searched<()> {
        match from.mode {
            STANDING => {
                self.leap(from.position, account, &mut visit)?;
                self.ground.climb(from.position, &mut visit)?;
                self.ground.take_optional_portals(from.position, &mut visit)
            }
            IN_PORTAL => self.ground.take_forced_portals(from.position, &mut visit),
            _ => Ok(()),
        }
    }

    fn positions(&self) -> usize {
        self.ground.layout.positions()
    }

    fn dense_modes(&self) -> Mode {
        FIRST_MOVING_MODE
    }
}
