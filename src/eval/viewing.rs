//! Makes a `BoardView` of the current board.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::stmt::lone_character;
use super::{Flow, Machine};
use crate::grid::{self, Among, Area, Cells, Facing, Field};
use crate::lower::program::{KindId, Meaning, View};
use crate::view::{BoardView, KindView, PieceView, Values};

impl Machine<'_> {
    /// `shown` says what is worked out for each open cell of `area`.
    pub fn view(&mut self, shown: View, area: Area) -> Flow<BoardView> {
        let pieces = self.state.stage.board.pieces_in(area, self.budget)?;
        let occupied: u64 =
            pieces.iter().map(|piece| self.state.stage.board.footprint(piece).meet(area).volume()).sum();
        self.charge(
            25 * area.volume() + 50 * pieces.len() as u64 + 5 * occupied + 40 * self.state.legends.len() as u64,
        )?;
        let (stage, budget, mut nodes) = (&mut self.state.stage, self.budget, grid::Region::default());
        let (walls, covered) = (nodes.walls(), nodes.covered(Among::All, 1..=u64::MAX));
        let mut bits = |node| -> Flow<_> {
            Ok(stage.board.cells_in(&nodes, node, area, budget)?.as_bits(area, budget)?.into_owned())
        };
        let walls = bits(walls)?;
        let values = match shown {
            View::Board => Values::Covered(bits(covered)?),
            View::Counts => Values::Counts(stage.board.counts(area, budget)?),
            View::Levels => Values::Levels(stage.board.levels(area, budget)?),
        };
        let failed = stage.failed.iter().flat_map(Cells::boxes).map(|part| part.meet(area));
        let failed = Cells::union(failed.filter(|part| !part.is_empty()), budget)?;
        let (frame, occupants, kinds) = (stage.frame, Field::new(area, budget)?, BTreeMap::new());
        let mut view = BoardView { frame, area, walls, values, pieces: Vec::new(), occupants, kinds, failed };
        self.add_to_view(&pieces, &mut view);
        Ok(view)
    }

    fn add_to_view(&self, pieces: &[grid::Piece], view: &mut BoardView) {
        let (stage, by_legend) = (&self.state.stage, self.characters());
        let character = |kind, facing| {
            let given = by_legend.get(&(kind, Some(facing))).or_else(|| by_legend.get(&(kind, None)));
            given.copied().or_else(|| self.kind_name(kind).chars().next()).unwrap_or('?')
        };
        for piece in pieces {
            let &grid::Design { kind, facing, .. } = stage.board.design(piece);
            let footprint = stage.board.footprint(piece);
            let character_here = character(kind, facing);
            view.pieces.push(PieceView {
                kind,
                footprint,
                facing: stage.facings.of(piece, &stage.board),
                character: character_here,
            });
            footprint.meet(view.area).cells().for_each(|cell| *view.occupants.at(cell) = view.pieces.len() as u32);
            view.kinds.entry(kind).or_insert_with(|| KindView {
                name: self.kind_name(kind).into(),
                character: character(kind, Facing::EAST),
                line: self.reporter.sources.place(self.program.kinds[kind as usize].span).line,
            });
        }
    }

    /// The characters that legends give to kinds: for one facing, and for any.
    fn characters(&self) -> FxHashMap<(KindId, Option<Facing>), char> {
        let (mut characters, mut taken) = (FxHashMap::default(), FxHashSet::default());
        for (text, meaning) in self.state.legends.iter().rev() {
            // A character that has since been given another meaning would not read back as this piece.
            if let (Some(mark), Meaning::Piece(stance)) =
                (lone_character(text).filter(|&mark| taken.insert(mark)), meaning)
            {
                for facing in [self.fixed_facing(&stance.facing), None] {
                    characters.entry((self.kind(stance.kind), facing)).or_insert(mark);
                }
            }
        }
        characters
    }
}
