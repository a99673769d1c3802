//! A level's nodes, with every instance copied in and every override applied.

use std::collections::HashMap;
use std::ops::Index;
use std::sync::Arc;

use super::classes::Class;
use super::document::{Definition, Document};
use super::project::Project;
use super::transform::Transform;
use super::value::{HasProperties, Value};
use crate::lang::diagnostic::clip;
use crate::lang::import::{Fault, Location};

/// Holds both for nodes within nodes and for scenes within scenes.
const MAX_DEPTH: usize = 100;
const NODE_BYTES: u64 = 2048;
const NODE_STEPS: u64 = 8000;
const PROPERTY_STEPS: u64 = 300;

pub type NodeId = usize;
pub const ROOT: NodeId = 0;

pub struct Node {
    pub name: Box<str>,
    pub class: Class,
    pub parent: Option<NodeId>,
    pub children: Vec<NodeId>,
    /// The sections that set its properties. A later one overrides an earlier one.
    pub definitions: Vec<Definition>,
    /// The scenes that it instances or inherits, the most basic first.
    pub scenes: Vec<Arc<Document>>,
    /// The node's section in the level's own file, or else that of the instance which holds it.
    pub location: Location,
    /// For a scene that is painted as a tile, where the tile lies in its layer.
    pub tile_transform: Option<Transform>,
    depth: usize,
}

impl Node {
    /// A property, with the section that sets it.
    pub fn find(&self, name: &str) -> Option<(&Definition, &Value)> {
        let mut strongest_first = self.definitions.iter().rev();
        strongest_first.find_map(|definition| Some((definition, definition.get(name)?)))
    }

    pub fn groups(&self) -> impl Iterator<Item = &str> {
        let definitions = self.definitions.iter();
        let lists = definitions.filter_map(|definition| definition.attributes().get("groups"));
        lists.flat_map(Value::items).filter_map(Value::text)
    }

    /// The name that a legend for this node and its likes would use.
    pub fn common_name(&self) -> &str {
        self.scenes.last().map_or(&self.name, |scene| scene.stem())
    }
}

impl HasProperties for Node {
    fn get(&self, name: &str) -> Option<&Value> {
        self.find(name).map(|(_, value)| value)
    }
}

/// A parent comes before its children.
pub struct Tree {
    nodes: Vec<Node>,
    by_name: HashMap<(NodeId, Box<str>), NodeId>,
    /// The nodes that a path can call `%Name`.
    unique: HashMap<Box<str>, NodeId>,
    /// The level, and the scenes that are being copied into it.
    open_scenes: Vec<Arc<Document>>,
    /// The sections that change a node, or add to a node, that is not there.
    pub lost_overrides: Vec<Definition>,
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl Tree {
    pub fn of(level: &Arc<Document>, project: &Project) -> Result<Self, Fault> {
        let mut tree = Self {
            nodes: Vec::new(),
            by_name: HashMap::new(),
            unique: HashMap::new(),
            open_scenes: vec![Arc::clone(level)],
            lost_overrides: Vec::new(),
        };
        let root = root_of(level)?;
        tree.add(None, name_of(&root), root.location())?;
        tree.apply_scene(ROOT, level, project)?;
        Ok(tree)
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Adds a copy of the scene that a tile shows. It is none of the layer's `children`.
    pub fn add_scene_tile(
        &mut self,
        layer: NodeId,
        link: &Definition,
        transform: Transform,
        project: &Project,
    ) -> Result<NodeId, Fault> {
        let scene = project.document(link)?;
        let location = self[layer].location.clone();
        let id = self.add(Some(layer), name_of(&root_of(&scene)?), location)?;
        self.nodes[id].tile_transform = Some(transform);
        self.instantiate(id, &scene, project)?;
        Ok(id)
    }

    /// Follows a node path, such as `../Post`.
    pub fn find(&self, from: NodeId, path: &str) -> Option<NodeId> {
        let (path, _property) = path.split_once(':').unwrap_or((path, ""));
        path.split('/').try_fold(from, |at, step| match step {
            "." => Some(at),
            ".." => self[at].parent,
            _ if let Some(name) = step.strip_prefix('%') => self.unique.get(name).copied(),
            _ => self.by_name.get(&(at, step.into())).copied(),
        })
    }

    fn add(
        &mut self,
        parent: Option<NodeId>,
        name: &str,
        location: Location,
    ) -> Result<NodeId, Fault> {
        let depth = parent.map_or(0, |parent| self[parent].depth + 1);
        if depth > MAX_DEPTH {
            return Err(too_deep().at(location));
        }
        self.nodes.push(Node {
            name: name.into(),
            class: Class::Foreign,
            parent,
            children: Vec::new(),
            definitions: Vec::new(),
            scenes: Vec::new(),
            location,
            tile_transform: None,
            depth,
        });
        Ok(self.nodes.len() - 1)
    }

    fn instantiate(
        &mut self,
        id: NodeId,
        scene: &Arc<Document>,
        project: &Project,
    ) -> Result<(), Fault> {
        let mut open = self.open_scenes.iter();
        if open.any(|outer| outer.identity == scene.identity) {
            let name = &scene.source.name;
            return Err(Fault::new(format!("{name} holds an instance of itself")));
        } else if self.open_scenes.len() > MAX_DEPTH {
            return Err(too_deep());
        }
        self.open_scenes.push(Arc::clone(scene));
        self.apply_scene(id, scene, project)?;
        self.open_scenes.pop();
        self.nodes[id].scenes.push(Arc::clone(scene));
        Ok(())
    }

    /// Makes `root` the root of a copy of the scene.
    fn apply_scene(
        &mut self,
        root: NodeId,
        scene: &Arc<Document>,
        project: &Project,
    ) -> Result<(), Fault> {
        self.apply(root, root_of(scene)?, project)?;
        for section in scene.tagged("node").skip(1) {
            let path = section.attributes().text("parent").ok_or_else(|| {
                Fault::damaged("only the first node can be without a parent").at(section.location())
            })?;
            let allowance = project.request.allowance;
            allowance.work(NODE_STEPS + PROPERTY_STEPS * path.len() as u64 / 8)?;
            match self.node_for(&section, self.find(root, path))? {
                Some(id) => self.apply(id, section, project)?,
                None => self.lost_overrides.push(section),
            }
        }
        Ok(())
    }

    /// The node that a section adds or overrides.
    fn node_for(
        &mut self,
        section: &Definition,
        parent: Option<NodeId>,
    ) -> Result<Option<NodeId>, Fault> {
        let Some(parent) = parent else {
            return Ok(None);
        };
        let name = name_of(section);
        let is_new = ["type", "instance", "instance_placeholder"]
            .iter()
            .any(|&attribute| section.attributes().contains_key(attribute));
        if !is_new {
            return Ok(self.by_name.get(&(parent, name.into())).copied());
        }
        let id = self.add(Some(parent), name, self[parent].location.clone())?;
        self.nodes[parent].children.push(id);
        self.by_name.insert((parent, name.into()), id);
        Ok(Some(id))
    }

    fn apply(&mut self, id: NodeId, section: Definition, project: &Project) -> Result<(), Fault> {
        let allowance = project.request.allowance;
        let attributes = section.attributes();
        allowance.allocate(NODE_BYTES + 4 * name_of(&section).len() as u64)?;
        // A node's properties are looked up through all of its definitions.
        let entries = section.properties().len() + self[id].definitions.len();
        allowance.work(PROPERTY_STEPS * entries as u64)?;
        if Arc::ptr_eq(&section.document, &self.open_scenes[0]) {
            self.nodes[id].location = section.location();
        }
        if let Some(instance) = attributes.get("instance")
            && let Some(link) = section.follow(instance)?
        {
            let scene = project.document(&link)?;
            self.instantiate(id, &scene, project)
                .map_err(|fault| fault.at(section.location()))?;
        }
        if let Some(class) = attributes.text("type") {
            self.nodes[id].class = Class::named(class);
        }
        if section.flag("unique_name_in_owner", false) {
            self.unique.insert(name_of(&section).into(), id);
        }
        self.nodes[id].definitions.push(section);
        Ok(())
    }

    /// Where a node lies in the level, in pixels.
    pub fn transform(&self, id: NodeId) -> Transform {
        let node = &self[id];
        if matches!(node.class, Class::Plain | Class::Foreign) {
            return Transform::IDENTITY;
        }
        let mut transform = Transform::of(node);
        if let Some(tile) = &node.tile_transform {
            transform = transform.then(tile);
        }
        match node.parent {
            Some(parent) if !node.flag("top_level", false) => {
                transform.then(&self.transform(parent))
            }
            _ => transform,
        }
    }

    /// A node and the nodes above it.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&id| self[id].parent)
    }

    /// Returns true if the node is off the level's plane, or below one that is. The root never is.
    pub fn is_left_out(&self, id: NodeId) -> bool {
        let mut ancestors = self.ancestors(id);
        ancestors.any(|id| id != ROOT && self[id].class == Class::Foreign)
    }
}

fn too_deep() -> Fault {
    Fault::new(format!(
        "its nodes or scenes nest more than {MAX_DEPTH} deep"
    ))
}

fn root_of(scene: &Arc<Document>) -> Result<Definition, Fault> {
    let name = clip(&scene.source.name);
    let root = scene.tagged("node").next();
    root.ok_or_else(|| Fault::cut_off(format_args!("{name} has no node")))
}

pub fn name_of(section: &Definition) -> &str {
    section.attributes().text("name").unwrap_or_default()
}
