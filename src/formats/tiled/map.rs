//! Walks a map's layers, and has what it finds drawn.

use super::classes::Classes;
use super::document::Document;
use super::element::Element;
use super::items::{Content, Grid, Item};
use super::object::Objects;
use super::painter::Painter;
use super::targets::targets;
use super::tiles::patches;
use super::tileset::{TilesetFiles, Tilesets};
use crate::formats::level::drawing::Drawing;
use crate::formats::level::figure::Vec2;
use crate::formats::level::legends::{Legends, Matches};
use crate::lang::import::{Bearer, Fault, File, ImportedBoard, Properties, Request};

pub fn read(file: File, request: &mut Request) -> Result<ImportedBoard, Fault> {
    let allowance = request.allowance;
    let document = Document::map(file, allowance)?;
    let map = document.parse(allowance)?;
    let grid = Grid::of(&map)?;
    let mut tileset_files = TilesetFiles::default();
    let tilesets = Tilesets::of(&map, &mut tileset_files, request)?;
    let objects = Objects::new(&tilesets, tileset_files, grid.projection);
    let mut walk = Walk {
        grid: &grid,
        objects,
        classes: Classes::of_map(map.file_name()),
        legends: Legends::new(request.legends, grid.projection.cell_size[1]),
        items: Vec::new(),
    };
    walk.legends
        .number_tiles_by(tilesets.names(), "tileset", allowance)
        .map_err(|fault| fault.at(map.location()))?;
    walk.layers(&map, &Surroundings::default(), request)?;
    let Walk {
        legends,
        items,
        classes,
        ..
    } = walk;

    let (targets, broken_pointers) = targets(&items, &legends.pointer_names(), allowance)?;
    let drawing =
        Drawing::new(grid.reach(&items), request).map_err(|fault| fault.at(map.location()))?;
    let mut painter = Painter {
        grid: &grid,
        tilesets: &tilesets,
        legends,
        drawing,
        classes,
        allowance,
    };
    for (done, item) in items.iter().enumerate() {
        match &item.content {
            Content::Object(object) => {
                let target_of = item.element.get("id").and_then(|id| targets.get(id));
                painter.object(item, object, target_of.map_or(&[], Vec::as_slice))?;
            }
            Content::Tiles(patches, properties) => {
                painter.tiles(item, patches, properties, request)?;
                request.progress(done as u64 + 1, items.len() as u64);
            }
        }
    }
    request.inventory = Some(painter.legends.inventory.clone());
    let mut board = painter.drawing.finish(&painter.legends, allowance)?;
    board.warnings.extend(broken_pointers);
    Ok(board)
}

/// What the groups and the layer round a thing hand down to it.
#[derive(Default)]
struct Surroundings {
    named: Matches,
    properties: Properties,
    offset: Vec2,
}

struct Walk<'a, 'b> {
    grid: &'b Grid,
    objects: Objects<'b>,
    classes: Classes,
    legends: Legends<'b>,
    items: Vec<Item<'a>>,
}

impl<'a> Walk<'a, '_> {
    fn layers(
        &mut self,
        group: &'a Element,
        outer: &Surroundings,
        request: &mut Request,
    ) -> Result<(), Fault> {
        for layer in group
            .children
            .iter()
            .filter(|child| matches!(child.name, "layer" | "objectgroup" | "group"))
        {
            self.legends.locate(&layer.location());
            let named = self.legends.named(
                &outer.named,
                Bearer::Class,
                layer.get("class"),
                request.allowance,
            )?;
            let named =
                self.legends
                    .named(&named, Bearer::Layer, layer.get("name"), request.allowance)?;
            let [x, y] = layer.pair("offsetx", "offsety")?;
            let defaults = self
                .classes
                .defaults(layer.get("class"), "layer", request)?;
            let inner = Surroundings {
                named,
                properties: layer.properties().over(&defaults).over(&outer.properties),
                offset: [outer.offset[0] + x, outer.offset[1] + y],
            };
            match layer.name {
                "group" => self.layers(layer, &inner, request)?,
                "layer" => self.tile_layer(layer, inner)?,
                _ => layer
                    .all("object")
                    .try_for_each(|object| self.object(object, &inner, request))?,
            }
        }
        Ok(())
    }

    fn tile_layer(&mut self, layer: &'a Element, own: Surroundings) -> Result<(), Fault> {
        let mut patches = patches(layer, self.grid.size, self.grid.infinite)?;
        let [x, y] = self.grid.cells_in(own.offset);
        for patch in &mut patches {
            patch.corner = [patch.corner[0] + x, patch.corner[1] + y];
        }
        self.items.push(Item {
            element: layer,
            named: own.named,
            content: Content::Tiles(patches, own.properties),
        });
        Ok(())
    }

    fn object(
        &mut self,
        element: &'a Element,
        outer: &Surroundings,
        request: &mut Request,
    ) -> Result<(), Fault> {
        let object = self.objects.read(
            element,
            outer.offset,
            &outer.properties,
            &mut self.classes,
            request,
        )?;
        self.legends.locate(&element.location());
        let named = self.legends.named(
            &outer.named,
            Bearer::Class,
            object.class.as_deref(),
            request.allowance,
        )?;
        let named = self.legends.named(
            &named,
            Bearer::Object,
            object.name.as_deref(),
            request.allowance,
        )?;
        self.items.push(Item {
            element,
            named,
            content: Content::Object(object),
        });
        Ok(())
    }
}
