//! Plain grids: levels that are rows of characters, fields, JSON values or pixels.

mod json;
mod painter;
mod picture;
mod rows;
pub mod starter;
mod text;

use std::path::Path;

use super::format::Format;
use super::starter::Subject;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::import::{Allowance, Fault, File, GridLayout, Level, ReadFn, Reader};

/// Only a picture is known by its ending. The scene must say that any other file is a grid.
pub struct PlainGrid;

impl Format for PlainGrid {
    fn usual_endings(&self) -> &'static [&'static str] {
        &["png"]
    }

    fn reader(&self, ending: &str) -> Option<Result<Reader, Fault>> {
        (ending == "png").then(|| Ok(ReadFn::Levels(picture::levels).into()))
    }

    fn starter(&self, subject: &Subject, _: Reader) -> Result<String, Diagnostic> {
        starter::scene(subject)
    }
}

pub fn levels(file: File, layout: &GridLayout, allowance: &Allowance) -> Result<Vec<Level>, Fault> {
    let ending = Path::new(&file.name).extension().unwrap_or_default();
    if ending.eq_ignore_ascii_case("png") || file.bytes.starts_with(picture::SIGNATURE) {
        let option = option_for_lines(layout)
            .or(layout.pointer.as_ref().map(|_| "at"))
            .or(layout.separator.as_ref().map(|_| "parted by"));
        refuse_option(option, "a picture")?;
        return picture::levels(file, allowance);
    }
    if ending.eq_ignore_ascii_case("json") || layout.pointer.is_some() {
        refuse_option(option_for_lines(layout), "JSON")?;
        return json::levels(&file.into_text("it", allowance)?, layout, allowance);
    }
    let grids = text::grids(&text::decode(file, allowance)?, layout, allowance)?;
    let level = |rows: rows::Rows| {
        let rows = std::sync::Arc::new(rows);
        let mut level = Level::new(String::new(), move |request| rows.read(request));
        level.is_whole_file = !layout.is_collection;
        level
    };
    Ok(grids.into_iter().map(level).collect())
}

/// The first of the options given that only a text of lines can obey.
fn option_for_lines(layout: &GridLayout) -> Option<&'static str> {
    if layout.is_collection {
        Some("as grids")
    } else if layout.lines.is_some() {
        Some("lines")
    } else {
        (!layout.skipped.is_empty()).then_some("skipping")
    }
}

fn refuse_option(option: Option<&str>, format: &str) -> Result<(), Fault> {
    let Some(option) = option else {
        return Ok(());
    };
    let help = match (option, format) {
        ("as grids", "JSON") => "write `as grid at \"/*\"`, where `*` stands for each level".into(),
        ("as grids", _) => "write `as grid`".into(),
        _ => format!("leave `{option}` out"),
    };
    Err(Fault::new(format!(
        "it is read as {format}, for which `{option}` means nothing"
    ))
    .help(help))
}
