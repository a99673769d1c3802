//! Which cells a shape takes. Lengths are in cells, and the cell x,y reaches from x,y to just short
//! of x+1,y+1.

use std::ops::Range;

use crate::lang::import::{Allowance, Fault};

/// x and y.
pub type Vec2 = [f64; 2];

const ROW_STEPS: u64 = 40;
const EDGE_STEPS: u64 = 6;

pub enum Figure {
    Point(Vec2),
    /// Takes the cells that it runs through.
    Line(Vec<Vec2>),
    /// Takes the cells whose centres it holds, by the even-odd rule.
    Polygon(Vec<Vec2>),
    Ellipse {
        centre: Vec2,
        /// Two conjugate half-axes, which need not be at right angles.
        axes: [Vec2; 2],
    },
}

/// Columns and rows, in the map's coordinates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rectangle {
    pub x: Range<i64>,
    pub y: Range<i64>,
}

impl Rectangle {
    pub fn new([x, y]: [i64; 2], [width, height]: [u32; 2]) -> Self {
        Self {
            x: x..x + i64::from(width),
            y: y..y + i64::from(height),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.x.is_empty() || self.y.is_empty()
    }

    pub fn enclosing(self, other: Self) -> Self {
        let join = |a: Range<i64>, b: Range<i64>| a.start.min(b.start)..a.end.max(b.end);
        Self {
            x: join(self.x, other.x),
            y: join(self.y, other.y),
        }
    }

    /// With one more cell on every side.
    pub fn widened(&self) -> Self {
        let widen = |side: &Range<i64>| side.start.saturating_sub(1)..side.end.saturating_add(1);
        Self {
            x: widen(&self.x),
            y: widen(&self.y),
        }
    }

    pub fn within(&self, other: &Self) -> Self {
        Self {
            x: overlap(&self.x, &other.x),
            y: overlap(&self.y, &other.y),
        }
    }
}

fn overlap(a: &Range<i64>, b: &Range<i64>) -> Range<i64> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// Undoes the error of a turn or a division, where it would decide between two cells.
fn snap(length: f64) -> f64 {
    let half = (length * 2.0).round() / 2.0;
    if (length - half).abs() < 1e-9 {
        half
    } else {
        length
    }
}

pub fn centres_between(from: f64, to: f64) -> Range<i64> {
    (snap(from) - 0.5).ceil() as i64..(snap(to) - 0.5).ceil() as i64
}

/// A stretch that only ends on a cell's edge does not enter that cell.
fn cells_along(a: f64, b: f64) -> Range<i64> {
    let first = snap(a.min(b)).floor() as i64;
    first..(snap(a.max(b)).ceil() as i64).max(first.saturating_add(1))
}

pub fn cell_under([x, y]: Vec2) -> Rectangle {
    Rectangle {
        x: cells_along(x, x),
        y: cells_along(y, y),
    }
}

/// The lowest and the highest x and y.
pub fn extent(points: &[Vec2]) -> [Vec2; 2] {
    let fold = |start, pick: fn(f64, f64) -> f64| {
        points.iter().fold([start; 2], |best: Vec2, point| {
            [pick(best[0], point[0]), pick(best[1], point[1])]
        })
    };
    [
        fold(f64::INFINITY, f64::min),
        fold(f64::NEG_INFINITY, f64::max),
    ]
}

fn x_at(y: f64, from: Vec2, to: Vec2) -> f64 {
    from[0] + (y - from[1]) * (to[0] - from[0]) / (to[1] - from[1])
}

fn edges(corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    corners
        .iter()
        .copied()
        .zip(corners.iter().copied().cycle().skip(1))
}

/// Receives the cells of a figure, in rectangles that may be empty or lie off the map.
pub type Sink<'a> = dyn FnMut(Rectangle, &Allowance) -> Result<(), Fault> + 'a;

impl Figure {
    /// The lowest and the highest x and y.
    pub fn extent(&self) -> [Vec2; 2] {
        match self {
            Self::Point(point) => [*point; 2],
            Self::Line(points) | Self::Polygon(points) => extent(points),
            Self::Ellipse {
                centre: [x, y],
                axes: [u, v],
            } => {
                let [wide, high] = [length(u[0], v[0]), length(u[1], v[1])];
                [[x - wide, y - high], [x + wide, y + high]]
            }
        }
    }

    /// Whether a point lies in it or on its edge. A line or a point holds nothing.
    pub fn holds(&self, [x, y]: Vec2) -> bool {
        const SLACK: f64 = 1e-9;
        match self {
            Self::Point(_) | Self::Line(_) => false,
            Self::Polygon(corners) => {
                let is_on = |(a, b): (Vec2, Vec2)| {
                    let [low, high] = extent(&[a, b]);
                    let off_line = (b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0]);
                    off_line.abs() <= SLACK * length(b[0] - a[0], b[1] - a[1])
                        && (low[0] - SLACK..=high[0] + SLACK).contains(&x)
                        && (low[1] - SLACK..=high[1] + SLACK).contains(&y)
                };
                let crossed =
                    edges(corners).filter(|&(a, b)| (a[1] > y) != (b[1] > y) && x_at(y, a, b) > x);
                edges(corners).any(is_on) || crossed.count() % 2 == 1
            }
            Self::Ellipse {
                centre,
                axes: [u, v],
            } => {
                let [x, y] = [x - centre[0], y - centre[1]];
                let area = (u[0] * v[1] - u[1] * v[0]).abs();
                area > 0.0
                    && length(x * v[1] - y * v[0], y * u[0] - x * u[1]) <= area * (1.0 + SLACK)
            }
        }
    }

    /// What `holds` costs.
    pub fn test_steps(&self) -> u64 {
        if let Self::Polygon(corners) = self {
            ROW_STEPS * corners.len() as u64
        } else {
            ROW_STEPS
        }
    }

    /// Every cell that it touches.
    pub fn bounds(&self) -> Rectangle {
        let [low, high] = self.extent();
        Rectangle {
            x: cells_along(low[0], high[0]),
            y: cells_along(low[1], high[1]),
        }
    }

    /// Gives all of its cells in `map_rows`. Rows off the map may be many, so only some cells of
    /// those are given.
    pub fn cells(
        &self,
        map_rows: &Range<i64>,
        allowance: &Allowance,
        sink: &mut Sink,
    ) -> Result<(), Fault> {
        let [low, high] = self.extent();
        let held = Rectangle {
            x: centres_between(low[0], high[0]),
            y: centres_between(low[1], high[1]),
        };
        match self {
            Self::Point(point) => sink(cell_under(*point), allowance),
            Self::Line(points) => {
                square_corners(points)
                    .try_for_each(|corner| sink(cell_under(corner), allowance))?;
                points
                    .windows(2)
                    .try_for_each(|ends| segment(ends[0], ends[1], map_rows, allowance, sink))
            }
            Self::Polygon(corners) if is_upright_rectangle(corners) => sink(held, allowance),
            Self::Polygon(corners) => {
                by_rows(held, map_rows, allowance, sink, |row, allowance, sink| {
                    polygon_row(corners, row, allowance, sink)
                })
            }
            Self::Ellipse { centre, axes } => {
                by_rows(held, map_rows, allowance, sink, |row, allowance, sink| {
                    sink(
                        Rectangle {
                            x: ellipse_row(*centre, *axes, row),
                            y: row..row + 1,
                        },
                        allowance,
                    )
                })
            }
        }
    }
}

/// `hypot` is not the same on every machine, and `sqrt` is.
fn length(a: f64, b: f64) -> f64 {
    (a * a + b * b).sqrt()
}

fn same(a: Vec2, b: Vec2, axis: usize) -> bool {
    snap(a[axis]) == snap(b[axis])
}

/// Where a level stretch of a line meets an upright one. On the grid's lines both may stop short of
/// the corner's cell, and sight would slip through there.
fn square_corners(points: &[Vec2]) -> impl Iterator<Item = Vec2> {
    let closing = match *points {
        [first, after, .., before, last] if same(first, last, 0) && same(first, last, 1) => {
            Some([before, first, after])
        }
        _ => None,
    };
    let is_square =
        |&[a, b, c]: &[Vec2; 3]| (0..2).any(|axis| same(a, b, axis) && same(b, c, 1 - axis));
    points
        .array_windows()
        .copied()
        .chain(closing)
        .filter(is_square)
        .map(|[_, corner, _]| corner)
}

fn is_upright_rectangle(corners: &[Vec2]) -> bool {
    let &[a, b, c, d] = corners else { return false };
    (0..2).any(|axis| {
        same(a, b, axis) && same(b, c, 1 - axis) && same(c, d, axis) && same(d, a, 1 - axis)
    })
}

/// Works out each row of `reach` that is on the map, and passes the rest on unexamined.
fn by_rows(
    reach: Rectangle,
    map_rows: &Range<i64>,
    allowance: &Allowance,
    sink: &mut Sink,
    mut row: impl FnMut(i64, &Allowance, &mut Sink) -> Result<(), Fault>,
) -> Result<(), Fault> {
    for off_map in [i64::MIN..map_rows.start, map_rows.end..i64::MAX] {
        sink(
            Rectangle {
                x: reach.x.clone(),
                y: overlap(&reach.y, &off_map),
            },
            allowance,
        )?;
    }
    let mut rows = overlap(&reach.y, map_rows);
    allowance.work(ROW_STEPS * rows.end.saturating_sub(rows.start).max(1) as u64)?;
    rows.try_for_each(|y| row(y, allowance, sink))
}

fn segment(
    from: Vec2,
    to: Vec2,
    map_rows: &Range<i64>,
    allowance: &Allowance,
    sink: &mut Sink,
) -> Result<(), Fault> {
    let reach = Rectangle {
        x: cells_along(from[0], to[0]),
        y: cells_along(from[1], to[1]),
    };
    if reach.x.start + 1 == reach.x.end || reach.y.start + 1 == reach.y.end {
        return sink(reach, allowance);
    }
    let (top, bottom) = (from[1].min(to[1]), from[1].max(to[1]));
    by_rows(reach, map_rows, allowance, sink, |row, allowance, sink| {
        let [enters, leaves] =
            [top.max(row as f64), bottom.min(row as f64 + 1.0)].map(|y| x_at(y, from, to));
        sink(
            Rectangle {
                x: cells_along(enters, leaves),
                y: row..row + 1,
            },
            allowance,
        )
    })
}

fn polygon_row(
    corners: &[Vec2],
    row: i64,
    allowance: &Allowance,
    sink: &mut Sink,
) -> Result<(), Fault> {
    let y = row as f64 + 0.5;
    let is_below = |corner: Vec2| corner[1] > y + 1e-9;
    let crossed = edges(corners).filter(|&(from, to)| is_below(from) != is_below(to));
    let mut crossings: Vec<f64> = crossed.map(|(from, to)| x_at(y, from, to)).collect();
    allowance.work(EDGE_STEPS * corners.len() as u64 + ROW_STEPS * crossings.len() as u64)?;
    crossings.sort_unstable_by(f64::total_cmp);
    let mut inside = crossings
        .as_chunks()
        .0
        .iter()
        .map(|&[enters, leaves]| centres_between(enters, leaves));
    inside.try_for_each(|x| sink(Rectangle { x, y: row..row + 1 }, allowance))
}

fn ellipse_row(centre: Vec2, [u, v]: [Vec2; 2], row: i64) -> Range<i64> {
    let down = row as f64 + 0.5 - centre[1];
    let height_squared = u[1] * u[1] + v[1] * v[1];
    let middle = centre[0] + down * (u[0] * u[1] + v[0] * v[1]) / height_squared;
    let half = (u[0] * v[1] - u[1] * v[0]).abs() / height_squared
        * (height_squared - down * down).max(0.0).sqrt();
    centres_between(middle - half, middle + half)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn cells(figure: &Figure) -> BTreeSet<[i64; 2]> {
        let mut cells = BTreeSet::new();
        let mut sink = |part: Rectangle, _: &Allowance| {
            cells.extend(part.x.flat_map(|x| part.y.clone().map(move |y| [x, y])));
            Ok(())
        };
        figure
            .cells(
                &(-99..99),
                &Allowance::new(&crate::engine::grid::Budget::new(None, &|| ())),
                &mut sink,
            )
            .unwrap();
        cells
    }

    fn centres_where(holds: impl Fn(f64, f64) -> bool) -> BTreeSet<[i64; 2]> {
        let all = (-30..30).flat_map(|x| (-30..30).map(move |y| [x, y]));
        all.filter(|&[x, y]| holds(x as f64 + 0.5, y as f64 + 0.5))
            .collect()
    }

    #[test]
    fn a_slanted_ellipse_holds_what_its_equation_says() {
        let (centre, [u, v]) = ([1.3, -2.1], [[7.2, 3.1], [-1.4, 4.3]]);
        let area: f64 = u[0] * v[1] - u[1] * v[0];
        let expected = centres_where(|x, y| {
            let (x, y) = (x - centre[0], y - centre[1]);
            length(x * v[1] - y * v[0], y * u[0] - x * u[1]) < area
        });
        assert_eq!(
            cells(&Figure::Ellipse {
                centre,
                axes: [u, v]
            }),
            expected
        );
    }

    #[test]
    fn a_polygon_that_crosses_itself_holds_both_lobes() {
        let bow = Figure::Polygon(vec![[-8.0, -4.0], [8.0, 4.0], [8.0, -4.0], [-8.0, 4.0]]);
        assert_eq!(
            cells(&bow),
            centres_where(|x, y| x.abs() < 8.0 && 2.0 * y.abs() < x.abs())
        );
    }

    #[test]
    fn a_line_leaves_out_the_cells_that_it_only_touches() {
        let line = |points: &[Vec2]| Vec::from_iter(cells(&Figure::Line(points.to_vec())));
        assert_eq!(line(&[[0.0, 0.0], [3.0, 3.0]]), [[0, 0], [1, 1], [2, 2]]);
        assert_eq!(line(&[[2.0, 0.5], [0.0, 0.5]]), [[0, 0], [1, 0]]);
        assert_eq!(
            line(&[[0.5, 0.5], [2.5, 1.5]]),
            [[0, 0], [1, 0], [1, 1], [2, 1]]
        );
    }
}
