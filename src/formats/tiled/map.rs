//! Walks a map's layers, finds how far the map reaches, and draws it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::document::Document;
use super::drawing::Drawing;
use super::element::Element;
use super::figure::{Figure, Rectangle, Vec2, cell_under};
use super::names::{Bearer, Names, Roles};
use super::object::{Object, Objects};
use super::tiles::{Patch, patches};
use super::tileset::{TilesetFiles, Tilesets, unflipped};
use crate::diagnostic::clip;
use crate::formats::allowance::Allowance;
use crate::formats::board::ImportedBoard;
use crate::formats::fault::Fault;
use crate::formats::request::{File, Request};

/// For each stretch of equal tiles.
const RUN_STEPS: u64 = 30;

/// Something on the map, with the element that it comes from.
struct Item<'a> {
    element: &'a Element<'a>,
    roles: Roles,
    content: Content<'a>,
}

enum Content<'a> {
    Tiles(Vec<Patch<'a>>),
    Object(Object),
}

struct Grid {
    size: [u32; 2],
    cell_size: Vec2,
    infinite: bool,
}

pub fn read(file: File, request: &mut Request) -> Result<ImportedBoard, Fault> {
    let document = Document::map(file, request.allowance)?;
    let map = document.parse(request.allowance)?;
    let grid = Grid::of(&map)?;
    let mut tileset_files = TilesetFiles::default();
    let tilesets = Tilesets::of(&map, &mut tileset_files, request)?;
    let objects = Objects::new(&tilesets, tileset_files, grid.cell_size);
    let mut walk = Walk { grid: &grid, objects, names: Names::new(request.legends), items: Vec::new() };
    walk.layers(&map, &Roles::default(), [0.0; 2], request)?;
    let Walk { mut names, items, .. } = walk;

    let mut drawing = Drawing::new(grid.reach(&items)).map_err(|fault| fault.at(map.spot()))?;
    for (done, item) in items.iter().enumerate() {
        match &item.content {
            Content::Object(object) => drawing.add_object(object, &item.roles, item.element, request.allowance)?,
            Content::Tiles(patches) => {
                draw_tiles(item, patches, &tilesets, &mut names, &mut drawing, request.allowance)?;
                request.host.progress(done as u64 + 1, items.len() as u64);
            }
        }
    }
    drawing.finish(names.finish()?, request.allowance)
}

impl Grid {
    fn of(map: &Element) -> Result<Self, Fault> {
        let unsupported = match map.get("orientation") {
            Some("orthogonal") => None,
            Some("staggered") => Some("a staggered isometric".into()),
            Some(other @ ("isometric" | "oblique")) => Some(format!("an {other}")),
            Some(other) => Some(format!("a {}", clip(other))),
            None => return Err(Fault::new("it is not a Tiled map: it names no orientation").at(map.spot())),
        };
        if let Some(kind) = unsupported {
            return Err(Fault::new(format!("it is {kind} map, and only orthogonal maps are read")).at(map.spot()));
        }
        let cell_size = map.pair("tilewidth", "tileheight")?;
        if cell_size.iter().any(|&side| side < 1.0) {
            return Err(map.damaged("a map needs a `tilewidth` and a `tileheight` of 1 or more"));
        }
        let infinite = matches!(map.get("infinite"), Some("1" | "true"));
        Ok(Self { size: [map.needed("width")?, map.needed("height")?], cell_size, infinite })
    }

    /// An infinite map's own size means nothing: it reaches as far as its chunks and objects do.
    fn reach(&self, items: &[Item]) -> Rectangle {
        let stated = rectangle([0; 2], self.size);
        if !self.infinite {
            return stated;
        }
        let of_item = |item: &Item| match &item.content {
            Content::Tiles(patches) => {
                let stored = patches.iter().map(|patch| rectangle(patch.corner, patch.size));
                stored.filter(|cells| !cells.is_empty()).reduce(Rectangle::enclosing)
            }
            Content::Object(object) => {
                Some(object.figures.iter().map(Figure::bounds).fold(cell_under(object.centre), Rectangle::enclosing))
            }
        };
        items.iter().filter_map(of_item).reduce(Rectangle::enclosing).unwrap_or(stated)
    }

    /// The nearest whole number of cells; half a cell is none.
    fn cells_in(&self, offset: Vec2) -> [i64; 2] {
        [0, 1]
            .map(|axis| offset[axis] / self.cell_size[axis])
            .map(|cells| (cells.abs() - 0.5).ceil().copysign(cells) as i64)
    }
}

fn rectangle([x, y]: [i64; 2], [width, height]: [u32; 2]) -> Rectangle {
    Rectangle { x: x..x + i64::from(width), y: y..y + i64::from(height) }
}

struct Walk<'a, 'b> {
    grid: &'b Grid,
    objects: Objects<'b>,
    names: Names<'b>,
    items: Vec<Item<'a>>,
}

impl<'a> Walk<'a, '_> {
    fn layers(&mut self, group: &'a Element, outer: &Roles, offset: Vec2, request: &mut Request) -> Result<(), Fault> {
        for layer in group.children.iter().filter(|child| matches!(child.name, "layer" | "objectgroup" | "group")) {
            let roles = self.names.roles(outer, Bearer::Class, layer.get("class"), request.allowance)?;
            let roles = self.names.roles(&roles, Bearer::Layer, layer.get("name"), request.allowance)?;
            let [x, y] = layer.pair("offsetx", "offsety")?;
            let offset = [offset[0] + x, offset[1] + y];
            match layer.name {
                "group" => self.layers(layer, &roles, offset, request)?,
                "layer" => self.tile_layer(layer, roles, offset)?,
                _ => layer.all("object").try_for_each(|object| self.object(object, &roles, offset, request))?,
            }
        }
        Ok(())
    }

    fn tile_layer(&mut self, layer: &'a Element, roles: Roles, offset: Vec2) -> Result<(), Fault> {
        let mut patches = patches(layer, self.grid.size, self.grid.infinite)?;
        let [x, y] = self.grid.cells_in(offset);
        for patch in &mut patches {
            patch.corner = [patch.corner[0] + x, patch.corner[1] + y];
        }
        self.items.push(Item { element: layer, roles, content: Content::Tiles(patches) });
        Ok(())
    }

    fn object(
        &mut self,
        element: &'a Element,
        outer: &Roles,
        offset: Vec2,
        request: &mut Request,
    ) -> Result<(), Fault> {
        let object = self.objects.read(element, offset, request)?;
        let roles = self.names.roles(outer, Bearer::Class, object.class.as_deref(), request.allowance)?;
        let roles = self.names.roles(&roles, Bearer::Object, object.name.as_deref(), request.allowance)?;
        self.items.push(Item { element, roles, content: Content::Object(object) });
        Ok(())
    }
}

fn draw_tiles(
    layer: &Item,
    patches: &[Patch],
    tilesets: &Tilesets,
    names: &mut Names,
    drawing: &mut Drawing,
    allowance: &Allowance,
) -> Result<(), Fault> {
    let mut roles_of_tile = HashMap::new();
    for patch in patches {
        let numbers = patch.numbers(allowance)?;
        allowance.work(2 * numbers.len() as u64)?;
        for (y, row) in (patch.corner[1]..).zip(numbers.chunks(patch.size[0].max(1) as usize)) {
            let mut x = patch.corner[0];
            for run in row.chunk_by(u32::eq) {
                let cells = rectangle([x, y], [run.len() as u32, 1]);
                x = cells.x.end;
                allowance.work(RUN_STEPS)?;
                let Some(number) = unflipped(run[0]) else { continue };
                let roles =
                    match tilesets.tile(number).class.as_deref().map(|class| (class, roles_of_tile.entry(number))) {
                        None => &layer.roles,
                        Some((_, Entry::Occupied(entry))) => entry.into_mut(),
                        Some((class, Entry::Vacant(entry))) => {
                            entry.insert(names.roles(&layer.roles, Bearer::Class, Some(class), allowance)?)
                        }
                    };
                if !roles.is_empty() {
                    drawing.add_tiles(&cells, roles, layer.element, allowance)?;
                }
            }
        }
    }
    Ok(())
}
