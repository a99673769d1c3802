//! Describes the current board for the writers of `scene export`.

use super::Machine;
use super::stmt::lone_character;
use crate::engine::grid::Piece;
use crate::lang::import::{BoardContents, Placed};
use crate::lang::lower::program::Meaning;

impl Machine<'_> {
    pub(super) fn contents(&self) -> BoardContents<'_> {
        let (current, board) = (&self.state.current, &self.state.current.board);
        let placed = |piece: &Piece| {
            let design = board.design(piece);
            Placed {
                kind: self.kind_name(design.kind),
                footprint: board.footprint(piece),
                facing: design.facing,
                links: design.links,
            }
        };
        let is_imported = |piece: &&Piece| {
            current
                .imports
                .contains(&current.origins.statement(self.program, piece.origin))
        };
        let mut added: Vec<Placed> = board
            .pieces()
            .filter(|piece| !is_imported(piece))
            .map(placed)
            .collect();
        added.sort_by_key(|piece| piece.footprint.low);
        let legends = self.legends().rev().filter_map(|(matcher, meaning)| {
            let Meaning::Piece(stance) = meaning else {
                return None;
            };
            Some((
                matcher
                    .name()
                    .filter(|_| lone_character(matcher).is_none())?,
                self.kind_name(self.kind(stance.kind)),
            ))
        });
        BoardContents {
            lowest: current.frame.low,
            area: board.area(),
            is_wall: Box::new(|cell| board.is_wall(cell)),
            has_layers: current.frame.dimensions == 3,
            is_x_first: current.frame.is_x_first(),
            added,
            imported: board.pieces().filter(is_imported).map(placed).collect(),
            legends: legends.collect(),
            attachment: current.rules.attachment.as_deref(),
            has_linked_search: current.has_linked_search,
            budget: self.budget,
        }
    }
}
