//! The collision shapes that a tileset gives its tiles.

use super::element::Element;
use super::projection::Projection;
use super::shape::{ObjectShape, Placement};
use crate::formats::level::figure::{Figure, Vec2};
use crate::lang::import::{Allowance, Fault};

/// The shapes of one tile.
#[derive(Clone)]
pub struct Collision {
    figures: std::rc::Rc<[Figure]>,
    projection: Projection,
    /// The point of the image from which the shapes are measured.
    origin: Vec2,
}

impl Collision {
    /// `group` holds the shapes, and `size` is that of the tile's image.
    pub fn read(
        group: &Element,
        tileset: &Element,
        size: Vec2,
        allowance: &Allowance,
    ) -> Result<Self, Fault> {
        let mut projection = Projection::PIXELS;
        let mut origin = [0.0; 2];
        if let Some(grid) = tileset
            .child("grid")
            .filter(|grid| grid.get("orientation") == Some("isometric"))
        {
            // The shapes lie on an isometric map of one cell, at the image's lower left.
            let cell_size = grid.pair("width", "height")?.map(|side| side.max(1.0));
            (projection, origin) = (
                Projection {
                    cell_size,
                    is_isometric: true,
                },
                [cell_size[0] / 2.0, size[1] - cell_size[1]],
            );
        }
        let mut figures = Vec::new();
        for object in group.all("object") {
            let degrees = object.pixels("rotation")?.unwrap_or(0.0);
            let placement = Placement::new(object.pair("x", "y")?, [0.0; 2], degrees, projection);
            let shape = ObjectShape::of(object, allowance)?.unwrap_or_default();
            figures.extend(
                placement
                    .figures(&shape, object.pair("width", "height")?, [0.0; 2])
                    .1,
            );
        }
        Ok(Self {
            figures: figures.into(),
            projection,
            origin,
        })
    }

    /// Whether a shape holds this point of the image, in pixels from its top left.
    pub fn holds(&self, [x, y]: Vec2, allowance: &Allowance) -> Result<bool, Fault> {
        allowance.work(self.figures.iter().map(Figure::test_steps).sum())?;
        let point = self
            .projection
            .cells([x - self.origin[0], y - self.origin[1]]);
        Ok(self.figures.iter().any(|figure| figure.holds(point)))
    }
}
