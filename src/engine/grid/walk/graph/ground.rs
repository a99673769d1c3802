//! One window of a board as tables: what each cell is to a walk, and where a step from it lands.

use std::array::from_fn;
use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::layout::{Layout, Position};
use super::state::{Account, HASHED_STATE_BYTES, Halt, Searched};
use super::values::ValueTable;
use crate::engine::grid::board::Blockers;
use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::cast::Caster;
use crate::engine::grid::formula::Operand;
use crate::engine::grid::geometry::{Area, ROW};
use crate::engine::grid::region::NodeId;
use crate::engine::grid::set::{Cells, Operator};
use crate::engine::grid::walk::moves::Moves;
use crate::engine::grid::walk::walker::{Terrain, Walk, Walker};
use crate::engine::grid::walk::ways::{Jump, PortalUse, Slope, WalkError};

/// The cell may be entered, and lies in the window.
pub const ENTERABLE: u8 = 1;
/// A step may land on the cell, even if it may not be entered.
pub const LANDABLE: u8 = 2;
/// The cell may be entered, but lies outside the window.
pub const OUTSIDE: u8 = 4;
pub const ICE: u8 = 8;
/// A portal starts on the cell.
pub const PORTAL: u8 = 16;
/// The cell is the floor of the one north of it.
pub const SUPPORT: u8 = 32;
pub const LADDER: u8 = 64;

const SETUP_WORK: u64 = 1500;
const PORTAL_WORK: u64 = 40;
const RAY_CELL_WORK: u64 = 8;
const CAST_WORK: u64 = 100;
const CAST_CELL_WORK: u64 = 8;

pub struct Ground {
    pub layout: Layout,
    /// Steps are known only from the cells of this box. The layout's area holds all their ends.
    window: Area,
    flags: Vec<u8>,
    /// The moves of each gait. The first are for the cells that no gait holds.
    pub gaits: Vec<Moves>,
    /// For each position, its index in `gaits`. The table is empty if there is only one.
    gait_numbers: Vec<u32>,
    slopes: Vec<(Slope, ValueTable)>,
    costs: Option<ValueTable>,
    pub has_ice: bool,
    pub jump: Option<Jump>,
    pub portal_use: PortalUse,
    landings: FxHashMap<Position, SmallVec<[Position; 2]>>,
    /// The cells that may not be entered, if a gait has a shape that they can stop.
    blockers: Blockers,
}

impl Walker<'_> {
    /// The tables for the steps from the cells of `window`.
    pub(super) fn ground(
        &mut self,
        walk: &Walk,
        terrain: Terrain,
        window: Area,
    ) -> Budgeted<Ground> {
        let ways = &walk.ways;
        let board = self.board.area();
        let mut gaits = vec![self.moves(ways.moving.as_ref())?];
        for gait in &ways.gaits {
            gaits.push(self.moves(Some(&gait.shape))?);
        }
        let mut area = window;
        let mut border = if ways.jump.is_some() {
            [0, 1, 1]
        } else {
            [0; 3]
        };
        for moves in &gaits {
            area = area.hull(moves.surroundings(window, board));
            if moves.sees_far_from(window) {
                area = board;
            }
            border = from_fn(|axis| border[axis].max(moves.stride()[axis]));
        }
        let layout = Layout::new(area, border, self.budget)?;
        self.budget
            .spend(SETUP_WORK + layout.positions() as u64, Task::Walking)?;
        let mut ground = Ground {
            layout,
            window: if area == board { board } else { window },
            flags: vec![0; layout.positions()],
            gaits,
            gait_numbers: self.gait_numbers(walk, &layout)?,
            slopes: Vec::new(),
            costs: None,
            has_ice: ways.ice.is_some(),
            jump: ways.jump,
            portal_use: ways.portals,
            landings: FxHashMap::default(),
            blockers: Blockers::new(board),
        };
        self.paint_flags(&mut ground, walk, terrain)?;
        for slope in &ways.slopes {
            let heights = self.values(&slope.height, &layout)?;
            ground.slopes.push((slope.clone(), heights));
        }
        if let Some(cost) = &ways.cost {
            ground.costs = Some(self.values(cost, &layout)?);
        }
        if ways.portals != PortalUse::Never {
            self.add_portals(&mut ground)?;
        }
        if ground.has_stoppable_shape() {
            let enterable = self.cells_in(terrain.enterable, area)?;
            let all = Cow::Owned(Cells::of(area));
            let closed = Cells::zip(all, Operator::Except, &enterable, area, self.budget)?;
            // They count as solid pieces, since a walker may start on one and still look out.
            ground.blockers.solids.toggle(&closed, true, self.budget)?;
        }
        Ok(ground)
    }

    fn values(&mut self, operand: &Operand, layout: &Layout) -> Budgeted<ValueTable> {
        let values = operand.values(self.board, self.region, layout.area, self.budget)?;
        ValueTable::new(operand, &values, layout, self.budget)
    }

    fn gait_numbers(&mut self, walk: &Walk, layout: &Layout) -> Budgeted<Vec<u32>> {
        if walk.ways.gaits.is_empty() {
            return Ok(Vec::new());
        }
        self.budget
            .hold(8 * layout.positions() as u64, Task::Walking)?;
        let mut numbers = vec![0; layout.positions()];
        for (number, gait) in (1..).zip(&walk.ways.gaits) {
            let cells = self.cells_in(gait.from, layout.area)?;
            self.budget.spend(4 * cells.count(), Task::Walking)?;
            for position in layout.positions_of(&cells) {
                numbers[position as usize] = number;
            }
        }
        Ok(numbers)
    }

    fn paint_flags(&mut self, ground: &mut Ground, walk: &Walk, terrain: Terrain) -> Budgeted<()> {
        let mut layers: Vec<(NodeId, u8)> = Vec::new();
        if ground.window == ground.layout.area {
            layers.push((terrain.enterable, ENTERABLE));
        } else {
            let window = self.region.boxes(&[ground.window]);
            layers.push((self.region.and(terrain.enterable, window), ENTERABLE));
            layers.push((self.region.except(terrain.enterable, window), OUTSIDE));
        }
        if terrain.landable != terrain.enterable {
            layers.push((terrain.landable, LANDABLE));
        }
        layers.extend(walk.ways.ice.map(|ice| (ice, ICE)));
        if let Some(jump) = walk.ways.jump {
            layers.push((self.supports(walk, jump), SUPPORT));
            layers.extend(jump.ladders.map(|ladders| (ladders, LADDER)));
        }
        for (node, flag) in layers {
            let cells = self.cells_in(node, ground.layout.area)?;
            ground
                .layout
                .paint(&cells, flag, &mut ground.flags, self.budget)?;
        }
        ground.flags[ground.layout.elsewhere as usize] = OUTSIDE;
        Ok(())
    }

    fn add_portals(&mut self, ground: &mut Ground) -> Budgeted<()> {
        let layout = ground.layout;
        let mut entries = 0;
        for (from, to) in self.board.inner_portals() {
            self.budget.spend(PORTAL_WORK, Task::Walking)?;
            if !from.meets(ground.window) {
                continue;
            }
            let starts = from.clip(ground.window, self.budget)?;
            entries += starts.count();
            self.budget
                .hold(2 * HASHED_STATE_BYTES * entries, Task::Walking)?;
            self.budget
                .spend(PORTAL_WORK * starts.count(), Task::Walking)?;
            let landing = if layout.area.contains(to) {
                layout.position(to)
            } else {
                layout.elsewhere
            };
            for start in layout.positions_of(&starts) {
                ground.flags[start as usize] |= PORTAL;
                ground.landings.entry(start).or_default().push(landing);
            }
        }
        Ok(())
    }
}

impl Ground {
    #[inline]
    pub fn flags(&self, position: Position) -> u8 {
        self.flags[position as usize]
    }

    #[inline]
    pub fn is(&self, position: Position, flag: u8) -> bool {
        self.flags(position) & flag != 0
    }

    /// Returns true if a walker may enter a cell, and halts if that takes it out of the window.
    #[inline]
    pub fn may_enter(&self, position: Position) -> Searched<bool> {
        if self.is(position, OUTSIDE) {
            return Err(Halt::Escaped);
        }
        Ok(self.is(position, ENTERABLE))
    }

    #[inline]
    pub fn north(&self, position: Position) -> Position {
        position - self.layout.pitch[ROW]
    }

    #[inline]
    pub fn south(&self, position: Position) -> Position {
        position + self.layout.pitch[ROW]
    }

    #[inline]
    pub fn has_floor(&self, position: Position) -> bool {
        self.is(self.south(position), SUPPORT)
    }

    #[inline]
    pub fn is_footing(&self, position: Position) -> bool {
        self.has_floor(position) | self.is(position, LADDER)
    }

    #[inline]
    pub fn gait_number(&self, position: Position) -> usize {
        self.gait_numbers
            .get(position as usize)
            .map_or(0, |&number| number as usize)
    }

    /// Returns true if a door can stop a step from a cell from which none lands on the door itself.
    /// A ray is such a step if a slope forbids landing on the door, but not beyond it.
    pub fn doors_cast_shadows(&self) -> bool {
        let has_rays = self.gaits.iter().any(|moves| !moves.rays.is_empty());
        self.has_stoppable_shape() || (has_rays && !self.slopes.is_empty())
    }

    fn has_stoppable_shape(&self) -> bool {
        self.gaits.iter().any(Moves::has_stoppable_shape)
    }

    /// Returns true if every cell has the same steps, and all of them are fixed offsets.
    pub fn has_uniform_steps(&self) -> bool {
        matches!(&self.gaits[..], [only] if only.has_only_offsets())
    }

    /// Returns true if only the cell where a step ends decides what comes of the step.
    pub fn judges_steps_by_end(&self) -> bool {
        let has_forced_portals = self.portal_use == PortalUse::Forced && !self.landings.is_empty();
        self.slopes.is_empty() && !self.has_ice && self.jump.is_none() && !has_forced_portals
    }

    pub fn all_flags(&self) -> &[u8] {
        &self.flags
    }

    /// For each position, its cost. It is 255 where that is missing, or does not fit in a byte.
    pub fn small_costs(&self) -> Vec<u8> {
        match &self.costs {
            Some(costs) => costs.as_bytes(),
            None => vec![1; self.flags.len()],
        }
    }

    pub fn has_costs(&self) -> bool {
        self.costs.is_some()
    }

    /// What a step that ends on a cell counts as.
    #[inline]
    pub fn cost(&self, position: Position) -> Searched<u64> {
        let Some(costs) = &self.costs else {
            return Ok(1);
        };
        match costs.get(position)? {
            cost @ 0.. => Ok(cost as u64),
            cost => Err(self.negative_cost(position, cost)),
        }
    }

    #[cold]
    fn negative_cost(&self, position: Position, cost: i64) -> Halt {
        WalkError::NegativeCost(self.layout.cell(position), cost).into()
    }

    /// Returns true if no slope forbids the step between two cells.
    #[inline(always)]
    pub fn slopes_allow(&self, from: Position, to: Position) -> Searched<bool> {
        for (slope, heights) in &self.slopes {
            if !slope.allows(heights.get(from)?, heights.get(to)?) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The part of a row from its first enterable cell to its last, if it has one.
    pub fn trimmed_to_enterable(&self, row: Range<usize>) -> Option<Range<usize>> {
        let is_enterable = |flags: &u8| flags & ENTERABLE != 0;
        let flags = &self.flags[row.clone()];
        let first = flags.iter().position(is_enterable)?;
        let last = flags.iter().rposition(is_enterable)?;
        Some(row.start + first..row.start + last + 1)
    }

    /// Sets `links` to the directions in which each position of `row` is linked to the one that
    /// lies `delta` further on. They are those of `directions` that the slopes allow.
    pub fn find_links(
        &self,
        row: Range<usize>,
        delta: Position,
        directions: u8,
        links: &mut Vec<u8>,
    ) -> Searched<()> {
        let first_end = (row.start as Position).wrapping_add(delta) as usize;
        let pairs = self.flags[row.clone()].iter().zip(&self.flags[first_end..]);
        links.clear();
        links.extend(pairs.map(|(from, to)| (from & to & ENTERABLE) * directions));
        for (slope, heights) in &self.slopes {
            heights.cut_links(slope, [row.start, first_end], links)?;
        }
        Ok(())
    }

    /// The landings of the portals that start on a cell.
    pub fn landings(&self, position: Position) -> &[Position] {
        self.landings.get(&position).map_or(&[], |ends| &ends[..])
    }

    /// The cost of the cheapest portal, if a step that ends on this cell must go on through one.
    #[inline]
    pub fn forced_portal_cost(&self, position: Position) -> Searched<Option<u64>> {
        if self.is(position, PORTAL) && self.portal_use == PortalUse::Forced {
            self.cheapest_landing(position)
        } else {
            Ok(None)
        }
    }

    fn cheapest_landing(&self, position: Position) -> Searched<Option<u64>> {
        let mut least: Option<u64> = None;
        for &landing in self.landings(position) {
            if self.may_enter(landing)? {
                let cost = self.cost(landing)?;
                least = Some(least.map_or(cost, |least| least.min(cost)));
            }
        }
        Ok(least)
    }

    /// Where the rays and the large shapes of a cell's gait land.
    pub fn cast_from(&self, from: Position, account: &mut Account) -> Searched<Vec<Position>> {
        let moves = &self.gaits[self.gait_number(from)];
        let mut ends = Vec::new();
        for ray in &moves.rays {
            let delta = self.layout.delta(ray.step.map(i64::from));
            let mut at = from;
            for _ in 0..ray.length {
                at = at.wrapping_add(delta);
                ends.push(at);
                if !self.may_enter(at)? {
                    break;
                }
            }
        }
        account.meter.add(RAY_CELL_WORK * ends.len() as u64)?;
        let caster = Caster {
            blockers: &self.blockers,
            budget: account.budget,
        };
        for shape in &moves.shapes {
            account.meter.add(CAST_WORK)?;
            let cell = self.layout.cell(from);
            caster.cast(shape, cell, self.layout.area, &mut |area| {
                let positions = self.layout.rows(area).flatten();
                ends.extend(positions.map(|position| position as Position));
                account.meter.add(CAST_CELL_WORK * area.volume())
            })?;
        }
        ends.retain(|&end| end != from && self.is(end, ENTERABLE | LANDABLE | OUTSIDE));
        Ok(ends)
    }

    /// Lets walkers enter the cell of a door.
    pub fn open(&mut self, position: Position, budget: &Budget) -> Budgeted<()> {
        let cell = self.layout.cell(position);
        let is_inside = self.window.contains(cell);
        self.flags[position as usize] |= if is_inside { ENTERABLE } else { OUTSIDE };
        if self.blockers.solids.contains(cell) {
            self.blockers.solids.toggle_cell(cell, false, budget)?;
        }
        Ok(())
    }

    pub fn bytes(&self) -> u64 {
        let heights = self.slopes.iter().map(|(_, heights)| heights);
        let values: u64 = heights.chain(&self.costs).map(ValueTable::bytes).sum();
        let landings = HASHED_STATE_BYTES * self.landings.len() as u64;
        (self.flags.len() + 4 * self.gait_numbers.len()) as u64 + values + landings
    }
}
