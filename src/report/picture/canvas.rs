//! The plain shapes that a picture is made of. Lengths are in pixels, from the top left.

use unicode_width::UnicodeWidthStr;

/// `0xRRGGBB`.
pub type Colour = u32;
pub type Point = [f32; 2];

/// How wide a character is for its size. It is nearly the same in all monospaced fonts.
const ADVANCE: f32 = 0.602;
/// How far a line's baseline is below the middle of its capitals, for its size.
const HALF_CAPITAL: f32 = 0.36;

pub enum Shape {
    /// Each is left, top, width and height, in whole pixels.
    Boxes(Vec<[f32; 4]>),
    Triangle([Point; 3]),
    Disc {
        centre: Point,
        radius: f32,
    },
    /// Each runs through its points, and has square ends.
    Lines {
        lines: Vec<Vec<Point>>,
        width: f32,
    },
    /// `at` is on the baseline.
    Text {
        text: String,
        at: Point,
        size: f32,
        anchor: Anchor,
    },
}

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Default)]
pub struct Canvas {
    pub size: Point,
    /// For those who cannot see it.
    pub title: String,
    /// The lowest first.
    pub shapes: Vec<(Colour, Shape)>,
}

pub fn text_width(text: &str, size: f32) -> f32 {
    text.width() as f32 * ADVANCE * size
}

impl Canvas {
    pub fn add(&mut self, colour: Colour, shape: Shape) {
        self.shapes.push((colour, shape));
    }

    /// `y` is the middle of the line.
    pub fn text(&mut self, colour: Colour, text: impl Into<String>, [x, y]: Point, size: f32, anchor: Anchor) {
        self.add(colour, Shape::Text { text: text.into(), at: [x, y + HALF_CAPITAL * size], size, anchor });
    }
}
