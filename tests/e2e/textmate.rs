//! The extension for VS Code colours a scene by a grammar of its own, which must know every
//! keyword.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{ROOT, files_in};

/// The words of the rules `kw_WORD = @{ ^"word" … }`. A rule's name adds an optional plural.
fn keywords_of_the_language() -> BTreeSet<String> {
    let mut keywords = BTreeSet::new();
    for file in files_in("grammar") {
        let text = std::fs::read_to_string(file).unwrap();
        for rule in text.lines().filter_map(|line| line.strip_prefix("kw_")) {
            let name = rule.split([' ', '=']).next();
            let spelling = rule.split('"').nth(1);
            keywords.extend([name, spelling].map(|word| word.unwrap().to_owned()));
        }
    }
    keywords
}

#[test]
fn the_textmate_grammar_has_the_keywords_of_the_language() {
    let path = format!("{ROOT}/editors/vscode/syntaxes/scene.json");
    let grammar: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let mut patterns = grammar["patterns"].as_array().unwrap().iter();
    let keywords = patterns.find(|pattern| pattern["name"] == "keyword.control.scene");
    let expression = keywords.unwrap()["match"].as_str().unwrap();
    let (choices, _) = expression["(?i)(?:".len()..].split_once(')').unwrap();
    let coloured: BTreeSet<String> = choices.split('|').map(String::from).collect();
    assert_eq!(coloured, keywords_of_the_language());
}
