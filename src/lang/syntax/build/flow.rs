//! Builds the statements that set variables and read input, and the openers of blocks.

use super::builder::*;

impl<'a> Builder<'a> {
    pub fn assignment(&mut self, parts: &mut Children<'a>) -> Option<Statement<'a>> {
        let name = self.name(&parts.next()?);
        let value = parts.after_word()?;
        match value.as_rule() {
            Rule::cover => Some(Statement::Cover(Some(name), self.cover(value)?)),
            Rule::value => Some(Statement::Let(name, Box::new(self.value(value)?))),
            _ => None,
        }
    }

    pub fn read(&mut self, parts: &mut Children<'a>) -> Option<Statement<'a>> {
        if parts.take(Rule::kw_map).is_some() {
            let alphabet = self.optional(parts.after_word(), Self::text)?;
            return Some(Statement::ReadMap(alphabet));
        }
        if parts.take(Rule::kw_grid).is_some() {
            return parts
                .0
                .by_ref()
                .map(|option| self.grid_option(option))
                .collect::<Option<_>>()
                .map(Statement::ReadGrid);
        }
        let prompt = self.optional(parts.take(Rule::string), Self::text)?;
        let like = parts
            .0
            .clone()
            .next_back()
            .filter(|last| last.as_rule() == Rule::string);
        let mut readings = Vec::new();
        for reading in parts
            .0
            .by_ref()
            .filter(|part| part.as_rule() == Rule::reading)
        {
            let mut parts = Children::of(reading);
            let name = self.name(&parts.next()?);
            readings.push(match parts.next().map(|word| word.as_rule()) {
                None => Reading::Number(name, None),
                Some(Rule::kw_as) => Reading::Kind(name),
                Some(Rule::kw_in) => {
                    let range = [
                        self.number(parts.next()?)?,
                        self.number(parts.after_word()?)?,
                    ];
                    Reading::Number(name, Some(Box::new(range)))
                }
                Some(_) => return None,
            });
        }
        Some(match self.optional(like, Self::text)? {
            Some(form) => Statement::ReadLike(prompt, readings, Box::new(form)),
            None => Statement::Read(prompt, readings),
        })
    }

    fn grid_option(&mut self, pair: Pair<'a>) -> Option<Spanned<GridOption<'a>>> {
        let last = pair.clone().into_inner().next_back()?;
        let option = match last.as_rule() {
            Rule::string => GridOption::Of(self.text(last)?),
            Rule::cell => GridOption::From(self.cell(last)?),
            Rule::size => GridOption::AtMost(self.cell(last)?),
            Rule::axis_names => GridOption::Axes(last.as_str().split([',', '，']).count()),
            _ => return None,
        };
        Some(self.spanned(&pair, option))
    }

    fn looped_region(&mut self, pair: Pair<'a>) -> Option<Region<'a>> {
        match pair.as_rule() {
            Rule::region => self.region(pair),
            Rule::parts => self
                .walk(&pair, 0)
                .map(|of| self.spanned(&pair, RegionForm::Walk(WalkPhrase::FirstCellsOfParts, of))),
            _ => None,
        }
    }

    fn loop_end(&mut self, parts: &mut Children<'a>) -> Option<LoopEnd<'a>> {
        if parts.take(Rule::kw_end).is_some() {
            Some(LoopEnd::EndOfInput)
        } else if parts.take(Rule::kw_stable).is_some() {
            Some(LoopEnd::Stable)
        } else if let Some(words) = parts.take(Rule::string) {
            self.text(words).map(LoopEnd::Words)
        } else {
            self.condition(parts).map(Box::new).map(LoopEnd::Holds)
        }
    }

    pub fn opener(&mut self, rule: Rule, parts: &mut Children<'a>) -> Option<Opener<'a>> {
        Some(match rule {
            Rule::kind_block => Opener::Kind(self.name(&parts.next()?)),
            Rule::scenario => Opener::Scenario(self.text(parts.next()?)?),
            Rule::if_ => Opener::If(self.condition(parts)?),
            Rule::else_ if parts.take(Rule::kw_if).is_some() => {
                Opener::Else(Some(self.condition(parts)?))
            }
            Rule::else_ => Opener::Else(None),
            Rule::rule_definition => Opener::Rule(self.signature(parts)?),
            Rule::line_block => Opener::Line,
            Rule::repeat if parts.take(Rule::kw_until).is_some() => {
                let end = self.loop_end(parts)?;
                Opener::Until(end, self.optional(parts.0.next_back(), Self::number)?)
            }
            Rule::repeat => Opener::Repeat(self.number(parts.next()?)?),
            Rule::for_numbers => Opener::ForNumbers {
                variable: self.name(&parts.next()?),
                first: self.number(parts.after_word()?)?,
                last: self.number(parts.after_word()?)?,
                step: self.optional(parts.after_word(), Self::number)?,
            },
            Rule::for_cells => {
                let region = self.looped_region(parts.0.next_back()?)?;
                let variables = parts
                    .0
                    .by_ref()
                    .filter(|part| part.as_rule() == Rule::variable);
                Opener::ForCells(
                    variables.map(|variable| self.name(&variable)).collect(),
                    region,
                )
            }
            _ => return None,
        })
    }
}
