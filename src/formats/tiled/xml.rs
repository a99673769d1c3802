//! Tiled's XML as a tree of elements.

use std::ops::Range;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::element::{Builder, Element, known};
use crate::lang::diagnostic::clip;
use crate::lang::import::{Fault, Location};

const EVENT_STEPS: u64 = 50;

pub fn parse<'a>(builder: &mut Builder<'a, '_>) -> Result<Element<'a>, Fault> {
    let source = builder.source;
    let location = |offset: u64| Location::new(source, offset as usize..offset as usize + 1);
    let mut reader = Reader::from_str(&source.text);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Element> = Vec::new();
    loop {
        builder.allowance.work(EVENT_STEPS)?;
        let start = reader.buffer_position() as usize;
        let event = reader
            .read_event()
            .map_err(|error| malformed(&error).at(location(reader.error_position())))?;
        match event {
            Event::Start(tag) => {
                let range = start..reader.buffer_position() as usize;
                open.push(element(builder, &tag, range, open.len())?);
            }
            Event::End(_) => match (open.pop(), open.last_mut()) {
                (Some(root), None) => return Ok(root),
                (Some(child), Some(parent)) if !child.name.is_empty() => {
                    parent.children.push(child)
                }
                _ => {}
            },
            Event::Text(text) => add_text(open.last_mut(), text.into_inner()),
            Event::CData(text) => add_text(open.last_mut(), text.into_inner()),
            Event::Eof => {
                let at = location(source.text.trim_end().len().saturating_sub(1) as u64);
                return Err(Fault::cut_off("it ends before its last element is closed").at(at));
            }
            _ => {}
        }
    }
}

fn malformed(error: &quick_xml::Error) -> Fault {
    use quick_xml::errors::SyntaxError::InvalidBangMarkup;
    match error {
        // Every other error of syntax is about something left open.
        quick_xml::Error::Syntax(syntax) if *syntax != InvalidBangMarkup => Fault::cut_off(syntax),
        _ => Fault::new(format!(
            "it is not well-formed XML: {}",
            clip(&error.to_string())
        )),
    }
}

fn element<'a>(
    builder: &mut Builder<'a, '_>,
    tag: &BytesStart,
    range: Range<usize>,
    depth: usize,
) -> Result<Element<'a>, Fault> {
    builder.allowance.work(8 * range.len() as u64)?;
    let mut element =
        builder.element(known(tag.name().as_ref()).unwrap_or_default(), range, depth)?;
    for attribute in tag.attributes().with_checks(false) {
        let attribute =
            attribute.map_err(|error| malformed(&error.into()).at(element.location()))?;
        if let Some(name) = known(attribute.key.as_ref()) {
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            let value = value.map_err(|error| malformed(&error).at(element.location()))?;
            builder.set(&mut element, name, &value)?;
        }
    }
    Ok(element)
}

fn add_text<'a>(element: Option<&mut Element<'a>>, text: std::borrow::Cow<'a, str>) {
    if let Some(element) =
        element.filter(|element| matches!(element.name, "data" | "chunk" | "property"))
    {
        element.text += text;
    }
}
