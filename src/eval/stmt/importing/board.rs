//! Builds the board that a Minecraft file or a Tiled map describes.

use rustc_hash::FxHashMap;

use super::Job;
use crate::eval::{Flow, Machine};
use crate::explain::limits;
use crate::formats::{ImportedBoard, Marking, Piece, Pieces};
use crate::grid::geometry::{COLUMN, LAYER, ROW};
use crate::grid::{Facing, MAX_PIECES, Marks, Task, VariantId};
use crate::lower::program::{KindRef, Meaning, Num, Shape, SizedShape};
use crate::view::{Coordinates, Frame};

impl Machine<'_> {
    /// `meanings` are those of the legends that the reader was given.
    pub(super) fn build(&mut self, board: ImportedBoard, has_layers: bool, meanings: &[&Meaning], job: Job) -> Flow {
        let x_first = |at: [i64; 3]| match has_layers {
            true => Coordinates::new(at[COLUMN], at[LAYER], Some(at[ROW])),
            false => Coordinates::new(at[COLUMN], at[ROW], None),
        };
        let (size, lowest) = (x_first(board.size.map(i64::from)), x_first(board.lowest));
        self.start_board(Frame::new(size, lowest, true, job.statement, job.import.span)?)?;
        for (marking, cells) in board.markings {
            if let Some(marks) = marks(marking, meanings, job) {
                self.state.stage.board.mark(marks, cells, true, self.budget)?;
                self.pay(Task::Sets)?;
            }
        }
        if board.pieces.iter().map(|pieces| pieces.cells.len()).sum::<usize>() > MAX_PIECES {
            return Err(limits::too_many_pieces(job.statement).into());
        }
        let mut variants = FxHashMap::default();
        for pieces in board.pieces {
            let variant = match variants.get(&pieces.piece) {
                Some(&known) => known,
                None => self.imported_variant(pieces.piece, meanings, job)?,
            };
            variants.insert(pieces.piece, variant);
            variant.map_or(Ok(()), |variant| self.place_imported(pieces, variant, job))?;
        }
        Ok(())
    }

    fn imported_variant(&mut self, piece: Piece, meanings: &[&Meaning], job: Job) -> Flow<Option<VariantId>> {
        match piece {
            Piece::Legend(index) => match meanings[index] {
                Meaning::Piece(stance) => self.variant(stance, job.statement).map(Some),
                Meaning::Wall | Meaning::Open | Meaning::Zone(_) => Ok(None),
            },
            Piece::Light { kind, level } => {
                let mut of_pack = job.import.minecraft.iter().flat_map(|pack| pack.kinds.iter().copied());
                let kind = of_pack.find(|&id| self.kind_name(id) == kind).map(|id| self.kind(KindRef::OfPack(id)));
                let light = Shape::Sized(SizedShape::Light, Num::Small(level.into()));
                kind.map(|kind| self.variant_reaching(kind, Facing::EAST, Some(&light))).transpose()
            }
        }
    }

    fn place_imported(&mut self, pieces: Pieces, variant: VariantId, job: Job) -> Flow {
        let span = pieces.spot.map_or(job.statement, |spot| self.span_of(spot));
        let mut place = |cell| self.place(cell, variant, job.import.origin, span).and_then(|()| self.charge(0));
        // The usual advice is to clear the cell first, but this board has only just been made.
        let help =
            "move it in the map: no piece stands in a wall, and pieces share a cell only if their kinds have `stacks`";
        pieces.cells.into_iter().try_for_each(&mut place).map_err(|stop| stop.map_error(|error| error.help(help)))
    }
}

fn marks(marking: Marking, meanings: &[&Meaning], job: Job) -> Option<Marks> {
    match marking {
        Marking::Walls => Some(Marks::Walls),
        Marking::Spawnable => job.import.minecraft.as_ref().map(|pack| Marks::Zone(pack.spawnable)),
        Marking::Zone(index) => match meanings[index] {
            Meaning::Zone(zone) => Some(Marks::Zone(*zone)),
            Meaning::Wall | Meaning::Open | Meaning::Piece(_) => None,
        },
    }
}
