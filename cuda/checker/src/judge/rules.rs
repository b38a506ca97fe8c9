//! Judges an answer by the names that it uses.

use warpsim_lexer::{Class, highlight};

use crate::exercise::Rule;
use crate::source::names;

pub fn first_broken<'a>(rules: &'a [Rule], answer: &str) -> Option<&'a Rule> {
    let (mut used, mut start) = (Vec::new(), 0);
    for (range, class) in highlight(answer) {
        if matches!(class, Class::Comment | Class::String) {
            used.extend(names(&answer[start..range.start]));
            start = range.end;
        }
    }
    used.extend(names(&answer[start..]));
    let uses_any = |listed: &[String]| listed.iter().any(|name| used.contains(&name.as_str()));
    rules.iter().find(|rule| uses_any(&rule.forbids) || !(rule.needs.is_empty() || uses_any(&rule.needs)))
}
