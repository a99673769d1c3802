//! A search for a layout.

use super::expressions::*;
use crate::syntax::ast::Spanned;

#[derive(Debug)]
pub struct Cover {
    /// The variable of `let $n = cover …`.
    pub into: Option<Slot>,
    pub region: Spanned<Region>,
    pub most: Option<Num>,
    pub kinds: Vec<Spanned<KindRef>>,
    pub on: Option<Region>,
    pub times: Option<Num>,
    pub to_level: Option<Num>,
    pub any_facing: bool,
    pub effort: Option<Num>,
    pub within: Option<Num>,
    pub origin: Origin,
}
