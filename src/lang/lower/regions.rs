//! Lowers regions.

use super::bounds::SHIFT;
use super::lowerer::Lowerer;
use super::names::Wanted;
use super::program::{Cell, Compare, Direction, Num, Region, Shift, Spanned, Subject};
use super::scope::Symbol;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::syntax::ast::{self, KindName, RegionForm};
use crate::lang::syntax::limits::MAX_DEPTH;

impl Lowerer<'_> {
    pub fn region(&mut self, region: &ast::Region) -> Option<Region> {
        let lowered = self.region_form(region)?;
        if self.depth(&lowered) > MAX_DEPTH {
            self.refuse(Diagnostic::too_deep(MAX_DEPTH, region.span))
        } else {
            Some(lowered)
        }
    }

    /// Lowers what is counted, listed or covered. A whole region of `pieces on` means the pieces
    /// themselves, and not their cells.
    pub fn subject(&mut self, region: &ast::Region) -> Option<Subject> {
        let RegionForm::PiecesOn(term) = &region.node else {
            return self.region(region).map(Subject::Cells);
        };
        self.region(term).map(Subject::Pieces)
    }

    pub fn spanned_region(&mut self, region: &ast::Region) -> Option<Spanned<Region>> {
        Some(Spanned {
            span: region.span,
            node: self.region(region)?,
        })
    }

    pub fn boxed_region(&mut self, region: &ast::Region) -> Option<Box<Region>> {
        self.region(region).map(Box::new)
    }

    /// How deeply a region is nested, counting the zones that it names.
    pub fn depth(&self, region: &Region) -> usize {
        match region {
            Region::Zone(zone, _) => self.out.program.zones[*zone as usize].depth,
            Region::Shifted(inner, _)
            | Region::Beside(inner)
            | Region::Edge(inner)
            | Region::PiecesOn(inner)
            | Region::Not(inner) => 1 + self.depth(inner),
            Region::Reachable(walk) | Region::Within(walk, _) => 1 + self.deepest(walk.terms()),
            Region::Route(walk, to) => 1 + self.deepest(walk.terms().chain([&to.node])),
            Region::LargestPart(parts) | Region::FirstCellsOfParts(parts) => {
                1 + self.depth(&parts.of)
            }
            Region::Chain(first, rest) => {
                1 + self.deepest(rest.iter().map(|(_, part)| part).chain([&**first]))
            }
            Region::Boxes(_) | Region::Lines(..) | Region::Word(_) | Region::Covered { .. } => 0,
            Region::Level(..) | Region::Kind(_) => 0,
        }
    }

    fn deepest<'r>(&self, regions: impl Iterator<Item = &'r Region>) -> usize {
        regions.map(|region| self.depth(region)).max().unwrap_or(0)
    }

    pub fn shift(&mut self, shift: &ast::Shift) -> Option<Shift> {
        let distance = shift
            .distance
            .as_ref()
            .map_or(Some(Num::Small(1)), |distance| {
                self.bounded(distance, &SHIFT)
            })?;
        Some(Shift {
            direction: shift.direction,
            distance,
        })
    }

    /// Recurses up to the depth limit, so long arms have their own methods to keep the frame small.
    fn region_form(&mut self, region: &ast::Region) -> Option<Region> {
        match &region.node {
            RegionForm::Boxes(boxes) => self.each(boxes, Self::corners).map(Region::Boxes),
            RegionForm::Lines(line, first, last) => {
                let first = self.number(first);
                let last = self.optional(last.as_ref(), Self::number);
                Some(Region::Lines(*line, first?, last?.or(first)?, region.span))
            }
            RegionForm::Word(word) => Some(Region::Word(*word)),
            RegionForm::Covered { by, times } => self.covered(by, times.as_ref()),
            RegionForm::Level(compare, level) => self
                .number(level)
                .map(|level| Region::Level(*compare, level)),
            RegionForm::Named(name) => self.named_region(*name),
            RegionForm::Shifted(inner, shift) => self.shifted_region(inner, shift),
            RegionForm::Beside(inner) => self
                .region_form(inner)
                .map(|inner| Region::Beside(Box::new(inner))),
            RegionForm::Edge(inner) => self
                .region_form(inner)
                .map(|inner| Region::Edge(Box::new(inner))),
            RegionForm::PiecesOn(inner) => self
                .region_form(inner)
                .map(|inner| Region::PiecesOn(Box::new(inner))),
            RegionForm::Walk(phrase, walk) => self.walk_region(*phrase, walk),
            RegionForm::Not(inner) => self
                .region_form(inner)
                .map(|inner| Region::Not(Box::new(inner))),
            RegionForm::Parenthesised(inner) => self.region_form(inner),
            RegionForm::Chain(first, rest) => {
                self.refuse_misleading(first, rest);
                let first = self.region_form(first);
                let rest = self.each(rest, |this, (operator, part)| {
                    Some((*operator, this.region_form(part)?))
                });
                Some(Region::Chain(Box::new(first?), rest?))
            }
        }
    }

    fn corners(
        &mut self,
        (first, last): &(ast::Cell, Option<ast::Cell>),
    ) -> Option<(Cell, Option<Cell>)> {
        self.cell(first)
            .zip(self.optional(last.as_ref(), Self::cell))
    }

    fn covered(
        &mut self,
        by: &[KindName],
        times: Option<&(Compare, ast::Number)>,
    ) -> Option<Region> {
        let by = self.each(by, |this, kind| this.kind(*kind));
        let times = self.optional(times, |this, (compare, times)| {
            Some((*compare, this.number(times)?))
        });
        Some(Region::Covered {
            by: by?,
            times: times?,
        })
    }

    fn named_region(&mut self, written: KindName) -> Option<Region> {
        if let KindName::Named(name) = written
            && let Symbol::Zone(zone) = self.symbol(name, Wanted::Region)?
        {
            self.out.program.zones[zone as usize].is_mentioned |= self.file.pack.is_none();
            return Some(Region::Zone(zone, name.span));
        }
        self.kind(written).map(Region::Kind)
    }

    fn shifted_region(&mut self, inner: &ast::Region, shift: &ast::Shift) -> Option<Region> {
        let inner = self.region_form(inner);
        let lowered = self.shift(shift);
        if let Direction::Turn(_) = shift.direction.node {
            return self.refuse(
                Diagnostic::error("a region has no facing to turn with")
                    .label(shift.direction.span, "only a shape can be shifted this way")
                    .help("use a fixed direction, such as `north` or `up`"),
            );
        }
        Some(Region::Shifted(Box::new(inner?), lowered?))
    }
}
