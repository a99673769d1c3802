//! Any graph with its steps turned round, for questions about all the walks that lead to a goal.

use super::flood::Flood;
use super::layout::Position;
use super::state::{Account, Graph, Mode, Searched, State, StateTable};
use crate::engine::grid::budget::{Budget, Task};

const STEP_WORK: u64 = 10;

/// One step, in the list of those that end in the same state.
struct Incoming {
    from: State,
    /// One more than the index of the next step in the list, or 0 at its end.
    next: u32,
}

pub struct ReverseGraph {
    positions: usize,
    dense_modes: Mode,
    /// For each state, one more than the index of the first step in its list.
    heads: StateTable<u32>,
    steps: Vec<Incoming>,
    /// The cost of each step. The list is empty if costs were not asked for.
    costs: Vec<u64>,
    /// The states on the cells of the goal.
    pub goals: Vec<State>,
}

impl ReverseGraph {
    /// Lists every step of the walks from `starts`, which include the positions in `goal`.
    pub fn new(
        graph: &mut impl Graph,
        starts: impl Iterator<Item = Position>,
        goal: impl Iterator<Item = Position>,
        keeps_costs: bool,
        budget: &Budget,
    ) -> Searched<Self> {
        let mut reverse = Self {
            positions: graph.positions(),
            dense_modes: graph.dense_modes(),
            heads: StateTable::new(graph, budget)?,
            steps: Vec::new(),
            costs: Vec::new(),
            goals: goal.map(State::standing).collect(),
        };
        let mut is_goal = vec![false; graph.positions()];
        for goal in &reverse.goals {
            is_goal[goal.position as usize] = true;
        }
        let mut flood = Flood::new(graph, budget)?;
        let mut room = Ok(());
        for start in starts {
            flood.start_from(State::standing(start));
        }
        flood.run(graph, budget, |from, to, cost| {
            let is_goal = is_goal[to.position as usize];
            if room.is_ok() && (is_goal || !to.is_final()) {
                reverse.add(from, to, is_goal);
                if keeps_costs {
                    reverse.costs.push(cost);
                }
                room = budget.hold(reverse.bytes(), Task::Walking);
            }
        })?;
        room?;
        budget.spend(STEP_WORK * reverse.steps.len() as u64, Task::Walking)?;
        reverse.goals.sort_unstable();
        reverse.goals.dedup();
        Ok(reverse)
    }

    #[inline]
    fn add(&mut self, from: State, to: State, is_goal: bool) {
        let head = self.heads.slot(to);
        if is_goal && *head == 0 {
            self.goals.push(to);
        }
        self.steps.push(Incoming { from, next: *head });
        *head = self.steps.len() as u32;
    }

    #[inline]
    fn bytes(&self) -> u64 {
        (size_of_val(&self.steps[..]) + size_of_val(&self.costs[..])) as u64
    }
}

impl Graph for ReverseGraph {
    #[inline]
    fn next_steps(
        &mut self,
        from: State,
        account: &mut Account,
        mut visit: impl FnMut(State, u64),
    ) -> Searched<()> {
        let mut link = self.heads.get(from);
        while let Some(index) = (link as usize).checked_sub(1) {
            account.meter.add(STEP_WORK)?;
            let step = &self.steps[index];
            visit(step.from, self.costs.get(index).copied().unwrap_or(0));
            link = step.next;
        }
        Ok(())
    }

    fn positions(&self) -> usize {
        self.positions
    }

    fn dense_modes(&self) -> Mode {
        self.dense_modes
    }
}
