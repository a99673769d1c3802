//! Reads one level, from the project or from a file of its own, and has its layers drawn.

use std::rc::Rc;
use std::sync::Arc;

use super::entities::{Placed, fields};
use super::painter::{Painter, location};
use super::project::{ListedLevel, Names, pay_for};
use super::schema::{self, Layer};
use crate::formats::json::{self, scalar};
use crate::formats::level::drawing::Drawing;
use crate::formats::level::figure::Rectangle;
use crate::formats::level::legends::{Legends, Matches};
use crate::lang::diagnostic::{Source, clip};
use crate::lang::import::{Bearer, Fault, ImportedBoard, ObjectProperties, Request};

const OPEN_STEPS: u64 = 50_000;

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

fn is_int_grid(layer: &&Layer) -> bool {
    layer.sort == "IntGrid"
}

fn draw(
    level: &schema::Level,
    source: &Arc<Source>,
    names: &Names,
    request: &mut Request,
) -> Result<ImportedBoard, Fault> {
    let allowance = request.allowance;
    let here = location(source, level.identifier);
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
