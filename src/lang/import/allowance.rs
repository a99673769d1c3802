//! A reader's share of the run's budget. A reader asks before it loops or allocates, so no size in
//! a file is taken on trust.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::fault::Fault;
use crate::engine::grid::{Area, Bits, Budget, Cell, OverBudget, Resource, Task};
use crate::lang::diagnostic::Cause;

/// What one import may allocate in all, and how much it may unpack even without limits.
const MAX_ALLOCATED: u64 = 2 << 30;
const MAX_UNPACKED: u64 = 1 << 30;

/// The run's budget, with the bytes that one import may still allocate and unpack.
pub struct Allowance<'a> {
    pub budget: &'a Budget<'a>,
    memory: AtomicU64,
    unpacked: AtomicU64,
}

fn take(left: &AtomicU64, bytes: u64) -> bool {
    left.try_update(Relaxed, Relaxed, |left| left.checked_sub(bytes))
        .is_ok()
}

impl<'a> Allowance<'a> {
    pub fn new(budget: &'a Budget<'a>) -> Self {
        let memory = if budget.is_limited() {
            MAX_ALLOCATED
        } else {
            u64::MAX
        };
        Self {
            budget,
            memory: memory.into(),
            unpacked: MAX_UNPACKED.into(),
        }
    }

    pub fn work(&self, steps: u64) -> Result<(), Fault> {
        Ok(self.budget.spend(steps, Task::Statements)?)
    }

    /// Memory is work too: it has to be cleared or filled.
    pub fn allocate(&self, bytes: u64) -> Result<(), Fault> {
        if take(&self.memory, bytes) {
            self.work(bytes / 2)
        } else {
            Err(too_large(Resource::Memory))
        }
    }

    /// An empty bitmap of a whole board.
    pub fn bitmap(&self, size: Cell) -> Result<Bits, Fault> {
        let area = Area::sized(size);
        self.allocate(area.words().saturating_mul(8))?;
        // A run without limits may ask for more than any machine has.
        let length = usize::try_from(area.words())
            .ok()
            .filter(|&length| Vec::<u64>::new().try_reserve(length).is_ok());
        let length =
            length.ok_or_else(|| Fault::new("it is too large for this computer's memory"))?;
        Ok(Bits::from_words(area, vec![0; length]))
    }

    pub fn left_to_unpack(&self) -> u64 {
        self.unpacked.load(Relaxed)
    }

    pub fn unpack(&self, bytes: u64) -> Result<(), Fault> {
        if !take(&self.unpacked, bytes) {
            let fault = Fault {
                is_limit: true,
                ..Fault::new("it unpacks to more than the limit of 1 GiB")
            };
            return Err(fault.help("save a smaller part, and import that"));
        }
        self.work(2 * bytes)
    }
}

impl From<OverBudget> for Fault {
    fn from(over: OverBudget) -> Self {
        too_large(over.resource)
    }
}

#[cold]
fn too_large(resource: Resource) -> Fault {
    let (limit, cause) = if resource == Resource::Work {
        ("work", Some(Cause::WorkLimit))
    } else {
        ("memory", None)
    };
    Fault {
        cause,
        is_limit: true,
        ..Fault::new(format!(
            "it is too large: reading it would pass the {limit} limit"
        ))
    }
    .help("import a smaller part, or lift the limit with `--no-limit`")
}
