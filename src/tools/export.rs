//! Writes out the pieces that a scenario or the file has added, for `scene export`.

use crate::formats::{Exported, Writer};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::eval::{BoardChoice, FinalBoard, Sink};
use crate::lang::host::Host;
use crate::lang::import::Fault;
use crate::lang::lower::Lowered;

/// What a run must hand back for an export.
pub fn board_choice(scenario: Option<&str>) -> BoardChoice<'_> {
    BoardChoice::Only {
        scenario,
        purpose: "export",
    }
}

/// `name` is the file's, as the user wrote it. `sink` receives the writer's warnings.
pub fn write(
    board: &mut FinalBoard,
    scene: &Lowered,
    host: &Host,
    writer: Writer,
    name: &str,
    sink: &mut dyn Sink,
) -> Result<Exported, Diagnostic> {
    board.inspect(scene, host, sink, |inspector| {
        let mut exported = writer(&inspector.contents(), name).map_err(|fault| {
            let message = format!("cannot export {name}: {}", fault.message);
            with_help(Diagnostic::error(message), &fault)
        })?;
        for fault in exported.warnings.drain(..) {
            inspector.report(&with_help(Diagnostic::warning(&fault.message), &fault))?;
        }
        Ok(exported)
    })
}

fn with_help(diagnostic: Diagnostic, fault: &Fault) -> Diagnostic {
    match &fault.help {
        Some(help) => diagnostic.help(help),
        None => diagnostic,
    }
}
