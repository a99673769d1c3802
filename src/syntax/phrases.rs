//! pest's pairs to arithmetic, cells, regions and shapes, with each operator's precedence.

use super::ast::*;
use super::build::{Builder, Children, Pair};
use super::{MAX_DEPTH, Rule};
use crate::diagnostic::{Diagnostic, Span};

type Chain<T, O> = (Spanned<T>, Vec<(O, Spanned<T>)>);

/// Turns a flat `a op b op c` into a chain of loose operators whose operands are chains of tight ones.
fn by_precedence<T, O: Copy>(
    (first, rest): Chain<T, O>,
    is_tight: impl Fn(O) -> bool,
    chain: impl Fn(Box<Spanned<T>>, Vec<(O, Spanned<T>)>) -> T,
) -> Spanned<T> {
    let join = |(first, rest): Chain<T, O>| match rest.last() {
        None => first,
        Some((_, last)) => Spanned { span: first.span.to(last.span), node: chain(Box::new(first), rest) },
    };
    let mut head = (first, Vec::new());
    let mut loose: Vec<(O, Chain<T, O>)> = Vec::new();
    for (operator, operand) in rest {
        if is_tight(operator) {
            loose.last_mut().map_or(&mut head, |(_, group)| group).1.push((operator, operand));
        } else {
            loose.push((operator, (operand, Vec::new())));
        }
    }
    join((join(head), loose.into_iter().map(|(operator, group)| (operator, join(group))).collect()))
}

fn set_operator(pair: &Pair) -> SetOperator {
    match pair.as_rule() {
        Rule::kw_and => SetOperator::And,
        Rule::kw_or => SetOperator::Or,
        _ => SetOperator::Except,
    }
}

fn binary(pair: &Pair) -> Binary {
    match pair.as_str() {
        "+" => Binary::Add,
        "-" => Binary::Subtract,
        "*" => Binary::Multiply,
        "/" => Binary::Divide,
        _ => Binary::Remainder,
    }
}

impl<'a> Builder<'a> {
    fn operands<T, O>(
        &mut self,
        pair: Pair<'a>,
        operator: fn(&Pair) -> O,
        operand: impl Fn(&mut Self, Pair<'a>) -> Option<Spanned<T>>,
    ) -> Option<Chain<T, O>> {
        let mut parts = Children::of(pair);
        let first = operand(self, parts.next()?)?;
        let mut rest = Vec::new();
        while let Some(sign) = parts.next() {
            rest.push((operator(&sign), operand(self, parts.next()?)?));
        }
        Some((first, rest))
    }

    /// Keeps the tree shallow enough to be walked and dropped by recursion.
    fn within_depth(&mut self, depth: usize, span: Span) -> Option<()> {
        if depth <= MAX_DEPTH {
            return Some(());
        }
        self.refuse(Diagnostic::too_deep(MAX_DEPTH, span))
    }

    pub fn number(&mut self, pair: Pair<'a>) -> Option<Number<'a>> {
        self.factor(pair, 0)
    }

    fn factor(&mut self, pair: Pair<'a>, depth: usize) -> Option<Number<'a>> {
        let span = self.span(&pair);
        let node = match pair.as_rule() {
            Rule::int => Arithmetic::Literal(self.literal(&pair)?),
            Rule::variable => Arithmetic::Variable(self.name(&pair).node),
            Rule::group => self.factor(Children::of(pair).after_word()?, depth)?.node,
            Rule::negation => {
                let mut parts = pair.into_inner();
                let (operand, signs) = (parts.next_back()?, parts.len());
                self.within_depth(depth + signs, span)?;
                let negate = |number, _| Spanned { span, node: Arithmetic::Unary(Unary::Negate, Box::new(number)) };
                (0..signs).fold(self.factor(operand, depth + signs)?, negate).node
            }
            Rule::call => {
                let mut parts = Children::of(pair);
                let function = parts.next()?.as_rule();
                let first = Box::new(self.factor(parts.after_word()?, depth + 1)?);
                if function == Rule::kw_abs {
                    Arithmetic::Unary(Unary::Abs, first)
                } else {
                    let operator = if function == Rule::kw_min { Binary::Min } else { Binary::Max };
                    Arithmetic::Chain(first, Box::new([(operator, self.factor(parts.after_word()?, depth + 1)?)]))
                }
            }
            _ => {
                let operands = self.operands(pair, binary, |this, factor| this.factor(factor, depth))?;
                let is_tight = |operator| !matches!(operator, Binary::Add | Binary::Subtract);
                by_precedence(operands, is_tight, |first, rest| Arithmetic::Chain(first, rest.into())).node
            }
        };
        Some(Spanned { span, node })
    }

    pub fn value(&mut self, pair: Pair<'a>) -> Option<Value<'a>> {
        let last = pair.into_inner().next_back()?;
        match last.as_rule() {
            Rule::region => self.region(last).map(Value::Count),
            Rule::cell => self.cell(last).map(Value::LevelAt),
            _ => self.number(last).map(Value::Number),
        }
    }

    /// A cell or a size.
    pub fn cell(&mut self, pair: Pair<'a>) -> Option<Cell<'a>> {
        let span = self.span(&pair);
        let is_number = |part: &Pair| !matches!(part.as_rule(), Rule::comma | Rule::by | Rule::lparen | Rule::rparen);
        let mut numbers = pair.into_inner().filter(is_number);
        let (first, second) = (self.number(numbers.next()?)?, self.number(numbers.next()?)?);
        Some(Cell { span, first, second, third: self.optional(numbers.next(), Self::number)?.map(Box::new) })
    }

    fn shift(&mut self, pair: Pair<'a>) -> Option<Shift<'a>> {
        let mut parts = Children::of(pair);
        let direction = self.direction(&parts.after_word()?);
        Some(Shift { direction, distance: self.optional(parts.next(), Self::number)? })
    }

    pub fn region(&mut self, pair: Pair<'a>) -> Option<Region<'a>> {
        self.nested_region(pair, 0)
    }

    fn nested_region(&mut self, pair: Pair<'a>, depth: usize) -> Option<Region<'a>> {
        let operands = self.operands(pair, set_operator, |this, term| this.region_term(term, depth))?;
        Some(by_precedence(operands, |operator| operator == SetOperator::And, RegionForm::Chain))
    }

    fn region_term(&mut self, pair: Pair<'a>, depth: usize) -> Option<Region<'a>> {
        let whole = self.span(&pair);
        let mut parts = Children::of(pair);
        let depth = depth + parts.0.clone().filter(|part| is_wrapper(part.as_rule())).count();
        self.within_depth(depth, whole)?;
        let prefixes: Vec<Pair> =
            std::iter::from_fn(|| parts.take(Rule::kw_not).or_else(|| parts.take(Rule::kw_beside))).collect();
        let core = parts.next()?;
        let mut region = if core.as_rule() == Rule::lparen {
            let inner = Box::new(self.nested_region(parts.next()?, depth)?);
            Spanned { span: self.span(&core).to(self.span(&parts.next()?)), node: RegionForm::Parenthesised(inner) }
        } else {
            Spanned { span: self.span(&core), node: self.region_core(core)? }
        };
        for shift in parts.0 {
            let span = region.span.to(self.span(&shift));
            region = Spanned { span, node: RegionForm::Shifted(Box::new(region), self.shift(shift)?) };
        }
        for prefix in prefixes.iter().rev() {
            let wrap = if prefix.as_rule() == Rule::kw_not { RegionForm::Not } else { RegionForm::Beside };
            region = Spanned { span: self.span(prefix).to(whole), node: wrap(Box::new(region)) };
        }
        Some(region)
    }

    fn region_core(&mut self, pair: Pair<'a>) -> Option<RegionForm<'a>> {
        let mut parts = Children::of(pair.clone());
        Some(match pair.as_rule() {
            Rule::boxes => {
                let corners = |pair| {
                    let mut parts = Children::of(pair);
                    Some((self.cell(parts.next()?)?, self.optional(parts.after_word(), Self::cell)?))
                };
                RegionForm::Boxes(parts.0.map(corners).collect::<Option<_>>()?)
            }
            Rule::lines => {
                let line = match parts.next()?.as_rule() {
                    Rule::kw_layer => Line::Layer,
                    Rule::kw_row => Line::Row,
                    _ => Line::Column,
                };
                RegionForm::Lines(line, self.number(parts.next()?)?, self.optional(parts.after_word(), Self::number)?)
            }
            Rule::covered => {
                let (mut by, mut times) = (Vec::new(), None);
                while let Some(part) = parts.next() {
                    match part.as_rule() {
                        Rule::name | Rule::variable => by.push(self.kind_name(&part)),
                        Rule::compare => times = Some((Self::compare(&part), self.number(parts.next()?)?)),
                        _ => {}
                    }
                }
                RegionForm::Covered { by, times }
            }
            Rule::level => RegionForm::Level(Self::compare(&parts.after_word()?), self.number(parts.next()?)?),
            Rule::kw_all => RegionForm::Word(RegionWord::All),
            Rule::kw_wall => RegionForm::Word(RegionWord::Wall),
            Rule::kw_open => RegionForm::Word(RegionWord::Open),
            Rule::kw_occupied => RegionForm::Word(RegionWord::Occupied),
            Rule::kw_empty => RegionForm::Word(RegionWord::Empty),
            Rule::kw_uncovered => RegionForm::Word(RegionWord::Uncovered),
            _ => RegionForm::Named(self.kind_name(&pair)),
        })
    }

    pub fn shape(&mut self, pair: Pair<'a>) -> Option<Shape<'a>> {
        self.nested_shape(pair, 0)
    }

    fn nested_shape(&mut self, pair: Pair<'a>, depth: usize) -> Option<Shape<'a>> {
        let operands = self.operands(pair, set_operator, |this, term| this.shape_term(term, depth))?;
        Some(by_precedence(operands, |operator| operator == SetOperator::And, ShapeForm::Chain))
    }

    fn shape_term(&mut self, pair: Pair<'a>, depth: usize) -> Option<Shape<'a>> {
        let whole = self.span(&pair);
        let (shifts, core): (Vec<Pair>, Vec<Pair>) = pair.into_inner().partition(|part| part.as_rule() == Rule::shift);
        self.within_depth(depth + shifts.len(), whole)?;
        let span = whole.to(self.span(core.last()?));
        let mut shape = Spanned { span, node: self.shape_core(core, depth + shifts.len())? };
        for shift in shifts {
            let span = whole.to(self.span(&shift));
            shape = Spanned { span, node: ShapeForm::Shifted(Box::new(shape), self.shift(shift)?) };
        }
        Some(shape)
    }

    fn shape_core(&mut self, parts: Vec<Pair<'a>>, depth: usize) -> Option<ShapeForm<'a>> {
        let (first, last) = (parts.first()?.clone(), parts.last()?.clone());
        let sized = match first.as_rule() {
            Rule::kw_square => SizedShape::Square,
            Rule::kw_diamond => SizedShape::Diamond,
            Rule::kw_cone => SizedShape::Cone,
            Rule::kw_spread => SizedShape::Spread,
            Rule::kw_light => SizedShape::Light,
            Rule::kw_self => return Some(ShapeForm::Own),
            Rule::kw_all => return Some(ShapeForm::All),
            Rule::kw_disc => {
                return Some(ShapeForm::Disc { strictly_inside: parts.len() == 3, radius: self.radius(last)? });
            }
            Rule::kw_sight => return Some(ShapeForm::Sight(self.optional(parts.get(1).cloned(), Self::radius)?)),
            Rule::kw_pattern => return Some(ShapeForm::Pattern(self.block(&last))),
            Rule::kw_ray => {
                let is_direction = |part: &&Pair| part.as_rule() == Rule::direction;
                let directions = parts.iter().filter(is_direction).map(|part| self.direction(part)).collect();
                let length = Some(last).filter(|last| !is_direction(&last));
                return Some(ShapeForm::Rays(directions, self.optional(length, Self::number)?));
            }
            Rule::cell => return Some(ShapeForm::Box(Box::new([self.cell(first)?, self.cell(last)?]))),
            _ => return Some(self.nested_shape(parts.get(1)?.clone(), depth)?.node),
        };
        Some(ShapeForm::Sized(sized, self.number(last)?))
    }
}

fn is_wrapper(rule: Rule) -> bool {
    matches!(rule, Rule::kw_not | Rule::kw_beside | Rule::shift)
}
