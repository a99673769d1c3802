//! Collects the pieces that matter to a query within a window, and sorts out how each is to be painted.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::board::Board;
use super::brush::Brush;
use super::budget::{Budget, Budgeted, Task};
use super::by_row::ByRow;
use super::flood::Source;
use super::geometry::{Area, COLUMN, Cell, Extent, LAYER, ROW};
use super::pieces::{Piece, PieceId};
use super::rays::{Beam, Fan};
use super::region::{Among, Query};
use super::segments::Segments;
use super::shape::{Figure, Shape};
use super::variant::{Variant, VariantId};

/// With fewer pieces than this, a look at each is as quick as an index.
const FEW_PIECES: usize = 64;
const COMMON_VARIANT: u32 = 4;

/// One piece to paint.
#[derive(Clone, Copy, Debug)]
pub struct Dab {
    pub piece: Cell,
    pub brush: u32,
}

/// A brush, and how much one stroke of it can paint of the window.
#[derive(Debug)]
pub struct Tool {
    pub brush: Brush,
    pub size: Area,
    pub uses: u64,
}

#[derive(Default)]
struct Treatment {
    brush: Option<u32>,
    beams: Vec<Beam>,
    first_beam: u32,
    spread: Option<u64>,
}

pub struct Gathered<'a> {
    pub tools: Vec<Tool>,
    pub dabs: ByRow<Dab>,
    /// A box round all that the dabs paint.
    pub frame: Area,
    pub fan: Fan<'a>,
    pub sources: Vec<Source>,
}

impl Gathered<'_> {
    fn add_dabs(&mut self, pieces: &[Piece], brush: u32, window: Area) {
        let tool = &mut self.tools[brush as usize];
        let (outline, height) = (&tool.brush.outline, tool.size.length(ROW));
        let Some([low, end]) = outline.offsets() else {
            for piece in pieces {
                let bounds = outline.bounds(piece.cell, window);
                if !bounds.is_empty() {
                    (tool.uses, self.frame) = (tool.uses + 1, self.frame.hull(bounds));
                    self.dabs.push(Dab { piece: piece.cell, brush }, bounds.low[ROW], height);
                }
            }
            return;
        };
        // Where a piece must stand for its box to meet the window.
        let near = Extent {
            low: std::array::from_fn(|axis| i128::from(window.low[axis]) - i128::from(end[axis]) + 1),
            end: std::array::from_fn(|axis| i128::from(window.end[axis]) - i128::from(low[axis])),
        };
        let near = near.within(Area::sized([u32::MAX; 3]));
        let (mut least, mut most, mut uses) = ([u32::MAX; 3], [0; 3], 0);
        for &Piece { cell: [layer, row, column], .. } in pieces.iter().filter(|piece| near.contains(piece.cell)) {
            least = [least[0].min(layer), least[1].min(row), least[2].min(column)];
            most = [most[0].max(layer), most[1].max(row), most[2].max(column)];
            let top = (i64::from(row) + low[ROW]).max(window.low[ROW].into());
            self.dabs.push(Dab { piece: [layer, row, column], brush }, top as u32, height);
            uses += 1;
        }
        if uses > 0 {
            tool.uses += uses;
            self.frame = self.frame.hull(outline.bounds(least, window)).hull(outline.bounds(most, window));
        }
    }
}

impl Board {
    /// The pieces to look at for a small window, from the indexes; `None` if a look at every piece is quicker.
    pub(super) fn shortlist(&mut self, query: &Query, window: Area, budget: &Budget) -> Budgeted<Option<Vec<PieceId>>> {
        let pieces = self.pieces.list.len();
        if pieces < FEW_PIECES || window.volume() > (pieces as u64 / 16).min(4096) {
            return Ok(None);
        }
        let Query::Standing(_) = query else { return self.candidates(window, budget).map(Some) };
        let mut ids = Vec::new();
        budget.spend(30 * window.volume(), Task::Pieces)?;
        for cell in window.cells() {
            ids.extend(self.index.on(cell, &self.pieces, budget)?);
        }
        Ok(Some(ids))
    }

    pub(super) fn gather(
        &self,
        query: &Query,
        window: Area,
        shortlist: Option<&[PieceId]>,
        budget: &Budget,
    ) -> Budgeted<Gathered<'_>> {
        let count = shortlist.map_or(self.pieces.list.len(), <[_]>::len);
        budget.spend(25 * count as u64 + 300, Task::Pieces)?;
        let dabs = ByRow::new(count, self.pieces.reach.meet(window).range(ROW));
        let mut out = Gathered {
            tools: Vec::new(),
            dabs,
            frame: Area::EMPTY,
            fan: Fan::new(&self.blockers, window),
            sources: Vec::new(),
        };
        let mut treatments: FxHashMap<VariantId, Treatment> = FxHashMap::default();
        let listed: Option<Vec<Piece>> = shortlist.map(|ids| ids.iter().map(|&id| *self.pieces.get(id)).collect());
        let mut held = 0;
        for alike in
            listed.as_ref().unwrap_or(&self.pieces.list).chunk_by(Piece::is_like).filter(|alike| alike[0].is_live())
        {
            let treatment = match treatments.entry(alike[0].variant()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    new.insert(self.treatment(self.pieces.variant_of(&alike[0]), query, window, &mut out, budget)?)
                }
            };
            if let Some(brush) = treatment.brush {
                out.add_dabs(alike, brush, window);
            }
            if !treatment.beams.is_empty() {
                held += 32 * (alike.len() * treatment.beams.len()) as u64;
                budget.hold(held / 2, Task::Rays)?;
                out.fan.add(alike, &treatment.beams, treatment.first_beam);
            }
            if let Some(steps) = treatment.spread {
                out.sources.extend(alike.iter().map(|piece| Source { cell: piece.cell, steps }));
            }
        }
        Ok(out)
    }

    /// What `Query::ReachedByBodies` leaves out.
    pub(super) fn rays(&self, among: &Among, window: Area, budget: &Budget) -> Budgeted<Segments> {
        self.gather(&Query::ReachedByRays(among.clone()), window, None, budget)?.fan.cast(budget)
    }

    fn treatment(
        &self,
        variant: &Variant,
        query: &Query,
        window: Area,
        out: &mut Gathered,
        budget: &Budget,
    ) -> Budgeted<Treatment> {
        budget.spend(300 * variant.design.shape.weight(), Task::Pieces)?;
        let mut treatment = Treatment::default();
        let shape = match (query, variant.spread()) {
            (
                Query::Standing(among)
                | Query::Reached(among)
                | Query::ReachedByBodies(among)
                | Query::ReachedByRays(among)
                | Query::Times(among, _),
                _,
            ) if !among.holds(&variant.design) => {
                return Ok(treatment);
            }
            (Query::Standing(_), _) => Figure::Square(0).into(),
            (Query::Lit(level), Some((steps, true))) if steps + 1 >= *level => {
                self.spreading(steps + 1 - level, &mut treatment)
            }
            (Query::Lit(_), _) => return Ok(treatment),
            (Query::Times(..), Some((steps, _))) if self.blockers.is_empty() => Figure::Diamond(steps).into(),
            (Query::Times(..), _) => variant.design.shape.clone(),
            (Query::ReachedByRays(_), Some(_)) => return Ok(treatment),
            (_, Some((steps, _))) => self.spreading(steps, &mut treatment),
            (Query::ReachedByBodies(_), _) => variant.body.clone(),
            (Query::Reached(_) | Query::ReachedByRays(_), _) => {
                treatment.beams = Beam::gather(&variant.rays, variant.rays_take_own_cell);
                treatment.first_beam = out.fan.learn(&treatment.beams, variant.live, budget)?;
                if matches!(query, Query::Reached(_)) { variant.body.clone() } else { Shape::NOTHING }
            }
        };
        if shape != Shape::NOTHING {
            let brush = Brush::new(shape, variant.live >= COMMON_VARIANT, self.area(), budget)?;
            let size = match brush.outline.offsets() {
                Some([low, end]) => Area::sized(
                    [LAYER, ROW, COLUMN]
                        .map(|axis| (end[axis] - low[axis]).clamp(1, window.length(axis).into()) as u32),
                ),
                None if matches!(brush.outline.shape, Shape::Figure(..)) => brush.outline.bounds([0; 3], window),
                None => window,
            };
            treatment.brush = Some(out.tools.len() as u32);
            out.tools.push(Tool { brush, size, uses: 0 });
        }
        Ok(treatment)
    }

    /// With nothing in its way, a spread is a diamond.
    fn spreading(&self, steps: u64, treatment: &mut Treatment) -> Shape {
        if self.blockers.is_empty() {
            return Figure::Diamond(steps).into();
        }
        treatment.spread = Some(steps);
        Shape::NOTHING
    }
}
