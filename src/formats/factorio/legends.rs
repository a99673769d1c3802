//! What the scene's legends say of a blueprint's entities.

use std::collections::{BTreeSet, HashMap};

use super::blueprint::{Contents, Entity};
use super::entities;
use crate::lang::diagnostic::{clip, grouped, listed, nearest};
use crate::lang::import::{
    Bearer, Fault, IdleLegend, Inventory, Legend, Meaning, Request, is_likely_typo,
};

/// At most this many names are listed in a message, or searched for a typo.
const MAX_NAMES: usize = 300;

/// The legends that match one entity, by their indexes.
#[derive(Default)]
pub struct Given {
    pub zones: Vec<usize>,
    /// The latest of those that say what the entity is.
    pub main: Option<usize>,
}

/// Splits a legend's text, such as `substation[quality=rare]`, into the entity and the quality.
pub fn name_and_quality(text: &str) -> (&str, Option<&str>) {
    let split = text
        .strip_suffix(']')
        .and_then(|text| text.split_once("[quality="));
    split.map_or((text, None), |(name, quality)| (name, Some(quality)))
}

/// What is given for each entity, in their order.
pub fn match_entities(contents: &Contents, request: &Request) -> Result<Vec<Given>, Fault> {
    let mut by_name = HashMap::<&str, Vec<(usize, Option<&str>)>>::new();
    for (index, legend) in request.legends.iter().enumerate() {
        if let Some((name, quality)) = legend.matcher.name().map(name_and_quality) {
            by_name.entry(name).or_default().push((index, quality));
        }
    }
    let given_for = |entity: &Entity| {
        let named = by_name.get(&*entity.name).map_or(&[][..], Vec::as_slice);
        request.allowance.allocate(size_of_val(named) as u64)?;
        let own = entity.quality.as_deref().unwrap_or("normal");
        let mut given = Given::default();
        for &(index, quality) in named {
            if quality.is_some_and(|quality| quality != own) {
                continue;
            }
            if request.legends[index].meaning == Meaning::Zone {
                given.zones.push(index);
            } else {
                given.main = Some(index);
            }
        }
        Ok(given)
    };
    contents.entities.iter().map(given_for).collect()
}

/// Refuses entities that neither the table nor a legend knows, and lists them in the inventory.
pub fn refuse_unknown(
    contents: &Contents,
    given: &[Given],
    request: &mut Request,
) -> Result<(), Fault> {
    let mut names = BTreeSet::new();
    for (entity, given) in contents.entities.iter().zip(given) {
        if given.main.is_none() && entities::body(&entity.name, false).is_none() {
            names.insert(&*entity.name);
        }
    }
    let Some(first) = names.first().map(|name| clip(name)) else {
        return Ok(());
    };
    let mut inventory = Inventory::default();
    for name in &names {
        inventory.add_name(Bearer::Entity, name);
    }
    request.inventory = Some(inventory);
    let shown = names.iter().take(MAX_NAMES);
    let mut shown: Vec<_> = shown.map(|name| format!("`{}`", clip(name))).collect();
    if names.len() > MAX_NAMES {
        shown.push(format!(
            "{} more",
            grouped((names.len() - MAX_NAMES) as u64)
        ));
    }
    let shown = listed(&shown, "and");
    let fault = Fault::new(format!(
        "it has entities that the game without mods does not: {shown}"
    ));
    Err(fault.help(format!(
        "give each a kind of its size, as in `kind Modded size 3; legend \"{first}\" Modded`. \
         If it needs power, add `legend \"{first}\" zone consumers`"
    )))
}

/// The legends that name no entity of the blueprint. One that misses an entity by a typo goes into
/// `warnings` instead.
pub fn idle_legends(
    contents: &Contents,
    legends: &[Legend],
    warnings: &mut Vec<Fault>,
) -> Vec<IdleLegend> {
    let present: BTreeSet<&str> = contents
        .entities
        .iter()
        .map(|entity| &*entity.name)
        .collect();
    let names = legends
        .iter()
        .map(|legend| Some(name_and_quality(legend.matcher.name()?).0));
    let named: BTreeSet<&str> = names.clone().flatten().collect();
    let mut idle = Vec::new();
    for (index, name) in names.enumerate().take(MAX_NAMES) {
        let Some(name) = name.filter(|name| !present.contains(name)) else {
            continue;
        };
        let mut warning = None;
        if entities::body(name, false).is_none() {
            let message = format!("no entity has the name `{}`", clip(name));
            let help = |near: &str| format!("did you mean `legend \"{near}\"`?");
            let mut unmatched = present.difference(&named);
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
