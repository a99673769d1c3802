//! Turns a `cover` or `pack` statement into a job, and warns of one that is unlikely to be
//! what was meant.

use crate::engine::cover::{Choice, Goal, Job, Plan};
use crate::engine::grid::geometry::ONE_CELL;
use crate::engine::grid::{Design, Facing, VariantId};
use crate::lang::diagnostic::{Span, clip};
use crate::lang::eval::expr::Regions;
use crate::lang::eval::{Flow, Machine};
use crate::lang::explain::cover::{self as words, Unfit};
use crate::lang::lower::program::{Cover, Num};

/// Why the statement cannot add pieces like this, if it cannot.
fn unfit(design: &Design, cover: &Cover) -> Option<Unfit> {
    let options = &cover.options;
    let is_shifted = || {
        design
            .shape
            .origins()
            .iter()
            .any(|origin| origin.low != [0; 3])
    };
    if options.linked && design.links.is_none() {
        Some(Unfit::NoLinks)
    } else if options.replacing && !design.solid {
        Some(Unfit::NotSolid)
    } else if options.replacing && design.size != ONE_CELL {
        Some(Unfit::Large)
    } else if options.replacing && is_shifted() {
        Some(Unfit::Shifted)
    } else if design.solid && !options.replacing && (options.apart || !cover.is_pack) {
        Some(Unfit::Solid)
    } else {
        None
    }
}

impl Machine<'_> {
    /// The value of an option's number, which lowering has bounded below by 0.
    pub(super) fn amount(&mut self, number: Option<Num>) -> Flow<Option<u64>> {
        number
            .map(|number| self.number(number).map(i64::unsigned_abs))
            .transpose()
    }

    /// The job of a statement, and the variant of each of its choices.
    pub(super) fn job(&mut self, cover: &Cover, span: Span) -> Flow<(Job, Vec<VariantId>)> {
        let mut out = Regions::default();
        let options = &cover.options;
        if options.linked {
            self.refuse_if_unlinkable(span)?;
            self.state.current.searches.any_linked = true;
        }
        let cells = self.region(&cover.region.node, span, &mut out)?;
        let sites = match &options.sites {
            Some(sites) => self.region(&sites.node, span, &mut out)?,
            None if cover.is_pack => cells,
            None => out.nodes.all(),
        };
        let preferred = options
            .preferring
            .as_ref()
            .map(|term| self.region(&term.node, span, &mut out))
            .transpose()?;
        let mut choices = Vec::new();
        let mut variants = Vec::new();
        for listed in &cover.kinds {
            let id = self.kind(listed.node);
            let kind = &self.program.kinds[id as usize];
            let cost = self.number(kind.cost)?.unsigned_abs();
            for quarters in 0..if options.any_facing { 4 } else { 1 } {
                let variant =
                    self.plain_variant(id, Facing::EAST.turned(2 * quarters), listed.span)?;
                self.charge(variants.len() as u64)?;
                let design = self.state.current.board.design_of(variant);
                if let Some(why) = unfit(design, cover) {
                    return Err(words::unfit(
                        why,
                        cover,
                        &clip(&kind.name),
                        listed.span,
                        kind.span,
                    )
                    .into());
                }
                if !variants.contains(&variant) {
                    let shape = self.state.current.board.shape_of(variant).clone();
                    let barred = self.barred_cells(variant, &mut out.nodes);
                    choices.push(Choice {
                        design: Design {
                            shape,
                            ..design.clone()
                        },
                        cost,
                        barred,
                    });
                    variants.push(variant);
                }
            }
        }
        let job = Job {
            goal: self.amount(cover.most)?.map_or(
                if cover.is_pack { Goal::Pack } else { Goal::All },
                Goal::Most,
            ),
            region: out.nodes,
            cells,
            targets_pieces: cover.targets_pieces,
            sites,
            replaces_walls: options.replacing,
            preferred,
            choices,
            times: self.amount(options.times)?,
            level: self.amount(options.to_level)?,
            apart: options.apart,
            linked: options.linked,
            where_possible: options.where_possible,
        };
        Ok((job, variants))
    }

    pub(super) fn warn_of_job(&mut self, plan: &mut Plan, cover: &Cover, span: Span) -> Flow {
        if !plan.left_out.is_empty() {
            let current = &self.state.current;
            self.reporter.warn_once(cover.region.span, || {
                words::left_out(
                    plan,
                    &current.frame,
                    current.rules.attachment.as_deref(),
                    cover,
                )
            })?;
        }
        if !cover.is_pack && plan.targets == 0 && !plan.job.linked {
            let has_cells =
                self.state
                    .current
                    .board
                    .count(&plan.job.region, plan.job.cells, self.budget)?
                    > 0;
            self.reporter
                .warn_once(span, || words::no_targets(cover, has_cells))?;
        }
        if !cover.is_pack || cover.options.any_facing {
            return Ok(());
        }
        for choice in 0..plan.job.choices.len() {
            let Design {
                kind,
                size: [layers, rows, columns],
                ..
            } = plan.job.choices[choice].design;
            if rows == columns || plan.fits_somewhere(choice) {
                continue;
            }
            let region = &mut plan.job.region;
            let sites = plan.job.sites;
            let empty = region.empty();
            let allowed = region.and(sites, empty);
            let turned = region.corners(allowed, [layers, columns, rows]);
            if self
                .state
                .current
                .board
                .count(region, turned, self.budget)?
                > 0
            {
                let listed = cover
                    .kinds
                    .iter()
                    .find(|listed| self.kind(listed.node) == kind)
                    .map_or(span, |listed| listed.span);
                let name = clip(self.kind_name(kind));
                self.reporter
                    .warn_once(listed, || words::fits_only_turned(&name, listed))?;
            }
        }
        Ok(())
    }
}
