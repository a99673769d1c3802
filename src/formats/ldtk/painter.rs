//! Draws the IntGrid values and the tiles of a level.

use std::collections::hash_map::{Entry, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use serde_json::value::RawValue;

use super::project::Names;
use super::schema::Layer;
use crate::formats::json::{self, scalar};
use crate::formats::level::drawing::{Drawing, Origin};
use crate::formats::level::figure::{Rectangle, Vec2, centres_between};
use crate::formats::level::legends::{Legends, Matches, Roles};
use crate::lang::diagnostic::{Source, clip, grouped, plural};
use crate::lang::import::{Allowance, Bearer, Fault, Location, Properties, Thing};

pub const SQUARE_STEPS: u64 = 40;
/// What is kept for a field's value, or for a distinct value of a layer.
pub const VALUE_BYTES: u64 = 256;

pub fn location(source: &Arc<Source>, value: &RawValue) -> Location {
    Location::new(source, json::range_in(source, value.get()))
}

pub struct Painter<'a> {
    pub source: &'a Arc<Source>,
    pub names: &'a Names,
    pub legends: Legends<'a>,
    pub drawing: Drawing,
    pub map: Rectangle,
    /// The side of a cell, in pixels.
    pub cell: f64,
    pub allowance: &'a Allowance<'a>,
}

impl Painter<'_> {
    /// The lowest and the highest corner, in cells, of a box of a layer's pixels.
    pub fn corners(&self, layer: &Layer, corner: Vec2, size: Vec2) -> [Vec2; 2] {
        let low = [
            corner[0] + f64::from(layer.offset_x),
            corner[1] + f64::from(layer.offset_y),
        ];
        [low, [low[0] + size[0], low[1] + size[1]]]
            .map(|point| point.map(|pixels| pixels / self.cell))
    }

    /// The cells whose centres a run of a layer's squares holds. Coarse squares overhang the
    /// level's edge as a rule.
    fn squares(&self, layer: &Layer, corner: Vec2, length: usize) -> Rectangle {
        let side = f64::from(layer.grid_size.get());
        let [low, high] = self.corners(layer, corner, [side * length as f64, side]);
        Rectangle {
            x: centres_between(low[0], high[0]),
            y: centres_between(low[1], high[1]),
        }
        .within(&self.map)
    }

    pub fn roles(
        &mut self,
        named: &Matches,
        tile: Option<(&str, i64)>,
        target_of: &[&str],
    ) -> Result<Roles, Fault> {
        self.allowance.allocate(VALUE_BYTES)?;
        let thing = Thing {
            properties: &Properties::default(),
            tile,
            collides: None,
            target_of,
        };
        self.legends.roles(named, &thing, self.allowance)
    }

    pub fn int_grid(&mut self, layer: &Layer, named: &Matches) -> Result<(), Fault> {
        let location = location(self.source, layer.identifier);
        let name = scalar(layer.identifier.get());
        let Some(values) = &layer.int_grid_csv else {
            return Err(Fault::new("this layer has no `intGridCsv`")
                .help("save the project with LDtk 1.0 or later")
                .at(location));
        };
        if values.len() as u64 != u64::from(layer.columns) * u64::from(layer.rows) {
            let [width, height] = [layer.columns, layer.rows].map(|side| grouped(side.into()));
            let held = plural(values.len() as u64, "value");
            return Err(Fault::damaged(format_args!(
                "this layer is {width} x {height} squares, but holds {held}"
            ))
            .at(location));
        }
        let side = f64::from(layer.grid_size.get());
        let properties = Rc::default();
        let mut known = HashMap::new();
        for (y, row) in values.chunks(layer.columns.max(1) as usize).enumerate() {
            let mut end = 0;
            for run in row.chunk_by(u32::eq) {
                self.allowance.work(SQUARE_STEPS)?;
                let x = end;
                let value = i64::from(run[0]);
                end += run.len();
                let roles = match known.entry(value) {
                    _ if value == 0 => continue,
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => {
                        let [group, own] = self
                            .names
                            .values
                            .get(&(layer.layer_def_uid, value))
                            .cloned()
                            .unwrap_or_default();
                        let named = self.legends.named(
                            named,
                            Bearer::Tag,
                            group.as_deref(),
                            self.allowance,
                        )?;
                        let named = self.legends.named(
                            &named,
                            Bearer::Value,
                            own.as_deref(),
                            self.allowance,
                        )?;
                        entry.insert(self.roles(&named, Some((&name, value)), &[])?)
                    }
                };
                let cells = self.squares(layer, [x as f64 * side, y as f64 * side], run.len());
                let describe = || format!("the value {value} in the layer `{}`", clip(&name));
                self.drawing.add_cells(
                    &cells,
                    roles,
                    &Origin {
                        location: Some(&location),
                        describe: &describe,
                        properties: &properties,
                    },
                    self.allowance,
                )?;
            }
        }
        Ok(())
    }

    pub fn tiles(&mut self, layer: &Layer, named: &Matches) -> Result<(), Fault> {
        let location = location(self.source, layer.identifier);
        let properties = Rc::default();
        let mut known = HashMap::new();
        for tile in layer.grid_tiles.iter().chain(&layer.auto_layer_tiles) {
            self.allowance.work(SQUARE_STEPS)?;
            let roles = match known.entry(tile.id) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let tags = layer
                        .tileset
                        .and_then(|tileset| self.names.tile_tags.get(&(tileset, tile.id)));
                    let named = self.tagged(named, tags.into_iter().flatten().map(|tag| &**tag))?;
                    entry.insert(self.roles(&named, None, &[])?)
                }
            };
            let cells = self.squares(layer, tile.px.map(f64::from), 1);
            let describe = || {
                format!(
                    "tile {} in the layer `{}`",
                    tile.id,
                    clip(&scalar(layer.identifier.get()))
                )
            };
            self.drawing.add_cells(
                &cells,
                roles,
                &Origin {
                    location: Some(&location),
                    describe: &describe,
                    properties: &properties,
                },
                self.allowance,
            )?;
        }
        Ok(())
    }

    pub fn tagged<'t>(
        &mut self,
        outer: &Matches,
        tags: impl Iterator<Item = &'t str>,
    ) -> Result<Matches, Fault> {
        self.legends
            .named_alike(outer, Bearer::Tag, tags, self.allowance)
    }
}
