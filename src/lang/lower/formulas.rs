//! Lowers formulas, and the values and regions that they give.

use super::index::Sort;
use super::lowerer::Lowerer;
use super::names::Wanted;
use super::program::{Around, Body, CellComparison, Formula, FormulaForm, Shape, Spanned, Total};
use super::scope::Symbol;
use crate::lang::diagnostic::{Diagnostic, Span, clip};
use crate::lang::syntax::ast::{self, Arithmetic, PerCell};

/// How many hyphens of an unknown name are tried as a minus sign.
const MAX_HYPHENS: usize = 8;

/// The error for a formula that stands where one number is wanted.
pub fn not_a_number(formula: &str, span: Span) -> Diagnostic {
    let shown = clip(formula);
    Diagnostic::error(format!("`{shown}` is a formula, not a number"))
        .label(span, "this has a number for each cell")
        .help(format!(
            "take one number from it, as in `({shown} at 0,0)`, `(sum of {shown})` or `(max of \
             {shown})`; for a region, write `cells where {shown} > 0`"
        ))
}

impl Lowerer<'_> {
    pub fn formula(&mut self, formula: &ast::Number) -> Option<Formula> {
        let span = formula.span;
        let node = self.nested(span, |this| this.formula_form(formula))?;
        Some(Spanned { span, node })
    }

    pub fn boxed_formula(&mut self, formula: &ast::Number) -> Option<Box<Formula>> {
        self.formula(formula).map(Box::new)
    }

    /// Arithmetic stays in the formula even if it is the same for all cells, so that it fails only
    /// where its value is needed.
    fn formula_form(&mut self, formula: &ast::Number) -> Option<FormulaForm> {
        match &formula.node {
            Arithmetic::Literal(_)
            | Arithmetic::Variable(_)
            | Arithmetic::Value(_)
            | Arithmetic::Its(_) => self.number(formula).map(FormulaForm::Number),
            Arithmetic::Unary(operator, operand) => {
                Some(FormulaForm::Unary(*operator, self.boxed_formula(operand)?))
            }
            Arithmetic::Chain(first, rest) => {
                let first = self.boxed_formula(first);
                let rest = self.each(rest, |this, (operator, operand)| {
                    Some((*operator, this.formula(operand)?))
                });
                Some(FormulaForm::Chain(first?, rest?))
            }
            Arithmetic::PerCell(part) => self.per_cell(part),
        }
    }

    fn per_cell(&mut self, part: &PerCell) -> Option<FormulaForm> {
        match part {
            PerCell::Named(call) => self.named_formula(call),
            PerCell::Coordinate(line) => Some(FormulaForm::Coordinate(*line)),
            PerCell::Level => Some(FormulaForm::Level),
            PerCell::Counts(kinds) => self
                .each(kinds, |this, kind| this.kind(*kind))
                .map(FormulaForm::Counts),
            PerCell::Member(region) => self.boxed_region(region).map(FormulaForm::Member),
            PerCell::Choice(branches, otherwise) => self.choice(branches, otherwise),
            PerCell::Steps(walk) => self.step_counts(walk),
            PerCell::Around(reduction, shape) => self.around(reduction, shape),
        }
    }

    fn named_formula(&mut self, call: &ast::Call) -> Option<FormulaForm> {
        if let Some(error) = self.misread_name(call.name) {
            return self.refuse(error);
        }
        match self.symbol(call.name, Wanted::Only(Sort::Field))? {
            Symbol::Defined(id) => self.call_of(id, call).map(FormulaForm::Call),
            symbol if !call.arguments.is_empty() => self.refuse(self.wrong_count(symbol, call)),
            Symbol::Field(id) => Some(FormulaForm::Stored(id)),
            Symbol::Kind(_) | Symbol::Zone(_) | Symbol::Parameter(_) => None,
        }
    }

    /// The error for a region in a formula, or for a subtraction that reads as one name.
    fn misread_name(&self, name: ast::Name) -> Option<Diagnostic> {
        let shown = clip(name.node);
        if let Ok(symbol) = self.find(name.node) {
            let sort = self.sort(symbol);
            let is_region = matches!(sort, Sort::Kind | Sort::Zone | Sort::Parameter);
            return is_region.then(|| {
                Diagnostic::error(format!("`{shown}` is a {}, not a field", sort.word()))
                    .label(name.span, "a number for each cell is needed here")
                    .help(format!(
                        "write `(1 on {shown} else 0)` for 1 on its cells, `(count {shown})` for \
                         how many they are, or `show in {shown}` to see them"
                    ))
            });
        }
        let is_operand = |word: &str| {
            let words = ["row", "column", "layer", "level", "counts"];
            words.iter().any(|known| known.eq_ignore_ascii_case(word))
                || self.find(word).is_ok_and(|it| self.sort(it) == Sort::Field)
        };
        let mut hyphens = name.node.match_indices('-').take(MAX_HYPHENS);
        let (at, _) = hyphens.find(|&(at, _)| is_operand(&name.node[..at]))?;
        let spaced = format!("{} - {}", &name.node[..at], &name.node[at + 1..]);
        Some(
            Diagnostic::error(format!("unknown field `{shown}`"))
                .label(name.span, "a name can hold `-`, so this is one name")
                .did_you_mean(&spaced)
                .help(format!(
                    "to subtract, put spaces round the `-`: `{}`",
                    clip(spaced.trim_end())
                )),
        )
    }

    fn choice(
        &mut self,
        branches: &[(ast::Number, ast::Region)],
        otherwise: &ast::Number,
    ) -> Option<FormulaForm> {
        let branches = self.each(branches, |this, (formula, region)| {
            this.formula(formula).zip(this.region(region))
        });
        let otherwise = self.boxed_formula(otherwise);
        Some(FormulaForm::Choice(branches?, otherwise?))
    }

    fn step_counts(&mut self, walk: &ast::Walk) -> Option<FormulaForm> {
        let lowered = self.walk(walk);
        let otherwise = self.boxed_formula(walk.number.as_ref()?);
        Some(FormulaForm::Steps(Box::new(lowered?), otherwise?))
    }

    fn around(&mut self, reduction: &ast::Reduction, shape: &ast::Shape) -> Option<FormulaForm> {
        let operand = self.formula(&reduction.operand);
        let otherwise = self.optional(reduction.otherwise.as_ref(), Self::formula);
        let lowered = self.shape(shape)?;
        let sight = self.has_sight(&lowered).then_some("sight");
        if let Some(word) = self.flooding_word(shape).or(sight) {
            return self.refuse(
                Diagnostic::error(format!("`{word}` cannot follow `around`"))
                    .label(shape.span, "walls stop this shape")
                    .help(format!(
                        "`around` takes walls for cells like any other; for what `{word}` reaches, \
                         give the shape to a kind, and write `counts by KIND`"
                    )),
            );
        }
        Some(FormulaForm::Around(Box::new(Around {
            reducer: reduction.reducer,
            operand: operand?,
            shape: lowered,
            otherwise: otherwise?,
        })))
    }

    pub fn has_sight(&self, shape: &Shape) -> bool {
        match shape {
            Shape::Sight(_) => true,
            Shape::Call { call, .. } => {
                matches!(self.called_body(*call), Body::Shape(named) if named.has_sight)
            }
            Shape::Shifted(inner, _) => self.has_sight(inner),
            Shape::Chain(first, rest) => {
                self.has_sight(first) || rest.iter().any(|(_, part)| self.has_sight(part))
            }
            Shape::Own
            | Shape::All
            | Shape::Sized(..)
            | Shape::Disc(_)
            | Shape::Rays(..)
            | Shape::Pattern(_)
            | Shape::Box(_) => false,
        }
    }

    pub fn total(
        &mut self,
        reduction: &ast::Reduction,
        within: Option<&ast::Region>,
    ) -> Option<Box<Total>> {
        let operand = self.formula(&reduction.operand);
        let within = self.optional(within, Self::spanned_region);
        let otherwise = self.optional(reduction.otherwise.as_ref(), Self::number);
        Some(Box::new(Total {
            reducer: reduction.reducer,
            operand: operand?,
            within: within?,
            otherwise: otherwise?,
        }))
    }

    pub fn comparison(&mut self, comparison: &ast::CellComparison) -> Option<Box<CellComparison>> {
        let left = self.formula(&comparison.left);
        let right = self.formula(&comparison.right);
        Some(Box::new(CellComparison {
            left: left?,
            compare: comparison.compare,
            right: right?,
        }))
    }
}
