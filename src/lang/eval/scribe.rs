//! Writes an input down in its one clean form, as it is read. `scene gen` prints that form, and
//! `scene run --strict` accepts no other.

/// Where the next value goes.
#[derive(Clone, Copy, Default)]
struct Pen {
    /// Within a `line` block, whether it has written anything.
    line_has_text: Option<bool>,
    continues_line: bool,
    /// A grid ends at a blank line, so one must come before any further text.
    follows_grid: bool,
    /// The values of a `read … like` are written only with their whole line.
    is_withholding: bool,
}

/// A point that the text can be taken back to.
#[derive(Clone, Copy)]
pub struct Bookmark {
    pen: Pen,
    length: usize,
}

#[derive(Default)]
pub struct Scribe {
    /// The text is empty, or ends in a line break.
    pub text: String,
    /// The rows of the maps that have been read onto the latest board.
    pub map_rows: Vec<String>,
    pen: Pen,
}

impl Scribe {
    fn append(&mut self, text: &str) {
        if std::mem::take(&mut self.pen.follows_grid) {
            self.text.push('\n');
        }
        if std::mem::replace(&mut self.pen.continues_line, true) {
            self.text.pop();
            self.text.push(' ');
        }
        self.text.extend([text, "\n"]);
        if let Some(has_text) = &mut self.pen.line_has_text {
            *has_text = true;
        }
    }

    /// Each `read` begins a line, unless it stands in a `line` block.
    pub(super) fn begin_read(&mut self) {
        self.pen.continues_line &= self.pen.line_has_text.is_some();
    }

    pub(super) fn word(&mut self, word: &str) {
        if !self.pen.is_withholding {
            self.append(word);
        }
    }

    pub(super) fn number(&mut self, number: i64) {
        self.word(itoa::Buffer::new().format(number));
    }

    /// Writes one number of a matrix, which has a row on each line.
    pub(super) fn matrix_cell(&mut self, number: i64, begins_row: bool) {
        self.pen.continues_line = !begins_row;
        self.number(number);
        self.pen.continues_line = false;
    }

    pub(super) fn map_row(&mut self, row: String) {
        self.pen.continues_line = false;
        self.append(&row);
        self.pen.continues_line = false;
        self.map_rows.push(row);
    }

    pub(super) fn end_grid(&mut self) {
        self.pen.follows_grid = true;
    }

    pub(super) fn withhold_values(&mut self) {
        self.pen.is_withholding = true;
    }

    /// Writes the text of a `read … like`, which takes all the rest of its line.
    pub(super) fn rest_of_line(&mut self, text: &str) {
        self.append(text);
        self.pen.continues_line = false;
        self.pen.is_withholding = false;
    }

    /// Writes the words that end a `repeat until`.
    pub(super) fn last_words(&mut self, words: &str) {
        self.begin_read();
        self.append(words);
    }

    pub(super) fn begin_line(&mut self) {
        self.pen.line_has_text = Some(false);
        self.pen.continues_line = false;
    }

    pub(super) fn end_line(&mut self) {
        // A row of no values is still a line, which a program that reads by lines will ask for.
        if self.pen.line_has_text == Some(false) {
            self.append("");
        }
        self.pen.line_has_text = None;
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark {
            pen: self.pen,
            length: self.text.len(),
        }
    }

    pub fn go_back(&mut self, bookmark: Bookmark) {
        self.pen = bookmark.pen;
        // The line break at the bookmark may since have become a space.
        self.text.truncate(bookmark.length.saturating_sub(1));
        if bookmark.length > 0 {
            self.text.push('\n');
        }
    }
}
