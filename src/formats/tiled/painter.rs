//! Draws the tiles and objects of a map.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::classes::Classes;
use super::element::Element;
use super::items::{Grid, Item};
use super::object::Object;
use super::tiles::Patch;
use super::tileset::{Tilesets, unflipped};
use crate::formats::level::drawing::{Drawing, Origin};
use crate::formats::level::figure::Rectangle;
use crate::formats::level::legends::{Legends, Roles};
use crate::lang::diagnostic::clip;
use crate::lang::import::{Allowance, Bearer, Fault, ObjectProperties, Properties, Request, Thing};

/// For each stretch of equal tiles.
const RUN_STEPS: u64 = 30;
/// What is kept for each distinct tile of a layer.
const TILE_BYTES: u64 = 256;

/// Finds the roles of each item, and draws it.
pub struct Painter<'a> {
    pub grid: &'a Grid,
    pub tilesets: &'a Tilesets,
    pub legends: Legends<'a>,
    pub drawing: Drawing,
    pub classes: Classes,
    pub allowance: &'a Allowance<'a>,
}

impl Painter<'_> {
    pub fn object(
        &mut self,
        item: &Item,
        object: &Object,
        target_of: &[&str],
    ) -> Result<(), Fault> {
        let Object {
            tile,
            properties,
            centre,
            figures,
            ..
        } = object;
        let thing = Thing {
            properties: &properties.properties,
            tile: tile
                .as_ref()
                .map(|(tile, id)| (&*tile.tileset, i64::from(*id))),
            collides: tile.as_ref().map_or(Ok(None), |(tile, _)| {
                tile.collides_as_object(self.allowance)
            })?,
            target_of,
        };
        let roles = self.legends.roles(&item.named, &thing, self.allowance)?;
        let origin = Origin {
            location: Some(&item.element.location()),
            describe: &|| object.describe(item.element),
            properties,
        };
        self.drawing
            .add_object((*centre, figures), &roles, &origin, self.allowance)?;
        let names = [
            item.element.get("id"),
            object.name.as_deref(),
            object.class.as_deref(),
        ];
        self.drawing
            .add_landmark(names, *centre, &origin, self.allowance)
    }

    pub fn tiles(
        &mut self,
        layer: &Item,
        patches: &[Patch],
        outer: &Properties,
        request: &Request,
    ) -> Result<(), Fault> {
        let allowance = self.allowance;
        let location = layer.element.location();
        self.legends.locate(&location);
        let mut known = FxHashMap::default();
        for patch in patches {
            let numbers = patch.numbers(allowance)?;
            allowance.work(2 * numbers.len() as u64)?;
            for (y, row) in (patch.corner[1]..).zip(numbers.chunks(patch.size[0].max(1) as usize)) {
                let mut x = patch.corner[0];
                allowance.work(RUN_STEPS * row.chunk_by(u32::eq).count() as u64)?;
                for run in row.chunk_by(u32::eq) {
                    let cells = Rectangle::new([x, y], [run.len() as u32, 1]);
                    x = cells.x.end;
                    let Some(number) = unflipped(run[0]) else {
                        continue;
                    };
                    let (roles, properties) = match known.entry(run[0]) {
                        Entry::Occupied(entry) => entry.into_mut(),
                        Entry::Vacant(entry) => {
                            entry.insert(self.tile_roles(run[0], layer, outer, request)?)
                        }
                    };
                    if !roles.is_empty() {
                        let origin = Origin {
                            location: Some(&location),
                            describe: &|| describe_tile(self.tilesets, number, layer.element),
                            properties,
                        };
                        self.drawing.add_cells(&cells, roles, &origin, allowance)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// `number` is that of a tile in the file, with the flags that flip it.
    fn tile_roles(
        &mut self,
        number: u32,
        layer: &Item,
        outer: &Properties,
        request: &Request,
    ) -> Result<(Roles, Rc<ObjectProperties>), Fault> {
        let allowance = self.allowance;
        let (tile, id) = self.tilesets.tile(unflipped(number).unwrap_or(1));
        let class = tile.class.as_deref();
        let named = self
            .legends
            .named(&layer.named, Bearer::Class, class, allowance)?;
        let defaults = self.classes.defaults(class, "tile", request)?;
        let properties = tile.properties.over(&defaults).over(outer);
        allowance.allocate(TILE_BYTES + 8 * properties.depth())?;
        let thing = Thing {
            properties: &properties,
            tile: Some((&tile.tileset, id.into())),
            collides: tile.collides_in_layer(number, self.grid.projection.cell_size, allowance)?,
            target_of: &[],
        };
        let roles = self.legends.roles(&named, &thing, allowance)?;
        let properties = ObjectProperties {
            properties,
            rotation: 0.0,
        };
        Ok((roles, Rc::new(properties)))
    }
}

fn describe_tile(tilesets: &Tilesets, number: u32, layer: &Element) -> String {
    let (tile, id) = tilesets.tile(number);
    let of = if tile.tileset.is_empty() {
        String::new()
    } else {
        format!(" of `{}`", clip(&tile.tileset))
    };
    format!(
        "tile {id}{of} in the layer `{}`",
        clip(layer.get("name").unwrap_or_default())
    )
}
