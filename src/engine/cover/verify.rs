//! Asks the board, once it holds a layout, whether all that the search claims of it is true.

use rustc_hash::FxHashSet;

use super::conflicts::FootprintIndex;
use super::model::{Goal, Job, undone_pieces};
use super::plan::Plan;
use super::solution::Solution;
use crate::engine::grid::{Among, Area, Board, Budget, Budgeted, Cell, Cells, Piece};
use crate::engine::solve::Loss;

pub fn verify(
    plan: &mut Plan,
    solution: &Solution,
    board: &mut Board,
    budget: &Budget,
) -> Budgeted<bool> {
    let undone = count_undone(plan, board, budget)?;
    let job = &plan.job;
    let additions = &solution.additions;
    let costs = additions
        .iter()
        .map(|addition| Loss::from(job.choices[addition.choice].cost));
    let has_its_loss = match job.goal {
        Goal::All => undone == 0 && costs.sum::<Loss>() == solution.loss,
        Goal::Most(most) => Loss::from(undone) == solution.loss && additions.len() as u64 <= most,
        Goal::Pack => (plan.entries() - additions.len()) as Loss == solution.loss,
    };
    // The board lets pieces that stack overlap, but new pieces never may.
    let footprints = || additions.iter().map(|&addition| job.footprint(addition));
    let volume: u64 = footprints().map(|area| area.volume()).sum();
    let is_disjoint = Cells::union(footprints(), budget)?.count() == volume;
    Ok(has_its_loss
        && solution.bound <= solution.loss
        && is_disjoint
        && (!job.linked || board.networks(&Among::All, budget)? <= 1)
        && (!job.apart || are_apart(job, solution, board, budget)?))
}

/// How many of the plan's targets are still not done.
fn count_undone(plan: &mut Plan, board: &mut Board, budget: &Budget) -> Budgeted<u64> {
    let job = &mut plan.job;
    if job.targets_pieces {
        let footprints: Vec<Area> = plan
            .demands
            .targets
            .iter()
            .map(|target| target.area)
            .collect();
        return Ok(undone_pieces(board, job, &footprints, budget)?.len() as u64);
    }
    let undone = job.undone(plan.pending);
    board.count(&job.region, undone, budget)
}

/// Returns true if no listed piece reaches another, unless both are old.
fn are_apart(job: &Job, solution: &Solution, board: &Board, budget: &Budget) -> Budgeted<bool> {
    let new_corners: FxHashSet<Cell> = solution.additions.iter().map(|new| new.cell).collect();
    let pieces: Vec<&Piece> = job.listed_pieces(board).collect();
    let is_new = |at: u32| new_corners.contains(&pieces[at as usize].cell);
    let index = FootprintIndex::new(pieces.iter().map(|piece| board.footprint(piece)));
    for (at, piece) in (0..).zip(&pieces) {
        let hit = index.hit_by_piece(board, piece, budget)?;
        if hit
            .into_iter()
            .any(|other| other != at && (is_new(at) || is_new(other)))
        {
            return Ok(false);
        }
    }
    Ok(true)
}
