//! Places the large pieces of a plain grid, each of which is drawn as a block of one value.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::job::ImportJob;
use crate::engine::grid::{Cell, VariantId};
use crate::lang::eval::{Flow, Machine};
use crate::lang::import::{ObjectProperties, Pieces};

const LOOSE_CELL_WORK: u64 = 150;

/// Tells the values of a grid apart, since each has properties of its own.
type ValueId = Option<*const ObjectProperties>;

/// The cells that wait to be grouped into blocks.
pub type Blocks = BTreeMap<Cell, (VariantId, ValueId)>;

impl Machine<'_> {
    pub(super) fn set_aside(
        &mut self,
        pieces: &Pieces,
        variant: VariantId,
        blocks: &mut Blocks,
    ) -> Flow {
        self.charge(LOOSE_CELL_WORK * pieces.cells.len() as u64)?;
        let value = pieces.properties.as_ref().map(Rc::as_ptr);
        blocks.extend(pieces.cells.iter().map(|&cell| (cell, (variant, value))));
        Ok(())
    }

    pub(super) fn place_blocks(&mut self, mut blocks: Blocks, job: ImportJob) -> Flow {
        while let Some((corner, drawn @ (variant, _))) = blocks.pop_first() {
            let footprint = self
                .state
                .current
                .board
                .design_of(variant)
                .footprint(corner);
            let mut others = footprint.cells().skip(1);
            if let Some(gap) = others.find(|cell| blocks.remove(cell) != Some(drawn)) {
                let written = self.state.current.frame.written(corner);
                let what = format!("the value at {written} of {}", job.name());
                let error = self.left_over(&what, variant, gap, job.statement);
                return Err(self.with_place_of(corner, error).into());
            }
            self.place(corner, variant, job.import.origin, job.statement)?;
            self.charge(0)?;
        }
        Ok(())
    }
}
