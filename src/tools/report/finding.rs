//! What `scene stress` shows of an input that breaks a program.

use std::ops::Range;
use std::time::Duration;

use anstyle::{AnsiColor, Style};

use super::one_line;
use crate::lang::diagnostic::{clip, grouped, plural, printable};
use crate::tools::judge::{Case, Comparison, Difference};

const MAX_LINES: usize = 30;
const MAX_COLUMNS: usize = 200;

pub enum Symptom {
    WrongAnswer,
    /// With the system's words for it.
    Crash(String),
    ExitCode(i32),
    TimeOut(Duration),
    RunawayOutput,
}

impl Symptom {
    pub fn name(&self) -> &'static str {
        match self {
            Self::WrongAnswer => "wrong answer",
            Self::Crash(_) => "crash",
            Self::ExitCode(_) => "non-zero exit",
            Self::TimeOut(_) => "time-out",
            Self::RunawayOutput => "runaway output",
        }
    }
}

/// What a program did with one input.
pub struct Failure {
    pub symptom: Symptom,
    pub output: Vec<u8>,
    /// The end of its standard error.
    pub errors: Vec<u8>,
    pub comparison: Comparison,
    pub difference: Option<Difference>,
}

pub struct Finding<'a> {
    pub case: &'a Case,
    pub failure: &'a Failure,
    pub board: Option<String>,
    pub run: u64,
    /// One of the tiny inputs that come first has none.
    pub seed: Option<u64>,
    /// The size of the input before it was shrunk.
    pub first_values: u64,
    /// Whether the time for shrinking ran out.
    pub is_cut_short: bool,
}

impl Finding<'_> {
    pub fn text(&self, colour: bool) -> String {
        let [alarm, title] = [AnsiColor::Red.on_default().bold(), Style::new().bold()]
            .map(|style| if colour { style } else { Style::new() });
        let (
            Failure {
                symptom,
                output,
                errors,
                difference,
                ..
            },
            expected,
        ) = (self.failure, self.case.output.as_bytes());
        let mut text = format!(
            "{alarm}{}{alarm:#} on run {}{}\n",
            symptom.name(),
            grouped(self.run),
            self.cause()
        );
        let mut section =
            |name: &str, body: String| text += &format!("\n{title}{name}:{title:#}\n{body}");
        section(&self.input_title(), excerpt(self.case.input.as_bytes(), 0));
        let [wanted, given] = difference.as_ref().map_or(
            [0, 0],
            |Difference {
                 expected: wanted,
                 found,
             }| [start(wanted, expected), start(found, output)],
        );
        section("expected output", excerpt(expected, wanted));
        section("the program's output", excerpt(output, given));
        if !errors.is_empty() {
            section(
                "the program's standard error",
                excerpt(errors, errors.len()),
            );
        }
        if let Some(difference) = difference {
            section("first difference", self.describe(difference));
        }
        if let Some(board) = &self.board {
            section(
                "board",
                printable(board)
                    .lines()
                    .map(|line| format!("  {line}\n"))
                    .collect(),
            );
        }
        match self.seed {
            Some(seed) => format!("{text}\nto repeat it: --seed {seed} --runs 1\n"),
            None => format!("{text}\nto repeat it, run the same command\n"),
        }
    }

    fn cause(&self) -> String {
        match &self.failure.symptom {
            Symptom::WrongAnswer => String::new(),
            Symptom::Crash(how) => format!(": the program was ended by {how}"),
            Symptom::ExitCode(code) if self.failure.difference.is_none() => {
                format!(
                    ": the output is right, but the program gave exit code {code}; `--any-exit-code` allows that"
                )
            }
            Symptom::ExitCode(code) => format!(": the program gave exit code {code}"),
            Symptom::TimeOut(time) => format!(
                ": the program was still running after {} s",
                time.as_secs_f64()
            ),
            Symptom::RunawayOutput => {
                format!(
                    ": the program was stopped after {}",
                    plural(self.failure.output.len() as u64, "byte")
                )
            }
        }
    }

    fn input_title(&self) -> String {
        let shrunk = match (self.first_values, self.case.values()) {
            (first, values) if values < first => {
                format!(
                    ", shrunk from {} values to {}",
                    grouped(first),
                    grouped(values)
                )
            }
            _ => String::new(),
        };
        format!(
            "input{shrunk}{}",
            if self.is_cut_short {
                " (the time for shrinking ran out)"
            } else {
                ""
            }
        )
    }

    fn describe(&self, difference: &Difference) -> String {
        let comparison = self.failure.comparison;
        let expected = self.case.output.as_bytes();
        let [wanted, given] = [
            (&difference.expected, expected),
            (&difference.found, &self.failure.output),
        ]
        .map(|(range, text)| {
            range
                .clone()
                .map(|range| String::from_utf8_lossy(&text[range]))
        });
        let same = wanted
            .iter()
            .zip(&given)
            .flat_map(|(a, b)| a.chars().zip(b.chars()))
            .take_while(|(a, b)| a == b);
        // A long word or line is quoted from just before the character that differs.
        let skipped = Some(same.count())
            .filter(|&same| same > 60)
            .map_or(0, |same| same - 20);
        let quote = |text: Option<&str>| match text {
            Some(text) => {
                let rest: String = text.chars().skip(skipped).collect();
                let mark = if rest.starts_with('\u{FEFF}') {
                    " after a byte order mark"
                } else {
                    ""
                };
                format!(
                    "`{}{}`{mark}",
                    if skipped > 0 { "…" } else { "" },
                    one_line(&clip(&rest))
                )
            }
            None if comparison == Comparison::LastNumber => "no number".into(),
            None => "the end of the output".into(),
        };
        let place = match comparison {
            Comparison::LastNumber => "the last number".into(),
            _ => format!(
                "line {}",
                grouped(line_at(expected, start(&difference.expected, expected)) as u64 + 1)
            ),
        };
        format!(
            "  {place}: expected {}, found {}\n",
            quote(wanted.as_deref()),
            quote(given.as_deref())
        )
    }
}

fn start(range: &Option<Range<usize>>, text: &[u8]) -> usize {
    range.as_ref().map_or(text.len(), |range| range.start)
}

/// Counted from 0.
fn line_at(text: &[u8], byte: usize) -> usize {
    memchr::memchr_iter(b'\n', &text[..byte]).count()
}

/// The lines round a byte, indented, and made safe for a terminal.
fn excerpt(bytes: &[u8], focus: usize) -> String {
    let text = String::from_utf8_lossy(bytes);
    let count = text.lines().count();
    if count == 0 {
        return "  (nothing)\n".into();
    }
    let first = line_at(bytes, focus)
        .saturating_sub(MAX_LINES / 2)
        .min(count.saturating_sub(MAX_LINES));
    let left_out = |lines: usize| {
        (lines > 0).then(|| format!("  … {} left out\n", plural(lines as u64, "line")))
    };
    let shown = text.lines().skip(first).take(MAX_LINES).map(|line| {
        let start: String = line.chars().take(MAX_COLUMNS).collect();
        format!(
            "  {}{}\n",
            printable(&start),
            if start.len() < line.len() { "…" } else { "" }
        )
    });
    left_out(first)
        .into_iter()
        .chain(shown)
        .chain(left_out(count.saturating_sub(first + MAX_LINES)))
        .collect()
}
