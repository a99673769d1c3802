//! Writes how the player moves, and the rules that fit what the levels have. A rule is never left
//! out because it fails.

use std::fmt::Write;

use super::draft::Draft;
use crate::formats::starter::Subject;
use crate::formats::starter::roles::{
    BOXES, DOORS, EXIT, GOALS, HAZARDS, ITEMS, KEYS, LADDERS, PLATFORMS, Role, SPAWN,
};
use crate::lang::diagnostic::Diagnostic;

/// `scene fmt` breaks a longer block up.
const LINE_WIDTH: usize = 120;
const HEADING: &str = "\
# The meanings below are guesses. Correct them, and then run `scene check`.
use levels
";
const JUMP_ADVICE: &str = "\
# The levels look like a side view. Measure in the game, in cells, the highest ledge that the
# player can jump onto and the widest gap that the player can clear.
";
const WALK_ADVICE: &str = "\
# The player walks north, south, east and west. For a side view, add `jumping 4 high 5 across`.
";
const NO_SPAWN_ADVICE: &str = "
# Nothing looks like the player's start. Give it `zone spawn`, and the way out `zone exit`, and add:
# expect exit is reachable from spawn
";

/// In how many levels the spawn and the exit are.
#[derive(Default)]
struct Presence {
    levels: usize,
    with_spawn: usize,
    with_exit: usize,
    has_wide_exit: bool,
}

impl Presence {
    fn of(draft: &Draft, subject: &Subject) -> Self {
        let zone = |role, name| if draft.has(role) { name } else { "(not all)" };
        let exit = zone(EXIT, "exit");
        let values = [
            format!("count {}", zone(SPAWN, "spawn")),
            format!("count {exit}"),
            format!("count parts of {exit}"),
        ];
        let levels = subject.measure(&draft.head(), &values);
        Self {
            levels: levels.len(),
            with_spawn: levels.iter().filter(|level| level[0] > 0).count(),
            with_exit: levels.iter().filter(|level| level[1] > 0).count(),
            has_wide_exit: levels.iter().any(|level| level[1] > level[2]),
        }
    }

    fn is_usual(&self, count: usize) -> bool {
        2 * count >= self.levels
    }
}

/// The whole scene. It is an error only if the scene runs on no level.
pub fn finish(draft: &Draft, subject: &Subject) -> Result<String, Diagnostic> {
    let presence = Presence::of(draft, subject);
    let mut scene = format!("{HEADING}{}\n", draft.head());
    let start = match (draft.has(SPAWN), draft.has_portals()) {
        (true, true) => Some("(spawn or portal ends)"),
        (true, false) => Some("spawn"),
        (false, true) => Some("(portal ends)"),
        (false, false) => None,
    };
    let mut rules = Vec::new();
    let solids = [Role::Collision, Role::Wall, Role::Ground, Role::Platform];
    if start.is_none() && solids.into_iter().any(|role| draft.has(role)) {
        rules.push(("there are walls", "some wall".to_owned()));
    }
    if draft.has_portals() {
        rules.push((
            "no portal lands in a wall",
            "no portal ends and wall".into(),
        ));
    }
    match start {
        Some(start) => {
            let (declarations, walk) = movement(draft, start);
            scene += &declarations;
            rules.extend(rules_of_reach(draft, &presence, start, &walk));
        }
        None => {
            scene += NO_SPAWN_ADVICE;
            rules.push(("there is room to walk", "some open".into()));
        }
    }
    for (name, expectation) in rules {
        let line = format!("scenario \"{name}\" {{ expect {expectation} }}");
        if line.len() <= LINE_WIDTH {
            let _ = write!(scene, "\n{line}\n");
        } else {
            let _ = write!(
                scene,
                "\nscenario \"{name}\" {{\n  expect {expectation}\n}}\n"
            );
        }
    }
    if presence.levels == 0 {
        return subject.sound(scene);
    }
    Ok(scene)
}

/// The declarations for the player's moves, and the walk that `explored` stands for.
fn movement(draft: &Draft, start: &str) -> (String, String) {
    let mut ways = Vec::new();
    if draft.is_side_view {
        ways.push("jumping 4 high 5 across");
        ways.extend(draft.has(PLATFORMS).then_some("standing on platforms"));
        ways.extend(draft.has(LADDERS).then_some("climbing ladders"));
    }
    ways.extend(draft.has(HAZARDS).then_some("avoiding hazards"));
    let mut text = format!(
        "\n{}",
        if draft.is_side_view {
            JUMP_ADVICE
        } else {
            WALK_ADVICE
        }
    );
    let mut walk = format!("reachable from {start}");
    if !ways.is_empty() {
        let _ = writeln!(text, "way hero = {}", ways.join(" "));
        walk += " by hero";
    }
    let _ = writeln!(text, "zone explored = {walk}");
    (text, walk)
}

fn rules_of_reach(
    draft: &Draft,
    presence: &Presence,
    start: &str,
    walk: &str,
) -> Vec<(&'static str, String)> {
    let mut rules = Vec::new();
    let mut add = |applies: bool, name, expectation: &str| {
        if applies {
            rules.push((name, expectation.to_owned()));
        }
    };
    let has_portals = draft.has_portals();
    if has_portals && presence.with_spawn < presence.levels {
        add(true, "there is a way in", &format!("some {start}"));
    } else {
        add(true, "there is a spawn", "some spawn");
    }
    // One cell of a wide thing is enough.
    let exit_rule = match (
        presence.is_usual(presence.with_exit),
        presence.has_wide_exit,
    ) {
        (true, false) => "exit is explored",
        (true, true) => "exit is touching(exit, explored)",
        (false, _) => "no exit except touching(exit, explored)",
    };
    add(draft.has(EXIT), "the exit can be reached", exit_rule);
    add(
        has_portals,
        "every portal can be reached",
        "no portal starts except touching(portal starts, explored)",
    );
    add(
        draft.has(ITEMS),
        "every item can be reached",
        "no items except touching(items, explored)",
    );
    add(
        draft.has(KEYS) && draft.has(DOORS) && !has_portals,
        "a key lies before the doors",
        &format!("(no keys) or (some keys and ({walk} avoiding doors))"),
    );
    let is_pushing = draft.has(BOXES) && draft.has(GOALS);
    add(
        is_pushing,
        "each box has a goal",
        "(count boxes) = (count goals)",
    );
    add(
        is_pushing,
        "no box or goal is walled in",
        "no ((boxes or goals) except (boxes and goals)) except explored",
    );
    add(
        draft.has(Role::Guard) && draft.has(SPAWN),
        "no guard sees the spawn",
        "no spawn and covered by Guard",
    );
    rules
}
