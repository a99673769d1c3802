//! What the word under the cursor stands for, and where a name is declared.

use gen_lsp_types as lsp;

use super::workspace::{Document, OWN, Workspace};
use super::{declaration, keywords, positions, reach};
use crate::lang::diagnostic::{Sources, Span, lines};
use crate::lang::load::Files;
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
    let mut range = None;
    let mut parts = Vec::new();
    if let Some((keyword, description)) = keywords::at_cursor(&document.source.text, cursor) {
        range = Some(keyword);
        parts.push(description.markdown);
    }
    // A keyword such as `lawn` also mentions a pack.
    if let Some((span, target)) = mention_at(&index, cursor) {
        range = Some(span.range());
        match *target {
            Target::Declared(sort, name) => {
                parts = declared(&scene.sources, name, sort, &workspace.files_for(document))?;
            }
            Target::Pack(pack) => parts.push(fenced("scene", pack.text)),
            Target::File(_) => return None,
        }
    }
    Some(lsp::Hover {
        range: Some(positions::range(&document.source, range?)),
        contents: lsp::Contents::MarkupContent(lsp::MarkupContent {
            kind: lsp::MarkupKind::Markdown,
            value: parts.join("\n\n"),
        }),
    })
}

/// The paragraphs about a declared name: its declaration, its file, and the reach of a kind.
fn declared(sources: &Sources, name: Span, sort: Sort, files: &dyn Files) -> Option<Vec<String>> {
    let source = sources.get(name.source);
    let extent = declaration::extent(&source.text, name, sort)?;
    let written = &source.text[extent.clone()];
    let formatted = format(written, OWN);
    let mut shown = declaration::comment_above(source, name);
    shown.push(formatted.as_deref().unwrap_or(written));
    let mut parts = vec![fenced("scene", &shown.join("\n"))];
    if name.source != OWN {
        parts.push(format!("From `{}`.", source.name));
    }
    if sort == Sort::Kind
        && let Some(drawing) = reach::draw(source, extent, sources.text(name), files)
    {
        parts.push(drawing.caption);
        parts.push(fenced("text", &drawing.rows));
    }
    Some(parts)
}

/// A block of code, cut to a size that an editor can show.
fn fenced(language: &str, text: &str) -> String {
    let mut out = format!("```{language}\n");
    for (_, line) in lines(text).take(MAX_LINES) {
        out.extend(line.chars().take(MAX_COLUMNS));
        if line.chars().nth(MAX_COLUMNS).is_some() {
            out.push('…');
        }
        out.push('\n');
    }
    if lines(text).nth(MAX_LINES).is_some() {
        out.push_str("…\n");
    }
    out + "```"
}
