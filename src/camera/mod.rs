//! Takes a view of the board as a scenario or the file leaves it, for `scene draw`.

mod composing;

use std::cell::{Cell, RefCell};

use crate::diagnostic::{Diagnostic, Span, clip, listed, nearest};
use crate::eval::{Flow, Hooks, Machine, Stop};
use crate::grid::Area;
use crate::lower::program::{Focus, Scenario, Spanned, View};
use crate::view::BoardView;

/// On a larger board, cells that fail are looked for only in the part that is to be drawn.
const MOST_SEARCHED_CELLS: u64 = 1 << 27;

/// What a picture is to show.
#[derive(Clone, Copy)]
pub struct Settings {
    pub shown: View,
    pub by_kind: bool,
    pub from_above: bool,
}

/// The hooks of a run that is to give a picture. They run only what the picture depends on.
pub struct Camera {
    scenario: Option<String>,
    settings: Settings,
    /// The extent of the chosen scenario, once it has begun.
    chosen: Cell<Option<Span>>,
    other_scenarios: RefCell<Vec<String>>,
    shot: RefCell<Option<Shot>>,
}

/// What a camera has taken.
pub struct Shot {
    pub scenario: Option<String>,
    pub view: BoardView,
}

impl Hooks for Camera {
    fn scenario<'a>(&self, machine: &mut Machine<'a>, scenario: &'a Scenario, name: &str) -> Flow {
        if self.scenario.as_ref().is_some_and(|wanted| wanted.trim().to_lowercase() == name.trim().to_lowercase()) {
            self.chosen.set(Some(scenario.extent));
            return machine.run_scenario(scenario, name).and(Err(Stop::Finished));
        }
        self.other_scenarios.borrow_mut().push(name.into());
        // A scenario changes nothing for those below it, except by taking their input.
        if machine.program.first_read.is_some() { machine.run_scenario(scenario, name) } else { Ok(()) }
    }

    fn failed(&self, machine: &mut Machine) -> Flow<Option<Area>> {
        let board = machine.state.stage.frame.area();
        if board.volume() <= MOST_SEARCHED_CELLS {
            return Ok(Some(board));
        }
        let region = self.focus(machine).and_then(|focus| focus.region.as_ref());
        Ok(region.map(|region| machine.cells(&region.node, region.span).map_or(board, |cells| cells.bounds())))
    }

    fn final_board(&self, machine: &mut Machine, scenario: Option<&str>, ended: Flow) -> Flow {
        let is_sound = machine.reporter.outcome.errors == 0 && matches!(ended, Ok(()) | Err(Stop::Abandoned));
        if !is_sound || (scenario.is_some() && self.chosen.get().is_none()) {
            return ended;
        }
        if let (Some(wanted), None) = (&self.scenario, scenario) {
            // If a failure ended the file early, the scenario may lie beyond it.
            return ended.and(Err(self.unknown_scenario(wanted).into()));
        }
        let (area, marks) = (self.area_to_draw(machine)?, self.focus(machine).map_or(&[][..], |focus| &focus.marks));
        let view = composing::compose(machine, self.settings, area, marks)?;
        self.shot.replace(Some(Shot { scenario: scenario.map(Into::into), view }));
        Ok(())
    }
}

impl Camera {
    pub fn new(scenario: Option<String>, settings: Settings) -> Self {
        Self {
            scenario,
            settings,
            chosen: Cell::default(),
            other_scenarios: RefCell::default(),
            shot: RefCell::default(),
        }
    }

    /// `None` after an error.
    pub fn into_shot(self) -> Option<Shot> {
        self.shot.into_inner()
    }

    /// `None` without `--in` and `--mark`.
    fn focus<'a>(&self, machine: &Machine<'a>) -> Option<&'a Focus> {
        machine.program.focuses.get(&self.chosen.get())
    }

    fn area_to_draw(&self, machine: &mut Machine) -> Flow<Spanned<Area>> {
        let frame = machine.state.stage.frame;
        if frame.dimensions == 0 {
            let error = Diagnostic::error("there is no board to draw").help("make one with `grid 5x5`, or a `map`");
            return Err(self.with_scenarios(error, "if a scenario makes one, give `--scenario`").into());
        }
        let (area, span) = match self.focus(machine) {
            Some(Focus { errors, .. }) if !errors.is_empty() => {
                return errors.iter().try_for_each(|error| machine.reporter.report(error)).and(Err(Stop::Abandoned));
            }
            Some(Focus { region: Some(region), .. }) => {
                (machine.cells(&region.node, region.span)?.bounds(), region.span)
            }
            Some(_) | None => (frame.area(), frame.span),
        };
        if area.is_empty() {
            return Err(Diagnostic::error("there is nothing to draw").label(span, "this has no cell").into());
        }
        Ok(Spanned { span, node: area })
    }

    fn with_scenarios(&self, error: Diagnostic, lead: &str) -> Diagnostic {
        let others = self.other_scenarios.borrow();
        let mut names: Vec<String> = others.iter().take(10).map(|name| format!("\"{}\"", clip(name))).collect();
        names.extend((others.len() > names.len()).then(|| "others".into()));
        if names.is_empty() { error } else { error.help(format!("{lead} {}", listed(&names, "or"))) }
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
