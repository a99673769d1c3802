//! Lowers regions.

use super::Lowerer;
use super::bounds::SHIFT;
use super::names::Wanted;
use super::program::{Direction, Num, Region, Shift, Spanned};
use super::scope::Symbol;
use crate::diagnostic::Diagnostic;
use crate::syntax::MAX_DEPTH;
use crate::syntax::ast::{self, KindName, RegionForm};

impl Lowerer<'_> {
    pub(super) fn region(&mut self, region: &ast::Region) -> Option<Region> {
        let lowered = self.region_form(region)?;
        if self.depth(&lowered) > MAX_DEPTH {
            self.refuse(Diagnostic::too_deep(MAX_DEPTH, region.span))
        } else {
            Some(lowered)
        }
    }

    pub(super) fn spanned_region(&mut self, region: &ast::Region) -> Option<Spanned<Region>> {
        Some(Spanned { span: region.span, node: self.region(region)? })
    }

    pub(super) fn boxed_region(&mut self, region: &ast::Region) -> Option<Box<Region>> {
        self.region(region).map(Box::new)
    }

    pub(super) fn depth(&self, region: &Region) -> usize {
        match region {
            Region::Zone(zone, _) => self.out.program.zones[*zone as usize].depth,
            Region::Shifted(inner, _) | Region::Beside(inner) | Region::Not(inner) => 1 + self.depth(inner),
            Region::Chain(first, rest) => {
                1 + rest.iter().map(|(_, part)| self.depth(part)).fold(self.depth(first), usize::max)
            }
            _ => 0,
        }
    }

    pub(super) fn shift(&mut self, shift: &ast::Shift) -> Option<Shift> {
        let distance =
            shift.distance.as_ref().map_or(Some(Num::Small(1)), |distance| self.bounded(distance, &SHIFT))?;
        Some(Shift { direction: shift.direction, distance })
    }

    fn region_form(&mut self, region: &ast::Region) -> Option<Region> {
        match &region.node {
            RegionForm::Shifted(inner, shift) => {
                let (inner, lowered) = (self.region_form(inner), self.shift(shift));
                if let Direction::Turn(_) = shift.direction.node {
                    return self.refuse(
                        Diagnostic::error("a region has no facing to turn with")
                            .label(shift.direction.span, "only a shape can be shifted this way")
                            .help("use a fixed direction, such as `north` or `up`"),
                    );
                }
                Some(Region::Shifted(Box::new(inner?), lowered?))
            }
            RegionForm::Beside(inner) => self.region_form(inner).map(|inner| Region::Beside(Box::new(inner))),
            RegionForm::Not(inner) => self.region_form(inner).map(|inner| Region::Not(Box::new(inner))),
            RegionForm::Parenthesised(inner) => self.region_form(inner),
            RegionForm::Chain(first, rest) => {
                self.refuse_misleading(first, rest);
                let first = self.region_form(first);
                let rest = self.each(rest, |this, (operator, part)| Some((*operator, this.region_form(part)?)));
                Some(Region::Chain(Box::new(first?), rest?))
            }
            _ => self.plain_region(region),
        }
    }

    fn plain_region(&mut self, region: &ast::Region) -> Option<Region> {
        Some(match &region.node {
            RegionForm::Boxes(boxes) => Region::Boxes(self.each(boxes, |this, (first, last)| {
                let (first, last) = (this.cell(first), this.optional(last.as_ref(), Self::cell));
                first.zip(last)
            })?),
            RegionForm::Lines(line, first, last) => {
                let (first, last) = (self.number(first), self.optional(last.as_ref(), Self::number));
                Region::Lines(*line, first?, last?.or(first)?, region.span)
            }
            RegionForm::Word(word) => Region::Word(*word),
            RegionForm::Covered { by, times } => {
                let by = self.each(by, |this, kind| this.kind(*kind));
                let times =
                    self.optional(times.as_ref(), |this, (compare, times)| Some((*compare, this.number(times)?)));
                Region::Covered { by: by?, times: times? }
            }
            RegionForm::Level(compare, level) => Region::Level(*compare, self.number(level)?),
            RegionForm::Named(kind @ KindName::Named(name)) => match self.symbol(*name, Wanted::Region)? {
                Symbol::Zone(zone) => Region::Zone(zone, name.span),
                Symbol::Kind(_) => Region::Kind(self.kind(*kind)?),
            },
            RegionForm::Named(variable) => Region::Kind(self.kind(*variable)?),
            _ => return self.region_form(region),
        })
    }
}
