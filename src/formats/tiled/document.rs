//! One of Tiled's files, in whichever spelling.

use std::sync::Arc;

use super::element::{Builder, Element};
use super::{json, xml};
use crate::lang::diagnostic::{Source, clip};
use crate::lang::import::{Allowance, Fault, File, Location, Request};

/// Finding and opening a file costs about this many steps.
const OPEN_STEPS: u64 = 50_000;

pub const PLAIN_GRID_HELP: &str = "if it holds rows of cells, add `as grid`, or `as grid at \"/KEY\"` for rows under a key of JSON";

pub struct Document {
    source: Arc<Source>,
    /// The name of the element that it should hold.
    root: &'static str,
    /// What messages call it.
    subject: String,
}

impl Document {
    pub fn map(file: File, allowance: &Allowance) -> Result<Self, Fault> {
        Self::decode(file, "map", "it".into(), allowance)
    }

    /// The tileset or template that `user` names by `path`.
    pub fn named_by(
        user: &Element,
        path: &str,
        root: &'static str,
        request: &mut Request,
    ) -> Result<Self, Fault> {
        request.allowance.work(OPEN_STEPS)?;
        let file = request
            .read_beside(user.file_name(), path)
            .map_err(|message| {
                Fault::new(message)
                    .help(format!(
                        "the map needs this {root}, though none of its images"
                    ))
                    .at(user.location())
            })?;
        let subject = format!("its {root} `{}`", clip(path));
        Self::decode(file, root, subject, request.allowance)
            .map_err(|fault| fault.at(user.location()))
    }

    fn decode(
        file: File,
        root: &'static str,
        subject: String,
        allowance: &Allowance,
    ) -> Result<Self, Fault> {
        Ok(Self {
            source: file.into_text(&subject, allowance)?,
            root,
            subject,
        })
    }

    pub fn parse(&self, allowance: &Allowance) -> Result<Element<'_>, Fault> {
        let builder = &mut Builder {
            source: &self.source,
            allowance,
        };
        let content = self.source.text.trim_start();
        let start = self.source.text.len() - content.len();
        let root = match content.as_bytes().first() {
            Some(b'<') => Some(xml::parse(builder)?),
            Some(b'{') => Some(json::parse(builder, self.root)?),
            _ => None,
        };
        let location = root.as_ref().map_or_else(
            || Location::new(&self.source, start..start + 1),
            Element::location,
        );
        root.filter(|root| root.name == self.root).ok_or_else(|| {
            let fault = Fault::new(format!("{} is not a Tiled {}", self.subject, self.root));
            Fault {
                help: (self.root == "map").then(|| PLAIN_GRID_HELP.into()),
                ..fault.at(location)
            }
        })
    }
}
