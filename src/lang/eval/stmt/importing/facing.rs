//! Notices a tile or an object that says which way it looks, when its legend does not listen.

use crate::lang::diagnostic::{Diagnostic, clip};
use crate::lang::eval::expr::direction_named;
use crate::lang::import::{Matcher, ObjectProperties};

/// The properties that most likely say which way a thing looks.
const LIKE_FACING: [&str; 9] = [
    "facing",
    "angle",
    "direction",
    "dir",
    "heading",
    "rotation",
    "orientation",
    "faces",
    "looks",
];
const MAX_PROPERTIES: usize = 300;

/// The properties that a legend's `its` has asked for. `None` stands for the rotation.
#[derive(Default)]
pub struct Asked {
    pub for_facing: Vec<Option<String>>,
    /// A property such as `angle` may be the width of a cone, and then says nothing of the facing.
    pub in_all: Vec<Option<String>>,
}

/// `matcher` is that of the thing's legend.
pub fn ignored_facing(
    thing: &ObjectProperties,
    matcher: &Matcher,
    asked: &Asked,
) -> Option<Diagnostic> {
    let is_turned = thing.rotation % 360.0 != 0.0;
    let has = |asked: &Option<String>| match asked {
        Some(name) => thing.properties.get(name).is_some(),
        None => is_turned,
    };
    if asked.for_facing.iter().any(has) {
        return None;
    }
    let mut heeded: Vec<&str> = asked.in_all.iter().flatten().map(String::as_str).collect();
    if let Matcher::Property { name, .. } = matcher {
        heeded.push(name);
    }
    let is_among =
        |names: &[&str], name: &str| names.iter().any(|own| own.eq_ignore_ascii_case(name));
    for name in thing.properties.names().take(MAX_PROPERTIES) {
        if is_among(&LIKE_FACING, name)
            && !is_among(&heeded, name)
            && let Some(value) = thing.properties.get(name)?.text()
            && !value.is_empty()
        {
            return Some(ignored_property(name, value));
        }
    }
    is_turned.then(|| {
        let what = format!("this object is turned by {} degrees", thing.rotation);
        ignored(&what).help(add_facing("its rotation degrees"))
    })
}

fn ignored_property(name: &str, value: &str) -> Diagnostic {
    let help = if value.parse::<f64>().is_ok() {
        add_facing(&format!("its \"{name}\" else 0 degrees"))
    } else if direction_named(value).is_some() {
        add_facing(&format!("its \"{name}\" else east"))
    } else {
        format!(
            "give this value a legend below the other, such as \
             `legend property \"{name}\" = \"{}\" KIND facing east`",
            clip(value)
        )
    };
    ignored(&format!("this has the property `{name}`")).help(help)
}

fn ignored(what: &str) -> Diagnostic {
    Diagnostic::omission(format!("{what}, which its legend ignores"))
}

fn add_facing(phrase: &str) -> String {
    format!("to turn the piece that way, add `facing {phrase}` to the legend")
}
