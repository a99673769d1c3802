//! Random formulas among edits and scenarios, each worked out a cell at a time by the model.

use super::model::Shape;
use super::{SMALL, Style, Writer, rounds};
use crate::support::{BINARY, Folder, Ran};

/// A formula's number on each cell, or `None` where it has none.
type Numbers = Vec<Option<i64>>;

struct Formula {
    /// It can stand as an operand.
    text: String,
    numbers: Numbers,
}

type UnaryOperator = (&'static str, fn(i64) -> Option<i64>);
type Operator = (&'static str, fn(i64, i64) -> Option<i64>);

fn divided(a: i64, b: i64) -> Option<i64> {
    let (a, b) = (i128::from(a), i128::from(b));
    let quotient = (a * b.signum()).checked_div_euclid(b.abs())?;
    quotient.try_into().ok()
}

fn remainder(a: i64, b: i64) -> Option<i64> {
    let (a, b) = (i128::from(a), i128::from(b));
    Some(((a * b.signum()).checked_rem_euclid(b.abs())? * b.signum()) as i64)
}

const OPERATORS: [Operator; 8] = [
    ("(A + B)", i64::checked_add),
    ("(A + B)", i64::checked_add),
    ("(A - B)", i64::checked_sub),
    ("(A * B)", i64::checked_mul),
    ("(A / B)", divided),
    ("(A % B)", remainder),
    ("min(A, B)", |a, b| Some(a.min(b))),
    ("max(A, B)", |a, b| Some(a.max(b))),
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
/// Numbers at the edges of each type that the engine works in.
const EDGES: [i64; 8] = [127, -128, 200, 32_767, -32_769, 1 << 31, 1 << 40, 1 << 62];
const REDUCERS: [&str; 3] = ["sum", "min", "max"];

/// `None` if a number is missing, a sum overflows, or there is no least or greatest.
fn reduced(
    reducer: &str,
    numbers: impl Iterator<Item = Option<i64>>,
    otherwise: Option<i64>,
) -> Option<i64> {
    let numbers = numbers.collect::<Option<Vec<i64>>>()?.into_iter();
    match reducer {
        "sum" => numbers.map(i128::from).sum::<i128>().try_into().ok(),
        "min" => numbers.min().or(otherwise),
        _ => numbers.max().or(otherwise),
    }
}

struct FieldWriter {
    writer: Writer,
    /// The stored fields `f0` and `f1`.
    stored: [Vec<i64>; 2],
    definitions: usize,
    /// Whether the last statement needs a cell that has no number, and so ends the scene.
    has_failed: bool,
}

impl FieldWriter {
    fn choice(&mut self, count: usize) -> usize {
        self.writer.random.usize(..count)
    }

    fn formula_of(&self, text: String, number: impl Fn(usize) -> Option<i64>) -> Formula {
        let numbers = (0..self.stored[0].len()).map(number).collect();
        Formula { text, numbers }
    }

    fn constant(&mut self) -> i64 {
        if self.choice(8) == 0 {
            EDGES[self.choice(EDGES.len())]
        } else {
            self.writer.random.i64(-3..6)
        }
    }

    fn leaf(&mut self) -> Formula {
        let coverage = self.writer.coverage();
        let index = self.choice(2);
        match self.choice(10) {
            0 | 1 => {
                let number = self.constant();
                self.formula_of(number.to_string(), |_| Some(number))
            }
            2 => {
                let place = self.choice(self.writer.order.len());
                let axis = self.writer.order[place];
                let cells: Vec<_> = self.writer.model.cells().collect();
                let text = ["layer", "row", "column"][axis].into();
                self.formula_of(text, |at| Some(cells[at][axis] + self.writer.low[axis]))
            }
            3 => self.formula_of("level".into(), |at| Some(coverage.levels[at])),
            4 => self.formula_of("counts".into(), |at| {
                Some(coverage.counts.iter().map(|counts| counts[at]).sum())
            }),
            5 => self.formula_of(format!("(counts by K{index})"), |at| {
                Some(coverage.counts[index][at])
            }),
            _ => self.formula_of(format!("f{index}"), |at| Some(self.stored[index][at])),
        }
    }

    fn formula(&mut self, depth: usize) -> Formula {
        if depth == 0 {
            return self.leaf();
        }
        let first = self.formula(depth - 1);
        match self.choice(12) {
            0 => first,
            1 => {
                let operators: [UnaryOperator; 2] =
                    [("abs", i64::checked_abs), ("0 + -", i64::checked_neg)];
                let (word, apply) = operators[self.choice(2)];
                let text = format!("({word}({}))", first.text);
                self.formula_of(text, |at| apply(first.numbers[at]?))
            }
            2 | 3 => {
                let (region, cells) = self.region(depth - 1);
                let other = self.formula(depth - 1);
                let text = format!("({} on ({region}) else {})", first.text, other.text);
                self.formula_of(text, |at| {
                    [&other, &first][usize::from(cells[at])].numbers[at]
                })
            }
            4..=6 => self.around(first, depth),
            7 => self.through_definition(first),
            _ => {
                let second = self.formula(depth - 1);
                let (form, apply) = OPERATORS[self.choice(OPERATORS.len())];
                let text = form
                    .replacen('B', &second.text, 1)
                    .replacen('A', &first.text, 1);
                self.formula_of(text, |at| apply(first.numbers[at]?, second.numbers[at]?))
            }
        }
    }

    fn through_definition(&mut self, formula: Formula) -> Formula {
        let name = format!("d{}", self.definitions);
        self.definitions += 1;
        let (region, cells) = self.region(0);
        let number = self.constant();
        let body = format!("$n on place else {}", formula.text);
        self.writer
            .line(format!("field {name}(place, $n) = {body}"));
        self.formula_of(format!("{name}(({region}), {number})"), |at| {
            cells[at].then_some(number).or(formula.numbers[at])
        })
    }

    fn around(&mut self, mut operand: Formula, depth: usize) -> Formula {
        let (shape, moves): (String, Shape) = loop {
            let shape = self.writer.shape_part(1);
            if !shape.0.contains("sight") {
                break shape;
            }
        };
        let reducer = REDUCERS[self.choice(3)];
        let mut start = format!("{reducer} of {}", operand.text);
        if reducer == "sum" && self.choice(3) == 0 {
            let (region, cells) = self.region(depth - 1);
            operand = self.formula_of(String::new(), |at| Some(cells[at].into()));
            start = format!("count ({region})");
        }
        let (ending, otherwise) = self.or_else(reducer);
        let everywhere = vec![true; operand.numbers.len()];
        self.formula_of(format!("({start} around ({shape}){ending})"), |at| {
            let sources = self.writer.model.step(&moves, at, &everywhere).into_iter();
            reduced(reducer, sources.map(|at| operand.numbers[at]), otherwise)
        })
    }

    fn or_else(&mut self, reducer: &str) -> (String, Option<i64>) {
        if reducer == "sum" || self.choice(4) == 0 {
            return (String::new(), None);
        }
        let number = self.constant();
        (format!(" else {number}"), Some(number))
    }

    /// A region, which is often a `cells where` that has no fault.
    fn region(&mut self, depth: usize) -> (String, Vec<bool>) {
        if self.choice(2) == 0 {
            let [left, right] = [depth, 0].map(|depth| self.formula(depth));
            let (sign, compare) = COMPARISONS[self.choice(COMPARISONS.len())];
            let pairs = left.numbers.iter().zip(&right.numbers);
            let cells = pairs.map(|(a, b)| Some(compare(a.as_ref()?, b.as_ref()?)));
            if let Some(cells) = cells.collect() {
                return (
                    format!("cells where {} {sign} {}", left.text, right.text),
                    cells,
                );
            }
        }
        self.writer.region(depth.min(1))
    }

    /// Writes a statement that prints `output`. One that fails is mostly left out.
    fn statement(&mut self, text: String, output: Option<String>) {
        match output {
            Some(output) => self.writer.expected.push_str(&output),
            None if self.choice(30) == 0 => self.has_failed = true,
            None => return,
        }
        self.writer.line(text);
    }

    fn set(&mut self) {
        let field = self.choice(2);
        let depth = self.choice(3);
        let formula = self.formula(depth);
        let (on, cells) = match self.choice(4) {
            0 => (String::new(), vec![true; formula.numbers.len()]),
            1 => {
                let cell = self.writer.cell();
                let index = self.writer.model.index(cell);
                let cells = self.writer.cells_where(|at| Some(at) == index);
                (format!("on {}", self.writer.written(cell)), cells)
            }
            _ => {
                let (region, cells) = self.region(1);
                (format!("on ({region})"), cells)
            }
        };
        let stored = &self.stored[field];
        let new = |at: usize| {
            if cells[at] {
                formula.numbers[at]
            } else {
                Some(stored[at])
            }
        };
        let new: Option<Vec<i64>> = (0..cells.len()).map(new).collect();
        let text = format!("set f{field} {on} to {}", formula.text);
        self.statement(text, new.is_some().then(String::new));
        if let Some(new) = new {
            self.stored[field] = new;
        }
    }

    fn question(&mut self) {
        let depth = self.choice(4);
        let formula = self.formula(depth);
        let line = |number: Option<i64>| Some(format!("{}\n", number?));
        match self.choice(5) {
            0 => {
                let cell = self.writer.cell();
                let number = formula.numbers[self.writer.model.index(cell).unwrap()];
                let text = format!("print {} at {}", formula.text, self.writer.written(cell));
                self.statement(text, line(number));
            }
            1 => {
                let (region, cells) = self.region(2);
                let count = cells.iter().filter(|holds| **holds).count() as i64;
                self.statement(format!("count {region}"), line(Some(count)));
            }
            2 => self.statement(format!("show {}", formula.text), self.shown(&formula)),
            _ => {
                let reducer = REDUCERS[self.choice(3)];
                let (region, cells) = self.region(1);
                let (ending, otherwise) = self.or_else(reducer);
                let chosen = (0..cells.len()).filter(|&at| cells[at]);
                let number = reduced(reducer, chosen.map(|at| formula.numbers[at]), otherwise);
                let text = format!("print {reducer} of {} in ({region}){ending}", formula.text);
                self.statement(text, line(number));
            }
        }
    }

    fn shown(&self, formula: &Formula) -> Option<String> {
        let model = &self.writer.model;
        let mut text = String::new();
        for (at, [layer, row, column]) in model.cells().enumerate() {
            text += match (layer, row, column) {
                (0, 0, 0) => "",
                (_, 0, 0) => "\n\n",
                (_, _, 0) => "\n",
                _ => " ",
            };
            if model.walls[at] {
                text += "#";
            } else {
                text += &formula.numbers[at]?.to_string();
            }
        }
        Some(text + "\n")
    }

    fn turns(&mut self, count: usize, may_fork: bool) {
        for _ in 0..count {
            match self.choice(12) {
                _ if self.has_failed => return,
                0 if may_fork => {
                    let before = (self.writer.model.clone(), self.stored.clone());
                    self.writer.line("scenario \"fork\" {".into());
                    self.set();
                    self.turns(4, false);
                    (self.writer.model, self.stored) = before;
                    self.writer.change("}".into());
                }
                0..=2 => self.writer.edit(),
                3..=5 => self.set(),
                _ => self.question(),
            }
        }
    }
}

/// Gives the number of scenes in which the strategy `forced` ran.
fn formulas_agree(forced: &str, seeds: u64, style: &Style) -> usize {
    let mut runs = 0;
    for seed in 0..seeds * rounds() {
        let mut writer = Writer::new(seed + 1000 * forced.len() as u64, style.clone());
        writer.line("field f0; field f1".into());
        writer.build_walls(style.walls * (seed % 3) as usize);
        writer.place(style.pieces);
        let zeros = vec![0; writer.model.walls.len()];
        let mut fields = FieldWriter {
            writer,
            stored: [zeros.clone(), zeros],
            definitions: 0,
            has_failed: false,
        };
        fields.turns(style.turns, true);
        let Writer {
            scene, expected, ..
        } = &fields.writer;
        let folder = Folder::new().with("case.scene", scene);
        let mut command = folder.command(BINARY);
        let command = command.args(["run", "--no-limit", "case.scene"]);
        let ran = Ran::of(command.env("SCENE_STRATEGIES", forced), b"");
        runs += usize::from(
            ran.stderr
                .contains(&format!("strategies that ran: [{forced}]")),
        );
        let code = if fields.has_failed { 2 } else { 0 };
        assert!(
            (ran.code, &ran.stdout) == (Some(code), expected),
            "{scene}\nseed {seed} printed\n{}\nand not\n{expected}\n{}",
            ran.stdout,
            ran.stderr
        );
        if fields.has_failed {
            let causes = ["overflow", "division by zero", "of no cells"];
            let is_expected = causes.iter().any(|cause| ran.stderr.contains(cause));
            assert!(is_expected, "{scene}\n{}", ran.stderr);
        }
    }
    runs
}

const FLAT: Style = Style { turns: 25, ..SMALL };
const LAYERED: Style = Style {
    size: [2..5, 1..6, 1..6],
    ..FLAT
};

#[test]
fn formulas_on_small_boards() {
    formulas_agree("", 40, &FLAT);
    formulas_agree("", 20, &LAYERED);
}

#[test]
fn formulas_across_words_and_tiles() {
    let wide = Style {
        size: [1..2, 1..4, 250..270],
        has_far_shapes: false,
        turns: 12,
        ..SMALL
    };
    let tall = Style {
        size: [1..2, 17..20, 130..140],
        turns: 8,
        ..wide.clone()
    };
    formulas_agree("", 6, &wide);
    formulas_agree("", 3, &tall);
}

#[test]
fn each_strategy_for_formulas() {
    for forced in ["Probes", "Blocks", "Support", "Slides"] {
        for style in [&FLAT, &LAYERED] {
            let runs = formulas_agree(forced, 10, style);
            assert!(runs >= 2, "{forced} ran in only {runs} scenes");
        }
    }
}
