//! Turns a click on the board into a change of the scene's text, which stays the one truth.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::listing::Place;
use crate::lang::diagnostic::{SourceId, Sources, Span};
use crate::lang::lower::Lowered;
use crate::lang::lower::program::Action;
use crate::lang::syntax::{Role, chunks, outline};

/// The first words of the statements that a new one has to follow: they change the board, or declare kinds.
const SETTING_UP: &[&str] = &[
    "grid", "lawn", "world", "place", "remove", "wall", "open", "map", "import", "kind", "use",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Tool {
    Wall,
    Piece(String),
}

#[derive(Serialize)]
pub struct Change {
    range: [Place; 2],
    text: String,
}

/// A statement with all of its block.
struct Whole {
    bytes: Range<usize>,
    sets_up: bool,
}

/// Whether what is declared at `span` can be named at the end of `scenario`, or of the file.
pub fn is_visible(scene: &Lowered, span: Span, scenario: Option<Span>) -> bool {
    let holds = |extent: Span| {
        extent.source == span.source && extent.range().contains(&(span.start as usize))
    };
    let in_another = |action: &Action| matches!(action, Action::Scenario(other) if Some(other.extent) != scenario && holds(other.extent));
    !scene
        .program
        .statements
        .iter()
        .any(|statement| in_another(&statement.action))
}

/// The statements directly in a scenario, or in the file, and the place just before the first.
fn statements(text: &str, scenario: Option<Range<usize>>) -> (Vec<Whole>, usize) {
    let (mut wholes, mut depth, mut start, mut is_scenario) =
        (Vec::<Whole>::new(), 0usize, 0, false);
    let is_within = |at: usize| scenario.as_ref().is_none_or(|extent| extent.contains(&at));
    let mut entries = chunks(text)
        .flat_map(|chunk| outline(text, &chunk))
        .filter(|entry| is_within(entry.range.start));
    if scenario.is_some() {
        start = entries.next().map_or(0, |opener| opener.range.end);
    }
    for entry in entries.filter(|entry| entry.role != Role::Comment) {
        let word = |at: usize| {
            entry
                .tokens
                .get(at)
                .map(|token| text[token.range.clone()].to_ascii_lowercase())
                .unwrap_or_default()
        };
        if depth == 0 && entry.role != Role::Close && word(0) != "else" {
            wholes.push(Whole {
                bytes: entry.range.clone(),
                sets_up: false,
            });
            is_scenario = word(0) == "scenario";
        }
        let sets_up = SETTING_UP.contains(&&*word(0))
            || (word(0) == "read" && matches!(&*word(1), "map" | "grid"));
        if let Some(last) = wholes
            .last_mut()
            .filter(|_| depth > 0 || entry.role != Role::Close)
        {
            (last.bytes.end, last.sets_up) =
                (entry.range.end, last.sets_up || (sets_up && !is_scenario));
        }
        depth = (depth + usize::from(entry.role == Role::Opener))
            .saturating_sub(usize::from(entry.role == Role::Close));
    }
    (wholes, start)
}

/// Deletes the statement `undoing` if it is there. Otherwise adds `doing` after the last statement that sets the board
/// up, so that the questions and searches below see it.
fn change_in(
    text: &str,
    scenario: Option<Range<usize>>,
    undoing: Option<&str>,
    doing: &str,
) -> (Range<usize>, String) {
    let is_nested = scenario.is_some();
    let (wholes, start) = statements(text, scenario);
    let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |end| end + 1);
    let line_end = |at: usize| {
        text[at..]
            .find('\n')
            .map_or(text.len(), |length| at + length)
    };
    let is_undone = |whole: &&Whole| {
        undoing.is_some_and(|undoing| text[whole.bytes.clone()].eq_ignore_ascii_case(undoing))
    };
    if let Some(Whole { bytes, .. }) = wholes.iter().rev().find(is_undone) {
        let (before, after) = (
            &text[line_start(bytes.start)..bytes.start],
            &text[bytes.end..line_end(bytes.end)],
        );
        let range = match (
            before.trim_end().strip_suffix(';'),
            after.trim_start().strip_prefix(';'),
        ) {
            (Some(kept), _) => line_start(bytes.start) + kept.len()..bytes.end,
            (None, Some(kept)) => bytes.start..line_end(bytes.end) - kept.trim_start().len(),
            _ if before.trim().is_empty() && after.trim().is_empty() => {
                line_start(bytes.start).saturating_sub(1)..line_end(bytes.end)
            }
            _ => bytes.clone(),
        };
        return (range, String::new());
    }
    let last = wholes.iter().rev().find(|whole| whole.sets_up);
    let end = last.map_or(start, |last| last.bytes.end);
    let rest = text[end..line_end(end)].trim();
    match last {
        _ if rest.is_empty() || rest.starts_with('#') => (
            line_end(end)..line_end(end),
            format!("\n{}{doing}", if is_nested { "  " } else { "" }),
        ),
        Some(_) => (end..end, format!("; {doing}")),
        None => (end..end, format!(" {doing};")),
    }
}

pub fn change(
    sources: &Sources,
    scenario: Option<Span>,
    undoing: Option<&str>,
    doing: &str,
) -> Change {
    let scenario = scenario
        .filter(|extent| extent.source == SourceId::default())
        .map(Span::range);
    let (bytes, text) = change_in(
        &sources.get(SourceId::default()).text,
        scenario,
        undoing,
        doing,
    );
    Change {
        range: [bytes.start, bytes.end].map(|offset| Place::of(sources, offset)),
        text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Adds `wall 1,1`, in the scenario if `is_nested`, and checks that a second click takes it away again.
    #[track_caller]
    fn adds(before: &str, is_nested: bool, after: &str) {
        let click = |text: &str, undoing| {
            let scenario =
                is_nested.then(|| text.find("scenario").unwrap()..text.rfind('}').unwrap() + 1);
            let (bytes, new) = change_in(text, scenario, undoing, "wall 1,1");
            [&text[..bytes.start], &new, &text[bytes.end..]].concat()
        };
        assert_eq!(click(before, None), after);
        assert_eq!(click(after, Some("wall 1,1")), before);
    }

    #[test]
    fn a_statement_goes_after_the_setting_up_and_before_the_questions() {
        adds(
            "grid 3x3 # small\n\ncount all\n",
            false,
            "grid 3x3 # small\nwall 1,1\n\ncount all\n",
        );
        adds(
            "grid 3x3; count all",
            false,
            "grid 3x3; wall 1,1; count all",
        );
        let blocks = "grid 3x3\nif no wall {\n  wall 0,0\n} else {}";
        adds(
            &format!("{blocks}\nscenario \"a\" {{ wall 2,2 }}"),
            false,
            &format!("{blocks}\nwall 1,1\nscenario \"a\" {{ wall 2,2 }}"),
        );
    }

    #[test]
    fn the_board_of_a_scenario_is_changed_in_it() {
        adds(
            "grid 3x3\nscenario \"a\" {\n  count all\n}\nopen all",
            true,
            "grid 3x3\nscenario \"a\" {\n  wall 1,1\n  count all\n}\nopen all",
        );
        adds(
            "scenario \"a\" { count all }",
            true,
            "scenario \"a\" { wall 1,1; count all }",
        );
        adds(
            "scenario \"a\" { grid 2x2 }",
            true,
            "scenario \"a\" { grid 2x2; wall 1,1 }",
        );
    }
}
