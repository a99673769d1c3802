//! Chooses the order in which the exact search meets the demands, to keep its frontier narrow.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::engine::solve::problem::Problem;

/// Tracks the frontier, which holds the demands that share a candidate with a passed demand.
struct FrontierTracker<'a> {
    problem: &'a Problem,
    opened: Vec<bool>,
    touched: Vec<bool>,
}

impl<'a> FrontierTracker<'a> {
    fn new(problem: &'a Problem) -> Self {
        Self {
            problem,
            opened: vec![false; problem.costs.len()],
            touched: vec![false; problem.needs.len()],
        }
    }

    fn touch(&mut self, demand: u32, touched: &mut Vec<u32>) {
        if !std::mem::replace(&mut self.touched[demand as usize], true) {
            touched.push(demand);
        }
    }

    /// Passes a demand, and appends the demands that enter the frontier to `touched`.
    fn pass(&mut self, demand: u32, touched: &mut Vec<u32>) {
        self.touch(demand, touched);
        for &candidate in self.problem.served_by.get(demand) {
            if !std::mem::replace(&mut self.opened[candidate as usize], true) {
                for &other in self.problem.serves.get(candidate).iter() {
                    self.touch(other, touched);
                }
            }
        }
    }
}

pub fn narrowest_order(problem: &Problem) -> Vec<u32> {
    let given: Vec<u32> = problem.demands().collect();
    let far_end = |from: u32| breadth_first(problem, from).last().copied().unwrap_or(0);
    let one_end = far_end(0);
    let other_end = far_end(one_end);
    let orders = [
        given,
        breadth_first(problem, other_end),
        greedy(problem, one_end),
        greedy(problem, other_end),
    ];
    orders
        .into_iter()
        .min_by_key(|order| width_score(problem, order))
        .unwrap_or_default()
}

/// The sum of the squared sizes of the frontier, which weighs its wide stretches most.
fn width_score(problem: &Problem, order: &[u32]) -> u128 {
    let mut tracker = FrontierTracker::new(problem);
    let mut touched = Vec::new();
    let size_after = |(passed, &demand): (usize, &u32)| {
        tracker.pass(demand, &mut touched);
        ((touched.len() - passed) as u128).pow(2)
    };
    order.iter().enumerate().map(size_after).sum()
}

fn breadth_first(problem: &Problem, first: u32) -> Vec<u32> {
    let mut tracker = FrontierTracker::new(problem);
    let mut order = Vec::new();
    let mut passed = 0;
    for seed in std::iter::once(first).chain(problem.demands()) {
        tracker.touch(seed, &mut order);
        while let Some(&demand) = order.get(passed) {
            tracker.pass(demand, &mut order);
            passed += 1;
        }
    }
    order
}

/// Always passes the demand that brings in the fewest new candidates. This order finishes one
/// branch of a cave before it starts the next.
fn greedy(problem: &Problem, first: u32) -> Vec<u32> {
    let mut unopened: Vec<usize> = problem.served_by.iter().map(<[u32]>::len).collect();
    let mut opened = vec![false; problem.costs.len()];
    let mut passed = vec![false; problem.needs.len()];
    let mut touched_at = vec![usize::MAX; problem.needs.len()];
    let mut order = Vec::new();
    let mut queue = BinaryHeap::new();
    let mut changed = Vec::new();
    for seed in std::iter::once(first).chain(problem.demands()) {
        queue.push(Reverse((0, 0, seed)));
        while let Some(Reverse((_, _, demand))) = queue.pop() {
            if std::mem::replace(&mut passed[demand as usize], true) {
                continue;
            }
            order.push(demand);
            for &candidate in problem.served_by.get(demand) {
                if !std::mem::replace(&mut opened[candidate as usize], true) {
                    for &other in problem.serves.get(candidate).iter() {
                        unopened[other as usize] -= 1;
                    }
                    changed.extend(problem.serves.get(candidate));
                }
            }
            changed.sort_unstable();
            changed.dedup();
            for other in changed.drain(..) {
                let touched_at = &mut touched_at[other as usize];
                *touched_at = order.len().min(*touched_at);
                queue.push(Reverse((unopened[other as usize], *touched_at, other)));
            }
        }
    }
    order
}
