//! Builds values, arithmetic and cells.

use super::builder::*;
use super::operators::by_precedence;

impl<'a> Builder<'a> {
    pub fn number(&mut self, pair: Pair<'a>) -> Option<Number<'a>> {
        self.factor(pair, 0)
    }

    pub fn factor(&mut self, pair: Pair<'a>, depth: usize) -> Option<Number<'a>> {
        let span = self.span(&pair);
        let node = match pair.as_rule() {
            Rule::int => Arithmetic::Literal(self.literal(&pair)?),
            Rule::variable => Arithmetic::Variable(self.name(&pair).node),
            Rule::its => self.its(pair, depth)?,
            Rule::group => self.group(Children::of(pair).after_word()?, depth)?,
            Rule::formula_group => self.formula_group(Children::of(pair).after_word()?, depth)?,
            Rule::negation | Rule::cell_negation => {
                let mut parts = pair.into_inner();
                let operand = parts.next_back()?;
                let signs = parts.len();
                self.within_depth(depth + signs, span)?;
                let negate = |number, _| Spanned {
                    span,
                    node: Arithmetic::Unary(Unary::Negate, Box::new(number)),
                };
                (0..signs)
                    .fold(self.factor(operand, depth + signs)?, negate)
                    .node
            }
            Rule::call | Rule::cell_call => {
                let mut parts = Children::of(pair);
                let function = parts.next()?;
                let first = Box::new(self.factor(parts.after_word()?, depth + 1)?);
                if function.as_rule() == Rule::kw_abs {
                    Arithmetic::Unary(Unary::Abs, first)
                } else {
                    let operator =
                        meaning_of(&function, &[("min", Binary::Min), ("max", Binary::Max)])?;
                    Arithmetic::Chain(
                        first,
                        Box::new([(operator, self.factor(parts.after_word()?, depth + 1)?)]),
                    )
                }
            }
            Rule::arithmetic | Rule::cell_arithmetic => {
                let operands =
                    self.operands(pair, binary, |this, factor| this.factor(factor, depth))?;
                let is_tight = |operator| !matches!(operator, Binary::Add | Binary::Subtract);
                by_precedence(operands, is_tight, |first, rest| {
                    Arithmetic::Chain(first, rest.into())
                })
                .node
            }
            _ => return self.cell_word(pair, depth),
        };
        Some(Spanned { span, node })
    }

    /// `inside` is the value between the parentheses.
    pub fn group(&mut self, inside: Pair<'a>, depth: usize) -> Option<Arithmetic<'a>> {
        if let Some(arithmetic) = Children::of(inside.clone()).take(Rule::arithmetic) {
            return Some(self.factor(arithmetic, depth)?.node);
        }
        // A value's regions are worked out inside those round it, so their depths add up.
        let outer = (self.outer_depth, std::mem::take(&mut self.deepest));
        self.outer_depth += outer.1;
        let value = self.value(inside);
        (self.outer_depth, self.deepest) = outer;
        Some(Arithmetic::Value(Box::new(value?)))
    }

    pub fn value(&mut self, pair: Pair<'a>) -> Option<Value<'a>> {
        let mut parts = Children::of(pair);
        let first = parts.next()?;
        match first.as_rule() {
            Rule::kw_count => self.counted(parts.next()?),
            Rule::at_cell => self.at_cell(first),
            Rule::total => self.total(first),
            Rule::steps => self.walk(&first, 0).map(Value::Steps),
            Rule::arithmetic => self.number(first).map(Value::Number),
            _ => None,
        }
    }

    /// What follows `count`, in the value and in the statement.
    pub fn counted(&mut self, pair: Pair<'a>) -> Option<Value<'a>> {
        match pair.as_rule() {
            Rule::parts => self.walk(&pair, 0).map(Value::Parts),
            Rule::region => self.region(pair).map(Value::Count),
            Rule::networks => {
                let names = pair
                    .into_inner()
                    .skip(2)
                    .filter(|part| part.as_rule() != Rule::comma);
                names
                    .map(|name| self.kind_name(&name))
                    .collect::<Option<_>>()
                    .map(Value::Networks)
            }
            _ => None,
        }
    }

    /// A size, or a cell with or without parentheses.
    pub fn cell(&mut self, pair: Pair<'a>) -> Option<Cell<'a>> {
        let span = self.span(&pair);
        let is_number = |part: &Pair| !matches!(part.as_rule(), Rule::comma | Rule::by);
        let mut numbers = coordinates_in(&pair)
            .unwrap_or(pair)
            .into_inner()
            .filter(is_number);
        let first = self.number(numbers.next()?)?;
        let second = self.number(numbers.next()?)?;
        Some(Cell {
            span,
            first,
            second,
            third: self.optional(numbers.next(), Self::number)?.map(Box::new),
        })
    }
}

/// The numbers between the parentheses of a pair, if it is one cell in parentheses.
pub fn coordinates_in<'a>(pair: &Pair<'a>) -> Option<Pair<'a>> {
    let mut parts = Children::of(pair.clone());
    parts.take(Rule::lparen)?;
    parts.take(Rule::coordinates)
}

fn binary(pair: &Pair) -> Option<Binary> {
    use Binary::*;
    meaning_of(
        pair,
        &[
            ("+", Add),
            ("-", Subtract),
            ("*", Multiply),
            ("/", Divide),
            ("%", Remainder),
        ],
    )
}
