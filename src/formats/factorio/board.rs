//! Lays a blueprint's entities out on a board.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use super::blueprint::{Blueprint, COPPER, Contents, Entity, blueprints};
use super::entities::{self, Body, CollisionBox, touched_cells};
use super::plan::{Given, Plan, Square, Taken, squares};
use crate::engine::grid::Cells;
use crate::lang::diagnostic::{clip, grouped, listed, nearest, plural};
use crate::lang::import::{
    Allowance, Attachment, BarredCells, Bearer, Fault, File, IdleLegend, ImportedBoard, Inventory,
    Legend, Level, Meaning, Request, is_likely_typo,
};

/// The game's world ends a million tiles from its centre.
const FURTHEST: f64 = 4e6;
const CELL_BYTES: u64 = 200;
const MAX_COMPARED: usize = 300;
/// The square of the length of a big pole's wires before 2.0, in half cells.
const OLD_BIG_POLE_WIRES: u128 = 60 * 60;
const POLES: [&str; 4] = ["Small-pole", "Medium-pole", "Big-pole", "Substation"];

/// What an export needs to know of a board's blueprint.
pub struct ImportedBlueprint {
    pub(super) blueprint: Blueprint,
    pub(super) contents: Contents,
    /// How far the blueprint's grid lies from whole numbers. That is 0 since version 1.0.
    pub(super) offset: [f64; 2],
    /// For each entity, the corners of the pieces that stand for it. It is gone once they all are.
    pub(super) corners: Vec<Vec<Square>>,
    /// The numbers of the poles with a wire that an export could not replace.
    pub(super) wired: HashSet<u64>,
}

impl Attachment for ImportedBlueprint {}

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
    let (allowance, legends) = (request.allowance, request.legends);
    let contents = blueprint.contents(allowance)?;
    let positions = contents
        .entities
        .iter()
        .map(|entity| [entity.position.x, entity.position.y])
        .chain(contents.tiles.iter().copied());
    if positions.flatten().any(|number| number.abs() > FURTHEST) {
        return Err(Fault::damaged(
            "something in it lies beyond the edge of the game's world",
        ));
    }
    let mut by_name = HashMap::<&str, Given>::new();
    for (index, legend) in legends.iter().enumerate() {
        let Some(given) = legend
            .matcher
            .name()
            .map(|name| by_name.entry(name).or_default())
        else {
            continue;
        };
        if legend.meaning == Meaning::Zone {
            given.zones.push(index)
        } else {
            given.main = Some(index)
        }
    }
    let nothing = Given::default();
    let given: Vec<&Given> = contents
        .entities
        .iter()
        .map(|entity| by_name.get(&*entity.name).unwrap_or(&nothing))
        .collect();
    refuse_unknown(&contents, &given, request)?;

    let (offset, special) = (grid_offset(&contents), ends_of_special_wires(&contents));
    let is_pole = |(entity, given): &(&Entity, &&Given)| {
        matches!(entities::body(&entity.name, false), Some(Body::Piece { kind, .. }) if POLES.contains(kind))
            || given
                .main
                .is_some_and(|index| legends[index].kind.has_links)
    };
    let poles = contents
        .entities
        .iter()
        .zip(&given)
        .filter(is_pole)
        .map(|(entity, _)| entity.entity_number);
    let wired: HashSet<u64> = poles.filter(|number| special.contains(number)).collect();
    let take = |(entity, given): (&Entity, &&Given)| {
        let taken = taken_by(
            entity,
            contents.is_before_2,
            offset,
            given.main.map(|index| &legends[index]),
        );
        let cells = taken.touched.len() as u64
            + taken.footprint.map_or(0, |(_, [width, height])| {
                u64::from(width) * u64::from(height)
            });
        allowance
            .allocate(
                CELL_BYTES
                    * (4 + cells + given.zones.len() as u64 * (1 + taken.touched.len() as u64)),
            )
            .map(|()| taken)
    };
    let mut taken: Vec<Taken> = contents
        .entities
        .iter()
        .zip(&given)
        .map(take)
        .collect::<Result<_, _>>()?;
    let mut plan = Plan::round(&contents, &taken, offset)?;
    let mut corners = Vec::new();
    plan.standing = settle_overlaps(&contents, &mut taken);
    for ((entity, given), taken) in contents.entities.iter().zip(&given).zip(&taken) {
        corners.push(plan.add(
            entity,
            contents.is_before_2,
            taken,
            given,
            wired.contains(&entity.entity_number),
            legends,
        ));
    }
    let under_rails = taken
        .iter()
        .filter(|taken| taken.is_elevated)
        .flat_map(|taken| &taken.touched);
    let under_rails = Cells::union(
        under_rails.map(|&square| plan.area((square, [1; 2]))),
        allowance.budget,
    )?;
    let mut warnings = Vec::from_iter(power_switches(&contents));
    let idle = idle_legends(&contents, legends, &mut warnings);
    let under_rails = BarredCells {
        kinds: &["Big-pole"],
        cells: under_rails,
        reason: "it would be under an elevated rail",
        help: "every other pole fits there",
    };
    let mut wire_lengths = Vec::new();
    if contents.is_before_2 {
        wire_lengths.push(("Big-pole", OLD_BIG_POLE_WIRES));
    }
    let imported = ImportedBlueprint {
        blueprint: blueprint.clone(),
        contents,
        offset,
        corners,
        wired,
    };
    Ok(ImportedBoard {
        warnings,
        idle,
        optional_zones: &["consumers", "wired", "inside"],
        placing_help: Some(
            "two entities of the blueprint overlap there, or a legend gives one a kind of the \
             wrong size",
        ),
        barred: vec![under_rails],
        wire_lengths,
        attachment: Some(Rc::new(imported)),
        ..plan.finish(allowance)?
    })
}

/// Gives the cells of all footprints. An obstacle that overlaps something, as a signal on an elevated rail may, is left
/// with the cells that are free.
fn settle_overlaps(contents: &Contents, taken: &mut [Taken]) -> HashSet<Square> {
    let is_obstacle = |entity: &Entity| {
        matches!(
            entities::body(&entity.name, false),
            Some(Body::Piece {
                kind: "Obstacle",
                ..
            })
        )
    };
    let (obstacles, others): (Vec<_>, Vec<_>) = contents
        .entities
        .iter()
        .zip(taken)
        .partition(|(entity, _)| is_obstacle(entity));
    let mut standing: HashSet<Square> = others
        .iter()
        .filter_map(|(_, taken)| taken.footprint)
        .flat_map(squares)
        .collect();
    for (_, taken) in obstacles {
        let overlapping = taken
            .footprint
            .take_if(|&mut footprint| squares(footprint).any(|square| standing.contains(&square)));
        taken
            .touched
            .extend(overlapping.into_iter().flat_map(squares));
        standing.extend(taken.footprint.into_iter().flat_map(squares));
    }
    standing
}

fn refuse_unknown(
    contents: &Contents,
    given: &[&Given],
    request: &mut Request,
) -> Result<(), Fault> {
    let is_unknown = |(entity, given): &(&Entity, &&Given)| {
        given.main.is_none() && entities::body(&entity.name, false).is_none()
    };
    let names: BTreeSet<&str> = contents
        .entities
        .iter()
        .zip(given)
        .filter(is_unknown)
        .map(|(entity, _)| &*entity.name)
        .collect();
    let Some(first) = names.first() else {
        return Ok(());
    };
    let mut inventory = Inventory::default();
    names
        .iter()
        .for_each(|name| inventory.add_name(Bearer::Entity, name));
    request.inventory = Some(inventory);
    let more = names
        .len()
        .checked_sub(MAX_COMPARED + 1)
        .map(|more| format!("{} more", grouped(more as u64 + 1)));
    let quoted: Vec<_> = names
        .iter()
        .take(MAX_COMPARED)
        .map(|name| format!("`{}`", clip(name)))
        .chain(more)
        .collect();
    Err(Fault::new(format!("it has entities that the game without mods does not: {}", listed(&quoted, "and"))).help(format!(
        "give each a kind of its size, as in `kind Modded size 3; legend \"{0}\" Modded`. If it needs power, add `legend \"{0}\" zone consumers`",
        clip(first)
    )))
}

fn turned_size([width, height]: [u32; 2], sixteenths: usize) -> [u32; 2] {
    if sixteenths % 8 == 4 {
        [height, width]
    } else {
        [width, height]
    }
}

/// Old blueprints are centred on any point, so their grid is taken to be the one that most entities keep to.
fn grid_offset(contents: &Contents) -> [f64; 2] {
    let mut votes = [0; 2];
    for entity in &contents.entities {
        let Some(Body::Piece { size, .. }) = entities::body(&entity.name, contents.is_before_2)
        else {
            continue;
        };
        let size = turned_size(*size, entity.sixteenths(contents.is_before_2));
        for (axis, centre) in [entity.position.x, entity.position.y]
            .into_iter()
            .enumerate()
        {
            votes[axis] += if (centre - f64::from(size[axis]) / 2.0).rem_euclid(1.0) == 0.5 {
                1
            } else {
                -1
            };
        }
    }
    votes.map(|votes: i64| if votes > 0 { -0.5 } else { 0.0 })
}

fn taken_by(
    entity: &Entity,
    is_before_2: bool,
    offset: [f64; 2],
    legend: Option<&Legend>,
) -> Taken {
    let (position, sixteenths) = (
        [entity.position.x - offset[0], entity.position.y - offset[1]],
        entity.sixteenths(is_before_2),
    );
    let centred = |size| {
        let size = turned_size(size, sixteenths);
        Some((
            [0, 1].map(|axis| (position[axis] - f64::from(size[axis]) / 2.0 + 0.5).floor() as i64),
            size,
        ))
    };
    let touched = |boxes: &[CollisionBox], turns: f64| {
        let (sine, cosine) = (turns * std::f64::consts::TAU).sin_cos();
        let turned = boxes
            .iter()
            .map(|corners| corners.map(|[x, y]| [x * cosine - y * sine, x * sine + y * cosine]));
        turned
            .flat_map(|corners| touched_cells(corners, position))
            .collect()
    };
    match entities::body(&entity.name, is_before_2) {
        _ if legend.is_some_and(|legend| legend.meaning == Meaning::Open) => Taken::default(),
        None => Taken {
            footprint: centred(
                legend.map_or([1; 2], |legend| legend.kind.size.map(|side| side.max(1))),
            ),
            ..Taken::default()
        },
        Some(Body::Nothing) => Taken::default(),
        Some(Body::Loose(boxes)) => Taken {
            touched: touched(boxes, entity.orientation % 1.0),
            ..Taken::default()
        },
        Some(Body::Track { is_elevated, boxes }) => Taken {
            footprint: None,
            touched: touched(&boxes[sixteenths / 2], 0.0),
            is_elevated: *is_elevated,
        },
        Some(Body::Piece { size, overhang, .. }) => Taken {
            footprint: centred(*size),
            touched: touched(overhang, sixteenths as f64 / 16.0),
            is_elevated: false,
        },
    }
}

/// The entities with a red or green wire, or a wire to a power switch.
fn ends_of_special_wires(contents: &Contents) -> HashSet<u64> {
    let switches = contents
        .entities
        .iter()
        .filter(|entity| entity.name == "power-switch");
    let switches: HashSet<u64> = switches.map(|entity| entity.entity_number).collect();
    let special = contents.wires.iter().filter(|[a, from, b, to]| {
        [*from, *to] != [COPPER; 2] || switches.contains(a) || switches.contains(b)
    });
    special.flat_map(|&[a, _, b, _]| [a, b]).collect()
}

fn power_switches(contents: &Contents) -> Option<Fault> {
    let mut switches = contents
        .entities
        .iter()
        .filter(|entity| entity.name == "power-switch");
    let (first, others) = (&switches.next()?.position, switches.count() as u64);
    let others = if others > 0 {
        format!(", and {}", plural(others, "other"))
    } else {
        String::new()
    };
    let message = format!(
        "it has a power switch at {},{}{others}",
        first.x.floor(),
        first.y.floor()
    );
    Some(
        Fault::new(message)
            .help("`linked` and an export may join its two sides into one network: check those wires in the game"),
    )
}

/// A legend that misses an entity of the blueprint by a typo goes into `warnings` instead.
fn idle_legends(
    contents: &Contents,
    legends: &[Legend],
    warnings: &mut Vec<Fault>,
) -> Vec<IdleLegend> {
    let entities = contents.entities.iter();
    let present: BTreeSet<&str> = entities.map(|entity| &*entity.name).collect();
    let names = legends.iter().map(|legend| legend.matcher.name());
    let named: HashSet<&str> = names.clone().flatten().collect();
    let mut idle = Vec::new();
    for (index, name) in names.enumerate().take(MAX_COMPARED) {
        let Some(name) = name.filter(|name| !present.contains(name)) else {
            continue;
        };
        let mut warning = None;
        if entities::body(name, false).is_none() {
            let message = format!("no entity has the name `{}`", clip(name));
            let help = |near: &str| format!("did you mean `legend \"{near}\"`?");
            let mut unmatched = present.iter().filter(|other| !named.contains(*other));
            if let Some(near) = unmatched.find(|other| is_likely_typo(name, other)) {
                warnings.push(Fault::omission(message).help(help(near)));
                continue;
            }
            let near = nearest(name, entities::names());
            warning = near.map(|near| Fault::new(message).help(help(near)));
        }
        idle.push(IdleLegend { index, warning });
    }
    idle
}
