//! The statements `cover` and `pack`, and the count of networks that `linked` is about.

mod job;

use std::fmt::Write;
use std::time::Duration;

use crate::engine::cover::{self, Finding, Goal, Plan, Solution, Unplanned};
use crate::engine::grid::{
    Among, Area, Cells, Facing, Marks, OverBudget, Resource, Task, VariantId, WORK_LIMIT,
};
use crate::engine::solve::{DEFAULT_WORK, Effort, Standing, Watcher};
use crate::lang::diagnostic::{Diagnostic, Span, clip};
use crate::lang::eval::expr::Failure;
use crate::lang::eval::expr::Regions;
use crate::lang::eval::{Answer, BoardChoice, Flow, Machine, Stop};
use crate::lang::explain::cover::{self as words, Score};
use crate::lang::host::SearchMonitor;
use crate::lang::lower::program::{Cover, KindRef, Spanned};
use crate::lang::syntax::words::COMPASS;

/// Passes a search's progress to the monitor, and the monitor's wish to stop to the search.
struct ProgressRelay<'a> {
    monitor: Option<Box<dyn SearchMonitor + 'a>>,
    score: Score,
}

impl ProgressRelay<'_> {
    /// A layout that the monitor knows, unless it has pieces that this job cannot have.
    fn known_solution(&self, plan: &Plan, board: Area) -> Option<Solution> {
        let solution = self.monitor.as_ref()?.known_solution()?;
        let additions = &solution.additions;
        let is_possible = additions.len() <= plan.entries()
            && additions.iter().all(|addition| {
                addition.choice < plan.job.choices.len() && board.contains(addition.cell)
            });
        is_possible.then_some(solution)
    }

    fn finish(self, finding: &Finding) {
        if let (Some(monitor), Finding::Found(solution)) = (self.monitor, finding) {
            monitor.found(solution);
        }
    }
}

impl Watcher for ProgressRelay<'_> {
    fn should_stop(&mut self) -> bool {
        self.monitor
            .as_ref()
            .is_some_and(|monitor| monitor.should_stop())
    }

    fn report(&mut self, standing: Standing) {
        if let Some(monitor) = &self.monitor {
            monitor.show(&|| self.score.progress(standing));
        }
    }
}

impl Machine<'_> {
    pub fn cover(&mut self, cover: &Cover, span: Span) -> Flow {
        let (job, variants) = self.job(cover, span)?;
        let effort = self.amount(cover.options.effort)?;
        let seconds = self.amount(cover.options.within)?;
        let monitor = self.host.monitor.search(seconds.map(Duration::from_secs));
        let effort = match seconds.or(effort) {
            Some(_) if seconds.is_some() && monitor.is_some() => Effort::exactly(u64::MAX),
            // Without a clock, a second is what the default search takes.
            Some(times) => Effort::exactly(times.saturating_mul(DEFAULT_WORK)),
            // A large job is not charged for its longer search, so a loop of them must not all get
            // one.
            None => Effort {
                grows: self.budget.left() >= WORK_LIMIT / 5 * 3,
                ..Effort::DEFAULT
            },
        };
        let board = &mut self.state.current.board;
        let budget = self.budget;
        let refusal = |unplanned| match unplanned {
            Unplanned::TooLarge(size) => {
                words::too_large(size, cover, budget.is_limited(), span).into()
            }
            // Most of a plan's work is casting shapes, whichever step happens to be the last.
            Unplanned::Budget(over)
                if over.resource == Resource::Work && over.task != Task::Searching =>
            {
                OverBudget {
                    task: Task::Covering,
                    ..over
                }
                .into()
            }
            Unplanned::Budget(over) => Stop::from(over),
        };
        let mut plan = Plan::new(board, job, budget).map_err(refusal)?;
        let score = match plan.job.goal {
            Goal::All => Score::Cost,
            Goal::Most(_) => Score::Covers {
                targets: plan.targets,
            },
            Goal::Pack => Score::Packs {
                entries: plan.entries() as u64,
            },
        };
        let mut relay = ProgressRelay { monitor, score };
        let finding = match relay.known_solution(&plan, board.area()) {
            Some(solution) => Finding::Found(solution),
            None => cover::search(&plan, board, effort, &mut relay, budget).map_err(refusal)?,
        };
        relay.finish(&finding);
        if self.plan.board != BoardChoice::None && plan.job.goal != Goal::Pack {
            let cells = board.cells(&plan.job.region, plan.job.cells, budget)?;
            self.state.current.targets.push((cover.region.span, cells));
        }
        self.warn_of_job(&mut plan, cover, span)?;

        let frame = self.state.current.frame;
        let (failure, areas) = match (finding, cover.into.zip(cover.otherwise)) {
            (Finding::Found(solution), _) => {
                return self.take_layout(&mut plan, &solution, &variants, score, cover, span);
            }
            (Finding::Impossible(_), Some((slot, otherwise))) => {
                return self
                    .number(otherwise)
                    .map(|value| self.state.slots[slot as usize] = value);
            }
            (Finding::Impossible(obstacle), None) => (
                words::impossible(
                    &plan,
                    &obstacle,
                    &frame,
                    self.state.current.rules.attachment.as_deref(),
                    cover,
                ),
                obstacle.areas(),
            ),
            (Finding::Unknown, _) => (words::not_found(&plan.job, cover.region.span), Vec::new()),
        };
        self.verdict(span, false, |_| {
            let mut regions = Regions::default();
            let cells = regions.nodes.boxes(&areas);
            // The message names the cells already, so they are only marked.
            Ok(Failure {
                regions,
                ..Failure::new(failure)
            }
            .with_cells(cells, 0, ""))
        })?;
        Err(Stop::Abandoned)
    }

    pub fn networks(&mut self, kinds: &[Spanned<KindRef>], span: Span) -> Flow<u64> {
        self.state.current.frame.require(span)?;
        for listed in kinds {
            let kind = &self.program.kinds[self.kind(listed.node) as usize];
            if kind.links.is_none() {
                return Err(words::no_links(&clip(&kind.name), listed.span, kind.span).into());
            }
        }
        let among = Among::kinds(kinds.iter().map(|listed| self.kind(listed.node)).collect());
        Ok(self.state.current.board.networks(&among, self.budget)?)
    }

    fn take_layout(
        &mut self,
        plan: &mut Plan,
        solution: &Solution,
        variants: &[VariantId],
        score: Score,
        cover: &Cover,
        span: Span,
    ) -> Flow {
        if plan.job.replaces_walls {
            let opened = Cells::union(
                solution
                    .additions
                    .iter()
                    .map(|addition| Area::cell(addition.cell)),
                self.budget,
            )?;
            self.state
                .current
                .board
                .mark(Marks::Walls, opened, false, self.budget)?;
        }
        for addition in &solution.additions {
            self.place(addition.cell, variants[addition.choice], cover.origin, span)?;
        }
        self.pay(Task::Pieces)?;
        if !cover::verify(plan, solution, &mut self.state.current.board, self.budget)? {
            return Err(words::not_borne_out(span).into());
        }
        if let Some(first) = solution.additions.first() {
            let searches = &mut self.state.current.searches;
            *searches.all_proven.get_or_insert(true) &= solution.bound == solution.loss;
            if plan.job.replaces_walls {
                searches.replaced_wall.get_or_insert(first.cell);
            }
        }
        let Some(slot) = cover.into else {
            return self.print_layout(plan, solution, score, span);
        };
        let Solution { loss, bound, .. } = *solution;
        self.state.slots[slot as usize] = i64::try_from(score.number(loss)).map_err(|_| {
            Diagnostic::error("arithmetic overflow")
                .label(span, format!("a cost of {loss} does not fit in 64 bits"))
        })?;
        if bound < loss {
            self.reporter
                .report(&words::not_proven(&score.summary(loss, bound), span))
        } else {
            Ok(())
        }
    }

    fn print_layout(&mut self, plan: &Plan, solution: &Solution, score: Score, span: Span) -> Flow {
        let statement = if plan.job.goal == Goal::Pack {
            "pack"
        } else {
            "cover"
        };
        for addition in &solution.additions {
            let design = &plan.job.choices[addition.choice].design;
            let cell = self.state.current.frame.written(addition.cell);
            self.answer(
                Answer {
                    cell: Some(cell),
                    ..Answer::new(span, statement)
                },
                |this, text| {
                    if plan.job.replaces_walls {
                        let _ = write!(text, "open {cell}; ");
                    }
                    let _ = write!(text, "place {} at {cell}", this.kind_name(design.kind));
                    if design.facing != Facing::EAST {
                        text.extend([" facing ", COMPASS[design.facing.eighths()]]);
                    }
                    Ok(())
                },
            )?;
        }
        let left_out = (!plan.left_out.is_empty())
            .then(|| (format!("{} out of reach", plan.left_out.len()), None));
        let off_preferred = solution
            .off_preferred
            .map(|(cells, is_proven)| (words::off_preferred(cells, is_proven), None));
        let last = (
            score.summary(solution.loss, solution.bound),
            i64::try_from(score.number(solution.loss)).ok(),
        );
        for (line, value) in left_out.into_iter().chain(off_preferred).chain([last]) {
            self.answer(
                Answer {
                    value,
                    ..Answer::new(span, statement)
                },
                |_, text| {
                    text.extend(["# ", &line]);
                    Ok(())
                },
            )?;
        }
        Ok(())
    }
}
