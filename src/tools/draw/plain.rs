//! Runs a scene for the picture of one board, with no options and without telling anybody.

use std::ops::ControlFlow;

use super::composing::Settings;
use crate::lang::diagnostic::{Diagnostic, Severity, Sources, Span};
use crate::lang::eval::{self, Event, Input, Plan, Sink, Turn};
use crate::lang::host::Host;
use crate::lang::lower::Lowered;
use crate::lang::lower::program::View;
use crate::tools::report::picture;

/// Which board of a scene is wanted.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub turn: Option<&'a Turn>,
    /// The extent of the scenario that leaves the board, or `None` for the file.
    pub scenario: Option<Span>,
}

#[derive(Default)]
struct FirstError(Option<Diagnostic>);

impl Sink for FirstError {
    fn event(&mut self, event: Event, _: &Sources) -> ControlFlow<()> {
        if let Event::Diagnostic(diagnostic) = event
            && diagnostic.severity == Severity::Error
        {
            self.0.get_or_insert_with(|| diagnostic.clone());
        }
        ControlFlow::Continue(())
    }
}

pub struct PlainPicture {
    pub svg: Vec<u8>,
    /// The error at which the run stopped, with the board as it then was.
    pub error: Option<Diagnostic>,
}

pub fn plain_picture(
    scene: &Lowered,
    host: &Host,
    subject: Subject,
    input: &mut dyn Input,
) -> Result<PlainPicture, Diagnostic> {
    let plan = Plan {
        turns: Some(subject.turn.map_or(&[], std::slice::from_ref)),
        board: super::board_choice(None),
        scenario: subject.scenario,
        shares_work_limit: true,
    };
    let mut sink = FirstError::default();
    let Some(mut board) = eval::run(scene, host, plan, input, &mut sink).board else {
        return Err(sink
            .0
            .unwrap_or_else(|| Diagnostic::error("there is no board to draw")));
    };
    let settings = Settings {
        shown: View::Board,
        by_kind: false,
        from_above: false,
    };
    let view = super::view(&mut board, scene, host, settings, &mut sink)?;
    let title = [
        subject.turn.map(|turn| &*turn.name),
        board.scenario.as_deref(),
    ];
    let title: Vec<&str> = title.into_iter().flatten().collect();
    Ok(PlainPicture {
        svg: picture::svg(&view, &title),
        error: sink.0,
    })
}
