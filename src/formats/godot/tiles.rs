//! Finds the roles and the cells of a layer's tiles.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::layer::{Flips, Layer, PaintedTile};
use super::properties::physics_properties;
use super::shapes::{add_cells, held_cells, placed, rectangle, within_reach};
use super::sketch::{Brush, BrushId};
use super::tile_set::{Tile, TileId, TileSource};
use super::transform::Transform;
use super::walk::{Surroundings, Walk};
use crate::formats::level::figure::{Rectangle, Vec2, cell_under};
use crate::lang::diagnostic::clip;
use crate::lang::import::{Bearer, Fault, ObjectProperties, Properties, Thing};

/// A tile's corner is rounded to this many parts of a cell, so that like tiles share a stamp.
const PARTS_OF_A_CELL: f64 = (1 << 20) as f64;
const STAMP_BYTES: u64 = 1024;
const PART_STEPS: u64 = 20;

/// What the cells of one tile of a TileSet are on the board.
#[derive(Clone, Copy)]
struct Brushes {
    /// For a cell of the tile that none of its solid shapes holds.
    bare: BrushId,
    /// For a cell of the tile that one does.
    solid: BrushId,
    /// For a cell beyond the tile that one does.
    overhang: BrushId,
}

/// The cells of a tile, counted from the cell under its corner.
struct Stamp {
    /// The box round the tile's own cells.
    bounds: Rectangle,
    parts: Vec<(BrushId, Rectangle)>,
}

/// Draws one layer.
struct LayerPainter<'w, 'a> {
    walk: &'w mut Walk<'a>,
    layer: &'a Layer,
    outer: &'w Surroundings<'a>,
    /// Takes the layer's pixels to the board's cells.
    to_cells: Transform,
    brushes: FxHashMap<(TileId, bool), Brushes>,
    lost: BTreeSet<String>,
    unread: BTreeSet<String>,
    unread_one_way: BTreeSet<String>,
}

impl<'a> Walk<'a> {
    /// `outer` holds what the layer lends to its tiles.
    pub fn tiles(&mut self, layer: &'a Layer, outer: &Surroundings<'a>) -> Result<(), Fault> {
        let mut painter = LayerPainter {
            to_cells: self.to_cells(layer.node),
            walk: self,
            layer,
            outer,
            brushes: FxHashMap::default(),
            lost: BTreeSet::new(),
            unread: BTreeSet::new(),
            unread_one_way: BTreeSet::new(),
        };
        painter.paint_tiles()?;
        painter.report();
        for &(id, copy) in &layer.scenes {
            if let Some(found) = layer.tile_set.get(id) {
                let inner = painter.surroundings(id, found)?;
                painter.walk.node(copy, &inner)?;
            }
        }
        Ok(())
    }
}

fn shifted(cells: &Rectangle, [x, y]: [i64; 2]) -> Rectangle {
    Rectangle {
        x: cells.x.start + x..cells.x.end + x,
        y: cells.y.start + y..cells.y.end + y,
    }
}

impl<'a> LayerPainter<'_, 'a> {
    fn paint_tiles(&mut self) -> Result<(), Fault> {
        let allowance = self.walk.allowance;
        let mut stamps: FxHashMap<(TileId, Flips, [i64; 2]), Stamp> = FxHashMap::default();
        for painted in &self.layer.tiles {
            let pixels =
                [0, 1].map(|axis| f64::from(painted.position[axis]) * self.layer.cell_size[axis]);
            let corner = within_reach(self.to_cells.point(pixels))?;
            let parts = corner.map(|length| (length * PARTS_OF_A_CELL).round() as i64);
            let cell = parts.map(|parts| parts.div_euclid(PARTS_OF_A_CELL as i64));
            let rest = parts.map(|parts| parts.rem_euclid(PARTS_OF_A_CELL as i64));
            let stamp = match stamps.entry((painted.id, painted.flips, rest)) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let corner = rest.map(|parts| parts as f64 / PARTS_OF_A_CELL);
                    entry.insert(self.stamp(painted, corner)?)
                }
            };
            allowance.work(PART_STEPS * stamp.parts.len() as u64)?;
            let sketch = &mut self.walk.sketch;
            sketch.include(shifted(&stamp.bounds, cell));
            for (brush, part) in &stamp.parts {
                sketch.paint(*brush, shifted(part, cell), allowance)?;
            }
        }
        Ok(())
    }

    /// `corner` says where in a cell the tile's top left corner lies.
    fn stamp(&mut self, painted: &PaintedTile, corner: Vec2) -> Result<Stamp, Fault> {
        let layer = self.layer;
        let allowance = self.walk.allowance;
        allowance.allocate(STAMP_BYTES)?;
        let to_cells = Transform {
            origin: corner,
            ..self.to_cells
        };
        let own = self.own_cells(&to_cells)?;
        let mut stamp = Stamp {
            bounds: own
                .iter()
                .cloned()
                .fold(own[0].clone(), Rectangle::enclosing),
            parts: Vec::new(),
        };
        let Some((source, tile)) = layer.tile_set.get(painted.id) else {
            self.lost.insert(painted.id.name());
            return Ok(stamp);
        };
        if tile.scene.is_some() {
            return Ok(stamp);
        }

        let to_cells = layer.shape_transform(source, painted.flips).then(&to_cells);
        let mut solid = Vec::new();
        for shape in &tile.shapes {
            if !shape.is_one_way && layer.physics_layers(shape) != 0 {
                let figures = placed(&shape.figures, &to_cells, allowance)?;
                solid.extend(held_cells(&figures, allowance)?);
            }
        }
        let brushes = self.brushes(painted.id, (source, tile), !solid.is_empty())?;
        stamp.parts = self.parts(&own, solid, brushes)?;

        let sketch = &self.walk.sketch;
        let is_open = sketch.roles(brushes.solid).is_open;
        stamp
            .parts
            .retain(|&(brush, _)| !sketch.roles(brush).is_empty());
        let is_settled = self.outer.is_settled || is_open || !stamp.parts.is_empty();
        if layer.has_shapes(tile) && !is_settled {
            let unread = match tile.shapes.iter().any(|shape| shape.is_one_way) {
                true => &mut self.unread_one_way,
                false => &mut self.unread,
            };
            unread.insert(painted.id.name());
        }
        Ok(stamp)
    }

    /// The cells whose centres a tile holds, or else the one under its own centre.
    fn own_cells(&self, to_cells: &Transform) -> Result<Vec<Rectangle>, Fault> {
        let allowance = self.walk.allowance;
        let size = self.layer.cell_size;
        let mut cells = Vec::new();
        for square in placed(&[rectangle([0.0; 2], size)], to_cells, allowance)? {
            add_cells(&square, &mut cells, allowance)?;
        }
        if cells.is_empty() {
            cells.push(cell_under(to_cells.point(size.map(|side| side / 2.0))));
        }
        Ok(cells)
    }

    /// Gives each of a tile's own cells its brush, and lets the solid shapes overhang.
    fn parts(
        &self,
        own: &[Rectangle],
        solid: Vec<Rectangle>,
        brushes: Brushes,
    ) -> Result<Vec<(BrushId, Rectangle)>, Fault> {
        let allowance = self.walk.allowance;
        let mut parts = Vec::new();
        for Rectangle { x, y } in own {
            for (y, x) in y.clone().flat_map(|y| x.clone().map(move |x| (y, x))) {
                allowance.allocate(PART_STEPS * (8 + solid.len() as u64))?;
                let holds = |part: &Rectangle| part.x.contains(&x) && part.y.contains(&y);
                let brush = match solid.iter().any(holds) {
                    true => brushes.solid,
                    false => brushes.bare,
                };
                parts.push((brush, Rectangle::new([x, y], [1, 1])));
            }
        }
        allowance.work(PART_STEPS * (own.len() * solid.len()) as u64)?;
        let overhangs = |part: &Rectangle| own.iter().all(|own| part.within(own) != *part);
        let overhanging = solid.into_iter().filter(overhangs);
        parts.extend(overhanging.map(|part| (brushes.overhang, part)));
        Ok(parts)
    }

    fn brushes(
        &mut self,
        id: TileId,
        (source, tile): (&TileSource, &Tile),
        holds_a_centre: bool,
    ) -> Result<Brushes, Fault> {
        if let Some(&brushes) = self.brushes.get(&(id, holds_a_centre)) {
            return Ok(brushes);
        }
        let own = self.surroundings(id, (source, tile))?;
        let walk = &mut *self.walk;
        let has_shapes = self.layer.has_shapes(tile);
        let mut roles_if = |collides: bool| {
            let thing = Thing {
                properties: &own.properties,
                tile: own.tile,
                collides: has_shapes.then_some(collides),
                target_of: &[],
            };
            walk.legends.roles(&own.named, &thing, walk.allowance)
        };
        let bare = roles_if(false)?;
        let solid = roles_if(holds_a_centre)?;
        let overhang = walk.legends.by_collision(&solid);

        let properties = Rc::new(ObjectProperties {
            properties: own.properties,
            rotation: 0.0,
        });
        let layer_name = clip(self.layer.name(walk.tree));
        let mut add = |roles| {
            let brush = Brush {
                roles,
                location: walk.tree[self.layer.node].location.clone(),
                description: format!("the tile `{}` in the layer `{layer_name}`", id.name()),
                properties: Rc::clone(&properties),
            };
            walk.sketch.add_brush(brush, walk.allowance)
        };
        let brushes = Brushes {
            bare: add(bare)?,
            solid: add(solid)?,
            overhang: add(overhang)?,
        };
        self.brushes.insert((id, holds_a_centre), brushes);
        Ok(brushes)
    }

    /// The names and properties of a tile, which it hands down if it is a scene.
    fn surroundings(
        &mut self,
        id: TileId,
        (source, tile): (&TileSource, &Tile),
    ) -> Result<Surroundings<'a>, Fault> {
        let layer = self.layer;
        let walk = &mut *self.walk;
        walk.legends.locate(&walk.tree[layer.node].location);
        let mut named = self.outer.named.clone();
        let own_name = id.name();
        for (bearer, name) in [
            (Bearer::Class, source.name.as_deref()),
            (Bearer::Class, tile.terrain.as_deref()),
            (Bearer::Value, Some(&*own_name)),
        ] {
            named = walk.legends.named(&named, bearer, name, walk.allowance)?;
        }

        let mut data = layer.tile_set.default_data.clone();
        data.extend(tile.custom_data.clone());
        let entries = 1 + data.len() + tile.shapes.len();
        walk.allowance.allocate(STAMP_BYTES * entries as u64)?;
        let mut properties = Properties::new(data);
        if layer.has_shapes(tile) {
            let shapes = tile.shapes.iter();
            let has_one_way = shapes.clone().any(|shape| shape.is_one_way);
            let layers = shapes.fold(0, |layers, shape| layers | layer.physics_layers(shape));
            properties = properties.over(&physics_properties(has_one_way, layers));
        }
        Ok(Surroundings {
            named,
            properties: properties.over(&self.outer.properties),
            tile: Some((layer.name(walk.tree), id.number.into())),
            ..*self.outer
        })
    }

    fn report(&mut self) {
        let tree = self.walk.tree;
        let node = &tree[self.layer.node];
        let name = self.layer.name(tree);
        let omissions = &mut self.walk.omissions;
        omissions.lost_tiles(node, name, &self.lost);
        omissions.unread_tiles(node, name, &self.unread, false);
        omissions.unread_tiles(node, name, &self.unread_one_way, true);
    }
}
