//! A check that passes has really checked: skipped cases, and warnings that fail.

use serde_json::Value;

use crate::support::Folder;

const IDLE: &str = r#"kind Guard
grid 3x3
scenario "real" { expect count all = 9 }
scenario "idle" { for $r,$c in Guard { expect no all } }
"#;

/// Warns that some cells cannot be covered, which leaves nothing out of the user's files.
const WARNS: &str = "kind Lamp reaches diamond 1; grid 1x5
cover all with Lamp on 0,1 where possible
expect count Lamp = 1
";

/// The name and the status of each case.
fn statuses(folder: &Folder, flags: &[&str]) -> Vec<String> {
    let ran = folder.scene(&[&["check", "--format", "json"], flags].concat());
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    ran.stdout
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
        .filter(|record| record["type"] == "case")
        .map(|case| format!("{} {}", text(&case["name"]), text(&case["status"])))
        .collect()
}

#[test]
fn a_case_without_an_expectation_is_skipped_in_every_format() {
    let folder = Folder::new().with("a.scene", IDLE);
    let summary = "1 passed, 0 failed, 1 skipped;";
    folder
        .scene(&["check", "--fail-fast", "--junit", "report.xml"])
        .exits(0)
        .shows(&["skipped a.scene:4  idle: no expectation ran", summary]);
    folder
        .scene(&["check", "--format", "github"])
        .exits(0)
        .shows(&["::notice file=a.scene,line=4,title=idle::skipped", summary]);
    assert_eq!(statuses(&folder, &[]), ["real passed", "idle skipped"]);

    let xml = std::fs::read_to_string(folder.path().join("report.xml")).unwrap();
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let skipped: Vec<_> = xml
        .descendants()
        .filter(|node| node.has_tag_name("skipped"))
        .map(|node| node.parent().unwrap().attribute("name").unwrap())
        .collect();
    assert_eq!(skipped, ["idle"]);
    assert_eq!(xml.root_element().attribute("skipped"), Some("1"));
}

#[test]
fn a_run_whose_cases_are_all_skipped_is_an_error() {
    Folder::new()
        .with("a.scene", IDLE)
        .scene(&["check", "--filter", "idle"])
        .is_refused(&["nothing was checked"]);
}

#[test]
fn other_warnings_fail_only_when_denied() {
    let folder = Folder::new()
        .with("a.scene", WARNS)
        .with("b.scene", "expect 1 = 1");
    folder.scene(&["check"]).exits(0).says(&["warning:"]);
    folder
        .scene(&["check", "--deny-warnings"])
        .exits(1)
        .says(&["failed:", "--deny-warnings"])
        .shows(&["1 passed, 1 failed"]);
}
