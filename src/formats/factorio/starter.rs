//! A scene for a Factorio blueprint. It lays the poles out anew where that is safe and a gain, and
//! otherwise only checks them.

use std::any::Any;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::blueprint::Entity;
use super::board::{ImportedBlueprint, levels};
use super::poles::{MODELS, Pole};
use super::wires::wired_networks;
use crate::formats::starter::{Subject, is_writable, quoted};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::import::{Bearer, Inventory, Level, distinct_names};

/// How many other blueprints of a book are offered in comments.
const MAX_OFFERED: usize = 20;
/// How many sorts of the blueprint's own poles are tried. Each takes a search.
const MAX_SORTS: usize = 3;
/// How many accumulators are compared with every pole.
const MAX_ACCUMULATORS: usize = 10_000;

const HEADING: &str = "\
# The fewest poles that power a blueprint. `scene export` writes it back: give it `-o new.txt`.
use factorio
";
const UNPOWERED: &str = "(consumers except powered)";

pub fn scene(subject: &Subject) -> Result<String, Diagnostic> {
    let file = subject.file()?;
    let (pages, _) = subject.survey(|request| levels(file, request.allowance));
    let pages = pages?;
    let imports = import_lines(subject, &pages);
    let mut first_error = None;
    for (at, page) in pages.iter().enumerate() {
        let mut import = format!("\n{}\n", imports[at]);
        let others = imports.iter().filter(|other| **other != imports[at]);
        import.extend(others.take(MAX_OFFERED).map(|other| format!("# {other}\n")));
        match scene_for_page(subject, page, &import) {
            Ok(scene) => return Ok(scene),
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    Err(first_error.unwrap_or_else(|| Diagnostic::error("it holds no blueprint")))
}

/// The `import` statement for each page.
fn import_lines(subject: &Subject, pages: &[Level]) -> Vec<String> {
    let import = format!("import {}", subject.quoted());
    if pages.len() == 1 {
        return vec![import];
    }
    let mut lines = Vec::new();
    for ((number, page), name) in (1..).zip(pages).zip(distinct_names(pages)) {
        lines.push(match name {
            Some(name) if name == page.name && is_writable(&name) => {
                format!("{import} level {}", quoted(&name))
            }
            Some(_) | None => format!("{import} level {number}"),
        });
    }
    lines
}

fn scene_for_page(subject: &Subject, page: &Level, import: &str) -> Result<String, Diagnostic> {
    let (board, unknown) = subject.survey(|request| page.read(request));
    if let Some(unknown) = unknown {
        return scene_with_mods(subject, &unknown, import);
    }
    let attachment = board?.attachment;
    let imported = attachment
        .as_deref()
        .and_then(|own| (own as &dyn Any).downcast_ref());
    let imported = imported.ok_or_else(|| Diagnostic::error("it holds no blueprint"))?;
    let mut starter = Starter::new(subject, imported);
    starter.head = subject.sound(format!("{HEADING}{}{import}", starter.declarations()))?;
    Ok(format!("{}\n{}", starter.head, starter.job()))
}

/// A pole could end up inside an entity whose size is not known, so this scene adds none.
fn scene_with_mods(
    subject: &Subject,
    unknown: &Inventory,
    import: &str,
) -> Result<String, Diagnostic> {
    let mut scene = format!(
        "{HEADING}\n\
         # These are from mods, and a blueprint does not say how large they are. Give each a kind\n\
         # with its true size, as in `kind Crusher size 3`, and `zone consumers` if it needs power.\n"
    );
    let names = unknown.names[Bearer::Entity as usize].iter();
    for name in names.filter(|name| is_writable(name)) {
        scene += &format!("legend {} Obstacle\n", quoted(name));
    }
    Ok(subject.sound(scene + import)?
        + &format!(
            "\n# Once those sizes are right, this line adds the poles that are missing:\n\
             # cover pieces on {UNPOWERED} with Medium-pole linked preferring inside\n\
             expect no {UNPOWERED} # No pole is added until the mods' entities have sizes.\n"
        ))
}

/// One way to power the blueprint.
#[derive(Clone, Copy)]
struct Attempt {
    pole: Pole,
    /// Whether the blueprint's own poles of that sort are taken out first.
    relays: bool,
}

struct Starter<'a> {
    subject: &'a Subject<'a>,
    imported: &'a ImportedBlueprint,
    /// Each sort of pole in the blueprint with its count, the commonest first.
    poles: Vec<(Pole, usize)>,
    /// The scene down to its `import`.
    head: String,
}

impl<'a> Starter<'a> {
    fn new(subject: &'a Subject<'a>, imported: &'a ImportedBlueprint) -> Self {
        let mut counts = BTreeMap::<Pole, usize>::new();
        for pole in imported.contents.entities.iter().filter_map(Pole::of) {
            *counts.entry(pole).or_default() += 1;
        }
        let mut poles = Vec::from_iter(counts);
        poles.sort_by_key(|&(pole, count)| (pole.is_big(), Reverse(count)));
        Self {
            subject,
            imported,
            poles,
            head: String::new(),
        }
    }

    /// All kinds of pole that the scene knows, as a list.
    fn kinds(&self) -> String {
        let mut kinds: Vec<String> = MODELS.iter().map(|model| model.kind.into()).collect();
        let own = self
            .poles
            .iter()
            .filter(|(pole, _)| pole.declaration().is_some());
        kinds.extend(own.map(|(pole, _)| pole.kind()));
        kinds.join(", ")
    }

    /// A kind for each of the blueprint's poles of a higher quality.
    fn declarations(&self) -> String {
        let text: String = self
            .poles
            .iter()
            .filter_map(|(pole, _)| pole.declaration())
            .collect();
        if text.is_empty() || self.imported.contents.is_space_platform() {
            return String::new();
        }
        format!(
            "\n{text}zone powered = pieces on covered by {}\n",
            self.kinds()
        )
    }

    /// Whether these statements run on the blueprint without a failure.
    fn holds(&self, statements: &str) -> bool {
        let scene = format!("{}scenario \"trial\" {{\n{statements}\n}}\n", self.head);
        let trial = self.subject.try_out(&scene);
        trial.error.is_none() && trial.failed_scenarios.is_empty()
    }

    fn job(&self) -> String {
        let contents = &self.imported.contents;
        let all_powered = format!("expect no {UNPOWERED}");
        let only_check = |reason: &str| format!("# {reason}\n{all_powered}\n");
        if contents.is_space_platform() {
            return only_check("A space platform powers all that is on it, and needs no poles.");
        }
        if !contents.switches().is_empty() {
            return only_check(
                "New poles could join the two sides of a power switch, so none is added.",
            );
        }
        if self.holds("expect no consumers") {
            return only_check(
                "Nothing in this blueprint needs power, so its poles stay as they are.",
            );
        }
        let are_in_reach = self.holds(&format!("expect count networks of {} <= 1", self.kinds()));
        if are_in_reach && wired_networks(contents).len() > 1 {
            return only_check("The blueprint's wires keep its networks apart, so its poles stay.");
        }
        if !are_in_reach && self.is_bridged_by_accumulator() {
            return only_check("Accumulators feed a separate network, so the poles stay.");
        }
        let is_one_network = are_in_reach && self.holds(&all_powered);
        if !is_one_network && !self.main_network_is_enough() {
            return self.repair();
        }
        if let Some(attempt) = self.improvement() {
            return self.written(attempt);
        }
        let pole = self.poles.first().map_or(Pole::MEDIUM, |&(pole, _)| pole);
        // Among poles that are in reach of each other, the search adds only the wires that lack.
        let search = if is_one_network { "" } else { "# " };
        format!(
            "# No layout with fewer poles was found, so the blueprint's own stay.\n\
             # {}\n{search}{}\ncount pieces on {UNPOWERED}\n",
            self.removal(pole),
            self.search(pole)
        )
    }

    /// Whether an accumulator is reached both by the largest wired network and by another pole.
    fn is_bridged_by_accumulator(&self) -> bool {
        let contents = &self.imported.contents;
        let Some(main) = wired_networks(contents).into_iter().next() else {
            return false;
        };
        let poles = contents
            .entities
            .iter()
            .filter_map(|entity| Some((entity, Pole::of(entity)?)));
        let (of_main, others): (Vec<_>, Vec<_>) =
            poles.partition(|(entity, _)| main.contains(&entity.entity_number));
        let reaches = |&(entity, pole): &(&Entity, Pole), accumulator: &Entity| {
            let [own, other] = [entity, accumulator].map(|entity| entity.position.point());
            // An accumulator goes one cell from its centre.
            (0..2).all(|axis| (own[axis] - other[axis]).abs() < pole.supply_distance() + 1.0)
        };
        let accumulators = contents
            .entities
            .iter()
            .filter(|entity| entity.name == "accumulator");
        accumulators.take(MAX_ACCUMULATORS).any(|accumulator| {
            [&others, &of_main]
                .iter()
                .all(|poles| poles.iter().any(|pole| reaches(pole, accumulator)))
        })
    }

    /// Whether the largest wired network powers everything. Other poles may only hold a circuit.
    fn main_network_is_enough(&self) -> bool {
        let contents = &self.imported.contents;
        let Some(main) = wired_networks(contents).into_iter().next() else {
            return false;
        };
        let mut statements = String::new();
        for (entity, presence) in contents.entities.iter().zip(&self.imported.presences) {
            if Pole::of(entity).is_some()
                && !main.contains(&entity.entity_number)
                && let Some([x, y]) = presence.corners.first()
            {
                statements += &format!("remove {x},{y}\n");
            }
        }
        self.holds(&format!("{statements}expect no {UNPOWERED}"))
    }

    /// Big poles carry power to somewhere else, so they are never taken out.
    fn attempts(&self) -> Vec<Attempt> {
        let attempt = |&(pole, _): &(Pole, usize)| Attempt {
            pole,
            relays: !pole.is_big(),
        };
        self.poles.iter().take(MAX_SORTS).map(attempt).collect()
    }

    /// An attempt that needs fewer poles than the blueprint has.
    fn improvement(&self) -> Option<Attempt> {
        for (attempt, (pole, count)) in self.attempts().into_iter().zip(&self.poles) {
            let saves = format!("expect count pieces on {} < {count}", pole.kind());
            if attempt.relays && self.holds(&format!("{}\n{saves}", self.statements(attempt))) {
                return Some(attempt);
            }
        }
        None
    }

    /// The job for a blueprint that leaves a machine without power, or has several networks.
    fn repair(&self) -> String {
        let mut attempts = self.attempts();
        if attempts.iter().all(|attempt| attempt.pole != Pole::MEDIUM) {
            attempts.push(Attempt {
                pole: Pole::MEDIUM,
                relays: false,
            });
        }
        let works =
            |attempt: &&Attempt| attempts.len() == 1 || self.holds(&self.statements(**attempt));
        self.written(*attempts.iter().find(works).unwrap_or(&attempts[0]))
    }

    fn removal(&self, pole: Pole) -> String {
        let staying = if self.imported.is_tiled {
            "(wired or snap-links)"
        } else {
            "wired"
        };
        format!("remove {} except {staying}", pole.kind())
    }

    fn search(&self, pole: Pole) -> String {
        let sites = if self.imported.is_tiled {
            " on snap-cell"
        } else {
            ""
        };
        format!(
            "cover pieces on {UNPOWERED} with {} linked{sites} preferring inside",
            pole.kind()
        )
    }

    fn statements(&self, attempt: Attempt) -> String {
        let search = self.search(attempt.pole);
        if attempt.relays {
            format!("{}\n{search}", self.removal(attempt.pole))
        } else {
            search
        }
    }

    /// An attempt as the user gets it.
    fn written(&self, attempt: Attempt) -> String {
        let mut text = String::new();
        if self.imported.is_tiled {
            text +=
                "# Copies of the blueprint must still fit side by side, and reach each other.\n";
        }
        if attempt.relays {
            text += "# Poles that carry a circuit wire stay.\n";
        }
        let statements = self.statements(attempt);
        format!("{text}{statements} where possible\ncount pieces on {UNPOWERED}\n")
    }
}
