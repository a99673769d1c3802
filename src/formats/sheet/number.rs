//! Whole numbers, as a spreadsheet's cell formats spell them.

use std::num::IntErrorKind;

use crate::lang::syntax::words::ascii_digit;

/// An error completes a sentence that starts with the text.
pub fn whole(text: &str) -> Result<i64, &'static str> {
    if let Ok(number) = text.parse() {
        return Ok(number);
    }
    let text: String = text.chars().filter_map(ascii_twin).collect();
    if text.contains(['e', 'E']) && text.replace(',', ".").parse::<f64>().is_ok() {
        return Err("is in scientific notation, which may have rounded it: \
             format the column as plain numbers");
    }
    let digits = match text.split_once(['.', ',']) {
        None => &text,
        Some((before, after))
            if after.len() == 3 && format!("{before}{after}").parse::<i64>().is_ok() =>
        {
            return Err("may have a decimal mark or a thousands mark: write it with neither");
        }
        Some((before, after)) if after.bytes().all(|digit| digit == b'0') => before,
        Some(_) => return Err("is not a whole number"),
    };
    digits.parse::<i64>().map_err(|error| match error.kind() {
        IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => "is too large",
        _ => "is not a whole number",
    })
}

/// Gives nothing for the marks that can only part thousands.
fn ascii_twin(character: char) -> Option<char> {
    match character {
        '\u{A0}' | '\u{202F}' | '\'' | '’' => None,
        '−' | '－' => Some('-'),
        _ => Some(ascii_digit(character)),
    }
}

#[cfg(test)]
mod tests {
    use super::whole;

    #[test]
    fn reads_formatted_whole_numbers() {
        for (text, number) in [
            ("+3", 3),
            ("3.0", 3),
            ("3,00", 3),
            ("−12", -12),
            ("１２", 12),
            ("1\u{A0}024", 1024),
        ] {
            assert_eq!(whole(text), Ok(number), "{text}");
        }
    }

    #[test]
    fn guesses_at_nothing() {
        for text in [
            "1.000",
            "1,024",
            "2.5",
            "1e3",
            "two",
            "3 4",
            ".0",
            "99999999999999999999",
        ] {
            assert!(whole(text).is_err(), "{text}");
        }
    }
}
