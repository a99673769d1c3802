//! The live board: its picture, and what lies under the pointer.

use serde::{Deserialize, Serialize};

use super::edits::{self, Change, Tool};
use super::host::Disk;
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::engine::grid::{Area, Cell};
use crate::formats;
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::eval::{FinalBoard, Flow, Inspector, NullSink};
use crate::lang::lower::Lowered;
use crate::lang::lower::program::{COUNTS, LEVEL, Spanned, View};
use crate::lang::view::{BoardView, Coordinates};
use crate::tools::draw::{Settings, compose};
use crate::tools::report::picture;

/// Of a larger board, only a window is drawn. A view from above has to show a whole region of a world.
const WINDOW_CELLS: u64 = 256 * 256;
const WINDOW_CELLS_FROM_ABOVE: u64 = 512 * 512;
const LONGEST_SIDE: u32 = 1024;
const MAX_KINDS: usize = 100;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Ground {
    Covered,
    Kinds,
    Counts,
    Levels,
}

/// How the user wants to see the board.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sight {
    ground: Ground,
    is_dark: bool,
    /// Counted from the lowest. Without one, a 3D board is seen from above.
    layer: Option<u32>,
    /// A cell as a scene writes it, round which the window on a large board lies.
    centre: Option<String>,
}

/// Lengths are in the picture's pixels. The board's own numbers are text, since JavaScript's numbers are too short.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Picture {
    size: [f32; 2],
    corner: [f32; 2],
    side: f32,
    rows: u32,
    columns: u32,
    /// Of the whole board; 0 if it is flat.
    layers: u32,
    layer: Option<u32>,
    lowest_layer: String,
    /// The corners of the whole board, if only a window is drawn.
    whole: Option<String>,
    /// Those that a click can place.
    kinds: Vec<String>,
}

pub struct Viewer {
    scene: Lowered,
    board: FinalBoard,
    view: Option<BoardView>,
}

/// The part of the board that is drawn.
fn window(inspector: &Inspector, sight: &Sight) -> Flow<Area> {
    let frame = inspector.frame();
    let centre = match sight
        .centre
        .as_deref()
        .map(str::trim)
        .filter(|text| !text.is_empty())
    {
        None => inspector
            .board()
            .pieces()
            .next()
            .map_or([0; 3], |piece| piece.cell),
        Some(text) => {
            match text
                .split(',')
                .map(|number| number.trim().parse())
                .collect::<Result<Vec<i64>, _>>()
                .as_deref()
            {
                Ok(&[first, second, ref third @ ..]) => {
                    let written = Coordinates::new(first, second, third.first().copied());
                    frame
                        .cell(written)
                        .ok_or_else(|| frame.not_a_cell(written, Span::NOWHERE))?
                }
                _ => {
                    return Err(Diagnostic::error(format!(
                        "write the cell to go to as {}",
                        frame.order_as_written()
                    ))
                    .into());
                }
            }
        }
    };
    let is_from_above = frame.dimensions == 3 && sight.layer.is_none();
    let most = if is_from_above {
        WINDOW_CELLS_FROM_ABOVE
    } else {
        WINDOW_CELLS
    };
    let [rows, columns] = [ROW, COLUMN].map(|axis| frame.size[axis].min(LONGEST_SIDE));
    let rows = rows.min((most / u64::from(columns)).max(most.isqrt()) as u32);
    let lengths = [
        if is_from_above { 512 } else { 1 },
        rows,
        columns.min((most / u64::from(rows)) as u32),
    ];
    let centre: Cell = [
        sight.layer.unwrap_or(centre[LAYER]),
        centre[ROW],
        centre[COLUMN],
    ];
    Ok([LAYER, ROW, COLUMN]
        .into_iter()
        .fold(frame.area(), |area, axis| {
            let length = lengths[axis].min(frame.size[axis]);
            let first = centre[axis]
                .saturating_sub(length / 2)
                .min(frame.size[axis] - length);
            area.with_range(axis, first..first + length)
        }))
}

impl Viewer {
    pub fn new(scene: Lowered, board: FinalBoard) -> Self {
        Self {
            scene,
            board,
            view: None,
        }
    }

    pub fn draw(
        &mut self,
        sight: &Sight,
        disk: &Disk,
        svg: &mut Vec<u8>,
    ) -> Result<Picture, Diagnostic> {
        let (window, view) = self.board.inspect(
            &self.scene,
            &formats::host(disk),
            &mut NullSink,
            |inspector| {
                let shown = match sight.ground {
                    Ground::Covered | Ground::Kinds => View::Board,
                    Ground::Counts => View::Field(&COUNTS),
                    Ground::Levels => View::Field(&LEVEL),
                };
                let from_above = inspector.frame().dimensions == 3 && sight.layer.is_none();
                let settings = Settings {
                    shown,
                    by_kind: matches!(sight.ground, Ground::Kinds),
                    from_above,
                };
                let part = Spanned {
                    span: Span::NOWHERE,
                    node: window(inspector, sight)?,
                };
                Ok((
                    part.node,
                    compose(inspector, settings, part, &[], Vec::new())?,
                ))
            },
        )?;
        let (bytes, size, panels) = picture::svg_with_places(&view, sight.is_dark);
        *svg = bytes;
        let (frame, [first, last]) = (view.frame, view.frame.corners());
        let mut kinds: Vec<String> = Vec::new();
        for kind in &self.scene.program.kinds {
            let is_new = kinds.len() < MAX_KINDS
                && !kinds
                    .iter()
                    .any(|known| known.eq_ignore_ascii_case(&kind.name));
            kinds.extend(
                (is_new && edits::is_visible(&self.scene, kind.span, self.board.scenario_extent))
                    .then(|| kind.name.clone()),
            );
        }
        let is_whole = [ROW, COLUMN]
            .into_iter()
            .all(|axis| window.length(axis) == frame.size[axis]);
        let picture = Picture {
            size,
            corner: panels[0].corner,
            side: panels[0].side,
            rows: view.area.length(ROW),
            columns: view.area.length(COLUMN),
            layers: if frame.dimensions == 3 {
                frame.size[LAYER]
            } else {
                0
            },
            layer: Some(view.area.low[LAYER]).filter(|_| view.heights.is_none()),
            lowest_layer: frame.low[LAYER].to_string(),
            whole: (!is_whole).then(|| format!("{first}..{last}")),
            kinds,
        };
        self.view = Some(view);
        Ok(picture)
    }

    /// Tells whether the font lacked a name.
    pub fn png(&self, bytes: &mut Vec<u8>) -> Result<bool, Diagnostic> {
        let png = self.view.as_ref().and_then(|view| picture::png(view, &[]));
        let png = png.ok_or_else(|| Diagnostic::error("this is too large for a PNG"))?;
        *bytes = png.bytes;
        Ok(png.lacks_names)
    }

    /// The last picture's view, and its cell so many rows and columns from its corner.
    fn pointed(&self, [row, column]: [u32; 2]) -> Result<(&BoardView, Cell), Diagnostic> {
        let found = self.view.as_ref().and_then(|view| {
            let [layer, top, left] = view.area.low;
            Some((
                view,
                [layer, top.checked_add(row)?, left.checked_add(column)?],
            ))
            .filter(|(_, cell)| view.area.contains(*cell))
        });
        found.ok_or_else(|| Diagnostic::error("that cell is not in the picture"))
    }

    pub fn why(&mut self, place: [u32; 2], disk: &Disk) -> Result<String, Diagnostic> {
        let (view, cell) = self.pointed(place)?;
        let zones: Vec<&str> = view
            .zones
            .iter()
            .filter(|zone| zone.cells.contains(cell))
            .map(|zone| &*zone.name)
            .collect();
        let zones = if zones.is_empty() {
            String::new()
        } else {
            format!("\nIt lies in {}.", zones.join(", "))
        };
        let cell = view.shown_cell(cell);
        let why = |inspector: &mut Inspector| inspector.why(cell);
        let text = self
            .board
            .inspect(&self.scene, &formats::host(disk), &mut NullSink, why)?;
        Ok(text.lines().take(40).collect::<Vec<_>>().join("\n") + &zones)
    }

    /// The change to the text that a click makes: it takes away what is on the cell, or else puts something there.
    pub fn edit(&self, place: [u32; 2], tool: &Tool) -> Result<Change, Diagnostic> {
        let (view, cell) = self.pointed(place)?;
        let written = view.frame.written(view.shown_cell(cell));
        let (wall, open, remove) = (
            format!("wall {written}"),
            format!("open {written}"),
            format!("remove {written}"),
        );
        let (undoing, doing) = match (view.piece(cell), view.value(cell), tool) {
            (Some(piece), ..) if piece.is_found => {
                return Err(Diagnostic::error("a search has put that piece there")
                    .help("change its `cover` or `pack` to move it"));
            }
            (Some(piece), ..) => {
                let corner = view.frame.written([
                    view.shown_cell(cell)[LAYER],
                    piece.footprint.low[ROW],
                    piece.footprint.low[COLUMN],
                ]);
                (
                    Some(format!(
                        "place {} at {corner}",
                        view.kinds[&piece.kind].name
                    )),
                    remove,
                )
            }
            (None, None, _) => (Some(wall), open),
            (None, Some(_), Tool::Wall) => (Some(open), wall),
            (None, Some(_), Tool::Piece(kind)) => (None, format!("place {kind} at {written}")),
        };
        Ok(edits::change(
            &self.scene.sources,
            self.board.scenario_extent,
            undoing.as_deref(),
            &doing,
        ))
    }
}
