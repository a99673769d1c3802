//! `scene fmt`: the style, and what it does to files.

use crate::support::{Folder, ROOT};

#[track_caller]
fn formats(untidy: &str, tidy: &str) {
    for text in [untidy, tidy] {
        Folder::new()
            .scene_with_input(&["fmt", "-"], text)
            .prints(tidy);
    }
}

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    std::fs::read(folder.path().join(name)).unwrap()
}

#[test]
fn tokens_get_one_spelling_and_spacing() {
    let (untidy, tidy): (Vec<_>, Vec<_>) = [
        (
            "GRID 5 X １０ FROM 1 ， 1 AS X , Y",
            "grid 5x10 from 1,1 as x,y",
        ),
        ("world $n×$N", "world $n x $N"),
        ("grid 2x3x( $n+1 )", "grid 2 x 3 x ($n + 1)"),
        (
            "Place\tTORCH at 3, 0 （$r+1,$c） ( 1,1 -2,2 ) Facing NORTH",
            "place TORCH at 3,0 ($r + 1, $c) (1,1 -2,2) facing north",
        ),
        ("ask (1,1-2,2) ( $r ) , 1", "ask (1, 1 - 2, 2) ($r),1"),
        (
            "let $a=- min ( 1_000,- $b )*-2",
            "let $a = -min(1_000, -$b) * -2",
        ),
        (
            "count(row 1 .. 2)and covered by A ,B>=2 times",
            "count (row 1..2) and covered by A, B >= 2 times",
        ),
        ("expect count all==4", "expect count all = 4"),
        ("kind A reaches disc<５.8", "kind A reaches disc < 5.8"),
        ("for $r , $c in all{}", "for $r,$c in all {}"),
        (
            "read\"A  ${b}，$c # \\\"\"$n in 1 .. 2,$m",
            "read \"A  ${b}，$c # \\\"\" $n in 1..2, $m",
        ),
    ]
    .into_iter()
    .unzip();
    formats(&untidy.join("\n"), &(tidy.join("\n") + "\n"));
}

#[test]
fn blocks_are_indented_and_blank_lines_thinned() {
    formats(
        "\n\n#top  \nshow;scenario \"a\"{   # why\n\n\trepeat 2 { show\nshow }show\n\n\n\n# last\n\n}#end\n\n",
        "#top\nshow\nscenario \"a\" { # why\n  repeat 2 {\n    show\n    show\n  }\n  show\n\n  # last\n} #end\n",
    );
    formats(" \n;\n", "");
}

#[test]
fn a_short_line_stays_whole_and_a_long_one_is_broken() {
    formats(
        "show;;repeat 2{show；show;}show;",
        "show; repeat 2 { show; show }; show\n",
    );
    let long = format!("print \"{}\"", "火".repeat(50));
    formats(
        &format!("show; repeat 2 {{ {long}; repeat 3 {{ show }} }} # both"),
        &format!("show\nrepeat 2 {{\n  {long}\n  repeat 3 {{ show }}\n}} # both\n"),
    );
}

#[test]
fn the_rows_of_a_block_stay_byte_for_byte() {
    let rows = "\n\t#  .，  \n\n\n     X;\n";
    formats(
        &format!("repeat 1 {{ map \"\"\"  {rows}      \"\"\"AT 1, 1 }}"),
        &format!("repeat 1 {{\n  map \"\"\"{rows}  \"\"\" at 1,1\n}}\n"),
    );
}

#[test]
fn lines_stay_put_where_expected_output_may_name_them() {
    let start = "\nlawn 1x2\n\n\n\nplace Peashooter at 0,0\nwhy 0,1\n";
    let why = crate::support::run(start).stdout;
    assert!(why.contains("line 6"), "{why}");
    let scene = format!("{start}expect output \"\"\"\n{why}\"\"\"\n");
    formats(&scene.replace("why ", "WHY  "), &scene);
}

#[test]
fn the_encoding_and_the_line_ends_are_kept() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{FEFF}{text}").into(),
        |text| {
            format!("\u{FEFF}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| {
            format!("\u{FEFF}{text}")
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect()
        },
    ];
    for (encode, end) in encodings.into_iter().zip(["\r", "\r\n", "\r\n", "\n"]) {
        let folder = Folder::new().with(
            "a.scene",
            encode(&"kind  火把\nrepeat 1 { show\n}".replace('\n', end)),
        );
        folder.scene(&["fmt", "a.scene"]).prints("");
        assert_eq!(
            bytes(&folder, "a.scene"),
            encode(&"kind 火把\nrepeat 1 {\n  show\n}\n".replace('\n', end))
        );
    }
    formats("show \r\nshow \nshow \r", "show\r\nshow\nshow\r");
}

#[test]
fn a_file_with_syntax_errors_is_left_alone_and_the_others_are_formatted() {
    let bad = "plac  A at 1,1\n}\nrepeat 2 {\n";
    let folder = Folder::new()
        .with("a.scene", bad)
        .with("deep/b.scene", "place  Unknown at 1,1")
        .with("c.txt", "x  y");
    folder.scene(&["fmt"]).is_refused(&[
        "a.scene:1:1",
        "did you mean `place`?",
        "closes nothing",
        "never closed",
    ]);
    assert_eq!(bytes(&folder, "a.scene"), bad.as_bytes());
    assert_eq!(bytes(&folder, "deep/b.scene"), b"place Unknown at 1,1\n");
    assert_eq!(bytes(&folder, "c.txt"), b"x  y");
    assert_eq!(
        folder
            .scene_with_input(&["fmt", "-"], bad)
            .is_refused(&["<stdin>:1:1"])
            .stdout,
        ""
    );
}

#[test]
fn check_shows_a_diff_and_changes_nothing() {
    let folder = Folder::new()
        .with("a.scene", "show\ncount  all\n")
        .with("b.scene", "show\n");
    let diff = "--- a.scene\n+++ a.scene\n@@ -1,2 +1,2 @@\n show\n-count  all\n+count all\n";
    assert_eq!(folder.scene(&["fmt", "--check"]).exits(1).stdout, diff);
    assert_eq!(bytes(&folder, "a.scene"), b"show\ncount  all\n");
    folder.scene(&["fmt", "--check", "b.scene"]).prints("");
    folder
        .scene_with_input(&["fmt", "--check", "-"], "show\n")
        .prints("");
    folder
        .scene(&["fmt", "--check", "a.scene", "gone.scene"])
        .is_refused(&["cannot read gone.scene"]);
}

#[test]
fn what_cannot_be_formatted_is_refused() {
    let folder = Folder::new().with("binary.scene", b"\x00\x01\x02\xff");
    folder
        .scene(&["fmt", "binary.scene"])
        .is_refused(&["is not UTF-8 text"]);
    folder
        .scene(&["fmt", "-", "binary.scene"])
        .is_refused(&["other paths"]);
    for deep in [
        "repeat 1 {".repeat(5000) + &"}".repeat(5000),
        format!("print {}1", "(".repeat(5000)),
    ] {
        folder
            .scene_with_input(&["fmt", "-"], deep)
            .is_refused(&["nesting limit"]);
    }
}

#[test]
fn the_packs_are_in_the_style() {
    Folder::new()
        .scene(&["fmt", "--check", &format!("{ROOT}/src/formats")])
        .prints("");
}
