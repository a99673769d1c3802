//! Reads the fields of a level's entities, and draws the entities.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use serde_json::value::RawValue;

use super::painter::{Painter, SQUARE_STEPS, VALUE_BYTES, location};
use super::schema::{Entity, Layer, Reference};
use crate::formats::json::scalar;
use crate::formats::level::drawing::{Origin, Tally};
use crate::formats::level::figure::{Figure, Vec2, centres_between};
use crate::formats::level::legends::{Matches, Roles};
use crate::lang::diagnostic::clip;
use crate::lang::import::{
    Allowance, Bearer, Fault, ObjectProperties, Properties, PropertyValue, Thing,
};

/// A pivot is a fraction of an entity's size. Held to this, a damaged one still gives cells that
/// fit 64 bits.
const MAX_PIVOT: f64 = 1e6;

/// Null and an empty list are missing.
pub fn fields(
    entity: &Entity,
    level: Option<&str>,
    allowance: &Allowance,
) -> Result<Properties, Fault> {
    let item = |value: &RawValue| match value.get() {
        "null" => None,
        text if text.starts_with(['{', '[']) => {
            Some(match serde_json::from_str(text).unwrap_or_default() {
                Reference {
                    entity_iid: Some(id),
                    level_iid,
                    ..
                } if level_iid.as_deref().zip(level).is_none_or(|(a, b)| a == b) => {
                    PropertyValue::Pointer(id.into())
                }
                Reference {
                    entity_iid: Some(id),
                    ..
                } => PropertyValue::PointerElsewhere(id.into()),
                Reference {
                    cx: Some(x),
                    cy: Some(y),
                    ..
                } => PropertyValue::Square([x.into(), y.into()]),
                Reference { .. } => PropertyValue::Record,
            })
        }
        text => Some(PropertyValue::Plain(scalar(text).into())),
    };
    let mut table = Vec::new();
    for (name, value) in entity
        .field_instances
        .iter()
        .filter_map(|field| Some((&field.identifier, field.value?)))
    {
        allowance.allocate(VALUE_BYTES + 32 * value.get().len() as u64)?;
        let value = match serde_json::from_str::<Vec<&RawValue>>(value.get()) {
            Ok(items) => Some(items.into_iter().filter_map(item).collect::<Vec<_>>())
                .filter(|items| !items.is_empty())
                .map(PropertyValue::List),
            Err(_) => item(value),
        };
        table.extend(value.map(|value| (name.as_str().into(), value)));
    }
    Ok(Properties::new(table.into_iter().collect()))
}

/// An entity, with its layer and the legends that match its names.
pub struct Placed<'a> {
    pub entity: &'a Entity<'a>,
    pub layer: &'a Layer<'a>,
    /// How many layers lie over `layer`.
    pub depth: i64,
    pub named: Matches,
    pub properties: Rc<ObjectProperties>,
}

impl Painter<'_> {
    pub fn names_of(&mut self, entity: &Entity, layer: &Matches) -> Result<Matches, Fault> {
        self.legends
            .locate(&location(self.source, entity.identifier));
        let tags = entity
            .tags
            .as_ref()
            .or_else(|| self.names.entity_tags.get(&entity.def_uid?));
        let named = self.tagged(layer, tags.into_iter().flatten().map(String::as_str))?;
        self.legends.named(
            &named,
            Bearer::Entity,
            Some(&scalar(entity.identifier.get())),
            self.allowance,
        )
    }

    /// Draws the entities and the squares that their fields point at. It warns of fields that point
    /// at no entity.
    pub fn entities(&mut self, entities: &[Placed]) -> Result<Vec<Fault>, Fault> {
        let ids: HashSet<&str> = entities
            .iter()
            .filter_map(|placed| placed.entity.iid.as_deref())
            .collect();
        let mut targets = HashMap::<&str, Vec<&str>>::new();
        let mut warnings = Vec::new();
        for name in self.legends.pointer_names() {
            let mut broken = Tally::default();
            let mut squares = HashSet::new();
            for placed in entities {
                let values = placed
                    .properties
                    .properties
                    .get(name)
                    .map_or(&[][..], PropertyValue::items);
                self.allowance
                    .work(SQUARE_STEPS * (1 + values.len() as u64))?;
                for value in values {
                    match value {
                        PropertyValue::Pointer(id) if ids.contains(&**id) => {
                            let pointers = targets.entry(id).or_default();
                            pointers.extend((pointers.last() != Some(&name)).then_some(name));
                        }
                        PropertyValue::Pointer(_) => {
                            broken.add(&location(self.source, placed.entity.identifier))
                        }
                        // Two fields may point at one square, which is still one thing.
                        PropertyValue::Square(square)
                            if squares.insert((placed.layer.layer_def_uid, *square)) =>
                        {
                            self.square(placed, name, *square)?
                        }
                        PropertyValue::Square(_)
                        | PropertyValue::Plain(_)
                        | PropertyValue::PointerElsewhere(_)
                        | PropertyValue::List(_)
                        | PropertyValue::Record => {}
                    }
                }
            }
            let warning = broken.warning(&format!(
                "this entity's `{}` points at an entity that has been deleted",
                clip(name)
            ));
            warnings.extend(
                warning.map(|warning| warning.help("point it at another entity, or clear it")),
            );
        }
        for placed in entities {
            let target_of = placed.entity.iid.as_deref().and_then(|id| targets.get(id));
            self.entity(placed, target_of.map_or(&[], Vec::as_slice))?;
        }
        Ok(warnings)
    }

    fn square(&mut self, owner: &Placed, field: &str, square: [i64; 2]) -> Result<(), Fault> {
        let roles = self.roles(&Matches::default(), None, &[field])?;
        let side = f64::from(owner.layer.grid_size.get());
        let corners = self.corners(owner.layer, square.map(|at| at as f64 * side), [side; 2]);
        let describe = || format!("a point of the field `{}`", clip(field));
        let location = location(self.source, owner.entity.identifier);
        self.rectangle(
            corners,
            &roles,
            &Origin {
                location: Some(&location),
                describe: &describe,
                properties: &Rc::default(),
            },
        )
    }

    fn entity(&mut self, placed: &Placed, target_of: &[&str]) -> Result<(), Fault> {
        let Placed {
            entity,
            layer,
            depth,
            named,
            properties,
        } = placed;
        self.drawing.set_height(-depth);
        let thing = Thing {
            properties: &properties.properties,
            tile: None,
            collides: None,
            target_of,
        };
        let roles = self.legends.roles(named, &thing, self.allowance)?;
        let size = [entity.width, entity.height].map(f64::from);
        let corner = [0, 1].map(|axis| {
            f64::from(entity.px[axis])
                - entity.pivot[axis].clamp(-MAX_PIVOT, MAX_PIVOT) * size[axis]
        });
        let describe = || format!("the entity `{}`", clip(&scalar(entity.identifier.get())));
        let origin = Origin {
            location: Some(&location(self.source, entity.identifier)),
            describe: &describe,
            properties,
        };
        let corners = self.corners(layer, corner, size);
        self.rectangle(corners, &roles, &origin)?;
        let name = scalar(entity.identifier.get());
        let names = [entity.iid.as_deref(), Some(&name), Some(&name)];
        self.drawing
            .add_landmark(names, centre_of(corners), &origin, self.allowance)?;
        self.add_squares_as_landmarks(placed)
    }

    /// A portal can lead to the square of a Point, which goes by the ID `x,y`.
    fn add_squares_as_landmarks(&mut self, owner: &Placed) -> Result<(), Fault> {
        let properties = &owner.properties.properties;
        let side = f64::from(owner.layer.grid_size.get());
        let origin = Origin {
            location: None,
            describe: &String::new,
            properties: &Rc::default(),
        };
        for value in properties.names().filter_map(|name| properties.get(name)) {
            if let &PropertyValue::Square([x, y]) = value {
                let corners =
                    self.corners(owner.layer, [x as f64 * side, y as f64 * side], [side; 2]);
                let id = format!("{x},{y}");
                self.drawing.add_landmark(
                    [Some(&id), None, None],
                    centre_of(corners),
                    &origin,
                    self.allowance,
                )?;
            }
        }
        Ok(())
    }

    /// A rectangle takes the cells whose centres it holds, or else the cell under its own centre.
    fn rectangle(
        &mut self,
        [low, high]: [Vec2; 2],
        roles: &Roles,
        origin: &Origin,
    ) -> Result<(), Fault> {
        let centre = centre_of([low, high]);
        let figure = match (0..2).any(|axis| centres_between(low[axis], high[axis]).is_empty()) {
            true => Figure::Point(centre),
            false => Figure::Polygon(vec![low, [high[0], low[1]], high, [low[0], high[1]]]),
        };
        self.drawing
            .add_object((centre, &[figure]), roles, origin, self.allowance)
    }
}

fn centre_of([low, high]: [Vec2; 2]) -> Vec2 {
    [0, 1].map(|axis| low[axis].midpoint(high[axis]))
}
