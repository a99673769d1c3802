//! The terminals of a linked job: one for each candidate, and after those one for each old piece that has wires.

use rustc_hash::FxHashMap;

use crate::engine::cover::model::Catalogue;
use crate::engine::grid::{Area, Budget, Budgeted, Cell, Terminal, networks};

pub struct Wiring<'a> {
    pub catalogue: Catalogue<'a>,
    /// The entry that each candidate is.
    pub entries: &'a [u32],
    /// The candidate that each corner and choice is. The annealing looks one up for every move.
    pub candidates: FxHashMap<(Cell, u32), u32>,
    pub terminals: Vec<Terminal>,
    /// The footprints of the old pieces.
    pub old_pieces: Vec<Area>,
    /// The terminals of each network that the old pieces form among themselves.
    pub old_networks: Vec<Vec<u32>>,
}

impl<'a> Wiring<'a> {
    pub fn new(catalogue: Catalogue<'a>, entries: &'a [u32], budget: &Budget) -> Budgeted<Self> {
        let Catalogue { board, job, .. } = catalogue;
        let key = |entry: u32| {
            (
                catalogue.addition(entry).cell,
                catalogue.addition(entry).choice as u32,
            )
        };
        let candidates = entries.iter().copied().map(key).zip(0..).collect();
        let range = |entry: u32| {
            job.choices[catalogue.addition(entry).choice]
                .design
                .links
                .unwrap_or(0)
        };
        let mut terminals: Vec<Terminal> = entries
            .iter()
            .map(|&entry| Terminal::new(catalogue.footprint(entry), range(entry)))
            .collect();
        let mut old_pieces = Vec::new();
        for piece in board.pieces() {
            let design = board.design(piece);
            terminals.extend(
                design
                    .links
                    .map(|range| Terminal::new(design.footprint(piece.cell), range)),
            );
            old_pieces.extend(design.links.map(|_| design.footprint(piece.cell)));
        }
        let mut old_networks = networks(&terminals[entries.len()..], budget)?;
        old_networks
            .iter_mut()
            .flatten()
            .for_each(|old| *old += entries.len() as u32);
        Ok(Self {
            catalogue,
            entries,
            candidates,
            terminals,
            old_pieces,
            old_networks,
        })
    }

    pub fn are_linked(&self, a: u32, b: u32) -> bool {
        self.terminals[a as usize].links(&self.terminals[b as usize])
    }
}
