//! Decides whether a condition holds.

use crate::engine::grid::NodeId;
use crate::lang::diagnostic::{Diagnostic, clip};
use crate::lang::eval::expr::Regions;
use crate::lang::eval::{Flow, Machine};
use crate::lang::lower::program::{
    Comparison, Condition, Connective, Inclusion, Region, SetOperator, Spanned, Subject, Value,
};

/// What any condition costs at least.
const CONDITION_WORK: u64 = 10;

/// A part that has decided a joined condition. It holds no further parts.
pub struct Decider<'c> {
    pub part: &'c Spanned<Condition>,
    pub holds: bool,
}

/// The two regions of an `is`, and where they differ.
pub struct Difference {
    pub regions: Regions,
    pub subject: NodeId,
    /// The cells that only the subject has.
    pub extra: NodeId,
    /// The cells that only the wanted region has.
    pub missing: NodeId,
}

impl Machine<'_> {
    pub fn holds(&mut self, condition: &Condition) -> Flow<bool> {
        self.decide(condition, &mut Vec::new())
    }

    /// Returns whether a condition holds, and adds the parts that decide this to `deciders`. A part
    /// is worked out only if it is needed.
    pub fn decide<'c>(
        &mut self,
        condition: &'c Condition,
        deciders: &mut Vec<Decider<'c>>,
    ) -> Flow<bool> {
        self.charge(CONDITION_WORK)?;
        match condition {
            Condition::Compare(comparison) => self.compares(comparison),
            Condition::No(region) => self.is_empty(region),
            Condition::Some(region) => Ok(!self.is_empty(region)?),
            Condition::Is(inclusion) => self.is_included(inclusion),
            Condition::Not(inner) => Ok(!self.decide_part(inner, deciders)?),
            Condition::Joined(connective, parts) => {
                let decisive = *connective == Connective::Or;
                let first = deciders.len();
                for part in parts {
                    let own = deciders.len();
                    if self.decide_part(part, deciders)? == decisive {
                        deciders.drain(first..own);
                        return Ok(decisive);
                    }
                }
                Ok(!decisive)
            }
        }
    }

    fn decide_part<'c>(
        &mut self,
        part: &'c Spanned<Condition>,
        deciders: &mut Vec<Decider<'c>>,
    ) -> Flow<bool> {
        let holds = self.decide(&part.node, deciders)?;
        if !matches!(part.node, Condition::Not(_) | Condition::Joined(..)) {
            deciders.push(Decider { part, holds });
        }
        Ok(holds)
    }

    fn compares(&mut self, comparison: &Comparison) -> Flow<bool> {
        for side in [&comparison.left, &comparison.right] {
            if let Value::Count(Subject::Cells(region)) = &side.node {
                self.excuse_empty_zones(region);
            }
        }
        let [left, right] = self.sides(comparison)?;
        Ok(comparison.compare.holds(left.cmp(&right)))
    }

    /// The values on the left and the right of a comparison.
    #[inline]
    pub fn sides(&mut self, Comparison { left, right, .. }: &Comparison) -> Flow<[i64; 2]> {
        Ok([
            self.value(&left.node, left.span)?,
            self.value(&right.node, right.span)?,
        ])
    }

    fn is_empty(&mut self, region: &Spanned<Region>) -> Flow<bool> {
        self.state.current.is_asked_about = true;
        self.excuse_empty_zones(&region.node);
        Ok(self.count(&region.node, region.span)? == 0)
    }

    pub fn difference(&mut self, inclusion: &Inclusion) -> Flow<Difference> {
        let mut regions = Regions::default();
        let mut node =
            |region: &Spanned<Region>| self.region(&region.node, region.span, &mut regions);
        let subject = node(&inclusion.subject)?;
        let wanted = node(&inclusion.wanted)?;
        Ok(Difference {
            subject,
            extra: regions.nodes.except(subject, wanted),
            missing: regions.nodes.except(wanted, subject),
            regions,
        })
    }

    fn is_included(&mut self, inclusion: &Inclusion) -> Flow<bool> {
        self.state.current.is_asked_about = true;
        self.excuse_empty_zones(&inclusion.wanted.node);
        let difference = self.difference(inclusion)?;
        let mut count = |node| self.count_of_node(node, &difference.regions);
        if count(difference.extra)? > 0 {
            return Ok(false);
        }
        if inclusion.exactly {
            return Ok(count(difference.missing)? == 0);
        }
        if matches!(inclusion.subject.node, Region::Boxes(_)) || count(difference.subject)? > 0 {
            return Ok(true);
        }
        Err(self.neither_true_nor_false(inclusion).into())
    }

    fn neither_true_nor_false(&self, inclusion: &Inclusion) -> Diagnostic {
        let spans = [inclusion.subject.span, inclusion.wanted.span];
        let texts = spans.map(|span| clip(self.reporter.sources.text(span)));
        let message = format!(
            "`{}` has no cell, so this is neither true nor false",
            texts[0]
        );
        let [subject, wanted] = texts.map(|text| {
            if text.contains(' ') {
                format!("({text})")
            } else {
                text.into()
            }
        });
        Diagnostic::error(message)
            .label(inclusion.subject.span, "this is empty")
            .help(format!(
                "if that is to count as true, write `no {subject} except {wanted}`"
            ))
    }

    /// Turns off the warning about an empty zone where a statement asks whether that zone is
    /// empty. `door and covered` keeps its warning, since an empty `door` would let it pass
    /// unchecked.
    pub fn excuse_empty_zones(&mut self, region: &Region) {
        if let Region::Zone(_, span) = region {
            self.reporter.may_warn_at(*span);
        } else if let Region::Chain(first, rest) = region
            && rest
                .iter()
                .all(|(operator, _)| *operator == SetOperator::Or)
        {
            self.excuse_empty_zones(first);
            for (_, part) in rest {
                self.excuse_empty_zones(part);
            }
        }
    }
}
