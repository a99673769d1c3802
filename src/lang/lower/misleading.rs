//! Refuses sentences that read one way and would mean another.

use rustc_hash::FxHashMap;

use super::lowerer::Lowerer;
use super::program::{Kind, SetOperator};
use super::scope::Symbol;
use crate::lang::diagnostic::{Diagnostic, clip};
use crate::lang::syntax::ast::{KindName, Region, RegionForm, Spanned};

/// The words that a region ends with, unless a parenthesis or a shift closes it.
fn last_words<'r, 'a>(region: &'r Region<'a>) -> &'r Region<'a> {
    use RegionForm::*;
    match &region.node {
        Not(inner) | Beside(inner) | Edge(inner) | PiecesOn(inner) => last_words(inner),
        Chain(_, rest) => rest.last().map_or(region, |(_, last)| last_words(last)),
        Boxes(_) | Lines(..) | Word(_) | Level(..) | Named(_) | Call(_) | Shifted(..)
        | Mirrored(..) | Parenthesised(_) => region,
        Covered { .. } | Where(_) | Walk(..) => region,
    }
}

fn first_words<'r, 'a>(region: &'r Region<'a>) -> &'r Region<'a> {
    if let RegionForm::Chain(first, _) = &region.node {
        first_words(first)
    } else {
        region
    }
}

impl Lowerer<'_> {
    fn named_kind(&self, region: &Region) -> Option<&Kind> {
        let RegionForm::Named(KindName::Named(name)) = &region.node else {
            return None;
        };
        if let Ok(Symbol::Kind(id)) = self.find(name.node) {
            self.out.program.kinds.get(id as usize)
        } else {
            None
        }
    }

    pub fn refuse_misleading(&mut self, first: &Region, rest: &[(SetOperator, Region)]) {
        let lefts = std::iter::once(first).chain(rest.iter().map(|(_, region)| region));
        for (left, (operator, right)) in lefts.zip(rest) {
            self.refuse_misleading_pair(left, *operator, right);
        }
    }

    pub fn refuse_misleading_pair(&mut self, left: &Region, operator: SetOperator, right: &Region) {
        if let Some(error) = self.covered_then_kind(last_words(left), operator, first_words(right))
        {
            self.report(error);
        } else if operator == SetOperator::And
            && let Some(error) = self.kinds_that_never_meet(left, right)
        {
            self.report(error);
        }
    }

    /// Reports each option that is of the same sort as an earlier one.
    pub fn refuse_repeated_options<'o, T: 'o>(
        &mut self,
        options: impl IntoIterator<Item = &'o Spanned<T>>,
    ) {
        let mut firsts = FxHashMap::default();
        for option in options {
            let first = *firsts
                .entry(std::mem::discriminant(&option.node))
                .or_insert(option.span);
            if first != option.span {
                let message = format!(
                    "`{}` repeats an option",
                    clip(self.out.sources.text(option.span))
                );
                self.report(
                    Diagnostic::error(message)
                        .label(option.span, "again here")
                        .label(first, "first here"),
                );
            }
        }
    }

    fn covered_then_kind(
        &self,
        left: &Region,
        operator: SetOperator,
        right: &Region,
    ) -> Option<Diagnostic> {
        let is_kind = self.named_kind(right).is_some()
            || matches!(right.node, RegionForm::Named(KindName::Variable(_)));
        if !is_kind
            || !matches!(&left.node, RegionForm::Covered { by, times: None } if !by.is_empty())
        {
            return None;
        }
        let [covered, kind] = [left, right].map(|region| clip(self.out.sources.text(region.span)));
        let (word, meant) = match operator {
            SetOperator::Or => (
                "or",
                format!("`{covered}, {kind}` for the cells that either reaches"),
            ),
            SetOperator::And => (
                "and",
                format!(
                    "`{covered} and covered by {kind}` for the cells that both reach, `{covered}, \
                     {kind}` for either"
                ),
            ),
            SetOperator::Except => (
                "except",
                format!("`{covered} except covered by {kind}` to leave out what {kind} reaches"),
            ),
        };
        Some(
            Diagnostic::error(format!("`{covered} {word} {kind}` can be read in two ways"))
                .label(
                    right.span,
                    "alone, this means the cells where it stands, not those that it reaches",
                )
                .help(format!(
                    "write {meant}, or `({covered}) {word} {kind}` for where it stands"
                )),
        )
    }

    fn kinds_that_never_meet(&self, left: &Region, right: &Region) -> Option<Diagnostic> {
        let a = self.named_kind(left)?;
        let b = self.named_kind(right)?;
        if std::ptr::eq(a, b) || (a.stacks && b.stacks) {
            return None;
        }
        let a = clip(&a.name);
        let b = clip(&b.name);
        Some(
            Diagnostic::error(format!("`{a} and {b}` never has a cell"))
                .label(
                    left.span.to(right.span),
                    "this asks for both on one cell, and they cannot share one",
                )
                .did_you_mean(&format!("{a} or {b}")),
        )
    }
}
