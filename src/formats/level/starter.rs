//! A scene for a Tiled map or an LDtk project: its names as legends, and the rules that fit them.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::formats::starter::roles::{Namer, Role, role_of, words};
use crate::formats::starter::{Subject, is_writable, quoted};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::import::{Bearer, Inventory, ReadFn, Reader};

/// So many of each sort of name are offered in comments.
const MAX_OFFERED: usize = 12;
/// A range above this is taken to be in pixels.
const MAX_CELLS_SEEN: f64 = 30.0;

/// Each rule's zones and kinds, its name and its expectation.
const RULES: [(&[Role], &str, &str); 6] = [
    (
        &[Role::Zone("spawn")],
        "there is a spawn",
        "count spawn >= 1",
    ),
    (
        &[Role::Zone("spawn"), Role::Zone("exit")],
        "the exit can be reached",
        "exit is reachable from spawn",
    ),
    (
        &[Role::Zone("spawn"), Role::Zone("items")],
        "every item can be reached",
        "no items except reachable from spawn",
    ),
    (
        &[Role::Zone("spawn"), Role::Zone("keys"), Role::Zone("doors")],
        "no key lies behind a door",
        "no keys except reachable from spawn avoiding doors",
    ),
    (
        &[Role::Zone("spawn"), Role::Guard],
        "no guard sees the spawn",
        "no spawn and covered by Guard",
    ),
    (&[], "there is room to walk", "count open > 0"),
];

/// Something that a legend could match.
struct Candidate {
    /// What follows `legend`.
    matcher: String,
    name: String,
    role: Option<Role>,
}

pub fn scene(subject: &Subject, reader: Reader) -> Result<String, Diagnostic> {
    let (inventory, count) = survey(subject, reader)?;
    let groups = candidates(&inventory);
    let import = format!(
        "import {}{}",
        if count > 1 { "each " } else { "" },
        subject.quoted()
    );
    let mut error = None;
    // A guard that cannot stand where it is drawn would be an error, so the second try leaves guards out.
    for guards in [true, false] {
        let (legends, roles) = legends(&groups, &inventory, guards);
        let trial = subject.try_out(&format!(
            "{legends}\n{import}\n{}",
            rules(&roles, &BTreeSet::new())
        ));
        if trial.error.is_none() {
            let advice = if count > 1 {
                ""
            } else {
                " # for a whole folder: import each \"maps/*.tmx\""
            };
            let advice = if matches!(reader.read, ReadFn::Board(_)) {
                advice
            } else {
                ""
            };
            let heading = "# The meanings below are guessed from the file's names. Correct them, and then run `scene check`.";
            return Ok(format!(
                "{heading}\n{legends}\n{import}{advice}\ncount parts of open\n{}",
                rules(&roles, &trial.failed_scenarios)
            ));
        }
        error = trial.error;
    }
    Err(error.unwrap_or_else(|| Diagnostic::error("no scene fits this file")))
}

/// What all the file's levels hold, and how many there are.
fn survey(subject: &Subject, reader: Reader) -> Result<(Inventory, usize), Diagnostic> {
    let file = subject.file()?;
    let surveys = match reader.read {
        ReadFn::Levels(list) => {
            let levels = subject.survey(|request| list(file, request.allowance)).0?;
            levels
                .iter()
                .map(|level| subject.survey(|request| level.read(request)))
                .collect()
        }
        ReadFn::Board(read) => {
            vec![subject.survey(|request| read(file, request))]
        }
        ReadFn::World(_) | ReadFn::WorldFolder(_) | ReadFn::Table(_) => Vec::new(),
    };
    let (mut all, count) = (Inventory::default(), surveys.len());
    for (read, inventory) in surveys {
        // With no legends a reading always ends in an error, which counts only if it came before the survey.
        all.absorb(inventory.map_or_else(|| read.map(|_| Inventory::default()), Ok)?);
    }
    Ok((all, count))
}

/// Each sort of thing, with its heading.
fn candidates(inventory: &Inventory) -> Vec<(&'static str, Vec<Candidate>)> {
    let (mut groups, mut seen) = (Vec::new(), BTreeSet::new());
    for bearer in Bearer::ALL {
        let names = inventory.names[bearer as usize]
            .iter()
            .filter(|name| is_writable(name) && seen.insert(*name));
        let candidate = |name: &str| Candidate {
            matcher: quoted(name),
            name: name.into(),
            role: role_of(name),
        };
        groups.push((
            bearer.plural(),
            names.map(|name| candidate(name)).collect::<Vec<_>>(),
        ));
    }
    let is_flag = |values: &BTreeSet<Box<str>>| {
        values
            .iter()
            .all(|value| matches!(&**value, "true" | "false" | "1" | "0"))
    };
    let properties = inventory
        .properties
        .iter()
        .filter(|(name, _)| is_writable(name))
        .map(|(name, values)| Candidate {
            matcher: format!("property {}", quoted(name)),
            name: name.to_string(),
            role: role_of(name).filter(|_| is_flag(values)),
        });
    groups.push(("properties", properties.collect()));
    let shapes = inventory.has_collision_shapes.then(|| Candidate {
        matcher: "collision".into(),
        name: "shapes".into(),
        role: Some(Role::Wall),
    });
    let tiles = inventory
        .tiles
        .iter()
        .filter(|(set, _)| set.is_empty() || is_writable(set))
        .filter_map(|(set, ids)| {
            let (first, last) = (ids.first()?, ids.last()?);
            let ids = if first == last {
                first.to_string()
            } else {
                format!("{first}..{last}")
            };
            let of = if inventory.tile_sets.len() > 1 {
                format!(" of {}", quoted(set))
            } else {
                String::new()
            };
            Some(Candidate {
                matcher: format!("tile {ids}{of}"),
                name: format!("{set} tiles"),
                role: None,
            })
        });
    groups.push(("tiles", shapes.into_iter().chain(tiles).collect()));

    // A level has one source of walls. An IntGrid layer also holds ladders and the like, so its values come first.
    let rank = |heading: &str, role| match role {
        Some(Role::Collision | Role::Wall) if matches!(heading, "values" | "tags") => Some(2),
        Some(Role::Collision) => Some(1),
        Some(Role::Wall) => Some(0),
        Some(Role::Guard | Role::Zone(_)) | None => None,
    };
    let best = groups
        .iter()
        .flat_map(|(heading, group)| group.iter().filter_map(|one| rank(heading, one.role)))
        .max();
    for (heading, group) in &mut groups {
        group
            .iter_mut()
            .filter(|one| rank(heading, one.role).is_some_and(|own| Some(own) < best))
            .for_each(|one| one.role = None);
    }
    groups
}

/// Gives the declarations, and the roles that they fill.
fn legends(
    groups: &[(&str, Vec<Candidate>)],
    inventory: &Inventory,
    has_guards: bool,
) -> (String, BTreeSet<Role>) {
    let role = |one: &Candidate| one.role.filter(|&role| has_guards || role != Role::Guard);
    let roles: BTreeSet<Role> = groups
        .iter()
        .flat_map(|(_, group)| group.iter().filter_map(role))
        .collect();
    let (mut text, mut namer, mut lacks_legend) =
        (String::new(), Namer::beside_roles(), roles.is_empty());
    if roles.contains(&Role::Guard) {
        text += "kind Guard { mounted; stacks }\n";
    }
    for (heading, group) in groups.iter().filter(|(_, group)| !group.is_empty()) {
        let _ = writeln!(text, "\n# Its {heading}");
        for (one, role) in group.iter().filter_map(|one| Some((one, role(one)?))) {
            let meaning = match role {
                Role::Collision | Role::Wall => "wall".into(),
                Role::Guard => format!("Guard {}", guard_stance(inventory)),
                Role::Zone(name) => format!("zone {name}"),
            };
            let _ = writeln!(text, "legend {} {meaning}", one.matcher);
        }
        let others: Vec<_> = group.iter().filter(|one| role(one).is_none()).collect();
        for one in others.iter().take(MAX_OFFERED) {
            // An `import` needs at least one legend that matches.
            let comment = if std::mem::take(&mut lacks_legend) {
                ""
            } else {
                "# "
            };
            let _ = writeln!(
                text,
                "{comment}legend {} zone {}",
                one.matcher,
                namer.zone(&one.name)
            );
        }
        if others.len() > MAX_OFFERED {
            let _ = writeln!(text, "# There are {} more.", others.len() - MAX_OFFERED);
        }
    }
    (text, roles)
}

/// A guard's `facing` and `reaching`, from the properties that seem to hold them.
fn guard_stance(inventory: &Inventory) -> String {
    // Gives the property's name, and its greatest value if all are numbers.
    let find = |last_words: &str| {
        let is_named = |name: &str| {
            is_writable(name)
                && words(name)
                    .last()
                    .is_some_and(|last| last_words.split(' ').any(|word| word == last))
        };
        let (name, values) = inventory
            .properties
            .iter()
            .find(|(name, _)| is_named(name))?;
        let numbers: Option<Vec<f64>> = values.iter().map(|value| value.parse().ok()).collect();
        Some((
            quoted(name),
            numbers.map(|numbers| numbers.into_iter().fold(0.0, f64::max)),
        ))
    };
    let facing = match find("facing direction dir heading looks angle rotation orientation") {
        Some((name, Some(_))) => format!("its {name} else 0 degrees"),
        Some((name, None)) => format!("its {name} else east"),
        None => "its rotation degrees".into(),
    };
    let range = match find("range radius sight vision") {
        Some((name, Some(most))) if most > MAX_CELLS_SEEN => {
            format!("(its {name} else {most:.0} / {:.0})", inventory.cell_pixels)
        }
        Some((name, Some(_))) => format!("its {name} else 6"),
        _ => "6".into(),
    };
    let cone = find("fov")
        .filter(|(_, most)| most.is_some())
        .map_or("90".into(), |(name, _)| format!("its {name} else 90"));
    format!("facing {facing} reaching sight {range} and cone {cone}")
}

/// The rules that fit the roles. Those that have `failed` are comments, so that the scene starts out passing.
fn rules(roles: &BTreeSet<Role>, failed: &BTreeSet<String>) -> String {
    let fitting = RULES
        .iter()
        .filter(|(needed, ..)| needed.iter().all(|role| roles.contains(role)));
    let rule = |(_, name, expectation): &(_, &str, &str)| match failed.contains(*name) {
        true => format!(
            "\n# This does not hold yet:\n# scenario \"{name}\" {{ expect {expectation} }}\n"
        ),
        false => format!("\nscenario \"{name}\" {{ expect {expectation} }}\n"),
    };
    fitting.map(rule).collect()
}
