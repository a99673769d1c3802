//! Stored fields, and the formulas that a view can show.

use super::expressions::{Formula, FormulaForm};
use crate::lang::diagnostic::Span;
use crate::lang::syntax::ast::Spanned;

#[derive(Debug)]
pub struct StoredField {
    pub name: String,
    pub span: Span,
}

/// The formulas `level` and `counts`, for tools that show them without a scene's asking.
pub static LEVEL: Formula = unwritten(FormulaForm::Level);
pub static COUNTS: Formula = unwritten(FormulaForm::Counts(Vec::new()));

const fn unwritten(node: FormulaForm) -> Formula {
    let span = Span::NOWHERE;
    Spanned { span, node }
}

/// What is shown of each open cell.
#[derive(Clone, Copy)]
pub enum View<'a> {
    /// Its piece, or whether it is covered.
    Board,
    Field(&'a Formula),
}
