//! Disjoint groups of numbers. Each group is known by its least member.

use crate::engine::grid::budget::{Budget, Budgeted, OverBudget, Resource, Task};
use crate::engine::grid::costs;

pub struct UnionFind {
    /// The parent of each number, which is never greater than the number itself.
    parents: Vec<u32>,
    groups: u64,
}

impl UnionFind {
    /// Each number below `size` starts in a group of its own.
    pub fn new(size: u64, budget: &Budget) -> Budgeted<Self> {
        budget.hold(size.saturating_mul(8), Task::Walking)?;
        budget.spend(
            costs::UNION_FIND + costs::UNION_FIND_MEMBER * size,
            Task::Walking,
        )?;
        let end = u32::try_from(size).map_err(|_| OverBudget {
            resource: Resource::Memory,
            task: Task::Walking,
        })?;
        Ok(Self {
            parents: (0..end).collect(),
            groups: size,
        })
    }

    pub fn groups(&self) -> u64 {
        self.groups
    }

    #[inline]
    fn least(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            let grandparent = self.parents[self.parents[member as usize] as usize];
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    #[inline]
    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.least(a), self.least(b));
        self.parents[a.max(b) as usize] = a.min(b);
        self.groups -= u64::from(a != b);
    }

    /// For each number, the least member of its group.
    pub fn into_labels(mut self) -> Vec<u32> {
        for member in 0..self.parents.len() {
            self.parents[member] = self.parents[self.parents[member] as usize];
        }
        self.parents
    }
}
