//! Makes the view for a picture of the board that a scenario or the file leaves.

mod composing;
mod plain;

use crate::engine::grid::Area;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::eval::{BoardChoice, FinalBoard, Flow, Inspector, Sink};
use crate::lang::host::Host;
use crate::lang::lower::Lowered;
use crate::lang::lower::program::{Focus, Spanned, View};
use crate::lang::view::BoardView;
pub use composing::{Settings, compose, search_origins};
pub use plain::{Subject, plain_picture};

/// What a run must hand back for a picture.
pub fn board_choice(scenario: Option<&str>) -> BoardChoice<'_> {
    BoardChoice::Only {
        scenario,
        purpose: "draw",
    }
}

/// The view of the part that `--in` names, with the regions of `--mark` and the numbers of
/// `--field`. `sink` receives warnings.
pub fn view(
    board: &mut FinalBoard,
    scene: &Lowered,
    host: &Host,
    settings: Settings,
    sink: &mut dyn Sink,
) -> Result<BoardView, Diagnostic> {
    let no_focus = Focus::default();
    let focus = scene.program.focuses.get(&board.scenario_extent);
    let focus = focus.unwrap_or(&no_focus);
    board.inspect(scene, host, sink, |inspector| {
        if let Some((last, others)) = focus.errors.split_last() {
            for error in others {
                inspector.report(error)?;
            }
            return Err(last.clone().into());
        }
        let part = part_to_draw(inspector, focus)?;
        let shown = focus.field.as_ref().map_or(settings.shown, View::Field);
        let settings = Settings { shown, ..settings };
        compose(inspector, settings, part, &focus.marks, Vec::new())
    })
}

fn part_to_draw(inspector: &mut Inspector, focus: &Focus) -> Flow<Spanned<Area>> {
    let frame = inspector.frame();
    let (area, span) = match &focus.region {
        Some(region) => (inspector.bounds_of(region)?, region.span),
        None => (frame.area(), frame.span),
    };
    if area.is_empty() {
        let error = Diagnostic::error("there is nothing to draw");
        return Err(error.label(span, "this has no cell").into());
    }
    Ok(Spanned { span, node: area })
}
