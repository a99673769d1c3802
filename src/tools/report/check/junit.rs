//! JUnit XML: a suite for each file, and a test case for each case.

use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{NO_EXPECTATION, rendered};
use crate::lang::diagnostic::Severity;
use crate::tools::check::{Case, Checked, Status, Totals};
use crate::tools::report::xml::Xml;

fn seconds(time: Duration) -> String {
    format!("{:.6}", time.as_secs_f64())
}

fn group(
    xml: &mut Xml,
    tag: &str,
    name: &str,
    files: &[Checked],
    time: Duration,
    children: impl FnOnce(&mut Xml),
) {
    let mut totals = Totals::default();
    for checked in files {
        totals.add(checked);
    }
    let time = seconds(time);
    xml.parent(
        tag,
        &[
            ("name", &name),
            ("tests", &totals.cases),
            ("failures", &totals.failed),
            ("errors", &totals.errors),
            ("skipped", &totals.skipped),
            ("time", &time),
        ],
        children,
    );
}

pub fn junit(files: &[Checked], time: Duration) -> Vec<u8> {
    let mut xml = Xml::new();
    group(&mut xml, "testsuites", "scene check", files, time, |xml| {
        for checked in files {
            suite(xml, checked);
        }
    });
    xml.finish()
}

fn suite(xml: &mut Xml, checked: &Checked) {
    let time = checked.cases.iter().map(|case| case.time).sum();
    group(
        xml,
        "testsuite",
        &checked.file,
        std::slice::from_ref(checked),
        time,
        |xml| {
            let mut seen: FxHashMap<&str, usize> = FxHashMap::default();
            let given: FxHashSet<&str> = checked.cases.iter().map(|case| &*case.name).collect();
            for case in &checked.cases {
                // GitLab shows only the first of several cases with one name.
                let count = seen.entry(&case.name).or_default();
                let name = loop {
                    *count += 1;
                    let numbered = format!("{} ({count})", case.name);
                    if *count == 1 {
                        break case.name.clone();
                    } else if !given.contains(&*numbered) {
                        break numbered;
                    }
                };
                test_case(xml, &checked.file, &name, case);
            }
        },
    );
}

/// Jenkins splits a class name at its last dot into a package and a class, so `levels/vault.scene`
/// becomes `levels.vault`.
fn class_name(file: &str) -> String {
    let parts = file
        .strip_suffix(".scene")
        .unwrap_or(file)
        .split(std::path::is_separator);
    parts
        .filter(|part| !part.is_empty())
        .map(|part| part.replace('.', "_"))
        .collect::<Vec<_>>()
        .join(".")
}

fn test_case(xml: &mut Xml, file: &str, name: &str, case: &Case) {
    let time = seconds(case.time);
    let class = class_name(file);
    let mut attributes: Vec<(&str, &dyn ToString)> = vec![
        ("name", &name),
        ("classname", &class),
        ("file", &file),
        ("time", &time),
    ];
    attributes.extend(case.line.as_ref().map(|line| ("line", line as _)));
    let details: String = case
        .findings
        .iter()
        .map(|finding| rendered(finding, false))
        .collect();
    let (tag, severity) = match case.status() {
        Status::Passed if details.is_empty() => return xml.leaf("testcase", &attributes, ""),
        status @ (Status::Skipped | Status::Passed) => {
            return xml.parent("testcase", &attributes, |xml| {
                if status == Status::Skipped {
                    xml.leaf("skipped", &[("message", &NO_EXPECTATION)], "");
                }
                if !details.is_empty() {
                    xml.leaf("system-err", &[], &details);
                }
            });
        }
        Status::Failed => ("failure", Severity::Failure),
        Status::Error => ("error", Severity::Error),
    };
    let first = case
        .findings
        .iter()
        .find(|finding| finding.diagnostic.severity == severity);
    let message = first.map_or("an expectation failed", |finding| {
        &finding.diagnostic.message
    });
    xml.parent("testcase", &attributes, |xml| {
        xml.leaf(tag, &[("message", &message), ("type", &tag)], &details)
    });
}
