//! A board, with all else that is lost when a new board is started.

use std::path::PathBuf;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::engine::grid::{
    Area, Board, Cells, Facing, FormulaCache, Marks, OverBudget, Piece, Savepoint, VariantId,
    WalkCache,
};
use crate::lang::diagnostic::Span;
use crate::lang::explain::origins::CalledOrigins;
use crate::lang::import::{Attachment, BarredCells, Location, Searches};
use crate::lang::lower::program::{KindId, ZoneId};
use crate::lang::view::{Frame, ShownFacings, WalkView};

pub struct BoardState {
    pub board: Board,
    pub frame: Frame,
    /// The file that the board was imported from.
    pub file: Option<PathBuf>,
    pub rules: ImportedRules,
    pub origins: CalledOrigins,
    /// The zones that a `mark` has run for, even if it gave them no cell.
    pub marked_zones: Vec<ZoneId>,
    /// The `read grid` that made the board, and the first row in its input.
    pub grid_input: Option<(Span, Span)>,
    pub searches: Searches,
    /// The cells of each failed expectation, if the run is to hand back a board.
    pub failed: Vec<Cells>,
    /// Likewise, the region of each `cover`, with the cells that it had before its search.
    pub targets: Vec<(Span, Cells)>,
    /// The routes that have been marked and the first walk that has failed, likewise.
    pub pictured_walks: Vec<WalkView>,
    pub is_asked_about: bool,
    pub variants: VariantCache,
    pub facings: ShownFacings,
    pub walks: WalkCache,
    pub formulas: FormulaCache,
    /// How many snapshots can bring this board back.
    pub snapshots: usize,
}

/// What the file that a board came from says about it. Only that `import` writes these.
#[derive(Default)]
pub struct ImportedRules {
    /// The zones that may be empty without a warning.
    pub optional_zones: Vec<ZoneId>,
    /// Sets of cells, each with the kinds that cannot stand on it. `None` stands for all kinds.
    pub barred: Vec<(Option<Vec<KindId>>, BarredCells)>,
    /// Kinds whose wires have another length here, with the square of that length in half cells.
    pub wire_lengths: Vec<(KindId, u128)>,
    pub attachment: Option<Rc<dyn Attachment>>,
    pub portals: Vec<PortalNote>,
    /// The board as it was imported, if the run is to hand back a board.
    pub original: Option<Original>,
}

/// Says in a failure which object of which file a portal is.
pub struct PortalNote {
    /// The cells where the portal starts, or the one where it lands.
    pub areas: Vec<Area>,
    pub location: Option<Location>,
    /// Completes "3,2 is where ".
    pub what: String,
}

/// The walls and pieces of a board as its file gave them.
pub struct Original {
    pub walls: Cells,
    pub pieces: Vec<Piece>,
}

impl ImportedRules {
    pub fn barred_to(&self, kind: KindId) -> impl Iterator<Item = &BarredCells> {
        let for_kind = self
            .barred
            .iter()
            .filter(move |(kinds, _)| kinds.as_ref().is_none_or(|kinds| kinds.contains(&kind)));
        for_kind.map(|(_, cells)| cells)
    }

    pub fn wire_length(&self, kind: KindId) -> Option<u128> {
        let found = self.wire_lengths.iter().find(|(own, _)| *own == kind);
        found.map(|&(_, squared)| squared)
    }
}

/// The variants of pieces that have their kind's own shape.
#[derive(Default)]
pub struct VariantCache {
    pub known: FxHashMap<(KindId, Facing), VariantId>,
    /// The entry that was used last. A loop mostly places one sort of piece.
    pub last: Option<((KindId, Facing), VariantId)>,
}

/// A moment that a `BoardState` can go back to.
pub struct BoardSnapshot {
    outer_savepoint: Option<Savepoint>,
    marked_zones: usize,
    searches: Searches,
    failed: usize,
    pictured_walks: usize,
    targets: usize,
}

impl BoardState {
    pub fn new(frame: Frame) -> Self {
        Self {
            board: Board::new(frame.size),
            frame,
            file: None,
            rules: ImportedRules::default(),
            marked_zones: Vec::new(),
            origins: CalledOrigins::default(),
            grid_input: None,
            searches: Searches::default(),
            failed: Vec::new(),
            pictured_walks: Vec::new(),
            targets: Vec::new(),
            is_asked_about: false,
            variants: VariantCache::default(),
            facings: ShownFacings::default(),
            walks: WalkCache::default(),
            formulas: FormulaCache::default(),
            snapshots: 0,
        }
    }

    pub fn bytes(&self) -> u64 {
        let attachment = self.rules.attachment.as_deref();
        self.board.bytes() + attachment.map_or(0, Attachment::bytes)
    }

    /// Whether a new board would throw this one away, with contents that nothing has looked at.
    pub fn would_be_wasted(&self) -> bool {
        let has_contents =
            self.file.is_some() || self.board.piece_count() > 0 || self.board.has_any(Marks::Walls);
        has_contents && !self.is_asked_about && self.snapshots == 0
    }

    pub fn snapshot(&mut self) -> BoardSnapshot {
        self.snapshots += 1;
        BoardSnapshot {
            outer_savepoint: self.board.save_within(),
            marked_zones: self.marked_zones.len(),
            searches: self.searches,
            failed: self.failed.len(),
            pictured_walks: self.pictured_walks.len(),
            targets: self.targets.len(),
        }
    }

    pub fn go_back_to(&mut self, snapshot: &BoardSnapshot) -> Result<(), OverBudget> {
        // Every field is named, so that a new one does not compile until it is dealt with here.
        let Self {
            board,
            marked_zones,
            searches,
            failed,
            pictured_walks,
            targets,
            variants,
            // These are fixed when the board is made.
            frame: _,
            file: _,
            grid_input: _,
            rules: _,
            // These stay true: an origin or a variant means the same after its pieces are gone.
            origins: _,
            facings: _,
            // Each entry is checked against the board before it is used.
            walks: _,
            formulas: _,
            // A question inside a scenario still counts afterwards.
            is_asked_about: _,
            snapshots: _,
        } = self;
        marked_zones.truncate(snapshot.marked_zones);
        *searches = snapshot.searches;
        failed.truncate(snapshot.failed);
        pictured_walks.truncate(snapshot.pictured_walks);
        targets.truncate(snapshot.targets);
        // A kind that is declared again may have another shape.
        *variants = VariantCache::default();
        board.roll_back()
    }

    pub fn release(&mut self, snapshot: BoardSnapshot) {
        self.board.resume(snapshot.outer_savepoint);
        // The savepoint has kept removed pieces in the list.
        self.board.compact();
        self.snapshots -= 1;
    }
}
