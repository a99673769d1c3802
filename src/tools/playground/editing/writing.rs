//! Drafts the text for the steps of a stroke.

use std::collections::{BTreeMap, BTreeSet};

use super::drawn_maps::DrawnMaps;
use super::script::{CellList, Insertion, Script, Splice};
use super::steps::{NewPiece, Step};
use crate::engine::grid::geometry::{COLUMN, ROW};
use crate::engine::grid::{Area, Cell, Facing};
use crate::lang::diagnostic::SourceId;
use crate::lang::eval::Drawn;
use crate::lang::lower::program::{Program, ZoneId};
use crate::lang::view::{PieceView, facing_words};

/// The characters for a new legend of a piece that faces north, east, south or west.
const ARROWS: [char; 4] = ['^', '>', 'v', '<'];

pub struct Writer<'a> {
    pub program: &'a Program,
    pub script: &'a Script<'a>,
    pub maps: &'a DrawnMaps<'a>,
}

#[derive(Default)]
struct Draft {
    lists: Vec<CellList>,
    /// The cells that leave each of `lists`, by its position.
    unlisted: BTreeMap<usize, BTreeSet<Cell>>,
    redrawn: BTreeMap<Cell, char>,
    /// The character of each new legend, by the start of its map and the words of its meaning.
    legends: BTreeMap<(usize, String), char>,
    statements: Vec<NewStatement>,
}

/// A statement with its cells between `head` and `tail`.
struct NewStatement {
    head: String,
    cells: Vec<Cell>,
    tail: String,
}

impl Writer<'_> {
    /// Tries to write in place each step that `in_place` flags, and clears the flag of any that
    /// cannot be. The other steps become statements at `insertion`.
    pub fn draft(&self, steps: &[Step], in_place: &mut [bool], insertion: &Insertion) -> String {
        let mut draft = Draft {
            lists: self.script.cell_lists(),
            ..Draft::default()
        };
        for (step, is_in_place) in steps.iter().zip(in_place) {
            *is_in_place = *is_in_place && self.write_in_place(step, &mut draft);
            if !*is_in_place {
                self.add_statement(step, &mut draft);
            }
        }
        self.finish(&draft, insertion)
    }

    fn zone_name(&self, zone: ZoneId) -> &str {
        &self.program.zones[zone as usize].name
    }

    /// What follows the kind in a legend, or the cells in a `place`.
    fn stance(piece: &NewPiece) -> String {
        let mut words = String::new();
        if piece.facing != Facing::EAST {
            words = format!(" facing {}", facing_words(piece.facing));
        }
        if !piece.reaching.is_empty() {
            words = format!("{words} {}", piece.reaching);
        }
        words
    }

    fn write_in_place(&self, step: &Step, draft: &mut Draft) -> bool {
        let is_about = |word: &'static str, zone: ZoneId| {
            move |list: &CellList| {
                let name = list.tail.split_whitespace().last().unwrap_or_default();
                list.first_word == word && name.eq_ignore_ascii_case(self.zone_name(zone))
            }
        };
        match *step {
            Step::Remove(piece) => self.remove(piece, draft),
            Step::Open(cell) => {
                let is_unlisted = draft.unlist(cell, |list| list.first_word == "wall");
                self.blank(cell, Drawn::Wall, draft) || is_unlisted
            }
            Step::Unmark(zone, cell) => {
                let is_unlisted = draft.unlist(cell, is_about("mark", zone));
                self.blank(cell, Drawn::Zone(zone), draft) || is_unlisted
            }
            Step::Wall(cell) => {
                let is_unlisted = draft.unlist(cell, |list| list.first_word == "open");
                let character = self.maps.character_for(Drawn::Wall);
                self.draw(Area::cell(cell), character, "wall", "#", draft) || is_unlisted
            }
            Step::Mark(zone, cell) => {
                let is_unlisted = draft.unlist(cell, is_about("unmark", zone));
                let character = self.maps.character_for(Drawn::Zone(zone));
                let name = self.zone_name(zone);
                self.draw(
                    Area::cell(cell),
                    character,
                    &format!("zone {name}"),
                    name,
                    draft,
                ) || is_unlisted
            }
            Step::Place(ref piece) => self.place(piece, draft),
            Step::Draw(character, area) => {
                let is_mapped = area.cells().all(|cell| self.maps.spot(cell).is_some());
                if is_mapped {
                    draft
                        .redrawn
                        .extend(area.cells().map(|cell| (cell, character)));
                }
                is_mapped
            }
        }
    }

    fn remove(&self, piece: PieceView, draft: &mut Draft) -> bool {
        let origin = self.program.origins[piece.origin as usize];
        if origin.source != SourceId::default() {
            return false;
        }
        let corner = piece.footprint.low;
        let spot = self.maps.spot(corner);
        if spot.is_some_and(|spot| origin.range().contains(&spot.bytes.start))
            && let Some(open) = self.maps.character_for(Drawn::Open)
        {
            draft
                .redrawn
                .extend(piece.footprint.cells().map(|cell| (cell, open)));
            return true;
        }
        draft.unlist(corner, |list| list.bytes.contains(&origin.range().start))
    }

    fn place(&self, piece: &NewPiece, draft: &mut Draft) -> bool {
        let name = &self.program.kinds[piece.kind as usize].name;
        let character = if piece.reaching.is_empty() {
            self.maps
                .character_for(Drawn::piece(piece.kind, piece.facing))
        } else {
            None
        };
        let mut suggestions = name.clone();
        if piece.facing != Facing::EAST && piece.facing.is_compass() && !piece.facing.is_diagonal()
        {
            suggestions.insert(0, ARROWS[piece.facing.eighths() / 2]);
        }
        let meaning = format!("{name}{}", Self::stance(piece));
        self.draw(piece.footprint, character, &meaning, &suggestions, draft)
    }

    /// What the draft's map draws on a cell.
    fn drawn(&self, cell: Cell, draft: &Draft) -> Option<Drawn> {
        let character = self.maps.spot(cell)?.character;
        self.maps
            .meaning(*draft.redrawn.get(&cell).unwrap_or(&character))
    }

    /// Makes a cell's character an open one, if it draws `unwanted`.
    fn blank(&self, cell: Cell, unwanted: Drawn, draft: &mut Draft) -> bool {
        if self.drawn(cell, draft) != Some(unwanted) {
            return false;
        }
        let open = self.maps.character_for(Drawn::Open);
        draft.redrawn.extend(open.map(|open| (cell, open)));
        open.is_some()
    }

    /// Draws on cells that are all open in a map. Without a `character`, a new legend gives
    /// `meaning` to the first free one of `suggestions`, or of the alphabet.
    fn draw(
        &self,
        area: Area,
        character: Option<char>,
        meaning: &str,
        suggestions: &str,
        draft: &mut Draft,
    ) -> bool {
        let is_open = area
            .cells()
            .all(|cell| self.drawn(cell, draft) == Some(Drawn::Open));
        let (true, Some(spot)) = (is_open, self.maps.spot(area.low)) else {
            return false;
        };
        let legend = (spot.map_start, meaning.to_owned());
        let known = character.or_else(|| draft.legends.get(&legend).copied());
        let is_free = |character: &char| {
            self.maps.meaning(*character).is_none()
                && !draft.legends.values().any(|new| new == character)
        };
        let choices = suggestions.chars().chain('A'..='Z').chain('a'..='z');
        let Some(character) = known.or_else(|| choices.filter(|&one| one != '-').find(is_free))
        else {
            return false;
        };
        if known.is_none() {
            draft.legends.insert(legend, character);
        }
        draft
            .redrawn
            .extend(area.cells().map(|cell| (cell, character)));
        true
    }

    fn add_statement(&self, step: &Step, draft: &mut Draft) {
        let as_zone = |zone| format!(" as {}", self.zone_name(zone));
        match *step {
            Step::Remove(piece) => draft.add("remove", piece.footprint.low, ""),
            Step::Open(cell) => draft.add("open", cell, ""),
            Step::Wall(cell) => draft.add("wall", cell, ""),
            Step::Unmark(zone, cell) => draft.add("unmark", cell, &as_zone(zone)),
            Step::Mark(zone, cell) => draft.add("mark", cell, &as_zone(zone)),
            Step::Place(ref piece) => {
                let head = format!("place {} at", self.program.kinds[piece.kind as usize].name);
                draft.add(&head, piece.footprint.low, &Self::stance(piece));
            }
            Step::Draw(character, area) => {
                let row = character.to_string().repeat(area.length(COLUMN) as usize);
                let rows = format!("  {row}\n").repeat(area.length(ROW) as usize);
                // A `map` takes only one cell, so it joins no other statement.
                draft.statements.push(NewStatement {
                    head: format!("map \"\"\"\n{rows}\"\"\" at"),
                    cells: vec![area.low],
                    tail: String::new(),
                });
            }
        }
    }

    fn finish(&self, draft: &Draft, insertion: &Insertion) -> String {
        let mut splices = Vec::new();
        for (&cell, character) in &draft.redrawn {
            splices.extend(self.maps.spot(cell).map(|spot| Splice {
                bytes: spot.bytes,
                text: character.to_string(),
            }));
        }
        for ((map_start, meaning), character) in &draft.legends {
            let legend = format!("legend \"{character}\" {meaning}");
            splices.push(self.script.prepending(*map_start, &legend));
        }
        for (&at, gone) in &draft.unlisted {
            splices.push(self.without_cells(&draft.lists[at], gone));
        }
        let written = |statement: &NewStatement| {
            let cells = statement.cells.iter();
            let cells: String = cells
                .map(|&cell| format!(" {}", self.script.frame.written(cell)))
                .collect();
            format!("{}{cells}{}", statement.head, statement.tail)
        };
        let statements: Vec<String> = draft.statements.iter().map(written).collect();
        splices.push(insertion.of(&statements));
        self.script.spliced(splices)
    }

    fn without_cells(&self, list: &CellList, gone: &BTreeSet<Cell>) -> Splice {
        let kept = list.cells.iter().filter(|(cell, _)| !gone.contains(cell));
        let kept: Vec<&str> = kept
            .map(|(_, bytes)| &self.script.text[bytes.clone()])
            .collect();
        match (list.cells.first(), list.cells.last()) {
            (Some((_, first)), Some((_, last))) if !kept.is_empty() => Splice {
                bytes: first.start..last.end,
                text: kept.join(" "),
            },
            _ => self.script.deleting(list.bytes.clone()),
        }
    }
}

impl Draft {
    /// Takes a cell out of each wanted list, and returns whether any of them had it.
    fn unlist(&mut self, cell: Cell, is_wanted: impl Fn(&CellList) -> bool) -> bool {
        let mut is_found = false;
        for (at, list) in self.lists.iter().enumerate() {
            if is_wanted(list) && list.cells.iter().any(|(own, _)| *own == cell) {
                self.unlisted.entry(at).or_default().insert(cell);
                is_found = true;
            }
        }
        is_found
    }

    fn add(&mut self, head: &str, cell: Cell, tail: &str) {
        let mut statements = self.statements.iter_mut();
        match statements.find(|statement| statement.head == head && statement.tail == tail) {
            Some(statement) if statement.cells.contains(&cell) => {}
            Some(statement) => statement.cells.push(cell),
            None => self.statements.push(NewStatement {
                head: head.into(),
                cells: vec![cell],
                tail: tail.into(),
            }),
        }
    }
}
