//! Lower bounds that follow from the size of a piece's reach alone, and so need no table.

use std::array::from_fn;

use super::buckets::Buckets;
use super::model::{Catalogue, Choice, Goal};
use crate::engine::grid::geometry::{Extent, LAYER};
use crate::engine::grid::{Area, Board, Budget, Budgeted, Cell, Figure, Operator, Shape};
use crate::engine::solve::Loss;

/// A shape is measured from the middle of an empty board of this size.
const EMPTY_BOARD: Cell = [1 << 14, 1 << 24, 1 << 24];
/// A shape is not measured if some part of it starts further than this from the piece.
const MAX_ORIGIN_OFFSET: i128 = 1000;
const MAX_MEASURING_WORK: u64 = 100_000_000;

/// A lower bound on the loss, given the most demands that a piece of each choice can serve.
pub fn area_bound(catalogue: Catalogue, most_served: &[u64]) -> Loss {
    let Catalogue { job, demands, .. } = catalogue;
    let widest = Loss::from(most_served.iter().copied().max().unwrap_or(0));
    if let Goal::Most(pieces) = job.goal {
        return (demands.targets.len() as Loss).saturating_sub(widest * Loss::from(pieces));
    }
    let needed: Loss = demands.needs.iter().map(|&need| Loss::from(need)).sum();
    let useful = || {
        job.choices
            .iter()
            .zip(most_served)
            .filter(|&(_, &served)| served > 0)
    };
    let costs = || useful().map(|(choice, _)| Loss::from(choice.cost));
    let cost_alone = |(choice, &served): (&Choice, &u64)| {
        (needed * Loss::from(choice.cost)).div_ceil(served.into())
    };
    let by_rate = useful().map(cost_alone).min().unwrap_or(0);
    let fewest_pieces = needed.div_ceil(widest.max(1)).max(far_apart(catalogue));
    let by_count = fewest_pieces * costs().min().unwrap_or(0);
    let granularity = costs().fold(0, num_integer::gcd).max(1);
    by_rate.max(by_count).next_multiple_of(granularity)
}

/// The number of pieces needed by a set of targets so far apart that no piece serves two of them.
fn far_apart(catalogue: Catalogue) -> Loss {
    let Catalogue { job, demands, .. } = catalogue;
    if job.targets_pieces {
        return 0;
    }
    let extents: Option<Vec<Extent>> = job.choices.iter().map(Choice::extent).collect();
    let Some(extents) = extents else {
        return 0;
    };
    let sides = from_fn(|axis| {
        let lengths = extents
            .iter()
            .map(|extent| extent.end[axis] - extent.low[axis]);
        lengths.max().unwrap_or(1)
    });
    let mut picked = Buckets::new(sides, from_fn(|axis| demands.bounds.length(axis).into()));
    let mut pieces = 0;
    // A picked target near the present one. It is often near the next as well, which saves a
    // search.
    let mut neighbour = None;
    for (number, target) in (0..).zip(&demands.targets) {
        let is_near = |other: u32| {
            let other = demands.targets[other as usize].area.low;
            (0..3).all(|axis| i128::from(other[axis].abs_diff(target.area.low[axis])) < sides[axis])
        };
        if neighbour.is_some_and(is_near) {
            continue;
        }
        let point = target.area.low.map(i64::from);
        neighbour = None;
        picked.near(point, |other| {
            if neighbour.is_none() && is_near(other) {
                neighbour = Some(other);
            }
        });
        if neighbour.is_none() {
            picked.insert(point, number);
            pieces += Loss::from(target.lacks.max(1));
        }
    }
    pieces
}

/// For each choice, an upper bound on the demands that one piece serves, wherever it stands.
pub fn most_served_anywhere(catalogue: Catalogue) -> Vec<u64> {
    let Catalogue { job, demands, .. } = catalogue;
    let all = demands.needs.len() as u64;
    if job.targets_pieces {
        // Any number of pieces may be stacked on one cell.
        return vec![all; job.choices.len()];
    }
    let budget = Budget::new(Some(MAX_MEASURING_WORK), &|| ());
    let most_served = |choice: &Choice| {
        let measure = |shape: &Shape, with_footprint| {
            most_cells(catalogue, choice, shape, with_footprint, &budget).ok()?
        };
        let mut served = 0;
        if job.times.is_some() || job.standing_counts() {
            served += measure(&choice.design.shape, job.standing_counts())?;
        }
        if let Some(level) = job.level {
            served += measure(&choice.lighting(level), false)?;
        }
        Some(served.min(all))
    };
    job.choices
        .iter()
        .map(|choice| most_served(choice).unwrap_or(all))
        .collect()
}

/// The most cells that a shape reaches in the layers that hold targets, with nothing in its way.
/// Returns `None` if the shape or the job is too large to measure.
fn most_cells(
    catalogue: Catalogue,
    choice: &Choice,
    shape: &Shape,
    with_footprint: bool,
    budget: &Budget,
) -> Budgeted<Option<u64>> {
    let targets = catalogue.demands.bounds;
    let sites = catalogue.sites.corners.bounds;
    let is_far = |origin: &Extent| origin.low.iter().any(|part| part.abs() > MAX_ORIGIN_OFFSET);
    let is_vast = (0..3).any(|axis| targets.hull(sites).length(axis) > EMPTY_BOARD[axis] / 16);
    if choice.extent().is_none() || shape.origins().iter().any(is_far) || is_vast {
        return Ok(None);
    }
    let middle = EMPTY_BOARD.map(|side| side / 2);
    // The window holds every offset from a site to a target.
    let window = Area {
        low: from_fn(|axis| middle[axis] + targets.low[axis] - (sites.end[axis] - 1)),
        end: from_fn(|axis| middle[axis] + targets.end[axis] - sites.low[axis]),
    };
    let footprint = if with_footprint {
        choice.design.footprint(middle).meet(window)
    } else {
        Area::EMPTY
    };
    let slot = |layer: u32| (layer - window.low[LAYER]) as usize;
    let mut by_layer = vec![0; window.length(LAYER) as usize];
    for layer in footprint.range(LAYER) {
        by_layer[slot(layer)] = footprint.volume();
    }
    let mut count = |area: Area| {
        for layer in area.range(LAYER) {
            let slice = area.with_range(LAYER, layer..layer + 1);
            by_layer[slot(layer)] += slice.volume() - slice.meet(footprint).volume();
        }
        Ok(())
    };
    Board::new(EMPTY_BOARD)
        .caster(budget)
        .cast(&unhindered(shape), middle, window, &mut count)?;
    let mut target_layers: Vec<u32> = catalogue
        .demands
        .targets
        .iter()
        .map(|target| target.area.low[LAYER])
        .collect();
    target_layers.dedup();
    let reached_from = |site_layer: u32| {
        let layers = target_layers.iter();
        layers
            .map(|layer| by_layer[slot(middle[LAYER] + layer - site_layer)])
            .sum()
    };
    Ok(sites.range(LAYER).map(reached_from).max())
}

/// A shape that reaches, on an empty board, all that `shape` reaches on any board. Walls can make
/// an `except` take away less, so such parts are left out.
fn unhindered(shape: &Shape) -> Shape {
    let Shape::Chain(first, rest) = shape else {
        return shape.clone();
    };
    let kept = rest.iter().filter(|(operator, part)| {
        *operator != Operator::Except || !part.any(&mut Figure::can_be_stopped)
    });
    let rest = kept.map(|(operator, part)| (*operator, unhindered(part)));
    Shape::Chain(Box::new(unhindered(first)), rest.collect())
}
