//! Writes random scenes, works out what they must print with a naive model, and compares that with
//! the program.
//!
//! `strategies.rs` forces each of the engine's strategies on small boards. The styles here leave
//! the choice to the engine, at sizes where it differs. `ORACLE_ROUNDS=50` makes a longer run.

mod definitions;
mod formulas;
mod loops;
mod model;
mod phrases;
mod problems;
mod strategies;
mod walks;
mod ways;

use std::fmt::Write;
use std::ops::Range;
use std::rc::Rc;

use crate::support::{BINARY, Folder, Ran};
use model::{Cell, Coverage, Kind, Model, Piece, between};
use phrases::COMPASS_WORDS;

#[derive(Clone)]
struct Style {
    /// Layers, rows and columns.
    size: [Range<i64>; 3],
    pieces: usize,
    walls: usize,
    radius: i64,
    /// The share of cells that are picked near one spot, and of shapes that are just rays.
    huddle: f64,
    rays: f64,
    /// Whether a shape may reach across the whole board.
    has_far_shapes: bool,
    /// The longest side of a piece.
    side: i64,
    /// The share of questions that are about walks.
    walks: f64,
    turns: usize,
}

const SMALL: Style = Style {
    size: [1..2, 1..12, 1..12],
    pieces: 6,
    walls: 12,
    radius: 4,
    huddle: 0.0,
    rays: 0.1,
    has_far_shapes: true,
    side: 1,
    walks: 0.0,
    turns: 40,
};

struct Writer {
    random: fastrand::Rng,
    style: Style,
    model: Model,
    coverage: Option<Rc<Coverage>>,
    /// The model's axis for each written number.
    order: Vec<usize>,
    low: Cell,
    spot: Cell,
    usual_seed: u64,
    /// Whether a pattern or an oblong piece is about, which cannot face diagonally.
    turns_by_quarters: bool,
    scene: String,
    expected: String,
}

impl Writer {
    fn new(seed: u64, style: Style) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let size = style.size.clone().map(|sides| random.i64(sides));
        let (is_flat, is_x_first) = (style.size[0].end == 2, random.bool());
        let order = [vec![0, 1, 2], vec![2, 0, 1], vec![1, 2], vec![2, 1]]
            [2 * usize::from(is_flat) + usize::from(is_x_first)]
        .clone();
        let blank = vec![false; size.iter().product::<i64>() as usize];
        let model = Model {
            size,
            kinds: Vec::new(),
            walls: blank.clone(),
            marked: blank,
            pieces: Vec::new(),
        };
        let (low, spot) = (
            size.map(|_| random.i64(-9..9)),
            size.map(|side| random.i64(0..side)),
        );
        let mut this = Self {
            random,
            style,
            model,
            coverage: None,
            order,
            low,
            spot,
            usual_seed: 1000 * seed,
            turns_by_quarters: false,
            scene: String::new(),
            expected: String::new(),
        };
        let sides: Vec<String> = this
            .order
            .iter()
            .map(|&axis| size[axis].to_string())
            .collect();
        let axes = ["", ["as x,y,z", "as x,y"][usize::from(is_flat)]][usize::from(is_x_first)];
        this.line(format!(
            "grid {} from {} {axes}\nzone spots",
            sides.join("x"),
            this.written([0; 3])
        ));
        this.line("say wall \"#\"; say occupied \"$kind $count $level\"; say covered \"* $count $level\"; say uncovered \".\"".into());
        for kind in 0..3 {
            let ((text, shape), solid, stacks) = (
                this.shape(),
                this.random.usize(..5) == 0,
                this.random.bool(),
            );
            let [rows, columns] = [(); 2].map(|()| {
                if this.style.side > 1 && kind > 0 {
                    this.random.i64(1..=this.style.side)
                } else {
                    1
                }
            });
            this.turns_by_quarters |= text.contains("pattern") || rows != columns;
            this.line(format!(
                "kind K{kind} {{ reaches {text}; size {columns} by {rows}{}{} }}",
                ["", "; solid"][usize::from(solid)],
                ["", "; stacks"][usize::from(stacks)]
            ));
            this.model.kinds.push(Kind {
                shape,
                solid,
                stacks,
                size: [rows, columns],
            });
        }
        this
    }

    fn line(&mut self, text: String) {
        writeln!(self.scene, "{text}").unwrap();
    }

    fn change(&mut self, text: String) {
        self.coverage = None;
        self.line(text);
    }

    fn coverage(&mut self) -> Rc<Coverage> {
        self.coverage
            .get_or_insert_with(|| Rc::new(self.model.coverage()))
            .clone()
    }

    /// Puts a piece in the model, if it may stand there and all of its cells are `allowed`.
    fn try_piece(
        &mut self,
        piece: Piece,
        occupants: &mut [Option<usize>],
        allowed: impl Fn(usize) -> bool,
    ) -> bool {
        let Model { kinds, walls, .. } = &self.model;
        let may_stand = |at: usize| {
            allowed(at)
                && !walls[at]
                && occupants[at].is_none_or(|other| kinds[piece.kind].stacks && kinds[other].stacks)
        };
        let fits = self
            .model
            .footprint(&piece)
            .into_iter()
            .all(|cell| self.model.index(cell).is_some_and(may_stand));
        if fits {
            self.model
                .under(&piece)
                .into_iter()
                .for_each(|at| occupants[at] = Some(piece.kind));
            self.model.pieces.push(piece);
        }
        fits
    }

    fn place(&mut self, count: usize) {
        let mut occupants = self.model.occupants();
        for _ in 0..count {
            let (cell, kind) = (self.cell(), self.random.usize(..3));
            let (text, reaching) = if self.random.usize(..8 + count / 4) == 0 {
                Some(self.shape())
            } else {
                None
            }
            .unzip();
            let is_square = self.turns_by_quarters
                || text.as_ref().is_some_and(|text| text.contains("pattern"));
            let facing = if is_square {
                2 * self.random.usize(..4)
            } else {
                self.random.usize(..8)
            };
            // Many pieces that are all alike are handled in ways of their own.
            let facing = if kind == 0 && count > 50 { 2 } else { facing };
            if self.try_piece(
                Piece {
                    cell,
                    kind,
                    facing,
                    reaching,
                },
                &mut occupants,
                |_| true,
            ) {
                let stance = text.map_or(String::new(), |text| format!(" reaching {text}"));
                let stance = if facing == 2 {
                    stance
                } else {
                    format!(" facing {}{stance}", COMPASS_WORDS[facing])
                };
                self.change(format!("place K{kind} at {}{stance}", self.written(cell)));
            }
        }
    }

    fn build_walls(&mut self, count: usize) {
        let occupants = self.model.occupants();
        for _ in 0..count {
            let (cell, builds) = (self.cell(), self.random.usize(..5) > 0);
            let at = self.model.index(cell).unwrap();
            if occupants[at].is_none() {
                self.model.walls[at] = builds;
                self.change(format!(
                    "{} {}",
                    if builds { "wall" } else { "open" },
                    self.written(cell)
                ));
            }
        }
    }

    fn edit(&mut self) {
        let (kind, mut occupants) = (self.random.usize(..3), self.model.occupants());
        let (text, cells) = if self.random.bool() {
            self.boxes()
        } else {
            self.region(1)
        };
        let chosen = || (0..cells.len()).filter(|&at| cells[at]);
        let before = self.model.clone();
        match self.random.usize(..12) {
            0 if chosen().count() <= self.style.pieces * 3 => {
                let mut free = cells.clone();
                for cell in before.cells() {
                    let piece = Piece {
                        cell,
                        kind,
                        facing: 2,
                        reaching: None,
                    };
                    if self.try_piece(piece.clone(), &mut occupants, |at| free[at]) {
                        before
                            .under(&piece)
                            .into_iter()
                            .for_each(|at| free[at] = false);
                    }
                }
                self.change(format!("place K{kind} on {text}"));
            }
            1 if chosen().count() < cells.len() / 2 => {
                chosen()
                    .filter(|&at| occupants[at].is_none())
                    .for_each(|at| self.model.walls[at] = true);
                self.change(format!("wall ({text}) except occupied"));
            }
            2 => {
                chosen().for_each(|at| self.model.walls[at] = false);
                self.change(format!("open {text}"));
            }
            3 => {
                chosen().for_each(|at| self.model.marked[at] = true);
                self.change(format!("mark {text} as spots"));
            }
            4 => {
                self.model
                    .pieces
                    .retain(|piece| !before.under(piece).into_iter().any(|at| cells[at]));
                self.change(format!("remove ({text}) and all"));
            }
            5 if self.random.bool() => {
                self.model.pieces.retain(|piece| piece.kind != kind);
                self.change(format!("remove K{kind}"));
            }
            5..=7 if !self.model.pieces.is_empty() => {
                let cell = self.model.pieces[self.random.usize(..self.model.pieces.len())].cell;
                self.model
                    .pieces
                    .retain(|piece| !before.footprint(piece).contains(&cell));
                self.change(format!("remove {}", self.written(cell)));
            }
            8 => self.build_walls(1 + self.style.walls / 3),
            _ => self.place(1 + self.style.pieces / 3),
        }
    }

    /// What `ask`, `show`, `show counts` and `show levels` print for a cell.
    fn answers(&self, cell: Cell, coverage: &Coverage, occupants: &[Option<usize>]) -> [String; 4] {
        let at = self.model.index(cell).unwrap();
        let (count, level) = (
            coverage.counts.iter().map(|counts| counts[at]).sum::<i64>(),
            coverage.levels[at],
        );
        let (asked, shown) = match (occupants[at], count) {
            _ if self.model.walls[at] => return ["#"; 4].map(String::from),
            (Some(kind), _) => (format!("K{kind} {count} {level}"), "K"),
            (_, 0) => (".".into(), "."),
            _ => (format!("* {count} {level}"), "*"),
        };
        [asked, shown.into(), count.to_string(), level.to_string()]
    }

    /// Half of the time it has the same words as earlier ones.
    fn usual_or_new_region(&mut self) -> (String, Vec<bool>) {
        let seed = if self.random.bool() {
            self.usual_seed + self.random.u64(..2)
        } else {
            self.random.u64(..)
        };
        let random = std::mem::replace(&mut self.random, fastrand::Rng::with_seed(seed));
        let region = self.region(2);
        self.random = random;
        region
    }

    fn piece_name(&self, piece: &Piece) -> String {
        format!("K{} at {}", piece.kind, self.written(piece.cell))
    }

    fn pieces_question(&mut self) -> Vec<String> {
        let (text, cells) = self.region(1);
        self.line(format!("count pieces on ({text}); list pieces on ({text})"));
        let mut on: Vec<_> = self
            .model
            .pieces
            .iter()
            .filter(|piece| self.model.under(piece).iter().any(|&at| cells[at]))
            .collect();
        on.sort_by_key(|piece| piece.cell);
        [on.len().to_string()]
            .into_iter()
            .chain(on.into_iter().map(|piece| self.piece_name(piece)))
            .collect()
    }

    /// `why` names the three nearest pieces of a cell that none reaches. `without_reasons` cuts its
    /// lines down to those.
    fn nearest_question(&mut self, coverage: &Coverage) -> Vec<String> {
        let cells: Vec<Cell> = (0..20).map(|_| self.cell()).collect();
        let is_uncovered = |at: usize| {
            !self.model.walls[at] && coverage.counts.iter().all(|counts| counts[at] == 0)
        };
        let Some(cell) = cells
            .into_iter()
            .find(|&cell| self.model.index(cell).is_some_and(is_uncovered))
        else {
            return Vec::new();
        };
        // `why` passes over a piece whose shape is empty, and the model cannot always tell one.
        let kinds = self.model.kinds.iter().map(|kind| &kind.shape);
        let own = self.model.pieces.iter().flat_map(|piece| &piece.reaching);
        if kinds.chain(own).any(may_be_empty) {
            return Vec::new();
        }
        self.line(format!("why {}", self.written(cell)));
        let squared = |other: Cell| {
            (0..3)
                .map(|axis| (other[axis] - cell[axis]).pow(2))
                .sum::<i64>()
        };
        let mut pieces: Vec<_> = self.model.pieces.iter().collect();
        pieces
            .sort_by_cached_key(|piece| self.model.footprint(piece).into_iter().map(squared).min());
        pieces
            .into_iter()
            .take(3)
            .map(|piece| self.piece_name(piece))
            .collect()
    }

    fn question(&mut self) {
        let (coverage, occupants) = (self.coverage(), self.model.occupants());
        let lines: Vec<String> = match self.random.usize(..10) {
            _ if self.style.walks > 0.0 && self.random.f64() < self.style.walks => {
                self.walk_question()
            }
            8 => self.pieces_question(),
            9 => self.nearest_question(&coverage),
            0 | 1 => {
                // A long run of questions is answered from one painting of the board.
                let count = [6, 6, 6, 400][self.random.usize(..4)];
                let cells: Vec<Cell> = (0..count).map(|_| self.cell()).collect();
                self.line(format!(
                    "ask {}",
                    cells
                        .iter()
                        .map(|&cell| self.written(cell))
                        .collect::<Vec<_>>()
                        .join(" ")
                ));
                cells
                    .into_iter()
                    .map(|cell| self.answers(cell, &coverage, &occupants)[0].clone())
                    .collect()
            }
            2 => {
                let (low, view) = (self.cell(), self.random.usize(1..4));
                let high = std::array::from_fn(|axis| {
                    (low[axis] + self.random.i64(0..9)).min(self.model.size[axis] - 1)
                });
                self.line(format!(
                    "show {} in {}..{}",
                    ["", "", "counts", "levels"][view],
                    self.written(low),
                    self.written(high)
                ));
                let row = |first: Cell| {
                    between(first, [first[0], first[1], high[2]])
                        .map(|cell| self.answers(cell, &coverage, &occupants)[view].clone())
                };
                let rows = between(low, [high[0], high[1], low[2]]).map(|first| {
                    let gap = if first[1] == low[1] && first[0] > low[0] {
                        "\n"
                    } else {
                        ""
                    };
                    gap.to_owned()
                        + &row(first)
                            .collect::<Vec<_>>()
                            .join(if view == 1 { "" } else { " " })
                });
                rows.collect()
            }
            choice => {
                // Asking again after edits is what brings a tally up to date.
                let (text, cells) = self.usual_or_new_region();
                let listed: Vec<Cell> = self
                    .model
                    .cells()
                    .zip(cells)
                    .filter_map(|(cell, holds)| holds.then_some(cell))
                    .collect();
                let is_listed = choice == 3 && listed.len() < 3000;
                self.line(format!(
                    "{} {text}",
                    if is_listed { "list" } else { "count" }
                ));
                if is_listed {
                    listed.into_iter().map(|cell| self.written(cell)).collect()
                } else {
                    vec![listed.len().to_string()]
                }
            }
        };
        self.expect_lines(&lines);
    }

    /// Notes what the last question must print, and marks the place in case it does not.
    fn expect_lines(&mut self, lines: &[String]) {
        self.expected
            .extend(lines.iter().flat_map(|line| [line, "\n"]));
        let marker = format!("after byte {}", self.scene.len());
        self.line(format!("print \"{marker}\""));
        self.expected.extend([&marker, "\n"]);
    }

    fn turns(&mut self, count: usize, may_fork: bool) {
        for _ in 0..count {
            match self.random.usize(..12) {
                0 if may_fork => {
                    let before = self.model.clone();
                    self.line("scenario \"fork\" {".into());
                    self.edit();
                    self.turns(4, false);
                    self.model = before;
                    self.change("}".into());
                }
                0..=3 => self.edit(),
                _ => self.question(),
            }
        }
    }
}

fn without_reasons(output: &str) -> String {
    let name = |line: &str| {
        line.split(' ')
            .take(3)
            .collect::<Vec<_>>()
            .join(" ")
            .trim_end_matches(',')
            .to_owned()
    };
    let lines = output
        .lines()
        .filter(|line| !line.contains(" is uncovered"));
    lines
        .map(|line| line.strip_prefix("  ").map_or(line.to_owned(), name) + "\n")
        .collect()
}

fn may_be_empty(shape: &model::Shape) -> bool {
    use model::Shape::{Combined, Disc, Light, Rays, Shifted};
    match shape {
        Light(0) | Disc(0, true) | Rays(_, 0) => true,
        Shifted(inner, ..) => may_be_empty(inner),
        Combined(first, _, second) => may_be_empty(first) && may_be_empty(second),
        _ => false,
    }
}

fn rounds() -> u64 {
    std::env::var("ORACLE_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

fn agrees(seeds: u64, style: &Style) {
    agrees_forcing("", seeds, style);
}

/// Gives the number of scenes in which all of the strategies in `forced` ran.
fn agrees_forcing(forced: &str, seeds: u64, style: &Style) -> u64 {
    let mut runs = 0;
    for seed in 0..seeds * rounds() {
        let mut writer = Writer::new(seed, style.clone());
        writer.build_walls(style.walls * (seed % 3) as usize);
        writer.place(style.pieces);
        writer.turns(style.turns, true);
        runs += u64::from(writer.verify(forced, seed));
    }
    runs
}

impl Writer {
    /// Runs the scene, and compares its output. Returns true if all the strategies in `forced` ran.
    fn verify(&self, forced: &str, seed: u64) -> bool {
        let folder = Folder::new().with("case.scene", &self.scene);
        let mut ran = Ran::of(
            folder
                .command(BINARY)
                .args(["run", "--no-limit", "case.scene"])
                .env("SCENE_STRATEGIES", forced),
            b"",
        );
        ran.stdout = without_reasons(&ran.stdout);
        let has_run = ran.stderr.contains(&format!(
            "strategies that ran: [{}]",
            forced.replace(',', ", ")
        ));
        if (ran.code, &ran.stdout) != (Some(0), &self.expected) {
            let same = ran
                .stdout
                .lines()
                .zip(self.expected.lines())
                .take_while(|(a, b)| a == b)
                .count();
            let marker = self
                .expected
                .lines()
                .skip(same)
                .find_map(|line| line.strip_prefix("after byte "));
            let scene = &self.scene[..marker.map_or(self.scene.len(), |end| end.parse().unwrap())];
            let [found, wanted] = [&ran.stdout, &self.expected].map(|text| text.lines().nth(same));
            panic!(
                "{scene}\nseed {seed}: its last question gave {found:?}, not {wanted:?}\n{}",
                ran.stderr
            );
        }
        has_run
    }
}

#[test]
fn small_flat_boards() {
    agrees(120, &SMALL);
}

#[test]
fn small_boards_in_layers() {
    agrees(
        60,
        &Style {
            size: [1..6, 1..7, 1..7],
            ..SMALL
        },
    );
}

#[test]
fn pieces_of_several_cells() {
    agrees(
        60,
        &Style {
            size: [1..2, 4..16, 4..16],
            side: 3,
            pieces: 12,
            ..SMALL
        },
    );
    agrees(
        20,
        &Style {
            size: [2..4, 4..9, 4..9],
            side: 3,
            pieces: 12,
            ..SMALL
        },
    );
}

#[test]
fn widths_either_side_of_a_word() {
    agrees(
        20,
        &Style {
            size: [1..2, 1..14, 60..69],
            pieces: 20,
            walls: 40,
            radius: 9,
            ..SMALL
        },
    );
    agrees(
        10,
        &Style {
            size: [1..4, 1..5, 125..132],
            pieces: 20,
            walls: 40,
            radius: 7,
            ..SMALL
        },
    );
}

#[test]
fn enough_pieces_for_the_indexes() {
    agrees(
        12,
        &Style {
            size: [1..2, 20..40, 20..70],
            pieces: 300,
            walls: 60,
            has_far_shapes: false,
            ..SMALL
        },
    );
    agrees(
        8,
        &Style {
            size: [1..4, 12..20, 30..40],
            pieces: 150,
            walls: 60,
            rays: 0.8,
            turns: 25,
            ..SMALL
        },
    );
}

#[test]
fn boards_too_sparse_for_bitmaps() {
    let sparse = Style {
        pieces: 12,
        walls: 30,
        huddle: 0.85,
        rays: 0.5,
        turns: 20,
        ..SMALL
    };
    agrees(
        14,
        &Style {
            size: [1..2, 2500..5000, 1..8],
            ..sparse.clone()
        },
    );
    agrees(
        10,
        &Style {
            size: [40..70, 40..70, 1..8],
            ..sparse
        },
    );
}

#[test]
fn enough_work_for_strips_on_threads() {
    let tall = Style {
        pieces: 9000,
        walls: 500,
        radius: 9,
        has_far_shapes: false,
        turns: 12,
        ..SMALL
    };
    agrees(
        3,
        &Style {
            size: [1..2, 135_000..140_000, 1..3],
            ..tall.clone()
        },
    );
    agrees(
        2,
        &Style {
            size: [2..3, 66_000..70_000, 1..2],
            ..tall
        },
    );
}
