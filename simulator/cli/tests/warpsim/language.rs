//! The language: whole programs, and refused ones.

use std::fmt::Write as _;

use crate::cases::{codes, judge_all, path, prints_cleanly, run};

#[test]
fn programs_print_what_gcc_prints() {
    judge_all("language", prints_cleanly);
}

#[test]
fn each_mistake_is_named_at_its_line() {
    let cases = std::fs::read_to_string(path("tests/language/mistakes.txt")).unwrap();
    let mut faults = String::new();
    for case in cases.split("--- ").skip(1) {
        let (code, source) = case.split_once('\n').unwrap();
        let report = run(source).report;
        if codes(&report).first() != Some(&(code.trim(), source.lines().count() as u32)) {
            writeln!(faults, "want {code}, got {:?} for\n{source}", codes(&report)).unwrap();
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn an_error_in_a_macros_arguments_is_at_the_line_where_its_use_starts() {
    let report = run("#define CHECK(call) (void)(call)\nint main() { CHECK(cudaFree(\nmissing)); }").report;
    assert_eq!(codes(&report), [("undeclared", 2)]);
}

#[test]
fn a_syntax_error_from_a_macro_names_it() {
    let report = run("#define N 256;\nfloat table[N];").report;
    let shown = report.render_findings(false);
    assert!(shown.contains("`N` is a macro"), "{shown}");
}

#[test]
fn a_finding_names_the_vector_that_is_indexed() {
    let report = run("#include <vector>\nint main() { std::vector<int> counts(4); counts[4] = 1; }").report;
    let message = &report.findings[0].message;
    assert!(message.starts_with("`counts[4]` is written"), "{message}");
}
