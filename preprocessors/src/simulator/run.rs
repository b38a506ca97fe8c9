//! What the simulator answers.

use crate::problem::choices;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

/// Part of a cache entry's name: change it when [`Run`] gains a field.
pub(super) const RUN_FORMAT: &str = "2";

/// The part of warpsim's report that pages show, and the program's output.
#[derive(Deserialize, Serialize)]
pub(crate) struct Run {
    pub status: String,
    pub exit_code: Option<i32>,
    pub findings: Vec<Finding>,
    pub launches: Vec<Launch>,
    #[serde(default)]
    pub verdicts: Vec<Verdict>,
    #[serde(default)]
    pub output: String,
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Finding {
    pub kind: String,
    pub severity: String,
    pub help: Option<String>,
    pub kernel: Option<String>,
    pub block: Option<[u32; 3]>,
    pub thread: Option<[u32; 3]>,
    #[serde(flatten)]
    pub place: Place,
    #[serde(default)]
    pub related: Vec<Place>,
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Place {
    pub line: u32,
    pub message: String,
    pub source: Option<String>,
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Launch {
    pub kernel: String,
    pub counters: serde_json::Map<String, serde_json::Value>,
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Verdict {
    pub kernel: String,
    pub complaints: Vec<Complaint>,
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Complaint {
    pub line: u32,
    pub title: String,
    pub message: String,
}

impl Run {
    pub fn is_finished(&self) -> bool {
        self.status == "finished"
    }

    /// Refuses a run that never got to show what the program does.
    pub fn started(self) -> Result<Self> {
        let started = self.is_finished() || self.status == "fault";
        ensure!(started, "the simulator could not run it ({}): {}", self.status, self.describe_findings());
        Ok(self)
    }

    pub fn describe_findings(&self) -> String {
        let describe = |finding: &Finding| {
            format!("{} at line {}: {}", finding.kind, finding.place.line, finding.place.message)
        };
        self.findings.first().map_or("no findings".to_owned(), describe)
    }

    /// A kernel's first launch, or with `name#2` its second.
    pub fn launch(&self, name: &str) -> Result<&Launch> {
        let (kernel, ordinal) = name.split_once('#').unwrap_or((name, "1"));
        let index = ordinal.parse::<usize>().ok().and_then(|ordinal| ordinal.checked_sub(1));
        let same = |launch: &&Launch| {
            launch.kernel.replace(' ', "") == kernel.replace(' ', "")
                || launch.kernel.split('<').next() == Some(kernel)
        };
        let launch = index.and_then(|index| self.launches.iter().filter(same).nth(index));
        launch
            .with_context(|| format!("the program has no launch `{name}`: {}", choices(self.launch_names())))
    }

    /// A name for each launch, as [`Self::launch`] takes it.
    pub fn launch_names(&self) -> Vec<String> {
        let name = |(index, launch): (usize, &Launch)| match self.launches[..index]
            .iter()
            .filter(|earlier| earlier.kernel == launch.kernel)
            .count()
        {
            0 => launch.kernel.clone(),
            earlier => format!("{}#{}", launch.kernel, earlier + 1),
        };
        self.launches.iter().enumerate().map(name).collect()
    }
}

impl Launch {
    pub fn counter(&self, name: &str) -> Result<f64> {
        let value = self.counters.get(name).and_then(serde_json::Value::as_f64);
        value.with_context(|| format!("there is no counter `{name}`: {}", choices(self.counters.keys())))
    }
}
