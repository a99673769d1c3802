//! The parts of `cover` and `pack`.

use super::{expressions::*, tokens::*};

#[derive(Debug)]
pub struct Cover<'a> {
    pub is_pack: bool,
    pub region: Region<'a>,
    /// The number of pieces in `cover most`.
    pub most: Option<Number<'a>>,
    pub kinds: Vec<KindName<'a>>,
    pub options: Vec<Spanned<CoverOption<'a>>>,
    /// The number after `else`.
    pub otherwise: Option<Number<'a>>,
}

#[derive(Debug)]
pub enum CoverOption<'a> {
    On(Region<'a>),
    Times(Number<'a>),
    ToLevel(Number<'a>),
    AnyFacing,
    Apart,
    Linked,
    Preferring(Region<'a>),
    Replacing(Region<'a>),
    WherePossible,
    Effort(Number<'a>),
    Within(Number<'a>),
}
