//! How the pieces of one variant are painted in one scan.

use crate::engine::grid::board::Blockers;
use crate::engine::grid::budget::{Budget, Budgeted};
use crate::engine::grid::cast::{Caster, Paint};
use crate::engine::grid::geometry::{Area, COLUMN, Cell, LAYER, ROW};
use crate::engine::grid::set::Bits;
use crate::engine::grid::shape::{BoundedShape, Figure, Shape};
use crate::engine::grid::strategy::Strategy;

/// A shape of more boxes than this is cast by its formula for each piece.
const MAX_STAMP_BOXES: u64 = 4096;

/// The boxes of a small shape that nothing can stop. It is cast once, and copied to each piece.
#[derive(Debug)]
struct Stamp {
    /// The lowest corner of the shape's bounding box, as an offset from the piece.
    corner: [i64; 3],
    size: Cell,
    /// The shape's boxes, measured from `corner`.
    boxes: Vec<Area>,
}

/// A shape to paint, with its stamp if it has one.
#[derive(Debug)]
pub struct Brush {
    pub bounded: BoundedShape,
    stamp: Option<Stamp>,
}

/// A stamp laid out for one bitmap.
pub struct Stencil {
    /// Each mask holds up to 64 cells of a row, after its distance in words from the stamp's
    /// corner.
    masks: Vec<(usize, u64)>,
    width: u32,
    /// The position of a piece whose stamp starts at the bitmap's lowest corner.
    first: [i64; 3],
    /// How far beyond `first` a piece can stand, with its stamp still inside the bitmap.
    leeway: Cell,
    pitch: [usize; 3],
}

impl Brush {
    /// A stamp is made only if the shape `is_common`.
    pub fn new(shape: Shape, is_common: bool, board: Area, budget: &Budget) -> Budgeted<Self> {
        let bounded = BoundedShape::new(shape);
        let stamp = if is_common {
            Stamp::new(&bounded, board, budget)?
        } else {
            None
        };
        Ok(Self { bounded, stamp })
    }

    pub fn has_stamp(&self) -> bool {
        self.stamp.is_some()
    }

    pub fn boxes(&self, window: Area) -> u64 {
        self.stamp.as_ref().map_or_else(
            || self.bounded.shape.boxes(window),
            |stamp| stamp.boxes.len() as u64,
        )
    }

    /// Paints what a piece reaches within `window`, as disjoint boxes.
    #[inline]
    pub fn paint(
        &self,
        piece: Cell,
        window: Area,
        caster: Caster,
        paint: &mut impl FnMut(Area) -> Budgeted<()>,
    ) -> Budgeted<()> {
        let Some(stamp) = &self.stamp else {
            return caster.cast(&self.bounded.shape, piece, window, paint as &mut Paint);
        };
        let corner: [i64; 3] =
            std::array::from_fn(|axis| i64::from(piece[axis]) + stamp.corner[axis]);
        if corner[ROW] >= window.end[ROW].into()
            || corner[ROW] + i64::from(stamp.size[ROW]) <= window.low[ROW].into()
        {
            return Ok(());
        }
        for part in &stamp.boxes {
            let clamped = |offset: Cell| {
                std::array::from_fn(|axis| {
                    (corner[axis] + i64::from(offset[axis]))
                        .max(window.low[axis].into())
                        .min(window.end[axis].into()) as u32
                })
            };
            let area = Area {
                low: clamped(part.low),
                end: clamped(part.end),
            };
            if !area.is_empty() {
                paint(area)?;
            }
        }
        Ok(())
    }

    pub fn stencil(&self, bits: &Bits) -> Option<Stencil> {
        let stamp = self
            .stamp
            .as_ref()
            .filter(|stamp| (0..3).all(|axis| stamp.size[axis] <= bits.area().length(axis)))?;
        Strategy::Stamps.runs();
        let pitch = bits.pitch().map(|pitch| pitch as usize);
        let masks = stamp.boxes.iter().flat_map(|part| {
            let (low, end) = (part.low[COLUMN], part.end[COLUMN]);
            part.with_range(COLUMN, low / 64..end.div_ceil(64))
                .cells()
                .map(move |[layer, row, word]| {
                    let head = low.saturating_sub(64 * word);
                    let tail = (64 * word + 64).saturating_sub(end);
                    let row_start = layer as usize * pitch[LAYER] + row as usize * pitch[ROW];
                    (
                        row_start / 64 + word as usize,
                        u64::MAX << head & u64::MAX >> tail,
                    )
                })
        });
        let area = bits.area();
        let first = std::array::from_fn(|axis| i64::from(area.low[axis]) - stamp.corner[axis]);
        Some(Stencil {
            masks: masks.collect(),
            width: stamp.size[COLUMN],
            first,
            leeway: std::array::from_fn(|axis| area.length(axis) - stamp.size[axis]),
            pitch,
        })
    }
}

impl Stencil {
    /// Paints a piece if its whole stamp lies in the bitmap, and returns whether it did.
    #[inline]
    pub fn paint(&self, piece: Cell, bits: &mut Bits) -> bool {
        let mut base = 0;
        for (axis, along) in piece.into_iter().enumerate() {
            let offset = (i64::from(along) - self.first[axis]) as u64;
            if offset > self.leeway[axis].into() {
                return false;
            }
            base += offset as usize * self.pitch[axis];
        }
        bits.set_masks_at(base, &self.masks, self.width);
        true
    }
}

impl Stamp {
    fn new(bounded: &BoundedShape, board: Area, budget: &Budget) -> Budgeted<Option<Self>> {
        if bounded.shape.any(&mut Figure::can_be_stopped) {
            return Ok(None);
        }
        let Some([low, end]) = bounded.offsets() else {
            return Ok(None);
        };
        // No offset longer than the board matters, which also keeps a flat board's stamps flat.
        let longest = |axis: usize| i64::from(board.end[axis]) - 1;
        let corner: [i64; 3] = std::array::from_fn(|axis| low[axis].max(-longest(axis)));
        let size: [i64; 3] =
            std::array::from_fn(|axis| (end[axis].min(longest(axis) + 1) - corner[axis]).max(0));
        if size.iter().any(|&length| length > MAX_STAMP_BOXES as i64)
            || size[LAYER] * size[ROW] > MAX_STAMP_BOXES as i64
        {
            return Ok(None);
        }
        let frame = Area::sized(size.map(|length| length as u32));
        let caster = Caster {
            blockers: &Blockers::new(frame),
            budget,
        };
        let from_corner = bounded
            .shape
            .clone()
            .shifted(corner.map(|part| -i128::from(part)));
        let boxes = caster.reach(&from_corner, [0; 3], frame)?.boxes().collect();
        Ok(Some(Self {
            corner,
            size: frame.end,
            boxes,
        }))
    }
}
