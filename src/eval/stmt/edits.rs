//! The statements that change the board.

use crate::diagnostic::{Diagnostic, Span, clip};
use crate::eval::expr::Regions;
use crate::eval::{Flow, Machine, Stop};
use crate::explain::limits;
use crate::grid::{Among, Cell, Facing, MAX_PIECES, Marks, Piece, Refusal, Task, VariantId};
use crate::lower::program::{Board, Origin, Placing, Region, Stance};
use crate::view::{Coordinates, Frame};

/// What it costs to place a piece, the look at its cell included.
const PLACE_WORK: u64 = 30;

impl Machine<'_> {
    pub fn board(&mut self, board: &Board, span: Span) -> Flow {
        let size = self.coordinates(&board.size)?;
        let first = board.counts_from;
        let low = board
            .from
            .as_ref()
            .map_or(Ok(Coordinates::new(first, first, board.size.third.map(|_| first))), |from| {
                self.coordinates(from)
            })?;
        self.start_board(Frame::new(size, low, board.is_x_first, span, board.size.span)?)
    }

    /// Starts a new, empty board.
    pub fn start_board(&mut self, frame: Frame) -> Flow {
        self.state.start_board(frame);
        self.charge(1000)
    }

    /// `span` is what an error points at.
    // Inlined because a call would pass the cell through memory, which slows every turn of a loop that places pieces.
    #[inline(always)]
    pub fn place(&mut self, cell: Cell, variant: VariantId, origin: Origin, span: Span) -> Flow {
        self.owed += PLACE_WORK + self.state.stage.board.lookup_work();
        let piece = Piece::new(cell, variant, origin);
        self.state.stage.board.place(piece, self.budget).map_err(|refusal| self.refused(refusal, piece, span))
    }

    pub fn place_run(&mut self, run: &[Placing], first: Origin) -> Flow {
        for (placing, origin) in run.iter().zip(first..) {
            let statement = self.program.origins[origin as usize];
            let span = Span { start: statement.end - u32::from(placing.cell_bytes), ..statement };
            let [a, b, c] = placing.numbers.map(i64::from);
            let written = Coordinates::new(a, b, placing.has_third.then_some(c));
            let cell =
                self.state.stage.frame.cell(written).ok_or_else(|| self.state.stage.frame.not_a_cell(written, span))?;
            let variant = self.plain_variant(placing.kind, Facing::EAST, statement)?;
            self.place(cell, variant, origin, span)?;
            self.charge(0)?;
        }
        Ok(())
    }

    #[cold]
    fn refused(&self, refusal: Refusal, piece: Piece, span: Span) -> Stop {
        let written = self.state.stage.frame.written(piece.cell);
        let design = self.state.stage.board.design(&piece);
        let name = clip(self.kind_name(design.kind));
        Stop::Error(match refusal {
            Refusal::Budget(over) => return over.into(),
            Refusal::TooManyPieces => limits::too_many_pieces(span),
            Refusal::Wall => Diagnostic::error(format!("{name} cannot stand at {written}: it is a wall"))
                .label(span, "a wall holds no piece")
                .help(format!("take the wall away first, with `open {written}`")),
            Refusal::Taken(other) => self
                .in_the_way(format!("{name} cannot stand at {written}: the cell is taken"), other, span)
                .help(format!("free it with `remove {written}`; pieces share a cell only if each one's kind `stacks`")),
        })
    }

    fn in_the_way(&self, message: String, piece: Piece, span: Span) -> Diagnostic {
        let name = clip(self.kind_name(self.state.stage.board.design(&piece).kind));
        let placed = self.program.origins[piece.origin as usize];
        let earlier =
            if placed.source == span.source && placed.range().contains(&span.range().start) { "earlier " } else { "" };
        Diagnostic::error(message)
            .label(span, format!("{name} stands there"))
            .label(placed, format!("it was placed {earlier}here"))
    }

    pub fn place_on(&mut self, stance: &Stance, region: &Region, origin: Origin, span: Span) -> Flow {
        let mut out = Regions::default();
        let wanted = self.region(region, span, &mut out)?;
        let variant = self.variant(stance, span)?;
        let stacks = self.program.kinds[self.kind(stance.kind) as usize].stacks;
        let taken = out.nodes.standing(if stacks { Among::Exclusive } else { Among::All });
        let free = out.nodes.except(wanted, taken);
        let sites = out.nodes.open(free);
        let cells = self.state.stage.board.cells(&out.nodes, sites, self.budget)?;
        if cells.count() > (MAX_PIECES - self.state.stage.board.piece_count()) as u64 {
            return Err(limits::too_many_pieces(span).into());
        }
        cells.iter().try_for_each(|cell| self.place(cell, variant, origin, span).and_then(|()| self.charge(0)))
    }

    pub fn remove(&mut self, region: &Region, span: Span) -> Flow {
        if let Some(cell) = self.lone_cell(region)? {
            return Ok(self.state.stage.board.remove_at(cell, None, self.budget)?);
        }
        let kind = if let Region::Kind(kind) = region { Some(self.kind(*kind)) } else { None };
        let mut out = Regions::default();
        let (wanted, occupied) = (self.region(region, span, &mut out)?, out.nodes.standing(Among::All));
        let doomed = out.nodes.and(wanted, occupied);
        let cells = self.state.stage.board.cells(&out.nodes, doomed, self.budget)?;
        Ok(self.state.stage.board.remove(&cells, kind, self.budget)?)
    }

    #[inline]
    pub fn mark_cell(&mut self, marks: Marks, cell: Cell, adding: bool, span: Span) -> Flow {
        if (marks, adding) == (Marks::Walls, true) {
            self.refuse_wall_on_piece(cell, span)?;
        }
        self.owed += 20 + self.state.stage.board.marking_work(marks);
        Ok(self.state.stage.board.mark_cell(marks, cell, adding, self.budget)?)
    }

    #[inline]
    fn refuse_wall_on_piece(&mut self, cell: Cell, span: Span) -> Flow {
        let Some(piece) = self.state.stage.board.occupant(cell, self.budget)? else { return Ok(()) };
        let written = self.state.stage.frame.written(cell);
        let error = self.in_the_way(format!("a wall cannot be built at {written}: the cell is taken"), piece, span);
        Err(error
            .help(format!(
                "free it with `remove {written}`, or build round the pieces with `wall REGION except occupied`"
            ))
            .into())
    }

    /// `wall`, `open` and `mark`.
    pub fn mark(&mut self, marks: Marks, region: &Region, adding: bool, span: Span) -> Flow {
        if let Some(cell) = self.lone_cell(region)? {
            return self.mark_cell(marks, cell, adding, span);
        }
        let cells = self.cells(region, span)?;
        if (marks, adding) == (Marks::Walls, true) {
            let pieces = self.state.stage.board.pieces_in(cells.frame(), self.budget)?;
            self.charge(30 * pieces.len() as u64)?;
            if let Some(cell) = pieces.iter().map(|piece| piece.cell).filter(|&cell| cells.contains(cell)).min() {
                self.refuse_wall_on_piece(cell, span)?;
            }
        }
        self.state.stage.board.mark(marks, cells, adding, self.budget)?;
        self.pay(Task::Sets)
    }
}
