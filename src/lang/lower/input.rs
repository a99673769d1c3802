//! Lowers the statements that read input.

use super::lowerer::Lowerer;
use super::program::{Action, FormPart, ReadGrid, ReadLike, ReadMap, Reading, Spanned};
use super::scope::Holds;
use crate::lang::diagnostic::{Diagnostic, Span, clip};
use crate::lang::syntax::ast::{self, GridOption, TextPart};
use crate::lang::syntax::words::variable_key;

fn name<'a>(reading: &ast::Reading<'a>) -> ast::Name<'a> {
    let (ast::Reading::Number(name, _) | ast::Reading::Kind(name)) = reading;
    *name
}

impl Lowerer<'_> {
    pub fn read(
        &mut self,
        prompt: Option<&ast::Text>,
        readings: &[ast::Reading],
        span: Span,
    ) -> Option<Action> {
        self.out.program.first_read.get_or_insert(span);
        let prompt = self.optional(prompt, Self::text);
        let readings = self.each(readings, Self::reading);
        Some(Action::Read(prompt?.map(Box::new), readings?))
    }

    pub fn read_map(&mut self, alphabet: Option<&ast::Text>, span: Span) -> Option<Action> {
        self.out.program.first_read.get_or_insert(span);
        Some(Action::ReadMap(Box::new(ReadMap {
            alphabet: self.optional(alphabet, Self::spanned_text)?,
            origin: self.origin(span),
        })))
    }

    fn reading(&mut self, reading: &ast::Reading) -> Option<Reading> {
        match reading {
            ast::Reading::Kind(name) => Some(Reading::Kind {
                slot: self.assign(*name, Holds::Kind)?,
                span: name.span,
                kinds: self.kind_names(name.span),
            }),
            ast::Reading::Number(name, range) => {
                let span = range
                    .as_ref()
                    .map_or(name.span, |range| name.span.to(range[1].span));
                let range = self.optional(range.as_deref(), |this, [first, last]| {
                    this.number(first)
                        .zip(this.number(last))
                        .map(<[_; 2]>::from)
                });
                Some(Reading::Number {
                    slot: self.assign(*name, Holds::Number)?,
                    span,
                    range: range?,
                })
            }
        }
    }

    pub fn read_like(
        &mut self,
        prompt: Option<&ast::Text>,
        readings: &[ast::Reading],
        form: &ast::Text,
        span: Span,
    ) -> Option<Action> {
        self.out.program.first_read.get_or_insert(span);
        let prompt = self.optional(prompt, Self::text);
        let lowered = self.each(readings, Self::reading);
        let form = Spanned {
            span: form.span,
            node: self.form(form, readings)?,
        };
        Some(Action::ReadLike(Box::new(ReadLike {
            prompt: prompt?,
            readings: lowered?,
            form,
        })))
    }

    /// The string after `like`, which must name each variable of its `read` once.
    fn form(&mut self, form: &ast::Text, readings: &[ast::Reading]) -> Option<Vec<FormPart>> {
        let mut parts = Vec::new();
        let mut named = vec![None; readings.len()];
        let places: rustc_hash::FxHashMap<_, _> = readings
            .iter()
            .map(|reading| variable_key(name(reading).node))
            .zip(0..)
            .collect();
        for part in &form.node {
            let variable = match (part, parts.last_mut()) {
                (TextPart::Plain("\n"), _) => {
                    let error = Diagnostic::error("`like` matches one line")
                        .label(form.span, "this holds a line break");
                    return self.refuse(error.help("give each line a `read` of its own"));
                }
                (TextPart::Plain(text), Some(FormPart::Plain(before))) => {
                    before.push_str(text);
                    continue;
                }
                (TextPart::Plain(text), _) => {
                    parts.push(FormPart::Plain((*text).into()));
                    continue;
                }
                (TextPart::Variable(variable), _) => *variable,
            };
            let error = |what: &str| {
                Diagnostic::error(format!("`${}` {what}", clip(variable.node)))
                    .label(variable.span, "here")
            };
            let Some(&at) = places.get(&variable_key(variable.node)) else {
                return self.refuse(
                    error("is not a variable of this `read`")
                        .help("`like` names only what is read"),
                );
            };
            if let Some(first) = named[at].replace(variable.span) {
                return self.refuse(error("stands twice in this string").label(first, "and here"));
            }
            if let Some(&FormPart::Value(before)) = parts.last()
                && let ast::Reading::Kind(_) = readings[before]
            {
                return self.refuse(
                    error("directly follows a kind's name")
                        .help("put a space or a mark between them"),
                );
            }
            self.variable(variable);
            parts.push(FormPart::Value(at));
        }
        let Some(left_out) = named
            .iter()
            .position(Option::is_none)
            .map(|at| name(&readings[at]))
        else {
            return Some(parts);
        };
        self.refuse(
            Diagnostic::error(format!(
                "the string after `like` has no place for `${}`",
                clip(left_out.node)
            ))
            .label(left_out.span, "this is read")
            .label(form.span, "but not named here"),
        )
    }

    pub fn read_grid(&mut self, options: &[Spanned<GridOption>], span: Span) -> Option<Action> {
        self.out.program.first_read.get_or_insert(span);
        self.refuse_repeated_options(options);
        let mut grid = ReadGrid {
            alphabet: None,
            from: None,
            is_x_first: false,
            at_most: None,
            origin: self.origin(span),
        };
        for option in options {
            let is_flat = match &option.node {
                GridOption::From(cell) | GridOption::AtMost(cell) => cell.third.is_none(),
                GridOption::Axes(axes) => *axes == 2,
                GridOption::Of(_) => true,
            };
            if !is_flat {
                let error = Diagnostic::error("`read grid` makes a 2D board")
                    .label(option.span, "this is for a 3D one");
                return self.refuse(
                    error.help("for layers, make the board with `grid`, and then `read map`"),
                );
            }
            match &option.node {
                GridOption::Of(text) => grid.alphabet = Some(self.spanned_text(text)?),
                GridOption::From(cell) => grid.from = Some(self.cell(cell)?),
                GridOption::AtMost(size) => grid.at_most = Some(self.cell(size)?),
                GridOption::Axes(_) => grid.is_x_first = true,
            }
        }
        Some(Action::ReadGrid(Box::new(grid)))
    }
}
