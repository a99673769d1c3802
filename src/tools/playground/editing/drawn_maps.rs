//! Finds the character in the editor's text that draws a cell of the board.

use std::collections::BTreeMap;
use std::iter::once;
use std::ops::Range;

use super::script::Script;
use crate::engine::grid::Cell;
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::lang::diagnostic::{SourceId, Span};
use crate::lang::eval::Drawn;
use crate::lang::lower::program::{Action, Map, Num, Program};
use crate::lang::view::{Coordinates, Frame};

pub struct DrawnMaps<'a> {
    text: &'a str,
    /// What each character means.
    characters: Vec<(char, Drawn)>,
    /// By their layer and row on the board, in the order drawn.
    rows: BTreeMap<[u32; 2], Vec<Row>>,
}

struct Row {
    first_column: u32,
    bytes: Range<usize>,
    map_start: usize,
}

/// One character of a map.
pub struct Spot {
    pub character: char,
    pub bytes: Range<usize>,
    /// Where its `map` statement starts.
    pub map_start: usize,
}

/// Returns `None` if the corner is not written as plain numbers.
fn corner(map: &Map, frame: &Frame) -> Option<Cell> {
    let Some(at) = map.at else {
        return Some([0; 3]);
    };
    let plain = |number: Num| match number {
        Num::Small(number) => Some(i64::from(number)),
        _ => None,
    };
    let third = match at.third {
        Some(number) => Some(plain(number)?),
        None => None,
    };
    frame.cell(Coordinates::new(plain(at.first)?, plain(at.second)?, third))
}

impl<'a> DrawnMaps<'a> {
    pub fn new(program: &Program, script: &Script<'a>, characters: Vec<(char, Drawn)>) -> Self {
        let mut maps = Self {
            text: script.text,
            characters,
            rows: BTreeMap::new(),
        };
        let outer = program.statements.iter();
        for statement in outer.flat_map(|outer| once(outer).chain(outer.action.inner())) {
            let Action::Map(map) = &statement.action else {
                continue;
            };
            let rows = &program.origins[map.rows.start as usize..map.rows.end as usize];
            let is_own = |span: &Span| span.source == SourceId::default();
            let start = statement.span.range().start;
            if let Some(corner) = corner(map, &script.frame)
                && is_own(&statement.span)
                && rows.iter().all(is_own)
                && script.has_map_at(start)
            {
                maps.add(rows, corner, start, script.frame.dimensions == 3);
            }
        }
        maps
    }

    fn add(&mut self, rows: &[Span], corner: Cell, map_start: usize, has_layers: bool) {
        let mut layer = corner[LAYER];
        let mut row = corner[ROW];
        for span in rows {
            let is_blank = self.cells(span.range()).next().is_none();
            if is_blank && has_layers {
                layer += 1;
                row = corner[ROW];
            } else if !is_blank || self.meaning(' ').is_some() {
                self.rows.entry([layer, row]).or_default().push(Row {
                    first_column: corner[COLUMN],
                    bytes: span.range(),
                    map_start,
                });
                row += 1;
            }
        }
    }

    /// The characters of a row that are cells, with their offsets in the row.
    fn cells(&self, bytes: Range<usize>) -> impl Iterator<Item = (usize, char)> + use<'a> {
        let skips_blanks = self.meaning(' ').is_none();
        let characters = self.text[bytes].char_indices();
        characters.filter(move |(_, mark)| !(skips_blanks && matches!(mark, ' ' | '\t')))
    }

    /// The character for a cell in the last map that has one.
    pub fn spot(&self, cell: Cell) -> Option<Spot> {
        let rows = self.rows.get(&[cell[LAYER], cell[ROW]])?;
        rows.iter().rev().find_map(|row| {
            let column = cell[COLUMN].checked_sub(row.first_column)?;
            let (offset, character) = self.cells(row.bytes.clone()).nth(column as usize)?;
            let start = row.bytes.start + offset;
            Some(Spot {
                character,
                bytes: start..start + character.len_utf8(),
                map_start: row.map_start,
            })
        })
    }

    pub fn meaning(&self, character: char) -> Option<Drawn> {
        let found = self.characters.iter().find(|(own, _)| *own == character);
        found.map(|&(_, drawn)| drawn)
    }

    /// A character that draws just this. One that the maps use already comes first.
    pub fn character_for(&self, wanted: Drawn) -> Option<char> {
        let is_used = |character: char| {
            let mut rows = self.rows.values().flatten();
            rows.any(|row| self.text[row.bytes.clone()].contains(character))
        };
        let fitting = self.characters.iter().filter(|(_, drawn)| *drawn == wanted);
        // A space would be lost at either end of a row.
        let visible = fitting
            .map(|&(character, _)| character)
            .filter(|one| !one.is_whitespace());
        visible.min_by_key(|&character| !is_used(character))
    }
}
