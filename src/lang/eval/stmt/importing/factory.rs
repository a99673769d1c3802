//! Builds the board of a Factorio blueprint, and holds new pieces to that blueprint's rules.

use std::sync::Arc;

use super::Job;
use crate::engine::grid::{self, Cell, Cells, Design, Facing, NodeId, VariantId};
use crate::formats::{ImportedBlueprint, KindFacts, Piece, Pieces};
use crate::lang::diagnostic::{Diagnostic, Span, clip};
use crate::lang::eval::state::Factory;
use crate::lang::eval::{Flow, Machine};
use crate::lang::lower::program::{KindId, KindRef, Meaning, Num, Shape, SizedShape};

/// Before 2.0 a big pole's wires are 30 cells long. This is the square of that, in half cells.
const OLD_BIG_POLE_LINKS: u128 = 60 * 60;

pub(super) fn needs_pack(job: Job) -> Diagnostic {
    Diagnostic::error(format!("{} is taken for a Factorio blueprint, which needs the `factorio` pack", job.name()))
        .label(job.statement, "this has nothing to fill")
        .help("put `use factorio` above. If it is a sheet saved as text, rename it to end in .tsv; `map from` reads a drawn map")
}

impl<'a> Machine<'a> {
    pub(super) fn kind_facts(&mut self, meaning: &Meaning) -> Flow<KindFacts<'a>> {
        let Meaning::Piece(stance) = meaning else {
            return Ok(KindFacts::default());
        };
        let kind = &self.program.kinds[self.kind(stance.kind) as usize];
        let size = [
            self.number(kind.size[1])? as u32,
            self.number(kind.size[0])? as u32,
        ];
        Ok(KindFacts {
            name: &kind.name,
            size,
            has_links: kind.links.is_some(),
        })
    }

    fn kind_of_factorio(&self, name: &str, job: Job) -> Option<KindId> {
        job.import
            .factorio
            .as_ref()?
            .kinds
            .iter()
            .copied()
            .find(|&id| self.kind_name(id) == name)
    }

    pub(super) fn build_factory(
        &mut self,
        blueprint: Arc<ImportedBlueprint>,
        all: Vec<Pieces>,
        meanings: &[&Meaning],
        job: Job,
    ) -> Flow {
        let packs_big_pole = self.kind_of_factorio("Big-pole", job);
        let too_tall = packs_big_pole.map(|id| self.kind(KindRef::OfPack(id)));
        let zones = job
            .import
            .factorio
            .iter()
            .flat_map(|pack| pack.zones.clone())
            .collect();
        self.state.current.factory = Some(Factory {
            blueprint,
            zones,
            packs_big_pole,
            too_tall: None,
            is_linked: false,
        });
        for pieces in all {
            let Some(variant) = self.entity_variant(&pieces, meanings, job)? else {
                continue;
            };
            let place = |cell| {
                self.place(cell, variant, job.import.origin, job.statement)
                    .and_then(|()| self.charge(0))
            };
            let help = "two entities of the blueprint overlap there, or a legend gives one a kind of the wrong size";
            pieces
                .cells
                .into_iter()
                .try_for_each(place)
                .map_err(|stop| stop.map_error(|error| error.help(help)))?;
        }
        self.state
            .current
            .factory
            .iter_mut()
            .for_each(|factory| factory.too_tall = too_tall);
        Ok(())
    }

    fn entity_variant(
        &mut self,
        pieces: &Pieces,
        meanings: &[&Meaning],
        job: Job,
    ) -> Flow<Option<VariantId>> {
        let (kind, facing, reaching, quality) = match pieces.piece {
            Piece::Legend(index) if let Meaning::Piece(stance) = meanings[index] => (
                self.kind(stance.kind),
                self.facing(&stance.facing)?,
                stance.reaching.as_ref(),
                0,
            ),
            Piece::Entity { kind, quality } if let Some(id) = self.kind_of_factorio(kind, job) => {
                (self.kind(KindRef::OfPack(id)), Facing::EAST, None, quality)
            }
            Piece::Legend(_) | Piece::Entity { .. } | Piece::Light { .. } => return Ok(None),
        };
        let (traits, [width, height]) = (
            &self.program.kinds[kind as usize],
            pieces.size.unwrap_or([1; 2]),
        );
        let shape = reaching.or(traits.shape.as_ref());
        let Some(&Shape::Sized(SizedShape::Square, radius)) =
            shape.filter(|_| quality > 0 && traits.links.is_some())
        else {
            return self
                .sized_variant(kind, facing, [1, height, width], shape)
                .map(Some);
        };
        // Each level of a pole's quality adds a cell to its reach, and two cells, or four half cells, to its wires.
        let radius = self
            .number(radius)?
            .saturating_add(quality.into())
            .try_into()
            .unwrap_or(i32::MAX);
        let wider = self.sized_variant(
            kind,
            facing,
            [1, height, width],
            Some(&Shape::Sized(SizedShape::Square, Num::Small(radius))),
        )?;
        let design = self.state.current.board.design_of(wider).clone();
        let links = design
            .links
            .map(|squared| (squared.isqrt() + 4 * u128::from(quality)).saturating_pow(2));
        Ok(Some(
            self.state
                .current
                .board
                .variant(Design { links, ..design }, self.budget)?,
        ))
    }

    /// The length of a kind's wires, if the board's blueprint changes it.
    pub fn links_in_factory(&self, kind: KindId) -> Option<u128> {
        let factory = self.state.current.factory.as_ref()?;
        (factory.blueprint.is_before_2() && factory.packs_big_pole == Some(kind))
            .then_some(OLD_BIG_POLE_LINKS)
    }

    fn cells_too_low_for(&self, variant: VariantId) -> Option<&Cells> {
        let (current, factory) = (&self.state.current, self.state.current.factory.as_ref()?);
        (factory.too_tall == Some(current.board.design_of(variant).kind))
            .then_some(&factory.blueprint.under_rails)
    }

    /// The cells that a new piece may not take, although they are empty.
    pub fn barred_cells(&self, variant: VariantId, region: &mut grid::Region) -> Option<NodeId> {
        self.cells_too_low_for(variant)
            .filter(|cells| cells.count() > 0)
            .map(|cells| region.given(cells.clone()))
    }

    #[cold]
    pub fn refuse_under_rails(
        &self,
        cell: Cell,
        variant: VariantId,
        span: Span,
    ) -> Result<(), Diagnostic> {
        let design = self.state.current.board.design_of(variant);
        if !self
            .cells_too_low_for(variant)
            .is_some_and(|cells| cells.meets(design.footprint(cell)))
        {
            return Ok(());
        }
        let (name, written) = (
            clip(self.kind_name(design.kind)),
            self.state.current.frame.written(cell),
        );
        Err(Diagnostic::error(format!(
            "{name} cannot stand at {written}: it would be under an elevated rail"
        ))
        .label(span, "it is too tall")
        .help("every other pole fits there"))
    }
}
