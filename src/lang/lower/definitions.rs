//! Lowers definitions: their names, their parameters and their bodies.

use super::index::Sort;
use super::lowerer::Lowerer;
use super::namespace::reserved_name;
use super::open_block::{Inside, OpenRule};
use super::open_definition::OpenDefinition;
use super::program::{
    Action, Body, Definition, DefinitionId, Formula, FormulaForm, NamedShape, Num, Parameter,
    Region, Rule, Shape,
};
use super::scope::{Holds, Symbol};
use crate::lang::diagnostic::{Diagnostic, Span, clip};
use crate::lang::syntax::ast::{self, Name};
use crate::lang::syntax::words::{is_reserved, name_key, variable_key};

impl Lowerer<'_> {
    pub fn define(&mut self, definition: &ast::Definition, span: Span) {
        let sort = match definition.body {
            ast::Body::Zone(_) => Sort::Zone,
            ast::Body::Shape(_) => Sort::Shape,
            ast::Body::Field(_) => Sort::Field,
            ast::Body::Ways(_) => Sort::Way,
        };
        self.outside_loops(sort.word(), span);
        let start = self.scope.start();
        let mut open = self.open_definition(&definition.signature, sort);
        open.uses.clone_from(&definition.parameter_uses);
        let outer = self.defining.replace(open);
        let outer_deepest = std::mem::take(&mut self.deepest);
        let first_capture = self.body().len();
        let body = self.declaring(|this| this.definition_body(&definition.body));
        self.group_captures(definition.signature.name.span, first_capture);
        self.scope.end_variables(start);
        let Some(open) = std::mem::replace(&mut self.defining, outer) else {
            return;
        };
        match body {
            Body::Zone(region) if open.parameters.is_empty() => {
                self.declare_zone(definition.signature.name, Some(region));
            }
            Body::Zone(_) | Body::Field(_) | Body::Shape(..) | Body::Ways(..) | Body::Rule(_) => {
                self.declare_definition(*open, body);
            }
        }
        self.deepest = outer_deepest;
    }

    /// A body with an error is replaced with an empty one, so that its name can still be used.
    fn definition_body(&mut self, body: &ast::Body) -> Body {
        match body {
            ast::Body::Zone(region) => {
                Body::Zone(self.region(region).unwrap_or(Region::Boxes(Vec::new())))
            }
            ast::Body::Shape(shape) => {
                let flooding_word = self.flooding_word(shape);
                let shape = self.shape(shape).unwrap_or(Shape::Own);
                Body::Shape(NamedShape {
                    turns: shape.turns(),
                    has_sight: self.has_sight(&shape),
                    flooding_word,
                    shape,
                })
            }
            ast::Body::Field(formula) => Body::Field(self.formula(formula).unwrap_or(Formula {
                span: formula.span,
                node: FormulaForm::Number(Num::Small(0)),
            })),
            ast::Body::Ways(ways) => {
                let ways = self.ways(ways).unwrap_or_default();
                let sorts = self
                    .distinct_sorts(&ways)
                    .iter()
                    .map(|way| way.node)
                    .collect();
                Body::Ways(ways, sorts)
            }
        }
    }

    /// Brings the parameters of a definition into scope. The caller ends their variables.
    fn open_definition(&mut self, signature: &ast::Signature, sort: Sort) -> Box<OpenDefinition> {
        let first_slot = self.out.program.slots;
        let mut parameters: Vec<Parameter> = Vec::new();
        let mut seen = rustc_hash::FxHashMap::default();
        for parameter in &signature.parameters {
            let (name, key, slot) = match *parameter {
                ast::Parameter::Number(name) => {
                    let key = format!("${}", variable_key(name.node));
                    (name, key, Some(self.new_variable(name, Holds::Number)))
                }
                ast::Parameter::Region(name) => {
                    self.check_region_parameter(name);
                    (name, name_key(name.node), None)
                }
            };
            let written = self.out.sources.text(name.span).to_owned();
            if let Some(first) = seen.insert(key, name.span) {
                self.report(
                    Diagnostic::error(format!("two parameters are called `{}`", clip(&written)))
                        .label(name.span, "give this one another name")
                        .label(first, "first here"),
                );
            }
            parameters.push(Parameter {
                name: written,
                span: name.span,
                slot,
            });
        }
        let numbers = first_slot..self.out.program.slots;
        Box::new(OpenDefinition::new(
            signature.name,
            sort,
            parameters,
            numbers,
        ))
    }

    fn check_region_parameter(&mut self, name: Name) {
        self.mention_declared(name.span, Sort::Parameter, name.span);
        if is_reserved(&name_key(name.node)) {
            self.report(reserved_name(name.node, name.span));
        }
    }

    fn declare_definition(&mut self, open: OpenDefinition, body: Body) {
        // No `let` above a definition could keep its parameter, so no error is to suggest that.
        for parameter in &open.parameters {
            if let Some(variable) = parameter.name.strip_prefix('$') {
                self.scope.ended.remove(&*variable_key(variable));
            }
        }
        self.out.program.definitions.push(Definition {
            name: open.name,
            span: open.span,
            parameters: open.parameters,
            locals: open.locals,
            body,
            depth: self.deepest,
        });
        let id = self.out.program.definitions.len() as DefinitionId - 1;
        self.declare(Symbol::Defined(id));
    }

    pub fn open_rule(&mut self, signature: &ast::Signature, span: Span) {
        self.outside_loops("rule", span);
        let rule = OpenRule {
            rule: Rule::default(),
            first_slot: self.out.program.slots,
            outer: self.defining.take(),
        };
        self.open_block(span, Inside::Rule(rule));
        self.defining = Some(self.open_definition(signature, Sort::Rule));
        self.deepest = 0;
    }

    pub fn close_rule(
        &mut self,
        OpenRule {
            mut rule, outer, ..
        }: OpenRule,
    ) {
        rule.changes.sort_unstable();
        rule.changes.dedup();
        if let Some(open) = std::mem::replace(&mut self.defining, outer) {
            self.declare_definition(*open, Body::Rule(rule));
        }
    }

    /// Notes what a statement does, if it stands in a rule.
    pub fn note_in_rule(&mut self, action: &Action, span: Span) {
        let mut blocks = self.blocks.iter_mut().rev();
        let Some((opener, open)) = blocks.find_map(|block| {
            let Inside::Rule(open) = &mut block.inside else {
                return None;
            };
            Some((block.span, open))
        }) else {
            return;
        };
        open.rule.effects.add(action);
        if action.takes_input() {
            self.report(
                Diagnostic::error("a rule cannot read input")
                    .label(span, "this reads input")
                    .label(opener, "the rule")
                    .help("`read` before the call, and pass the values as arguments"),
            );
        }
    }
}
