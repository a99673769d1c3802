//! Pairs each rule that skips the contents of a parenthesis with the rule that parses them.
//! grammar/parentheses.pest says why a parenthesis is parsed in these two steps.

use std::sync::LazyLock;

use super::grammar::Rule;

/// The rule `inside_X` for a rule `skipped_X`, and `None` for any other rule.
#[inline]
pub fn inside(rule: Rule) -> Option<Rule> {
    static INSIDE: LazyLock<Vec<Option<Rule>>> = LazyLock::new(pair_rules);
    INSIDE.get(rule as usize).copied().flatten()
}

/// A table with a place for every rule.
fn pair_rules() -> Vec<Option<Rule>> {
    let rules = Rule::all_rules();
    let names: Vec<String> = rules.iter().map(|rule| format!("{rule:?}")).collect();
    // pest's own `EOI` is a rule too, but `all_rules` leaves it out.
    let mut table = vec![None; rules.len() + 1];
    for (&rule, name) in rules.iter().zip(&names) {
        if let Some(topic) = name.strip_prefix("skipped_") {
            let is_inside = |name: &String| name.strip_prefix("inside_") == Some(topic);
            table[rule as usize] = names.iter().position(is_inside).map(|index| rules[index]);
        }
    }
    table
}
