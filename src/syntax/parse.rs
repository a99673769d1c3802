//! Parses one run of lines. Parsing always gives items and a list of errors.

use pest::Parser;

use super::build::{Builder, Parsed};
use super::chunks::{Chunk, starts_value};
use super::grammar::{Grammar, Rule};
use super::limits::MAX_NESTING;
use crate::diagnostic::{Diagnostic, SourceId, Span};

/// Parses one of the runs of lines that `chunks` cut `text` into. Spans count from the start of `text`.
pub fn parse_chunk<'a>(text: &'a str, source: SourceId, chunk: &Chunk) -> Parsed<'a> {
    parse_by(if chunk.too_deep.is_some() { Rule::skimmed } else { Rule::quick_items }, text, source, chunk)
}

fn parse_by<'a>(rule: Rule, text: &'a str, source: SourceId, chunk: &Chunk) -> Parsed<'a> {
    let mut builder = Builder::new(source, chunk.range.start);
    if let Some(at) = &chunk.too_deep {
        let message = match starts_value(&text[at.end..]) {
            true => {
                "values in parentheses pass the nesting limit of 8, or fewer with other parentheses between them".into()
            }
            false => format!("parentheses pass the nesting limit of {MAX_NESTING}"),
        };
        builder.parsed.errors.push(
            Diagnostic::error(message)
                .label(Span::new(source, at.clone()), "this one is too deep")
                .help("name the inner parts with `let` or `zone`"),
        );
    }
    match Grammar::parse(rule, &text[chunk.range.clone()]) {
        Ok(pairs) => pairs.for_each(|pair| builder.item(pair, chunk.too_deep.is_none())),
        // Recovery takes any text, so only pest's own guard against a full stack can end up here.
        Err(_) => builder.parsed.errors.push(
            Diagnostic::error("this text nests too deeply to be read")
                .label(Span::new(source, chunk.range.clone()), ""),
        ),
    }
    builder.parsed.statement_bytes = builder.parsed.statement_bytes.saturating_sub(chunk.block_bytes);
    builder.parsed
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::chunks::chunks;

    #[test]
    fn the_quick_rules_agree_with_the_full_ones() {
        let choices: [&[&str]; 7] = [
            &["place ", "place ", " place ", "place  ", "PLACE ", "place", "repeat 2 { place "],
            &["Torch", "a-1_b", "火把", "Aé", "at", "$k", "1"],
            &[" at ", " at ", " at", " AT ", " on "],
            &["1", "-20", "007", "1_0", "３", "$n", "-"],
            &[",", ",", ", ", "，"],
            &["2", "-3,4", "2,3,4,5", "2 3,4", "2.5", "2 facing north"],
            &["\n", "\n", "\r\n", "\r", " \n", "; ", " # c\n", "}\n", "\n\t", ""],
        ];
        for mut random in (0..300).map(fastrand::Rng::with_seed) {
            let words = choices.iter().cycle().take(5 * choices.len());
            let text: String = words.map(|words| words[random.usize(..words.len()) * random.usize(..2)]).collect();
            for chunk in chunks(&text) {
                let [quick, full] =
                    [Rule::quick_items, Rule::items].map(|rule| parse_by(rule, &text, SourceId::default(), &chunk));
                assert_eq!(
                    format!("{:?}", (quick.items, quick.errors)),
                    format!("{:?}", (full.items, full.errors)),
                    "{text:?}"
                );
            }
        }
    }
}
