//! The parser that pest generates. Messages list what was expected in the order of these files'
//! rules.

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/scene.pest"]
#[grammar = "../grammar/board.pest"]
#[grammar = "../grammar/questions.pest"]
#[grammar = "../grammar/conditions.pest"]
#[grammar = "../grammar/cover.pest"]
#[grammar = "../grammar/flow.pest"]
#[grammar = "../grammar/regions.pest"]
#[grammar = "../grammar/walks.pest"]
#[grammar = "../grammar/shapes.pest"]
#[grammar = "../grammar/numbers.pest"]
#[grammar = "../grammar/fields.pest"]
#[grammar = "../grammar/definitions.pest"]
#[grammar = "../grammar/parentheses.pest"]
#[grammar = "../grammar/tokens.pest"]
#[grammar = "../grammar/keywords.pest"]
#[grammar = "../grammar/levels.pest"]
pub struct Grammar;
