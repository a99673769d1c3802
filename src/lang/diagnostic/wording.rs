//! Small helpers for the text of messages.

use std::borrow::Cow;

/// A word of this many characters may have two slips in it, and a shorter word only one.
const LONG_WORD: usize = 7;
/// A longer word is compared with nothing.
const MAX_COMPARED_LENGTH: usize = 64;

/// The candidate that `word` is most likely a typo of, letter case aside.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    if word.chars().count() > MAX_COMPARED_LENGTH {
        return None;
    }
    candidates
        .into_iter()
        .filter_map(|candidate| Some((slips(&word, candidate)?, candidate)))
        .min()
        .map(|(_, candidate)| candidate)
}

/// How many slips of the finger turn `meant` into `typed`, which is in lower case. Returns `None`
/// if the two are more likely different words.
fn slips(typed: &str, meant: &str) -> Option<usize> {
    let shorter = typed.chars().count().min(meant.chars().count());
    let longer = typed.chars().count().max(meant.chars().count());
    let allowed = match longer {
        _ if shorter < 2 => 0,
        ..LONG_WORD => 1,
        _ => 2,
    };
    if longer - shorter > allowed {
        return None;
    }
    let meant = meant.to_lowercase();
    let slips = strsim::osa_distance(typed, &meant);
    let letter = |word: &str, index: usize| word.chars().nth(index);
    // A first letter is dropped, swapped with the second or follows a stray one, but is rarely
    // wrong: `night` is no typo of `light`. Nor is `of` a typo of `or`.
    let starts_alike = letter(typed, 0) == letter(&meant, 0) && longer > 2;
    let starts_shifted =
        letter(typed, 0) == letter(&meant, 1) || letter(typed, 1) == letter(&meant, 0);
    let is_likely = slips == 0 || starts_alike || starts_shifted && slips == 1;
    (is_likely && slips <= allowed).then_some(slips)
}

/// Adds an example to a help text that speaks of a REGION or a TERM.
pub fn with_examples(mut help: String) -> String {
    if help.contains("REGION") {
        help.push_str("; a REGION is a set of cells, such as `2,3` or `row 1 except wall`");
    }
    if help.contains("TERM") {
        help.push_str("; a TERM is a region such as `row 1`, or one with operators in parentheses");
    }
    help
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (at, digit) in digits.char_indices() {
        if at > 0 && (digits.len() - at).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 cell`, `2 cells`.
pub fn plural(count: u64, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", grouped(count))
}

/// `a, b or c`, with `joint` before the last item.
pub fn listed(items: &[impl AsRef<str>], joint: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        None => String::new(),
        Some((last, [])) => (*last).to_owned(),
        Some((last, others)) => format!("{} {joint} {last}", others.join(", ")),
    }
}

/// A user's text, cut to a length that a message can quote.
pub fn clip(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// Returns true if a terminal would obey the character, and it is no harmless tab or line feed.
pub fn steers_terminal(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t')
        || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Puts a visible stand-in for each character that would steer a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(steers_terminal) {
        return text.into();
    }
    // Unicode has a picture for each of ASCII's control characters.
    let stand_in = |c: char| match char::from_u32('␀' as u32 + c as u32) {
        Some(picture) if c < ' ' => picture,
        _ => char::REPLACEMENT_CHARACTER,
    };
    text.chars()
        .map(|c| if steers_terminal(c) { stand_in(c) } else { c })
        .collect()
}
