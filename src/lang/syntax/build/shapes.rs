//! Builds shapes.

use super::builder::*;
use super::operators::{by_precedence, set_operator};

impl<'a> Builder<'a> {
    pub fn shape(&mut self, pair: Pair<'a>) -> Option<Shape<'a>> {
        self.nested_shape(pair, 0)
    }

    fn nested_shape(&mut self, pair: Pair<'a>, depth: usize) -> Option<Shape<'a>> {
        let operands = self.operands(pair, set_operator, |this, term| {
            this.shape_term(term, depth)
        })?;
        Some(by_precedence(
            operands,
            |operator| operator == SetOperator::And,
            ShapeForm::Chain,
        ))
    }

    pub fn shape_term(&mut self, pair: Pair<'a>, depth: usize) -> Option<Shape<'a>> {
        let whole = self.span(&pair);
        let (shifts, core): (Vec<Pair>, Vec<Pair>) = pair
            .into_inner()
            .partition(|part| part.as_rule() == Rule::shift);
        self.within_depth(depth + shifts.len(), whole)?;
        let span = whole.to(self.span(core.last()?));
        let mut shape = Spanned {
            span,
            node: self.shape_core(core, depth + shifts.len())?,
        };
        for shift in shifts {
            let span = whole.to(self.span(&shift));
            shape = Spanned {
                span,
                node: ShapeForm::Shifted(Box::new(shape), self.shift(shift)?),
            };
        }
        Some(shape)
    }

    fn shape_core(&mut self, parts: Vec<Pair<'a>>, depth: usize) -> Option<ShapeForm<'a>> {
        let (first, last) = (parts.first()?.clone(), parts.last()?.clone());
        let sized = match first.as_rule() {
            Rule::kw_square => SizedShape::Square,
            Rule::kw_diamond => SizedShape::Diamond,
            Rule::kw_cone => SizedShape::Cone,
            Rule::kw_spread => SizedShape::Spread,
            Rule::kw_light => SizedShape::Light,
            Rule::kw_self => return Some(ShapeForm::Own),
            Rule::named_shape => return self.call(first, depth).map(ShapeForm::Named),
            Rule::kw_all => return Some(ShapeForm::All),
            Rule::kw_disc => {
                return Some(ShapeForm::Disc {
                    strictly_inside: parts.len() == 3,
                    radius: self.radius(last)?,
                });
            }
            Rule::kw_sight => {
                return Some(ShapeForm::Sight(
                    self.optional(parts.get(1).cloned(), Self::radius)?,
                ));
            }
            Rule::kw_pattern => return Some(ShapeForm::Pattern(self.block(&last))),
            Rule::kw_ray => {
                let is_direction = |part: &&Pair| part.as_rule() == Rule::direction;
                let directions = parts
                    .iter()
                    .filter(is_direction)
                    .map(|part| self.direction(part))
                    .collect::<Option<_>>()?;
                let length = Some(last).filter(|last| !is_direction(&last));
                return Some(ShapeForm::Rays(
                    directions,
                    self.optional(length, Self::number)?,
                ));
            }
            Rule::cell => {
                return Some(ShapeForm::Box(Box::new([
                    self.cell(first)?,
                    self.cell(last)?,
                ])));
            }
            Rule::lparen => return Some(self.nested_shape(parts.get(1)?.clone(), depth)?.node),
            _ => return None,
        };
        Some(ShapeForm::Sized(sized, self.number(last)?))
    }
}
