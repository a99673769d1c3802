//! Workflow commands of GitHub Actions. A user's text appears only inside a command, escaped, so it
//! cannot start another.

use std::io::{self, Write};
use std::path::Path;

use super::{NO_EXPECTATION, Reporter, Summary, change, counts, rendered, word};
use crate::lang::diagnostic::{Diagnostic, Severity, Sources, Span, printable};
use crate::lang::load::{ShownPath, plain_path};
use crate::tools::check::{Checked, Finding, Status};
use crate::tools::report::render;

pub struct Github<W>(pub W);

fn escaped(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A")
}

/// A path as GitHub knows it, which attaches no annotation to `levels/../rules/r.scene`.
fn in_repository(path: &str) -> String {
    plain_path(Path::new(path)).shown()
}

type Properties = Vec<(&'static str, String)>;

/// The first place that lies in a real file, and not in a built-in pack.
fn place(finding: &Finding) -> Option<Properties> {
    let is_pack = |name: &str| name.starts_with('<') && name.ends_with('>');
    let mut spans = finding.diagnostic.labels.iter().map(|label| label.span);
    let span = spans.find(|span| !is_pack(&finding.sources.get(span.source).name))?;
    Some(place_of(span, &finding.sources))
}

/// One place in each level that a finding is about. A pull request that breaks a level has changed
/// the level, and not the scene.
fn places_in_levels(finding: &Finding) -> Vec<Properties> {
    let Some(level) = &finding.diagnostic.subject else {
        return Vec::new();
    };
    let mut places = Vec::new();
    for label in &finding.diagnostic.labels {
        let name = Path::new(&finding.sources.get(label.span.source).name);
        if name.extension() == level.extension() {
            places.push(place_of(label.span, &finding.sources));
        }
    }
    places.push(vec![("file", in_repository(&level.to_string_lossy()))]);
    places
}

fn place_of(span: Span, sources: &Sources) -> Properties {
    let source = sources.get(span.source);
    let start = source.place(span.start as usize);
    let end = source.place(span.end as usize);
    let mut numbers = vec![("line", start.line), ("endLine", end.line)];
    // GitHub takes columns only within one line, and counts the last one in.
    if start.line == end.line {
        numbers.extend([
            ("col", start.column),
            ("endColumn", start.column.max(end.column - 1)),
        ]);
    }
    let numbers = numbers
        .into_iter()
        .map(|(key, number)| (key, number.to_string()));
    [("file", in_repository(&source.name))]
        .into_iter()
        .chain(numbers)
        .collect()
}

impl<W: Write> Github<W> {
    fn annotate(&mut self, level: &str, properties: &Properties, message: &str) -> io::Result<()> {
        let property = |(key, value): &(&str, String)| {
            format!(
                "{key}={}",
                escaped(value).replace(':', "%3A").replace(',', "%2C")
            )
        };
        let properties: Vec<String> = properties.iter().map(property).collect();
        writeln!(
            self.0,
            "::{level} {}::{}",
            properties.join(","),
            escaped(message.trim())
        )
    }
}

impl<W: Write> Reporter for Github<W> {
    fn file(&mut self, checked: &Checked) -> io::Result<()> {
        let file = || ("file", in_repository(&checked.file));
        for blessing in &checked.blessings {
            let properties = vec![
                file(),
                ("line", blessing.line.to_string()),
                ("title", "blessed".into()),
            ];
            self.annotate("notice", &properties, &change(blessing))?;
        }
        for case in &checked.cases {
            if case.status() == Status::Skipped {
                let mut properties = vec![file()];
                properties.extend(case.line.map(|line| ("line", line.to_string())));
                properties.push(("title", case.name.clone()));
                self.annotate("notice", &properties, &format!("skipped: {NO_EXPECTATION}"))?;
            }
            for finding in &case.findings {
                let level = if finding.diagnostic.severity == Severity::Warning {
                    "warning"
                } else {
                    "error"
                };
                let mut properties = place(finding).unwrap_or_else(|| vec![file()]);
                let mut message = rendered(finding, false);
                for label in &finding.diagnostic.labels {
                    let name = &finding.sources.get(label.span.source).name;
                    message = message.replace(name, &in_repository(name));
                }
                // Many scenes may share the file that holds the fault.
                if properties[0] != file() {
                    message = format!("{}\n  while checking {}", message.trim_end(), file().1);
                }
                properties.push(("title", case.name.clone()));
                self.annotate(level, &properties, &message)?;
                let mut annotated = vec![properties[0].clone()];
                for mut properties in places_in_levels(finding) {
                    if !annotated.contains(&properties[0]) {
                        annotated.push(properties[0].clone());
                        properties.push(("title", case.name.clone()));
                        self.annotate(level, &properties, &message)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn error(&mut self, error: &Diagnostic) -> io::Result<()> {
        self.annotate(
            "error",
            &vec![("title", "scene check".into())],
            &render(error, None, &Sources::default(), false),
        )
    }

    fn summary(&mut self, summary: &Summary) -> io::Result<()> {
        writeln!(self.0, "{:7} {}", word(summary.status), counts(summary))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
