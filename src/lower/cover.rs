//! Lowers `cover` and its options.

use super::bounds::{EFFORT, LEVEL, PIECES, SECONDS, TIMES};
use super::lowerer::Lowerer;
use super::program::{Action, Cover, Spanned};
use super::scope::Holds;
use crate::diagnostic::Span;
use crate::syntax::ast::{self, CoverOption, Name};

impl Lowerer<'_> {
    pub fn cover_statement(&mut self, name: Option<Name>, cover: &ast::Cover, span: Span) -> Option<Action> {
        let cover = self.cover(cover, span);
        let into = self.optional(name, |this, name| this.assign(name, Holds::Number))?;
        Some(match into.zip(name.and_then(|name| self.setting(name))) {
            Some((slot, setting)) => Action::Let(slot, self.literal(setting)),
            None => Action::Cover(Box::new(Cover { into, ..cover? })),
        })
    }

    fn cover(&mut self, cover: &ast::Cover, span: Span) -> Option<Cover> {
        let errors = self.out.errors.len();
        let region = self.spanned_region(&cover.region);
        let most = cover.most.as_ref().and_then(|most| self.bounded(most, &PIECES));
        let kinds = self.each(&cover.kinds, |this, name| Some(Spanned { span: name.span(), node: this.kind(*name)? }));
        let (mut on, mut times, mut to_level, mut effort, mut within) = (None, None, None, None, None);
        let mut any_facing = false;
        self.refuse_repeated_options(&cover.options);
        for option in &cover.options {
            match &option.node {
                CoverOption::On(region) => on = self.region(region),
                CoverOption::Times(number) => times = self.bounded(number, &TIMES),
                CoverOption::ToLevel(number) => to_level = self.bounded(number, &LEVEL),
                CoverOption::AnyFacing => any_facing = true,
                CoverOption::Effort(number) => effort = self.bounded(number, &EFFORT),
                CoverOption::Within(number) => within = self.bounded(number, &SECONDS),
            }
        }
        let (into, region, kinds, origin) = (None, region?, kinds?, self.origin(span));
        let cover = Cover { into, region, most, kinds, on, times, to_level, any_facing, effort, within, origin };
        (self.out.errors.len() == errors).then_some(cover)
    }
}
