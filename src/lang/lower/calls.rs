//! Lowers the calls of definitions, and checks their arguments.

use super::index::Sort;
use super::lowerer::Lowerer;
use super::names::Wanted;
use super::program::{
    Action, Binding, Body, Call, CallId, Definition, DefinitionId, Num, Region, Spanned,
};
use super::scope::{Holds, Symbol};
use crate::lang::diagnostic::{Diagnostic, clip, plural};
use crate::lang::syntax::ast::{self, Argument, Arithmetic, KindName, RegionForm};
use crate::lang::syntax::words::variable_key;

/// What it costs to pass a variable that a rule sets on to its caller.
const CHANGE_WORK: u64 = 20;

/// The variable that a region consists of, if it is no more than that.
fn lone_variable<'a>(region: &ast::Region<'a>) -> Option<ast::Name<'a>> {
    if let RegionForm::Parenthesised(inner) = &region.node {
        lone_variable(inner)
    } else if let RegionForm::Named(KindName::Variable(name)) = region.node {
        Some(name)
    } else {
        None
    }
}

impl Lowerer<'_> {
    pub fn definition(&self, id: DefinitionId) -> &Definition {
        &self.out.program.definitions[id as usize]
    }

    /// The body of the definition that a call names.
    pub fn called_body(&self, call: CallId) -> &Body {
        &self
            .definition(self.out.program.calls[call as usize].definition)
            .body
    }

    /// Lowers a name that must be that of a definition of one sort.
    pub fn call(&mut self, call: &ast::Call, sort: Sort) -> Option<CallId> {
        let Symbol::Defined(id) = self.symbol(call.name, Wanted::Only(sort))? else {
            return None;
        };
        self.call_of(id, call)
    }

    /// Lowers a call whose name has been looked up.
    pub fn call_of(&mut self, id: DefinitionId, call: &ast::Call) -> Option<CallId> {
        if call.arguments.len() != self.definition(id).parameters.len() {
            return self.refuse(self.wrong_count(Symbol::Defined(id), call));
        }
        let mut lowered = Call {
            span: call.span,
            definition: id,
            numbers: Vec::new(),
            regions: Vec::new(),
            binding: Binding::OnUse,
        };
        // A region argument is worked out from within the body, so their depths add up.
        let depth = self.definition(id).depth + 1;
        self.deeper(depth, call.span, |this| {
            this.each(
                call.arguments.iter().enumerate(),
                |this, (index, argument)| {
                    if this.definition(id).parameters[index].slot.is_some() {
                        lowered
                            .numbers
                            .push(this.number_argument(argument, id, index)?);
                    } else {
                        lowered
                            .regions
                            .push(this.region_argument(argument, id, index)?);
                    }
                    Some(())
                },
            )
        })?;
        let call_id = self.out.program.calls.len() as CallId;
        lowered.binding = self.bind(call_id, call);
        self.out.program.calls.push(lowered);
        Some(call_id)
    }

    /// Sees to it that a call in a declaration is bound when the declaration's values are.
    fn bind(&mut self, id: CallId, call: &ast::Call) -> Binding {
        let has_its = |argument: &Argument| match argument {
            Argument::Number(number) => number.node.has_its(),
            Argument::Region(_) => false,
        };
        if !self.is_declaring || call.arguments.is_empty() || call.arguments.iter().any(has_its) {
            return Binding::OnUse;
        }
        match &mut self.defining {
            Some(open) if open.is_mentioned_in(call.span) && open.is_in_local => Binding::OnUse,
            Some(open) if open.is_mentioned_in(call.span) => {
                Binding::Local(open.add_local_call(id))
            }
            Some(_) | None => {
                self.emit(call.span, Action::Bind(id));
                Binding::Declared
            }
        }
    }

    /// The statement that runs a rule.
    pub fn rule_call(&mut self, call: &ast::Call) -> Option<Action> {
        let id = self.deeper(self.blocks.len(), call.span, |this| {
            this.call(call, Sort::Rule)
        })?;
        let Body::Rule(rule) = self.called_body(id) else {
            return None;
        };
        let action = Action::Run(id, rule.effects);
        let changes = rule.changes.clone();
        self.charge(CHANGE_WORK * changes.len() as u64, call.span);
        for slot in changes {
            self.note_change(slot);
        }
        Some(action)
    }

    fn number_argument(
        &mut self,
        argument: &Argument,
        id: DefinitionId,
        index: usize,
    ) -> Option<Num> {
        let region = match argument {
            Argument::Number(number) => return self.number(number),
            Argument::Region(region) => region,
        };
        if let Some(name) = lone_variable(region) {
            return self.number(&Spanned {
                span: name.span,
                node: Arithmetic::Variable(name.node),
            });
        }
        let text = clip(self.out.sources.text(region.span));
        let symbol = if let RegionForm::Named(KindName::Named(name)) = region.node {
            self.find(name.node).ok()
        } else if let RegionForm::Call(call) = &region.node {
            self.find(call.name.node).ok()
        } else {
            None
        };
        let error = if symbol.is_some_and(|symbol| self.sort(symbol) == Sort::Field) {
            self.wrong_argument(argument, id, index, "a formula")
                .help(format!(
                    "take one number from it, as in `(max of {text})` or `({text} at 0,0)`"
                ))
        } else if self.scope.variables.get(&variable_key(&text)).is_empty() {
            self.wrong_argument(argument, id, index, "a region")
                .help(format!("for its number of cells, write `count {text}`"))
        } else {
            self.wrong_argument(argument, id, index, "a region")
                .did_you_mean(&format!("${text}"))
        };
        self.refuse(error)
    }

    fn region_argument(
        &mut self,
        argument: &Argument,
        id: DefinitionId,
        index: usize,
    ) -> Option<Spanned<Region>> {
        if let Argument::Region(region) = argument
            && !self.is_number_variable(region)
        {
            return self.spanned_region(region);
        }
        let error = self.wrong_argument(argument, id, index, "a number").help(
            "a cell needs parentheses of its own, as in `(3,4)`; a parameter for a number \
             starts with `$`",
        );
        self.refuse(error)
    }

    fn is_number_variable(&self, region: &ast::Region) -> bool {
        lone_variable(region).is_some_and(|name| {
            let variable = self.scope.variables.get(&variable_key(name.node)).last();
            variable.is_some_and(|variable| variable.holds == Holds::Number)
        })
    }

    fn wrong_argument(
        &self,
        argument: &Argument,
        id: DefinitionId,
        index: usize,
        found: &str,
    ) -> Diagnostic {
        let definition = self.definition(id);
        let parameter = &definition.parameters[index];
        let wanted = if parameter.slot.is_some() {
            "a number"
        } else {
            "a region"
        };
        Diagnostic::error(format!(
            "`{}` needs {wanted} for `{}`, but this is {found}",
            clip(&definition.name),
            clip(&parameter.name)
        ))
        .label(argument.span(), format!("{wanted} is needed here"))
        .label(parameter.span, "for this parameter")
    }

    /// The error for a call that has too many or too few arguments.
    pub fn wrong_count(&self, symbol: Symbol, call: &ast::Call) -> Diagnostic {
        let (name, declared) = self.name_and_span(symbol);
        let (wanted, form) = if let Symbol::Defined(id) = symbol {
            (
                self.definition(id).parameters.len(),
                self.definition(id).call_form(),
            )
        } else {
            (0, clip(name).into_owned())
        };
        let given = call.arguments.len();
        let [takes, has] = [wanted, given].map(|count| match count {
            0 => "no arguments".to_owned(),
            _ => plural(count as u64, "argument"),
        });
        let help = if given > wanted && wanted > 0 {
            format!(
                "write `{form}`; each comma starts another argument, so a cell such as `(3,4)`, or \
                 `(covered by A, B)`, needs parentheses of its own"
            )
        } else if given == 0 {
            format!("write `{form}`, with no space before the parentheses")
        } else {
            format!("write `{form}`")
        };
        Diagnostic::error(format!(
            "`{}` takes {takes}, but this has {has}",
            clip(name)
        ))
        .label(call.span, has)
        .label(
            declared,
            format!("defined here with {}", plural(wanted as u64, "parameter")),
        )
        .help(help)
    }
}
