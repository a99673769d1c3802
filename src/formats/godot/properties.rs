//! A node's properties as legends see them.

use std::collections::HashMap;
use std::sync::Arc;

use super::document::Definition;
use super::project::{Project, has_ending};
use super::script::exported_defaults;
use super::tree::{NodeId, Tree};
use super::value::Value;
use crate::lang::diagnostic::clip;
use crate::lang::import::{Allowance, Fault, Properties, PropertyTable, PropertyValue};
use crate::lang::load::{ShownPath, decode};

const VALUE_BYTES: u64 = 128;

/// A value that has no need of its node or its file.
pub fn plain_value(value: &Value, allowance: &Allowance) -> Result<PropertyValue, Fault> {
    allowance.allocate(VALUE_BYTES + value.text().map_or(0, str::len) as u64)?;
    Ok(match value {
        _ if value.is("null") => PropertyValue::Plain("".into()),
        Value::Word(text) | Value::Text(text) => PropertyValue::Plain(text.clone()),
        Value::List(items) => {
            let items = items.iter().map(|item| plain_value(item, allowance));
            PropertyValue::List(items.collect::<Result<_, _>>()?)
        }
        _ => PropertyValue::Record,
    })
}

/// `one_way` and `physics_layer`, for a tile or an object that has shapes.
pub fn physics_properties(has_one_way: bool, physics_layers: u32) -> Properties {
    let layers = (1..=32).filter(|layer| physics_layers >> (layer - 1) & 1 == 1);
    let layers = layers.map(|layer: u32| PropertyValue::Plain(layer.to_string().into()));
    let one_way = PropertyValue::Plain(has_one_way.to_string().into());
    Properties::new(PropertyTable::from([
        ("one_way".into(), one_way),
        (
            "physics_layer".into(),
            PropertyValue::List(layers.collect()),
        ),
    ]))
}

/// What a node has saved, with its metadata, over the defaults of its script.
pub fn properties_of(id: NodeId, tree: &Tree, project: &Project) -> Result<Properties, Fault> {
    let reader = NodeReader { id, tree, project };
    let mut table = PropertyTable::new();
    if let Some((user, script)) = tree[id].find("script")
        && let Some(link) = user.follow(script)?
    {
        let defaults = script_defaults(&link, project)?;
        let bytes = 2 * VALUE_BYTES * defaults.len() as u64;
        project.request.allowance.allocate(bytes)?;
        table.clone_from(&defaults);
    }
    for definition in &tree[id].definitions {
        for (name, value) in definition.properties() {
            if &**name == "__meta__" {
                for (name, value) in value.entries() {
                    table.insert(name.into(), reader.value(value, definition)?);
                }
            } else {
                let name = name.strip_prefix("metadata/").unwrap_or(name);
                project.request.allowance.allocate(name.len() as u64)?;
                table.insert(name.into(), reader.value(value, definition)?);
            }
        }
    }
    Ok(Properties::new(table))
}

/// A script in another language, or one that is not there, has no defaults that can be read.
fn script_defaults(link: &Definition, project: &Project) -> Result<Arc<PropertyTable>, Fault> {
    let path = project.path_of(link);
    let request = project.request;
    request.cache.get_or_make(&path.to_string_lossy(), || {
        if !has_ending(&path, &["gd"]) {
            return Ok(PropertyTable::new());
        }
        let bytes = request.files.read(&path).unwrap_or_default();
        request.allowance.unpack(bytes.len() as u64)?;
        let (script, _) = decode(bytes).map_err(|error| Fault::not_text(&path.shown(), &error))?;
        Ok(exported_defaults(&script))
    })
}

struct NodeReader<'a> {
    id: NodeId,
    tree: &'a Tree,
    project: &'a Project<'a>,
}

impl NodeReader<'_> {
    /// A node path becomes a pointer that holds the ID of its node. A file is told by its path.
    fn value(&self, value: &Value, user: &Definition) -> Result<PropertyValue, Fault> {
        let allowance = self.project.request.allowance;
        allowance.allocate(VALUE_BYTES)?;
        Ok(match value {
            Value::NodePath(path) if path.is_empty() => PropertyValue::Plain("".into()),
            Value::NodePath(path) => {
                allowance.work(40 * path.len() as u64)?;
                let target = self.tree.find(self.id, path).map(|id| id.to_string());
                PropertyValue::Pointer(target.as_deref().unwrap_or("missing").into())
            }
            Value::ExtResource(_) => {
                let link = user.follow(value)?;
                match link.as_ref().and_then(|link| link.attributes().get("path")) {
                    Some(path) => plain_value(path, allowance)?,
                    None => PropertyValue::Record,
                }
            }
            Value::Text(uid)
                if uid.starts_with("uid://")
                    && let Some(path) = self.project.path_by_uid(uid)? =>
            {
                PropertyValue::Plain(format!("res://{}", path.shown()).into())
            }
            Value::List(items) => {
                let items = items.iter().map(|item| self.value(item, user));
                PropertyValue::List(items.collect::<Result<_, _>>()?)
            }
            _ => plain_value(value, allowance)?,
        })
    }
}

/// The nodes that `legend target of` matches.
#[derive(Default)]
pub struct Targets<'a> {
    /// By a node, the names of the properties that point at it.
    pub pointers: HashMap<NodeId, Vec<&'a str>>,
    /// One for each name, if such a property points at no node.
    pub omissions: Vec<Fault>,
}

impl<'a> Targets<'a> {
    pub fn of(names: &[&'a str], tree: &Tree, project: &Project) -> Result<Self, Fault> {
        let mut targets = Self::default();
        if names.is_empty() {
            return Ok(targets);
        }
        let mut broken = Vec::new();
        for id in (0..tree.len()).filter(|&id| !tree.is_left_out(id)) {
            let properties = properties_of(id, tree, project)?;
            project.request.allowance.work(100 * names.len() as u64)?;
            for &name in names {
                for value in properties.get(name).map_or(&[][..], PropertyValue::items) {
                    let PropertyValue::Pointer(target) = value else {
                        continue;
                    };
                    if let Ok(target) = target.parse() {
                        targets.pointers.entry(target).or_default().push(name);
                    } else if !broken.contains(&name) {
                        broken.push(name);
                        let [node, name] = [&tree[id].name, name].map(clip);
                        let message = format!("the `{name}` of `{node}` points at no node");
                        let omission = Fault::omission(message).at(tree[id].location.clone());
                        let help = "point it at another node, or clear it";
                        targets.omissions.push(omission.help(help));
                    }
                }
            }
        }
        Ok(targets)
    }
}
