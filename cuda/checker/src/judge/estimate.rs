//! An answer's estimated time beside the solution's. It informs, and has no part in whether the answer passes.

use super::messages;
use serde::{Deserialize, Serialize};
use warpsim::{ActivityKind, Options, Ranking, Report};

use super::measure::own_activities;
use super::{Runner, Verdict, compile};
use crate::distribution::Distribution;
use crate::{Exercise, Kind, Text};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub label: Text,
    /// The answer's and the solution's, unless only their ratio means anything.
    pub seconds: Option<[f64; 2]>,
    /// What to say of the answer.
    pub ranking: Text,
}

/// Runs the solution on the verdict's case. Empty unless the exercise is about speed and the answer's results are right.
pub fn compare_with_solution(exercise: &Exercise, verdict: &Verdict, options: &Options) -> Vec<Comparison> {
    let is_right = !verdict.cases.is_empty() && verdict.cases.iter().all(|case| case.passed);
    if !(exercise.kind == Kind::Fast || exercise.has_tiers())
        || !is_right
        || verdict.report.accuracy.is_none()
    {
        return Vec::new();
    }
    let options = Options { checks: true, trace: None, ..options.clone() };
    let Ok(program) = compile::compile(exercise, &exercise.solution, &options) else { return Vec::new() };
    let mut runner = Runner::new(exercise, &exercise.solution, program, options);
    let reports @ [answer, solution] =
        [&verdict.report, &runner.run(verdict.case(), Distribution::Uniform).run.report];

    let timed = |label, seconds: [f64; 2]| Comparison {
        label,
        seconds: Some(seconds),
        ranking: Ranking::of(seconds[1], seconds[0]).text(),
    };
    let mut rows = vec![timed(messages::kernels(), reports.map(Report::kernel_seconds))];
    let has_more_than_a_kernel = |report| {
        own_activities(report).filter(|activity| activity.kind != ActivityKind::HostWait).count() > 1
    };
    if reports.into_iter().any(has_more_than_a_kernel) {
        rows.push(timed(messages::with_copies(), reports.map(elapsed)));
    }
    rows.extend(Ranking::at_scale(&solution.verdicts, &answer.verdicts).map(|ranking| Comparison {
        label: messages::at_scale(),
        seconds: None,
        ranking: ranking.text(),
    }));
    rows
}

/// Seconds from the start of the answer's first work on the GPU to the end of its last.
fn elapsed(report: &Report) -> f64 {
    let work = || own_activities(report).filter(|activity| activity.kind != ActivityKind::HostWait);
    let (start, end) =
        (work().map(|activity| activity.start).min(), work().map(|activity| activity.end).max());
    (end.unwrap_or(0) - start.unwrap_or(0)) as f64 * 1e-9
}
