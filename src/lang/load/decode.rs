//! Turns bytes into text, and back.

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

/// How a file was saved, so that a rewritten file can be saved in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    /// The encoding that the file's byte order mark names, if it has one.
    marked: Option<&'static encoding_rs::Encoding>,
}

impl Encoding {
    pub fn has_byte_order_mark(self) -> bool {
        self.marked.is_some()
    }

    /// Returns the bytes that `decode` would turn into `text`.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let Some(marked) = self.marked else {
            return text.into();
        };
        let text = ["\u{FEFF}", text].concat();
        if marked == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if marked == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.into()
        }
    }
}

/// The message completes a sentence that starts with the file's name.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("is not UTF-8 text, at line {line}")]
pub struct DecodeError {
    pub line: usize,
}

impl DecodeError {
    pub fn help(&self) -> &'static str {
        "if this is the file you meant, save it as UTF-8"
    }

    /// Points at the first character of `text` that stands for bytes which are no text.
    fn locate(text: &str) -> Self {
        let offset = text.find(['\0', '\u{FFFD}']).unwrap_or(0);
        Self {
            line: text[..offset].matches('\n').count() + 1,
        }
    }
}

/// Decodes UTF-8, or what a byte order mark says. The mark is dropped, and line ends are kept.
pub fn decode(bytes: Vec<u8>) -> Result<(String, Encoding), DecodeError> {
    let (text, _, is_malformed) = UTF_8.decode(&bytes);
    if is_malformed || text.contains('\0') {
        return Err(DecodeError::locate(&text));
    }
    let marked = encoding_rs::Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
    let text = match text {
        // An input can be large, so text that is already UTF-8 keeps its buffer.
        Cow::Borrowed(_) if marked.is_none() => String::from_utf8(bytes).unwrap_or_default(),
        Cow::Borrowed(_) | Cow::Owned(_) => text.into_owned(),
    };
    Ok((text, Encoding { marked }))
}

/// Decodes as `decode` does, but puts U+FFFD in place of bytes that are no letter.
pub fn decode_lossy(bytes: &[u8]) -> Result<String, DecodeError> {
    let (text, _, _) = UTF_8.decode(bytes);
    if text.contains('\0') {
        return Err(DecodeError::locate(&text));
    }
    Ok(text.into_owned())
}
