//! Random cells, shapes and regions, each as text and as what the model makes of it.

use super::Writer;
use super::model::{COMPASS, Cell, Direction, FACES, Shape, between, moved};

pub const COMPASS_WORDS: [&str; 8] = [
    "north",
    "northeast",
    "east",
    "southeast",
    "south",
    "southwest",
    "west",
    "northwest",
];
const TURN_WORDS: [&str; 8] = [
    "ahead",
    "ahead-right",
    "right",
    "behind-right",
    "behind",
    "behind-left",
    "left",
    "ahead-left",
];
type Operator = (&'static str, fn(bool, bool) -> bool);
const OPERATORS: [Operator; 4] = [
    ("or", |a, b| a || b),
    ("and", |a, b| a && b),
    ("except", |a, b| a && !b),
    ("or", |a, b| a || b),
];
type Comparison = (&'static str, fn(&i64, &i64) -> bool);
const COMPARISONS: [Comparison; 6] = [
    ("=", i64::eq),
    ("!=", i64::ne),
    ("<", i64::lt),
    ("<=", i64::le),
    (">", i64::gt),
    (">=", i64::ge),
];

impl Writer {
    pub fn written(&self, cell: Cell) -> String {
        self.order
            .iter()
            .map(|&axis| (cell[axis] + self.low[axis]).to_string())
            .collect::<Vec<_>>()
            .join(",")
    }

    /// Mostly near one spot, so that things meet also on a large board.
    pub fn cell(&mut self) -> Cell {
        let reach = if self.random.f64() < self.style.huddle {
            6
        } else {
            i64::MAX / 2
        };
        std::array::from_fn(|axis| {
            self.random.i64(
                (self.spot[axis] - reach).max(0)
                    ..(self.spot[axis] + reach).min(self.model.size[axis]),
            )
        })
    }

    pub fn corners(&mut self) -> (String, Cell, Cell) {
        let (a, b) = (self.cell(), self.cell());
        let text = format!("{}..{}", self.written(a), self.written(b));
        (
            text,
            std::array::from_fn(|axis| a[axis].min(b[axis])),
            std::array::from_fn(|axis| a[axis].max(b[axis])),
        )
    }

    fn direction(&mut self, may_turn: bool) -> (&'static str, Direction) {
        let eighths = self.random.usize(..8);
        match self.random.usize(..6) {
            0 if self.order.len() == 3 => [
                ("up", Direction::Fixed([1, 0, 0])),
                ("down", Direction::Fixed([-1, 0, 0])),
            ][eighths % 2],
            1 | 2 if may_turn => (TURN_WORDS[eighths], Direction::Turn(eighths)),
            _ => (COMPASS_WORDS[eighths], Direction::Fixed(COMPASS[eighths])),
        }
    }

    pub fn shape(&mut self) -> (String, Shape) {
        let steps = self.random.i64(0..=2 * self.style.radius);
        match self.random.usize(..8) {
            0 => (format!("spread {steps}"), Shape::Spread(steps)),
            1 => (format!("light {}", steps + 1), Shape::Light(steps + 1)),
            _ => self.shape_part(2),
        }
    }

    pub fn shape_part(&mut self, depth: usize) -> (String, Shape) {
        let radius = self.random.i64(0..=self.style.radius);
        let choice = if self.random.f64() < self.style.rays {
            5
        } else {
            self.random.usize(..if depth == 0 { 10 } else { 15 })
        };
        match choice {
            0 => (format!("square {radius}"), Shape::Square(radius)),
            1 => (format!("diamond {radius}"), Shape::Diamond(radius)),
            2 => {
                let (tenths, strict) = (
                    10 * radius + self.random.i64(0..2) * self.random.i64(0..10),
                    self.random.bool(),
                );
                let fraction = if tenths % 10 == 0 {
                    String::new()
                } else {
                    format!(".{}", tenths % 10)
                };
                (
                    format!("disc {}{radius}{fraction}", if strict { "< " } else { "" }),
                    Shape::Disc(tenths, strict),
                )
            }
            3 => self.pattern(),
            4 => (format!("sight {radius}"), Shape::Sight(Some(radius))),
            5 | 6 => {
                let (words, directions): (Vec<_>, Vec<_>) = (0..self.random.usize(1..9))
                    .map(|_| self.direction(true))
                    .unzip();
                let endless = (self.style.has_far_shapes && self.random.usize(..4) > 0)
                    .then_some((String::new(), i64::MAX));
                let (length, steps) =
                    endless.unwrap_or((format!(" {}", radius * radius), radius * radius));
                let (text, rays) = (
                    format!("ray {}{length}", words.join(" ")),
                    Shape::Rays(directions, steps),
                );
                if self.random.usize(..3) > 0 {
                    return (text, rays);
                }
                (
                    format!("self or {text}"),
                    Shape::Combined(Box::new(Shape::Square(0)), |a, b| a || b, Box::new(rays)),
                )
            }
            7..=9 if !self.style.has_far_shapes => ("self".into(), Shape::Square(0)),
            7 => {
                let degrees = if self.random.bool() {
                    90 * self.random.i64(0..=4)
                } else {
                    self.random.i64(0..=360)
                };
                (format!("cone {degrees}"), Shape::Cone(degrees))
            }
            8 => ("sight".into(), Shape::Sight(None)),
            9 => {
                let (text, low, high) = self.corners();
                (text, Shape::Box(low, high))
            }
            10 | 11 => {
                let ((text, inner), (word, direction)) =
                    (self.shape_part(depth - 1), self.direction(true));
                (
                    format!("({text}) shifted {word} {radius}"),
                    Shape::Shifted(Box::new(inner), direction, radius),
                )
            }
            _ => {
                let ((a, first), (b, second)) =
                    (self.shape_part(depth - 1), self.shape_part(depth - 1));
                let (word, operator) = OPERATORS[self.random.usize(..4)];
                (
                    format!("({a}) {word} ({b})"),
                    Shape::Combined(Box::new(first), operator, Box::new(second)),
                )
            }
        }
    }

    fn pattern(&mut self) -> (String, Shape) {
        let (mut text, mut offsets) = ("pattern \"\"\"\n".to_owned(), Vec::new());
        for row in -1..=2 {
            for column in -2..=3 {
                let mark = if (row, column) == (0, 0) {
                    '@'
                } else {
                    ['.', '*'][self.random.usize(..2)]
                };
                text.push(mark);
                offsets.extend((mark != '.').then_some([row, column]));
            }
            text.push('\n');
        }
        (text + "\"\"\"", Shape::Pattern(offsets))
    }

    pub fn cells_where(&self, holds: impl Fn(usize) -> bool) -> Vec<bool> {
        (0..self.model.walls.len()).map(holds).collect()
    }

    fn shifted(&self, cells: &[bool], step: Cell, distance: i64) -> Vec<bool> {
        self.model
            .cells()
            .map(|cell| {
                self.model
                    .index(moved(cell, step, -distance))
                    .is_some_and(|at| cells[at])
            })
            .collect()
    }

    pub fn region(&mut self, depth: usize) -> (String, Vec<bool>) {
        let choice = self.random.usize(..8);
        if depth == 0 || choice == 0 {
            return self.plain_region();
        }
        if self.style.walks > 0.0 && self.random.usize(..8) == 0 {
            return self.walk_region(depth - 1);
        }
        let (text, cells) = self.region(depth - 1);
        match choice {
            1 => (format!("not ({text})"), self.cells_where(|at| !cells[at])),
            3 if self.random.bool() => {
                let is_on = |piece: &_| self.model.under(piece).into_iter().any(|at| cells[at]);
                (
                    format!("(pieces on ({text}))"),
                    self.model.under_those(is_on),
                )
            }
            2 if self.random.bool() => {
                let faces = FACES.map(|face| self.shifted(&cells, face, 1));
                (
                    format!("beside ({text})"),
                    self.cells_where(|at| faces.iter().any(|face| face[at])),
                )
            }
            2 => {
                let (word, direction) = self.direction(false);
                let distance =
                    [self.random.i64(0..4), self.random.i64(0..80)][self.random.usize(..2)];
                (
                    format!("({text}) shifted {word} {distance}"),
                    self.shifted(&cells, direction.step(0), distance),
                )
            }
            _ => {
                let ((other, others), (word, operator)) =
                    (self.region(depth - 1), OPERATORS[self.random.usize(..3)]);
                (
                    format!("({text}) {word} ({other})"),
                    self.cells_where(|at| operator(cells[at], others[at])),
                )
            }
        }
    }

    pub fn boxes(&mut self) -> (String, Vec<bool>) {
        let (mut texts, mut cells) = (Vec::new(), vec![false; self.model.walls.len()]);
        for _ in 0..self.random.usize(1..3) {
            let (text, low, high) = self.corners();
            between(low, high).for_each(|cell| cells[self.model.index(cell).unwrap()] = true);
            texts.push(text);
        }
        (texts.join(" "), cells)
    }

    fn plain_region(&mut self) -> (String, Vec<bool>) {
        let (kind, other) = (
            self.random.usize(..self.model.kinds.len()),
            self.random.usize(..self.model.kinds.len()),
        );
        let ((sign, compare), number) =
            (COMPARISONS[self.random.usize(..6)], self.random.i64(-1..4));
        let choice = self.random.usize(..16);
        if choice < 3 {
            return self.boxes();
        }
        let (coverage, walls, occupants) =
            (self.coverage(), &self.model.walls, self.model.occupants());
        let by_any = |at: usize| coverage.counts.iter().map(|counts| counts[at]).sum::<i64>();
        let by_two = |at: usize| {
            coverage.counts[kind][at]
                + if other == kind {
                    0
                } else {
                    coverage.counts[other][at]
                }
        };
        match choice {
            3 => ("wall".into(), walls.clone()),
            4 => (
                "empty".into(),
                self.cells_where(|at| !walls[at] && occupants[at].is_none()),
            ),
            5 => ("spots".into(), self.model.marked.clone()),
            6 => (
                format!("K{kind}"),
                self.model.under_those(|piece| piece.kind == kind),
            ),
            7 => (
                format!("level {sign} {number}"),
                self.cells_where(|at| !walls[at] && compare(&coverage.levels[at], &number)),
            ),
            8 => (
                format!("covered by K{kind}, K{other} {sign} {number} times"),
                self.cells_where(|at| !walls[at] && compare(&by_two(at), &number)),
            ),
            9 | 10 => (
                format!("covered by K{kind}"),
                self.cells_where(|at| coverage.counts[kind][at] > 0),
            ),
            11 => (
                "uncovered".into(),
                self.cells_where(|at| !walls[at] && by_any(at) == 0),
            ),
            12 | 13 => (
                "(empty and uncovered)".into(),
                self.cells_where(|at| !walls[at] && occupants[at].is_none() && by_any(at) == 0),
            ),
            _ => ("covered".into(), self.cells_where(|at| by_any(at) > 0)),
        }
    }
}
