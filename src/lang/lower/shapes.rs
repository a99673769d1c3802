//! Lowers shapes.

use num_bigint::BigUint;

use super::bounds::{ANGLE, LIGHT, LINKS, RADIUS, STEPS};
use super::index::Sort;
use super::lowerer::Lowerer;
use super::pattern;
use super::program::{Body, Links, Radius, Shape, SizedShape, Spanned};
use super::scope::Symbol;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::syntax::ast::{self, ShapeForm};

/// Squaring a longer decimal would take noticeable time.
const MAX_DIGITS: usize = 1000;

impl Lowerer<'_> {
    pub fn shape(&mut self, shape: &ast::Shape) -> Option<Shape> {
        match &shape.node {
            ShapeForm::Own => Some(Shape::Own),
            ShapeForm::All => Some(Shape::All),
            ShapeForm::Named(call) => self.named_shape(call),
            ShapeForm::Sized(figure, size) => {
                let bounds = match figure {
                    SizedShape::Square | SizedShape::Diamond => &RADIUS,
                    SizedShape::Cone => &ANGLE,
                    SizedShape::Spread => &STEPS,
                    SizedShape::Light => &LIGHT,
                };
                self.bounded(size, bounds)
                    .map(|size| Shape::Sized(*figure, size))
            }
            ShapeForm::Disc {
                strictly_inside,
                radius,
            } => self.radius(radius, *strictly_inside).map(Shape::Disc),
            ShapeForm::Sight(radius) => self
                .optional(radius.as_ref(), |this, it| this.radius(it, false))
                .map(Shape::Sight),
            ShapeForm::Rays(directions, length) => {
                let length =
                    self.optional(length.as_ref(), |this, length| this.bounded(length, &STEPS))?;
                Some(Shape::Rays(directions.clone(), length))
            }
            ShapeForm::Pattern(block) => match pattern::offsets(block) {
                Ok(node) => Some(Shape::Pattern(Spanned {
                    span: shape.span,
                    node,
                })),
                Err(error) => self.refuse(error),
            },
            ShapeForm::Box(corners) => {
                let first = self.cell(&corners[0]);
                let last = self.cell(&corners[1]);
                Some(Shape::Box(Box::new([first?, last?])))
            }
            ShapeForm::Shifted(inner, shift) => self.nested(shape.span, |this| {
                let inner = this.shape_part(inner);
                let shift = this.shift(shift);
                Some(Shape::Shifted(Box::new(inner?), shift?))
            }),
            ShapeForm::Chain(first, rest) => self.nested(shape.span, |this| {
                let first = this.shape_part(first);
                let rest = this.each(rest, |this, (operator, part)| {
                    Some((*operator, this.shape_part(part)?))
                });
                Some(Shape::Chain(Box::new(first?), rest?))
            }),
        }
    }

    fn named_shape(&mut self, call: &ast::Call) -> Option<Shape> {
        let call = self.call(call, Sort::Shape)?;
        let turns = matches!(self.called_body(call), Body::Shape(named) if named.turns);
        Some(Shape::Call { call, turns })
    }

    /// `spread` or `light`, if a shape is one of these, or names one.
    pub fn flooding_word(&self, shape: &ast::Shape) -> Option<&'static str> {
        if let ShapeForm::Named(call) = &shape.node
            && let Ok(Symbol::Defined(id)) = self.find(call.name.node)
            && let Body::Shape(named) = &self.definition(id).body
        {
            return named.flooding_word;
        }
        shape.node.flooding_word()
    }

    fn shape_part(&mut self, shape: &ast::Shape) -> Option<Shape> {
        let Some(word) = self.flooding_word(shape) else {
            return self.shape(shape);
        };
        self.refuse(
            Diagnostic::error(format!(
                "`{word}` stands alone: it cannot be combined with another shape, or shifted"
            ))
            .label(shape.span, "this must be the whole shape")
            .help(
                "give each shape to a kind that `stacks`, and combine their regions: `covered by \
                 A and covered by B`",
            ),
        )
    }

    fn radius(&mut self, radius: &ast::Radius, strictly_inside: bool) -> Option<Radius> {
        Some(match radius {
            ast::Radius::Whole(radius) if radius.node.has_its() => Radius::Exact {
                radius: Box::new(Spanned {
                    span: radius.span,
                    node: self.exact_number(radius)?,
                }),
                strictly_inside,
            },
            ast::Radius::Whole(radius) => Radius::Whole {
                radius: self.bounded(radius, &RADIUS)?,
                strictly_inside,
            },
            ast::Radius::Decimal(digits, places) => {
                let squared = self.scaled_decimal(digits, *places as u32)?.pow(2);
                let slack = BigUint::from(u8::from(strictly_inside));
                let greatest = (squared >= slack)
                    .then(|| (squared - slack) / BigUint::from(100u8).pow(*places as u32));
                Radius::Squared(greatest.and_then(|greatest| greatest.try_into().ok()))
            }
        })
    }

    pub fn links(&mut self, length: &ast::Radius) -> Option<Links> {
        Some(match length {
            ast::Radius::Whole(length) => Links::Whole(self.bounded(length, &LINKS)?),
            ast::Radius::Decimal(digits, places) => {
                let squared = self.scaled_decimal(digits, *places as u32)?.pow(2) * 4u8
                    / BigUint::from(100u8).pow(*places as u32);
                Links::Squared(squared.try_into().unwrap_or(u128::MAX))
            }
        })
    }

    /// A decimal's digits as one whole number.
    fn scaled_decimal(&mut self, digits: &Spanned<String>, places: u32) -> Option<BigUint> {
        if digits.node.len() <= MAX_DIGITS
            && let Ok(scaled) = digits.node.parse::<BigUint>()
            && &scaled / BigUint::from(10u8).pow(places) <= BigUint::from(i64::MAX as u64)
        {
            return Some(scaled);
        }
        self.refuse(
            Diagnostic::error("this radius has too many digits")
                .label(digits.span, "too large, or too fine"),
        )
    }
}
