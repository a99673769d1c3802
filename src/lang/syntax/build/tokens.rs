//! Builds the leaves of the tree: names, literals, strings and blocks.

use super::builder::*;
use crate::lang::diagnostic::{clip, lines};
use crate::lang::syntax::words::{COMPASS, TURNS, ascii_digit};

impl<'a> Builder<'a> {
    pub fn name(&self, pair: &Pair<'a>) -> Name<'a> {
        let text = pair.as_str();
        Spanned {
            span: self.span(pair),
            node: text.strip_prefix('$').unwrap_or(text),
        }
    }

    pub fn kind_name(&self, pair: &Pair<'a>) -> Option<KindName<'a>> {
        match pair.as_rule() {
            Rule::variable => Some(KindName::Variable(self.name(pair))),
            Rule::name | Rule::free_name => Some(KindName::Named(self.name(pair))),
            _ => None,
        }
    }

    pub fn literal(&mut self, pair: &Pair) -> Option<i64> {
        let text = pair.as_str();
        if let Ok(value) = text.parse().or_else(|_| plain_digits(text).parse()) {
            return Some(value);
        }
        self.refuse(
            Diagnostic::error(format!("the number {} is too large", clip(text)))
                .label(self.span(pair), "this would overflow 64 bits")
                .help(format!("numbers run from {} to {}", i64::MIN, i64::MAX)),
        )
    }

    pub fn radius(&mut self, pair: Pair<'a>) -> Option<Radius<'a>> {
        if pair.as_rule() != Rule::decimal {
            return self.number(pair).map(Radius::Whole);
        }
        let digits = plain_digits(pair.as_str());
        let (whole, fraction) = digits.split_once('.')?;
        Some(Radius::Decimal(
            Spanned {
                span: self.span(&pair),
                node: [whole, fraction].concat(),
            },
            fraction.len(),
        ))
    }

    pub fn direction(&self, pair: &Pair) -> Option<Spanned<Direction>> {
        let among = |words: [&str; 8]| {
            words
                .iter()
                .position(|known| known.eq_ignore_ascii_case(pair.as_str()))
        };
        let node = (among(COMPASS).map(|turns| Direction::Compass(turns as u8)))
            .or_else(|| among(TURNS).map(|turns| Direction::Turn(turns as u8)))
            .or_else(|| meaning_of(pair, &[("up", Direction::Up), ("down", Direction::Down)]))?;
        Some(self.spanned(pair, node))
    }

    pub fn compare(pair: &Pair) -> Option<Compare> {
        use Compare::*;
        let order = [("<", Less), ("<=", AtMost), (">", Greater), (">=", AtLeast)];
        meaning_of(pair, &order)
            .or_else(|| meaning_of(pair, &[("=", Equal), ("==", Equal), ("!=", NotEqual)]))
    }

    pub fn text(&mut self, pair: Pair<'a>) -> Option<Text<'a>> {
        let span = self.span(&pair);
        let mut node = Vec::new();
        for part in pair.into_inner() {
            let text = part.as_str();
            node.push(match part.as_rule() {
                Rule::end_quote => break,
                Rule::variable => TextPart::Variable(self.name(&part)),
                Rule::braced => TextPart::Variable(self.spanned(&part, &text[2..text.len() - 1])),
                Rule::escape => TextPart::Plain(self.escape(&part)?),
                Rule::plain_text => TextPart::Plain(text),
                _ => return None,
            });
        }
        Some(Spanned { span, node })
    }

    /// The text that an escape stands for.
    fn escape(&mut self, pair: &Pair<'a>) -> Option<&'a str> {
        const HELP: &str =
            r#"a string may hold `\"`, `\\`, `\n` and `\$`; in a file's name, write `/`"#;
        let text = pair.as_str();
        match text {
            "\\n" => Some("\n"),
            "\\\"" | "\\\\" | "\\$" => Some(&text[1..]),
            _ => {
                let error = Diagnostic::error(format!("`{text}` is not an escape"));
                self.refuse(error.label(self.span(pair), "unknown escape").help(HELP))
            }
        }
    }

    pub fn block(&self, pair: &Pair<'a>) -> Block<'a> {
        let span = self.span(pair);
        let mut rows: Vec<_> = lines(pair.as_str())
            .skip(1)
            .map(|(start, row)| (start, row.trim_end_matches(BLANKS)))
            .collect();
        rows.pop();
        let indents = rows
            .iter()
            .filter(|(_, row)| !row.is_empty())
            .map(|(_, row)| indent(row));
        let common = indents.min().unwrap_or(0);
        let node = rows.into_iter().map(|(start, row)| {
            let dropped = common.min(row.len());
            let start = span.start as usize + start;
            Spanned {
                span: Span::new(span.source, start + dropped..start + row.len()),
                node: &row[dropped..],
            }
        });
        Spanned {
            span,
            node: node.collect(),
        }
    }
}

const BLANKS: [char; 2] = [' ', '\t'];

fn indent(row: &str) -> usize {
    row.len() - row.trim_start_matches(BLANKS).len()
}

fn plain_digits(text: &str) -> String {
    text.chars()
        .filter(|&c| c != '_')
        .map(ascii_digit)
        .collect()
}
