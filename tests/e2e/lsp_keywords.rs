//! `scene lsp` describes every keyword of the grammar, by the manual's tables and an example.

use serde_json::Value;

use crate::lsp_client::Editor;
use crate::lsp_requests::at_bar;
use crate::support::{Folder, ROOT};

const EXAMPLES: &str = include_str!("../../src/tools/lsp/examples.scene");

fn hover(editor: &mut Editor, text: &str) -> String {
    let answer = at_bar(editor, "hover", text);
    answer["contents"]["value"]
        .as_str()
        .unwrap_or_default()
        .to_owned()
}

/// The offsets at which a word stands by itself in a text.
fn occurrences<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '-';
    text.match_indices(word)
        .map(|(at, _)| at)
        .filter(move |&at| {
            !text[..at].ends_with(is_in_word) && !text[at + word.len()..].starts_with(is_in_word)
        })
}

/// Whether the forms of a description hold a keyword, and its example does too.
fn describes(description: &str, keyword: &str) -> bool {
    description
        .split_once("```scene")
        .is_some_and(|(text, example)| {
            let forms = text.lines().next().unwrap_or_default();
            [forms, example]
                .iter()
                .all(|part| occurrences(part, keyword).next().is_some())
        })
}

#[test]
fn every_keyword_of_the_grammar_has_a_form_and_an_example() {
    let grammar = std::fs::read_to_string(format!("{ROOT}/grammar/keywords.pest")).unwrap();
    let keywords: Vec<&str> = grammar
        .lines()
        .filter_map(|line| line.strip_prefix("kw_")?.split(' ').next())
        .collect();
    assert!(keywords.len() > 100);
    let mut editor = Editor::new();
    let mut missing = Vec::new();
    for keyword in keywords {
        let is_described = EXAMPLES.lines().any(|line| {
            occurrences(line, keyword).any(|at| {
                let text = format!("{}|{}", &line[..at], &line[at..]);
                describes(&hover(&mut editor, &text), keyword)
            })
        });
        if !is_described {
            missing.push(keyword);
        }
    }
    assert!(
        missing.is_empty(),
        "{missing:?} need a row in docs/language.md and a line in src/tools/lsp/examples.scene"
    );
}

#[test]
fn hover_takes_the_meaning_that_fits_the_statement() {
    let mut editor = Editor::new();
    for (text, wanted, unwanted) in [
        ("wa|ll 1,1", "Builds walls", "Every cell"),
        ("count wa|ll", "Every cell", "Builds walls"),
        ("legend \"X\" wa|ll", "Become walls", "Every cell"),
        ("count reachable fr|om 0,0", "`reachable from TERM", "grid"),
        ("grid 2x2 FR|OM 1,1", "`grid SIZE", "reachable"),
        ("count within 1 st|ep of 0,0", "`within N steps", "`for"),
        ("cover all with A wi|thin 5 seconds", "by the clock", "walk"),
        ("kind A {\n  so|lid\n}", "stop rays", "`kind NAME"),
        ("if no wall { } el|se { }", "`if CONDITION", "steps"),
        ("kind A reaches ray no|rth", "Fixed on the board", "ahead"),
        ("pla|ce", "`place KIND at", "]("),
        (
            "zone route = all; count rou|te",
            "zone route = all",
            "shortest",
        ),
    ] {
        let shown = hover(&mut editor, text);
        assert!(
            shown.contains(wanted) && !shown.contains(unwanted),
            "{text}: {shown}"
        );
    }
    assert_eq!(hover(&mut editor, "print \"wa|ll\" # wall"), "");
    assert_eq!(hover(&mut editor, "print 1 # wa|ll"), "");
}

#[test]
fn completion_describes_each_keyword_that_it_offers() {
    let mut editor = Editor::new();
    for (text, keyword, form) in [
        ("|", "scenario", "scenario STRING { … }"),
        ("count |", "edge", "edge of TERM"),
        ("count reachable from 0,0 |", "avoiding", "avoiding TERM"),
        ("cover all with A |", "within", "within NUMBER seconds"),
        ("kind A {\n|", "solid", "solid"),
        ("kind A reaches |", "cone", "cone A"),
        ("legend |", "collision", "legend collision MEANING"),
        ("read |", "map", "read map [of STRING]"),
    ] {
        let items = at_bar(&mut editor, "completion", text);
        let items = items.as_array().unwrap();
        let item = items.iter().find(|item| item["label"] == keyword).unwrap();
        assert_eq!(item["detail"], form, "{text}");
        let has_example = |item: &Value| {
            item["documentation"]["value"]
                .as_str()
                .is_some_and(|text| text.contains("```scene"))
        };
        const KEYWORD: u64 = 14;
        for item in items.iter().filter(|item| item["kind"] == KEYWORD) {
            assert!(has_example(item), "{text}: {item}");
        }
    }
}

#[test]
fn the_examples_parse_and_are_tidy() {
    Folder::new()
        .scene_with_input(&["fmt", "-"], EXAMPLES)
        .prints(EXAMPLES);
}
