//! Lowers the statements that make a board and change it.

use super::declarations::EAST;
use super::lowerer::Lowerer;
use super::open_block::Inside;
use super::program::{
    Action, Board, Cell, Heading, KindRef, Placing, Region, Spanned, Stance, ZoneId,
};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::syntax::ast::{self, BoardWord, KindName, Location, Name};

impl Lowerer<'_> {
    pub fn board(&mut self, board: &ast::Board) -> Option<Action> {
        let (pack, counts_from) = match board.word.node {
            BoardWord::Grid => (None, 0),
            BoardWord::Lawn => (Some("lawn"), 0),
            BoardWord::World => (Some("torches"), 1),
        };
        if let Some(node) = pack {
            self.before_loops(|this| {
                this.use_pack(Spanned {
                    span: board.word.span,
                    node,
                })
            });
        }
        let numbers = |cell: &ast::Cell| 2 + usize::from(cell.third.is_some());
        let wanted = numbers(&board.size);
        let from = board.from.as_ref().map(|from| Spanned {
            span: from.span,
            node: numbers(from),
        });
        for given in from
            .into_iter()
            .chain(board.axes)
            .filter(|given| given.node != wanted)
        {
            self.report(
                Diagnostic::error(format!(
                    "this board is {wanted}D, but this is for a {}D board",
                    given.node
                ))
                .label(
                    given.span,
                    format!("{wanted} are needed, not {}", given.node),
                )
                .label(board.size.span, format!("its size has {wanted} numbers")),
            );
        }
        let size = self.cell(&board.size);
        let from = self.optional(board.from.as_ref(), Self::cell);
        Some(Action::Board(Box::new(Board {
            size: size?,
            from: from?,
            counts_from,
            is_x_first: board.axes.is_some(),
        })))
    }

    pub fn place(
        &mut self,
        kind: KindName,
        at: &Location,
        stance: Option<&ast::Stance>,
        span: Span,
    ) -> Option<Action> {
        let is_plain = stance.is_none();
        let stance = self.stance(kind, stance);
        let origin = self.origin(span);
        Some(match at {
            Location::At(cells) if is_plain && cells.len() == 1 => {
                let cell = self.cell(&cells[0])?;
                Action::PlaceOne(stance?.kind, cell, origin)
            }
            Location::At(cells) => {
                let cells = self.each(cells, Self::cell)?;
                Action::PlaceAt(Box::new(stance?), cells, origin)
            }
            Location::On(region) => {
                let region = self.boxed_region(region)?;
                Action::PlaceOn(Box::new(stance?), region, origin)
            }
        })
    }

    pub fn place_literal(&mut self, name: Name, place: &ast::LiteralPlace, span: Span) {
        let Some(kind) = self.kind(KindName::Named(name)) else {
            return;
        };
        let origin = self.origin(span);
        let has_third = place.has_third;
        let facing = place.facing.unwrap_or(EAST);
        let numbers = place.numbers.map(i32::try_from);
        let offsets = [place.span.start, place.span.end].map(|at| u8::try_from(at - span.start));
        // A statement that does not fit in a compact `Placing` becomes an ordinary action.
        let (KindRef::Fixed(id), [Ok(a), Ok(b), Ok(c)], [Ok(start), Ok(end)]) =
            (kind, numbers, offsets)
        else {
            let [first, second, third] = place.numbers.map(|number| self.literal(number));
            let cell = Cell {
                span: place.span,
                first,
                second,
                third: has_third.then_some(third),
            };
            let stance = Stance {
                kind,
                facing: Heading::Compass(facing),
                reaching: None,
            };
            let action = if facing == EAST {
                Action::PlaceOne(kind, cell, origin)
            } else {
                Action::PlaceAt(stance.into(), vec![cell], origin)
            };
            return self.emit(span, action);
        };
        let placing = Placing {
            kind: id,
            numbers: [a, b, c],
            has_third,
            facing,
            cell: [start, end],
        };
        match self.body().last_mut().map(|last| &mut last.action) {
            Some(Action::PlaceRun(run, first)) if *first + run.len() as u32 == origin => {
                run.push(placing)
            }
            _ => self.emit(span, Action::PlaceRun(vec![placing], origin)),
        }
    }

    /// Lowers a `mark` or an `unmark`.
    pub fn marking(
        &mut self,
        region: &ast::Region,
        zone: Name,
        action: fn(Box<Region>, ZoneId) -> Action,
    ) -> Option<Action> {
        let region = self.boxed_region(region);
        let id = self.marked_zone(zone)?;
        let is_in_loop = self
            .blocks
            .iter()
            .any(|block| matches!(block.inside, Inside::Loop(_)));
        let marked = &mut self.out.program.zones[id as usize];
        marked.last_mark = Some(zone.span);
        marked.is_marked_repeatedly |= is_in_loop || self.defining.is_some();
        Some(action(region?, id))
    }
}
