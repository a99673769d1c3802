//! A scene for a Factorio blueprint, which lays its poles out anew.

use super::board::levels;
use crate::formats::starter::{Subject, is_writable, quoted};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::import::{Bearer, distinct_names};

const MAX_OFFERED: usize = 20;

const JOB: &str = "
# Poles that carry a circuit wire stay.
remove (Small-pole or Medium-pole) except wired
cover pieces on (consumers except powered) with Medium-pole linked where possible
count pieces on (consumers except powered)
";

pub fn scene(subject: &Subject) -> Result<String, Diagnostic> {
    let file = subject.file()?;
    let pages = subject
        .survey(|request| levels(file, request.allowance))
        .0?;
    let names = distinct_names(&pages);
    let import = |at: usize| {
        let is_label = |name: &&String| **name == pages[at].name && is_writable(name);
        let page = names[at]
            .as_ref()
            .filter(is_label)
            .map_or_else(|| (at + 1).to_string(), |name| quoted(name));
        format!(
            "import {}{}",
            subject.quoted(),
            if pages.len() > 1 {
                format!(" level {page}")
            } else {
                String::new()
            }
        )
    };
    let mut first_error = None;
    for (at, page) in pages.iter().enumerate() {
        let mut head = String::from(
            "# The fewest poles that power a blueprint. `scene export` writes it back: give it `-o new.txt`.\nuse factorio\n",
        );
        if let Some(inventory) = subject.survey(|request| page.read(request)).1 {
            head += "\n# These are from mods. Give each a kind with its true `size`, and `zone consumers` if it needs power.\n";
            let unknown = inventory.names[Bearer::Entity as usize]
                .iter()
                .filter(|name| is_writable(name));
            head.extend(unknown.map(|name| format!("legend {} Obstacle\n", quoted(name))));
        }
        match subject.sound(format!("{head}\n{}\n", import(at))) {
            Ok(scene) => {
                let others = (0..pages.len())
                    .filter(|&other| other != at)
                    .take(MAX_OFFERED);
                return Ok(scene
                    + &others
                        .map(|other| format!("# {}\n", import(other)))
                        .collect::<String>()
                    + JOB);
            }
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    Err(first_error.unwrap_or_else(|| Diagnostic::error("it holds no blueprint")))
}
