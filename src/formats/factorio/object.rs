//! A JSON object whose members keep their order and their spelling, so that what is not edited comes back unchanged.

use std::borrow::Cow;
use std::fmt::{self, Display};

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// Each member's key, and its value as JSON text.
#[derive(Default)]
pub struct Object<'a>(Vec<(String, Cow<'a, str>)>);

/// The JSON text of a list whose items are JSON text already.
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    format!(
        "[{}]",
        items
            .into_iter()
            .map(|item| item.to_string())
            .collect::<Vec<_>>()
            .join(",")
    )
}

/// The items of a list. Anything else has none, since the game writes an empty list as `{}`.
pub fn items(list: &str) -> Vec<&str> {
    serde_json::from_str::<Vec<&RawValue>>(list)
        .unwrap_or_default()
        .into_iter()
        .map(RawValue::get)
        .collect()
}

impl<'a> Object<'a> {
    /// Anything but an object gives an empty one.
    pub fn parse(text: &'a str) -> Self {
        serde_json::from_str(text).unwrap_or_default()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0
            .iter()
            .rev()
            .find(|(own, _)| own == key)
            .map(|(_, value)| &**value)
    }

    /// Sets a member where it stands, or adds it at the end. `None` takes it out.
    pub fn set(&mut self, key: &str, value: Option<String>) {
        let at = self
            .0
            .iter()
            .position(|(own, _)| own == key)
            .unwrap_or(self.0.len());
        self.0.retain(|(own, _)| own != key);
        value
            .into_iter()
            .for_each(|value| self.0.insert(at, (key.into(), value.into())));
    }

    /// Edits each member's value, and takes out those for which `edit` gives nothing.
    pub fn edit(&mut self, mut edit: impl FnMut(&str) -> Option<String>) {
        self.0
            .retain_mut(|(_, value)| edit(value).map(|edited| *value = edited.into()).is_some());
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Display for Object<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let members = self
            .0
            .iter()
            .map(|(key, value)| format!("{}:{value}", serde_json::Value::from(&**key)));
        write!(formatter, "{{{}}}", members.collect::<Vec<_>>().join(","))
    }
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Object::default())
    }
}

impl<'de> Visitor<'de> for Object<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = members.next_entry::<String, &RawValue>()? {
            self.0.push((key, value.get().into()));
        }
        Ok(self)
    }
}
