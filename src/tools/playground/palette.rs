//! What a board's scene offers the page: its kinds, legends and marked zones to paint, and its
//! fields to show.

use super::protocol::{Brush, Tool};
use crate::engine::grid::Facing;
use crate::lang::diagnostic::Span;
use crate::lang::eval::{Drawn, Inspector};
use crate::lang::lower::program::{Action, Body, KindId, Program, Statement, ZoneId};
use crate::lang::view::facing_words;

/// More of one sort than this would bury the board.
const MAX_OF_A_SORT: usize = 100;

/// Tells whether a declaration can be named at the end of `scenario`, or of the file.
fn visibility(program: &Program, scenario: Option<Span>) -> impl Fn(Span) -> bool {
    let other = |statement: &Statement| match &statement.action {
        Action::Scenario(other) if Some(other.extent) != scenario => Some(other.extent),
        _ => None,
    };
    let others: Vec<Span> = program.statements.iter().filter_map(other).collect();
    move |span| {
        let holds = |extent: &Span| {
            extent.source == span.source && extent.range().contains(&span.range().start)
        };
        !others.iter().any(holds)
    }
}

/// Of declarations with one name only the last is kept, in the place of the first.
fn by_name<'a>(declared: impl Iterator<Item = (u32, &'a str)>) -> Vec<(u32, &'a str)> {
    let mut named: Vec<(u32, &str)> = Vec::new();
    for (id, name) in declared {
        match named
            .iter()
            .position(|(_, known)| known.eq_ignore_ascii_case(name))
        {
            Some(at) => named[at] = (id, name),
            None if named.len() < MAX_OF_A_SORT => named.push((id, name)),
            None => break,
        }
    }
    named
}

pub fn kinds(program: &Program, scenario: Option<Span>) -> Vec<(KindId, &str)> {
    let is_visible = visibility(program, scenario);
    let visible = (0..)
        .zip(&program.kinds)
        .filter(|(_, kind)| is_visible(kind.span));
    by_name(visible.map(|(id, kind)| (id, kind.name.as_str())))
}

pub fn marked_zones(program: &Program, scenario: Option<Span>) -> Vec<(ZoneId, &str)> {
    let is_visible = visibility(program, scenario);
    let marked = (0..)
        .zip(&program.zones)
        .filter(|(_, zone)| zone.region.is_none() && zone.is_mentioned && is_visible(zone.span));
    by_name(marked.map(|(id, zone)| (id, zone.name.as_str())))
}

/// The stored fields, and the named formulas that have no parameters.
pub fn fields(program: &Program, scenario: Option<Span>) -> Vec<String> {
    let is_visible = visibility(program, scenario);
    let stored = program.fields.iter().map(|field| (field.span, &field.name));
    let named = program.definitions.iter().filter(|definition| {
        matches!(definition.body, Body::Field(_)) && definition.parameters.is_empty()
    });
    let all = stored.chain(named.map(|definition| (definition.span, &definition.name)));
    let visible = all
        .filter(|(span, _)| is_visible(*span))
        .map(|(_, name)| name.as_str());
    let names = by_name((0..).zip(visible)).into_iter();
    names.map(|(_, name)| name.into()).collect()
}

fn legend_name(program: &Program, drawn: Drawn) -> String {
    match drawn {
        Drawn::Wall => "Wall".into(),
        Drawn::Open => "Open".into(),
        Drawn::Zone(zone) => program.zones[zone as usize].name.clone(),
        Drawn::Piece { kind, facing, .. } => {
            let name = &program.kinds[kind as usize].name;
            format!("{name} {}", facing_words(facing))
        }
        Drawn::Other => String::new(),
    }
}

pub fn brushes(inspector: &Inspector, scenario: Option<Span>) -> Vec<Brush> {
    let program = inspector.program();
    let mut legends = inspector.map_characters();
    legends.retain(|&(character, drawn)| !(drawn == Drawn::Open && ".* ".contains(character)));
    // A legend that does just what another brush does only gives that brush its character.
    let mut brush = |name: &str, drawn: Drawn, tool: Tool| {
        let same = legends.iter().position(|&(_, own)| own == drawn);
        Brush {
            name: name.into(),
            character: same.map(|at| legends.remove(at).0),
            tool,
        }
    };
    let mut brushes = vec![brush("Wall", Drawn::Wall, Tool::Wall)];
    for (kind, name) in kinds(program, scenario) {
        let tool = Tool::Piece {
            kind: name.into(),
            facing: Facing::EAST.eighths() as u8,
        };
        brushes.push(brush(name, Drawn::piece(kind, Facing::EAST), tool));
    }
    for (zone, name) in marked_zones(program, scenario) {
        brushes.push(brush(
            name,
            Drawn::Zone(zone),
            Tool::Zone { name: name.into() },
        ));
    }
    let others = legends.into_iter().take(MAX_OF_A_SORT);
    brushes.extend(others.map(|(character, drawn)| Brush {
        name: legend_name(program, drawn),
        character: Some(character),
        tool: Tool::Legend { character },
    }));
    brushes
}
