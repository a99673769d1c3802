//! A scene for a spreadsheet: a board that holds its rows, and a kind for each name.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::read::Sheet;
use crate::formats::starter::roles::Namer;
use crate::formats::starter::{Subject, is_writable, quoted};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::import::{Axes, Fault, Pack, Table};
use crate::lang::syntax::words::name_key;

/// A board of up to this many cells is shown.
const MAX_SHOWN: i128 = 40 * 40;
/// The room left beyond the last pieces of a pack, which may have several cells.
const MARGIN: i128 = 3;
/// A sheet whose first row lies further than this from 0 gets a board that starts where it does.
const FAR: i128 = 1000;

/// What the rows of a sheet hold.
struct Survey {
    axes: Axes,
    names: BTreeSet<String>,
    /// The least and the greatest number under each axis.
    low: [i128; 3],
    high: [i128; 3],
}

impl Survey {
    fn of(sheet: &Sheet) -> Result<Self, Fault> {
        let mut survey = Self {
            axes: sheet.axes(),
            names: BTreeSet::new(),
            low: [0; 3],
            high: [0; 3],
        };
        let mut rows = sheet.rows();
        while let Some(row) = rows.next_row()? {
            if row.is_like_total {
                return Err(Fault::row_of_totals());
            }
            let numbers = row.numbers.map(i128::from);
            if survey.names.is_empty() {
                survey.low = numbers.map(|number| if number.abs() > FAR { number } else { 0 });
                survey.high = numbers;
            }
            survey.low = [0, 1, 2].map(|axis| survey.low[axis].min(numbers[axis]));
            survey.high = [0, 1, 2].map(|axis| survey.high[axis].max(numbers[axis]));
            survey.names.insert(row.kind.to_owned());
        }
        Ok(survey)
    }

    /// The scene below the declarations.
    fn body(&self, subject: &Subject, margin: i128) -> String {
        let (order, spelling): (&[usize], _) = match self.axes {
            Axes::RowColumn => (&[0, 1], ""),
            Axes::RowColumnLayer => (&[2, 0, 1], ""),
            Axes::Xy => (&[0, 1], " as x,y"),
            Axes::Xyz => (&[0, 1, 2], " as x,y,z"),
        };
        let side = |&axis: &usize| self.high[axis] - self.low[axis] + 1 + margin;
        let size: Vec<String> = order.iter().map(|axis| side(axis).to_string()).collect();
        let size = size.join("x");
        let from: Vec<String> = order
            .iter()
            .map(|&axis| self.low[axis].to_string())
            .collect();
        let from = from.join(",");
        let cells = order.iter().map(side).fold(1, i128::saturating_mul);
        let show = if cells <= MAX_SHOWN { "show\n" } else { "" };
        let occupied = if self.names.is_empty() { "= 0" } else { "> 0" };
        format!(
            "# This board just holds the sheet. Give it the size of your own.\n\
             grid {size} from {from}{spelling}\n\
             import {}\n\n\
             {show}count uncovered\n\
             expect count occupied {occupied}\n\
             # expect no uncovered\n",
            subject.quoted()
        )
    }
}

/// Uses the pack that knows the most of the sheet's names, if the sheet fits its kinds.
pub fn scene(subject: &Subject) -> Result<String, Diagnostic> {
    let file = subject.file()?;
    let (survey, _) = subject.survey(|request| Survey::of(&Sheet::open(file, request.allowance)?));
    let survey = survey?;
    let packs = subject.host.importer.packs().into_iter();
    let mut packs: Vec<_> = packs
        .map(|pack| (pack, kinds_for(&survey.names, pack)))
        .collect();
    packs.retain(|(_, kinds)| !kinds.is_empty());
    packs.sort_by_key(|(_, kinds)| Reverse(kinds.len()));
    for (pack, kinds) in packs {
        let head = format!("use {}\n{}", pack.name, declarations(&survey.names, &kinds));
        for margin in [0, MARGIN] {
            if let Ok(scene) = subject.sound(format!("{head}\n{}", survey.body(subject, margin))) {
                return Ok(scene);
            }
        }
    }
    let head = declarations(&survey.names, &BTreeMap::new());
    let scene = format!("{head}\n{}", survey.body(subject, 0));
    subject.sound(scene.trim_start().into())
}

/// The names that are a kind of the pack but for letter case, spaces and dashes, with that kind.
fn kinds_for<'a>(names: &'a BTreeSet<String>, pack: &Pack) -> BTreeMap<&'a str, &'static str> {
    let letters = |name: &str| name_key(name).replace([' ', '-', '_'], "");
    let declared = |line: &'static str| line.strip_prefix("kind ")?.split(' ').next();
    let kinds = pack.text.lines().filter_map(declared);
    let kinds: BTreeMap<String, &str> = kinds.map(|kind| (letters(kind), kind)).collect();
    let with_kind = |name: &'a String| Some((name.as_str(), *kinds.get(&letters(name))?));
    names.iter().filter_map(with_kind).collect()
}

/// A kind for each name that is not `known`, and a legend for each that is not spelled as its kind.
fn declarations(names: &BTreeSet<String>, known: &BTreeMap<&str, &str>) -> String {
    let mut namer = Namer::default();
    let mut declared = BTreeSet::new();
    let mut kinds = String::new();
    let mut legends = String::new();
    for name in names.iter().filter(|name| is_writable(name)) {
        let key = name_key(name);
        if matches!(&*key, "wall" | "walls") {
            legends += &format!("legend {} wall\n", quoted(name));
        } else if !declared.contains(&key) {
            let kind = known.get(name.as_str()).map(|kind| kind.to_string());
            let kind = kind.unwrap_or_else(|| {
                let kind = namer.kind(name);
                kinds += &format!("kind {kind} {{ stacks }}\n");
                kind
            });
            if name_key(&kind) != key {
                legends += &format!("legend {} {kind}\n", quoted(name));
            }
            declared.insert(name_key(&kind));
        }
    }
    if kinds.is_empty() {
        return legends;
    }
    format!(
        "# These reach nothing yet. Give each its shape, as in `reaches disc 3`.\n{kinds}{legends}"
    )
}
