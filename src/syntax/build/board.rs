//! Builds the statements that make a board, change it, or declare what may stand on it.

use super::builder::*;

impl<'a> Builder<'a> {
    pub fn board(&mut self, word: &Pair, parts: &mut Children<'a>) -> Option<Statement<'a>> {
        let node = match word.as_rule() {
            Rule::kw_lawn => BoardWord::Lawn,
            Rule::kw_world => BoardWord::World,
            Rule::kw_grid => BoardWord::Grid,
            _ => return None,
        };
        let mut board =
            Board { word: self.spanned(word, node), size: self.cell(parts.next()?)?, from: None, axes: None };
        while let Some(part) = parts.after_word() {
            match part.as_rule() {
                Rule::cell => board.from = Some(self.cell(part)?),
                Rule::axis_names => {
                    board.axes = Some(self.spanned(&part, 2 + usize::from(part.as_str().ends_with(['z', 'Z']))))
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
            Rule::kw_size => Trait::Size(self.number(parts.next()?)?, self.optional(parts.after_word(), Self::number)?),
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
        let target = match parts.next()?.as_rule() {
            Rule::kw_at => Location::At(self.cells(parts)?),
            Rule::kw_on => Location::On(self.boxed_region(parts.next()?)?),
            _ => return None,
        };
        let stance = self.stance(parts)?;
        Some(match (kind, &target, &stance) {
            (KindName::Named(name), Location::At(cells), None)
                if let [cell] = &cells[..]
                    && let Some(cell) = literal_cell(cell) =>
            {
                Statement::PlaceLiteral(name, cell)
            }
            _ => Statement::Place(kind, target, stance),
        })
    }

    /// The span `line` includes the line end.
    pub fn quick_place(&mut self, pair: Pair<'a>, line: Span) -> Option<Item<'a>> {
        let mut parts = Children::of(pair);
        let (kind, cell) = (self.name(&parts.next()?), parts.next()?);
        let (span, mut numbers, mut count) = (self.span(&cell), [0; 3], 0);
        let mut start = span.start as usize;
        for (number, digits) in numbers.iter_mut().zip(cell.as_str().as_bytes().split(|&byte| byte == b',')) {
            let offset = start - span.start as usize;
            *number = self.number_written(
                &cell.as_str()[offset..offset + digits.len()],
                Span::new(span.source, start..start + digits.len()),
            )?;
            (start, count) = (start + digits.len() + 1, count + 1);
        }
        Some(Spanned {
            span: line.to(span),
            node: Statement::PlaceLiteral(kind, LiteralCell { span, numbers, has_third: count == 3 }),
        })
    }

    pub fn cells(&mut self, parts: &mut Children<'a>) -> Option<Vec<Cell<'a>>> {
        let mut cells = Vec::with_capacity(1);
        while let Some(part) = parts.0.peek() {
            match part.as_rule() {
                Rule::cell => cells.push(self.cell(part)?),
                Rule::lparen | Rule::rparen => {}
                _ => break,
            }
            parts.next();
        }
        Some(cells)
    }

    pub fn stance(&mut self, parts: &mut Children<'a>) -> Option<Option<Box<Stance<'a>>>> {
        let mut stance: Option<Box<Stance>> = None;
        while let Some(part) = parts.after_word() {
            let stance = stance.get_or_insert_default();
            match part.as_rule() {
                Rule::direction | Rule::angle | Rule::its_direction => stance.facing = Some(self.heading(part)?),
                Rule::shape => stance.reaching = Some(self.shape(part)?),
                _ => return None,
            }
        }
        Some(stance)
    }

    pub fn meaning(&mut self, parts: &mut Children<'a>) -> Option<Meaning<'a>> {
        let first = parts.next()?;
        Some(match first.as_rule() {
            Rule::kw_wall => Meaning::Wall,
            Rule::kw_open => Meaning::Open,
            Rule::kw_zone => Meaning::Zone(self.name(&parts.next()?)),
            _ => Meaning::Piece(self.kind_name(&first)?, self.stance(parts)?),
        })
    }

    pub fn rows(&mut self, parts: &mut Children<'a>) -> Option<MapRows<'a>> {
        match parts.take(Rule::block) {
            Some(block) => Some(MapRows::Inline(self.block(&block))),
            None => self.text(parts.after_word()?).map(MapRows::File),
        }
    }
}

fn literal_cell(cell: &Cell) -> Option<LiteralCell> {
    let literal = |number: &Number| if let Arithmetic::Literal(value) = number.node { Some(value) } else { None };
    let numbers = [literal(&cell.first)?, literal(&cell.second)?, cell.third.as_deref().map_or(Some(0), literal)?];
    Some(LiteralCell { span: cell.span, numbers, has_third: cell.third.is_some() })
}
