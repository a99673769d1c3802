//! The Markdown that GitHub shows on a job's page. A user's text appears only escaped, inside HTML
//! blocks, where Markdown has no effect.

use quick_xml::escape::escape;

use super::{Summary, counts, rendered, word};
use crate::lang::diagnostic::{plural, printable};
use crate::tools::check::{Case, Checked};

/// GitHub drops a summary of more than 1 MiB, and escaping can make a text six times as long.
const MAX_CASES: usize = 30;
const MAX_BYTES_OF_A_CASE: usize = 5000;
const MAX_BYTES_OF_A_TITLE: usize = 300;

fn as_html(text: &str, max_bytes: usize) -> String {
    let text = printable(text);
    let kept = &text[..text.floor_char_boundary(max_bytes)];
    let mark = if kept.len() < text.len() { "…" } else { "" };
    format!("{}{mark}", escape(kept))
}

fn details(file: &str, case: &Case) -> String {
    let title = format!("{} {file}: {}", word(case.status()), case.name);
    let title = as_html(&title.replace('\n', " "), MAX_BYTES_OF_A_TITLE);
    let findings = case.findings.iter().map(|finding| rendered(finding, false));
    let text = as_html(findings.collect::<String>().trim_end(), MAX_BYTES_OF_A_CASE);
    format!("<details><summary>{title}</summary>\n\n<pre>{text}</pre>\n\n</details>\n\n")
}

pub fn job_summary(files: &[Checked], summary: &Summary) -> String {
    let mut text = format!(
        "### scene check: {}\n\n{}\n\n",
        word(summary.status),
        counts(summary)
    );
    let mut failing = files
        .iter()
        .flat_map(|checked| checked.cases.iter().map(|case| (&checked.file, case)))
        .filter(|(_, case)| case.status().is_failing());
    for (file, case) in failing.by_ref().take(MAX_CASES) {
        text += &details(file, case);
    }
    match failing.count() as u64 {
        0 => text,
        rest => format!("{text}The log has {}.\n", plural(rest, "more case")),
    }
}
