//! Tells a slip of the finger from a name that is merely similar.

/// Longer names are not compared, which bounds the work.
const MAX_LENGTH: usize = 64;
/// Below this length, one letter in place of another mostly makes another word: `Key` and `Keg`.
const MIN_FOR_WRONG_LETTER: usize = 4;
/// Below this length, so does another first letter: `Wall` and `Ball`.
const MIN_FOR_WRONG_INITIAL: usize = 6;
const MIN_FOR_TWO_SLIPS: usize = 8;

/// Whether two names in a user's files are most likely meant to be the same. A likely typo fails a
/// check, so this is stricter than the search for a "did you mean".
pub fn is_likely_typo(first: &str, second: &str) -> bool {
    if first == second || first.len().max(second.len()) > 4 * MAX_LENGTH {
        return false;
    }
    if are_of_one_series(first, second) {
        return false;
    }
    let [first, second] = [first, second].map(letters);
    let shorter = first.len().min(second.len());
    let extra = first.len().abs_diff(second.len());
    if !(2..=MAX_LENGTH).contains(&shorter) || extra > 2 {
        return false;
    }
    let differing = first.iter().zip(&second).filter(|(a, b)| a != b).count();
    match strsim::generic_damerau_levenshtein(&first, &second) {
        0 => true,
        1 if extra == 0 && differing == 1 && first[0] != second[0] => {
            shorter >= MIN_FOR_WRONG_INITIAL
        }
        1 if extra == 0 && differing == 1 => shorter >= MIN_FOR_WRONG_LETTER,
        1 => first.len().max(second.len()) >= 3,
        // Two wrong letters are another word, as in `ExitEast` and `ExitWest`.
        2 => extra > 0 && shorter >= MIN_FOR_TWO_SLIPS,
        _ => false,
    }
}

/// A name in lower case, without what parts its words.
fn letters(name: &str) -> Vec<char> {
    let kept = name.chars().filter(|letter| !is_separator(*letter));
    kept.flat_map(char::to_lowercase).collect()
}

fn is_separator(letter: char) -> bool {
    matches!(letter, '_' | '-' | ' ')
}

/// Whether two names differ only in their numbers, as `Door1` and `Door2` do, or only in a last
/// letter that stands alone, as `DoorA` and `DoorB` do.
fn are_of_one_series(first: &str, second: &str) -> bool {
    let is_numbered = |name: &str| name.contains(char::is_numeric);
    if is_numbered(first) && is_numbered(second) {
        let digits = |name: &str| name.matches(char::is_numeric).collect::<String>();
        if digits(first) != digits(second) {
            return true;
        }
    }
    match (lone_last_letter(first), lone_last_letter(second)) {
        (Some(first), Some(second)) => !first.eq_ignore_ascii_case(&second),
        _ => false,
    }
}

fn lone_last_letter(name: &str) -> Option<char> {
    let mut backwards = name.chars().rev();
    let last = backwards.next()?;
    let before = backwards.next()?;
    (is_separator(before) || (last.is_uppercase() && !before.is_uppercase())).then_some(last)
}
