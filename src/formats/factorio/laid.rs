//! Works out what each entity of a blueprint is, and where it lies.

use std::collections::HashSet;

use super::blueprint::{COPPER, Contents, Entity};
use super::legends::{Given, match_entities, refuse_unknown};
use super::poles::Pole;
use super::taken::{Grid, Rectangle, Square, Taken, settle_overlaps};
use crate::lang::import::{Fault, Request};

const CELL_BYTES: u64 = 200;

/// An entity, with what has been worked out about it.
pub struct Laid<'a> {
    pub entity: &'a Entity,
    pub given: Given,
    pub taken: Taken,
    /// Whether it is a pole of the game, or has a kind with `links`.
    pub is_pole: bool,
    /// Whether it is a pole with a red or green wire, or a wire to a power switch.
    pub is_wired: bool,
}

/// Also gives the cells of all footprints.
pub fn lay_out<'a>(
    contents: &'a Contents,
    grid: Grid,
    request: &mut Request,
) -> Result<(Vec<Laid<'a>>, HashSet<Square>), Fault> {
    let all_given = match_entities(contents, request)?;
    refuse_unknown(contents, &all_given, request)?;
    let legend_of = |given: &Given| given.main.map(|index| &request.legends[index]);
    let mut all_taken = Vec::new();
    for (entity, given) in contents.entities.iter().zip(&all_given) {
        let taken = grid.taken_by(entity, legend_of(given));
        let cells = taken.touched.len() as u64 + taken.footprint.map_or(0, Rectangle::cell_count);
        let marks = cells.saturating_mul(1 + given.zones.len() as u64);
        request
            .allowance
            .allocate(marks.saturating_add(4).saturating_mul(CELL_BYTES))?;
        all_taken.push(taken);
    }
    let standing = settle_overlaps(contents, &mut all_taken)?;
    let special = ends_of_special_wires(contents);
    let mut entities = Vec::new();
    for ((entity, given), taken) in contents.entities.iter().zip(all_given).zip(all_taken) {
        let has_links = legend_of(&given).is_some_and(|legend| legend.kind.has_links);
        let is_pole = has_links || Pole::of(entity).is_some();
        entities.push(Laid {
            entity,
            given,
            taken,
            is_pole,
            is_wired: is_pole && special.contains(&entity.entity_number),
        });
    }
    Ok((entities, standing))
}

/// The entities with a red or green wire, or a wire to a power switch.
fn ends_of_special_wires(contents: &Contents) -> HashSet<u64> {
    let switches = contents.switches();
    let special = contents.wires.iter().filter(|[a, from, b, to]| {
        [*from, *to] != [COPPER; 2] || switches.contains(a) || switches.contains(b)
    });
    special.flat_map(|&[a, _, b, _]| [a, b]).collect()
}
