//! Builds the terms that phrases take, and refuses one that an operator or a shift follows.

use super::builder::*;
use crate::lang::diagnostic::clip;

impl<'a> Builder<'a> {
    /// `phrase` is the region that this term is a part of, or `None` if it is part of something
    /// else, such as a value. `depth` is how deep that region lies in its expression.
    pub fn term(
        &mut self,
        pair: Pair<'a>,
        phrase: Option<&Pair<'a>>,
        depth: usize,
    ) -> Option<Region<'a>> {
        let body = self.without_overrun(&pair, phrase)?;
        self.region_term(body, depth + 1)
    }

    /// The body of a term or a lone shape, unless an operator or a shift follows it.
    pub fn without_overrun(
        &mut self,
        pair: &Pair<'a>,
        phrase: Option<&Pair<'a>>,
    ) -> Option<Pair<'a>> {
        let mut parts = Children::of(pair.clone());
        let body = parts.next()?;
        let is_suffix = |part: &Pair| matches!(part.as_rule(), Rule::shift | Rule::mirror);
        let suffix = body.clone().into_inner().find(is_suffix);
        match suffix.or_else(|| parts.next()) {
            Some(overrun) => self.refuse_overrun(pair, &overrun, phrase),
            None => Some(body),
        }
    }

    /// `overrun` is the operator or shift that follows `term`, with what belongs to it.
    fn refuse_overrun<T>(
        &mut self,
        term: &Pair,
        overrun: &Pair,
        phrase: Option<&Pair>,
    ) -> Option<T> {
        let text = term.get_input();
        let at = overrun.range().start;
        let end = term.range().end;
        let word = overrun.clone().into_inner().next()?;
        let inside = format!("`({})`", clip(term.as_str()));
        let (message, help) = match phrase.filter(|phrase| phrase.range().end == end) {
            Some(phrase) => {
                let before = &text[phrase.range().start..at];
                let before = if before.len() > 80 {
                    format!("… {}", clip(&text[term.range().start..at]))
                } else {
                    before.into()
                };
                let outside = format!("`({}) {}`", before.trim_end(), clip(&text[at..end]));
                (
                    format!("`{}` can be read in two ways", clip(phrase.as_str())),
                    format!(
                        "write {inside} to keep it inside the phrase, or {outside} to apply it to \
                         the result"
                    ),
                )
            }
            None => (
                format!("`{}` needs parentheses here", clip(term.as_str())),
                format!("write {inside}"),
            ),
        };
        let label = format!("where does this `{}` belong?", word.as_str());
        self.refuse(
            Diagnostic::error(message)
                .label(self.span(&word), label)
                .help(help),
        )
    }
}
