//! Places the pieces of an imported board.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::Blocks;
use super::facing::{Asked, ignored_facing};
use super::job::ImportJob;
use crate::engine::grid::geometry::{COLUMN, ONE_CELL, ROW, plus, point, stride};
use crate::engine::grid::{Cell, Facing, MAX_PIECES, VariantId};
use crate::lang::diagnostic::{Diagnostic, Span, clip};
use crate::lang::eval::state::Matched;
use crate::lang::eval::{Flow, Machine, Stop};
use crate::lang::explain::limits;
use crate::lang::import::{Adjustment, ImportedBoard, Matcher, Piece, Pieces};
use crate::lang::lower::program::{KindId, KindRef, Meaning, Num, Shape, SizedShape, Stance};
use crate::lang::view::facing_words;

/// Why the pieces could not be placed.
pub struct Misplaced {
    pub stop: Stop,
    /// The cell, if a wall was in the way.
    pub wall: Option<Cell>,
}

impl<T: Into<Stop>> From<T> for Misplaced {
    fn from(stop: T) -> Self {
        Self {
            stop: stop.into(),
            wall: None,
        }
    }
}

/// What a legend makes of one thing.
#[derive(Clone)]
struct MadeVariant {
    variant: VariantId,
    asked: Rc<Asked>,
}

impl Machine<'_> {
    /// `legends` are those that the reader was given.
    pub(super) fn place_all(
        &mut self,
        board: &ImportedBoard,
        legends: &[(Matcher, &Meaning)],
        job: ImportJob,
    ) -> Result<(), Misplaced> {
        if board
            .pieces
            .iter()
            .map(|pieces| pieces.cells.len())
            .sum::<usize>()
            > MAX_PIECES
        {
            return Err(limits::too_many_pieces(job.statement).into());
        }
        let mut designs = FxHashMap::default();
        let mut warned = FxHashSet::default();
        let mut blocks = Blocks::default();
        for pieces in &board.pieces {
            let span = pieces
                .location
                .clone()
                .map_or(job.statement, |location| self.span_of(location));
            // A design that asks nothing of its thing is filed under no thing, and serves them all.
            let keys = [None, pieces.properties.as_ref().map(Rc::as_ptr)]
                .map(|thing| (pieces.piece, pieces.size, thing));
            let design = match keys.iter().find_map(|key| designs.get(key)).cloned() {
                Some(known) => known,
                None => {
                    let Some(design) = self.design(pieces, legends, span, job)? else {
                        continue;
                    };
                    designs
                        .entry(keys[usize::from(!design.asked.in_all.is_empty())])
                        .or_insert(design)
                        .clone()
                }
            };
            if let (Some(thing), Piece::Legend(index)) = (&pieces.properties, pieces.piece)
                && self.facing_matters(design.variant)
                && let Some(hint) = ignored_facing(thing, &legends[index].0, &design.asked)
                && warned.insert(pieces.piece)
            {
                self.reporter.warn_once(span, || {
                    hint.label(span, "here")
                        .label(job.statement, "imported here")
                })?;
            }
            let size = self.state.current.board.design_of(design.variant).size;
            if board.has_drawn_blocks && size != ONE_CELL {
                self.set_aside(pieces, design.variant, &mut blocks)?;
                continue;
            }
            for &cell in &pieces.cells {
                let site = match pieces.centre {
                    Some(centre) => self.centred(centre, design.variant, span)?,
                    None => cell,
                };
                self.place_imported(site, design.variant, board.placing_help, span, job)?;
            }
        }
        Ok(self.place_blocks(blocks, job)?)
    }

    fn design(
        &mut self,
        pieces: &Pieces,
        legends: &[(Matcher, &Meaning)],
        span: Span,
        job: ImportJob,
    ) -> Flow<Option<MadeVariant>> {
        match pieces.piece {
            Piece::Legend(index) => {
                let Meaning::Piece(stance) = legends[index].1 else {
                    return Ok(None);
                };
                self.state.matched = pieces.properties.clone().map(|properties| Matched {
                    properties,
                    asked: Vec::new(),
                });
                let design = self.design_by_legend(stance, pieces.size, span);
                self.state.matched = None;
                let at_thing = |error: Diagnostic| {
                    if error.span() == Some(span) {
                        error
                    } else {
                        error.label_first(span, "for this")
                    }
                };
                design.map(Some).map_err(|stop| stop.map_error(at_thing))
            }
            Piece::OfPack { kind, adjustment } => {
                let Some(kind) = job.kind(kind) else {
                    return Ok(None);
                };
                let kind = self.kind(KindRef::OfPack(kind));
                Ok(Some(MadeVariant {
                    variant: self.adjusted_variant(kind, pieces.size, adjustment)?,
                    asked: Rc::default(),
                }))
            }
        }
    }

    /// `size` is the width and height that the file gives the piece, if it gives any.
    fn adjusted_variant(
        &mut self,
        kind: KindId,
        size: Option<[u32; 2]>,
        adjustment: Adjustment,
    ) -> Flow<VariantId> {
        let size = match size {
            Some([width, height]) => [1, height, width],
            None => self.turned_size(kind, Facing::EAST)?,
        };
        let traits = &self.program.kinds[kind as usize];
        match (adjustment, &traits.shape) {
            (Adjustment::Light(level), _) => {
                let light = Shape::Sized(SizedShape::Light, Num::Small(level.into()));
                self.sized_variant(kind, Facing::EAST, size, Some(&light))
            }
            (
                Adjustment::Longer { reach, wires },
                &Some(Shape::Sized(SizedShape::Square, radius)),
            ) if traits.links.is_some() => {
                let radius = self.number(radius)?.saturating_add(reach.into());
                let radius = Num::Small(radius.try_into().unwrap_or(i32::MAX));
                let square = Shape::Sized(SizedShape::Square, radius);
                let variant = self.sized_variant(kind, Facing::EAST, size, Some(&square))?;
                self.with_longer_wires(variant, wires)
            }
            (Adjustment::None | Adjustment::Longer { .. }, shape) => {
                self.sized_variant(kind, Facing::EAST, size, shape.as_ref())
            }
        }
    }

    fn with_longer_wires(&mut self, variant: VariantId, cells: u8) -> Flow<VariantId> {
        let board = &mut self.state.current.board;
        let mut design = board.design_of(variant).clone();
        let half_cells = 2 * u128::from(cells);
        design.links = design
            .links
            .map(|squared| (squared.isqrt() + half_cells).saturating_pow(2));
        Ok(board.variant(design, self.budget)?)
    }

    fn design_by_legend(
        &mut self,
        stance: &Stance,
        size: Option<[u32; 2]>,
        span: Span,
    ) -> Flow<MadeVariant> {
        let facing = self.facing(&stance.facing)?;
        let asked = |this: &Self| {
            this.state
                .matched
                .iter()
                .flat_map(|matched| matched.asked.clone())
                .collect()
        };
        let for_facing = asked(self);
        let variant = match size {
            None => self.turned_variant(stance, facing, span)?,
            Some([width, height]) => {
                let kind = self.kind(stance.kind);
                let of_kind = self.program.kinds[kind as usize].shape.as_ref();
                let shape = stance.reaching.as_ref().or(of_kind);
                self.sized_variant(kind, facing, [1, height, width], shape)?
            }
        };
        Ok(MadeVariant {
            variant,
            asked: Rc::new(Asked {
                for_facing,
                in_all: asked(self),
            }),
        })
    }

    /// `drawn` is where the file has the piece, and `help` is the reader's own for a misplaced one.
    fn place_imported(
        &mut self,
        drawn: Cell,
        variant: VariantId,
        help: Option<&str>,
        span: Span,
        job: ImportJob,
    ) -> Result<(), Misplaced> {
        let site = self.mounted_site(drawn, variant);
        let placed = self.place(site, variant, job.import.origin, span);
        let Err(stop) = placed.and_then(|()| self.charge(0)) else {
            return Ok(());
        };
        let wall = self.wall_under(site, variant);
        // The usual advice is to clear the cell first, but this board has only just been made.
        let help = match help {
            Some(help) => help.into(),
            None => self.advice_for_editor(drawn, variant, wall.is_some()),
        };
        let stop = stop.map_error(|error| error.help(help));
        Err(Misplaced { stop, wall })
    }

    fn advice_for_editor(&self, drawn: Cell, variant: VariantId, is_in_wall: bool) -> String {
        let design = self.state.current.board.design_of(variant);
        let is_mounted = self.program.kinds[design.kind as usize].mounted;
        if is_mounted && self.wall_under(drawn, variant).is_some() {
            let drawn = self.state.current.frame.written(drawn);
            let facing = facing_words(design.facing);
            return format!(
                "it is drawn in the wall at {drawn} and faces {facing}, but a `mounted` piece \
                 needs a free cell ahead of it"
            );
        }
        let advice = if is_in_wall {
            "move it in the map; or if it hangs on that wall, give its kind the trait `mounted`"
        } else {
            "move it in the map: a piece lies wholly on the board, and pieces share a cell only if \
             their kinds have `stacks`"
        };
        advice.into()
    }

    /// The corner of a footprint that is centred on an object. Of two equally near places it takes
    /// the later.
    fn centred(
        &self,
        [x, y]: [f64; 2],
        variant: VariantId,
        span: Span,
    ) -> Result<Cell, Diagnostic> {
        let design = self.state.current.board.design_of(variant);
        let first = |centre: f64, axis: usize| {
            (centre - f64::from(design.size[axis] - 1) / 2.0 + 1e-9).floor() as i128
        };
        self.state
            .current
            .frame
            .area()
            .cell_at([0, first(y, ROW), first(x, COLUMN)])
            .ok_or_else(|| {
                Diagnostic::error(format!(
                    "{} does not fit on the board here",
                    clip(self.kind_name(design.kind))
                ))
                .label(span, "centred on this, it reaches off the map")
                .help("move it in the map, or give its kind a smaller `size`")
            })
    }

    /// Whether a piece would take or reach other cells if it faced another way.
    pub(super) fn facing_matters(&self, variant: VariantId) -> bool {
        let current = &self.state.current;
        let design = current.board.design_of(variant);
        current.facings.has_turning_shape(variant)
            || design.size[ROW] != design.size[COLUMN]
            || self.program.kinds[design.kind as usize].mounted
    }

    fn wall_under(&self, corner: Cell, variant: VariantId) -> Option<Cell> {
        let board = &self.state.current.board;
        board
            .design_of(variant)
            .footprint(corner)
            .meet(board.area())
            .cells()
            .find(|&cell| board.is_wall(cell))
    }

    /// A `mounted` piece that is drawn in a wall stands one cell ahead, if that is on the board.
    pub(super) fn mounted_site(&self, cell: Cell, variant: VariantId) -> Cell {
        let current = &self.state.current;
        let design = current.board.design_of(variant);
        let is_moved = self.program.kinds[design.kind as usize].mounted
            && self.wall_under(cell, variant).is_some();
        is_moved
            .then(|| {
                current
                    .frame
                    .area()
                    .cell_at(plus(point(cell), stride(design.facing.step(), 1)))
            })
            .flatten()
            .unwrap_or(cell)
    }
}
