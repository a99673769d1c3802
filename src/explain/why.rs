//! Explains a cell: which pieces reach it, or why the nearest do not.

use std::fmt::Write;
use std::path::Path;

use rustc_hash::FxHashMap;

use crate::diagnostic::{SourceId, Sources, Span, clip, listed, plural};
use crate::grid::geometry::{FACES, walk};
use crate::grid::{Board, Budget, Budgeted, Cell, Figure, KindId, Piece, Shortfall, Task};
use crate::lower::program::Program;
use crate::syntax::words::COMPASS;
use crate::view::{Frame, ShownFacings};

/// How many pieces are named for a cell that none reaches.
const NEAREST: usize = 3;
/// How many cells are searched to tell whether there is any way between two cells.
const MOST_SEARCHED: usize = 100_000;

/// Puts the cells and pieces of one board into words.
pub struct Explainer<'a> {
    pub board: &'a mut Board,
    pub frame: &'a Frame,
    pub facings: &'a ShownFacings,
    pub program: &'a Program,
    pub sources: &'a Sources,
    pub budget: &'a Budget<'a>,
}

impl Explainer<'_> {
    fn kind_name(&self, kind: KindId) -> &str {
        &self.program.kinds[kind as usize].name
    }

    /// Such as `Guard at 1,0`.
    fn piece_name(&self, piece: &Piece) -> String {
        format!("{} at {}", clip(self.kind_name(self.board.design(piece).kind)), self.frame.written(piece.cell))
    }

    /// Such as `Guard at 1,0 facing east, placed on line 4`.
    fn piece_story(&self, piece: &Piece, asked_at: Span) -> String {
        let mut story = self.piece_name(piece);
        if let Some(facing) = self.facings.of(piece, self.board) {
            story.extend([" facing ", COMPASS[facing.eighths()]]);
        }
        let placed = self.program.origins[piece.origin as usize];
        let _ = write!(story, ", placed on line {}", self.sources.place(placed).line);
        if placed.source != asked_at.source {
            // Named from the scene's own folder, so that an `expect output` holds wherever the scene is run from.
            let [scene, file] = [SourceId::default(), placed.source].map(|id| Path::new(&self.sources.get(id).name));
            let file = scene.parent().and_then(|folder| file.strip_prefix(folder).ok()).unwrap_or(file);
            let _ = write!(story, " of {}", file.display());
        }
        story
    }

    /// Such as `2,2 holds Sunflower and is covered`, without saying by what.
    fn summary(&mut self, cell: Cell, is_covered: bool) -> Budgeted<String> {
        let (board, written) = (&mut self.board, self.frame.written(cell));
        let holds = board.occupant(cell, self.budget)?.map(|piece| board.design(&piece).kind);
        let holds = holds.map(|kind| format!(" holds {} and", clip(self.kind_name(kind)))).unwrap_or_default();
        Ok(format!("{written}{holds} is {}", if is_covered { "covered" } else { "uncovered" }))
    }

    fn level_phrase(&mut self, cell: Cell) -> Budgeted<String> {
        Ok(match self.board.level(cell, self.budget)? {
            0 => String::new(),
            level => format!(", at level {level}"),
        })
    }

    /// A cell's state in one line.
    pub fn describe(&mut self, cell: Cell) -> Budgeted<String> {
        if self.board.is_wall(cell) {
            return Ok(format!("{} is a wall", self.frame.written(cell)));
        }
        let pieces = self.board.reaching(cell, self.budget)?;
        let mut names: Vec<String> = pieces.iter().take(2).map(|piece| self.piece_name(piece)).collect();
        names.extend((pieces.len() > 2).then(|| format!("{} more", pieces.len() - 2)));
        let by = if pieces.is_empty() { String::new() } else { format!(" by {}", listed(&names, "and")) };
        Ok(self.summary(cell, !pieces.is_empty())? + &by + &self.level_phrase(cell)?)
    }

    /// Writes the answer of the `why` statement at `span`.
    pub fn why(&mut self, cell: Cell, span: Span, text: &mut String) -> Budgeted<()> {
        if self.board.is_wall(cell) {
            *text = self.describe(cell)? + ", and a wall is never covered";
            return Ok(());
        }
        let pieces = self.board.reaching(cell, self.budget)?;
        *text = self.summary(cell, !pieces.is_empty())?;
        if pieces.is_empty() {
            self.write_nearest(cell, span, text)
        } else {
            self.write_reaching(&pieces, cell, span, text)
        }
    }

    fn write_reaching(&mut self, pieces: &[Piece], cell: Cell, span: Span, text: &mut String) -> Budgeted<()> {
        let _ = write!(text, " by {}{}:", plural(pieces.len() as u64, "piece"), self.level_phrase(cell)?);
        for piece in pieces {
            self.budget.spend(1500, Task::Statements)?;
            let _ = write!(text, "\n  {}", self.piece_story(piece, span));
            if let level @ 1.. = self.board.level_from(std::iter::once(piece), cell, self.budget)? {
                let _ = write!(text, ", gives it level {level}");
            }
        }
        Ok(())
    }

    fn write_nearest(&mut self, cell: Cell, span: Span, text: &mut String) -> Budgeted<()> {
        let nearest = self.board.nearest(cell, NEAREST, self.budget)?;
        text.push_str(match nearest.len() {
            0 => ": there is no piece on the board",
            1 => ". The nearest piece:",
            _ => ". The nearest pieces:",
        });
        for piece in &nearest {
            let _ = write!(text, "\n  {}: {}", self.piece_story(piece, span), self.reason_for_miss(piece, cell)?);
        }
        Ok(())
    }

    /// Why a piece does not reach a cell.
    fn reason_for_miss(&mut self, piece: &Piece, cell: Cell) -> Budgeted<String> {
        let board = &mut self.board;
        Ok(match board.shortfall(piece, cell, self.budget)? {
            Some(Shortfall::StoppedAt(blocker)) => match board.occupant(blocker, self.budget)? {
                Some(solid) => format!("its ray is stopped by {}", self.piece_name(&solid)),
                None => format!("its ray is stopped by the wall at {}", self.frame.written(blocker)),
            },
            Some(Shortfall::EndsAfter(steps)) => format!("its ray ends after {}", plural(steps.into(), "step")),
            None => {
                let shape = &board.design(piece).shape;
                let spreads = shape.any(&mut |figure| matches!(figure, Figure::Spread { .. }));
                let is_shifted = shape.origins().iter().any(|origin| origin.low != [0; 3]);
                match board.would_reach_unhindered(piece, cell, self.budget)? {
                    true if spreads && board.is_blocked(cell) => "it does not spread into a solid piece".into(),
                    true if spreads && !is_shifted && are_cut_off(board, [piece.cell, cell], self.budget)? => {
                        "walls or solid pieces leave no way at all".into()
                    }
                    true if spreads => "walls or solid pieces leave no way that is short enough".into(),
                    true => "a wall or a solid piece is in the way".into(),
                    false if *shape == crate::grid::Shape::NOTHING => "it reaches nothing".into(),
                    false if board.footprint(piece).contains(cell) => "its shape leaves out its own cell".into(),
                    false if spreads => {
                        format!("{} away, it is too far", plural(board.footprint(piece).distance(cell), "step"))
                    }
                    false => "the cell is outside its shape".into(),
                }
            }
        })
    }
}

/// Whether it is certain that no way leads from one cell to the other. The search goes on from whichever end has the
/// fewer cells on its rim, so a small closed room is found at once, even on a vast board.
fn are_cut_off(board: &Board, ends: [Cell; 2], budget: &Budget) -> Budgeted<bool> {
    let mut found_from: FxHashMap<Cell, usize> = ends.into_iter().zip(0..).collect();
    let mut rims = ends.map(|end| vec![end]);
    while rims.iter().all(|rim| !rim.is_empty()) {
        if found_from.len() > MOST_SEARCHED {
            return Ok(false);
        }
        let side = usize::from(rims[1].len() < rims[0].len());
        budget.spend(6 * (20 + board.lookup_work()) * rims[side].len() as u64, Task::Spreading)?;
        for cell in std::mem::take(&mut rims[side]) {
            for next in
                FACES.into_iter().filter(|&face| board.area().room(cell, face) > 0).map(|face| walk(cell, face, 1))
            {
                match found_from.get(&next) {
                    Some(&other) if other != side => return Ok(false),
                    None if !board.is_blocked(next) => {
                        found_from.insert(next, side);
                        rims[side].push(next);
                    }
                    Some(_) | None => {}
                }
            }
        }
    }
    Ok(true)
}
