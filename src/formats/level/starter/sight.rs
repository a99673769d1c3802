//! Guesses from a level's properties which way its guards look, and how far they see.

use crate::formats::starter::roles::{is_among, words};
use crate::formats::starter::{is_writable, quoted};
use crate::lang::import::Inventory;

/// A range above this is taken to be in pixels.
const MAX_CELLS_SEEN: f64 = 30.0;

/// The first property whose name ends in one of the words, with its greatest value if all its
/// values are numbers.
fn find(inventory: &Inventory, last_words: &str) -> Option<(String, Option<f64>)> {
    let is_named = |name: &str| {
        is_writable(name)
            && words(name)
                .last()
                .is_some_and(|last| is_among(last_words, last))
    };
    let (name, values) = inventory
        .properties
        .iter()
        .find(|(name, _)| is_named(name))?;
    let numbers: Option<Vec<f64>> = values.iter().map(|value| value.parse().ok()).collect();
    let greatest = numbers.map(|numbers| numbers.into_iter().fold(0.0, f64::max));
    Some((quoted(name), greatest))
}

/// Whether some property seems to say how far or how wide a thing sees.
pub fn has_range(inventory: &Inventory) -> bool {
    let mut words = inventory.properties.keys().flat_map(|name| words(name));
    words.any(|word| is_among("sight vision fov view", &word))
}

/// A guard's `facing` and `reaching`.
pub fn guard_stance(inventory: &Inventory) -> String {
    let facing = match find(
        inventory,
        "facing direction dir heading looks angle rotation orientation",
    ) {
        Some((name, Some(_))) => format!("its {name} else 0 degrees"),
        Some((name, None)) => format!("its {name} else east"),
        None => "its rotation degrees".into(),
    };
    let range = match find(inventory, "range radius sight vision") {
        Some((name, Some(most))) if most > MAX_CELLS_SEEN => {
            format!("(its {name} else {most:.0} / {:.0})", inventory.cell_pixels)
        }
        Some((name, Some(_))) => format!("its {name} else 6"),
        _ => "6".into(),
    };
    let cone = match find(inventory, "fov") {
        Some((name, Some(_))) => format!("its {name} else 90"),
        _ => "90".into(),
    };
    format!("facing {facing} reaching sight {range} and cone {cone}")
}
