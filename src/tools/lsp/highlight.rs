//! Semantic tokens: the grammar's tokens, with each name coloured by what it stands for.

use gen_lsp_types as lsp;
use rustc_hash::FxHashMap;

use super::workspace::{Document, Workspace};
use crate::lang::diagnostic::lines;
use crate::lang::lower::index::{Sort, Target};
use crate::lang::syntax::{Class, chunks, is_keyword, outline};

/// Only the protocol's standard types, which every theme has a colour for.
const TYPES: [&str; 12] = [
    "keyword",
    "enumMember",
    "type",
    "property",
    "namespace",
    "variable",
    "number",
    "string",
    "comment",
    "operator",
    "function",
    "parameter",
];

pub fn legend() -> lsp::SemanticTokensLegend {
    lsp::SemanticTokensLegend {
        token_types: TYPES.map(String::from).into(),
        token_modifiers: Vec::new(),
    }
}

fn token_type(class: Class, written: &str, target: Option<&Target>) -> Option<u32> {
    let name = match (class, target) {
        (Class::Keyword, _) => "keyword",
        (Class::Direction, _) => "enumMember",
        // A statement that does not parse has only names.
        (Class::Name, None) if is_keyword(written) => "keyword",
        (Class::Name, Some(Target::Declared(sort, _))) => match sort {
            Sort::Kind => "type",
            Sort::Zone | Sort::Field => "property",
            Sort::Shape | Sort::Way | Sort::Rule => "function",
            Sort::Parameter => "parameter",
            Sort::Variable => "variable",
        },
        (Class::Name, Some(Target::Pack(_))) => "namespace",
        (Class::Name, _) => "type",
        (Class::Variable, _) => "variable",
        (Class::Number, _) => "number",
        (Class::Text | Class::Block, _) => "string",
        (Class::Comment, _) => "comment",
        (Class::Operator, _) => "operator",
        (Class::Punctuation, _) => return None,
    };
    TYPES
        .iter()
        .position(|known| *known == name)
        .map(|at| at as u32)
}

fn units(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}

pub fn tokens(workspace: &Workspace, document: &Document) -> lsp::SemanticTokens {
    let text = &document.source.text;
    let (_, index) = workspace.lower(document);
    let targets: FxHashMap<_, _> = index
        .mentions
        .iter()
        .map(|(span, target)| (span.range(), target))
        .collect();
    let mut data = Vec::new();
    // Where the last token began.
    let (mut last_line, mut last_start) = (1, 0);
    for token in chunks(text)
        .flat_map(|chunk| outline(text, &chunk))
        .flat_map(|entry| entry.tokens)
    {
        let written = &text[token.range.clone()];
        let Some(token_type) = token_type(token.class, written, targets.get(&token.range).copied())
        else {
            continue;
        };
        // The protocol's tokens do not span lines.
        for (start, part) in lines(written).filter(|(_, part)| !part.is_empty()) {
            let start = token.range.start + start;
            let line = document.source.place(start).line;
            let from = if line == last_line {
                last_start
            } else {
                document.source.line_range(line).start
            };
            data.push(lsp::SemanticToken {
                delta_line: (line - last_line) as u32,
                delta_start: units(&text[from..start]),
                length: units(part),
                token_type,
                token_modifiers_bitset: 0,
            });
            (last_line, last_start) = (line, start);
        }
    }
    lsp::SemanticTokens {
        result_id: None,
        data,
    }
}
