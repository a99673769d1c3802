//! The parts of `cover`.

use super::{expressions::*, tokens::*};

#[derive(Debug)]
pub struct Cover<'a> {
    pub region: Region<'a>,
    /// The number of pieces in `cover most`.
    pub most: Option<Number<'a>>,
    pub kinds: Vec<KindName<'a>>,
    pub options: Vec<Spanned<CoverOption<'a>>>,
}

#[derive(Debug)]
pub enum CoverOption<'a> {
    On(Region<'a>),
    Times(Number<'a>),
    ToLevel(Number<'a>),
    AnyFacing,
    Effort(Number<'a>),
    Within(Number<'a>),
}
