//! The words for how a `cover` went.

use crate::cover::{Plan, Size};
use crate::diagnostic::{Diagnostic, Span, grouped, plural};
use crate::solve::{Loss, Standing};
use crate::view::Frame;

const MOST_NAMED_CELLS: usize = 20;
const SEARCH_LONGER: &str = "search longer with `effort 10` or `within 60 seconds`";

/// What the user judges a layout by.
#[derive(Clone, Copy)]
pub enum Score {
    Cost,
    Covers { cells: u64 },
}

impl Score {
    pub fn number(self, loss: Loss) -> Loss {
        match self {
            Self::Cost => loss,
            Self::Covers { cells } => Loss::from(cells).saturating_sub(loss),
        }
    }

    pub fn summary(self, loss: Loss, bound: Loss) -> String {
        let claim = if bound == loss { "optimal".into() } else { format!("best found; {}", self.limit(bound)) };
        match self {
            Self::Cost => format!("cost {loss}, {claim}"),
            Self::Covers { cells } => format!("covers {} of {cells}, {claim}", self.number(loss)),
        }
    }

    pub fn progress(self, Standing { best, bound }: Standing) -> String {
        best.map_or_else(|| format!("no layout yet; {}", self.limit(bound)), |loss| self.summary(loss, bound))
    }

    fn limit(self, bound: Loss) -> String {
        match self {
            Self::Cost => format!("none costs less than {bound}"),
            Self::Covers { .. } => format!("none covers more than {}", self.number(bound)),
        }
    }
}

pub fn solid(name: &str, listed: Span, declared: Span) -> Diagnostic {
    Diagnostic::error(format!("`cover` cannot add {name}: it is solid"))
        .label(listed, "each such piece would change what the others reach")
        .label(declared, "declared here")
        .help("cover with a kind that has the same shape and is not `solid`")
}

pub fn too_large(Size { cells, sites, pairs, is_slow_to_cast }: Size, is_limited: bool, span: Span) -> Diagnostic {
    let mut size = format!("{} to cover", plural(cells, "cell"));
    size.extend(sites.map(|sites| format!(" from {}", plural(sites, "site"))));
    size.extend(pairs.map(|pairs| format!(", about {} pairs of site and cell", grouped(pairs))));
    size.extend(is_slow_to_cast.then_some(", and shapes that take long to work out from each site"));
    let lift = if is_limited { ". `--no-limit` raises this limit, and lifts the one that all parts share" } else { "" };
    Diagnostic::error(format!("this job passes the limit of what `cover` can search: {size}"))
        .label(span, "too large")
        .help(format!(
            "allow fewer sites with `on`, or cover a part at a time, as in `cover REGION and row 0..99`{lift}"
        ))
}

pub fn impossible(plan: &Plan, frame: &Frame, region: Span) -> Diagnostic {
    let cells = plan.out_of_reach();
    if cells.is_empty() {
        return Diagnostic::failure("no layout exists, and that is proven")
            .label(region, "each of these cells can be reached, but not all at once: a site holds only one new piece")
            .help("allow more sites, or use `cover most of` to do what can be done");
    }
    let named: Vec<String> = cells.iter().take(MOST_NAMED_CELLS).map(|&cell| frame.written(cell).to_string()).collect();
    let mut names = format!("out of reach: {}", named.join(" "));
    names.extend(
        (cells.len() > named.len()).then(|| format!(" and {} more", grouped((cells.len() - named.len()) as u64))),
    );

    let (count, are, them) = match cells.len() {
        1 => ("1 cell".into(), "is", "it"),
        count => (plural(count as u64, "cell"), "are", "them"),
    };
    let reason = match (plan.job.times.filter(|&times| times > 1), plan.job.level) {
        (_, Some(level)) if !plan.job.can_light() => format!("no listed kind gives `light` of level {level} or more"),
        (Some(times), Some(level)) => {
            format!("the allowed sites cannot reach {them} {times} times and at level {level}")
        }
        (Some(times), None) => format!("too few allowed sites reach {them} for {times} times"),
        (None, Some(level)) => format!("no allowed site lights {them} to level {level}"),
        (None, None) => format!("no allowed site reaches {them}"),
    };
    Diagnostic::failure(format!("no layout exists, and that is proven: {count} {are} out of reach"))
        .label(region, reason)
        .note(names)
        .help(format!("allow more sites or kinds, leave {them} out with `except`, or use `cover most of`"))
}

pub fn not_found(region: Span) -> Diagnostic {
    Diagnostic::failure("no layout was found, but it is not proven that none exists")
        .label(region, "each of these cells can be reached, but the pieces compete for sites")
        .help(format!("allow more sites, or {SEARCH_LONGER}"))
}

pub fn not_proven(summary: &str, span: Span) -> Diagnostic {
    Diagnostic::warning("this layout is not proven optimal").label(span, summary).help(SEARCH_LONGER)
}
