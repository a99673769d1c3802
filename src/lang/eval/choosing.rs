//! Picks the board that a run hands back, and skips the scenarios that this board does not need.

use super::final_board::FinalBoard;
use super::machine::Machine;
use super::plan::BoardChoice;
use super::stop::{Flow, Stop};
use crate::engine::grid::Area;
use crate::lang::diagnostic::{Diagnostic, clip, listed, nearest};
use crate::lang::lower::program::Scenario;

/// On a larger board, the cells of a failure are looked for only in the part that is to be drawn.
const MAX_SEARCHED_CELLS: u64 = 1 << 27;
/// The most names of scenarios that a run notes, and the most that an error lists.
const MAX_NOTED_SCENARIOS: usize = 500;
const MAX_LISTED_SCENARIOS: usize = 10;

fn is_same_name(a: &str, b: &str) -> bool {
    a.trim().to_lowercase() == b.trim().to_lowercase()
}

impl<'a> Machine<'a> {
    /// Runs a scenario, unless the plan has no use for it.
    pub(super) fn scenario(&mut self, scenario: &'a Scenario, name: &str) -> Flow {
        let BoardChoice::Only {
            scenario: wanted, ..
        } = self.plan.board
        else {
            return self.run_scenario(scenario, name);
        };
        let is_named = wanted.is_some_and(|wanted| is_same_name(wanted, name));
        if is_named || self.plan.scenario == Some(scenario.extent) {
            self.chosen_scenario = Some(scenario.extent);
            self.run_scenario(scenario, name)?;
            return Err(Stop::Finished);
        }
        self.note_scenario(name);
        // A scenario changes nothing for those below it, except by taking their input.
        if self.program.first_read.is_some() {
            self.run_scenario(scenario, name)?;
        }
        Ok(())
    }

    /// Called when a scenario has `ended`, before it is undone. Returns how it counts as ended.
    pub(super) fn end_scenario(&mut self, name: &str, ended: Flow) -> Flow {
        match self.plan.board {
            BoardChoice::Last if matches!(ended, Err(Stop::Finished)) => {
                self.keep_board(Some(name))
            }
            BoardChoice::Last if self.has_board() => self.note_scenario(name),
            BoardChoice::Only { purpose, .. } if self.chosen_scenario.is_some() => {
                return self.require_board(Some(name), purpose, ended);
            }
            BoardChoice::None | BoardChoice::Last | BoardChoice::Only { .. } => {}
        }
        ended
    }

    /// The same for the file, or for one turn of its `import each`.
    pub(super) fn end_file(&mut self, ended: Flow, is_last_turn: bool) -> Flow {
        let is_run_over = is_last_turn || matches!(ended, Err(Stop::Finished));
        if !is_run_over || self.chosen_board.is_some() || self.chosen_scenario.is_some() {
            return ended;
        }
        match self.plan.board {
            BoardChoice::None => ended,
            BoardChoice::Last => {
                self.keep_board(None);
                ended
            }
            BoardChoice::Only {
                scenario: None,
                purpose,
            } => self.require_board(None, purpose, ended),
            BoardChoice::Only {
                scenario: Some(wanted),
                ..
            } => {
                // If the file has ended early, the scenario may lie beyond that point.
                ended?;
                Err(self.unknown_scenario(wanted).into())
            }
        }
    }

    /// The box in which the cells of a failed expectation are kept for a picture, if one is wanted.
    pub(super) fn failure_window(&mut self) -> Option<Area> {
        if self.plan.board == BoardChoice::None {
            return None;
        }
        let board = self.state.current.frame.area();
        if board.volume() <= MAX_SEARCHED_CELLS {
            return Some(board);
        }
        let focus = self.program.focuses.get(&self.chosen_scenario)?;
        let region = focus.region.as_ref()?;
        let cells = self.cells(&region.node, region.span);
        Some(cells.map_or(board, |cells| cells.bounds()))
    }

    fn has_board(&self) -> bool {
        self.state.current.frame.dimensions > 0
    }

    fn note_scenario(&mut self, name: &str) {
        let names = &mut self.other_scenarios;
        if names.len() < MAX_NOTED_SCENARIOS && !names.iter().any(|known| known == name) {
            names.push(name.into());
        }
    }

    /// Takes the board away from the run, so no statement may follow.
    fn keep_board(&mut self, scenario: Option<&str>) {
        if !self.has_board() {
            return;
        }
        self.chosen_board = Some(FinalBoard {
            state: self.state.detach(),
            sources: self.reporter.sources.clone(),
            scenario: scenario.map(Into::into),
            scenario_extent: self.chosen_scenario,
            turn: self.reporter.turn().cloned(),
        });
    }

    fn require_board(&mut self, scenario: Option<&str>, purpose: &str, ended: Flow) -> Flow {
        if self.has_board() {
            self.keep_board(scenario);
            return ended;
        }
        let has_ended_well = matches!(ended, Ok(()) | Err(Stop::Abandoned));
        if !has_ended_well || self.reporter.outcome.errors > 0 {
            return ended;
        }
        let error = Diagnostic::error(format!("there is no board to {purpose}"))
            .help("make one with `grid 5x5`, or a `map`");
        let lead = "if a scenario makes one, give `--scenario`";
        Err(self.offering_scenarios(error, lead).into())
    }

    fn unknown_scenario(&self, wanted: &str) -> Diagnostic {
        let error = Diagnostic::error(format!("there is no scenario called \"{}\"", clip(wanted)));
        match nearest(wanted, self.other_scenarios.iter().map(String::as_str)) {
            Some(near) => error.help(format!("did you mean \"{near}\"?")),
            None => self.offering_scenarios(error.help("this scene has none"), "choose"),
        }
    }

    /// Replaces an error's help with the names of the scenarios, if there are any.
    fn offering_scenarios(&self, error: Diagnostic, lead: &str) -> Diagnostic {
        if self.other_scenarios.is_empty() {
            return error;
        }
        let first = self.other_scenarios.iter().take(MAX_LISTED_SCENARIOS);
        let mut names: Vec<String> = first.map(|name| format!("\"{}\"", clip(name))).collect();
        if self.other_scenarios.len() > names.len() {
            names.push("others".into());
        }
        error.help(format!("{lead} {}", listed(&names, "or")))
    }
}
