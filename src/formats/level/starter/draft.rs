//! The legends that a starter has guessed so far, and how they are written.

use std::fmt::Write;

use crate::formats::starter::roles::{Namer, Role};
use crate::lang::import::Bearer;

/// A group with more unused names than this lists them, and does not offer a line for each.
const MAX_OFFERED: usize = 30;
const LINE_WIDTH: usize = 100;

/// Something that a legend could match, and what it is taken for.
#[derive(Clone, Default)]
pub struct Guess {
    /// What its group is called, such as `layers`.
    pub heading: &'static str,
    pub bearer: Option<Bearer>,
    /// What follows `legend`.
    pub matcher: String,
    pub name: String,
    /// With none, the legend is offered in a comment.
    pub roles: Vec<Role>,
    /// A comment for the end of its line.
    pub remark: String,
}

#[derive(Clone, Default)]
pub struct Draft {
    pub guesses: Vec<Guess>,
    /// The `import` statement, with any comments above it.
    pub import: String,
    /// The legend that makes portals, or a comment that offers one.
    pub portals: String,
    /// A guard's `facing` and `reaching`.
    pub guard_stance: String,
    pub is_side_view: bool,
}

impl Draft {
    pub fn new(import: String, guesses: Vec<Guess>) -> Self {
        Self {
            import,
            guesses,
            ..Self::default()
        }
    }

    pub fn has(&self, role: Role) -> bool {
        self.guesses.iter().any(|guess| guess.roles.contains(&role))
    }

    pub fn has_portals(&self) -> bool {
        self.portals.lines().any(|line| line.starts_with("legend"))
    }

    /// Gives another role, or none, to all that has the role `old`.
    pub fn recast(&mut self, old: Role, new: Option<Role>) {
        for guess in self.guesses.iter_mut().filter(|guess| guess.roles == [old]) {
            guess.roles = new.into_iter().collect();
        }
    }

    /// The scene as far as its `import`.
    pub fn head(&self) -> String {
        let mut text = String::new();
        if self.has(Role::Guard) {
            text += "kind Guard { mounted; stacks }\n";
        }
        let mut namer = Namer::beside_roles();
        // An `import` needs at least one legend that matches.
        let mut lacks_legend = self.guesses.iter().all(|guess| guess.roles.is_empty());
        for group in self.guesses.chunk_by(|a, b| a.heading == b.heading) {
            let _ = writeln!(text, "\n# The {}", group[0].heading);
            let (unused, used): (Vec<&Guess>, _) =
                group.iter().partition(|guess| guess.roles.is_empty());
            for guess in used {
                text += &self.legend(guess);
            }
            let offered = if unused.len() <= MAX_OFFERED {
                unused.len()
            } else {
                1
            };
            for guess in &unused[..offered] {
                let comment = if std::mem::take(&mut lacks_legend) {
                    ""
                } else {
                    "# "
                };
                let zone = namer.zone(&guess.name);
                let _ = writeln!(text, "{comment}legend {} zone {zone}", guess.matcher);
            }
            text += &listing(&unused[offered..]);
        }
        format!("{text}{}\n{}", self.portals, self.import)
    }

    fn legend(&self, guess: &Guess) -> String {
        let meaning = |role: &Role| match role {
            Role::Collision | Role::Wall | Role::Ground | Role::Platform => "wall".into(),
            Role::Open => "open".into(),
            Role::Guard => format!("Guard {}", self.guard_stance),
            Role::Zone(name) => format!("zone {name}"),
        };
        let meanings: Vec<String> = guess.roles.iter().map(meaning).collect();
        let line = format!("legend {} {}", guess.matcher, meanings.join(", "));
        if guess.remark.is_empty() {
            return line + "\n";
        }
        format!("{line} # {}\n", guess.remark)
    }
}

/// The matchers, in as few lines of comment as will hold them.
fn listing(guesses: &[&Guess]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for Guess { matcher, .. } in guesses {
        match lines.last_mut() {
            Some(line) if line.len() + matcher.len() + 2 < LINE_WIDTH => {
                let _ = write!(line, ", {matcher}");
            }
            Some(_) => lines.push(format!("#   {matcher}")),
            None => lines.push(format!("# Likewise {matcher}")),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}
