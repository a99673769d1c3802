//! A value in one of Godot's text files.

use crate::formats::level::figure::Vec2;

pub enum Value {
    /// A number, `true`, `false` or `null`, as the file spells it.
    Word(Box<str>),
    Text(Box<str>),
    NodePath(Box<str>),
    List(Vec<Value>),
    Dictionary(Vec<(Value, Value)>),
    /// A vector, a rectangle, a transform or a packed array of numbers.
    Numbers(Vec<f64>),
    /// The letters of a `PackedByteArray`.
    Base64(Box<str>),
    /// The ID of a resource in another file.
    ExtResource(Box<str>),
    /// The ID of a resource in the same file.
    SubResource(Box<str>),
}

impl Value {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Word(text) | Self::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<f64> {
        self.text()?.parse().ok()
    }

    pub fn is(&self, word: &str) -> bool {
        matches!(self, Self::Word(own) if **own == *word)
    }

    pub fn numbers(&self) -> &[f64] {
        match self {
            Self::Numbers(numbers) => numbers,
            _ => &[],
        }
    }

    pub fn vector(&self) -> Option<Vec2> {
        self.numbers().try_into().ok()
    }

    pub fn points(&self) -> Vec<Vec2> {
        self.numbers().as_chunks().0.to_vec()
    }

    pub fn items(&self) -> &[Value] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &Value)> {
        let entries = match self {
            Self::Dictionary(entries) => &entries[..],
            _ => &[],
        };
        let named = entries.iter();
        named.filter_map(|(key, value)| Some((key.text()?, value)))
    }

    pub fn entry(&self, name: &str) -> Option<&Value> {
        let found = self.entries().find(|&(key, _)| key == name);
        found.map(|(_, value)| value)
    }
}

/// A node or a resource. Godot does not save a property that has its default value.
pub trait HasProperties {
    fn get(&self, name: &str) -> Option<&Value>;

    fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.text()
    }

    fn number(&self, name: &str, default: f64) -> f64 {
        self.get(name).and_then(Value::number).unwrap_or(default)
    }

    fn vector(&self, name: &str, default: Vec2) -> Vec2 {
        self.get(name).and_then(Value::vector).unwrap_or(default)
    }

    fn flag(&self, name: &str, default: bool) -> bool {
        self.get(name).map_or(default, |value| value.is("true"))
    }

    fn points(&self, name: &str) -> Vec<Vec2> {
        self.get(name).map(Value::points).unwrap_or_default()
    }
}
