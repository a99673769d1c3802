//! Legends, and drawing maps with them.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::engine::grid::geometry::{COLUMN, LAYER, ONE_CELL, ROW};
use crate::engine::grid::{Area, Bits, Cell, Cells, Marks, VariantId, set_bit_indices};
use crate::lang::diagnostic::{Diagnostic, Span, clip, plural};
use crate::lang::eval::{Flow, Machine};
use crate::lang::import::Matcher;
use crate::lang::lower::program::{LegendId, Map, Meaning, Origin};
use crate::lang::view::{AXIS_NAMES, Coordinates, Frame};

/// Bits for the classes of a map's characters. An open cell has neither.
const WALL: u8 = 1;
const OTHER: u8 = 2;

/// What it costs to make a key, and to add a legend to it.
const KEY_WORK: u64 = 300;
const LEGEND_WORK: u64 = 20;
/// What it costs to measure a row, and each of its bytes.
const ROW_WORK: u64 = 20;
const ROW_BYTE_WORK: u64 = 2;
/// What it costs to draw a cell, and to set aside a cell of a large piece.
const CELL_WORK: u64 = 3;
const LOOSE_CELL_WORK: u64 = 150;

/// What each character of a map means, as the legends stand now.
pub struct MapKey<'a> {
    ascii: [Option<&'a Meaning>; 128],
    others: FxHashMap<char, &'a Meaning>,
    /// The variants of the characters that have been drawn.
    variants: FxHashMap<char, VariantId>,
    /// The characters of pieces with several cells, which wait for `finish_map` to be grouped into
    /// blocks.
    loose: BTreeMap<Cell, (char, Span, Origin)>,
    /// For each byte, what `draw_row` must do about it.
    classes: [u8; 256],
    /// The walls of the latest rows, in the layout of a bitmap over `drawn`. They are built
    /// together.
    walls: Vec<u64>,
    drawn: Area,
}

impl<'a> MapKey<'a> {
    #[inline]
    fn meaning(&self, mark: char) -> Option<&'a Meaning> {
        self.ascii
            .get(mark as usize)
            .copied()
            .unwrap_or_else(|| self.others.get(&mark).copied())
    }

    /// Whether a space is a cell, rather than room between cells.
    pub fn draws_spaces(&self) -> bool {
        self.meaning(' ').is_some()
    }

    /// Every character that has a meaning, in order.
    pub fn marks(&self) -> Vec<char> {
        let mut marks: Vec<char> = ('\0'..='\x7F')
            .filter(|&mark| self.meaning(mark).is_some())
            .chain(self.others.keys().copied())
            .collect();
        marks.sort_unstable();
        marks
    }

    /// The visible characters for a generated map, the open ones first. A judge's maps have one
    /// character for each thing, so a standard character (`*`, `.` or `#`) is left out if
    /// another one means the same.
    fn marks_to_draw(&self, legends: &[(Matcher, LegendId)]) -> Vec<char> {
        let mut marks = self.marks();
        marks.retain(|mark| !mark.is_whitespace() && !mark.is_control());
        let is_open = |mark| matches!(self.meaning(mark), Some(Meaning::Open));
        let is_wall = |mark| matches!(self.meaning(mark), Some(Meaning::Wall));
        for (standard, is_alike) in [
            ('*', &is_open as &dyn Fn(char) -> bool),
            ('.', &is_open),
            ('#', &is_wall),
        ] {
            let has_twin = marks.iter().any(|&mark| mark != standard && is_alike(mark));
            if has_twin
                && is_alike(standard)
                && legends
                    .iter()
                    .all(|(text, _)| lone_character(text) != Some(standard))
            {
                marks.retain(|&mark| mark != standard);
            }
        }
        marks.sort_by_key(|&mark| !is_open(mark));
        marks
    }

    /// The characters of a row that are cells, with their offsets.
    fn cells<'t>(&self, row: &'t str) -> impl Iterator<Item = (usize, char)> + use<'t> {
        let skips_blanks = !self.draws_spaces();
        row.char_indices()
            .filter(move |(_, mark)| !(skips_blanks && matches!(mark, ' ' | '\t')))
    }

    pub fn width(&self, row: &str) -> usize {
        if self.is_plain(row) {
            row.len()
        } else {
            self.cells(row).count()
        }
    }

    /// Whether each byte of a row is a cell.
    fn is_plain(&self, row: &str) -> bool {
        row.is_ascii()
            && (self.draws_spaces() || memchr::memchr2(b' ', b'\t', row.as_bytes()).is_none())
    }
}

/// The character of a legend that has only one.
pub fn lone_character(matcher: &Matcher) -> Option<char> {
    let text = matcher.name()?;
    text.chars()
        .next()
        .filter(|first| first.len_utf8() == text.len())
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

impl<'a> Machine<'a> {
    pub fn key(&mut self) -> Flow<MapKey<'a>> {
        self.charge(KEY_WORK + LEGEND_WORK * self.state.legends.len() as u64)?;
        let mut key = MapKey {
            ascii: [None; 128],
            others: FxHashMap::default(),
            variants: FxHashMap::default(),
            loose: BTreeMap::new(),
            classes: [OTHER; 256],
            walls: Vec::new(),
            drawn: Area::EMPTY,
        };
        let defaults: [(char, &Meaning); 3] = [
            ('#', &Meaning::Wall),
            ('.', &Meaning::Open),
            ('*', &Meaning::Open),
        ];
        let legends = self
            .legends()
            .filter_map(|(text, meaning)| Some((lone_character(text)?, meaning)));
        for (mark, meaning) in defaults.into_iter().chain(legends) {
            match key.ascii.get_mut(mark as usize) {
                Some(entry) => *entry = Some(meaning),
                None => drop(key.others.insert(mark, meaning)),
            }
        }
        // Where pieces stand already, each wall must be checked against them.
        let wall = if self.state.current.board.piece_count() == 0 {
            WALL
        } else {
            OTHER
        };
        for (class, meaning) in key.classes.iter_mut().zip(key.ascii) {
            *class = match meaning {
                Some(Meaning::Open) => 0,
                Some(Meaning::Wall) => wall,
                Some(Meaning::Zone(_) | Meaning::Piece(_)) | None => OTHER,
            };
        }
        Ok(key)
    }

    /// The characters for a generated map, each with the size of the block that it must come in.
    pub fn marks_to_draw(&mut self, key: &MapKey) -> Flow<Vec<(char, Cell)>> {
        let marks = key.marks_to_draw(&self.state.legends);
        let sized = marks.into_iter().map(|mark| {
            let Some(Meaning::Piece(stance)) = key.meaning(mark) else {
                return Ok((mark, [1; 3]));
            };
            let facing = self.facing(&stance.facing)?;
            Ok((mark, self.turned_size(self.kind(stance.kind), facing)?))
        });
        sized.collect()
    }

    pub fn map(&mut self, map: &Map, span: Span) -> Flow {
        let mut key = self.key()?;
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
        let (placed, size) = self.lay_out(&rows, &key, span)?;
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
                &mut key,
            )?;
        }
        self.finish_map(key)
    }

    /// Builds the last walls, and places the pieces of several cells, each from a block of its
    /// character.
    pub fn finish_map(&mut self, mut key: MapKey) -> Flow {
        self.build_walls(&mut key)?;
        while let Some((corner, (mark, span, origin))) = key.loose.pop_first() {
            let variant = key.variants[&mark];
            let design = self.state.current.board.design_of(variant);
            let mut others = design.footprint(corner).cells().skip(1);
            if let Some(gap) = others.find(|cell| {
                key.loose
                    .remove(cell)
                    .is_none_or(|(other, ..)| other != mark)
            }) {
                let name = clip(self.kind_name(design.kind));
                let frame = &self.state.current.frame;
                let [rows, columns] = [(ROW, "row"), (COLUMN, "column")]
                    .map(|(axis, line)| plural(design.size[axis].into(), line));
                let lack = if frame.area().contains(gap) {
                    format!("lacks {}", frame.written(gap))
                } else {
                    "would leave the board".into()
                };
                return Err(Diagnostic::error(format!("this `{mark}` is left over"))
                    .label(span, format!("a block that starts here {lack}"))
                    .help(format!(
                        "each {name} is drawn as a block of {columns} and {rows}; blocks are \
                         taken in reading order"
                    ))
                    .into());
            }
            self.place(corner, variant, origin, span)?;
            self.charge(0)?;
        }
        Ok(())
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
                _ if key.draws_spaces() => {}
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
    pub fn draw_row(&mut self, row: MapRow, first: Cell, width: u32, key: &mut MapKey) -> Flow {
        if key.drawn.end != [first[LAYER] + 1, first[ROW], first[COLUMN] + width] {
            self.build_walls(key)?;
        }
        key.drawn = key.drawn.hull(Area::row(
            first[LAYER],
            first[ROW],
            first[COLUMN]..first[COLUMN] + width,
        ));
        // Each cell gets one byte, which is its character or else stands for it.
        let is_plain = row.text.len() == width as usize && key.is_plain(row.text);
        let filling = std::iter::repeat((row.text.len(), ' '));
        let marks: Vec<(usize, char)> = key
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
        for (start, bytes) in (0..).step_by(64).zip(bytes.chunks(64)) {
            let mut walls = 0;
            let mut others = 0u64;
            for class in bytes
                .iter()
                .rev()
                .map(|&byte| key.classes[usize::from(byte)])
            {
                walls = walls << 1 | u64::from(class & WALL);
                others = others << 1 | u64::from(class / OTHER);
            }
            key.walls.push(walls);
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
                    key,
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
        key: &mut MapKey,
    ) -> Flow {
        match key.meaning(mark) {
            Some(Meaning::Open) => {}
            Some(Meaning::Wall) => self.mark_cell(Marks::Walls, cell, true, span)?,
            Some(Meaning::Zone(zone)) => self.mark_cell(Marks::Zone(*zone), cell, true, span)?,
            Some(Meaning::Piece(stance)) => {
                let variant = key
                    .variants
                    .get(&mark)
                    .map_or_else(|| self.variant(stance, span), |&known| Ok(known))?;
                key.variants.insert(mark, variant);
                if self.state.current.board.design_of(variant).size == ONE_CELL {
                    self.place(cell, variant, origin, span)?;
                } else {
                    self.owed += LOOSE_CELL_WORK;
                    key.loose.insert(cell, (mark, span, origin));
                }
            }
            None => return Err(no_legend(mark, key, span).into()),
        }
        self.charge(0)
    }

    fn build_walls(&mut self, key: &mut MapKey) -> Flow {
        let area = std::mem::take(&mut key.drawn);
        let words = std::mem::take(&mut key.walls);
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

fn no_legend(mark: char, key: &MapKey, span: Span) -> Diagnostic {
    let shown = if mark.escape_debug().len() == 1 || mark.is_ascii_graphic() {
        format!("`{mark}`")
    } else {
        format!("the character U+{:04X}", mark as u32)
    };
    let other_case = mark
        .to_lowercase()
        .chain(mark.to_uppercase())
        .find(|&other| key.meaning(other).is_some());
    let help = match other_case {
        Some(other) => format!("legends mind letter case: did you mean `{other}`?"),
        None if mark.is_whitespace() || mark.is_control() => {
            "it cannot be seen: put a plain space in its place, or take it out".into()
        }
        None => {
            let known: Vec<String> = key
                .marks()
                .iter()
                .take(40)
                .map(|mark| format!("`{mark}`"))
                .collect();
            let known = known.join(" ");
            let escape = if matches!(mark, '"' | '\\') { "\\" } else { "" };
            format!(
                "give it one above, such as `legend \"{escape}{mark}\" wall`; so far these have \
                 one: {known}"
            )
        }
    };
    Diagnostic::error(format!("{shown} has no meaning in this map"))
        .label(span, "no legend for this")
        .help(help)
}
