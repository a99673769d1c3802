//! Gives operators their precedence, and keeps expressions within the depth limit.

use super::builder::*;
use crate::lang::syntax::limits::MAX_DEPTH;

impl<'a> Builder<'a> {
    pub fn operands<T, O>(
        &mut self,
        pair: Pair<'a>,
        operator: fn(&Pair) -> Option<O>,
        operand: impl Fn(&mut Self, Pair<'a>) -> Option<Spanned<T>>,
    ) -> Option<Chain<T, O>> {
        let mut parts = Children::of(pair);
        let first = operand(self, parts.next()?)?;
        let mut rest = Vec::new();
        while let Some(sign) = parts.next() {
            rest.push((operator(&sign)?, operand(self, parts.next()?)?));
        }
        Some((first, rest))
    }

    /// Keeps the tree shallow enough to be walked and dropped by recursion.
    pub fn within_depth(&mut self, depth: usize, span: Span) -> Option<()> {
        self.deepest = self.deepest.max(depth);
        if self.outer_depth + depth <= MAX_DEPTH {
            return Some(());
        }
        self.refuse(Diagnostic::too_deep(MAX_DEPTH, span))
    }
}

/// An operand, and each further one with the operator before it.
type Chain<T, O> = (Spanned<T>, Vec<(O, Spanned<T>)>);

/// Turns a flat `a op b op c` into a chain of loose operators, whose operands are chains of tight
/// ones.
pub fn by_precedence<T, O: Copy>(
    (first, rest): Chain<T, O>,
    is_tight: impl Fn(O) -> bool,
    chain: impl Fn(Box<Spanned<T>>, Vec<(O, Spanned<T>)>) -> T,
) -> Spanned<T> {
    let join = |(first, rest): Chain<T, O>| match rest.last() {
        None => first,
        Some((_, last)) => Spanned {
            span: first.span.to(last.span),
            node: chain(Box::new(first), rest),
        },
    };
    let mut head = (first, Vec::new());
    let mut groups: Vec<(O, Chain<T, O>)> = Vec::new();
    for (operator, operand) in rest {
        if is_tight(operator) {
            let (_, tight) = groups.last_mut().map_or(&mut head, |(_, group)| group);
            tight.push((operator, operand));
        } else {
            groups.push((operator, (operand, Vec::new())));
        }
    }
    let groups = groups.into_iter();
    let loose = groups.map(|(operator, group)| (operator, join(group)));
    join((join(head), loose.collect()))
}

pub fn set_operator(pair: &Pair) -> Option<SetOperator> {
    match pair.as_rule() {
        Rule::kw_and => Some(SetOperator::And),
        Rule::kw_or => Some(SetOperator::Or),
        Rule::kw_except => Some(SetOperator::Except),
        _ => None,
    }
}
