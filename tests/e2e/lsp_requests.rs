//! `scene lsp`: completion, hover, definitions, formatting and semantic tokens.

use serde_json::{Value, json};

use crate::lsp_client::{Editor, corners};

/// Asks at the `|` of a text.
pub fn at_bar(editor: &mut Editor, method: &str, text: &str) -> Value {
    let before: Vec<&str> = text[..text.find('|').unwrap()].split('\n').collect();
    let place = [
        before.len() - 1,
        before[before.len() - 1].encode_utf16().count(),
    ];
    editor.open("a.scene", &text.replace('|', "")).ask_at(
        method,
        "a.scene",
        place.map(|at| at as u32),
    )
}

#[test]
fn completion_offers_what_fits_and_is_visible() {
    let start = "lawn 5x5\nkind Guard; zone gate; let $n = 1\nnonsense\nscenario \"a\" { kind Gone; let $gone = 1 }\n";
    let mut editor = Editor::new();
    for (text, wanted, unwanted) in [
        ("pl|", "place expect", "Guard solid $n"),
        ("show; repeat 2 { |}", "place", "Guard"),
        ("kind A {\n  |\n}", "reaches solid", "place"),
        ("kind A reaches |", "ray sight", "Guard place"),
        (
            "place |\nkind Later",
            "Guard Puff-shroom",
            "gate Gone Later place",
        ),
        ("place Guard |", "at on", "Guard"),
        ("place Guard at 1,1 facing |", "north", "Guard up left"),
        ("say covered \"$|\"", "$count $n", "Guard"),
        ("count not |", "Guard gate safe covered row", "Gone place"),
        ("count covered by |", "Guard", "gate"),
        ("mark all as |", "gate", "Guard"),
        ("use |", "minecraft stardew", "Guard"),
        ("for $i in 1..2 { ask $| }", "$i $n", "$gone Guard"),
        ("read $a, $b in 1..|", "$a $n", "Guard"),
        ("print \"😀 $|\"", "$n", "Guard $count"),
    ] {
        let items = at_bar(&mut editor, "completion", &format!("{start}{text}"));
        let offers = |word: &str| {
            items
                .as_array()
                .unwrap()
                .iter()
                .any(|item| item["label"] == word)
        };
        assert!(
            wanted.split(' ').all(offers) && !unwanted.split(' ').any(offers),
            "{text}: {items}"
        );
    }
    for text in [
        "# pl|",
        "print \"pl|\"",
        "map \"\"\"\n pl|\n\"\"\"",
        "kind |",
    ] {
        assert_eq!(
            at_bar(&mut editor, "completion", &format!("{start}{text}")),
            json!([]),
            "{text}"
        );
    }
}

#[test]
fn a_completion_replaces_the_whole_word() {
    let mut editor = Editor::new();
    for (text, from, to) in [
        ("place Puff-sh|", 6, 13),
        ("print 1-$si|", 8, 11),
        ("print $side-mi|", 12, 14),
    ] {
        let items = at_bar(
            &mut editor,
            "completion",
            &format!("use lawn; let $side = 1\n{text}"),
        );
        assert_eq!(
            corners(&items[0]["textEdit"]["range"]),
            [1, from, 1, to],
            "{text}"
        );
    }
}

fn hover(text: &str) -> String {
    at_bar(&mut Editor::new(), "hover", text)["contents"]["value"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn hover_on_a_kind_shows_its_declaration_and_its_reach() {
    assert_eq!(
        hover("kind Gun {\nreaches ray ahead 2\nsolid }\nnonsense\nplace g|un at 1,1"),
        "```scene\nkind Gun {\n  reaches ray ahead 2\n  solid\n}\n```\n\n\
         Its reach within its layer, facing east on open ground:\n\n```text\n. . . . .\n. @ * * .\n. . . . .\n```"
    );
    let far = hover("lawn 5x5; count |Peashooter");
    assert!(
        far.contains("<lawn pack>")
            && far.contains("cut off")
            && far.contains("\n. @ * * * * * * * *\n"),
        "{far}"
    );
}

#[test]
fn a_reach_is_drawn_with_its_variables_or_not_at_all() {
    assert!(
        hover("let $r = 1 + 2\nscenario \"a\" { kind A| reaches ray west up $r }")
            .contains("\n. * * * @ .\n")
    );
    assert!(hover("kind A| reaches self shifted ahead 12").contains("no other cell up to 8 away"));
    assert!(!hover("read $r\nkind A| reaches square $r").contains('@'));
    assert!(!hover("kind A| reaches 0,0,0..0,1,1").contains('@'));
}

#[test]
fn hover_shows_zones_variables_and_packs() {
    assert!(hover("world 5x5; count dark|").contains("zone dark = empty and uncovered"));
    assert_eq!(
        hover("let $n = 4; print \"$|n\""),
        "```scene\nlet $n = 4\n```"
    );
    assert!(hover("use star|dew").contains("kind Scarecrow"));
    assert_eq!(
        at_bar(&mut Editor::new(), "hover", "print 1|2"),
        Value::Null
    );
}

#[test]
fn definitions_are_found_across_use() {
    let mut editor = Editor::new();
    editor
        .folder
        .write("lib/outer.scene", "use \"../inner.scene\"");
    editor
        .folder
        .write("inner.scene", "\u{FEFF}\r\nprint \"😀\"; kind Guard");
    for (text, file, range) in [
        (
            "use \"lib/outer.scene\"\noops\ncount |guard",
            "inner.scene",
            [1, 17, 1, 22],
        ),
        ("use \"lib/ou|ter.scene\"", "lib/outer.scene", [0, 0, 0, 0]),
        (
            "let $i = 1\nfor $i in 1..2 { print $|i }",
            "a.scene",
            [1, 4, 1, 6],
        ),
        ("kind Guard\nplace Gu|ard at", "a.scene", [0, 5, 0, 10]),
        ("let $r = 1\nask $|r,", "a.scene", [0, 4, 0, 6]),
        ("read $k as kind\nprint $|k", "a.scene", [0, 5, 0, 7]),
        ("zone a = all\nzone a = |a or 1,1", "a.scene", [0, 5, 0, 6]),
        ("\nuse torches\ncount To|rch", "a.scene", [1, 4, 1, 11]),
    ] {
        let found = at_bar(&mut editor, "definition", text);
        assert_eq!(
            (&found["uri"], corners(&found["range"])),
            (&json!(editor.uri(file)), range),
            "{text}"
        );
    }
}

#[test]
fn formatting_edits_only_a_text_that_parses_and_is_untidy() {
    let mut editor = Editor::new();
    let options = json!({ "options": { "tabSize": 8, "insertSpaces": false } });
    let mut format = |text| {
        editor
            .open("a.scene", text)
            .ask("formatting", "a.scene", options.clone())
    };
    let edits = format("SHOW\r\nprint  \"😀\"");
    assert_eq!(
        (corners(&edits[0]["range"]), &edits[0]["newText"]),
        ([0, 0, 1, 11], &json!("show\r\nprint \"😀\"\r\n"))
    );
    assert_eq!(format("\u{FEFF}show\n"), json!([]));
    assert_eq!(format("count  ("), Value::Null);
}

#[test]
fn semantic_tokens_cover_blocks_strings_and_broken_statements() {
    let text = "zone z; kind 火 # c\r\nprint \"😀$n\"; count z or 火 shifted up 2\nmap \"\"\"\n\n #.\n\"\"\"\nplace 火 at";
    let mut editor = Editor::uninitialized();
    let answer = editor
        .request("initialize", json!({ "capabilities": {} }))
        .unwrap();
    let types = &answer["capabilities"]["semanticTokensProvider"]["legend"]["tokenTypes"];
    let data = editor
        .open("a.scene", text)
        .ask("semanticTokens/full", "a.scene", json!({}))["data"]
        .clone();
    let (mut line, mut column, mut found) = (0, 0, Vec::new());
    for token in serde_json::from_value::<Vec<usize>>(data)
        .unwrap()
        .chunks(5)
    {
        (line, column) = (
            line + token[0],
            if token[0] == 0 {
                column + token[1]
            } else {
                token[1]
            },
        );
        let units: Vec<u16> = text
            .lines()
            .nth(line)
            .unwrap()
            .encode_utf16()
            .skip(column)
            .take(token[2])
            .collect();
        found.push(format!(
            "{}={}",
            String::from_utf16(&units).unwrap(),
            types[token[3]].as_str().unwrap()
        ));
    }
    assert_eq!(
        found.join(" "),
        "zone=keyword z=property kind=keyword 火=type # c=comment \
         print=keyword \"=string 😀=string $n=variable \"=string \
         count=keyword z=property or=keyword 火=type shifted=keyword up=enumMember 2=number \
         map=keyword \"\"\"=string  #.=string \"\"\"=string place=keyword 火=type at=keyword"
    );
}

const DEFINITIONS: &str = "# The cells close by.\n# Walls are in the way.\nzone near(place, $n) = within $n steps of place\n\
    shape ring = square 1 except self\nway king = moving ring\nkind Guard reaches ring\n\
    # Both must hold.\nrule fair(red) {\n  if no red { print 1 }\n  print 2\n}\n\
    field height\n# Higher to the east.\nfield slope($n) = $n * column\n";

#[test]
fn completion_offers_each_sort_of_definition_where_it_fits() {
    let mut editor = Editor::new();
    let mut offers =
        |text: &str| at_bar(&mut editor, "completion", &format!("{DEFINITIONS}{text}"));
    for (text, wanted, unwanted) in [
        ("count |", "near", "ring king fair place"),
        ("kind A reaches |", "ring", "near king Guard"),
        ("count reachable from 0,0 by |", "king", "ring near Guard"),
        ("count reachable from 0,0 moving |", "ring", "king"),
        ("set height to |", "height slope column", "near ring Guard"),
        ("count cells where 1 + |", "height slope", "near Guard"),
        ("legend \"a\" field |", "height", "near"),
        ("set |", "height", "near Guard"),
        ("count cells where |", "height slope", "near king"),
        ("print sum of |", "height slope", "near"),
        ("show |", "height slope", "near"),
        ("read |", "height", "near"),
        ("count reachable from 0,0 by king by |", "king", "Guard"),
        ("fa|", "fair", "near ring"),
        ("fair(near(|", "near Guard", "ring"),
        ("count near(wall, |", "count", "king"),
        ("zone z(spot, $far) = near(|", "spot $far", "red"),
        ("rule r(spot) { remove |", "spot", "red"),
        ("shape |", "", "Guard ring"),
    ] {
        let items = offers(text);
        let has = |word: &str| {
            items
                .as_array()
                .unwrap()
                .iter()
                .any(|item| item["label"] == word)
        };
        assert!(
            wanted.split_whitespace().all(has) && !unwanted.split(' ').any(has),
            "{text}: {items}"
        );
    }
    let items = offers("count ne|");
    let near = items
        .as_array()
        .unwrap()
        .iter()
        .find(|item| item["label"] == "near")
        .unwrap();
    assert_eq!(near["detail"], "zone near(place, $n)");
    assert_eq!(
        near["documentation"],
        "The cells close by.\nWalls are in the way."
    );
}

#[test]
fn definitions_are_shown_with_their_comments_and_found() {
    for (text, shown, line) in [
        (
            "count ne|ar(wall, 1)",
            "# Walls are in the way.\nzone near(place, $n) = within",
            2,
        ),
        (
            "kind A reaches ri|ng",
            "```scene\nshape ring = square 1 except self\n```",
            3,
        ),
        (
            "count reachable from 0,0 by ki|ng",
            "way king = moving ring",
            4,
        ),
        ("count Gu|ard", "* @ *", 5),
        ("fa|ir(all)", "  print 2\n}", 7),
        ("rule r(spot) {\nremove sp|ot }", "rule r(spot) {", 14),
        ("set hei|ght to 1", "field height", 11),
        (
            "print sum of slo|pe(2)",
            "# Higher to the east.\nfield slope($n) = $n * column",
            13,
        ),
    ] {
        let text = format!("{DEFINITIONS}{text}");
        assert!(hover(&text).contains(shown), "{text}: {}", hover(&text));
        let found = at_bar(&mut Editor::new(), "definition", &text);
        assert_eq!(corners(&found["range"])[0], line, "{text}");
    }
}
