//! Random walks and parts, each as text and as what its definition gives on the model.

use std::collections::VecDeque;

use super::model::{Direction, FACES, Shape, moved};
use super::{SMALL, Style, Writer, agrees, agrees_forcing};

type Set = Vec<bool>;

struct Door {
    cells: Set,
    key: Set,
    needs_every_key: bool,
}

struct Walk {
    from: Set,
    through: Set,
    avoided: Set,
    moves: Shape,
    doors: Vec<Door>,
}

fn members(set: &[bool]) -> impl Iterator<Item = usize> {
    (0..set.len()).filter(|&at| set[at])
}

impl Writer {
    /// A term that is mostly a cell or two, so that a walk has some way to go.
    pub fn term(&mut self, depth: usize) -> (String, Set) {
        if self.random.usize(..3) == 0 {
            let (text, cells) = self.region(depth);
            return (format!("({text})"), cells);
        }
        let cells: Vec<_> = (0..self.random.usize(1..3)).map(|_| self.cell()).collect();
        let text: Vec<_> = cells.iter().map(|&cell| self.written(cell)).collect();
        (
            text.join(" "),
            self.model
                .cells()
                .map(|cell| cells.contains(&cell))
                .collect(),
        )
    }

    pub fn moving(&mut self) -> (String, Shape) {
        let compass = |eighths: &[usize]| {
            eighths
                .iter()
                .map(|&eighths| Direction::Turn(eighths))
                .collect()
        };
        let (text, shape) = match self.random.usize(..10) {
            0..=2 => return (String::new(), Shape::Diamond(1)),
            3 | 4 => ("square 1".into(), Shape::Square(1)),
            5 => (
                "ray north south east west".into(),
                Shape::Rays(compass(&[0, 2, 4, 6]), i64::MAX),
            ),
            6 => (
                "ray north south east west 3".into(),
                Shape::Rays(compass(&[0, 2, 4, 6]), 3),
            ),
            _ => self.shape_part(2),
        };
        (format!(" moving ({text})"), shape)
    }

    /// The text of its `from` and of its ways, and the walk.
    fn walk(&mut self, depth: usize, may_have_doors: bool) -> (String, String, Walk) {
        let ((from_text, from), (moving, moves)) = (self.term(depth), self.moving());
        let (mut ways, solids) = (
            vec![moving],
            self.model
                .under_those(|piece| self.model.kinds[piece.kind].solid),
        );
        let through = self.cells_where(|at| !self.model.walls[at] && !solids[at]);
        let mut walk = Walk {
            from,
            through,
            avoided: self.cells_where(|_| false),
            moves,
            doors: Vec::new(),
        };
        if self.random.usize(..3) == 0 {
            let (text, cells) = self.region(depth);
            ways.push(format!(" through not ({text})"));
            walk.through = self.cells_where(|at| !cells[at]);
        }
        if self.random.usize(..3) == 0 {
            let (text, cells) = self.term(depth);
            ways.push(format!(" avoiding {text}"));
            walk.avoided = cells;
        }
        for _ in 0..if may_have_doors {
            self.random.usize(..4)
        } else {
            0
        } {
            let (door, cells) = if self.random.bool() {
                self.boxes()
            } else {
                self.term(depth)
            };
            let (key_text, key) = self.term(depth);
            // With `every`, a door whose key has no cell is an error.
            let needs_every_key = self.random.usize(..3) == 0 && key.contains(&true);
            ways.push(format!(
                " opening {door} with {}{key_text}",
                if needs_every_key { "every " } else { "" }
            ));
            walk.doors.push(Door {
                cells,
                key,
                needs_every_key,
            });
        }
        self.random.shuffle(&mut ways);
        (from_text, ways.concat(), walk)
    }

    fn may_end_on(&self, walk: &Walk, at: usize) -> bool {
        !walk.avoided[at] && (walk.through[at] || !self.model.walls[at])
    }

    /// For each cell, the fewest steps that land on it, and where a step from it leads if the walk
    /// goes on from there.
    fn search(&self, walk: &Walk, enterable: &[bool]) -> Vec<Option<(i64, Vec<usize>)>> {
        let mut found = vec![None; enterable.len()];
        let mut queue: VecDeque<usize> = members(&walk.from)
            .filter(|&at| self.may_end_on(walk, at))
            .collect();
        queue
            .iter()
            .for_each(|&at| found[at] = Some((0, Vec::new())));
        while let Some(at) = queue.pop_front() {
            let steps = found[at].as_ref().unwrap().0;
            let next = if steps == 0 || enterable[at] {
                self.model.step(&walk.moves, at, enterable)
            } else {
                Vec::new()
            };
            for &to in &next {
                if found[to].is_none() {
                    found[to] = Some((steps + 1, Vec::new()));
                    queue.push_back(to);
                }
            }
            found[at] = Some((steps, next));
        }
        found
    }

    fn enterable(&self, walk: &Walk, is_open: &[bool]) -> Set {
        self.cells_where(|at| {
            let doors: Vec<bool> = walk
                .doors
                .iter()
                .zip(is_open)
                .filter(|(door, _)| door.cells[at])
                .map(|(_, open)| *open)
                .collect();
            !walk.avoided[at]
                && if doors.is_empty() {
                    walk.through[at]
                } else {
                    !doors.contains(&false)
                }
        })
    }

    fn reachable(&self, walk: &Walk, most: i64) -> Set {
        let solids = self
            .model
            .under_those(|piece| self.model.kinds[piece.kind].solid);
        let mut is_open = vec![false; walk.doors.len()];
        loop {
            let enterable = self.enterable(walk, &is_open);
            let found = self.search(walk, &enterable);
            let reached = self.cells_where(|at| {
                found[at]
                    .as_ref()
                    .is_some_and(|(steps, _)| *steps <= most && (*steps == 0 || enterable[at]))
            });
            let is_lever = |at: usize| {
                found[at].is_some() && !walk.avoided[at] && (solids[at] || self.model.walls[at])
            };
            let is_got = |at: usize| reached[at] || is_lever(at);
            let opens = |door: &Door| {
                if door.needs_every_key {
                    members(&door.key).all(is_got)
                } else {
                    members(&door.key).any(is_got)
                }
            };
            let now_open: Vec<bool> = walk
                .doors
                .iter()
                .zip(&is_open)
                .map(|(door, was_open)| *was_open || opens(door))
                .collect();
            if now_open == std::mem::replace(&mut is_open, now_open.clone()) {
                return reached;
            }
        }
    }

    /// The steps to each cell of a goal.
    fn distances(&self, walk: &Walk, goal: &[bool]) -> Vec<Option<i64>> {
        let found = self.search(walk, &self.enterable(walk, &[]));
        members(goal)
            .map(|at| {
                found[at]
                    .as_ref()
                    .filter(|_| self.may_end_on(walk, at))
                    .map(|found| found.0)
            })
            .collect()
    }

    fn route(&self, walk: &Walk, goal: &[bool]) -> Set {
        let (found, fewest) = (
            self.search(walk, &self.enterable(walk, &[])),
            self.distances(walk, goal).into_iter().flatten().min(),
        );
        let steps = |at: usize| found[at].as_ref().map(|found| found.0);
        let mut route = self.cells_where(|at| {
            goal[at] && self.may_end_on(walk, at) && fewest.is_some() && steps(at) == fewest
        });
        for level in (0..fewest.unwrap_or(0)).rev() {
            let leads_on = |at: usize| {
                steps(at) == Some(level)
                    && found[at].as_ref().unwrap().1.iter().any(|&to| route[to])
            };
            route = self.cells_where(|at| route[at] || leads_on(at));
        }
        route
    }

    /// The text after `parts of`, and each part's cells, in the order of their first.
    fn parts(&mut self, depth: usize) -> (String, Vec<Vec<usize>>) {
        let (text, cells) = if self.random.bool() {
            self.region(depth)
        } else {
            ("open".into(), self.cells_where(|at| !self.model.walls[at]))
        };
        let (moving, moves) = self.moving();
        let mut labels: Vec<usize> = (0..cells.len()).collect();
        for from in members(&cells) {
            for to in self
                .model
                .step(&moves, from, &cells)
                .into_iter()
                .filter(|&to| cells[to])
            {
                let (least, other) = (labels[from].min(labels[to]), labels[from].max(labels[to]));
                if least != other {
                    labels
                        .iter_mut()
                        .filter(|label| **label == other)
                        .for_each(|label| *label = least);
                }
            }
        }
        let part = |first: usize| members(&cells).filter(|&at| labels[at] == first).collect();
        (
            format!("({text}){moving}"),
            members(&cells)
                .filter(|&at| labels[at] == at)
                .map(part)
                .collect(),
        )
    }

    /// Any of the regions that are about walks, in parentheses.
    pub fn walk_region(&mut self, depth: usize) -> (String, Set) {
        let choice = self.random.usize(..8);
        let (from, ways, walk) = self.walk(depth, choice < 3);
        match choice {
            0..3 => (
                format!("(reachable from {from}{ways})"),
                self.reachable(&walk, i64::MAX),
            ),
            3 => {
                let most = self.random.i64(0..12);
                (
                    format!("(within {most} steps of {from}{ways})"),
                    self.reachable(&walk, most),
                )
            }
            4 | 5 => {
                let (to, goal) = self.term(depth);
                (
                    format!("(route from {from} to {to}{ways})"),
                    self.route(&walk, &goal),
                )
            }
            6 => {
                let (text, parts) = self.parts(depth);
                let largest = parts
                    .into_iter()
                    .rev()
                    .max_by_key(Vec::len)
                    .unwrap_or_default();
                (
                    format!("(largest part of {text})"),
                    self.cells_where(|at| largest.contains(&at)),
                )
            }
            _ => {
                let (text, cells) = self.region(depth);
                let is_inside = |cell| self.model.index(cell).is_some_and(|at| cells[at]);
                let faces = &FACES[..2 * self.order.len()];
                let is_edge = |cell| {
                    is_inside(cell) && !faces.iter().all(|&face| is_inside(moved(cell, face, 1)))
                };
                (
                    format!("(edge of ({text}))"),
                    self.model.cells().map(is_edge).collect(),
                )
            }
        }
    }

    /// Half of the time it asks about the same walk as earlier questions did, which a stale answer
    /// would get wrong.
    pub fn walk_question(&mut self) -> Vec<String> {
        let (choice, cells): (_, Vec<_>) = (self.random.usize(..6), self.model.cells().collect());
        let seed = if self.random.bool() {
            self.usual_seed
        } else {
            self.random.u64(..)
        };
        let random = std::mem::replace(&mut self.random, fastrand::Rng::with_seed(seed));
        let lines = match choice {
            0 => {
                let (text, parts) = self.parts(1);
                let variables = ["$a", "$b", "$c"][..self.order.len()].join(",");
                self.line(format!(
                    "count parts of {text}\nfor {variables} in parts of {text} {{ print \"{variables}\" }}"
                ));
                [parts.len().to_string()]
                    .into_iter()
                    .chain(parts.iter().map(|part| self.written(cells[part[0]])))
                    .collect()
            }
            1..=3 => {
                let (text, region) = self.walk_region(1);
                self.line(format!("list {text}"));
                members(&region).map(|at| self.written(cells[at])).collect()
            }
            _ => {
                let (from, ways, walk) = self.walk(1, false);
                self.random = fastrand::Rng::with_seed(random.get_seed());
                (0..6)
                    .map(|_| self.steps_question(&from, &ways, &walk))
                    .collect()
            }
        };
        self.random = random;
        lines
    }

    fn steps_question(&mut self, from: &str, ways: &str, walk: &Walk) -> String {
        let ((to, goal), is_every) = (self.term(1), self.random.usize(..3) == 0);
        self.line(format!(
            "print steps from {from} to {}{to}{ways} else -1",
            if is_every { "every " } else { "" }
        ));
        let mut distances = self.distances(walk, &goal).into_iter();
        let steps = if is_every {
            distances.try_fold(0, |most, steps| Some(steps?.max(most)))
        } else {
            distances.flatten().min()
        };
        steps.unwrap_or(-1).to_string()
    }
}

const FLAT: Style = Style {
    size: [1..2, 2..12, 2..12],
    walls: 20,
    radius: 3,
    walks: 0.7,
    turns: 24,
    ..SMALL
};
const LAYERED: Style = Style {
    size: [2..5, 2..6, 2..6],
    walls: 30,
    radius: 2,
    ..FLAT
};

#[test]
fn on_flat_boards() {
    agrees(40, &FLAT);
    agrees(10, &Style { side: 2, ..FLAT });
}

#[test]
fn in_layers() {
    agrees(30, &LAYERED);
}

#[test]
fn across_the_end_of_a_word() {
    agrees(
        8,
        &Style {
            size: [1..2, 1..4, 62..67],
            ..FLAT
        },
    );
}

#[test]
fn on_boards_that_are_larger_than_the_first_window() {
    agrees(
        4,
        &Style {
            size: [1..2, 200..260, 2..4],
            walls: 6,
            huddle: 0.7,
            has_far_shapes: false,
            turns: 14,
            ..FLAT
        },
    );
}

#[test]
fn by_each_strategy() {
    for forced in [
        "WalkBoxes",
        "WalkCells",
        "WalkWindows",
        "WalkCells,WalkWindows",
        "Sparse,WalkBoxes",
        "WalkGraph",
        "WalkBack",
    ] {
        for style in [FLAT, LAYERED] {
            assert!(
                agrees_forcing(forced, 6, &style) >= 2,
                "{forced} hardly ran"
            );
        }
    }
}
