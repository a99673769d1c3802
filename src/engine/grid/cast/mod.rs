//! The cells that the shapes of pieces reach. Walls may be among them: callers take those away.

mod flood;
mod ray_map;
mod rays;
mod sight;

use std::ops::Range;

use crate::engine::grid::board::Blockers;
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::costs;
use crate::engine::grid::geometry::{
    Area, COLUMN, Cell, Extent, LAYER, Point, ROW, plus, point, walk,
};
use crate::engine::grid::set::{Bands, Operator, Sweep};
use crate::engine::grid::shape::{Figure, Ray, Shape};
pub use flood::{Flood, Source};
pub use ray_map::RayMap;
pub use rays::{Beam, Fan};

/// A callback that receives a set of cells as disjoint boxes.
pub type Paint<'a> = dyn FnMut(Area) -> Budgeted<()> + 'a;

/// Works out what a shape reaches among blockers.
#[derive(Clone, Copy)]
pub struct Caster<'a> {
    pub blockers: &'a Blockers,
    pub budget: &'a Budget<'a>,
}

/// The integer square root. `u64::isqrt` would take two fifths of the time of counting large discs.
#[inline]
fn root(square: u64) -> u64 {
    // Rounding may lift a float to the next whole number, but never drops it below one.
    let guess = ((square as f64).sqrt() as u64).min(u32::MAX.into());
    guess - u64::from(guess * guess > square)
}

/// The greatest column offset within a disc or diamond, in the row at these offsets from its
/// centre.
#[inline]
fn half_width(figure: &Figure, layer: i128, row: i128) -> Option<i128> {
    match *figure {
        Figure::Disc(squared) => {
            let square = |offset: i128| {
                u64::try_from(offset.unsigned_abs())
                    .ok()
                    .map(|far| u128::from(far).pow(2))
            };
            let left = squared
                .checked_sub(square(layer)?)?
                .checked_sub(square(row)?)?;
            Some(
                u64::try_from(left).map_or_else(|_| left.isqrt() as i128, |left| root(left).into()),
            )
        }
        Figure::Diamond(radius) | Figure::Spread { steps: radius, .. } => {
            Some(i128::from(radius) - layer.abs() - row.abs()).filter(|half| *half >= 0)
        }
        Figure::Square(_)
        | Figure::Cone(_)
        | Figure::Pattern(_)
        | Figure::Box(_)
        | Figure::Ray(_)
        | Figure::Sight => None,
    }
}

/// Paints each row of a figure that nothing stops, as cast from all of `origins`. Boxes may
/// overlap.
fn stretched_rows(
    figure: &Figure,
    origins: Extent,
    window: Area,
    mut paint: impl FnMut(Area) -> Budgeted<()>,
) -> Budgeted<()> {
    let offsets = |axis: usize| {
        i128::from(window.low[axis]) - origins.end[axis] + 1
            ..i128::from(window.end[axis]) - origins.low[axis]
    };
    let mut run = |layer: i128, row: i128, columns: Range<i128>| {
        let low = plus(origins.low, [layer, row, columns.start]);
        let end = plus(origins.end, [layer, row, columns.end - 1]);
        if columns.is_empty() {
            Ok(())
        } else {
            paint(Extent { low, end }.within(window))
        }
    };
    if let Figure::Pattern(runs) = figure {
        return runs.iter().try_for_each(|each| {
            run(
                0,
                each.row.into(),
                each.columns.start.into()..each.columns.end.into(),
            )
        });
    }
    for (layer, row) in offsets(LAYER).flat_map(|layer| offsets(ROW).map(move |row| (layer, row))) {
        if let Figure::Cone(cone) = figure {
            cone.columns(row)
                .into_iter()
                .try_for_each(|columns| run(layer, row, columns))?;
        } else if let Some(half) = half_width(figure, layer, row) {
            run(layer, row, -half..half + 1)?;
        }
    }
    Ok(())
}

impl Caster<'_> {
    /// Paints what a piece at `piece` reaches within `window`.
    pub fn cast(self, shape: &Shape, piece: Cell, window: Area, paint: &mut Paint) -> Budgeted<()> {
        let window = shape.extent(point(piece)).within(window);
        match shape {
            _ if window.is_empty() => Ok(()),
            Shape::Figure(offset, figure) => {
                self.figure(figure, plus(point(piece), *offset), window, paint)
            }
            Shape::Swept(inner, size) => self.swept(inner, Area::at(piece, *size), window, paint),
            Shape::Chain(..) => self
                .reach(shape, piece, window)?
                .boxes()
                .try_for_each(paint),
        }
    }

    /// Like `cast`, for a one-cell piece that will replace the wall at `piece`.
    pub fn cast_from_wall(
        self,
        shape: &Shape,
        piece: Cell,
        window: Area,
        paint: &mut Paint,
    ) -> Budgeted<()> {
        // Only rays and sight need the wall out of the way.
        if !shape.any(&mut |figure| matches!(figure, Figure::Ray(_) | Figure::Sight)) {
            return self.cast(shape, piece, window, paint);
        }
        let around = shape
            .extent(point(piece))
            .within(self.blockers.board)
            .hull(Area::cell(piece));
        let around = if shape.any(&mut |figure| matches!(figure, Figure::Spread { .. })) {
            self.blockers.board
        } else {
            around
        };
        let blockers = self
            .blockers
            .without(Area::cell(piece), around, self.budget)?;
        Caster {
            blockers: &blockers,
            ..self
        }
        .cast(shape, piece, window, paint)
    }

    /// The cells that `cast` would paint, as a set.
    pub fn reach(self, shape: &Shape, piece: Cell, window: Area) -> Budgeted<Bands> {
        self.budget.spend(costs::REACH_SET, Task::Painting)?;
        let window = shape.extent(point(piece)).within(window);
        let alternatives = shape.alternatives();
        match (shape, alternatives.len()) {
            (Shape::Chain(first, rest), 1) => rest.iter().try_fold(
                self.reach(first, piece, window)?,
                |cells, (operator, shape)| {
                    cells.zip(*operator, &self.reach(shape, piece, window)?, self.budget)
                },
            ),
            _ => {
                let mut sweep = Sweep::new(self.budget);
                self.budget.spend(
                    costs::REACH_SET_PART * alternatives.len() as u64,
                    Task::Painting,
                )?;
                alternatives.into_iter().try_for_each(|part| {
                    self.cast(part, piece, window, &mut |area| sweep.add(area))
                })?;
                sweep.union()
            }
        }
    }

    pub fn reaches(self, shape: &Shape, piece: Cell, cell: Cell) -> Budgeted<bool> {
        match shape {
            Shape::Figure(..) | Shape::Swept(..) => {
                let mut reached = false;
                self.cast(shape, piece, Area::cell(cell), &mut |_| {
                    reached = true;
                    Ok(())
                })?;
                Ok(reached)
            }
            Shape::Chain(first, rest) => rest.iter().try_fold(
                self.reaches(first, piece, cell)?,
                |reached, (operator, shape)| match (operator, reached) {
                    (Operator::Or, true) | (Operator::And | Operator::Except, false) => Ok(reached),
                    _ => Ok(operator.on(reached, self.reaches(shape, piece, cell)?)),
                },
            ),
        }
    }

    /// Paints a figure that is cast from `origin`. `window` must lie within the figure's extent.
    fn figure(
        self,
        figure: &Figure,
        origin: Point,
        window: Area,
        paint: &mut Paint,
    ) -> Budgeted<()> {
        let mut run = |layer: u32, row: u32, columns: Range<i128>| {
            let clamp = |offset: i128| {
                (origin[COLUMN] + offset)
                    .clamp(window.low[COLUMN].into(), window.end[COLUMN].into())
                    as u32
            };
            let columns = clamp(columns.start)..clamp(columns.end);
            if columns.is_empty() {
                Ok(())
            } else {
                paint(Area::row(layer, row, columns))
            }
        };
        let offset = |axis: usize, at: u32| i128::from(at) - origin[axis];
        let standing = || self.blockers.origin(origin);
        match figure {
            Figure::Square(_) | Figure::Box(_) => paint(window),
            Figure::Pattern(runs) => {
                let first =
                    runs.partition_point(|run| i128::from(run.row) < offset(ROW, window.low[ROW]));
                let shown = runs[first..]
                    .iter()
                    .take_while(|run| i128::from(run.row) < offset(ROW, window.end[ROW]));
                self.budget
                    .spend(costs::PATTERN_RUN * runs.len() as u64, Task::Painting)?;
                shown.into_iter().try_for_each(|each| {
                    let row = (origin[ROW] + i128::from(each.row)) as u32;
                    run(
                        window.low[LAYER],
                        row,
                        each.columns.start.into()..each.columns.end.into(),
                    )
                })
            }
            Figure::Cone(cone) => {
                self.budget
                    .spend(costs::CONE_ROW * window.rows(), Task::Painting)?;
                window.range(ROW).try_for_each(|row| {
                    cone.columns(offset(ROW, row))
                        .into_iter()
                        .try_for_each(|columns| run(window.low[LAYER], row, columns))
                })
            }
            Figure::Ray(ray) => {
                standing().map_or(Ok(()), |from| self.ray(*ray, from, window, paint))
            }
            Figure::Sight => standing().map_or(Ok(()), |from| {
                sight::cast(from, window, self.blockers, self.budget, paint)
            }),
            Figure::Spread { steps, shines }
                if let Some(cell) = self.blockers.board.cell_at(origin)
                    && self
                        .blockers
                        .any_within(*steps, Area::cell(cell), self.budget)? =>
            {
                self.flood(
                    Source::all(Area::cell(cell), *steps, *shines),
                    window,
                    paint,
                )
            }
            Figure::Diamond(_) | Figure::Disc(_) | Figure::Spread { .. } => {
                let corners = [window.low, window.end.map(|end| end - 1)];
                let furthest = |axis: usize| {
                    offset(axis, corners[0][axis])
                        .abs()
                        .max(offset(axis, corners[1][axis]).abs())
                };
                if half_width(figure, furthest(LAYER), furthest(ROW))
                    .is_some_and(|half| half >= furthest(COLUMN))
                {
                    return paint(window);
                }
                self.budget.spend(
                    window.rows().saturating_mul(costs::DISC_ROW),
                    Task::Painting,
                )?;
                for layer in window.range(LAYER) {
                    for row in window.range(ROW) {
                        if let Some(half) =
                            half_width(figure, offset(LAYER, layer), offset(ROW, row))
                        {
                            run(layer, row, -half..half + 1)?;
                        }
                    }
                }
                Ok(())
            }
        }
    }

    fn flood(
        self,
        sources: impl Iterator<Item = Source>,
        window: Area,
        paint: &mut Paint,
    ) -> Budgeted<()> {
        let flood = Flood {
            window,
            blockers: self.blockers,
            budget: self.budget,
        };
        flood.cells(sources.collect())?.boxes().try_for_each(paint)
    }

    /// Paints what a simple shape reaches from any cell of a footprint. `window` must lie within
    /// the extent of that reach.
    fn swept(
        self,
        simple: &Shape,
        footprint: Area,
        window: Area,
        paint: &mut Paint,
    ) -> Budgeted<()> {
        let mut sweep = Sweep::new(self.budget);
        match simple {
            Shape::Figure(_, Figure::Square(_) | Figure::Box(_)) => return paint(window),
            Shape::Figure(_, Figure::Spread { steps, shines })
                if self.blockers.any_within(*steps, footprint, self.budget)? =>
            {
                return self.flood(Source::all(footprint, *steps, *shines), window, paint);
            }
            Shape::Figure(offset, figure) if !matches!(figure, Figure::Ray(_) | Figure::Sight) => {
                self.budget.spend(
                    costs::FOOTPRINT_ROW * (window.rows() + u64::from(footprint.length(ROW))),
                    Task::Painting,
                )?;
                stretched_rows(figure, footprint.extent().moved(*offset), window, |area| {
                    sweep.add(area)
                })?;
            }
            Shape::Figure(..) | Shape::Swept(..) | Shape::Chain(..) => {
                let is_unshifted = simple.origins().iter().all(|origin| origin.low == [0; 3]);
                let is_in_own_way =
                    is_unshifted && self.blockers.solids.meets(footprint, self.budget)?;
                let others = is_in_own_way
                    .then(|| {
                        self.blockers
                            .without(footprint, window.hull(footprint), self.budget)
                    })
                    .transpose()?;
                let caster = Caster {
                    blockers: others.as_ref().unwrap_or(self.blockers),
                    ..self
                };
                self.budget
                    .spend(costs::FOOTPRINT_CELL * footprint.volume(), Task::Painting)?;
                footprint.cells().try_for_each(|cell| {
                    caster.cast(simple, cell, window, &mut |area| sweep.add(area))
                })?;
            }
        }
        sweep.union()?.boxes().try_for_each(paint)
    }

    /// The first and the last step of a ray that lie in `window`, which is within the ray's extent.
    pub fn ray_steps(self, ray: Ray, from: Cell, window: Area) -> Budgeted<Option<[u32; 2]>> {
        let mut steps = 1..i64::from(ray.length) + 1;
        for axis in (0..3).filter(|&axis| ray.step[axis] != 0) {
            let [low, end] = [window.low, window.end]
                .map(|corner| i64::from(corner[axis]) - i64::from(from[axis]));
            let inside = if ray.step[axis] > 0 {
                low..end
            } else {
                1 - end..1 - low
            };
            steps = steps.start.max(inside.start)..steps.end.min(inside.end);
        }
        if steps.is_empty() {
            return Ok(None);
        }
        let (first, last) = (steps.start as u32, steps.end as u32 - 1);
        let mut meter = Meter::new(self.budget, Task::Rays);
        let last = last.min(
            1 + self
                .blockers
                .clear_run(walk(from, ray.step, 1), ray.step, last - 1, &mut meter)?,
        );
        Ok((first <= last).then_some([first, last]))
    }

    fn ray(self, ray: Ray, from: Cell, window: Area, paint: &mut Paint) -> Budgeted<()> {
        let Some([first, last]) = self.ray_steps(ray, from, window)? else {
            return Ok(());
        };
        if ray.step[ROW] == 0 || ray.step[COLUMN] == 0 {
            return paint(Area::between(
                walk(from, ray.step, first),
                walk(from, ray.step, last),
            ));
        }
        self.budget
            .spend(costs::DIAGONAL_CELL * u64::from(last - first), Task::Rays)?;
        (first..=last).try_for_each(|steps| paint(Area::cell(walk(from, ray.step, steps))))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn roots_are_exact_on_either_side_of_a_square() {
        let mut random = fastrand::Rng::with_seed(0);
        let sides = (0..100_000)
            .map(|_| u64::from(random.u32(..) >> random.u32(..32)))
            .chain([u32::MAX.into()]);
        for square in sides.flat_map(|side| {
            [
                (side * side).saturating_sub(1),
                side * side,
                side * (side + 2),
            ]
        }) {
            assert_eq!(super::root(square), square.isqrt(), "{square}");
        }
    }
}
