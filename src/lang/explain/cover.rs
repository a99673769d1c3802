//! The words for how a `cover` or a `pack` went.

use crate::engine::cover::{Job, Obstacle, Plan, Size};
use crate::engine::grid::Area;
use crate::engine::grid::geometry::ONE_CELL;
use crate::engine::solve::{Loss, Standing};
use crate::lang::diagnostic::{Cause, Diagnostic, Span, grouped, plural};
use crate::lang::import::Attachment;
use crate::lang::lower::program::Cover;
use crate::lang::view::Frame;

const MAX_NAMED_CELLS: usize = 20;
const SEARCH_LONGER: &str = "search longer with `effort 10` or `within 60 seconds`";

/// What the user judges a layout by.
#[derive(Clone, Copy)]
pub enum Score {
    Cost,
    Covers {
        targets: u64,
    },
    /// The loss of a packing counts down from the number of pieces that could be added singly.
    Packs {
        entries: u64,
    },
}

impl Score {
    pub fn number(self, loss: Loss) -> Loss {
        match self {
            Self::Cost => loss,
            Self::Covers { targets: most } | Self::Packs { entries: most } => {
                Loss::from(most).saturating_sub(loss)
            }
        }
    }

    pub fn summary(self, loss: Loss, bound: Loss) -> String {
        let claim = if bound == loss {
            "optimal".into()
        } else {
            format!("best found; {}", self.limit(bound))
        };
        match self {
            Self::Cost => format!("cost {loss}, {claim}"),
            Self::Covers { targets } => {
                format!("covers {} of {targets}, {claim}", self.number(loss))
            }
            Self::Packs { .. } => format!("packs {}, {claim}", self.number(loss)),
        }
    }

    pub fn progress(self, Standing { best, bound }: Standing) -> String {
        best.map_or_else(
            || format!("no layout yet; {}", self.limit(bound)),
            |loss| self.summary(loss, bound),
        )
    }

    fn limit(self, bound: Loss) -> String {
        match self {
            Self::Cost => format!("none costs less than {bound}"),
            Self::Covers { .. } => format!("none covers more than {}", self.number(bound)),
            Self::Packs { .. } => format!("none packs more than {}", self.number(bound)),
        }
    }
}

pub fn off_preferred(cells: u64, is_proven: bool) -> String {
    let ending = if cells == 1 { "" } else { "s" };
    let claim = if is_proven { "optimal" } else { "best found" };
    format!("{cells} cell{ending} off the preferred, {claim}")
}

/// Why a kind cannot be used in a statement.
#[derive(Clone, Copy)]
pub enum Unfit {
    Solid,
    NoLinks,
    /// This reason and those below apply only with `replacing`.
    NotSolid,
    Large,
    Shifted,
}

pub fn unfit(why: Unfit, cover: &Cover, name: &str, listed: Span, declared: Span) -> Diagnostic {
    let changes_reach = "each such piece would change what the others reach";
    let (message, label, help) = match why {
        Unfit::NoLinks => return no_links(name, listed, declared),
        Unfit::Solid if cover.is_pack => (
            format!("`pack` cannot keep {name} apart: it is solid"),
            changes_reach,
            "pack a kind that has the same shape and is not `solid`",
        ),
        Unfit::Solid => (
            format!("`cover` cannot add {name}: it is solid"),
            changes_reach,
            "cover with a kind that has the same shape and is not `solid`, \
             or set it into walls with `replacing REGION`",
        ),
        Unfit::NotSolid => (
            format!("{name} cannot replace a wall: it is not solid"),
            "the gap would change what other pieces reach",
            "list only `solid` kinds, and cover with the others in a statement of their own",
        ),
        Unfit::Large => (
            format!("{name} cannot replace a wall: it is larger than one cell"),
            "this kind has a `size`",
            "`replacing` takes solid kinds of one cell",
        ),
        Unfit::Shifted => (
            format!("{name} cannot replace a wall: it has a shifted ray or sight"),
            "that could start in another wall that is replaced",
            "cast its rays and sight from its own cell",
        ),
    };
    Diagnostic::error(message)
        .label(listed, label)
        .label(declared, "declared here")
        .help(help)
}

pub fn no_links(name: &str, listed: Span, declared: Span) -> Diagnostic {
    Diagnostic::error(format!("{name} cannot be wired: it has no `links`"))
        .label(listed, "this kind needs wires")
        .label(declared, "declared here")
        .help("give it the trait `links 9`, with the length of its longest wire")
}

fn noun(cover: &Cover) -> &'static str {
    if cover.targets_pieces {
        "piece"
    } else {
        "cell"
    }
}

pub fn too_large(job: Size, cover: &Cover, is_limited: bool, span: Span) -> Diagnostic {
    let noun = noun(cover);
    let statement = if cover.is_pack { "pack" } else { "cover" };
    let mut size = match job.sites {
        sites if cover.is_pack => plural(sites.unwrap_or(0), "site"),
        Some(sites) => format!(
            "{} to cover from {}",
            plural(job.targets, noun),
            plural(sites, "site")
        ),
        None => format!("{} to cover", plural(job.targets, noun)),
    };
    if let Some(pairs) = job.pairs {
        size += &format!(", about {} pairs of site and {noun}", grouped(pairs));
    }
    if job.is_slow_to_cast {
        size += ", and shapes that take long to work out from each site";
    }
    let advice = if cover.is_pack {
        "pack a part at a time, as in `pack REGION and row 0..99`"
    } else {
        "allow fewer sites with `on`, or cover a part at a time, \
         as in `cover REGION and row 0..99`"
    };
    let lift = if is_limited {
        ". `--no-limit` raises this limit, and lifts the one that all parts share"
    } else {
        ""
    };
    Diagnostic::error(format!(
        "this job passes the limit of what `{statement}` can search: {size}"
    ))
    .label(span, "too large")
    .help(format!("{advice}{lift}"))
}

/// Names the first few areas by their corners, each with what the board's file has there.
fn named(lead: &str, areas: &[Area], frame: &Frame, file: Option<&dyn Attachment>) -> String {
    let name = |area: &Area| {
        let corner = frame.written(area.low);
        match file.and_then(|file| file.describe(area.low)) {
            Some(contents) => format!("{corner} ({contents})"),
            None => corner.to_string(),
        }
    };
    let names: Vec<String> = areas.iter().take(MAX_NAMED_CELLS).map(name).collect();
    let more = (areas.len() > names.len())
        .then(|| format!(" and {} more", grouped((areas.len() - names.len()) as u64)));
    format!("{lead}: {}{}", names.join(" "), more.unwrap_or_default())
}

/// A count with its verb, such as `3 cells are`, and the pronoun that goes with it.
fn counted(areas: &[Area], noun: &str) -> (String, &'static str) {
    let (are, them) = if areas.len() == 1 {
        ("is", "it")
    } else {
        ("are", "them")
    };
    (format!("{} {are}", plural(areas.len() as u64, noun)), them)
}

fn why_out_of_reach(job: &Job, them: &str) -> String {
    match (job.times.filter(|&times| times > 1), job.level) {
        (_, Some(level)) if !job.can_light() => {
            format!("no listed kind gives `light` of level {level} or more")
        }
        (Some(times), Some(level)) => {
            format!("the allowed sites cannot reach {them} {times} times and at level {level}")
        }
        (Some(times), None) => format!("too few allowed sites reach {them} for {times} times"),
        (None, Some(level)) => format!("no allowed site lights {them} to level {level}"),
        (None, None) => format!("no allowed site reaches {them}"),
    }
}

/// What keeps pieces from all being where they are needed.
fn crowding(job: &Job) -> String {
    let is_large = job
        .choices
        .iter()
        .any(|choice| choice.design.size != ONE_CELL);
    let mut rules = vec![if is_large {
        "new pieces may not overlap"
    } else {
        "a site holds only one new piece"
    }];
    if job.apart {
        rules.push("pieces must stay apart");
    }
    if job.linked {
        rules.push("they must form one network");
    }
    rules.join(", and ")
}

pub fn impossible(
    plan: &Plan,
    obstacle: &Obstacle,
    frame: &Frame,
    file: Option<&dyn Attachment>,
    cover: &Cover,
) -> Diagnostic {
    let job = &plan.job;
    let region = cover.region.span;
    let noun = noun(cover);
    let proven =
        |cause: String| Diagnostic::failure(format!("no layout exists, and that is proven{cause}"));
    match obstacle {
        Obstacle::Crowded => proven(String::new())
            .label(
                region,
                format!(
                    "each of these {noun}s can be reached, but not all at once: {}",
                    crowding(job)
                ),
            )
            .help("allow more sites, or use `cover most of` to do what can be done"),
        Obstacle::NoSite(_) => {
            let (label, help) = if job.replaces_walls {
                (
                    "this holds no wall",
                    "`replacing` takes the walls that new pieces may take the place of",
                )
            } else {
                (
                    "no new piece fits here",
                    "a piece needs empty cells: for a site next to a wall write \
                     `on beside wall`, and to set a solid kind into one, `replacing wall`",
                )
            };
            let sites = cover
                .options
                .sites
                .as_ref()
                .map_or(region, |sites| sites.span);
            proven(": there is no site for a new piece".into())
                .label(sites, label)
                .help(help)
        }
        Obstacle::OutOfReach(targets) => {
            let (count, them) = counted(targets, noun);
            proven(format!(": {count} out of reach"))
                .label(region, why_out_of_reach(job, them))
                .note(named("out of reach", targets, frame, file))
                .help(format!(
                    "allow more sites or kinds, leave {them} out with `except` or \
                     `where possible`, or use `cover most of`"
                ))
        }
        Obstacle::Unlinkable {
            targets,
            old_pieces,
        } => {
            let mut failure = proven(": the pieces cannot be linked into one network".into())
                .label(
                    region,
                    format!(
                        "each of these {noun}s can be reached, but no wire crosses some gap \
                     between the allowed sites"
                    ),
                );
            for (lead, areas) in [
                ("reached only from sites that cannot be linked", targets),
                ("old pieces that cannot be linked", old_pieces),
            ] {
                if !areas.is_empty() {
                    failure = failure.note(named(lead, areas, frame, None));
                }
            }
            failure.help("allow sites in the gap, or list a kind with longer `links`")
        }
    }
}

pub fn not_found(job: &Job, region: Span) -> Diagnostic {
    Diagnostic::failure("no layout was found, but it is not proven that none exists")
        .label(
            region,
            format!("each of these can be reached, but {}", crowding(job)),
        )
        .help(format!("allow more sites, or {SEARCH_LONGER}"))
}

pub fn left_out(
    plan: &Plan,
    frame: &Frame,
    file: Option<&dyn Attachment>,
    cover: &Cover,
) -> Diagnostic {
    let (count, them) = counted(&plan.left_out, noun(cover));
    Diagnostic::warning(format!("{count} out of reach, and left out"))
        .label(cover.region.span, why_out_of_reach(&plan.job, them))
        .note(named("out of reach", &plan.left_out, frame, file))
}

pub fn no_targets(cover: &Cover, has_cells: bool) -> Diagnostic {
    let label = match (has_cells, cover.targets_pieces) {
        (false, _) => "this region has no cells",
        (true, true) => "no piece stands here",
        (true, false) => "this region has only walls, or solid pieces that have no level",
    };
    Diagnostic::warning("there is nothing to cover").label(cover.region.span, label)
}

pub fn fits_only_turned(name: &str, listed: Span) -> Diagnostic {
    Diagnostic::warning(format!("{name} fits nowhere, but would if it were turned"))
        .label(listed, "it faces east")
        .help("add `any facing`")
}

pub fn not_borne_out(span: Span) -> Diagnostic {
    Diagnostic::error("the layout that was found does not do what the search said")
        .label(span, "it was checked on the board, and is withheld")
        .help("this is a bug in scene; please report it with this scene")
}

pub fn not_proven(summary: &str, span: Span) -> Diagnostic {
    Diagnostic::warning("this layout is not proven optimal")
        .caused_by(Cause::Unproven)
        .label(span, summary)
        .help(SEARCH_LONGER)
}
