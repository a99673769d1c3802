//! Godot's collision shapes as figures, and the cells that they take.

use std::ops::Range;

use super::document::{Definition, Version};
use super::transform::Transform;
use super::value::HasProperties;
use crate::formats::level::figure::{Figure, Rectangle, Vec2, cell_under};
use crate::formats::level::thin::middle_line;
use crate::lang::import::{Allowance, Fault};

/// A centre that is this many cells from a shape's edge is on it.
const EDGE_SLACK: f64 = 1e-3;
/// No board reaches this far, in cells, and arithmetic on such numbers is still exact.
const MAX_DISTANCE: f64 = 4e9;
const ALL_ROWS: Range<i64> = -(1 << 33)..1 << 33;
const POINT_STEPS: u64 = 60;

pub fn rectangle([left, top]: Vec2, [right, bottom]: Vec2) -> Figure {
    Figure::Polygon(vec![
        [left, top],
        [right, top],
        [right, bottom],
        [left, bottom],
    ])
}

fn circle(centre: Vec2, radius: f64) -> Figure {
    Figure::Ellipse {
        centre,
        axes: [[radius, 0.0], [0.0, radius]],
    }
}

/// The figures that make up a `Shape2D`, in pixels. A half-plane has none.
pub fn figures_of(shape: &Definition) -> Vec<Figure> {
    let version = shape.document.version;
    let radius = shape.number("radius", 10.0);
    match shape.class() {
        "RectangleShape2D" => {
            let half = shape.vector("size", [20.0; 2]).map(|side| side / 2.0);
            let [x, y] = shape.vector("extents", half);
            vec![rectangle([-x, -y], [x, y])]
        }
        "CircleShape2D" => vec![circle([0.0; 2], radius)],
        "CapsuleShape2D" => {
            let half = match version {
                Version::Godot3 => shape.number("height", 20.0) / 2.0,
                Version::Godot4 => (shape.number("height", 30.0) / 2.0 - radius).max(0.0),
            };
            vec![
                rectangle([-radius, -half], [radius, half]),
                circle([0.0, -half], radius),
                circle([0.0, half], radius),
            ]
        }
        "ConvexPolygonShape2D" => polygon(shape.points("points")),
        "ConcavePolygonShape2D" => {
            let ends = shape.points("segments");
            let segments = ends.chunks_exact(2);
            segments.map(|ends| Figure::Line(ends.into())).collect()
        }
        "SegmentShape2D" => {
            let ends = [shape.vector("a", [0.0; 2]), shape.vector("b", [0.0, 10.0])];
            vec![Figure::Line(ends.into())]
        }
        "SeparationRayShape2D" | "RayShape2D" => {
            let ends = [[0.0; 2], [0.0, shape.number("length", 20.0)]];
            vec![Figure::Line(ends.into())]
        }
        _ => Vec::new(),
    }
}

/// Godot makes no shape of fewer than three corners.
pub fn polygon(corners: Vec<Vec2>) -> Vec<Figure> {
    if corners.len() < 3 {
        return Vec::new();
    }
    vec![Figure::Polygon(corners)]
}

fn corners(figure: &Figure) -> &[Vec2] {
    match figure {
        Figure::Line(points) | Figure::Polygon(points) => points,
        Figure::Point(point) | Figure::Ellipse { centre: point, .. } => std::slice::from_ref(point),
    }
}

/// Refuses a point that no board could hold, or that is no number.
pub fn within_reach(point: Vec2) -> Result<Vec2, Fault> {
    if point.iter().all(|part| part.abs() < MAX_DISTANCE) {
        return Ok(point);
    }
    Err(Fault::new("this lies too far from the tiles for any board"))
}

/// Moves figures from pixels into cells.
pub fn placed(
    figures: &[Figure],
    transform: &Transform,
    allowance: &Allowance,
) -> Result<Vec<Figure>, Fault> {
    let mut placed = Vec::new();
    for figure in figures {
        allowance.allocate(POINT_STEPS * (4 + corners(figure).len() as u64))?;
        let figure = transform.figure(figure);
        for &point in corners(&figure).iter().chain(&figure.extent()) {
            within_reach(point)?;
        }
        placed.push(figure);
    }
    Ok(placed)
}

/// Adds the cells that a figure takes by the usual rule, in which its north and west edges count.
pub fn add_cells(
    figure: &Figure,
    cells: &mut Vec<Rectangle>,
    allowance: &Allowance,
) -> Result<(), Fault> {
    figure.cells(&ALL_ROWS, allowance, &mut |part, allowance| {
        if !part.is_empty() {
            allowance.allocate(8 * size_of::<Rectangle>() as u64)?;
            cells.push(part);
        }
        Ok(())
    })
}

/// The cells whose centres the figures hold, on any edge too, and those that lines run through.
/// The rectangles may overlap.
pub fn held_cells(figures: &[Figure], allowance: &Allowance) -> Result<Vec<Rectangle>, Fault> {
    let mut cells = Vec::new();
    for figure in figures {
        allowance.work(8 * POINT_STEPS * (4 + corners(figure).len() as u64))?;
        if let Figure::Line(_) = figure {
            add_cells(figure, &mut cells, allowance)?;
            continue;
        }
        // A centre on an edge is inside the figure once that is nudged towards it.
        for x in [-EDGE_SLACK, EDGE_SLACK] {
            for y in [-EDGE_SLACK, EDGE_SLACK] {
                let nudged = Transform::shifting([x, y]).figure(figure);
                add_cells(&nudged, &mut cells, allowance)?;
            }
        }
        let is_halfway = |part: &f64| (part - part.floor() - 0.5).abs() <= EDGE_SLACK;
        let on_centres = corners(figure)
            .iter()
            .filter(|at| at.iter().all(is_halfway));
        cells.extend(on_centres.map(|&corner| cell_under(corner)));
    }
    cells.sort_unstable_by_key(|part| [part.y.start, part.y.end, part.x.start, part.x.end]);
    cells.dedup();
    Ok(cells)
}

/// The cells that one shape of an object takes. A thin shape takes those of its middle line.
pub fn taken_cells(figures: &[Figure], allowance: &Allowance) -> Result<Vec<Rectangle>, Fault> {
    let mut cells = held_cells(figures, allowance)?;
    if cells.is_empty()
        && let Some(line) = middle_line(figures)
    {
        add_cells(&line, &mut cells, allowance)?;
    }
    Ok(cells)
}
