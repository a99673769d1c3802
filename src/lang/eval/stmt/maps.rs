//! Draws maps on the board.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::map_fields::FieldTable;
use super::map_key::MapKey;
use crate::engine::grid::geometry::{COLUMN, LAYER, ONE_CELL, ROW};
use crate::engine::grid::{Area, Bits, Cell, Cells, Marks, VariantId, set_bit_indices};
use crate::lang::diagnostic::{Diagnostic, Span, clip, plural};
use crate::lang::eval::{Flow, Machine};
use crate::lang::lower::program::{Map, Meaning, Origin, Spanned, Text};
use crate::lang::view::{AXIS_NAMES, Coordinates, Frame};

/// The classes of a map's characters. An open cell has neither bit. They lie 32 bits apart, so that
/// one word gathers both for 32 characters.
const WALL: u64 = 1;
const OTHER: u64 = 1 << 32;

/// What it costs to measure a row, and each of its bytes.
const ROW_WORK: u64 = 20;
const ROW_BYTE_WORK: u64 = 2;
/// What it costs to draw a cell, and to set aside a cell of a large piece.
const CELL_WORK: u64 = 3;
const LOOSE_CELL_WORK: u64 = 150;

/// A map that is being drawn.
pub struct MapInProgress<'a> {
    pub key: MapKey<'a>,
    /// The variants of the characters that have been drawn.
    variants: FxHashMap<char, VariantId>,
    /// The characters of pieces with several cells, which wait for `finish_map` to be grouped into
    /// blocks.
    loose: BTreeMap<Cell, (char, Span, Origin)>,
    /// For each byte, what `draw_row` must do about it.
    classes: [u64; 256],
    /// The numbers of the bytes that are not of the class `OTHER`.
    tables: Vec<FieldTable>,
    /// The walls of the latest rows, in the layout of a bitmap over `drawn`. They are built
    /// together.
    walls: Vec<u64>,
    drawn: Area,
}

/// A row's text and its place in a source.
#[derive(Clone, Copy)]
pub struct MapRow<'t> {
    pub text: &'t str,
    pub span: Span,
    pub origin: Origin,
}

/// A row, with the numbers of its layer and row within the map.
type PlacedRow<'t> = (MapRow<'t>, [u32; 2]);

/// Of up to 64 bytes, those of the class `WALL` and those of the class `OTHER`, a bit for each.
fn classify(bytes: &[u8], classes: &[u64; 256]) -> (u64, u64) {
    let mut walls = 0;
    let mut others = 0;
    for half in bytes.chunks(32).rev() {
        let classes = half.iter().map(|&byte| classes[usize::from(byte)]);
        let both = classes.rfold(0, |both, class| 2 * both + class);
        walls = walls << 32 | (both % OTHER);
        others = others << 32 | (both / OTHER);
    }
    (walls, others)
}

impl<'a> Machine<'a> {
    /// With an `alphabet`, the map may hold only those characters.
    pub fn begin_map(&mut self, alphabet: Option<&Spanned<Text>>) -> Flow<MapInProgress<'a>> {
        let key = self.map_key(alphabet)?;
        // Where pieces stand already, each wall must be checked against them.
        let has_pieces = self.state.current.board.piece_count() > 0;
        let mut classes = [OTHER; 256];
        let mut tables = Vec::new();
        for mark in '\0'..='\x7F' {
            let Some(meanings) = key.meanings(mark) else {
                continue;
            };
            let class = match meanings.first {
                Meaning::Open | Meaning::Field(_) => 0,
                Meaning::Wall if !has_pieces => WALL,
                Meaning::Wall | Meaning::Zone(_) | Meaning::Piece(_) | Meaning::Portal(_) => {
                    continue;
                }
            };
            let is_field = |meaning: &Meaning| matches!(meaning, Meaning::Field(_));
            if meanings.iter().skip(1).all(is_field)
                && self.add_to_tables(mark as usize, meanings, &mut tables)
            {
                classes[mark as usize] = class;
            }
        }
        Ok(MapInProgress {
            key,
            variants: FxHashMap::default(),
            loose: BTreeMap::new(),
            classes,
            tables,
            walls: Vec::new(),
            drawn: Area::EMPTY,
        })
    }

    pub fn map(&mut self, map: &Map, span: Span) -> Flow {
        let mut drawing = self.begin_map(None)?;
        let spans = &self.program.origins[map.rows.start as usize..map.rows.end as usize];
        let source = self
            .reporter
            .sources
            .get(spans.first().unwrap_or(&span).source)
            .clone();
        let rows: Vec<MapRow> = spans
            .iter()
            .zip(map.rows.clone())
            .map(|(&span, origin)| MapRow {
                text: &source.text[span.range()],
                span,
                origin,
            })
            .collect();
        self.charge(
            rows.iter()
                .map(|row| ROW_WORK + ROW_BYTE_WORK * row.text.len() as u64)
                .sum(),
        )?;
        let (placed, size) = self.lay_out(&rows, &drawing.key, span)?;
        if self.state.current.frame.dimensions == 0 {
            let size = Coordinates::new(size[ROW].into(), size[COLUMN].into(), None);
            self.start_board(Frame::new(
                size,
                Coordinates::new(0, 0, None),
                false,
                span,
                span,
            )?)?;
        }
        let corner = map.at.as_ref().map_or(Ok([0; 3]), |at| self.cell(at))?;
        let frame = self.state.current.frame;
        if let Some(axis) = (0..3).find(|&axis| size[axis] > frame.size[axis] - corner[axis]) {
            let [needed, left] = [size[axis], frame.size[axis] - corner[axis]]
                .map(|lines| plural(lines.into(), AXIS_NAMES[axis]));
            return Err(Diagnostic::error("this map does not fit on the board")
                .label(
                    span,
                    format!(
                        "it has {needed}, and from {} the board has {left}",
                        frame.written(corner)
                    ),
                )
                .label(frame.span, "the board is made here")
                .help("make the board larger; a map before any board makes one of its own size")
                .into());
        }
        self.budget.afford(
            Area::sized(size).volume(),
            crate::engine::grid::Task::Statements,
        )?;
        for (row, [layer, line]) in placed {
            self.draw_row(
                row,
                [corner[LAYER] + layer, corner[ROW] + line, corner[COLUMN]],
                size[COLUMN],
                &mut drawing,
            )?;
        }
        self.finish_map(drawing)
    }

    /// Builds the last walls, and places the pieces of several cells, each from a block of its
    /// character.
    pub fn finish_map(&mut self, mut drawing: MapInProgress) -> Flow {
        self.build_walls(&mut drawing)?;
        while let Some((corner, (mark, span, origin))) = drawing.loose.pop_first() {
            let variant = drawing.variants[&mark];
            let design = self.state.current.board.design_of(variant);
            let mut others = design.footprint(corner).cells().skip(1);
            if let Some(gap) = others.find(|cell| {
                drawing
                    .loose
                    .remove(cell)
                    .is_none_or(|(other, ..)| other != mark)
            }) {
                return Err(self
                    .left_over(&format!("this `{mark}`"), variant, gap, span)
                    .into());
            }
            self.place(corner, variant, origin, span)?;
            self.charge(0)?;
        }
        Ok(())
    }

    /// The error for `what`, which begins a block of a large piece that lacks the cell `gap`.
    pub fn left_over(&self, what: &str, variant: VariantId, gap: Cell, span: Span) -> Diagnostic {
        let design = self.state.current.board.design_of(variant);
        let name = clip(self.kind_name(design.kind));
        let frame = &self.state.current.frame;
        let [rows, columns] = [(ROW, "row"), (COLUMN, "column")]
            .map(|(axis, line)| plural(design.size[axis].into(), line));
        let lack = if frame.area().contains(gap) {
            format!("lacks {}", frame.written(gap))
        } else {
            "would leave the board".into()
        };
        Diagnostic::error(format!("{what} is left over"))
            .label(span, format!("a block that starts here {lack}"))
            .help(format!(
                "each {name} is drawn as a block of {columns} and {rows}; blocks are taken in \
                 reading order"
            ))
    }

    /// Gives each row its place, and the map its size.
    fn lay_out<'t>(
        &self,
        rows: &[MapRow<'t>],
        key: &MapKey,
        span: Span,
    ) -> Result<(Vec<PlacedRow<'t>>, Cell), Diagnostic> {
        let mut placed: Vec<PlacedRow> = Vec::new();
        let mut size: Cell = [0; 3];
        let mut layer = 0;
        let mut line = 0;
        let mut gap = None;
        for row in rows {
            let width = key.width(row.text) as u32;
            if width == 0 && self.state.current.frame.dimensions == 3 {
                (layer, line) = (layer + 1, 0);
                continue;
            }
            match (placed.first(), gap) {
                _ if key.draws_spaces => {}
                (first, _) if width == 0 => {
                    gap = gap.or(first.map(|_| row.span));
                    continue;
                }
                (_, Some(gap)) => {
                    return Err(Diagnostic::error("a 2D map cannot have a blank line")
                        .label(gap, "this would start another layer")
                        .help(
                            "take it out; for a map in layers, make a 3D board first, such as \
                             `grid 2x5x5`",
                        ));
                }
                (Some((first, _)), _) if width != size[COLUMN] => {
                    return Err(Diagnostic::error("the rows of this map differ in length")
                        .label(
                            row.span,
                            format!("this one has {}", plural(width.into(), "cell")),
                        )
                        .label(first.span, format!("the first has {}", size[COLUMN]))
                        .help(
                            "spaces are ignored, unless a legend such as `legend \" \" open` \
                             gives them a meaning",
                        ));
                }
                _ => {}
            }
            placed.push((*row, [layer, line]));
            line += 1;
            size = [layer + 1, size[ROW].max(line), size[COLUMN].max(width)];
        }
        if size[COLUMN] == 0 {
            return Err(Diagnostic::error("this map has no cells")
                .label(span, "it is empty")
                .help("draw it with `#` for a wall and `.` for an open cell"));
        }
        Ok((placed, size))
    }

    /// Draws a row that fits, filling it up to `width` with spaces.
    pub fn draw_row(
        &mut self,
        row: MapRow,
        first: Cell,
        width: u32,
        drawing: &mut MapInProgress,
    ) -> Flow {
        if drawing.drawn.end != [first[LAYER] + 1, first[ROW], first[COLUMN] + width] {
            self.build_walls(drawing)?;
        }
        drawing.drawn = drawing.drawn.hull(Area::row(
            first[LAYER],
            first[ROW],
            first[COLUMN]..first[COLUMN] + width,
        ));
        // Each cell gets one byte, which is its character or else stands for it.
        let is_plain = row.text.len() == width as usize && drawing.key.is_plain(row.text);
        let filling = std::iter::repeat((row.text.len(), ' '));
        let marks: Vec<(usize, char)> = drawing
            .key
            .cells(row.text)
            .chain(filling)
            .take(if is_plain { 0 } else { width as usize })
            .collect();
        let stand_ins: Vec<u8> = marks
            .iter()
            .map(|&(_, mark)| u8::try_from(mark).unwrap_or(u8::MAX))
            .collect();
        let bytes = if is_plain {
            row.text.as_bytes()
        } else {
            &stand_ins
        };
        self.store_row(Area::at(first, [1, 1, width]), bytes, &drawing.tables)?;
        for (start, bytes) in (0..).step_by(64).zip(bytes.chunks(64)) {
            let (walls, others) = classify(bytes, &drawing.classes);
            drawing.walls.push(walls);
            for at in set_bit_indices(others).map(|bit| start + bit as usize) {
                let (offset, mark) = marks
                    .get(at)
                    .copied()
                    .unwrap_or((at, bytes[at - start].into()));
                let place = |offset: usize| row.span.start as usize + offset.min(row.text.len());
                let span = Span::new(
                    row.span.source,
                    place(offset)..place(offset + mark.len_utf8()),
                );
                self.draw_cell(
                    mark,
                    [first[LAYER], first[ROW], first[COLUMN] + at as u32],
                    MapRow { span, ..row },
                    drawing,
                )?;
            }
        }
        self.charge(CELL_WORK * u64::from(width))
    }

    /// Draws one character, whose place in the source is given as the span of the row.
    fn draw_cell(
        &mut self,
        mark: char,
        cell: Cell,
        MapRow { span, origin, .. }: MapRow,
        drawing: &mut MapInProgress,
    ) -> Flow {
        let Some(meanings) = drawing.key.meanings(mark) else {
            return Err(drawing.key.unknown(mark, span).into());
        };
        for meaning in meanings.iter() {
            match meaning {
                // Only an imported thing has the properties that say where a portal leads.
                Meaning::Open | Meaning::Portal(_) => {}
                Meaning::Wall => self.mark_cell(Marks::Walls, cell, true, span)?,
                Meaning::Zone(zone) => self.mark_cell(Marks::Zone(*zone), cell, true, span)?,
                Meaning::Field(legend) => self.store_by_legend(legend, cell)?,
                Meaning::Piece(stance) => {
                    let variant = match drawing.variants.entry(mark) {
                        Entry::Occupied(known) => *known.get(),
                        Entry::Vacant(new) => *new.insert(self.variant(stance, span)?),
                    };
                    if self.state.current.board.design_of(variant).size == ONE_CELL {
                        self.place(cell, variant, origin, span)?;
                    } else {
                        self.owed += LOOSE_CELL_WORK;
                        drawing.loose.insert(cell, (mark, span, origin));
                    }
                }
            }
        }
        self.charge(0)
    }

    fn build_walls(&mut self, drawing: &mut MapInProgress) -> Flow {
        let area = std::mem::take(&mut drawing.drawn);
        let words = std::mem::take(&mut drawing.walls);
        if words.iter().any(|&word| word != 0) {
            self.state.current.board.mark(
                Marks::Walls,
                Cells::Bits(Bits::from_words(area, words)),
                true,
                self.budget,
            )?;
        }
        Ok(())
    }
}
