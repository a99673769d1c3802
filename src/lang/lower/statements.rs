//! Lowers each item, by handing it to the method for its statement.

use super::lowerer::Lowerer;
use super::{open_block::Inside, program::Action};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::syntax::ast::{Item, Statement};

impl Lowerer<'_> {
    pub fn item(&mut self, item: &Item) {
        let span = item.span;
        self.note_action(item);
        if self
            .blocks
            .last()
            .is_some_and(|block| matches!(block.inside, Inside::Kind(_)))
            && !matches!(
                item.node,
                Statement::Trait(_) | Statement::Close | Statement::Broken(_)
            )
        {
            let help = "the traits are `reaches SHAPE`, `solid`, `stacks`, `mounted`, `cost \
                        NUMBER`, `links NUMBER` and `size NUMBER`; is a `}` missing above?";
            self.report(
                Diagnostic::error("only traits can stand in a kind's braces")
                    .label(span, "not a trait")
                    .help(help),
            );
        }
        let action = match &item.node {
            Statement::Opener(opener) => return self.open(opener, span),
            Statement::Close => return self.close(span),
            Statement::Broken(broken) => return self.salvage(broken, span),
            Statement::Trait(given) => return self.kind_trait(given, span),
            Statement::Kind(name, given) => {
                return self
                    .outside_loops("kind", span)
                    .one_line_kind(*name, given.as_deref());
            }
            Statement::MarkedZone(name) => {
                return self
                    .outside_loops("zone", span)
                    .marked_zone_declaration(*name);
            }
            Statement::StoredField(name) => {
                return self.outside_loops("field", span).field_declaration(*name);
            }
            Statement::Set(set) => self.set(set),
            Statement::ReadField(name, range) => self.read_field(*name, range.as_deref(), span),
            Statement::Define(definition) => return self.define(definition, span),
            Statement::Run(call) => self.rule_call(call),
            Statement::UsePack(name) => {
                return self
                    .outside_loops("use", span)
                    .before_loops(|this| this.use_pack(*name));
            }
            Statement::UseFile(name) => return self.outside_loops("use", span).use_file(name),
            Statement::Legend(legend) => self
                .outside_loops("legend", span)
                .declaring(|this| this.legend(legend)),
            Statement::Say(state, text) => self.outside_loops("say", span).say(*state, text),
            Statement::Board(board) => self.board(board),
            Statement::PlaceLiteral(kind, cell) => return self.place_literal(*kind, cell, span),
            Statement::Place(kind, location, stance) => {
                self.place(*kind, location, stance.as_deref(), span)
            }
            Statement::Remove(region) => self.boxed_region(region).map(Action::Remove),
            Statement::Wall(region) => self.boxed_region(region).map(Action::Wall),
            Statement::Open(region) => self.boxed_region(region).map(Action::Open),
            Statement::Portal(from, to) => self.portal(from, to),
            Statement::Mark(region, zone) => self.marking(region, *zone, Action::Mark),
            Statement::Unmark(region, zone) => self.marking(region, *zone, Action::Unmark),
            Statement::Map(rows, at) => self.map(rows, at.as_deref()),
            Statement::Import(name) => self.import(name, span),
            Statement::Ask(cells) => self.each(cells, Self::cell).map(Action::Ask),
            Statement::Count(value) => self.value(value).map(Box::new).map(Action::Count),
            Statement::List(region) => self.subject(region).map(Box::new).map(Action::List),
            Statement::Show(formula, region) => self.show(formula.as_deref(), region.as_deref()),
            Statement::Why(cell) => self.cell(cell).map(Action::Why),
            Statement::PrintText(text) => self.text(text).map(Action::PrintText),
            Statement::PrintValue(value) => self.print_value(value),
            Statement::Expect(expectation) => self
                .expectation(expectation)
                .map(Box::new)
                .map(Action::Expect),
            Statement::Cover(name, cover) => self.cover_statement(*name, cover, span),
            Statement::Let(name, value) => self.assignment(*name, value),
            Statement::Read(prompt, readings) => self.read(prompt.as_ref(), readings, span),
            Statement::ReadLike(prompt, readings, form) => {
                self.read_like(prompt.as_ref(), readings, form, span)
            }
            Statement::ReadGrid(options) => self.read_grid(options, span),
            Statement::ReadMap(alphabet) => self.read_map(alphabet.as_ref(), span),
        };
        if let Some(action) = action {
            self.emit(span, action);
        }
    }
}
