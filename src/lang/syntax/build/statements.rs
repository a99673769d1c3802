//! Builds each item, by handing it to the method for its statement.

use super::builder::*;
use crate::lang::syntax::mistakes;

impl<'a> Builder<'a> {
    /// With `diagnose`, a statement that does not parse gets an error of its own.
    pub fn item(&mut self, pair: Pair<'a>, diagnose: bool) {
        let span = self.span(&pair);
        let errors = self.parsed.errors.len();
        let node = match pair.as_rule() {
            Rule::comment => return,
            Rule::open => {
                if let Some(opener) = self.parsed.items.last_mut() {
                    opener.span = opener.span.to(span);
                    if let Statement::Broken(broken) = &mut opener.node {
                        broken.opens_block = true;
                    }
                }
                return;
            }
            Rule::close => Statement::Close,
            Rule::broken => {
                if diagnose {
                    self.parsed
                        .errors
                        .push(mistakes::diagnose(&pair, span, self.is_in_kind()));
                }
                self.broken(pair)
            }
            _ => self.statement(pair.clone()).unwrap_or_else(|| {
                if self.parsed.errors.len() == errors {
                    self.parsed.errors.push(
                        Diagnostic::error("this is a fault in scene")
                            .label(span, "parsed, but not built"),
                    );
                }
                self.broken(pair)
            }),
        };
        if !matches!(node, Statement::PlaceLiteral(..)) {
            self.parsed.statement_bytes += span.range().len() + 1;
        }
        self.parsed.items.push(Spanned { span, node });
    }

    /// Whether the next item stands between a kind's braces.
    fn is_in_kind(&self) -> bool {
        let mut earlier = self.parsed.items.iter().rev().map(|item| &item.node);
        let last = earlier.find(|node| {
            node.opens_block() || !matches!(node, Statement::Trait(_) | Statement::Broken(_))
        });
        matches!(last, Some(Statement::Opener(opener)) if matches!(**opener, Opener::Kind(_)))
    }

    fn broken(&self, pair: Pair<'a>) -> Statement<'a> {
        let mut broken = Broken::default();
        for part in pair.into_inner().flatten() {
            match part.as_rule() {
                Rule::open => broken.opens_block = true,
                Rule::variable => broken.variables.push(self.name(&part)),
                _ if part.as_str().starts_with(char::is_alphabetic)
                    && part.clone().into_inner().is_empty() =>
                {
                    broken.words.push(self.name(&part));
                }
                _ => {}
            }
        }
        Statement::Broken(Box::new(broken))
    }

    fn statement(&mut self, pair: Pair<'a>) -> Option<Statement<'a>> {
        self.deepest = 0;
        let parts = &mut Children::of(pair.clone());
        let word = parts.next()?;
        Some(match pair.as_rule() {
            Rule::place => self.place(parts)?,
            Rule::board => self.board(&word, parts)?,
            Rule::kind => {
                let name = self.name(&parts.next()?);
                Statement::Kind(
                    name,
                    self.optional(parts.next(), Self::kind_trait)?.map(Box::new),
                )
            }
            Rule::trait_ => Statement::Trait(Box::new(self.kind_trait(pair)?.node)),
            Rule::remove => Statement::Remove(self.boxed_region(parts.next()?)?),
            Rule::walls if word.as_rule() == Rule::kw_wall => {
                Statement::Wall(self.boxed_region(parts.next()?)?)
            }
            Rule::walls if word.as_rule() == Rule::kw_open => {
                Statement::Open(self.boxed_region(parts.next()?)?)
            }
            Rule::field => self.field(parts)?,
            Rule::set => self.set(parts)?,
            Rule::read_field => self.read_field(parts)?,
            Rule::zone => self.zone(parts)?,
            Rule::shape_definition | Rule::way_definition => {
                self.definition(word.as_rule(), parts)?
            }
            Rule::rule_call => Statement::Run(self.call(pair, 0)?),
            Rule::portal => Statement::Portal(
                self.boxed_region(parts.after_word()?)?,
                Box::new(self.cell(parts.after_word()?)?),
            ),
            Rule::mark => {
                let region = self.boxed_region(parts.next()?)?;
                let zone = self.name(&parts.after_word()?);
                if word.as_rule() == Rule::kw_mark {
                    Statement::Mark(region, zone)
                } else {
                    Statement::Unmark(region, zone)
                }
            }
            Rule::legend => Statement::Legend(Box::new(self.legend(parts)?)),
            Rule::map => Statement::Map(
                self.rows(parts)?,
                self.optional(parts.after_word(), Self::cell)?.map(Box::new),
            ),
            Rule::import => Statement::Import(Box::new(self.import(parts)?)),
            Rule::use_ => match parts.take(Rule::name) {
                Some(name) => Statement::UsePack(self.name(&name)),
                None => Statement::UseFile(self.text(parts.next()?)?),
            },
            Rule::ask => Statement::Ask(self.cells(parts)?),
            Rule::count => Statement::Count(Box::new(self.counted(parts.next()?)?)),
            Rule::list => Statement::List(self.boxed_region(parts.next()?)?),
            Rule::show => self.show(parts)?,
            Rule::why => Statement::Why(Box::new(self.cell(parts.next()?)?)),
            Rule::print => self.print(parts)?,
            Rule::say => self.say(parts)?,
            Rule::expect => Statement::Expect(Box::new(self.expectation(parts)?)),
            Rule::cover => Statement::Cover(None, self.cover(pair)?),
            Rule::let_ => self.assignment(parts)?,
            Rule::read => self.read(parts)?,
            rule => Statement::Opener(Box::new(self.opener(rule, parts)?)),
        })
    }
}
