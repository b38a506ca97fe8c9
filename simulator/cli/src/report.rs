//! What came of a run, in one language. Its JSON is the file that `--report` writes.

use serde::{Deserialize, Serialize};
use warpsim_runtime::named;

use crate::{
    ActivityKind, Complaint, Counters, DeviceLine, Kind, Language, Options, Sample, Severity, Trace,
};

const VERSION: u32 = 1;

named! {
    Status {
        Finished = "finished",
        CompileError = "compile-error",
        /// Valid CUDA that the simulator lacks.
        Unsupported = "unsupported",
        /// A bug stopped the program or one of its kernels.
        Fault = "fault",
        Limit = "limit",
        /// A bug in the simulator.
        InternalError = "internal-error",
    }
}

impl Status {
    /// The exit status of a program that did not reach its end. Most are those of `sysexits.h`.
    pub fn exit_code(self) -> i32 {
        match self {
            Self::Finished => 0,
            Self::CompileError => 65,
            Self::Unsupported => 69,
            Self::Fault => 70,
            Self::Limit => 75,
            Self::InternalError => 101,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub version: u32,
    pub status: Status,
    /// The program's own, if it reached its end; otherwise the status's.
    pub exit_code: i32,
    pub language: Language,
    pub architecture: u32,
    pub findings: Vec<Finding>,
    pub launches: Vec<Launch>,
    /// Launches after the first thousand, which only the verdicts cover.
    pub launches_omitted: usize,
    pub verdicts: Vec<Verdict>,
    pub timeline: Vec<Activity>,
    pub device_output: Vec<DeviceLine>,
    pub trace: Option<Trace>,
    pub notes: Vec<String>,
}

impl Report {
    /// A report with nothing in it yet.
    pub fn new(status: Status, options: &Options) -> Self {
        Self {
            version: VERSION,
            status,
            exit_code: status.exit_code(),
            language: options.language,
            architecture: options.architecture,
            findings: Vec::new(),
            launches: Vec::new(),
            launches_omitted: 0,
            verdicts: Vec::new(),
            timeline: Vec::new(),
            device_output: Vec::new(),
            trace: None,
            notes: Vec::new(),
        }
    }

    /// The report of a program that could not be taken in at all.
    pub fn refusal(file: &str, code: &str, message: String, options: &Options) -> Self {
        let place = Related { file: file.to_owned(), message, ..Related::default() };
        let findings = vec![Finding::new(Kind::Compile, Severity::Error, code, place)];
        Self { findings, ..Self::new(Status::CompileError, options) }
    }

    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity == Severity::Error)
    }
}

/// Line and column count from 1, and are 0 when there is no place. Column and width count characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: Kind,
    pub severity: Severity,
    /// Names the mistake, and does not change when the wording does.
    pub code: String,
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub width: u32,
    /// The text of the line.
    pub source: String,
    pub message: String,
    pub help: Option<String>,
    /// The first thread that made the mistake, if a kernel made it.
    pub kernel: Option<String>,
    pub block: Option<[u32; 3]>,
    pub thread: Option<[u32; 3]>,
    pub related: Vec<Related>,
    /// The book's page on this kind, relative to the root of an edition.
    pub page: String,
}

impl Finding {
    pub(crate) fn new(kind: Kind, severity: Severity, code: &str, place: Related) -> Self {
        let Related { file, line, column, width, source, message } = place;
        Self {
            kind,
            severity,
            code: code.to_owned(),
            file,
            line,
            column,
            width,
            source,
            message,
            help: None,
            kernel: None,
            block: None,
            thread: None,
            related: Vec::new(),
            page: format!("appendix/findings/{}.html", kind.name()),
        }
    }
}

/// Another place that takes part in a finding, such as the other access of a race.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Related {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub width: u32,
    pub source: String,
    pub message: String,
}

/// Declares an account of a kernel's work: its own fields, and then those that every account ends with.
macro_rules! account {
    ($(#[$doc:meta])* pub struct $name:ident { $($fields:tt)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub struct $name {
            $($fields)*
            pub counters: Counters,
            /// FLOPs for each byte that the threads load from or store to global memory.
            pub arithmetic_intensity: f64,
            pub lines: Vec<Line>,
            /// Worst first.
            pub complaints: Vec<Complaint>,
        }
    };
}

account! {
    /// One launch, with the lines that ran. After the first hundred it has no lines and no complaints.
    pub struct Launch {
        pub kernel: String,
        pub line: u32,
        pub grid: [u32; 3],
        pub block: [u32; 3],
        /// Static and dynamic, for each block.
        pub shared_bytes: u64,
        /// 0 is the default stream.
        pub stream: usize,
    }
}

account! {
    /// One kernel over all its launches, with every line from its head to its last that ran, and those it calls.
    pub struct Verdict {
        pub kernel: String,
        pub launches: usize,
        /// The shape of the launch that did most.
        pub grid: [u32; 3],
        pub block: [u32; 3],
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    pub file: String,
    pub line: u32,
    pub source: String,
    pub counters: Counters,
    pub samples: Vec<Sample>,
}

/// A bar on the timeline. Its ticks show order and overlap, and are not times.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Activity {
    pub kind: ActivityKind,
    pub name: String,
    pub stream: usize,
    pub file: String,
    pub line: u32,
    pub bytes: u64,
    pub start: u64,
    pub end: u64,
}
