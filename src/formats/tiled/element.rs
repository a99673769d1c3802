//! The tree that both of Tiled's spellings are read into. It has the shape and the names of the XML
//! one.

use std::borrow::Cow;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use crate::lang::diagnostic::{Source, clip};
use crate::lang::import::{Allowance, Fault, Location, Properties, PropertyValue};

/// Far deeper than groups are ever nested.
const DEEPEST: usize = 100;
/// Pixels and tiles stay below this, so that sums of them are exact enough, and fit 64 bits.
const FURTHEST: f64 = 1e12;

/// Whatever else a file holds is passed over.
#[rustfmt::skip]
const KNOWN: [&str; 48] = [
    "capsule", "chunk", "class", "compression", "data", "ellipse", "encoding", "firstgid", "gid", "grid", "group",
    "height", "id", "image", "imageheight", "imagewidth", "infinite", "item", "layer", "map", "name", "object",
    "objectalignment", "objectgroup", "offsetx", "offsety", "orientation", "point", "points", "polygon", "polyline",
    "properties", "property", "rotation", "source", "template", "tile", "tilecount", "tileheight", "tileoffset",
    "tilerendersize", "tileset", "tilewidth", "type", "value", "width", "x", "y",
];

/// The lasting spelling of an element's or attribute's name, if it is of use.
pub fn known(name: &str) -> Option<&'static str> {
    KNOWN.iter().find(|&&known| known == name).copied()
}

pub struct Element<'a> {
    pub name: &'static str,
    attributes: Vec<(&'static str, Box<str>)>,
    pub text: Cow<'a, str>,
    pub children: Vec<Element<'a>>,
    source: &'a Arc<Source>,
    pub range: Range<usize>,
}

/// Makes the elements of one file.
pub struct Builder<'a, 'b> {
    pub source: &'a Arc<Source>,
    pub allowance: &'b Allowance<'b>,
}

impl<'a> Builder<'a, '_> {
    pub fn element(
        &mut self,
        name: &'static str,
        range: Range<usize>,
        depth: usize,
    ) -> Result<Element<'a>, Fault> {
        if depth > DEEPEST {
            return Err(
                Fault::damaged("it is nested too deep").at(Location::new(self.source, range))
            );
        }
        self.allowance.allocate(3 * size_of::<Element>() as u64)?;
        Ok(Element {
            name,
            attributes: Vec::new(),
            text: "".into(),
            children: Vec::new(),
            source: self.source,
            range,
        })
    }

    pub fn set(
        &mut self,
        element: &mut Element,
        name: &'static str,
        value: &str,
    ) -> Result<(), Fault> {
        self.allowance.allocate(128 + value.len() as u64)?;
        element.attributes.retain(|&(other, _)| other != name);
        element.attributes.push((name, value.into()));
        Ok(())
    }
}

impl<'a> Element<'a> {
    pub fn location(&self) -> Location {
        Location::new(self.source, self.range.clone())
    }

    pub fn file_name(&self) -> &str {
        &self.source.name
    }

    pub fn damaged(&self, cause: impl std::fmt::Display) -> Fault {
        Fault::damaged(cause).at(self.location())
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &Element<'a>> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Element<'a>> {
        self.all(name).next()
    }

    /// An empty attribute counts as missing.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|(other, value)| *other == name && !value.is_empty())
            .map(|(_, value)| &**value)
    }

    /// Tiled 1.9 alone saved it as `class`.
    pub fn class(&self) -> Option<&str> {
        self.get("type").or(self.get("class"))
    }

    /// Old files repeat a property, of which the last counts, or leave one unnamed.
    pub fn properties(&self) -> Properties {
        let all = self.all("properties").flat_map(|list| list.all("property"));
        Properties::new(
            all.filter_map(|property| Some((property.get("name")?.into(), property.value())))
                .collect(),
        )
    }

    /// The value of a property, or of an item of one. A text of several lines stands between the
    /// tags.
    fn value(&self) -> PropertyValue {
        let text = self.get("value").unwrap_or(&self.text);
        match self.get("type") {
            Some("object") => PropertyValue::Pointer(text.into()),
            Some("class") => PropertyValue::Record,
            kind if kind == Some("list") || self.child("item").is_some() => {
                PropertyValue::List(self.all("item").map(Self::value).collect())
            }
            _ => PropertyValue::Plain(text.into()),
        }
    }

    pub fn whole<T: FromStr>(&self, name: &str) -> Result<Option<T>, Fault> {
        let parse = |text: &str| whole(text).ok_or_else(|| self.bad_number(name, text));
        self.get(name).map(parse).transpose()
    }

    pub fn needed<T: FromStr>(&self, name: &str) -> Result<T, Fault> {
        self.whole(name)?
            .ok_or_else(|| self.damaged(format_args!("this {} has no `{name}`", self.name)))
    }

    pub fn pixels(&self, name: &str) -> Result<Option<f64>, Fault> {
        self.get(name)
            .map(|text| pixels(text).ok_or_else(|| self.bad_number(name, text)))
            .transpose()
    }

    /// Two lengths that are 0 if missing.
    pub fn pair(&self, x: &str, y: &str) -> Result<[f64; 2], Fault> {
        Ok([
            self.pixels(x)?.unwrap_or(0.0),
            self.pixels(y)?.unwrap_or(0.0),
        ])
    }

    pub fn bad_number(&self, name: &str, text: &str) -> Fault {
        self.damaged(format_args!(
            "`{}` is no number that this {}'s `{name}` can be",
            clip(text),
            self.name
        ))
    }
}

/// Some programs write every number of a JSON file with a fraction.
pub fn whole<T: FromStr>(text: &str) -> Option<T> {
    let text = text.trim_ascii();
    text.strip_suffix(".0").unwrap_or(text).parse().ok()
}

pub fn pixels(text: &str) -> Option<f64> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.abs() <= FURTHEST)
}
