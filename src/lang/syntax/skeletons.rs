//! Parses each form of line only once.
//!
//! A generated scene repeats a few lines over and over, with other numbers in them. The grammar
//! never tells one run of digits from another, so a line parses just as its skeleton does, which
//! has a single `0` for each such run.

use rustc_hash::FxHashMap;

use super::grammar::Rule;
use super::tree::{Node, parse_whole};
use crate::lang::diagnostic::lines;

/// A longer line is parsed as it is. Every index into a shorter one fits a byte.
const MAX_LINE_BYTES: usize = 255;

struct Skeleton {
    bytes: [u8; MAX_LINE_BYTES + 1],
    /// The offset in the line of each byte of the skeleton, and of its end.
    offsets: [u8; MAX_LINE_BYTES + 1],
    length: u8,
}

impl Skeleton {
    /// Makes the skeleton of a line. A branch on digits would be mispredicted, so there is none.
    fn fill(&mut self, line: &[u8]) {
        let mut length = 0u8;
        let mut is_in_run = false;
        let mut last = 0;
        for (offset, &byte) in line.iter().enumerate() {
            let is_digit = byte.is_ascii_digit();
            self.bytes[usize::from(length)] = if is_digit { b'0' } else { byte };
            self.offsets[usize::from(length)] = offset as u8;
            length += u8::from(!(is_digit & is_in_run));
            // An escape in a string takes just one character.
            is_in_run = is_digit & (last != b'\\');
            last = byte;
        }
        self.length = length;
        self.offsets[usize::from(length)] = line.len() as u8;
    }
}

/// The nodes of a text that has no `"""` block, and how many of its bytes pest had to parse.
/// Returns `None` if the text nests too deeply.
pub fn parse_lines(text: &str) -> Option<(Vec<Node>, usize)> {
    let mut nodes = Vec::with_capacity(text.len() / 2);
    let mut parsed_bytes = 0;
    let mut skeleton = Skeleton {
        bytes: [0; _],
        offsets: [0; _],
        length: 0,
    };
    let mut known: FxHashMap<Box<[u8]>, Vec<Node>> = FxHashMap::default();
    for (start, line) in lines(text) {
        if line.len() > MAX_LINE_BYTES {
            let moved = |node: Node| Node {
                start: node.start + start as u32,
                end: node.end + start as u32,
                ..node
            };
            nodes.extend(parse_whole(Rule::items, line)?.into_iter().map(moved));
            parsed_bytes += line.len();
            continue;
        }
        skeleton.fill(line.as_bytes());
        let form = &skeleton.bytes[..skeleton.length.into()];
        let template = match known.get(form) {
            Some(template) => template,
            None => {
                let template = parse_whole(Rule::items, str::from_utf8(form).ok()?)?;
                parsed_bytes += line.len();
                known.entry(form.into()).or_insert(template)
            }
        };
        let place =
            |index: u32| start as u32 + u32::from(skeleton.offsets[usize::from(index as u8)]);
        nodes.extend(template.iter().map(|node| Node {
            start: place(node.start),
            end: place(node.end),
            ..*node
        }));
    }
    Some((nodes, parsed_bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_parse_as_they_would_in_one_text() {
        let choices: [&[&str]; 7] = [
            &[
                "place ",
                "place ",
                " PLACE  ",
                "place",
                "repeat 20 { place ",
                "print \"\\12 $a34 56\"; place ",
                "grid 12x340 #",
            ],
            &["Torch", "a-12_b", "火把", "K007", "at", "$k1", "1"],
            &[" at ", " at ", " at", " AT ", " on "],
            &["1", "-20", "007", "1_000", "３4", "$n", "-", "(12 + 345)"],
            &[",", ",", ", ", "，"],
            &[
                "2",
                "-3,44",
                "2,3,4,5",
                "22 3,4",
                "2.55",
                "2 facing north",
                "9 reaching disc 10.25",
                "99999999999999999999",
            ],
            &[
                "\n",
                "\n",
                "\r\n",
                "\r",
                " \n",
                "; ",
                " # 123\n",
                "} else {\n",
                "\n\t",
                "",
            ],
        ];
        for mut random in (0..300).map(fastrand::Rng::with_seed) {
            let words = choices.iter().cycle().take(12 * choices.len());
            let mut text: String = words
                .map(|words| words[random.usize(..words.len()) * random.usize(..2)])
                .collect();
            text.push_str(&format!("\nask {}", "1,22 ".repeat(random.usize(48..53))));
            assert_eq!(
                parse_lines(&text).map(|(nodes, _)| nodes),
                parse_whole(Rule::items, &text),
                "{text:?}"
            );
        }
    }
}
