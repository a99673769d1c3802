//! The points at which a caller can steer a run.

use super::{Flow, Machine};
use crate::engine::grid::Area;
use crate::lang::lower::program::{Scenario, Statement};

/// Each default is what `scene run` does. A hook may run statements, which call hooks again, so all take `&self`.
pub trait Hooks {
    /// Runs a scenario, or skips it.
    fn scenario<'a>(&self, machine: &mut Machine<'a>, scenario: &'a Scenario, name: &str) -> Flow {
        machine.run_scenario(scenario, name)
    }

    /// Whether each scenario has a limit on work of its own, or the whole run shares one.
    fn limits_each_scenario(&self) -> bool {
        true
    }

    /// A loop begins. If this answers true, `turn` runs each of its turns, and `leave_loop` follows the last.
    fn enter_loop(&self, _turns: u64, _body: &[Statement]) -> bool {
        false
    }

    fn turn<'a>(&self, machine: &mut Machine<'a>, body: &'a [Statement]) -> Flow {
        machine.body(body)
    }

    fn leave_loop(&self) {}

    /// Runs the body of an `if`, an `else` or a `line`.
    fn block<'a>(&self, machine: &mut Machine<'a>, body: &'a [Statement]) -> Flow {
        machine.body(body)
    }

    /// An expectation has failed. The cells at fault that lie in the box given back are kept for later views.
    fn failed(&self, _machine: &mut Machine) -> Flow<Option<Area>> {
        Ok(None)
    }

    /// A scenario, or the file, has `ended`, and its board is still there. Gives back how it is to count as ended.
    fn final_board(&self, _machine: &mut Machine, _scenario: Option<&str>, ended: Flow) -> Flow {
        ended
    }
}

/// Changes nothing.
impl Hooks for () {}
