//! Builds definitions, and the calls of them.

use rustc_hash::FxHashSet;

use super::builder::*;
use crate::lang::syntax::words::{name_key, variable_key};

/// What two spellings of a parameter have in common, or `None` if the pair is not a name.
fn parameter_key(pair: &Pair) -> Option<String> {
    match pair.as_rule() {
        Rule::variable => Some(variable_key(pair.as_str()).into_owned()),
        Rule::name | Rule::free_name => Some(name_key(pair.as_str())),
        _ => None,
    }
}

impl<'a> Builder<'a> {
    /// Builds what follows the keyword of a definition. `keyword` tells its sort.
    pub fn definition(&mut self, keyword: Rule, parts: &mut Children<'a>) -> Option<Statement<'a>> {
        let parameter_uses = self.parameter_uses(parts.0.clone());
        let signature = self.signature(parts)?;
        parts.take(Rule::equals)?;
        let body = match keyword {
            Rule::kw_zone => Body::Zone(self.region(parts.next()?)?),
            Rule::kw_shape => Body::Shape(self.shape(parts.next()?)?),
            Rule::kw_field => Body::Field(self.formula(parts.next()?, 0)?),
            Rule::kw_way => {
                let ways = parts.0.by_ref().map(|way| self.spanned_way(way, None, 0));
                Body::Ways(ways.collect::<Option<_>>()?)
            }
            _ => return None,
        };
        Some(Statement::Define(Box::new(Definition {
            signature,
            body,
            parameter_uses,
        })))
    }

    /// `zone NAME`, or the definition of a zone.
    pub fn zone(&mut self, parts: &mut Children<'a>) -> Option<Statement<'a>> {
        if parts.0.len() == 1 {
            return Some(Statement::MarkedZone(self.name(&parts.next()?)));
        }
        self.definition(Rule::kw_zone, parts)
    }

    pub fn signature(&mut self, parts: &mut Children<'a>) -> Option<Signature<'a>> {
        let name = self.name(&parts.next()?);
        let list = parts.take(Rule::parameters);
        let parameter = |part: Pair<'a>| match part.as_rule() {
            Rule::variable => Some(Parameter::Number(self.name(&part))),
            Rule::name => Some(Parameter::Region(self.name(&part))),
            _ => None,
        };
        let parameters = list
            .into_iter()
            .flat_map(Pair::into_inner)
            .filter_map(parameter)
            .collect();
        Some(Signature { name, parameters })
    }

    /// Finds the parameters in a body. `parts` are those of a definition, from its name on.
    fn parameter_uses(&self, parts: Pairs<'a>) -> Vec<Span> {
        let mut parts = Children(parts);
        parts.next();
        let Some(list) = parts.take(Rule::parameters) else {
            return Vec::new();
        };
        let keys: FxHashSet<String> = list
            .into_inner()
            .filter_map(|part| parameter_key(&part))
            .collect();
        parts
            .0
            .flatten()
            .filter(|part| parameter_key(part).is_some_and(|key| keys.contains(&key)))
            .map(|part| self.span(&part))
            .collect()
    }

    /// Builds a pair that holds a name and, if there are any, its arguments.
    pub fn call(&mut self, pair: Pair<'a>, depth: usize) -> Option<Box<Call<'a>>> {
        let span = self.span(&pair);
        let mut parts = Children::of(pair);
        let name = self.name(&parts.next()?);
        let arguments = parts
            .0
            .flat_map(Pair::into_inner)
            .filter(|part| !matches!(part.as_rule(), Rule::lparen | Rule::comma | Rule::rparen))
            .map(|argument| self.argument(argument, depth + 1))
            .collect::<Option<_>>()?;
        Some(Box::new(Call {
            span,
            name,
            arguments,
        }))
    }

    fn argument(&mut self, pair: Pair<'a>, depth: usize) -> Option<Argument<'a>> {
        let span = self.span(&pair);
        self.within_depth(depth, span)?;
        Some(match pair.as_rule() {
            Rule::region => Argument::Region(self.nested_region(pair, depth)?),
            Rule::value => {
                let node = self.group(pair, depth)?;
                Argument::Number(Spanned { span, node })
            }
            Rule::coordinates => {
                let node = RegionForm::Boxes(vec![(self.cell(pair)?, None)]);
                Argument::Region(Spanned { span, node })
            }
            Rule::enclosed_argument => {
                match self.argument(Children::of(pair).after_word()?, depth)? {
                    Argument::Number(number) => Argument::Number(Spanned { span, ..number }),
                    Argument::Region(inner) => {
                        let node = RegionForm::Parenthesised(Box::new(inner));
                        Argument::Region(Spanned { span, node })
                    }
                }
            }
            _ => return None,
        })
    }
}
