//! Writes out the pieces that a scenario or the file has added, for `scene export`.

use std::cell::RefCell;

use crate::formats::{self, ExportFormat, Exported, Fault};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::eval::{Flow, Hooks, Machine};
use crate::lang::lower::program::Scenario;
use crate::tools::spotlight::Spotlight;

/// The hooks of a run that is to give a file. They run only what that depends on.
pub struct Exporter {
    spotlight: Spotlight,
    format: ExportFormat,
    /// The file's name, for messages.
    name: String,
    exported: RefCell<Option<Exported>>,
}

impl Hooks for Exporter {
    fn scenario<'a>(&self, machine: &mut Machine<'a>, scenario: &'a Scenario, name: &str) -> Flow {
        self.spotlight.scenario(machine, scenario, name)
    }

    fn final_board(&self, machine: &mut Machine, scenario: Option<&str>, ended: Flow) -> Flow {
        self.spotlight
            .final_board(machine, scenario, ended, |machine| {
                if machine.reporter.outcome.failures > 0 {
                    return Ok(());
                }
                self.spotlight.require_board(machine, "export")?;
                let diagnostic = |lead: Diagnostic, fault: Fault| {
                    fault.help.into_iter().fold(lead, Diagnostic::help)
                };
                let mut exported = formats::export(self.format, &machine.final_board(), &self.name)
                    .map_err(|fault| {
                        diagnostic(
                            Diagnostic::error(format!(
                                "cannot export {}: {}",
                                self.name, fault.message
                            )),
                            fault,
                        )
                    })?;
                for fault in exported.warnings.drain(..) {
                    machine.reporter.report(&diagnostic(
                        Diagnostic::warning(fault.message.clone()),
                        fault,
                    ))?;
                }
                self.exported.replace(Some(exported));
                Ok(())
            })
    }
}

impl Exporter {
    pub fn new(scenario: Option<String>, format: ExportFormat, name: String) -> Self {
        Self {
            spotlight: Spotlight::new(scenario),
            format,
            name,
            exported: RefCell::default(),
        }
    }

    pub fn into_exported(self) -> Option<Exported> {
        self.exported.into_inner()
    }
}
