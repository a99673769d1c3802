//! Turns a shape of the program into one of the engine, for one facing on one board.

use std::sync::Arc;

use super::{Flow, Machine, Stop};
use crate::diagnostic::{Diagnostic, Span};
use crate::grid::geometry::stride;
use crate::grid::{self, Area, Cone, Design, Facing, Figure, Operator, Ray, VariantId};
use crate::lower::program::{KindId, Radius, SetOperator, Shape, SizedShape, Stance};
use crate::syntax::words::COMPASS;

/// What working out the edges of a cone costs.
const CONE_WORK: u64 = 30_000;

impl Machine<'_> {
    /// The variant of a piece that has its kind's own shape. `span` is where it is placed.
    #[inline]
    pub(super) fn plain_variant(&mut self, kind: KindId, facing: Facing, span: Span) -> Flow<VariantId> {
        match self.stage.variants.get(&(kind, facing)) {
            Some(&known) => Ok(known),
            None => self.new_plain_variant(kind, facing, span),
        }
    }

    fn new_plain_variant(&mut self, kind: KindId, facing: Facing, span: Span) -> Flow<VariantId> {
        self.stage.frame.require(span)?;
        let variant = self.variant_reaching(kind, facing, self.program.kinds[kind as usize].shape.as_ref());
        let variant = variant.map_err(|stop| match stop {
            Stop::Error(error) => error.label_first(span, format!("placing {} here", self.kind_name(kind))).into(),
            other => other,
        })?;
        self.stage.variants.insert((kind, facing), variant);
        Ok(variant)
    }

    pub(super) fn variant(&mut self, stance: &Stance, span: Span) -> Flow<VariantId> {
        self.turned_variant(stance, Facing::new(stance.facing), span)
    }

    pub(super) fn turned_variant(&mut self, stance: &Stance, facing: Facing, span: Span) -> Flow<VariantId> {
        let kind = self.kind(stance.kind);
        match &stance.reaching {
            None => self.plain_variant(kind, facing, span),
            Some(shape) => self
                .stage
                .frame
                .require(span)
                .map_err(Stop::from)
                .and_then(|()| self.variant_reaching(kind, facing, Some(shape))),
        }
    }

    pub(super) fn variant_reaching(&mut self, kind: KindId, facing: Facing, shape: Option<&Shape>) -> Flow<VariantId> {
        let shape = shape.map_or(Ok(grid::Shape::NOTHING), |shape| self.shape(shape, facing))?;
        let traits = &self.program.kinds[kind as usize];
        self.charge(800)?;
        Ok(self
            .stage
            .board
            .variant(Design { kind, facing, shape, solid: traits.solid, stacks: traits.stacks }, self.budget)?)
    }

    fn shape(&mut self, shape: &Shape, facing: Facing) -> Flow<grid::Shape> {
        self.charge(50)?;
        Ok(match shape {
            Shape::Shifted(inner, shift) => {
                let by = stride(self.step(shift.direction, facing)?, self.number(shift.distance)?);
                let inner = self.shape(inner, facing)?;
                self.charge(20 * inner.weight())?;
                inner.shifted(by)
            }
            Shape::Chain(first, rest) => {
                let first = Box::new(self.shape(first, facing)?);
                let part = |(operator, part): &(SetOperator, Shape)| {
                    let operator = match operator {
                        SetOperator::And => Operator::And,
                        SetOperator::Or => Operator::Or,
                        SetOperator::Except => Operator::Except,
                    };
                    Ok((operator, self.shape(part, facing)?))
                };
                grid::Shape::Chain(first, rest.iter().map(part).collect::<Flow<_>>()?)
            }
            _ => self.plain_shape(shape, facing)?,
        })
    }

    fn plain_shape(&mut self, shape: &Shape, facing: Facing) -> Flow<grid::Shape> {
        let figure = match shape {
            Shape::Own => Figure::Square(0),
            Shape::All => Figure::Box(self.stage.frame.area()),
            Shape::Box(corners) => Figure::Box(Area::between(self.cell(&corners[0])?, self.cell(&corners[1])?)),
            Shape::Sized(figure, size) => match (figure, self.number(*size)? as u64) {
                (SizedShape::Square, radius) => Figure::Square(radius),
                (SizedShape::Diamond, radius) => Figure::Diamond(radius),
                (SizedShape::Cone, degrees) => {
                    self.charge(CONE_WORK).map(|()| Figure::Cone(Arc::new(Cone::new(facing, degrees as u16))))?
                }
                (SizedShape::Spread, steps) => Figure::Spread { steps, shines: false },
                (SizedShape::Light, 0) => return Ok(grid::Shape::NOTHING),
                (SizedShape::Light, level) => Figure::Spread { steps: level - 1, shines: true },
            },
            Shape::Disc(radius) => return self.disc(radius),
            Shape::Sight(None) => Figure::Sight,
            Shape::Sight(Some(radius)) => {
                return Ok(grid::Shape::Chain(
                    Box::new(self.disc(radius)?),
                    vec![(Operator::And, Figure::Sight.into())],
                ));
            }
            Shape::Rays(directions, length) => {
                let length = length.map_or(Ok(i64::MAX), |length| self.number(length))?.try_into().unwrap_or(u32::MAX);
                let ray = |direction: &_| Ok(Figure::Ray(Ray { step: self.step(*direction, facing)?, length }).into());
                return Ok(grid::Shape::union(directions.iter().map(ray).collect::<Flow<Vec<_>>>()?));
            }
            Shape::Pattern(pattern) if facing.is_diagonal() => {
                return Err(Diagnostic::error(format!("a `pattern` cannot face {}", COMPASS[facing.eighths()]))
                    .label(pattern.span, "this turns only by quarter turns")
                    .help("face it north, east, south or west, or draw the diagonal form as a pattern of its own")
                    .into());
            }
            Shape::Pattern(pattern) => {
                self.charge(30 * pattern.node.len() as u64)?;
                let [ahead, right] = [facing, facing.turned(2)].map(|way| way.step().map(i64::from));
                let turned = |&[row, column]: &[i64; 2]| [1, 2].map(|axis| column * ahead[axis] + row * right[axis]);
                Figure::pattern(pattern.node.iter().map(turned).collect())
            }
            Shape::Shifted(..) | Shape::Chain(..) => return self.shape(shape, facing),
        };
        Ok(figure.into())
    }

    fn disc(&mut self, radius: &Radius) -> Flow<grid::Shape> {
        let greatest = match *radius {
            Radius::Whole { radius, strictly_inside } => {
                (self.number(radius)? as u128).pow(2).checked_sub(strictly_inside.into())
            }
            Radius::Squared(greatest) => greatest,
        };
        Ok(greatest.map_or(grid::Shape::NOTHING, |greatest| Figure::Disc(greatest).into()))
    }
}
