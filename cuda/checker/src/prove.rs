//! Shows that each exercise can be solved, and cannot be passed by doing nothing or the wrong thing.

use std::path::Path;

use warpsim::{Options, Status};

use crate::load::{entries, read};
use crate::{Exercise, LoadError, Verdict, check, load_all};

/// Readers get fresh data each time, so no verdict may depend on the seed.
const SEEDS: [u64; 2] = [1, 2];

/// The number of exercises under `root`, or everything that is wrong with them.
pub fn prove(root: &Path) -> Result<usize, Vec<String>> {
    let exercises = load_all(root).map_err(|error| vec![error.to_string()])?;
    let flaws = |exercise: &Exercise| exercise.flaws(root).unwrap_or_else(|error| vec![error.to_string()]);
    let flaws: Vec<_> = exercises.iter().flat_map(flaws).collect();
    if flaws.is_empty() { Ok(exercises.len()) } else { Err(flaws) }
}

impl Exercise {
    fn flaws(&self, root: &Path) -> Result<Vec<String>, LoadError> {
        let folder = root.join(&self.name);
        let mut flaws = Vec::new();
        let mut has_wrong = false;
        for path in entries(&folder)? {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_wrong = name.starts_with("wrong") && name.ends_with(".cu");
            has_wrong |= is_wrong;
            if is_wrong || name == "starter.cu" || name == "solution.cu" {
                let answer = read(&path)?;
                let verdict =
                    |seed| check(self, &answer, &Options { seed, ..Options::default() }, &mut |_, _| {});
                let flaw = SEEDS.into_iter().find_map(|seed| flaw(&verdict(seed), name == "solution.cu"));
                flaws.extend(flaw.map(|flaw| format!("{}: {flaw}", path.display())));
            }
        }
        if !has_wrong {
            flaws.push(format!("{}: add a plausible wrong answer, as wrong-WHY.cu", folder.display()));
        }
        Ok(flaws)
    }
}

fn flaw(verdict: &Verdict, should_pass: bool) -> Option<String> {
    let ran = !verdict.cases.is_empty() && verdict.report.status != Status::Unsupported;
    match &verdict.failure {
        None => (!should_pass).then(|| "should fail, but passes".to_owned()),
        Some(_) if ran && !should_pass => None,
        Some(failure) => {
            let wanted = if should_pass { "pass" } else { "compile and run" };
            let findings = verdict.report.render_findings(false);
            Some(format!("should {wanted}. [{}] {}\n{findings}", failure.case, failure.message.en))
        }
    }
}
