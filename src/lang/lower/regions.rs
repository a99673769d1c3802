//! Lowers regions.

use super::lowerer::Lowerer;
use super::names::Wanted;
use super::program::{Cell, Compare, Direction, Num, Region, Shift, Spanned, Subject};
use super::scope::Symbol;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::syntax::ast::{self, KindName, RegionForm};

impl Lowerer<'_> {
    pub fn region(&mut self, region: &ast::Region) -> Option<Region> {
        // A region without operands adds nothing to the depth.
        let is_flat = matches!(
            region.node,
            RegionForm::Boxes(_)
                | RegionForm::Lines(..)
                | RegionForm::Word(_)
                | RegionForm::Covered { .. }
                | RegionForm::Level(..)
                | RegionForm::Named(_)
                | RegionForm::Call(_)
                | RegionForm::Parenthesised(_)
        );
        self.deeper(usize::from(!is_flat), region.span, |this| {
            this.region_form(region)
        })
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

    pub fn shift(&mut self, shift: &ast::Shift) -> Option<Shift> {
        let distance = self.optional(shift.distance.as_ref(), Self::number)?;
        Some(Shift {
            direction: shift.direction,
            distance: distance.unwrap_or(Num::Small(1)),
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
            RegionForm::Named(KindName::Named(name)) => self.named_region(&ast::Call {
                span: name.span,
                name: *name,
                arguments: Vec::new(),
            }),
            RegionForm::Named(variable @ KindName::Variable(_)) => {
                self.kind(*variable).map(Region::Kind)
            }
            RegionForm::Where(test) => self.comparison(test).map(Region::Where),
            RegionForm::Call(call) => self.named_region(call),
            RegionForm::Shifted(inner, shift) => self.shifted_region(inner, shift),
            RegionForm::Mirrored(inner, direction) => self.mirrored(inner, *direction),
            RegionForm::Beside(inner) => self
                .region(inner)
                .map(|inner| Region::Beside(Box::new(inner))),
            RegionForm::Edge(inner) => self
                .region(inner)
                .map(|inner| Region::Edge(Box::new(inner))),
            RegionForm::PiecesOn(inner) => self
                .region(inner)
                .map(|inner| Region::PiecesOn(Box::new(inner))),
            RegionForm::Walk(phrase, walk) => self.walk_region(*phrase, walk),
            RegionForm::Not(inner) => self.region(inner).map(|inner| Region::Not(Box::new(inner))),
            RegionForm::Parenthesised(inner) => self.region(inner),
            RegionForm::Chain(first, rest) => {
                self.refuse_misleading(first, rest);
                let first = self.region(first);
                let rest = self.each(rest, |this, (operator, part)| {
                    Some((*operator, this.region(part)?))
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

    fn named_region(&mut self, call: &ast::Call) -> Option<Region> {
        match self.symbol(call.name, Wanted::Region)? {
            Symbol::Defined(id) => self.call_of(id, call).map(Region::Call),
            symbol if !call.arguments.is_empty() => self.refuse(self.wrong_count(symbol, call)),
            Symbol::Kind(_) => self.kind(KindName::Named(call.name)).map(Region::Kind),
            Symbol::Field(_) => None,
            Symbol::Parameter(index) => Some(Region::Parameter(index)),
            Symbol::Zone(id) => {
                let zone = &mut self.out.program.zones[id as usize];
                zone.is_mentioned |= self.file.pack.is_none();
                let depth = zone.depth;
                self.deeper(depth, call.span, |_| Some(Region::Zone(id, call.span)))
            }
        }
    }

    fn mirrored(&mut self, inner: &ast::Region, direction: Spanned<Direction>) -> Option<Region> {
        let inner = self.region(inner);
        let is_along_axis = match direction.node {
            Direction::Compass(eighths) => eighths % 2 == 0,
            Direction::Up | Direction::Down => true,
            Direction::Turn(_) => false,
        };
        if !is_along_axis {
            return self.refuse(
                Diagnostic::error("a region can be mirrored only along the board's axes")
                    .label(direction.span, "this runs along none of them")
                    .help(
                        "`mirrored east` reverses the columns, `mirrored south` the rows and \
                         `mirrored up` the layers; write two of them for a half turn",
                    ),
            );
        }
        Some(Region::Mirrored(Box::new(inner?), direction))
    }

    fn shifted_region(&mut self, inner: &ast::Region, shift: &ast::Shift) -> Option<Region> {
        let inner = self.region(inner);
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
