//! Makes a `BoardView` of the current board.

use rustc_hash::{FxHashMap, FxHashSet};

use super::stmt::lone_character;
use super::{Flow, Machine};
use crate::engine::grid::{self, Among, Area, Array3, Cells, Facing, Marks, Node};
use crate::lang::diagnostic::clip;
use crate::lang::lower::program::{Formula, FormulaForm, KindId, Meaning, View, ZoneId};
use crate::lang::view::{BoardView, KindView, PieceView, Values};

impl<'a> Machine<'a> {
    /// `shown` says what is worked out for each open cell of `area`.
    pub fn view(&mut self, shown: View, area: Area) -> Flow<BoardView> {
        let pieces = self.state.current.board.pieces_in(area, self.budget)?;
        let occupied: u64 = pieces
            .iter()
            .map(|piece| {
                self.state
                    .current
                    .board
                    .footprint(piece)
                    .meet(area)
                    .volume()
            })
            .sum();
        self.charge(
            25 * area.volume()
                + 50 * pieces.len() as u64
                + 5 * occupied
                + 40 * self.state.legends.len() as u64,
        )?;
        let budget = self.budget;
        let mut nodes = grid::Region::default();
        let mut cells_in = |node, nodes: &grid::Region| {
            self.state.current.board.cells_in(nodes, node, area, budget)
        };
        let walls = nodes.walls();
        let values = match shown {
            View::Board => {
                let covered = cells_in(nodes.covered(Among::All, 1..=u64::MAX), &nodes)?;
                Values::Covered(covered.as_bits(area, budget)?.into_owned())
            }
            View::Field(formula) => {
                let open = cells_in(nodes.not(walls), &nodes)?;
                let numbers = self.numbers(formula, area, &open)?;
                Values::Numbers(numbers, self.title(formula))
            }
        };
        let walls = self
            .state
            .current
            .board
            .cells_in(&nodes, walls, area, budget)?;
        let walls = walls.as_bits(area, budget)?.into_owned();
        let frame = self.state.current.frame;
        let occupants = Array3::new(area, budget)?;
        let failed = self.failed_cells(area)?;
        let mut view = BoardView {
            frame,
            area,
            walls,
            values,
            shared_scale: [0, 0],
            occupants,
            failed,
            pieces: Vec::new(),
            kinds: Default::default(),
            zones: Vec::new(),
            reaches: Vec::new(),
            wires: Vec::new(),
            walks: Vec::new(),
            portals: Vec::new(),
            portal_starts: Cells::default(),
            heights: None,
            listed: Vec::new(),
        };
        self.add_to_view(&pieces, &mut view);
        Ok(view)
    }

    /// What a picture's key calls the numbers of a formula.
    fn title(&self, formula: &Formula) -> String {
        if matches!(formula.node, FormulaForm::Level) {
            "level".into()
        } else if matches!(&formula.node, FormulaForm::Counts(kinds) if kinds.is_empty()) {
            "pieces that reach it".into()
        } else {
            clip(self.reporter.sources.text(formula.span)).into()
        }
    }

    /// The cells of `area` that expectations have failed on, if the run has kept them.
    pub fn failed_cells(&self, area: Area) -> Flow<Cells> {
        let boxes = self
            .state
            .current
            .failed
            .iter()
            .flat_map(Cells::boxes)
            .map(|part| part.meet(area));
        Ok(Cells::union(
            boxes.filter(|part| !part.is_empty()),
            self.budget,
        )?)
    }

    /// The name of a marked zone, its legend's character and its cells in `area`, if it has any
    /// there.
    pub fn marked_zone_in(
        &mut self,
        area: Area,
        id: ZoneId,
    ) -> Flow<Option<(&'a str, Option<char>, Cells)>> {
        let board = &mut self.state.current.board;
        if !board.has_any(Marks::Zone(id)) {
            return Ok(None);
        }
        let mut nodes = grid::Region::default();
        let zone = nodes.node(Node::Stored(Marks::Zone(id)));
        let cells = board.cells_in(&nodes, zone, area, self.budget)?;
        let character = self.whole_legends().rev().find_map(|(matcher, meanings)| {
            let is_zone = |meaning: &Meaning| matches!(meaning, Meaning::Zone(zone) if *zone == id);
            match meanings {
                [meaning] if is_zone(meaning) => lone_character(matcher),
                _ => None,
            }
        });
        let name = &*self.program.zones[id as usize].name;
        Ok((cells.count() > 0).then_some((name, character, cells)))
    }

    pub fn kind_view(&self, kind: KindId, character: Option<char>) -> KindView {
        let declared = &self.program.kinds[kind as usize];
        KindView {
            name: declared.name.clone(),
            character,
            line: self.reporter.sources.place(declared.span).line,
        }
    }

    fn add_to_view(&self, pieces: &[grid::Piece], view: &mut BoardView) {
        let current = &self.state.current;
        let by_legend = self.characters();
        let given = |kind, facing| {
            by_legend
                .get(&(kind, Some(facing)))
                .or_else(|| by_legend.get(&(kind, None)))
                .copied()
        };
        for piece in pieces {
            let &grid::Design { kind, facing, .. } = current.board.design(piece);
            let footprint = current.board.footprint(piece);
            let character = given(kind, facing)
                .or_else(|| self.kind_name(kind).chars().next())
                .unwrap_or('?');
            view.pieces.push(PieceView {
                kind,
                footprint,
                facing: current.facings.of(piece, &current.board),
                character,
                origin: current.origins.statement(self.program, piece.origin),
                is_found: false,
            });
            footprint
                .meet(view.area)
                .cells()
                .for_each(|cell| *view.occupants.at(cell) = view.pieces.len() as u32);
            view.kinds
                .entry(kind)
                .or_insert_with(|| self.kind_view(kind, given(kind, Facing::EAST)));
        }
    }

    /// The characters that legends give to kinds: for one facing, and for any.
    fn characters(&self) -> FxHashMap<(KindId, Option<Facing>), char> {
        let mut characters = FxHashMap::default();
        let mut taken = FxHashSet::default();
        for (matcher, meanings) in self.whole_legends().rev() {
            // A character that has further meanings, or has since been given another, would not
            // read back as this piece.
            if let Some(mark) = lone_character(matcher)
                && mark != '\n'
                && taken.insert(mark)
                && let [meaning] = meanings
                && let Meaning::Piece(stance) = &**meaning
            {
                for facing in [self.fixed_facing(&stance.facing), None] {
                    characters
                        .entry((self.kind(stance.kind), facing))
                        .or_insert(mark);
                }
            }
        }
        characters
    }
}
