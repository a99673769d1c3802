//! A scene with every name resolved, ready to run.
//!
//! Kinds, zones, legends and wordings are plain tables. Any variable in one was copied to a slot of
//! its own where it was declared, so it keeps the value that it had there.

mod board;
mod conditions;
mod cover;
mod definitions;
mod expressions;
mod fields;
mod levels;
mod statements;
mod walks;

use std::collections::BTreeMap;

use crate::lang::diagnostic::{Diagnostic, Span};
pub use crate::lang::syntax::ast::{
    Binary, Compare, Connective, Direction, Line, RegionWord, SetOperator, SizedShape, Spanned,
    State, Unary,
};
pub use {
    board::*, conditions::*, cover::*, definitions::*, expressions::*, fields::*, levels::*,
    statements::*, walks::*,
};

#[derive(Debug, Default)]
pub struct Program {
    pub statements: Vec<Statement>,
    pub trees: Vec<Tree>,
    pub slots: u32,
    pub kinds: Vec<Kind>,
    pub zones: Vec<Zone>,
    pub fields: Vec<StoredField>,
    pub definitions: Vec<Definition>,
    pub calls: Vec<Call>,
    pub legends: Vec<Legend>,
    pub wordings: Vec<Text>,
    /// The places in the text that put pieces on a board.
    pub origins: Vec<Span>,
    /// Whether printed lines must be kept for an `expect output`.
    pub checks_output: bool,
    pub first_read: Option<Span>,
    pub import_each: Option<Span>,
    /// By the extent of a scenario, or `None` for the file. Empty without `--in` and `--mark`.
    pub focuses: BTreeMap<Option<Span>, Focus>,
}

impl Program {
    /// The `import each`, and its position among the statements.
    pub fn each_import(&self) -> Option<(usize, &Import)> {
        self.import_each?;
        self.statements
            .iter()
            .enumerate()
            .find_map(|(at, statement)| {
                let Action::Import(import) = &statement.action else {
                    return None;
                };
                import.each.as_ref().map(|_| (at, &**import))
            })
    }
}

/// What `--in`, `--mark` and `--field` mean where a scenario or the file ends, or why they mean
/// nothing there.
#[derive(Debug, Default)]
pub struct Focus {
    pub region: Option<Spanned<Region>>,
    pub field: Option<Formula>,
    pub marks: Vec<Spanned<Region>>,
    pub errors: Vec<Diagnostic>,
}
