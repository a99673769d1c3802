//! The terminals of a linked job: one for each candidate, and then one for each old piece that has
//! wires.

use rustc_hash::FxHashMap;

use crate::engine::cover::model::Catalogue;
use crate::engine::grid::{Area, Budget, Budgeted, Cell, Terminal, networks};

pub struct Wiring<'a> {
    pub catalogue: Catalogue<'a>,
    /// The entry of each candidate.
    pub entries: &'a [u32],
    /// The candidate for each corner and choice. The annealing looks one up for every move.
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
        let mut candidates = FxHashMap::default();
        let mut terminals = Vec::with_capacity(entries.len());
        for (candidate, &entry) in (0..).zip(entries) {
            let addition = catalogue.addition(entry);
            candidates.insert((addition.cell, addition.choice as u32), candidate);
            let range = job.choices[addition.choice].design.links.unwrap_or(0);
            terminals.push(Terminal::new(job.footprint(addition), range));
        }
        let mut old_pieces = Vec::new();
        for piece in board.pieces() {
            if let Some(range) = board.design(piece).links {
                terminals.push(Terminal::new(board.footprint(piece), range));
                old_pieces.push(board.footprint(piece));
            }
        }
        let mut old_networks = networks(&terminals[entries.len()..], budget)?;
        for terminal in old_networks.iter_mut().flatten() {
            *terminal += entries.len() as u32;
        }
        Ok(Self {
            catalogue,
            entries,
            candidates,
            terminals,
            old_pieces,
            old_networks,
        })
    }

    pub fn is_old(&self, terminal: u32) -> bool {
        terminal as usize >= self.entries.len()
    }

    pub fn are_linked(&self, a: u32, b: u32) -> bool {
        self.terminals[a as usize].links(&self.terminals[b as usize])
    }

    /// The length of the longest wire that a new piece can have, in half cells.
    pub fn longest_wire(&self) -> i128 {
        let choices = self.catalogue.job.choices.iter();
        let squared = choices.filter_map(|choice| choice.design.links).max();
        squared.unwrap_or(0).isqrt() as i128
    }
}
