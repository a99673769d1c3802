//! The choices that the panels and the key share.

use std::collections::BTreeMap;

use super::canvas::text_width;
use super::pieces::{self, Badge};
use super::shades::Shades;
use super::zones::ZoneStyle;
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::engine::grid::{Area, KindId};
use crate::lang::view::BoardView;

/// Cells shrink to keep the board about this large. A view from above needs more room, for its
/// heights.
const BOARD_SIDE: f32 = 1600.0;
const SIDE_FROM_ABOVE: f32 = 2800.0;

pub struct Style {
    /// The layers that are drawn.
    pub layers: Vec<Area>,
    pub shades: Shades,
    pub badges: BTreeMap<KindId, Badge>,
    pub zones: Vec<ZoneStyle>,
    /// The side of a cell.
    pub side: f32,
    /// The size of the number in each cell of a heat map, if there is room for one.
    pub digits: Option<f32>,
}

impl Style {
    /// `can_write` tells whether the font has all of a text.
    pub fn new(view: &BoardView, can_write: &dyn Fn(&str) -> bool) -> Self {
        let mut layers: Vec<Area> = view
            .area
            .range(LAYER)
            .map(|layer| view.area.with_range(LAYER, layer..layer + 1))
            .collect();
        let is_notable = |cell| {
            view.value(cell).is_some()
                || view.failed.contains(cell)
                || view.zones.iter().any(|zone| zone.cells.contains(cell))
        };
        if view.area.cells().any(is_notable) {
            layers.retain(|layer| layer.cells().any(is_notable));
        }
        let [rows, columns] = [ROW, COLUMN].map(|axis| view.area.length(axis) as f32);
        let extent = rows
            .max(columns)
            .max((layers.len() as f32 * rows * columns).sqrt());
        let shades = Shades::new(view);
        let is_from_above = view.heights.is_some();
        let largest = if view.has_numbers() || is_from_above {
            32.0
        } else {
            28.0
        };
        let side = (if is_from_above {
            SIDE_FROM_ABOVE
        } else {
            BOARD_SIDE
        } / extent)
            .floor()
            .clamp(4.0, largest);
        let digits = (side * 0.4).min(side * 0.85 / text_width(&shades.longest_number(), 1.0));
        let digits = Some(digits).filter(|&size| view.has_numbers() && size >= 7.0);
        let zones = ZoneStyle::all(&view.zones, side, can_write);
        Self {
            layers,
            shades,
            badges: pieces::badges(view, can_write),
            zones,
            side,
            digits,
        }
    }
}
