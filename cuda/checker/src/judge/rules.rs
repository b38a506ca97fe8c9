//! Judges an answer by the names that it uses.

use std::collections::BTreeSet;

use warpsim_lexer::{Class, highlight};

use crate::exercise::Rule;

pub fn first_broken<'a>(rules: &'a [Rule], answer: &str) -> Option<&'a Rule> {
    let mut code = answer.to_owned();
    for (range, class) in highlight(answer) {
        if matches!(class, Class::Comment | Class::String) {
            code.replace_range(range.clone(), &" ".repeat(range.len()));
        }
    }
    let names: BTreeSet<_> =
        code.split(|character: char| !character.is_alphanumeric() && character != '_').collect();
    let uses_any = |listed: &[String]| listed.iter().any(|name| names.contains(name.as_str()));
    rules.iter().find(|rule| uses_any(&rule.forbids) || !(rule.needs.is_empty() || uses_any(&rule.needs)))
}
