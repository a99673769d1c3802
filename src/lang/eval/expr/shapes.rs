//! Repetition a shape of the program into one of the engine, for one facing on one board.

use std::sync::Arc;

use crate::engine::grid::geometry::{COLUMN, ROW, stride};
use crate::engine::grid::{
    self, Area, Cell, Cone, Design, Facing, Figure, Operator, Ray, Task, VariantId,
};
use crate::lang::diagnostic::{Diagnostic, Span, clip};
use crate::lang::eval::{Flow, Machine};
use crate::lang::lower::program::{
    Body, CallId, Direction, KindId, Links, Num, Radius, SetOperator, Shape, SizedShape, Spanned,
    Stance,
};
use crate::lang::view::facing_words;

/// What working out the edges of a cone costs.
const CONE_WORK: u64 = 30_000;
/// What it costs to make a variant, and each of its rays.
const VARIANT_WORK: u64 = 800;
const RAY_WORK: u64 = 100;
/// The memory that a variant's ray takes.
const RAY_BYTES: u64 = 1000;
/// The memory that a figure of a shape takes, with the copies that a variant makes of it.
const FIGURE_BYTES: u64 = 400;
/// What it costs to convert a node of a shape, to shift a figure, and to turn a pattern's cell.
const NODE_WORK: u64 = 50;
const SHIFT_WORK: u64 = 20;
const PATTERN_CELL_WORK: u64 = 30;

impl Machine<'_> {
    /// The variant of a piece that has its kind's own shape. `span` is where it is placed.
    #[inline(always)]
    pub fn plain_variant(&mut self, kind: KindId, facing: Facing, span: Span) -> Flow<VariantId> {
        match self.state.current.variants.last {
            Some((last, variant)) if last == (kind, facing) => Ok(variant),
            Some(_) | None => self.other_plain_variant(kind, facing, span),
        }
    }

    #[inline(never)]
    fn other_plain_variant(&mut self, kind: KindId, facing: Facing, span: Span) -> Flow<VariantId> {
        let known = self
            .state
            .current
            .variants
            .known
            .get(&(kind, facing))
            .copied();
        let variant = known.map_or_else(|| self.new_plain_variant(kind, facing, span), Ok)?;
        self.state.current.variants.last = Some(((kind, facing), variant));
        Ok(variant)
    }

    fn new_plain_variant(&mut self, kind: KindId, facing: Facing, span: Span) -> Flow<VariantId> {
        self.state.current.frame.require(span)?;
        let variant = self.variant_reaching(
            kind,
            facing,
            self.program.kinds[kind as usize].shape.as_ref(),
        );
        let variant = variant.map_err(|stop| {
            stop.map_error(|error| {
                error.label_first(span, format!("placing {} here", self.kind_name(kind)))
            })
        })?;
        self.state
            .current
            .variants
            .known
            .insert((kind, facing), variant);
        Ok(variant)
    }

    pub fn variant(&mut self, stance: &Stance, span: Span) -> Flow<VariantId> {
        let facing = self.facing(&stance.facing)?;
        self.turned_variant(stance, facing, span)
    }

    pub fn turned_variant(
        &mut self,
        stance: &Stance,
        facing: Facing,
        span: Span,
    ) -> Flow<VariantId> {
        let kind = self.kind(stance.kind);
        let Some(shape) = &stance.reaching else {
            return self.plain_variant(kind, facing, span);
        };
        self.state.current.frame.require(span)?;
        self.variant_reaching(kind, facing, Some(shape))
    }

    pub fn variant_reaching(
        &mut self,
        kind: KindId,
        facing: Facing,
        written: Option<&Shape>,
    ) -> Flow<VariantId> {
        let size = self.turned_size(kind, facing)?;
        self.sized_variant(kind, facing, size, written)
    }

    /// The layers, rows and columns of a kind's footprint.
    pub fn turned_size(&mut self, kind: KindId, facing: Facing) -> Flow<Cell> {
        let traits = &self.program.kinds[kind as usize];
        let [rows, columns] = [
            self.number(traits.size[0])? as u32,
            self.number(traits.size[1])? as u32,
        ];
        if rows != columns && facing.is_diagonal() {
            return Err(Diagnostic::error(format!(
                "{} cannot face {}",
                clip(&traits.name),
                facing_words(facing)
            ))
            .label(
                traits.span,
                format!("its size of {columns} by {rows} turns only by quarter turns"),
            )
            .help("face it north, east, south or west")
            .into());
        }
        Ok(if facing.step()[COLUMN] == 0 {
            [1, columns, rows]
        } else {
            [1, rows, columns]
        })
    }

    /// The variant of a piece whose footprint lies on the board with `size`, instead of its kind's.
    pub fn sized_variant(
        &mut self,
        kind: KindId,
        facing: Facing,
        size: Cell,
        written: Option<&Shape>,
    ) -> Flow<VariantId> {
        let shape = written.map_or(Ok(grid::Shape::NOTHING), |shape| {
            self.shape(shape, facing, size)
        })?;
        let traits = &self.program.kinds[kind as usize];
        // Each ray becomes one for each cell of an edge.
        let rays = shape.rays().len() as u64 * u64::from(size[ROW] + size[COLUMN] - 2);
        self.budget.hold(RAY_BYTES * rays, Task::Pieces)?;
        self.charge(VARIANT_WORK + RAY_WORK * rays)?;
        let links = match traits.links {
            Some(_) if let Some(squared) = self.state.current.rules.wire_length(kind) => {
                Some(squared)
            }
            Some(Links::Whole(length)) => Some((2 * self.number(length)? as u128).pow(2)),
            Some(Links::Squared(squared)) => Some(squared),
            None => None,
        };
        let design = Design {
            kind,
            facing,
            size,
            shape: shape.swept(size),
            solid: traits.solid,
            stacks: traits.stacks,
            links,
        };
        let variant = self.state.current.board.variant(design, self.budget)?;
        self.state.current.facings.learn(variant, written);
        Ok(variant)
    }

    /// Recurses as deep as the shape is nested, so long arms have their own methods.
    pub(super) fn shape(&mut self, shape: &Shape, facing: Facing, size: Cell) -> Flow<grid::Shape> {
        self.charge(NODE_WORK)?;
        Ok(match shape {
            Shape::Shifted(inner, shift) => {
                let by = stride(
                    self.step(shift.direction, facing)?,
                    self.number(shift.distance)?,
                );
                let inner = self.shape(inner, facing, size)?;
                self.charge(SHIFT_WORK * inner.weight())?;
                inner.shifted(by)
            }
            Shape::Chain(first, rest) => {
                let first = Box::new(self.shape(first, facing, size)?);
                let part = |(operator, part): &(SetOperator, Shape)| {
                    let operator = match operator {
                        SetOperator::And => Operator::And,
                        SetOperator::Or => Operator::Or,
                        SetOperator::Except => Operator::Except,
                    };
                    Ok((operator, self.shape(part, facing, size)?))
                };
                grid::Shape::Chain(first, rest.iter().map(part).collect::<Flow<_>>()?)
            }
            Shape::Call { call, .. } => self.shape_call(*call, facing, size)?,
            Shape::Own => Figure::Square(0).into(),
            Shape::All => Figure::Box(self.state.current.frame.area()).into(),
            Shape::Box(corners) => Figure::Box(Area::between(
                self.cell(&corners[0])?,
                self.cell(&corners[1])?,
            ))
            .into(),
            Shape::Sized(figure, number) => self.sized(*figure, *number, facing)?,
            Shape::Disc(radius) => self.disc(radius)?,
            Shape::Sight(None) => Figure::Sight.into(),
            Shape::Sight(Some(radius)) => grid::Shape::Chain(
                Box::new(self.disc(radius)?),
                vec![(Operator::And, Figure::Sight.into())],
            )
            .swept_whole(size),
            Shape::Rays(directions, length) => self.rays(directions, *length, facing)?,
            Shape::Pattern(pattern) => self.pattern(pattern, facing)?,
        })
    }

    fn shape_call(&mut self, call: CallId, facing: Facing, size: Cell) -> Flow<grid::Shape> {
        let shape = self.in_call(call, |this, body| {
            let Body::Shape(named) = body else {
                return Ok(grid::Shape::NOTHING);
            };
            this.shape(&named.shape, facing, size)
        })?;
        // Shapes that name one another many times can grow far beyond their text.
        let weight = shape.weight();
        self.charge(weight)?;
        self.budget.hold(FIGURE_BYTES * weight, Task::Pieces)?;
        Ok(shape)
    }

    fn sized(&mut self, figure: SizedShape, size: Num, facing: Facing) -> Flow<grid::Shape> {
        Ok(grid::Shape::from(
            match (figure, self.number(size)? as u64) {
                (SizedShape::Square, radius) => Figure::Square(radius),
                (SizedShape::Diamond, radius) => Figure::Diamond(radius),
                (SizedShape::Cone, degrees) => self
                    .charge(CONE_WORK)
                    .map(|()| Figure::Cone(Arc::new(Cone::new(facing, degrees as u16))))?,
                (SizedShape::Spread, steps) => Figure::Spread {
                    steps,
                    shines: false,
                },
                (SizedShape::Light, 0) => return Ok(grid::Shape::NOTHING),
                (SizedShape::Light, level) => Figure::Spread {
                    steps: level - 1,
                    shines: true,
                },
            },
        ))
    }

    fn rays(
        &mut self,
        directions: &[Spanned<Direction>],
        length: Option<Num>,
        facing: Facing,
    ) -> Flow<grid::Shape> {
        let length = length
            .map_or(Ok(i64::MAX), |length| self.number(length))?
            .try_into()
            .unwrap_or(u32::MAX);
        let ray = |direction: &_| {
            Ok(Figure::Ray(Ray {
                step: self.step(*direction, facing)?,
                length,
            })
            .into())
        };
        Ok(grid::Shape::union(
            directions.iter().map(ray).collect::<Flow<Vec<_>>>()?,
        ))
    }

    fn pattern(&mut self, pattern: &Spanned<Vec<[i64; 2]>>, facing: Facing) -> Flow<grid::Shape> {
        if facing.is_diagonal() {
            return Err(Diagnostic::error(format!(
                "a `pattern` cannot face {}",
                facing_words(facing)
            ))
            .label(pattern.span, "this turns only by quarter turns")
            .help(
                "face it north, east, south or west, or draw the diagonal form as a pattern of \
                 its own",
            )
            .into());
        }
        self.charge(PATTERN_CELL_WORK * pattern.node.len() as u64)?;
        let [ahead, right] = [facing, facing.turned(2)].map(|way| way.step().map(i64::from));
        let turned =
            |&[row, column]: &[i64; 2]| [1, 2].map(|axis| column * ahead[axis] + row * right[axis]);
        Ok(Figure::pattern(pattern.node.iter().map(turned).collect()).into())
    }

    fn disc(&mut self, radius: &Radius) -> Flow<grid::Shape> {
        let greatest = match *radius {
            Radius::Whole {
                radius,
                strictly_inside,
            } => (self.number(radius)? as u128)
                .pow(2)
                .checked_sub(strictly_inside.into()),
            Radius::Exact {
                ref radius,
                strictly_inside,
            } => self.greatest_square(&radius.node, strictly_inside, radius.span)?,
            Radius::Squared(greatest) => greatest,
        };
        Ok(greatest.map_or(grid::Shape::NOTHING, |greatest| {
            Figure::Disc(greatest).into()
        }))
    }
}
