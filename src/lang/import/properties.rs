//! The custom properties of a tile or an object.

use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub enum PropertyValue {
    /// A number, a truth value or a text, as the file spells it.
    Plain(Box<str>),
    /// The ID of an object.
    Pointer(Box<str>),
    /// The ID of an object in another level.
    PointerElsewhere(Box<str>),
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

    /// Whether it is anything but false, 0 or empty. Old files give no types, so the spelling
    /// decides.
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

/// What a name is compared by when letter case does not count. A name of one character has no
/// such form, since it keeps its case.
pub fn folded(name: &str) -> Option<String> {
    name.chars().nth(1).map(|_| name.to_lowercase())
}

/// The properties that one object, tile, layer or class sets.
#[derive(Debug)]
struct OwnProperties {
    values: PropertyTable,
    /// The names that have a capital, by their folded forms.
    spellings: BTreeMap<String, Box<str>>,
}

/// A thing's own properties, over those that it inherits.
#[derive(Clone, Debug, Default)]
pub struct Properties(Vec<Rc<OwnProperties>>);

impl Properties {
    pub fn new(values: PropertyTable) -> Self {
        if values.is_empty() {
            return Self::default();
        }
        let with_capitals = values
            .keys()
            .filter(|name| name.contains(char::is_uppercase));
        let spellings = with_capitals.filter_map(|name| Some((folded(name)?, name.clone())));
        let spellings = spellings.collect();
        Self(vec![Rc::new(OwnProperties { values, spellings })])
    }

    /// These, with `weaker` for the names that they lack.
    pub fn over(&self, weaker: &Self) -> Self {
        Self([&self.0[..], &weaker.0].concat())
    }

    pub fn get(&self, name: &str) -> Option<&PropertyValue> {
        self.find(name).map(|(_, value)| value)
    }

    /// The property of this name, or else one whose name differs only in letter case. It comes with
    /// its name as the file spells it.
    pub fn find(&self, name: &str) -> Option<(&str, &PropertyValue)> {
        let mut tables = self.0.iter();
        let exact = tables.find_map(|own| own.values.get_key_value(name));
        let (spelling, value) = exact.or_else(|| {
            let folded = folded(name)?;
            self.0.iter().find_map(|own| {
                let spelling = own.spellings.get(&folded).map_or(&*folded, |name| name);
                own.values.get_key_value(spelling)
            })
        })?;
        Some((spelling, value))
    }

    /// A name may come more than once.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .flat_map(|own| own.values.keys())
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
