//! A scene for a spreadsheet: a board that holds its rows, and a kind for each name.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::read::Sheet;
use crate::formats::starter::roles::Namer;
use crate::formats::starter::{Subject, is_writable, quoted};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::import::{Axes, Table};
use crate::lang::syntax::words::name_key;

/// A board of up to so many cells is shown.
const MAX_SHOWN: i128 = 40 * 40;
/// The room left beyond the last pieces of a pack, which may have several cells.
const MARGIN: i128 = 3;

pub fn scene(subject: &Subject) -> Result<String, Diagnostic> {
    let file = subject.file()?;
    let (mut names, mut low, mut high) = (BTreeSet::new(), [0; 3], [0; 3]);
    let axes = subject.survey(|request| {
        let sheet = Sheet::open(file, request.allowance)?;
        let mut rows = sheet.rows();
        while let Some(row) = rows.next_row()? {
            let numbers = row.numbers.map(i128::from);
            // A sheet that lies far from 0,0 gets a board that starts where it does.
            if names.is_empty() {
                (low, high) = (
                    numbers.map(|number| {
                        if number.abs() > 1000 {
                            number
                        } else {
                            number.min(0)
                        }
                    }),
                    numbers,
                );
            }
            (low, high) = (
                [0, 1, 2].map(|axis| low[axis].min(numbers[axis])),
                [0, 1, 2].map(|axis| high[axis].max(numbers[axis])),
            );
            names.insert(row.kind.to_owned());
        }
        Ok(sheet.axes())
    });
    let (order, spelling): (&[usize], _) = match axes.0? {
        Axes::RowColumn => (&[0, 1], ""),
        Axes::RowColumnLayer => (&[2, 0, 1], ""),
        Axes::Xy => (&[0, 1], " as x,y"),
        Axes::Xyz => (&[0, 1, 2], " as x,y,z"),
    };
    let scene = |declarations: &str, margin: i128| {
        let sides: Vec<i128> = order
            .iter()
            .map(|&axis| high[axis] - low[axis] + 1 + margin)
            .collect();
        let size = sides
            .iter()
            .map(i128::to_string)
            .collect::<Vec<_>>()
            .join("x");
        let from = order
            .iter()
            .map(|&axis| low[axis].to_string())
            .collect::<Vec<_>>()
            .join(",");
        let show = if sides
            .iter()
            .fold(1, |cells, &side| side.saturating_mul(cells))
            <= MAX_SHOWN
        {
            "show\n"
        } else {
            ""
        };
        subject.sound(format!(
            "{declarations}\n# This board just holds the sheet. Give it the size of your own.\ngrid {size} from {from}{spelling}\n\
             import {}\n\n{show}count uncovered\nexpect count occupied {}\n# expect no uncovered\n",
            subject.quoted(),
            if names.is_empty() { "= 0" } else { "> 0" }
        ))
    };
    if names.is_empty() {
        return scene(&declarations(&names), 0);
    }
    let packs = subject.host.importer.packs().into_iter();
    let mut by_pack = packs.flat_map(|pack| [0, MARGIN].map(|margin| (pack.name, margin)));
    by_pack
        .find_map(|(pack, margin)| scene(&format!("use {pack}\n"), margin).ok())
        .map_or_else(|| scene(&declarations(&names), 0), Ok)
}

fn declarations(names: &BTreeSet<String>) -> String {
    let (mut text, mut namer) = (
        String::from("# Give each kind the shape that it reaches.\n"),
        Namer::default(),
    );
    let mut declared = BTreeSet::new();
    for name in names.iter().filter(|name| is_writable(name)) {
        if matches!(&*name_key(name), "wall" | "walls") {
            let _ = writeln!(text, "legend {} wall", quoted(name));
        } else if !declared.contains(&name_key(name)) {
            let kind = namer.kind(name);
            let _ = writeln!(text, "kind {kind} {{ reaches disc 3; stacks }}");
            if name_key(&kind) != name_key(name) {
                let _ = writeln!(text, "legend {} {kind}", quoted(name));
            }
            declared.insert(name_key(&kind));
        }
    }
    text
}
