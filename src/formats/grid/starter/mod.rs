//! A first scene for plain grids: how the files are laid out, and what each value likely means.

mod json_layout;
mod text_layout;
mod values;

use std::collections::BTreeMap;
use std::fmt::Write;

use super::picture::SIGNATURE;
use crate::formats::level::starter::draft::Draft;
use crate::formats::level::starter::survey::Survey;
use crate::formats::level::starter::{finish, is_side_view};
use crate::formats::starter::{Subject, quoted};
use crate::lang::diagnostic::{Diagnostic, grouped};
use crate::lang::import::{
    Allowance, Fault, File, GridLayout, KindFacts, Legend, Matcher, Meaning,
};

/// A picture with more colours is a painting, and a table with more values is no level.
const MAX_VALUES: usize = 2000;

pub fn scene(subject: &Subject) -> Result<String, Diagnostic> {
    let layout = common_layout(subject);
    let space = Legend {
        matcher: &Matcher::Name(" ".into()),
        meaning: Meaning::Open,
        group: None,
        kind: KindFacts::default(),
    };
    let survey = Survey::of(subject, &[space], &|file, allowance| {
        if !file.bytes.starts_with(SIGNATURE) && !is_picture(&file.name) {
            layout_of(&file, allowance)?;
        }
        super::levels(file, &layout, allowance)
    })?;
    let count = survey.inventory.values.len();
    if count > MAX_VALUES {
        let count = grouped(count as u64);
        return Err(subject.error(Fault::new(format!(
            "it has {count} different values, which is too many for a level"
        ))));
    }
    let form = if is_picture(&subject.path.to_string_lossy()) {
        String::new()
    } else {
        written(&layout)
    };
    let guesses = values::guesses(&survey.inventory.values, survey.levels as u64);
    let mut draft = Draft::new(survey.import(subject, &form), guesses);
    draft.is_side_view = is_side_view(&draft, subject);
    finish(&draft, subject)
}

fn is_picture(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".png")
}

fn layout_of(file: &File, allowance: &Allowance) -> Result<GridLayout, Fault> {
    let copy = File {
        name: file.name.clone(),
        bytes: file.bytes.clone(),
    };
    let source = super::text::decode(copy, allowance)?;
    let may_be_json = source.text.trim_start().starts_with(['{', '[']);
    match super::json::Node::root(&source, allowance) {
        Ok(root) if may_be_json => json_layout::guess(&root, allowance),
        Err(fault) if file.name.to_ascii_lowercase().ends_with(".json") => Err(fault),
        _ => text_layout::guess(&source.text)
            .ok_or_else(|| Fault::new("its lines do not look like the rows of a level")),
    }
}

/// The layout that most files have, with all the lines that any of them skips.
fn common_layout(subject: &Subject) -> GridLayout {
    let mut by_form = BTreeMap::<_, Vec<GridLayout>>::new();
    for path in subject.files {
        let Ok(file) = subject.part(path).file() else {
            continue;
        };
        if let Ok(layout) = subject
            .survey(|request| layout_of(&file, request.allowance))
            .0
        {
            let form = (
                layout.pointer.clone(),
                layout.separator.clone(),
                layout.lines,
            );
            by_form.entry(form).or_default().push(layout);
        }
    }
    let alike = by_form
        .into_values()
        .max_by_key(Vec::len)
        .unwrap_or_default();
    let mut common = alike.first().cloned().unwrap_or_default();
    common.is_collection = 2 * alike.iter().filter(|own| own.is_collection).count() > alike.len();
    common.skipped = alike
        .into_iter()
        .flat_map(|layout| layout.skipped)
        .collect();
    common.skipped.sort();
    common
        .skipped
        .dedup_by(|longer, shorter| longer.starts_with(&*shorter));
    common
}

fn written(layout: &GridLayout) -> String {
    let mut text = String::from(if layout.is_collection {
        "as grids"
    } else {
        "as grid"
    });
    if let Some(pointer) = &layout.pointer {
        let _ = write!(text, " at {}", quoted(pointer));
    }
    if let Some(separator) = &layout.separator {
        let _ = write!(text, " parted by {}", quoted(separator));
    }
    if let Some([first, last]) = layout.lines {
        let _ = write!(text, " lines {first}..{last}");
    }
    if !layout.skipped.is_empty() {
        let heads: Vec<String> = layout.skipped.iter().map(|head| quoted(head)).collect();
        let _ = write!(text, " skipping {}", heads.join(" "));
    }
    text
}
