//! The statements of the editor's text that make the shown board, and the places for a new one.

use std::ops::Range;

use crate::engine::grid::Cell;
use crate::lang::diagnostic::{Diagnostic, SourceId, Span};
use crate::lang::syntax::{Class, Role, chunks, outline};
use crate::lang::view::{Coordinates, Frame};

/// The first words of statements that only set things up. Any other may look at the board.
const SETTING_UP: &[&str] = &[
    "else", "field", "for", "grid", "if", "import", "lawn", "legend", "map", "mark", "open",
    "place", "portal", "read", "remove", "repeat", "say", "set", "unmark", "use", "wall", "world",
];
/// The first words of declarations, whose blocks do not run where they stand.
const DECLARING: &[&str] = &["kind", "rule", "shape", "way", "zone"];
/// Each place for a new statement costs a run.
const MAX_INSERTIONS: usize = 4;

/// A change of the text.
pub struct Splice {
    pub bytes: Range<usize>,
    pub text: String,
}

/// A statement with all of its block.
pub struct Statement {
    pub bytes: Range<usize>,
    /// Those of its first line.
    tokens: Vec<(Class, Range<usize>)>,
    first_word: String,
    only_sets_up: bool,
}

/// A statement that names its cells one by one, such as `place Lamp at 1,2 3,4 facing north`.
pub struct CellList {
    pub bytes: Range<usize>,
    pub first_word: String,
    /// What follows the cells.
    pub tail: String,
    pub cells: Vec<(Cell, Range<usize>)>,
}

/// A place for new statements.
pub struct Insertion {
    at: usize,
    /// What comes before each statement, and what after each.
    lead: String,
    trail: &'static str,
}

pub struct Script<'a> {
    pub text: &'a str,
    pub frame: Frame,
    /// The statements of the file, up to any scenario that is shown.
    outer: Vec<Statement>,
    /// The statements of that scenario, and the end of its `{`.
    scenario: Option<(Vec<Statement>, usize)>,
    /// Where the statement starts that makes the board.
    board_start: usize,
}

/// The statements at `depth` among those that start in `within`.
fn statements(text: &str, within: Range<usize>, depth: usize) -> Vec<Statement> {
    let mut statements: Vec<Statement> = Vec::new();
    let mut open_blocks = 0usize;
    let entries = chunks(text).flat_map(|chunk| outline(text, &chunk));
    for entry in entries.filter(|entry| within.contains(&entry.range.start)) {
        let tokens = entry.tokens.iter();
        let tokens: Vec<_> = tokens
            .map(|token| (token.class, token.range.clone()))
            .collect();
        let first_word = match tokens.first() {
            Some((Class::Keyword, bytes)) => text[bytes.clone()].to_ascii_lowercase(),
            _ => String::new(),
        };
        let keywords = tokens.iter().filter(|(class, _)| *class == Class::Keyword);
        let sets_up = entry.role == Role::Close
            || SETTING_UP.contains(&&*first_word)
            || (first_word == "let" && keywords.count() == 1);
        let level = open_blocks;
        match entry.role {
            Role::Comment => continue,
            Role::Opener => open_blocks += 1,
            Role::Close => open_blocks = open_blocks.saturating_sub(1),
            Role::Statement => {}
        }
        if level == depth && entry.role != Role::Close && first_word != "else" {
            statements.push(Statement {
                bytes: entry.range,
                only_sets_up: sets_up || DECLARING.contains(&&*first_word),
                tokens,
                first_word,
            });
        } else if let Some(last) = statements.last_mut()
            && open_blocks >= depth
        {
            last.bytes.end = entry.range.end;
            last.only_sets_up &= sets_up || DECLARING.contains(&&*last.first_word);
        }
    }
    statements
}

impl<'a> Script<'a> {
    pub fn new(text: &'a str, scenario: Option<Span>, frame: Frame) -> Result<Self, Diagnostic> {
        if scenario.is_some_and(|extent| extent.source != SourceId::default()) {
            return Err(Diagnostic::error("this scenario stands in another file"));
        }
        let mut outer = statements(text, 0..text.len(), 0);
        let scenario = scenario.map(|extent| {
            outer.retain(|statement| statement.bytes.start <= extent.range().start);
            let opener = outer.pop().and_then(|mut own| own.tokens.pop());
            let body_start = opener.map_or(0, |(_, brace)| brace.end);
            (statements(text, extent.range(), 1), body_start)
        });
        let mut script = Self {
            text,
            frame,
            outer,
            scenario,
            board_start: 0,
        };
        // A board from another file is taken to come with the last `use`.
        let makes_board = |statement: &&Statement| {
            if frame.span.source == SourceId::default() {
                statement.bytes.contains(&frame.span.range().start)
            } else {
                statement.first_word == "use"
            }
        };
        let maker = script.all().filter(makes_board).last();
        script.board_start = maker.map_or(0, |statement| statement.bytes.start);
        Ok(script)
    }

    fn all(&self) -> impl Iterator<Item = &Statement> {
        let inner = self.scenario.iter().flat_map(|(inner, _)| inner);
        self.outer.iter().chain(inner)
    }

    /// The statements of the shown scenario, or of the file if none is shown. Those before the one
    /// that makes the board are left out.
    fn own(&self) -> &[Statement] {
        let own = self
            .scenario
            .as_ref()
            .map_or(&self.outer, |(inner, _)| inner);
        &own[own.partition_point(|statement| statement.bytes.start < self.board_start)..]
    }

    /// Whether the `map` that starts there draws on the shown board, outside any loop.
    pub fn has_map_at(&self, start: usize) -> bool {
        start >= self.board_start && self.all().any(|statement| statement.bytes.start == start)
    }

    pub fn cell_lists(&self) -> Vec<CellList> {
        let lists = self.own().iter().map(|statement| self.cell_list(statement));
        lists.flatten().collect()
    }

    fn cell_list(&self, statement: &Statement) -> Option<CellList> {
        let tokens = &statement.tokens;
        let word = |at: usize| tokens.get(at).map(|(_, bytes)| &self.text[bytes.clone()]);
        let head = match &*statement.first_word {
            "wall" | "open" | "mark" | "unmark" => 1,
            "place" if word(2)?.eq_ignore_ascii_case("at") => 3,
            _ => return None,
        };
        let ends_cells = |(class, bytes): &(Class, Range<usize>)| {
            let word = self.text[bytes.clone()].to_ascii_lowercase();
            *class == Class::Keyword && ["as", "facing", "reaching"].contains(&&*word)
        };
        let tail = tokens.iter().find(|token| ends_cells(token));
        let end = tail.map_or(statement.bytes.end, |(_, bytes)| bytes.start);
        let mut at = tokens.get(head)?.1.start;
        let mut cells = Vec::new();
        for written in self.text.get(at..end)?.split(' ') {
            if !written.is_empty() {
                cells.push((self.cell(written)?, at..at + written.len()));
            }
            at += written.len() + 1;
        }
        Some(CellList {
            bytes: statement.bytes.clone(),
            first_word: statement.first_word.clone(),
            tail: self.text[end..statement.bytes.end].into(),
            cells,
        })
    }

    fn cell(&self, written: &str) -> Option<Cell> {
        let numbers = written.split(',').map(|number| number.parse().ok());
        let numbers: Vec<i64> = numbers.collect::<Option<_>>()?;
        let third = numbers.get(2).copied();
        self.frame
            .cell(Coordinates::new(*numbers.first()?, *numbers.get(1)?, third))
    }

    /// A statement's `reaching` with its shape, or nothing if it has none.
    fn reaching(&self, statement: &Statement) -> &'a str {
        let keyword_start = |wanted: &str| {
            let mut keywords = statement
                .tokens
                .iter()
                .filter(|(class, _)| *class == Class::Keyword);
            let found =
                keywords.find(|(_, bytes)| self.text[bytes.clone()].eq_ignore_ascii_case(wanted));
            found.map(|(_, bytes)| bytes.start)
        };
        match (keyword_start("reaching"), keyword_start("facing")) {
            (Some(start), Some(end)) if start < end => self.text[start..end].trim_end(),
            (Some(start), _) => &self.text[start..statement.bytes.end],
            (None, _) => "",
        }
    }

    /// The `reaching` of the `place` at `origin`. Returns `None` if no plain `place` stands there.
    pub fn reaching_of_place(&self, origin: Span) -> Option<&'a str> {
        let is_there = |statement: &&Statement| {
            origin.source == SourceId::default() && statement.bytes.contains(&origin.range().start)
        };
        let statement = self.all().find(is_there)?;
        (statement.first_word == "place").then(|| self.reaching(statement))
    }

    /// The `reaching` of the last legend for a character, if that stands in the editor's text.
    pub fn reaching_of_legend(&self, character: char) -> Option<&'a str> {
        let spellings = [format!("\"{character}\""), format!("\"\\{character}\"")];
        let is_its_legend = |statement: &&Statement| {
            let after_word = statement
                .tokens
                .get(1)
                .map(|(_, bytes)| &self.text[bytes.start..]);
            statement.first_word == "legend"
                && after_word.is_some_and(|rest| spellings.iter().any(|one| rest.starts_with(one)))
        };
        Some(self.reaching(self.all().filter(is_its_legend).last()?))
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    fn line_end(&self, at: usize) -> usize {
        self.text[at..]
            .find('\n')
            .map_or(self.text.len(), |length| at + length)
    }

    fn indent(&self, at: usize) -> &'a str {
        let line = &self.text[self.line_start(at)..at];
        &line[..line.len() - line.trim_start().len()]
    }

    /// The place at the end of the line, if only a comment follows `end` there.
    fn below(&self, end: usize, indent: &str) -> Option<Insertion> {
        let at = self.line_end(end);
        let rest = self.text[end..at].trim();
        (rest.is_empty() || rest.starts_with('#')).then(|| Insertion {
            at,
            lead: format!("\n{indent}"),
            trail: "",
        })
    }

    fn after(&self, statement: &Statement) -> Insertion {
        let Range { start, end } = statement.bytes;
        self.below(end, self.indent(start)).unwrap_or(Insertion {
            at: end,
            lead: "; ".into(),
            trail: "",
        })
    }

    fn at_start_of_block(&self, start: usize) -> Insertion {
        self.below(start, "  ").unwrap_or(Insertion {
            at: start,
            lead: " ".into(),
            trail: ";",
        })
    }

    /// The first place is above all that looks at the board, so that every expectation sees the
    /// change. The later ones are for a change that the statements in between would undo.
    pub fn insertions(&self) -> Vec<Insertion> {
        let own = self.own();
        let mut places = Vec::new();
        if let Some((_, body_start)) = self.scenario
            && self.board_start < body_start
            && !own.first().is_some_and(|first| first.only_sets_up)
        {
            places.push(self.at_start_of_block(body_start));
        }
        for (at, statement) in own.iter().enumerate() {
            let sets_up = statement.only_sets_up || statement.bytes.start == self.board_start;
            let is_last = at + 1 == own.len();
            if is_last || (sets_up && !own[at + 1].only_sets_up) {
                places.push(self.after(statement));
            }
        }
        let excess = places.len().saturating_sub(MAX_INSERTIONS);
        places.drain(1.min(excess)..excess + 1.min(excess));
        places
    }

    /// Puts a statement before the one that starts at `start`.
    pub fn prepending(&self, start: usize, statement: &str) -> Splice {
        let before = &self.text[self.line_start(start)..start];
        let text = if before.trim().is_empty() {
            format!("{statement}\n{before}")
        } else {
            format!("{statement}; ")
        };
        Splice {
            bytes: start..start,
            text,
        }
    }

    /// Deletes a statement, with its `;` or its line.
    pub fn deleting(&self, statement: Range<usize>) -> Splice {
        let line = self.line_start(statement.start)..self.line_end(statement.end);
        let before = self.text[line.start..statement.start].trim_end();
        let after = self.text[statement.end..line.end].trim_start();
        let bytes = if let Some(kept) = before.strip_suffix(';') {
            line.start + kept.len()..statement.end
        } else if let Some(kept) = after.strip_prefix(';') {
            statement.start..line.end - kept.trim_start().len()
        } else if before.is_empty() && after.is_empty() {
            line.start.saturating_sub(1)..line.end
        } else {
            statement
        };
        Splice {
            bytes,
            text: String::new(),
        }
    }

    /// The text with all of the splices made. Only deletions may overlap.
    pub fn spliced(&self, mut splices: Vec<Splice>) -> String {
        splices.sort_by_key(|splice| (splice.bytes.start, splice.bytes.end));
        let mut text = String::new();
        let mut copied = 0;
        for splice in splices {
            text += &self.text[copied..splice.bytes.start.max(copied)];
            text += &splice.text;
            copied = splice.bytes.end.max(copied);
        }
        text + &self.text[copied..]
    }
}

impl Insertion {
    pub fn of(&self, statements: &[String]) -> Splice {
        let written = |statement| format!("{}{statement}{}", self.lead, self.trail);
        Splice {
            bytes: self.at..self.at,
            text: statements.iter().map(written).collect(),
        }
    }
}
