//! Gathers a map's walls, zones and pieces, and leaves out what lies off it.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::rc::Rc;

use super::figure::{Figure, Rectangle, Vec2, cell_under};
use super::legends::{Legends, Roles};
use crate::engine::grid::MAX_SIDE;
use crate::engine::grid::{Area, Bits, Cell, Cells};
use crate::lang::diagnostic::{grouped, plural};
use crate::lang::import::{
    Allowance, Fault, ImportedBoard, Location, Marking, ObjectProperties, Piece, Pieces, Request,
};

/// On a larger map a marking is kept as boxes, since such a map is mostly empty.
const LARGEST_BITMAP: u64 = 1 << 23;
const RECTANGLE_STEPS: u64 = 30;

enum Gathered {
    Bitmap(Bits),
    Boxes(Vec<Area>),
}

/// A tile of a layer, or an object, as messages and `its` see it.
pub struct Origin<'a> {
    pub location: &'a Location,
    /// Gives a phrase such as "the object `Pillar`".
    pub describe: &'a dyn Fn() -> String,
    pub properties: &'a Rc<ObjectProperties>,
}

/// Layers or objects that share one warning.
#[derive(Default)]
pub struct Tally {
    first: Option<Location>,
    last_start: Option<usize>,
    count: u64,
}

impl Tally {
    pub fn add(&mut self, location: &Location) {
        if self.last_start.replace(location.range.start) != Some(location.range.start) {
            self.first.get_or_insert_with(|| location.clone());
            self.count += 1;
        }
    }

    pub fn warning(self, message: &str) -> Option<Fault> {
        let others = if self.count > 1 {
            format!(" (likewise {})", plural(self.count - 1, "other"))
        } else {
            "".into()
        };
        Some(Fault::new(format!("{message}{others}")).at(self.first?))
    }
}

pub struct Drawing {
    map: Rectangle,
    size: Cell,
    markings: BTreeMap<Marking, Gathered>,
    pieces: Vec<Pieces>,
    off_map: Tally,
    too_small: Tally,
    /// The cell whose wall is to be traced, and what has made it.
    traced: Option<Cell>,
    wall_maker: Option<(String, Location)>,
}

impl Drawing {
    pub fn new(map: Rectangle, request: &Request) -> Result<Self, Fault> {
        let [columns, rows] = [&map.x, &map.y].map(|side| side.end.abs_diff(side.start));
        if map.is_empty() {
            return Err(Fault::new("it has no cells: its width or its height is 0"));
        } else if columns.max(rows) > MAX_SIDE.into() {
            return Err(Fault::new(format!(
                "it is too large: a board has at most {} cells a side",
                grouped(MAX_SIDE.into())
            )));
        }
        let (size, off_map, too_small) = (
            [1, rows as u32, columns as u32],
            Tally::default(),
            Tally::default(),
        );
        Ok(Self {
            map,
            size,
            markings: BTreeMap::new(),
            pieces: Vec::new(),
            off_map,
            too_small,
            traced: request.traced_wall,
            wall_maker: None,
        })
    }

    /// Draws something that takes whole cells. A piece stands on each of them.
    pub fn add_cells(
        &mut self,
        cells: &Rectangle,
        roles: &Roles,
        from: &Origin,
        allowance: &Allowance,
    ) -> Result<(), Fault> {
        self.fill(cells, &roles.markings, from, allowance)?;
        roles
            .piece
            .map_or(Ok(()), |legend| self.place(cells, legend, from, allowance))
    }

    /// Draws an object, which takes the cells that any of its figures does. It is one piece, under its centre.
    pub fn add_object(
        &mut self,
        (centre, figures): (Vec2, &[Figure]),
        roles: &Roles,
        from: &Origin,
        allowance: &Allowance,
    ) -> Result<(), Fault> {
        if let Some(legend) = roles.piece {
            self.place(&cell_under(centre), legend, from, allowance)?;
            self.pieces
                .last_mut()
                .filter(|last| is_from(last, from))
                .into_iter()
                .for_each(|last| {
                    last.centre = Some([
                        centre[0] - self.map.x.start as f64,
                        centre[1] - self.map.y.start as f64,
                    ])
                });
        }
        if roles.markings.is_empty() {
            return Ok(());
        }
        let (map_rows, mut takes_cells) = (self.map.y.clone(), false);
        for figure in figures {
            figure.cells(&map_rows, allowance, &mut |cells, allowance| {
                takes_cells |= !cells.is_empty();
                self.fill(&cells, &roles.markings, from, allowance)
            })?;
        }
        if !takes_cells {
            self.too_small.add(from.location);
        }
        Ok(())
    }

    /// The lowest and highest cell of the part that is on the map.
    fn clip(&mut self, cells: &Rectangle, from: &Origin) -> Option<[Cell; 2]> {
        let on_map = cells.within(&self.map);
        if !cells.is_empty() && on_map != *cells {
            self.off_map.add(from.location);
        }
        let cell = |x: i64, y: i64| {
            [
                0,
                (y - self.map.y.start) as u32,
                (x - self.map.x.start) as u32,
            ]
        };
        (!on_map.is_empty()).then(|| {
            [
                cell(on_map.x.start, on_map.y.start),
                cell(on_map.x.end - 1, on_map.y.end - 1),
            ]
        })
    }

    fn fill(
        &mut self,
        cells: &Rectangle,
        markings: &[Marking],
        from: &Origin,
        allowance: &Allowance,
    ) -> Result<(), Fault> {
        allowance.work(RECTANGLE_STEPS * (1 + markings.len() as u64))?;
        let Some([low, high]) = self.clip(cells, from) else {
            return Ok(());
        };
        if self
            .traced
            .is_some_and(|cell| Area::between(low, high).contains(cell))
            && markings.contains(&Marking::Walls)
        {
            self.wall_maker = Some(((from.describe)(), from.location.clone()));
        }
        for &marking in markings {
            let gathered = match self.markings.entry(marking) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) if Area::sized(self.size).words() <= LARGEST_BITMAP / 8 => {
                    entry.insert(Gathered::Bitmap(allowance.bitmap(self.size)?))
                }
                Entry::Vacant(entry) => entry.insert(Gathered::Boxes(Vec::new())),
            };
            match gathered {
                Gathered::Bitmap(bitmap) => {
                    allowance.work(
                        u64::from(high[1] - low[1] + 1) * u64::from((high[2] - low[2]) / 32 + 4),
                    )?;
                    bitmap.fill(Area::between(low, high));
                }
                Gathered::Boxes(boxes) => {
                    allowance.allocate(2 * size_of::<[Cell; 2]>() as u64)?;
                    boxes.push(Area::between(low, high));
                }
            }
        }
        Ok(())
    }

    fn place(
        &mut self,
        cells: &Rectangle,
        legend: usize,
        from: &Origin,
        allowance: &Allowance,
    ) -> Result<(), Fault> {
        let Some([low, high]) = self.clip(cells, from) else {
            return Ok(());
        };
        let (area, piece) = (Area::between(low, high), Piece::Legend(legend));
        allowance.allocate(area.volume().saturating_mul(2 * size_of::<Cell>() as u64))?;
        match self
            .pieces
            .last_mut()
            .filter(|last| last.piece == piece && is_from(last, from))
        {
            Some(last) => last.cells.extend(area.cells()),
            None => {
                allowance.allocate(2 * size_of::<Pieces>() as u64)?;
                let (location, properties) = (
                    Some(from.location.clone()),
                    Some(Rc::clone(from.properties)),
                );
                self.pieces.push(Pieces {
                    location,
                    properties,
                    ..Pieces::new(piece, area.cells().collect())
                });
            }
        }
        Ok(())
    }

    pub fn finish(self, legends: &Legends, allowance: &Allowance) -> Result<ImportedBoard, Fault> {
        let mut warnings = Vec::new();
        warnings.extend(
            self.off_map
                .warning("this reaches off the map, and what lies there is left out"),
        );
        let too_small = self
            .too_small
            .warning("this object holds the centre of no cell, so it takes none");
        warnings.extend(
            too_small.map(|warning| warning.help("draw it larger, or as a polyline or a point")),
        );
        let cells = |gathered| match gathered {
            Gathered::Bitmap(bitmap) => Ok(Cells::Bits(bitmap)),
            Gathered::Boxes(boxes) => Cells::union(boxes, allowance.budget),
        };
        Ok(ImportedBoard {
            can_trace_walls: true,
            lowest: [0, self.map.y.start, self.map.x.start],
            size: self.size,
            markings: self
                .markings
                .into_iter()
                .map(|(marking, gathered)| Ok((marking, cells(gathered)?)))
                .collect::<Result<_, Fault>>()?,
            pieces: self.pieces,
            warnings,
            idle: legends.finish()?,
            wall_maker: self.wall_maker,
            ..ImportedBoard::default()
        })
    }
}

fn is_from(pieces: &Pieces, origin: &Origin) -> bool {
    pieces
        .properties
        .as_ref()
        .is_some_and(|own| Rc::ptr_eq(own, origin.properties))
        && pieces
            .location
            .as_ref()
            .is_some_and(|location| location.range == origin.location.range)
}
