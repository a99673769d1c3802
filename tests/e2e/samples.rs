//! `scene check` on scenes that read input.

use crate::check::cases;
use crate::support::Folder;

fn doubler() -> Folder {
    Folder::new().with("twice.scene", "read $n\nprint $n\nprint 2 * $n\n")
}

#[test]
fn each_input_is_a_case_in_natural_order() {
    let folder = doubler().with("twice/._1.in", [0]);
    for (name, ending, answer) in [
        ("10", "ans", "3\n6"),
        ("2", "out", "3\n7\n"),
        ("1", "out", "\u{FEFF}3 \r\n6\t\r\n\r\n"),
    ] {
        folder.write(&format!("twice/{name}.in"), "3\r\n");
        folder.write(&format!("twice/{name}.{ending}"), answer);
    }
    let expected = [("1", "passed"), ("2", "failed"), ("10", "passed")];
    assert_eq!(
        cases(&folder, &[]),
        expected.map(|(name, status)| (format!("twice.scene: twice/{name}.in"), status.into()))
    );
    folder
        .scene(&["check"])
        .exits(1)
        .says(&["twice.scene:3:1", "2.out:2:1", "- 7", "+ 6"]);
    folder.scene(&["check", "--filter", "10.in"]).exits(0);
}

#[test]
fn missing_extra_and_indented_lines_differ() {
    let answers = [
        ("3\n6\n9\n", "the output ends before this"),
        ("3\n", "nothing more"),
        ("", "nothing more"),
        (" 3\n6", "+ 3"),
    ];
    for (answer, phrase) in answers {
        doubler()
            .with("twice/1.in", "3")
            .with("twice/1.out", answer)
            .scene(&["check"])
            .exits(1)
            .says(&[phrase]);
    }
}

#[test]
fn a_failed_expectation_fails_a_sample_and_is_not_blessed() {
    let folder = Folder::new()
        .with("a.scene", "read $n; expect $n = 1")
        .with("a/1.in", "2")
        .with("a/1.out", "");
    folder
        .scene(&["check", "--bless"])
        .exits(1)
        .says(&["is 2, expected 1", "it reads input"]);
}

#[test]
fn what_is_missing_or_wrong_is_named() {
    doubler()
        .scene(&["check"])
        .is_refused(&["has no samples", "twice.scene:1:1"]);
    doubler()
        .with("twice/1.in", "3")
        .scene(&["check"])
        .is_refused(&["1.in has no answer", "1.ans"]);
    doubler()
        .with("twice/1.in", "x")
        .with("twice/1.out", "")
        .scene(&["check"])
        .is_refused(&["1.in:1:1"]);
    let stray = doubler()
        .with("twice/1.in", "3")
        .with("twice/1.out", "3\n6")
        .with("twice/2.out", "");
    stray
        .scene(&["check"])
        .exits(1)
        .says(&["2.out is not checked"]);
}

#[test]
fn samples_that_are_not_run_are_told_of() {
    let folder = doubler()
        .with("twice/1.in", "3")
        .with("twice/1.out", "3\n6")
        .with("twice/secret/1.in", "4");
    folder
        .scene(&["check"])
        .exits(1)
        .says(&["secret are not checked"]);
    folder
        .with("twice.scene", "expect 1 = 1")
        .scene(&["check"])
        .is_refused(&["has no `read`"]);
}

#[test]
fn a_sample_is_run_again_by_the_name_that_it_is_reported_by() {
    let folder = doubler()
        .with("twice/1.in", "3")
        .with("twice/1.out", "3\n6");
    let folder = folder.with("twice/11.in", "3").with("twice/11.out", "");
    folder
        .scene(&["check", "twice/1.in"])
        .exits(0)
        .shows(&["1 passed, 0 failed"]);
    folder
        .scene(&["check", "twice/11.in"])
        .exits(1)
        .shows(&["0 passed, 1 failed"]);
    folder
        .scene(&["check", "twice/1.in", "twice.scene"])
        .exits(1)
        .shows(&["1 passed, 1 failed"]);
}
