//! A search for a layout.

use super::expressions::*;
use crate::lang::syntax::ast::Spanned;

#[derive(Debug)]
pub struct Cover {
    /// The variable of `let $n = cover …`.
    pub into: Option<Slot>,
    /// What the variable takes if it is proven that there is no layout.
    pub otherwise: Option<Num>,
    pub is_pack: bool,
    /// The region to cover. For `pieces on TERM` this is the term, and `targets_pieces` is set.
    pub region: Spanned<Region>,
    pub targets_pieces: bool,
    pub most: Option<Num>,
    pub kinds: Vec<Spanned<KindRef>>,
    pub options: CoverOptions,
    pub origin: Origin,
}

#[derive(Debug, Default)]
pub struct CoverOptions {
    /// The region of `on`, or of `replacing`.
    pub sites: Option<Spanned<Region>>,
    pub replacing: bool,
    pub preferring: Option<Spanned<Region>>,
    pub times: Option<Num>,
    pub to_level: Option<Num>,
    pub any_facing: bool,
    pub apart: bool,
    pub linked: bool,
    pub where_possible: bool,
    pub effort: Option<Num>,
    pub within: Option<Num>,
}
