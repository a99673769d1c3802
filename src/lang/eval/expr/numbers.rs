//! Works out numbers, cells, kinds and values.

use crate::engine::grid::{self, Cell};
use crate::lang::diagnostic::{Cause, Diagnostic, Span};
use crate::lang::eval::{Flow, Machine};
use crate::lang::lower::program::{
    self, Binary, KindId, KindRef, Num, Subject, Tree, Unary, Value,
};
use crate::lang::view::Coordinates;

/// What one step of arithmetic costs.
const OPERATOR_WORK: u64 = 6;

pub fn overflow(span: Span, sum: String) -> Diagnostic {
    Diagnostic::error("arithmetic overflow")
        .label(span, format!("{sum} does not fit in 64 bits"))
        .help(format!("numbers run from {} to {}", i64::MIN, i64::MAX))
        .caused_by(Cause::OutOfRange)
}

#[cold]
pub(super) fn unary_error(number: i64, span: Span) -> Diagnostic {
    overflow(span, format!("the opposite of {number}"))
}

/// The error for an operator that has no result for two numbers.
#[cold]
pub(super) fn binary_error(operator: grid::Binary, a: i64, b: i64, span: Span) -> Diagnostic {
    if operator.divides() && b == 0 {
        return Diagnostic::error("division by zero").label(span, format!("this divides {a} by 0"));
    }
    let signs = [
        (grid::Binary::Add, '+'),
        (grid::Binary::Subtract, '-'),
        (grid::Binary::Multiply, '*'),
    ];
    let sign = signs
        .iter()
        .find(|it| it.0 == operator)
        .map_or('/', |it| it.1);
    overflow(span, format!("{a} {sign} {b}"))
}

fn apply(operator: Binary, a: i64, b: i64, span: Span) -> Result<i64, Diagnostic> {
    let operator = binary(operator);
    operator
        .apply(a, b)
        .ok_or_else(|| binary_error(operator, a, b, span))
}

pub fn binary(operator: Binary) -> grid::Binary {
    match operator {
        Binary::Add => grid::Binary::Add,
        Binary::Subtract => grid::Binary::Subtract,
        Binary::Multiply => grid::Binary::Multiply,
        Binary::Divide => grid::Binary::Divide,
        Binary::Remainder => grid::Binary::Remainder,
        Binary::Min => grid::Binary::Min,
        Binary::Max => grid::Binary::Max,
    }
}

pub fn unary(operator: Unary) -> grid::Unary {
    match operator {
        Unary::Negate => grid::Unary::Negate,
        Unary::Abs => grid::Unary::Abs,
    }
}

impl<'a> Machine<'a> {
    #[inline(always)]
    pub fn number(&mut self, number: Num) -> Flow<i64> {
        match number {
            Num::Small(value) => Ok(value.into()),
            Num::Slot(slot) => Ok(self.state.slots[slot as usize]),
            Num::Tree(tree) => self.tree(&self.program.trees[tree as usize]),
        }
    }

    fn tree(&mut self, tree: &Tree) -> Flow<i64> {
        self.owed += OPERATOR_WORK;
        match *tree {
            Tree::Large(value) => Ok(value),
            Tree::Local(index) => Ok(self.calls.local(index)),
            Tree::Bounded(number, bounds, span) => Ok(bounds.check(self.number(number)?, span)?),
            Tree::Value(ref value, span) => self.value(value, span),
            Tree::Rounded(ref formula, span) => self.rounded(formula, span),
            Tree::Unary(operator, operand, span) => {
                let value = self.number(operand)?;
                let result = unary(operator).apply(value);
                result.ok_or_else(|| unary_error(value, span).into())
            }
            Tree::Chain(first, ref rest) => {
                self.owed += OPERATOR_WORK * rest.len() as u64;
                rest.iter()
                    .try_fold(self.number(first)?, |value, &(operator, operand, span)| {
                        Ok(apply(operator, value, self.number(operand)?, span)?)
                    })
            }
        }
    }

    /// The values in parentheses that a number is made of.
    pub fn values_in(&self, number: Num) -> Vec<(&'a Value, Span)> {
        let Num::Tree(tree) = number else {
            return Vec::new();
        };
        match &self.program.trees[tree as usize] {
            Tree::Large(_) | Tree::Rounded(..) | Tree::Local(_) => Vec::new(),
            Tree::Value(value, span) => vec![(value, *span)],
            Tree::Bounded(inner, ..) | Tree::Unary(_, inner, _) => self.values_in(*inner),
            Tree::Chain(first, rest) => [*first]
                .into_iter()
                .chain(rest.iter().map(|part| part.1))
                .flat_map(|part| self.values_in(part))
                .collect(),
        }
    }

    /// Whether a value is written without a variable or a question about the board.
    pub fn is_constant(&self, value: &Value) -> bool {
        matches!(value, Value::Number(number) if self.has_no_variable(*number))
    }

    fn has_no_variable(&self, number: Num) -> bool {
        let Num::Tree(tree) = number else {
            return matches!(number, Num::Small(_));
        };
        match &self.program.trees[tree as usize] {
            Tree::Large(_) => true,
            Tree::Value(..) | Tree::Rounded(..) | Tree::Local(_) => false,
            Tree::Bounded(inner, ..) | Tree::Unary(_, inner, _) => self.has_no_variable(*inner),
            Tree::Chain(first, rest) => {
                self.has_no_variable(*first) && rest.iter().all(|part| self.has_no_variable(part.1))
            }
        }
    }

    #[inline(always)]
    pub fn coordinates(&mut self, cell: &program::Cell) -> Flow<Coordinates> {
        let first = self.number(cell.first)?;
        let second = self.number(cell.second)?;
        let third = match cell.third {
            Some(third) => Some(self.number(third)?),
            None => None,
        };
        Ok(Coordinates::new(first, second, third))
    }

    /// A cell that must be on the board.
    #[inline(always)]
    pub fn cell(&mut self, cell: &program::Cell) -> Flow<Cell> {
        let written = self.coordinates(cell)?;
        self.state
            .current
            .frame
            .cell(written)
            .ok_or_else(|| self.not_a_cell(written, cell.span).into())
    }

    #[cold]
    fn not_a_cell(&self, written: Coordinates, span: Span) -> Diagnostic {
        let error = self.state.current.frame.not_a_cell(written, span);
        let after = &self.reporter.sources.get(span.source).text[span.range().end..];
        if written.numbers().len() < self.state.current.frame.dimensions
            && after.trim_start_matches(' ').starts_with('-')
        {
            return error.help(
                "the `-` after it starts another cell; to subtract, put a space after it: `(1, $y \
                 - 1, 2)`",
            );
        }
        error
    }

    #[inline]
    pub fn kind(&self, kind: KindRef) -> KindId {
        match kind {
            KindRef::Fixed(id) => id,
            KindRef::Slot(slot) => self.state.slots[slot as usize] as KindId,
            KindRef::OfPack(id) => self
                .state
                .replaced
                .iter()
                .find(|(packs, _)| *packs == id)
                .map_or(id, |(_, own)| *own),
        }
    }

    pub fn kind_name(&self, kind: KindId) -> &'a str {
        &self.program.kinds[kind as usize].name
    }

    pub fn value(&mut self, value: &Value, span: Span) -> Flow<i64> {
        self.state.current.is_asked_about |= !matches!(value, Value::Number(_));
        Ok(match value {
            Value::Number(number) => self.number(*number)?,
            Value::Count(Subject::Cells(region)) => self.count(region, span)? as i64,
            Value::Count(Subject::Pieces(region)) => self.pieces_on(region, span)?.len() as i64,
            Value::Steps(steps) => self.steps(steps)?,
            Value::Parts(parts) => self.count_parts(parts, span)? as i64,
            Value::Networks(kinds) => self.networks(kinds, span)? as i64,
            Value::At(formula, cell) => self.at(formula, cell)?,
            Value::Total(total) => self.total(total, span)?,
        })
    }
}
