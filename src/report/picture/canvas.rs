//! The plain shapes that a picture is made of. Lengths are in pixels, from the top left.

use unicode_width::UnicodeWidthStr;

/// `0xRRGGBB`.
pub type Colour = u32;
pub type Position = [f32; 2];

/// How wide a character is for its size. It is nearly the same in all monospaced fonts.
const ADVANCE: f32 = 0.602;
/// How far a line's baseline is below the middle of its capitals, for its size.
const HALF_CAPITAL: f32 = 0.36;

pub enum Element {
    /// Each is left, top, width and height, in whole pixels.
    Boxes(Vec<[f32; 4]>),
    Triangle([Position; 3]),
    Disc {
        centre: Position,
        radius: f32,
    },
    /// Each runs through its points, and has square ends.
    Lines {
        lines: Vec<Vec<Position>>,
        width: f32,
    },
    /// `at` is on the baseline.
    Text {
        text: String,
        at: Position,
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
    pub size: Position,
    /// For those who cannot see it.
    pub title: String,
    /// The lowest first.
    pub elements: Vec<(Colour, Element)>,
}

pub fn text_width(text: &str, size: f32) -> f32 {
    text.width() as f32 * ADVANCE * size
}

impl Canvas {
    pub fn add(&mut self, colour: Colour, shape: Element) {
        self.elements.push((colour, shape));
    }

    /// `y` is the middle of the line.
    pub fn text(&mut self, colour: Colour, text: impl Into<String>, [x, y]: Position, size: f32, anchor: Anchor) {
        self.add(colour, Element::Text { text: text.into(), at: [x, y + HALF_CAPITAL * size], size, anchor });
    }
}
