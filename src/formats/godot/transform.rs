//! The affine maps that place nodes, tiles and shapes.

use super::value::HasProperties;
use crate::formats::level::figure::{Figure, Vec2};

/// Godot saves an angle with six digits, so a quarter turn is this far from exact.
const ANGLE_SLACK: f64 = 2e-5;

/// As Godot's `Transform2D`: where the two axes and the origin go.
#[derive(Clone, Copy)]
pub struct Transform {
    pub x: Vec2,
    pub y: Vec2,
    pub origin: Vec2,
}

fn sine_and_cosine(angle: f64) -> Vec2 {
    let parts = [angle.sin(), angle.cos()];
    if parts.iter().any(|part| part.abs() < ANGLE_SLACK) {
        return parts.map(f64::round);
    }
    parts
}

impl Transform {
    pub const IDENTITY: Self = Self::scaling([1.0; 2]);

    pub const fn scaling([x, y]: Vec2) -> Self {
        Self {
            x: [x, 0.0],
            y: [0.0, y],
            origin: [0.0; 2],
        }
    }

    pub fn shifting(origin: Vec2) -> Self {
        Self {
            origin,
            ..Self::IDENTITY
        }
    }

    pub fn from_numbers(numbers: &[f64]) -> Option<Self> {
        let (&[x, y, origin], []) = numbers.as_chunks() else {
            return None;
        };
        Some(Self { x, y, origin })
    }

    /// Where a node lies in its parent.
    pub fn of(node: &impl HasProperties) -> Self {
        let rotation = node.number("rotation", 0.0);
        let [wide, high] = node.vector("scale", [1.0; 2]);
        let [sine, cosine] = sine_and_cosine(rotation);
        let [skewed_sine, skewed_cosine] = sine_and_cosine(rotation + node.number("skew", 0.0));
        Self {
            x: [cosine * wide, sine * wide],
            y: [-skewed_sine * high, skewed_cosine * high],
            origin: node.vector("position", [0.0; 2]),
        }
    }

    fn vector(&self, [x, y]: Vec2) -> Vec2 {
        [0, 1].map(|axis| self.x[axis] * x + self.y[axis] * y)
    }

    pub fn point(&self, point: Vec2) -> Vec2 {
        let [x, y] = self.vector(point);
        [x + self.origin[0], y + self.origin[1]]
    }

    /// This transform first, and `outer` after it.
    pub fn then(&self, outer: &Self) -> Self {
        Self {
            x: outer.vector(self.x),
            y: outer.vector(self.y),
            origin: outer.point(self.origin),
        }
    }

    pub fn inverse(&self) -> Option<Self> {
        let area = self.x[0] * self.y[1] - self.x[1] * self.y[0];
        let linear = Self {
            x: [self.y[1] / area, -self.x[1] / area],
            y: [-self.y[0] / area, self.x[0] / area],
            origin: [0.0; 2],
        };
        let back = Self::shifting(self.origin.map(|part| -part));
        area.is_normal().then(|| back.then(&linear))
    }

    /// How far the x axis is turned, clockwise, to a hundredth of a degree.
    pub fn degrees(&self) -> f64 {
        (self.x[1].atan2(self.x[0]).to_degrees() * 100.0).round() / 100.0
    }

    pub fn figure(&self, figure: &Figure) -> Figure {
        let points = |points: &[Vec2]| points.iter().map(|&point| self.point(point)).collect();
        match figure {
            Figure::Point(point) => Figure::Point(self.point(*point)),
            Figure::Line(line) => Figure::Line(points(line)),
            Figure::Polygon(corners) => Figure::Polygon(points(corners)),
            Figure::Ellipse { centre, axes } => Figure::Ellipse {
                centre: self.point(*centre),
                axes: axes.map(|axis| self.vector(axis)),
            },
        }
    }
}
