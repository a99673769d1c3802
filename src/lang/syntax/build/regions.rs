//! Builds regions.

use super::builder::*;
use super::numbers::coordinates_in;
use super::operators::{by_precedence, set_operator};

impl<'a> Builder<'a> {
    pub fn shift(&mut self, pair: Pair<'a>) -> Option<Shift<'a>> {
        let mut parts = Children::of(pair);
        let direction = self.direction(&parts.after_word()?)?;
        Some(Shift {
            direction,
            distance: self.optional(parts.next(), Self::number)?,
        })
    }

    pub fn region(&mut self, pair: Pair<'a>) -> Option<Region<'a>> {
        self.nested_region(pair, 0)
    }

    pub fn boxed_region(&mut self, pair: Pair<'a>) -> Option<Box<Region<'a>>> {
        self.region(pair).map(Box::new)
    }

    pub fn nested_region(&mut self, pair: Pair<'a>, depth: usize) -> Option<Region<'a>> {
        let operands = self.operands(pair, set_operator, |this, term| {
            this.region_term(term, depth)
        })?;
        Some(by_precedence(
            operands,
            |operator| operator == SetOperator::And,
            RegionForm::Chain,
        ))
    }

    pub fn region_term(&mut self, pair: Pair<'a>, depth: usize) -> Option<Region<'a>> {
        let whole = self.span(&pair);
        let mut parts = Children::of(pair);
        let depth = depth
            + parts
                .0
                .clone()
                .filter(|part| is_wrapper(part.as_rule()))
                .count();
        self.within_depth(depth, whole)?;
        let prefixes: Vec<Pair> = std::iter::from_fn(|| {
            parts
                .take(Rule::kw_not)
                .or_else(|| parts.take(Rule::kw_beside))
        })
        .collect();
        let core = parts.next()?;
        let mut region = Spanned {
            span: self.span(&core),
            node: self.region_core(core, depth)?,
        };
        for suffix in parts.0 {
            let span = region.span.to(self.span(&suffix));
            let inner = Box::new(region);
            let node = if suffix.as_rule() == Rule::shift {
                RegionForm::Shifted(inner, self.shift(suffix)?)
            } else {
                RegionForm::Mirrored(inner, self.direction(&Children::of(suffix).after_word()?)?)
            };
            region = Spanned { span, node };
        }
        for prefix in prefixes.iter().rev() {
            let wrap = if prefix.as_rule() == Rule::kw_not {
                RegionForm::Not
            } else {
                RegionForm::Beside
            };
            region = Spanned {
                span: self.span(prefix).to(whole),
                node: wrap(Box::new(region)),
            };
        }
        Some(region)
    }

    fn region_core(&mut self, pair: Pair<'a>, depth: usize) -> Option<RegionForm<'a>> {
        let mut parts = Children::of(pair.clone());
        Some(match pair.as_rule() {
            Rule::enclosed_region if coordinates_in(&pair).is_some() => {
                RegionForm::Boxes(vec![(self.cell(pair)?, None)])
            }
            Rule::enclosed_region => {
                RegionForm::Parenthesised(Box::new(self.nested_region(parts.after_word()?, depth)?))
            }
            Rule::boxes => {
                let corners = |pair| {
                    let mut parts = Children::of(pair);
                    Some((
                        self.cell(parts.next()?)?,
                        self.optional(parts.after_word(), Self::cell)?,
                    ))
                };
                RegionForm::Boxes(parts.0.map(corners).collect::<Option<_>>()?)
            }
            Rule::lines => {
                let line = meaning_of(
                    &parts.next()?,
                    &[
                        ("layer", Line::Layer),
                        ("row", Line::Row),
                        ("column", Line::Column),
                    ],
                )?;
                RegionForm::Lines(
                    line,
                    self.number(parts.next()?)?,
                    self.optional(parts.after_word(), Self::number)?,
                )
            }
            Rule::covered => {
                let mut by = Vec::new();
                let mut times = None;
                while let Some(part) = parts.next() {
                    match part.as_rule() {
                        Rule::name | Rule::variable => by.push(self.kind_name(&part)?),
                        Rule::compare => {
                            times = Some((Self::compare(&part)?, self.number(parts.next()?)?))
                        }
                        Rule::kw_covered | Rule::kw_by | Rule::comma | Rule::kw_times => {}
                        _ => return None,
                    }
                }
                RegionForm::Covered { by, times }
            }
            Rule::level => RegionForm::Level(
                Self::compare(&parts.after_word()?)?,
                self.number(parts.next()?)?,
            ),
            Rule::edge => RegionForm::Edge(Box::new(self.term(
                parts.0.next_back()?,
                Some(&pair),
                depth,
            )?)),
            Rule::pieces => RegionForm::PiecesOn(Box::new(self.term(
                parts.0.next_back()?,
                Some(&pair),
                depth,
            )?)),
            Rule::reachable => RegionForm::Walk(WalkPhrase::Reachable, self.walk(&pair, depth)?),
            Rule::within_steps => RegionForm::Walk(WalkPhrase::Within, self.walk(&pair, depth)?),
            Rule::route => RegionForm::Walk(WalkPhrase::Route, self.walk(&pair, depth)?),
            Rule::leading_into => {
                RegionForm::Walk(WalkPhrase::LeadingInto, self.walk(&pair, depth)?)
            }
            Rule::portal_cells => RegionForm::Word(match parts.after_word()?.as_rule() {
                Rule::kw_starts => RegionWord::PortalStarts,
                _ => RegionWord::PortalEnds,
            }),
            Rule::largest_part => {
                RegionForm::Walk(WalkPhrase::LargestPart, self.walk(&pair, depth)?)
            }
            Rule::cells_where => self.cells_where(pair, depth)?,
            Rule::zone_call => RegionForm::Call(self.call(pair, depth)?),
            Rule::kw_all => RegionForm::Word(RegionWord::All),
            Rule::kw_wall => RegionForm::Word(RegionWord::Wall),
            Rule::kw_open => RegionForm::Word(RegionWord::Open),
            Rule::kw_occupied => RegionForm::Word(RegionWord::Occupied),
            Rule::kw_empty => RegionForm::Word(RegionWord::Empty),
            Rule::kw_uncovered => RegionForm::Word(RegionWord::Uncovered),
            _ => RegionForm::Named(self.kind_name(&pair)?),
        })
    }
}

fn is_wrapper(rule: Rule) -> bool {
    matches!(
        rule,
        Rule::kw_not | Rule::kw_beside | Rule::shift | Rule::mirror
    )
}
