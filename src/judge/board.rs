//! The board that goes with a wrong answer.

use std::ops::ControlFlow;

use super::{Case, Difference, Judge};
use crate::diagnostic::Sources;
use crate::eval::{self, Event, Sink, TextInput};

impl Judge<'_> {
    /// The board as it stood for the answer that differs, since an input may hold several; or else the last board.
    pub fn board(&self, case: &Case, difference: Option<&Difference>) -> Option<String> {
        let byte = difference.and_then(|difference| difference.expected.as_ref()).map(|expected| expected.start);
        let mut onlooker = Onlooker { bytes_to_go: byte.unwrap_or(usize::MAX), picture: None };
        eval::run(
            self.scene,
            &self.options(self.work_limit),
            &mut TextInput::of("", case.input.clone()),
            &mut onlooker,
        );
        onlooker.picture
    }
}

struct Onlooker {
    bytes_to_go: usize,
    picture: Option<String>,
}

impl Sink for Onlooker {
    fn event(&mut self, event: Event, _: &Sources) -> ControlFlow<()> {
        let length = if let Event::Answer(answer) = event { answer.text.len() + 1 } else { 0 };
        let Some(left) = self.bytes_to_go.checked_sub(length) else { return ControlFlow::Break(()) };
        self.bytes_to_go = left;
        ControlFlow::Continue(())
    }

    fn room_for_glimpse(&mut self) -> Option<&mut Option<String>> {
        Some(&mut self.picture).filter(|picture| picture.is_none())
    }
}
