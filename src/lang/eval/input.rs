//! Where the values of `read` come from.

use std::num::{IntErrorKind, ParseIntError};
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::digits::plain_number;
use super::scribe::Scribe;
use crate::engine::grid::Cell;
use crate::lang::diagnostic::{Diagnostic, Source, Span};
use crate::lang::syntax::words::ascii_digit;

#[derive(Debug)]
pub enum InputFault {
    Ended,
    NotANumber,
    TooLarge,
    /// The input could not be had at all.
    Unreadable(Diagnostic),
}

/// The values for `read`. A range is passed for the sake of a generated input; the caller checks
/// it.
pub trait Input {
    /// Whether a person is typing it, so that prompts are shown and nothing is left over.
    fn is_interactive(&self) -> bool;

    /// A `read` begins. It has a prompt only if the input is interactive.
    fn begin(&mut self, prompt: Option<&str>);

    fn number(&mut self, range: Option<RangeInclusive<i64>>) -> Result<i64, InputFault>;

    /// The next number, if it is plainly written and already there. It needs no `begin`, and is
    /// much quicker.
    fn ready_number(&mut self) -> Option<i64> {
        None
    }

    /// Fills the first of `numbers` as `ready_number` would, and returns how many. It stops before
    /// a number that lies outside `range`.
    fn ready_numbers(&mut self, _numbers: &mut [i64], _range: RangeInclusive<i64>) -> usize {
        0
    }

    fn word(&mut self) -> Result<&str, InputFault>;

    /// The rest of the line, or else the next that is not blank.
    fn line(&mut self) -> Result<&str, InputFault>;

    /// Takes the line after the one just taken. False, and nothing is taken, if that is blank or
    /// there is none.
    fn next_line(&mut self) -> Result<bool, InputFault>;

    /// Takes these words if they come next, and else nothing. It is a fault if only white space is
    /// left.
    fn take_words(&mut self, words: &str) -> Result<bool, InputFault>;

    /// How many bytes have been taken.
    fn position(&self) -> usize;

    /// Makes a part of what was taken count as the last thing taken.
    fn point_at(&mut self, bytes: Range<usize>);

    /// The input, and the bytes of what was last taken from it, or of where it ended.
    fn last_place(&self) -> (Arc<Source>, Range<usize>);

    /// What writes the input down in its clean form, if that is wanted. Such an input must have no
    /// `ready_number`, except for the cells of a matrix.
    fn scribe(&mut self) -> Option<&mut Scribe> {
        None
    }

    /// Itself, if it generates its values.
    fn generator(&mut self) -> Option<&mut dyn Generator> {
        None
    }
}

/// A character that a generated map may hold.
#[derive(Clone, Copy)]
pub struct Mark {
    pub character: char,
    /// The size of the block that it must be drawn in.
    pub block: Cell,
    pub is_wall: bool,
}

/// What an `Input` that generates its values must be told, beyond the range of each number.
pub trait Generator {
    /// Says which variable the next number is for.
    fn name_number(&mut self, variable: Span);

    /// Chooses one of this many kinds by its place, unless the input is to end.
    fn kind(&mut self, kinds: usize) -> Option<usize>;

    /// The next lines asked for are the rows of this map. The first mark is an open cell's, if
    /// there is one.
    fn map(&mut self, size: Cell, marks: &[Mark]);

    /// The next numbers asked for are those of each cell of a board, all within `range`.
    fn matrix(&mut self, size: Cell, range: RangeInclusive<i64>);

    /// As `map`, with a size of its own choice, up to these rows and columns.
    fn grid(&mut self, most: [i64; 2], marks: &[Mark]);

    /// Chooses how many iterations the `repeat until` has that begins now. None of them may start
    /// with its `words`.
    fn iterations(&mut self, most: u64, words: &str) -> u64;

    /// A loop that reads begins. `reads_sizes` says whether its body makes a board or holds another
    /// such loop.
    fn enter_loop(&mut self, iterations: u64, reads_sizes: bool);
    fn leave_loop(&mut self);
    fn enter_iteration(&mut self);
    fn leave_iteration(&mut self);

    /// Whether values can be taken back here, which is so only inside a loop.
    fn can_checkpoint(&self) -> bool;
    /// Marks the point that `redraw` goes back to, until `drop_checkpoint`.
    fn checkpoint(&mut self);
    fn drop_checkpoint(&mut self);
    /// Takes back the values since the checkpoint. Returns false if no other choice is left.
    fn redraw(&mut self) -> bool;
    /// Whether an iteration has begun with the words that end its `repeat until`.
    fn has_written_last_words(&self) -> bool;
}

type Supply<'a> = Box<dyn FnMut(Option<&str>) -> Result<Option<String>, Diagnostic> + 'a>;

/// Values parted by white space, in a text that is fetched only when it is first needed.
pub struct TextInput<'a> {
    source: Arc<Source>,
    at: usize,
    last: Range<usize>,
    supply: Supply<'a>,
    prompt: Option<String>,
    is_interactive: bool,
}

impl<'a> TextInput<'a> {
    /// `supply` gives more text, in whole lines, or `None` at the end. It is passed the prompt to
    /// show first, if any.
    pub fn new(
        name: &str,
        is_interactive: bool,
        supply: impl FnMut(Option<&str>) -> Result<Option<String>, Diagnostic> + 'a,
    ) -> Self {
        Self {
            source: Arc::new(Source::new(name, "")),
            at: 0,
            last: 0..0,
            supply: Box::new(supply),
            prompt: None,
            is_interactive,
        }
    }

    pub fn of(name: &str, text: String) -> Self {
        let mut text = Some(text);
        Self::new(name, false, move |_| Ok(text.take()))
    }

    /// Moves to the next character that is not white space.
    fn skip_blanks(&mut self) -> Result<(), InputFault> {
        loop {
            let text = &self.source.text;
            self.at = text.len() - text[self.at..].trim_start().len();
            if self.at < text.len() {
                return Ok(());
            }
            if !self.fetch()? {
                let end = self.source.text.trim_end().len();
                self.last = end..end;
                return Err(InputFault::Ended);
            }
        }
    }

    /// Adds more text. False at the end of the input.
    fn fetch(&mut self) -> Result<bool, InputFault> {
        let Some(more) = (self.supply)(self.prompt.as_deref()).map_err(InputFault::Unreadable)?
        else {
            return Ok(false);
        };
        let all = if self.source.text.is_empty() {
            more
        } else {
            [&self.source.text, more.as_str()].concat()
        };
        self.source = Arc::new(Source::new(&self.source.name, all));
        Ok(true)
    }

    /// `end` finds where what is taken ends, in the rest of the text.
    fn take(&mut self, start: usize, end: impl Fn(&str) -> Option<usize>) -> &str {
        let text = &self.source.text;
        self.at += end(&text[self.at..]).unwrap_or(text.len() - self.at);
        self.last = start..start + text[start..self.at].trim_end().len();
        &text[self.last.clone()]
    }

    /// Takes the next word if it is a number in ASCII, as nearly all are, with a blank after it.
    #[inline(always)]
    fn plain_number(&mut self) -> Option<i64> {
        let (value, bytes) = plain_number(self.source.text.as_bytes(), self.at)?;
        self.at = bytes.end;
        self.last = bytes;
        Some(value)
    }
}

pub fn parse_number(word: &str) -> Result<i64, InputFault> {
    word.parse()
        .or_else(|_| word.chars().map(ascii_digit).collect::<String>().parse())
        .map_err(|error: ParseIntError| {
            let is_too_large = matches!(
                error.kind(),
                IntErrorKind::PosOverflow | IntErrorKind::NegOverflow
            );
            if is_too_large {
                InputFault::TooLarge
            } else {
                InputFault::NotANumber
            }
        })
}

fn line_end(text: &str) -> Option<usize> {
    memchr::memchr2(b'\n', b'\r', text.as_bytes())
}

impl Input for TextInput<'_> {
    fn is_interactive(&self) -> bool {
        self.is_interactive
    }

    fn begin(&mut self, prompt: Option<&str>) {
        if self.is_interactive {
            self.prompt = prompt.map(str::to_owned);
        }
    }

    fn number(&mut self, _: Option<RangeInclusive<i64>>) -> Result<i64, InputFault> {
        self.plain_number()
            .map_or_else(|| parse_number(self.word()?), Ok)
    }

    fn ready_number(&mut self) -> Option<i64> {
        if self.is_interactive {
            None
        } else {
            self.plain_number()
        }
    }

    fn ready_numbers(&mut self, numbers: &mut [i64], range: RangeInclusive<i64>) -> usize {
        if self.is_interactive {
            return 0;
        }
        let text = self.source.text.as_bytes();
        let mut at = self.at;
        let mut last = self.last.clone();
        let mut count = 0;
        while count < numbers.len()
            && let Some((value, bytes)) = plain_number(text, at)
            && range.contains(&value)
        {
            numbers[count] = value;
            count += 1;
            at = bytes.end;
            last = bytes;
        }
        self.at = at;
        self.last = last;
        count
    }

    fn word(&mut self) -> Result<&str, InputFault> {
        self.skip_blanks()?;
        Ok(self.take(self.at, |rest| rest.find(char::is_whitespace)))
    }

    fn line(&mut self) -> Result<&str, InputFault> {
        let before = self.at;
        self.skip_blanks()?;
        let is_line_end = |c| c == '\n' || c == '\r';
        let start = self.source.text[before..self.at]
            .rfind(is_line_end)
            .map_or(self.at, |end| before + end + 1);
        let start = if before == 0 && !self.source.text[..self.at].contains(is_line_end) {
            0
        } else {
            start
        };
        Ok(self.take(start, line_end))
    }

    fn next_line(&mut self) -> Result<bool, InputFault> {
        let start = self.at
            + if self.source.text[self.at..].starts_with("\r\n") {
                2
            } else {
                1
            };
        if start >= self.source.text.len() && !self.fetch()? {
            return Ok(false);
        }
        let is_line_end = |c| c == '\n' || c == '\r';
        let line = self
            .source
            .text
            .get(start..)
            .and_then(|rest| rest.split(is_line_end).next());
        if line.is_none_or(|line| line.trim().is_empty()) {
            return Ok(false);
        }
        self.at = start;
        self.take(start, line_end);
        Ok(true)
    }

    fn take_words(&mut self, words: &str) -> Result<bool, InputFault> {
        let at = self.at;
        let last = self.last.clone();
        self.skip_blanks()?;
        let has_words = words
            .split_whitespace()
            .all(|wanted| self.word().is_ok_and(|word| word == wanted));
        if !has_words || words.is_empty() {
            // The spaces before a map's row may be cells, so not even they are taken.
            (self.at, self.last) = (at, last);
        }
        Ok(has_words)
    }

    fn position(&self) -> usize {
        self.at
    }

    fn point_at(&mut self, bytes: Range<usize>) {
        self.last = bytes;
    }

    fn last_place(&self) -> (Arc<Source>, Range<usize>) {
        (self.source.clone(), self.last.clone())
    }
}
