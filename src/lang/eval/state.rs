//! Everything that a scenario, a turn or a redraw must put back, and the one way to do so.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::board_state::{BoardSnapshot, BoardState};
use super::printed::{Printed, PrintedMark};
use super::stop::Flow;
use crate::engine::grid::{Budget, Budgeted};
use crate::lang::diagnostic::Span;
use crate::lang::import::{Matcher, ObjectProperties};
use crate::lang::lower::program::{CallId, FieldId, KindId, LegendId, Slot, WordingId};
use crate::lang::view::Frame;

pub struct State {
    pub current: BoardState,
    /// Boards that have been replaced, but that a snapshot can bring back.
    set_aside: Vec<BoardState>,
    /// The value of each variable.
    pub slots: Vec<i64>,
    /// The calls that declarations have bound.
    pub bound_calls: FxHashMap<CallId, Rc<Instance>>,
    /// By the name of a definition, the stored fields that its values came from, each with its
    /// revision at that time.
    pub captured_fields: FxHashMap<Span, Vec<(FieldId, u64)>>,
    /// The legends that have run, each with what it matches. The earliest comes first.
    pub legends: Vec<(Matcher, LegendId)>,
    /// What `say` has set, for each state of a cell.
    pub wordings: [Option<WordingId>; 4],
    /// Kinds of packs, each with the file's own kind that takes its place.
    pub replaced: Vec<(KindId, KindId)>,
    pub printed: Printed,
    /// What the `line` block that is running has printed so far.
    pub line: Option<String>,
    /// What `its` speaks of, while an imported piece is worked out.
    pub matched: Option<Matched>,
    /// The memory in the regions of the loops and rules that are running.
    pub looped_bytes: u64,
}

/// The numbers of one call, and of the calls within it that depend on them.
#[derive(Clone, Default)]
pub struct Instance {
    /// The number arguments, and then the local numbers.
    pub numbers: Vec<i64>,
    pub calls: Vec<Rc<Instance>>,
}

/// The tile or object for which a legend's piece is being worked out.
pub struct Matched {
    pub properties: Rc<ObjectProperties>,
    /// The properties that `its` has asked for. `None` stands for the rotation.
    pub asked: Vec<Option<String>>,
}

/// The part of a snapshot that is about the board. On its own, it must be given to `release_board`.
pub struct BoardMoment {
    snapshot: BoardSnapshot,
    /// Where the board will be in `set_aside`, if another one replaces it.
    set_aside: usize,
}

/// A moment that a `State` can go back to. Lists only grow while a snapshot is open, so it keeps
/// just their lengths. It must be given to `restore` or to `release`, the latest snapshot first.
pub struct Snapshot {
    board: BoardMoment,
    slots: Vec<(Slot, i64)>,
    legends: usize,
    wordings: [Option<WordingId>; 4],
    replaced: usize,
    printed: PrintedMark,
    line: usize,
}

impl State {
    pub fn new(slots: u32) -> Self {
        Self {
            current: BoardState::new(Frame::NONE),
            set_aside: Vec::new(),
            slots: vec![0; slots as usize],
            bound_calls: FxHashMap::default(),
            captured_fields: FxHashMap::default(),
            legends: Vec::new(),
            wordings: [None; 4],
            replaced: Vec::new(),
            printed: Printed::default(),
            line: None,
            matched: None,
            looped_bytes: 0,
        }
    }

    /// About how much memory its boards and regions hold.
    pub fn bytes(&self) -> u64 {
        let set_aside: u64 = self.set_aside.iter().map(BoardState::bytes).sum();
        set_aside + self.current.bytes() + self.looped_bytes
    }

    pub fn start_board(&mut self, frame: Frame) {
        let old = std::mem::replace(&mut self.current, BoardState::new(frame));
        if old.snapshots > 0 {
            self.set_aside.push(old);
        }
    }

    /// Moves the board into a state of its own, and leaves none. Open snapshots can still be
    /// closed.
    pub fn detach(&mut self) -> Self {
        let mut detached = Self {
            slots: self.slots.clone(),
            bound_calls: self.bound_calls.clone(),
            legends: self.legends.clone(),
            wordings: self.wordings,
            replaced: self.replaced.clone(),
            ..Self::new(0)
        };
        std::mem::swap(&mut detached.current, &mut self.current);
        self.current.snapshots = std::mem::take(&mut detached.current.snapshots);
        detached
    }

    /// `slots` are the variables that may change before the snapshot is closed.
    pub fn snapshot(&mut self, slots: impl Iterator<Item = Slot>) -> Snapshot {
        Snapshot {
            board: self.board_moment(),
            slots: slots
                .map(|slot| (slot, self.slots[slot as usize]))
                .collect(),
            legends: self.legends.len(),
            wordings: self.wordings,
            replaced: self.replaced.len(),
            printed: self.printed.mark(),
            line: self.line.as_ref().map_or(0, String::len),
        }
    }

    /// Undoes everything since the snapshot.
    pub fn restore(&mut self, snapshot: Snapshot) -> Flow {
        // Every field is named, so that a new one does not compile until it is dealt with here.
        let Self {
            current,
            set_aside,
            slots,
            legends,
            wordings,
            replaced,
            printed,
            line,
            // The statement that sets one of these also puts it back, however it ends.
            matched: _,
            looped_bytes: _,
            // A call is used only below its declaration, which binds it each time that it runs.
            bound_calls: _,
            captured_fields: _,
        } = self;
        if let Some(board) = set_aside.drain(snapshot.board.set_aside..).next() {
            *current = board;
        }
        current.go_back_to(&snapshot.board.snapshot)?;
        for &(slot, value) in &snapshot.slots {
            slots[slot as usize] = value;
        }
        legends.truncate(snapshot.legends);
        *wordings = snapshot.wordings;
        replaced.truncate(snapshot.replaced);
        printed.go_back_to(&snapshot.printed);
        if let Some(line) = line {
            line.truncate(snapshot.line);
        }
        self.release(snapshot);
        Ok(())
    }

    /// Keeps everything since the snapshot.
    pub fn release(&mut self, snapshot: Snapshot) {
        self.release_board(snapshot.board);
        self.printed.release(snapshot.printed);
    }

    pub fn board_moment(&mut self) -> BoardMoment {
        BoardMoment {
            snapshot: self.current.snapshot(),
            set_aside: self.set_aside.len(),
        }
    }

    /// Whether the board differs from the one of the latest moment that is still open.
    pub fn board_has_changed(&mut self, moment: &BoardMoment, budget: &Budget) -> Budgeted<bool> {
        let Some(replaced) = self.set_aside.get_mut(moment.set_aside) else {
            return self.current.board.has_changed(budget);
        };
        if !replaced.frame.has_same_cells(&self.current.frame) {
            return Ok(true);
        }
        replaced.go_back_to(&moment.snapshot)?;
        Ok(!replaced.board.holds_same_as(&self.current.board, budget)?)
    }

    pub fn release_board(&mut self, moment: BoardMoment) {
        let set_aside = self.set_aside.get_mut(moment.set_aside);
        set_aside
            .unwrap_or(&mut self.current)
            .release(moment.snapshot);
        self.set_aside.retain(|board| board.snapshots > 0);
    }
}
