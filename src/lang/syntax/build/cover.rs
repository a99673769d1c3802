//! Builds `cover`, `pack` and their options.

use super::builder::*;

impl<'a> Builder<'a> {
    pub fn cover(&mut self, pair: Pair<'a>) -> Option<Box<Cover<'a>>> {
        let mut parts = Children::of(pair);
        let is_pack = parts.next()?.as_rule() == Rule::kw_pack;
        let has_most = parts.take(Rule::kw_most).is_some();
        parts.take(Rule::kw_of);
        let region = self.region(parts.next()?)?;
        parts.take(Rule::kw_with)?;
        let most = if has_most {
            Some(self.number(parts.next()?)?)
        } else {
            None
        };
        let mut cover = Cover {
            is_pack,
            region,
            most,
            kinds: Vec::new(),
            options: Vec::new(),
            otherwise: None,
        };
        while let Some(part) = parts.next() {
            match part.as_rule() {
                Rule::comma => {}
                Rule::kw_else => cover.otherwise = Some(self.number(parts.next()?)?),
                Rule::cover_option => {
                    cover.options.push(Spanned {
                        span: self.span(&part),
                        node: self.cover_option(part)?,
                    });
                }
                _ => cover.kinds.push(self.kind_name(&part)?),
            }
        }
        Some(Box::new(cover))
    }

    fn cover_option(&mut self, pair: Pair<'a>) -> Option<CoverOption<'a>> {
        let mut parts = Children::of(pair);
        let first = parts.next()?;
        Some(match first.as_rule() {
            Rule::kw_on => CoverOption::On(self.region(parts.next()?)?),
            Rule::kw_to => CoverOption::ToLevel(self.number(parts.after_word()?)?),
            Rule::kw_any => CoverOption::AnyFacing,
            Rule::kw_apart => CoverOption::Apart,
            Rule::kw_linked => CoverOption::Linked,
            Rule::kw_preferring => CoverOption::Preferring(self.term(parts.next()?, None, 0)?),
            Rule::kw_replacing => CoverOption::Replacing(self.term(parts.next()?, None, 0)?),
            Rule::kw_where => CoverOption::WherePossible,
            Rule::kw_effort => CoverOption::Effort(self.number(parts.next()?)?),
            Rule::kw_within => CoverOption::Within(self.number(parts.next()?)?),
            _ if parts.take(Rule::kw_times).is_some() => CoverOption::Times(self.number(first)?),
            _ => return None,
        })
    }
}
