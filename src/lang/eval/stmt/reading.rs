//! The `read` statement.

use std::ops::RangeInclusive;

use super::maps::{MapInProgress, MapRow};
use crate::engine::grid::Cell;
use crate::engine::grid::geometry::COLUMN;
use crate::lang::diagnostic::{Diagnostic, Span, clip, listed, nearest, plural};
use crate::lang::eval::{Flow, InputFault, Machine, Scribe, Stop};
use crate::lang::lower::index::Sort;
use crate::lang::lower::program::{KindNames, Num, ReadMap, Reading, Text};
use crate::lang::lower::{Wanted, kinds_here, packs_declaring};
use crate::lang::syntax::words::{name_key, with_name_key};

/// What it costs to read a value, to look a kind up, and to read a row of a map.
const VALUE_WORK: u64 = 20;
const KIND_WORK: u64 = 100;
const ROW_WORK: u64 = 100;
/// What it costs to offer one kind to a generator of inputs.
const OFFERED_KIND_WORK: u64 = 10;

impl Machine<'_> {
    /// Has something written down, if the input has a scribe.
    pub fn transcribe(&mut self, write: impl FnOnce(&mut Scribe)) {
        if let Some(scribe) = self.input.scribe() {
            write(scribe);
        }
    }

    /// Where the input was last read.
    pub fn input_span(&mut self) -> Span {
        let (source, bytes) = self.input.last_place();
        Span::new(self.reporter.sources.add(source), bytes)
    }

    #[inline]
    pub fn begin_read(&mut self, prompt: Option<&Text>, span: Span) -> Flow {
        let prompt = match prompt {
            Some(prompt) if self.input.is_interactive() => Some(self.text(prompt)?),
            Some(_) | None => None,
        };
        self.input.begin(prompt.as_deref());
        self.transcribe(Scribe::begin_read);
        self.last_read = Some(span);
        Ok(())
    }

    #[inline(always)]
    pub fn read(&mut self, prompt: Option<&Text>, readings: &[Reading], span: Span) -> Flow {
        self.last_read = Some(span);
        self.owed += VALUE_WORK * readings.len() as u64;
        for (done, reading) in readings.iter().enumerate() {
            if let Reading::Number { slot, span, range } = reading
                && let Some(value) = self.input.ready_number()
            {
                let range = self.range(*range)?;
                self.state.slots[*slot as usize] = self.within_range(value, range, *span)?;
            } else {
                return self.read_slowly(prompt, &readings[done..], span);
            }
        }
        Ok(())
    }

    /// The general form of `read`, for a prompt, a kind, or a number that is not in the buffer yet.
    #[inline(never)]
    fn read_slowly(&mut self, prompt: Option<&Text>, readings: &[Reading], span: Span) -> Flow {
        self.begin_read(prompt, span)?;
        for reading in readings {
            match *reading {
                Reading::Number { slot, span, range } => {
                    let range = self.range(range)?;
                    if let Some(generator) = self.input.generator() {
                        generator.name_number(span);
                    }
                    let value = self
                        .input
                        .number(range.clone())
                        .map_err(|fault| self.input_fault(fault, "a whole number", span))?;
                    self.transcribe(|scribe| scribe.number(value));
                    self.state.slots[slot as usize] = self.within_range(value, range, span)?;
                }
                Reading::Kind {
                    slot,
                    span,
                    ref kinds,
                } => {
                    let kind = self.read_kind(kinds, span)?;
                    let name = &self.program.kinds[kind as usize].name;
                    self.transcribe(|scribe| scribe.word(name));
                    self.state.slots[slot as usize] = kind;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn range(&mut self, range: Option<[Num; 2]>) -> Flow<Option<RangeInclusive<i64>>> {
        let Some([first, last]) = range else {
            return Ok(None);
        };
        Ok(Some(self.number(first)?..=self.number(last)?))
    }

    #[inline(always)]
    pub fn within_range(
        &mut self,
        value: i64,
        range: Option<RangeInclusive<i64>>,
        span: Span,
    ) -> Flow<i64> {
        match range.filter(|range| !range.contains(&value)) {
            Some(range) => Err(self.out_of_range(value, *range.start(), *range.end(), span)),
            None => Ok(value),
        }
    }

    #[cold]
    fn out_of_range(&mut self, value: i64, first: i64, last: i64, span: Span) -> Stop {
        let wanted = if first > last {
            format!("the range {first}..{last} is empty")
        } else {
            format!("this must be from {first} to {last}")
        };
        let error = Diagnostic::error(format!(
            "the input has {value} where {first}..{last} is wanted"
        ));
        error
            .label(span, wanted)
            .label(self.input_span(), "out of range")
            .into()
    }

    /// Help for a word of an input or a sheet that is none of `kinds`.
    pub fn kind_advice(&self, word: &str, kinds: &KindNames) -> String {
        let names: Vec<&str> = kinds.values().map(|&kind| self.kind_name(kind)).collect();
        let packs = packs_declaring(
            &name_key(word),
            Wanted::Only(Sort::Kind),
            self.host.importer,
        );
        match nearest(word, names.iter().copied()) {
            _ if packs.len() > 1 => format!(
                "the packs {} both declare it: use exactly one of them above, or declare your own",
                listed(&packs, "and")
            ),
            Some(near) => format!("did you mean `{near}`?"),
            None if names.is_empty() => "no kind is declared above this statement".into(),
            None => kinds_here(names),
        }
    }

    fn read_kind(&mut self, kinds: &KindNames, span: Span) -> Flow<i64> {
        if let Some(generator) = self.input.generator() {
            self.owed += OFFERED_KIND_WORK * kinds.len() as u64;
            let place = generator.kind(kinds.len());
            if let Some(&kind) = place.and_then(|place| kinds.values().nth(place)) {
                return Ok(kind.into());
            }
        }
        let word = match self.input.word() {
            Ok(word) => word,
            Err(fault) => return Err(self.input_fault(fault, "a kind's name", span)),
        };
        self.owed += KIND_WORK;
        if let Some(&kind) = with_name_key(word, |key| kinds.get(key)) {
            return Ok(kind.into());
        }
        let word = word.to_owned();
        Err(self.not_a_kind(&word, kinds, span))
    }

    /// The kind that a word of the input names.
    pub fn kind_called(&mut self, word: &str, kinds: &KindNames, span: Span) -> Flow<i64> {
        with_name_key(word, |key| kinds.get(key))
            .map(|&kind| kind.into())
            .ok_or_else(|| self.not_a_kind(word, kinds, span))
    }

    #[cold]
    fn not_a_kind(&mut self, word: &str, kinds: &KindNames, span: Span) -> Stop {
        let word = clip(word);
        let help = self.kind_advice(&word, kinds);
        let error = Diagnostic::error(format!("the input has `{word}`, which is not a kind"));
        error
            .label(span, "this reads a kind's name")
            .label(self.input_span(), "unknown kind")
            .help(help)
            .into()
    }

    #[cold]
    pub fn input_fault(&mut self, fault: InputFault, wanted: &str, span: Span) -> Stop {
        let place = self.input_span();
        let found = clip(self.reporter.sources.text(place));
        let (message, label) = match fault {
            InputFault::Unreadable(error) => {
                return error.label(span, format!("this needs {wanted}")).into();
            }
            InputFault::Ended if place.end == 0 => {
                let error = Diagnostic::error("the input is empty")
                    .label(span, format!("this needs {wanted}"));
                return error
                    .label(place, "it ends here")
                    .help("give it on standard input, or with `--input FILE`")
                    .into();
            }
            InputFault::Ended => ("the input ends too early".into(), "it ends here"),
            InputFault::TooLarge => (
                format!("the input has {found}, which would overflow 64 bits"),
                "too large",
            ),
            InputFault::NotANumber => (
                format!("the input has `{found}` where a whole number is wanted"),
                "not a whole number",
            ),
        };
        let error = Diagnostic::error(message)
            .label(span, format!("this needs {wanted}"))
            .label(place, label);
        Stop::Error(if found.contains([',', ';']) {
            error.help("the input's values are parted by white space only")
        } else {
            error
        })
    }

    pub fn read_map(&mut self, map: &ReadMap, span: Span) -> Flow {
        self.state.current.frame.require(span)?;
        let mut drawing = self.begin_map(map.alphabet.as_ref())?;
        let board = self.state.current.frame.area();
        self.last_read = Some(span);
        let width = board.length(COLUMN);
        let mut known = None;
        if self.input.generator().is_some() {
            let marks = self.marks_to_draw(&drawing.key)?;
            if let Some(generator) = self.input.generator() {
                generator.map(board.end, &marks);
            }
        }
        for (number, first) in (1..).zip(board.with_range(COLUMN, 0..1).cells()) {
            if self.input.is_interactive() {
                self.input.begin(None);
            }
            if let Err(fault) = self.input.line() {
                return Err(self.input_fault(
                    fault,
                    &format!("row {number} of {}", board.rows()),
                    span,
                ));
            }
            let (source, bytes) = self.input.last_place();
            let id = known
                .filter(|&id| std::sync::Arc::ptr_eq(self.reporter.sources.get(id), &source))
                .unwrap_or_else(|| self.reporter.sources.add(source.clone()));
            known = Some(id);
            let row = MapRow {
                text: &source.text[bytes.clone()],
                span: Span::new(id, bytes),
                origin: map.origin,
            };
            let cells = drawing.key.width(row.text) as u64;
            if cells > width.into() || (cells < width.into() && !drawing.key.draws_spaces) {
                return Err(
                    Diagnostic::error("a row of the input's map does not fit the board")
                        .label(
                            span,
                            format!("each row needs {}", plural(width.into(), "cell")),
                        )
                        .label(row.span, format!("this one has {cells}"))
                        .into(),
                );
            }
            self.charge(ROW_WORK)?;
            self.draw_read_row(row, first, width, &mut drawing, span)?;
        }
        self.finish_map(drawing).map_err(|stop| {
            stop.map_error(|error| error.label_first(span, "in the map that this reads"))
        })
    }

    /// Draws a row of the input for the statement at `span`.
    pub fn draw_read_row(
        &mut self,
        row: MapRow,
        first: Cell,
        width: u32,
        drawing: &mut MapInProgress,
        span: Span,
    ) -> Flow {
        self.transcribe(|scribe| {
            let cells = drawing.key.cells(row.text).map(|(_, mark)| mark);
            let padded = cells.chain(std::iter::repeat(' ')).take(width as usize);
            scribe.map_row(padded.collect());
        });
        let drawn = self.draw_row(row, first, width, drawing);
        drawn.map_err(|stop| {
            stop.map_error(|error| error.label_first(span, "in the map that this reads"))
        })
    }

    pub fn check_input_is_used_up(&mut self) -> Flow {
        // After an error, the rest of a scenario's input is left over through no fault of its own.
        if self.reporter.outcome.errors > 0 || self.input.is_interactive() {
            return Ok(());
        }
        let Some(read) = self.last_read else {
            return Ok(());
        };
        if self.input.word().is_err() {
            return Ok(());
        }
        Err(Diagnostic::error("the input has more than the scene reads")
            .label(read, "this was the last `read`")
            .label(self.input_span(), "this is left over")
            .help("check the counts in the input against the values that follow them")
            .into())
    }
}
