//! Describes the current board for the writers of `scene export`.

use rustc_hash::FxHashSet;

use super::board_state::Original;
use super::plan::BoardChoice;
use super::stmt::lone_character;
use super::{Flow, Machine};
use crate::engine::grid::{self, Area, Cells, Piece, VariantId};
use crate::lang::import::{BoardContents, Placed};
use crate::lang::lower::program::Meaning;

impl Machine<'_> {
    /// Notes what a board that has just been imported holds, if the run is to hand a board back.
    pub fn remember_original(&mut self) -> Flow {
        if self.plan.board == BoardChoice::None {
            return Ok(());
        }
        let board = &mut self.state.current.board;
        let mut nodes = grid::Region::default();
        let walls = nodes.walls();
        self.state.current.rules.original = Some(Original {
            walls: board.cells(&nodes, walls, self.budget)?,
            pieces: board.pieces().copied().collect(),
        });
        Ok(())
    }

    pub(super) fn contents(&mut self) -> Flow<BoardContents<'_>> {
        let [built_walls, opened_walls] = self.changed_walls()?;
        let identity = |piece: &Piece| (piece.cell, piece.variant(), piece.origin);
        let current = &self.state.current;
        let original = current.rules.original.as_ref();
        let mut removed = original.map_or(Vec::new(), |original| original.pieces.clone());
        let of_file: FxHashSet<_> = removed.iter().map(identity).collect();
        let standing = current.board.pieces();
        let (imported, added): (Vec<Piece>, Vec<Piece>) =
            standing.partition(|piece| of_file.contains(&identity(piece)));
        let kept: FxHashSet<_> = imported.iter().map(identity).collect();
        removed.retain(|piece| !kept.contains(&identity(piece)));
        let with_own_reach = self.variants_with_own_reach(&added)?;

        let this = &*self;
        let current = &this.state.current;
        let placed = |piece: &Piece| {
            let design = current.board.design(piece);
            Placed {
                kind: this.kind_name(design.kind),
                footprint: current.board.footprint(piece),
                facing: design.facing,
                links: design.links,
                has_own_reach: with_own_reach.contains(&piece.variant()),
            }
        };
        let in_reading_order = |mut pieces: Vec<Piece>| {
            pieces.sort_by_key(|piece| piece.cell);
            pieces.iter().map(placed).collect()
        };
        Ok(BoardContents {
            lowest: current.frame.low,
            area: current.board.area(),
            has_layers: current.frame.dimensions == 3,
            is_x_first: current.frame.is_x_first(),
            written: Box::new(|cell| current.frame.written(cell).to_string()),
            is_wall: Box::new(|cell| current.board.is_wall(cell)),
            added: in_reading_order(added),
            imported: in_reading_order(imported),
            removed: in_reading_order(removed),
            built_walls,
            opened_walls,
            legends: this.named_kinds(),
            attachment: current.rules.attachment.as_deref(),
            searches: current.searches,
            budget: this.budget,
        })
    }

    /// The walls that the scene has built and those that it has opened. On a board that comes from
    /// no file, `wall` and `open` draw the board itself, so only `replacing` counts as a change.
    fn changed_walls(&mut self) -> Flow<[Cells; 2]> {
        let current = &mut self.state.current;
        let Some(original) = &current.rules.original else {
            let replaced = current.searches.replaced_wall.map(Area::cell);
            return Ok([
                Cells::default(),
                replaced.map_or_else(Cells::default, Cells::of),
            ]);
        };
        let mut nodes = grid::Region::default();
        let before = nodes.given(original.walls.clone());
        let now = nodes.walls();
        let built = nodes.except(now, before);
        let opened = nodes.except(before, now);
        Ok([
            current.board.cells(&nodes, built, self.budget)?,
            current.board.cells(&nodes, opened, self.budget)?,
        ])
    }

    /// The variants among these pieces that reach other cells than their kinds do.
    fn variants_with_own_reach(&mut self, pieces: &[Piece]) -> Flow<FxHashSet<VariantId>> {
        let variants: FxHashSet<VariantId> = pieces.iter().map(Piece::variant).collect();
        let mut found = FxHashSet::default();
        for variant in variants {
            let own = self.state.current.board.design_of(variant).clone();
            let span = self.program.kinds[own.kind as usize].span;
            let plain = self.plain_variant(own.kind, own.facing, span)?;
            if self.state.current.board.design_of(plain).shape != own.shape {
                found.insert(variant);
            }
        }
        Ok(found)
    }

    /// The name and the kind of each legend that makes a piece, the latest first.
    fn named_kinds(&self) -> Vec<(&str, &str)> {
        let mut named = Vec::new();
        for (matcher, meaning) in self.legends().rev() {
            if let Meaning::Piece(stance) = meaning
                && let Some(name) = matcher.name()
                && lone_character(matcher).is_none()
            {
                named.push((name, self.kind_name(self.kind(stance.kind))));
            }
        }
        named
    }
}
