//! Explains a cell: which pieces reach it, or why the nearest do not.

use std::fmt::Write;
use std::path::Path;

use super::{Answer, Flow, Machine};
use crate::diagnostic::{SourceId, Span, clip, listed, plural};
use crate::grid::{Area, Cell, Facing, Figure, Piece, Shortfall};
use crate::lower::program;
use crate::syntax::words::COMPASS;

const NEAREST: usize = 3;

impl Machine<'_> {
    /// Such as `Guard at 1,0`.
    fn piece_name(&self, piece: &Piece) -> String {
        format!(
            "{} at {}",
            clip(self.kind_name(self.stage.board.design(piece).kind)),
            self.stage.frame.written(piece.cell)
        )
    }

    /// Such as `Guard at 1,0 facing east, placed on line 4`.
    fn piece_story(&self, piece: &Piece, asked_at: Span) -> String {
        let design = self.stage.board.design(piece);
        let has_a_front = design.shape.any(&mut |figure| matches!(figure, Figure::Cone(_) | Figure::Pattern(_)))
            || design.shape.rays().len() == 1;
        let mut story = self.piece_name(piece);
        if has_a_front || design.facing != Facing::EAST {
            let _ = write!(story, " facing {}", COMPASS[design.facing.eighths()]);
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
    fn summary(&mut self, cell: Cell, is_covered: bool) -> Flow<String> {
        let (board, written) = (&mut self.stage.board, self.stage.frame.written(cell));
        let holds = board.occupant(cell, self.budget)?.map(|piece| board.design(&piece).kind);
        let holds = holds.map(|kind| format!(" holds {} and", clip(self.kind_name(kind)))).unwrap_or_default();
        Ok(format!("{written}{holds} is {}", if is_covered { "covered" } else { "uncovered" }))
    }

    fn level_phrase(&mut self, cell: Cell) -> Flow<String> {
        Ok(match self.stage.board.level(cell, self.budget)? {
            0 => String::new(),
            level => format!(", at level {level}"),
        })
    }

    /// A cell's state in one line.
    pub(super) fn describe(&mut self, cell: Cell) -> Flow<String> {
        if self.stage.board.is_wall(cell) {
            return Ok(format!("{} is a wall", self.stage.frame.written(cell)));
        }
        let pieces = self.stage.board.reaching(cell, self.budget)?;
        let mut names: Vec<String> = pieces.iter().take(2).map(|piece| self.piece_name(piece)).collect();
        names.extend((pieces.len() > 2).then(|| format!("{} more", pieces.len() - 2)));
        let by = if pieces.is_empty() { String::new() } else { format!(" by {}", listed(&names, "and")) };
        Ok(self.summary(cell, !pieces.is_empty())? + &by + &self.level_phrase(cell)?)
    }

    pub(super) fn why(&mut self, cell: &program::Cell, span: Span) -> Flow {
        let cell = self.cell(cell)?;
        let answer = Answer { cell: Some(self.stage.frame.written(cell)), ..Answer::new(span, "why") };
        self.charge(2000)?;
        self.answer(answer, |this, text| {
            if this.stage.board.is_wall(cell) {
                *text = this.describe(cell)? + ", and a wall is never covered";
                return Ok(());
            }
            let pieces = this.stage.board.reaching(cell, this.budget)?;
            *text = this.summary(cell, !pieces.is_empty())?;
            if pieces.is_empty() {
                this.write_nearest(cell, span, text)
            } else {
                this.write_reaching(&pieces, cell, span, text)
            }
        })
    }

    fn write_reaching(&mut self, pieces: &[Piece], cell: Cell, span: Span, text: &mut String) -> Flow {
        let _ = write!(text, " by {}{}:", plural(pieces.len() as u64, "piece"), self.level_phrase(cell)?);
        for piece in pieces {
            self.charge(1500)?;
            let _ = write!(text, "\n  {}", self.piece_story(piece, span));
            if let level @ 1.. = self.stage.board.level_from(std::iter::once(piece), cell, self.budget)? {
                let _ = write!(text, ", gives it level {level}");
            }
        }
        Ok(())
    }

    fn write_nearest(&mut self, cell: Cell, span: Span, text: &mut String) -> Flow {
        self.charge(10 * self.stage.board.piece_count() as u64)?;
        let distance =
            |piece: &Piece| (0..3).map(|axis| u128::from(piece.cell[axis].abs_diff(cell[axis])).pow(2)).sum::<u128>();
        let mut nearest: Vec<Piece> = Vec::new();
        for piece in self.stage.board.pieces() {
            let rank = nearest.iter().take_while(|other| distance(other) <= distance(piece)).count();
            if rank < NEAREST {
                nearest.insert(rank, *piece);
                nearest.truncate(NEAREST);
            }
        }
        text.push_str(match nearest.len() {
            0 => ": there is no piece on the board",
            1 => ". The nearest piece:",
            _ => ". The nearest pieces:",
        });
        for piece in &nearest {
            let _ = write!(text, "\n  {}: {}", self.piece_story(piece, span), self.excuse(piece, cell)?);
        }
        Ok(())
    }

    /// Why a piece does not reach a cell.
    fn excuse(&mut self, piece: &Piece, cell: Cell) -> Flow<String> {
        let board = &mut self.stage.board;
        Ok(match board.shortfall(piece, cell, self.budget)? {
            Some(Shortfall::StoppedAt(blocker)) => match board.occupant(blocker, self.budget)? {
                Some(solid) => format!("its ray is stopped by {}", self.piece_name(&solid)),
                None => format!("its ray is stopped by the wall at {}", self.stage.frame.written(blocker)),
            },
            Some(Shortfall::EndsAfter(steps)) => format!("its ray ends after {}", plural(steps.into(), "step")),
            None => {
                let shape = &board.design(piece).shape;
                let spreads = shape.any(&mut |figure| matches!(figure, Figure::Spread { .. }));
                match board.would_reach_unhindered(piece, cell, self.budget)? {
                    true if spreads && board.is_blocked(cell) => "it does not spread into a solid piece".into(),
                    true if spreads => "walls or solid pieces leave no way that is short enough".into(),
                    true => "a wall or a solid piece is in the way".into(),
                    false if *shape == crate::grid::Shape::NOTHING => "it reaches nothing".into(),
                    false if piece.cell == cell => "its shape leaves out its own cell".into(),
                    false if spreads => {
                        format!("{} away, it is too far", plural(Area::cell(cell).distance(piece.cell), "step"))
                    }
                    false => "the cell is outside its shape".into(),
                }
            }
        })
    }
}
