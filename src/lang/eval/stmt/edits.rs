//! The statements that change the board.

use crate::engine::grid::geometry::{COLUMN, ONE_CELL, ROW};
use crate::engine::grid::{
    Among, Cell, Facing, MAX_PIECES, Marks, Piece, Refusal, Task, VariantId, tiling,
};
use crate::lang::diagnostic::{Diagnostic, Span, clip, plural};
use crate::lang::eval::expr::Regions;
use crate::lang::eval::{Flow, Machine, Stop};
use crate::lang::explain::limits;
use crate::lang::lower::program::{Board, Origin, Placing, Portal, Region, Stance};
use crate::lang::view::{Coordinates, Frame};

/// What it costs to place a piece, the look at its cell included.
const PLACE_WORK: u64 = 30;
/// What it costs to start a board, and to mark one cell.
const BOARD_WORK: u64 = 1000;
const MARK_WORK: u64 = 20;

impl Machine<'_> {
    pub fn board(&mut self, board: &Board, span: Span) -> Flow {
        let size = self.coordinates(&board.size)?;
        let first = board.counts_from;
        let low = match &board.from {
            Some(from) => self.coordinates(from)?,
            None => Coordinates::new(first, first, board.size.third.map(|_| first)),
        };
        self.start_board(Frame::new(
            size,
            low,
            board.is_x_first,
            span,
            board.size.span,
        )?)
    }

    /// Starts a new, empty board.
    pub fn start_board(&mut self, frame: Frame) -> Flow {
        self.state.start_board(frame);
        self.calls.forget_cells();
        self.transcribe(|scribe| scribe.map_rows.clear());
        self.charge(BOARD_WORK)
    }

    pub fn portal(&mut self, portal: &Portal, span: Span) -> Flow {
        let from = self.cells(&portal.from, span)?;
        let to = self.cell(&portal.to)?;
        let board = &mut self.state.current.board;
        board.add_portal(from, Some(to), self.budget)?;
        self.pay(Task::Sets)
    }

    /// Places one piece. An error points at `span`.
    // Inlined because a call would pass the cell through memory, which slows every iteration of a
    // loop that places pieces.
    #[inline(always)]
    pub fn place(&mut self, cell: Cell, variant: VariantId, origin: Origin, span: Span) -> Flow {
        self.owed += PLACE_WORK + self.state.current.board.lookup_work();
        if !self.state.current.rules.barred.is_empty() {
            self.refuse_if_barred(cell, variant, span)?;
        }
        let origin = if self.calls.frames.is_empty() {
            origin
        } else {
            self.called_origin(origin)
        };
        let piece = Piece::new(cell, variant, origin);
        self.state
            .current
            .board
            .place(piece, self.budget)
            .map_err(|refusal| self.refused_at_place(refusal, piece, span))
    }

    #[cold]
    fn refused_at_place(&mut self, refusal: Refusal, piece: Piece, span: Span) -> Stop {
        let stop = self.refused(refusal, piece, span);
        stop.map_error(|error| self.with_place_of(piece.cell, error))
    }

    pub fn place_run(&mut self, run: &[Placing], first: Origin) -> Flow {
        for (placing, origin) in run.iter().zip(first..) {
            let statement = self.program.origins[origin as usize];
            let [start, end] = placing
                .cell
                .map(|offset| statement.start + u32::from(offset));
            let span = Span {
                start,
                end,
                ..statement
            };
            let [a, b, c] = placing.numbers.map(i64::from);
            let written = Coordinates::new(a, b, placing.has_third.then_some(c));
            let cell = self
                .state
                .current
                .frame
                .cell(written)
                .ok_or_else(|| self.state.current.frame.not_a_cell(written, span))?;
            let variant =
                self.plain_variant(placing.kind, Facing::new(placing.facing), statement)?;
            self.place(cell, variant, origin, span)?;
            self.charge(0)?;
        }
        Ok(())
    }

    #[cold]
    fn refused(&self, refusal: Refusal, piece: Piece, span: Span) -> Stop {
        let frame = &self.state.current.frame;
        let board = &self.state.current.board;
        let design = board.design(&piece);
        let footprint = board.footprint(&piece);
        let cannot = |why: &str| {
            format!(
                "{} cannot stand at {}: {why}",
                clip(self.kind_name(design.kind)),
                frame.written(piece.cell)
            )
        };
        let is_large = design.size != ONE_CELL;
        Stop::Error(match refusal {
            Refusal::Budget(over) => return over.into(),
            Refusal::TooManyPieces => limits::too_many_pieces(span),
            Refusal::Outside => Diagnostic::error(cannot("part of it would be off the board"))
                .label(
                    span,
                    format!(
                        "it has {} and {}",
                        plural(design.size[COLUMN].into(), "column"),
                        plural(design.size[ROW].into(), "row")
                    ),
                )
                .help(
                    "a piece is placed by the lowest corner of its footprint, and all of that \
                     must be on the board",
                ),
            Refusal::Wall => {
                let wall = frame.written(
                    footprint
                        .cells()
                        .find(|&cell| board.is_wall(cell))
                        .unwrap_or(piece.cell),
                );
                Diagnostic::error(cannot(&if is_large {
                    format!("its cell {wall} is a wall")
                } else {
                    "it is a wall".into()
                }))
                .label(span, "a wall holds no piece")
                .help(format!("take the wall away first, with `open {wall}`"))
            }
            Refusal::Taken(other) => {
                let taken = frame.written(footprint.meet(board.footprint(&other)).low);
                let why = if is_large {
                    format!("its cell {taken} is taken")
                } else {
                    "the cell is taken".into()
                };
                self.in_the_way(cannot(&why), other, span).help(format!(
                    "free it with `remove {taken}`; pieces share a cell only if each one's kind \
                     `stacks`"
                ))
            }
        })
    }

    fn in_the_way(&self, message: String, piece: Piece, span: Span) -> Diagnostic {
        let name = clip(self.kind_name(self.state.current.board.design(&piece).kind));
        let origins = &self.state.current.origins;
        let placed = self.program.origins[origins.statement(self.program, piece.origin) as usize];
        let earlier =
            if placed.source == span.source && placed.range().contains(&span.range().start) {
                "earlier "
            } else {
                ""
            };
        let error = Diagnostic::error(message)
            .label(span, format!("{name} stands there"))
            .label(placed, format!("it was placed {earlier}here"));
        match origins.calls(self.program, piece.origin).last() {
            Some(&call) => error.label(call, "by this call"),
            None => error,
        }
    }

    pub fn place_on(
        &mut self,
        stance: &Stance,
        region: &Region,
        origin: Origin,
        span: Span,
    ) -> Flow {
        let mut out = Regions::default();
        let wanted = self.region(region, span, &mut out)?;
        let variant = self.variant(stance, span)?;
        let stacks = self.program.kinds[self.kind(stance.kind) as usize].stacks;
        let taken = out
            .nodes
            .standing(if stacks { Among::Exclusive } else { Among::All });
        let taken = self
            .barred_cells(variant, &mut out.nodes)
            .map_or(taken, |barred| out.nodes.or(taken, barred));
        let free = out.nodes.except(wanted, taken);
        let sites = out.nodes.open(free);
        let size = self.state.current.board.design_of(variant).size;
        let corners = out.nodes.corners(sites, size);
        let corners = self
            .state
            .current
            .board
            .cells(&out.nodes, corners, self.budget)?;
        // A footprint rules out the corners within its own size of it, on either side.
        let most_each: u64 = size
            .iter()
            .map(|&length| 2 * u64::from(length) - 1)
            .product();
        if corners.count() / most_each
            > (MAX_PIECES - self.state.current.board.piece_count()) as u64
        {
            return Err(limits::too_many_pieces(span).into());
        }
        let budget = self.budget;
        let mut place = |cell| {
            self.place(cell, variant, origin, span)
                .and_then(|()| self.charge(0))
        };
        match size {
            ONE_CELL => corners.iter().try_for_each(&mut place),
            _ => tiling(&corners, size, budget)?
                .into_iter()
                .try_for_each(&mut place),
        }
    }

    pub fn remove(&mut self, region: &Region, span: Span) -> Flow {
        if let Some(cell) = self.lone_cell(region)? {
            return Ok(self.state.current.board.remove_at(cell, self.budget)?);
        }
        let kind = if let Region::Kind(kind) = region {
            Some(self.kind(*kind))
        } else {
            None
        };
        let mut out = Regions::default();
        let wanted = self.region(region, span, &mut out)?;
        let occupied = out.nodes.standing(Among::All);
        let doomed = out.nodes.and(wanted, occupied);
        let cells = self
            .state
            .current
            .board
            .cells(&out.nodes, doomed, self.budget)?;
        Ok(self.state.current.board.remove(&cells, kind, self.budget)?)
    }

    #[inline]
    pub fn mark_cell(&mut self, marks: Marks, cell: Cell, adding: bool, span: Span) -> Flow {
        if (marks, adding) == (Marks::Walls, true) {
            self.refuse_wall_on_piece(cell, span)?;
        }
        self.owed += MARK_WORK + self.state.current.board.marking_work(marks);
        Ok(self
            .state
            .current
            .board
            .mark_cell(marks, cell, adding, self.budget)?)
    }

    #[inline]
    fn refuse_wall_on_piece(&mut self, cell: Cell, span: Span) -> Flow {
        let Some(piece) = self.state.current.board.occupant(cell, self.budget)? else {
            return Ok(());
        };
        let written = self.state.current.frame.written(cell);
        let error = self.in_the_way(
            format!("a wall cannot be built at {written}: the cell is taken"),
            piece,
            span,
        );
        let help = format!(
            "free it with `remove {written}`, or build round the pieces with `wall REGION \
                 except occupied`"
        );
        Err(self.with_place_of(cell, error.help(help)).into())
    }

    /// `wall`, `open` and `mark`.
    pub fn mark(&mut self, marks: Marks, region: &Region, adding: bool, span: Span) -> Flow {
        let marked = &mut self.state.current.marked_zones;
        if let Marks::Zone(zone) = marks
            && !marked.contains(&zone)
        {
            marked.push(zone);
        }
        if let Some(cell) = self.lone_cell(region)? {
            return self.mark_cell(marks, cell, adding, span);
        }
        let cells = self.cells(region, span)?;
        if (marks, adding) == (Marks::Walls, true) {
            let board = &mut self.state.current.board;
            let pieces = board.pieces_on(&cells, self.budget)?;
            let taken = |piece: &Piece| {
                board
                    .footprint(piece)
                    .cells()
                    .find(|&cell| cells.contains(cell))
            };
            if let Some(cell) = pieces.iter().filter_map(taken).min() {
                self.refuse_wall_on_piece(cell, span)?;
            }
        }
        self.state
            .current
            .board
            .mark(marks, cells, adding, self.budget)?;
        self.pay(Task::Sets)
    }
}
