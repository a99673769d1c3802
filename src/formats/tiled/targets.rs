//! Finds the objects that `legend target of` matches.

use std::collections::{HashMap, HashSet};

use super::items::{Content, Item};
use crate::formats::level::drawing::Tally;
use crate::lang::diagnostic::clip;
use crate::lang::import::{Allowance, Fault, PropertyValue};

const POINTER_STEPS: u64 = 100;

/// By an object's ID, the names of the properties that point at it.
pub type Targets<'a> = HashMap<&'a str, Vec<&'a str>>;

/// Follows the properties with these names, and warns of those that point at no object.
pub fn targets<'a>(
    items: &'a [Item],
    names: &[&'a str],
    allowance: &Allowance,
) -> Result<(Targets<'a>, Vec<Fault>), Fault> {
    if names.is_empty() {
        return Ok(Default::default());
    }
    let objects = || {
        items.iter().filter_map(|item| {
            if let Content::Object(object) = &item.content {
                Some((item.element, object))
            } else {
                None
            }
        })
    };
    let ids: HashSet<&str> = objects()
        .filter_map(|(element, _)| element.get("id"))
        .collect();
    let mut targets = Targets::new();
    let mut warnings = Vec::new();
    for &name in names {
        let mut broken = Tally::default();
        for (element, object) in objects() {
            let values = object
                .properties
                .properties
                .get(name)
                .map_or(&[][..], PropertyValue::items);
            allowance.work(POINTER_STEPS * (1 + values.len() as u64))?;
            for value in values.iter().filter(|value| value.is_set()) {
                match value {
                    PropertyValue::Pointer(id) if ids.contains(&**id) => {
                        let pointers = targets.entry(id).or_default();
                        pointers.extend((pointers.last() != Some(&name)).then_some(name));
                    }
                    PropertyValue::Pointer(_) => broken.add(&element.location()),
                    PropertyValue::Plain(_)
                    | PropertyValue::PointerElsewhere(_)
                    | PropertyValue::Square(_)
                    | PropertyValue::List(_)
                    | PropertyValue::Record => {}
                }
            }
        }
        let warning = broken.warning(&format!(
            "this object's `{}` points at an object that has been deleted",
            clip(name)
        ));
        warnings
            .extend(warning.map(|warning| warning.help("point it at another object, or clear it")));
    }
    Ok((targets, warnings))
}
