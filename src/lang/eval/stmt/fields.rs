//! The statements that change stored fields, and the warning for a definition that they outdate.

use std::ops::RangeInclusive;

use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::engine::grid::{Area, Array3, Cells, Numbers, Task};
use crate::lang::diagnostic::{Diagnostic, Span, clip};
use crate::lang::eval::{Flow, Machine};
use crate::lang::lower::program::{Captures, FieldId, Num, Set};

/// What it costs to read one cell's number.
const READ_WORK: u64 = 20;
/// Numbers are read in batches of at most this many cells, and then stored together.
const BATCH_CELLS: u32 = 1 << 16;

/// Cuts a board into boxes whose cells follow each other in reading order.
fn batches(board: Area) -> impl Iterator<Item = Area> {
    let columns = board.length(COLUMN).min(BATCH_CELLS);
    let rows = BATCH_CELLS / columns;
    board.range(LAYER).flat_map(move |layer| {
        board
            .range(ROW)
            .step_by(rows as usize)
            .flat_map(move |row| {
                let lefts = board.range(COLUMN).step_by(columns as usize);
                lefts.map(move |column| {
                    Area::at([layer, row, column], [1, rows, columns]).meet(board)
                })
            })
    })
}

impl<'a> Machine<'a> {
    pub fn set(&mut self, set: &Set, span: Span) -> Flow {
        self.state.current.frame.require(span)?;
        let cells = match &set.on {
            Some(region) => match self.lone_cell(region)? {
                Some(cell) => {
                    return self.calculate(&set.formula, |calculator, root| {
                        calculator.store_at(root, cell, set.field)
                    });
                }
                None => self.cells(region, span)?,
            },
            None => Cells::of(self.state.current.frame.area()),
        };
        self.calculate(&set.formula, |calculator, root| {
            calculator.store(root, &cells, set.field)
        })?;
        self.pay(Task::Fields)
    }

    pub fn read_field(&mut self, field: FieldId, range: Option<[Num; 2]>, span: Span) -> Flow {
        self.state.current.frame.require(span)?;
        let board = self.state.current.frame.area();
        let range = self.range(range)?;
        let work = board.volume().saturating_mul(READ_WORK);
        self.budget.spend(work, Task::Fields)?;
        self.begin_read(None, span)?;
        if let Some((generator, range)) = self.input.generator().zip(range.clone()) {
            generator.matrix(board.end, range);
        }
        self.state.current.board.clear_field(field, self.budget)?;
        for batch in batches(board) {
            let mut numbers = Array3::filled(batch, 0);
            self.read_batch(&mut numbers, &range, span)?;
            self.transcribe(|scribe| {
                for cell in batch.cells() {
                    scribe.matrix_cell(numbers.get(cell), cell[COLUMN] == 0);
                }
            });
            let stored = self.state.current.board.field_mut(field, self.budget)?;
            stored.write(&Numbers::narrowed(&numbers), None, self.budget)?;
        }
        self.pay(Task::Fields)
    }

    fn read_batch(
        &mut self,
        batch: &mut Array3<i64>,
        range: &Option<RangeInclusive<i64>>,
        span: Span,
    ) -> Flow {
        let area = batch.area();
        let numbers = batch.values_mut();
        let allowed = range.clone().unwrap_or(i64::MIN..=i64::MAX);
        let mut done = 0;
        loop {
            done += self
                .input
                .ready_numbers(&mut numbers[done..], allowed.clone());
            if done == numbers.len() {
                return Ok(());
            }
            let number = match self.input.ready_number() {
                Some(number) => number,
                None => self.read_cell_slowly(area, done, range, span)?,
            };
            numbers[done] = self.within_range(number, range.clone(), span)?;
            done += 1;
        }
    }

    /// Reads the number of a batch's nth cell, which is not in the input's buffer yet.
    fn read_cell_slowly(
        &mut self,
        batch: Area,
        index: usize,
        range: &Option<RangeInclusive<i64>>,
        span: Span,
    ) -> Flow<i64> {
        self.input.number(range.clone()).map_err(|fault| {
            let cell = batch.cells().nth(index).unwrap_or(batch.low);
            let wanted = format!("a number for {}", self.state.current.frame.written(cell));
            self.input_fault(fault, &wanted, span)
        })
    }

    /// Works out the values of a definition, and notes the stored fields that they come from.
    pub fn capture(&mut self, captures: &'a Captures) -> Flow {
        self.fields_read = Some(Vec::new());
        let ended = self.body(&captures.statements);
        let fields = self.state.current.board.fields();
        let read = self.fields_read.take().into_iter().flatten();
        let sources: Vec<_> = read.map(|id| (id, fields.revision(id))).collect();
        if sources.is_empty() {
            self.state.captured_fields.remove(&captures.definition);
        } else {
            let captured = &mut self.state.captured_fields;
            captured.insert(captures.definition, sources);
        }
        ended
    }

    #[inline]
    pub fn note_field_read(&mut self, id: FieldId) {
        if let Some(read) = &mut self.fields_read
            && !read.contains(&id)
        {
            read.push(id);
        }
    }

    /// Warns if a value in a definition came from a stored field that has changed since. `name` is
    /// where the definition is declared, and `used` where it is used.
    pub fn warn_if_outdated(&mut self, name: Span, used: Span) -> Flow {
        let Some(sources) = self.state.captured_fields.get(&name) else {
            return Ok(());
        };
        let fields = self.state.current.board.fields();
        let Some(&(id, _)) = sources
            .iter()
            .find(|&&(id, old)| fields.revision(id) != old)
        else {
            return Ok(());
        };
        let field = clip(&self.program.fields[id as usize].name);
        let texts = &self.reporter.sources;
        let shown = clip(texts.text(name)).into_owned();
        self.reporter.warn_once(used, || {
            Diagnostic::warning(format!(
                "`{shown}` holds a value from before `{field}` was changed"
            ))
            .label(used, "used here")
            .label(name, "its values in parentheses were worked out here")
            .help(format!(
                "define `{shown}` again below the change, or pass the value as an argument; to keep \
                 the old value, put it in a variable first"
            ))
        })
    }
}
