//! Gathers a map's walls, zones and pieces, and leaves out what lies off it.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::figure::{Figure, Rectangle, Vec2, cell_under};
use super::legends::{Legends, Roles};
use super::thin::middle_line;
use crate::engine::grid::{Area, Bits, Cell, Cells, MAX_SIDE};
use crate::lang::diagnostic::{grouped, plural};
use crate::lang::import::{
    Allowance, Fault, ImportedBoard, Landmark, Location, Marking, ObjectProperties, Patch, Piece,
    Pieces, Request,
};

/// On a larger map a marking is kept as boxes, since such a map is mostly empty.
const LARGEST_BITMAP: u64 = 1 << 23;
const RECTANGLE_STEPS: u64 = 30;
/// About what a patch or a landmark takes, with its texts.
const RECORD_BYTES: u64 = 512;

enum Gathered {
    Bitmap(Bits),
    Boxes(Vec<Area>),
}

/// An object, or the like tiles of a layer, as messages and `its` see it.
pub struct Origin<'a> {
    /// A picture has no places to point at.
    pub location: Option<&'a Location>,
    /// Gives a phrase such as "the object `Pillar`".
    pub describe: &'a dyn Fn() -> String,
    pub properties: &'a Rc<ObjectProperties>,
}

impl Origin<'_> {
    /// Whether this is the thing that has these properties and this location.
    fn is(&self, properties: &Rc<ObjectProperties>, location: Option<&Location>) -> bool {
        let range = |location: &Location| location.range.clone();
        Rc::ptr_eq(properties, self.properties) && location.map(range) == self.location.map(range)
    }
}

/// Layers or objects that share one omission.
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
        Some(Fault::omission(format!("{message}{others}")).at(self.first?))
    }
}

/// Where the cells of one thing lie.
#[derive(Default)]
struct Whereabouts {
    has_cells: bool,
    is_on_map: bool,
    is_on_or_beside_map: bool,
}

pub struct Drawing {
    map: Rectangle,
    size: Cell,
    markings: BTreeMap<Marking, Gathered>,
    pieces: Vec<Pieces>,
    /// Each with the height of its layer.
    patches: Vec<(i64, Patch)>,
    /// The latest patch of each legend and set of properties, as an index.
    open_patches: FxHashMap<(usize, *const ObjectProperties), usize>,
    height: i64,
    /// `None` if no legend could ask for them.
    landmarks: Option<Vec<Landmark>>,
    off_map: Tally,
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
        let has_valued = request.legends.iter().any(|legend| legend.group.is_some());
        Ok(Self {
            map,
            size: [1, rows as u32, columns as u32],
            markings: BTreeMap::new(),
            pieces: Vec::new(),
            patches: Vec::new(),
            open_patches: FxHashMap::default(),
            height: 0,
            landmarks: has_valued.then(Vec::new),
            off_map: Tally::default(),
            traced: request.traced_wall,
            wall_maker: None,
        })
    }

    /// What is drawn from now on lies over all of a lower height. At one height, the later is on
    /// top, so a reader that draws from the bottom up need not call this.
    pub fn set_height(&mut self, height: i64) {
        self.height = height;
    }

    /// Draws something that fills whole cells. If a legend makes it a piece, each cell gets one.
    pub fn add_cells(
        &mut self,
        cells: &Rectangle,
        roles: &Roles,
        from: &Origin,
        allowance: &Allowance,
    ) -> Result<(), Fault> {
        self.fill(cells, roles, from, allowance)?;
        if let Some(legend) = roles.piece {
            self.place(cells, legend, from, allowance)?;
        }
        let is_fence = is_only_wall(roles) && cells.within(&self.map.widened()) == *cells;
        let is_cut = !cells.is_empty() && cells.within(&self.map) != *cells;
        if is_cut && !is_fence && !roles.is_empty() {
            self.note_off_map(roles, from);
        }
        Ok(())
    }

    /// Draws an object, which takes the cells that any of its figures does, or else those of its
    /// long middle line. It is one piece, under its centre.
    pub fn add_object(
        &mut self,
        (centre, figures): (Vec2, &[Figure]),
        roles: &Roles,
        from: &Origin,
        allowance: &Allowance,
    ) -> Result<(), Fault> {
        if let Some(legend) = roles.piece {
            if !self.place(&cell_under(centre), legend, from, allowance)? {
                self.note_off_map(roles, from);
            } else if let Some(piece) = self.pieces.last_mut() {
                piece.centre = Some([
                    centre[0] - self.map.x.start as f64,
                    centre[1] - self.map.y.start as f64,
                ]);
            }
        }
        if roles.markings.is_empty() && roles.valued.is_empty() {
            return Ok(());
        }
        let mut lies = self.fill_figures(figures, roles, from, allowance)?;
        if !lies.has_cells {
            let line = middle_line(figures).unwrap_or(Figure::Point(centre));
            lies = self.fill_figures(&[line], roles, from, allowance)?;
        }
        // Many games fence their maps in, which the edge of a board does already.
        let is_fence = is_only_wall(roles) && lies.is_on_or_beside_map;
        if !lies.is_on_map && !is_fence {
            self.note_off_map(roles, from);
        }
        Ok(())
    }

    /// Lets portals lead to the object that has just been drawn, whether or not a legend matched.
    pub fn add_landmark(
        &mut self,
        [id, name, class]: [Option<&str>; 3],
        centre: Vec2,
        from: &Origin,
        allowance: &Allowance,
    ) -> Result<(), Fault> {
        let Some(landmarks) = &mut self.landmarks else {
            return Ok(());
        };
        let letters: usize = [id, name, class].into_iter().flatten().map(str::len).sum();
        allowance.allocate(RECORD_BYTES + 2 * letters as u64)?;
        let cell = cell_under(centre);
        landmarks.push(Landmark {
            id: id.map(Box::from),
            name: name.map(Box::from),
            class: class.map(Box::from),
            cell: [cell.x.start, cell.y.start],
        });
        let latest = self.patches.iter_mut().rev().map(|(_, patch)| patch);
        for patch in latest.take_while(|own| from.is(&own.properties, own.location.as_ref())) {
            patch.class = class.map(Box::from);
        }
        Ok(())
    }

    fn note_off_map(&mut self, roles: &Roles, from: &Origin) {
        if !roles.is_open
            && let Some(location) = from.location
        {
            self.off_map.add(location);
        }
    }

    fn fill_figures(
        &mut self,
        figures: &[Figure],
        roles: &Roles,
        from: &Origin,
        allowance: &Allowance,
    ) -> Result<Whereabouts, Fault> {
        let map = self.map.clone();
        let mut lies = Whereabouts::default();
        for figure in figures {
            figure.cells(&map.y, allowance, &mut |cells, allowance| {
                lies.has_cells |= !cells.is_empty();
                lies.is_on_map |= !cells.within(&map).is_empty();
                lies.is_on_or_beside_map |= !cells.within(&map.widened()).is_empty();
                self.fill(&cells, roles, from, allowance)
            })?;
        }
        Ok(lies)
    }

    /// The part that is on the map.
    fn clip(&self, cells: &Rectangle) -> Option<Area> {
        let Rectangle { x, y } = cells.within(&self.map);
        if x.is_empty() || y.is_empty() {
            return None;
        }
        let cell = |x: i64, y: i64| {
            let row = y - self.map.y.start;
            let column = x - self.map.x.start;
            [0, row as u32, column as u32]
        };
        Some(Area::between(
            cell(x.start, y.start),
            cell(x.end - 1, y.end - 1),
        ))
    }

    fn fill(
        &mut self,
        cells: &Rectangle,
        roles: &Roles,
        from: &Origin,
        allowance: &Allowance,
    ) -> Result<(), Fault> {
        allowance.work(RECTANGLE_STEPS * (1 + roles.markings.len() as u64))?;
        let Some(area) = self.clip(cells) else {
            return Ok(());
        };
        if self.traced.is_some_and(|cell| area.contains(cell))
            && roles.markings.contains(&Marking::Walls)
            && let Some(location) = from.location
        {
            self.wall_maker = Some(((from.describe)(), location.clone()));
        }
        for &marking in &roles.markings {
            self.mark(marking, area, allowance)?;
        }
        for &legend in &roles.valued {
            self.add_to_patch(legend, area, from, allowance)?;
        }
        Ok(())
    }

    fn mark(&mut self, marking: Marking, area: Area, allowance: &Allowance) -> Result<(), Fault> {
        let gathered = match self.markings.entry(marking) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) if Area::sized(self.size).words() <= LARGEST_BITMAP / 8 => {
                entry.insert(Gathered::Bitmap(allowance.bitmap(self.size)?))
            }
            Entry::Vacant(entry) => entry.insert(Gathered::Boxes(Vec::new())),
        };
        match gathered {
            Gathered::Bitmap(bitmap) => {
                allowance.work(4 * area.words())?;
                bitmap.fill(area);
            }
            Gathered::Boxes(boxes) => {
                allowance.allocate(2 * size_of::<Area>() as u64)?;
                boxes.push(area);
            }
        }
        Ok(())
    }

    fn add_to_patch(
        &mut self,
        legend: usize,
        area: Area,
        from: &Origin,
        allowance: &Allowance,
    ) -> Result<(), Fault> {
        allowance.allocate(2 * size_of::<Area>() as u64)?;
        let key = (legend, Rc::as_ptr(from.properties));
        if let Some(&index) = self.open_patches.get(&key)
            && let (_, patch) = &mut self.patches[index]
            && from.is(&patch.properties, patch.location.as_ref())
        {
            patch.areas.push(area);
            return Ok(());
        }
        allowance.allocate(RECORD_BYTES)?;
        self.open_patches.insert(key, self.patches.len());
        let patch = Patch {
            legend,
            areas: vec![area],
            properties: Rc::clone(from.properties),
            location: from.location.cloned(),
            description: (from.describe)(),
            class: None,
        };
        self.patches.push((self.height, patch));
        Ok(())
    }

    /// Returns whether any of the cells is on the map.
    fn place(
        &mut self,
        cells: &Rectangle,
        legend: usize,
        from: &Origin,
        allowance: &Allowance,
    ) -> Result<bool, Fault> {
        let Some(area) = self.clip(cells) else {
            return Ok(false);
        };
        let piece = Piece::Legend(legend);
        allowance.allocate(area.volume().saturating_mul(2 * size_of::<Cell>() as u64))?;
        if let Some(last) = self.pieces.last_mut()
            && last.piece == piece
            && let Some(properties) = &last.properties
            && from.is(properties, last.location.as_ref())
        {
            last.cells.extend(area.cells());
            return Ok(true);
        }
        allowance.allocate(2 * size_of::<Pieces>() as u64)?;
        self.pieces.push(Pieces {
            location: from.location.cloned(),
            properties: Some(Rc::clone(from.properties)),
            ..Pieces::new(piece, area.cells().collect())
        });
        Ok(true)
    }

    pub fn finish(self, legends: &Legends, allowance: &Allowance) -> Result<ImportedBoard, Fault> {
        let mut board = self.into_board(allowance)?;
        legends.report_idle(&mut board, allowance)?;
        Ok(board)
    }

    /// As `finish`, for a file in which every thing has been found to have a legend.
    pub fn into_board(mut self, allowance: &Allowance) -> Result<ImportedBoard, Fault> {
        let off_map = self
            .off_map
            .warning("this lies off the map, and is left out");
        let off_map = off_map.map(|warning| {
            warning.help(
                "move it onto the map; or if it is meant to be there, name it `Parked` in the \
                 editor and add `legend \"Parked\" open` below the other legends",
            )
        });
        let mut markings = Vec::new();
        for (marking, gathered) in self.markings {
            let cells = match gathered {
                Gathered::Bitmap(bitmap) => Cells::Bits(bitmap),
                Gathered::Boxes(boxes) => Cells::union(boxes, allowance.budget)?,
            };
            markings.push((marking, cells));
        }
        self.patches.sort_by_key(|&(height, _)| height);
        Ok(ImportedBoard {
            can_trace_walls: true,
            lowest: [0, self.map.y.start, self.map.x.start],
            size: self.size,
            markings,
            pieces: self.pieces,
            patches: self.patches.into_iter().map(|(_, patch)| patch).collect(),
            landmarks: self.landmarks.unwrap_or_default(),
            warnings: off_map.into_iter().collect(),
            wall_maker: self.wall_maker,
            ..ImportedBoard::default()
        })
    }
}

fn is_only_wall(roles: &Roles) -> bool {
    roles.markings == [Marking::Walls] && roles.valued.is_empty()
}
