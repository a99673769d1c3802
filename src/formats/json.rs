//! What the readers of JSON share: errors and values with their places in the file.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::error::Category;
use serde_json::value::RawValue;

use crate::lang::diagnostic::{Source, clip};
use crate::lang::import::{Fault, Location};

/// Parses `part`, which is a slice of the source's text.
pub fn parse<'a, T: Deserialize<'a>>(source: &Arc<Source>, part: &'a str) -> Result<T, Fault> {
    serde_json::from_str(part).map_err(|error| {
        let line_start: usize = part
            .split('\n')
            .take(error.line().saturating_sub(1))
            .map(|line| line.len() + 1)
            .sum();
        let offset = (line_start + error.column())
            .min(part.trim_end().len())
            .saturating_sub(1);
        let message = error.to_string();
        let at = range_in(source, part).start + offset;
        let cause = clip(message.split(" at line ").next().unwrap_or_default());
        let fault = match error.classify() {
            Category::Eof => Fault::cut_off("it ends before its last bracket is closed"),
            Category::Data => Fault::damaged(cause),
            Category::Syntax | Category::Io => {
                Fault::new(format!("it is not well-formed JSON: {cause}"))
            }
        };
        fault.at(Location::new(source, at..at + 1))
    })
}

/// Where a slice of the source's text lies in it.
pub fn range_in(source: &Source, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - source.text.as_ptr().addr();
    start..start + part.len()
}

/// A string without its quotes and escapes, and any other value as it is written.
pub fn scalar(text: &str) -> Cow<'_, str> {
    match text
        .strip_prefix('"')
        .and_then(|text| text.strip_suffix('"'))
    {
        Some(inside) if inside.contains('\\') => {
            serde_json::from_str(text).map_or(inside.into(), Cow::Owned)
        }
        inside => inside.unwrap_or(text).into(),
    }
}

/// Visits an object's members, or a list's items with an empty key. They are not gathered first,
/// since a file may hold any number of them. Returns false for a value that is neither.
pub fn for_each_member<'a>(
    container: &'a str,
    mut visit: impl FnMut(&str, &'a RawValue) -> Result<(), Fault>,
) -> Result<bool, Fault> {
    let mut outcome = Ok(());
    let members = Members(|key: &str, value| {
        outcome = visit(key, value);
        outcome.is_ok()
    });
    let walked = serde_json::Deserializer::from_str(container).deserialize_any(members);
    outcome.map(|()| walked.is_ok())
}

/// Goes on while the function returns true.
struct Members<F>(F);

impl<'a, F: FnMut(&str, &'a RawValue) -> bool> Members<F> {
    fn visit<E: Error>(&mut self, key: &str, value: &'a RawValue) -> Result<(), E> {
        if self.0(key, value) {
            Ok(())
        } else {
            Err(E::custom("stopped"))
        }
    }
}

impl<'a, F: FnMut(&str, &'a RawValue) -> bool> Visitor<'a> for Members<F> {
    type Value = ();

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object or a list")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut members: A) -> Result<(), A::Error> {
        while let Some((key, value)) = members.next_entry::<&RawValue, _>()? {
            self.visit(&scalar(key.get()), value)?;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element()? {
            self.visit("", item)?;
        }
        Ok(())
    }
}
