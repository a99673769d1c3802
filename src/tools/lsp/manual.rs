//! The forms of the language, read from the tables of the manual, so that there is no second copy.

/// The pages that hold such tables.
const PAGES: [&str; 3] = [
    include_str!("../../../docs/language.md"),
    include_str!("../../../docs/covering.md"),
    include_str!("../../../docs/level-files.md"),
];

/// Where the forms of a table can stand.
#[derive(Clone, Copy)]
pub enum Position {
    /// Each form is a statement.
    Statement,
    /// Within a statement that begins with one of these words.
    Within(&'static [&'static str]),
    Anywhere,
}

/// The tables of forms, by the first word of their header.
const TABLES: [(&str, Position); 14] = [
    ("Statement", Position::Statement),
    ("REGION", Position::Anywhere),
    ("FORMULA", Position::Anywhere),
    ("WAY", Position::Anywhere),
    ("VALUE", Position::Anywhere),
    ("TRAIT", Position::Anywhere),
    ("SHAPE", Position::Anywhere),
    ("DIRECTION", Position::Anywhere),
    (
        "CONDITION",
        Position::Within(&["expect", "if", "else", "repeat"]),
    ),
    ("Facing", Position::Within(&["place", "legend"])),
    ("MEANING", Position::Within(&["legend"])),
    ("Option", Position::Within(&["cover", "pack"])),
    ("Legend", Position::Statement),
    ("Phrase", Position::Within(&["legend"])),
];

pub struct Row {
    pub table: &'static str,
    pub position: Position,
    pub forms: Vec<Form>,
    /// Markdown without links.
    pub meaning: String,
}

/// One way to write something, such as `show [in REGION]`.
pub struct Form {
    pub text: &'static str,
    pub keywords: Vec<FormKeyword>,
}

pub struct FormKeyword {
    pub word: &'static str,
    /// Whether the keyword stands in square brackets.
    pub is_optional: bool,
}

impl Form {
    fn new(text: &'static str) -> Self {
        let mut keywords = Vec::new();
        let mut open_brackets = 0;
        for part in text.split(' ') {
            open_brackets += part.matches('[').count();
            let mut words = part.trim_start_matches('[').split(['(', ']']);
            let word = words.next().unwrap_or_default();
            if word.starts_with(|c: char| c.is_ascii_lowercase()) {
                let is_optional = open_brackets > 0;
                keywords.push(FormKeyword { word, is_optional });
            }
            open_brackets = open_brackets.saturating_sub(part.matches(']').count());
        }
        Self { text, keywords }
    }
}

pub fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    let mut lines = PAGES.iter().flat_map(|page| page.lines());
    while let Some(header) = lines.find_map(|line| line.strip_prefix("| ")) {
        let first_word = header.split([' ', ',']).next();
        let known = TABLES.iter().find(|(name, _)| Some(*name) == first_word);
        for line in lines.by_ref().take_while(|line| line.starts_with('|')) {
            if let Some(&(table, position)) = known
                && let Some((forms, meaning)) = line.trim_matches(['|', ' ']).split_once(" | ")
            {
                let code = forms.split('`').skip(1).step_by(2);
                rows.push(Row {
                    table,
                    position,
                    forms: code.map(Form::new).collect(),
                    meaning: without_links(meaning),
                });
            }
        }
    }
    rows
}

/// Replaces each `[text](address)` with its text, since an editor cannot follow those addresses.
fn without_links(mut markdown: &str) -> String {
    let mut plain = String::new();
    while let Some((before, after)) = markdown.split_once("](") {
        let (before, text) = before.rsplit_once('[').unwrap_or((before, ""));
        plain.extend([before, text]);
        markdown = after.split_once(')').map_or("", |(_, rest)| rest);
    }
    plain + markdown
}
