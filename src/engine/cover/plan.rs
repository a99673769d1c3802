//! Sets a job up on its board, and refuses it at once if it is too large.

use super::model::{
    Catalogue, Demands, Goal, Job, Sites, Target, undone_cells, undone_pieces, useful_sites,
};
use super::sample::Sample;
use super::supply::{Supply, supply};
use crate::engine::grid::{
    Among, Area, Board, Budget, Cells, MAX_SIDE, NodeId, OverBudget, Resource, Task,
};

/// The work of preparing a search, and about twice its bytes, for a pair of entry and demand and for a target or entry.
const PAIR_WORK: u64 = 40;
const ITEM_WORK: u64 = 800;
/// Keeps a job to about 2 GiB. Without the limit it is 16 times as much, where 32-bit numbers still suffice.
const MAX_WORK: u64 = 4_000_000_000;
/// Casting is shared between two cores, so it may take more.
const MAX_CASTING: u64 = 10_000_000_000;
/// The most that preparing one job takes from the run's limit, so that the largest job leaves room for what follows it.
const MAX_CHARGE: u64 = 2_500_000_000;
/// The sliding search's first layout casts a few times as much as finding what is out of reach does. So that is cut short
/// here, and a job that is too large to slide is refused within a second or two.
const MAX_SLIDING_SURVEY: u64 = 1_000_000_000;

/// How large a job is, as far as that was known when it was refused.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub targets: u64,
    pub sites: Option<u64>,
    /// An estimate from the sites that were looked at.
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
    /// The cells of the targets that are to be done, fixed before anything is added.
    pub(super) pending: NodeId,
    pub(super) demands: Demands,
    pub(super) sites: Sites,
    preferred: Option<Cells>,
    pub(super) sample: Sample,
    pub(super) supply: Supply,
    /// Pays for casting. What it has spent is charged to the run once the search is over.
    pub(super) casting: Budget<'static>,
    /// How many times the usual limits hold.
    scale: u64,
}

fn idle() {}

impl Plan {
    pub fn new(board: &mut Board, mut job: Job, budget: &Budget) -> Result<Self, Unplanned> {
        let scale = if budget.is_limited() { 1 } else { 16 };
        let most_items = scale * MAX_WORK / ITEM_WORK;
        let (count, targets, boxes) = targets(board, &mut job, most_items, budget)?;
        let sites = useful_sites(board, &mut job, &boxes, budget)?;
        let size = Size {
            targets: targets.len() as u64,
            sites: Some(sites.any.count()),
            pairs: None,
            is_slow_to_cast: false,
        };
        let items = sites
            .any
            .count()
            .saturating_mul(job.choices.len() as u64)
            .saturating_add(size.targets);
        if items > most_items {
            return Err(Unplanned::TooLarge(size));
        }
        budget.afford((items * ITEM_WORK).min(MAX_CHARGE), Task::Covering)?;
        let mut sites = sites.listed(&job);
        if job.replaces_walls {
            // A solid piece in the place of a wall that light crosses, such as a slab, would put other cells in the dark.
            let faced = &board.caster(budget).blockers.faces.cells;
            let by_corner = sites
                .fits
                .chunks_mut(job.choices.len())
                .zip(&sites.corners.cells);
            by_corner
                .filter(|(_, corner)| faced.contains(**corner))
                .for_each(|(fits, _)| fits.fill(false));
        }
        let sizes = job
            .choices
            .iter()
            .map(|choice| choice.design.footprint(sites.corners.bounds.end));
        let ground = sizes
            .fold(sites.corners.bounds, Area::hull)
            .meet(board.area());
        let preferred = job
            .preferred
            .map(|node| board.cells_in(&job.region, node, ground, budget))
            .transpose()?;
        let allowance = if budget.left() < MAX_CHARGE {
            budget.left()
        } else {
            scale * MAX_CASTING
        };
        let mut plan = Self {
            pending: job.region.boxes(&boxes),
            demands: Demands::new(targets, job.targets_pieces),
            job,
            targets: count,
            left_out: Vec::new(),
            sites,
            preferred,
            sample: Sample::default(),
            supply: Supply::default(),
            casting: Budget::new(Some(allowance), &idle),
            scale,
        };
        plan.survey(board, budget)?;
        Ok(plan)
    }

    fn survey(&mut self, board: &Board, budget: &Budget) -> Result<(), Unplanned> {
        self.sample = Sample::new(self.catalogue(board), &self.casting)
            .map_err(|over| self.overrun(over, budget))?;
        if !self.has_room_for_table() && !self.has_room_to_slide() {
            return Err(Unplanned::TooLarge(self.size()));
        }
        budget.afford(
            self.table_work(self.sample.pairs)
                .saturating_add(self.sample.casting)
                .min(MAX_CHARGE),
            Task::Covering,
        )?;
        let (allowance, most_pieces) = match self.has_room_for_table() {
            true => (u64::MAX, u64::MAX),
            false => (self.scale * MAX_SLIDING_SURVEY, self.most_sliding_pieces()),
        };
        let supply = self.casting.trial(allowance, |casting| {
            supply(self.catalogue(board), most_pieces, casting)
        });
        self.supply = supply.ok_or_else(|| {
            self.overrun(
                OverBudget {
                    resource: Resource::Work,
                    task: Task::Covering,
                },
                budget,
            )
        })?;
        if !self.has_room_for_table() && !self.has_room_to_slide() {
            return Err(Unplanned::TooLarge(Size {
                is_slow_to_cast: true,
                ..self.size()
            }));
        }
        if self.job.where_possible && !self.supply.hopeless.is_empty() {
            self.left_out = self.areas(&self.supply.hopeless);
            let is_kept =
                |&(number, _): &(u32, Target)| self.supply.hopeless.binary_search(&number).is_err();
            let kept = (0..)
                .zip(self.demands.targets.iter().copied())
                .filter(is_kept)
                .map(|(_, target)| target);
            self.demands = Demands::new(kept.collect(), self.job.targets_pieces);
            let left_out = self.job.region.boxes(&self.left_out);
            self.pending = self.job.region.except(self.pending, left_out);
            return self.survey(board, budget);
        }
        Ok(())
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

    /// How many pieces could be added, one at a time.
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
            is_slow_to_cast: casting / 2 > pairs.saturating_mul(PAIR_WORK),
        }
    }

    fn table_work(&self, pairs: u64) -> u64 {
        pairs
            .saturating_mul(PAIR_WORK)
            .saturating_add((self.entries() + self.demands.targets.len()) as u64 * ITEM_WORK)
    }

    /// How many pairs a table may hold.
    pub(super) fn most_pairs(&self) -> u64 {
        (self.scale * MAX_WORK).saturating_sub(self.table_work(0)) / PAIR_WORK
    }

    pub(super) fn has_room_for_table(&self) -> bool {
        self.sample.pairs <= self.most_pairs()
            && self.sample.casting <= self.scale * MAX_CASTING / 4 * 3
    }

    /// The sliding search knows nothing of wires or of `apart`, and under a quota it counts demands as targets.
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
            && self.supply.careless_pieces <= self.most_sliding_pieces()
    }

    /// Where a reach has no end, every site has to be looked over for each piece.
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

    /// About what it costs to cast and weigh one entry for each piece of a layout. Until the supply is known, area alone
    /// tells how many pieces that is.
    pub(super) fn work_per_try(&self) -> u64 {
        let needed: u64 = self.demands.needs.iter().map(|&need| u64::from(need)).sum();
        let by_area = (needed / self.sample.mean_reach().max(1) + 1)
            .min(self.sites.corners.cells.len() as u64);
        let pieces = by_area.max(self.supply.careless_pieces / 2);
        let pieces = if let Goal::Most(most) = self.job.goal {
            pieces.min(most)
        } else {
            pieces
        };
        pieces.saturating_mul(self.sample.cast_work() + self.sample.mean_reach())
    }

    /// Casting has passed its allowance, which was either the limit on a job or all that the run had left.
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

    /// What the run pays for preparing a search whose table had so many pairs.
    pub(super) fn charge(&self, pairs: u64) -> u64 {
        self.table_work(pairs)
            .saturating_add(self.casting.spent())
            .min(MAX_CHARGE)
    }
}

/// How many targets there are, those that are not done, and boxes that hold just those.
fn targets(
    board: &mut Board,
    job: &mut Job,
    most: u64,
    budget: &Budget,
) -> Result<(u64, Vec<Target>, Vec<Area>), Unplanned> {
    let refuse_above = |cells: u64, targets: u64| match cells > most {
        true => Err(Unplanned::TooLarge(Size {
            targets,
            sites: None,
            pairs: None,
            is_slow_to_cast: false,
        })),
        false => Ok(budget.afford((cells * ITEM_WORK).min(MAX_CHARGE), Task::Covering)?),
    };
    if job.goal == Goal::Pack {
        return Ok(Default::default());
    }
    if job.targets_pieces {
        let cells = board.cells(&job.region, job.cells, budget)?;
        let pieces = board.pieces_on(&cells, budget)?;
        let mut footprints: Vec<Area> = pieces.iter().map(|piece| board.footprint(piece)).collect();
        footprints.sort_by_key(|footprint| footprint.low);
        refuse_above(
            footprints.iter().map(Area::volume).sum(),
            footprints.len() as u64,
        )?;
        let undone = undone_pieces(board, job, &footprints, budget)?;
        let boxes = undone.iter().map(|target| target.area).collect();
        return Ok((footprints.len() as u64, undone, boxes));
    }
    let mut wanted = job.region.open(job.cells);
    if job.level.is_some() {
        let solid = job.region.standing(Among::Solid);
        wanted = job.region.except(wanted, solid);
    }
    let (count, undone) = (
        board.count(&job.region, wanted, budget)?,
        job.undone(wanted),
    );
    let undone = board.cells(&job.region, undone, budget)?;
    refuse_above(undone.count(), undone.count())?;
    let boxes: Vec<Area> = undone.boxes().collect();
    let pending = job.region.boxes(&boxes);
    Ok((
        count,
        undone_cells(board, job, pending, &undone, budget)?,
        boxes,
    ))
}
