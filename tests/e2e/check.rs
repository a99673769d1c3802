//! `scene check`: finding scenes, choosing cases, and exit codes.

use crate::support::{Folder, ROOT, Ran};

const PASSES: &str = "grid 2x2\nexpect count all = 4\n";
const FAILS: &str = "grid 2x2\nexpect count all = 5\n";
const THREE: &str = r#"grid 2x2
let $n = 2
scenario "first" {
  expect no wall
}
scenario "Second of $n" { expect no open }
scenario "third" { wall 9,9 }
"#;

/// The `file: name` and status of each case.
pub fn cases(folder: &Folder, args: &[&str]) -> Vec<(String, String)> {
    let ran = folder.scene(&[&["check", "--format", "json"], args].concat());
    let records = ran
        .stdout
        .lines()
        .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let case = |record: serde_json::Value| {
        let [file, name, status] =
            ["file", "name", "status"].map(|key| record[key].as_str().unwrap().replace('\\', "/"));
        (format!("{file}: {name}"), status)
    };
    records
        .filter(|record| record["type"] == "case")
        .map(case)
        .collect()
}

fn names(folder: &Folder, args: &[&str]) -> Vec<String> {
    cases(folder, args)
        .into_iter()
        .map(|(name, _)| name)
        .collect()
}

fn check(scene: &str, args: &[&str]) -> Ran {
    Folder::new()
        .with("a.scene", scene)
        .scene(&[&["check"], args].concat())
}

#[test]
fn the_shipped_scenes_pass() {
    Folder::new()
        .scene(&["check", &format!("{ROOT}/scenarios")])
        .exits(0)
        .shows(&[" 0 failed"]);
}

#[test]
fn the_report_has_a_line_a_file_and_no_answers() {
    let ran = check("grid 2x2\nprint \"an answer\"\nexpect no wall", &[]);
    let report = "ok      a.scene  (1 case)\n\nok      1 passed, 0 failed; 1 expectation in 1 file; [..] s\n";
    snapbox::assert_data_eq!(&ran.exits(0).stdout, report);
    assert_eq!(ran.stderr, "");
}

#[test]
fn diagnostics_are_those_of_run() {
    let folder = Folder::new().with("a.scene", THREE);
    let ran = folder.scene(&["check"]);
    ran.exits(2).shows(&[
        "FAILED  a.scene:6  Second of 2",
        "ERROR   a.scene:7  third",
        "1 passed, 1 failed, 1 error;",
    ]);
    assert_eq!(ran.stderr, folder.scene(&["run", "a.scene"]).stderr);
}

#[test]
fn a_broken_file_stops_no_other() {
    let folder = Folder::new()
        .with("a.scene", "grid 2x")
        .with("b.scene", [0, 159, 146, 150])
        .with("c.scene", FAILS);
    let statuses: Vec<_> = cases(&folder, &[])
        .into_iter()
        .map(|(_, status)| status)
        .collect();
    assert_eq!(statuses, ["error", "error", "failed"]);
    folder
        .scene(&["check"])
        .is_refused(&["a.scene:1:", "b.scene is not UTF-8 text", "c.scene:2:"]);
    folder.scene(&["check", "c.scene"]).exits(1);
}

#[test]
fn files_are_reported_once_and_in_order_whatever_ends_first() {
    let folder = Folder::new().with(
        "00.scene",
        format!("repeat 300000 {{ let $n = 1 }}\n{PASSES}"),
    );
    (1..30).for_each(|number| drop(folder.write(&format!("{number:02}.scene"), PASSES)));
    let expected: Vec<_> = (0..30)
        .map(|number| format!("{number:02}.scene: top level"))
        .collect();
    assert_eq!(
        names(&folder, &["--jobs", "4", "07.scene", ".", "./03.scene"]),
        expected
    );
}

#[test]
fn ignored_and_hidden_files_are_checked_only_by_name() {
    let folder = Folder::new()
        .with(".gitignore", "build/\n")
        .with("deep/.ignore", "part.scene\n");
    for name in [
        "build/a.scene",
        ".hidden/a.scene",
        "deep/part.scene",
        "deep/notes.txt",
        "deep/er/a.scene",
    ] {
        folder.write(name, PASSES);
    }
    assert_eq!(names(&folder, &[]), ["deep/er/a.scene: top level"]);
    assert_eq!(
        names(&folder, &["build", "deep/notes.txt"]),
        ["build/a.scene: top level", "deep/notes.txt: top level"]
    );
}

#[test]
fn a_typo_never_passes() {
    Folder::new()
        .scene(&["check"])
        .is_refused(&["no `.scene` file"]);
    check(PASSES, &["a.scene", "levles"])
        .is_refused(&["levles", "no such file"])
        .shows(&["1 passed"]);
    check(PASSES, &["a"]).is_refused(&["did you mean a.scene?"]);
    check(PASSES, &["--filter", "zebra"]).is_refused(&["no case matches `zebra`"]);
    check("grid 2x2; count all", &[]).is_refused(&["no expectation was run"]);
    check(THREE, &["a.scene:2"]).is_refused(&["no scenario at line 2", "3, 6 and 7"]);
    check(PASSES, &["--shard", "2/2"]).is_refused(&["this shard has no expectation"]);
    check(PASSES, &["--junit", "a.scene"]).is_refused(&["would overwrite"]);
    for shard in ["0/2", "3/2", "1/0", "2"] {
        check(PASSES, &["--shard", shard]).is_refused(&["K/N"]);
    }
}

#[test]
fn a_filter_or_a_line_chooses_scenarios() {
    let folder = Folder::new()
        .with("a.scene", THREE)
        .with("other.scene", PASSES);
    assert_eq!(
        names(&folder, &["--filter", "second of 2"]),
        ["a.scene: Second of 2"]
    );
    assert_eq!(
        names(&folder, &["--filter", "other"]),
        ["other.scene: top level"]
    );
    assert_eq!(
        names(&folder, &["a.scene:4:3", "./a.scene:7"]),
        ["a.scene: first", "a.scene: third"]
    );
    assert_eq!(names(&folder, &["a.scene:4", "."]).len(), 4);
    folder.scene(&["check", "a.scene:5"]).exits(0);
}

#[test]
fn a_top_level_that_was_not_chosen_counts_only_if_it_is_in_the_way() {
    let hopeless = "grid 1x5; kind Lamp reaches self; cover all with Lamp on 0,0";
    check(
        &format!("{hopeless}\nscenario \"s\" {{ expect no wall }}"),
        &["a.scene:2"],
    )
    .exits(1)
    .says(&["no layout"]);
    check(
        &format!("{FAILS}scenario \"s\" {{ expect no wall }}"),
        &["a.scene:3"],
    )
    .exits(0);
    check(
        "grid 2x2\nwall 5,5\nscenario \"s\" { expect no wall }",
        &["a.scene:3"],
    )
    .is_refused(&["off the board"]);
}

#[test]
fn shards_hold_every_case_once_wherever_the_files_lie() {
    let make = || {
        Folder::new()
            .with("a.scene", THREE)
            .with("b.scene", FAILS)
            .with("c.scene", format!("{THREE}{PASSES}"))
    };
    let folder = make();
    let shards = ["1/3", "2/3", "3/3"].map(|shard| names(&folder, &["--shard", shard]));
    assert!(
        shards.iter().all(|shard| (2..=3).contains(&shard.len())),
        "{shards:?}"
    );
    assert_eq!(shards[1], names(&make(), &["--shard", "2/3", "-j", "1"]));
    let (mut together, mut all) = (shards.concat(), names(&folder, &[]));
    together.sort();
    all.sort();
    assert_eq!(together, all);
}

#[test]
fn fail_fast_ends_at_the_first_failure_in_order() {
    let folder = Folder::new()
        .with("a.scene", PASSES)
        .with("b.scene", THREE)
        .with("c.scene", FAILS);
    assert_eq!(
        names(&folder, &["--fail-fast"]),
        [
            "a.scene: top level",
            "b.scene: first",
            "b.scene: Second of 2"
        ]
    );
    folder
        .scene(&["check", "--fail-fast", "--bless"])
        .exits(1)
        .shows(&["1 file not checked"]);
    assert_eq!(
        std::fs::read_to_string(folder.path().join("c.scene")).unwrap(),
        FAILS
    );
}

#[test]
fn cases_past_the_limit_on_diagnostics_still_fail() {
    let many = "scenario \"s\" { expect 1 = 2 }\n".repeat(1001);
    check(&format!("{many}scenario \"last\" {{ print 1 / 0 }}"), &[])
        .is_refused(&["a.scene:1001:", "division by zero"])
        .shows(&["1,001 failed, 1 error"]);
}

#[test]
fn scenarios_that_an_error_cuts_off_are_told_of() {
    let scene =
        "scenario \"a\" { expect 1 = 1 }\nprint 1 / 0\nscenario \"b\" {}\nscenario \"c\" {}";
    Folder::new()
        .with("a.scene", scene)
        .scene(&["check"])
        .is_refused(&["2 scenarios unchecked", "a.scene:3:1"]);
}
