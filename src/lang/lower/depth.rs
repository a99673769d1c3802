//! Keeps expressions and calls within the depth limit, since they are worked out by recursion.

use super::lowerer::Lowerer;
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::syntax::limits::MAX_DEPTH;

impl Lowerer<'_> {
    /// Lowers the operands of the expression at `span`.
    pub fn nested<T>(
        &mut self,
        span: Span,
        lower: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        self.deeper(1, span, lower)
    }

    /// Lowers a part that lies `levels` deeper than the expression round it.
    pub fn deeper<T>(
        &mut self,
        levels: usize,
        span: Span,
        lower: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        if self.depth + levels > MAX_DEPTH {
            return self.refuse(Diagnostic::too_deep(MAX_DEPTH, span));
        }
        self.depth += levels;
        self.deepest = self.deepest.max(self.depth);
        let lowered = lower(self);
        self.depth -= levels;
        lowered
    }
}
