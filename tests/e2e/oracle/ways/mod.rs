//! Random walks with every allowed combination of ways, checked against `graph`.

mod graph;
mod phrases;

use super::{SMALL, Style, Writer, rounds};
use graph::{Door, Graph, Set, Ways};
use phrases::{Ground, Sort};

fn members(set: &[bool]) -> Vec<usize> {
    (0..set.len()).filter(|&at| set[at]).collect()
}

/// The answers of the model.
impl Writer {
    fn landable(&self, ways: &Ways, cells: &[bool]) -> Set {
        self.cells_where(|at| {
            cells[at] && !ways.avoided[at] && (ways.through[at] || !self.model.walls[at])
        })
    }

    fn enterable_with(&self, ways: &Ways, is_open: &[bool]) -> Set {
        self.cells_where(|at| {
            let mut doors = (0..is_open.len())
                .filter(|&door| ways.doors[door].cells[at])
                .peekable();
            let is_passable = ways.through[at] || doors.peek().is_some();
            !ways.avoided[at] && is_passable && doors.all(|door| is_open[door])
        })
    }

    fn graph(&self, ways: &Ways, from: &[bool]) -> Graph {
        let starts = members(&self.landable(ways, from));
        Graph::new(&self.model, ways, &self.enterable_with(ways, &[]), &starts)
    }

    /// The least count of each cell of `reachable from`.
    fn reached(&self, ways: &Ways, from: &[bool]) -> Vec<Option<i64>> {
        let solids = self
            .model
            .under_those(|piece| self.model.kinds[piece.kind].solid);
        let starts = self.landable(ways, from);
        let mut is_open = vec![false; ways.doors.len()];
        loop {
            let enterable = self.enterable_with(ways, &is_open);
            let counts = Graph::new(&self.model, ways, &enterable, &members(&starts)).counts;
            let is_reached = |at: usize| counts[at].is_some() && (starts[at] || enterable[at]);
            let is_lever = |at: usize| !ways.avoided[at] && (solids[at] || self.model.walls[at]);
            let is_found = |at: usize| is_reached(at) || (counts[at].is_some() && is_lever(at));
            let opens = |door: &Door| {
                let mut keys = members(&door.key).into_iter();
                if door.needs_every_key {
                    keys.all(is_found)
                } else {
                    keys.any(is_found)
                }
            };
            let shut = (0..is_open.len()).find(|&door| !is_open[door] && opens(&ways.doors[door]));
            match shut {
                Some(door) => is_open[door] = true,
                None => {
                    let count = |at| if is_reached(at) { counts[at] } else { None };
                    return (0..counts.len()).map(count).collect();
                }
            }
        }
    }

    /// The count of each cell of a goal.
    fn counts_of(&self, ways: &Ways, graph: &Graph, goal: &[bool]) -> Vec<Option<i64>> {
        let landable = self.landable(ways, goal);
        let count = |at: usize| if landable[at] { graph.counts[at] } else { None };
        members(goal).into_iter().map(count).collect()
    }
}

/// The questions.
impl Writer {
    fn answer(&mut self, question: String, lines: impl IntoIterator<Item = String>) {
        self.line(question);
        let lines: Vec<String> = lines.into_iter().collect();
        self.expect_lines(&lines);
    }

    fn listing(&mut self, region: String, cells: &[bool]) {
        let all: Vec<_> = self.model.cells().collect();
        let lines: Vec<String> = members(cells)
            .into_iter()
            .map(|at| self.written(all[at]))
            .collect();
        self.answer(format!("list {region}"), lines);
    }

    fn ask_of_reach(&mut self, text: &str, ways: &Ways) {
        let (from_text, from) = self.term(1);
        let counts = self.reached(ways, &from);
        let reached = self.cells_where(|at| counts[at].is_some());
        self.listing(format!("reachable from {from_text}{text}"), &reached);
        if !ways.doors.is_empty() {
            return;
        }
        let most = self.random.i64(0..9);
        let within = self.cells_where(|at| counts[at].is_some_and(|count| count <= most));
        self.listing(format!("within {most} steps of {from_text}{text}"), &within);
        let sum: i64 = counts.iter().map(|count| count.unwrap_or(-1000)).sum();
        let formula = format!("steps from {from_text}{text} else -1000");
        self.answer(format!("print sum of ({formula})"), [sum.to_string()]);
    }

    /// Several starts go to one goal, and then one start to several goals.
    fn ask_of_steps(&mut self, text: &str, ways: &Ways) {
        let mut from = self.term(1);
        let mut to = self.term(1);
        for turn in 0..5 {
            if turn < 3 {
                from = self.term(0);
            } else {
                to = self.term(1);
            }
            let graph = self.graph(ways, &from.1);
            let counts = self.counts_of(ways, &graph, &to.1);
            let least = counts.iter().flatten().min().copied();
            let most = counts
                .iter()
                .try_fold(0, |most, count| Some((*count)?.max(most)));
            let (every, count) = if turn == 4 {
                ("every ", most)
            } else {
                ("", least)
            };
            let question = format!(
                "print steps from {} to {every}{}{text} else -1",
                from.0, to.0
            );
            self.answer(question, [count.unwrap_or(-1).to_string()]);
            if turn >= 2 {
                let goal = self.landable(ways, &to.1);
                let route = least
                    .map(|least| graph.route(&goal, least))
                    .unwrap_or_default();
                self.listing(format!("route from {} to {}{text}", from.0, to.0), &route);
            }
        }
    }

    fn ask_of_leading(&mut self, text: &str, ways: &Ways) {
        let (goal_text, goal) = self.term(1);
        let all = self.cells_where(|_| true);
        let starts = members(&self.landable(ways, &all));
        let leading = self
            .graph(ways, &all)
            .leading_into(&self.landable(ways, &goal), &starts);
        self.listing(format!("leading into {goal_text}{text}"), &leading);
    }

    fn ask_of_parts(&mut self, text: &str, mut ways: Ways) {
        let (outside_text, outside) = self.term(1);
        ways.through = self.cells_where(|at| !outside[at]);
        ways.portals.clear();
        let cells = members(&ways.through);
        let mut labels: Vec<usize> = (0..outside.len()).collect();
        for (from, to) in self.graph(&ways, &ways.through).links() {
            let least = labels[from].min(labels[to]);
            let other = labels[from].max(labels[to]);
            for label in labels.iter_mut().filter(|label| **label == other) {
                *label = least;
            }
        }
        let firsts: Vec<usize> = cells
            .iter()
            .copied()
            .filter(|&at| labels[at] == at)
            .collect();
        let size = |first: &usize| labels.iter().filter(|&label| label == first).count();
        let largest = firsts.iter().copied().rev().max_by_key(size);
        let of = format!("(not {outside_text}){text}");
        self.answer(format!("count parts of {of}"), [firsts.len().to_string()]);
        let largest = self.cells_where(|at| Some(labels[at]) == largest);
        self.listing(format!("largest part of {of}"), &largest);
    }

    /// Asks about one walk, and again after a change that a stale answer would miss.
    fn scenario_with(&mut self, sorts: &[Sort]) {
        self.line("scenario \"ways\" {".into());
        let mut ground = Ground::new(self.model.walls.len());
        self.change_ground(&mut ground, 12);
        let seed = self.random.u64(..);
        for _ in 0..2 {
            let random = std::mem::replace(&mut self.random, fastrand::Rng::with_seed(seed));
            let (text, ways) = self.ways(sorts, &ground);
            self.ask_of_reach(&text, &ways);
            if ways.doors.is_empty() {
                self.ask_of_steps(&text, &ways);
                self.ask_of_leading(&text, &ways);
            }
            if sorts
                .iter()
                .all(|sort| matches!(sort, Sort::Moving | Sort::Gait | Sort::Rising))
            {
                self.ask_of_parts(&text, ways);
            }
            self.random = random;
            self.change_ground(&mut ground, 3);
        }
        self.line("}".into());
    }
}

/// Each set of ways that may stand in one walk.
fn combinations() -> Vec<Vec<Sort>> {
    let subset = |bits: u32| {
        let chosen = (0..)
            .zip(Sort::ALL)
            .filter(move |(bit, _)| bits >> bit & 1 == 1);
        chosen.map(|(_, sort)| sort).collect::<Vec<Sort>>()
    };
    (0..1 << Sort::ALL.len())
        .map(subset)
        .filter(|sorts| Sort::fit(sorts))
        .collect()
}

/// Checks a scenario for each set of ways. Gives the number of scenes in which `forced` ran.
fn agrees_on(sets: &[Vec<Sort>], forced: &str, style: &Style) -> u64 {
    let mut runs = 0;
    let scenes = (0..rounds()).flat_map(|_| sets.chunks(6));
    for (seed, sets) in (0..).zip(scenes) {
        let mut writer = Writer::new(seed, style.clone());
        writer.line("field height; field price".into());
        writer.build_walls(style.walls * (1 + seed % 2) as usize);
        writer.place(style.pieces);
        for sorts in sets {
            writer.scenario_with(sorts);
        }
        runs += u64::from(writer.verify(forced, seed));
    }
    runs
}

/// So many of the combinations for which `is_wanted` holds, picked at random.
fn sample(count: usize, is_wanted: impl Fn(&[Sort]) -> bool) -> Vec<Vec<Sort>> {
    let mut sets = combinations();
    sets.retain(|sorts| is_wanted(sorts));
    let mut random = fastrand::Rng::with_seed(count as u64);
    (0..count)
        .map(|_| sets[random.usize(..sets.len())].clone())
        .collect()
}

const FLAT: Style = Style {
    size: [1..2, 3..8, 3..8],
    walls: 6,
    pieces: 3,
    radius: 2,
    ..SMALL
};

#[test]
fn in_each_combination() {
    agrees_on(&combinations(), "", &FLAT);
}

#[test]
fn jumps_on_wide_boards() {
    let style = Style {
        size: [1..2, 6..10, 10..16],
        walls: 16,
        ..FLAT
    };
    agrees_on(
        &sample(24, |sorts| sorts.contains(&Sort::Jumping)),
        "",
        &style,
    );
}

#[test]
fn in_layers() {
    let style = Style {
        size: [2..4, 2..5, 2..5],
        ..FLAT
    };
    agrees_on(
        &sample(24, |sorts| !sorts.contains(&Sort::Jumping)),
        "",
        &style,
    );
}

#[test]
fn parts_by_gaits_and_slopes() {
    let joins = |sort: &Sort| matches!(sort, Sort::Moving | Sort::Gait | Sort::Rising);
    agrees_on(&sample(24, |sorts| sorts.iter().all(joins)), "", &FLAT);
}

#[test]
fn by_each_strategy() {
    let is_uniform = |sorts: &[Sort]| {
        sorts
            .iter()
            .all(|sort| matches!(sort, Sort::Moving | Sort::Bounds | Sort::Opening))
    };
    let cases = [
        ("WalkWindows", sample(30, |_| true)),
        (
            "WalkBack",
            sample(30, |sorts| !sorts.contains(&Sort::Opening)),
        ),
        (
            "WalkSteps",
            sample(18, |sorts| sorts.contains(&Sort::Jumping)),
        ),
        (
            "WalkSteps",
            sample(12, |sorts| sorts.contains(&Sort::Costing)),
        ),
        ("WalkGraph", sample(18, is_uniform)),
        ("WalkRounds", sample(18, is_uniform)),
    ];
    for (forced, sets) in cases {
        assert!(agrees_on(&sets, forced, &FLAT) >= 2, "{forced} hardly ran");
    }
}
