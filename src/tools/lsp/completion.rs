//! Offers the words that the grammar allows at the cursor, and the names that are visible there.

use gen_lsp_types::{self as lsp, CompletionItemKind as Icon};
use rustc_hash::FxHashSet;
use unicode_normalization::char::is_combining_mark;

use super::positions;
use super::workspace::{Document, Workspace, lower_text};
use crate::formats;
use crate::lang::lower::index::Sort;
use crate::lang::syntax::completions;
use crate::lang::syntax::words::{STATEMENTS, TRAITS};

/// Where the name or variable that is being typed at the end of `text` starts.
fn word_start(text: &str) -> usize {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || is_combining_mark(c);
    let before_word = text.trim_end_matches(is_in_word);
    if let Some(before) = before_word
        .strip_suffix('$')
        .or(before_word.strip_suffix("${"))
    {
        return before.len();
    }
    // A name may hold `-`, but a variable ends at one.
    let before_name = text.trim_end_matches(|c| is_in_word(c) || c == '-');
    let start = if before_name.ends_with('$') {
        before_word.len()
    } else {
        before_name.len()
    };
    text[start..]
        .find(char::is_alphabetic)
        .map_or(text.len(), |letter| start + letter)
}

pub fn complete(
    workspace: &Workspace,
    document: &Document,
    cursor: usize,
) -> Vec<lsp::CompletionItem> {
    let text = &document.source.text[..cursor];
    let (before, typed) = text.split_at(word_start(text));
    let (next, wants_variable) = (completions(before), typed.starts_with('$'));
    if next.is_quoted && !wants_variable {
        return Vec::new();
    }
    let (scene, index) = lower_text(
        before,
        document.path.as_deref(),
        &workspace.files_for(document),
    );

    let names = index.visible.iter().filter_map(|&(sort, span)| {
        let (is_wanted, icon, detail) = match sort {
            Sort::Kind => (next.kinds, Icon::Class, "kind"),
            Sort::Zone => (next.zones, Icon::Constant, "zone"),
            Sort::Variable => (next.variables, Icon::Variable, "variable"),
        };
        is_wanted.then(|| (scene.sources.text(span), icon, detail))
    });
    let packs = formats::all_packs()
        .into_iter()
        .filter(|_| next.packs)
        .map(|pack| (pack.name, Icon::Module, "pack"));
    let filled_in = ["$kind", "$count", "$level"]
        .into_iter()
        .filter(|_| next.is_wording);
    let names = filled_in
        .map(|name| (name, Icon::Variable, "filled in for each answer"))
        .chain(names);
    let starters = if index.ends_within_kind {
        TRAITS
    } else {
        STATEMENTS
    };
    let starters = starters.iter().copied().filter(|_| next.starts_statement);
    let keywords = starters
        .chain(next.keywords.iter().map(String::as_str))
        .map(|word| (word, Icon::Keyword, "keyword"));

    let range = positions::range(&document.source, before.len()..cursor);
    let mut seen = FxHashSet::default();
    let offers = names.chain(packs).chain(keywords);
    let offers = offers
        .filter(|(word, ..)| (!wants_variable || word.starts_with('$')) && seen.insert(*word));
    let item = |(word, icon, detail): (&str, Icon, &str)| {
        // The editor has most likely typed the closing brace already.
        let new_text = if typed.starts_with("${") {
            word.replacen('$', "${", 1)
        } else {
            word.to_owned()
        };
        lsp::CompletionItem {
            label: word.into(),
            kind: Some(icon),
            detail: Some(detail.into()),
            filter_text: Some(new_text.clone()),
            text_edit: Some(lsp::CompletionItemTextEdit::TextEdit(lsp::TextEdit {
                range,
                new_text,
            })),
            ..Default::default()
        }
    };
    offers.map(item).collect()
}
