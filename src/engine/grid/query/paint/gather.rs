//! Collects the pieces that matter within a window, and decides how each is to be painted.

use std::collections::hash_map;
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::brush::Brush;
use super::by_row::Filing;
use crate::engine::grid::board::{Board, Piece, PieceId};
use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::cast::{Beam, Fan, RayMap, Source};
use crate::engine::grid::costs;
use crate::engine::grid::geometry::{Area, COLUMN, Cell, Extent, LAYER, ROW};
use crate::engine::grid::query::probe::candidates;
use crate::engine::grid::region::{Painted, ShapePart};
use crate::engine::grid::shape::{Figure, Shape, Variant, VariantId};
use crate::engine::grid::strategy::{Strategy, uses_index, uses_ray_map, uses_stamp};
use crate::engine::grid::thresholds::PARALLEL_PIECES;

/// A piece to paint, and the index of its brush.
#[derive(Clone, Copy, Debug)]
pub struct Dab {
    pub piece: Cell,
    pub brush: u32,
}

/// A brush, with the size of what it paints for one piece and the number of pieces that use it.
#[derive(Debug)]
pub struct Tool {
    pub brush: Brush,
    pub size: Area,
    pub uses: u64,
}

/// How the pieces of one variant are painted.
#[derive(Default)]
struct Treatment {
    brush: Option<u32>,
    /// The variant's rays are either these beams of the fan, or on this ray map.
    beams: Range<u32>,
    ray_map: Option<usize>,
    /// The steps of a spread that blockers may hinder. The brush then paints only unhindered
    /// pieces.
    spread: Option<u64>,
}

/// The pieces of a painting, sorted by the way in which they are painted.
pub struct Gathered<'a> {
    pub tools: Vec<Tool>,
    pub dabs: Filing<Dab>,
    /// A box round all that the dabs paint.
    pub frame: Area,
    pub fan: Fan<'a>,
    pub ray_maps: Vec<RayMap>,
    pub sources: Vec<Source>,
}

impl Gathered<'_> {
    fn add_dabs(&mut self, pieces: &[Piece], brush: u32, window: Area) {
        let tool = &mut self.tools[brush as usize];
        let bounded = &tool.brush.bounded;
        let height = tool.size.length(ROW);
        let Some([low, end]) = bounded.offsets() else {
            for piece in pieces {
                let bounds = bounded.bounds(piece.cell, window);
                if !bounds.is_empty() {
                    tool.uses += 1;
                    self.frame = self.frame.hull(bounds);
                    self.dabs.push(
                        Dab {
                            piece: piece.cell,
                            brush,
                        },
                        bounds.low[ROW],
                        height,
                    );
                }
            }
            return;
        };
        // Where a piece must stand for its box to meet the window.
        let near = Extent {
            low: std::array::from_fn(|axis| {
                i128::from(window.low[axis]) - i128::from(end[axis]) + 1
            }),
            end: std::array::from_fn(|axis| i128::from(window.end[axis]) - i128::from(low[axis])),
        };
        let near = near.within(Area::sized([u32::MAX; 3]));
        let file = move |pieces: &[Piece], dabs: &mut Filing<Dab>| {
            let mut taken = Area::EMPTY;
            let mut uses = 0;
            let mut push = dabs.filer(height);
            for &Piece { cell, .. } in pieces {
                // `taken` lies within `near`, so nearly every piece needs only this one test.
                if !taken.contains(cell) {
                    if !near.contains(cell) {
                        continue;
                    }
                    taken = taken.hull(Area::cell(cell));
                }
                push(
                    Dab { piece: cell, brush },
                    (i64::from(cell[ROW]) + low[ROW]).max(window.low[ROW].into()) as u32,
                );
                uses += 1;
            }
            (taken, uses)
        };
        let filed = if pieces.len() < PARALLEL_PIECES {
            SmallVec::from_buf([file(pieces, &mut self.dabs)])
        } else {
            let halves = pieces.par_chunks(pieces.len().div_ceil(2)).map(|half| {
                let mut dabs = self.dabs.another();
                (file(half, &mut dabs), dabs.finish())
            });
            let (filed, dabs): (Vec<_>, Vec<_>) = halves.unzip();
            for half in dabs {
                self.dabs.append(half);
            }
            filed.into()
        };
        for (taken, uses) in filed.into_iter().filter(|(_, uses)| *uses > 0) {
            let [first, last] =
                [taken.low, taken.end.map(|end| end - 1)].map(|cell| bounded.bounds(cell, window));
            tool.uses += uses;
            self.frame = self.frame.hull(first).hull(last);
        }
    }
}

/// The pieces that matter in a small window, from the index. Returns `None` if a pass over all
/// pieces is quicker.
pub fn shortlist(
    board: &mut Board,
    query: &Painted,
    window: Area,
    budget: &Budget,
) -> Budgeted<Option<Vec<PieceId>>> {
    let pieces = board.pieces.list.len() as u64;
    let lookups = board.index.lookups(window);
    if !uses_index(
        window,
        lookups,
        pieces,
        board.pieces.bounds,
        &mut board.index.needless_passes,
    ) {
        return Ok(None);
    }
    Strategy::Index.runs();
    let standing = |board: &mut Board| {
        board
            .index
            .within(window, &board.pieces, budget)
            .map(SmallVec::into_vec)
    };
    Ok(Some(match query {
        Painted::Standing(_) => standing(board)?,
        Painted::Reached {
            with_footprints: true,
            ..
        } => [standing(board)?, candidates(board, window, budget)?].concat(),
        Painted::Reached { .. } | Painted::Times(..) | Painted::Lit(_) => {
            candidates(board, window, budget)?
        }
    }))
}

pub fn gather<'a>(
    board: &'a mut Board,
    query: &Painted,
    window: Area,
    budget: &Budget,
) -> Budgeted<Gathered<'a>> {
    let shortlist = shortlist(board, query, window, budget)?;
    let count = shortlist.as_ref().map_or(board.pieces.list.len(), Vec::len);
    budget.spend(
        costs::GATHER + costs::GATHERED_PIECE * count as u64,
        Task::Pieces,
    )?;
    let dabs = Filing::new(count, board.pieces.bounds.meet(window).range(ROW));
    let mut out = Gathered {
        tools: Vec::new(),
        dabs,
        frame: Area::EMPTY,
        fan: Fan::new(&board.blockers, window),
        ray_maps: Vec::new(),
        sources: Vec::new(),
    };
    let mut treatments: FxHashMap<VariantId, Treatment> = FxHashMap::default();
    let listed: Option<Vec<Piece>> =
        shortlist.map(|ids| ids.iter().map(|&id| *board.pieces.get(id)).collect());
    let mut held = 0;
    for alike in board
        .pieces
        .live_runs(listed.as_ref().unwrap_or(&board.pieces.list))
    {
        let treatment = match treatments.entry(alike[0].variant()) {
            hash_map::Entry::Occupied(known) => known.into_mut(),
            hash_map::Entry::Vacant(new) => new.insert(treatment(
                board,
                board.pieces.variant_of(&alike[0]),
                count,
                query,
                window,
                &mut out,
                budget,
            )?),
        };
        let mut unhindered = Vec::new();
        if let (Some(steps), Some((_, shines))) =
            (treatment.spread, board.pieces.variant_of(&alike[0]).spread)
        {
            for (piece, footprint) in alike.iter().map(|piece| (piece, board.footprint(piece))) {
                if window.gap(footprint) <= steps
                    && board.blockers.any_within(steps, footprint, budget)?
                {
                    out.sources.extend(Source::all(footprint, steps, shines));
                } else {
                    unhindered.push(*piece);
                }
            }
            budget.hold(size_of_val(&out.sources[..]) as u64, Task::Spreading)?;
        }
        if let Some(brush) = treatment.brush {
            out.add_dabs(
                if treatment.spread.is_some() {
                    &unhindered
                } else {
                    alike
                },
                brush,
                window,
            );
        }
        if !treatment.beams.is_empty() {
            held += 32 * (alike.len() * treatment.beams.len()) as u64;
            budget.hold(held / 2, Task::Rays)?;
            out.fan.add(alike, treatment.beams.clone());
        }
        if let Some(map) = treatment.ray_map {
            out.ray_maps[map].add(alike);
        }
    }
    Ok(out)
}

fn treatment(
    board: &Board,
    variant: &Variant,
    pieces: usize,
    query: &Painted,
    window: Area,
    out: &mut Gathered,
    budget: &Budget,
) -> Budgeted<Treatment> {
    let live = variant.live.min(pieces as u32);
    let mut treatment = Treatment::default();
    let size = variant.design.size;
    budget.spend(
        costs::TREATMENT + costs::TREATMENT_PART * variant.shape.weight(),
        Task::Pieces,
    )?;
    let mut spreading = |steps: u64| {
        treatment.spread = (!board.blockers.is_empty()).then_some(steps);
        Shape::from(Figure::Diamond(steps)).swept(size)
    };
    let shape = match (query, variant.spread) {
        _ if !query.among().holds(&variant.design) => Shape::NOTHING,
        (Painted::Standing(_), _) => Shape::footprint(size),
        (Painted::Lit(level), Some((steps, true))) if steps + 1 >= *level => {
            spreading(steps + 1 - level)
        }
        (Painted::Lit(_), _)
        | (
            Painted::Reached {
                part: ShapePart::Rays,
                ..
            },
            Some(_),
        ) => Shape::NOTHING,
        // To be counted, each piece is cast separately. With no blockers, that is a diamond.
        (Painted::Times(..), Some((steps, _))) if board.blockers.is_empty() => spreading(steps),
        (Painted::Times(..), _) => variant.shape.clone(),
        (Painted::Reached { .. }, Some((steps, _))) => spreading(steps),
        (
            Painted::Reached {
                with_footprints,
                part,
                ..
            },
            None,
        ) => {
            let (body, rays_take_own_cell) = variant.body(*with_footprints);
            match part {
                ShapePart::Whole
                    if !variant.rays.is_empty() && uses_ray_map(live, board.area(), window) =>
                {
                    treatment.ray_map = Some(out.ray_maps.len());
                    out.ray_maps.push(RayMap::new(
                        &variant.rays,
                        rays_take_own_cell,
                        board.area(),
                        budget,
                    )?);
                }
                ShapePart::Whole | ShapePart::Rays => {
                    treatment.beams = out
                        .fan
                        .learn(Beam::gather(&variant.rays, rays_take_own_cell));
                }
                ShapePart::AllButRays => {}
            }
            if *part == ShapePart::Rays {
                Shape::NOTHING
            } else {
                body
            }
        }
    };
    if shape != Shape::NOTHING {
        budget.spend(costs::BRUSH_PART * shape.weight(), Task::Pieces)?;
        let brush = Brush::new(shape, uses_stamp(live), board.area(), budget)?;
        let size =
            match brush.bounded.offsets() {
                Some([low, end]) => Area::sized([LAYER, ROW, COLUMN].map(|axis| {
                    (end[axis] - low[axis]).clamp(1, window.length(axis).into()) as u32
                })),
                None if matches!(brush.bounded.shape, Shape::Figure(..)) => {
                    brush.bounded.bounds([0; 3], window)
                }
                None => window,
            };
        treatment.brush = Some(out.tools.len() as u32);
        out.tools.push(Tool {
            brush,
            size,
            uses: 0,
        });
    }
    Ok(treatment)
}
