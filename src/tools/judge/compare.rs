//! Finds where a program's output first differs from the scene's.

use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Comparison {
    /// The same words, however they are spaced
    #[default]
    Tokens,
    /// The same lines, apart from their line ends and the spaces before those
    Lines,
    /// The same bytes
    Exact,
    /// The same last number, for a program that prints prompts
    LastNumber,
}

/// The bytes of the word, line or number that differs in each output; `None` where an output has no
/// more.
#[derive(Clone, Debug)]
pub struct Difference {
    pub expected: Option<Range<usize>>,
    pub found: Option<Range<usize>>,
}

impl Comparison {
    /// Whether every output would pass for the same as this one, though the scene has something to
    /// say.
    pub fn is_blind_to(self, expected: &str) -> bool {
        self == Self::LastNumber
            && !expected.is_empty()
            && last_number(expected.as_bytes()).is_none()
    }

    pub fn difference(self, expected: &[u8], found: &[u8]) -> Option<Difference> {
        if self == Self::LastNumber && expected.is_empty() {
            return None;
        }
        let (mut wanted, mut given) = (self.units(expected), self.units(found));
        loop {
            match (wanted.next(), given.next()) {
                (None, None) => return None,
                (Some(a), Some(b)) if expected[a.clone()] == found[b.clone()] => {}
                (expected, found) => return Some(Difference { expected, found }),
            }
        }
    }

    fn units(self, text: &[u8]) -> Box<dyn Iterator<Item = Range<usize>> + '_> {
        let mut end = 0;
        let mut next = move |length: usize, gap: usize| {
            let start = end;
            end += length + gap;
            start..start + length
        };
        match self {
            Self::Tokens => Box::new(
                text.split(u8::is_ascii_whitespace)
                    .map(move |word| next(word.len(), 1))
                    .filter(|word| !word.is_empty()),
            ),
            Self::Lines => Box::new(
                text.split_inclusive(|&byte| byte == b'\n')
                    .map(move |line| {
                        let length = line
                            .iter()
                            .rposition(|byte| !b" \t\r\n".contains(byte))
                            .map_or(0, |last| last + 1);
                        next(length, line.len() - length)
                    }),
            ),
            Self::Exact => Box::new(
                text.split_inclusive(|&byte| byte == b'\n')
                    .map(move |line| next(line.len(), 0)),
            ),
            Self::LastNumber => Box::new(last_number(text).into_iter()),
        }
    }
}

/// With its fraction and its sign, so that neither `0.12` nor `-12` passes for `12`.
fn last_number(text: &[u8]) -> Option<Range<usize>> {
    let digits_from = |end: usize| {
        text[..end]
            .iter()
            .rposition(|byte| !byte.is_ascii_digit())
            .map_or(0, |at| at + 1)
    };
    let end = text.iter().rposition(u8::is_ascii_digit)? + 1;
    let mut start = digits_from(end);
    if let [.., b'0'..=b'9', b'.'] = text[..start] {
        start = digits_from(start - 1);
    }
    Some(start - usize::from(text[..start].ends_with(b"-"))..end)
}
