//! Compiles an answer with its exercise's driver, and explains a failure to.

use super::messages;
use std::collections::BTreeMap;

use warpsim::{Headers, Options, Program, Report, Severity};

use super::{ANSWER_FILE, Failure, Verdict, limitation};
use crate::Exercise;
use crate::source::{HEADER, HEADER_FILE, MAIN_MACRO, MAIN_REPLACEMENT, undefine_macros, without_checks};

const DRIVER_FILE: &str = "driver.cu";

pub fn compile(exercise: &Exercise, answer: &str, options: &Options) -> Result<Program, Box<Report>> {
    let Some(driver) = &exercise.driver else {
        return Program::compile(ANSWER_FILE, answer.as_bytes(), options);
    };
    let answer = without_checks(answer);
    let mut joined = options.clone();
    joined.defines.push((MAIN_MACRO.to_owned(), MAIN_REPLACEMENT.to_owned()));
    let mut files = BTreeMap::new();
    files.insert(DRIVER_FILE.to_owned(), driver.clone());
    files.insert(HEADER_FILE.to_owned(), HEADER.to_owned());
    joined.headers = Headers::Memory(files);
    let undefines = undefine_macros(answer, &options.defines, driver);
    let source = format!("{answer}\n\n{undefines}#include \"{DRIVER_FILE}\"\n");
    // A mistake such as an unclosed brace shows first in the driver, so the answer alone gives the better message.
    Program::compile(ANSWER_FILE, source.as_bytes(), &joined).map_err(|together| {
        Program::compile(ANSWER_FILE, answer.as_bytes(), options).err().unwrap_or(together)
    })
}

pub fn refusal(report: Report) -> Verdict {
    let first_error = report.findings.iter().find(|finding| finding.severity == Severity::Error);
    let message = limitation(&report).unwrap_or_else(|| match first_error {
        Some(error) if error.file != ANSWER_FILE => {
            let reason = &error.message;
            messages::cannot_call(reason)
        }
        _ => messages::does_not_compile(),
    });
    Verdict {
        passed: false,
        tier: None,
        cases: Vec::new(),
        failure: Some(Failure { case: String::new(), message }),
        budgets: Vec::new(),
        report,
        output: String::new(),
    }
}
