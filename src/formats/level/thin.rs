//! What stands in for an object that is too thin to hold the centre of any cell.

use super::figure::{Figure, Vec2, extent};

/// Sides that differ by less than this many cells are equally long.
const SLACK: f64 = 1e-6;

fn dot(a: Vec2, b: Vec2) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

/// The corners of a figure, or the ends of its axes.
fn outline(figure: &Figure) -> Vec<Vec2> {
    match figure {
        Figure::Point(point) => vec![*point],
        Figure::Line(points) | Figure::Polygon(points) => points.clone(),
        Figure::Ellipse {
            centre: [x, y],
            axes,
        } => {
            let ends = |[u, v]: Vec2| [[x + u, y + v], [x - u, y - v]];
            axes.iter().copied().flat_map(ends).collect()
        }
    }
}

/// The direction of a figure's longest edge or axis, as a vector of length 1.
fn direction(figure: &Figure) -> Vec2 {
    let vectors = match figure {
        Figure::Point(_) => Vec::new(),
        Figure::Line(points) | Figure::Polygon(points) => {
            let next = points.iter().cycle().skip(1);
            let edges = points.iter().zip(next);
            edges.map(|(a, b)| [b[0] - a[0], b[1] - a[1]]).collect()
        }
        Figure::Ellipse { axes, .. } => axes.to_vec(),
    };
    let longest = vectors
        .into_iter()
        .max_by(|a, b| dot(*a, *a).total_cmp(&dot(*b, *b)))
        .unwrap_or_default();
    let length = dot(longest, longest).sqrt();
    if length < SLACK {
        return [1.0, 0.0];
    }
    longest.map(|part| part / length)
}

/// The long middle line of the box that lies along the figures, or its centre if it is square.
pub fn middle_line(figures: &[Figure]) -> Option<Figure> {
    let along = direction(figures.first()?);
    let across = [-along[1], along[0]];
    let turned: Vec<Vec2> = figures
        .iter()
        .flat_map(outline)
        .map(|point| [dot(point, along), dot(point, across)])
        .collect();
    if turned.is_empty() {
        return None;
    }
    let [low, high] = extent(&turned);
    let middle = [0, 1].map(|axis| low[axis].midpoint(high[axis]));
    let turned_back = |[u, v]: Vec2| [0, 1].map(|axis| u * along[axis] + v * across[axis]);
    let excess = (high[0] - low[0]) - (high[1] - low[1]);
    let ends = if excess > SLACK {
        [[low[0], middle[1]], [high[0], middle[1]]]
    } else if excess < -SLACK {
        [[middle[0], low[1]], [middle[0], high[1]]]
    } else {
        return Some(Figure::Point(turned_back(middle)));
    };
    Some(Figure::Line(ends.map(turned_back).into()))
}
