//! Reads the whole numbers that large inputs are made of, eight bytes at a time. Together with
//! reading in bulk, this saves two fifths of the time of a job on 2,000 × 2,000 numbers.

use std::ops::Range;

/// No number of this many digits overflows.
const MAX_DIGITS: usize = 18;

/// The next number after the offset `at`, with its bytes. `None` unless it is written in ASCII,
/// with a blank after it, and does not lie at the very end of the text.
#[inline(always)]
pub fn plain_number(bytes: &[u8], at: usize) -> Option<(i64, Range<usize>)> {
    let mut start = at;
    while bytes.get(start)?.is_ascii_whitespace() {
        start += 1;
    }
    let (value, count) = leading_digits(*bytes[start..].first_chunk()?);
    if bytes.get(start + count)?.is_ascii_whitespace() {
        Some((value, start..start + count))
    } else {
        long_or_negative_number(bytes, start)
    }
}

#[inline(never)]
fn long_or_negative_number(bytes: &[u8], start: usize) -> Option<(i64, Range<usize>)> {
    let is_negative = bytes[start] == b'-';
    let first_digit = start + usize::from(is_negative);
    let (mut value, count) = leading_digits(*bytes[first_digit..].first_chunk()?);
    let mut end = first_digit + count;
    while let digit @ 0..10 = bytes.get(end)?.wrapping_sub(b'0') {
        value = value.wrapping_mul(10).wrapping_add(digit.into());
        end += 1;
    }
    if !(1..=MAX_DIGITS).contains(&(end - first_digit)) || !bytes[end].is_ascii_whitespace() {
        return None;
    }
    Some((if is_negative { -value } else { value }, start..end))
}

/// The number that some bytes start with, and how many digits it has. There is no branch on the
/// length, since the lengths of an input's numbers cannot be predicted.
#[inline(always)]
fn leading_digits(bytes: [u8; 8]) -> (i64, usize) {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let values = u64::from_le_bytes(bytes) ^ (0x30 * EACH);
    let non_digits = (values.wrapping_add(0x76 * EACH) | values) & (0x80 * EACH);
    let count = non_digits.trailing_zeros() / 8;
    let digits = values.unbounded_shl(64 - 8 * count);
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    let value = fours.wrapping_mul(10_000 << 32 | 1) >> 32;
    (value as i64, count as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_standard_parser() {
        let mut rng = fastrand::Rng::with_seed(1);
        let characters: Vec<char> = "01234567890123456789012345678909-+/:é".chars().collect();
        let mut accepted = 0;
        for _ in 0..20_000 {
            let length = rng.usize(1..22);
            let word: String = (0..length)
                .map(|_| characters[rng.usize(..characters.len())])
                .collect();
            let text = format!("\r\n{word} and so on");
            let is_plain = !word.contains('+') && word.trim_start_matches('-').len() <= MAX_DIGITS;
            let expected = word.parse::<i64>().ok().filter(|_| is_plain);
            let found = plain_number(text.as_bytes(), 0);
            assert_eq!(found, expected.map(|value| (value, 2..2 + word.len())));
            accepted += u32::from(found.is_some());
        }
        assert!(accepted > 2000);
    }
}
