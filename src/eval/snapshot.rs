//! Takes the board, as a scenario or the file leaves it, for a picture.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::regions::Regions;
use super::{Flow, Frame, Machine, Stop};
use crate::diagnostic::{Diagnostic, Span, clip, grouped, listed, nearest};
use crate::grid::geometry::{COLUMN, LAYER, ROW};
use crate::grid::{self, Among, Area, Cell, Facing, Figure, NodeId, Piece, Task};
use crate::lower::program::{Direction, Focus, Shape, SizedShape, View};

/// What one picture can show: a whole Minecraft region file's layer, or its whole height.
const MOST_CELLS: u64 = 512 * 512;
const MOST_SIDES: [u32; 3] = [384, 1024, 1024];
/// On a larger board, cells that fail are looked for only in the part that is to be drawn.
const MOST_SEARCHED_CELLS: u64 = 1 << 27;

/// What is to be taken, and afterwards what was.
pub struct Camera {
    scenario: Option<String>,
    view: View,
    /// The extent of the chosen scenario, once it has begun.
    chosen: Option<Span>,
    other_scenarios: Vec<String>,
    pub snapshot: Option<Snapshot>,
}

pub struct Snapshot {
    pub scenario: Option<String>,
    pub frame: Frame,
    pub area: Area,
    pub view: View,
    /// For each cell of the area, in reading order.
    pub tiles: Vec<Tile>,
    /// Those that are seen, in the order declared.
    pub kinds: BTreeMap<grid::KindId, KindSeen>,
}

#[derive(Clone, Copy)]
pub struct Tile {
    /// Its count or level; or 1 if it is covered, and 0 if not. `None` for a wall.
    pub value: Option<u64>,
    pub has_failed: bool,
    /// The latest, with its facing if that matters.
    pub piece: Option<(grid::KindId, Option<Facing>)>,
}

pub struct KindSeen {
    pub name: String,
    /// What `show` writes for it.
    pub character: char,
    /// Where it is declared.
    pub line: usize,
}

impl Camera {
    pub fn new(scenario: Option<String>, view: View) -> Self {
        Self { scenario, view, chosen: None, other_scenarios: Vec::new(), snapshot: None }
    }

    /// Whether this is the scenario to draw.
    pub(super) fn chooses(&mut self, name: &str, extent: Span) -> bool {
        let is_chosen =
            self.scenario.as_ref().is_some_and(|wanted| wanted.trim().to_lowercase() == name.trim().to_lowercase());
        if is_chosen {
            self.chosen = Some(extent)
        } else {
            self.other_scenarios.push(name.into())
        }
        is_chosen
    }

    fn with_scenarios(&self, error: Diagnostic, lead: &str) -> Diagnostic {
        let mut names: Vec<String> =
            self.other_scenarios.iter().take(10).map(|name| format!("\"{}\"", clip(name))).collect();
        names.extend((self.other_scenarios.len() > names.len()).then(|| "others".into()));
        if names.is_empty() { error } else { error.help(format!("{lead} {}", listed(&names, "or"))) }
    }

    fn unknown_scenario(&self, wanted: &str) -> Diagnostic {
        let error = Diagnostic::error(format!("there is no scenario called \"{}\"", clip(wanted)));
        match nearest(wanted, self.other_scenarios.iter().map(String::as_str)) {
            Some(near) => error.help(format!("did you mean \"{near}\"?")),
            None => self.with_scenarios(error.help("this scene has none"), "choose"),
        }
    }
}

/// Whether a piece would reach other cells if it were turned.
fn turns(shape: &Shape) -> bool {
    let is_relative = |direction: Direction| matches!(direction, Direction::Turn(_));
    match shape {
        Shape::Sized(SizedShape::Cone, _) => true,
        Shape::Rays(directions, _) => directions.iter().any(|direction| is_relative(direction.node)),
        Shape::Pattern(offsets) => {
            let cells: BTreeSet<_> = offsets.node.iter().collect();
            cells.iter().any(|[row, column]| !cells.contains(&[*column, -row]))
        }
        Shape::Shifted(inner, shift) => is_relative(shift.direction.node) || turns(inner),
        Shape::Chain(first, rest) => turns(first) || rest.iter().any(|(_, shape)| turns(shape)),
        _ => false,
    }
}

fn too_large(frame: &Frame, area: Area, span: Span) -> Diagnostic {
    let size = [LAYER, ROW, COLUMN].map(|axis| if axis == LAYER { 1 } else { area.length(axis).min(50) });
    let [first, last] =
        [area.low, std::array::from_fn(|axis| area.low[axis] + size[axis] - 1)].map(|cell| frame.written(cell));
    let layers = if frame.dimensions == 3 { format!(", in {} layers", MOST_SIDES[LAYER]) } else { String::new() };
    Diagnostic::error("this is too large for a picture")
        .label(span, format!("{} cells", grouped(area.volume())))
        .help(format!("draw a part, such as `--in {first}..{last}`"))
        .note(format!(
            "a picture holds at most {} cells, {} a side{layers}",
            grouped(MOST_CELLS),
            grouped(MOST_SIDES[ROW].into())
        ))
}

impl<'a> Machine<'a> {
    /// `None` if the whole board is to be drawn.
    fn focus(&self) -> Option<&'a Focus> {
        self.program.focuses.get(&self.camera.as_ref()?.chosen)
    }

    /// Keeps the cells of a failed expectation, if the board is to be drawn.
    pub(super) fn mark_failed(&mut self, out: &Regions, node: NodeId) -> Flow {
        let mut window = self.stage.frame.area();
        match self.focus().map(|focus| &focus.region) {
            _ if self.camera.is_none() => return Ok(()),
            _ if window.volume() <= MOST_SEARCHED_CELLS => {}
            None => return Ok(()),
            Some(Some(region)) => window = self.cells(&region.node, region.span).map_or(window, |cells| cells.bounds()),
            Some(None) => {}
        }
        let cells = self.stage.board.cells_in(&out.nodes, node, window, self.budget)?;
        self.charge(cells.bytes())?;
        self.stage.failed.push(cells);
        Ok(())
    }

    pub(super) fn mark_failed_cells(&mut self, cells: impl FnOnce() -> Vec<Cell>) -> Flow {
        if self.camera.is_some() {
            self.stage.failed.push(grid::Cells::union(cells().into_iter().map(Area::cell), self.budget)?);
        }
        Ok(())
    }

    /// Takes the snapshot as `scenario` or the file ends, if one is wanted and there has been no error.
    pub(super) fn shoot(&mut self, ended: Flow, scenario: Option<&str>) -> Flow {
        let is_sound = self.outcome.errors == 0 && matches!(ended, Ok(()) | Err(Stop::Abandoned));
        let Some(camera) = self.camera.as_ref().filter(|_| is_sound) else { return ended };
        if let (Some(wanted), None) = (&camera.scenario, scenario) {
            // If a failure ended the file early, the scenario may lie beyond it.
            return ended.and(Err(camera.unknown_scenario(wanted).into()));
        }
        let (frame, view) = (self.stage.frame, camera.view);
        if frame.dimensions == 0 {
            let error = Diagnostic::error("there is no board to draw").help("make one with `grid 5x5`, or a `map`");
            return Err(camera.with_scenarios(error, "if a scenario makes one, give `--scenario`").into());
        }
        let area = self.area_to_draw()?;
        let mut snapshot = Snapshot {
            scenario: scenario.map(Into::into),
            frame,
            area,
            view,
            tiles: Vec::new(),
            kinds: BTreeMap::new(),
        };
        self.fill(&mut snapshot)?;
        if let Some(camera) = &mut self.camera {
            camera.snapshot = Some(snapshot);
        }
        Ok(())
    }

    fn area_to_draw(&mut self) -> Flow<Area> {
        let frame = self.stage.frame;
        let (area, span) = match self.focus() {
            None => (frame.area(), frame.span),
            Some(Focus { region: Some(region), .. }) => (self.cells(&region.node, region.span)?.bounds(), region.span),
            Some(Focus { errors, .. }) => {
                return errors.iter().try_for_each(|error| self.report(error)).and(Err(Stop::Abandoned));
            }
        };
        if area.is_empty() {
            return Err(Diagnostic::error("there is nothing to draw").label(span, "this has no cell").into());
        }
        if area.volume() > MOST_CELLS
            || [LAYER, ROW, COLUMN].into_iter().any(|axis| area.length(axis) > MOST_SIDES[axis])
        {
            return Err(too_large(&frame, area, span).into());
        }
        Ok(area)
    }

    fn fill(&mut self, Snapshot { area, view, tiles, kinds, .. }: &mut Snapshot) -> Flow {
        let (area, budget, mut nodes) = (*area, self.budget, grid::Region::default());
        let (pieces, characters) = (self.stage.board.pieces_in(area, budget)?, self.characters());
        self.budget.spend(100 * pieces.len() as u64, Task::Pieces)?;
        let (mut standing, mut looks) = (FxHashMap::default(), FxHashMap::default());
        for piece in &pieces {
            let look = *looks.entry(piece.variant()).or_insert_with(|| self.look_of(piece));
            standing.insert(piece.cell, look);
        }
        for &(id, _) in standing.values() {
            let kind = &self.program.kinds[id as usize];
            kinds.entry(id).or_insert_with(|| KindSeen {
                name: kind.name.clone(),
                character: characters.of(id, Facing::EAST, &kind.name),
                line: self.sources.place(kind.span).line,
            });
        }
        let failed = grid::Cells::union(
            self.stage
                .failed
                .iter()
                .flat_map(grid::Cells::boxes)
                .map(|part| part.meet(area))
                .filter(|part| !part.is_empty()),
            budget,
        )?;
        let board = &mut self.stage.board;
        let value: Box<dyn Fn(Cell) -> u64> = match view {
            View::Counts => board.counts(area, budget).map(|counts| Box::new(move |cell| counts.get(cell).into()))?,
            View::Levels => board.levels(area, budget).map(|levels| Box::new(move |cell| levels.get(cell)))?,
            View::Board => {
                let covered = nodes.covered(Among::All, 1..=u64::MAX);
                board
                    .cells_in(&nodes, covered, area, budget)
                    .map(|cells| Box::new(move |cell| cells.contains(cell).into()))?
            }
        };
        tiles.extend(area.cells().map(|cell| Tile {
            value: (!board.is_wall(cell)).then(|| value(cell)),
            has_failed: failed.contains(cell),
            piece: standing.get(&cell).copied(),
        }));
        Ok(())
    }

    /// Every piece faces east unless it is told otherwise, which for a torch is nothing to show.
    fn look_of(&self, piece: &Piece) -> (grid::KindId, Option<Facing>) {
        let design = self.stage.board.design(piece);
        let has_kinds_shape = self.stage.variants.get(&(design.kind, design.facing)) == Some(&piece.variant());
        let matters = if has_kinds_shape {
            self.program.kinds[design.kind as usize].shape.as_ref().is_some_and(turns)
        } else {
            design.shape.any(&mut |figure| matches!(figure, Figure::Cone(_) | Figure::Pattern(_) | Figure::Ray(_)))
        };
        (design.kind, Some(design.facing).filter(|&facing| matters || facing != Facing::EAST))
    }
}
