//! Finds the walk that made an expectation fail.

use super::investigator::Investigator;
use super::record::{Asked, WalkRecord};
use crate::engine::grid::{Area, Budgeted, Cell, NodeId, Walk, Walked};

/// The walk to tell of, and the cell that it should or should not have got to.
pub(super) type Culprit<'r> = (&'r WalkRecord, Option<Cell>);

impl Investigator<'_, '_> {
    /// `fault` is the region that should have had no cell, and its first.
    pub(super) fn culprit<'r>(
        &mut self,
        records: &'r [WalkRecord],
        fault: Option<(NodeId, Cell)>,
    ) -> Walked<Option<Culprit<'r>>> {
        let region = &*self.walker.region;
        let is_own_cause = |record: &&WalkRecord| match (record.asked, record.cells, fault) {
            _ if record.is_in_term => false,
            (_, None, _) => true,
            (Asked::To(..), Some(route), _) if region.is_given_empty(route) => true,
            (_, Some(cells), Some((fault, _))) => cells == fault,
            (_, Some(cells), None) => region.is_given_empty(cells),
        };
        let blamed = match (records.iter().find(is_own_cause), fault) {
            (Some(record), _) => Some((record, None)),
            (None, Some((fault, cell))) => self.deciding_walk(records, fault, cell)?,
            (None, None) => None,
        };
        if let Some((record, cell)) = blamed
            && let Some(cell) = cell.or(fault.map(|(_, cell)| cell))
            && let Some(feeder) = self.feeder(records, record, cell)?
        {
            return Ok(Some(feeder));
        }
        Ok(blamed)
    }

    /// A walk is to blame if the cell would not be at fault, had that walk gone otherwise.
    fn deciding_walk<'r>(
        &mut self,
        records: &'r [WalkRecord],
        fault: NodeId,
        cell: Cell,
    ) -> Budgeted<Option<Culprit<'r>>> {
        let mut lacking = Vec::new();
        // A cell that is reached and leads nowhere is a trap, and it is the way out that is wanted.
        let (leading, others): (Vec<_>, Vec<_>) = records
            .iter()
            .partition(|record| matches!(record.asked, Asked::LeadingInto));
        for record in leading.into_iter().chain(others) {
            let Some(cells) = record.cells else { continue };
            let is_route = matches!(record.asked, Asked::To(..));
            let otherwise = self.walker.region.with_complements(fault, &[cells]);
            if !self.holds(otherwise, cell)? {
                return Ok(Some((record, (!is_route).then_some(cell))));
            }
            if !is_route && !record.is_in_term && !self.holds(cells, cell)? {
                lacking.push((record, cells));
            }
        }
        let answers: Vec<NodeId> = lacking.iter().map(|&(_, cells)| cells).collect();
        let otherwise = self.walker.region.with_complements(fault, &answers);
        if self.holds(otherwise, cell)? {
            return Ok(None);
        }
        Ok(lacking.first().map(|&(record, _)| (record, Some(cell))))
    }

    /// A walk such as `reachable from (doors and explored) through doors` only fills out the things
    /// that another walk has found. That other walk is then the one to tell of.
    fn feeder<'r>(
        &mut self,
        records: &'r [WalkRecord],
        filling: &WalkRecord,
        cell: Cell,
    ) -> Walked<Option<Culprit<'r>>> {
        let (Asked::Reach, Some(things)) = (filling.asked, filling.walk.through) else {
            return Ok(None);
        };
        for record in records.iter().filter(|record| record.is_in_term) {
            let (Asked::Reach | Asked::Within(_), Some(found)) = (record.asked, record.cells)
            else {
                continue;
            };
            let region = &mut *self.walker.region;
            let other_starts = region.with_complements(filling.walk.from, &[found]);
            let possible_starts = region.or(filling.walk.from, other_starts);
            let never_starts = region.except(things, possible_starts);
            let is_fed =
                other_starts != filling.walk.from && !self.walker.has_cells(never_starts)?;
            if is_fed && self.holds(things, cell)? {
                let goal = self.cell_of_thing(filling, record, found, cell)?;
                return Ok(Some((record, Some(goal))));
            }
        }
        Ok(None)
    }

    /// Of the thing at `cell`, a cell that the feeder has `found`, or else one that it may enter.
    /// The last such cell is taken, since in a side view a door's foot is the easiest to get to.
    fn cell_of_thing(
        &mut self,
        filling: &WalkRecord,
        feeder: &WalkRecord,
        found: NodeId,
        cell: Cell,
    ) -> Walked<Cell> {
        let walker = &mut *self.walker;
        let from = walker.region.boxes(&[Area::cell(cell)]);
        let thing = walker.reachable(&Walk {
            from,
            ..filling.walk.clone()
        })?;
        for preferred in [found, walker.enterable(&feeder.walk)] {
            let cells = walker.region.and(thing, preferred);
            let cells = walker.cells_in(cells, walker.board.area())?;
            if let Some(area) = cells.boxes().last() {
                return Ok(area.end.map(|end| end - 1));
            }
        }
        Ok(cell)
    }
}
