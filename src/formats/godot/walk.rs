//! Walks a level's tree, and sorts its nodes into folders, layers and objects.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use super::classes::Class;
use super::document::Document;
use super::layer::{Layer, data_keys, layers};
use super::omissions::Omissions;
use super::project::Project;
use super::properties::{Targets, properties_of};
use super::sketch::Sketch;
use super::transform::Transform;
use super::tree::{NodeId, ROOT, Tree};
use crate::formats::level::figure::Vec2;
use crate::formats::level::legends::{Legends, Matches};
use crate::lang::diagnostic::clip;
use crate::lang::import::{
    Allowance, Bearer, Fault, File, ImportedBoard, Inventory, Properties, Request, Thing,
};

/// What the folders and objects round a node hand down to it.
#[derive(Clone, Default)]
pub struct Surroundings<'a> {
    pub named: Matches,
    pub properties: Properties,
    /// For a scene that is painted as a tile, the layer's name and the tile's number.
    pub tile: Option<(&'a str, i64)>,
    pub is_in_object: bool,
    /// Whether a legend has said what an object round the node is.
    pub is_settled: bool,
}

pub struct Walk<'a> {
    pub tree: &'a Tree,
    /// In the order of their nodes.
    layers: &'a [Layer],
    pub project: &'a Project<'a>,
    pub allowance: &'a Allowance<'a>,
    pub legends: Legends<'a>,
    pub targets: Targets<'a>,
    /// Takes the level's pixels to those of the layer that gives the board its cells.
    pub to_grid: Transform,
    pub cell_size: Vec2,
    /// The nodes with a tile layer below them.
    layer_holders: HashSet<NodeId>,
    pub sketch: Sketch,
    pub omissions: Omissions,
}

pub fn read(file: File, request: &mut Request) -> Result<ImportedBoard, Fault> {
    let level = Arc::new(Document::parse(file, "it", request)?);
    let (board, inventory) = read_level(&level, &Project::of(&level.source.name, request)?)?;
    request.inventory = Some(inventory);
    Ok(board)
}

fn read_level(
    level: &Arc<Document>,
    project: &Project,
) -> Result<(ImportedBoard, Inventory), Fault> {
    let mut tree = Tree::of(level, project)?;
    let layers = layers(&mut tree, project)?;
    let mut walk = Walk::new(&tree, &layers, project)?;
    walk.node(ROOT, &Surroundings::default())?;

    let drawing = walk.sketch.draw(project.request)?;
    let mut board = drawing.finish(&walk.legends, walk.allowance)?;
    board.warnings.extend(walk.omissions.0);
    board.warnings.extend(walk.targets.omissions);
    Ok((board, walk.legends.inventory))
}

/// The layer whose cells are the board's.
fn grid_layer(layers: &[Layer]) -> Result<&Layer, Fault> {
    let size = |layer: &&Layer| Reverse((layer.colliding_tiles(), layer.tiles.len()));
    layers.iter().min_by_key(size).ok_or_else(|| {
        Fault::new("it has no tile in a TileMap or TileMapLayer, so its cells have no size").help(
            "tiles that a script paints are not seen; `import each` can leave a scene that is no \
             level out, with `except`",
        )
    })
}

impl<'a> Walk<'a> {
    fn new(tree: &'a Tree, layers: &'a [Layer], project: &'a Project<'a>) -> Result<Self, Fault> {
        let request = project.request;
        let grid = grid_layer(layers)?;
        let to_grid = tree.transform(grid.node).inverse().ok_or_else(|| {
            let node = &tree[grid.node];
            let message = format!("the layer `{}` is scaled to nothing", clip(&node.name));
            Fault::new(message).at(node.location.clone())
        })?;

        let mut legends = Legends::new(request.legends, grid.cell_size[1]);
        let names = layers.iter().map(|layer| layer.name(tree).into()).collect();
        let mut tile_sets = HashSet::new();
        let is_first_user = |layer: &Layer| tile_sets.insert(Arc::as_ptr(&layer.tile_set));
        let first_users: Vec<bool> = layers.iter().map(is_first_user).collect();
        let has_tile = |layer: usize, number: i64| {
            let sources = &layers[layer].tile_set.sources;
            first_users[layer] && u32::try_from(number).is_ok_and(|id| sources.contains_key(&id))
        };
        legends.number_tiles_where(names, has_tile, "layer", request.allowance)?;

        let mut omissions = Omissions::default();
        for section in &tree.lost_overrides {
            omissions.lost_override(section);
        }
        let layer_nodes = (0..tree.len()).filter(|&id| tree[id].class == Class::TileLayer);
        Ok(Self {
            tree,
            layers,
            project,
            allowance: request.allowance,
            targets: Targets::of(&legends.pointer_names(), tree, project)?,
            legends,
            to_grid,
            cell_size: grid.cell_size,
            layer_holders: layer_nodes
                .filter(|&id| !tree.is_left_out(id))
                .flat_map(|id| tree.ancestors(id))
                .collect(),
            sketch: Sketch::default(),
            omissions,
        })
    }

    /// Takes a node's own pixels to the cells of the board.
    pub fn to_cells(&self, id: NodeId) -> Transform {
        let shrink = Transform::scaling(self.cell_size.map(f64::recip));
        self.tree.transform(id).then(&self.to_grid).then(&shrink)
    }

    pub fn node(&mut self, id: NodeId, outer: &Surroundings<'a>) -> Result<(), Fault> {
        let node = &self.tree[id];
        let is_folder = match node.class {
            Class::Plain => true,
            Class::StaticBody => false,
            Class::Holder if !node.children.is_empty() && node.scenes.is_empty() => true,
            _ => self.layer_holders.contains(&id),
        };
        match node.class {
            Class::TileLayer => {
                self.layers_of(id, outer)?;
                self.children(id, outer)
            }
            class if id == ROOT && class != Class::StaticBody => self.children(id, outer),
            Class::Foreign => self.report_left_out(id, id, outer),
            _ if is_folder => {
                let inner = self.lent_by(id, outer)?;
                self.children(id, &inner)
            }
            _ if outer.is_in_object && !self.counts_inside_object(id) => self.children(id, outer),
            _ => {
                let inner = self.object(id, outer);
                let inner = inner.map_err(|fault| fault.at(node.location.clone()))?;
                self.children(id, &inner)
            }
        }
    }

    fn children(&mut self, id: NodeId, outer: &Surroundings<'a>) -> Result<(), Fault> {
        let mut children = self.tree[id].children.iter();
        children.try_for_each(|&child| self.node(child, outer))
    }

    fn counts_inside_object(&self, id: NodeId) -> bool {
        let node = &self.tree[id];
        !node.scenes.is_empty() || node.class == Class::Marker || !self.shape_nodes(id).is_empty()
    }

    fn layers_of(&mut self, id: NodeId, outer: &Surroundings<'a>) -> Result<(), Fault> {
        let first = self.layers.partition_point(|layer| layer.node < id);
        let layers = self.layers[first..].iter();
        for layer in layers.take_while(|layer| layer.node == id) {
            let mut own = self.lent_by(id, outer)?;
            let name = layer.inner_name.as_deref();
            own.named = self
                .legends
                .named(&own.named, Bearer::Layer, name, self.allowance)?;
            self.tiles(layer, &own)
                .map_err(|fault| fault.at(self.tree[id].location.clone()))?;
        }
        Ok(())
    }

    /// Adds the legends that match a node's groups, its scenes and its name, in rising strength.
    pub fn named(&mut self, id: NodeId, bearer: Bearer, outer: &Matches) -> Result<Matches, Fault> {
        let node = &self.tree[id];
        let legends = &mut self.legends;
        legends.locate(&node.location);
        let mut named = legends.named_alike(outer, Bearer::Tag, node.groups(), self.allowance)?;
        for scene in &node.scenes {
            named = legends.named(&named, Bearer::Class, Some(scene.stem()), self.allowance)?;
        }
        // Godot numbers the copies of a scene, and such a name is no typo of anything.
        let is_copy = !node.scenes.is_empty() && node.name.ends_with(char::is_numeric);
        if is_copy && !legends.has_one_for(&node.name, self.allowance)? {
            return Ok(named);
        }
        legends.named(&named, bearer, Some(&node.name), self.allowance)
    }

    /// What a folder hands down to its contents, or a layer to its tiles.
    fn lent_by(&mut self, id: NodeId, outer: &Surroundings<'a>) -> Result<Surroundings<'a>, Fault> {
        let own = properties_of(id, self.tree, self.project)?;
        Ok(Surroundings {
            named: self.named(id, Bearer::Layer, &outer.named)?,
            properties: own.over(&outer.properties),
            ..*outer
        })
    }

    /// Warns of the tile layers and static bodies below `holder`, which is off the level's plane.
    fn report_left_out(
        &mut self,
        id: NodeId,
        holder: NodeId,
        outer: &Surroundings<'a>,
    ) -> Result<(), Fault> {
        let tree = self.tree;
        let could_be_wall = match tree[id].class {
            Class::TileLayer => !data_keys(&tree[id]).is_empty(),
            Class::StaticBody => self.stops_something(id),
            _ => false,
        };
        if could_be_wall && !outer.is_settled {
            // Names are looked up only now, so that those of a menu are not taken for typos.
            let mut path: Vec<NodeId> = tree.ancestors(id).collect();
            path.retain(|&above| above >= holder);
            let mut own = outer.clone();
            for &step in path.iter().rev() {
                own = self.lent_by(step, &own)?;
            }
            let thing = Thing {
                properties: &own.properties,
                tile: None,
                collides: None,
                target_of: &[],
            };
            let roles = self.legends.roles(&own.named, &thing, self.allowance)?;
            if !roles.is_open {
                self.omissions.left_out(&tree[id], &tree[holder]);
            }
        }
        let mut children = tree[id].children.iter();
        children.try_for_each(|&child| self.report_left_out(child, holder, outer))
    }
}
