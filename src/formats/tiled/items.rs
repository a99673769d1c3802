//! The tile layers and objects of a map, and the grid that they lie on.

use super::document::PLAIN_GRID_HELP;
use super::element::Element;
use super::object::Object;
use super::projection::Projection;
use super::tiles::Patch;
use crate::formats::level::figure::{Figure, Rectangle, Vec2, cell_under};
use crate::formats::level::legends::Matches;
use crate::lang::diagnostic::clip;
use crate::lang::import::{Fault, Properties};

/// Something on the map, with the element that it comes from and the legends that match its names.
pub struct Item<'a> {
    pub element: &'a Element<'a>,
    pub named: Matches,
    pub content: Content<'a>,
}

pub enum Content<'a> {
    /// With the properties of their layers.
    Tiles(Vec<Patch<'a>>, Properties),
    Object(Object),
}

pub struct Grid {
    pub size: [u32; 2],
    pub projection: Projection,
    pub infinite: bool,
}

impl Grid {
    pub fn of(map: &Element) -> Result<Self, Fault> {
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
    pub fn reach(&self, items: &[Item]) -> Rectangle {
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
    pub fn cells_in(&self, offset: Vec2) -> [i64; 2] {
        self.projection
            .cells(offset)
            .map(|cells| (cells.abs() - 0.5).ceil().copysign(cells) as i64)
    }
}
