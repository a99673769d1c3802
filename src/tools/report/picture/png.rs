//! Writes a canvas as PNG, with a font that is built into the program.

use tiny_skia::{
    Color, FillRule, LineCap, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform,
};
use ttf_parser::{Face, OutlineBuilder};

use super::canvas::{Anchor, Canvas, Colour, Element, Position};
use super::palette::PAPER;

/// A picture no larger than this gets two pixels for each of the canvas, to be sharp on dense
/// screens.
const SMALL: f32 = 1200.0;

pub struct Font(Face<'static>);

impl Font {
    pub fn built_in() -> Option<Self> {
        Face::parse(dejavu::sans_mono::regular(), 0).ok().map(Self)
    }

    pub fn can_write(&self, text: &str) -> bool {
        text.chars()
            .all(|character| self.0.glyph_index(character).is_some())
    }

    fn outline(&self, text: &str, [x, y]: Position, size: f32, anchor: Anchor) -> Option<Path> {
        let mut pen = Pen {
            path: PathBuilder::new(),
            left: 0.0,
        };
        for glyph in text
            .chars()
            .filter_map(|character| self.0.glyph_index(character))
        {
            self.0.outline_glyph(glyph, &mut pen);
            pen.left += f32::from(self.0.glyph_hor_advance(glyph).unwrap_or(0));
        }
        let scale = size / f32::from(self.0.units_per_em());
        let before = match anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => pen.left / 2.0,
            Anchor::End => pen.left,
        };
        pen.path.finish()?.transform(Transform::from_row(
            scale,
            0.0,
            0.0,
            -scale,
            x - before * scale,
            y,
        ))
    }
}

/// Joins the outlines of a line's glyphs, in the font's units.
struct Pen {
    path: PathBuilder,
    left: f32,
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.left + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.left + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.left + x1, y1, self.left + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path
            .cubic_to(self.left + x1, y1, self.left + x2, y2, self.left + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

fn opaque(colour: Colour) -> Color {
    let [_, red, green, blue] = colour.to_be_bytes();
    Color::from_rgba8(red, green, blue, u8::MAX)
}

fn through(points: &[Position]) -> Option<Path> {
    let (mut path, ([x, y], rest)) = (PathBuilder::new(), points.split_first()?);
    path.move_to(*x, *y);
    rest.iter().for_each(|&[x, y]| path.line_to(x, y));
    path.finish()
}

pub fn write(canvas: &Canvas, font: &Font) -> Option<Vec<u8>> {
    let scale = if canvas.size.iter().all(|&length| length <= SMALL) {
        2.0
    } else {
        1.0
    };
    let [width, height] = canvas.size.map(|length| (length * scale) as u32);
    let mut pixmap = Pixmap::new(width, height)?;
    let scaled = Transform::from_scale(scale, scale);
    pixmap.fill(opaque(PAPER));
    for (colour, shape) in &canvas.elements {
        let mut paint = Paint {
            anti_alias: !matches!(shape, Element::Boxes(_)),
            ..Paint::default()
        };
        paint.set_color(opaque(*colour));
        let outline = match shape {
            Element::Boxes(boxes) => {
                let boxes = boxes.iter().filter_map(|&[x, y, width, height]| {
                    Rect::from_xywh(x, y, width, height)?.transform(scaled)
                });
                boxes.for_each(|rect| pixmap.fill_rect(rect, &paint, Transform::identity(), None));
                continue;
            }
            Element::Lines { lines, width } => {
                let stroke = Stroke {
                    width: *width,
                    line_cap: LineCap::Square,
                    ..Stroke::default()
                };
                lines
                    .iter()
                    .filter_map(|line| through(line))
                    .for_each(|path| pixmap.stroke_path(&path, &paint, &stroke, scaled, None));
                continue;
            }
            Element::Triangle(corners) => through(corners),
            Element::Disc {
                centre: [x, y],
                radius,
            } => PathBuilder::from_circle(*x, *y, *radius),
            Element::Text {
                text,
                at,
                size,
                anchor,
            } => font.outline(text, *at, *size, *anchor),
        };
        outline.inspect(|path| pixmap.fill_path(path, &paint, FillRule::Winding, scaled, None));
    }
    pixmap.encode_png().ok()
}
