//! For people: a line a file and a summary, with diagnostics on their own stream.

use std::io::{self, Write};

use anstyle::AnsiColor;

use super::{NO_EXPECTATION, Reporter, Summary, change, counts, rendered, word};
use crate::lang::diagnostic::{Diagnostic, Sources, clip, plural, printable};
use crate::tools::check::{Case, Checked, Status};
use crate::tools::report::{Style, one_line, render};

pub struct Text<O, E> {
    out: O,
    diagnostics: E,
    style: Style,
    /// A line for each failing case, to be shown again at the end of a long log.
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
        let colour = match status {
            Status::Skipped => AnsiColor::Yellow,
            Status::Passed => AnsiColor::Green,
            Status::Failed | Status::Error => AnsiColor::Red,
        };
        self.painted(word(status), colour)
    }

    /// A case's status, place and name.
    fn case_line(&self, file: &str, case: &Case) -> String {
        let line = case.line.map(|line| format!(":{line}")).unwrap_or_default();
        // The path that starts the name of a turn's case is never cut.
        let name = match case.turn {
            Some(_) => one_line(&case.name),
            None => one_line(&clip(&case.name)),
        };
        format!("{} {file}{line}  {name}", self.badge(case.status()))
    }

    fn show(&mut self, diagnostic: &str) -> io::Result<()> {
        let flushed = self.out.flush();
        let _ = self.diagnostics.write_all(diagnostic.as_bytes());
        flushed
    }
}

impl<O: Write, E: Write> Reporter for Text<O, E> {
    fn file(&mut self, checked: &Checked) -> io::Result<()> {
        let file = one_line(&checked.file);
        let cases = plural(checked.cases.len() as u64, "case");
        for blessing in &checked.blessings {
            let badge = self.painted("blessed", AnsiColor::Yellow);
            let change = change(blessing).replace('\n', "\n          ");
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
            if case.status().is_failing() {
                self.recap += &(self.case_line(&file, case) + "\n");
            } else if case.status() == Status::Skipped && checked.cases.len() > 1 {
                let line = self.case_line(&file, case);
                writeln!(self.out, "{line}: {NO_EXPECTATION}")?;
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
