//! Writes out the pieces that a scenario or the file has added, for `scene export`.

use crate::formats::{Exported, Writer};
use crate::lang::diagnostic::{Diagnostic, clip};
use crate::lang::eval::{BoardChoice, FinalBoard, Sink};
use crate::lang::host::Host;
use crate::lang::import::{BoardContents, Fault};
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
        let mut exported =
            write_contents(&inspector.contents()?, writer, name).map_err(|fault| {
                let message = format!("cannot export {name}: {}", fault.message);
                with_help(Diagnostic::error(message), &fault)
            })?;
        for fault in exported.warnings.drain(..) {
            inspector.report(&with_help(Diagnostic::warning(&fault.message), &fault))?;
        }
        Ok(exported)
    })
}

/// Does what is the same for every format, and has `writer` do the rest.
fn write_contents(board: &BoardContents, writer: Writer, name: &str) -> Result<Exported, Fault> {
    if let Some(piece) = board.added.iter().find(|piece| piece.has_own_reach) {
        let described = board.describe(piece);
        let fault = Fault::new(format!(
            "{described} has a `reaching` of its own, which the file cannot hold"
        ));
        return Err(fault.help(format!(
            "declare a kind that reaches that shape, and place it instead of the {}",
            clip(piece.kind)
        )));
    }
    let mut exported = writer(board, name)?;
    exported.advice += match board.searches.all_proven {
        Some(true) => ". The layout is proven optimal",
        Some(false) => ". The layout is the best found, and not proven optimal",
        None => "",
    };
    Ok(exported)
}

fn with_help(diagnostic: Diagnostic, fault: &Fault) -> Diagnostic {
    match &fault.help {
        Some(help) => diagnostic.help(help),
        None => diagnostic,
    }
}
