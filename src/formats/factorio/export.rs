//! Writes an imported blueprint back, without what was removed and with what was added.

use std::collections::{HashMap, HashSet};

use super::board::ImportedBlueprint;
use super::entities::{self, Body};
use super::legends::name_and_quality;
use super::rewrite::{Change, NewEntity, rewrite};
use super::string;
use super::taken::{Grid, Rectangle, Square, turned_size};
use super::wires::{MAX_OLD_WIRES, NewWires, new_wires};
use crate::engine::grid::Terminal;
use crate::engine::grid::geometry::{COLUMN, ROW};
use crate::formats::format::Exported;
use crate::lang::diagnostic::{clip, grouped, plural};
use crate::lang::import::{Allowance, BoardContents, Fault, Placed};

pub fn write(board: &BoardContents, _name: &str) -> Result<Exported, Fault> {
    let imported = board.attached::<ImportedBlueprint>().ok_or_else(|| {
        Fault::new("this board comes from no blueprint").help(
            "`use factorio` and `import` one; for a plain list of pieces, export to a .csv file",
        )
    })?;
    let contents = &imported.contents;
    let kept = kept_entities(board, imported)?;
    let used: HashSet<u64> = contents
        .entities
        .iter()
        .map(|entity| entity.entity_number)
        .collect();
    let unused = (1..).filter(|number| !used.contains(number));
    let added: Vec<(u64, &Placed)> = unused.zip(&board.added).collect();
    let mut change = Change {
        kept: kept.iter().map(|(number, _)| *number).collect(),
        ..Change::default()
    };
    for &(number, piece) in &added {
        change
            .added
            .push((number, new_entity(board, piece, imported.grid)?));
    }

    let removed = contents.entities.len() - kept.len();
    // A blueprint that the scene has left alone keeps the networks that its author gave it.
    if board.searches.any_linked || removed > 0 || !added.is_empty() {
        let old = kept
            .iter()
            .filter_map(|&(number, piece)| Some((number, piece?)));
        let terminal = |(number, piece): (u64, &Placed)| {
            Some((number, Terminal::new(piece.footprint, piece.links?)))
        };
        let (numbers, terminals): (Vec<u64>, Vec<Terminal>) =
            old.chain(added).filter_map(terminal).unzip();
        let allowance = Allowance::new(board.budget);
        let NewWires { wires, is_split } = new_wires(contents, &numbers, &terminals, &allowance)?;
        change.wires = wires;
        if is_split {
            return Err(too_many_wires());
        }
    }
    let pieces = plural(change.added.len() as u64, "new piece");
    let wires = plural(change.wires.len() as u64, "new wire");
    let summary = if change.added.is_empty() && change.wires.is_empty() && removed == 0 {
        "the blueprint, unchanged,".into()
    } else {
        format!(
            "the blueprint, with {pieces}, {wires} and {} removed,",
            grouped(removed as u64)
        )
    };
    Ok(Exported {
        bytes: string::encode(&rewrite(imported, &change)?)?.into(),
        contents: summary,
        advice: "copy its text, and paste it into the game's \"Import string\"".into(),
        warnings: Vec::new(),
    })
}

fn too_many_wires() -> Fault {
    let fault = Fault::new(format!(
        "some poles that are within reach cannot be wired, since a pole takes only \
         {MAX_OLD_WIRES} wires before 2.0"
    ));
    fault.help("remove the old poles round them too, or add a pole between them")
}

fn footprint(board: &BoardContents, piece: &Placed) -> Rectangle {
    let [_, y, x] = board.coordinates(piece.footprint.low);
    Rectangle {
        corner: [x, y],
        size: [COLUMN, ROW].map(|axis| piece.footprint.length(axis)),
    }
}

/// The number of each entity that stays, with one of its pieces if it has any.
fn kept_entities<'a>(
    board: &'a BoardContents<'a>,
    imported: &ImportedBlueprint,
) -> Result<Vec<(u64, Option<&'a Placed<'a>>)>, Fault> {
    let by_corner = |piece| (footprint(board, piece).corner, piece);
    let old: HashMap<Square, &Placed> = board.imported.iter().map(by_corner).collect();
    let mut new = HashMap::<Square, &Placed>::new();
    for piece in &board.added {
        for square in footprint(board, piece).squares() {
            if let Some(other) = new.insert(square, piece) {
                let [piece, other] = [piece, other].map(|piece| board.describe(piece));
                let fault = Fault::new(format!("{piece} overlaps {other}"));
                return Err(fault.help("entities do not stack, so move or remove one of them"));
            }
        }
    }
    let mut kept = Vec::new();
    for (entity, presence) in imported.contents.entities.iter().zip(&imported.presences) {
        let piece = presence
            .corners
            .iter()
            .find_map(|corner| old.get(corner).copied());
        if let (None, Some([x, y])) = (piece, presence.corners.first()) {
            if imported.wired.contains(&entity.entity_number) {
                return Err(Fault::new(format!(
                    "the pole at {x},{y} was removed, and it carries a circuit wire or a power \
                     switch's wire"
                ))
                .help("that circuit would be cut, so keep such poles: `remove … except wired`"));
            }
            continue;
        }
        if let Some(piece) = presence.squares.iter().find_map(|square| new.get(square)) {
            let piece = board.describe(piece);
            let name = clip(&entity.name);
            let fault = Fault::new(format!("{piece} overlaps the blueprint's `{name}`"));
            return Err(fault.help(
                "an entity stays until all its pieces are removed, and one that a legend made \
                 a wall always stays",
            ));
        }
        kept.push((entity.entity_number, piece));
    }
    Ok(kept)
}

fn new_entity<'a>(
    board: &BoardContents<'a>,
    piece: &Placed,
    grid: Grid,
) -> Result<NewEntity<'a>, Fault> {
    let Rectangle { corner, size } = footprint(board, piece);
    let centre = |axis: usize| corner[axis] as f64 + f64::from(size[axis]) / 2.0;
    let position = [0, 1].map(|axis| centre(axis) + grid.offset[axis]);
    let described = board.describe(piece);
    let kind = clip(piece.kind);
    let text = entities::name_of_kind(piece.kind).or_else(|| board.legend_for(piece.kind));
    let (name, quality) = text.map(name_and_quality).ok_or_else(|| {
        Fault::new(format!(
            "{described} has a kind that stands for no one entity"
        ))
        .help(format!(
            "give it an entity's name, as in `legend \"radar\" {kind}`"
        ))
    })?;
    let building = entities::building(name);
    // Poles, beacons and roboports cannot be turned.
    let can_turn = building.map_or(piece.links.is_none(), |building| {
        matches!(building.kind, "Machine" | "Obstacle")
    });
    let sixteenths = if can_turn {
        2 * piece.facing.eighths()
    } else {
        0
    };
    if can_turn && (!piece.facing.is_compass() || piece.facing.is_diagonal()) {
        let fault = Fault::new(format!("{described} faces between two sides of the grid"));
        return Err(fault.help("face it north, east, south or west"));
    }
    let body = entities::body(name, grid.is_before_2);
    if matches!(body, Some(Body::Track { .. } | Body::Nothing)) {
        let fault = Fault::new(format!(
            "{described} is a `{name}`, which keeps to the rails"
        ));
        return Err(fault.help("add rails and trains in the game"));
    }
    // An import takes such a kind's size as the entity faces north, and `place` as it faces east.
    if body.is_none() && size[0] != size[1] {
        let fault = Fault::new(format!("{described} is from a mod, and is not square"));
        return Err(
            fault.help("it is not known which way such an entity lies, so add it in the game")
        );
    }
    if let Some(building) = building
        && turned_size(building.size, sixteenths) != size
    {
        let [height, width] = building.size;
        let fault = Fault::new(format!("{described} does not have the size of a `{name}`"));
        return Err(fault.help(format!(
            "give {kind} `size {width} by {height}`, which is that entity's as it faces east"
        )));
    }
    Ok(NewEntity {
        name,
        quality: quality.filter(|quality| *quality != "normal"),
        position,
        sixteenths,
    })
}
