//! An input that is written down in its clean form as it is read, for a validator to compare.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use crate::lang::diagnostic::{Diagnostic, Source, Sources, Span, clip, printable};
use crate::lang::eval::{Input, InputFault, Scribe, TextInput};

pub struct TranscribedInput {
    input: TextInput<'static>,
    pub scribe: Scribe,
}

impl TranscribedInput {
    pub fn of(name: &str, text: String) -> Self {
        Self {
            input: TextInput::of(name, text),
            scribe: Scribe::default(),
        }
    }

    /// After a whole run, the first place where `source` is not written as `scene gen` would.
    pub fn first_flaw(&self, source: Source) -> Option<(Diagnostic, Sources)> {
        let clean = &self.scribe.text;
        if source.text == *clean {
            return None;
        }
        let pairs = source.text.chars().zip(clean.chars());
        let alike = pairs.take_while(|(given, wanted)| given == wanted);
        let offset = alike.map(|(letter, _)| letter.len_utf8()).sum();
        let given = source.text[offset..].chars().next();
        let wanted = clean[offset..].chars().next();
        let label = format!("expected {}, found {}", name_of(wanted), name_of(given));
        let line_start = clean[..offset].rfind('\n').map_or(0, |at| at + 1);
        let help = match clean[line_start..].lines().next() {
            Some("") => "this line should be blank".into(),
            Some(line) => format!("this line should be `{}`, and a line feed", clip(line)),
            None => "delete the rest".into(),
        };

        let mut sources = Sources::default();
        let place = offset..offset + given.map_or(0, char::len_utf8);
        let error = Diagnostic::error("the input is not written as `scene gen` would write it");
        let error = error.label(Span::new(sources.add(source), place), label);
        Some((error.help(help), sources))
    }
}

fn name_of(letter: Option<char>) -> String {
    match letter {
        None => "the end of the input".into(),
        Some('\n') => "a line feed".into(),
        Some('\r') => "a carriage return".into(),
        Some('\t') => "a tab".into(),
        Some(' ') => "a space".into(),
        Some(letter) => format!("`{}`", printable(&letter.to_string())),
    }
}

impl Input for TranscribedInput {
    fn is_interactive(&self) -> bool {
        false
    }

    fn begin(&mut self, prompt: Option<&str>) {
        self.input.begin(prompt);
    }

    fn number(&mut self, range: Option<RangeInclusive<i64>>) -> Result<i64, InputFault> {
        self.input.number(range)
    }

    fn word(&mut self) -> Result<&str, InputFault> {
        self.input.word()
    }

    fn line(&mut self) -> Result<&str, InputFault> {
        self.input.line()
    }

    fn next_line(&mut self) -> Result<bool, InputFault> {
        self.input.next_line()
    }

    fn take_words(&mut self, words: &str) -> Result<bool, InputFault> {
        self.input.take_words(words)
    }

    fn position(&self) -> usize {
        self.input.position()
    }

    fn point_at(&mut self, bytes: Range<usize>) {
        self.input.point_at(bytes);
    }

    fn last_place(&self) -> (Arc<Source>, Range<usize>) {
        self.input.last_place()
    }

    fn scribe(&mut self) -> Option<&mut Scribe> {
        Some(&mut self.scribe)
    }
}
