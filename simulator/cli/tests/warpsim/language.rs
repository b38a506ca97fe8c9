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
