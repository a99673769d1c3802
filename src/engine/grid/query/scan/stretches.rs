//! Cuts a scan's window into stretches of rows whose number of cells changes at a steady rate.
//!
//! Boxes, diamonds and rays have straight sides, upright or at 45°. Between the rows where a side
//! starts, ends or meets another, a region made of them is a set of trapezia. The first and last
//! row of such a stretch then give the count of the whole. Any other outline is cut at every row.

use std::ops::Range;

use super::nodes::{Leaf, Scan};
use crate::engine::grid::budget::{Budget, Budgeted, OverBudget, Resource, Task};
use crate::engine::grid::cast::Caster;
use crate::engine::grid::costs;
use crate::engine::grid::geometry::{Area, COLUMN, Cell, LAYER, Point, ROW, plus, point, walk};
use crate::engine::grid::query::paint::Painting;
use crate::engine::grid::region::Node;
use crate::engine::grid::set::Cells;
use crate::engine::grid::shape::{Figure, Shape};
use crate::engine::grid::strategy::stretches_allowance;

/// A straight side of a shape. In each of its rows, runs start or end at `column + slope * row`.
struct Side {
    rows: Range<i128>,
    column: i128,
    slope: i128,
}

/// Collects the sides of everything in a region, and the rows at which stretches start.
struct Tracing<'a> {
    sides: Vec<Side>,
    cuts: Vec<i128>,
    /// The shifts with which the current node appears in the region.
    shifts: &'a [Point],
    budget: &'a Budget<'a>,
    /// The estimated work that each cut adds to the scan.
    cut_work: u64,
}

impl Tracing<'_> {
    fn cut(&mut self, rows: Range<i128>) -> Budgeted<()> {
        let new = (rows.end - rows.start) as u64 * self.shifts.len() as u64;
        self.budget.afford(
            (self.cuts.len() as u64 + new).saturating_mul(self.cut_work),
            Task::Painting,
        )?;
        self.cuts.extend(
            self.shifts
                .iter()
                .flat_map(|shift| rows.clone().map(|row| row + shift[ROW])),
        );
        Ok(())
    }

    /// Adds a side that is at `column` in the first of its rows.
    fn side(&mut self, rows: Range<i128>, column: i128, slope: i128) -> Budgeted<()> {
        for shift in self.shifts {
            let rows = rows.start + shift[ROW]..rows.end + shift[ROW];
            self.sides.push(Side {
                column: column + shift[COLUMN] - slope * rows.start,
                rows,
                slope,
            });
        }
        self.cut(rows.start..rows.start + 1)?;
        self.cut(rows.end..rows.end + 1)
    }

    fn area(&mut self, area: Area) -> Budgeted<()> {
        let rows = area.low[ROW].into()..area.end[ROW].into();
        self.side(rows.clone(), area.low[COLUMN].into(), 0)?;
        self.side(rows, area.end[COLUMN].into(), 0)
    }

    fn cells(&mut self, cells: &Cells) -> Budgeted<()> {
        cells.boxes().try_for_each(|area| self.area(area))
    }

    /// Adds the sides of a line of cells, which is given by its two ends.
    fn stroke(&mut self, mut ends: [Cell; 2]) -> Budgeted<()> {
        ends.sort_unstable();
        let [top, bottom] = ends.map(point);
        if top[ROW] == bottom[ROW] {
            return self.area(Area::between(ends[0], ends[1]));
        }
        let slope = (bottom[COLUMN] - top[COLUMN]).signum();
        (0..2).try_for_each(|edge| self.side(top[ROW]..bottom[ROW] + 1, top[COLUMN] + edge, slope))
    }

    fn figure(
        &mut self,
        figure: &Figure,
        origin: Point,
        window: Area,
        caster: Caster,
    ) -> Budgeted<()> {
        let bounds = figure.extent(origin).within(window);
        match *figure {
            _ if bounds.is_empty() => Ok(()),
            Figure::Square(_) | Figure::Box(_) => self.area(bounds),
            Figure::Diamond(radius) => {
                let radius =
                    i128::from(radius) - (origin[LAYER] - i128::from(window.low[LAYER])).abs();
                let [_, row, column] = origin;
                self.side(row - radius..row, column, -1)?;
                self.side(row - radius..row, column + 1, 1)?;
                self.side(row..row + radius + 1, column - radius, 1)?;
                self.side(row..row + radius + 1, column + radius + 1, -1)
            }
            Figure::Ray(ray) => {
                let Some(from) = caster.blockers.origin(origin) else {
                    return Ok(());
                };
                caster
                    .ray_steps(ray, from, bounds)?
                    .map_or(Ok(()), |steps| {
                        self.stroke(steps.map(|steps| walk(from, ray.step, steps)))
                    })
            }
            Figure::Disc(_)
            | Figure::Cone(_)
            | Figure::Pattern(_)
            | Figure::Sight
            | Figure::Spread { .. } => {
                self.cut(bounds.low[ROW].into()..i128::from(bounds.end[ROW]) + 1)
            }
        }
    }

    fn simple_shape(
        &mut self,
        simple: &Shape,
        piece: Cell,
        window: Area,
        caster: Caster,
    ) -> Budgeted<()> {
        let bounds = simple.extent(point(piece)).within(window);
        match simple {
            Shape::Figure(offset, figure) => {
                self.figure(figure, plus(point(piece), *offset), window, caster)
            }
            Shape::Swept(inner, _) if matches!(**inner, Shape::Figure(_, Figure::Square(_))) => {
                self.area(bounds)
            }
            Shape::Swept(..) | Shape::Chain(..) => {
                self.cut(bounds.low[ROW].into()..i128::from(bounds.end[ROW]) + 1)
            }
        }
    }

    fn painting(&mut self, painting: &Painting, window: Area, caster: Caster) -> Budgeted<()> {
        let (dabs, mut strokes, filled) = painting.parts(window);
        for (piece, shape) in dabs {
            shape
                .operands()
                .into_iter()
                .try_for_each(|simple| self.simple_shape(simple, piece, window, caster))?;
        }
        strokes.try_for_each(|ends| self.stroke(ends))?;
        self.cells(filled)
    }

    fn cut_where_sides_meet(&mut self) -> Budgeted<()> {
        self.budget.spend(
            costs::SIDE_PAIR * (self.sides.len() as u64).pow(2),
            Task::Painting,
        )?;
        for (at, a) in self.sides.iter().enumerate() {
            for b in self.sides[..at].iter().filter(|b| b.slope != a.slope) {
                let (gap, closing) = if a.slope > b.slope {
                    (b.column - a.column, a.slope - b.slope)
                } else {
                    (a.column - b.column, b.slope - a.slope)
                };
                let last_before = gap >> (closing - 1);
                if a.rows.contains(&last_before) && b.rows.contains(&last_before) {
                    self.cuts.push(last_before + 1);
                }
            }
            self.budget.afford(
                (self.cuts.len() as u64).saturating_mul(self.cut_work),
                Task::Painting,
            )?;
        }
        Ok(())
    }
}

/// The stretches of a scan's window, or `None` if painting every row would be about as quick.
pub fn stretches(scan: &Scan) -> Option<Vec<Area>> {
    let work = scan.total(Painting::work);
    let shapes = scan.total(|painting| painting.load.shapes);
    let allowance = stretches_allowance(work, shapes, scan.total(|painting| painting.load.rows))?;
    scan.budget
        .trial(allowance, |budget| cuts(scan, shapes, budget))
        .map(|cuts| scan.cut_at(cuts))
}

fn cuts(scan: &Scan, shapes: u64, budget: &Budget) -> Budgeted<Vec<u32>> {
    let nodes = &scan.bounded.region.nodes;
    let windows = scan.bounded.windows(scan.window);
    let is_flat = windows.iter().all(|window| window.length(LAYER) <= 1);
    let (Some(shifts), true) = (scan.bounded.shifts(), is_flat) else {
        return Err(OverBudget {
            resource: Resource::Work,
            task: Task::Painting,
        });
    };
    // About four sides share each cut, and a stretch has two rows to work out.
    let cut_work = (costs::STRETCH_SHAPE * shapes).saturating_mul(scan.halo()) / 2
        + costs::STRETCH_NODE * windows.len() as u64 / 2;
    let mut tracing = Tracing {
        sides: Vec::new(),
        cuts: Vec::new(),
        shifts: &[],
        budget,
        cut_work,
    };
    let mut traced = rustc_hash::FxHashSet::default();
    for (at, &window) in windows
        .iter()
        .enumerate()
        .filter(|(_, window)| !window.is_empty())
    {
        tracing.shifts = &shifts[at];
        if traced.insert((window, &shifts[at])) {
            tracing.area(window)?;
        }
        match (&nodes[at], &scan.leaves[at]) {
            (_, Some(Leaf::Fixed(cells))) => tracing.cells(cells)?,
            (_, Some(Leaf::Painted(painting))) => {
                tracing.painting(painting, window, scan.board.caster(budget))?
            }
            (Node::Stored(marks), _) => scan
                .board
                .stored(*marks)
                .map_or(Ok(()), |store| tracing.cells(&store.view(window, budget)?))?,
            _ => {}
        }
    }
    tracing.cut_where_sides_meet()?;
    let rows = scan.window.range(ROW);
    Ok(tracing
        .cuts
        .into_iter()
        .filter_map(|cut| u32::try_from(cut).ok())
        .filter(|cut| rows.contains(cut))
        .collect())
}
