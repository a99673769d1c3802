//! Walks a map's layers, finds how far the map reaches, and draws it.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::classes::Classes;
use super::document::{Document, PLAIN_GRID_HELP};
use super::element::Element;
use super::object::{Object, Objects};
use super::projection::Projection;
use super::tiles::{Patch, patches};
use super::tileset::{TilesetFiles, Tilesets, unflipped};
use crate::formats::level::drawing::{Drawing, Origin, Tally};
use crate::formats::level::figure::{Figure, Rectangle, Vec2, cell_under};
use crate::formats::level::legends::{Legends, Matches, Roles};
use crate::lang::diagnostic::clip;
use crate::lang::import::{
    Allowance, Bearer, Fault, File, ImportedBoard, ObjectProperties, Properties, PropertyValue,
    Request, Thing,
};

/// For each stretch of equal tiles.
const RUN_STEPS: u64 = 30;
const POINTER_STEPS: u64 = 100;
/// What is kept for each distinct tile of a layer.
const TILE_BYTES: u64 = 256;

/// Something on the map, with the element that it comes from and the legends that match its names.
struct Item<'a> {
    element: &'a Element<'a>,
    named: Matches,
    content: Content<'a>,
}

enum Content<'a> {
    /// With the properties of their layers.
    Tiles(Vec<Patch<'a>>, Properties),
    Object(Object),
}

struct Grid {
    size: [u32; 2],
    projection: Projection,
    infinite: bool,
}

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

/// By an object's ID, the names of the properties that point at it.
type Targets<'a> = HashMap<&'a str, Vec<&'a str>>;

/// Follows the properties with these names, and warns of those that point at no object.
fn targets<'a>(
    items: &'a [Item],
    names: &[&'a str],
    allowance: &Allowance,
) -> Result<(Targets<'a>, Vec<Fault>), Fault> {
    let objects = || {
        items.iter().filter_map(|item| {
            if let Content::Object(object) = &item.content {
                Some((item.element, object))
            } else {
                None
            }
        })
    };
    let ids: HashSet<&str> = objects()
        .filter(|_| !names.is_empty())
        .filter_map(|(element, _)| element.get("id"))
        .collect();
    let (mut targets, mut warnings) = (Targets::new(), Vec::new());
    for &name in names {
        let mut broken = Tally::default();
        for (element, object) in objects() {
            let values = object
                .properties
                .properties
                .get(name)
                .map_or(&[][..], PropertyValue::items);
            allowance.work(POINTER_STEPS * (1 + values.len() as u64))?;
            for value in values.iter().filter(|value| value.is_set()) {
                match value {
                    PropertyValue::Pointer(id) if ids.contains(&**id) => {
                        let pointers = targets.entry(id).or_default();
                        pointers.extend((pointers.last() != Some(&name)).then_some(name));
                    }
                    PropertyValue::Pointer(_) => broken.add(&element.location()),
                    PropertyValue::Plain(_)
                    | PropertyValue::PointerElsewhere(_)
                    | PropertyValue::Square(_)
                    | PropertyValue::List(_)
                    | PropertyValue::Record => {}
                }
            }
        }
        let warning = broken.warning(&format!(
            "this object's `{}` points at an object that has been deleted",
            clip(name)
        ));
        warnings
            .extend(warning.map(|warning| warning.help("point it at another object, or clear it")));
    }
    Ok((targets, warnings))
}

impl Grid {
    fn of(map: &Element) -> Result<Self, Fault> {
        let unsupported = match map.get("orientation") {
            Some("orthogonal" | "isometric") => None,
            Some("staggered") => Some("a staggered isometric".into()),
            Some("oblique") => Some("an oblique".into()),
            Some(other) => Some(format!("a {}", clip(other))),
            None => {
                let fault = Fault::new("it is not a Tiled map: it names no orientation");
                return Err(fault.help(PLAIN_GRID_HELP).at(map.location()));
            }
        };
        if let Some(kind) = unsupported {
            return Err(Fault::new(format!(
                "it is {kind} map, and only orthogonal and isometric maps are read"
            ))
            .at(map.location()));
        }
        let cell_size = map.pair("tilewidth", "tileheight")?;
        if cell_size.iter().any(|&side| side < 1.0) {
            return Err(map.damaged("a map needs a `tilewidth` and a `tileheight` of 1 or more"));
        }
        let projection = Projection {
            cell_size,
            is_isometric: map.get("orientation") == Some("isometric"),
        };
        let infinite = matches!(map.get("infinite"), Some("1" | "true"));
        Ok(Self {
            size: [map.needed("width")?, map.needed("height")?],
            projection,
            infinite,
        })
    }

    /// An infinite map's own size means nothing: it reaches as far as its chunks and objects do.
    fn reach(&self, items: &[Item]) -> Rectangle {
        let stated = Rectangle::new([0; 2], self.size);
        if !self.infinite {
            return stated;
        }
        let of_item = |item: &Item| match &item.content {
            Content::Tiles(patches, _) => {
                let stored = patches
                    .iter()
                    .map(|patch| Rectangle::new(patch.corner, patch.size));
                stored
                    .filter(|cells| !cells.is_empty())
                    .reduce(Rectangle::enclosing)
            }
            Content::Object(object) => Some(
                object
                    .figures
                    .iter()
                    .map(Figure::bounds)
                    .fold(cell_under(object.centre), Rectangle::enclosing),
            ),
        };
        items
            .iter()
            .filter_map(of_item)
            .reduce(Rectangle::enclosing)
            .unwrap_or(stated)
    }

    /// The nearest whole number of cells; half a cell is none.
    fn cells_in(&self, offset: Vec2) -> [i64; 2] {
        self.projection
            .cells(offset)
            .map(|cells| (cells.abs() - 0.5).ceil().copysign(cells) as i64)
    }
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

/// Finds the roles of each item, and draws it.
struct Painter<'a> {
    grid: &'a Grid,
    tilesets: &'a Tilesets,
    legends: Legends<'a>,
    drawing: Drawing,
    classes: Classes,
    allowance: &'a Allowance<'a>,
}

impl Painter<'_> {
    fn object(&mut self, item: &Item, object: &Object, target_of: &[&str]) -> Result<(), Fault> {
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

    fn tiles(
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
