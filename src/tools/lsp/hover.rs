//! What the name under the cursor stands for: its declaration, and where that is.

use gen_lsp_types as lsp;

use super::workspace::{Document, OWN, Workspace};
use super::{declaration, positions, reach};
use crate::lang::diagnostic::{Span, lines};
use crate::lang::lower::index::{Index, Sort, Target};
use crate::lang::syntax::format;

const MAX_LINES: usize = 40;
const MAX_COLUMNS: usize = 200;

/// A cursor just past a name is still on it.
fn mention_at(index: &Index, cursor: usize) -> Option<&(Span, Target)> {
    let around = index
        .mentions
        .iter()
        .filter(|(span, _)| (span.start as usize..=span.end as usize).contains(&cursor));
    around.max_by_key(|(span, _)| span.start)
}

/// A pack is no file, so its names lead to the statement that brings it in.
pub fn definition(
    workspace: &Workspace,
    document: &Document,
    cursor: usize,
) -> Option<lsp::Location> {
    let (scene, index) = workspace.lower(document);
    match &mention_at(&index, cursor)?.1 {
        Target::Declared(_, span) => {
            workspace
                .locate(document, &scene.sources, *span)
                .or_else(|| {
                    let (_, entrance) = index.entered.iter().find(|(id, _)| *id == span.source)?;
                    workspace.locate(document, &scene.sources, *entrance)
                })
        }
        Target::File(path) => Some(lsp::Location {
            uri: workspace.uri_of(path)?,
            range: lsp::Range::default(),
        }),
        Target::Pack(_) => None,
    }
}

pub fn hover(workspace: &Workspace, document: &Document, cursor: usize) -> Option<lsp::Hover> {
    let (scene, index) = workspace.lower(document);
    let (span, target) = mention_at(&index, cursor)?;
    let value = match *target {
        Target::Declared(sort, name) => {
            let source = scene.sources.get(name.source);
            let extent = declaration::extent(&source.text, name, sort)?;
            let written = &source.text[extent.clone()];
            let formatted = format(written, OWN);
            let mut shown = declaration::comment_above(source, name);
            shown.push(formatted.as_deref().unwrap_or(written));
            let mut parts = vec![fenced("scene", &shown.join("\n"))];
            if name.source != OWN {
                parts.push(format!("From `{}`.", source.name));
            }
            if sort == Sort::Kind {
                let drawing = reach::draw(
                    source,
                    extent,
                    scene.sources.text(name),
                    &workspace.files_for(document),
                );
                parts.extend(drawing.map(|drawing| {
                    format!("{}\n\n{}", drawing.caption, fenced("text", &drawing.rows))
                }));
            }
            parts.join("\n\n")
        }
        Target::Pack(pack) => fenced("scene", pack.text),
        Target::File(_) => return None,
    };
    Some(lsp::Hover {
        contents: lsp::Contents::MarkupContent(lsp::MarkupContent {
            kind: lsp::MarkupKind::Markdown,
            value,
        }),
        range: Some(positions::range(&document.source, span.range())),
    })
}

fn fenced(language: &str, text: &str) -> String {
    let mut out = format!("```{language}\n");
    for (_, line) in lines(text).take(MAX_LINES) {
        out.extend(line.chars().take(MAX_COLUMNS));
        out.push_str(if line.chars().nth(MAX_COLUMNS).is_some() {
            "…\n"
        } else {
            "\n"
        });
    }
    out + if lines(text).nth(MAX_LINES).is_some() {
        "…\n```"
    } else {
        "```"
    }
}
