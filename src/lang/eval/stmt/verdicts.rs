//! Counts and reports the verdict on an expectation, with the cells at fault and a map of them.

use crate::engine::grid::geometry::Extent;
use crate::engine::grid::{Cell, NodeId};
use crate::lang::diagnostic::{Diagnostic, Span, grouped};
use crate::lang::eval::expr::{Failure, Regions};
use crate::lang::eval::{Event, Flow, Machine, Stop};
use crate::lang::lower::program::View;

/// How many cells of each group are described.
pub const EXAMPLES: usize = 5;
/// How far the map extends round the first cell at fault, in layers, rows and columns.
const MAP_RADII: [i128; 3] = [0, 3, 7];
/// What it costs to record a verdict.
const VERDICT_WORK: u64 = 150;

impl Machine<'_> {
    /// Counts an expectation. If it has failed, `explain` is called, unless nobody would see the
    /// result.
    pub fn verdict(
        &mut self,
        span: Span,
        held: bool,
        explain: impl FnOnce(&mut Self) -> Flow<Failure>,
    ) -> Flow {
        self.reporter.outcome.expectations += 1;
        self.charge(VERDICT_WORK)?;
        self.reporter.send(Event::Verdict { span, held })?;
        if held {
            return Ok(());
        }
        self.reporter.outcome.failures += 1;
        if self.input.generator().is_some() {
            // An input that fails an expectation is not valid, so there is nothing to explain.
            return Err(Stop::Abandoned);
        }
        let window = self.failure_window();
        let is_reported = self.reporter.count_failure_at(span);
        let is_shown = is_reported && self.reporter.has_room();
        let failure = if is_shown || window.is_some() {
            explain(self)?
        } else {
            Failure::new(Diagnostic::failure(""))
        };
        for (window, (node, ..)) in failure
            .groups
            .iter()
            .filter_map(|group| Some((window?, group)))
        {
            let cells = self.state.current.board.cells_in(
                &failure.regions.nodes,
                *node,
                window,
                self.budget,
            )?;
            self.charge(cells.bytes())?;
            self.state.current.failed.push(cells);
        }
        let diagnostic = if is_shown {
            let cells = self.cells_to_locate(&failure)?;
            let mut diagnostic = self.with_examples(failure)?;
            if let Some(&first) = cells.first() {
                diagnostic = self.with_place_of(first, diagnostic);
            }
            for cell in cells {
                diagnostic = self.with_portals_at(cell, diagnostic);
            }
            self.traced(diagnostic)
        } else {
            failure.diagnostic
        };
        let diagnostic = diagnostic.about(self.state.current.file.as_deref());
        if is_reported {
            self.reporter.report(&diagnostic)
        } else {
            Ok(())
        }
    }

    /// The first cells at fault, if the board is from a file that may tell where they are.
    fn cells_to_locate(&mut self, failure: &Failure) -> Flow<Vec<Cell>> {
        let current = &mut self.state.current;
        let at_fault = failure.groups.iter().find(|(_, count, _)| *count > 0);
        let (Some(&(node, ..)), Some(_)) = (at_fault, &current.file) else {
            return Ok(Vec::new());
        };
        Ok(current
            .board
            .first_cells(&failure.regions.nodes, node, EXAMPLES, self.budget)?)
    }

    /// Adds the first cells of each group, and a map round the very first.
    fn with_examples(
        &mut self,
        Failure {
            mut diagnostic,
            mut regions,
            mut groups,
            mut centre,
        }: Failure,
    ) -> Flow<Diagnostic> {
        groups.retain(|(_, count, _)| *count > 0);
        if let Some(notes) = self.walk_notes(&mut regions, &groups)? {
            return Ok(notes.into_iter().fold(diagnostic, Diagnostic::note));
        }
        for (node, count, title) in &groups {
            let cells = self.state.current.board.first_cells(
                &regions.nodes,
                *node,
                EXAMPLES,
                self.budget,
            )?;
            let mut lines = cells
                .iter()
                .map(|&cell| self.explainer().describe(cell))
                .collect::<Result<Vec<_>, _>>()?;
            let more = count.saturating_sub(cells.len() as u64);
            if more > 0 {
                lines.push(format!("and {} more", grouped(more)));
            }
            if let Some(&first) = cells.first() {
                centre.get_or_insert(first);
                let note = if title.is_empty() {
                    lines.join("\n")
                } else {
                    format!("{title}:\n  {}", lines.join("\n  "))
                };
                diagnostic = diagnostic.note(note);
            }
        }
        let Some(centre) = centre else {
            return Ok(diagnostic);
        };
        let area = Extent::around(centre.map(i128::from), MAP_RADII)
            .within(self.state.current.frame.area());
        let mut marked: Vec<Cell> = Vec::new();
        for (node, ..) in &groups {
            marked.extend(
                self.state
                    .current
                    .board
                    .cells_in(&regions.nodes, *node, area, self.budget)?
                    .iter(),
            );
        }
        let mut view = self.view(View::Board, area)?;
        for zone in regions.named_zones() {
            if let Some((name, character, cells)) = self.marked_zone_in(area, zone)? {
                view.add_zone(name, character, cells);
            }
        }
        Ok(diagnostic.note(view.with_brackets(&marked)))
    }

    /// The cells at fault, what became of the walk that is to blame, and its map. `None` if no walk
    /// is.
    fn walk_notes(
        &mut self,
        regions: &mut Regions,
        groups: &[(NodeId, u64, String)],
    ) -> Flow<Option<Vec<String>>> {
        if regions.walks.is_empty() {
            return Ok(None);
        }
        let mut notes = Vec::new();
        let mut fault = None;
        let current = &mut self.state.current;
        for (node, count, title) in groups {
            let cells = current
                .board
                .first_cells(&regions.nodes, *node, EXAMPLES, self.budget)?;
            fault = fault.or(cells.first().map(|&cell| (*node, cell)));
            let mut shown: Vec<String> = cells
                .iter()
                .map(|&cell| current.frame.written(cell).to_string())
                .collect();
            let more = count.saturating_sub(cells.len() as u64);
            if more > 0 {
                shown.push(format!("and {} more", grouped(more)));
            }
            let title = if title.is_empty() { "at fault" } else { title };
            if *count > 1 || groups.len() > 1 {
                notes.push(format!("{title}: {}", shown.join(" ")));
            }
        }
        let Some(told) = self.tell_of_walk(regions, fault)? else {
            return Ok(None);
        };
        notes.extend(told);
        Ok(Some(notes))
    }
}
