//! The words for a limit that has been passed.

use crate::engine::grid::{MAX_PIECES, OverBudget, Resource, Task};
use crate::lang::diagnostic::{Cause, Diagnostic, Span, grouped};

/// How many cells one `list` or `show` may print.
pub const MAX_PRINTED_CELLS: u64 = 10_000_000;

/// `around` is the outermost loop that holds `statement`.
pub fn over_budget(over: OverBudget, statement: Option<Span>, around: Option<Span>) -> Diagnostic {
    let limit = if over.resource == Resource::Work {
        "work"
    } else {
        "memory"
    };
    let (cause, advice) = match over.task {
        Task::Statements => (
            "it runs too many statements",
            "a region says in one statement what a loop over its cells says in many",
        ),
        Task::Printing => (
            "it prints too much",
            "`count` a region instead of printing it, or check it with `expect`",
        ),
        Task::Pieces => (
            "too many pieces are placed, or looked at too often",
            "use fewer pieces, or ask about a smaller box",
        ),
        Task::Painting => (
            "its shapes span too many rows",
            "ask about a box, as in `count covered and 0,0..999,999`, or use smaller shapes",
        ),
        Task::Rays => (
            "its rays run through too many cells",
            "give the rays a length, or ask about a box",
        ),
        Task::Crossings => (
            "too many diagonal rays cross each other",
            "ask about a box, or use fewer pieces",
        ),
        Task::Sight => (
            "sight reaches too far",
            "give it a radius, as in `sight 100`, or ask about a box",
        ),
        Task::Spreading => (
            "`spread` or `light` reaches too many cells",
            "give it fewer steps, or use a smaller board",
        ),
        Task::Walking => (
            "its walks visit too many cells",
            "bound the walk with `through` or `within`; only `reachable from` and `parts`, \
             with the usual moves or `square 1`, are not followed cell by cell",
        ),
        Task::Covering => (
            "`cover` has too many pairs of site and cell, in all its jobs together",
            "allow fewer sites with `on`, or cover less in one run",
        ),
        Task::Searching => (
            "`cover` searches too often",
            "a search with `effort 1` or `within` is not counted",
        ),
        Task::Fields => (
            "its formulas are worked out for too many cells",
            "name the cells that matter, as in `set NAME on REGION` or `sum of NAME in REGION`",
        ),
        Task::Sets => (
            "its regions are too large and too ragged, or worked out too often",
            "ask about a smaller box",
        ),
    };
    let mut error = Diagnostic::error(format!("this scene passes the {limit} limit: {cause}"));
    if let Some(statement) = statement {
        error = error.label(statement, "the limit is passed here");
    }
    if let Some(around) = around.filter(|&around| Some(around) != statement) {
        error = error.label(around, "in this loop");
    }
    error
        .help(format!("{advice}; `--no-limit` lifts the limit"))
        .caused_by((over.resource == Resource::Work).then_some(Cause::WorkLimit))
}

pub fn too_many_pieces(span: Span) -> Diagnostic {
    Diagnostic::error(format!(
        "this passes the limit of {} pieces on a board",
        grouped(MAX_PIECES as u64)
    ))
    .label(span, "too many pieces")
    .help("a marked zone or `wall` can hold any number of cells")
}

pub fn too_many_cells(cells: u64, span: Span, advice: &str) -> Diagnostic {
    Diagnostic::error(format!(
        "this passes the limit of {} cells printed by one statement",
        grouped(MAX_PRINTED_CELLS)
    ))
    .label(span, format!("it would print {}", grouped(cells)))
    .help(advice)
}
