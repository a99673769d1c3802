//! Puts the view for a picture together: the board, its zones and marks, and what each kind
//! reaches.

use std::collections::BTreeSet;

use crate::engine::grid::geometry::{COLUMN, LAYER, ROW, UP, stride};
use crate::engine::grid::{Among, Area, Array3, Cell, Cells, KindId, Node, Task};
use crate::lang::diagnostic::{Diagnostic, Span, grouped};
use crate::lang::eval::{Flow, Inspector};
use crate::lang::lower::program::{
    Action, Body, Origin, Program, Region, Spanned, Statement, View, ZoneId,
};
use crate::lang::view::{BoardView, Frame, PortalView};

/// What one picture can show: a whole Minecraft region file's layer, or its whole height.
const MAX_CELLS: u64 = 512 * 512;
const MAX_SIDES: [u32; 3] = [384, 1024, 1024];
/// How many cells a view from above may look through, and how many of them are worked out at a
/// time.
const MAX_CELLS_FROM_ABOVE: u64 = 1 << 27;
const SLAB_CELLS: u64 = 1 << 22;
/// More zones or kinds than this could not be told apart.
const MAX_ZONES: usize = 42;
const MAX_REACHES: usize = 64;

/// What a picture is to show.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    pub shown: View<'a>,
    pub by_kind: bool,
    pub from_above: bool,
}

/// A name, a legend's character, and cells.
type Zone = (String, Option<char>, Cells);

fn fits(area: Area) -> bool {
    area.volume() <= MAX_CELLS
        && [LAYER, ROW, COLUMN]
            .into_iter()
            .all(|axis| area.length(axis) <= MAX_SIDES[axis])
}

fn lowest_layer(area: Area) -> Area {
    area.with_range(LAYER, area.low[LAYER]..area.low[LAYER] + 1)
}

/// `marks` and `marked_cells` are both drawn over the zones. The latter come with their names.
pub fn compose(
    inspector: &mut Inspector,
    settings: Settings,
    part: Spanned<Area>,
    marks: &[Spanned<Region>],
    marked_cells: Vec<(String, Cells)>,
) -> Flow<BoardView> {
    let frame = inspector.frame();
    let mut area = part.node;
    if settings.from_above {
        frame
            .require_layers(frame.span)
            .map_err(|error| error.help("`--top` is for a 3D board; leave it out"))?;
    }
    if !fits(lowest_layer(area)) || area.volume() > MAX_CELLS_FROM_ABOVE {
        return Err(too_large(&frame, area, part.span).into());
    }
    let failed = inspector.failed_cells(area)?;
    let searches = search_origins(inspector.program());
    let found = found_pieces(inspector, &searches, area);
    let mut zones = marked_zones(inspector, area)?;
    // The zones that an import fills would hide the layout, and `--mark` still draws them.
    if !found.is_empty() {
        zones.retain(|(name, ..)| !inspector.is_filled_by_import(name));
    }
    let own_zones = zones.len();
    for mark in marks {
        zones.push((
            inspector.sources().text(mark.span).into(),
            None,
            inspector.region_in(area, mark)?,
        ));
    }
    zones.extend(
        marked_cells
            .into_iter()
            .map(|(name, cells)| (name, None, cells)),
    );
    if area.length(LAYER) > 1 {
        let open = inspector.cells_in(area, |nodes| nodes.covered(Among::All, 0..=u64::MAX))?;
        let seen = zones
            .iter()
            .map(|zone| &zone.2)
            .chain([&failed, &open])
            .map(Cells::bounds)
            .fold(Area::EMPTY, Area::hull);
        if !seen.is_empty() {
            // The missing chunks of a world are walls, which would take up most of a view from
            // above.
            let is_cropped =
                settings.from_above || !fits(area.with_range(LAYER, seen.range(LAYER)));
            area = if is_cropped {
                seen.extent().grown(1).within(area)
            } else {
                area
            }
            .with_range(LAYER, seen.range(LAYER));
        }
    }
    if !settings.from_above && !fits(area) {
        let warning = Diagnostic::warning(
            "this is too large to draw layer by layer, so it is drawn from above",
        )
        .label(part.span, format!("{} cells", grouped(area.volume())))
        .help("ask for that with `--top`, or draw some layers with `--in 'layer A..B'`");
        inspector.report(&warning)?;
    }
    let mut view = if settings.from_above || !fits(area) {
        let pieces = inspector.cells_in(area, |nodes| nodes.standing(Among::All))?;
        let corners = found.iter().map(|&(_, cell)| Area::cell(cell));
        let corners = Cells::union(corners, inspector.budget())?;
        let [own, marked] = [&zones[..own_zones], &zones[own_zones..]]
            .map(|zones| zones.iter().map(|zone| &zone.2).collect());
        from_above(
            inspector,
            settings.shown,
            area,
            [own, marked, vec![&pieces], vec![&corners], vec![&failed]],
        )?
    } else {
        inspector.view(settings.shown, area)?
    };
    view.failed = view.showing(failed, inspector.budget())?;
    for (at, (name, character, cells)) in zones.into_iter().enumerate() {
        let cells = view.showing(cells, inspector.budget())?;
        // A mark stays in the key even if it has no cell, since that may be what the user wants to
        // know.
        if view
            .zones
            .iter()
            .all(|zone| !zone.name.eq_ignore_ascii_case(&name))
            && (at >= own_zones || cells.count() > 0)
        {
            view.add_zone(&name, character, cells);
        }
    }
    if settings.by_kind {
        add_reaches(inspector, area, &mut view)?;
    }
    if view.heights.is_none() {
        add_walks(inspector, marks, &mut view)?;
    }
    view.wires = inspector.wires()?;
    view.wires
        .retain(|ends| ends.iter().all(|end| !end.meet(view.area).is_empty()));
    if view.heights.is_some() {
        for &(kind, _) in &found {
            view.kinds
                .entry(kind)
                .or_insert_with(|| inspector.kind_view(kind));
        }
        view.listed = found;
    }
    view.pieces
        .iter_mut()
        .for_each(|piece| piece.is_found = searches.contains(&piece.origin));
    Ok(view)
}

/// The kind and the corner of each piece in `area` that one of the `searches` placed.
fn found_pieces(
    inspector: &Inspector,
    searches: &BTreeSet<Origin>,
    area: Area,
) -> Vec<(KindId, Cell)> {
    let board = inspector.board();
    let found = board
        .pieces()
        .filter(|piece| searches.contains(&piece.origin) && area.contains(piece.cell));
    let mut found: Vec<_> = found
        .map(|piece| (board.design(piece).kind, piece.cell))
        .collect();
    found.sort_by_key(|&(kind, [layer, row, column])| (kind, row, column, layer));
    found
}

/// A pack's zones can fill a whole world, so they are drawn only if the scene names them.
fn marked_zones(inspector: &mut Inspector, area: Area) -> Flow<Vec<Zone>> {
    let mut zones = Vec::new();
    for (id, zone) in (0 as ZoneId..).zip(&inspector.program().zones) {
        if zone.is_mentioned
            && let Some((name, character, cells)) = inspector.marked_zone_in(area, id)?
        {
            if zones.len() == MAX_ZONES {
                let warning =
                    Diagnostic::warning(format!("only the first {MAX_ZONES} zones are drawn"));
                inspector.report(
                    &warning
                        .label(zone.span, "this is the first that is left out")
                        .help("add it with `--mark`"),
                )?;
                break;
            }
            zones.push((name.into(), character, cells));
        }
    }
    Ok(zones)
}

/// The origins of the pieces that `cover` and `pack` place.
pub fn search_origins(program: &Program) -> BTreeSet<Origin> {
    let mut origins = BTreeSet::new();
    find_searches(&program.statements, &mut origins);
    for definition in &program.definitions {
        if let Body::Rule(rule) = &definition.body {
            find_searches(&rule.statements, &mut origins);
        }
    }
    origins
}

fn find_searches(statements: &[Statement], origins: &mut BTreeSet<Origin>) {
    let mut pending: Vec<&Statement> = statements.iter().collect();
    while let Some(statement) = pending.pop() {
        if let Action::Cover(cover) = &statement.action {
            origins.insert(cover.origin);
        }
        pending.extend(statement.action.inner());
    }
}

fn add_walks(inspector: &mut Inspector, marks: &[Spanned<Region>], view: &mut BoardView) -> Flow {
    view.walks = inspector.walks().to_vec();
    for mark in marks {
        view.walks.extend(inspector.route_of(mark)?);
    }
    let portals = inspector.board().portals().iter();
    view.portals = portals
        .map(|portal| PortalView {
            from: portal.from.clone(),
            to: portal.to,
        })
        .collect();
    let starts = view.portals.iter().flat_map(|portal| portal.from.boxes());
    view.portal_starts = Cells::union(starts, inspector.budget())?;
    Ok(())
}

fn add_reaches(inspector: &mut Inspector, area: Area, view: &mut BoardView) -> Flow {
    let board = inspector.board();
    inspector
        .budget()
        .spend(10 * board.piece_count() as u64, Task::Pieces)?;
    let kinds: BTreeSet<_> = board
        .pieces()
        .map(|piece| board.design(piece).kind)
        .collect();
    for kind in kinds {
        let cells = inspector.cells_in(area, |nodes| {
            nodes.covered(Among::kinds(vec![kind]), 1..=u64::MAX)
        })?;
        let cells = view.showing(cells, inspector.budget())?;
        if cells.count() > 0 {
            view.kinds
                .entry(kind)
                .or_insert_with(|| inspector.kind_view(kind));
            view.reaches.push((kind, cells));
        }
        if view.reaches.len() > MAX_REACHES {
            let error = Diagnostic::error(format!(
                "`--by-kind` can tell at most {MAX_REACHES} kinds apart"
            ));
            return Err(error
                .help(
                    "draw a part with `--in`, or one kind's reach with `--mark 'covered by KIND'`",
                )
                .into());
        }
    }
    Ok(())
}

/// Each column shows its highest cell from the last of the `ranks` that has any there, or else its
/// highest floor.
fn from_above(
    inspector: &mut Inspector,
    shown: View,
    area: Area,
    ranks: [Vec<&Cells>; 5],
) -> Flow<BoardView> {
    let flat = lowest_layer(area);
    let base = area.low[LAYER];
    let floor = inspector.cells_in(area, |nodes| {
        let walls = nodes.walls();
        let bottom = nodes.boxes(&[flat]);
        let on_a_wall = nodes.node(Node::Shifted(walls, stride(UP, 1)));
        let grounded = nodes.or(on_a_wall, bottom);
        nodes.open(grounded)
    })?;
    let mut best = Array3::<(usize, u32)>::new(flat, inspector.budget())?;
    for (rank, sets) in (1..).zip([vec![&floor]].into_iter().chain(ranks)) {
        for part in sets.into_iter().flat_map(Cells::boxes) {
            let columns = part.with_range(LAYER, flat.range(LAYER));
            inspector
                .budget()
                .spend(10 + 2 * columns.volume(), Task::Sets)?;
            columns.cells().for_each(|column| {
                *best.at(column) = best.get(column).max((rank, part.end[LAYER] - 1))
            });
        }
    }
    // Only the slabs that some column shows are worked out, and only as far as those columns go.
    let thickness = (SLAB_CELLS / flat.volume()).max(1) as u32;
    let mut slabs = vec![Area::EMPTY; area.length(LAYER).div_ceil(thickness) as usize];
    let mut heights = Array3::new(flat, inspector.budget())?;
    for column @ [_, row, across] in flat.cells() {
        let height = best.get(column).1.max(base);
        let slab = &mut slabs[((height - base) / thickness) as usize];
        (*heights.at(column), *slab) = (height, slab.hull(Area::cell([height, row, across])));
    }
    let mut view = inspector.view(shown, flat)?;
    view.look_from_above(heights);
    for slab in slabs.into_iter().filter(|slab| !slab.is_empty()) {
        view.copy_from(inspector.view(shown, slab)?);
    }
    Ok(view)
}

fn too_large(frame: &Frame, area: Area, span: Span) -> Diagnostic {
    let size = [LAYER, ROW, COLUMN].map(|axis| {
        if axis == LAYER {
            1
        } else {
            area.length(axis).min(50)
        }
    });
    let [first, last] = [
        area.low,
        std::array::from_fn(|axis| area.low[axis] + size[axis] - 1),
    ]
    .map(|cell| frame.written(cell));
    let layers = if frame.dimensions == 3 {
        format!(
            "; from above, it looks through up to {}",
            grouped(MAX_CELLS_FROM_ABOVE)
        )
    } else {
        String::new()
    };
    Diagnostic::error("this is too large for a picture")
        .label(span, format!("{} cells", grouped(area.volume())))
        .help(format!("draw a part, such as `--in {first}..{last}`"))
        .note(format!(
            "a picture holds at most {} cells, {} a side{layers}",
            grouped(MAX_CELLS),
            grouped(MAX_SIDES[ROW].into())
        ))
}
