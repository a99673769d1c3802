//! The graph of a walk's single steps: gaits, slopes, slides and portals.

use rustc_hash::FxHashMap;

use super::ground::{ENTERABLE, Ground, ICE, LANDABLE, OUTSIDE, PORTAL};
use super::layout::{Layout, Position};
use super::leaps::Leaps;
use super::state::{
    Account, BLOCKED, FIRST_MOVING_MODE, Graph, IN_PORTAL, Mode, PASSING, STANDING, Searched, State,
};
use crate::engine::grid::walk::moves::Offset;
use crate::engine::grid::walk::ways::PortalUse;

/// Slides in this many directions get dense tables, which is enough for the eight of a king.
const MAX_DENSE_SLIDES: Mode = 8;
const STATE_WORK: u64 = 8;
const STEP_WORK: u64 = 4;

/// One step, as a slide repeats it.
#[derive(Clone, Copy)]
struct Stride {
    /// What the step adds to a position.
    delta: Position,
    /// The mode of a walker who slides by this step.
    mode: Mode,
}

/// Gives each step the mode of its slide.
#[derive(Default)]
struct Slides {
    offsets: Vec<(Offset, Stride)>,
    by_offset: FxHashMap<Offset, Stride>,
}

impl Slides {
    fn stride(&mut self, offset: Offset, layout: &Layout) -> Stride {
        *self.by_offset.entry(offset).or_insert_with(|| {
            let stride = Stride {
                delta: layout.delta(offset),
                mode: FIRST_MOVING_MODE + self.offsets.len() as Mode,
            };
            self.offsets.push((offset, stride));
            stride
        })
    }

    #[inline]
    fn of_mode(&self, mode: Mode) -> &(Offset, Stride) {
        &self.offsets[(mode - FIRST_MOVING_MODE) as usize]
    }
}

pub struct StepGraph {
    pub ground: Ground,
    /// For each gait, the steps that are fixed offsets.
    strides: Vec<Vec<Stride>>,
    /// A copy of `Ground::has_uniform_steps`, since a slide asks that at every cell.
    has_uniform_steps: bool,
    slides: Slides,
    dense_modes: Mode,
    leaps: Option<Leaps>,
}

impl StepGraph {
    pub fn new(ground: Ground) -> Self {
        let mut slides = Slides::default();
        let mut strides = Vec::new();
        for moves in &ground.gaits {
            let stride = |&offset: &Offset| slides.stride(offset, &ground.layout);
            strides.push(moves.offsets.iter().map(stride).collect());
        }
        let dense_slides = if ground.has_ice {
            MAX_DENSE_SLIDES.min(slides.offsets.len() as Mode)
        } else {
            0
        };
        Self {
            has_uniform_steps: ground.has_uniform_steps(),
            leaps: ground.jump.map(Leaps::new),
            dense_modes: FIRST_MOVING_MODE + dense_slides,
            ground,
            strides,
            slides,
        }
    }

    #[inline]
    fn steps_of_gait(
        &mut self,
        from: Position,
        account: &mut Account,
        visit: &mut impl FnMut(State, u64),
    ) -> Searched<()> {
        let gait = self.ground.gait_number(from);
        let strides = &self.strides[gait];
        account.meter.add(STEP_WORK * strides.len() as u64)?;
        for &stride in strides {
            self.step(from, stride, account, visit)?;
        }
        if !self.ground.gaits[gait].has_only_offsets() {
            self.steps_by_casting(from, account, visit)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn steps_by_casting(
        &mut self,
        from: Position,
        account: &mut Account,
        visit: &mut impl FnMut(State, u64),
    ) -> Searched<()> {
        let layout = self.ground.layout;
        for to in self.ground.cast_from(from, account)? {
            let stride = if self.ground.is(to, ICE) {
                self.slides.stride(layout.offset(from, to), &layout)
            } else {
                // No slide follows, so the mode is never used.
                Stride {
                    delta: to.wrapping_sub(from),
                    mode: STANDING,
                }
            };
            self.step(from, stride, account, visit)?;
        }
        Ok(())
    }

    /// Takes one step of a gait, if it is allowed.
    #[inline(always)]
    fn step(
        &self,
        from: Position,
        stride: Stride,
        account: &mut Account,
        visit: &mut impl FnMut(State, u64),
    ) -> Searched<()> {
        let ground = &self.ground;
        let to = from.wrapping_add(stride.delta);
        let flags = ground.flags(to);
        if flags & (ENTERABLE | LANDABLE | OUTSIDE) == 0 || !ground.slopes_allow(from, to)? {
            return Ok(());
        }
        if flags & (ENTERABLE | ICE | PORTAL) == ENTERABLE {
            visit(State::standing(to), ground.cost(to)?);
        } else if flags & ENTERABLE != 0 && self.slides_on(to, stride, account)? {
            let cost = self.cost_of_slide(to, stride, account)?;
            visit(State::new(to, stride.mode), cost);
        } else if let Some((state, cost)) = ground.end_of_step(to)? {
            visit(state, cost);
        }
        Ok(())
    }

    /// Returns true if a step that has entered the cell `at` is repeated from there.
    #[inline(always)]
    fn slides_on(&self, at: Position, stride: Stride, account: &mut Account) -> Searched<bool> {
        let ground = &self.ground;
        if !ground.is(at, ICE) {
            return Ok(false);
        }
        if !self.has_uniform_steps && !self.gait_holds(at, stride, account)? {
            return Ok(false);
        }
        let next = at.wrapping_add(stride.delta);
        Ok(ground.may_enter(next)? && ground.slopes_allow(at, next)?)
    }

    /// Returns true if the gait at `from` holds this step.
    #[inline(never)]
    fn gait_holds(&self, from: Position, stride: Stride, account: &mut Account) -> Searched<bool> {
        let strides = &self.strides[self.ground.gait_number(from)];
        if strides.iter().any(|listed| listed.mode == stride.mode) {
            return Ok(true);
        }
        let to = from.wrapping_add(stride.delta);
        let (offset, _) = self.slides.of_mode(stride.mode);
        let is_cast = self.ground.cast_from(from, account)?.contains(&to);
        Ok(is_cast && self.ground.layout.offset(from, to) == *offset)
    }

    /// A slide is priced where it stops. It is known to go on from `first`.
    #[inline]
    fn cost_of_slide(
        &self,
        first: Position,
        stride: Stride,
        account: &mut Account,
    ) -> Searched<u64> {
        if !self.ground.has_costs() {
            return Ok(1);
        }
        let mut at = first.wrapping_add(stride.delta);
        while self.slides_on(at, stride, account)? {
            account.meter.add(STEP_WORK)?;
            at = at.wrapping_add(stride.delta);
        }
        Ok(self.ground.end_of_step(at)?.map_or(0, |(_, cost)| cost))
    }

    /// The state that a slide, which is paid for, is in after one more cell.
    #[inline]
    fn slide_further(&self, from: State, account: &mut Account) -> Searched<State> {
        let &(_, stride) = self.slides.of_mode(from.mode);
        let to = from.position.wrapping_add(stride.delta);
        let mode = if self.slides_on(to, stride, account)? {
            stride.mode
        } else if self.ground.forced_portal_cost(to)?.is_some() {
            IN_PORTAL
        } else {
            STANDING
        };
        Ok(State::new(to, mode))
    }
}

impl Ground {
    /// The state and the cost of a step that ends on a cell, unless it cannot land there.
    #[inline]
    pub fn end_of_step(&self, to: Position) -> Searched<Option<(State, u64)>> {
        match self.forced_portal_cost(to)? {
            Some(cost) if self.is(to, ENTERABLE) => Ok(Some((State::new(to, IN_PORTAL), cost))),
            Some(_) | None => self.landing_on(to),
        }
    }

    /// As `end_of_step`, for a step that no portal can follow.
    #[inline]
    fn landing_on(&self, to: Position) -> Searched<Option<(State, u64)>> {
        let mode = if self.may_enter(to)? {
            STANDING
        } else if self.is(to, LANDABLE) {
            BLOCKED
        } else {
            return Ok(None);
        };
        Ok(Some((State::new(to, mode), self.cost(to)?)))
    }

    /// Takes each portal that a walker on a cell may take as a step of its own.
    #[inline]
    pub fn take_optional_portals(
        &self,
        from: Position,
        visit: &mut impl FnMut(State, u64),
    ) -> Searched<()> {
        if self.is(from, PORTAL) && self.portal_use == PortalUse::Optional {
            for &landing in self.landings(from) {
                if let Some((state, cost)) = self.landing_on(landing)? {
                    visit(state, cost);
                }
            }
        }
        Ok(())
    }

    /// Leaves the state `IN_PORTAL`. The step into that state has paid for the cheapest landing.
    pub fn take_forced_portals(
        &self,
        from: Position,
        visit: &mut impl FnMut(State, u64),
    ) -> Searched<()> {
        let paid = self.forced_portal_cost(from)?.unwrap_or(0);
        for &landing in self.landings(from) {
            if self.is(landing, ENTERABLE) {
                visit(State::standing(landing), self.cost(landing)? - paid);
            }
        }
        Ok(())
    }
}

impl Graph for StepGraph {
    #[inline(always)]
    fn next_steps(
        &mut self,
        from: State,
        account: &mut Account,
        mut visit: impl FnMut(State, u64),
    ) -> Searched<()> {
        account.meter.add(STATE_WORK)?;
        let position = from.position;
        match (from.mode, &mut self.leaps) {
            (BLOCKED | PASSING, _) => Ok(()),
            (IN_PORTAL, _) => self.ground.take_forced_portals(position, &mut visit),
            (_, Some(leaps)) => {
                leaps.next_steps(&self.ground, from, account, &mut visit)?;
                self.ground.take_optional_portals(position, &mut visit)
            }
            (STANDING, None) => {
                self.steps_of_gait(position, account, &mut visit)?;
                self.ground.take_optional_portals(position, &mut visit)
            }
            (_, None) => {
                visit(self.slide_further(from, account)?, 0);
                Ok(())
            }
        }
    }

    fn positions(&self) -> usize {
        self.ground.layout.positions()
    }

    fn dense_modes(&self) -> Mode {
        self.dense_modes
    }

    #[inline]
    fn is_outdone(&mut self, state: State, count: u64) -> bool {
        self.leaps
            .as_mut()
            .is_some_and(|leaps| leaps.is_outdone(state, count))
    }
}
