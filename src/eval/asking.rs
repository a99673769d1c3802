//! The statements that print: `ask`, `list`, `print` and `show`.

use rustc_hash::FxHashMap;

use super::limits::{self, MAX_PRINTED_CELLS};
use super::maps::lone_character;
use super::picture::Rulers;
use super::regions::Regions;
use super::{Answer, Event, Flow, Machine};
use crate::diagnostic::Span;
use crate::grid::geometry::{COLUMN, LAYER, ROW};
use crate::grid::{Among, Area, Cell, Facing, Field, Task};
use crate::lower::program::{self, KindId, Meaning, Region, State, TextPart, View};

/// What an answer costs to print in any format, and each of its bytes.
const ANSWER_WORK: u64 = 200;
const BYTE_WORK: u64 = 4;

impl Machine<'_> {
    /// Prints what `write` adds to an empty text.
    #[inline]
    pub(super) fn answer(&mut self, answer: Answer, write: impl FnOnce(&mut Self, &mut String) -> Flow) -> Flow {
        let mut text = std::mem::take(&mut self.line);
        text.clear();
        write(self, &mut text)?;
        if self.program.checks_output {
            self.printed.extend([&text, "\n"]);
        }
        self.send(Event::Answer(&Answer { text: &text, ..answer })).inspect_err(|_| self.offer_glimpse(answer.cell))?;
        self.owed += ANSWER_WORK + BYTE_WORK * text.len() as u64;
        self.line = text;
        if self.owed < 1 << 15 { Ok(()) } else { self.pay(Task::Printing) }
    }

    pub(super) fn print_number(&mut self, value: i64, statement: &'static str, span: Span) -> Flow {
        self.answer(Answer { value: Some(value), ..Answer::new(span, statement) }, |_, text| {
            text.push_str(itoa::Buffer::new().format(value));
            Ok(())
        })
    }

    pub(super) fn print_text(&mut self, parts: &[TextPart], span: Span) -> Flow {
        self.answer(Answer::new(span, "print"), |this, text| this.write_text(parts, [0; 3], text))
    }

    pub(super) fn state(&mut self, cell: Cell) -> Flow<State> {
        let board = &mut self.stage.board;
        self.owed += 60 + board.lookup_work();
        Ok(if board.is_wall(cell) {
            State::Wall
        } else if board.occupant(cell, self.budget)?.is_some() {
            State::Occupied
        } else if board.is_covered(cell, self.budget)? {
            State::Covered
        } else {
            State::Uncovered
        })
    }

    pub(super) fn ask(&mut self, cell: &program::Cell, span: Span) -> Flow {
        let cell = self.cell(cell)?;
        let state = self.state(cell)?;
        let answer = Answer { cell: Some(self.stage.frame.written(cell)), ..Answer::new(span, "ask") };
        self.answer(answer, |this, text| match (this.wordings[state as usize], state) {
            (Some(wording), _) => this.write_text(wording, cell, text),
            (_, State::Occupied) => this.write_text(&[TextPart::Occupant], cell, text),
            (_, State::Wall | State::Covered | State::Uncovered) => {
                text.push_str(state.word());
                Ok(())
            }
        })
    }

    pub(super) fn list(&mut self, region: &Region, span: Span) -> Flow {
        let mut out = Regions::default();
        let root = self.region(region, span, &mut out)?;
        // Counting first refuses a vast answer even where its cells could not be held.
        let count = if self.stage.frame.area().volume() > MAX_PRINTED_CELLS {
            self.stage.board.count(&out.nodes, root, self.budget)?
        } else {
            1
        };
        match count {
            0 => return Ok(()),
            1..=MAX_PRINTED_CELLS => {}
            _ => {
                return Err(limits::too_many_cells(
                    count,
                    span,
                    "`count` it instead, or list a part: `list REGION and CELL..CELL`",
                )
                .into());
            }
        }
        self.stage.board.cells(&out.nodes, root, self.budget)?.iter().try_for_each(|cell| {
            let written = self.stage.frame.written(cell);
            self.answer(Answer { cell: Some(written), ..Answer::new(span, "list") }, |_, text| {
                written.write_to(text);
                Ok(())
            })
        })
    }

    pub(super) fn show(&mut self, view: View, region: Option<&Region>, span: Span) -> Flow {
        self.stage.frame.require(span)?;
        let area = region
            .map_or(Ok(self.stage.frame.area()), |region| self.cells(region, span).map(|cells| cells.bounds()))?;
        if area.volume() > MAX_PRINTED_CELLS {
            return Err(limits::too_many_cells(area.volume(), span, "show a part, with `show in CELL..CELL`").into());
        }
        if area.is_empty() {
            return Ok(());
        }
        let rulers = Rulers::new(&self.stage.frame, area, view != View::Board);
        self.answer(Answer { rulers: Some(&rulers), ..Answer::new(span, "show") }, |this, text| {
            this.write_picture(view, area, text)
        })
    }

    pub(super) fn write_picture(&mut self, view: View, area: Area, text: &mut String) -> Flow {
        self.charge(25 * area.volume())?;
        let mut nodes = crate::grid::Region::default();
        let (walls, covered) = (nodes.walls(), nodes.covered(Among::All, 1..=u64::MAX));
        let (board, budget) = (&mut self.stage.board, self.budget);
        let walls = board.cells_in(&nodes, walls, area, budget)?;
        let walls = walls.as_bits(area, budget)?;
        let mut write = |separator: &str, write_cell: &dyn Fn(Cell, &mut String)| {
            for cell in area.cells() {
                match [LAYER, ROW, COLUMN].map(|axis| cell[axis] == area.low[axis]) {
                    [true, true, true] => {}
                    [_, true, true] => text.push_str("\n\n"),
                    [_, _, true] => text.push('\n'),
                    _ => text.push_str(separator),
                }
                if walls.contains(cell) { text.push('#') } else { write_cell(cell, text) }
            }
        };
        match view {
            View::Counts => {
                let counts = board.counts(area, budget)?;
                write(" ", &|cell, text| text.push_str(itoa::Buffer::new().format(counts.get(cell))));
            }
            View::Levels => {
                let levels = board.levels(area, budget)?;
                write(" ", &|cell, text| text.push_str(itoa::Buffer::new().format(levels.get(cell))));
            }
            View::Board => {
                let covered = board.cells_in(&nodes, covered, area, budget)?;
                let (covered, pieces) = (covered.as_bits(area, budget)?, self.piece_characters(area)?);
                write("", &|cell, text| {
                    text.push(pieces.get(cell).unwrap_or(if covered.contains(cell) { '*' } else { '.' }))
                });
            }
        }
        Ok(())
    }

    /// The character of the latest piece on each occupied cell.
    fn piece_characters(&mut self, area: Area) -> Flow<Field<Option<char>>> {
        let pieces = self.stage.board.pieces_in(area, self.budget)?;
        self.charge(50 * pieces.len() as u64 + 40 * self.legends.len() as u64)?;
        let (characters, mut field) = (self.characters(), Field::new(area, self.budget)?);
        for piece in &pieces {
            let design = self.stage.board.design(piece);
            *field.at(piece.cell) = Some(characters.of(design.kind, design.facing, self.kind_name(design.kind)));
        }
        Ok(field)
    }

    pub(super) fn characters(&self) -> Characters {
        let (mut characters, mut taken) = (Characters::default(), rustc_hash::FxHashSet::default());
        for (text, meaning) in self.legends.iter().rev() {
            // A character that has since been given another meaning would not read back as this piece.
            if let (Some(mark), Meaning::Piece(stance)) =
                (lone_character(text).filter(|&mark| taken.insert(mark)), meaning)
            {
                for facing in [Some(Facing::new(stance.facing)), None] {
                    characters.0.entry((self.kind(stance.kind), facing)).or_insert(mark);
                }
            }
        }
        characters
    }
}

/// The characters that legends give to kinds: for one facing, and for any.
#[derive(Default)]
pub struct Characters(FxHashMap<(KindId, Option<Facing>), char>);

impl Characters {
    pub fn of(&self, kind: KindId, facing: Facing, name: &str) -> char {
        let by_legend = self.0.get(&(kind, Some(facing))).or_else(|| self.0.get(&(kind, None)));
        by_legend.copied().or_else(|| name.chars().next()).unwrap_or('?')
    }
}
