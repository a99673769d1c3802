//! Files as people save them, and files that are no scene at all.

use crate::support::{Folder, run};

const SCENE: &str = "lawn 5x10\nplace Peashooter at 3,0 # 豌豆\nask 2,2\n";

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_answer() {
    let marked = format!("\u{FEFF}{SCENE}");
    let forms = [
        marked.clone().into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked.replace('\n', "\r\n"), u16::to_be_bytes),
        SCENE.replace('\n', "\r\n").into(),
        SCENE.replace('\n', "\r").into(),
        SCENE.replace(' ', "\t").trim_end().into(),
        SCENE.to_uppercase().into(),
        "lawn　５x１０；place\u{A0}Peashooter at （３，０）；ask ２，２".into(),
    ];
    for bytes in forms {
        Folder::new()
            .with("a.scene", &bytes)
            .scene(&["run", "a.scene"])
            .prints("safe!\n");
        Folder::new()
            .scene_with_input(&["run", "-"], &bytes)
            .prints("safe!\n");
    }
}

#[test]
fn blocks_take_any_line_end() {
    for end in ["\r\n", "\r"] {
        run(
            &"map \"\"\"\n  .#  \n  ..\n\"\"\"\nshow\nexpect output \"\"\"\n  .#\n  ..\n\"\"\"\n"
                .replace('\n', end),
        )
        .prints(".#\n..\n");
    }
}

#[test]
fn a_name_is_the_same_however_its_accents_and_case_are_written() {
    run("kind Épée; grid 1x1; place e\u{301}PE\u{301}E at 0,0; ask 0,0").prints("Épée\n");
}

#[test]
fn keywords_that_are_not_reserved_can_be_names() {
    run("kind at; kind with; zone is = 0,0; grid 1x2; place at at 0,0; place with on empty; expect is is at; show")
        .prints("aw\n");
}

#[test]
fn what_is_not_a_scene_is_named() {
    let refuses = |bytes: &[u8], cause: &str| {
        Folder::new()
            .with("a.scene", bytes)
            .scene(&["run", "a.scene"])
            .is_refused(&["a.scene", cause]);
    };
    let at_line = |line| format!("is not UTF-8 text, at line {line}");
    refuses(b"lawn 5x10\n# \xcd\xe3\xb6\xb9\n", &at_line(2));
    refuses(b"\n\n# caf\xe9 noir\n", &at_line(3));
    refuses(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", &at_line(1));
    refuses(&utf16(SCENE, u16::to_le_bytes), &at_line(1));
    refuses(b"\xff\xfel\0a", "save it as UTF-8");
    Folder::new()
        .scene(&["run", "gone.scene"])
        .is_refused(&["gone.scene", "no such file"]);
    Folder::new()
        .with("a/b", "")
        .scene(&["run", "a"])
        .is_refused(&["folder"]);
    Folder::new()
        .with("a.scene", "")
        .scene(&["run", "a"])
        .is_refused(&["did you mean a.scene?"]);
}

#[test]
fn a_long_file_is_cut_only_outside_blocks() {
    let turn = "print \"# \\\"\\\"\\\"\" # \"\"\"\nexpect output \"\"\"\n  # \"\"\"\n\"\"\"\n";
    assert_eq!(
        run(&turn.repeat(8000)).exits(0).stdout.lines().count(),
        8000
    );
}

#[test]
fn no_text_makes_the_program_panic() {
    let words: Vec<&str> = "grid 3x3|kind A|place A at|ask|count|zone z =|repeat 2 {|}|{|(|)|（|\"|\"\"\"\n|\n\"\"\"|\n|\r|;|#|$|$n|let $n =|1,1|-|..|\
        9999999999999999999|0|2.5|not|beside|shifted|or|and|covered by|times|reaches|pattern|ray|up|sight|map|legend|expect|is|output|scenario \"\" {|\
        for $r,$c in|read|\\|${|\u{1b}|\u{202E}|é|火|\t|,|min(|all|A|use lawn|why|show"
        .split('|')
        .collect();
    for mut random in (0..150).map(fastrand::Rng::with_seed) {
        let length = random.usize(1..150);
        let text: String = (0..length)
            .flat_map(|_| {
                [
                    words[random.usize(..words.len())],
                    [" ", " ", "", "\n"][random.usize(..4)],
                ]
            })
            .collect();
        let ran = run(&text);
        assert!(
            matches!(ran.code, Some(0..=2)) && !ran.stderr.contains(['\u{1b}', '\u{202E}']),
            "{text:?}\n{}",
            ran.stderr
        );
        assert!(
            !["kw_", "_term", "lparen", "Failed to read"]
                .iter()
                .any(|leak| ran.stderr.contains(leak)),
            "{text:?}\n{}",
            ran.stderr
        );
    }
}
