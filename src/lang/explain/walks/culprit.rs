//! Finds the walk that made an expectation fail.

use super::investigator::Investigator;
use super::record::{Asked, WalkRecord};
use crate::engine::grid::{Budgeted, Cell, NodeId};

impl Investigator<'_, '_> {
    /// The walk to tell of, and the cell that it should or should not have got to.
    pub(super) fn culprit<'r>(
        &mut self,
        records: &'r [WalkRecord],
        fault: Option<(NodeId, Cell)>,
    ) -> Budgeted<Option<(&'r WalkRecord, Option<Cell>)>> {
        let region = &*self.walker.region;
        let is_own_cause = |record: &&WalkRecord| match (record.asked, record.cells, fault) {
            (_, None, _) => true,
            (Asked::To(..), Some(route), _) if region.is_given_empty(route) => true,
            (_, Some(cells), Some((fault, _))) => cells == fault,
            (_, Some(cells), None) => region.is_given_empty(cells),
        };
        if let Some(record) = records.iter().find(is_own_cause) {
            return Ok(Some((record, None)));
        }
        let Some((fault, cell)) = fault else {
            return Ok(None);
        };
        let mut lacking = Vec::new();
        // A cell that is reached and leads nowhere is a trap, and it is the way out that is wanted.
        let (leading, others): (Vec<_>, Vec<_>) = records
            .iter()
            .partition(|record| matches!(record.asked, Asked::LeadingInto));
        for record in leading.into_iter().chain(others) {
            let Some(cells) = record.cells else { continue };
            let is_route = matches!(record.asked, Asked::To(..));
            // A walk is to blame if the cell would not be at fault, had the walk gone otherwise.
            let otherwise = self.walker.region.with_complements(fault, &[cells]);
            if !self.holds(otherwise, cell)? {
                return Ok(Some((record, (!is_route).then_some(cell))));
            }
            if !is_route && !self.holds(cells, cell)? {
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
}
