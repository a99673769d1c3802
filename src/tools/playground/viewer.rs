//! The board that a run has left: its picture, and what lies under the pointer.

use super::disk::Disk;
use super::protocol::{self, Ground, Job, Picture, Sight, Theme};
use super::{palette, window};
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::engine::grid::{Area, Cell, Cells};
use crate::formats;
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::eval::{FinalBoard, Flow, Inspector, NullSink};
use crate::lang::lower::Lowered;
use crate::lang::lower::program::{COUNTS, Focus, LEVEL, Program, Spanned, View};
use crate::lang::view::{BoardView, ZoneView};
use crate::tools::draw::{Settings, compose};
use crate::tools::report::picture;

/// How many cells are worked out at a time, in looking for the ends of a heat map's scale.
const SLAB_CELLS: u64 = 1 << 20;
const MAX_MARKED_SEARCHES: usize = 4;
/// How the key starts the name of a search's targets.
const TARGETS: &str = "to cover: ";

pub struct Viewer {
    pub job: Job,
    pub scene: Lowered,
    pub board: FinalBoard,
    /// The errors that the text has as it stands.
    pub errors: Vec<Diagnostic>,
    /// How many levels its `import each` has.
    pub levels: usize,
    latest: Option<Composed>,
    scale: Option<HeatScale>,
}

struct Composed {
    sight: Sight,
    window: Area,
    view: BoardView,
}

/// The least and the greatest number of a ground in all the layers of a window.
struct HeatScale {
    ground: Ground,
    layers: Area,
    ends: [i64; 2],
}

/// `scenario` is the extent of the scenario that has left the board.
fn shown<'a>(
    program: &'a Program,
    scenario: Option<Span>,
    ground: &Ground,
) -> Result<View<'a>, Diagnostic> {
    Ok(match ground {
        Ground::Covered | Ground::Kinds => View::Board,
        Ground::Counts => View::Field(&COUNTS),
        Ground::Levels => View::Field(&LEVEL),
        Ground::Formula => match program.focuses.get(&scenario) {
            Some(Focus { errors, .. }) if !errors.is_empty() => return Err(errors[0].clone()),
            Some(Focus {
                field: Some(formula),
                ..
            }) => View::Field(formula),
            _ => View::Board,
        },
    })
}

/// The cells in `window` that the first searches had to cover, each with a name for the key.
fn targets(inspector: &Inspector, window: Area) -> Flow<Vec<(String, Cells)>> {
    let mut named = Vec::new();
    for (region, cells) in inspector.targets().iter().take(MAX_MARKED_SEARCHES) {
        let parts = cells.boxes().map(|part| part.meet(window));
        let cells = Cells::union(parts.filter(|part| !part.is_empty()), inspector.budget())?;
        named.push((
            format!("{TARGETS}{}", inspector.sources().text(*region)),
            cells,
        ));
    }
    Ok(named)
}

/// The ends of a scale that holds 0 and every number in `area`.
fn scale_in(inspector: &mut Inspector, shown: View, area: Area) -> Flow<[i64; 2]> {
    let layer_cells = area.volume() / u64::from(area.length(LAYER));
    let thickness = (SLAB_CELLS / layer_cells).max(1) as u32;
    let mut ends = [0, 0];
    for first in area.range(LAYER).step_by(thickness as usize) {
        let end = area.end[LAYER].min(first.saturating_add(thickness));
        let view = inspector.view(shown, area.with_range(LAYER, first..end))?;
        for value in view.area.cells().filter_map(|cell| view.value(cell)) {
            ends = [value.min(ends[0]), value.max(ends[1])];
        }
    }
    Ok(ends)
}

fn corner_of(area: Area) -> protocol::Cell {
    protocol::Cell {
        row: area.low[ROW],
        column: area.low[COLUMN],
    }
}

impl Viewer {
    pub fn new(
        job: Job,
        scene: Lowered,
        board: FinalBoard,
        errors: Vec<Diagnostic>,
        levels: usize,
    ) -> Self {
        Self {
            job,
            scene,
            board,
            errors,
            levels,
            latest: None,
            scale: None,
        }
    }

    pub fn inspect<T>(
        &mut self,
        disk: &Disk,
        look: impl FnOnce(&mut Inspector) -> Flow<T>,
    ) -> Result<T, Diagnostic> {
        let host = formats::host(disk);
        self.board.inspect(&self.scene, &host, &mut NullSink, look)
    }

    /// One scale serves all layers, so that a colour means the same in each.
    fn shared_scale(&mut self, composed: &Composed, disk: &Disk) -> Result<[i64; 2], Diagnostic> {
        let Composed {
            sight,
            window,
            view,
        } = composed;
        let first = window.low[LAYER] / window::MAX_LAYERS * window::MAX_LAYERS;
        let end = view.frame.size[LAYER].min(first + window::MAX_LAYERS);
        let layers = window.with_range(LAYER, first..end);
        if let Some(scale) = &self.scale
            && scale.ground == sight.ground
            && scale.layers == layers
        {
            return Ok(scale.ends);
        }
        let scenario = self.board.scenario_extent;
        let ends = self.inspect(disk, |inspector| {
            let shown = shown(inspector.program(), scenario, &sight.ground)?;
            scale_in(inspector, shown, layers)
        })?;
        self.scale = Some(HeatScale {
            ground: sight.ground.clone(),
            layers,
            ends,
        });
        Ok(ends)
    }

    fn compose(&mut self, sight: &Sight, disk: &Disk) -> Result<Composed, Diagnostic> {
        let scenario = self.board.scenario_extent;
        let mut composed = self.inspect(disk, |inspector| {
            let window = window::of(inspector, sight)?;
            let part = Spanned {
                span: Span::NOWHERE,
                node: window,
            };
            let settings = Settings {
                shown: shown(inspector.program(), scenario, &sight.ground)?,
                by_kind: sight.ground == Ground::Kinds,
                from_above: window::is_from_above(&inspector.frame(), sight),
            };
            let targets = if sight.marks_targets {
                targets(inspector, window)?
            } else {
                Vec::new()
            };
            Ok(Composed {
                sight: sight.clone(),
                window,
                view: compose(inspector, settings, part, &[], targets)?,
            })
        })?;
        let is_target = |zone: &ZoneView| zone.name.starts_with(TARGETS);
        if composed.view.zones.iter().any(is_target) {
            // The zones that a game's reader fills would bury the targets.
            let packs = formats::all_packs();
            let is_filled = |name: &str| packs.iter().any(|pack| pack.filled_zones.contains(&name));
            composed.view.zones.retain(|zone| !is_filled(&zone.name));
        }
        if composed.view.has_numbers() && composed.view.frame.size[LAYER] > 1 {
            // A formula may fail in another layer, and this one then has a scale of its own.
            composed.view.shared_scale = self.shared_scale(&composed, disk).unwrap_or_default();
        }
        Ok(composed)
    }

    fn composed(&mut self, sight: &Sight, disk: &Disk) -> Result<&Composed, Diagnostic> {
        let composed = match self.latest.take() {
            Some(latest) if latest.sight == *sight => latest,
            _ => self.compose(sight, disk)?,
        };
        Ok(self.latest.insert(composed))
    }

    pub fn draw(
        &mut self,
        sight: &Sight,
        theme: Theme,
        disk: &Disk,
        svg: &mut Vec<u8>,
    ) -> Result<Picture, Diagnostic> {
        let scenario = self.board.scenario_extent;
        let (brushes, has_targets) = self.inspect(disk, |inspector| {
            let brushes = palette::brushes(inspector, scenario);
            Ok((brushes, !inspector.targets().is_empty()))
        })?;
        let Composed { window, view, .. } = self.composed(sight, disk)?;
        let (bytes, size, panels) = picture::svg_with_places(view, theme == Theme::Dark);
        *svg = bytes;
        let frame = view.frame;
        let [first, last] = frame.corners();
        let is_in_layers = frame.dimensions == 3;
        let layer = frame.number(LAYER, view.area.low[LAYER]);
        Ok(Picture {
            size,
            first: corner_of(view.area),
            corner: panels[0].corner,
            side: panels[0].side,
            rows: view.area.length(ROW),
            columns: view.area.length(COLUMN),
            window: corner_of(*window),
            board: format!("{first}..{last}"),
            is_whole: [ROW, COLUMN]
                .into_iter()
                .all(|axis| window.length(axis) == frame.size[axis]),
            layers: if is_in_layers { frame.size[LAYER] } else { 0 },
            layer_name: (is_in_layers && sight.layer.is_some()).then(|| layer.to_string()),
            has_targets,
            brushes,
        })
    }

    /// Returns whether the font lacked a name.
    pub fn png(
        &mut self,
        sight: &Sight,
        disk: &Disk,
        bytes: &mut Vec<u8>,
    ) -> Result<bool, Diagnostic> {
        let png = picture::png(&self.composed(sight, disk)?.view, &[]);
        let png = png.ok_or_else(|| Diagnostic::error("this is too large for a PNG"))?;
        *bytes = png.bytes;
        Ok(png.lacks_names)
    }

    /// The cell of the board that the picture shows at a row and a column.
    pub fn shown_cell(
        &mut self,
        sight: &Sight,
        place: protocol::Cell,
        disk: &Disk,
    ) -> Result<Cell, Diagnostic> {
        let view = &self.composed(sight, disk)?.view;
        let cell = [view.area.low[LAYER], place.row, place.column];
        if !view.area.contains(cell) {
            return Err(Diagnostic::error("that cell is not in the picture"));
        }
        Ok(view.shown_cell(cell))
    }

    pub fn why(
        &mut self,
        sight: &Sight,
        place: protocol::Cell,
        disk: &Disk,
    ) -> Result<String, Diagnostic> {
        let cell = self.shown_cell(sight, place, disk)?;
        let why = self.inspect(disk, |inspector| inspector.why(cell))?;
        let view = &self.composed(sight, disk)?.view;
        let in_view = [view.area.low[LAYER], place.row, place.column];
        let zones = view
            .zones
            .iter()
            .filter(|zone| zone.cells.contains(in_view));
        let names: Vec<&str> = zones.map(|zone| &*zone.name).collect();
        if names.is_empty() {
            return Ok(why);
        }
        Ok(format!(
            "{}\nIt lies in {}.",
            why.trim_end(),
            names.join(", ")
        ))
    }
}
