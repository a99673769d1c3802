//! One `.tscn` or `.tres` file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::parser::{self, Section, Table};
use super::value::{HasProperties, Value};
use crate::lang::diagnostic::{Source, clip};
use crate::lang::import::{Fault, File, Location, Request};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Godot3,
    Godot4,
}

pub struct Document {
    pub source: Arc<Source>,
    /// The same for two paths to one file.
    pub identity: PathBuf,
    pub version: Version,
    /// The first section is the file's own heading.
    sections: Vec<Section>,
    /// Indexes into `sections`, by ID.
    sub_resources: HashMap<Box<str>, usize>,
    ext_resources: HashMap<Box<str>, usize>,
}

impl Document {
    /// `subject` is what messages call the file.
    pub fn parse(file: File, subject: &str, request: &Request) -> Result<Self, Fault> {
        let identity = request.files.identity(Path::new(&file.name));
        let source = file.into_text(subject, request.allowance)?;
        let foreign = || Fault::new(format!("{subject} is not one of Godot's text files"));
        if !source.text.trim_start().starts_with(['[', ';', '<']) {
            return Err(foreign());
        }
        let sections = parser::sections(&source, request.allowance)?;
        let heading = sections.first().ok_or_else(foreign)?;
        if !matches!(&*heading.tag, "gd_scene" | "gd_resource") {
            return Err(foreign());
        }
        let version = match heading.attributes.text("format") {
            Some("2") => Version::Godot3,
            Some("3" | "4") => Version::Godot4,
            _ => {
                let fault = Fault::new(format!("{subject} was not saved by Godot 3 or 4"));
                return Err(fault.at(Location::new(&source, heading.range.clone())));
            }
        };
        Ok(Self {
            source,
            identity,
            version,
            sub_resources: index_by_id(&sections, "sub_resource"),
            ext_resources: index_by_id(&sections, "ext_resource"),
            sections,
        })
    }

    pub fn uid(&self) -> Option<&str> {
        self.sections[0].attributes.text("uid")
    }

    /// The file's name without its folder and its ending.
    pub fn stem(&self) -> &str {
        let stem = Path::new(&self.source.name).file_stem();
        stem.and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    pub fn tagged(self: &Arc<Self>, tag: &str) -> impl Iterator<Item = Definition> {
        let indexes = 0..self.sections.len();
        let tagged = indexes.filter(move |&index| *self.sections[index].tag == *tag);
        tagged.map(|index| self.definition(index))
    }

    pub fn section_count(&self) -> u64 {
        self.sections.len() as u64
    }

    fn definition(self: &Arc<Self>, index: usize) -> Definition {
        Definition {
            document: Arc::clone(self),
            index,
        }
    }
}

fn index_by_id(sections: &[Section], tag: &str) -> HashMap<Box<str>, usize> {
    let mut indexes = HashMap::new();
    for (index, section) in sections.iter().enumerate() {
        if *section.tag == *tag
            && let Some(id) = section.attributes.text("id")
        {
            indexes.insert(id.into(), index);
        }
    }
    indexes
}

/// A section, with the file in which the IDs of its resources have their meaning.
#[derive(Clone)]
pub struct Definition {
    pub document: Arc<Document>,
    pub index: usize,
}

impl Definition {
    fn section(&self) -> &Section {
        &self.document.sections[self.index]
    }

    pub fn attributes(&self) -> &Table {
        &self.section().attributes
    }

    pub fn properties(&self) -> &Table {
        &self.section().properties
    }

    /// A resource that has a file of its own is typed in that file's heading.
    pub fn class(&self) -> &str {
        let heading = &self.document.sections[0].attributes;
        let class = self.attributes().text("type").or(heading.text("type"));
        class.unwrap_or_default()
    }

    pub fn location(&self) -> Location {
        Location::new(&self.document.source, self.section().range.clone())
    }

    /// The `sub_resource` or `ext_resource` section that a value of this section points at.
    pub fn follow(&self, value: &Value) -> Result<Option<Self>, Fault> {
        let (indexes, id) = match value {
            Value::SubResource(id) => (&self.document.sub_resources, id),
            Value::ExtResource(id) => (&self.document.ext_resources, id),
            _ => return Ok(None),
        };
        match indexes.get(id) {
            Some(&index) => Ok(Some(self.document.definition(index))),
            None => {
                let cause = format!("no resource has the ID `{}`", clip(id));
                Err(Fault::damaged(cause).at(self.location()))
            }
        }
    }

    pub fn is_external(&self) -> bool {
        &*self.section().tag == "ext_resource"
    }
}

impl HasProperties for Definition {
    fn get(&self, name: &str) -> Option<&Value> {
        self.properties().get(name)
    }
}
