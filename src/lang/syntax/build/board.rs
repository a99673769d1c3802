//! Builds the statements that make a board, change it, or declare what may stand on it.

use super::builder::*;
use super::numbers::coordinates_in;

impl<'a> Builder<'a> {
    pub fn board(&mut self, word: &Pair, parts: &mut Children<'a>) -> Option<Statement<'a>> {
        let node = match word.as_rule() {
            Rule::kw_lawn => BoardWord::Lawn,
            Rule::kw_world => BoardWord::World,
            Rule::kw_grid => BoardWord::Grid,
            _ => return None,
        };
        let mut board = Board {
            word: self.spanned(word, node),
            size: self.cell(parts.next()?)?,
            from: None,
            axes: None,
        };
        while let Some(part) = parts.after_word() {
            match part.as_rule() {
                Rule::cell => board.from = Some(self.cell(part)?),
                Rule::axis_names => {
                    board.axes = Some(
                        self.spanned(&part, 2 + usize::from(part.as_str().ends_with(['z', 'Z']))),
                    )
                }
                _ => return None,
            }
        }
        Some(Statement::Board(Box::new(board)))
    }

    pub fn kind_trait(&mut self, pair: Pair<'a>) -> Option<Spanned<Trait<'a>>> {
        let span = self.span(&pair);
        let mut parts = Children::of(pair);
        let node = match parts.next()?.as_rule() {
            Rule::kw_reaches => Trait::Reaches(self.shape(parts.next()?)?),
            Rule::kw_cost => Trait::Cost(self.number(parts.next()?)?),
            Rule::kw_size => Trait::Size(
                self.number(parts.next()?)?,
                self.optional(parts.after_word(), Self::number)?,
            ),
            Rule::kw_links => Trait::Links(self.radius(parts.next()?)?),
            Rule::kw_solid => Trait::Solid,
            Rule::kw_mounted => Trait::Mounted,
            Rule::kw_stacks => Trait::Stacks,
            _ => return None,
        };
        Some(Spanned { span, node })
    }

    pub fn place(&mut self, parts: &mut Children<'a>) -> Option<Statement<'a>> {
        let kind = self.kind_name(&parts.next()?)?;
        let (first, location) = match parts.next()?.as_rule() {
            Rule::kw_at => (
                self.optional(take_cell(parts), Self::cell)?,
                Location::At(self.cells(parts)?),
            ),
            Rule::kw_on => (None, Location::On(self.boxed_region(parts.next()?)?)),
            _ => return None,
        };
        let stance = self.stance(parts)?;
        Some(match (kind, location) {
            (KindName::Named(name), Location::At(others))
                if others.is_empty()
                    && let Some(place) = literal_place(first.as_ref(), stance.as_ref()) =>
            {
                Statement::PlaceLiteral(name, place)
            }
            (_, Location::At(mut cells)) => {
                cells.splice(..0, first);
                Statement::Place(kind, Location::At(cells), stance.map(Box::new))
            }
            (_, location) => Statement::Place(kind, location, stance.map(Box::new)),
        })
    }

    pub fn cells(&mut self, parts: &mut Children<'a>) -> Option<Vec<Cell<'a>>> {
        let mut cells = Vec::new();
        loop {
            if let Some(cell) = take_cell(parts) {
                cells.push(self.cell(cell)?);
            } else if let Some(list) = parts.take(Rule::enclosed_cells) {
                for cell in list
                    .into_inner()
                    .filter(|part| part.as_rule() == Rule::cell)
                {
                    cells.push(self.cell(cell)?);
                }
            } else {
                return Some(cells);
            }
        }
    }

    pub fn stance(&mut self, parts: &mut Children<'a>) -> Option<Option<Stance<'a>>> {
        let mut stance: Option<Stance> = None;
        while let Some(part) = parts.after_word() {
            let stance = stance.get_or_insert_default();
            match part.as_rule() {
                Rule::direction | Rule::angle | Rule::its_direction => {
                    stance.facing = Some(self.heading(part)?)
                }
                Rule::shape => stance.reaching = Some(self.shape(part)?),
                _ => return None,
            }
        }
        Some(stance)
    }

    pub fn legend(&mut self, parts: &mut Children<'a>) -> Option<Legend<'a>> {
        let first = parts.next()?;
        let subject = if parts.take(Rule::dots).is_some() {
            LegendSubject::Range(self.text(first)?, self.text(parts.next()?)?)
        } else {
            LegendSubject::Matcher(self.matcher(first)?)
        };
        let meanings = parts.0.by_ref().step_by(2).map(|pair| self.meaning(pair));
        Some(Legend {
            subject,
            meanings: meanings.collect::<Option<_>>()?,
        })
    }

    fn meaning(&mut self, pair: Pair<'a>) -> Option<Spanned<Meaning<'a>>> {
        let parts = &mut Children::of(pair.clone());
        let first = parts.next()?;
        let meaning = match first.as_rule() {
            Rule::kw_wall => Meaning::Wall,
            Rule::portal_meaning => Meaning::Portal(Some(Box::new(self.portal_legend(first)?))),
            Rule::no_portal => Meaning::Portal(None),
            Rule::kw_open => Meaning::Open,
            Rule::kw_field => {
                let name = self.name(&parts.next()?);
                Meaning::Field(name, self.number(parts.after_word()?)?)
            }
            Rule::kw_zone => Meaning::Zone(self.name(&parts.next()?)),
            _ => Meaning::Piece(self.kind_name(&first)?, self.stance(parts)?.map(Box::new)),
        };
        Some(self.spanned(&pair, meaning))
    }

    pub fn rows(&mut self, parts: &mut Children<'a>) -> Option<MapRows<'a>> {
        match parts.take(Rule::block) {
            Some(block) => Some(MapRows::Inline(self.block(&block))),
            None => self.text(parts.after_word()?).map(MapRows::File),
        }
    }
}

/// The next child, if it is one cell.
fn take_cell<'a>(parts: &mut Children<'a>) -> Option<Pair<'a>> {
    let next = parts.0.peek()?;
    if next.as_rule() == Rule::cell || coordinates_in(&next).is_some() {
        parts.next()
    } else {
        None
    }
}

fn literal_place(cell: Option<&Cell>, stance: Option<&Stance>) -> Option<LiteralPlace> {
    let facing = match stance {
        None => None,
        Some(&Stance {
            facing:
                Some(Heading::Direction(Spanned {
                    node: Direction::Compass(eighths),
                    ..
                })),
            reaching: None,
        }) => Some(eighths),
        Some(_) => return None,
    };
    let cell = cell?;
    let literal = |number: &Number| match number.node {
        Arithmetic::Literal(value) => Some(value),
        _ => None,
    };
    let numbers = [
        literal(&cell.first)?,
        literal(&cell.second)?,
        cell.third.as_deref().map_or(Some(0), literal)?,
    ];
    Some(LiteralPlace {
        span: cell.span,
        numbers,
        has_third: cell.third.is_some(),
        facing,
    })
}
