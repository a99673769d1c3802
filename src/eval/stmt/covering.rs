//! The `cover` statement.

use std::fmt::Write;
use std::time::Duration;

use super::expecting::Failure;
use crate::cover::{Choice, Job, Plan, Unplanned};
use crate::diagnostic::{Diagnostic, Span, clip};
use crate::eval::expr::Regions;
use crate::eval::{Answer, Flow, Machine, SearchMonitor, Stop};
use crate::explain::cover::{self as words, Score};
use crate::grid::{Area, Facing, OverBudget, Resource, Task, VariantId};
use crate::lower::program::{Cover, Num};
use crate::solve::{DEFAULT_STEPS, Layout, Loss, Standing, Verdict, Watcher};
use crate::syntax::words::COMPASS;

/// A search's steps are quick and shared by two cores, so this many make a unit of the work limit.
const STEPS_PER_WORK: u64 = 2;

struct Watch<'a> {
    monitor: Option<Box<dyn SearchMonitor + 'a>>,
    score: Score,
}

impl Watcher for Watch<'_> {
    fn should_stop(&mut self) -> bool {
        self.monitor.as_ref().is_some_and(|monitor| monitor.should_stop())
    }

    fn report(&mut self, standing: Standing) {
        self.monitor.as_ref().inspect(|monitor| monitor.show(&|| self.score.progress(standing)));
    }
}

impl Machine<'_> {
    pub fn cover(&mut self, cover: &Cover, span: Span) -> Flow {
        let (job, variants) = self.job(cover, span)?;
        let (effort, seconds) = (self.amount(cover.effort)?, self.amount(cover.within)?);
        let monitor = self.options.monitor.search(seconds.map(Duration::from_secs));
        let mut plan =
            Plan::new(&mut self.state.stage.board, job, self.budget).map_err(|unplanned| match unplanned {
                Unplanned::TooLarge(size) => words::too_large(size, self.budget.is_limited(), span).into(),
                // Most of a plan's work is casting shapes, whichever step happens to be the last.
                Unplanned::Budget(over) if over.resource == Resource::Work => {
                    OverBudget { task: Task::Covering, ..over }.into()
                }
                Unplanned::Budget(over) => Stop::from(over),
            })?;

        let steps = match seconds {
            Some(_) if monitor.is_some() => u64::MAX,
            // Without a clock, a second is what the default search takes.
            _ => seconds.or(effort).unwrap_or(1).saturating_mul(DEFAULT_STEPS),
        };
        let score = if cover.most.is_some() { Score::Covers { cells: plan.cells } } else { Score::Cost };
        let outcome = plan.search(steps, &mut Watch { monitor, score });
        if effort.or(seconds).is_none() {
            self.budget.spend(outcome.steps / STEPS_PER_WORK, Task::Searching)?;
        }

        let failure = match outcome.verdict {
            Verdict::Found { layout, bound } => {
                self.add_pieces(&mut plan, &layout, &variants, cover, span)?;
                return match cover.into {
                    Some(slot) => self
                        .value_of(score, layout.loss, bound, span)
                        .map(|value| self.state.slots[slot as usize] = value),
                    None => self.print_layout(&plan, &layout, score, bound, span),
                };
            }
            Verdict::Impossible => words::impossible(&plan, &self.state.stage.frame, cover.region.span),
            Verdict::Unknown => words::not_found(cover.region.span),
        };
        self.verdict(span, false, |_| {
            let mut regions = Regions::default();
            let cells = regions.nodes.boxes(&plan.out_of_reach().into_iter().map(Area::cell).collect::<Vec<_>>());
            // The message names the cells already, so they are only marked.
            Ok(Failure { regions, ..Failure::new(failure) }.with_cells(cells, 0, ""))
        })?;
        Err(Stop::Abandoned)
    }

    /// Lowering sees to it that none of these numbers is negative.
    fn amount(&mut self, number: Option<Num>) -> Flow<Option<u64>> {
        number.map(|number| self.number(number).map(i64::unsigned_abs)).transpose()
    }

    /// Also gives the variant of each of the job's choices.
    fn job(&mut self, cover: &Cover, span: Span) -> Flow<(Job, Vec<VariantId>)> {
        let mut out = Regions::default();
        let cells = self.region(&cover.region.node, span, &mut out)?;
        let sites = match &cover.on {
            Some(on) => self.region(on, span, &mut out)?,
            None => out.nodes.all(),
        };
        let (mut choices, mut variants) = (Vec::new(), Vec::new());
        for listed in &cover.kinds {
            let id = self.kind(listed.node);
            let kind = &self.program.kinds[id as usize];
            if kind.solid {
                return Err(words::solid(&clip(&kind.name), listed.span, kind.span).into());
            }
            let cost = self.number(kind.cost)?.unsigned_abs();
            for quarters in 0..if cover.any_facing { 4 } else { 1 } {
                let variant = self.plain_variant(id, Facing::EAST.turned(2 * quarters), listed.span)?;
                self.charge(variants.len() as u64)?;
                if !variants.contains(&variant) {
                    choices.push(Choice { design: self.state.stage.board.design_of(variant).clone(), cost });
                    variants.push(variant);
                }
            }
        }
        let (times, level, most) = (self.amount(cover.times)?, self.amount(cover.to_level)?, self.amount(cover.most)?);
        Ok((Job { region: out.nodes, cells, sites, choices, times, level, most }, variants))
    }

    /// Places a layout, and has the board confirm what the search says of it.
    fn add_pieces(
        &mut self,
        plan: &mut Plan,
        layout: &Layout,
        variants: &[VariantId],
        cover: &Cover,
        span: Span,
    ) -> Flow {
        for addition in layout.chosen.iter().map(|&candidate| plan.addition(candidate)) {
            self.place(addition.cell, variants[addition.choice], cover.origin, span)?;
        }
        self.pay(Task::Pieces)?;
        if plan.is_borne_out(layout, &mut self.state.stage.board, self.budget)? {
            return Ok(());
        }
        Err(Diagnostic::error("the layout that was found does not do what the search said")
            .label(span, "it was checked on the board, and is withheld")
            .help("this is a bug in scene; please report it with this scene")
            .into())
    }

    fn value_of(&mut self, score: Score, loss: Loss, bound: Loss, span: Span) -> Flow<i64> {
        let value = i64::try_from(score.number(loss)).map_err(|_| {
            Diagnostic::error("arithmetic overflow").label(span, format!("a cost of {loss} does not fit in 64 bits"))
        })?;
        if bound < loss {
            self.reporter.report(&words::not_proven(&score.summary(loss, bound), span))?;
        }
        Ok(value)
    }

    fn print_layout(&mut self, plan: &Plan, layout: &Layout, score: Score, bound: Loss, span: Span) -> Flow {
        for addition in layout.chosen.iter().map(|&candidate| plan.addition(candidate)) {
            let (design, cell) =
                (&plan.job.choices[addition.choice].design, self.state.stage.frame.written(addition.cell));
            self.answer(Answer { cell: Some(cell), ..Answer::new(span, "cover") }, |this, text| {
                let _ = write!(text, "place {} at {cell}", this.kind_name(design.kind));
                if design.facing != Facing::EAST {
                    text.extend([" facing ", COMPASS[design.facing.eighths()]]);
                }
                Ok(())
            })?;
        }
        let value = i64::try_from(score.number(layout.loss)).ok();
        self.answer(Answer { value, ..Answer::new(span, "cover") }, |_, text| {
            text.extend(["# ", &score.summary(layout.loss, bound)]);
            Ok(())
        })
    }
}
