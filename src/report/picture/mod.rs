//! Pictures of a board: laid out once as plain shapes, then written as SVG or PNG.

mod canvas;
mod key;
mod layout;
mod palette;
mod png;
mod svg;
mod symbols;

use crate::eval::Snapshot;

/// `file` is the scene's name, for the title.
pub fn svg(snapshot: &Snapshot, file: Option<&str>) -> Vec<u8> {
    svg::write(&layout::lay_out(snapshot, file, &|_| true))
}

pub struct Png {
    pub bytes: Vec<u8>,
    /// Whether a name was left out, since the font lacks one of its characters.
    pub lacks_names: bool,
}

/// `None` if there is no memory for it.
pub fn png(snapshot: &Snapshot, file: Option<&str>) -> Option<Png> {
    let (font, lacks_names) = (png::Font::built_in()?, std::cell::Cell::new(false));
    let can_write = |text: &str| {
        lacks_names.set(lacks_names.get() || !font.can_write(text));
        font.can_write(text)
    };
    let bytes = png::write(&layout::lay_out(snapshot, file, &can_write), &font)?;
    Some(Png { bytes, lacks_names: lacks_names.get() })
}
