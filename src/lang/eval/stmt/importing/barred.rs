//! Keeps new pieces off the cells that an imported file bars to them.

use crate::engine::grid::{self, Cell, NodeId, VariantId};
use crate::lang::diagnostic::{Diagnostic, Span, clip};
use crate::lang::eval::Machine;

impl Machine<'_> {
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
}
