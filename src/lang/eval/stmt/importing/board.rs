//! Builds the board that a file describes, with its walls and zones.

use super::Job;
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::engine::grid::{Marks, Task};
use crate::formats::{ImportedBoard, Marking};
use crate::lang::eval::{Flow, Machine};
use crate::lang::lower::program::{Meaning, Zone};
use crate::lang::view::{Coordinates, Frame};

impl Machine<'_> {
    /// `meanings` are those of the legends that the reader was given.
    pub(super) fn build(
        &mut self,
        board: ImportedBoard,
        has_layers: bool,
        meanings: &[&Meaning],
        job: Job,
    ) -> Flow {
        let x_first = |at: [i64; 3]| match has_layers {
            true => Coordinates::new(at[COLUMN], at[LAYER], Some(at[ROW])),
            false => Coordinates::new(at[COLUMN], at[ROW], None),
        };
        let (size, lowest) = (x_first(board.size.map(i64::from)), x_first(board.lowest));
        self.start_board(Frame::new(
            size,
            lowest,
            true,
            job.statement,
            job.import.span,
        )?)?;
        for (marking, cells) in board.markings {
            if let Some(marks) = marks(marking, meanings, &self.program.zones, job) {
                self.state
                    .current
                    .board
                    .mark(marks, cells, true, self.budget)?;
                self.pay(Task::Sets)?;
            }
        }
        Ok(())
    }
}

fn marks(marking: Marking, meanings: &[&Meaning], zones: &[Zone], job: Job) -> Option<Marks> {
    match marking {
        Marking::Walls => Some(Marks::Walls),
        Marking::OfPack(name) => {
            let mut of_packs = job
                .import
                .minecraft
                .iter()
                .chain(&job.import.factorio)
                .flat_map(|pack| &pack.zones);
            of_packs
                .find(|&&id| zones[id as usize].name == name)
                .copied()
                .map(Marks::Zone)
        }
        Marking::Zone(index) => match meanings[index] {
            Meaning::Zone(zone) => Some(Marks::Zone(*zone)),
            Meaning::Wall | Meaning::Open | Meaning::Piece(_) => None,
        },
    }
}
