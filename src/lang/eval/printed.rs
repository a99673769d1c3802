//! What a scene has printed, kept for `expect output`.

#[derive(Default)]
pub struct Printed {
    text: String,
    /// The next `expect output` compares the text from this byte on.
    compared_from: usize,
    /// An open snapshot can bring back the text up to this byte, so that much must stay.
    needed_to: usize,
}

/// A moment that `Printed` can go back to.
pub struct PrintedMark {
    length: usize,
    compared_from: usize,
    needed_to: usize,
}

impl Printed {
    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    pub fn push_line(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
    }

    /// Leaves all that has been printed so far out of the next comparison.
    pub fn skip_all(&mut self) {
        self.compared_from = self.text.len();
    }

    /// Takes the text that has not been compared yet.
    pub fn take_uncompared(&mut self) -> String {
        let uncompared = self.text[self.compared_from..].to_owned();
        self.text.truncate(self.needed_to);
        self.skip_all();
        uncompared
    }

    pub fn mark(&mut self) -> PrintedMark {
        PrintedMark {
            length: self.text.len(),
            compared_from: self.compared_from,
            needed_to: std::mem::replace(&mut self.needed_to, self.text.len()),
        }
    }

    pub fn go_back_to(&mut self, mark: &PrintedMark) {
        self.text.truncate(mark.length);
        self.compared_from = mark.compared_from;
    }

    pub fn release(&mut self, mark: PrintedMark) {
        self.needed_to = mark.needed_to;
    }
}
