//! Finds the roles and the cells of an object.

use std::rc::Rc;

use super::classes::Class;
use super::properties::{physics_properties, properties_of};
use super::shapes::{figures_of, placed, polygon, taken_cells, within_reach};
use super::sketch::{Brush, BrushId};
use super::tree::{NodeId, ROOT};
use super::value::HasProperties;
use super::walk::{Surroundings, Walk};
use crate::formats::level::figure::{Figure, Rectangle, Vec2, cell_under, extent};
use crate::formats::level::legends::Roles;
use crate::lang::diagnostic::clip;
use crate::lang::import::{Bearer, Fault, ObjectProperties, Thing};

const NODE_STEPS: u64 = 200;

/// An enabled collision shape, in cells.
struct Shape {
    figures: Vec<Figure>,
    /// Whether `legend collision` takes its cells.
    is_solid: bool,
}

impl<'a> Walk<'a> {
    /// Draws an object, and returns the surroundings of what is inside it.
    pub fn object(
        &mut self,
        id: NodeId,
        outer: &Surroundings<'a>,
    ) -> Result<Surroundings<'a>, Fault> {
        let node = &self.tree[id];
        let named = match id {
            ROOT => outer.named.clone(),
            _ => self.named(id, Bearer::Object, &outer.named)?,
        };
        let properties = Rc::new(self.object_properties(id, outer)?);
        let shapes = self.shapes(id)?;
        let is_body = node.class == Class::StaticBody && self.stops_something(id);
        let has_solid = shapes.iter().any(|shape| shape.is_solid);

        let target_of = self.targets.pointers.get(&id);
        let mut roles_if = |collides| {
            let thing = Thing {
                properties: &properties.properties,
                tile: outer.tile,
                collides,
                target_of: target_of.map_or(&[], Vec::as_slice),
            };
            self.legends.roles(&named, &thing, self.allowance)
        };
        let roles = roles_if(is_body.then_some(has_solid))?;
        let roles_elsewhere = roles_if(None)?;

        let is_settled = outer.is_settled || roles.is_open || !roles.is_empty();
        if is_body && !is_settled {
            self.omissions.unread_body(node, self.has_one_way_shape(id));
        }
        let inner = Surroundings {
            named: self.legends.inside(&named, &roles),
            is_in_object: true,
            is_settled,
            ..Surroundings::default()
        };
        self.draw_object(id, &shapes, [roles, roles_elsewhere], &properties)?;
        Ok(inner)
    }

    /// The second roles are for the cells that only a shape which is not solid takes.
    fn draw_object(
        &mut self,
        id: NodeId,
        shapes: &[Shape],
        [mut roles, mut roles_elsewhere]: [Roles; 2],
        properties: &Rc<ObjectProperties>,
    ) -> Result<(), Fault> {
        let node = &self.tree[id];
        let centre = centre_of(shapes).unwrap_or(self.to_cells(id).origin);
        if let piece @ Some(_) = roles.piece.take() {
            let roles = Roles {
                piece,
                ..Roles::default()
            };
            let brush = self.object_brush(id, roles, properties)?;
            self.sketch.place(brush, within_reach(centre)?);
        }
        roles_elsewhere.piece = None;
        let takes_cells = !roles.is_empty() || !roles_elsewhere.is_empty();
        let solid = self.object_brush(id, roles, properties)?;
        if takes_cells {
            let elsewhere = self.object_brush(id, roles_elsewhere, properties)?;
            for shape in shapes {
                let brush = if shape.is_solid { solid } else { elsewhere };
                self.paint(brush, taken_cells(&shape.figures, self.allowance)?)?;
            }
            if shapes.is_empty() {
                let cells = self.cells_without_shapes(id)?;
                self.paint(elsewhere, cells)?;
            }
        }
        let names = [&*id.to_string(), &node.name, node.common_name()].map(String::from);
        self.sketch.add_landmark(solid, centre, names);
        Ok(())
    }

    fn paint(&mut self, brush: BrushId, cells: Vec<Rectangle>) -> Result<(), Fault> {
        let mut parts = cells.into_iter();
        parts.try_for_each(|part| self.sketch.paint(brush, part, self.allowance))
    }

    fn object_brush(
        &mut self,
        id: NodeId,
        roles: Roles,
        properties: &Rc<ObjectProperties>,
    ) -> Result<BrushId, Fault> {
        let brush = Brush {
            roles,
            location: self.tree[id].location.clone(),
            description: format!("the node `{}`", clip(&self.tree[id].name)),
            properties: Rc::clone(properties),
        };
        self.sketch.add_brush(brush, self.allowance)
    }

    fn object_properties(
        &self,
        id: NodeId,
        outer: &Surroundings,
    ) -> Result<ObjectProperties, Fault> {
        let mut properties = properties_of(id, self.tree, self.project)?;
        if !self.shape_nodes(id).is_empty() {
            let physics = physics_properties(self.has_one_way_shape(id), self.physics_layers(id));
            properties = properties.over(&physics);
        }
        Ok(ObjectProperties {
            properties: properties.over(&outer.properties),
            rotation: self.tree.transform(id).then(&self.to_grid).degrees(),
        })
    }

    /// The cells of its descendants' shapes, or else the cell under its position.
    fn cells_without_shapes(&self, id: NodeId) -> Result<Vec<Rectangle>, Fault> {
        let mut cells = Vec::new();
        let mut waiting = self.tree[id].children.clone();
        while let Some(inner) = waiting.pop() {
            self.allowance.work(NODE_STEPS)?;
            if self.tree[inner].class == Class::Foreign {
                continue;
            }
            for shape in self.shapes(inner)? {
                cells.extend(taken_cells(&shape.figures, self.allowance)?);
            }
            waiting.extend(&self.tree[inner].children);
        }
        if cells.is_empty() {
            cells.push(cell_under(within_reach(self.to_cells(id).origin)?));
        }
        Ok(cells)
    }

    /// The children of a node that give it a shape.
    pub fn shape_nodes(&self, id: NodeId) -> Vec<NodeId> {
        let gives_shape = |&child: &NodeId| {
            let child = &self.tree[child];
            let shape = match child.class {
                Class::CollisionShape => child.get("shape"),
                Class::CollisionPolygon => child.get("polygon"),
                _ => None,
            };
            shape.is_some_and(|shape| !shape.is("null")) && !child.flag("disabled", false)
        };
        let children = self.tree[id].children.iter().copied();
        children.filter(gives_shape).collect()
    }

    fn physics_layers(&self, id: NodeId) -> u32 {
        self.tree[id].number("collision_layer", 1.0) as u32
    }

    pub fn stops_something(&self, id: NodeId) -> bool {
        self.physics_layers(id) != 0 && !self.shape_nodes(id).is_empty()
    }

    fn is_one_way(&self, shape_node: NodeId) -> bool {
        self.tree[shape_node].flag("one_way_collision", false)
    }

    fn has_one_way_shape(&self, id: NodeId) -> bool {
        let mut shape_nodes = self.shape_nodes(id).into_iter();
        shape_nodes.any(|shape_node| self.is_one_way(shape_node))
    }

    /// A node's own shapes, without those that have no cells, such as a half-plane.
    fn shapes(&self, id: NodeId) -> Result<Vec<Shape>, Fault> {
        let is_body = self.tree[id].class == Class::StaticBody && self.physics_layers(id) != 0;
        let mut shapes = Vec::new();
        for shape_node in self.shape_nodes(id) {
            let figures = self.figures(shape_node)?;
            if !figures.is_empty() {
                shapes.push(Shape {
                    figures: placed(&figures, &self.to_cells(shape_node), self.allowance)?,
                    is_solid: is_body && !self.is_one_way(shape_node),
                });
            }
        }
        Ok(shapes)
    }

    fn figures(&self, shape_node: NodeId) -> Result<Vec<Figure>, Fault> {
        let node = &self.tree[shape_node];
        if let Some((user, shape)) = node.find("shape") {
            let shape = self.project.resource(user, shape)?;
            return Ok(shape.as_ref().map(figures_of).unwrap_or_default());
        }
        let mut corners = node.points("polygon");
        let is_outline = node.text("build_mode") == Some("1");
        if is_outline && let [first, _, ..] = corners[..] {
            corners.push(first);
            return Ok(vec![Figure::Line(corners)]);
        }
        Ok(polygon(corners))
    }
}

/// The centre of the box round the shapes, if there are any.
fn centre_of(shapes: &[Shape]) -> Option<Vec2> {
    let figures = shapes.iter().flat_map(|shape| &shape.figures);
    let corners: Vec<Vec2> = figures.flat_map(Figure::extent).collect();
    let [low, high] = extent(&corners);
    (!corners.is_empty()).then(|| [0, 1].map(|axis| low[axis].midpoint(high[axis])))
}
