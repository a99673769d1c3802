//! The reports of `scene check`, with names that would break a careless one.

use serde_json::Value;

use crate::support::Folder;

/// As written in a scene, and as meant.
pub const AWKWARD: [&str; 2] = [
    r#"<a & \"b\"> 'c' 100%0A,]]>\n::error::d"#,
    "<a & \"b\"> 'c' 100%0A,]]>\n::error::d",
];

fn folder() -> Folder {
    let scene = format!(
        "grid 2x2\nscenario \"{}\" {{\n  expect count all = 5\n}}\nscenario \"\u{1B}[2J\u{FFFF}\" {{ wall 5,5 }}\n{}",
        AWKWARD[0],
        "scenario \"twin\" { expect no wall }\n".repeat(2),
    );
    Folder::new().with("a&b,c.scene", scene)
}

#[test]
fn junit_has_a_named_test_case_for_each_case() {
    let folder = folder();
    folder
        .scene(&["check", ".", "missing", "--junit", "reports/all.xml"])
        .exits(2);
    let text = std::fs::read_to_string(folder.path().join("reports/all.xml")).unwrap();
    let document = roxmltree::Document::parse(&text).unwrap();
    let counts =
        ["tests", "failures", "errors"].map(|key| document.root_element().attribute(key).unwrap());
    assert_eq!(counts, ["5", "1", "2"]);

    let cases: Vec<_> = document
        .descendants()
        .filter(|node| node.has_tag_name("testcase"))
        .collect();
    let names: Vec<_> = cases
        .iter()
        .map(|case| case.attribute("name").unwrap())
        .collect();
    assert_eq!(names[..4], [AWKWARD[1], "␛[2J\u{FFFD}", "twin", "twin (2)"]);
    assert_eq!(
        ["classname", "line"].map(|key| cases[0].attribute(key).unwrap()),
        ["a&b,c", "2"]
    );
    let outcomes: Vec<_> = cases
        .iter()
        .map(|case| {
            case.first_element_child()
                .map(|child| child.tag_name().name())
        })
        .collect();
    assert_eq!(
        outcomes,
        [Some("failure"), Some("error"), None, None, Some("error")]
    );
    let failure = cases[0].first_element_child().unwrap();
    assert_eq!(
        failure.attribute("message"),
        Some("`count all` is 4, expected 5")
    );
    assert!(failure.text().unwrap().contains("a&b,c.scene:3:10"));
}

#[test]
fn json_gives_each_case_after_its_diagnostics() {
    let ran = folder().scene(&["check", "--format", "json"]);
    assert_eq!(ran.exits(2).stderr, "");
    let records: Vec<Value> = ran
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let types: Vec<_> = records
        .iter()
        .map(|record| record["type"].as_str().unwrap())
        .collect();
    assert_eq!(
        types,
        [
            "diagnostic",
            "case",
            "diagnostic",
            "case",
            "case",
            "case",
            "summary"
        ]
    );
    assert_eq!(
        [&records[0]["scenario"], &records[1]["name"]],
        [AWKWARD[1]; 2]
    );
    assert_eq!([&records[0]["line"], &records[1]["line"]], [3, 2]);
    assert_eq!(
        ["cases", "passed", "failed", "errors"].map(|key| &records[6][key]),
        [4, 2, 1, 1]
    );
}

#[test]
fn github_gets_one_escaped_annotation_at_each_failing_line() {
    let ran = folder().scene(&["check", "--format", "github"]);
    let lines: Vec<_> = ran.exits(2).stdout.lines().collect();
    assert_eq!((lines.len(), ran.stderr.as_str()), (3, ""));
    let (properties, message) = lines[0]
        .strip_prefix("::error ")
        .unwrap()
        .split_once("::")
        .unwrap();
    let title = "<a & \"b\"> 'c' 100%250A%2C]]>%0A%3A%3Aerror%3A%3Ad";
    assert_eq!(
        properties,
        format!("file=a&b%2Cc.scene,line=3,endLine=3,col=10,endColumn=18,title={title}")
    );
    assert!(
        message.starts_with("failed: `count all` is 4") && message.contains("100%250A"),
        "{message}"
    );
}

#[test]
fn text_shows_no_control_character_and_no_false_line() {
    let ran = folder().scene(&["check"]);
    let all = format!("{}{}", ran.exits(2).stdout, ran.stderr);
    assert!(
        !all.contains('\u{1B}') && !all.contains("\n::error"),
        "{all}"
    );
}

#[test]
fn an_annotation_in_a_shared_file_has_a_plain_path_and_names_its_scene() {
    let folder = Folder::new()
        .with("levels/a.scene", "grid 1x1; use \"../rules/r.scene\"")
        .with("rules/r.scene", "expect no all");
    let ran = folder.scene(&["check", "levels", "--format", "github"]);
    ran.exits(1).shows(&[
        "::error file=rules/r.scene,line=1,",
        "while checking levels/a.scene",
    ]);
    assert!(!ran.stdout.contains("../"), "{}", ran.stdout);
}

#[test]
fn junit_gives_each_file_a_class_and_each_case_a_name_of_its_own() {
    let scenarios = ["a", "a", "a (2)"]
        .map(|name| format!("scenario \"{name}\" {{ expect no wall }}\n"))
        .concat();
    let folder = Folder::new().with("levels/v1.2.scene", format!("grid 1x1\n{scenarios}"));
    folder.scene(&["check", "--junit", "report.xml"]).exits(0);
    let report = std::fs::read_to_string(folder.path().join("report.xml")).unwrap();
    for name in ["a", "a (3)", "a (2)"] {
        assert_eq!(
            report
                .matches(&format!("name=\"{name}\" classname=\"levels.v1_2\""))
                .count(),
            1,
            "{report}"
        );
    }
}

#[test]
fn json_cannot_steer_a_terminal() {
    let folder = Folder::new().with(
        "a.scene",
        "grid 1x1; scenario \"é\u{9B}\u{202E}\" { expect no all }",
    );
    for command in ["run", "check"] {
        let ran = folder.scene(&[command, "a.scene", "--format", "json"]);
        assert!(
            !ran.exits(1)
                .shows(&["é\\u009b\\u202e"])
                .stdout
                .contains(['\u{9B}', '\u{202E}'])
        );
    }
}
