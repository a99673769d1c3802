//! Lays a blueprint's entities out on a board.

use std::borrow::Cow;
use std::collections::HashSet;
use std::rc::Rc;

use super::barred::barred_cells;
use super::blueprint::{Blueprint, Contents, blueprints};
use super::laid::{Laid, lay_out};
use super::legends::idle_legends;
use super::plan::{Plan, Presence};
use super::poles::OLD_BIG_POLE_WIRES;
use super::snapping::Tiling;
use super::taken::{Grid, Rectangle, square_at};
use crate::engine::grid::{Cell, Cells, Operator};
use crate::lang::import::{
    Allowance, Attachment, Fault, File, ImportedBoard, Level, Marking, Request,
};

/// The zones of the pack that an import fills.
pub const ZONES: &[&str] = &[
    "consumers",
    "wired",
    "inside",
    "on-platform",
    "snap-cell",
    "snap-links",
];
/// The game's world ends a million tiles from its centre.
const FURTHEST: f64 = 4e6;

/// What an export and the starter need to know of a board's blueprint.
pub struct ImportedBlueprint {
    pub blueprint: Blueprint,
    pub contents: Contents,
    pub grid: Grid,
    /// One for each entity.
    pub presences: Vec<Presence>,
    /// The numbers of the poles with a wire that an export could not replace.
    pub wired: HashSet<u64>,
    /// Whether the blueprint is meant to be built in copies side by side.
    pub is_tiled: bool,
    /// A cell of each power switch.
    switches: Vec<Cell>,
}

impl Attachment for ImportedBlueprint {
    fn network_dividers(&self) -> Vec<(Cell, &'static str)> {
        self.switches
            .iter()
            .map(|&cell| (cell, "power switch"))
            .collect()
    }
}

/// The blueprints of a book, or the one blueprint of a file.
pub fn levels(file: File, allowance: &Allowance) -> Result<Vec<Level>, Fault> {
    let mut levels = Vec::new();
    for (name, blueprint) in blueprints(file, allowance)? {
        let is_whole_file = !blueprint.is_in_book;
        let mut level = Level::new(name, move |request| read(&blueprint, request));
        level.is_whole_file = is_whole_file;
        levels.push(level);
    }
    Ok(levels)
}

fn read(blueprint: &Blueprint, request: &mut Request) -> Result<ImportedBoard, Fault> {
    let allowance = request.allowance;
    let contents = blueprint.contents(allowance)?;
    refuse_far_positions(&contents)?;
    let grid = Grid::of(&contents);
    let (entities, standing) = lay_out(&contents, grid, request)?;
    let inside = box_round(&contents, &entities, grid)?;
    let mut plan = Plan::new(inside, standing);
    let presences = entities
        .iter()
        .map(|laid| plan.add(laid, request.legends))
        .collect();
    if contents.is_space_platform() {
        plan.mark(Marking::OfPack("on-platform"), plan.bounds);
    }
    let tiling = Tiling::of(&contents, inside);
    let mut snap_cell = Cells::of(plan.area(plan.bounds));
    if let Some(tiling) = &tiling {
        for pole in tiling.links(&entities, grid, allowance)? {
            plan.mark(Marking::OfPack("snap-links"), pole);
        }
        snap_cell = room_of_copy(tiling, &entities, &plan, allowance)?;
    }
    let barred = barred_cells(&entities, grid, &plan, request)?;
    let mut warnings = Vec::new();
    let idle = idle_legends(&contents, request.legends, &mut warnings);

    let wired = entities.iter().filter(|laid| laid.is_wired);
    let switches = entities.iter().filter(|laid| laid.entity.is_switch());
    let switches = switches.filter_map(|laid| laid.taken.squares().next());
    let mut wire_lengths = Vec::new();
    if contents.is_before_2 {
        wire_lengths.push(("Big-pole", u128::from(OLD_BIG_POLE_WIRES).pow(2)));
    }
    let imported = ImportedBlueprint {
        blueprint: blueprint.clone(),
        grid,
        presences,
        wired: wired.map(|laid| laid.entity.entity_number).collect(),
        is_tiled: tiling.is_some(),
        switches: switches
            .map(|square| plan.area(Rectangle::single(square)).low)
            .collect(),
        contents,
    };
    let mut board = plan.finish(allowance)?;
    board
        .markings
        .push((Marking::OfPack("snap-cell"), snap_cell));
    Ok(ImportedBoard {
        warnings,
        idle,
        optional_zones: ZONES,
        placing_help: Some(
            "a legend gives an entity of the blueprint a kind that cannot stand there",
        ),
        barred,
        wire_lengths,
        attachment: Some(Rc::new(imported)),
        ..board
    })
}

fn refuse_far_positions(contents: &Contents) -> Result<(), Fault> {
    let of_entities = contents.entities.iter().map(|entity| entity.position);
    let mut positions = of_entities.chain(contents.tiles.iter().map(|tile| tile.position));
    if positions.any(|position| position.point().iter().any(|at| at.abs() > FURTHEST)) {
        return Err(Fault::damaged(
            "something in it lies beyond the edge of the game's world",
        ));
    }
    Ok(())
}

fn box_round(contents: &Contents, entities: &[Laid], grid: Grid) -> Result<Rectangle, Fault> {
    let of_entities = entities.iter().flat_map(|laid| laid.taken.squares());
    let of_tiles = contents
        .tiles
        .iter()
        .map(|tile| square_at(tile.position.point()));
    // A blueprint of trains alone takes no cell.
    let anywhere = || {
        Some(Rectangle::single(square_at(
            grid.centre(contents.entities.first()?),
        )))
    };
    let found = Rectangle::round(of_entities.chain(of_tiles)).or_else(anywhere);
    found.ok_or_else(|| Fault::new("this blueprint is empty"))
}

/// The blueprint's own cell of its grid, without what the neighbouring copies put there.
fn room_of_copy(
    tiling: &Tiling,
    entities: &[Laid],
    plan: &Plan,
    allowance: &Allowance,
) -> Result<Cells, Fault> {
    let cell = plan.area(tiling.cell(plan.bounds));
    let taken = plan.cells(tiling.taken_by_copies(entities).into_iter(), allowance)?;
    let taken = taken.clip(cell, allowance.budget)?;
    let whole = Cow::Owned(Cells::of(cell));
    Ok(Cells::zip(
        whole,
        Operator::Except,
        &taken,
        cell,
        allowance.budget,
    )?)
}
