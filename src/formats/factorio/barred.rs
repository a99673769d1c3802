//! The cells of a blueprint on which new pieces may not stand.

use std::collections::HashSet;

use super::entities;
use super::laid::Laid;
use super::legends::name_and_quality;
use super::plan::Plan;
use super::poles::MODELS;
use super::taken::{Grid, Square};
use crate::lang::import::{BarredCells, BarredKinds, Fault, Legend, Request};

pub fn barred_cells(
    entities: &[Laid],
    grid: Grid,
    plan: &Plan,
    request: &Request,
) -> Result<Vec<BarredCells>, Fault> {
    let Request {
        legends, allowance, ..
    } = request;
    let elevated = entities.iter().filter(|laid| laid.taken.is_elevated);
    let is_tall = |legend: &Legend| {
        let name = legend.matcher.name().map(|text| name_and_quality(text).0);
        name.and_then(entities::building)
            .is_some_and(|building| building.is_tall)
    };
    let under_rails = BarredCells {
        kinds: listed(vec!["Big-pole", "Roboport"], legends, is_tall),
        cells: plan.cells(elevated.flat_map(|laid| laid.taken.squares()), allowance)?,
        reason: "it would be under an elevated rail",
        help: "it is too tall; every pole but the big one fits there",
    };

    // A pole that the blueprint's author put on such a cell shows that the cell is not needed.
    let poles = entities.iter().filter(|laid| laid.is_pole);
    let of_poles: HashSet<Square> = poles.flat_map(|laid| laid.taken.squares()).collect();
    let (occupied, empty): (Vec<Square>, Vec<Square>) = entities
        .iter()
        .flat_map(|laid| grid.item_squares(laid.entity))
        .filter(|square| !of_poles.contains(square))
        .partition(|square| plan.is_occupied(*square));
    let for_items = |kinds, squares: Vec<Square>| {
        Ok::<_, Fault>(BarredCells {
            kinds,
            cells: plan.cells(squares.into_iter(), allowance)?,
            reason: "an inserter, a drill or the end of a belt needs that cell",
            help: "leave it free for what is to be built or dropped there",
        })
    };
    // A machine or a chest that is removed may be replaced by another, but not by a pole.
    let pole_kinds = MODELS.iter().map(|model| model.kind).collect();
    let pole_kinds = listed(pole_kinds, legends, |legend| legend.kind.has_links);
    Ok(vec![
        under_rails,
        for_items(BarredKinds::All, empty)?,
        for_items(pole_kinds, occupied)?,
    ])
}

/// Some kinds of the pack, and the kinds of the legends that pass a test.
fn listed(
    of_pack: Vec<&'static str>,
    legends: &[Legend],
    test: impl Fn(&Legend) -> bool,
) -> BarredKinds {
    let of_legends = (0..legends.len()).filter(|&index| test(&legends[index]));
    BarredKinds::Listed {
        of_pack,
        of_legends: of_legends.collect(),
    }
}
