//! An object, with what it takes from its template and its tile, as figures on the grid.

use std::collections::HashMap;
use std::rc::Rc;

use super::document::Document;
use super::element::{Element, pixels};
use super::figure::{Figure, Vec2, extent};
use super::tileset::{Tile, TilesetFiles, Tilesets, unflipped};
use crate::formats::fault::Fault;
use crate::formats::request::Request;

pub struct Object {
    pub name: Option<Rc<str>>,
    pub class: Option<Rc<str>>,
    pub centre: Vec2,
    /// It takes the cells that any of them does.
    pub figures: Vec<Figure>,
}

#[derive(Clone, Default)]
enum ObjectShape {
    #[default]
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Polygon(Rc<[Vec2]>),
    Polyline(Rc<[Vec2]>),
}

/// What a template can hand down.
#[derive(Clone, Default)]
struct Traits {
    name: Option<Rc<str>>,
    class: Option<Rc<str>>,
    size: Vec2,
    degrees: f64,
    outline: ObjectShape,
    tile: Option<Tile>,
}

impl Traits {
    fn overridden_by(self, object: &Element, tilesets: &Tilesets) -> Result<Self, Fault> {
        let number = object.whole("gid")?.and_then(unflipped);
        let outline = object.children.iter().find_map(|child| outline(child).transpose()).transpose()?;
        Ok(Self {
            name: object.get("name").map(Rc::from).or(self.name),
            class: object.class().map(Rc::from).or(self.class),
            size: [object.pixels("width")?.unwrap_or(self.size[0]), object.pixels("height")?.unwrap_or(self.size[1])],
            degrees: object.pixels("rotation")?.unwrap_or(self.degrees),
            outline: outline.unwrap_or(self.outline),
            tile: number.map(|number| tilesets.tile(number).clone()).or(self.tile),
        })
    }

    /// Its size, and how far its top left corner is from its position.
    fn frame(&self) -> (Vec2, Vec2) {
        let Some(tile) = &self.tile else { return (self.size, [0.0; 2]) };
        // Older maps give a tile object no size.
        let size = [0, 1].map(|axis| if self.size[axis] == 0.0 { tile.size[axis] } else { self.size[axis] });
        let scale = |axis: usize| if tile.size[axis] >= 1.0 { size[axis] / tile.size[axis] } else { 1.0 };
        (size, [0, 1].map(|axis| tile.offset[axis] * scale(axis) - tile.anchor[axis] * size[axis]))
    }
}

fn outline(element: &Element) -> Result<Option<ObjectShape>, Fault> {
    let point = |text: &str| {
        let point = text.split_once(',').and_then(|(x, y)| Some([pixels(x)?, pixels(y)?]));
        point.ok_or_else(|| element.bad_number("points", text))
    };
    let points = || {
        let points = element.get("points").unwrap_or_default().split_ascii_whitespace();
        points.map(point).collect::<Result<Rc<[Vec2]>, Fault>>()
    };
    Ok(Some(match element.name {
        "ellipse" => ObjectShape::Ellipse,
        "capsule" => ObjectShape::Capsule,
        "point" => ObjectShape::Point,
        "polygon" => ObjectShape::Polygon(points()?),
        "polyline" => ObjectShape::Polyline(points()?),
        _ => return Ok(None),
    }))
}

/// From an object's own pixels to the map's cells.
struct Placement {
    position: Vec2,
    sine_and_cosine: (f64, f64),
    cell_size: Vec2,
}

impl Placement {
    fn vector(&self, [x, y]: Vec2) -> Vec2 {
        let (sine, cosine) = self.sine_and_cosine;
        [(x * cosine - y * sine) / self.cell_size[0], (x * sine + y * cosine) / self.cell_size[1]]
    }

    fn point(&self, point: Vec2) -> Vec2 {
        let vector = self.vector(point);
        [0, 1].map(|axis| self.position[axis] / self.cell_size[axis] + vector[axis])
    }

    fn points(&self, points: &[Vec2]) -> Vec<Vec2> {
        points.iter().map(|&point| self.point(point)).collect()
    }

    fn rectangle(&self, [x, y]: Vec2, [wide, high]: Vec2) -> Figure {
        Figure::Polygon(self.points(&[
            [x - wide, y - high],
            [x + wide, y - high],
            [x + wide, y + high],
            [x - wide, y + high],
        ]))
    }

    fn ellipse(&self, centre: Vec2, [wide, high]: Vec2) -> Figure {
        Figure::Ellipse { centre: self.point(centre), axes: [self.vector([wide, 0.0]), self.vector([0.0, high])] }
    }

    fn object(&self, traits: Traits) -> Object {
        let (size, corner) = traits.frame();
        let half = size.map(|side| side.abs() / 2.0);
        let middle = match &traits.outline {
            ObjectShape::Polygon(points) | ObjectShape::Polyline(points) if !points.is_empty() => {
                let [low, high] = extent(points);
                [0, 1].map(|axis| low[axis].midpoint(high[axis]))
            }
            ObjectShape::Point => [0.0; 2],
            _ => [0, 1].map(|axis| corner[axis] + size[axis] / 2.0),
        };
        let [x, y] = middle;
        let figures = match &traits.outline {
            ObjectShape::Polygon(points) if points.len() > 2 => vec![Figure::Polygon(self.points(points))],
            ObjectShape::Polygon(points) | ObjectShape::Polyline(points) if points.len() > 1 => {
                vec![Figure::Line(self.points(points))]
            }
            ObjectShape::Polygon(_) | ObjectShape::Polyline(_) | ObjectShape::Point => {
                vec![Figure::Point(self.point(middle))]
            }
            // Before Tiled had points, an object without a size stood for one.
            _ if size == [0.0; 2] => vec![Figure::Point(self.point(middle))],
            ObjectShape::Rectangle => vec![self.rectangle(middle, half)],
            ObjectShape::Ellipse => vec![self.ellipse(middle, half)],
            ObjectShape::Capsule => {
                let radius = half[0].min(half[1]);
                let [along_x, along_y] = half.map(|side| side - radius);
                let straight = if along_x > 0.0 { [along_x, radius] } else { [radius, along_y] };
                let end = |sign: f64| self.ellipse([x + sign * along_x, y + sign * along_y], [radius; 2]);
                vec![self.rectangle(middle, straight), end(-1.0), end(1.0)]
            }
        };
        let class = traits.class.or(traits.tile.and_then(|tile| tile.class));
        Object { name: traits.name, class, centre: self.point(middle), figures }
    }
}

/// Reads the objects of one map.
pub struct Objects<'a> {
    tilesets: &'a Tilesets,
    tileset_files: TilesetFiles,
    templates: HashMap<Box<str>, Traits>,
    cell_size: Vec2,
}

impl<'a> Objects<'a> {
    pub fn new(tilesets: &'a Tilesets, tileset_files: TilesetFiles, cell_size: Vec2) -> Self {
        Self { tilesets, tileset_files, templates: HashMap::new(), cell_size }
    }

    pub fn read(&mut self, element: &Element, layer_offset: Vec2, request: &mut Request) -> Result<Object, Fault> {
        let inherited = match element.get("template") {
            Some(path) => self.template(element, path, request)?,
            None => Traits::default(),
        };
        let traits = Self::traits(inherited, element, self.tilesets, request)?;
        if let ObjectShape::Polygon(points) | ObjectShape::Polyline(points) = &traits.outline {
            request.allowance.allocate(size_of_val(&**points) as u64)?;
        }
        request.allowance.allocate(4 * size_of::<Object>() as u64)?;
        let [x, y] = element.pair("x", "y")?;
        let position = [x + layer_offset[0], y + layer_offset[1]];
        let sine_and_cosine = (traits.degrees % 360.0).to_radians().sin_cos();
        Ok(Placement { position, sine_and_cosine, cell_size: self.cell_size }.object(traits))
    }

    fn traits(
        inherited: Traits,
        object: &Element,
        tilesets: &Tilesets,
        request: &mut Request,
    ) -> Result<Traits, Fault> {
        // A point is written in four letters or more.
        let letters: usize = object.children.iter().filter_map(|child| child.get("points")).map(str::len).sum();
        request.allowance.allocate((letters / 4 * 3 * size_of::<Vec2>()) as u64)?;
        inherited.overridden_by(object, tilesets)
    }

    fn template(&mut self, user: &Element, path: &str, request: &mut Request) -> Result<Traits, Fault> {
        if let Some(traits) = self.templates.get(path) {
            return Ok(traits.clone());
        }
        let document = Document::named_by(user, path, "template", request)?;
        let root = document.parse(request.allowance)?;
        let tilesets = Tilesets::of(&root, &mut self.tileset_files, request)?;
        let object = root.child("object").ok_or_else(|| root.damaged("this template has no object"))?;
        let traits = Self::traits(Traits::default(), object, &tilesets, request)?;
        self.templates.insert(path.into(), traits.clone());
        Ok(traits)
    }
}
