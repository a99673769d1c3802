//! Pictures of a board: laid out once as plain shapes, then written as SVG or PNG.

mod canvas;
mod failures;
mod ground;
mod heights;
mod key;
mod layout;
mod palette;
mod pieces;
mod png;
mod shades;
mod strokes;
mod style;
mod svg;
mod walks;
mod zones;

use crate::lang::view::BoardView;
pub use canvas::Panel;

/// The parts of `title` are joined by colons.
pub fn svg(view: &BoardView, title: &[&str]) -> Vec<u8> {
    svg::write(&layout::lay_out(view, title, &|_| true), palette::PAPER)
}

/// An SVG, with its width and height and the place of each layer, for a program that lets people
/// point at cells.
pub fn svg_with_places(view: &BoardView, is_dark: bool) -> (Vec<u8>, [f32; 2], Vec<Panel>) {
    let mut canvas = layout::lay_out(view, &[], &|_| true);
    if is_dark {
        layout::lighten_labels(&mut canvas);
    }
    (
        svg::write(
            &canvas,
            if is_dark {
                palette::DARK_PAPER
            } else {
                palette::PAPER
            },
        ),
        canvas.size,
        canvas.panels,
    )
}

pub struct Png {
    pub bytes: Vec<u8>,
    /// Whether a name was left out, since the font lacks one of its characters.
    pub lacks_names: bool,
}

/// `None` if there is no memory for it.
pub fn png(view: &BoardView, title: &[&str]) -> Option<Png> {
    let font = png::Font::built_in()?;
    let lacks_names = std::cell::Cell::new(false);
    let can_write = |text: &str| {
        lacks_names.set(lacks_names.get() || !font.can_write(text));
        font.can_write(text)
    };
    let bytes = png::write(&layout::lay_out(view, title, &can_write), &font)?;
    Some(Png {
        bytes,
        lacks_names: lacks_names.get(),
    })
}
