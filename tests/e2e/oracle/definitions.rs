//! Random definitions that call one another, among edits, loops, rules and scenarios.
//!
//! The model knows no frames or slots. It replaces the values in a definition with literals, and a
//! call with the body, in which the arguments are substituted.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Write};
use std::rc::Rc;

use super::rounds;
use crate::support::run;

const ROWS: i64 = 3;
const COLUMNS: i64 = 5;
/// The outer variables are `$a` and `$b`. A parameter may hide `$b`.
const VARIABLES: [&str; 2] = ["$a", "$b"];
const PARAMETERS: [&str; 4] = ["here", "there", "$b", "$n"];

type Cells = BTreeSet<[i64; 2]>;

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Number,
    Zone,
    Shape,
    Field,
    Way,
    Rule,
}

#[derive(Clone)]
enum Operator {
    Literal(i64),
    Variable(usize),
    Parameter(&'static str),
    Count,
    Sum,
    /// The sum of a formula over a region.
    Total,
    /// A rule's argument.
    Given(Cells),
    Walls,
    Column,
    Not,
    Or,
    And,
    Shifted,
    Reachable,
    Where,
    Slope,
    On,
    Rays,
    Ways,
    Call(Rc<Definition>),
    // These are statements.
    Block,
    Twice,
    Build,
    Open,
    Let(usize),
    Print,
    List,
}

#[derive(Clone)]
struct Node(Operator, Vec<Node>);

struct Definition {
    sort: Sort,
    name: String,
    parameters: Vec<&'static str>,
    body: Node,
}

fn leaf(operator: Operator) -> Node {
    Node(operator, Vec::new())
}

fn sort_of(parameter: &str) -> Sort {
    if parameter.starts_with('$') {
        Sort::Number
    } else {
        Sort::Zone
    }
}

impl Node {
    fn mentions_parameter(&self) -> bool {
        matches!(self.0, Operator::Parameter(_)) || self.1.iter().any(Self::mentions_parameter)
    }

    fn map(&self, change: impl FnMut(&Self) -> Self) -> Self {
        Self(self.0.clone(), self.1.iter().map(change).collect())
    }

    fn substituted(&self, parameters: &[&str], arguments: &[Self]) -> Self {
        match self.0 {
            Operator::Parameter(name) => {
                let index = parameters.iter().position(|own| *own == name).unwrap();
                arguments[index].clone()
            }
            _ => self.map(|part| part.substituted(parameters, arguments)),
        }
    }
}

impl Display for Node {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parts: Vec<String> = self.1.iter().map(Self::to_string).collect();
        match &self.0 {
            Operator::Literal(value) => write!(out, "{value}"),
            Operator::Variable(index) => write!(out, "{}", VARIABLES[*index]),
            Operator::Parameter(name) => write!(out, "{name}"),
            Operator::Count => write!(out, "((count {}) % {COLUMNS})", parts[0]),
            Operator::Sum => write!(out, "(({} + {}) % {COLUMNS})", parts[0], parts[1]),
            Operator::Total => write!(out, "((sum of {} in {}) % {COLUMNS})", parts[0], parts[1]),
            Operator::Where => write!(out, "(cells where {} > {})", parts[0], parts[1]),
            Operator::Slope => write!(out, "(column + {})", parts[0]),
            Operator::On => write!(out, "({} on {} else {})", parts[0], parts[1], parts[2]),
            Operator::Given(_) => unreachable!("only the model makes these"),
            Operator::Walls => write!(out, "wall"),
            Operator::Column => write!(out, "(column {})", parts[0]),
            Operator::Not => write!(out, "(not {})", parts[0]),
            Operator::Or => write!(out, "({} or {})", parts[0], parts[1]),
            Operator::And => write!(out, "({} and {})", parts[0], parts[1]),
            Operator::Shifted => write!(out, "({} shifted southeast {})", parts[0], parts[1]),
            Operator::Reachable => write!(out, "(reachable from {} {})", parts[0], parts[1]),
            Operator::Rays => write!(out, "ray northeast {}", parts[0]),
            Operator::Ways => write!(out, "avoiding {} moving {}", parts[0], parts[1]),
            Operator::Call(called) => {
                let by = if called.sort == Sort::Way { "by " } else { "" };
                write!(out, "{by}{}", call_text(called, &parts))
            }
            Operator::Block => write!(out, "{{ {} }}", parts.join("; ")),
            Operator::Twice => write!(out, "repeat 2 {}", parts[0]),
            Operator::Build => write!(out, "wall row 1 and {}", parts[0]),
            Operator::Open => write!(out, "open {}", parts[0]),
            Operator::Let(index) => write!(out, "let {} = {}", VARIABLES[*index], parts[0]),
            Operator::Print => write!(out, "print {}", parts[0]),
            Operator::List => write!(out, "list {}", parts[0]),
        }
    }
}

fn call_text(called: &Definition, arguments: &[String]) -> String {
    if arguments.is_empty() && called.sort != Sort::Rule {
        called.name.clone()
    } else {
        format!("{}({})", called.name, arguments.join(", "))
    }
}

fn board() -> impl Iterator<Item = [i64; 2]> {
    (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| [row, column]))
}

/// All that a scenario undoes.
#[derive(Clone, Default)]
struct Model {
    walls: Cells,
    variables: [i64; 2],
    definitions: Vec<Rc<Definition>>,
}

impl Model {
    /// Works out each value and call that mentions no parameter.
    fn settled(&self, node: &Node) -> Node {
        let inner = node.map(|part| self.settled(part));
        if inner.mentions_parameter() {
            return inner;
        }
        let value = match &inner.0 {
            Operator::Call(called) => {
                return self.settled(&called.body.substituted(&called.parameters, &inner.1));
            }
            Operator::Variable(index) => self.variables[*index],
            Operator::Count => self.cells(&inner.1[0]).len() as i64 % COLUMNS,
            Operator::Sum => (literal(&inner.1[0]) + literal(&inner.1[1])) % COLUMNS,
            Operator::Total => {
                let cells = self.cells(&inner.1[1]).into_iter();
                cells.map(|cell| self.at(&inner.1[0], cell)).sum::<i64>() % COLUMNS
            }
            _ => return inner,
        };
        leaf(Operator::Literal(value))
    }

    /// The number that a settled formula gives a cell.
    fn at(&self, Node(operator, parts): &Node, cell: [i64; 2]) -> i64 {
        match operator {
            Operator::Slope => cell[1] + literal(&parts[0]),
            Operator::On if self.cells(&parts[1]).contains(&cell) => self.at(&parts[0], cell),
            Operator::On => self.at(&parts[2], cell),
            _ => unreachable!("this is no settled formula"),
        }
    }

    /// The cells of a region that has been settled.
    fn cells(&self, Node(operator, parts): &Node) -> Cells {
        let operand = |index: usize| self.cells(&parts[index]);
        match operator {
            Operator::Given(cells) => cells.clone(),
            Operator::Walls => self.walls.clone(),
            Operator::Column => board()
                .filter(|cell| cell[1] == literal(&parts[0]))
                .collect(),
            Operator::Not => &board().collect::<Cells>() - &operand(0),
            Operator::Or => &operand(0) | &operand(1),
            Operator::And => &operand(0) & &operand(1),
            Operator::Shifted => {
                let moved = operand(0)
                    .into_iter()
                    .map(|cell| cell.map(|at| at + literal(&parts[1])));
                &moved.collect::<Cells>() & &board().collect()
            }
            Operator::Where => board()
                .filter(|&cell| self.at(&parts[0], cell) > literal(&parts[1]))
                .collect(),
            Operator::Reachable => self.reachable(&operand(0), &parts[1]),
            _ => unreachable!("this is no settled region"),
        }
    }

    /// A ray stops where the walk may not go, so any length above 0 reaches the same cells.
    fn reachable(&self, starts: &Cells, Node(_, ways): &Node) -> Cells {
        let allowed = &(&board().collect::<Cells>() - &self.walls) - &self.cells(&ways[0]);
        let mut reached = starts & &allowed;
        for _ in 0..ROWS * literal(&ways[1].1[0]) {
            let next = reached.iter().map(|[row, column]| [row - 1, column + 1]);
            reached = &reached | &(&next.collect() & &allowed);
        }
        reached
    }

    fn run(&mut self, Node(operator, parts): &Node, output: &mut String) {
        let number = |model: &Self, part| literal(&model.settled(part));
        let cells = |model: &Self, part| model.cells(&model.settled(part));
        match operator {
            Operator::Block => {
                for statement in parts {
                    self.run(statement, output);
                }
            }
            Operator::Twice => {
                self.run(&parts[0], output);
                self.run(&parts[0], output);
            }
            Operator::Build => {
                let built = cells(self, &parts[0])
                    .into_iter()
                    .filter(|cell| cell[0] == 1);
                self.walls.extend(built);
            }
            Operator::Open => self.walls = &self.walls - &cells(self, &parts[0]),
            Operator::Let(index) => self.variables[*index] = number(self, &parts[0]),
            Operator::Print => writeln!(output, "{}", number(self, &parts[0])).unwrap(),
            Operator::List => {
                for [row, column] in cells(self, &parts[0]) {
                    writeln!(output, "{row},{column}").unwrap();
                }
            }
            Operator::Call(rule) => {
                let argument = |(parameter, part): (&&str, _)| match sort_of(parameter) {
                    Sort::Number => leaf(Operator::Literal(number(self, part))),
                    _ => leaf(Operator::Given(cells(self, part))),
                };
                let arguments: Vec<Node> =
                    rule.parameters.iter().zip(parts).map(argument).collect();
                self.run(&rule.body.substituted(&rule.parameters, &arguments), output);
            }
            _ => unreachable!("this is no statement"),
        }
    }
}

fn literal(node: &Node) -> i64 {
    let Operator::Literal(value) = node.0 else {
        unreachable!("this is no settled number")
    };
    value
}

struct Writer {
    random: fastrand::Rng,
    model: Model,
    /// Those of the definition that is being written.
    parameters: Vec<&'static str>,
    scene: String,
    expected: String,
}

impl Writer {
    fn call(&mut self, sort: Sort, depth: usize) -> Option<Node> {
        let of_sort: Vec<_> = self
            .model
            .definitions
            .iter()
            .filter(|own| own.sort == sort)
            .collect();
        let called = Rc::clone(self.random.choice(of_sort)?);
        let arguments = called
            .parameters
            .iter()
            .map(|parameter| self.expression(sort_of(parameter), depth))
            .collect();
        Some(Node(Operator::Call(called), arguments))
    }

    /// An outer variable that no parameter hides.
    fn variable(&mut self) -> usize {
        if self.parameters.contains(&VARIABLES[1]) {
            0
        } else {
            self.random.usize(..2)
        }
    }

    fn expression(&mut self, sort: Sort, depth: usize) -> Node {
        use Sort::{Field, Number, Shape, Way, Zone};
        let own: Vec<&str> = self
            .parameters
            .iter()
            .copied()
            .filter(|name| sort_of(name) == sort)
            .collect();
        let is_leaf = depth == 0 || self.random.usize(..5) == 0;
        let depth = depth.saturating_sub(1);
        if is_leaf
            && self.random.usize(..3) > 0
            && let Some(name) = self.random.choice(own)
        {
            return leaf(Operator::Parameter(name));
        }
        if !is_leaf
            && self.random.bool()
            && let Some(call) = self.call(sort, depth)
        {
            return call;
        }
        let (operator, operands): (Operator, &[Sort]) = match (sort, self.random.usize(..7)) {
            (Number, 0..3) if is_leaf => (Operator::Literal(self.random.i64(0..COLUMNS)), &[]),
            (Number, _) if is_leaf => (Operator::Variable(self.variable()), &[]),
            (Number, 0..4) => (Operator::Count, &[Zone]),
            (Number, 4) => (Operator::Total, &[Field, Zone]),
            (Number, _) => (Operator::Sum, &[Number, Number]),
            (Zone, 0..3) if is_leaf => (Operator::Walls, &[]),
            (Zone, choice) if is_leaf || choice == 0 => (Operator::Column, &[Number]),
            (Zone, 1) => (Operator::Not, &[Zone]),
            (Zone, 2) => (Operator::Or, &[Zone, Zone]),
            (Zone, 3) => (Operator::And, &[Zone, Zone]),
            (Zone, 4) => (Operator::Shifted, &[Zone, Number]),
            (Zone, 5) => (Operator::Where, &[Field, Number]),
            (Zone, _) => (Operator::Reachable, &[Zone, Way]),
            (Field, choice) if is_leaf || choice < 3 => (Operator::Slope, &[Number]),
            (Field, _) => (Operator::On, &[Field, Zone, Field]),
            (Shape, _) => (Operator::Rays, &[Number]),
            (Way, _) => (Operator::Ways, &[Zone, Shape]),
            (Sort::Rule, _) => return self.block(),
        };
        Node(
            operator,
            operands
                .iter()
                .map(|&sort| self.expression(sort, depth))
                .collect(),
        )
    }

    fn block(&mut self) -> Node {
        Node(
            Operator::Block,
            (0..self.random.usize(1..3))
                .map(|_| self.statement())
                .collect(),
        )
    }

    fn statement(&mut self) -> Node {
        let (operator, sort) = match self.random.usize(..10) {
            0 => return Node(Operator::Twice, vec![self.block()]),
            1 | 2 if let Some(call) = self.call(Sort::Rule, 2) => return call,
            1..=3 => (Operator::Build, Sort::Zone),
            4 => (Operator::Open, Sort::Zone),
            5 => (Operator::Let(self.variable()), Sort::Number),
            6 => (Operator::Print, Sort::Number),
            _ => (Operator::List, Sort::Zone),
        };
        Node(operator, vec![self.expression(sort, 3)])
    }

    /// There are few names, so that many definitions hide an earlier one, and call it.
    fn define(&mut self) {
        let sorts = [
            (Sort::Zone, "zone"),
            (Sort::Zone, "zone"),
            (Sort::Shape, "shape"),
            (Sort::Field, "field"),
            (Sort::Way, "way"),
            (Sort::Rule, "rule"),
        ];
        let (sort, keyword) = sorts[self.random.usize(..sorts.len())];
        self.parameters = PARAMETERS
            .into_iter()
            .filter(|_| self.random.usize(..5) < 2)
            .collect();
        self.random.shuffle(&mut self.parameters);
        let written = if sort == Sort::Rule {
            self.block()
        } else {
            self.expression(sort, 3)
        };
        let definition = Definition {
            sort,
            name: format!("{keyword}{}", self.random.usize(..3)),
            parameters: std::mem::take(&mut self.parameters),
            body: if sort == Sort::Rule {
                written.clone()
            } else {
                self.model.settled(&written)
            },
        };
        let parameters: Vec<String> = definition
            .parameters
            .iter()
            .map(|name| name.to_string())
            .collect();
        let sign = if sort == Sort::Rule { "" } else { " =" };
        let signature = call_text(&definition, &parameters);
        writeln!(self.scene, "{keyword} {signature}{sign} {written}").unwrap();
        self.model
            .definitions
            .retain(|earlier| earlier.name != definition.name);
        self.model.definitions.push(Rc::new(definition));
    }

    fn write(&mut self, count: usize, may_fork: bool) {
        for _ in 0..count {
            match self.random.usize(..12) {
                0 if may_fork => {
                    let before = self.model.clone();
                    self.scene += "scenario \"fork\" {\n";
                    self.write(6, false);
                    self.scene += "}\n";
                    self.model = before;
                }
                0..=3 => self.define(),
                _ => {
                    let statement = self.statement();
                    writeln!(self.scene, "{statement}").unwrap();
                    self.model.run(&statement, &mut self.expected);
                }
            }
        }
    }
}

#[test]
fn definitions_mean_what_substitution_gives() {
    for seed in 0..40 * rounds() {
        let mut writer = Writer {
            random: fastrand::Rng::with_seed(seed),
            model: Model::default(),
            parameters: Vec::new(),
            scene: format!("grid {ROWS}x{COLUMNS}; let $a = 0; let $b = 0\n"),
            expected: String::new(),
        };
        writer.write(36, true);
        let ran = run(&writer.scene);
        assert_eq!(
            (ran.code, &ran.stdout),
            (Some(0), &writer.expected),
            "seed {seed}\n{}\n{}",
            writer.scene,
            ran.stderr
        );
    }
}
