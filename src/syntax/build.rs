//! pest's pairs to statements. A builder gives `None` where it has reported an error.

use pest::iterators::Pairs;

use super::ast::*;
use super::{Parsed, Rule, mistakes};
use crate::diagnostic::{Diagnostic, SourceId, Span};

pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// The children of a pair, taken in order.
pub struct Children<'a>(pub Pairs<'a, Rule>);

impl<'a> Children<'a> {
    pub fn of(pair: Pair<'a>) -> Self {
        Self(pair.into_inner())
    }

    pub fn next(&mut self) -> Option<Pair<'a>> {
        self.0.next()
    }

    /// The child after a keyword or a punctuation mark.
    pub fn after_word(&mut self) -> Option<Pair<'a>> {
        self.0.nth(1)
    }

    /// The next child, if it is of this rule.
    pub fn take(&mut self, rule: Rule) -> Option<Pair<'a>> {
        self.0.peek().filter(|pair| pair.as_rule() == rule).and_then(|_| self.0.next())
    }
}

pub struct Builder<'a> {
    pub parsed: Parsed<'a>,
    source: SourceId,
    offset: usize,
}

impl<'a> Builder<'a> {
    pub fn new(source: SourceId, offset: usize) -> Self {
        Self { parsed: Parsed::default(), source, offset }
    }

    pub fn span(&self, pair: &Pair) -> Span {
        let span = pair.as_span();
        Span::new(self.source, self.offset + span.start()..self.offset + span.end())
    }

    pub fn refuse<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.parsed.errors.push(error);
        None
    }

    pub fn item(&mut self, pair: Pair<'a>, diagnose: bool) {
        let span = self.span(&pair);
        let node = match pair.as_rule() {
            Rule::EOI | Rule::comment => return,
            Rule::open => {
                if let Some(opener) = self.parsed.items.last_mut() {
                    opener.span = opener.span.to(span);
                }
                return;
            }
            Rule::quick_place => {
                let item = self.quick_place(pair, span);
                return self.parsed.items.extend(item);
            }
            Rule::close => Statement::Close,
            Rule::broken => {
                if diagnose {
                    self.parsed.errors.push(mistakes::diagnose(&pair, span));
                }
                self.broken(pair)
            }
            _ => self.statement(pair.clone()).unwrap_or_else(|| self.broken(pair)),
        };
        self.parsed.statement_bytes += span.range().len() + 1;
        self.parsed.items.push(Spanned { span, node });
    }

    fn broken(&self, pair: Pair<'a>) -> Statement<'a> {
        let opener = matches!(pair.as_rule(), Rule::repeat | Rule::for_numbers | Rule::for_cells | Rule::scenario);
        let mut broken = Broken { opens_block: opener, ..Broken::default() };
        for part in pair.into_inner().flatten() {
            match part.as_rule() {
                Rule::open => broken.opens_block = true,
                Rule::variable => broken.variables.push(self.name(&part)),
                _ if part.as_str().starts_with(char::is_alphabetic) && part.clone().into_inner().is_empty() => {
                    broken.words.push(self.name(&part));
                }
                _ => {}
            }
        }
        Statement::Broken(Box::new(broken))
    }

    fn statement(&mut self, pair: Pair<'a>) -> Option<Statement<'a>> {
        let rule = pair.as_rule();
        match rule {
            Rule::trait_ => return Some(Statement::Trait(Box::new(self.kind_trait(pair)?.node))),
            Rule::cover => return Some(Statement::Cover(None, self.cover(pair)?)),
            _ => {}
        }
        let mut parts = Children::of(pair);
        let word = parts.next()?;
        let parts = &mut parts;
        Some(match rule {
            Rule::place => self.place(parts)?,
            Rule::board => self.board(&word, parts)?,
            Rule::kind => {
                let name = self.name(&parts.next()?);
                Statement::Kind(name, self.optional(parts.next(), Self::kind_trait)?.map(Box::new))
            }
            Rule::remove => Statement::Remove(self.boxed_region(parts.next()?)?),
            Rule::walls if word.as_rule() == Rule::kw_wall => Statement::Wall(self.boxed_region(parts.next()?)?),
            Rule::walls => Statement::Open(self.boxed_region(parts.next()?)?),
            Rule::zone => {
                Statement::Zone(self.name(&parts.next()?), self.optional(parts.after_word(), Self::boxed_region)?)
            }
            Rule::mark => Statement::Mark(self.boxed_region(parts.next()?)?, self.name(&parts.after_word()?)),
            Rule::legend => Statement::Legend(self.text(parts.next()?)?, Box::new(self.meaning(parts)?)),
            Rule::map => {
                let rows = match parts.take(Rule::block) {
                    Some(block) => MapRows::Inline(self.block(&block)),
                    None => MapRows::File(self.text(parts.after_word()?)?),
                };
                Statement::Map(rows, self.optional(parts.after_word(), Self::cell)?.map(Box::new))
            }
            Rule::import => Statement::Import(self.text(parts.next()?)?),
            Rule::use_ => match parts.take(Rule::name) {
                Some(name) => Statement::UsePack(self.name(&name)),
                None => Statement::UseFile(self.text(parts.next()?)?),
            },
            Rule::ask => Statement::Ask(self.cells(parts)?),
            Rule::count => Statement::Count(self.boxed_region(parts.next()?)?),
            Rule::list => Statement::List(self.boxed_region(parts.next()?)?),
            Rule::show => {
                let counts = parts.take(Rule::kw_counts).map(|_| View::Counts);
                let view = counts.or(parts.take(Rule::kw_levels).map(|_| View::Levels)).unwrap_or(View::Board);
                Statement::Show(view, self.optional(parts.after_word(), Self::boxed_region)?)
            }
            Rule::why => Statement::Why(Box::new(self.cell(parts.next()?)?)),
            Rule::print => match parts.take(Rule::string) {
                Some(text) => Statement::PrintText(self.text(text)?),
                None => Statement::PrintValue(Box::new(self.value(parts.next()?)?)),
            },
            Rule::say => Statement::Say(state(parts.next()?.as_rule()), self.text(parts.next()?)?),
            Rule::expect => Statement::Expect(Box::new(self.expectation(parts)?)),
            Rule::let_ => match (self.name(&parts.next()?), parts.after_word()?) {
                (name, cover) if cover.as_rule() == Rule::cover => Statement::Cover(Some(name), self.cover(cover)?),
                (name, value) => Statement::Let(name, Box::new(self.value(value)?)),
            },
            Rule::read => self.read(parts)?,
            _ => Statement::Opener(Box::new(self.opener(rule, parts)?)),
        })
    }

    /// `Some(None)` if the part is absent, `None` if it is there and wrong.
    pub fn optional<T>(
        &mut self,
        pair: Option<Pair<'a>>,
        build: impl FnOnce(&mut Self, Pair<'a>) -> Option<T>,
    ) -> Option<Option<T>> {
        pair.map_or(Some(None), |pair| build(self, pair).map(Some))
    }

    fn boxed_region(&mut self, pair: Pair<'a>) -> Option<Box<Region<'a>>> {
        self.region(pair).map(Box::new)
    }

    fn opener(&mut self, rule: Rule, parts: &mut Children<'a>) -> Option<Opener<'a>> {
        Some(match rule {
            Rule::kind_block => Opener::Kind(self.name(&parts.next()?)),
            Rule::scenario => Opener::Scenario(self.text(parts.next()?)?),
            Rule::repeat => Opener::Repeat(self.number(parts.next()?)?),
            Rule::for_numbers => Opener::ForNumbers {
                variable: self.name(&parts.next()?),
                first: self.number(parts.after_word()?)?,
                last: self.number(parts.after_word()?)?,
                step: self.optional(parts.after_word(), Self::number)?,
            },
            _ => {
                let region = self.region(parts.0.next_back()?)?;
                let variables = parts.0.by_ref().filter(|part| part.as_rule() == Rule::variable);
                Opener::ForCells(variables.map(|variable| self.name(&variable)).collect(), region)
            }
        })
    }

    fn board(&mut self, word: &Pair, parts: &mut Children<'a>) -> Option<Statement<'a>> {
        let node = match word.as_rule() {
            Rule::kw_lawn => BoardWord::Lawn,
            Rule::kw_world => BoardWord::World,
            _ => BoardWord::Grid,
        };
        let word = Spanned { span: self.span(word), node };
        let mut board = Board { word, size: self.cell(parts.next()?)?, from: None, axes: None };
        while let Some(part) = parts.after_word() {
            if part.as_rule() == Rule::cell {
                board.from = Some(self.cell(part)?);
            } else {
                let node = if part.as_str().ends_with(['z', 'Z']) { 3 } else { 2 };
                board.axes = Some(Spanned { span: self.span(&part), node });
            }
        }
        Some(Statement::Board(Box::new(board)))
    }

    fn kind_trait(&mut self, pair: Pair<'a>) -> Option<Spanned<Trait<'a>>> {
        let span = self.span(&pair);
        let mut parts = Children::of(pair);
        let node = match parts.next()?.as_rule() {
            Rule::kw_reaches => Trait::Reaches(self.shape(parts.next()?)?),
            Rule::kw_cost => Trait::Cost(self.number(parts.next()?)?),
            Rule::kw_solid => Trait::Solid,
            _ => Trait::Stacks,
        };
        Some(Spanned { span, node })
    }

    fn place(&mut self, parts: &mut Children<'a>) -> Option<Statement<'a>> {
        let kind = self.kind_name(&parts.next()?);
        let target = match parts.next()?.as_rule() {
            Rule::kw_at => Target::At(self.cells(parts)?),
            _ => Target::On(self.boxed_region(parts.next()?)?),
        };
        let stance = self.stance(parts)?;
        Some(match (kind, &target, &stance) {
            (KindName::Named(name), Target::At(cells), None)
                if let [cell] = &cells[..]
                    && let Some(cell) = literal_cell(cell) =>
            {
                Statement::PlaceLiteral(name, cell)
            }
            _ => Statement::Place(kind, target, stance),
        })
    }

    /// `line` takes in the line end.
    fn quick_place(&mut self, pair: Pair<'a>, line: Span) -> Option<Item<'a>> {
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

    fn cells(&mut self, parts: &mut Children<'a>) -> Option<Vec<Cell<'a>>> {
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

    fn stance(&mut self, parts: &mut Children<'a>) -> Option<Option<Box<Stance<'a>>>> {
        let mut stance: Option<Box<Stance>> = None;
        while let Some(part) = parts.after_word() {
            let stance = stance.get_or_insert_default();
            match part.as_rule() {
                Rule::direction => stance.facing = Some(self.direction(&part)),
                _ => stance.reaching = Some(self.shape(part)?),
            }
        }
        Some(stance)
    }

    fn meaning(&mut self, parts: &mut Children<'a>) -> Option<Meaning<'a>> {
        let first = parts.next()?;
        Some(match first.as_rule() {
            Rule::kw_wall => Meaning::Wall,
            Rule::kw_open => Meaning::Open,
            Rule::kw_zone => Meaning::Zone(self.name(&parts.next()?)),
            _ => Meaning::Piece(self.kind_name(&first), self.stance(parts)?),
        })
    }

    fn expectation(&mut self, parts: &mut Children<'a>) -> Option<Expectation<'a>> {
        let first = parts.next()?;
        Some(match first.as_rule() {
            Rule::kw_output => Expectation::Output(self.block(&parts.next()?)),
            Rule::kw_no => Expectation::No(self.region(parts.next()?)?),
            Rule::value => {
                let mut value = |pair| Some(Spanned { span: self.span(&pair), node: self.value(pair)? });
                Expectation::Compare(value(first)?, Self::compare(&parts.next()?), value(parts.next()?)?)
            }
            _ => Expectation::Is {
                subject: self.region(first)?,
                exactly: parts.next().and_then(|_| parts.take(Rule::kw_exactly)).is_some(),
                wanted: self.region(parts.next()?)?,
            },
        })
    }

    fn read(&mut self, parts: &mut Children<'a>) -> Option<Statement<'a>> {
        if parts.take(Rule::kw_map).is_some() {
            return Some(Statement::ReadMap);
        }
        let prompt = self.optional(parts.take(Rule::string), Self::text)?;
        let mut readings = Vec::new();
        for reading in parts.0.by_ref().filter(|part| part.as_rule() == Rule::reading) {
            let mut parts = Children::of(reading);
            let name = self.name(&parts.next()?);
            readings.push(match parts.next().map(|word| word.as_rule()) {
                None => Reading::Number(name, None),
                Some(Rule::kw_as) => Reading::Kind(name),
                Some(_) => {
                    let range = [self.number(parts.next()?)?, self.number(parts.after_word()?)?];
                    Reading::Number(name, Some(Box::new(range)))
                }
            });
        }
        Some(Statement::Read(prompt, readings))
    }

    fn cover(&mut self, pair: Pair<'a>) -> Option<Box<Cover<'a>>> {
        let mut parts = Children::of(pair);
        parts.next();
        let most = parts.take(Rule::kw_most).and_then(|_| parts.next()).is_some();
        let region = self.region(parts.next()?)?;
        parts.next();
        let most = if most { Some(self.number(parts.next()?)?) } else { None };
        let mut cover = Cover { region, most, kinds: Vec::new(), options: Vec::new() };
        for part in parts.0 {
            match part.as_rule() {
                Rule::comma => {}
                Rule::cover_option => {
                    cover.options.push(Spanned { span: self.span(&part), node: self.cover_option(part)? });
                }
                _ => cover.kinds.push(self.kind_name(&part)),
            }
        }
        Some(Box::new(cover))
    }

    fn cover_option(&mut self, pair: Pair<'a>) -> Option<CoverOption<'a>> {
        let mut parts = Children::of(pair);
        let first = parts.next()?;
        Some(match first.as_rule() {
            Rule::kw_on => CoverOption::On(self.region(parts.next()?)?),
            Rule::kw_to => CoverOption::ToLevel(self.number(parts.after_word()?)?),
            Rule::kw_any => CoverOption::AnyFacing,
            Rule::kw_effort => CoverOption::Effort(self.number(parts.next()?)?),
            Rule::kw_within => CoverOption::Within(self.number(parts.next()?)?),
            _ => CoverOption::Times(self.number(first)?),
        })
    }
}

fn literal_cell(cell: &Cell) -> Option<LiteralCell> {
    let literal = |number: &Number| if let Arithmetic::Literal(value) = number.node { Some(value) } else { None };
    let numbers = [literal(&cell.first)?, literal(&cell.second)?, cell.third.as_deref().map_or(Some(0), literal)?];
    Some(LiteralCell { span: cell.span, numbers, has_third: cell.third.is_some() })
}

fn state(word: Rule) -> State {
    match word {
        Rule::kw_wall => State::Wall,
        Rule::kw_occupied => State::Occupied,
        Rule::kw_covered => State::Covered,
        _ => State::Uncovered,
    }
}
