//! The shape of an object, as figures on the cells of a map.

use std::rc::Rc;

use super::element::{Element, pixels};
use super::projection::Projection;
use crate::formats::level::figure::{Figure, Vec2, extent};
use crate::lang::import::{Allowance, Fault};

#[derive(Clone, Default)]
pub enum ObjectShape {
    #[default]
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Polygon(Rc<[Vec2]>),
    Polyline(Rc<[Vec2]>),
}

impl ObjectShape {
    /// Gives nothing if the object names no shape.
    pub fn of(object: &Element, allowance: &Allowance) -> Result<Option<Self>, Fault> {
        // A point is written in four letters or more.
        let letters: usize = object
            .children
            .iter()
            .filter_map(|child| child.get("points"))
            .map(str::len)
            .sum();
        allowance.allocate((letters / 4 * 3 * size_of::<Vec2>()) as u64)?;
        object
            .children
            .iter()
            .find_map(|child| shape(child).transpose())
            .transpose()
    }
}

fn shape(element: &Element) -> Result<Option<ObjectShape>, Fault> {
    let point = |text: &str| {
        let point = text
            .split_once(',')
            .and_then(|(x, y)| Some([pixels(x)?, pixels(y)?]));
        point.ok_or_else(|| element.bad_number("points", text))
    };
    let points = || {
        let points = element
            .get("points")
            .unwrap_or_default()
            .split_ascii_whitespace();
        points.map(point).collect::<Result<Rc<[Vec2]>, Fault>>()
    };
    Ok(Some(match element.name {
        "ellipse" => ObjectShape::Ellipse,
        "capsule" => ObjectShape::Capsule,
        "point" => ObjectShape::Point,
        "polygon" => ObjectShape::Polygon(points()?),
        "polyline" => ObjectShape::Polyline(points()?),
        _ => return Ok(None),
    }))
}

/// From an object's own pixels to the map's cells.
pub struct Placement {
    /// Where the object's position is on the screen.
    position: Vec2,
    sine_and_cosine: (f64, f64),
    projection: Projection,
}

impl Placement {
    /// The layer's offset and the object's turn both work on the screen.
    pub fn new(position: Vec2, layer_offset: Vec2, degrees: f64, projection: Projection) -> Self {
        let [x, y] = projection.screen(position);
        let sine_and_cosine = (degrees % 360.0).to_radians().sin_cos();
        Self {
            position: [x + layer_offset[0], y + layer_offset[1]],
            sine_and_cosine,
            projection,
        }
    }

    /// The point that lies so far from the object's position on the screen, whatever its turn.
    pub fn beside(&self, [x, y]: Vec2) -> Vec2 {
        self.projection
            .cells([self.position[0] + x, self.position[1] + y])
    }

    fn vector(&self, vector: Vec2) -> Vec2 {
        let ([x, y], (sine, cosine)) = (self.projection.screen(vector), self.sine_and_cosine);
        self.projection
            .cells([x * cosine - y * sine, x * sine + y * cosine])
    }

    fn point(&self, point: Vec2) -> Vec2 {
        let position = self.projection.cells(self.position);
        let vector = self.vector(point);
        [0, 1].map(|axis| position[axis] + vector[axis])
    }

    fn points(&self, points: &[Vec2]) -> Vec<Vec2> {
        points.iter().map(|&point| self.point(point)).collect()
    }

    fn rectangle(&self, [x, y]: Vec2, [wide, high]: Vec2) -> Figure {
        Figure::Polygon(self.points(&[
            [x - wide, y - high],
            [x + wide, y - high],
            [x + wide, y + high],
            [x - wide, y + high],
        ]))
    }

    fn ellipse(&self, centre: Vec2, [wide, high]: Vec2) -> Figure {
        Figure::Ellipse {
            centre: self.point(centre),
            axes: [self.vector([wide, 0.0]), self.vector([0.0, high])],
        }
    }

    /// The centre and the figures of a shape of this size, whose top left corner is at `corner`
    /// from its position.
    pub fn figures(&self, shape: &ObjectShape, size: Vec2, corner: Vec2) -> (Vec2, Vec<Figure>) {
        let half = size.map(|side| side.abs() / 2.0);
        let middle = match shape {
            ObjectShape::Polygon(points) | ObjectShape::Polyline(points) if !points.is_empty() => {
                let [low, high] = extent(points);
                [0, 1].map(|axis| low[axis].midpoint(high[axis]))
            }
            ObjectShape::Point => [0.0; 2],
            _ => [0, 1].map(|axis| corner[axis] + size[axis] / 2.0),
        };
        let [x, y] = middle;
        let figures = match shape {
            ObjectShape::Polygon(points) if points.len() > 2 => {
                vec![Figure::Polygon(self.points(points))]
            }
            ObjectShape::Polygon(points) | ObjectShape::Polyline(points) if points.len() > 1 => {
                vec![Figure::Line(self.points(points))]
            }
            ObjectShape::Polygon(_) | ObjectShape::Polyline(_) | ObjectShape::Point => {
                vec![Figure::Point(self.point(middle))]
            }
            // Before Tiled had points, an object without a size stood for one.
            _ if size == [0.0; 2] => vec![Figure::Point(self.point(middle))],
            ObjectShape::Rectangle => vec![self.rectangle(middle, half)],
            ObjectShape::Ellipse => vec![self.ellipse(middle, half)],
            ObjectShape::Capsule => {
                let radius = half[0].min(half[1]);
                let [along_x, along_y] = half.map(|side| side - radius);
                let straight = if along_x > 0.0 {
                    [along_x, radius]
                } else {
                    [radius, along_y]
                };
                let end =
                    |sign: f64| self.ellipse([x + sign * along_x, y + sign * along_y], [radius; 2]);
                vec![self.rectangle(middle, straight), end(-1.0), end(1.0)]
            }
        };
        (self.point(middle), figures)
    }
}
