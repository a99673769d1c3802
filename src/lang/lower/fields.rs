//! Lowers the statements that declare and change stored fields.

use super::index::Sort;
use super::lowerer::Lowerer;
use super::names::Wanted;
use super::program::{Action, Captures, FieldId, Set, StoredField};
use super::scope::Symbol;
use crate::lang::diagnostic::{Diagnostic, Span, clip};
use crate::lang::syntax::ast::{self, Name};
use crate::lang::syntax::words::name_key;

impl Lowerer<'_> {
    /// The statement `field NAME`.
    pub fn field_declaration(&mut self, name: Name) {
        // Declaring an unused field again would only cut it off from its legends.
        match self.find(name.node) {
            Ok(symbol @ Symbol::Field(id)) if id >= self.first_unset => {
                self.mention_symbol(name.span, symbol)
            }
            Ok(_) | Err(_) => _ = self.declare_field(name),
        }
    }

    fn declare_field(&mut self, name: Name) -> FieldId {
        let fields = &mut self.out.program.fields;
        let id = fields.len() as FieldId;
        fields.push(StoredField {
            name: name.node.into(),
            span: name.span,
        });
        self.declare(Symbol::Field(id));
        id
    }

    fn stored_field(&mut self, name: Name) -> Option<FieldId> {
        let symbol = self.symbol(name, Wanted::Only(Sort::Field))?;
        if let Symbol::Field(id) = symbol {
            return Some(id);
        }
        let shown = clip(name.node);
        self.refuse(
            Diagnostic::error(format!("`{shown}` is not a stored field"))
                .label(name.span, "numbers cannot be stored in it")
                .label(self.name_and_span(symbol).1, "it follows from this formula")
                .help(format!(
                    "declare it as `field {shown}` with no `=`, and give it its first numbers with \
                     `set {shown} to …`"
                )),
        )
    }

    /// The field that a legend fills. It is declared here, unless the file has that name already
    /// or a pack has it as a stored field.
    pub fn legend_field(&mut self, name: Name) -> Option<FieldId> {
        let own = self.scope.declared_by(&name_key(name.node), self.file.pack);
        if own.is_some() || matches!(self.find(name.node), Ok(Symbol::Field(_))) {
            self.stored_field(name)
        } else {
            Some(self.declare_field(name))
        }
    }

    pub fn set(&mut self, set: &ast::Set) -> Option<Action> {
        let field = self.stored_field(set.field);
        let on = self.optional(set.on.as_ref(), Self::region);
        let formula = self.formula(&set.formula);
        Some(Action::Set(Box::new(Set {
            field: field?,
            on: on?,
            formula: formula?,
        })))
    }

    pub fn read_field(
        &mut self,
        name: Name,
        range: Option<&[ast::Number; 2]>,
        span: Span,
    ) -> Option<Action> {
        self.out.program.first_read.get_or_insert(span);
        if self.find(name.node).is_err() && !self.scope.excused.contains(&name_key(name.node)) {
            return self.refuse_undeclared_reading(name);
        }
        let field = self.stored_field(name);
        let range = self.optional(range, |this, [first, last]| {
            let ends = this.number(first).zip(this.number(last));
            ends.map(Into::into)
        });
        Some(Action::ReadField(field?, range?))
    }

    /// Most often a variable was meant, so its later uses are not reported too.
    fn refuse_undeclared_reading(&mut self, name: Name) -> Option<Action> {
        let shown = clip(name.node);
        self.scope.excused.insert(name_key(name.node));
        self.new_variable(name, super::scope::Holds::Unknown);
        self.refuse(
            Diagnostic::error(format!("unknown field `{shown}`"))
                .label(name.span, "not declared above")
                .did_you_mean(&format!("${}", name.node))
                .help(format!(
                    "write `read ${shown}` for one number; for a number on each cell, put `field \
                     {shown}` above"
                )),
        )
    }

    /// Puts the statements that a definition has added since `first` together.
    pub fn group_captures(&mut self, definition: Span, first: usize) {
        if self.out.program.fields.is_empty() || self.body().len() <= first {
            return;
        }
        let statements = self.body().split_off(first);
        let captures = Captures {
            definition,
            statements,
        };
        self.emit(definition, Action::Capture(Box::new(captures)));
    }
}
