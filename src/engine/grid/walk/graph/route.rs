//! Finds the states of all the cheapest walks to a goal, and picks one such walk to tell of.

use std::cmp::Reverse;
use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cheapest::CheapestFirst;
use super::ground::LADDER;
use super::layout::Position;
use super::state::{Account, Graph, IN_PORTAL, PASSING, STANDING, Searched, State, StateTable};
use super::steps::StepGraph;
use crate::engine::grid::budget::{Budget, Task};
use crate::engine::grid::geometry::Cell;
use crate::engine::grid::set::Cells;
use crate::engine::grid::walk::ways::PortalUse;

const SORT_WORK: u64 = 60;

/// How a walker gets from one cell to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Step,
    /// Through the air, in a jump or a fall.
    Flight,
    Portal,
}

/// One cell's worth of a walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leg {
    pub from: Cell,
    pub to: Cell,
    pub motion: Motion,
    /// What the leg adds to the walk's count. A step of several legs has its cost on the last.
    pub cost: u64,
}

impl CheapestFirst<StepGraph> {
    /// Marks every state on a cheapest walk to one of `goals`. Such a walk costs `least`.
    fn mark_route(
        &mut self,
        goals: &FxHashSet<Position>,
        least: u64,
        budget: &Budget,
    ) -> Searched<StateTable<bool>> {
        self.settle_up_to(least, budget)?;
        let mut states: Vec<(State, u64)> = self
            .found()
            .filter(|&(state, count)| count <= least && state.mode != PASSING)
            .collect();
        budget.spend(
            self.bytes() / 4 + SORT_WORK * states.len() as u64,
            Task::Walking,
        )?;
        states.sort_unstable_by_key(|&(_, count)| Reverse(count));
        let mut is_on_route = StateTable::new(&self.graph, budget)?;
        let mut account = Account::new(budget);
        for level in states.chunk_by(|a, b| a.1 == b.1) {
            let mut marked = Vec::new();
            // The steps that cost nothing stay within the level. Each is an end and a start.
            let mut free_steps: Vec<(State, State)> = Vec::new();
            for &(from, count) in level {
                let mut leads_on = goals.contains(&from.position);
                for (to, cost) in self.cheapest_steps(from, count, &mut account)? {
                    if cost == 0 {
                        free_steps.push((to, from));
                    } else {
                        leads_on |= is_on_route.get(to);
                    }
                }
                if leads_on {
                    marked.push(from);
                }
            }
            free_steps.sort_unstable();
            while let Some(state) = marked.pop() {
                if !std::mem::replace(is_on_route.slot(state), true) {
                    let first = free_steps.partition_point(|&(to, _)| to < state);
                    let steps = free_steps[first..]
                        .iter()
                        .take_while(|(to, _)| *to == state);
                    marked.extend(steps.map(|&(_, from)| from));
                }
            }
        }
        Ok(is_on_route)
    }

    /// The steps from a state that get to their ends as cheaply as any walk does.
    fn cheapest_steps(
        &mut self,
        from: State,
        count: u64,
        account: &mut Account,
    ) -> Searched<Vec<(State, u64)>> {
        let mut steps = Vec::new();
        account.meter.add(SORT_WORK)?;
        self.graph
            .next_steps(from, account, |to, cost| steps.push((to, cost)))?;
        steps.retain(|&(to, cost)| self.count(to) == Some(count.saturating_add(cost)));
        Ok(steps)
    }

    /// The cells of every walk that gets to one of `goals` with the least count, `least`.
    pub fn route(&mut self, goals: &[Position], least: u64, budget: &Budget) -> Searched<Cells> {
        let states = self.mark_route(&goals.iter().copied().collect(), least, budget)?;
        let mut is_on_route = vec![false; self.graph.positions()];
        for (state, _) in states.iter() {
            is_on_route[state.position as usize] = true;
        }
        let layout = self.graph.ground.layout;
        Ok(layout.cells_where(|at| is_on_route[at as usize], budget)?)
    }

    /// The legs of one of the walks of `route`.
    pub fn itinerary(
        &mut self,
        starts: &[Position],
        goals: &[Position],
        least: u64,
        budget: &Budget,
    ) -> Searched<Vec<Leg>> {
        let goals = goals.iter().copied().collect();
        let is_on_route = self.mark_route(&goals, least, budget)?;
        let starts = starts.iter().map(|&start| State::standing(start));
        let mut waiting: VecDeque<State> = starts.filter(|&start| is_on_route.get(start)).collect();
        let mut came_from: FxHashMap<State, Option<(State, u64)>> =
            waiting.iter().map(|&start| (start, None)).collect();
        let mut account = Account::new(budget);
        let mut legs: Vec<Leg> = Vec::new();
        while let Some(mut state) = waiting.pop_front() {
            if goals.contains(&state.position) {
                let mut last_of_step = 0;
                while let Some((before, cost)) = came_from[&state] {
                    legs.push(self.leg(before, state));
                    legs[last_of_step].cost += cost;
                    let is_leaping = self.graph.ground.jump.is_some() && before.mode != IN_PORTAL;
                    if before.mode == STANDING || is_leaping {
                        last_of_step = legs.len();
                    }
                    state = before;
                }
                break;
            }
            let count = self.count(state).unwrap_or(0);
            for (to, cost) in self.cheapest_steps(state, count, &mut account)? {
                if is_on_route.get(to) && !came_from.contains_key(&to) {
                    came_from.insert(to, Some((state, cost)));
                    waiting.push_back(to);
                }
            }
        }
        legs.reverse();
        Ok(legs)
    }

    fn leg(&self, from: State, to: State) -> Leg {
        let ground = &self.graph.ground;
        let offset = ground.layout.offset(from.position, to.position);
        let is_next_door = offset.iter().map(|part| part.abs()).sum::<i64>() == 1;
        let may_choose_portal = ground.portal_use == PortalUse::Optional
            && (from.mode == STANDING || ground.jump.is_some())
            && ground.landings(from.position).contains(&to.position);
        let ends = [from.position, to.position];
        let is_climbing = || ends.iter().any(|&end| ground.is(end, LADDER));
        let is_walking = || ends.iter().all(|&end| ground.is_footing(end));
        let motion = if from.mode == IN_PORTAL || (may_choose_portal && !is_next_door) {
            Motion::Portal
        } else if ground.jump.is_some() && !is_walking() && !is_climbing() {
            Motion::Flight
        } else {
            Motion::Step
        };
        Leg {
            from: ground.layout.cell(from.position),
            to: ground.layout.cell(to.position),
            motion,
            cost: 0,
        }
    }
}
