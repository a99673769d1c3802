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

    pub fn portal_legend(&mut self, pair: Pair<'a>) -> Option<PortalLegend<'a>> {
        let mut parts = Children::of(pair.clone());
        parts.next();
        let landing = parts.after_word()?;
        let landing = if landing.as_rule() == Rule::object_landing {
            let mut strings = self.strings(landing)?.into_iter();
            Landing::Object {
                property: strings.next()?,
                default: strings.next(),
            }
        } else {
            Landing::Cell(self.cell(landing)?)
        };
        let level = self.strings(pair)?.pop();
        Some(PortalLegend { landing, level })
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
        let is_each = parts.take(Rule::kw_each).is_some();
        let path = self.text(parts.next()?)?;
        let exceptions = self.optional(parts.take(Rule::exceptions), Self::strings)?;
        Some(Import {
            path,
            is_each,
            exceptions: exceptions.unwrap_or_default(),
            grid: self.optional(parts.take(Rule::grid_form), Self::grid_form)?,
            level: self.optional(parts.take(Rule::level_choice), Self::level_choice)?,
            part: self.optional(parts.next(), Self::world_part)?,
        })
    }

    /// The strings of a phrase, without its words.
    fn strings(&mut self, pair: Pair<'a>) -> Option<Vec<Text<'a>>> {
        let strings = Children::of(pair)
            .0
            .filter(|part| part.as_rule() == Rule::string);
        strings.map(|string| self.text(string)).collect()
    }

    fn level_choice(&mut self, pair: Pair<'a>) -> Option<LevelChoice<'a>> {
        let level = Children::of(pair).after_word()?;
        match level.as_rule() {
            Rule::string => self.text(level).map(LevelChoice::Named),
            _ => self.number(level).map(LevelChoice::Numbered),
        }
    }

    fn grid_form(&mut self, pair: Pair<'a>) -> Option<GridForm<'a>> {
        let mut parts = Children::of(pair);
        let is_collection = parts.after_word()?.as_rule() == Rule::kw_grids;
        let options = parts.0.map(|option| self.import_option(option));
        Some(GridForm {
            is_collection,
            options: options.collect::<Option<_>>()?,
        })
    }

    fn import_option(&mut self, pair: Pair<'a>) -> Option<Spanned<ImportOption<'a>>> {
        let mut parts = Children::of(pair.clone());
        let option = match pair.as_rule() {
            Rule::grid_pointer => ImportOption::At(self.text(parts.0.last()?)?),
            Rule::grid_separator => ImportOption::PartedBy(self.text(parts.0.last()?)?),
            Rule::grid_lines => {
                let first = self.number(parts.after_word()?)?;
                ImportOption::Lines(first, self.number(parts.after_word()?)?)
            }
            Rule::grid_skipping => ImportOption::Skipping(self.strings(pair.clone())?),
            _ => ImportOption::Level(self.level_choice(pair.clone())?),
        };
        Some(self.spanned(&pair, option))
    }

    fn world_part(&mut self, pair: Pair<'a>) -> Option<Spanned<WorldPart<'a>>> {
        let mut parts = Children::of(pair.clone());
        let first = parts.after_word()?;
        let second = parts.after_word()?;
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
