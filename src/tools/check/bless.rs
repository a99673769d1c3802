//! Mends failed expectations in a scene's text, so that they expect what was found.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::selection::is_own;
use crate::lang::diagnostic::{Diagnostic, Source, Sources, Span, grouped, lines};
use crate::lang::eval::Found;
use crate::lang::lower::Lowered;
use crate::lang::lower::program::{Action, Compare, Comparison, Condition, Expectation, Statement};

const BLANKS: [char; 2] = [' ', '\t'];
const MAX_REFUSALS: usize = 20;
const OTHER_FORM: &str = "only a plain number on the right of `=` is rewritten";

/// A change to make in the scene's own text.
pub struct Correction {
    bytes: Range<usize>,
    text: String,
    /// The whole `expect`.
    statement: Span,
    blessing: Blessing,
}

/// A change that was made.
pub struct Blessing {
    /// The line of the `expect` in the new text.
    pub line: usize,
    pub is_output: bool,
    /// The number, or the lines of the block without their indent.
    pub old: String,
    pub new: String,
}

pub(super) struct Corrector<'a> {
    pub sources: &'a Sources,
    /// The expectations that stand in the scene's own text and run at most once.
    expectations: FxHashMap<Span, &'a Expectation>,
    pub corrections: Vec<Correction>,
    refused: FxHashSet<Span>,
}

impl<'a> Corrector<'a> {
    pub fn new(scene: &'a Lowered) -> Self {
        let statements = scene.program.statements.iter().flat_map(outside_loops);
        let expectations = statements.filter_map(|statement| match &statement.action {
            Action::Expect(expectation) if is_own(statement.span) => {
                Some((statement.span, &**expectation))
            }
            _ => None,
        });
        Self {
            sources: &scene.sources,
            expectations: expectations.collect(),
            corrections: Vec::new(),
            refused: FxHashSet::default(),
        }
    }

    /// Gives a warning, once, for an expectation that it cannot mend.
    pub fn correct(&mut self, statement: Span, found: Found) -> Option<Diagnostic> {
        let reason = self.try_to_correct(statement, found).err()?;
        let is_news = self.refused.len() < MAX_REFUSALS && self.refused.insert(statement);
        is_news.then(|| Diagnostic::warning("this cannot be blessed").label(statement, reason))
    }

    fn try_to_correct(&mut self, statement: Span, found: Found) -> Result<(), &'static str> {
        let (bytes, text, old, new) = match (self.expectations.get(&statement), found) {
            (Some(Expectation::Holds(condition)), Found::Number(number))
                if let Condition::Compare(Comparison {
                    compare: Compare::Equal,
                    right,
                    ..
                }) = &condition.node =>
            {
                let (bytes, old) = literal(self.sources, right.span).ok_or(OTHER_FORM)?;
                let new = spelled_like(old, number);
                (bytes, new.clone(), old.to_owned(), new)
            }
            (Some(Expectation::Output(block, old)), Found::Output(printed)) => {
                let new: Vec<&str> = lines(printed)
                    .map(|(_, line)| line.trim_end_matches(BLANKS))
                    .collect();
                if let Some(reason) = why_no_block_holds(&new) {
                    return Err(reason);
                }
                let (bytes, text) = refill(self.sources, *block, old, &new);
                let old = old
                    .iter()
                    .flat_map(|line| [self.sources.text(*line), "\n"])
                    .collect();
                (
                    bytes,
                    text,
                    old,
                    new.iter().flat_map(|line| [line, "\n"]).collect(),
                )
            }
            (Some(_), _) => return Err(OTHER_FORM),
            (None, _) if is_own(statement) => return Err("it stands in a loop"),
            (None, _) => return Err("its file is only used by the one that is checked"),
        };
        let blessing = Blessing {
            line: 0,
            is_output: matches!(found, Found::Output(_)),
            old,
            new,
        };
        self.corrections.push(Correction {
            bytes,
            text,
            statement,
            blessing,
        });
        Ok(())
    }
}

/// A statement, and those within it that run at most once.
fn outside_loops(statement: &Statement) -> Vec<&Statement> {
    if matches!(statement.action, Action::Loop(_)) {
        return vec![statement];
    }
    let inner = statement.action.inner();
    [statement]
        .into_iter()
        .chain(inner.flat_map(outside_loops))
        .collect()
}

/// The number, if that is all that a value is, parentheses aside.
fn literal(sources: &Sources, value: Span) -> Option<(Range<usize>, &str)> {
    let is_padding = |c: char| c.is_whitespace() || "()（）".contains(c);
    let rest = sources.text(value).trim_start_matches(is_padding);
    let start = value.end as usize - rest.len();
    let number = rest.trim_end_matches(is_padding);
    let is_number = number
        .strip_prefix('-')
        .unwrap_or(number)
        .chars()
        .all(|c| c.is_numeric() || c == '_');
    is_number.then_some((start..start + number.len(), number))
}

fn spelled_like(old: &str, number: i64) -> String {
    if !old.contains('_') {
        return number.to_string();
    }
    format!(
        "{}{}",
        if number < 0 { "-" } else { "" },
        grouped(number.unsigned_abs()).replace(',', "_")
    )
}

fn why_no_block_holds(lines: &[&str]) -> Option<&'static str> {
    let mut written = lines.iter().filter(|line| !line.is_empty()).peekable();
    if lines
        .iter()
        .any(|line| line.trim_start().starts_with("\"\"\""))
    {
        Some("a line of the output begins with `\"\"\"`, which would end the block")
    } else if written.peek().is_some() && written.all(|line| line.starts_with(BLANKS)) {
        Some("every line of the output is indented, and a block drops its common indent")
    } else {
        None
    }
}

/// The bytes between a block's first and last lines, and what to put there: `new`, indented and
/// ended as the block is.
fn refill(sources: &Sources, block: Span, old: &[Span], new: &[&str]) -> (Range<usize>, String) {
    let source = sources.get(block.source);
    let line_at =
        |offset: u32, later: usize| source.line_range(source.place(offset as usize).line + later);
    let (first, closing) = (line_at(block.start, 1).start, line_at(block.end, 0).start);
    let line_end = &source.text[line_at(block.start, 0).end..first];
    let indent = match old.iter().find(|line| line.start < line.end) {
        Some(line) => source.text[line_at(line.start, 0).start..line.start as usize].to_owned(),
        None => {
            let outer = source.text[closing..]
                .split(|c| !BLANKS.contains(&c))
                .next()
                .unwrap_or_default();
            [outer, if outer.ends_with('\t') { "\t" } else { "  " }].concat()
        }
    };
    let rows = new
        .iter()
        .flat_map(|line| [if line.is_empty() { "" } else { &indent }, line, line_end]);
    (first..closing, rows.collect())
}

/// `corrections` are in the order of the text, since statements run in that order. So are
/// `blessings`, where a second change to one block joins the first.
pub fn apply(
    source: &Source,
    corrections: Vec<Correction>,
    blessings: &mut Vec<Blessing>,
) -> Source {
    let mut text = String::new();
    let mut copied = 0;
    let mut made = Vec::new();
    for Correction {
        bytes,
        text: replacement,
        statement,
        blessing,
    } in corrections
    {
        made.push((text.len() + statement.start as usize - copied, blessing));
        text.extend([&source.text[copied..bytes.start], &replacement]);
        copied = bytes.end;
    }
    let source = Source::new(&source.name, text + &source.text[copied..]);
    blessings.extend(made.into_iter().map(|(at, blessing)| Blessing {
        line: source.place(at).line,
        ..blessing
    }));
    blessings.sort_by_key(|blessing| blessing.line);
    blessings.dedup_by(|later, first| {
        let is_one_block = first.is_output && later.is_output && first.line == later.line;
        is_one_block
            .then(|| first.new = std::mem::take(&mut later.new))
            .is_some()
    });
    source
}

/// Of the corrections that the turns of `import each` propose, those that all `turns` make alike,
/// in the order of the text. It also gives the expectations on which they differ.
pub(super) fn agreed(mut proposed: Vec<Correction>, turns: usize) -> (Vec<Correction>, Vec<Span>) {
    proposed.sort_by_key(|correction| correction.statement);
    let (mut agreed, mut disputed, mut proposed) =
        (Vec::new(), Vec::new(), proposed.into_iter().peekable());
    while let Some(first) = proposed.next() {
        let others =
            std::iter::from_fn(|| proposed.next_if(|other| other.statement == first.statement));
        if 1 + others.filter(|other| other.text == first.text).count() == turns {
            agreed.push(first);
        } else if disputed.len() < MAX_REFUSALS {
            disputed.push(first.statement);
        }
    }
    (agreed, disputed)
}
