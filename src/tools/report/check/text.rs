//! For people: a line a file and a summary, with diagnostics on their own stream.

use std::io::{self, Write};

use anstyle::AnsiColor;

use super::{Reporter, Summary, change, counts, rendered, word};
use crate::lang::diagnostic::{Diagnostic, Sources, clip, plural, printable};
use crate::tools::check::{Checked, Status};
use crate::tools::report::{Style, one_line, render};

pub struct Text<O, E> {
    out: O,
    diagnostics: E,
    style: Style,
    /// A line for each case that did not pass, to be shown again at the end of a long log.
    recap: String,
}

impl<O: Write, E: Write> Text<O, E> {
    pub fn new(out: O, diagnostics: E, style: Style) -> Self {
        Self {
            out,
            diagnostics,
            style,
            recap: String::new(),
        }
    }

    fn painted(&self, word: &str, colour: AnsiColor) -> String {
        let style = if self.style.colours_answers {
            colour.on_default().bold()
        } else {
            anstyle::Style::new()
        };
        format!("{style}{word:7}{style:#}")
    }

    fn badge(&self, status: Status) -> String {
        self.painted(
            word(status),
            if status == Status::Passed {
                AnsiColor::Green
            } else {
                AnsiColor::Red
            },
        )
    }

    fn show(&mut self, diagnostic: &str) -> io::Result<()> {
        let flushed = self.out.flush();
        let _ = self.diagnostics.write_all(diagnostic.as_bytes());
        flushed
    }
}

impl<O: Write, E: Write> Reporter for Text<O, E> {
    fn file(&mut self, checked: &Checked) -> io::Result<()> {
        let (file, cases) = (
            one_line(&checked.file),
            plural(checked.cases.len() as u64, "case"),
        );
        for blessing in &checked.blessings {
            let (badge, change) = (
                self.painted("blessed", AnsiColor::Yellow),
                change(blessing).replace('\n', "\n          "),
            );
            writeln!(
                self.out,
                "{badge} {file}:{}  {}",
                blessing.line,
                printable(&change)
            )?;
        }
        writeln!(
            self.out,
            "{} {file}  ({cases})",
            self.badge(checked.status())
        )?;
        for case in &checked.cases {
            if case.status != Status::Passed {
                let line = case.line.map(|line| format!(":{line}")).unwrap_or_default();
                self.recap += &format!(
                    "{} {file}{line}  {}\n",
                    self.badge(case.status),
                    one_line(&if case.turn.is_some() {
                        case.name.as_str().into()
                    } else {
                        clip(&case.name)
                    })
                );
            }
            for finding in &case.findings {
                self.show(&rendered(finding, self.style.colours_diagnostics))?;
            }
        }
        Ok(())
    }

    fn error(&mut self, error: &Diagnostic) -> io::Result<()> {
        self.show(&render(
            error,
            None,
            &Sources::default(),
            self.style.colours_diagnostics,
        ))
    }

    fn summary(&mut self, summary: &Summary) -> io::Result<()> {
        if !self.recap.is_empty() {
            write!(self.out, "\nThese cases did not pass:\n{}", self.recap)?;
        }
        let gap = if summary.totals.files > 0 { "\n" } else { "" };
        writeln!(
            self.out,
            "{gap}{} {}",
            self.badge(summary.status),
            counts(summary)
        )
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
