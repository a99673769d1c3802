//! What an imported file forbids: new pieces on barred cells, and wires that join all networks.

use super::job::ImportJob;
use crate::engine::grid::{self, Cell, NodeId, VariantId};
use crate::lang::diagnostic::{Diagnostic, Span, clip};
use crate::lang::eval::{Flow, Machine};
use crate::lang::import::{BarredCells, BarredKinds};
use crate::lang::lower::program::{KindRef, Meaning};

impl Machine<'_> {
    /// `meanings` are those of the legends that the reader was given.
    pub(super) fn bar_cells(&mut self, barred: BarredCells, meanings: &[&Meaning], job: ImportJob) {
        if barred.cells.count() == 0 {
            return;
        }
        let kinds = match &barred.kinds {
            BarredKinds::All => None,
            BarredKinds::Listed {
                of_pack,
                of_legends,
            } => {
                let of_pack = of_pack.iter().filter_map(|name| job.kind(name));
                let mut kinds: Vec<KindRef> = of_pack.map(KindRef::OfPack).collect();
                for &index in of_legends {
                    if let Meaning::Piece(stance) = meanings[index] {
                        kinds.push(stance.kind);
                    }
                }
                Some(kinds.into_iter().map(|kind| self.kind(kind)).collect())
            }
        };
        self.state.current.rules.barred.push((kinds, barred));
    }

    /// The cells that a new piece may not take, although they are empty.
    pub fn barred_cells(&self, variant: VariantId, region: &mut grid::Region) -> Option<NodeId> {
        let current = &self.state.current;
        let mut all = None;
        for barred in current
            .rules
            .barred_to(current.board.design_of(variant).kind)
        {
            let node = region.given(barred.cells.clone());
            all = Some(all.map_or(node, |others| region.or(others, node)));
        }
        all
    }

    #[cold]
    pub fn refuse_if_barred(
        &self,
        cell: Cell,
        variant: VariantId,
        span: Span,
    ) -> Result<(), Diagnostic> {
        let current = &self.state.current;
        let design = current.board.design_of(variant);
        let mut barred = current.rules.barred_to(design.kind);
        let Some(barred) = barred.find(|barred| barred.cells.meets(design.footprint(cell))) else {
            return Ok(());
        };
        let name = clip(self.kind_name(design.kind));
        let written = current.frame.written(cell);
        let message = format!("{name} cannot stand at {written}: {}", barred.reason);
        Err(Diagnostic::error(message)
            .label(span, "it is placed here")
            .help(barred.help))
    }

    /// Refuses a `linked` search while a piece stands that must keep two networks apart.
    pub fn refuse_if_unlinkable(&mut self, span: Span) -> Flow {
        let current = &mut self.state.current;
        let Some(attachment) = &current.rules.attachment else {
            return Ok(());
        };
        for (cell, name) in attachment.network_dividers() {
            if current.board.occupant(cell, self.budget)?.is_some() {
                let written = current.frame.written(cell);
                let message =
                    format!("`linked` would join the two sides of the {name} at {written}");
                let help = "leave `linked` out, or `remove` that piece first";
                let error = Diagnostic::error(message).label(span, "this asks for one network");
                return Err(error.help(help).into());
            }
        }
        Ok(())
    }
}
