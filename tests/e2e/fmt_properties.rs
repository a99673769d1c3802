//! On made-up scenes, untidily written, `scene fmt` keeps the meaning and the comments, and settles
//! in one pass.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::Folder;

const SCENES: usize = 40;
const START: &str = "use torches\nlet $n = 2\ngrid 9x9 from -2,-2\n";

/// Each space may be any spacing, and each `~` that or none. Each `N` is a number, and each `C` a
/// cell.
const STATEMENTS: &[&str] = &[
    "place Torch at C C facing north reaching ray ahead-left N or disc~<~1.5",
    "place Glowstone on (~row N~..~N~)~and column N",
    "place Torch at C reaching pattern \"\"\" \n   *@ . \n\t  .*.\n \"\"\"~except self",
    "ask C (~1,1 -2,2~) C",
    "count covered by Torch~,~Glowstone~>=~N times",
    "list C~..~C except not beside (~C C~) shifted east N",
    "let $n~=~(~N~-~-~N~*~max~(~N~,~-~-~N~)~)~%~3",
    "print N~-~N~+~abs~(~-~N~)",
    "print~\"a  #;{ ${n}，$n \\\" }\"",
    "expect count lit~==~N",
    "grid 9~x~(~9~+~N~) from -2~,~-2 as x~,~y",
    "remove C",
    "show counts",
];
const OPENERS: &[&str] = &["repeat N", "for $i in N~..~N step 1", "for $r~,~$c in C"];
const NUMBERS: &[&str] = &["0", "1", "２", "0_1", "$n", "(~1~--1~)", "(~-~1~+~2~)"];
const CELLS: &[&str] = &["N~,~N", "(~N~,~N~)", "(~-~1~,~N~-1~)", "-1~,~-2"];

/// `¶` is a comment.
fn statements() -> impl Strategy<Value = String> {
    let gap = || {
        select(
            &[
                "\n",
                "\n",
                "~;~",
                "~;~",
                "~;~",
                ";;",
                "~\n\n~\n~",
                "~¶\n~",
                "\n~¶\n\n¶\n",
            ][..],
        )
    };
    let edge = move || prop_oneof![Just("~"), gap()];
    let run = move |statement: BoxedStrategy<String>, most| {
        prop::collection::vec((statement, gap()), 0..most).prop_map(|parts| {
            parts
                .into_iter()
                .map(|(statement, gap)| statement + gap)
                .collect::<String>()
        })
    };
    let statement =
        select(STATEMENTS)
            .prop_map(String::from)
            .prop_recursive(3, 12, 3, move |inner| {
                (
                    select(OPENERS),
                    edge(),
                    run(inner.clone(), 3),
                    inner,
                    edge(),
                )
                    .prop_map(|(opener, first, body, last, end)| {
                        format!("{opener}~{{{first}{body}{last}{end}}}")
                    })
            });
    run(statement.boxed(), 10)
}

fn write_out(
    template: &str,
    out: &mut String,
    pick: &mut impl FnMut(&[&'static str]) -> &'static str,
) {
    let mut is_quoted = false;
    for mark in template.chars() {
        is_quoted ^= mark == '"' && !out.ends_with('\\');
        match mark {
            _ if is_quoted => out.push(mark),
            'N' => write_out(pick(NUMBERS), out, pick),
            'C' => write_out(pick(CELLS), out, pick),
            '¶' => *out += &format!("#note {};  {{ \"Of，", out.len()),
            ' ' => *out += pick(&[" ", " ", "  ", "\t", "\u{A0}", "\u{3000}"]),
            '~' => *out += pick(&["", "", " ", "\t "]),
            ',' => *out += pick(&[",", ",", "，"]),
            ';' => *out += pick(&[";", "；"]),
            '(' => *out += pick(&["(", "（"]),
            'e' => *out += pick(&["e", "e", "E"]),
            _ => out.push(mark),
        }
    }
}

fn scenes() -> Vec<String> {
    let mut runner = TestRunner::deterministic();
    let scene = |_| {
        let (template, mut text) = (
            statements().new_tree(&mut runner).unwrap().current(),
            START.to_owned(),
        );
        let mut pick = |choices: &[&'static str]| {
            select(choices.to_vec())
                .new_tree(&mut runner)
                .unwrap()
                .current()
        };
        write_out(&template, &mut text, &mut pick);
        text.replace('\n', pick(&["\n", "\r\n", "\r"]))
    };
    (0..SCENES).map(scene).collect()
}

/// All that a run reports, without the places.
fn behaviour(folder: &Folder, name: &str) -> Vec<String> {
    let ran = folder.scene(&["run", "--format", "json", name]);
    let events = ran
        .stdout
        .lines()
        .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    events
        .map(|event| {
            ["type", "text", "passed", "severity"]
                .map(|field| event[field].to_string())
                .join(" ")
        })
        .collect()
}

fn comments(text: &str) -> Vec<&str> {
    text.split(['\n', '\r'])
        .filter_map(|line| Some(&line[line.find("#note")?..]))
        .collect()
}

#[test]
fn meaning_and_comments_are_kept_and_a_second_pass_changes_nothing() {
    let (folder, scenes) = (Folder::new(), scenes());
    for (at, scene) in scenes.iter().enumerate() {
        folder.write(&format!("before/{at}.scene"), scene);
        folder.write(&format!("after/{at}.scene"), scene);
    }
    folder.scene(&["fmt", "after"]).prints("");
    folder.scene(&["fmt", "--check", "after"]).prints("");
    let mut events = 0;
    for (at, scene) in scenes.iter().enumerate() {
        let formatted =
            std::fs::read_to_string(folder.path().join(format!("after/{at}.scene"))).unwrap();
        assert_eq!(comments(&formatted), comments(scene), "{scene}");
        let [before, after] =
            ["before", "after"].map(|side| behaviour(&folder, &format!("{side}/{at}.scene")));
        assert_eq!(before, after, "{scene}\n{formatted}");
        events += before.len();
    }
    assert!(
        events > 5 * SCENES,
        "the scenes do too little to show anything: {events}"
    );
}
