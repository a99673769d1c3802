//! The lines that a diagnostic points at, clipped and cleaned for miette, which would otherwise
//! print whole lines, control characters and all, and panic on a label far along one.

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use crate::lang::diagnostic::{Label, Sources, Span, printable};

/// In characters: how much of a long line is kept on each side of a label, and how much of the
/// label.
const CONTEXT: usize = 50;
const LONGEST_LABEL: usize = 100;

/// One line, or a part of one, at an offset of its own in a make-believe text that holds them all.
#[derive(Debug)]
struct Excerpt {
    name: String,
    line: usize,
    /// Of the label that its heading names.
    column: usize,
    offset: usize,
    text: String,
}

#[derive(Debug, Default)]
pub struct Excerpts {
    excerpts: Vec<Excerpt>,
    pub labels: Vec<LabeledSpan>,
}

fn after(text: &str, from: usize, characters: usize) -> usize {
    text[from..]
        .char_indices()
        .nth(characters)
        .map_or(text.len(), |(at, _)| from + at)
}

impl Excerpts {
    pub fn new(labels: &[Label], sources: &Sources) -> Self {
        let mut all = Self::default();
        let mut waiting: Vec<&Label> = labels.iter().collect();
        while let Some(first) = waiting.first().map(|label| label.span) {
            let source = sources.get(first.source);
            let place = sources.place(first);
            let line = source.line_range(place.line);
            let text = &source.text[line.clone()];
            let within = |offset: u32| {
                text.floor_char_boundary((offset as usize).saturating_sub(line.start))
            };
            let start = text[..within(first.start)]
                .char_indices()
                .nth_back(CONTEXT + 20)
                .map_or(0, |_| {
                    text[..within(first.start)]
                        .char_indices()
                        .nth_back(CONTEXT)
                        .map_or(0, |(at, _)| at)
                });
            let end = after(
                text,
                after(text, within(first.start), LONGEST_LABEL).min(within(first.end)),
                CONTEXT + 20,
            );
            let is_shown = |span: Span| {
                span.source == first.source
                    && (line.start + start..=line.start + end).contains(&(span.start as usize))
            };
            let offset = all
                .excerpts
                .last()
                .map_or(0, |last| last.offset + last.text.len() + 8);
            let up_to = |at: usize| {
                format!(
                    "{}{}",
                    if start > 0 { "…" } else { "" },
                    printable(&text[start..at.clamp(start, end)])
                )
            };
            let (shown, rest): (Vec<&Label>, _) = waiting
                .iter()
                .partition(|label| label.span == first || is_shown(label.span));
            for label in shown {
                let (from, to) = (
                    up_to(within(label.span.start)).len(),
                    up_to(within(label.span.end)).len(),
                );
                let text =
                    Some(printable(&label.text).replace('\n', "␊")).filter(|text| !text.is_empty());
                // An empty span gets the character that it stands before, which may be the space
                // added below.
                let next = format!("{} ", up_to(end))[from..]
                    .chars()
                    .next()
                    .map_or(1, char::len_utf8);
                all.labels
                    .push(LabeledSpan::new(text, offset + from, (to - from).max(next)));
            }
            let text = format!(
                "{}{}\n",
                up_to(end),
                if end < text.len() { "… " } else { " " }
            );
            all.excerpts.push(Excerpt {
                name: printable(&source.name).replace('\n', "␊"),
                line: place.line,
                column: place.column,
                offset,
                text,
            });
            waiting = rest;
        }
        all
    }
}

impl SourceCode for Excerpts {
    /// Refuses a span over two excerpts, which keeps miette from joining them.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let holds = |excerpt: &&Excerpt| {
            excerpt.offset <= span.offset()
                && span.offset() + span.len() <= excerpt.offset + excerpt.text.len()
        };
        let Excerpt {
            name,
            line,
            column,
            offset,
            text,
        } = self
            .excerpts
            .iter()
            .find(holds)
            .ok_or(MietteError::OutOfBounds)?;
        Ok(Box::new(MietteSpanContents::new_named(
            name.clone(),
            text.as_bytes(),
            (*offset, text.len()).into(),
            line - 1,
            column - 1,
            1,
        )))
    }
}
