//! A set of cells, as bands or as a bitmap.

use std::borrow::Cow;

use rayon::iter::Either;

use super::bands::{Bands, Operator};
use super::bits::Bits;
use super::sweep::Sweep;
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::costs;
use crate::engine::grid::geometry::{Area, Cell, Point};
use crate::engine::grid::strategy::stores_bitmap;

#[derive(Clone, Debug)]
pub enum Cells {
    Bands(Bands),
    Bits(Bits),
}

impl Default for Cells {
    fn default() -> Self {
        Self::Bands(Bands::default())
    }
}

impl Cells {
    pub fn of(area: Area) -> Self {
        Self::Bands(Bands::of(area))
    }

    /// The union of boxes that may overlap.
    pub fn union(areas: impl IntoIterator<Item = Area>, budget: &Budget) -> Budgeted<Self> {
        let mut sweep = Sweep::new(budget);
        areas.into_iter().try_for_each(|area| sweep.add(area))?;
        sweep.union().map(Self::Bands)
    }

    /// Like `union`, but makes a bitmap if the boxes lie close together.
    pub fn of_boxes(areas: impl Iterator<Item = Area> + Clone, budget: &Budget) -> Budgeted<Self> {
        let (frame, count) = areas
            .clone()
            .fold((Area::EMPTY, 0), |(frame, count), area| {
                (frame.hull(area), count + 1)
            });
        if frame.is_empty() || !stores_bitmap(frame, count) {
            return Self::union(areas, budget);
        }
        budget.spend(
            areas
                .clone()
                .map(|area| costs::LISTED_BOX + costs::LISTED_WORD * area.words())
                .sum(),
            Task::Sets,
        )?;
        let mut bits = Bits::new(frame, budget)?;
        for area in areas {
            bits.fill(area);
        }
        Ok(Self::Bits(bits))
    }

    /// Returns true if the set is known to be empty. A bitmap is not searched, and gives false.
    pub fn is_surely_empty(&self) -> bool {
        matches!(self, Self::Bands(bands) if bands.is_empty())
    }

    pub fn count(&self) -> u64 {
        match self {
            Self::Bands(bands) => bands.count(),
            Self::Bits(bits) => bits.count(),
        }
    }

    pub fn bytes(&self) -> u64 {
        match self {
            Self::Bands(bands) => bands.bytes(),
            Self::Bits(bits) => 8 * bits.area().words(),
        }
    }

    pub fn contains(&self, cell: Cell) -> bool {
        match self {
            Self::Bands(bands) => bands.contains(cell),
            Self::Bits(bits) => bits.contains(cell),
        }
    }

    /// Whether the set has a cell in a box.
    #[inline]
    pub fn meets(&self, area: Area) -> bool {
        match self {
            Self::Bands(bands) => bands.meets(area),
            Self::Bits(bits) => bits.meets(area),
        }
    }

    /// Disjoint boxes that make up the set.
    pub fn boxes(&self) -> impl Iterator<Item = Area> {
        match self {
            Self::Bands(bands) => Either::Left(bands.boxes()),
            Self::Bits(bits) => Either::Right(bits.runs()),
        }
    }

    /// Each run of each row, in reading order.
    pub fn runs(&self) -> impl Iterator<Item = Area> {
        match self {
            Self::Bands(bands) => Either::Left(bands.runs()),
            Self::Bits(bits) => Either::Right(bits.runs()),
        }
    }

    /// Each cell, in reading order.
    pub fn iter(&self) -> impl Iterator<Item = Cell> {
        self.runs().flat_map(|run| {
            (run.low[2]..run.end[2]).map(move |column| [run.low[0], run.low[1], column])
        })
    }

    /// The smallest box round the set.
    pub fn bounds(&self) -> Area {
        self.boxes().fold(Area::EMPTY, Area::hull)
    }

    /// A box round the set, found without a search of a bitmap.
    pub fn frame(&self) -> Area {
        match self {
            Self::Bands(_) => self.bounds(),
            Self::Bits(bits) => bits.area(),
        }
    }

    pub fn translate(&mut self, by: Point) {
        match self {
            Self::Bands(bands) => bands.translate(by),
            Self::Bits(bits) => bits.translate(by),
        }
    }

    /// The cells in `window`. If the result is a bitmap, it is over exactly that box.
    pub fn clip(&self, window: Area, budget: &Budget) -> Budgeted<Self> {
        match self {
            Self::Bands(bands) => bands.clip(window, budget).map(Self::Bands),
            Self::Bits(bits) => match bits.area().meet(window) {
                Area::EMPTY => Ok(Self::default()),
                shared if window.words() <= 4 * shared.words() + 1024 => {
                    bits.reframed(window, budget).map(Self::Bits)
                }
                shared => bits
                    .reframed(shared, budget)?
                    .to_bands(budget)
                    .map(Self::Bands),
            },
        }
    }

    pub fn as_bands(&self, budget: &Budget) -> Budgeted<Cow<'_, Bands>> {
        match self {
            Self::Bands(bands) => Ok(Cow::Borrowed(bands)),
            Self::Bits(bits) => bits.to_bands(budget).map(Cow::Owned),
        }
    }

    pub fn into_bands(self, budget: &Budget) -> Budgeted<Bands> {
        match self {
            Self::Bands(bands) => Ok(bands),
            Self::Bits(bits) => bits.to_bands(budget),
        }
    }

    pub fn as_bits(&self, window: Area, budget: &Budget) -> Budgeted<Cow<'_, Bits>> {
        match self {
            Self::Bits(bits) if bits.area() == window => Ok(Cow::Borrowed(bits)),
            Self::Bits(_) | Self::Bands(_) => {
                let mut bits = Bits::new(window, budget)?;
                self.toggle_in(&mut bits, budget)?;
                Ok(Cow::Owned(bits))
            }
        }
    }

    /// Toggles these cells in a bitmap.
    pub fn toggle_in(&self, target: &mut Bits, budget: &Budget) -> Budgeted<()> {
        let mut meter = Meter::new(budget, Task::Sets);
        match self {
            Self::Bands(bands) => bands.boxes().try_for_each(|area| {
                target.toggle(area);
                let shared = area.meet(target.area());
                meter.add(costs::toggle(shared))
            }),
            Self::Bits(bits) => {
                target.toggle_bits(bits);
                let shared = bits.area().meet(target.area());
                meter.add(costs::bitmap_copy(shared))
            }
        }
    }

    /// Combines two sets that lie in `window`. A bitmap must be over exactly that box.
    pub fn zip(
        this: Cow<Self>,
        operator: Operator,
        other: &Self,
        window: Area,
        budget: &Budget,
    ) -> Budgeted<Self> {
        if operator != Operator::And && other.is_surely_empty() {
            return Ok(this.into_owned());
        }
        if let (Self::Bands(a), Self::Bands(b)) = (&*this, other) {
            return a.zip(operator, b, budget).map(Self::Bands);
        }
        let mut bits = match this {
            Cow::Owned(Self::Bits(bits)) if bits.area() == window => bits,
            this @ (Cow::Owned(_) | Cow::Borrowed(_)) => this.as_bits(window, budget)?.into_owned(),
        };
        budget.spend(costs::BITMAP_START + window.words(), Task::Sets)?;
        bits.zip(operator, other.as_bits(window, budget)?.as_ref());
        Ok(Self::Bits(bits))
    }
}
