//! An object, with what it takes from its template and its tile.

use std::collections::HashMap;
use std::rc::Rc;

use super::classes::Classes;
use super::document::Document;
use super::element::Element;
use super::projection::Projection;
use super::shape::{ObjectShape, Placement};
use super::tileset::{Tile, TilesetFiles, Tilesets, unflipped};
use crate::formats::level::figure::{Figure, Vec2};
use crate::lang::diagnostic::clip;
use crate::lang::import::{Fault, ObjectProperties, Properties, Request};

pub struct Object {
    pub name: Option<Rc<str>>,
    pub class: Option<Rc<str>>,
    /// The tile that it shows, with its ID.
    pub tile: Option<(Rc<Tile>, u32)>,
    pub properties: Rc<ObjectProperties>,
    pub centre: Vec2,
    /// The object takes every cell that any of these figures takes.
    pub figures: Vec<Figure>,
}

impl Object {
    pub fn describe(&self, element: &Element) -> String {
        let name = self
            .name
            .as_ref()
            .or(self.class.as_ref())
            .map(|name| format!(" `{}`", clip(name)));
        let id = element
            .get("id")
            .map(|id| format!(" with the ID {}", clip(id)));
        format!(
            "the object{}{}",
            name.unwrap_or_default(),
            id.unwrap_or_default()
        )
    }
}

/// What a template can hand down.
#[derive(Clone, Default)]
struct Traits {
    name: Option<Rc<str>>,
    class: Option<Rc<str>>,
    size: Vec2,
    degrees: f64,
    shape: ObjectShape,
    tile: Option<(Rc<Tile>, u32)>,
    properties: Properties,
}

impl Traits {
    fn overridden_by(
        self,
        object: &Element,
        tilesets: &Tilesets,
        request: &Request,
    ) -> Result<Self, Fault> {
        let number = object.whole("gid")?.and_then(unflipped);
        Ok(Self {
            name: object.get("name").map(Rc::from).or(self.name),
            class: object.class().map(Rc::from).or(self.class),
            size: [
                object.pixels("width")?.unwrap_or(self.size[0]),
                object.pixels("height")?.unwrap_or(self.size[1]),
            ],
            degrees: object.pixels("rotation")?.unwrap_or(self.degrees),
            shape: ObjectShape::of(object, request.allowance)?.unwrap_or(self.shape),
            tile: number
                .map(|number| tilesets.tile(number))
                .map(|(tile, id)| (Rc::clone(tile), id))
                .or(self.tile),
            properties: object.properties().over(&self.properties),
        })
    }

    fn figures(&self, placement: &Placement, projection: Projection) -> (Vec2, Vec<Figure>) {
        let Some((tile, _)) = &self.tile else {
            return placement.figures(&self.shape, self.size, [0.0; 2]);
        };
        // Older maps give a tile object no size.
        let size = [0, 1].map(|axis| {
            if self.size[axis] == 0.0 {
                tile.size[axis]
            } else {
                self.size[axis]
            }
        });
        if projection.is_isometric {
            // The picture stands upright, with the middle of its lower edge on the lowest corner of
            // its cell.
            let [left, top] = tile.anchor.unwrap_or([0.5, 1.0]);
            let centre = placement.beside([
                (0.5 - left) * size[0],
                (1.0 - top) * size[1] - projection.cell_size[1] / 2.0,
            ]);
            return (centre, vec![Figure::Point(centre)]);
        }
        let anchor = tile.anchor.unwrap_or([0.0, 1.0]);
        let scale = |axis: usize| {
            if tile.size[axis] >= 1.0 {
                size[axis] / tile.size[axis]
            } else {
                1.0
            }
        };
        placement.figures(
            &self.shape,
            size,
            [0, 1].map(|axis| tile.offset[axis] * scale(axis) - anchor[axis] * size[axis]),
        )
    }
}

/// Reads the objects of one map.
pub struct Objects<'a> {
    tilesets: &'a Tilesets,
    tileset_files: TilesetFiles,
    templates: HashMap<Box<str>, Traits>,
    projection: Projection,
}

impl<'a> Objects<'a> {
    pub fn new(
        tilesets: &'a Tilesets,
        tileset_files: TilesetFiles,
        projection: Projection,
    ) -> Self {
        Self {
            tilesets,
            tileset_files,
            templates: HashMap::new(),
            projection,
        }
    }

    /// `offset` and `outer` are the offset and the properties of its layers.
    pub fn read(
        &mut self,
        element: &Element,
        offset: Vec2,
        outer: &Properties,
        classes: &mut Classes,
        request: &mut Request,
    ) -> Result<Object, Fault> {
        let inherited = match element.get("template") {
            Some(path) => self.template(element, path, request)?,
            None => Traits::default(),
        };
        let traits = inherited.overridden_by(element, self.tilesets, request)?;
        if let ObjectShape::Polygon(points) | ObjectShape::Polyline(points) = &traits.shape {
            request.allowance.allocate(size_of_val(&**points) as u64)?;
        }
        request
            .allowance
            .allocate(4 * size_of::<Object>() as u64 + 8 * outer.depth())?;
        let placement = Placement::new(
            element.pair("x", "y")?,
            offset,
            traits.degrees,
            self.projection,
        );
        let (centre, figures) = traits.figures(&placement, self.projection);
        let Traits {
            name,
            mut class,
            degrees,
            tile,
            mut properties,
            ..
        } = traits;
        let has_own_class = class.is_some();
        if let Some((tile, _)) = &tile {
            class = class.or(tile.class.clone());
            properties = properties.over(&tile.properties);
        }
        // A class that an object takes from its tile need only be usable for tiles.
        let user = if has_own_class { "object" } else { "tile" };
        let defaults = classes.defaults(class.as_deref(), user, request)?;
        let properties = Rc::new(ObjectProperties {
            properties: properties.over(&defaults).over(outer),
            rotation: degrees,
        });
        Ok(Object {
            name,
            class,
            tile,
            properties,
            centre,
            figures,
        })
    }

    fn template(
        &mut self,
        user: &Element,
        path: &str,
        request: &mut Request,
    ) -> Result<Traits, Fault> {
        if let Some(traits) = self.templates.get(path) {
            return Ok(traits.clone());
        }
        let document = Document::named_by(user, path, "template", request)?;
        let root = document.parse(request.allowance)?;
        let tilesets = Tilesets::of(&root, &mut self.tileset_files, request)?;
        let object = root
            .child("object")
            .ok_or_else(|| root.damaged("this template has no object"))?;
        let traits = Traits::default().overridden_by(object, &tilesets, request)?;
        self.templates.insert(path.into(), traits.clone());
        Ok(traits)
    }
}
