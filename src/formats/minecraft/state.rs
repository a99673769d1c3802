//! A block's name and properties, from either of the ways that they are written.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserializer, MapAccess, Visitor};

pub struct State<'a> {
    /// Without the game's own namespace: `chest`, `create:shaft`.
    pub name: &'a str,
    pub properties: BTreeMap<&'a str, &'a str>,
}

impl<'a> State<'a> {
    fn new(name: &'a str, properties: BTreeMap<&'a str, &'a str>) -> Self {
        Self {
            name: name.strip_prefix("minecraft:").unwrap_or(name),
            properties,
        }
    }

    /// Reads `minecraft:furnace[facing=north,lit=true]`. Data in braces after that is no part of
    /// the state.
    pub fn parse(text: &'a str) -> Self {
        let text = text.split_once('{').map_or(text, |(state, _)| state);
        let (name, properties) = text.split_once('[').unwrap_or((text, ""));
        let pairs = properties
            .trim_end_matches(']')
            .split(',')
            .filter_map(|pair| pair.split_once('='));
        Self::new(
            name,
            pairs
                .map(|(key, value)| (key.trim(), value.trim()))
                .collect(),
        )
    }
}

/// From 26.3 on the keys are spelled otherwise, and a default state is a bare name. Among
/// compounds, NBT wraps such a name in one with an empty key.
#[derive(Deserialize)]
struct PaletteEntry<'a> {
    #[serde(rename = "Name", alias = "id", alias = "")]
    name: &'a str,
    #[serde(rename = "Properties", alias = "properties", default, borrow)]
    properties: BTreeMap<&'a str, &'a str>,
}

impl<'de: 'a, 'a> Deserialize<'de> for State<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(StateVisitor)
    }
}

struct StateVisitor;

impl<'de> Visitor<'de> for StateVisitor {
    type Value = State<'de>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a block state")
    }

    fn visit_borrowed_str<E>(self, name: &'de str) -> Result<Self::Value, E> {
        Ok(State::new(name, BTreeMap::new()))
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<Self::Value, A::Error> {
        PaletteEntry::deserialize(MapAccessDeserializer::new(members))
            .map(|entry| State::new(entry.name, entry.properties))
    }
}
