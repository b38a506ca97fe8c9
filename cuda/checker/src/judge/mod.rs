//! Runs an answer on each case, smallest first, and stops at the first that fails.
//!
//! Each run must be free of findings, give the right results, and get them from the GPU. Only when every run
//! does are the rules, the spread of the work and the budgets judged.

mod budget;
mod compile;
mod device;
mod driver;
mod estimate;
mod host_loops;
mod measure;
mod messages;
mod program;
mod rules;

use serde::{Deserialize, Serialize};
use warpsim::{ActivityKind, Captured, ComplaintKind, Options, Program, Report, Status};

use crate::distribution::Distribution;
use crate::{Exercise, Text, Tier};
pub use budget::Spent;
use device::HostWork;
use driver::Passed;
pub use estimate::{Comparison, compare_with_solution};

/// The file that findings in the answer name. Its lines keep their numbers.
pub const ANSWER_FILE: &str = "answer.cu";
/// Keeps the data of one seed's runs apart from the next seed's.
const SEED_SPACING: u64 = 1_000_003;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verdict {
    pub passed: bool,
    /// The tier that it reached, if it passed and the exercise has tiers.
    pub tier: Option<Tier>,
    /// The cases that ran. A whole program has one, with no sizes.
    pub cases: Vec<CaseResult>,
    pub failure: Option<Failure>,
    /// In order of tier. Empty until every case is right: speed counts only then.
    pub budgets: Vec<Spent>,
    /// Of the run that failed, or else of the last case.
    pub report: Report,
    /// What the answer printed in that run.
    pub output: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CaseResult {
    pub sizes: String,
    pub passed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    /// The smallest case that fails; empty if the exercise has none, or the answer breaks a rule or does not compile.
    pub case: String,
    /// Plain text, which may quote what the answer printed.
    pub message: Text,
}

impl Verdict {
    /// The sizes of the run that `report` is of.
    pub fn case(&self) -> &str {
        let failed =
            self.failure.as_ref().map(|failure| failure.case.as_str()).filter(|case| !case.is_empty());
        failed.or(self.cases.last().map(|case| case.sizes.as_str())).unwrap_or_default()
    }

    /// A sentence on the tier that was reached, and on the next.
    pub fn standing(&self) -> Option<Text> {
        Some(match self.tier? {
            Tier::Correct => messages::correct_tier(),
            Tier::Good => messages::good_tier(),
            Tier::Best => messages::best_tier(),
        })
    }
}

/// `options.seed` picks the data, and the order of blocks and warps.
/// `progress` hears how many cases are done, and of how many.
pub fn check(
    exercise: &Exercise,
    answer: &str,
    options: &Options,
    progress: &mut dyn FnMut(usize, usize),
) -> Verdict {
    let options = Options { checks: true, ..options.clone() };
    let program = match compile::compile(exercise, answer, &options) {
        Ok(program) => program,
        Err(report) => return compile::refusal(*report),
    };
    let mut runner = Runner::new(exercise, answer, program, options);
    let all = if exercise.cases.is_empty() { &[String::new()] } else { &exercise.cases[..] };
    let (mut cases, mut runs) = (Vec::new(), Vec::new());
    for (index, sizes) in all.iter().enumerate() {
        progress(index, all.len());
        let Outcome { run, wrong } = runner.run_case(sizes);
        cases.push(CaseResult { sizes: sizes.clone(), passed: wrong.is_none() });
        if let Some(message) = wrong {
            return conclude(cases, Some(Failure { case: sizes.clone(), message }), run);
        }
        runs.push(run);
    }
    judge_method(exercise, answer, cases, runs)
}

/// Judges how the answer got its right results. `runs` has each case's run on uniform data.
fn judge_method(
    exercise: &Exercise,
    answer: &str,
    cases: Vec<CaseResult>,
    mut runs: Vec<Captured>,
) -> Verdict {
    let last = cases.len() - 1;
    let index_of = |sizes: &str| cases.iter().position(|case| case.sizes == sizes).unwrap_or(last);
    let mut budgets = Vec::new();
    for budget in &exercise.budgets {
        let index = budget.case.as_deref().map_or(last, index_of);
        let spent = Spent::measure(budget, &cases[index].sizes, &runs[index].report);
        if !(budget.guard && spent.met) {
            budgets.push(spent);
        }
    }
    tiny_sort::stable::sort_by_key(&mut budgets, |spent| spent.tier);

    let broken_rule = rules::first_broken(&exercise.rules, answer)
        .map(|rule| Failure { case: String::new(), message: rule.message.clone() });
    let not_spread = device::require_spread(exercise, &runs[last].report)
        .err()
        .map(|message| Failure { case: cases[last].sizes.clone(), message });
    let overspent = budgets
        .iter()
        .find(|spent| !spent.met && spent.tier == Tier::Correct)
        .map(|spent| Failure { case: spent.case.clone(), message: spent.complaint() });
    let failure = broken_rule.or(not_spread).or(overspent);

    let is_reached = |tier: &Tier| budgets.iter().all(|spent| spent.met || spent.tier > *tier);
    let tier = Tier::ALL.into_iter().rfind(is_reached).filter(|_| failure.is_none() && exercise.has_tiers());
    let shown = runs.swap_remove(failure.as_ref().map_or(last, |failure| index_of(&failure.case)));
    Verdict { tier, budgets, ..conclude(cases, failure, shown) }
}

struct Runner<'a> {
    exercise: &'a Exercise,
    answer: &'a str,
    program: Program,
    options: Options,
    runs: u64,
    /// What the host did for the smallest case, which is the answer's fixed overhead.
    first_host_work: Option<HostWork>,
    /// Found out only if that work grows.
    host_computes: Option<bool>,
}

struct Outcome {
    run: Captured,
    wrong: Option<Text>,
}

impl<'a> Runner<'a> {
    fn new(exercise: &'a Exercise, answer: &'a str, program: Program, options: Options) -> Self {
        Self { exercise, answer, program, options, runs: 0, first_host_work: None, host_computes: None }
    }

    /// Gives the first run that fails, or else the run on uniform data.
    fn run_case(&mut self, sizes: &str) -> Outcome {
        let distributions = self.exercise.distributions(sizes);
        let uniform = self.run(sizes, distributions[0]);
        if uniform.wrong.is_some() {
            return uniform;
        }
        let mut others = distributions[1..].iter().map(|&distribution| self.run(sizes, distribution));
        others.find(|outcome| outcome.wrong.is_some()).unwrap_or(uniform)
    }

    fn run(&mut self, sizes: &str, distribution: Distribution) -> Outcome {
        self.runs += 1;
        let seed = self.options.seed.wrapping_mul(SEED_SPACING).wrapping_add(self.runs);
        let case = distribution.case(sizes);
        self.options.arguments =
            if sizes.is_empty() { Vec::new() } else { vec![case.clone(), seed.to_string()] };
        // The other runs are there to find wrong results, so they need estimates only if they are shown.
        let is_judged = self.exercise.cases.last().is_none_or(|last| last == sizes)
            || self.exercise.budgets.iter().any(|budget| budget.case.as_deref() == Some(sizes));
        let estimates = self.options.estimates && distribution == Distribution::Uniform && is_judged;
        // Each run also has its own order of blocks and warps, so one lucky order cannot pass an answer.
        let options = Options { seed, ..self.options.clone() };
        let mut run = self.program.run_captured(&Options { estimates, ..options.clone() }, b"");
        let wrong = self.judge(&run, &format!("{case}, seed {seed}")).err();
        if wrong.is_some() && estimates != self.options.estimates {
            run = self.program.run_captured(&options, b"");
        }
        let wrong = wrong.map(|message| match distribution.description() {
            Some(data) => sentences(&message, &data),
            None => message,
        });
        Outcome { run, wrong }
    }

    /// Findings come first: they are the cause, and wrong numbers only the symptom.
    fn judge(&mut self, run: &Captured, case: &str) -> Result<(), Text> {
        let (exercise, report) = (self.exercise, &run.report);
        require_no_findings(exercise, report)?;
        if let Some(wanted) = &exercise.output {
            return program::judge(wanted, run);
        }
        let Passed { host_steps } = driver::judge(exercise, &run.stdout, case)?;
        let host_work = HostWork::new(host_steps, report);
        if host_work.has_grown(*self.first_host_work.get_or_insert(host_work)) && self.host_computes() {
            // The loops may be those of a library's operator, and then the answer lacks a kernel of its own.
            device::require_launch(report)?;
            let broken_rule = rules::first_broken(&exercise.rules, self.answer);
            return Err(broken_rule.map_or_else(messages::host_loops, |rule| rule.message.clone()));
        }
        device::require_no_round_trip(exercise, report)
    }

    fn host_computes(&mut self) -> bool {
        *self
            .host_computes
            .get_or_insert_with(|| host_loops::computes(self.program.code(), self.exercise.host_data))
    }
}

fn sentences(first: &Text, second: &Text) -> Text {
    Text { en: format!("{} {}", first.en, second.en), zh: format!("{}{}", first.zh, second.zh) }
}

fn require_no_findings(exercise: &Exercise, report: &Report) -> Result<(), Text> {
    if let Some(message) = limitation(report) {
        return Err(message);
    }
    let intended = exercise.output.as_ref().map_or(&[][..], |output| &output.findings);
    let mut kinds = report.findings.iter().map(|finding| finding.kind.name());
    match kinds.find(|kind| !intended.iter().any(|wanted| wanted == kind)) {
        None => Ok(()),
        Some(kind) => Err(messages::has_finding(kind)),
    }
}

/// Why the simulator could not judge the answer, if that is so.
fn limitation(report: &Report) -> Option<Text> {
    match report.status {
        Status::Limit => Some(messages::past_limit()),
        Status::Unsupported => Some(messages::unsupported()),
        _ => None,
    }
}

fn conclude(cases: Vec<CaseResult>, failure: Option<Failure>, run: Captured) -> Verdict {
    let output = driver::split(&run.stdout).0.to_owned();
    let report = for_reader(run.report);
    Verdict { passed: failure.is_none(), tier: None, cases, failure, budgets: Vec::new(), report, output }
}

/// Leaves out what says more about the checker than about the answer: the driver's own calls and their time,
/// the complaint that the cases, which are small on purpose, cannot fill a GPU, and advice on a flag that it lacks.
fn for_reader(mut report: Report) -> Report {
    for note in &mut report.notes {
        *note = note.split_inclusive(['.', '。']).filter(|sentence| !sentence.contains("`--nvcc`")).collect();
    }
    report.timeline.retain(|activity| activity.file == ANSWER_FILE || activity.kind == ActivityKind::Kernel);
    if let Some(program) = &mut report.program {
        program.parts.clear();
        program.complaints.retain(|complaint| complaint.file == ANSWER_FILE);
    }
    let of_launches = report.launches.iter_mut().map(|launch| &mut launch.complaints);
    for complaints in of_launches.chain(report.verdicts.iter_mut().map(|kernel| &mut kernel.complaints)) {
        complaints.retain(|complaint| complaint.kind != ComplaintKind::LittleParallelism);
    }
    report
}
