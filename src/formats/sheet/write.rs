//! Writes pieces as a sheet that `import` reads back.

use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::formats::format::Exported;
use crate::lang::diagnostic::plural;
use crate::lang::import::{BoardContents, Fault};
use crate::lang::view::facing_words;

pub fn write(board: &BoardContents, delimiter: u8, name: &str) -> Result<Exported, Fault> {
    refuse_other_changes(board)?;
    let axes: &[(&str, usize)] = match (board.is_x_first, board.has_layers) {
        (false, false) => &[("row", ROW), ("column", COLUMN)],
        (false, true) => &[("layer", LAYER), ("row", ROW), ("column", COLUMN)],
        (true, false) => &[("x", COLUMN), ("y", ROW)],
        (true, true) => &[("x", COLUMN), ("y", LAYER), ("z", ROW)],
    };
    // Without a byte order mark, Excel would garble a name that is not ASCII.
    let mark = if board.added.iter().all(|piece| piece.kind.is_ascii()) {
        ""
    } else {
        "\u{FEFF}"
    };
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter)
        .from_writer(Vec::from(mark));
    let header = ["kind"]
        .into_iter()
        .chain(axes.iter().map(|axis| axis.0))
        .chain(["facing"]);
    writer.write_record(header).map_err(Fault::damaged)?;
    for piece in &board.added {
        let cell = board.coordinates(piece.footprint.low);
        let numbers = axes.iter().map(|&(_, axis)| cell[axis].to_string());
        let row = [piece.kind.to_owned()]
            .into_iter()
            .chain(numbers)
            .chain([facing_words(piece.facing).to_string()]);
        writer.write_record(row).map_err(Fault::damaged)?;
    }
    Ok(Exported {
        bytes: writer.into_inner().map_err(Fault::damaged)?,
        contents: plural(board.added.len() as u64, "piece"),
        advice: format!("`import \"{name}\"` puts them on a board again"),
        warnings: Vec::new(),
    })
}

/// A sheet only adds pieces to the board that it is imported on.
fn refuse_other_changes(board: &BoardContents) -> Result<(), Fault> {
    let change = if let Some(cell) = board.opened_walls.iter().next() {
        format!("the wall at {} was opened", (board.written)(cell))
    } else if let Some(piece) = board.removed.first() {
        format!("{} was removed", board.describe(piece))
    } else {
        return Ok(());
    };
    let fault = Fault::new(format!("{change}, and a sheet can only add pieces"));
    Err(fault.help("export to a game's own format, or keep the lines that `scene run` prints"))
}
