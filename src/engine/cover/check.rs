//! Asks the board, once it holds a layout, whether all that the search claims of it is true.

use rustc_hash::FxHashSet;

use super::conflicts::Ground;
use super::model::{Goal, Job, undone_pieces};
use super::plan::Plan;
use super::solution::Solution;
use crate::engine::grid::{Among, Area, Board, Budget, Budgeted, Cells, Piece};
use crate::engine::solve::Loss;

pub fn verify(
    plan: &mut Plan,
    solution: &Solution,
    board: &mut Board,
    budget: &Budget,
) -> Budgeted<bool> {
    let (entries, job, additions) = (plan.entries(), &mut plan.job, &solution.additions);
    let undone = if job.targets_pieces {
        let footprints: Vec<Area> = plan
            .demands
            .targets
            .iter()
            .map(|target| target.area)
            .collect();
        undone_pieces(board, job, &footprints, budget)?.len() as u64
    } else {
        let undone = job.undone(plan.pending);
        board.count(&job.region, undone, budget)?
    };
    let cost: Loss = additions
        .iter()
        .map(|addition| Loss::from(job.choices[addition.choice].cost))
        .sum();
    let has_its_loss = match job.goal {
        Goal::All => undone == 0 && cost == solution.loss,
        Goal::Most(most) => Loss::from(undone) == solution.loss && additions.len() as u64 <= most,
        Goal::Pack => (entries - additions.len()) as Loss == solution.loss,
    };
    // The board lets pieces that stack overlap, but new ones never may.
    let footprints = || additions.iter().map(|&addition| job.footprint(addition));
    let is_disjoint = Cells::union(footprints(), budget)?.count()
        == footprints().map(|area| area.volume()).sum::<u64>();
    Ok(has_its_loss
        && solution.bound <= solution.loss
        && is_disjoint
        && (!job.linked || board.networks(&Among::All, budget)? <= 1)
        && (!job.apart || are_apart(job, solution, board, budget)?))
}

fn are_apart(job: &Job, solution: &Solution, board: &Board, budget: &Budget) -> Budgeted<bool> {
    let (listed, corners) = (
        job.listed(),
        solution
            .additions
            .iter()
            .map(|new| new.cell)
            .collect::<FxHashSet<_>>(),
    );
    let pieces: Vec<&Piece> = board
        .pieces()
        .filter(|piece| listed.holds(board.design(piece)))
        .collect();
    let ground = Ground::new(pieces.iter().map(|piece| board.footprint(piece)));
    for (at, piece) in (0..).zip(&pieces) {
        let hit = ground.hit(budget, |window, paint| {
            board
                .caster(budget)
                .cast(&board.design(piece).shape, piece.cell, window, paint)
        })?;
        let is_new = |at: u32| corners.contains(&pieces[at as usize].cell);
        if hit
            .into_iter()
            .any(|other| other != at && (is_new(at) || is_new(other)))
        {
            return Ok(false);
        }
    }
    Ok(true)
}
