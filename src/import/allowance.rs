//! What one import may still spend. Readers ask before they loop or allocate, so no header is taken on trust.

use super::fault::Fault;
use crate::diagnostic::Cause;

const MOST_UNPACKED: u64 = 1 << 30;

#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// A step is about a nanosecond of work.
    steps: u64,
    memory: u64,
    unpacked: u64,
}

impl Allowance {
    pub fn new(steps: u64, memory: u64) -> Self {
        Self { steps, memory, unpacked: MOST_UNPACKED }
    }

    pub fn steps_left(&self) -> u64 {
        self.steps
    }

    pub(super) fn work(&mut self, steps: u64) -> Result<(), Fault> {
        self.steps = self
            .steps
            .checked_sub(steps)
            .ok_or_else(|| Fault { cause: Some(Cause::WorkLimit), ..too_large("work") })?;
        Ok(())
    }

    /// Memory is work too: it has to be cleared or filled.
    pub(super) fn allocate(&mut self, bytes: u64) -> Result<(), Fault> {
        self.memory = self.memory.checked_sub(bytes).ok_or_else(|| too_large("memory"))?;
        self.work(bytes / 2)
    }

    pub(super) fn left_to_unpack(&self) -> u64 {
        self.unpacked
    }

    pub(super) fn unpack(&mut self, bytes: u64) -> Result<(), Fault> {
        self.unpacked = self.unpacked.checked_sub(bytes).ok_or_else(|| {
            Fault::new("it unpacks to more than the limit of 1 GiB").help("save a smaller part, and import that")
        })?;
        self.work(2 * bytes)
    }

    /// One of `parts` equal shares, for work on another thread. `settle` takes what it spent.
    pub(super) fn share(&self, parts: u64) -> Self {
        Self { steps: self.steps / parts, memory: self.memory / parts, unpacked: self.unpacked }
    }

    pub(super) fn settle(&mut self, share: Self, left: Self) -> Result<(), Fault> {
        self.steps -= share.steps - left.steps;
        self.memory -= share.memory - left.memory;
        self.unpack(share.unpacked - left.unpacked)
    }
}

#[cold]
fn too_large(limit: &str) -> Fault {
    Fault::new(format!("it is too large: reading it would pass the {limit} limit"))
        .help("import a smaller part, or lift the limit with `--no-limit`")
}
