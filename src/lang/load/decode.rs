//! Bytes, as people save them, to text and back.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    /// The bytes that `decode` would turn into `text`.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let units = || std::iter::once(0xFEFF).chain(text.encode_utf16());
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithBom => ["\u{FEFF}", text].concat().into(),
            Self::Utf16Le => units().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => units().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// Each message completes a sentence that starts with the file's name.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("is not a text file: it holds binary data")]
    Binary,
    #[error("looks like UTF-16 without a byte order mark")]
    Utf16WithoutBom,
    #[error("is in the UTF-32 encoding")]
    Utf32,
    #[error("is damaged or cut-off UTF-16")]
    DamagedUtf16,
    #[error(
        "is not UTF-8 from line {line} on: it seems to be in a legacy encoding such as {guess}"
    )]
    Legacy { line: usize, guess: &'static str },
}

impl DecodeError {
    pub fn help(&self) -> &'static str {
        match self {
            Self::Binary => "check that this is the file you meant",
            Self::Utf16WithoutBom | Self::Utf32 | Self::DamagedUtf16 | Self::Legacy { .. } => {
                "save it as UTF-8"
            }
        }
    }
}

/// Decodes UTF-8, or UTF-16 with a byte order mark. The mark is dropped; line ends stay as they are.
pub fn decode(mut bytes: Vec<u8>) -> Result<(String, Encoding), DecodeError> {
    let utf16 = |codec: &'static encoding_rs::Encoding, encoding| {
        let text = codec.decode_without_bom_handling_and_without_replacement(&bytes[2..]);
        text.map(|text| (text.into_owned(), encoding))
            .ok_or(DecodeError::DamagedUtf16)
    };
    let encoding = match bytes[..] {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => return Err(DecodeError::Utf32),
        [0xFF, 0xFE, ..] => return utf16(encoding_rs::UTF_16LE, Encoding::Utf16Le),
        [0xFE, 0xFF, ..] => return utf16(encoding_rs::UTF_16BE, Encoding::Utf16Be),
        [0xEF, 0xBB, 0xBF, ..] => {
            bytes.drain(..3);
            Encoding::Utf8WithBom
        }
        _ => Encoding::Utf8,
    };
    if memchr::memchr(0, &bytes).is_some() {
        return Err(if looks_like_utf16(&bytes) {
            DecodeError::Utf16WithoutBom
        } else {
            DecodeError::Binary
        });
    }
    String::from_utf8(bytes)
        .map(|text| (text, encoding))
        .map_err(|error| not_utf8(error.as_bytes(), error.utf8_error().valid_up_to()))
}

/// Mostly-ASCII text in UTF-16 has a zero in every other byte.
fn looks_like_utf16(bytes: &[u8]) -> bool {
    let pairs = || bytes.chunks_exact(2).take(256);
    let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let ascii = |zero: usize| {
        pairs()
            .filter(|pair| pair[zero] == 0 && is_text(pair[1 - zero]))
            .count()
    };
    ascii(0).max(ascii(1)) * 2 > pairs().count()
}

fn not_utf8(bytes: &[u8], valid: usize) -> DecodeError {
    let sample = &bytes[valid..bytes.len().min(valid + 4096)];
    if sample
        .iter()
        .filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace())
        .count()
        * 20
        > sample.len()
    {
        return DecodeError::Binary;
    }
    // East Asian encodings spend two bytes on a character; Western ones have lone high bytes among ASCII.
    let paired = sample.get(1).is_some_and(|byte| !byte.is_ascii());
    let guess = if paired {
        "GBK, Big5 or Shift JIS"
    } else {
        "Windows-1252 (Latin-1) or GBK"
    };
    DecodeError::Legacy {
        line: memchr::memchr_iter(b'\n', &bytes[..valid]).count() + 1,
        guess,
    }
}
