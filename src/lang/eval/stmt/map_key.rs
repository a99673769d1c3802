//! What each character of a map means.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::eval::{Flow, Machine, Mark};
use crate::lang::import::Matcher;
use crate::lang::lower::program::{Meaning, Spanned, Text};

/// What it costs to make a key, and to add a legend or an allowed character to it.
const KEY_WORK: u64 = 300;
const LEGEND_WORK: u64 = 20;
/// How many characters an error lists.
const MAX_LISTED: usize = 40;

/// The meanings of one character. If one of them fills the cell, that is the first.
#[derive(Clone, Copy)]
pub struct Meanings<'a> {
    pub first: &'a Meaning,
    pub others: &'a [Arc<Meaning>],
}

impl<'a> Meanings<'a> {
    fn only(first: &'a Meaning) -> Self {
        Self { first, others: &[] }
    }

    pub fn iter(self) -> impl Iterator<Item = &'a Meaning> {
        std::iter::once(self.first).chain(self.others.iter().map(|meaning| &**meaning))
    }
}

/// What each character of a map means, as the legends stand now.
pub struct MapKey<'a> {
    ascii: [Option<Meanings<'a>>; 128],
    others: FxHashMap<char, Meanings<'a>>,
    /// Whether a space is a cell, rather than room between cells.
    pub draws_spaces: bool,
    /// The string after `of`, if the key has been cut down to its characters.
    alphabet: Option<Span>,
}

impl<'a> MapKey<'a> {
    fn blank() -> Self {
        Self {
            ascii: [None; 128],
            others: FxHashMap::default(),
            draws_spaces: false,
            alphabet: None,
        }
    }

    fn insert(&mut self, mark: char, meanings: Meanings<'a>) {
        self.draws_spaces |= mark == ' ';
        match self.ascii.get_mut(mark as usize) {
            Some(entry) => *entry = Some(meanings),
            None => drop(self.others.insert(mark, meanings)),
        }
    }

    #[inline]
    pub fn meanings(&self, mark: char) -> Option<Meanings<'a>> {
        match self.ascii.get(mark as usize) {
            Some(meanings) => *meanings,
            None => self.others.get(&mark).copied(),
        }
    }

    /// The meaning of a character that has exactly one.
    pub fn sole_meaning(&self, mark: char) -> Option<&'a Meaning> {
        let meanings = self.meanings(mark)?;
        meanings.others.is_empty().then_some(meanings.first)
    }

    /// Every character that has a meaning, in order.
    fn marks(&self) -> Vec<char> {
        let ascii = ('\0'..='\x7F').filter(|&mark| self.meanings(mark).is_some());
        let mut marks: Vec<char> = ascii.chain(self.others.keys().copied()).collect();
        marks.sort_unstable();
        marks
    }

    /// The visible characters for a generated map, the open ones first. A judge's maps have one
    /// character for each thing, so a standard character (`*`, `.` or `#`) is left out if another
    /// one means the same, unless the scene has `named` it.
    fn marks_to_draw(&self, named: &FxHashSet<char>) -> Vec<char> {
        let mut marks = self.marks();
        marks.retain(|&mark| is_visible(mark));
        let is_open = |mark| matches!(self.sole_meaning(mark), Some(Meaning::Open));
        let is_wall = |mark| matches!(self.sole_meaning(mark), Some(Meaning::Wall));
        for (standard, is_alike) in [
            ('*', &is_open as &dyn Fn(char) -> bool),
            ('.', &is_open),
            ('#', &is_wall),
        ] {
            let is_named = self.alphabet.is_some() || named.contains(&standard);
            if !is_named && marks.iter().any(|&mark| mark != standard && is_alike(mark)) {
                marks.retain(|&mark| mark != standard);
            }
        }
        marks.sort_by_key(|&mark| !is_open(mark));
        marks
    }

    /// The characters of a row that are cells, with their offsets.
    pub fn cells<'t>(&self, row: &'t str) -> impl Iterator<Item = (usize, char)> + use<'t> {
        let skips_blanks = !self.draws_spaces;
        row.char_indices()
            .filter(move |(_, mark)| !(skips_blanks && matches!(mark, ' ' | '\t')))
    }

    pub fn width(&self, row: &str) -> usize {
        if self.is_plain(row) {
            row.len()
        } else {
            self.cells(row).count()
        }
    }

    /// Whether each byte of a row is a cell.
    pub fn is_plain(&self, row: &str) -> bool {
        row.is_ascii()
            && (self.draws_spaces || memchr::memchr2(b' ', b'\t', row.as_bytes()).is_none())
    }

    /// A key with only the characters of `alphabet`, each of which must have a meaning.
    fn cut_down_to(&self, alphabet: &str, span: Span) -> Result<Self, Diagnostic> {
        let mut key = Self {
            draws_spaces: self.draws_spaces,
            alphabet: Some(span),
            ..Self::blank()
        };
        for (_, mark) in self.cells(alphabet) {
            let meanings = self.meanings(mark);
            key.insert(mark, meanings.ok_or_else(|| self.unknown(mark, span))?);
        }
        if !alphabet.chars().any(is_visible) {
            return Err(
                Diagnostic::error("`of` allows no character that can be seen")
                    .label(span, "this is blank")
                    .help("list the characters of the map, as in `of \".#\"`"),
            );
        }
        Ok(key)
    }

    /// The error for a character that this key does not have.
    pub fn unknown(&self, mark: char, span: Span) -> Diagnostic {
        let shown = if mark.escape_debug().len() == 1 || mark.is_ascii_graphic() {
            format!("`{mark}`")
        } else {
            format!("the character U+{:04X}", mark as u32)
        };
        if let Some(alphabet) = self.alphabet {
            return Diagnostic::error(format!("{shown} is not allowed in this map"))
                .label(span, "this character")
                .label(alphabet, "only these may occur");
        }
        Diagnostic::error(format!("{shown} has no meaning in this map"))
            .label(span, "no legend for this")
            .help(self.advice_on(mark))
    }

    fn advice_on(&self, mark: char) -> String {
        let mut cases = mark.to_lowercase().chain(mark.to_uppercase());
        if let Some(other) = cases.find(|&other| self.meanings(other).is_some()) {
            return format!("legends mind letter case: did you mean `{other}`?");
        }
        if !is_visible(mark) {
            return "it cannot be seen: put a plain space in its place, or take it out".into();
        }
        let marks = self.marks().into_iter().take(MAX_LISTED);
        let known: Vec<String> = marks.map(|mark| format!("`{mark}`")).collect();
        let known = known.join(" ");
        let escape = if matches!(mark, '"' | '\\') { "\\" } else { "" };
        format!(
            "give it one above, such as `legend \"{escape}{mark}\" wall`; so far these have one: \
             {known}"
        )
    }
}

fn is_visible(mark: char) -> bool {
    !mark.is_whitespace() && !mark.is_control()
}

/// The character of a legend that has only one.
pub fn lone_character(matcher: &Matcher) -> Option<char> {
    matcher.name()?.parse().ok()
}

impl<'a> Machine<'a> {
    /// The key for a map. With an `alphabet`, the map may hold only those characters.
    pub fn map_key(&mut self, alphabet: Option<&Spanned<Text>>) -> Flow<MapKey<'a>> {
        self.charge(KEY_WORK + LEGEND_WORK * self.state.legends.len() as u64)?;
        let mut key = MapKey::blank();
        key.insert('#', Meanings::only(&Meaning::Wall));
        key.insert('.', Meanings::only(&Meaning::Open));
        key.insert('*', Meanings::only(&Meaning::Open));
        for (matcher, meanings) in self.whole_legends() {
            if let Some(mark) = lone_character(matcher)
                && let [first, others @ ..] = meanings
            {
                key.insert(mark, Meanings { first, others });
            }
        }
        let Some(alphabet) = alphabet else {
            return Ok(key);
        };
        let characters = self.text(&alphabet.node)?;
        self.charge(LEGEND_WORK * characters.len() as u64)?;
        Ok(key.cut_down_to(&characters, alphabet.span)?)
    }

    /// The characters for a generated map, each with the size of the block that it must come in.
    pub fn marks_to_draw(&mut self, key: &MapKey) -> Flow<Vec<Mark>> {
        let legends = self.whole_legends();
        let named = legends.filter_map(|(matcher, _)| lone_character(matcher));
        let marks = key.marks_to_draw(&named.collect());
        let sized = marks.into_iter().map(|character| {
            let meaning = key.meanings(character).map(|it| it.first);
            let mut block = [1; 3];
            if let Some(Meaning::Piece(stance)) = meaning {
                let facing = self.facing(&stance.facing)?;
                block = self.turned_size(self.kind(stance.kind), facing)?;
            }
            Ok(Mark {
                character,
                block,
                is_wall: matches!(meaning, Some(Meaning::Wall)),
            })
        });
        sized.collect()
    }
}
