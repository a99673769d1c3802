//! A small drawing of what a kind reaches, made by running a scene that places one piece.

use std::ops::Range;
use std::path::Path;

use super::trial;
use super::workspace::{OWN, lower_text};
use crate::lang::diagnostic::Source;
use crate::lang::eval::Event;
use crate::lang::load::Files;
use crate::lang::syntax::{Class, chunks, outline};
use crate::lang::view::BoardView;

/// How far from the piece the drawing goes. The board is a cell larger, to tell whether the reach
/// goes on.
const RADIUS: u32 = 8;
const CENTRE: u32 = RADIUS + 1;
const SIDE: u32 = 2 * CENTRE + 1;

pub struct Drawing {
    pub caption: String,
    pub rows: String,
}

/// `None` if the reach depends on a board or on input, or if the declaration has an error.
pub fn draw(
    source: &Source,
    declaration: Range<usize>,
    name: &str,
    files: &dyn Files,
) -> Option<Drawing> {
    let written = &source.text[declaration.clone()];
    let tokens: Vec<_> = chunks(written)
        .flat_map(|chunk| outline(written, &chunk))
        .flat_map(|entry| entry.tokens)
        .collect();
    let is_box = tokens
        .iter()
        .any(|token| written[token.range.clone()] == *"..");
    if is_box {
        return None;
    }
    // Variables and named shapes get their meaning from what stands above. The first name is the
    // kind's own.
    let is_name = |class| matches!(class, Class::Variable | Class::Name);
    let has_names = tokens
        .iter()
        .filter(|token| is_name(token.class))
        .nth(1)
        .is_some();
    let above = if has_names {
        &source.text[..declaration.end]
    } else {
        written
    };
    // The board has a layer axis, so that `up` and `down` are no errors.
    let text = format!(
        "{above}\ngrid 1x{SIDE}x{SIDE}; legend \"@\" {name}; \
         place {name} at 0,{CENTRE},{CENTRE}; show\n"
    );
    // The declaration may stand in a scenario, which then needs its end.
    let mut scenes = ["", "}"]
        .into_iter()
        .map(|end| lower_text(&[&text, end].concat(), Some(Path::new(&source.name)), files).0);
    let scene = scenes.find(|scene| scene.errors.is_empty())?;
    let mut drawing = None;
    trial::run(&scene, files, &mut |event, _, _| match event {
        Event::Answer(answer)
            if answer.span.source == OWN && answer.span.start as usize > above.len() =>
        {
            drawing = answer.view.map(crop);
        }
        _ => {}
    });
    drawing
}

/// Keeps the piece and what it reaches, with a margin of one cell.
fn crop(view: &BoardView) -> Drawing {
    let is_marked = |&cell: &_| view.value(cell) == Some(1) || view.piece(cell).is_some();
    let marks: Vec<[u32; 2]> = view
        .area
        .cells()
        .filter(is_marked)
        .map(|[_, row, column]| [row, column])
        .collect();
    let [rows, columns] = [0, 1].map(|axis| {
        let along = || marks.iter().map(|mark| mark[axis]);
        along().fold(CENTRE, u32::min).max(2) - 1
            ..=(along().fold(CENTRE, u32::max) + 1).min(SIDE - 2)
    });
    let mut text = String::new();
    for (row, column) in rows.flat_map(|row| columns.clone().map(move |column| (row, column))) {
        view.write_cell([0, row, column], &mut text);
        text.push(if column == *columns.end() { '\n' } else { ' ' });
    }
    let goes_on = marks
        .iter()
        .flatten()
        .any(|at| at.abs_diff(CENTRE) > RADIUS);
    let cut = match marks.len() {
        _ if goes_on => format!(", cut off after {RADIUS} cells"),
        1 => format!(", holds no other cell up to {RADIUS} away"),
        _ => String::new(),
    };
    Drawing {
        caption: format!("Its reach within its layer, facing east on open ground{cut}:"),
        rows: text,
    }
}
