//! Stores the numbers that legends give to the things of an imported board.

use super::job::ImportJob;
use crate::engine::grid::Cells;
use crate::lang::eval::state::Matched;
use crate::lang::eval::{Flow, Machine};
use crate::lang::import::Patch;
use crate::lang::lower::program::{FieldLegend, Meaning};

impl Machine<'_> {
    /// `meanings` are those of the legends that the reader was given.
    pub(super) fn store_patches(
        &mut self,
        patches: &[Patch],
        meanings: &[&Meaning],
        job: ImportJob,
    ) -> Flow {
        for patch in patches {
            let Meaning::Field(legend) = meanings[patch.legend] else {
                continue;
            };
            let number = self.number_for(patch, legend, job)?;
            let board = &mut self.state.current.board;
            let field = board.field_mut(legend.field, self.budget)?;
            for &area in &patch.areas {
                field.fill(area, number, self.budget)?;
            }
        }
        Ok(())
    }

    /// For a format whose things have no properties, and which gives a legend's cells all at once.
    pub(super) fn store_on_cells(&mut self, legend: &FieldLegend, cells: &Cells) -> Flow {
        let number = self.legend_number(legend)?;
        let board = &mut self.state.current.board;
        let field = board.field_mut(legend.field, self.budget)?;
        for area in cells.boxes() {
            field.fill(area, number, self.budget)?;
        }
        Ok(())
    }

    fn number_for(&mut self, patch: &Patch, legend: &FieldLegend, job: ImportJob) -> Flow<i64> {
        self.state.matched = Some(Matched {
            properties: patch.properties.clone(),
            asked: Vec::new(),
        });
        let number = self.legend_number(legend);
        self.state.matched = None;
        number.map_err(|stop| {
            let location = patch.location.clone();
            let span = location.map_or(job.statement, |location| self.span_of(location));
            let label = format!("for {}", patch.description);
            job.trace(stop.map_error(|error| error.label_first(span, label)))
        })
    }
}
