//! The best layout that a local search has seen.

use crate::engine::solve::collections::index_set::IndexSet;
use crate::engine::solve::problem::Loss;

/// Recording a better layout copies only the candidates that have changed since the last record.
pub struct Incumbent {
    pub loss: Loss,
    chosen: IndexSet,
    flipped: IndexSet,
}

impl Incumbent {
    pub fn new(candidates: usize) -> Self {
        Self {
            loss: Loss::MAX,
            chosen: IndexSet::new(candidates),
            flipped: IndexSet::new(candidates),
        }
    }

    pub fn chosen(&self) -> &[u32] {
        self.chosen.members()
    }

    /// Must be called whenever the search adds or removes a candidate.
    #[inline]
    pub fn note_flip(&mut self, candidate: u32) {
        self.flipped.insert(candidate);
    }

    /// Records the search's present layout, if its loss is the least so far.
    #[inline]
    pub fn offer(&mut self, loss: Loss, chosen: &IndexSet) {
        if loss >= self.loss {
            return;
        }
        self.loss = loss;
        while let Some(candidate) = self.flipped.pop() {
            self.chosen.set(candidate, chosen.contains(candidate));
        }
    }
}
