//! Keeps a region that is counted again and again up to date.
//!
//! The region's cells are cached, and only the boxes that edits have touched are worked out anew.

use std::borrow::Cow;

use super::probe::candidates;
use super::scan::Scan;
use crate::engine::grid::board::{Board, Edit, Piece, Tally};
use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::costs;
use crate::engine::grid::geometry::{Area, point};
use crate::engine::grid::region::{NodeId, Region};
use crate::engine::grid::set::{Cells, Operator, Store};
use crate::engine::grid::shape::{Figure, Shape};
use crate::engine::grid::strategy::{Strategy, tally_allowance};

/// How many regions are remembered at once.
const MAX_TALLIES: usize = 4;
/// Two touched boxes are updated as one if the box round both has at most this many cells.
const MAX_JOINED_CELLS: u64 = 1024;

/// Counts a region in normal form from its tally, or else `afresh`.
pub fn count(
    board: &mut Board,
    region: &Region,
    root: NodeId,
    afresh: impl FnOnce(&mut Board) -> Budgeted<u64>,
    budget: &Budget,
) -> Budgeted<u64> {
    let nodes = &region.nodes[..=root.index()];
    let tallies = &mut board.caches.tallies;
    let known = tallies
        .iter()
        .position(|tally| tally.nodes == nodes)
        .map(|at| tallies.remove(at));
    let mut tally = known.unwrap_or_else(|| Tally {
        nodes: nodes.to_vec(),
        ..Tally::default()
    });
    let before = budget.spent();
    let edits = std::mem::take(&mut tally.edits);
    // An update may cost as much as the count that it saves, plus what earlier updates saved.
    tally.credit = tally.credit.saturating_add(tally.cost);
    tally.cells = tally.cells.take().and_then(|mut cells| {
        budget
            .trial(tally.credit, |budget| {
                update(&mut cells, &edits, board, region, root, budget)
            })
            .map(|()| cells)
    });
    let count = if let Some(cells) = &tally.cells {
        Strategy::Tally.runs();
        tally.credit = tally
            .credit
            .saturating_sub(budget.spent() - before)
            .min(tally.spent);
        cells.count()
    } else {
        let before = budget.spent();
        let count = afresh(board)?;
        tally.cost = budget.spent() - before;
        tally.spent += tally.cost;
        if let Some(allowance) = tally_allowance(tally.cost, tally.spent, tally.tried) {
            tally.tried = tally.spent;
            tally.credit = allowance;
            tally.cells = budget.trial(allowance, |budget| {
                let found = Scan::new(board, region, root, board.area(), budget)?.cells()?;
                let mut cells = Store::new(board.area());
                cells.set(found, true, budget)?;
                Ok(cells)
            });
        }
        count
    };
    let tallies = &mut board.caches.tallies;
    if tallies.len() == MAX_TALLIES {
        // The tally that has cost least is the smallest loss.
        let cheapest = (0..tallies.len()).min_by_key(|&at| tallies[at].spent);
        tallies.remove(cheapest.unwrap_or(0));
    }
    tallies.push(tally);
    Ok(count)
}

/// Brings the cached `cells` of a region up to date with `edits`.
fn update(
    cells: &mut Store,
    edits: &[Edit],
    board: &mut Board,
    region: &Region,
    root: NodeId,
    budget: &Budget,
) -> Budgeted<()> {
    let whole = board.area();
    let mut windows = vec![whole];
    if let Some(mut shifts) = board
        .bounded(region, root)
        .shifts()
        .map(|shifts| shifts.concat())
    {
        shifts.sort_unstable();
        shifts.dedup();
        let moved = |area: Area| {
            shifts.iter().fold(Area::EMPTY, |hull, &by| {
                hull.hull(area.extent().moved(by).within(whole))
            })
        };
        windows = touched(edits, board, budget)?
            .into_iter()
            .map(moved)
            .collect();
    }
    windows.sort_unstable_by_key(|window| (window.low, window.end));
    windows.dedup();
    for window in windows.into_iter().filter(|window| !window.is_empty()) {
        let old = cells.view(window, budget)?;
        let new = Scan::new(board, region, root, window, budget)?.cells()?;
        for (from, to, adding) in [(&old, &new, false), (&new, &old, true)] {
            let changed = Cells::zip(Cow::Borrowed(from), Operator::Except, to, window, budget)?;
            if changed.count() > 0 {
                cells.toggle(&changed, adding, budget)?;
            }
        }
    }
    Ok(())
}

/// Boxes that hold every cell where the edits could change what stands, is marked or is reached.
fn touched(edits: &[Edit], board: &mut Board, budget: &Budget) -> Budgeted<Vec<Area>> {
    let mut boxes = Vec::new();
    let mut pieces = Vec::new();
    let mut blockers = Vec::new();
    for edit in edits {
        match *edit {
            Edit::Zone(area) => boxes.push(area),
            Edit::Walls(area) => blockers.push(area),
            Edit::Piece(piece) => {
                pieces.push(piece);
                if board.design(&piece).solid {
                    blockers.push(board.footprint(&piece));
                }
            }
        }
    }
    if !blockers.is_empty() {
        budget.spend(
            costs::VARIANT_TEST * board.pieces.variants.len() as u64,
            Task::Pieces,
        )?;
        if board
            .pieces
            .variants
            .iter()
            .any(|variant| variant.live > 0 && variant.is_stopped_from_afar)
        {
            return Ok(vec![board.area()]);
        }
    }
    for &area in &blockers {
        let near = candidates(board, area, budget)?
            .into_iter()
            .map(|id| *board.pieces.get(id));
        pieces.extend(near.filter(|piece| {
            board
                .pieces
                .variant_of(piece)
                .shape
                .any(&mut Figure::can_be_stopped)
        }));
    }
    for piece in &pieces {
        add_reach(piece, blockers.is_empty(), board, &mut boxes, budget)?;
    }
    Ok([boxes, blockers].concat())
}

/// Adds a box for each of a piece's long rays, and one for the rest of its shape. If no blocker has
/// changed, so that `blockers_stand`, the boxes hold only what the piece really reaches.
fn add_reach(
    piece: &Piece,
    blockers_stand: bool,
    board: &Board,
    boxes: &mut Vec<Area>,
    budget: &Budget,
) -> Budgeted<()> {
    let variant = board.pieces.variant_of(piece);
    let caster = board.caster(budget);
    let bounds = |shape: &Shape| {
        budget.spend(costs::REACH_BOUNDS, Task::Pieces)?;
        if !blockers_stand || !shape.any(&mut Figure::can_be_stopped) {
            return Ok(shape.extent(point(piece.cell)).within(board.area()));
        }
        let mut hull = Area::EMPTY;
        caster.cast(shape, piece.cell, board.area(), &mut |area| {
            hull = hull.hull(area);
            Ok(())
        })?;
        Ok(hull)
    };
    let mut near = board.footprint(piece).hull(bounds(&variant.near.shape)?);
    let has_long_rays = variant.long_axes.contains(&true);
    let rays = if has_long_rays {
        &variant.rays[..]
    } else {
        &[]
    };
    for &(offset, ray) in rays {
        let ray = bounds(&Shape::Figure(offset, Figure::Ray(ray)))?;
        if near.hull(ray).volume() <= MAX_JOINED_CELLS {
            near = near.hull(ray)
        } else {
            boxes.push(ray)
        }
    }
    boxes.push(near);
    Ok(())
}
