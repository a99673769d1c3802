//! Draws a diagnostic for a terminal or a log, with miette.

use std::fmt::{self, Display, Write};

use anstyle::AnsiColor;
use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};

use super::excerpt::Excerpts;
use crate::lang::diagnostic::{Diagnostic, Severity, Sources, printable};

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct Report {
    message: String,
    severity: Severity,
    help: Option<String>,
    excerpts: Excerpts,
}

impl miette::Diagnostic for Report {
    fn severity(&self) -> Option<miette::Severity> {
        Some(if self.severity == Severity::Warning {
            miette::Severity::Warning
        } else {
            miette::Severity::Error
        })
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        self.help
            .as_ref()
            .map(|help| Box::new(help) as Box<dyn Display>)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpts)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpts.labels.iter().cloned()))
    }
}

pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "␊")
}

/// Ends with a blank line. `scenario` is the one that was running.
pub fn render(
    diagnostic: &Diagnostic,
    scenario: Option<&str>,
    sources: &Sources,
    colour: bool,
) -> String {
    let mut text = String::new();
    // Writing to a string cannot fail.
    let _ = write(&mut text, diagnostic, scenario, sources, colour);
    text.lines()
        .flat_map(|line| [line.trim_end(), "\n"])
        .chain(["\n"])
        .collect()
}

fn write(
    out: &mut String,
    diagnostic: &Diagnostic,
    scenario: Option<&str>,
    sources: &Sources,
    colour: bool,
) -> fmt::Result {
    let mut theme = if colour {
        GraphicalTheme::unicode()
    } else {
        GraphicalTheme::unicode_nocolor()
    };
    if colour {
        theme.styles = miette::ThemeStyles::ansi();
    }
    theme.characters.error = if diagnostic.severity == Severity::Failure {
        "failed:"
    } else {
        "error:"
    }
    .into();
    theme.characters.warning = "warning:".into();
    let scenario = scenario
        .map(|name| format!(" (in scenario \"{}\")", crate::lang::diagnostic::clip(name)))
        .unwrap_or_default();
    let report = Report {
        message: one_line(&format!("{}{scenario}", diagnostic.message)),
        severity: diagnostic.severity,
        help: diagnostic.help.as_deref().map(one_line),
        excerpts: Excerpts::new(&diagnostic.labels, sources),
    };
    GraphicalReportHandler::new_themed(theme)
        .with_wrap_lines(false)
        .with_context_lines(0)
        .render_report(out, &report)?;
    for (at, note) in diagnostic.notes.iter().enumerate() {
        out.extend((at > 0).then_some('\n'));
        let is_diff = colour && note.starts_with("- expected");
        for line in printable(note).lines() {
            let style = match line.chars().next() {
                Some('-') if is_diff => AnsiColor::Red.on_default(),
                Some('+') if is_diff => AnsiColor::Green.on_default(),
                _ => anstyle::Style::new(),
            };
            writeln!(out, "  {style}{line}{style:#}")?;
        }
    }
    Ok(())
}
