//! Fits the program's messages to a page that has no command line.

use crate::lang::diagnostic::Diagnostic;

/// Advice that the page can follow in its own way.
const ON_THE_PAGE: &[(&str, &str)] = &[
    (
        "give it on standard input, or with `--input FILE`",
        "type it in the box below the scene",
    ),
    (", and then run `scene check`", ""),
    ("`--by-kind`", "a picture by kind"),
    (
        "if a scenario makes one, give `--scenario`",
        "if a scenario makes one, choose the board of",
    ),
];

/// How the error about a missing file ends.
const MISSING_FILE: &str = "there is no such file";

/// What stands between two clauses.
const JOINTS: [&str; 3] = ["; ", ". ", ", or "];

fn names_the_program(text: &str) -> bool {
    ["`--", "`-o ", "`scene "]
        .iter()
        .any(|start| text.contains(start))
}

fn in_the_pages_words(text: &str) -> String {
    let mut text = text.to_owned();
    for (program, page) in ON_THE_PAGE {
        text = text.replace(program, page);
    }
    text
}

/// Returns `text` without its clauses about the program's commands and flags.
pub fn without_flags(text: &str) -> String {
    let text = in_the_pages_words(text);
    let mut kept = String::new();
    let mut joint = "";
    let mut rest = text.as_str();
    while !rest.is_empty() {
        let joints = JOINTS
            .iter()
            .filter_map(|&one| Some((rest.find(one)?, one)));
        let (end, next_joint) = joints.min().unwrap_or((rest.len(), ""));
        if !names_the_program(&rest[..end]) {
            kept += if kept.is_empty() { "" } else { joint };
            kept += &rest[..end];
        }
        joint = next_joint;
        rest = &rest[end + joint.len()..];
    }
    kept
}

pub fn for_the_page(diagnostic: &Diagnostic) -> Diagnostic {
    let help = without_flags(diagnostic.help.as_deref().unwrap_or_default());
    if !help.is_empty() {
        diagnostic.clone().help(help)
    } else if diagnostic.message.ends_with(MISSING_FILE) {
        diagnostic.clone().help("drop it on this page")
    } else {
        diagnostic.clone().without_help()
    }
}

/// A diagnostic and its help as one sentence, without its places.
pub fn sentence(diagnostic: &Diagnostic) -> String {
    let message = in_the_pages_words(&diagnostic.message);
    match &for_the_page(diagnostic).help {
        Some(help) => format!("{message}; {help}"),
        None => message,
    }
}

/// Fits advice on an `import` to a file that was dropped, and so has no such statement yet.
pub fn for_a_drop(diagnostic: Diagnostic) -> Diagnostic {
    let Some(help) = diagnostic.help.as_deref() else {
        return diagnostic;
    };
    let advice = "write an `import` of it with `as grid` before you drop it";
    let help = help.replace("add `as grid`", advice);
    diagnostic.help(help)
}

/// Returns a scene of `scene new` without the advice on the program in its comments.
pub fn starter(text: &str) -> String {
    let reworded = |line: &str| {
        let comment = match line.strip_prefix("# ") {
            Some(comment) if names_the_program(line) => comment,
            _ => return Some(format!("{line}\n")),
        };
        let sentences = comment.split_inclusive(". ");
        let kept: String = sentences.filter(|one| !names_the_program(one)).collect();
        (!kept.is_empty()).then(|| format!("# {}\n", kept.trim_end()))
    };
    in_the_pages_words(text)
        .lines()
        .filter_map(reworded)
        .collect()
}
