//! Gathers a map's walls, zones and pieces, and leaves out what lies off it.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::element::Element;
use super::figure::{Rectangle, cell_under};
use super::names::Roles;
use super::object::Object;
use crate::diagnostic::{grouped, plural};
use crate::formats::allowance::Allowance;
use crate::formats::board::{ImportedBoard, Marking, Piece, Pieces};
use crate::formats::fault::{Fault, Spot};
use crate::grid::MAX_SIDE;
use crate::grid::{Area, Bits, Cell, Cells};

/// On a larger map a marking is kept as boxes, since such a map is mostly empty.
const LARGEST_BITMAP: u64 = 1 << 23;
const RECTANGLE_STEPS: u64 = 30;

enum Gathered {
    Bitmap(Bits),
    Boxes(Vec<Area>),
}

/// Layers or objects that share one warning.
#[derive(Default)]
struct Tally {
    first: Option<Spot>,
    last_start: Option<usize>,
    count: u64,
}

impl Tally {
    fn add(&mut self, element: &Element) {
        if self.last_start.replace(element.range.start) != Some(element.range.start) {
            self.first.get_or_insert_with(|| element.spot());
            self.count += 1;
        }
    }

    fn warning(self, message: &str) -> Option<Fault> {
        let others =
            if self.count > 1 { format!(" (likewise {})", plural(self.count - 1, "other")) } else { "".into() };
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
}

impl Drawing {
    pub fn new(map: Rectangle) -> Result<Self, Fault> {
        let [columns, rows] = [&map.x, &map.y].map(|side| side.end.abs_diff(side.start));
        if map.is_empty() {
            return Err(Fault::new("it has no cells: its width or its height is 0"));
        } else if columns.max(rows) > MAX_SIDE.into() {
            return Err(Fault::new(format!(
                "it is too large: a board has at most {} cells a side",
                grouped(MAX_SIDE.into())
            )));
        }
        let (size, off_map, too_small) = ([1, rows as u32, columns as u32], Tally::default(), Tally::default());
        Ok(Self { map, size, markings: BTreeMap::new(), pieces: Vec::new(), off_map, too_small })
    }

    pub fn add_tiles(
        &mut self,
        run: &Rectangle,
        roles: &Roles,
        layer: &Element,
        allowance: &Allowance,
    ) -> Result<(), Fault> {
        self.fill(run, &roles.markings, layer, allowance)?;
        roles.piece.map_or(Ok(()), |legend| self.place(run, legend, layer, allowance))
    }

    pub fn add_object(
        &mut self,
        object: &Object,
        roles: &Roles,
        element: &Element,
        allowance: &Allowance,
    ) -> Result<(), Fault> {
        if let Some(legend) = roles.piece {
            self.place(&cell_under(object.centre), legend, element, allowance)?;
        }
        if roles.markings.is_empty() {
            return Ok(());
        }
        let (map_rows, mut takes_cells) = (self.map.y.clone(), false);
        for figure in &object.figures {
            figure.cells(&map_rows, allowance, &mut |cells, allowance| {
                takes_cells |= !cells.is_empty();
                self.fill(&cells, &roles.markings, element, allowance)
            })?;
        }
        if !takes_cells {
            self.too_small.add(element);
        }
        Ok(())
    }

    /// The lowest and highest cell of the part that is on the map.
    fn clip(&mut self, cells: &Rectangle, element: &Element) -> Option<[Cell; 2]> {
        let on_map = cells.within(&self.map);
        if !cells.is_empty() && on_map != *cells {
            self.off_map.add(element);
        }
        let cell = |x: i64, y: i64| [0, (y - self.map.y.start) as u32, (x - self.map.x.start) as u32];
        (!on_map.is_empty()).then(|| [cell(on_map.x.start, on_map.y.start), cell(on_map.x.end - 1, on_map.y.end - 1)])
    }

    fn fill(
        &mut self,
        cells: &Rectangle,
        markings: &[Marking],
        from: &Element,
        allowance: &Allowance,
    ) -> Result<(), Fault> {
        allowance.work(RECTANGLE_STEPS * (1 + markings.len() as u64))?;
        let Some([low, high]) = self.clip(cells, from) else { return Ok(()) };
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
                    allowance.work(u64::from(high[1] - low[1] + 1) * u64::from((high[2] - low[2]) / 32 + 4))?;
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

    /// `run` lies in one row.
    fn place(&mut self, run: &Rectangle, legend: usize, from: &Element, allowance: &Allowance) -> Result<(), Fault> {
        let Some([low, high]) = self.clip(run, from) else { return Ok(()) };
        allowance.allocate(2 * size_of::<Cell>() as u64 * u64::from(high[2] - low[2] + 1))?;
        let cells = (low[2]..=high[2]).map(|column| [0, low[1], column]);
        let piece = Piece::Legend(legend);
        let is_from = |spot: &Spot| spot.range.start == from.range.start;
        match self.pieces.last_mut().filter(|last| last.piece == piece && last.spot.as_ref().is_some_and(is_from)) {
            Some(last) => last.cells.extend(cells),
            None => {
                allowance.allocate(2 * size_of::<Pieces>() as u64)?;
                self.pieces.push(Pieces { piece, cells: cells.collect(), spot: Some(from.spot()) });
            }
        }
        Ok(())
    }

    pub fn finish(self, mut warnings: Vec<Fault>, allowance: &Allowance) -> Result<ImportedBoard, Fault> {
        warnings.extend(self.off_map.warning("this reaches off the map, and what lies there is left out"));
        let too_small = self.too_small.warning("this object holds the centre of no cell, so it takes none");
        warnings.extend(too_small.map(|warning| warning.help("draw it larger, or as a polyline or a point")));
        let cells = |gathered| match gathered {
            Gathered::Bitmap(bitmap) => Ok(Cells::Bits(bitmap)),
            Gathered::Boxes(boxes) => Cells::union(boxes.into_iter(), allowance.budget),
        };
        Ok(ImportedBoard {
            lowest: [0, self.map.y.start, self.map.x.start],
            size: self.size,
            markings: self
                .markings
                .into_iter()
                .map(|(marking, gathered)| Ok((marking, cells(gathered)?)))
                .collect::<Result<_, Fault>>()?,
            pieces: self.pieces,
            warnings,
        })
    }
}
