//! What a stroke is to do to each of its cells, and whether a board shows that done.

use std::collections::BTreeSet;

use super::drawn_maps::DrawnMaps;
use super::script::Script;
use crate::engine::grid::{Area, Cell, Facing};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::eval::{Drawn, Flow, Inspector};
use crate::lang::lower::program::{KindId, Origin, View, ZoneId};
use crate::lang::view::PieceView;
use crate::tools::draw::search_origins;
use crate::tools::playground::palette;
use crate::tools::playground::protocol::Tool;

pub enum Step {
    Remove(PieceView),
    Open(Cell),
    Unmark(ZoneId, Cell),
    Wall(Cell),
    Mark(ZoneId, Cell),
    Place(NewPiece),
    /// Draws a legend's character on each of these cells.
    Draw(char, Area),
}

pub struct NewPiece {
    pub kind: KindId,
    pub facing: Facing,
    pub footprint: Area,
    /// The piece's `reaching` clause with its shape, or an empty string.
    pub reaching: String,
}

#[derive(Default)]
pub struct Planned {
    pub steps: Vec<Step>,
    /// Why the first cell that was passed over could not be changed.
    pub remark: Option<String>,
}

/// What a cell holds. A piece that a search has found is kept apart, since the search runs again.
struct Contents {
    is_wall: bool,
    pieces: Vec<PieceView>,
    has_found_piece: bool,
}

fn contents(inspector: &mut Inspector, searches: &BTreeSet<Origin>, cell: Cell) -> Flow<Contents> {
    let view = inspector.view(View::Board, Area::cell(cell))?;
    let is_found = |piece: &PieceView| searches.contains(&piece.origin);
    Ok(Contents {
        is_wall: view.walls.contains(cell),
        has_found_piece: view.pieces.iter().any(is_found),
        pieces: view
            .pieces
            .into_iter()
            .filter(|piece| !is_found(piece))
            .collect(),
    })
}

fn is_marked(inspector: &mut Inspector, zone: ZoneId, cell: Cell) -> Flow<bool> {
    Ok(inspector.marked_zone_in(Area::cell(cell), zone)?.is_some())
}

pub fn which_are_done(inspector: &mut Inspector, steps: &[Step]) -> Flow<Vec<bool>> {
    let searches = search_origins(inspector.program());
    let is_done = |step: &Step| -> Flow<bool> {
        let mut at = |cell| contents(inspector, &searches, cell);
        Ok(match *step {
            Step::Remove(old) => !at(old.footprint.low)?.pieces.iter().any(|piece| {
                (piece.kind, piece.footprint, piece.facing) == (old.kind, old.footprint, old.facing)
            }),
            Step::Place(ref new) => at(new.footprint.low)?.pieces.iter().any(|piece| {
                let is_turned_right = piece.facing.is_none_or(|facing| facing == new.facing);
                piece.kind == new.kind && piece.footprint == new.footprint && is_turned_right
            }),
            Step::Open(cell) => !at(cell)?.is_wall,
            Step::Wall(cell) => at(cell)?.is_wall,
            Step::Unmark(zone, cell) => !is_marked(inspector, zone, cell)?,
            Step::Mark(zone, cell) => is_marked(inspector, zone, cell)?,
            Step::Draw(..) => true,
        })
    };
    steps.iter().map(is_done).collect()
}

pub struct Planner<'a, 'i> {
    inspector: &'a mut Inspector<'i>,
    script: &'a Script<'a>,
    maps: &'a DrawnMaps<'a>,
    scenario: Option<Span>,
    searches: BTreeSet<Origin>,
    /// The cells that the stroke has dealt with, those of whole pieces included.
    done: BTreeSet<Cell>,
    planned: Planned,
}

fn id_of(named: Vec<(u32, &str)>, name: &str) -> Result<u32, Diagnostic> {
    let found = named.into_iter().find(|(_, own)| *own == name);
    let gone = || Diagnostic::error(format!("the scene no longer has `{name}`"));
    found.map(|(id, _)| id).ok_or_else(gone)
}

impl<'a, 'i> Planner<'a, 'i> {
    pub fn new(
        inspector: &'a mut Inspector<'i>,
        script: &'a Script<'a>,
        maps: &'a DrawnMaps<'a>,
        scenario: Option<Span>,
    ) -> Self {
        Self {
            searches: search_origins(inspector.program()),
            inspector,
            script,
            maps,
            scenario,
            done: BTreeSet::new(),
            planned: Planned::default(),
        }
    }

    pub fn plan(mut self, tool: &Tool, cells: &[Cell]) -> Flow<Planned> {
        let program = self.inspector.program();
        for &cell in cells {
            if self.done.contains(&cell) {
                continue;
            }
            match tool {
                Tool::Erase => self.erase(cell)?,
                Tool::Turn => self.turn(cell)?,
                Tool::Wall => self.wall(cell)?,
                Tool::Piece { kind, facing } => {
                    let kind = id_of(palette::kinds(program, self.scenario), kind)?;
                    if let Some(piece) =
                        self.new_piece(kind, Facing::new(facing % 8), cell, None)?
                    {
                        self.add(piece.footprint, Step::Place(piece));
                    }
                }
                Tool::Zone { name } => {
                    let zone = id_of(palette::marked_zones(program, self.scenario), name)?;
                    if !is_marked(self.inspector, zone, cell)? {
                        self.add(Area::cell(cell), Step::Mark(zone, cell));
                    }
                }
                Tool::Legend { character } => self.legend(*character, cell)?,
            }
        }
        Ok(self.planned)
    }

    fn add(&mut self, area: Area, step: Step) {
        self.done.extend(area.cells());
        self.planned.steps.push(step);
    }

    fn pass_over(&mut self, cell: Cell, reason: &str) {
        let remark = format!("{} {reason}", self.script.frame.written(cell));
        self.planned.remark.get_or_insert(remark);
    }

    fn contents(&mut self, cell: Cell) -> Flow<Contents> {
        contents(self.inspector, &self.searches, cell)
    }

    fn pass_over_piece(&mut self, cell: Cell, piece: PieceView) {
        let name = &self.inspector.program().kinds[piece.kind as usize].name;
        self.pass_over(cell, &format!("holds {name}; erase that first"));
    }

    fn pass_over_found(&mut self, cell: Cell) {
        let reason = "holds a piece that a search has found; write the layout into the text first";
        self.pass_over(cell, reason);
    }

    /// Takes away the topmost thing: the pieces, or else the wall, or else the zones.
    fn erase(&mut self, cell: Cell) -> Flow {
        let contents = self.contents(cell)?;
        if !contents.pieces.is_empty() {
            for piece in contents.pieces {
                self.add(piece.footprint, Step::Remove(piece));
            }
        } else if contents.has_found_piece {
            self.pass_over_found(cell);
        } else if contents.is_wall {
            self.add(Area::cell(cell), Step::Open(cell));
        } else if let Some(spot) = self.maps.spot(cell)
            && self.maps.meaning(spot.character) == Some(Drawn::Other)
            && let Some(open) = self.maps.character_for(Drawn::Open)
        {
            self.add(Area::cell(cell), Step::Draw(open, Area::cell(cell)));
        } else {
            for (zone, _) in palette::marked_zones(self.inspector.program(), self.scenario) {
                if is_marked(self.inspector, zone, cell)? {
                    self.add(Area::cell(cell), Step::Unmark(zone, cell));
                }
            }
        }
        Ok(())
    }

    fn wall(&mut self, cell: Cell) -> Flow {
        let contents = self.contents(cell)?;
        if let Some(&piece) = contents.pieces.last() {
            self.pass_over_piece(cell, piece);
        } else if !contents.is_wall {
            self.add(Area::cell(cell), Step::Wall(cell));
        }
        Ok(())
    }

    /// Returns `None` if the piece does not fit. `replaced` is a piece that makes way for it.
    fn new_piece(
        &mut self,
        kind: KindId,
        facing: Facing,
        corner: Cell,
        replaced: Option<PieceView>,
    ) -> Flow<Option<NewPiece>> {
        let kinds = &self.inspector.program().kinds;
        let footprint = Area::at(corner, self.inspector.turned_size(kind, facing)?);
        if footprint.meet(self.script.frame.area()) != footprint {
            let name = &kinds[kind as usize].name;
            self.pass_over(corner, &format!("is too near the edge for {name}"));
            return Ok(None);
        }
        let is_in_the_way = |other: &&PieceView| {
            let is_replaced = replaced.is_some_and(|old| old.footprint == other.footprint);
            let stacks = kinds[kind as usize].stacks && kinds[other.kind as usize].stacks;
            !is_replaced && (other.kind == kind || !stacks)
        };
        for cell in footprint.cells() {
            if self.done.contains(&cell) {
                return Ok(None);
            }
            let contents = self.contents(cell)?;
            if contents.is_wall {
                self.pass_over(cell, "is a wall; erase that first");
                return Ok(None);
            }
            if let Some(&other) = contents.pieces.iter().find(is_in_the_way) {
                self.pass_over_piece(cell, other);
                return Ok(None);
            }
        }
        Ok(Some(NewPiece {
            kind,
            facing,
            footprint,
            reaching: String::new(),
        }))
    }

    /// The `reaching` that a piece was placed with, if the editor's text tells.
    fn reaching(&self, piece: PieceView) -> Option<&'a str> {
        let origin = self.inspector.program().origins[piece.origin as usize];
        if let Some(reaching) = self.script.reaching_of_place(origin) {
            return Some(reaching);
        }
        let character = self.maps.spot(piece.footprint.low)?.character;
        match self.maps.meaning(character)? {
            Drawn::Piece {
                has_own_shape: true,
                ..
            } => self.script.reaching_of_legend(character),
            Drawn::Piece { .. } => Some(""),
            _ => None,
        }
    }

    /// Turns a piece a quarter clockwise.
    fn turn(&mut self, cell: Cell) -> Flow {
        let contents = self.contents(cell)?;
        let &[old] = &contents.pieces[..] else {
            match contents.pieces.len() {
                0 if contents.has_found_piece => self.pass_over_found(cell),
                0 => self.pass_over(cell, "holds no piece to turn"),
                _ => self.pass_over(cell, "holds several pieces; turn one in the text"),
            }
            return Ok(());
        };
        let Some(facing) = old.facing else {
            self.pass_over(
                cell,
                "holds a piece that is the same whichever way it faces",
            );
            return Ok(());
        };
        let Some(reaching) = self.reaching(old) else {
            self.pass_over(cell, "holds a piece from a file or a block; turn it there");
            return Ok(());
        };
        let corner = old.footprint.low;
        if let Some(mut new) = self.new_piece(old.kind, facing.turned(2), corner, Some(old))? {
            new.reaching = reaching.into();
            self.add(old.footprint, Step::Remove(old));
            self.add(new.footprint, Step::Place(new));
        }
        Ok(())
    }

    fn legend(&mut self, character: char, cell: Cell) -> Flow {
        let meaning = self.maps.meaning(character);
        let gone = || {
            Diagnostic::error(format!(
                "the scene no longer has a legend for `{character}`"
            ))
        };
        if let Drawn::Piece {
            kind,
            facing,
            has_own_shape,
        } = meaning.ok_or_else(gone)?
        {
            match self.new_piece(kind, facing, cell, None)? {
                Some(piece) if has_own_shape => {
                    self.add(piece.footprint, Step::Draw(character, piece.footprint))
                }
                Some(piece) => self.add(piece.footprint, Step::Place(piece)),
                None => {}
            }
            return Ok(());
        }
        let contents = self.contents(cell)?;
        if let Some(&piece) = contents.pieces.last() {
            self.pass_over_piece(cell, piece);
        } else if contents.is_wall && meaning != Some(Drawn::Wall) {
            self.pass_over(cell, "is a wall; erase that first");
        } else {
            self.add(Area::cell(cell), Step::Draw(character, Area::cell(cell)));
        }
        Ok(())
    }
}
