//! Builds walks, and the parts of a region.

use super::builder::*;
use crate::lang::diagnostic::clip;
use crate::lang::syntax::expected::is_keyword_rule;

impl<'a> Builder<'a> {
    /// Any phrase of walks.pest. `depth` is how deep it lies in its expression.
    pub fn walk(&mut self, pair: &Pair<'a>, depth: usize) -> Option<Box<Walk<'a>>> {
        // Only a region can be put in parentheses and then joined to another.
        let is_region = !matches!(
            pair.as_rule(),
            Rule::steps | Rule::step_counts | Rule::parts
        );
        let phrase = is_region.then_some(pair);
        let mut terms = Vec::new();
        let mut ways = Vec::new();
        let mut every = None;
        let mut number = None;
        for part in pair.clone().into_inner() {
            match part.as_rule() {
                Rule::term => terms.push(self.walk_term(part, phrase, depth)?),
                Rule::way => ways.push(self.spanned_way(part, phrase, depth)?),
                Rule::kw_every => every = Some(self.span(&part)),
                Rule::int | Rule::variable | Rule::group | Rule::call => {
                    number = Some(self.number(part)?)
                }
                rule if is_keyword_rule(rule) => {}
                _ => return None,
            }
        }
        let mut terms = terms.into_iter();
        Some(Box::new(Walk {
            span: self.span(pair),
            from: terms.next()?,
            to: terms.next(),
            every,
            ways,
            number,
        }))
    }

    pub fn spanned_way(
        &mut self,
        pair: Pair<'a>,
        phrase: Option<&Pair<'a>>,
        depth: usize,
    ) -> Option<Spanned<Way<'a>>> {
        Some(Spanned {
            span: self.span(&pair),
            node: self.way(pair, phrase, depth)?,
        })
    }

    fn way(&mut self, pair: Pair<'a>, phrase: Option<&Pair<'a>>, depth: usize) -> Option<Way<'a>> {
        let mut parts = Children::of(pair);
        Some(match parts.next()?.as_rule() {
            Rule::kw_through => Way::Through(self.walk_term(parts.next()?, phrase, depth)?),
            Rule::kw_avoiding => Way::Avoiding(self.walk_term(parts.next()?, phrase, depth)?),
            Rule::kw_climbing => Way::Climbing(self.walk_term(parts.next()?, phrase, depth)?),
            Rule::kw_sliding => Way::Sliding(self.walk_term(parts.after_word()?, phrase, depth)?),
            Rule::kw_standing => {
                Way::Standing(self.walk_term(parts.after_word()?, phrase, depth)?)
            }
            Rule::kw_moving => Way::Moving(
                self.lone_shape(parts.next()?, phrase, depth)?,
                self.optional(parts.after_word(), |this, term| {
                    this.walk_term(term, phrase, depth)
                })?,
            ),
            Rule::kw_jumping => Way::Jumping {
                high: self.number(parts.next()?)?,
                across: self.number(parts.after_word()?)?,
            },
            Rule::kw_rising => Way::Rising {
                compare: Self::compare(&parts.next()?)?,
                limit: self.number(parts.next()?)?,
                height: self.operand(parts.after_word()?, depth + 1)?,
            },
            Rule::kw_costing => Way::Costing(self.operand(parts.next()?, depth + 1)?),
            Rule::kw_taking => Way::TakingPortals,
            Rule::kw_without => Way::WithoutPortals,
            Rule::kw_by => Way::By(self.call(parts.next()?, depth)?),
            Rule::kw_opening => Way::Opening {
                door: self.walk_term(parts.next()?, phrase, depth)?,
                needs_every_key: parts
                    .next()
                    .and_then(|_| parts.take(Rule::kw_every))
                    .is_some(),
                key: self.walk_term(parts.next()?, phrase, depth)?,
            },
            _ => return None,
        })
    }

    pub fn lone_shape(
        &mut self,
        pair: Pair<'a>,
        phrase: Option<&Pair<'a>>,
        depth: usize,
    ) -> Option<Shape<'a>> {
        let body = self.without_overrun(&pair, phrase)?;
        self.shape_term(body, depth + 1)
    }

    /// A term of a walk, which may not itself end in a way.
    fn walk_term(
        &mut self,
        pair: Pair<'a>,
        phrase: Option<&Pair<'a>>,
        depth: usize,
    ) -> Option<Region<'a>> {
        let term = self.term(pair.clone(), phrase, depth)?;
        let Some((inner, way)) = final_way(&pair) else {
            return Some(term);
        };
        let text = pair.get_input();
        let start = inner.range().start;
        let [whole, before] = [inner.as_str(), text[start..way.range().start].trim_end()].map(clip);
        let word = way.clone().into_inner().next()?;
        self.refuse(
            Diagnostic::error(format!(
                "`{}` could belong to either of two phrases",
                clip(way.as_str())
            ))
            .label(
                self.span(&word),
                format!("where does this `{}` belong?", word.as_str()),
            )
            .help(format!(
                "write `({whole})` for the inner one, or `({before}) {}` for the outer",
                clip(way.as_str())
            )),
        )
    }
}

/// The phrase that a term ends in and its first way, if it has one and no parenthesis closes it.
fn final_way<'a>(term: &Pair<'a>) -> Option<(Pair<'a>, Pair<'a>)> {
    let mut phrase = term.clone();
    loop {
        if let Some(way) = phrase
            .clone()
            .into_inner()
            .find(|part| part.as_rule() == Rule::way)
        {
            return Some((phrase, way));
        }
        phrase = phrase.into_inner().next_back()?;
    }
}
