//! Everything that a scenario or a redraw must put back, and the one way to do so.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Flow;
use super::expr::Matched;
use crate::engine::grid::{Board, Cells, Facing, Marks, Savepoint, VariantId, WalkCache};
use crate::formats::Build;
use crate::formats::{ImportedBlueprint, Matcher};
use crate::lang::lower::program::{KindId, Meaning, Origin, Slot, Text, ZoneId};
use crate::lang::view::{Frame, ShownFacings};

/// The Factorio blueprint that a board comes from, with the rules that it brings.
pub struct Factory {
    pub blueprint: Arc<ImportedBlueprint>,
    /// The pack's marked zones. The import has filled them, so one that is empty is no mistake.
    pub zones: Vec<ZoneId>,
    /// The pack's own `Big-pole`, whose wires are shorter before 2.0.
    pub packs_big_pole: Option<KindId>,
    /// The kind that cannot stand under an elevated rail. It is set once the blueprint's own pieces stand.
    pub too_tall: Option<KindId>,
    /// Whether a `linked` search has counted on its poles being wired, even if it added none.
    pub is_linked: bool,
}

/// A board with its numbering, and what else is lost when a new board is started.
pub struct BoardState {
    pub board: Board,
    pub frame: Frame,
    /// The variants of pieces that have their kind's own shape.
    pub(super) variants: FxHashMap<(KindId, Facing), VariantId>,
    /// The entry of `variants` that was used last. A loop mostly places one sort of piece.
    pub(super) last_variant: Option<((KindId, Facing), VariantId)>,
    pub(super) facings: ShownFacings,
    pub(super) walks: WalkCache,
    /// The cells of each failed expectation, if a hook has asked for them.
    pub(super) failed: Vec<Cells>,
    /// The file that it was imported from.
    pub(super) file: Option<PathBuf>,
    /// The origins of the `import` statements that have put pieces on it.
    pub(super) imports: FxHashSet<Origin>,
    pub(super) is_asked_about: bool,
    pub(super) factory: Option<Factory>,
    /// The Minecraft blocks that it was imported from.
    pub(super) build: Option<Rc<Build>>,
    /// The zones of where a torch can be put. One may well be empty, so none is warned of.
    pub(super) spots: Vec<ZoneId>,
    /// How many snapshots can bring this board back.
    snapshots: usize,
}

impl BoardState {
    fn new(frame: Frame) -> Self {
        let (variants, last_variant, facings, failed, file, is_asked_about) = Default::default();
        Self {
            board: Board::new(frame.size),
            frame,
            walks: WalkCache::default(),
            variants,
            last_variant,
            facings,
            failed,
            file,
            imports: FxHashSet::default(),
            factory: None,
            build: None,
            spots: Vec::new(),
            is_asked_about,
            snapshots: 0,
        }
    }

    fn bytes(&self) -> u64 {
        self.board.bytes() + self.build.as_deref().map_or(0, Build::bytes)
    }

    /// Whether a new board would throw this one away, with something on it that nothing has looked at.
    pub(super) fn would_be_wasted(&self) -> bool {
        let has_contents =
            self.file.is_some() || self.board.piece_count() > 0 || self.board.has_any(Marks::Walls);
        has_contents && !self.is_asked_about && self.snapshots == 0
    }
}

pub struct State<'a> {
    pub current: BoardState,
    /// Boards that have been replaced, but that a snapshot can bring back.
    set_aside: Vec<BoardState>,
    /// The value of each variable.
    pub(super) slots: Vec<i64>,
    /// The earliest first.
    pub(super) legends: Vec<(Matcher, &'a Meaning)>,
    /// What `its` speaks of, while an imported piece is worked out.
    pub(super) matched: Option<Matched>,
    /// What `say` has set, for each state of a cell.
    pub(super) wordings: [Option<&'a Text>; 4],
    /// Kinds of packs, each with the file's own kind that takes its place.
    pub(super) replaced: Vec<(KindId, KindId)>,
    /// What has been printed. The next `expect output` compares the part from `compared_from` on.
    pub(super) printed: String,
    pub(super) compared_from: usize,
    /// What the `line` block that is running has printed so far.
    pub(super) line: Option<String>,
    /// The memory in the regions of the loops that are running.
    pub(super) looped_bytes: u64,
}

/// A moment that a `State` can go back to. Lists only grow while it is open, so it keeps just their lengths.
/// It must be given to `restore` or to `release`, the latest snapshot first.
pub struct Snapshot<'a> {
    outer_savepoint: Option<Savepoint>,
    failed: usize,
    set_aside: usize,
    slots: Vec<(Slot, i64)>,
    legends: usize,
    wordings: [Option<&'a Text>; 4],
    replaced: usize,
    printed: usize,
    compared_from: usize,
    line: usize,
}

impl<'a> State<'a> {
    pub(super) fn new(slots: u32) -> Self {
        Self {
            current: BoardState::new(Frame::NONE),
            set_aside: Vec::new(),
            slots: vec![0; slots as usize],
            legends: Vec::new(),
            matched: None,
            wordings: [None; 4],
            replaced: Vec::new(),
            printed: String::new(),
            compared_from: 0,
            line: None,
            looped_bytes: 0,
        }
    }

    /// About how much memory its boards and regions hold.
    pub(super) fn bytes(&self) -> u64 {
        self.set_aside
            .iter()
            .chain([&self.current])
            .map(BoardState::bytes)
            .sum::<u64>()
            + self.looped_bytes
    }

    pub(super) fn start_board(&mut self, frame: Frame) {
        let old = std::mem::replace(&mut self.current, BoardState::new(frame));
        self.set_aside.extend((old.snapshots > 0).then_some(old));
    }

    /// Takes the board away and leaves none, so it is for the end of a run or of a turn of `import each`.
    pub(super) fn take_board(&mut self) -> BoardState {
        let empty = BoardState {
            snapshots: self.current.snapshots,
            ..BoardState::new(Frame::NONE)
        };
        BoardState {
            snapshots: 0,
            ..std::mem::replace(&mut self.current, empty)
        }
    }

    /// `slots` are the variables that may change before the snapshot is closed.
    pub fn snapshot(&mut self, slots: impl Iterator<Item = Slot>) -> Snapshot<'a> {
        self.current.snapshots += 1;
        Snapshot {
            outer_savepoint: self.current.board.save_within(),
            failed: self.current.failed.len(),
            set_aside: self.set_aside.len(),
            slots: slots
                .map(|slot| (slot, self.slots[slot as usize]))
                .collect(),
            legends: self.legends.len(),
            wordings: self.wordings,
            replaced: self.replaced.len(),
            printed: self.printed.len(),
            compared_from: self.compared_from,
            line: self.line.as_ref().map_or(0, String::len),
        }
    }

    /// Undoes everything since the snapshot.
    pub fn restore(&mut self, snapshot: Snapshot<'a>) -> Flow {
        if let Some(current) = self.set_aside.drain(snapshot.set_aside..).next() {
            self.current = current;
        }
        self.current.board.roll_back()?;
        self.current.failed.truncate(snapshot.failed);
        snapshot
            .slots
            .iter()
            .for_each(|&(slot, value)| self.slots[slot as usize] = value);
        self.legends.truncate(snapshot.legends);
        self.replaced.truncate(snapshot.replaced);
        self.printed.truncate(snapshot.printed);
        self.line
            .iter_mut()
            .for_each(|line| line.truncate(snapshot.line));
        (self.wordings, self.compared_from) = (snapshot.wordings, snapshot.compared_from);
        self.release(snapshot);
        Ok(())
    }

    /// Keeps everything since the snapshot.
    pub fn release(&mut self, snapshot: Snapshot<'a>) {
        let current = self
            .set_aside
            .get_mut(snapshot.set_aside)
            .unwrap_or(&mut self.current);
        current.board.resume(snapshot.outer_savepoint);
        current.snapshots -= 1;
        self.set_aside.retain(|current| current.snapshots > 0);
    }
}
