//! What `as grid` says of a file whose ending does not tell how to read it.

#[derive(Clone, Debug, Default)]
pub struct GridLayout {
    /// Whether blank and skipped lines part several levels.
    pub is_collection: bool,
    /// The JSON Pointer after `at`.
    pub pointer: Option<String>,
    /// What stands between two cells, if a cell is not one character.
    pub separator: Option<String>,
    /// The first and the last line, counted from 1. A negative last line counts from the end.
    pub lines: Option<[i64; 2]>,
    /// The beginnings of the lines that are left out.
    pub skipped: Vec<String>,
}
