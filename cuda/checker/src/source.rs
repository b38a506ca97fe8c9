//! Joins an answer and a driver into one program, so that neither disturbs the other.
//!
//! The two share a translation unit, because a driver calls the answer with whatever parameter types the
//! reader chose. So the answer's macros are undefined before the driver, and its `main` is set aside.

use std::collections::BTreeMap;

use crate::Exercise;

pub(crate) const HEADER_FILE: &str = "exercise.h";
pub(crate) const HEADER: &str = include_str!("../../exercises/exercise.h");

/// This macro turns the reader's `main` into a template that nothing instantiates. A plain function of another
/// name would not do, since only `main` may leave out its `return`.
pub(crate) const MAIN_MACRO: &str = "main(...)";
pub(crate) const MAIN_REPLACEMENT: &str = "own_main_declared(); template <int = 0> int own_main(__VA_ARGS__)";

/// Where the checks begin in a standalone program.
const CHECKS_MARKER: &str = "\n\n#define EXERCISE_CASES ";

/// The reader's part of a standalone program that comes back to be checked. Any other answer is unchanged.
pub(crate) fn without_checks(answer: &str) -> &str {
    answer.split_once(CHECKS_MARKER).map_or(answer, |(own, _)| own)
}

pub(crate) fn names(code: &str) -> impl Iterator<Item = &str> {
    code.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|name| !name.is_empty())
}

/// `#undef` lines for `main`, for the answer's macros, and for those that were `predefined` along with it.
pub(crate) fn undefine_macros(answer: &str, predefined: &[(String, String)], driver: &str) -> String {
    let code = answer.trim_start_matches('\u{feff}').replace("\\\r\n", "").replace("\\\n", "");
    let mut bodies: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for line in code.lines() {
        let mut words = names(line);
        if line.trim_start().starts_with('#') && words.next() == Some("define") {
            bodies.entry(words.next().unwrap_or("main")).or_default().extend(words);
        }
    }
    for (name, body) in predefined {
        bodies.entry(names(name).next().unwrap_or("main")).or_default().extend(names(body));
    }
    // A name in capitals that the driver uses is a constant that the task asks for, or the library's.
    // It stays defined, and so does every macro that it is made of.
    let is_constant = |name: &&str| name.len() > 1 && !name.contains(char::is_lowercase);
    let mut needed: Vec<&str> = names(driver).chain(names(HEADER)).filter(is_constant).collect();
    while let Some(name) = needed.pop() {
        needed.extend(bodies.remove(name).unwrap_or_default());
    }
    bodies.entry("main").or_default();
    bodies.keys().map(|name| format!("#undef {name}\n")).collect()
}

impl Exercise {
    /// `answer` as one program that nvcc builds. Run with no arguments, it checks every case.
    pub fn standalone(&self, answer: &str) -> String {
        let Some(driver) = &self.driver else { return answer.to_owned() };
        let answer = without_checks(answer).trim_start_matches('\u{feff}');
        let cases: Vec<_> = self.cases_with_data().iter().map(|case| format!("\"{case}\"")).collect();
        let mut program = String::new();
        let hide_main = format!("#define {MAIN_MACRO} {MAIN_REPLACEMENT}\n");
        if names(answer).any(|name| name == "main") && !answer.contains(&hide_main) {
            program += &format!(
                "// The checks below have a main of their own, so this sets yours aside.\n{hide_main}"
            );
        }
        program += &format!("{answer}{CHECKS_MARKER}\\\n    {}\n", cases.join(", \\\n    "));
        program += &undefine_macros(answer, &[], driver);
        program
            + &driver.replace(&format!("#include \"{HEADER_FILE}\""), &HEADER.replace("#pragma once\n", ""))
    }

    /// Each case once for each of its distributions, as the standalone program runs them.
    pub fn cases_with_data(&self) -> Vec<String> {
        let of_sizes = |sizes: &String| -> Vec<_> {
            self.distributions(sizes).iter().map(|distribution| distribution.case(sizes)).collect()
        };
        self.cases.iter().flat_map(of_sizes).collect()
    }
}
