//! The characters that other keyboards and word processors put in place of ASCII.

/// How far the full-width forms, from `！` to `～`, lie from their twins in ASCII.
const FULL_WIDTH_OFFSET: u32 = 0xFEE0;

/// The ASCII text that a character stands for, if it is such a twin.
pub fn ascii_twin(c: char) -> Option<String> {
    let twin = match c {
        '！'..='～' => return char::from_u32(c as u32 - FULL_WIDTH_OFFSET).map(String::from),
        '。' | '｡' | '﹒' | '·' | '・' => ".",
        '…' | '‥' => "..",
        '、' | '､' | '﹐' | '﹑' => ",",
        '﹔' => ";",
        '“' | '”' | '„' | '‘' | '’' | '「' | '」' | '『' | '』' | '«' | '»' | '〝' | '〞' => {
            "\""
        }
        '【' | '〖' => "{",
        '】' | '〗' => "}",
        '〔' | '｟' => "(",
        '〕' | '｠' => ")",
        '《' | '〈' => "<",
        '》' | '〉' => ">",
        '≤' | '⩽' => "<=",
        '≥' | '⩾' => ">=",
        '≠' => "!=",
        '—' | '–' | '−' | '‐' | '‑' => "-",
        '÷' => "/",
        '〜' => "~",
        '￥' | '¥' => "$",
        _ => return None,
    };
    Some(twin.into())
}
