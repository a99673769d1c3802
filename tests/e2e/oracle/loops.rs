//! Random joined conditions and `repeat until` loops, among edits and scenarios.
//!
//! A phrase is known by its seed. The same seed always gives the same words, so the model works a
//! loop out by making its phrases again on each turn.

use super::model::{Cell, Model, Piece, moved};
use super::{SMALL, Style, Writer, rounds, without_reasons};
use crate::support::run;

/// Every loop is made to end after this many turns.
const MAX_TURNS: usize = 6;
const STEPS: [(&str, Cell); 6] = [
    ("east", [0, 0, 1]),
    ("west", [0, 0, -1]),
    ("south", [0, 1, 0]),
    ("north", [0, -1, 0]),
    ("up", [1, 0, 0]),
    ("down", [-1, 0, 0]),
];

/// All that `repeat until stable` compares.
#[derive(PartialEq)]
struct Contents {
    walls: Vec<bool>,
    marked: Vec<bool>,
    pieces: Vec<String>,
}

fn contents(model: &Model) -> Contents {
    let describe = |piece: &Piece| {
        let shape = (piece.reaching.as_ref()).unwrap_or(&model.kinds[piece.kind].shape);
        format!("{:?}", (piece.cell, piece.kind, piece.facing, shape))
    };
    let mut pieces: Vec<String> = model.pieces.iter().map(describe).collect();
    pieces.sort();
    Contents {
        walls: model.walls.clone(),
        marked: model.marked.clone(),
        pieces,
    }
}

impl Writer {
    fn with_seed<T>(&mut self, seed: u64, make: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.random, fastrand::Rng::with_seed(seed));
        let made = make(self);
        self.random = outer;
        made
    }

    /// A region that often follows the marked zone, and may be mirrored or shifted either way.
    fn moved_region(&mut self) -> (String, Vec<bool>) {
        let (text, cells) = match self.random.usize(..4) {
            0 => ("spots".into(), self.model.marked.clone()),
            1 => self.boxes(),
            _ => self.region(1),
        };
        let (word, step) = STEPS[self.random.usize(..2 * self.order.len())];
        let distance = self.random.i64(-2..3);
        let choice = self.random.usize(..3);
        let source = |cell: Cell| match choice {
            0 => std::array::from_fn(|axis| match step[axis] {
                0 => cell[axis],
                _ => self.model.size[axis] - 1 - cell[axis],
            }),
            1 => moved(cell, step, -distance),
            _ => cell,
        };
        let holds = |cell| self.model.index(source(cell)).is_some_and(|at| cells[at]);
        let suffix = match choice {
            0 => format!(" mirrored {word}"),
            1 => format!(" shifted {word} {distance}"),
            _ => String::new(),
        };
        let cells = self.model.cells().map(holds).collect();
        (format!("({text}){suffix}"), cells)
    }

    /// A condition that can stand beside `and` and `or`.
    fn condition_part(&mut self, depth: usize) -> (String, bool) {
        let choice = self.random.usize(..if depth == 0 { 5 } else { 8 });
        if choice >= 5 {
            let (text, holds) = self.condition(depth - 1);
            return match choice {
                5 => (format!("({text})"), holds),
                _ => (format!("not ({text})"), !holds),
            };
        }
        let (text, cells) = self.moved_region();
        let count = cells.iter().filter(|&&holds| holds).count();
        match choice {
            0 => (format!("(some {text})"), count > 0),
            1 => (format!("(no {text})"), count == 0),
            2 => (format!("(count {text}) % 2 = 1"), count % 2 == 1),
            3 => (format!("min((count {text}), 9) > 4"), count > 4),
            _ => {
                // Without its guard, an empty subject would be an error.
                let (other, others) = self.moved_region();
                let is_within = (0..cells.len()).all(|at| !cells[at] || others[at]);
                (format!("((no {text}) or ({text} is {other}))"), is_within)
            }
        }
    }

    fn condition(&mut self, depth: usize) -> (String, bool) {
        let mut alternatives = Vec::new();
        let mut any_holds = false;
        for _ in 0..self.random.usize(1..3) {
            let count = self.random.usize(1..3);
            let (texts, truths): (Vec<String>, Vec<bool>) =
                (0..count).map(|_| self.condition_part(depth)).unzip();
            alternatives.push(texts.join(" and "));
            any_holds |= !truths.contains(&false);
        }
        (alternatives.join(" or "), any_holds)
    }

    /// Makes an edit that is allowed on any board. With `undoes`, it makes the opposite one.
    fn any_edit(&mut self, undoes: bool) -> String {
        let (text, cells) = self.moved_region();
        let kind = self.random.usize(..3);
        let adds = self.random.bool() != undoes;
        let before = self.model.clone();
        let mut occupants = before.occupants();
        let chosen = (0..cells.len()).filter(|&at| cells[at]);
        self.coverage = None;
        match (self.random.usize(..4), adds) {
            (0, true) => {
                for at in chosen {
                    self.model.walls[at] |= occupants[at].is_none();
                }
                format!("wall {text} except occupied")
            }
            (0, false) => {
                chosen.for_each(|at| self.model.walls[at] = false);
                format!("open {text}")
            }
            (1, true) => {
                for cell in before.cells() {
                    let piece = Piece {
                        cell,
                        kind,
                        facing: 2,
                        reaching: None,
                    };
                    self.try_piece(piece, &mut occupants, |at| cells[at]);
                }
                format!("place K{kind} on {text}")
            }
            (1, false) => {
                let stays = |piece: &Piece| before.under(piece).into_iter().all(|at| !cells[at]);
                self.model.pieces.retain(stays);
                format!("remove {text} and all")
            }
            (2, _) => {
                chosen.for_each(|at| self.model.marked[at] = adds);
                format!("{} {text} as spots", if adds { "mark" } else { "unmark" })
            }
            _ => {
                let cell = self.cell();
                self.model.marked[before.index(cell).unwrap()] = adds;
                let word = if adds { "mark" } else { "unmark" };
                format!("{word} {} as spots", self.written(cell))
            }
        }
    }

    /// Runs one turn of a loop. Some edits are taken back, so that the log holds more than the
    /// turn has changed.
    fn loop_body(&mut self) -> String {
        let mut edits = Vec::new();
        let seeds: Vec<u64> = (0..self.random.usize(1..4))
            .map(|_| self.random.u64(..))
            .collect();
        for &seed in &seeds {
            edits.push(self.with_seed(seed, |this| this.any_edit(false)));
        }
        for &seed in &seeds {
            if self.random.usize(..3) == 0 {
                edits.push(self.with_seed(seed, |this| this.any_edit(true)));
            }
        }
        edits.join("; ")
    }

    fn until_stable(&mut self) -> usize {
        let seed = self.random.u64(..);
        let mut body = String::new();
        let mut turns = 0;
        loop {
            let before = contents(&self.model);
            turns += 1;
            if turns < MAX_TURNS {
                body = self.with_seed(seed, Self::loop_body);
            }
            if contents(&self.model) == before {
                break;
            }
        }
        self.change(format!(
            "repeat until stable at most {turns} {{ let $t = $t + 1; if $t < {MAX_TURNS} {{ {body} }} }}"
        ));
        turns
    }

    fn until_true(&mut self) -> usize {
        let [body_seed, test_seed] = [(); 2].map(|()| self.random.u64(..));
        let mut body = String::new();
        let mut turns = 0;
        loop {
            let (test, holds) = self.with_seed(test_seed, |this| this.condition(1));
            if holds || turns == MAX_TURNS {
                self.change(format!(
                    "repeat until {test} or $t = {MAX_TURNS} at most {turns} {{ let $t = $t + 1; {body} }}"
                ));
                return turns;
            }
            turns += 1;
            body = self.with_seed(body_seed, Self::loop_body);
        }
    }

    fn loops_and_questions(&mut self, count: usize, may_fork: bool) {
        for _ in 0..count {
            self.line("let $t = 0".into());
            let answer = match self.random.usize(..7) {
                0 if may_fork => {
                    let before = self.model.clone();
                    self.line("scenario \"fork\" {".into());
                    self.loops_and_questions(3, false);
                    self.model = before;
                    self.change("}".into());
                    0
                }
                0..=2 => self.until_stable(),
                3 | 4 => self.until_true(),
                _ => {
                    let (text, holds) = self.condition(2);
                    let denial = if holds { "" } else { "not " };
                    self.line(format!(
                        "if {text} {{ let $t = 1 }}; expect {denial}({text})"
                    ));
                    usize::from(holds)
                }
            };
            self.line("print $t".into());
            self.expected += &format!("{answer}\n");
            self.edit();
            self.question();
        }
    }
}

fn loops_agree(seeds: u64, style: &Style) {
    for seed in 0..seeds * rounds() {
        let mut writer = Writer::new(seed, style.clone());
        writer.build_walls(style.walls);
        writer.place(style.pieces);
        writer.loops_and_questions(8, true);
        let ran = run(&writer.scene);
        assert!(
            ran.code == Some(0) && without_reasons(&ran.stdout) == writer.expected,
            "seed {seed}:\n{}\nmust print:\n{}\nbut printed:\n{}{}",
            writer.scene,
            writer.expected,
            ran.stdout,
            ran.stderr
        );
    }
}

#[test]
fn loops_on_flat_boards() {
    let size = [1..2, 1..8, 1..8];
    loops_agree(40, &Style { size, ..SMALL });
}

#[test]
fn loops_in_layers() {
    let size = [1..4, 1..5, 1..5];
    loops_agree(20, &Style { size, ..SMALL });
}

#[test]
fn loops_on_boards_wider_than_a_word() {
    let size = [1..2, 1..3, 62..70];
    loops_agree(6, &Style { size, ..SMALL });
}
