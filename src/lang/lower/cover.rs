//! Lowers `cover`, `pack` and their options.

use super::bounds::{EFFORT, LEVEL, PIECES, SECONDS, TIMES};
use super::lowerer::Lowerer;
use super::program::{Action, Cover, CoverOptions, KindRef, Spanned, Subject};
use super::scope::Holds;
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::syntax::ast::{self, CoverOption, Name};

impl Lowerer<'_> {
    pub fn cover_statement(
        &mut self,
        name: Option<Name>,
        cover: &ast::Cover,
        span: Span,
    ) -> Option<Action> {
        if let (None, Some(number)) = (name, &cover.otherwise) {
            let error = Diagnostic::error("`else` gives a value, but nothing here takes one")
                .label(number.span, "this value");
            return self.refuse(
                error.help("put `let $n =` before the statement, or leave the `else` out"),
            );
        }
        let cover = self.cover(cover, span);
        let into = self.optional(name, |this, name| this.assign(name, Holds::Number))?;
        let setting = name.and_then(|name| self.setting(name));
        Some(match into.zip(setting) {
            Some((slot, setting)) => Action::Let(slot, self.literal(setting)),
            None => Action::Cover(Box::new(Cover { into, ..cover? })),
        })
    }

    fn cover(&mut self, cover: &ast::Cover, span: Span) -> Option<Cover> {
        let errors = self.out.errors.len();
        let region = if cover.is_pack {
            self.region(&cover.region).map(Subject::Cells)
        } else {
            self.subject(&cover.region)
        };
        let (region, targets_pieces) = match region {
            Some(Subject::Cells(region)) => (Some(region), false),
            Some(Subject::Pieces(region)) => (Some(region), true),
            None => (None, false),
        };
        let most = cover
            .most
            .as_ref()
            .and_then(|most| self.bounded(most, &PIECES));
        let kinds = self.listed_kinds(&cover.kinds);
        let otherwise = cover
            .otherwise
            .as_ref()
            .and_then(|number| self.number(number));
        let mut options = CoverOptions::default();
        self.refuse_repeated_options(&cover.options);
        for option in &cover.options {
            self.cover_option(&option.node, &mut options);
            if let Some((message, help)) = clash(&option.node, cover, targets_pieces) {
                self.report(
                    Diagnostic::error(message)
                        .label(option.span, "this option")
                        .help(help),
                );
            }
        }
        let region = Spanned {
            span: cover.region.span,
            node: region?,
        };
        let kinds = kinds?;
        let origin = self.origin(span);
        let is_pack = cover.is_pack;
        let cover = Cover {
            into: None,
            otherwise,
            is_pack,
            region,
            targets_pieces,
            most,
            kinds,
            options,
            origin,
        };
        (self.out.errors.len() == errors).then_some(cover)
    }

    pub fn listed_kinds(&mut self, names: &[ast::KindName]) -> Option<Vec<Spanned<KindRef>>> {
        self.each(names, |this, name| {
            Some(Spanned {
                span: name.span(),
                node: this.kind(*name)?,
            })
        })
    }

    fn cover_option(&mut self, option: &CoverOption, options: &mut CoverOptions) {
        match option {
            CoverOption::On(region) => options.sites = self.spanned_region(region),
            CoverOption::Replacing(region) => {
                options.sites = self.spanned_region(region);
                options.replacing = true;
            }
            CoverOption::Preferring(region) => options.preferring = self.spanned_region(region),
            CoverOption::Times(number) => options.times = self.bounded(number, &TIMES),
            CoverOption::ToLevel(number) => options.to_level = self.bounded(number, &LEVEL),
            CoverOption::AnyFacing => options.any_facing = true,
            CoverOption::Apart => options.apart = true,
            CoverOption::Linked => options.linked = true,
            CoverOption::WherePossible => options.where_possible = true,
            CoverOption::Effort(number) => options.effort = self.bounded(number, &EFFORT),
            CoverOption::Within(number) => options.within = self.bounded(number, &SECONDS),
        }
    }
}

/// The message and the help for an option that cannot go with the rest of its statement.
fn clash(
    option: &CoverOption,
    cover: &ast::Cover,
    targets_pieces: bool,
) -> Option<(String, &'static str)> {
    let has_on = cover
        .options
        .iter()
        .any(|other| matches!(other.node, CoverOption::On(_)));
    let is_most = cover.most.is_some();
    let name = match option {
        CoverOption::AnyFacing
        | CoverOption::Apart
        | CoverOption::Preferring(_)
        | CoverOption::Effort(_)
        | CoverOption::Within(_) => return None,
        CoverOption::On(_) => "on",
        CoverOption::Times(_) => "times",
        CoverOption::ToLevel(_) => "to level",
        CoverOption::Linked => "linked",
        CoverOption::WherePossible => "where possible",
        CoverOption::Replacing(_) => "replacing",
    };
    let (other, help) = match name {
        _ if cover.is_pack => (
            "pack",
            "pieces go on the region after `pack`, and its options are `apart`, `any facing`, \
             `preferring`, `effort` and `within`",
        ),
        "to level" if targets_pieces => (
            "pieces on",
            "a level belongs to a cell; to light every cell of those pieces, write `(pieces on …)`",
        ),
        "linked" if is_most => ("cover most", "cover a whole region, or leave the wires out"),
        "where possible" if is_most => (
            "cover most",
            "leave it out: `cover most` already does what can be done",
        ),
        "replacing" if has_on => (
            "on",
            "name the walls to replace in one region: `replacing (A and B)`",
        ),
        _ => return None,
    };
    Some((format!("`{name}` cannot be used with `{other}`"), help))
}
