//! `scene check --bless`.

use crate::support::{Folder, Ran};

fn bless(before: impl AsRef<[u8]>, args: &[&str]) -> (Ran, Vec<u8>) {
    let folder = Folder::new().with("a.scene", before);
    let ran = folder.scene(&[&["check", "--bless"], args].concat());
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    (ran, std::fs::read(folder.path().join("a.scene")).unwrap())
}

#[track_caller]
fn becomes(before: &str, after: &str) -> Ran {
    let (ran, bytes) = bless(before, &[]);
    assert_eq!(String::from_utf8(bytes).unwrap(), after);
    ran
}

const BEFORE: &str = "grid 2x2 # 火把\nscenario \"s\" {\n\tshow; print \"\"; count all\n\texpect output \"\"\"  \n\t\tx\n\t\"\"\" # kept\n}\nexpect  count all =  7 # 7";
const AFTER: &str = "grid 2x2 # 火把\nscenario \"s\" {\n\tshow; print \"\"; count all\n\texpect output \"\"\"  \n\t\t..\n\t\t..\n\n\t\t4\n\t\"\"\" # kept\n}\nexpect  count all =  4 # 7";

#[test]
fn it_says_what_it_changed() {
    becomes(BEFORE, AFTER).exits(0).shows(&[
        "a.scene:4  the block",
        "- x",
        "+ ..",
        "a.scene:11  7 is now 4",
        "2 blessed",
    ]);
    assert!(!becomes(AFTER, AFTER).exits(0).stdout.contains("blessed"));
}

#[test]
fn encodings_and_line_ends_stay() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{text}")
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    };
    type Form<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let forms: [Form; 4] = [
        &|text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(),
        &|text| text.replace('\n', "\r").into(),
        &|text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        &|text| utf16(text, u16::to_be_bytes),
    ];
    for form in forms {
        let (ran, bytes) = bless(form(BEFORE), &[]);
        ran.exits(0);
        assert_eq!(bytes, form(AFTER));
    }
}

#[test]
fn numbers_keep_their_style_and_an_empty_block_is_filled() {
    becomes(
        "expect 0 - 1234567 == 1_0; expect 3 = ( -1 )",
        "expect 0 - 1234567 == -1_234_567; expect 3 = ( 3 )",
    )
    .exits(0);
    becomes(
        "print 1\nexpect output \"\"\"\n\"\"\"\n",
        "print 1\nexpect output \"\"\"\n  1\n\"\"\"\n",
    )
    .exits(0);
    becomes(
        "expect output \"\"\"\n  1\n\"\"\"\n",
        "expect output \"\"\"\n\"\"\"\n",
    )
    .exits(0);
}

#[test]
fn other_failures_remain_at_their_new_lines() {
    let rest = "\"\"\"\nlet $n = 5\nrepeat 1 { expect 1 = 2 }\nexpect 1 = $n\nexpect 1 = 1 + 1\nexpect 1 > 2\nexpect 1 = (2) - (3)\n";
    let [before, after] =
        ["", "  1\n"].map(|block| format!("print 1\nexpect output \"\"\"\n{block}{rest}"));
    let ran = becomes(&before, &after);
    assert_eq!(
        ran.exits(1)
            .says(&["a.scene:6:", "a.scene:10:"])
            .stderr
            .matches("failed:")
            .count(),
        5
    );
}

#[test]
fn a_file_with_an_error_is_left_alone() {
    for scene in [
        "expect 1 = 2\ngrid",
        "expect 1 = 2\nscenario \"s\" { print 1 / 0 }",
    ] {
        becomes(scene, scene).exits(2);
    }
}

#[test]
fn output_that_no_block_holds_is_left_alone() {
    for text in ["  indented", r#"\"\"\"; wall all"#] {
        let scene = format!("print \"{text}\"\nexpect output \"\"\"\n\"\"\"");
        becomes(&scene, &scene)
            .exits(1)
            .says(&["cannot be blessed"]);
    }
}

#[test]
fn only_chosen_cases_of_the_file_itself_change() {
    let scene = |second| {
        format!(
            "expect 1 = 0\nscenario \"a\" {{ expect 2 = 0 }}\nscenario \"b\" {{ expect 3 = {second} }}"
        )
    };
    assert_eq!(bless(scene(0), &["a.scene:3"]).1, scene(3).as_bytes());

    let folder = Folder::new()
        .with("a.scene", "use \"b.scene\"")
        .with("b.scene", "expect 1 = 0");
    folder
        .scene(&["check", "--bless", "a.scene"])
        .exits(1)
        .says(&["b.scene:1:"]);
}

#[cfg(unix)]
#[test]
fn permissions_and_links_are_minded() {
    use std::fs::{Permissions, read_to_string, set_permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    let (real, link) = (
        folder.write("real.txt", "expect 1 = 0"),
        folder.path().join("link.scene"),
    );
    symlink(&real, &link).unwrap();
    set_permissions(&real, Permissions::from_mode(0o444)).unwrap();
    folder
        .scene(&["check", "--bless"])
        .is_refused(&["read-only"])
        .shows(&["1 failed"]);

    set_permissions(&real, Permissions::from_mode(0o750)).unwrap();
    folder.scene(&["check", "--bless"]).exits(0);
    assert_eq!(read_to_string(&real).unwrap(), "expect 1 = 1");
    assert_eq!(
        (
            link.is_symlink(),
            real.metadata().unwrap().permissions().mode() & 0o777
        ),
        (true, 0o750)
    );
}

#[test]
fn the_lines_that_why_prints_are_right_after_one_run_and_from_any_folder() {
    let block = "expect output \"\"\"\n\"\"\"";
    let scene =
        format!("use \"lib/b.scene\"; why 1,1\n{block}\nplace Torch at 5,5; why 5,5\n{block}");
    let folder = Folder::new()
        .with("f/a.scene", scene)
        .with("f/lib/b.scene", "world 5x5; place Torch at 1,1");
    folder
        .scene(&["check", "--bless", "f/a.scene"])
        .exits(0)
        .shows(&["2 blessed", "line 1 of lib/b.scene", "line 6"]);
    folder.scene(&["check", "f/lib/../a.scene"]).exits(0);
}

#[test]
fn it_says_once_why_a_failure_is_left() {
    for (scene, reason) in [
        ("repeat 3 { expect 1 = 2 }", "in a loop"),
        ("let $n = 1; expect 2 = $n", "plain number"),
        ("expect 1 > 2", "plain number"),
        ("expect 1 = 2; print 1 / 0", "it has an error"),
    ] {
        assert_eq!(
            becomes(scene, scene)
                .says(&[reason])
                .stderr
                .matches("warning:")
                .count(),
            1
        );
    }
}
