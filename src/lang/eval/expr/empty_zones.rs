//! Warns of a marked zone that has no cells, since a question about it then checks nothing.

use crate::engine::grid::Marks;
use crate::lang::diagnostic::{Diagnostic, Span, clip};
use crate::lang::eval::{Flow, Machine};
use crate::lang::lower::program::{Meaning, ZoneId};

impl Machine<'_> {
    /// Whether the board's map came from the input, in which any of its characters may be missing.
    pub fn is_map_from_input(&self) -> bool {
        self.last_read.is_some() && self.state.current.file.is_none()
    }

    /// `span` is where the zone is used.
    pub(super) fn warn_if_empty(&mut self, id: ZoneId, span: Span) -> Flow {
        let zone = &self.program.zones[id as usize];
        let current = &self.state.current;
        if current.board.has_any(Marks::Zone(id))
            || current.rules.optional_zones.contains(&id)
            || current.marked_zones.contains(&id)
            || zone.is_marked_after(span)
            || !self.reporter.may_warn_at(span)
        {
            return Ok(());
        }
        let fills_zone =
            |(_, meaning): (_, &Meaning)| matches!(meaning, Meaning::Zone(own) if *own == id);
        if self.is_map_from_input() && self.legends().any(fills_zone) {
            return Ok(());
        }
        let name = clip(&zone.name);
        let warning = Diagnostic::warning(format!("the zone `{name}` has no cells"))
            .label(span, "nothing on this board is marked as this")
            .help(format!(
                "`mark REGION as {name}` fills it, as does a map or an import that has such cells, \
                 below its legend; a new board empties it"
            ));
        self.reporter.report_unused((span, 0), Some(warning))
    }
}
