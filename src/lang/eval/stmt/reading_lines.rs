//! The forms of input that go by lines, or that run until something comes: `read grid`, `like` and
//! `repeat until`.

use std::ops::Range;

use super::maps::MapRow;
use crate::lang::diagnostic::{Diagnostic, Span, clip, grouped, plural};
use crate::lang::eval::input::parse_number;
use crate::lang::eval::{Flow, InputFault, Machine, Scribe};
use crate::lang::lower::program::{FormPart, Num, ReadGrid, ReadLike, Reading, Spanned, Text};
use crate::lang::syntax::words::ascii_digit;
use crate::lang::view::{Coordinates, Frame};

/// The most iterations and the longest sides that are generated where there is no `at most`.
const GENERATED_WITHOUT_LIMIT: u64 = 20;
/// What it costs to match a line with the form after `like`, and each of its bytes.
const LIKE_WORK: u64 = 150;
const LIKE_BYTE_WORK: u64 = 4;
/// What it costs to read a row of a grid.
const GRID_ROW_WORK: u64 = 100;
/// What it costs to look for the words that end a loop.
const UNTIL_WORK: u64 = 20;

/// A `repeat until` that is running.
pub struct InputLoop {
    /// The words that end the loop. They are empty for `until end`.
    words: String,
    at_most: Option<u64>,
    /// How many iterations there are to be, if the input is generated.
    pub planned: Option<u64>,
    iterations: u64,
    /// How far the input had been read when the last iteration began.
    position: Option<usize>,
}

/// Matches a line with the form after `like`, and returns the bytes of each value. The error holds
/// the offset of the first mismatch, and what was wanted there.
fn match_form(like: &ReadLike, line: &str) -> Result<Vec<Range<usize>>, (usize, String)> {
    let mut values = vec![0..0; like.readings.len()];
    let mut rest = line.trim_start();
    let parts = &like.form.node;
    let at = |rest: &str| line.len() - rest.len();
    for (index, part) in parts.iter().enumerate() {
        let reading = match part {
            FormPart::Plain(text) => {
                for (gap, word) in text.split(char::is_whitespace).enumerate() {
                    rest = if gap > 0 { rest.trim_start() } else { rest };
                    rest = rest
                        .strip_prefix(word)
                        .ok_or_else(|| (at(rest), format!("`{}`", clip(word))))?;
                }
                continue;
            }
            FormPart::Value(reading) => *reading,
        };
        rest = rest.trim_start();
        let (after, wanted) = match like.readings[reading] {
            Reading::Number { .. } => {
                let digits = rest.strip_prefix(['-', '+']).unwrap_or(rest);
                let after = digits.trim_start_matches(|c| ascii_digit(c).is_ascii_digit());
                (
                    if after.len() < digits.len() {
                        after
                    } else {
                        rest
                    },
                    "a whole number",
                )
            }
            Reading::Kind { .. } => {
                let end = if let Some(FormPart::Plain(next)) = parts.get(index + 1) {
                    next.trim_start().chars().next()
                } else {
                    None
                };
                (
                    rest.trim_start_matches(|c: char| !c.is_whitespace() && Some(c) != end),
                    "a kind's name",
                )
            }
        };
        if after.len() == rest.len() {
            return Err((at(rest), wanted.into()));
        }
        values[reading] = at(rest)..at(after);
        rest = after;
    }
    if rest.is_empty() {
        Ok(values)
    } else {
        Err((at(rest.trim_start()), "the end of the line".into()))
    }
}

impl Machine<'_> {
    pub fn read_like(&mut self, like: &ReadLike, span: Span) -> Flow {
        if self.input.generator().is_some() {
            self.transcribe(Scribe::withhold_values);
            self.read(None, &like.readings, span)?;
        } else {
            self.match_line(like, span)?;
        }
        if self.input.scribe().is_some() {
            let line = self.filled_form(like);
            self.transcribe(|scribe| scribe.rest_of_line(&line));
        }
        Ok(())
    }

    fn match_line(&mut self, like: &ReadLike, span: Span) -> Flow {
        self.begin_read(like.prompt.as_ref(), span)?;
        if let Err(fault) = self.input.line() {
            return Err(self.input_fault(fault, "a line", span));
        }
        let (source, bytes) = self.input.last_place();
        let line = &source.text[bytes.clone()];
        self.charge(LIKE_WORK + LIKE_BYTE_WORK * line.len() as u64)?;
        let values = match_form(like, line).map_err(|(at, wanted)| {
            let place = self.input_span();
            Diagnostic::error("a line of the input does not have the form that is read")
                .label(like.form.span, "this is the form")
                .label(
                    Span {
                        start: place.start + at as u32,
                        ..place
                    },
                    format!("expected {wanted} here"),
                )
        })?;
        for (reading, value) in like.readings.iter().zip(values) {
            self.input
                .point_at(bytes.start + value.start..bytes.start + value.end);
            match *reading {
                Reading::Number { slot, span, range } => {
                    let number = parse_number(&line[value])
                        .map_err(|fault| self.input_fault(fault, "a whole number", span))?;
                    let range = self.range(range)?;
                    self.state.slots[slot as usize] = self.within_range(number, range, span)?;
                }
                Reading::Kind {
                    slot,
                    span,
                    ref kinds,
                } => {
                    self.state.slots[slot as usize] =
                        self.kind_called(&line[value], kinds, span)?;
                }
            }
        }
        Ok(())
    }

    /// The form after `like`, with the values that have just been read.
    fn filled_form(&self, like: &ReadLike) -> String {
        let mut line = String::new();
        let mut follows_value = false;
        for part in &like.form.node {
            match part {
                FormPart::Plain(text) => line.push_str(text),
                FormPart::Value(reading) => {
                    line.extend(follows_value.then_some(' '));
                    line += &match like.readings[*reading] {
                        Reading::Number { slot, .. } => self.state.slots[slot as usize].to_string(),
                        Reading::Kind { slot, .. } => self
                            .kind_name(self.state.slots[slot as usize] as u32)
                            .into(),
                    };
                }
            }
            follows_value = matches!(part, FormPart::Value(_));
        }
        line
    }

    pub fn read_grid(&mut self, grid: &ReadGrid, span: Span) -> Flow {
        let low = grid
            .from
            .as_ref()
            .map_or(Ok(Coordinates::new(0, 0, None)), |from| {
                self.coordinates(from)
            })?;
        let limit = grid
            .at_most
            .as_ref()
            .map(|size| self.coordinates(size))
            .transpose()?;
        // Converts rows and columns to the order of a size, and back.
        let ordered = |[first, second]: [i64; 2]| {
            if grid.is_x_first {
                [second, first]
            } else {
                [first, second]
            }
        };
        let most = limit.map(|limit| ordered([limit.numbers()[0], limit.numbers()[1]]));
        let mut drawing = self.begin_map(grid.alphabet.as_ref())?;
        self.begin_read(None, span)?;
        if self.input.generator().is_some() {
            let most = most.unwrap_or([GENERATED_WITHOUT_LIMIT as i64; 2]);
            let marks = self.marks_to_draw(&drawing.key)?;
            if let Some(generator) = self.input.generator() {
                generator.grid(most, &marks);
            }
        }
        let lines = self
            .lines_of_grid()
            .map_err(|fault| self.input_fault(fault, "a grid", span))?;
        let source = self.input.last_place().0;
        let id = self.input_span().source;
        let row = |bytes: &Range<usize>| MapRow {
            text: &source.text[bytes.clone()],
            span: Span::new(id, bytes.clone()),
            origin: grid.origin,
        };
        self.charge(
            lines
                .iter()
                .map(|line| GRID_ROW_WORK + line.len() as u64)
                .sum(),
        )?;
        let first = row(&lines[0]);
        let mut width = 0;
        for (number, row) in lines.iter().map(row).enumerate() {
            let cells = drawing.key.width(row.text) as u64;
            if number > 0 && cells != width && !drawing.key.draws_spaces {
                return Err(
                    Diagnostic::error("the rows of the input's grid differ in length")
                        .label(span, "this reads up to a blank line")
                        .label(
                            first.span,
                            format!("the first row has {}", plural(width, "cell")),
                        )
                        .label(row.span, format!("this one has {cells}"))
                        .help(
                            "if the grid is followed by more input without a blank line, give it \
                             a size and use `read map`",
                        )
                        .into(),
                );
            }
            width = width.max(cells);
        }
        let size = [lines.len() as i64, width as i64];
        let [across, down] = ordered(size);
        if let Some((written, most)) = grid.at_most.zip(most)
            && (size[0] > most[0] || size[1] > most[1])
        {
            return Err(Diagnostic::error(format!(
                "the input's grid is too large: it is {across} x {down}"
            ))
            .label(written.span, "this is the most that is allowed")
            .label(first.span, "it begins here")
            .into());
        }
        self.start_board(Frame::new(
            Coordinates::new(across, down, None),
            low,
            grid.is_x_first,
            span,
            span,
        )?)?;
        self.state.current.grid_input = Some((span, first.span));
        for (number, row) in (0..).zip(lines.iter().map(row)) {
            self.draw_read_row(row, [0, number, 0], width as u32, &mut drawing, span)?;
        }
        self.transcribe(Scribe::end_grid);
        self.finish_map(drawing)
    }

    /// The bytes of each line up to a blank one or the end. There is at least one.
    fn lines_of_grid(&mut self) -> Result<Vec<Range<usize>>, InputFault> {
        self.input.line()?;
        let mut lines = vec![self.input.last_place().1];
        while self.input.next_line()? {
            lines.push(self.input.last_place().1);
        }
        Ok(lines)
    }

    pub fn begin_until(
        &mut self,
        words: Option<&Spanned<Text>>,
        at_most: Option<Num>,
    ) -> Flow<InputLoop> {
        let text = words.map_or(Ok(String::new()), |words| self.text(&words.node))?;
        if let Some(words) = words
            && text.trim().is_empty()
        {
            let error = Diagnostic::error("`repeat until` has no word to wait for")
                .label(words.span, "this is blank");
            return Err(error
                .help("to read until the input ends, write `repeat until end`")
                .into());
        }
        let at_most = at_most
            .map(|most| self.number(most).map(i64::unsigned_abs))
            .transpose()?;
        let planned = self.input.generator().map(|generator| {
            generator.iterations(at_most.unwrap_or(GENERATED_WITHOUT_LIMIT), &text)
        });
        Ok(InputLoop {
            words: text,
            at_most,
            planned,
            iterations: 0,
            position: None,
        })
    }

    /// Tests the input before an iteration, and takes the words that end the loop if they have
    /// come.
    pub fn has_another_iteration(&mut self, until: &mut InputLoop, span: Span) -> Flow<bool> {
        until.iterations += 1;
        let goes_on = match until.planned {
            Some(planned) => until.iterations <= planned,
            None => self.has_more_input(until, span)?,
        };
        if !goes_on && !until.words.is_empty() {
            self.transcribe(|scribe| scribe.last_words(&until.words));
        }
        Ok(goes_on)
    }

    fn has_more_input(&mut self, until: &mut InputLoop, span: Span) -> Flow<bool> {
        if until.position.replace(self.input.position()) == Some(self.input.position()) {
            return Err(Diagnostic::error(
                "a turn of this loop has read nothing, so it would never end",
            )
            .label(span, "each turn must take something from the input")
            .into());
        }
        self.charge(UNTIL_WORK + until.words.len() as u64)?;
        self.last_read.get_or_insert(span);
        let is_over = match self.input.take_words(&until.words) {
            Err(InputFault::Ended) if until.words.is_empty() => true,
            Err(fault) => {
                return Err(self.input_fault(
                    fault,
                    &format!("`{}` to end it", clip(&until.words)),
                    span,
                ));
            }
            Ok(has_words) => has_words && !until.words.is_empty(),
        };
        if let Some(most) = until.at_most
            && !is_over
            && until.iterations > most
        {
            let _ = self.input.word();
            return Err(Diagnostic::error(format!(
                "the input goes on after {}",
                plural(most, "turn")
            ))
            .label(span, format!("this allows at most {}", grouped(most)))
            .label(self.input_span(), "this would begin another")
            .into());
        }
        Ok(!is_over)
    }
}
