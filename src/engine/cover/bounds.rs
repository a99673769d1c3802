//! Bounds that follow from the size of a piece's reach alone, and so need no table.

use super::buckets::Buckets;
use super::model::{Catalogue, Choice, Goal};
use crate::engine::grid::geometry::{Extent, LAYER};
use crate::engine::grid::{Area, Board, Budget, Budgeted, Cell, Figure, Operator, Shape};
use crate::engine::solve::Loss;

/// A shape is measured on an empty board of this size, from its middle.
const EMPTY_BOARD: Cell = [1 << 14, 1 << 24, 1 << 24];
const MAX_MEASURING_WORK: u64 = 100_000_000;

/// No layout loses less, given the most demands that a piece of each choice can serve.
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
    let at_best_rate = useful()
        .map(|(choice, &served)| (needed * Loss::from(choice.cost)).div_ceil(served.into()))
        .min();
    let pieces = needed.div_ceil(widest.max(1)).max(far_apart(catalogue));
    let cheapest = useful()
        .map(|(choice, _)| Loss::from(choice.cost))
        .min()
        .unwrap_or(0);
    let grain = useful()
        .fold(0, |grain, (choice, _)| num_integer::gcd(grain, choice.cost))
        .max(1);
    at_best_rate
        .unwrap_or(0)
        .max(pieces * cheapest)
        .next_multiple_of(grain.into())
}

/// The pieces needed by some targets that lie so far apart that no piece serves two of them.
fn far_apart(catalogue: Catalogue) -> Loss {
    let Catalogue { job, demands, .. } = catalogue;
    let extents: Option<Vec<Extent>> = job.choices.iter().map(Choice::extent).collect();
    let Some(extents) = extents.filter(|_| !job.targets_pieces) else {
        return 0;
    };
    let sides = std::array::from_fn(|axis| {
        extents
            .iter()
            .map(|extent| extent.end[axis] - extent.low[axis])
            .max()
            .unwrap_or(1)
    });
    let mut picked = Buckets::new(
        sides,
        std::array::from_fn(|axis| demands.bounds.length(axis).into()),
    );
    let (mut pieces, mut last) = (0, None);
    for (number, target) in (0..).zip(&demands.targets) {
        let is_near = |other: u32| {
            let other = demands.targets[other as usize].area.low;
            (0..3).all(|axis| i128::from(other[axis].abs_diff(target.area.low[axis])) < sides[axis])
        };
        let place = target.area.low.map(i64::from);
        last = last.filter(|&last| is_near(last));
        if last.is_none() {
            picked.near(place, |other| {
                last = last.or(Some(other).filter(|&other| is_near(other)))
            });
        }
        if last.is_none() {
            picked.insert(place, number);
            pieces += Loss::from(target.lacks.max(1));
        }
    }
    pieces
}

/// For each choice, a number of demands that it cannot serve more of, wherever it stands.
pub fn most_served_anywhere(catalogue: Catalogue) -> Vec<u64> {
    let Catalogue { job, demands, .. } = catalogue;
    let (all, budget) = (
        demands.needs.len() as u64,
        Budget::new(Some(MAX_MEASURING_WORK), &|| ()),
    );
    let served = |choice: &Choice| {
        let measure = |shape: &Shape, stands| {
            most_cells(catalogue, choice, shape, stands, &budget)
                .ok()
                .flatten()
        };
        let for_pieces = if job.times.is_some() || job.standing_counts() {
            measure(&choice.design.shape, job.standing_counts())?
        } else {
            0
        };
        Some(
            for_pieces
                + job
                    .level
                    .map_or(Some(0), |level| measure(&choice.lighting(level), false))?,
        )
    };
    // Targets that are pieces may be stacked on one cell.
    job.choices
        .iter()
        .map(|choice| {
            served(choice)
                .filter(|_| !job.targets_pieces)
                .map_or(all, |served| served.min(all))
        })
        .collect()
}

/// The most cells that a shape reaches in the layers that hold targets, with nothing in its way.
fn most_cells(
    catalogue: Catalogue,
    choice: &Choice,
    shape: &Shape,
    stands: bool,
    budget: &Budget,
) -> Budgeted<Option<u64>> {
    let (targets, sites) = (catalogue.demands.bounds, catalogue.sites.corners.bounds);
    let is_far = |origin: &Extent| origin.low.iter().any(|part| part.abs() > 1000);
    let is_vast = (0..3).any(|axis| targets.hull(sites).length(axis) > EMPTY_BOARD[axis] / 16);
    if choice.extent().is_none() || shape.origins().iter().any(is_far) || is_vast {
        return Ok(None);
    }
    let middle = EMPTY_BOARD.map(|side| side / 2);
    let window = Area {
        low: std::array::from_fn(|axis| middle[axis] + targets.low[axis] - (sites.end[axis] - 1)),
        end: std::array::from_fn(|axis| middle[axis] + targets.end[axis] - sites.low[axis]),
    };
    let own = if stands {
        choice.design.footprint(middle).meet(window)
    } else {
        Area::EMPTY
    };
    let mut by_layer = vec![0; window.length(LAYER) as usize];
    own.range(LAYER)
        .for_each(|layer| by_layer[(layer - window.low[LAYER]) as usize] = own.volume());
    Board::new(EMPTY_BOARD).caster(budget).cast(
        &unhindered(shape),
        middle,
        window,
        &mut |area| {
            for layer in area.range(LAYER) {
                let slice = area.with_range(LAYER, layer..layer + 1);
                by_layer[(layer - window.low[LAYER]) as usize] +=
                    slice.volume() - slice.meet(own).volume();
            }
            Ok(())
        },
    )?;
    let mut layers: Vec<u32> = catalogue
        .demands
        .targets
        .iter()
        .map(|target| target.area.low[LAYER])
        .collect();
    layers.dedup();
    let from = |site: u32| {
        layers
            .iter()
            .map(|layer| by_layer[(middle[LAYER] + layer - site - window.low[LAYER]) as usize])
            .sum()
    };
    Ok(sites.range(LAYER).map(from).max())
}

/// A shape that reaches, on an empty board, all that this one reaches on any. Walls can make an `except` take less away.
fn unhindered(shape: &Shape) -> Shape {
    let Shape::Chain(first, rest) = shape else {
        return shape.clone();
    };
    let kept = rest.iter().filter(|(operator, part)| {
        *operator != Operator::Except || !part.any(&mut Figure::can_be_stopped)
    });
    Shape::Chain(
        Box::new(unhindered(first)),
        kept.map(|(operator, part)| (*operator, unhindered(part)))
            .collect(),
    )
}
