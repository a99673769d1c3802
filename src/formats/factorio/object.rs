//! A JSON object whose members keep their order and their spelling, so that what is not edited
//! comes back unchanged.

use std::borrow::Cow;
use std::fmt::{self, Display};

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::lang::diagnostic::clip;
use crate::lang::import::Fault;

/// Each member's key, and its value as JSON text.
#[derive(Default)]
pub struct Object<'a>(Vec<(String, Cow<'a, str>)>);

pub fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Fault> {
    serde_json::from_str(text).map_err(|error| {
        let error = error.to_string();
        let cause = error.split(" at line ").next().unwrap_or_default();
        Fault::new(format!(
            "the blueprint's JSON `{}` cannot be read: {}",
            clip(text),
            clip(cause)
        ))
        .help("import the blueprint into the game, and export it again")
    })
}

/// The items of a list. The game writes an empty list as `{}`.
pub fn items(list: &str) -> Result<Vec<&str>, Fault> {
    if matches!(list, "{}" | "null") {
        return Ok(Vec::new());
    }
    let items: Vec<&RawValue> = parse(list)?;
    Ok(items.into_iter().map(RawValue::get).collect())
}

/// The JSON text of a list whose items are JSON text already.
pub fn list(items: &[String]) -> String {
    format!("[{}]", items.join(","))
}

/// New JSON text for a value, or `None` to take the value out.
pub type Edited = Result<Option<String>, Fault>;

/// Edits each item of a list. A list that loses all its items is taken out, as the game does.
pub fn edit_items(text: &str, mut edit: impl FnMut(&str) -> Edited) -> Edited {
    let old = items(text)?;
    if old.is_empty() {
        return Ok(Some(text.into()));
    }
    let mut kept = Vec::new();
    for item in old {
        kept.extend(edit(item)?);
    }
    Ok((!kept.is_empty()).then(|| list(&kept)))
}

impl<'a> Object<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Fault> {
        parse(text)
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
        if let Some(value) = value {
            self.0.insert(at, (key.into(), value.into()));
        }
    }

    /// Edits a member's value, if there is such a member.
    pub fn edit(&mut self, key: &str, edit: impl FnOnce(&str) -> Edited) -> Result<(), Fault> {
        if let Some(value) = self.get(key) {
            let edited = edit(value)?;
            self.set(key, edited);
        }
        Ok(())
    }

    pub fn edit_all(&mut self, mut edit: impl FnMut(&str) -> Edited) -> Result<(), Fault> {
        for (key, value) in std::mem::take(&mut self.0) {
            if let Some(edited) = edit(&value)? {
                self.0.push((key, edited.into()));
            }
        }
        Ok(())
    }

    /// Adds items to a member that is a list, and makes that member if it is missing.
    pub fn append(&mut self, key: &str, more: Vec<String>) -> Result<(), Fault> {
        if !more.is_empty() {
            let old = items(self.get(key).unwrap_or("[]"))?;
            let all: Vec<String> = old.into_iter().map(String::from).chain(more).collect();
            self.set(key, Some(list(&all)));
        }
        Ok(())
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
