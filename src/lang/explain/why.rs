//! Explains a cell: which pieces reach it, or why the nearest do not.

use std::fmt::Write;
use std::path::Path;

use super::origins::CalledOrigins;
use crate::engine::grid::{
    Board, Budget, Budgeted, Cell, Design, KindId, Obstacle, Piece, Shape, Shortfall, Task,
};
use crate::lang::diagnostic::{SourceId, Sources, Span, clip, listed, plural};
use crate::lang::load::ShownPath;
use crate::lang::lower::program::Program;
use crate::lang::view::{Frame, ShownFacings, facing_words};

/// How many pieces are named for a cell that none reaches.
const MAX_NEAREST: usize = 3;
/// How many of the pieces that reach a cell its one-line description names.
const MAX_NAMED: usize = 2;
/// How many of the calls that placed a piece are named, besides the outermost.
const MAX_CALLS: usize = 3;
/// The work of writing one line about a piece.
const STORY_WORK: u64 = 1500;

/// Puts the cells and pieces of one board into words.
pub struct Explainer<'a> {
    pub board: &'a mut Board,
    pub frame: &'a Frame,
    pub facings: &'a ShownFacings,
    pub program: &'a Program,
    pub origins: &'a CalledOrigins,
    pub sources: &'a Sources,
    pub budget: &'a Budget<'a>,
}

impl Explainer<'_> {
    fn kind_name(&self, kind: KindId) -> &str {
        &self.program.kinds[kind as usize].name
    }

    /// Such as `Guard at 1,0`.
    fn piece_name(&self, piece: &Piece) -> String {
        format!(
            "{} at {}",
            clip(self.kind_name(self.board.design(piece).kind)),
            self.frame.written(piece.cell)
        )
    }

    /// Such as `Guard at 1,0 facing east, placed on line 4`.
    fn piece_story(&self, piece: &Piece, asked_at: Span) -> String {
        let mut story = self.piece_name(piece);
        if let Some(facing) = self.facings.of(piece, self.board) {
            story.extend([" facing ", &facing_words(facing)]);
        }
        let statement = self.origins.statement(self.program, piece.origin);
        let placed = self.program.origins[statement as usize];
        story.extend([", placed on ", &self.line_name(placed, asked_at)]);
        let calls = self.origins.calls(self.program, piece.origin);
        for (index, &call) in calls.iter().enumerate() {
            if index < MAX_CALLS || index + 1 == calls.len() {
                story.extend([", called from ", &self.line_name(call, asked_at)]);
            }
        }
        story
    }

    /// Such as `line 4`, or `line 4 of rooms.scene` if that is not the file that asks.
    fn line_name(&self, span: Span, asked_at: Span) -> String {
        let line = self.sources.place(span).line;
        if span.source == asked_at.source {
            return format!("line {line}");
        }
        // The path starts at the scene's folder, so that an `expect output` holds wherever
        // the scene is run from.
        let [scene, file] =
            [SourceId::default(), span.source].map(|id| Path::new(&self.sources.get(id).name));
        let file = scene
            .parent()
            .and_then(|folder| file.strip_prefix(folder).ok())
            .unwrap_or(file);
        format!("line {line} of {}", file.shown())
    }

    /// Such as `2,2 holds Sunflower and is covered`, without saying by what.
    fn summary(&mut self, cell: Cell, is_covered: bool) -> Budgeted<String> {
        let written = self.frame.written(cell);
        let state = if is_covered { "covered" } else { "uncovered" };
        Ok(match self.occupant_name(cell)? {
            Some(name) => format!("{written} holds {name} and is {state}"),
            None => format!("{written} is {state}"),
        })
    }

    /// The name of the kind that stands on a cell.
    fn occupant_name(&mut self, cell: Cell) -> Budgeted<Option<String>> {
        let occupant = self.board.occupant(cell, self.budget)?;
        Ok(occupant.map(|piece| clip(self.kind_name(self.board.design(&piece).kind)).into()))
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
        // Where nothing could cover a cell, the scene is not about cover.
        if pieces.is_empty() && self.nearest_with_reach(cell, 1)?.is_empty() {
            let written = self.frame.written(cell);
            return Ok(match self.occupant_name(cell)? {
                Some(name) => format!("{written} holds {name}"),
                None => format!("{written} is open"),
            });
        }
        let mut names: Vec<String> = pieces
            .iter()
            .take(MAX_NAMED)
            .map(|piece| self.piece_name(piece))
            .collect();
        if pieces.len() > MAX_NAMED {
            names.push(format!("{} more", pieces.len() - MAX_NAMED));
        }
        let by = if pieces.is_empty() {
            String::new()
        } else {
            format!(" by {}", listed(&names, "and"))
        };
        Ok(self.summary(cell, !pieces.is_empty())? + &by + &self.level_phrase(cell)?)
    }

    /// Writes the answer of the `why` statement at `span`.
    pub fn why(&mut self, cell: Cell, span: Span, text: &mut String) -> Budgeted<()> {
        self.write_coverage(cell, span, text)?;
        for (id, number) in self.board.fields().nonzero_at(cell) {
            self.budget.spend(STORY_WORK, Task::Printing)?;
            let name = clip(&self.program.fields[id as usize].name);
            let _ = write!(text, "\n  {name} is {number} here");
        }
        Ok(())
    }

    fn write_coverage(&mut self, cell: Cell, span: Span, text: &mut String) -> Budgeted<()> {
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

    fn write_reaching(
        &mut self,
        pieces: &[Piece],
        cell: Cell,
        span: Span,
        text: &mut String,
    ) -> Budgeted<()> {
        let _ = write!(
            text,
            " by {}{}:",
            plural(pieces.len() as u64, "piece"),
            self.level_phrase(cell)?
        );
        for piece in pieces {
            self.budget.spend(STORY_WORK, Task::Statements)?;
            let _ = write!(text, "\n  {}", self.piece_story(piece, span));
            if let level @ 1.. = self
                .board
                .level_from(std::iter::once(piece), cell, self.budget)?
            {
                let _ = write!(text, ", gives it level {level}");
            }
        }
        Ok(())
    }

    /// The pieces nearest to a cell, leaving out those whose shape is empty.
    fn nearest_with_reach(&mut self, cell: Cell, most: usize) -> Budgeted<Vec<Piece>> {
        let has_reach = |design: &Design| design.shape != Shape::NOTHING;
        self.board.nearest_where(cell, most, has_reach, self.budget)
    }

    fn write_nearest(&mut self, cell: Cell, span: Span, text: &mut String) -> Budgeted<()> {
        let nearest = self.nearest_with_reach(cell, MAX_NEAREST)?;
        text.push_str(match nearest.len() {
            0 if self.board.piece_count() == 0 => ": there is no piece on the board",
            0 => ": no piece on the board reaches anything",
            1 => ". The nearest piece:",
            _ => ". The nearest pieces:",
        });
        for piece in &nearest {
            let _ = write!(
                text,
                "\n  {}: {}",
                self.piece_story(piece, span),
                self.reason_for_miss(piece, cell)?
            );
        }
        Ok(())
    }

    /// Why a piece does not reach a cell.
    fn reason_for_miss(&mut self, piece: &Piece, cell: Cell) -> Budgeted<String> {
        match self.board.shortfall(piece, cell, self.budget)? {
            Some(Shortfall::StoppedAt(blocker)) => {
                return Ok(format!(
                    "its ray is stopped by {}",
                    self.blocker_name(blocker)?
                ));
            }
            Some(Shortfall::EndsAfter(steps)) => {
                return Ok(format!(
                    "its ray ends after {}",
                    plural(steps.into(), "step")
                ));
            }
            None => {}
        }
        let spreads = self.board.design(piece).shape.spread().is_some();
        let footprint = self.board.footprint(piece);
        let is_hindered = self
            .board
            .would_reach_unhindered(piece, cell, self.budget)?;
        Ok(if is_hindered && spreads {
            self.obstacle_words(self.board.obstacle(piece, cell, self.budget)?)
        } else if is_hindered {
            match self.board.blocker_of_sight(piece, cell, self.budget)? {
                Some(blocker) => format!("{} is in the way", self.blocker_name(blocker)?),
                None => "a wall or a solid piece is in the way".into(),
            }
        } else if footprint.contains(cell) {
            "its shape leaves out its own cell".into()
        } else if spreads {
            format!(
                "{} away, it is too far",
                plural(footprint.distance(cell), "step")
            )
        } else {
            "the cell is outside its shape".into()
        })
    }

    /// Such as `the wall at 1,3` or `Crate at 1,3`.
    fn blocker_name(&mut self, blocker: Cell) -> Budgeted<String> {
        Ok(match self.board.occupant(blocker, self.budget)? {
            Some(solid) => self.piece_name(&solid),
            None => format!("the wall at {}", self.frame.written(blocker)),
        })
    }

    fn obstacle_words(&self, obstacle: Obstacle) -> String {
        match obstacle {
            Obstacle::Solid => "it does not spread into a solid piece".into(),
            Obstacle::Faces(step) => {
                let [from, to] = step.map(|cell| self.frame.written(cell));
                format!(
                    "its light cannot pass from {from} to {to}, \
                     where the blocks' faces leave no gap"
                )
            }
            Obstacle::NoWay => "walls or solid pieces leave no way at all".into(),
            Obstacle::LongWay => "walls or solid pieces leave no way that is short enough".into(),
        }
    }
}
