//! Holds the simulator to what real tools said of the same programs.

use std::path::Path;

use serde_json::{Value, json};
use warpsim::{Severity, Status};

use crate::cases::{judge_all, prints_cleanly, require, stem};

fn expected(file: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(file.with_extension("json")).unwrap()).unwrap()
}

#[test]
fn programs_print_what_the_card_printed() {
    judge_all("conformance/programs", prints_cleanly);
}

#[test]
fn the_runtime_agrees_with_glibc_and_the_card() {
    judge_all("runtime", prints_cleanly);
}

#[test]
fn the_bundled_library_agrees_with_the_real_one() {
    judge_all("library", prints_cleanly);
}

#[test]
fn rejects_are_refused_at_the_line_that_nvcc_names() {
    judge_all("conformance/rejects", |file, run| {
        let wanted = expected(file)["line"].as_u64().unwrap() as u32;
        // nvcc names the token after the gap; the line that lacks the semicolon is as good.
        let earliest = wanted - u32::from(stem(file) == "missing_semicolon");
        let first = run.report.findings.iter().find(|finding| finding.severity == Severity::Error);
        require(run.report.status == Status::CompileError, "not a compile error")?;
        require(
            first.is_some_and(|first| (earliest..=wanted).contains(&first.line)),
            format!("want line {wanted}"),
        )
    });
}

#[test]
fn planted_bugs_are_found() {
    judge_all("conformance/bugs", |file, run| {
        let wanted = expected(file);
        let lines = wanted["lines"].as_array().unwrap();
        let mut findings = run.report.findings.iter();
        let found =
            findings.any(|found| wanted["kind"] == found.kind.name() && lines.contains(&json!(found.line)));
        require(found, format!("want {wanted}"))
    });
}

#[test]
fn counters_equal_those_of_nsight_compute() {
    judge_counters("conformance/counters");
}

#[test]
fn guarded_shared_accesses_are_predicated_as_on_a_card() {
    judge_counters("guarded_accesses");
}

fn judge_counters(folder: &str) {
    judge_all(folder, |file, run| {
        require(run.report.findings.is_empty() && run.report.launches.len() == 1, "not one clean launch")?;
        let counters = json!(run.report.launches[0].counters);
        expected(file).as_object().unwrap().iter().try_for_each(|(name, wanted)| {
            require(counters[name] == *wanted, format!("{name} is {}, not {wanted}", counters[name]))
        })
    });
}
