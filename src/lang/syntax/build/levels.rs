//! Builds what legends and imports say of a level editor's files.

use super::builder::*;

impl<'a> Builder<'a> {
    pub fn matcher(&mut self, pair: Pair<'a>) -> Option<Matcher<'a>> {
        let mut parts = Children::of(pair.clone());
        Some(match pair.as_rule() {
            Rule::string => Matcher::Name(self.text(pair)?),
            Rule::kw_collision => Matcher::Collision,
            Rule::by_target => Matcher::TargetOf(self.text(parts.0.last()?)?),
            Rule::by_property => {
                let name = self.text(parts.after_word()?)?;
                Matcher::Property {
                    name,
                    value: self.optional(parts.after_word(), Self::text)?,
                }
            }
            Rule::by_tile => {
                let first = self.number(parts.after_word()?)?;
                let last = self.optional(
                    parts.take(Rule::dots).and_then(|_| parts.next()),
                    Self::number,
                )?;
                Matcher::Tiles {
                    first,
                    last,
                    of: self.optional(parts.after_word(), Self::text)?,
                }
            }
            _ => return None,
        })
    }

    pub fn heading(&mut self, pair: Pair<'a>) -> Option<Heading<'a>> {
        let mut parts = Children::of(pair.clone());
        Some(match pair.as_rule() {
            Rule::direction => Heading::Direction(self.direction(&pair)?),
            Rule::angle => Heading::Degrees(self.number(parts.next()?)?),
            Rule::its_direction => {
                let name = self.text(parts.after_word()?)?;
                let default =
                    self.optional(parts.after_word(), |this, word| this.direction(&word))?;
                Heading::Its(self.spanned(&pair, name), default)
            }
            _ => return None,
        })
    }

    pub fn its(&mut self, pair: Pair<'a>, depth: usize) -> Option<Arithmetic<'a>> {
        self.within_depth(depth + 1, self.span(&pair))?;
        let mut parts = Children::of(pair);
        let name = self.optional(
            parts
                .after_word()
                .filter(|name| name.as_rule() == Rule::string),
            Self::text,
        )?;
        let default = self.optional(parts.after_word(), |this, default| {
            this.factor(default, depth + 1)
        })?;
        Some(Arithmetic::Its(Box::new(Its { name, default })))
    }

    pub fn import(&mut self, parts: &mut Children<'a>) -> Option<Import<'a>> {
        let (is_each, path) = (
            parts.take(Rule::kw_each).is_some(),
            self.text(parts.next()?)?,
        );
        let choice = parts
            .take(Rule::level_choice)
            .and_then(|choice| Children::of(choice).after_word());
        let level = self.optional(choice, |this, level| match level.as_rule() {
            Rule::string => this.text(level).map(LevelChoice::Named),
            _ => this.number(level).map(LevelChoice::Numbered),
        })?;
        Some(Import {
            path,
            is_each,
            level,
            part: self.optional(parts.next(), Self::world_part)?,
        })
    }

    fn world_part(&mut self, pair: Pair<'a>) -> Option<Spanned<WorldPart<'a>>> {
        let mut parts = Children::of(pair.clone());
        let (first, second) = (parts.after_word()?, parts.after_word()?);
        let part = match pair.as_rule() {
            Rule::sphere => WorldPart::Sphere {
                radius: self.number(first)?,
                centre: self.cell(second)?,
            },
            Rule::world_box => WorldPart::Box(self.cell(first)?, self.cell(second)?),
            _ => return None,
        };
        Some(self.spanned(&pair, part))
    }
}
