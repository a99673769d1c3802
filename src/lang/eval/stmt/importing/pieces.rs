//! Places the pieces of an imported board.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Job;
use crate::engine::grid::geometry::{COLUMN, ROW, plus, point, stride};
use crate::engine::grid::{Cell, Facing, MAX_PIECES, VariantId};
use crate::formats::{ObjectProperties, Piece, Pieces};
use crate::lang::diagnostic::{Diagnostic, Span, clip};
use crate::lang::eval::expr::Matched;
use crate::lang::eval::{Flow, Machine, Stop};
use crate::lang::explain::limits;
use crate::lang::lower::program::{KindRef, Meaning, Num, Shape, SizedShape, Stance};
use crate::lang::view::facing_words;

/// The properties that most likely say which way a thing looks.
const LIKE_FACING: [&str; 9] = [
    "facing",
    "angle",
    "direction",
    "dir",
    "heading",
    "rotation",
    "orientation",
    "faces",
    "looks",
];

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
struct Made {
    variant: VariantId,
    /// What `its` asked for to find the facing.
    asked_for_facing: Rc<[Option<String>]>,
    /// All that it asked for. A property such as `angle` may be the width of a cone, and then says nothing of the facing.
    asked: Rc<[Option<String>]>,
}

impl Machine<'_> {
    /// `meanings` are those of the legends that the reader was given.
    pub(super) fn place_all(
        &mut self,
        all: Vec<Pieces>,
        meanings: &[&Meaning],
        job: Job,
    ) -> Result<(), Misplaced> {
        if all.iter().map(|pieces| pieces.cells.len()).sum::<usize>() > MAX_PIECES {
            return Err(limits::too_many_pieces(job.statement).into());
        }
        let (mut designs, mut warned) = (FxHashMap::default(), FxHashSet::default());
        for pieces in &all {
            let span = pieces
                .spot
                .clone()
                .map_or(job.statement, |spot| self.span_of(spot));
            // A design that asks nothing of its thing is filed under no thing, and serves them all.
            let keys = [None, pieces.properties.as_ref().map(Rc::as_ptr)]
                .map(|thing| (pieces.piece, thing));
            let design = match keys.iter().find_map(|key| designs.get(key)).cloned() {
                Some(known) => known,
                None => {
                    let Some(design) = self.design(pieces, meanings, span, job)? else {
                        continue;
                    };
                    designs
                        .entry(keys[usize::from(!design.asked.is_empty())])
                        .or_insert(design)
                        .clone()
                }
            };
            if let Some(hint) = pieces
                .properties
                .as_ref()
                .and_then(|own| ignored_facing(own, &design))
                && warned.insert(pieces.piece)
            {
                self.reporter.warn_once(span, || {
                    hint.label(span, "here")
                        .label(job.statement, "imported here")
                })?;
            }
            pieces.cells.iter().try_for_each(|&cell| {
                self.place_imported(cell, pieces, design.variant, span, job)
            })?;
        }
        Ok(())
    }

    fn design(
        &mut self,
        pieces: &Pieces,
        meanings: &[&Meaning],
        span: Span,
        job: Job,
    ) -> Flow<Option<Made>> {
        match pieces.piece {
            Piece::Legend(index) => {
                let Meaning::Piece(stance) = meanings[index] else {
                    return Ok(None);
                };
                self.state.matched = pieces.properties.clone().map(|properties| Matched {
                    properties,
                    asked: Vec::new(),
                });
                let design = self.design_by_legend(stance, span);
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
            Piece::Entity { .. } => Ok(None),
            Piece::Light { kind, level } => {
                let mut of_pack = job
                    .import
                    .minecraft
                    .iter()
                    .flat_map(|pack| pack.kinds.iter().copied());
                let kind = of_pack
                    .find(|&id| self.kind_name(id) == kind)
                    .map(|id| self.kind(KindRef::OfPack(id)));
                let light = Shape::Sized(SizedShape::Light, Num::Small(level.into()));
                let variant = kind
                    .map(|kind| self.variant_reaching(kind, Facing::EAST, Some(&light)))
                    .transpose()?;
                Ok(variant.map(|variant| Made {
                    variant,
                    asked_for_facing: Rc::default(),
                    asked: Rc::default(),
                }))
            }
        }
    }

    fn design_by_legend(&mut self, stance: &Stance, span: Span) -> Flow<Made> {
        let facing = self.facing(&stance.facing)?;
        let asked = |this: &Self| {
            this.state
                .matched
                .iter()
                .flat_map(|matched| matched.asked.clone())
                .collect::<Rc<[_]>>()
        };
        let asked_for_facing = asked(self);
        let variant = self.turned_variant(stance, facing, span)?;
        Ok(Made {
            variant,
            asked_for_facing,
            asked: asked(self),
        })
    }

    fn place_imported(
        &mut self,
        cell: Cell,
        pieces: &Pieces,
        variant: VariantId,
        span: Span,
        job: Job,
    ) -> Result<(), Misplaced> {
        let drawn = pieces
            .centre
            .map_or(Ok(cell), |centre| self.centred(centre, variant, span))?;
        let site = self.mounted_site(drawn, variant);
        let Err(stop) = self
            .place(site, variant, job.import.origin, span)
            .and_then(|()| self.charge(0))
        else {
            return Ok(());
        };
        let (design, wall) = (
            self.state.current.board.design_of(variant),
            self.wall_under(site, variant),
        );
        // The usual advice is to clear the cell first, but this board has only just been made.
        let help = match (self.program.kinds[design.kind as usize].mounted && self.wall_under(drawn, variant).is_some(), wall) {
            (true, _) => {
                let (drawn, facing) = (self.state.current.frame.written(drawn), facing_words(design.facing));
                format!("it is drawn in the wall at {drawn} and faces {facing}, but a `mounted` piece needs a free cell ahead of it")
            }
            (false, Some(_)) => "move it in the map; or if it hangs on that wall, give its kind the trait `mounted`".into(),
            (false, None) => "move it in the map: a piece lies wholly on the board, and pieces share a cell only if their kinds have `stacks`".into(),
        };
        Err(Misplaced {
            stop: stop.map_error(|error| error.help(help)),
            wall,
        })
    }

    /// The corner of a footprint that is centred on an object. Of two equally near places it takes the later.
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

/// A warning, if the thing seems to say which way it looks, and its legend takes its facing from elsewhere.
fn ignored_facing(thing: &ObjectProperties, design: &Made) -> Option<Diagnostic> {
    let is_turned = thing.rotation % 360.0 != 0.0;
    let has = |asked: &Option<String>| {
        asked
            .as_ref()
            .map_or(is_turned, |name| thing.properties.get(name).is_some())
    };
    if design.asked_for_facing.iter().any(has) {
        return None;
    }
    let is_like_facing = |name: &&str| {
        LIKE_FACING
            .iter()
            .any(|like| like.eq_ignore_ascii_case(name))
    };
    let is_unread = |name: &&str| {
        !design
            .asked
            .iter()
            .any(|asked| asked.as_deref() == Some(name))
    };
    let (what, phrase) = match thing
        .properties
        .names()
        .take(300)
        .filter(is_like_facing)
        .find(is_unread)
    {
        Some(name) => {
            let is_number = thing
                .properties
                .get(name)?
                .text()
                .is_some_and(|text| text.parse::<f64>().is_ok());
            (
                format!("this has the property `{name}`"),
                format!("its \"{name}\"{}", if is_number { " degrees" } else { "" }),
            )
        }
        None if is_turned => (
            format!("this object is turned by {} degrees", thing.rotation),
            "its rotation degrees".into(),
        ),
        None => return None,
    };
    Some(
        Diagnostic::warning(format!("{what}, which its legend ignores")).help(format!(
            "to turn the piece that way, add `facing {phrase}` to the legend"
        )),
    )
}
