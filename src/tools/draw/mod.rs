//! Takes a view of the board as a scenario or the file leaves it, for `scene draw`.

mod composing;

use std::cell::RefCell;

use crate::engine::grid::Area;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::eval::{Flow, Hooks, Machine, Stop};
use crate::lang::lower::program::{Focus, Scenario, Spanned, View};
use crate::lang::view::BoardView;
use crate::tools::spotlight::Spotlight;
pub use composing::compose;

/// On a larger board, cells that fail are looked for only in the part that is to be drawn.
pub const MAX_SEARCHED_CELLS: u64 = 1 << 27;

/// What a picture is to show.
#[derive(Clone, Copy)]
pub struct Settings {
    pub shown: View,
    pub by_kind: bool,
    pub from_above: bool,
}

/// The hooks of a run that is to give a picture. They run only what the picture depends on.
pub struct Camera {
    spotlight: Spotlight,
    settings: Settings,
    shot: RefCell<Option<Shot>>,
}

/// What a camera has taken.
pub struct Shot {
    pub scenario: Option<String>,
    pub view: BoardView,
}

impl Hooks for Camera {
    fn scenario<'a>(&self, machine: &mut Machine<'a>, scenario: &'a Scenario, name: &str) -> Flow {
        self.spotlight.scenario(machine, scenario, name)
    }

    fn failed(&self, machine: &mut Machine) -> Flow<Option<Area>> {
        let board = machine.state.current.frame.area();
        if board.volume() <= MAX_SEARCHED_CELLS {
            return Ok(Some(board));
        }
        let region = self.focus(machine).and_then(|focus| focus.region.as_ref());
        Ok(region.map(|region| {
            machine
                .cells(&region.node, region.span)
                .map_or(board, |cells| cells.bounds())
        }))
    }

    fn final_board(&self, machine: &mut Machine, scenario: Option<&str>, ended: Flow) -> Flow {
        self.spotlight
            .final_board(machine, scenario, ended, |machine| {
                let (area, marks) = (
                    self.area_to_draw(machine)?,
                    self.focus(machine).map_or(&[][..], |focus| &focus.marks),
                );
                let view = compose(machine, self.settings, area, marks)?;
                self.shot.replace(Some(Shot {
                    scenario: scenario.map(Into::into),
                    view,
                }));
                Ok(())
            })
    }
}

impl Camera {
    pub fn new(scenario: Option<String>, settings: Settings) -> Self {
        Self {
            spotlight: Spotlight::new(scenario),
            settings,
            shot: RefCell::default(),
        }
    }

    /// `None` after an error.
    pub fn into_shot(self) -> Option<Shot> {
        self.shot.into_inner()
    }

    /// `None` without `--in` and `--mark`.
    fn focus<'a>(&self, machine: &Machine<'a>) -> Option<&'a Focus> {
        machine.program.focuses.get(&self.spotlight.chosen.get())
    }

    fn area_to_draw(&self, machine: &mut Machine) -> Flow<Spanned<Area>> {
        let frame = machine.state.current.frame;
        self.spotlight.require_board(machine, "draw")?;
        let (area, span) = match self.focus(machine) {
            Some(Focus { errors, .. }) if !errors.is_empty() => {
                return errors
                    .iter()
                    .try_for_each(|error| machine.reporter.report(error))
                    .and(Err(Stop::Abandoned));
            }
            Some(Focus {
                region: Some(region),
                ..
            }) => (
                machine.cells(&region.node, region.span)?.bounds(),
                region.span,
            ),
            Some(_) | None => (frame.area(), frame.span),
        };
        if area.is_empty() {
            return Err(Diagnostic::error("there is nothing to draw")
                .label(span, "this has no cell")
                .into());
        }
        Ok(Spanned { span, node: area })
    }
}
