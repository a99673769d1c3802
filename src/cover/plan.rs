//! A job worked out on its board: every piece that could be added, and what each would do.

use crate::grid::{Among, Area, Board, Budget, Budgeted, Cell, Cells, NodeId, OverBudget, Task};
use crate::solve::{self, Candidates, Layout, Loss, Outcome, Problem, Quota, Watcher};

use super::demands::Demands;
use super::job::{Addition, Job};
use super::sites::useful_sites;
use super::starts::starts;

/// The work of preparing a search, and about twice its bytes, for a pair of site and cell and for a cell or candidate.
const PAIR_WORK: u64 = 40;
const ITEM_WORK: u64 = 800;
/// Keeps a job to about 2 GiB, and to 32 GiB without the limit, where the solver's 32-bit numbers still suffice.
const MOST_WORK: u64 = 4_000_000_000;
const MOST_WORK_UNLIMITED: u64 = 16 * MOST_WORK;

/// How large a job is, as far as that was known when it was refused.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub cells: u64,
    pub sites: Option<u64>,
    /// An estimate from the sites that were looked at.
    pub pairs: Option<u64>,
    /// Whether casting the shapes cost more than the pairs did.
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
    /// How many cells the job is about, done already or not.
    pub cells: u64,
    /// The cells that were not done, fixed before anything is added.
    pending: NodeId,
    demands: Demands,
    /// What each candidate of the problem is, in reading order.
    additions: Vec<Addition>,
    problem: Problem,
    starts: Vec<Vec<u32>>,
}

impl Plan {
    pub fn new(board: &mut Board, mut job: Job, budget: &Budget) -> Result<Self, Unplanned> {
        let mut wanted = job.region.open(job.cells);
        if job.level.is_some() {
            let solid = job.region.standing(Among::Solid);
            wanted = job.region.except(wanted, solid);
        }
        let cells = board.count(&job.region, wanted, budget)?;
        let undone = job.undone(wanted);
        let undone = board.cells(&job.region, undone, budget)?;

        let most_work = if budget.is_limited() { MOST_WORK } else { MOST_WORK_UNLIMITED };
        let mut size = Size { cells: undone.count(), sites: None, pairs: None, is_slow_to_cast: false };
        if size.cells > most_work / ITEM_WORK {
            return Err(Unplanned::TooLarge(size));
        }
        let sites = useful_sites(board, &mut job, &undone, budget)?;
        size.sites = Some(sites.count());
        let items = sites.count().saturating_mul(job.choices.len() as u64).saturating_add(size.cells);
        if items > most_work / ITEM_WORK {
            return Err(Unplanned::TooLarge(size));
        }
        budget.spend(size.cells * ITEM_WORK, Task::Covering)?;

        let pending = job.region.boxes(&undone.boxes().collect::<Vec<Area>>());
        let demands = Demands::new(board, &mut job, pending, &undone, budget)?;
        let allowance = most_work - items * ITEM_WORK;
        let (candidates, additions) = candidates(board, &job, &demands, &sites, allowance, budget)?;
        let starts = starts(&job, &demands, &candidates, &additions);
        let quota = job.most.map(|pieces| Quota { pieces, targets: demands.owners.clone() });
        let problem = Problem::new(candidates, demands.needs.clone(), quota);
        Ok(Self { job, cells, pending, demands, additions, problem, starts })
    }

    /// The cells that could not be done even with a piece on every site, in reading order.
    pub fn out_of_reach(&self) -> Vec<Cell> {
        let cell = |demand: u32| self.demands.cells[self.demands.owners[demand as usize] as usize];
        let mut cells: Vec<Cell> = self.problem.out_of_reach().into_iter().map(cell).collect();
        cells.dedup();
        cells
    }

    pub fn search(&self, steps: u64, watcher: &mut dyn Watcher) -> Outcome {
        solve::solve(&self.problem, &self.starts, steps, watcher)
    }

    pub fn addition(&self, candidate: u32) -> Addition {
        self.additions[candidate as usize]
    }

    /// Asks the board, which now holds the layout, whether as many cells are done as the search said.
    pub fn is_borne_out(&mut self, layout: &Layout, board: &mut Board, budget: &Budget) -> Budgeted<bool> {
        let undone = self.job.undone(self.pending);
        let undone = board.count(&self.job.region, undone, budget)?;
        let cost = |&candidate: &u32| Loss::from(self.job.choices[self.addition(candidate).choice].cost);
        Ok(match self.job.most {
            Some(most) => Loss::from(undone) == layout.loss && layout.chosen.len() as u64 <= most,
            None => undone == 0 && layout.chosen.iter().map(cost).sum::<Loss>() == layout.loss,
        })
    }
}

/// Every piece that would serve some demand, less the facings that do the same as an earlier one.
fn candidates(
    board: &Board,
    job: &Job,
    demands: &Demands,
    sites: &Cells,
    allowance: u64,
    budget: &Budget,
) -> Result<(Candidates, Vec<Addition>), Unplanned> {
    let (mut candidates, mut additions) = (Candidates::default(), Vec::<Addition>::new());
    let (mut served, mut site, work_left) = (Vec::new(), 0, budget.left());
    for (seen, cell) in sites.iter().enumerate() {
        let first = additions.len();
        for (index, choice) in job.choices.iter().enumerate() {
            demands.served(board.caster(budget), job, choice, cell, &mut served)?;
            let of_this_kind = |&other: &usize| job.choices[additions[other].choice].design.kind == choice.design.kind;
            let mut facings = (first..additions.len()).rev().take_while(of_this_kind);
            if !served.is_empty() && !facings.any(|other| candidates.serves.get(other as u32) == served) {
                candidates.push(choice.cost, site, served.iter().copied());
                additions.push(Addition { cell, choice: index });
            }
        }
        site += u32::from(additions.len() > first);
        let pairs = candidates.serves.total() as u64;
        let casting = work_left - budget.left();
        if pairs * PAIR_WORK + casting > allowance {
            let is_slow_to_cast = casting > pairs * PAIR_WORK;
            let pairs = Some((pairs / (seen as u64 + 1)).saturating_mul(sites.count()).max(pairs));
            let (cells, sites) = (demands.cells.len() as u64, Some(sites.count()));
            return Err(Unplanned::TooLarge(Size { cells, sites, pairs, is_slow_to_cast }));
        }
    }
    budget.spend(candidates.serves.total() as u64 * PAIR_WORK + additions.len() as u64 * ITEM_WORK, Task::Covering)?;
    Ok((candidates, additions))
}
