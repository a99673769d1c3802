//! Draws one level: its IntGrid values, its tiles and its entities.

use std::collections::HashSet;
use std::collections::hash_map::{Entry, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use serde_json::value::RawValue;

use super::project::{ListedLevel, Names, pay_for};
use super::schema::{self, Entity, Layer, Reference};
use crate::formats::json::{self, scalar};
use crate::formats::level::drawing::{Drawing, Origin, Tally};
use crate::formats::level::figure::{Figure, Rectangle, Vec2, centres_between};
use crate::formats::level::legends::{Legends, Matches, Roles};
use crate::lang::diagnostic::{Source, clip, grouped, plural};
use crate::lang::import::{
    Allowance, Bearer, Fault, ImportedBoard, Location, ObjectProperties, Properties, PropertyValue,
    Request, Thing,
};

const SQUARE_STEPS: u64 = 40;
const OPEN_STEPS: u64 = 50_000;
/// A pivot is a fraction of an entity's size. Held to this, a damaged one still gives cells that fit 64 bits.
const MAX_PIVOT: f64 = 1e6;
/// What is kept for a field's value, or for a distinct value of a layer.
const VALUE_BYTES: u64 = 256;

pub fn read(level: &ListedLevel, request: &mut Request) -> Result<ImportedBoard, Fault> {
    let text = &level.project.text[level.range.clone()];
    pay_for(text, request.allowance)?;
    let listed: schema::Level = json::parse(&level.project, text)?;
    let (None, Some(path)) = (&listed.layer_instances, &listed.external_rel_path) else {
        return draw(&listed, &level.project, &level.names, request);
    };
    request.allowance.work(OPEN_STEPS)?;
    let at_level = |fault: Fault| fault.at(location(&level.project, listed.identifier));
    let file = request
        .read_beside(&level.project.name, path)
        .map_err(|message| {
            at_level(Fault::new(message).help(
                "the project keeps each level in a file of its own: copy that folder with it",
            ))
        })?;
    let source = file
        .into_text(&format!("its level `{}`", clip(path)), request.allowance)
        .map_err(at_level)?;
    pay_for(&source.text, request.allowance)?;
    draw(
        &json::parse(&source, &source.text)?,
        &source,
        &level.names,
        request,
    )
}

fn location(source: &Arc<Source>, value: &RawValue) -> Location {
    Location::new(source, json::range_in(source, value.get()))
}

fn is_int_grid(layer: &&Layer) -> bool {
    layer.sort == "IntGrid"
}

fn draw(
    level: &schema::Level,
    source: &Arc<Source>,
    names: &Names,
    request: &mut Request,
) -> Result<ImportedBoard, Fault> {
    let (allowance, here) = (request.allowance, location(source, level.identifier));
    let layers = level.layer_instances.as_deref().unwrap_or_default();
    let finest = layers
        .iter()
        .filter(is_int_grid)
        .map(|layer| layer.grid_size)
        .min();
    let cell = finest.or(layers.iter().map(|layer| layer.grid_size).min());
    let cell = cell
        .ok_or_else(|| Fault::new("this level has no layers").at(here.clone()))?
        .get();
    let map = Rectangle::new(
        [0; 2],
        [level.px_wid, level.px_hei].map(|pixels| pixels.div_ceil(cell)),
    );
    let mut legends = Legends::new(request.legends, cell.into());
    let int_grids = layers
        .iter()
        .filter(is_int_grid)
        .map(|layer| (scalar(layer.identifier.get()).into_owned(), i64::MAX));
    legends
        .number_tiles_by(int_grids.collect(), "IntGrid layer", allowance)
        .map_err(|fault| fault.at(here.clone()))?;
    let drawing = Drawing::new(map.clone(), request).map_err(|fault| fault.at(here.clone()))?;
    let mut painter = Painter {
        source,
        names,
        legends,
        drawing,
        map,
        cell: cell.into(),
        allowance,
    };

    let mut entities = Vec::new();
    // The topmost layer comes first.
    for (depth, layer) in (0..).zip(layers) {
        painter.drawing.set_height(-depth);
        painter.legends.locate(&location(source, layer.identifier));
        let named = painter.legends.named(
            &Matches::default(),
            Bearer::Layer,
            Some(&scalar(layer.identifier.get())),
            allowance,
        )?;
        if is_int_grid(&layer) {
            painter.int_grid(layer, &named)?;
        } else {
            painter.tiles(layer, &named)?;
        }
        for entity in &layer.entity_instances {
            let properties = fields(entity, level.iid.as_deref(), allowance)?;
            let properties = Rc::new(ObjectProperties {
                properties,
                rotation: 0.0,
            });
            entities.push(Placed {
                entity,
                layer,
                depth,
                named: painter.names_of(entity, &named)?,
                properties,
            });
        }
    }
    let warnings = painter.entities(&entities)?;
    request.inventory = Some(painter.legends.inventory.clone());
    let mut board = painter.drawing.finish(&painter.legends, allowance)?;
    board.unmatched = board.unmatched.map(|fault| fault.at(here));
    board.warnings.extend(warnings);
    Ok(board)
}

/// Null and an empty list are missing.
fn fields(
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
struct Placed<'a> {
    entity: &'a Entity<'a>,
    layer: &'a Layer<'a>,
    /// How many layers lie over that one.
    depth: i64,
    named: Matches,
    properties: Rc<ObjectProperties>,
}

struct Painter<'a> {
    source: &'a Arc<Source>,
    names: &'a Names,
    legends: Legends<'a>,
    drawing: Drawing,
    map: Rectangle,
    /// The side of a cell, in pixels.
    cell: f64,
    allowance: &'a Allowance<'a>,
}

impl Painter<'_> {
    /// The lowest and the highest corner, in cells, of a box of a layer's pixels.
    fn corners(&self, layer: &Layer, corner: Vec2, size: Vec2) -> [Vec2; 2] {
        let low = [
            corner[0] + f64::from(layer.offset_x),
            corner[1] + f64::from(layer.offset_y),
        ];
        [low, [low[0] + size[0], low[1] + size[1]]]
            .map(|point| point.map(|pixels| pixels / self.cell))
    }

    /// The cells whose centres a run of a layer's squares holds. Coarse squares overhang the level's edge as a rule.
    fn squares(&self, layer: &Layer, corner: Vec2, length: usize) -> Rectangle {
        let side = f64::from(layer.grid_size.get());
        let [low, high] = self.corners(layer, corner, [side * length as f64, side]);
        Rectangle {
            x: centres_between(low[0], high[0]),
            y: centres_between(low[1], high[1]),
        }
        .within(&self.map)
    }

    fn roles(
        &mut self,
        named: &Matches,
        tile: Option<(&str, i64)>,
        target_of: &[&str],
    ) -> Result<Roles, Fault> {
        self.allowance.allocate(VALUE_BYTES)?;
        let thing = Thing {
            properties: &Properties::default(),
            tile,
            collides: None,
            target_of,
        };
        self.legends.roles(named, &thing, self.allowance)
    }

    fn int_grid(&mut self, layer: &Layer, named: &Matches) -> Result<(), Fault> {
        let (location, name) = (
            location(self.source, layer.identifier),
            scalar(layer.identifier.get()),
        );
        let Some(values) = &layer.int_grid_csv else {
            return Err(Fault::new("this layer has no `intGridCsv`")
                .help("save the project with LDtk 1.0 or later")
                .at(location));
        };
        if values.len() as u64 != u64::from(layer.columns) * u64::from(layer.rows) {
            let ([width, height], held) = (
                [layer.columns, layer.rows].map(|side| grouped(side.into())),
                plural(values.len() as u64, "value"),
            );
            return Err(Fault::damaged(format_args!(
                "this layer is {width} x {height} squares, but holds {held}"
            ))
            .at(location));
        }
        let (side, properties, mut known) = (
            f64::from(layer.grid_size.get()),
            Rc::default(),
            HashMap::new(),
        );
        for (y, row) in values.chunks(layer.columns.max(1) as usize).enumerate() {
            let mut end = 0;
            for run in row.chunk_by(u32::eq) {
                self.allowance.work(SQUARE_STEPS)?;
                let (x, value) = (end, i64::from(run[0]));
                end += run.len();
                let roles = match known.entry(value) {
                    _ if value == 0 => continue,
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => {
                        let [group, own] = self
                            .names
                            .values
                            .get(&(layer.layer_def_uid, value))
                            .cloned()
                            .unwrap_or_default();
                        let named = self.legends.named(
                            named,
                            Bearer::Tag,
                            group.as_deref(),
                            self.allowance,
                        )?;
                        let named = self.legends.named(
                            &named,
                            Bearer::Value,
                            own.as_deref(),
                            self.allowance,
                        )?;
                        entry.insert(self.roles(&named, Some((&name, value)), &[])?)
                    }
                };
                let cells = self.squares(layer, [x as f64 * side, y as f64 * side], run.len());
                let describe = || format!("the value {value} in the layer `{}`", clip(&name));
                self.drawing.add_cells(
                    &cells,
                    roles,
                    &Origin {
                        location: Some(&location),
                        describe: &describe,
                        properties: &properties,
                    },
                    self.allowance,
                )?;
            }
        }
        Ok(())
    }

    fn tiles(&mut self, layer: &Layer, named: &Matches) -> Result<(), Fault> {
        let (location, properties, mut known) = (
            location(self.source, layer.identifier),
            Rc::default(),
            HashMap::new(),
        );
        for tile in layer.grid_tiles.iter().chain(&layer.auto_layer_tiles) {
            self.allowance.work(SQUARE_STEPS)?;
            let roles = match known.entry(tile.id) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let tags = layer
                        .tileset
                        .and_then(|tileset| self.names.tile_tags.get(&(tileset, tile.id)));
                    let named = self.tagged(named, tags.into_iter().flatten().map(|tag| &**tag))?;
                    entry.insert(self.roles(&named, None, &[])?)
                }
            };
            let cells = self.squares(layer, tile.px.map(f64::from), 1);
            let describe = || {
                format!(
                    "tile {} in the layer `{}`",
                    tile.id,
                    clip(&scalar(layer.identifier.get()))
                )
            };
            self.drawing.add_cells(
                &cells,
                roles,
                &Origin {
                    location: Some(&location),
                    describe: &describe,
                    properties: &properties,
                },
                self.allowance,
            )?;
        }
        Ok(())
    }

    fn tagged<'t>(
        &mut self,
        outer: &Matches,
        tags: impl Iterator<Item = &'t str>,
    ) -> Result<Matches, Fault> {
        self.legends
            .named_alike(outer, Bearer::Tag, tags, self.allowance)
    }

    fn names_of(&mut self, entity: &Entity, layer: &Matches) -> Result<Matches, Fault> {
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

    /// Draws the entities and the squares that their fields point at. It warns of fields that point at no entity.
    fn entities(&mut self, entities: &[Placed]) -> Result<Vec<Fault>, Fault> {
        let ids: HashSet<&str> = entities
            .iter()
            .filter_map(|placed| placed.entity.iid.as_deref())
            .collect();
        let (mut targets, mut warnings) = (HashMap::<&str, Vec<&str>>::new(), Vec::new());
        for name in self.legends.pointer_names() {
            let (mut broken, mut squares) = (Tally::default(), HashSet::new());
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
        let (roles, side) = (
            self.roles(&Matches::default(), None, &[field])?,
            f64::from(owner.layer.grid_size.get()),
        );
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
        let (roles, size) = (
            self.legends.roles(named, &thing, self.allowance)?,
            [entity.width, entity.height].map(f64::from),
        );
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

    /// It takes the cells whose centres it holds, or else the cell under its own centre.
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
