//! JSON Lines: each case after its diagnostics, which are as `scene run` writes them, and a
//! summary.

use std::io::{self, Write};

use serde::Serialize;

use super::{Reporter, Summary};
use crate::lang::diagnostic::{Diagnostic, Sources};
use crate::lang::eval::{Event, Sink};
use crate::tools::check::{CaseKind, Checked, Status, Totals};
use crate::tools::report::json::{JsonLines, to_json};

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Record<'a> {
    Case {
        file: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        line: Option<usize>,
        kind: CaseKind,
        name: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        turn: Option<&'a str>,
        status: Status,
        expectations: u64,
        seconds: f64,
    },
    Blessed {
        file: &'a str,
        line: usize,
        old: &'a str,
        new: &'a str,
    },
    Summary {
        status: Status,
        #[serde(flatten)]
        totals: Totals,
        seconds: f64,
    },
}

pub struct Json<W>(pub W);

impl<W: Write> Json<W> {
    fn record(&mut self, record: &Record) -> io::Result<()> {
        to_json(&mut self.0, record)?.write_all(b"\n")
    }

    fn diagnostic(
        &mut self,
        diagnostic: &Diagnostic,
        scenario: Option<&str>,
        sources: &Sources,
    ) -> io::Result<()> {
        let mut lines = JsonLines::new(&mut self.0);
        let mut events = scenario
            .map(|name| Event::ScenarioBegins { name })
            .into_iter()
            .chain([Event::Diagnostic(diagnostic)]);
        let _ = events.try_for_each(|event| lines.event(event, sources));
        lines.finish()
    }
}

impl<W: Write> Reporter for Json<W> {
    fn file(
        &mut self,
        Checked {
            file,
            cases,
            blessings,
        }: &Checked,
    ) -> io::Result<()> {
        for blessing in blessings {
            self.record(&Record::Blessed {
                file,
                line: blessing.line,
                old: &blessing.old,
                new: &blessing.new,
            })?;
        }
        for case in cases {
            for finding in &case.findings {
                self.diagnostic(
                    &finding.diagnostic,
                    finding.scenario.as_deref(),
                    &finding.sources,
                )?;
            }
            self.record(&Record::Case {
                file,
                line: case.line,
                kind: case.kind,
                name: &case.name,
                turn: case.turn.as_deref(),
                status: case.status(),
                expectations: case.expectations,
                seconds: case.time.as_secs_f64(),
            })?;
        }
        Ok(())
    }

    fn error(&mut self, error: &Diagnostic) -> io::Result<()> {
        self.diagnostic(error, None, &Sources::default())
    }

    fn summary(
        &mut self,
        &Summary {
            totals,
            status,
            time,
            ..
        }: &Summary,
    ) -> io::Result<()> {
        self.record(&Record::Summary {
            status,
            totals,
            seconds: time.as_secs_f64(),
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
