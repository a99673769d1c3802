//! The cells that are not yet done, and what each still demands: pieces that reach it, light, or both.

use crate::grid::geometry::{COLUMN, LAYER, ROW};
use crate::grid::{Area, Board, Budget, Budgeted, Caster, Cell, Cells, Meter, NodeId, Shape, Task};

use super::job::{Choice, Job};

pub struct Demands {
    /// The cells are in reading order.
    pub cells: Vec<Cell>,
    window: Area,
    /// For each cell, the number of its demand for pieces and of its demand for light.
    for_pieces: Vec<Option<u32>>,
    for_light: Vec<Option<u32>>,
    /// For each demand, the position of its cell.
    pub owners: Vec<u32>,
    pub needs: Vec<u32>,
}

impl Demands {
    /// `undone` holds the cells of the node `pending`.
    pub fn new(board: &mut Board, job: &mut Job, pending: NodeId, undone: &Cells, budget: &Budget) -> Budgeted<Self> {
        let (reached, lit) = (job.reached(), job.lit());
        let [unreached, unlit] = [reached, lit].map(|done| job.region.except(pending, done));
        let (unreached, unlit) =
            (board.cells(&job.region, unreached, budget)?, board.cells(&job.region, unlit, budget)?);
        let mut demands = Self {
            cells: undone.iter().collect(),
            window: undone.bounds(),
            for_pieces: Vec::new(),
            for_light: Vec::new(),
            owners: Vec::new(),
            needs: Vec::new(),
        };
        let lacking = demands.lacking(board, job, budget)?;
        for (position, &cell) in demands.cells.iter().enumerate() {
            let mut demand = |need: u64| {
                demands.owners.push(position as u32);
                // No board has as many sites as this, so a greater need is just as far out of reach.
                demands.needs.push(need.min(i32::MAX as u64) as u32);
                demands.needs.len() as u32 - 1
            };
            demands.for_pieces.push(unreached.contains(cell).then(|| demand(lacking[position])));
            demands.for_light.push(unlit.contains(cell).then(|| demand(1)));
        }
        Ok(demands)
    }

    /// How many more pieces must reach each cell, if too few do.
    fn lacking(&self, board: &Board, job: &Job, budget: &Budget) -> Budgeted<Vec<u64>> {
        let times = job.times.unwrap_or(1);
        let mut lacking = vec![times; self.cells.len()];
        if times > 1 {
            let listed = job.listed();
            budget.spend(60 * board.piece_count() as u64, Task::Covering)?;
            for piece in board.pieces().filter(|piece| listed.holds(board.design(piece))) {
                let mut count = |position: usize| lacking[position] = lacking[position].saturating_sub(1);
                self.visit_reached(board.caster(budget), &board.design(piece).shape, piece.cell, &mut count)?;
            }
        }
        Ok(lacking)
    }

    /// Puts in `served` the demands that a piece on `site` would serve, in rising order.
    pub fn served(
        &self,
        caster: Caster,
        job: &Job,
        choice: &Choice,
        site: Cell,
        served: &mut Vec<u32>,
    ) -> Budgeted<()> {
        served.clear();
        if job.times.is_some() || job.standing_counts() {
            self.visit_reached(caster, &choice.design.shape, site, &mut |at| served.extend(self.for_pieces[at]))?;
        }
        if let Some(level) = job.level {
            self.visit_reached(caster, &choice.lighting(level), site, &mut |at| served.extend(self.for_light[at]))?;
        }
        if job.standing_counts()
            && let Ok(own) = self.cells.binary_search(&site)
        {
            served.extend(self.for_pieces[own]);
        }
        // The stable sort merges runs that are in order already.
        served.sort();
        served.dedup();
        Ok(())
    }

    fn visit_reached(&self, caster: Caster, shape: &Shape, from: Cell, visit: &mut impl FnMut(usize)) -> Budgeted<()> {
        let mut meter = Meter::new(caster.budget, Task::Covering);
        caster.cast(shape, from, self.window, &mut |area| self.visit_within(area, &mut meter, visit))
    }

    /// Leaps over what lies outside the box, so that a vast box over few cells costs little.
    fn visit_within(&self, area: Area, meter: &mut Meter, visit: &mut impl FnMut(usize)) -> Budgeted<()> {
        let (mut at, mut next) = (0, area.low);
        while next[LAYER] < area.end[LAYER] {
            at += self.cells[at..].partition_point(|cell| *cell < next);
            let run = self.cells[at..].iter().take_while(|&&cell| area.contains(cell)).count();
            (at..at + run).for_each(&mut *visit);
            at += run;
            meter.add(50 + 3 * run as u64)?;
            let Some(&[layer, row, column]) = self.cells.get(at) else { break };
            let row = row.max(area.low[ROW]) + u32::from(row >= area.low[ROW] && column >= area.end[COLUMN]);
            next = if row < area.end[ROW] {
                [layer, row, area.low[COLUMN]]
            } else {
                [layer + 1, area.low[ROW], area.low[COLUMN]]
            };
        }
        Ok(())
    }
}
