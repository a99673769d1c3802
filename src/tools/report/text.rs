//! Answers as plain lines, and diagnostics beside them, for people and for judges.

use std::io::{self, Write};
use std::ops::ControlFlow;

use anstyle::AnsiColor;

use super::render;
use crate::lang::diagnostic::{Sources, printable};
use crate::lang::eval::{Event, Sink};
use crate::lang::view::BoardView;

#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    /// Answers go to a terminal: pictures get rulers, and each answer is shown at once.
    pub is_terminal: bool,
    pub colours_answers: bool,
    pub colours_diagnostics: bool,
}

pub struct Text<O, E> {
    answers: O,
    diagnostics: E,
    style: Style,
    scenario: Option<String>,
    failure: Option<io::Error>,
}

impl<O: Write, E: Write> Text<O, E> {
    pub fn new(answers: O, diagnostics: E, style: Style) -> Self {
        Self {
            answers,
            diagnostics,
            style,
            scenario: None,
            failure: None,
        }
    }

    /// Gives the error that ended the writing of answers, if one did.
    pub fn finish(mut self) -> io::Result<()> {
        self.failure.map_or_else(|| self.answers.flush(), Err)
    }

    fn picture(&self, view: &BoardView) -> String {
        let when_coloured = |style: anstyle::Style| {
            if self.style.colours_answers {
                style
            } else {
                anstyle::Style::new()
            }
        };
        let dim = when_coloured(anstyle::Style::new().dimmed());
        view.with_rulers(0, dim, |cell| {
            let style = when_coloured(match view.value(cell) {
                None => anstyle::Style::new().invert(),
                Some(_) if !view.has_numbers() && view.piece(cell).is_some() => {
                    AnsiColor::Cyan.on_default().bold()
                }
                Some(0) => dim,
                Some(_) => AnsiColor::Yellow.on_default(),
            });
            [format!("{style}"), format!("{style:#}")]
        })
    }

    #[inline]
    fn write(&mut self, event: Event, sources: &Sources) -> io::Result<()> {
        match event {
            Event::Answer(answer) if self.style.is_terminal => {
                let text = answer
                    .view
                    .map_or_else(|| printable(answer.text), |view| self.picture(view).into());
                writeln!(self.answers, "{text}")?;
                self.answers.flush()?;
            }
            Event::Answer(answer) => {
                self.answers.write_all(answer.text.as_bytes())?;
                self.answers.write_all(b"\n")?;
            }
            Event::Diagnostic(diagnostic) => {
                let flushed = self.answers.flush();
                // With nowhere to show diagnostics, the answers and the exit code still count.
                let text = render(
                    diagnostic,
                    self.scenario.as_deref(),
                    sources,
                    self.style.colours_diagnostics,
                );
                let _ = self.diagnostics.write_all(text.as_bytes());
                flushed?;
            }
            Event::ScenarioBegins { name } => self.scenario = Some(name.to_owned()),
            Event::ScenarioEnds => self.scenario = None,
            Event::Verdict { .. } => {}
        }
        Ok(())
    }
}

impl<O: Write, E: Write> Sink for Text<O, E> {
    fn event(&mut self, event: Event, sources: &Sources) -> ControlFlow<()> {
        let Err(error) = self.write(event, sources) else {
            return ControlFlow::Continue(());
        };
        self.failure = Some(error);
        ControlFlow::Break(())
    }
}
