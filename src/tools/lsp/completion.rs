//! Offers the words that the grammar allows at the cursor, and the names that are visible there.

use gen_lsp_types::{self as lsp, CompletionItemKind as Icon};
use rustc_hash::FxHashSet;
use unicode_normalization::char::is_combining_mark;

use super::keywords::{Usage, last_keywords};
use super::workspace::{Document, Workspace, lower_text};
use super::{declaration, positions};
use crate::formats;
use crate::lang::diagnostic::{Source, Span};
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

/// A word that may be typed.
struct Offer<'a> {
    word: &'a str,
    icon: Icon,
    detail: String,
    documentation: Option<lsp::Documentation>,
}

impl<'a> Offer<'a> {
    fn new(word: &'a str, icon: Icon, detail: &str) -> Self {
        Self {
            word,
            icon,
            detail: detail.into(),
            documentation: None,
        }
    }

    /// `before` are the keywords that the statement holds so far.
    fn of_keyword(keyword: &'a str, before: &[String]) -> Self {
        let mut offer = Self::new(keyword, Icon::Keyword, "keyword");
        let usage = Usage {
            before,
            keyword,
            after: None,
        };
        if let Some(description) = usage.describe() {
            offer.detail = description.form.into();
            offer.documentation = Some(lsp::Documentation::MarkupContent(lsp::MarkupContent {
                kind: lsp::MarkupKind::Markdown,
                value: description.markdown,
            }));
        }
        offer
    }

    fn of_declared(source: &'a Source, name: Span, sort: Sort, icon: Icon) -> Self {
        let mut offer = Self::new(&source.text[name.range()], icon, sort.word());
        if let Some(signature) = declaration::signature(source, name) {
            offer.detail.extend([" ", signature]);
        }
        let comment = declaration::comment_above(source, name);
        if !comment.is_empty() {
            let lines: Vec<&str> = comment
                .iter()
                .map(|line| line.trim_start_matches('#').trim_start())
                .collect();
            offer.documentation = Some(lsp::Documentation::String(lines.join("\n")));
        }
        offer
    }

    /// `typed` is the start of the word, which lies in `range`.
    fn into_item(self, typed: &str, range: lsp::Range) -> lsp::CompletionItem {
        // The editor has most likely typed the closing brace already.
        let new_text = if typed.starts_with("${") {
            self.word.replacen('$', "${", 1)
        } else {
            self.word.to_owned()
        };
        lsp::CompletionItem {
            label: self.word.into(),
            kind: Some(self.icon),
            detail: Some(self.detail),
            documentation: self.documentation,
            filter_text: Some(new_text.clone()),
            text_edit: Some(lsp::CompletionItemTextEdit::TextEdit(lsp::TextEdit {
                range,
                new_text,
            })),
            ..Default::default()
        }
    }
}

pub fn complete(
    workspace: &Workspace,
    document: &Document,
    cursor: usize,
) -> Vec<lsp::CompletionItem> {
    let text = &document.source.text[..cursor];
    let (before, typed) = text.split_at(word_start(text));
    let next = completions(before);
    let wants_variable = typed.starts_with('$');
    if next.is_quoted && !wants_variable {
        return Vec::new();
    }
    let (scene, index) = lower_text(
        before,
        document.path.as_deref(),
        &workspace.files_for(document),
    );

    let mut offers = Vec::new();
    if next.is_wording {
        for word in ["$kind", "$count", "$level"] {
            offers.push(Offer::new(
                word,
                Icon::Variable,
                "filled in for each answer",
            ));
        }
    }
    if next.zones {
        for word in &next.parameters {
            offers.push(Offer::new(word, Icon::Variable, "parameter"));
        }
    }
    let starts_statement = next.starts_statement && !index.ends_within_kind;
    for &(sort, name) in &index.visible {
        let (is_wanted, icon) = match sort {
            Sort::Kind => (next.kinds, Icon::Class),
            Sort::Zone => (next.zones, Icon::Constant),
            Sort::Shape => (next.shapes, Icon::Struct),
            Sort::Field => (next.fields, Icon::Field),
            Sort::Way => (next.ways, Icon::Interface),
            Sort::Rule => (starts_statement, Icon::Function),
            Sort::Parameter => (next.zones, Icon::Variable),
            Sort::Variable => (next.variables, Icon::Variable),
        };
        if is_wanted {
            offers.push(Offer::of_declared(
                scene.sources.get(name.source),
                name,
                sort,
                icon,
            ));
        }
    }
    if next.packs {
        for pack in formats::all_packs() {
            offers.push(Offer::new(pack.name, Icon::Module, "pack"));
        }
    }
    if next.starts_statement {
        let starters = if index.ends_within_kind {
            TRAITS
        } else {
            STATEMENTS
        };
        offers.extend(starters.iter().map(|word| Offer::of_keyword(word, &[])));
    }
    let written = last_keywords(before);
    offers.extend(
        next.keywords
            .iter()
            .map(|word| Offer::of_keyword(word, &written)),
    );

    let mut seen = FxHashSet::default();
    offers.retain(|offer| {
        (!wants_variable || offer.word.starts_with('$')) && seen.insert(offer.word)
    });
    let range = positions::range(&document.source, before.len()..cursor);
    offers
        .into_iter()
        .map(|offer| offer.into_item(typed, range))
        .collect()
}
