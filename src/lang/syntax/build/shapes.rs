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
        let first = parts.first()?.clone();
        let last = parts.last()?.clone();
        Some(match first.as_rule() {
            Rule::kw_self => ShapeForm::Own,
            Rule::kw_all => ShapeForm::All,
            Rule::kw_square => ShapeForm::Sized(SizedShape::Square, self.number(last)?),
            Rule::kw_diamond => ShapeForm::Sized(SizedShape::Diamond, self.number(last)?),
            Rule::kw_cone => ShapeForm::Sized(SizedShape::Cone, self.number(last)?),
            Rule::kw_spread => ShapeForm::Sized(SizedShape::Spread, self.number(last)?),
            Rule::kw_light => ShapeForm::Sized(SizedShape::Light, self.number(last)?),
            Rule::kw_disc => ShapeForm::Disc {
                strictly_inside: parts.iter().any(|part| part.as_rule() == Rule::less),
                radius: self.radius(last)?,
            },
            Rule::kw_sight => ShapeForm::Sight(self.optional(parts.get(1).cloned(), Self::radius)?),
            Rule::kw_ray => self.rays(&parts[1..])?,
            Rule::kw_pattern => ShapeForm::Pattern(self.block(&last)),
            Rule::named_shape => ShapeForm::Named(self.call(first, depth)?),
            Rule::cell => ShapeForm::Box(Box::new([self.cell(first)?, self.cell(last)?])),
            Rule::lparen => self.nested_shape(parts.get(1)?.clone(), depth)?.node,
            _ => return None,
        })
    }

    /// `parts` are the directions, and then the length if there is one.
    fn rays(&mut self, parts: &[Pair<'a>]) -> Option<ShapeForm<'a>> {
        let count = parts.partition_point(|part| part.as_rule() == Rule::direction);
        let directions = parts[..count].iter().map(|part| self.direction(part));
        let directions = directions.collect::<Option<_>>()?;
        let length = self.optional(parts.get(count).cloned(), Self::number)?;
        Some(ShapeForm::Rays(directions, length))
    }
}
