//! The ways to move, read straight from their definitions: every state and step of a walker is
//! listed.

use std::collections::{BTreeMap, BTreeSet};

use crate::oracle::model::{Cell, Model, Shape, moved};

pub type Set = Vec<bool>;

const NORTH: Cell = [0, -1, 0];
const SOUTH: Cell = [0, 1, 0];
const ASIDE: [Cell; 2] = [[0, 0, 1], [0, 0, -1]];

pub struct Door {
    pub cells: Set,
    pub key: Set,
    pub needs_every_key: bool,
}

pub struct Slope {
    pub heights: Vec<i64>,
    pub limit: i64,
    pub compare: fn(&i64, &i64) -> bool,
}

pub struct Jump {
    pub high: i64,
    pub across: i64,
    pub ladders: Set,
    pub platforms: Set,
}

pub struct Ways {
    pub through: Set,
    pub avoided: Set,
    /// The last that holds a cell counts, and the first holds all.
    pub gaits: Vec<(Shape, Set)>,
    pub slopes: Vec<Slope>,
    pub costs: Vec<i64>,
    pub ice: Set,
    pub jump: Option<Jump>,
    /// The start and the landing of each portal that the walk may take.
    pub portals: Vec<(usize, usize)>,
    pub must_take_portals: bool,
    pub doors: Vec<Door>,
}

/// The steps that a leap has taken so far.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Leap {
    north: i64,
    south: i64,
    aside: i64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    at: usize,
    leap: Leap,
    /// The walker has landed on a cell that may not be entered.
    is_over: bool,
}

impl State {
    fn fresh(at: usize) -> Self {
        Self {
            at,
            leap: Leap::default(),
            is_over: false,
        }
    }
}

struct Step {
    /// The cells that the step passes, and last the one where it ends.
    cells: Vec<usize>,
    end: State,
    cost: i64,
}

struct Rules<'a> {
    model: &'a Model,
    ways: &'a Ways,
    enterable: &'a [bool],
    cells: Vec<Cell>,
}

impl Rules<'_> {
    fn beside(&self, at: usize, offset: Cell) -> Option<usize> {
        self.model.index(moved(self.cells[at], offset, 1))
    }

    fn landings(&self, at: usize) -> impl Iterator<Item = usize> {
        let portals = self.ways.portals.iter();
        portals
            .filter(move |portal| portal.0 == at)
            .map(|portal| portal.1)
    }

    fn step_onto(&self, cells: Vec<usize>, leap: Leap) -> Step {
        let at = *cells.last().unwrap();
        Step {
            cells,
            end: State {
                at,
                leap,
                is_over: !self.enterable[at],
            },
            cost: self.ways.costs[at],
        }
    }

    /// A step over `cells`, or one for each portal that it must go on through.
    fn ending(&self, cells: Vec<usize>, leap: Leap) -> Vec<Step> {
        let last = *cells.last().unwrap();
        let mut steps = Vec::new();
        if self.ways.must_take_portals && self.enterable[last] {
            for landing in self.landings(last).filter(|&to| self.enterable[to]) {
                steps.push(self.step_onto([&cells[..], &[landing]].concat(), Leap::default()));
            }
        }
        if steps.is_empty() {
            steps.push(self.step_onto(cells, leap));
        }
        steps
    }

    /// Where the gait and the slopes let one step from a cell land.
    fn strides(&self, at: usize) -> Vec<usize> {
        let (shape, _) = self.ways.gaits.iter().rfind(|(_, from)| from[at]).unwrap();
        let mut ends = self.model.step(shape, at, self.enterable);
        let allows = |slope: &Slope, to: usize| {
            (slope.compare)(&(slope.heights[to] - slope.heights[at]), &slope.limit)
        };
        ends.retain(|&to| to != at && self.ways.slopes.iter().all(|slope| allows(slope, to)));
        ends
    }

    fn walking(&self, from: usize) -> Vec<Step> {
        let mut steps = Vec::new();
        for mut at in self.strides(from) {
            let offset = moved(self.cells[at], self.cells[from], -1);
            let mut cells = vec![at];
            while self.ways.ice[at]
                && self.enterable[at]
                && let Some(next) = self.beside(at, offset)
                && self.enterable[next]
                && self.strides(at).contains(&next)
            {
                at = next;
                cells.push(at);
            }
            steps.extend(self.ending(cells, Leap::default()));
        }
        steps
    }

    fn has_floor(&self, jump: &Jump, at: usize) -> bool {
        self.beside(at, SOUTH).is_some_and(|below| {
            let is_door = self.ways.doors.iter().any(|door| door.cells[below]);
            let bears = !self.enterable[below] || jump.ladders[below] || jump.platforms[below];
            bears && !is_door && !self.ways.avoided[below]
        })
    }

    fn leaping(&self, jump: &Jump, State { at, leap, .. }: State) -> Vec<Step> {
        let root = |steps: i64| (steps as f64 / jump.high as f64).sqrt();
        let curve = jump.across as f64 / 2.0 * (root(leap.north) + root(leap.south));
        // With numbers this small, no inexact value comes so close to a whole one.
        let allowance = 1 + (curve + 1e-9) as i64;
        let is_footing = self.has_floor(jump, at) || jump.ladders[at];
        let is_new = leap == Leap::default();
        let mut moves = Vec::new();
        if leap.aside < allowance {
            moves.extend(ASIDE.map(|side| {
                (
                    side,
                    Leap {
                        aside: leap.aside + 1,
                        ..leap
                    },
                )
            }));
        }
        let is_rising = leap.north > 0 && leap.south == 0;
        if (is_rising || (is_new && is_footing)) && leap.north < jump.high {
            moves.push((
                NORTH,
                Leap {
                    north: leap.north + 1,
                    ..leap
                },
            ));
        }
        if !self.has_floor(jump, at) {
            let aside = leap.aside.max(allowance - 1);
            moves.push((
                SOUTH,
                Leap {
                    south: leap.south + 1,
                    aside,
                    ..leap
                },
            ));
        }
        if jump.ladders[at] {
            moves.push((NORTH, Leap::default()));
        }
        if jump.ladders[at]
            || self
                .beside(at, SOUTH)
                .is_some_and(|below| jump.ladders[below])
        {
            moves.push((SOUTH, Leap::default()));
        }
        let mut steps = Vec::new();
        for (offset, leap) in moves {
            if let Some(to) = self.beside(at, offset) {
                steps.extend(self.ending(vec![to], leap));
            }
        }
        if is_footing && !is_new {
            steps.push(Step {
                cells: vec![at],
                end: State::fresh(at),
                cost: 0,
            });
        }
        steps
    }

    fn steps(&self, from: State) -> Vec<Step> {
        if from.is_over {
            return Vec::new();
        }
        let mut steps = match &self.ways.jump {
            Some(jump) => self.leaping(jump, from),
            None => self.walking(from.at),
        };
        if !self.ways.must_take_portals {
            let landings = self.landings(from.at);
            steps.extend(landings.map(|to| self.step_onto(vec![to], Leap::default())));
        }
        steps
    }
}

/// Every state that a walk gets to, with its least count and its steps.
pub struct Graph {
    states: BTreeMap<State, (i64, Vec<Step>)>,
    /// The least count of each cell that a step lands on, whether or not a walk may end there.
    pub counts: Vec<Option<i64>>,
}

impl Graph {
    pub fn new(model: &Model, ways: &Ways, enterable: &[bool], starts: &[usize]) -> Self {
        let rules = Rules {
            model,
            ways,
            enterable,
            cells: model.cells().collect(),
        };
        let mut graph = Self {
            states: BTreeMap::new(),
            counts: vec![None; enterable.len()],
        };
        let mut queue = BTreeSet::new();
        for &start in starts {
            graph.counts[start] = Some(0);
            queue.insert((0, State::fresh(start)));
        }
        while let Some((count, state)) = queue.pop_first() {
            if graph.states.contains_key(&state) {
                continue;
            }
            let steps = rules.steps(state);
            for step in &steps {
                let count = count + step.cost;
                queue.insert((count, step.end));
                for &at in &step.cells {
                    graph.counts[at] = Some(graph.counts[at].map_or(count, |old| old.min(count)));
                }
            }
            graph.states.insert(state, (count, steps));
        }
        graph
    }

    /// The cells of every walk that gets to `goal` at the count `least`.
    pub fn route(&self, goal: &[bool], least: i64) -> Set {
        let mut route = vec![false; goal.len()];
        let mut leading = BTreeSet::new();
        loop {
            let known = leading.len();
            for (&state, (count, steps)) in
                self.states.iter().filter(|(_, (count, _))| *count <= least)
            {
                if goal[state.at] {
                    leading.insert(state);
                }
                for step in steps {
                    let after = count + step.cost;
                    let used = if leading.contains(&step.end) && self.states[&step.end].0 == after {
                        step.cells.len()
                    } else if after == least {
                        step.cells
                            .iter()
                            .rposition(|&at| goal[at])
                            .map_or(0, |last| last + 1)
                    } else {
                        0
                    };
                    for &at in &step.cells[..used] {
                        route[at] = true;
                        leading.insert(state);
                    }
                }
            }
            if leading.len() == known {
                for state in leading {
                    route[state.at] = true;
                }
                return route;
            }
        }
    }

    /// The starts from which some walk gets to `goal`.
    pub fn leading_into(&self, goal: &[bool], starts: &[usize]) -> Set {
        let mut leading = BTreeSet::new();
        loop {
            let known = leading.len();
            for (&state, (_, steps)) in &self.states {
                let leads = |step: &Step| {
                    leading.contains(&step.end) || step.cells.iter().any(|&at| goal[at])
                };
                if goal[state.at] || steps.iter().any(leads) {
                    leading.insert(state);
                }
            }
            if leading.len() == known {
                let leads = |at| starts.contains(&at) && leading.contains(&State::fresh(at));
                return (0..goal.len()).map(leads).collect();
            }
        }
    }

    /// The cells at the two ends of each step that enters a cell.
    pub fn links(&self) -> impl Iterator<Item = (usize, usize)> {
        self.states.iter().flat_map(|(from, (_, steps))| {
            let entering = steps.iter().filter(|step| !step.end.is_over);
            entering.map(|step| (from.at, step.end.at))
        })
    }
}
