//! Lowers legends. A range of characters becomes one legend for each character.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::lowerer::Lowerer;
use super::program::{
    Action, FieldLegend, Legend, LegendId, Matcher, Meaning, Spanned, TextPart, ZoneId,
};
use super::scope::Symbol;
use crate::lang::diagnostic::{Diagnostic, Span, clip, grouped};
use crate::lang::syntax::ast::{self, Name};
use crate::lang::syntax::words::name_key;

/// The most characters in one range. Every script of Unicode's first plane fits.
const MAX_RANGE: usize = 1 << 16;
/// What it costs to give one character of a range one meaning.
const RANGE_MEANING_WORK: u64 = 500;

impl Lowerer<'_> {
    pub fn legend(&mut self, legend: &ast::Legend) -> Option<Action> {
        let first = self.out.program.legends.len() as LegendId;
        match &legend.subject {
            ast::LegendSubject::Matcher(matcher) => {
                let matcher = self.matcher(matcher);
                let meanings = self.meanings(&legend.meanings)?;
                let matcher = matcher?;
                let lowered = Legend { matcher, meanings };
                self.note_legend(&lowered, legend.meanings.last()?.span);
                self.out.program.legends.push(lowered);
            }
            ast::LegendSubject::Range(low, high) => {
                let characters = self.character_range(low, high);
                let meanings = self.meanings(&legend.meanings)?;
                self.add_range(characters?, &meanings, low.span.to(high.span));
            }
        }
        let end = self.out.program.legends.len() as LegendId;
        Some(Action::Legend(first..end))
    }

    fn add_range(
        &mut self,
        characters: RangeInclusive<char>,
        meanings: &[Arc<Meaning>],
        span: Span,
    ) {
        for (offset, character) in (0..).zip(characters) {
            if !self.charge(RANGE_MEANING_WORK * meanings.len() as u64, span) {
                return;
            }
            let counted_up = |meaning: &Arc<Meaning>| {
                let Meaning::Field(legend) = **meaning else {
                    return meaning.clone();
                };
                Meaning::Field(FieldLegend { offset, ..legend }).into()
            };
            self.out.program.legends.push(Legend {
                matcher: Matcher::Name(vec![TextPart::Plain(character.into())]),
                meanings: meanings.iter().map(counted_up).collect(),
            });
        }
    }

    fn character_range(
        &mut self,
        low: &ast::Text,
        high: &ast::Text,
    ) -> Option<RangeInclusive<char>> {
        let first = self.range_end(low);
        let last = self.range_end(high);
        let (first, last) = (first?, last?);
        let span = low.span.to(high.span);
        if first > last {
            let [low, high] = [low, high].map(|end| self.out.sources.text(end.span));
            let error = Diagnostic::error("a range of characters must rise")
                .label(span, "the first comes after the last")
                .did_you_mean(&format!("{high}..{low}"));
            return self.refuse(error);
        }
        let count = (first..=last).count();
        if count > MAX_RANGE {
            let most = grouped(MAX_RANGE as u64);
            let error = Diagnostic::error(format!("a range can have at most {most} characters"))
                .label(span, format!("this has {}", grouped(count as u64)))
                .help("give a legend only to the characters that maps hold");
            return self.refuse(error);
        }
        Some(first..=last)
    }

    fn range_end(&mut self, text: &ast::Text) -> Option<char> {
        if let [ast::TextPart::Plain(plain)] = text.node[..]
            && let Ok(character) = plain.parse()
        {
            return Some(character);
        }
        let error = Diagnostic::error("a range runs between two single characters")
            .label(text.span, "this is not one character, written out")
            .help("write it as `\"a\"..\"z\"`; a longer name needs a legend of its own");
        self.refuse(error)
    }

    /// Lowers the meanings of one legend, and puts the one that fills a cell first.
    fn meanings(&mut self, meanings: &[Spanned<ast::Meaning>]) -> Option<Vec<Arc<Meaning>>> {
        let mut lowered = self.each(meanings, |this, meaning| {
            Some(Spanned {
                span: meaning.span,
                node: this.meaning(&meaning.node)?,
            })
        })?;
        lowered.sort_by_key(|meaning| !meaning.node.fills_cell());
        if let [first, second, ..] = &lowered[..]
            && second.node.fills_cell()
        {
            let [one, other] = [first, second].map(|it| clip(self.out.sources.text(it.span)));
            let error = Diagnostic::error(format!("a cell cannot be both `{one}` and `{other}`"))
                .label(second.span, "this says what the cell holds")
                .label(first.span, "and so does this")
                .help(
                    "keep one of `wall`, `open` and a kind; any number of zones and fields \
                       can go with it",
                );
            return self.refuse(error);
        }
        Some(lowered.into_iter().map(|it| Arc::new(it.node)).collect())
    }

    fn meaning(&mut self, meaning: &ast::Meaning) -> Option<Meaning> {
        match meaning {
            ast::Meaning::Wall => Some(Meaning::Wall),
            ast::Meaning::Open => Some(Meaning::Open),
            ast::Meaning::Portal(portal) => {
                let portal = self.optional(portal.as_deref(), Self::portal_legend)?;
                Some(Meaning::Portal(portal.map(Box::new)))
            }
            ast::Meaning::Zone(name) => self.legend_zone(*name).map(Meaning::Zone),
            ast::Meaning::Field(name, number) => {
                self.is_in_legend = true;
                let lowered = self.number(number);
                self.is_in_legend = false;
                Some(Meaning::Field(FieldLegend {
                    field: self.legend_field(*name)?,
                    number: lowered?,
                    offset: 0,
                    span: number.span,
                }))
            }
            ast::Meaning::Piece(kind, stance) => {
                self.is_in_legend = true;
                let stance = self.stance(*kind, stance.as_deref());
                self.is_in_legend = false;
                stance.map(Meaning::Piece)
            }
        }
    }

    /// The zone that a legend marks. It is declared here, unless the file has that name already or
    /// a pack has it as a marked zone.
    fn legend_zone(&mut self, name: Name) -> Option<ZoneId> {
        let key = name_key(name.node);
        let is_own = self.scope.declared_by(&key, self.file.pack).is_some();
        let is_marked = match self.find(name.node) {
            Ok(Symbol::Zone(id)) => self.out.program.zones[id as usize].region.is_none(),
            Ok(_) | Err(_) => false,
        };
        if is_own || is_marked {
            self.marked_zone(name)
        } else {
            Some(self.declare_zone(name, None))
        }
    }
}
