//! The standard streams, and what may be assumed about them.

use std::io::{self, IsTerminal, Write};

use clap::ColorChoice;

use crate::lang::diagnostic::{Diagnostic, Sources};
use crate::tools::report::{Style, render};

/// A command's exit code, or the error that kept it from starting or finishing.
pub type Ending = Result<u8, Diagnostic>;

pub struct Console {
    pub style: Style,
}

impl Console {
    pub fn new(choice: ColorChoice) -> Self {
        let colours = |automatic: anstream::ColorChoice| match choice {
            ColorChoice::Auto => automatic != anstream::ColorChoice::Never,
            chosen => chosen == ColorChoice::Always,
        };
        let style = Style {
            is_terminal: io::stdout().is_terminal(),
            colours_answers: colours(anstream::AutoStream::choice(&io::stdout())),
            colours_diagnostics: colours(anstream::AutoStream::choice(&io::stderr())),
        };
        if style.colours_answers || style.colours_diagnostics {
            // On Windows this turns on the console's handling of colour codes.
            let _ = anstream::AutoStream::always_ansi(io::stderr());
        }
        Self { style }
    }

    pub fn show(&self, diagnostic: &Diagnostic, sources: &Sources) {
        let _ = io::stderr().write_all(
            render(diagnostic, None, sources, self.style.colours_diagnostics).as_bytes(),
        );
    }

    /// Turns an ending into an exit code, and shows its error if it has one.
    pub fn exit_code(&self, ending: Ending) -> u8 {
        ending
            .inspect_err(|error| self.show(error, &Sources::default()))
            .unwrap_or(2)
    }
}

/// A reader that has gone away, such as `head`, is no error.
pub fn written(result: io::Result<()>) -> Result<(), Diagnostic> {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Diagnostic::error(format!(
            "cannot write the output: {error}"
        ))),
        _ => Ok(()),
    }
}

pub fn print(text: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
    written(
        io::stdout()
            .write_all(text.as_ref())
            .and_then(|()| io::stdout().flush()),
    )
}
