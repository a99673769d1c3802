//! Follows a JSON Pointer to the rows of a level, or with a `*` to those of many.

use std::ops::Range;
use std::sync::Arc;

use serde_json::value::RawValue;

use super::rows::{Row, Rows};
use crate::formats::json::{self, for_each_member, range_in};
use crate::lang::diagnostic::{Source, clip, grouped, listed, nearest, plural, printable};
use crate::lang::import::{Allowance, Fault, GridLayout, Level, Location};

const BYTE_STEPS: u64 = 4;
const MEMBER_STEPS: u64 = 100;
const ROW_BYTES: u64 = 64;
const LEVEL_BYTES: u64 = 1024;
const MAX_LISTED: usize = 30;

/// A value of the file, with the pointer that leads to it.
#[derive(Clone)]
pub struct Node {
    source: Arc<Source>,
    range: Range<usize>,
    pub pointer: String,
}

pub fn levels(
    source: &Arc<Source>,
    layout: &GridLayout,
    allowance: &Allowance,
) -> Result<Vec<Level>, Fault> {
    let pointer = layout.pointer.as_deref().unwrap_or_default();
    let steps: Vec<String> = pointer.split('/').skip(1).map(unescaped).collect();
    let star = pointer.split('/').skip(1).position(|step| step == "*");
    let (shared, own) = steps.split_at(star.unwrap_or(steps.len()));
    let holder = Node::root(source, allowance)?.follow(shared, allowance)?;
    let own: Arc<[String]> = own.iter().skip(1).cloned().collect();
    let level = |name: String, node: Node| {
        let own = Arc::clone(&own);
        let separator = layout.separator.clone();
        let mut level = Level::new(name, move |request| {
            let node = node.clone().follow(&own, request.allowance)?;
            Arc::new(node.rows(separator.clone(), request.allowance)?).read(request)
        });
        level.is_whole_file = star.is_none();
        level
    };
    if star.is_none() {
        return Ok(vec![level(String::new(), holder)]);
    }
    let members = holder.members(allowance)?;
    if members.is_empty() {
        let message = format!(
            "{} is {}, and holds no levels",
            holder.name(),
            holder.summary()
        );
        return Err(Fault::new(message).at(holder.location()));
    }
    Ok(members
        .into_iter()
        .map(|(key, node)| level(key, node))
        .collect())
}

fn unescaped(step: &str) -> String {
    step.replace("~1", "/").replace("~0", "~")
}

fn escaped(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

impl Node {
    pub fn root(source: &Arc<Source>, allowance: &Allowance) -> Result<Self, Fault> {
        allowance.work(BYTE_STEPS * source.text.len() as u64)?;
        let root: &RawValue = json::parse(source, &source.text)?;
        Ok(Self {
            source: Arc::clone(source),
            range: range_in(source, root.get()),
            pointer: String::new(),
        })
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    pub fn is_list(&self) -> bool {
        self.text().starts_with('[')
    }

    fn location(&self) -> Location {
        Location::new(&self.source, self.range.start..self.range.start + 1)
    }

    fn name(&self) -> String {
        if self.pointer.is_empty() {
            return "its top level".into();
        }
        format!("`{}`", printable(&clip(&self.pointer)))
    }

    fn child(&self, step: &str, value: &RawValue) -> Self {
        Self {
            source: Arc::clone(&self.source),
            range: range_in(&self.source, value.get()),
            pointer: format!("{}/{}", self.pointer, escaped(step)),
        }
    }

    /// Gives each member with its step: its key, or its index in a list.
    fn visit<'a>(
        &'a self,
        allowance: &Allowance,
        mut visit: impl FnMut(&str, &'a RawValue) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        allowance.work(BYTE_STEPS * self.range.len() as u64)?;
        let mut indexes = 0u64..;
        let mut digits = itoa::Buffer::new();
        for_each_member(self.text(), |key, value| {
            allowance.work(MEMBER_STEPS)?;
            match indexes.next() {
                Some(index) if self.is_list() => visit(digits.format(index), value),
                _ => visit(key, value),
            }
        })?;
        Ok(())
    }

    /// Each with its key, which is empty in a list.
    pub fn members(&self, allowance: &Allowance) -> Result<Vec<(String, Self)>, Fault> {
        let mut members = Vec::new();
        self.visit(allowance, |step, value| {
            allowance.allocate(LEVEL_BYTES + self.pointer.len() as u64)?;
            let key = if self.is_list() { "" } else { step };
            members.push((key.into(), self.child(step, value)));
            Ok(())
        })?;
        Ok(members)
    }

    pub fn follow(mut self, steps: &[String], allowance: &Allowance) -> Result<Self, Fault> {
        for wanted in steps {
            let mut found = None;
            self.visit(allowance, |step, value| {
                if step == wanted {
                    found = Some(self.child(step, value));
                }
                Ok(())
            })?;
            self = found.ok_or_else(|| self.lacks(wanted))?;
        }
        Ok(self)
    }

    /// The first keys of an object, and how many members or items there are in all.
    fn keys(&self) -> (Vec<String>, u64) {
        let mut keys = Vec::new();
        let mut count = 0;
        let _ = for_each_member(self.text(), |key, _| {
            count += 1;
            if keys.len() < MAX_LISTED && !self.is_list() {
                keys.push(key.into());
            }
            Ok(())
        });
        (keys, count)
    }

    /// Such as "an object with the keys `a` and `b`".
    fn summary(&self) -> String {
        let (keys, count) = self.keys();
        if self.is_list() {
            return format!("a list of {}", plural(count, "item"));
        }
        if keys.is_empty() {
            return format!("`{}`", printable(&clip(self.text())));
        }
        let quoted = keys
            .iter()
            .map(|key| format!("`{}`", printable(&clip(key))));
        let mut items: Vec<String> = quoted.collect();
        if count > keys.len() as u64 {
            items.push(format!("{} more", grouped(count - keys.len() as u64)));
        }
        let noun = if count == 1 { "key" } else { "keys" };
        format!("an object with the {noun} {}", listed(&items, "and"))
    }

    fn lacks(&self, step: &str) -> Fault {
        let name = self.name();
        let summary = self.summary();
        let fault = Fault::new(format!("{name} has no `{}`: it is {summary}", clip(step)));
        let fault = fault.at(self.location());
        if self.is_list() {
            return fault.help("the items of a list count from 0, and `*` makes a level of each");
        }
        match nearest(step, self.keys().0.iter().map(String::as_str)) {
            Some(near) => fault.help(format!("did you mean `{}`?", clip(&escaped(near)))),
            None => fault,
        }
    }

    pub fn rows(&self, separator: Option<String>, allowance: &Allowance) -> Result<Rows, Fault> {
        if !self.is_list() {
            let message = format!("{} is no list of rows, but {}", self.name(), self.summary());
            let key = self
                .keys()
                .0
                .first()
                .map_or("tiles".into(), |key| escaped(key));
            let example = clip(&format!("{}/{key}", self.pointer)).into_owned();
            let help = format!("say where the rows are, as in `as grid at \"{example}\"`");
            return Err(Fault::new(message).help(help).at(self.location()));
        }
        let mut rows = Vec::new();
        self.visit(allowance, |step, item| {
            allowance.allocate(ROW_BYTES)?;
            let range = range_in(&self.source, item.get());
            rows.push(match item.get().as_bytes().first() {
                Some(b'"') => Row::Quoted(range),
                Some(b'[') => Row::List(range),
                _ => return Err(self.is_no_row(&self.child(step, item))),
            });
            Ok(())
        })?;
        Ok(Rows {
            source: Arc::clone(&self.source),
            rows,
            separator,
        })
    }

    fn is_no_row(&self, item: &Self) -> Fault {
        let name = self.name();
        let summary = item.summary();
        let help = match item.keys().0.first() {
            Some(key) => format!(
                "if each item is a level, say where its rows are, as in `at \"{}\"`",
                clip(&format!("{}/*/{}", self.pointer, escaped(key)))
            ),
            None => "a row is a string or a list; a flat list does not tell its width".into(),
        };
        Fault::new(format!("{name} is no list of rows: it holds {summary}"))
            .help(help)
            .at(item.location())
    }
}
