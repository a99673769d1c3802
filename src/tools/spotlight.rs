//! Picks the board that `scene draw` or `scene export` is about: the one that a named scenario, or the file, leaves.

use std::cell::{Cell, RefCell};

use crate::lang::diagnostic::{Diagnostic, Span, clip, listed, nearest};
use crate::lang::eval::{Flow, Machine, Stop};
use crate::lang::lower::program::Scenario;

/// Its methods stand in for the hooks of the same names. They run only what the chosen board depends on.
pub struct Spotlight {
    scenario: Option<String>,
    /// The extent of the chosen scenario, once it has begun.
    pub chosen: Cell<Option<Span>>,
    other_scenarios: RefCell<Vec<String>>,
}

impl Spotlight {
    pub fn new(scenario: Option<String>) -> Self {
        Self {
            scenario,
            chosen: Cell::default(),
            other_scenarios: RefCell::default(),
        }
    }

    pub fn scenario<'a>(
        &self,
        machine: &mut Machine<'a>,
        scenario: &'a Scenario,
        name: &str,
    ) -> Flow {
        if self
            .scenario
            .as_ref()
            .is_some_and(|wanted| wanted.trim().to_lowercase() == name.trim().to_lowercase())
        {
            self.chosen.set(Some(scenario.extent));
            return machine
                .run_scenario(scenario, name)
                .and(Err(Stop::Finished));
        }
        self.other_scenarios.borrow_mut().push(name.into());
        // A scenario changes nothing for those below it, except by taking their input.
        if machine.program.first_read.is_some() {
            machine.run_scenario(scenario, name)
        } else {
            Ok(())
        }
    }

    /// Calls `take` if this is the chosen board, and there has been no error.
    pub fn final_board(
        &self,
        machine: &mut Machine,
        scenario: Option<&str>,
        ended: Flow,
        take: impl FnOnce(&mut Machine) -> Flow,
    ) -> Flow {
        let is_sound =
            machine.reporter.outcome.errors == 0 && matches!(ended, Ok(()) | Err(Stop::Abandoned));
        if !is_sound || (scenario.is_some() && self.chosen.get().is_none()) {
            return ended;
        }
        if let (Some(wanted), None) = (&self.scenario, scenario) {
            // If a failure ended the file early, the scenario may lie beyond it.
            return ended.and(Err(self.unknown_scenario(wanted).into()));
        }
        take(machine)
    }

    /// `verb` is what was to be done with the board.
    pub fn require_board(&self, machine: &Machine, verb: &str) -> Result<(), Diagnostic> {
        if machine.state.current.frame.dimensions > 0 {
            return Ok(());
        }
        let error = Diagnostic::error(format!("there is no board to {verb}"))
            .help("make one with `grid 5x5`, or a `map`");
        Err(self.with_scenarios(error, "if a scenario makes one, give `--scenario`"))
    }

    fn with_scenarios(&self, error: Diagnostic, lead: &str) -> Diagnostic {
        let others = self.other_scenarios.borrow();
        let mut names: Vec<String> = others
            .iter()
            .take(10)
            .map(|name| format!("\"{}\"", clip(name)))
            .collect();
        names.extend((others.len() > names.len()).then(|| "others".into()));
        if names.is_empty() {
            error
        } else {
            error.help(format!("{lead} {}", listed(&names, "or")))
        }
    }

    fn unknown_scenario(&self, wanted: &str) -> Diagnostic {
        let others = self.other_scenarios.borrow();
        let error = Diagnostic::error(format!("there is no scenario called \"{}\"", clip(wanted)));
        match nearest(wanted, others.iter().map(String::as_str)) {
            Some(near) => error.help(format!("did you mean \"{near}\"?")),
            None => self.with_scenarios(error.help("this scene has none"), "choose"),
        }
    }
}
