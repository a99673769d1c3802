//! The custom properties of a tile or an object.

use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub enum PropertyValue {
    /// A number, a truth value or a text, as the file spells it.
    Plain(Box<str>),
    /// The ID of an object.
    Pointer(Box<str>),
    /// The x and y of a square of the owner's layer.
    Square([i64; 2]),
    List(Vec<PropertyValue>),
    /// A value with members of its own, which no legend can ask for.
    Record,
}

impl PropertyValue {
    /// The items of a list, or else the value itself.
    pub fn items(&self) -> &[PropertyValue] {
        if let Self::List(items) = self {
            items
        } else {
            std::slice::from_ref(self)
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Plain(text) | Self::Pointer(text) = self {
            Some(text)
        } else {
            None
        }
    }

    /// Whether it is anything but false, 0 or empty. Old files give no types, so the spelling decides.
    pub fn is_set(&self) -> bool {
        let is_unset = |text: &str| {
            text.is_empty() || text.eq_ignore_ascii_case("false") || text.parse() == Ok(0.0)
        };
        self.items()
            .iter()
            .any(|item| !item.text().is_some_and(is_unset))
    }
}

pub type PropertyTable = BTreeMap<Box<str>, PropertyValue>;

/// A thing's own properties, over those that it inherits.
#[derive(Clone, Debug, Default)]
pub struct Properties(Vec<Rc<PropertyTable>>);

impl Properties {
    pub fn new(table: PropertyTable) -> Self {
        Self(if table.is_empty() {
            Vec::new()
        } else {
            vec![Rc::new(table)]
        })
    }

    /// These, with `weaker` for the names that they lack.
    pub fn over(&self, weaker: &Self) -> Self {
        Self([&self.0[..], &weaker.0].concat())
    }

    pub fn get(&self, name: &str) -> Option<&PropertyValue> {
        self.0.iter().find_map(|table| table.get(name))
    }

    /// A name may come more than once.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .flat_map(|table| table.keys())
            .map(|name| &**name)
    }

    /// How many tables a look-up may search.
    pub fn depth(&self) -> u64 {
        self.0.len() as u64
    }
}

/// What a legend's `its` can ask of a tile or an object.
#[derive(Debug, Default)]
pub struct ObjectProperties {
    pub properties: Properties,
    /// An object's rotation, in degrees clockwise.
    pub rotation: f64,
}
