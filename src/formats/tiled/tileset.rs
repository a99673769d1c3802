//! What a tile's number says: its class, and how an object that shows it is laid out.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::document::Document;
use super::element::Element;
use crate::formats::fault::Fault;
use crate::formats::request::Request;

/// The top four bits of a tile's number flip and turn its image.
const FLIP_FLAGS: u32 = 0xF000_0000;
/// The tileset of automapping rules is built into Tiled, under such a path.
const BUILT_IN: [&str; 2] = [":/", "qrc:"];

/// Gives nothing for an empty cell.
pub fn unflipped(number: u32) -> Option<u32> {
    Some(number & !FLIP_FLAGS).filter(|&number| number != 0)
}

#[derive(Clone)]
pub struct Tile {
    pub class: Option<Rc<str>>,
    pub size: [f64; 2],
    /// Where an object's position lies in it, as fractions of its size from the top left.
    pub anchor: [f64; 2],
    /// How many pixels from its place it is drawn.
    pub offset: [f64; 2],
}

const PLAIN: Tile = Tile { class: None, size: [0.0; 2], anchor: [0.0, 1.0], offset: [0.0; 2] };

struct Tileset {
    usual: Tile,
    described: HashMap<u32, Tile>,
}

impl Tileset {
    fn read(element: &Element) -> Result<Self, Fault> {
        let usual = Tile {
            class: None,
            size: element.pair("tilewidth", "tileheight")?,
            anchor: element.get("objectalignment").filter(|&name| name != "unspecified").map_or(PLAIN.anchor, anchor),
            offset: element.child("tileoffset").map_or(Ok(PLAIN.offset), |offset| offset.pair("x", "y"))?,
        };
        let mut described = HashMap::new();
        for tile in element.all("tile") {
            let image = match tile.child("image") {
                Some(image) => image.pair("width", "height")?,
                None => tile.pair("imagewidth", "imageheight")?,
            };
            let sizes = [tile.pair("width", "height")?, image];
            let size = sizes.into_iter().find(|&size| size != [0.0; 2]).unwrap_or(usual.size);
            described.insert(tile.needed("id")?, Tile { class: tile.class().map(Rc::from), size, ..usual });
        }
        Ok(Self { usual, described })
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

/// The tilesets that have been read from files of their own, by the folder that each is named from and its path.
#[derive(Default)]
pub struct TilesetFiles(HashMap<(Box<str>, Box<str>), Rc<Tileset>>);

impl TilesetFiles {
    fn get(&mut self, user: &Element, path: &str, request: &mut Request) -> Result<Rc<Tileset>, Fault> {
        let folder = user.file_name().trim_end_matches(|c| !std::path::is_separator(c));
        let key = (folder.into(), path.into());
        if let Some(tileset) = self.0.get(&key) {
            return Ok(Rc::clone(tileset));
        }
        let document = Document::named_by(user, path, "tileset", request)?;
        let tileset = Rc::new(Tileset::read(&document.parse(request.allowance)?)?);
        self.0.insert(key, Rc::clone(&tileset));
        Ok(tileset)
    }
}

/// The tilesets of one map or template, by the number of their first tile.
pub struct Tilesets(BTreeMap<u32, Rc<Tileset>>);

impl Tilesets {
    pub fn of(root: &Element, files: &mut TilesetFiles, request: &mut Request) -> Result<Self, Fault> {
        let mut tilesets = BTreeMap::new();
        for element in root.all("tileset") {
            let path = element.get("source").filter(|path| !BUILT_IN.iter().any(|start| path.starts_with(start)));
            let tileset = match path {
                Some(path) => files.get(element, path, request)?,
                None => Rc::new(Tileset::read(element)?),
            };
            tilesets.insert(element.whole("firstgid")?.unwrap_or(1), tileset);
        }
        Ok(Self(tilesets))
    }

    pub fn tile(&self, number: u32) -> &Tile {
        let Some((first, tileset)) = self.0.range(..=number).next_back() else { return const { &PLAIN } };
        tileset.described.get(&(number - first)).unwrap_or(&tileset.usual)
    }
}
