//! Builds formulas, the values and regions that they give, and the statements about fields.

use super::builder::*;
use crate::lang::diagnostic::clip;

fn per_cell(span: Span, part: PerCell) -> Number {
    let node = Arithmetic::PerCell(Box::new(part));
    Spanned { span, node }
}

impl<'a> Builder<'a> {
    /// `field NAME`, or the definition of a formula.
    pub fn field(&mut self, parts: &mut Children<'a>) -> Option<Statement<'a>> {
        if parts.0.len() == 1 {
            return Some(Statement::StoredField(self.name(&parts.next()?)));
        }
        self.definition(Rule::kw_field, parts)
    }

    pub fn set(&mut self, parts: &mut Children<'a>) -> Option<Statement<'a>> {
        let field = self.name(&parts.next()?);
        let region = parts.take(Rule::kw_on).and_then(|_| parts.next());
        Some(Statement::Set(Box::new(Set {
            field,
            on: self.optional(region, Self::region)?,
            formula: self.formula(parts.after_word()?, 0)?,
        })))
    }

    pub fn read_field(&mut self, parts: &mut Children<'a>) -> Option<Statement<'a>> {
        let field = self.name(&parts.next()?);
        let range = self.optional(parts.after_word(), |this, first| {
            let first = this.number(first)?;
            Some(Box::new([first, this.number(parts.after_word()?)?]))
        })?;
        Some(Statement::ReadField(field, range))
    }

    /// A whole formula. `depth` is how deep it lies in its expression, here and below.
    pub fn formula(&mut self, pair: Pair<'a>, depth: usize) -> Option<Number<'a>> {
        let span = self.span(&pair);
        self.within_depth(depth, span)?;
        let mut parts = Children::of(pair);
        let mut branches = Vec::new();
        while let Some(branch) = parts.take(Rule::branch) {
            let mut branch = Children::of(branch);
            let operand = self.operand(branch.next()?, depth + 1)?;
            branches.push((operand, self.term(branch.after_word()?, None, depth)?));
        }
        if branches.is_empty() {
            return self.unbranched(parts.next()?, depth);
        }
        let otherwise = self.unbranched(parts.next()?, depth + 1)?;
        Some(per_cell(span, PerCell::Choice(branches, otherwise)))
    }

    fn unbranched(&mut self, pair: Pair<'a>, depth: usize) -> Option<Number<'a>> {
        let span = self.span(&pair);
        let part = match pair.as_rule() {
            Rule::cell_arithmetic => return self.factor(pair, depth),
            Rule::value => return self.refuse(unenclosed_value(&pair, span)),
            Rule::around => self.around(pair, depth)?,
            Rule::step_counts => PerCell::Steps(self.walk(&pair, depth)?),
            Rule::counts_by => {
                let kinds = (pair.into_inner().skip(2))
                    .filter(|part| part.as_rule() != Rule::comma)
                    .map(|name| self.kind_name(&name));
                PerCell::Counts(kinds.collect::<Option<_>>()?)
            }
            _ => return None,
        };
        Some(per_cell(span, part))
    }

    /// What stands between the parentheses of a `formula_group`, which may be a value.
    pub fn formula_group(&mut self, inside: Pair<'a>, depth: usize) -> Option<Arithmetic<'a>> {
        match Children::of(inside.clone()).take(Rule::value) {
            Some(value) => self.group(value, depth),
            None => Some(self.formula(inside, depth + 1)?.node),
        }
    }

    /// A name or a word that has a number for each cell.
    pub fn cell_word(&mut self, pair: Pair<'a>, depth: usize) -> Option<Number<'a>> {
        let span = self.span(&pair);
        let part = match pair.as_rule() {
            Rule::field_call => PerCell::Named(self.call(pair, depth)?),
            Rule::kw_row => PerCell::Coordinate(Line::Row),
            Rule::kw_column => PerCell::Coordinate(Line::Column),
            Rule::kw_layer => PerCell::Coordinate(Line::Layer),
            Rule::kw_level | Rule::kw_levels => PerCell::Level,
            Rule::kw_counts => PerCell::Counts(Vec::new()),
            _ => return None,
        };
        Some(per_cell(span, part))
    }

    pub fn operand(&mut self, pair: Pair<'a>, depth: usize) -> Option<Number<'a>> {
        let mut parts = Children::of(Children::of(pair.clone()).next()?);
        let first = parts.next()?;
        let Some(operator) = parts.next() else {
            return self.factor(first, depth);
        };
        let text = clip(pair.as_str());
        self.refuse(
            Diagnostic::error(format!("`{text}` needs parentheses here"))
                .label(
                    self.span(&operator),
                    format!("where does this `{}` belong?", operator.as_str()),
                )
                .help(format!(
                    "write `({text})` to work it out for each cell; to calculate with a value, put \
                     the whole value in parentheses, as in `(max of height) + 1`"
                )),
        )
    }

    fn around(&mut self, pair: Pair<'a>, depth: usize) -> Option<PerCell<'a>> {
        let mut parts = Children::of(pair);
        let mut reduction = self.reduction(&mut parts, depth + 1)?;
        let shape = self.lone_shape(parts.after_word()?, None, depth)?;
        reduction.otherwise = self.optional(parts.after_word(), Self::number)?;
        Some(PerCell::Around(reduction, shape))
    }

    /// `count TERM`, or `sum of OPERAND` and its like.
    fn reduction(&mut self, parts: &mut Children<'a>, depth: usize) -> Option<Reduction<'a>> {
        let word = parts.next()?.as_rule();
        let operand = if word == Rule::kw_count {
            let region = self.term(parts.next()?, None, depth)?;
            per_cell(region.span, PerCell::Member(region))
        } else {
            self.operand(parts.after_word()?, depth)?
        };
        let reducer = match word {
            Rule::kw_count | Rule::kw_sum => Reducer::Sum,
            Rule::kw_min => Reducer::Min,
            Rule::kw_max => Reducer::Max,
            _ => return None,
        };
        Some(Reduction {
            reducer,
            operand,
            otherwise: None,
        })
    }

    pub fn total(&mut self, pair: Pair<'a>) -> Option<Value<'a>> {
        let mut parts = Children::of(pair);
        let mut reduction = self.reduction(&mut parts, 1)?;
        let term = parts.take(Rule::kw_in).and_then(|_| parts.next());
        let within = self.optional(term, |this, term| this.term(term, None, 0))?;
        reduction.otherwise = self.optional(parts.after_word(), Self::number)?;
        Some(Value::Total(Box::new(reduction), within.map(Box::new)))
    }

    pub fn at_cell(&mut self, pair: Pair<'a>) -> Option<Value<'a>> {
        let mut parts = Children::of(pair);
        let operand = self.operand(parts.next()?, 1)?;
        Some(Value::At(operand, self.cell(parts.after_word()?)?))
    }

    pub fn cells_where(&mut self, pair: Pair<'a>, depth: usize) -> Option<RegionForm<'a>> {
        let mut parts = Children::of(pair);
        parts.after_word()?;
        Some(RegionForm::Where(Box::new(CellComparison {
            left: self.factor(parts.next()?, depth + 1)?,
            compare: Self::compare(&parts.next()?)?,
            right: self.factor(parts.next()?, depth + 1)?,
        })))
    }
}

fn unenclosed_value(value: &Pair, span: Span) -> Diagnostic {
    let text = clip(value.as_str());
    let first = Children::of(value.clone()).next().map(|it| it.as_rule());
    let other_reading = match first {
        Some(Rule::kw_count | Rule::total) => ", or end it with `around SHAPE`",
        Some(Rule::steps) => ", or `steps from REGION else NUMBER`",
        _ => "",
    };
    let for_each_cell = if other_reading.is_empty() {
        ""
    } else {
        " to give each cell its own"
    };
    Diagnostic::error(format!("`{text}` needs parentheses in a formula"))
        .label(span, "this is one number for all cells")
        .help(format!("write `({text})`{other_reading}{for_each_cell}"))
}
