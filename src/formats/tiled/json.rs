//! Tiled's JSON as the tree of elements that its XML would give.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::value::RawValue;

use super::element::{Builder, Element, known};
use crate::formats::json::{self, scalar};
use crate::lang::import::{Fault, Location};

const MEMBER_STEPS: u64 = 100;

pub fn parse<'a>(
    builder: &mut Builder<'a, '_>,
    expected: &'static str,
) -> Result<Element<'a>, Fault> {
    let source = builder.source;
    let root = json::parse(source, &source.text)?;
    let mut root = element(builder, expected, root, 0)?;
    root.name = root
        .get("type")
        .map_or(expected, |kind| known(kind).unwrap_or_default());
    Ok(root)
}

/// The first line of a value that lies in the builder's file.
fn range_of(builder: &Builder, value: &RawValue) -> Range<usize> {
    let start = json::range_in(builder.source, value.get()).start;
    start
        ..start + memchr::memchr2(b'\n', b'\r', value.get().as_bytes()).unwrap_or(value.get().len())
}

fn element<'a>(
    builder: &mut Builder<'a, '_>,
    name: &'static str,
    object: &'a RawValue,
    depth: usize,
) -> Result<Element<'a>, Fault> {
    let mut element = builder.element(name, range_of(builder, object), depth)?;
    if !object.get().starts_with('{') {
        return Err(element.damaged(format_args!("this should be a {name}, in braces")));
    }
    for_each(builder, object, |builder, key, value| {
        add_member(builder, &mut element, key, value, depth + 1)
    })?;
    if name == "layer" {
        sort_layer(builder, &mut element, depth + 1)?;
    }
    Ok(element)
}

fn add_member<'a>(
    builder: &mut Builder<'a, '_>,
    parent: &mut Element<'a>,
    key: &str,
    value: &'a RawValue,
    depth: usize,
) -> Result<(), Fault> {
    let text = value.get();
    let item_name = key.strip_suffix('s').and_then(known);
    match (known(key), item_name) {
        // JavaScript writes a position that is no number as null, which must not pass for 0.
        _ if text == "null" && !matches!(key, "x" | "y") => {}
        (Some("properties"), _) => parent.children.push(properties(builder, value, depth)?),
        // Before Tiled 1.2, a tileset kept the properties of its tiles apart from the tiles.
        _ if key == "tileproperties" && text.starts_with('{') => {
            for_each(builder, value, |builder, id, table| {
                let mut tile = builder.element("tile", range_of(builder, table), depth)?;
                builder.set(&mut tile, "id", id)?;
                tile.children.push(properties(builder, table, depth + 1)?);
                parent.children.push(tile);
                Ok(())
            })?
        }
        (Some(name @ ("objectgroup" | "grid")), _) if text.starts_with('{') => {
            parent.children.push(element(builder, name, value, depth)?);
        }
        (_, Some(name @ ("layer" | "tileset" | "object" | "tile" | "chunk"))) => {
            for_each(builder, value, |builder, key, item| {
                let mut child = element(builder, name, item, depth)?;
                // Before Tiled 1.2, tiles were members named for their ids.
                if !key.is_empty() {
                    builder.set(&mut child, "id", key)?;
                }
                parent.children.push(child);
                Ok(())
            })?;
        }
        (Some(name @ ("tileset" | "object" | "tileoffset")), _) => {
            parent.children.push(element(builder, name, value, depth)?);
        }
        (Some(name @ ("polygon" | "polyline")), _) => {
            parent.children.push(outline(builder, name, value, depth)?)
        }
        (Some(name @ ("ellipse" | "capsule" | "point")), _) if text == "true" => {
            parent
                .children
                .push(builder.element(name, parent.range.clone(), depth)?);
        }
        (Some("data"), _) => {
            let list = text
                .strip_prefix('[')
                .and_then(|text| text.strip_suffix(']'));
            parent.text = list.map_or_else(|| scalar(text), Cow::Borrowed);
        }
        (Some(name), _) => builder.set(parent, name, &scalar(text))?,
        (None, _) => {}
    }
    Ok(())
}

/// Properties are a list of objects, or before Tiled 1.2 the members of one.
fn properties<'a>(
    builder: &mut Builder<'a, '_>,
    all: &'a RawValue,
    depth: usize,
) -> Result<Element<'a>, Fault> {
    let mut list = builder.element("properties", range_of(builder, all), depth)?;
    if all.get().starts_with(['[', '{']) {
        for_each(builder, all, |builder, name, item| {
            let mut property = builder.element("property", range_of(builder, item), depth + 1)?;
            if all.get().starts_with('{') {
                builder.set(&mut property, "name", name)?;
                set_value(builder, &mut property, item, depth + 1)?;
            } else {
                describe_property(builder, &mut property, item, depth + 1)?;
            }
            list.children.push(property);
            Ok(())
        })?;
    }
    Ok(list)
}

fn describe_property<'a>(
    builder: &mut Builder<'a, '_>,
    property: &mut Element<'a>,
    object: &'a RawValue,
    depth: usize,
) -> Result<(), Fault> {
    if !object.get().starts_with('{') {
        return set_value(builder, property, object, depth);
    }
    for_each(builder, object, |builder, key, value| match known(key) {
        Some("value") => set_value(builder, property, value, depth),
        Some(key @ ("name" | "type")) => builder.set(property, key, &scalar(value.get())),
        _ => Ok(()),
    })
}

fn set_value<'a>(
    builder: &mut Builder<'a, '_>,
    property: &mut Element<'a>,
    value: &'a RawValue,
    depth: usize,
) -> Result<(), Fault> {
    match value.get() {
        "null" => Ok(()),
        text if text.starts_with('{') => builder.set(property, "type", "class"),
        text if text.starts_with('[') => for_each(builder, value, |builder, _, value| {
            let mut item = builder.element("item", range_of(builder, value), depth + 1)?;
            describe_property(builder, &mut item, value, depth + 1)?;
            property.children.push(item);
            Ok(())
        }),
        text => builder.set(property, "value", &scalar(text)),
    }
}

fn outline<'a>(
    builder: &mut Builder<'a, '_>,
    name: &'static str,
    list: &'a RawValue,
    depth: usize,
) -> Result<Element<'a>, Fault> {
    let mut outline = builder.element(name, range_of(builder, list), depth)?;
    let mut points = String::new();
    for_each(builder, list, |builder, _, point| {
        let point = element(builder, "point", point, depth + 1)?;
        points.extend([
            point.get("x").unwrap_or("0"),
            ",",
            point.get("y").unwrap_or("0"),
            " ",
        ]);
        Ok(())
    })?;
    builder.set(&mut outline, "points", &points)?;
    Ok(outline)
}

/// JSON tells the kinds of layer apart by a member, and keeps the tiles in the layer itself.
fn sort_layer<'a>(
    builder: &mut Builder<'a, '_>,
    layer: &mut Element<'a>,
    depth: usize,
) -> Result<(), Fault> {
    if let Some(kind) = layer.get("type").filter(|&kind| kind != "tilelayer") {
        layer.name = known(kind).unwrap_or_default();
        return Ok(());
    }
    let mut data = builder.element("data", layer.range.clone(), depth)?;
    builder.set(
        &mut data,
        "encoding",
        layer.get("encoding").unwrap_or("csv"),
    )?;
    builder.set(
        &mut data,
        "compression",
        layer.get("compression").unwrap_or_default(),
    )?;
    data.text = std::mem::take(&mut layer.text);
    data.children = layer
        .children
        .extract_if(.., |child| child.name != "properties")
        .collect();
    layer.children.push(data);
    Ok(())
}

/// Visits an object's members, or a list's items with an empty key.
fn for_each<'a, 'b>(
    builder: &mut Builder<'a, 'b>,
    container: &'a RawValue,
    mut visit: impl FnMut(&mut Builder<'a, 'b>, &str, &'a RawValue) -> Result<(), Fault>,
) -> Result<(), Fault> {
    builder.allowance.work(3 * container.get().len() as u64)?;
    let is_container = json::for_each_member(container.get(), |key, value| {
        builder.allowance.work(MEMBER_STEPS)?;
        visit(builder, key, value)
    })?;
    if is_container {
        return Ok(());
    }
    let location = Location::new(builder.source, range_of(builder, container));
    Err(Fault::damaged("this should be a list").at(location))
}
