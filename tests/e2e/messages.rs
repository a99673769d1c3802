//! Whole messages, so that their layout is reviewed too.
//!
//! Each file in tests/messages holds wrong scenes, on lines that start with `> `, each followed by
//! all that `scene run` says. `SNAPSHOTS=overwrite` writes the present messages into the files.

use crate::support::{files_in, run};

const PROMPT: &str = "> ";

fn transcript(old: &str) -> String {
    let lines: Vec<&str> = old.lines().collect();
    let runs = lines.chunk_by(|a, b| a.starts_with(PROMPT) && b.starts_with(PROMPT));
    let mut text = String::new();
    for prompts in runs.filter(|lines| lines[0].starts_with(PROMPT)) {
        let scene: Vec<&str> = prompts.iter().map(|line| &line[PROMPT.len()..]).collect();
        let ran = run(&scene.join("\n"));
        assert_ne!(ran.code, Some(0), "{scene:?} is not wrong");
        text += &format!("{}\n{}", prompts.join("\n"), ran.stderr);
    }
    text
}

#[test]
fn messages_are_as_reviewed() {
    for path in files_in("tests/messages") {
        let now = transcript(&std::fs::read_to_string(&path).unwrap());
        snapbox::assert_data_eq!(now, snapbox::Data::read_from(&path, None).raw());
    }
}
