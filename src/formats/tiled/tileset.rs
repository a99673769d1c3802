//! What a tile's number says: its class, its properties, its collision shapes, and how an object
//! that shows it is laid out.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::collision::Collision;
use super::document::Document;
use super::element::Element;
use crate::formats::level::figure::Vec2;
use crate::lang::import::{Allowance, Fault, Matcher, Properties, Request};

/// The top four bits of a tile's number flip and turn its image.
const FLIP_FLAGS: u32 = 0xF000_0000;
const FLIPPED_ACROSS: u32 = 1 << 31;
const FLIPPED_DOWN: u32 = 1 << 30;
const FLIPPED_DIAGONALLY: u32 = 1 << 29;
/// The tileset of automapping rules is built into Tiled, under such a path.
const BUILT_IN: [&str; 2] = [":/", "qrc:"];

/// Gives nothing for an empty cell.
pub fn unflipped(number: u32) -> Option<u32> {
    Some(number & !FLIP_FLAGS).filter(|&number| number != 0)
}

#[derive(Clone, Default)]
pub struct Tile {
    /// The name of its tileset.
    pub tileset: Rc<str>,
    pub class: Option<Rc<str>>,
    pub properties: Properties,
    pub size: Vec2,
    /// Where an object's position lies in it, as fractions of its size from the top left, if the
    /// tileset says.
    pub anchor: Option<Vec2>,
    /// How many pixels from its place it is drawn.
    pub offset: Vec2,
    /// Whether a layer scales its image to the cell.
    is_scaled: bool,
    /// The tile's collision shapes, which are read only if a legend asks for them.
    collision: Option<Collision>,
}

impl Tile {
    /// Whether its shapes hold the centre of its image, as they must for an object.
    pub fn collides_as_object(&self, allowance: &Allowance) -> Result<Option<bool>, Fault> {
        self.collision
            .as_ref()
            .map(|shapes| shapes.holds(self.size.map(|side| side / 2.0), allowance))
            .transpose()
    }

    /// Whether its shapes hold the centre of its cell. `number` says how it is flipped.
    pub fn collides_in_layer(
        &self,
        number: u32,
        cell_size: Vec2,
        allowance: &Allowance,
    ) -> Result<Option<bool>, Fault> {
        let Some(shapes) = &self.collision else {
            return Ok(None);
        };
        let swapped = |[x, y]: Vec2| {
            if number & FLIPPED_DIAGONALLY == 0 {
                [x, y]
            } else {
                [y, x]
            }
        };
        let (size, [width, height]) = (swapped(self.size), cell_size);
        let unmoved = if self.is_scaled {
            size.map(|side| side / 2.0)
        } else {
            [width / 2.0, size[1] - height / 2.0]
        };
        // The offset is scaled with the image. The flips are undone from the last to the first.
        let along = |axis: usize, flag: u32| match unmoved[axis] - self.offset[axis] {
            at if number & flag == 0 => at,
            at => size[axis] - at,
        };
        shapes
            .holds(
                swapped([along(0, FLIPPED_ACROSS), along(1, FLIPPED_DOWN)]),
                allowance,
            )
            .map(Some)
    }
}

struct Tileset {
    usual: Rc<Tile>,
    described: HashMap<u32, Rc<Tile>>,
    /// No tile has this ID, or a higher one.
    end: i64,
}

impl Tileset {
    fn read(element: &Element, request: &Request) -> Result<Self, Fault> {
        let usual = Rc::new(Tile {
            tileset: element.get("name").unwrap_or_default().into(),
            size: element.pair("tilewidth", "tileheight")?,
            anchor: element
                .get("objectalignment")
                .filter(|&name| name != "unspecified")
                .map(anchor),
            offset: element
                .child("tileoffset")
                .map_or(Ok([0.0; 2]), |offset| offset.pair("x", "y"))?,
            is_scaled: element.get("tilerendersize") == Some("grid"),
            ..Tile::default()
        });
        let wants_shapes = request
            .legends
            .iter()
            .any(|legend| *legend.matcher == Matcher::Collision);
        let mut described = HashMap::new();
        for given in element.all("tile") {
            request.allowance.allocate(2 * size_of::<Tile>() as u64)?;
            let tile = Rc::make_mut(
                described
                    .entry(given.needed("id")?)
                    .or_insert_with(|| Rc::clone(&usual)),
            );
            let image = match given.child("image") {
                Some(image) => image.pair("width", "height")?,
                None => given.pair("imagewidth", "imageheight")?,
            };
            let sizes = [given.pair("width", "height")?, image];
            tile.size = sizes
                .into_iter()
                .find(|&size| size != [0.0; 2])
                .unwrap_or(tile.size);
            tile.class = given.class().map(Rc::from).or(tile.class.take());
            if given.child("properties").is_some() {
                tile.properties = given.properties();
            }
            if wants_shapes && let Some(group) = given.child("objectgroup") {
                tile.collision = Some(Collision::read(
                    group,
                    element,
                    tile.size,
                    request.allowance,
                )?);
            }
        }
        // A collection of images may have gaps among its IDs, and old files do not count their
        // tiles.
        let count = element
            .whole("tilecount")
            .ok()
            .flatten()
            .unwrap_or(i64::MAX);
        let end = described
            .keys()
            .map(|&id| i64::from(id) + 1)
            .fold(count, i64::max);
        Ok(Self {
            usual,
            described,
            end,
        })
    }
}

fn anchor(alignment: &str) -> [f64; 2] {
    let along = |low, high| match () {
        () if alignment.contains(low) => 0.0,
        () if alignment.contains(high) => 1.0,
        () => 0.5,
    };
    [along("left", "right"), along("top", "bottom")]
}

/// The tilesets that have been read from files of their own, by the folder that each is named from
/// and its path.
#[derive(Default)]
pub struct TilesetFiles(HashMap<(Box<str>, Box<str>), Rc<Tileset>>);

impl TilesetFiles {
    fn get(
        &mut self,
        user: &Element,
        path: &str,
        request: &mut Request,
    ) -> Result<Rc<Tileset>, Fault> {
        let folder = user
            .file_name()
            .trim_end_matches(|c| !std::path::is_separator(c));
        let key = (folder.into(), path.into());
        if let Some(tileset) = self.0.get(&key) {
            return Ok(Rc::clone(tileset));
        }
        let document = Document::named_by(user, path, "tileset", request)?;
        let tileset = Rc::new(Tileset::read(&document.parse(request.allowance)?, request)?);
        self.0.insert(key, Rc::clone(&tileset));
        Ok(tileset)
    }
}

/// The tilesets of one map or template, by the number of their first tile.
pub struct Tilesets {
    by_first: BTreeMap<u32, Rc<Tileset>>,
    /// Stands for a tile of no tileset.
    plain: Rc<Tile>,
}

impl Tilesets {
    pub fn of(
        root: &Element,
        files: &mut TilesetFiles,
        request: &mut Request,
    ) -> Result<Self, Fault> {
        let mut tilesets = BTreeMap::new();
        for element in root.all("tileset") {
            let path = element
                .get("source")
                .filter(|path| !BUILT_IN.iter().any(|start| path.starts_with(start)));
            let tileset = match path {
                Some(path) => files.get(element, path, request)?,
                None => Rc::new(Tileset::read(element, request)?),
            };
            tilesets.insert(element.whole("firstgid")?.unwrap_or(1), tileset);
        }
        Ok(Self {
            by_first: tilesets,
            plain: Rc::default(),
        })
    }

    /// The tile with this number in the file, and its ID in its tileset.
    pub fn tile(&self, number: u32) -> (&Rc<Tile>, u32) {
        let Some((first, tileset)) = self.by_first.range(..=number).next_back() else {
            return (&self.plain, number - 1);
        };
        (
            tileset
                .described
                .get(&(number - first))
                .unwrap_or(&tileset.usual),
            number - first,
        )
    }

    /// Each tileset's name, and the end of its IDs. The one that is built into Tiled has none, and
    /// is left out.
    pub fn names(&self) -> Vec<(String, i64)> {
        let names = self
            .by_first
            .values()
            .map(|tileset| (tileset.usual.tileset.to_string(), tileset.end));
        names.filter(|(name, _)| !name.is_empty()).collect()
    }
}
