//! How a map's pixels lie on its cells.

use crate::formats::level::figure::Vec2;

#[derive(Clone, Copy)]
pub struct Projection {
    /// The width and height of a cell's box on the screen.
    pub cell_size: Vec2,
    /// If so, east is down and to the right on the screen, and south down and to the left.
    pub is_isometric: bool,
}

impl Projection {
    /// A cell for each pixel.
    pub const PIXELS: Self = Self {
        cell_size: [1.0; 2],
        is_isometric: false,
    };

    /// Turns a distance on the screen into cells.
    pub fn cells(self, [x, y]: Vec2) -> Vec2 {
        let [across, down] = [x / self.cell_size[0], y / self.cell_size[1]];
        if self.is_isometric {
            [down + across, down - across]
        } else {
            [across, down]
        }
    }

    /// Turns an object's position or size into a distance on the screen. An isometric one runs
    /// along the map's axes, and counts both in the height of a cell.
    pub fn screen(self, [x, y]: Vec2) -> Vec2 {
        let [width, height] = self.cell_size;
        if self.is_isometric {
            [(x - y) * width / (2.0 * height), (x + y) / 2.0]
        } else {
            [x, y]
        }
    }
}
