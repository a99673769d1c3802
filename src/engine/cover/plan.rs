//! Sets a job up on its board, and refuses it at once if it is too large.

use super::costs;
use super::model::{
    Catalogue, Demands, Goal, Job, Sites, Target, undone_cells, undone_pieces, useful_sites,
};
use super::sample::Sample;
use super::supply::{Supply, supply};
use super::table::OUT_OF_WORK;
use crate::engine::grid::{
    Among, Area, Board, Budget, Budgeted, Cells, MAX_SIDE, NodeId, OverBudget, Resource, Task,
};

/// The most work for a table, which keeps a job to about 2 GiB.
const MAX_TABLE_WORK: u64 = 4_000_000_000;
/// The most work for casting, which two cores share.
const MAX_CASTING: u64 = 10_000_000_000;
/// The most that preparing one job takes from the run's budget, which leaves room for what follows.
const MAX_CHARGE: u64 = 2_500_000_000;
/// The most work for finding what is out of reach, in a job that can only slide. The first layout
/// takes a few times as much, so a job that is too large to slide is refused in a second or two.
const MAX_SLIDING_SURVEY: u64 = 1_000_000_000;
/// Without a work limit, these limits are this many times as high. 32-bit numbers still suffice.
const UNLIMITED_SCALE: u64 = 16;

/// How large a job is, as far as that was known when it was refused.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub targets: u64,
    pub sites: Option<u64>,
    /// An estimate of the table's pairs, from the sites that were cast.
    pub pairs: Option<u64>,
    /// Whether casting the shapes costs more than the pairs do.
    pub is_slow_to_cast: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Unplanned {
    TooLarge(Size),
    Budget(OverBudget),
}

impl From<OverBudget> for Unplanned {
    fn from(over: OverBudget) -> Self {
        Self::Budget(over)
    }
}

pub struct Plan {
    pub job: Job,
    /// How many targets the job has, done already or not.
    pub targets: u64,
    /// The targets that `where possible` left out, in reading order.
    pub left_out: Vec<Area>,
    /// The cells of the targets that were not done when the plan was made.
    pub(super) pending: NodeId,
    pub(super) demands: Demands,
    pub(super) sites: Sites,
    preferred: Option<Cells>,
    pub(super) sample: Sample,
    pub(super) supply: Supply,
    /// The budget for casting. The run is charged for what was spent once the search is over.
    pub(super) casting: Budget<'static>,
    /// The factor by which the limits on a job are raised.
    scale: u64,
}

fn idle() {}

/// Makes sure that the run can pay for a step of preparation, as far as it is charged for that.
fn afford(work: u64, budget: &Budget) -> Budgeted<()> {
    budget.afford(work.min(MAX_CHARGE), Task::Covering)
}

impl Plan {
    pub fn new(board: &mut Board, mut job: Job, budget: &Budget) -> Result<Self, Unplanned> {
        let scale = if budget.is_limited() {
            1
        } else {
            UNLIMITED_SCALE
        };
        let most_items = scale * MAX_TABLE_WORK / costs::TABLE_ITEM;
        let targets = JobTargets::find(board, &mut job, most_items, budget)?;
        let sites = useful_sites(board, &mut job, &targets.boxes, budget)?;
        let entries = sites.any.count().saturating_mul(job.choices.len() as u64);
        let items = entries.saturating_add(targets.undone.len() as u64);
        if items > most_items {
            return Err(Unplanned::TooLarge(Size {
                targets: targets.undone.len() as u64,
                sites: Some(sites.any.count()),
                pairs: None,
                is_slow_to_cast: false,
            }));
        }
        afford(items * costs::TABLE_ITEM, budget)?;
        let mut sites = sites.listed(&job);
        if job.replaces_walls {
            // Light crosses a partly filled wall, so a solid piece there would darken other cells.
            let partly_filled = &board.caster(budget).blockers.faces.cells;
            sites.bar(|corner| partly_filled.contains(corner));
        }
        let mut preferred = None;
        if let Some(node) = job.preferred {
            let window = sites.footprint_bounds(&job).meet(board.area());
            preferred = Some(board.cells_in(&job.region, node, window, budget)?);
        }
        let allowance = if budget.left() < MAX_CHARGE {
            budget.left()
        } else {
            scale * MAX_CASTING
        };
        let mut plan = Self {
            pending: job.region.boxes(&targets.boxes),
            demands: Demands::new(targets.undone, job.targets_pieces),
            job,
            targets: targets.count,
            left_out: Vec::new(),
            sites,
            preferred,
            sample: Sample::default(),
            supply: Supply::default(),
            casting: Budget::new(Some(allowance), &idle),
            scale,
        };
        plan.survey(board, budget)?;
        if plan.job.where_possible && !plan.supply.hopeless.is_empty() {
            plan.leave_out_hopeless();
            plan.survey(board, budget)?;
        }
        Ok(plan)
    }

    /// Fills in `sample` and `supply`, and refuses the job if no method has room for it.
    fn survey(&mut self, board: &Board, budget: &Budget) -> Result<(), Unplanned> {
        self.sample = Sample::new(self.catalogue(board), &self.casting)
            .map_err(|over| self.overrun(over, budget))?;
        if !self.has_room_for_table() && !self.has_room_to_slide() {
            return Err(Unplanned::TooLarge(self.size()));
        }
        let table_work = self.table_work(self.sample.pairs);
        afford(table_work.saturating_add(self.sample.casting), budget)?;
        let (allowance, most_pieces) = if self.has_room_for_table() {
            (u64::MAX, u64::MAX)
        } else {
            (self.scale * MAX_SLIDING_SURVEY, self.most_sliding_pieces())
        };
        let survey = |casting: &Budget| supply(self.catalogue(board), most_pieces, casting);
        let Some(supply) = self.casting.trial(allowance, survey) else {
            return Err(self.overrun(OUT_OF_WORK, budget));
        };
        self.supply = supply;
        if !self.has_room_for_table() && !self.has_room_to_slide() {
            return Err(Unplanned::TooLarge(Size {
                is_slow_to_cast: true,
                ..self.size()
            }));
        }
        Ok(())
    }

    fn leave_out_hopeless(&mut self) {
        let hopeless = &self.supply.hopeless;
        self.left_out = self.areas(hopeless);
        let kept = (0..)
            .zip(&self.demands.targets)
            .filter(|(number, _)| hopeless.binary_search(number).is_err())
            .map(|(_, &target)| target);
        self.demands = Demands::new(kept.collect(), self.job.targets_pieces);
        let left_out = self.job.region.boxes(&self.left_out);
        self.pending = self.job.region.except(self.pending, left_out);
    }

    pub(super) fn catalogue<'a>(&'a self, board: &'a Board) -> Catalogue<'a> {
        Catalogue {
            board,
            job: &self.job,
            demands: &self.demands,
            sites: &self.sites,
            preferred: self.preferred.as_ref(),
        }
    }

    pub(super) fn areas(&self, targets: &[u32]) -> Vec<Area> {
        targets
            .iter()
            .map(|&target| self.demands.targets[target as usize].area)
            .collect()
    }

    /// The number of entries in the catalogue, which bounds the number of new pieces.
    pub fn entries(&self) -> usize {
        self.sites.fits.len()
    }

    /// Whether this choice fits on some site.
    pub fn fits_somewhere(&self, choice: usize) -> bool {
        self.sites
            .fits
            .iter()
            .skip(choice)
            .step_by(self.job.choices.len())
            .any(|&fits| fits)
    }

    pub(super) fn size(&self) -> Size {
        let Sample { pairs, casting, .. } = self.sample;
        Size {
            targets: self.demands.targets.len() as u64,
            sites: Some(self.sites.corners.cells.len() as u64),
            pairs: (pairs > 0).then_some(pairs),
            is_slow_to_cast: casting / 2 > pairs.saturating_mul(costs::TABLE_PAIR),
        }
    }

    fn table_work(&self, pairs: u64) -> u64 {
        let items = (self.entries() + self.demands.targets.len()) as u64;
        pairs
            .saturating_mul(costs::TABLE_PAIR)
            .saturating_add(items * costs::TABLE_ITEM)
    }

    /// How many pairs a table may hold.
    pub(super) fn most_pairs(&self) -> u64 {
        (self.scale * MAX_TABLE_WORK).saturating_sub(self.table_work(0)) / costs::TABLE_PAIR
    }

    pub(super) fn has_room_for_table(&self) -> bool {
        self.sample.pairs <= self.most_pairs()
            && self.sample.casting <= self.scale * MAX_CASTING / 4 * 3
    }

    /// The sliding search cannot handle wires or `apart`. Under a quota, it needs each target to be
    /// one demand that one piece meets.
    pub(super) fn has_room_to_slide(&self) -> bool {
        let Demands { needs, targets, .. } = &self.demands;
        let suits_goal = match self.job.goal {
            Goal::All => true,
            Goal::Most(_) => needs.len() == targets.len() && needs.iter().all(|&need| need == 1),
            Goal::Pack => false,
        };
        suits_goal
            && !self.job.apart
            && !self.job.linked
            && self.work_per_try() <= self.scale * MAX_SLIDING_SURVEY
            && self.supply.naive_pieces <= self.most_sliding_pieces()
    }

    /// The most pieces that a sliding layout may have. If a reach has no end, each piece costs a
    /// pass over all sites.
    fn most_sliding_pieces(&self) -> u64 {
        let is_endless = self
            .job
            .extent()
            .is_none_or(|all| (0..3).any(|axis| all.end[axis] - all.low[axis] > MAX_SIDE.into()));
        let sites = self.sites.corners.cells.len().max(1) as u64;
        if is_endless {
            self.scale * MAX_SLIDING_SURVEY / sites
        } else {
            u64::MAX
        }
    }

    /// An estimate of the work of casting and weighing one entry for each piece of a layout. Until
    /// the supply is known, the number of pieces is estimated from area alone.
    pub(super) fn work_per_try(&self) -> u64 {
        let needed: u64 = self.demands.needs.iter().map(|&need| u64::from(need)).sum();
        let by_area = (needed / self.sample.mean_reach().max(1) + 1)
            .min(self.sites.corners.cells.len() as u64);
        let pieces = by_area.max(self.supply.naive_pieces / 2);
        let pieces = pieces.min(self.job.goal.quota().unwrap_or(u64::MAX));
        pieces.saturating_mul(self.sample.cast_work() + self.sample.mean_reach())
    }

    /// The error for casting that ran out of work, which hit either the limit on a job or the
    /// run's.
    pub(super) fn overrun(&self, over: OverBudget, budget: &Budget) -> Unplanned {
        if over.resource == Resource::Work && budget.left() >= MAX_CHARGE {
            Unplanned::TooLarge(Size {
                is_slow_to_cast: true,
                ..self.size()
            })
        } else {
            Unplanned::Budget(over)
        }
    }

    /// The work of preparing a search whose table has `pairs` pairs.
    pub(super) fn preparation_work(&self, pairs: u64) -> u64 {
        self.table_work(pairs).saturating_add(self.casting.spent())
    }

    /// The part of `preparation_work` that the run pays for.
    pub(super) fn charge(&self, pairs: u64) -> u64 {
        self.preparation_work(pairs).min(MAX_CHARGE)
    }
}

#[derive(Default)]
struct JobTargets {
    /// The number of all targets, done or not.
    count: u64,
    undone: Vec<Target>,
    /// Boxes that hold just the undone targets.
    boxes: Vec<Area>,
}

impl JobTargets {
    /// Refuses a job whose targets have more than `most_cells` cells.
    fn find(
        board: &mut Board,
        job: &mut Job,
        most_cells: u64,
        budget: &Budget,
    ) -> Result<Self, Unplanned> {
        if job.goal == Goal::Pack {
            return Ok(Self::default());
        }
        let check_size = |cells: u64, targets: u64| {
            if cells > most_cells {
                return Err(Unplanned::TooLarge(Size {
                    targets,
                    sites: None,
                    pairs: None,
                    is_slow_to_cast: false,
                }));
            }
            Ok(afford(cells * costs::TABLE_ITEM, budget)?)
        };
        if job.targets_pieces {
            let cells = board.cells(&job.region, job.cells, budget)?;
            let pieces = board.pieces_on(&cells, budget)?;
            let mut footprints: Vec<Area> =
                pieces.iter().map(|piece| board.footprint(piece)).collect();
            footprints.sort_by_key(|footprint| footprint.low);
            let count = footprints.len() as u64;
            check_size(footprints.iter().map(Area::volume).sum(), count)?;
            let undone = undone_pieces(board, job, &footprints, budget)?;
            let boxes = undone.iter().map(|target| target.area).collect();
            return Ok(Self {
                count,
                undone,
                boxes,
            });
        }
        let mut wanted = job.region.open(job.cells);
        if job.level.is_some() {
            let solid = job.region.standing(Among::Solid);
            wanted = job.region.except(wanted, solid);
        }
        let count = board.count(&job.region, wanted, budget)?;
        let undone = job.undone(wanted);
        let cells = board.cells(&job.region, undone, budget)?;
        check_size(cells.count(), cells.count())?;
        let boxes: Vec<Area> = cells.boxes().collect();
        let pending = job.region.boxes(&boxes);
        let undone = undone_cells(board, job, pending, &cells, budget)?;
        Ok(Self {
            count,
            undone,
            boxes,
        })
    }
}
