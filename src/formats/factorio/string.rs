//! A blueprint string: the character `0`, then base64 of zlib of JSON.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_PAD_INDIFFERENT};

use crate::formats::unpack::{Packing, unpack};
use crate::lang::import::{Allowance, Fault, File};

/// The largest books that players share unpack to a fraction of this.
const MAX_JSON_BYTES: u64 = 256 << 20;
const COPY_AGAIN: &str =
    "in the game, export the blueprint to a string, and paste all of it into the file";

/// Gives the JSON. White space may stand anywhere, since forums and editors wrap long lines.
pub fn decode(file: File, allowance: &Allowance) -> Result<String, Fault> {
    let source = file.into_text("it", allowance)?;
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{200B}');
    let text = source
        .text
        .trim_matches(|c| is_padding(c) || matches!(c, '"' | '`'));
    if text.starts_with('{') {
        return Ok(text.into());
    }
    let letters: String = text.chars().filter(|&c| !is_padding(c)).collect();
    let Some(letters) = letters.strip_prefix('0') else {
        return Err(
            Fault::new("it is not a blueprint string, which starts with `0`").help(format!(
                "{COPY_AGAIN}; if it is a sheet saved as text, rename it to end in .tsv; \
                 if it is a plain grid, add `as grid`"
            )),
        );
    };
    let letters = letters.trim_end_matches('=');
    if let Some(stray) = letters
        .chars()
        .find(|c| !c.is_ascii_alphanumeric() && !matches!(c, '+' | '/'))
    {
        let cause = if stray == '=' {
            "more follows the end of its string".into()
        } else {
            format!("it holds `{stray}`, which no blueprint string does")
        };
        return Err(
            Fault::damaged(cause).help("the file must hold one blueprint string, and nothing else")
        );
    }
    // A string that is cut off may end inside a group of four letters. Unpacking names that cause.
    let whole_groups = || {
        STANDARD
            .decode(&letters[..letters.len() / 4 * 4])
            .unwrap_or_default()
    };
    let packed = STANDARD_PAD_INDIFFERENT
        .decode(letters)
        .unwrap_or_else(|_| whole_groups());
    let json = unpack(Packing::Zlib, &packed, MAX_JSON_BYTES, allowance).map_err(|fault| {
        if fault.cause.is_some() {
            fault
        } else {
            fault.help(COPY_AGAIN)
        }
    })?;
    let json = json.ok_or_else(|| {
        Fault::new("it unpacks to more than the limit of 256 MiB")
            .help("export one blueprint, or a smaller book")
    })?;
    // The game passes on whatever bytes a label holds.
    Ok(String::from_utf8(json)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
}

pub fn encode(json: &str) -> Result<String, Fault> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::best());
    let packed = encoder
        .write_all(json.as_bytes())
        .and_then(|()| encoder.finish())
        .map_err(|error| Fault::new(format!("it cannot be packed: {error}")))?;
    Ok(format!("0{}\n", STANDARD.encode(packed)))
}
