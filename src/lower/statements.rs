//! Lowers each item to the action that it stands for.

use super::Lowerer;
use super::blocks::{Block, Inside};
use super::bounds::{EFFORT, LEVEL, PIECES, SECONDS, TIMES};
use super::declarations::KindInProgress;
use super::program::{Action, Board, Cell, Cover, Expectation, KindRef, Placing, Reading, Region, Spanned, Value};
use super::scope::Holds;
use crate::diagnostic::{Diagnostic, Span, clip};
use crate::syntax::ast::{self, BoardWord, CoverOption, Item, Name, Statement, Target};
use crate::syntax::words::{STATEMENTS, name_key};

impl Lowerer<'_> {
    pub(super) fn item(&mut self, item: &Item) {
        let span = item.span;
        if let Some(Block { inside: Inside::Kind(_), .. }) = self.blocks.last()
            && !matches!(item.node, Statement::Trait(_) | Statement::Close | Statement::Broken(_))
        {
            self.report(
                Diagnostic::error("only traits can stand in a kind's braces").label(span, "not a trait").help(
                    "the traits are `reaches SHAPE`, `solid`, `stacks` and `cost NUMBER`; is a `}` missing above?",
                ),
            );
        }
        match &item.node {
            Statement::Opener(opener) => self.open(opener, span),
            Statement::Close => self.close(span),
            Statement::PlaceLiteral(kind, cell) => self.place_literal(*kind, cell, span),
            Statement::Broken(broken) => self.salvage(broken, span),
            Statement::Trait(given) => self.kind_trait(given, span),
            Statement::Kind(name, given) => {
                self.refuse_in_loop("kind", span);
                let mut kind = KindInProgress::new(*name);
                given.iter().for_each(|given| self.add_trait(&mut kind, &given.node, given.span));
                self.declare_kind(kind);
            }
            // Declaring it anew would only cut it off from its legends, or from `import`.
            Statement::Zone(name, None) if self.is_unmarked_zone(*name) => self.refuse_in_loop("zone", span),
            Statement::Zone(name, region) => {
                self.refuse_in_loop("zone", span);
                let lower = |this: &mut Self, region| this.region(region).unwrap_or(Region::Boxes(Vec::new()));
                let region = self.declaring(|this| region.as_deref().map(|region| lower(this, region)));
                self.declare_zone(*name, region);
            }
            Statement::UsePack(name) => {
                self.refuse_in_loop("use", span);
                self.before_loops(|this| this.use_pack(*name));
            }
            Statement::UseFile(name) => {
                self.refuse_in_loop("use", span);
                self.use_file(name);
            }
            statement => {
                if let Some(action) = self.action(statement, span) {
                    self.emit(span, action);
                }
            }
        }
    }

    fn action(&mut self, statement: &Statement, span: Span) -> Option<Action> {
        Some(match statement {
            Statement::Place(kind, Target::At(cells), None) if cells.len() == 1 => {
                let (kind, cell) = (self.kind(*kind), self.cell(&cells[0]));
                Action::PlaceOne(kind?, cell?, self.origin(span))
            }
            Statement::Place(kind, target, stance) => {
                let (stance, origin) = (self.stance(*kind, stance.as_deref()).map(Box::new), self.origin(span));
                match target {
                    Target::At(cells) => self
                        .each(cells, Self::cell)
                        .zip(stance)
                        .map(|(cells, stance)| Action::PlaceAt(stance, cells, origin))?,
                    Target::On(region) => self
                        .boxed_region(region)
                        .zip(stance)
                        .map(|(region, stance)| Action::PlaceOn(stance, region, origin))?,
                }
            }
            Statement::Board(board) => self.board(board)?,
            Statement::Remove(region) => Action::Remove(self.boxed_region(region)?),
            Statement::Wall(region) => Action::Wall(self.boxed_region(region)?),
            Statement::Open(region) => Action::Open(self.boxed_region(region)?),
            Statement::Mark(region, zone) => {
                let (region, zone) = (self.boxed_region(region), self.marked_zone(*zone));
                Action::Mark(region?, zone?)
            }
            Statement::Legend(text, meaning) => {
                self.refuse_in_loop("legend", span);
                self.declaring(|this| this.legend(text, meaning))?
            }
            Statement::Say(state, text) => {
                self.refuse_in_loop("say", span);
                Action::Say(*state, self.declaring(|this| this.wording(text))?)
            }
            Statement::Map(rows, at) => self.map(rows, at.as_deref())?,
            Statement::Import(name) => self.import(name, span)?,
            Statement::Ask(cells) => Action::Ask(self.each(cells, Self::cell)?),
            Statement::Count(region) => Action::Count(self.boxed_region(region)?),
            Statement::List(region) => Action::List(self.boxed_region(region)?),
            Statement::Show(view, region) => Action::Show(*view, self.optional(region.as_deref(), Self::boxed_region)?),
            Statement::Why(cell) => Action::Why(self.cell(cell)?),
            Statement::PrintText(text) => Action::PrintText(self.text(text)?),
            Statement::PrintValue(value) => match self.kind_variable(value) {
                Some(kind) => Action::PrintText(vec![super::program::TextPart::Kind(kind)]),
                None => Action::PrintValue(Box::new(self.value(value)?)),
            },
            Statement::Expect(expectation) => Action::Expect(Box::new(self.expectation(expectation)?)),
            Statement::Let(name, value) => {
                let value = self.value(value);
                let slot = self.assign(*name, Holds::Number)?;
                match (self.setting(*name), value?) {
                    (Some(setting), _) => Action::Let(slot, self.literal(setting)),
                    (_, Value::Number(number)) => Action::Let(slot, number),
                    (_, value) => Action::LetValue(slot, Box::new(value)),
                }
            }
            Statement::Cover(name, cover) => {
                let cover = self.cover(cover, span);
                let into = self.optional(*name, |this, name| this.assign(name, Holds::Number))?;
                match into.zip(name.and_then(|name| self.setting(name))) {
                    Some((slot, setting)) => Action::Let(slot, self.literal(setting)),
                    None => Action::Cover(Box::new(Cover { into, ..cover? })),
                }
            }
            Statement::Read(prompt, readings) => {
                self.out.program.first_read.get_or_insert(span);
                let (prompt, readings) =
                    (self.optional(prompt.as_ref(), Self::text), self.each(readings, Self::reading));
                Action::Read(prompt?.map(Box::new), readings?)
            }
            Statement::ReadMap => {
                self.out.program.first_read.get_or_insert(span);
                Action::ReadMap(self.origin(span))
            }
            _ => return None,
        })
    }

    fn place_literal(&mut self, kind: Name, cell: &ast::LiteralCell, span: Span) {
        let Some(kind) = self.kind(ast::KindName::Named(kind)) else { return };
        let (origin, has_third) = (self.origin(span), cell.has_third);
        let (KindRef::Fixed(id), [Ok(a), Ok(b), Ok(c)], Ok(cell_bytes)) =
            (kind, cell.numbers.map(i32::try_from), (span.end - cell.span.start).try_into())
        else {
            let [first, second, third] = cell.numbers.map(|number| self.literal(number));
            let cell = Cell { span: cell.span, first, second, third: has_third.then_some(third) };
            return self.emit(span, Action::PlaceOne(kind, cell, origin));
        };
        let placing = Placing { kind: id, numbers: [a, b, c], has_third, cell_bytes };
        match self.body().last_mut().map(|last| &mut last.action) {
            Some(Action::PlaceRun(run, first)) if *first + run.len() as u32 == origin => run.push(placing),
            _ => self.emit(span, Action::PlaceRun(vec![placing], origin)),
        }
    }

    /// The kind in `print $name`.
    fn kind_variable(&mut self, value: &ast::Value) -> Option<KindRef> {
        let ast::Value::Number(Spanned { node: ast::Arithmetic::Variable(name), span }) = value else { return None };
        let variable = *self.scope.variables.get(name).last().filter(|variable| variable.holds == Holds::Kind)?;
        self.mention_variable(*span, variable.span);
        Some(KindRef::Slot(variable.slot))
    }

    /// The value from the command line, if this is the scene's first `let` for it.
    fn setting(&mut self, name: Name) -> Option<i64> {
        let value =
            self.settings.iter().find(|(variable, _)| variable == name.node).filter(|_| self.file.depth == 0)?.1;
        self.settings.retain(|(variable, _)| variable != name.node);
        Some(value)
    }

    fn kind_trait(&mut self, given: &ast::Trait, span: Span) {
        match self.blocks.pop() {
            Some(mut block @ Block { inside: Inside::Kind(_), .. }) => {
                if let Inside::Kind(kind) = &mut block.inside {
                    self.add_trait(kind, given, span);
                }
                self.blocks.push(block);
            }
            block => {
                if !matches!(block, Some(Block { inside: Inside::Broken(_), .. })) {
                    self.report(
                        Diagnostic::error("this trait belongs to no kind")
                            .label(span, "outside a kind's braces")
                            .help("several traits need braces: `kind Guard { reaches sight; solid }`"),
                    );
                }
                self.blocks.extend(block);
            }
        }
    }

    /// Declares what a statement with a syntax error seems meant to, so that its uses are not errors too.
    fn salvage(&mut self, broken: &ast::Broken, span: Span) {
        self.mention_known_names(broken);
        let first = broken.words.first().map_or("", |word| word.node);
        let keyword = crate::diagnostic::nearest(first, STATEMENTS.iter().copied()).unwrap_or_default();
        let after = |keyword: &str| {
            broken.words.windows(2).find(|pair| pair[0].node.eq_ignore_ascii_case(keyword)).map(|pair| pair[1])
        };
        let is_new = |this: &Self, name: &Name| {
            this.scope.declared_by(&name_key(name.node), None).is_none()
                && !crate::syntax::words::is_reserved(name.node)
        };
        match (keyword, broken.words.get(1).copied()) {
            ("lawn", _) => self.before_loops(|this| this.use_pack(Spanned { span, node: "lawn" })),
            ("world", _) => self.before_loops(|this| this.use_pack(Spanned { span, node: "torches" })),
            ("use", Some(name)) if crate::load::pack(name.node).is_some() => self.use_pack(name),
            ("kind", Some(name)) if is_new(self, &name) => self.declare_kind(KindInProgress::new(name)),
            ("zone", Some(name)) if is_new(self, &name) => _ = self.declare_zone(name, None),
            ("legend", _) => {
                if let Some(name) = after("zone").filter(|name| is_new(self, name)) {
                    self.declare_zone(name, None);
                }
            }
            _ => {}
        }
        if broken.opens_block {
            self.open_block(span, Inside::Broken(Vec::new()));
        }
        for variable in &broken.variables {
            if self.scope.variables.get(variable.node).is_empty() {
                self.new_variable(*variable, Holds::Unknown);
            }
        }
    }

    fn board(&mut self, board: &ast::Board) -> Option<Action> {
        let (pack, counts_from) = match board.word.node {
            BoardWord::Grid => (None, 0),
            BoardWord::Lawn => (Some("lawn"), 0),
            BoardWord::World => (Some("torches"), 1),
        };
        if let Some(node) = pack {
            self.before_loops(|this| this.use_pack(Spanned { span: board.word.span, node }));
        }
        let numbers = |cell: &ast::Cell| 2 + usize::from(cell.third.is_some());
        let wanted = numbers(&board.size);
        let from = board.from.as_ref().map(|from| Spanned { span: from.span, node: numbers(from) });
        for given in from.into_iter().chain(board.axes).filter(|given| given.node != wanted) {
            self.report(
                Diagnostic::error(format!("this board is {wanted}D, but this is for a {}D board", given.node))
                    .label(given.span, format!("{wanted} are needed, not {}", given.node))
                    .label(board.size.span, format!("its size has {wanted} numbers")),
            );
        }
        let (size, from) = (self.cell(&board.size), self.optional(board.from.as_ref(), Self::cell));
        Some(Action::Board(Box::new(Board { size: size?, from: from?, counts_from, is_x_first: board.axes.is_some() })))
    }

    fn reading(&mut self, reading: &ast::Reading) -> Option<Reading> {
        match reading {
            ast::Reading::Kind(name) => Some(Reading::Kind {
                slot: self.assign(*name, Holds::Kind)?,
                span: name.span,
                kinds: self.kind_names(name.span),
            }),
            ast::Reading::Number(name, range) => {
                let span = range.as_ref().map_or(name.span, |range| name.span.to(range[1].span));
                let range = self.optional(range.as_deref(), |this, [first, last]| {
                    this.number(first).zip(this.number(last)).map(<[_; 2]>::from)
                });
                Some(Reading::Number { slot: self.assign(*name, Holds::Number)?, span, range: range? })
            }
        }
    }

    fn expectation(&mut self, expectation: &ast::Expectation) -> Option<Expectation> {
        Some(match expectation {
            ast::Expectation::Is { subject, exactly, wanted } => {
                let (subject, wanted) = (self.spanned_region(subject), self.spanned_region(wanted));
                Expectation::Is { subject: subject?, exactly: *exactly, wanted: wanted? }
            }
            ast::Expectation::No(region) => Expectation::No(self.spanned_region(region)?),
            ast::Expectation::Compare(left, compare, right) => {
                let [left, right] =
                    [left, right].map(|value| Some(Spanned { span: value.span, node: self.value(&value.node)? }));
                Expectation::Compare(left?, *compare, right?)
            }
            ast::Expectation::Output(block) => {
                self.out.program.checks_output = true;
                Expectation::Output(block.span, block.node.iter().map(|line| line.span).collect())
            }
        })
    }

    fn cover(&mut self, cover: &ast::Cover, span: Span) -> Option<Cover> {
        let errors = self.out.errors.len();
        let region = self.spanned_region(&cover.region);
        let most = cover.most.as_ref().and_then(|most| self.bounded(most, &PIECES));
        let kinds = self.each(&cover.kinds, |this, name| Some(Spanned { span: name.span(), node: this.kind(*name)? }));
        let (mut on, mut times, mut to_level, mut effort, mut within, mut any_facing) =
            (None, None, None, None, None, false);
        let mut given: Vec<&Spanned<CoverOption>> = Vec::new();
        for option in &cover.options {
            let same = std::mem::discriminant(&option.node);
            match given.iter().find(|earlier| std::mem::discriminant(&earlier.node) == same) {
                Some(earlier) => self.report(
                    Diagnostic::error(format!("`{}` repeats an option", clip(self.out.sources.text(option.span))))
                        .label(option.span, "again here")
                        .label(earlier.span, "first here"),
                ),
                None => given.push(option),
            }
            match &option.node {
                CoverOption::On(region) => on = self.region(region),
                CoverOption::Times(number) => times = self.bounded(number, &TIMES),
                CoverOption::ToLevel(number) => to_level = self.bounded(number, &LEVEL),
                CoverOption::AnyFacing => any_facing = true,
                CoverOption::Effort(number) => effort = self.bounded(number, &EFFORT),
                CoverOption::Within(number) => within = self.bounded(number, &SECONDS),
            }
        }
        let origin = self.origin(span);
        let cover = Cover {
            into: None,
            region: region?,
            most,
            kinds: kinds?,
            on,
            times,
            to_level,
            any_facing,
            effort,
            within,
            origin,
        };
        (self.out.errors.len() == errors).then_some(cover)
    }
}
