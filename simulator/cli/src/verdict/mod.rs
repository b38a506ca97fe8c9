//! Ranks what holds a kernel back, from its counts alone.
//!
//! Each rule compares a count with its ideal. To rank unlike things, the excess is weighed by how
//! scarce the resource is, and given as a share of the weight of all that the kernel did.

mod rules;
mod wording;

use serde::{Deserialize, Serialize};
use warpsim_ir::Location;
use warpsim_model::Architecture;
use warpsim_runtime::{LaunchRecord, named};

use crate::Language;
use crate::sources::Sources;

named! {
    ComplaintKind {
        Uncoalesced = "uncoalesced",
        BankConflicts = "bank-conflicts",
        Divergence = "divergence",
        ContendedAtomics = "contended-atomics",
        LittleParallelism = "little-parallelism",
        LowReuse = "low-reuse",
        /// Data is staged in shared memory, but each load from there feeds little arithmetic.
        SharedTraffic = "shared-traffic",
        /// Many barriers for the data that is moved.
        Barriers = "barriers",
        /// Nothing is wasted, and memory sets the pace.
        Bandwidth = "bandwidth",
        /// Nothing is wasted, and arithmetic sets the pace.
        Compute = "compute",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Complaint {
    pub kind: ComplaintKind,
    pub file: String,
    pub line: u32,
    /// The two figures in the message.
    pub actual: f64,
    pub ideal: f64,
    /// From 0 to 1. It orders the complaints and predicts no speed-up.
    pub share: f64,
    pub title: String,
    pub message: String,
    pub help: String,
    pub lesson: u32,
    /// The lesson, relative to the root of an edition.
    pub page: String,
}

pub(crate) struct Subject<'a> {
    /// Its counts cover `launches` launches.
    pub launch: &'a LaunchRecord,
    pub launches: usize,
    /// Where the kernel is defined.
    pub head: Location,
    pub architecture: &'a Architecture,
}

pub(crate) fn judge(subject: &Subject<'_>, sources: &Sources, language: Language) -> Vec<Complaint> {
    if subject.launch.lines.is_empty() {
        return Vec::new();
    }
    let complaint = |found: rules::Found| {
        let (kind, message, help) = wording::describe(&found);
        let (title, lesson, page) = wording::topic(kind);
        let place = sources.at(found.location, String::new());
        Complaint {
            kind,
            file: place.file,
            line: place.line,
            actual: found.actual,
            ideal: found.ideal,
            share: found.share,
            title: language.pick(title),
            message: language.pick(message),
            help: language.pick(help),
            lesson,
            page: format!("lessons/{lesson:02}-{page}.html"),
        }
    };
    rules::ranked(subject).into_iter().map(complaint).collect()
}
