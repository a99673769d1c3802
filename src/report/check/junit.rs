//! JUnit XML: a suite for each file, and a test case for each case.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::rendered;
use crate::check::{Case, Checked, Status, Totals};
use crate::diagnostic::Severity;
use crate::report::xml::Xml;

fn seconds(time: Duration) -> String {
    format!("{:.6}", time.as_secs_f64())
}

fn group(xml: &mut Xml, tag: &str, name: &str, files: &[Checked], time: Duration, children: impl FnOnce(&mut Xml)) {
    let mut totals = Totals::default();
    files.iter().for_each(|checked| totals.add(checked));
    let Totals { cases, failed, errors, .. } = totals;
    let time = seconds(time);
    xml.parent(
        tag,
        &[("name", &name), ("tests", &cases), ("failures", &failed), ("errors", &errors), ("time", &time)],
        children,
    );
}

pub fn junit(files: &[Checked], time: Duration) -> Vec<u8> {
    let mut xml = Xml::new();
    group(&mut xml, "testsuites", "scene check", files, time, |xml| {
        files.iter().for_each(|checked| suite(xml, checked))
    });
    xml.finish()
}

fn suite(xml: &mut Xml, checked: &Checked) {
    let time = checked.cases.iter().map(|case| case.time).sum();
    group(xml, "testsuite", &checked.file, std::slice::from_ref(checked), time, |xml| {
        let mut seen: FxHashMap<&str, usize> = FxHashMap::default();
        for case in &checked.cases {
            // GitLab shows only the first of several cases with one name.
            let name = match *seen.entry(&case.name).and_modify(|count| *count += 1).or_insert(1) {
                1 => case.name.clone(),
                count => format!("{} ({count})", case.name),
            };
            test_case(xml, &checked.file, &name, case);
        }
    });
}

fn test_case(xml: &mut Xml, file: &str, name: &str, case: &Case) {
    let time = seconds(case.time);
    let mut attributes: Vec<(&str, &dyn ToString)> =
        vec![("name", &name), ("classname", &file), ("file", &file), ("time", &time)];
    attributes.extend(case.line.as_ref().map(|line| ("line", line as _)));
    let details: String = case.findings.iter().map(|finding| rendered(finding, false)).collect();
    let (tag, severity) = match case.status {
        Status::Passed if details.is_empty() => return xml.leaf("testcase", &attributes, ""),
        Status::Passed => return xml.parent("testcase", &attributes, |xml| xml.leaf("system-err", &[], &details)),
        Status::Failed => ("failure", Severity::Failure),
        Status::Error => ("error", Severity::Error),
    };
    let first = case.findings.iter().find(|finding| finding.diagnostic.severity == severity);
    let message = first.map_or("an expectation failed", |finding| &finding.diagnostic.message);
    xml.parent("testcase", &attributes, |xml| xml.leaf(tag, &[("message", &message), ("type", &tag)], &details));
}
