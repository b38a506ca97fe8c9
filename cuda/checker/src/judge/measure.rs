//! The figures that a budget can limit: the simulator's counters, and those worked out here from a report.

use std::collections::HashSet;

use warpsim::{Activity, ActivityKind, Counter, Counters, Language, Report, volume};

use super::ANSWER_FILE;
use crate::Text;

pub struct Measurement {
    pub label: Text,
    pub value: u64,
}

struct Derived {
    name: &'static str,
    english: &'static str,
    chinese: &'static str,
    count: fn(&Report) -> u64,
}

const DERIVED: &[Derived] = &[
    Derived {
        name: "launches",
        english: "Kernel launches",
        chinese: "核函数启动次数",
        count: |report| (report.launches.len() + report.launches_omitted) as u64,
    },
    Derived {
        name: "blocks",
        english: "Blocks launched",
        chinese: "启动的线程块数",
        count: |report| report.launches.iter().map(|launch| volume(launch.grid)).sum(),
    },
    Derived {
        name: "threads",
        english: "Threads launched",
        chinese: "启动的线程数",
        count: |report| report.launches.iter().map(|launch| volume(launch.grid) * volume(launch.block)).sum(),
    },
    Derived {
        name: "streams",
        english: "Streams in which a kernel did work",
        chinese: "有核函数实际工作的流数",
        count: |report| {
            let streams: HashSet<_> = working_kernels(report).iter().map(|kernel| kernel.stream).collect();
            streams.len() as u64
        },
    },
    Derived {
        name: "copies",
        english: "Copies between host and device",
        chinese: "主机与设备之间的拷贝次数",
        count: |report| transfers(report).count() as u64,
    },
    Derived {
        name: "copied_bytes",
        english: "Bytes copied between host and device",
        chinese: "主机与设备之间拷贝的字节数",
        count: |report| transfers(report).map(|copy| copy.bytes).sum(),
    },
    Derived {
        name: "bytes_to_device",
        english: "Bytes copied to the device",
        chinese: "拷入设备的字节数",
        count: |report| of_kind(report, ActivityKind::CopyToDevice).map(|copy| copy.bytes).sum(),
    },
    Derived {
        name: "bytes_to_host",
        english: "Bytes copied to the host",
        chinese: "拷回主机的字节数",
        count: |report| of_kind(report, ActivityKind::CopyToHost).map(|copy| copy.bytes).sum(),
    },
    Derived {
        name: "bytes_within_device",
        english: "Bytes copied within the device",
        chinese: "设备内部拷贝的字节数",
        count: |report| of_kind(report, ActivityKind::CopyOnDevice).map(|copy| copy.bytes).sum(),
    },
    Derived {
        name: "largest_copy",
        english: "Bytes in the largest copy",
        chinese: "最大一次拷贝的字节数",
        count: |report| transfers(report).map(|copy| copy.bytes).max().unwrap_or(0),
    },
    Derived {
        name: "host_waits",
        english: "Times that the host waits for the GPU",
        chinese: "主机等待 GPU 的次数",
        count: |report| of_kind(report, ActivityKind::HostWait).count() as u64,
    },
    Derived {
        name: "overlapping_kernels",
        english: "Kernels that can run alongside another kernel",
        chinese: "能与其他核函数同时运行的核函数数",
        count: |report| count_overlapping(working_kernels(report), report),
    },
    Derived {
        name: "overlapping_copies",
        english: "Copies that can run alongside a kernel",
        chinese: "能与核函数同时进行的拷贝数",
        count: |report| count_overlapping(transfers(report), report),
    },
    Derived {
        name: "bank_conflicts",
        english: "Extra wavefronts from bank conflicts",
        chinese: "bank 冲突造成的额外 wavefront 数",
        count: |report| {
            let counters = total(report);
            let ideal = counters.shared_load_ideal_wavefronts + counters.shared_store_ideal_wavefronts;
            (counters.shared_load_wavefronts + counters.shared_store_wavefronts).saturating_sub(ideal)
        },
    },
];

/// Nothing, if there is no figure of that name.
pub fn measure(name: &str, report: &Report) -> Option<Measurement> {
    let text = |english: &str, chinese: &str| Text { en: english.to_owned(), zh: chinese.to_owned() };
    if let Some(derived) = DERIVED.iter().find(|derived| derived.name == name) {
        return Some(Measurement {
            label: text(derived.english, derived.chinese),
            value: (derived.count)(report),
        });
    }
    let counter = Counter::named(name)?;
    let label = text(counter.label(Language::English), counter.label(Language::Chinese));
    Some(Measurement { label, value: total(report)[counter] })
}

/// The counters of every launch.
pub fn total(report: &Report) -> Counters {
    let mut total = Counters::default();
    report.verdicts.iter().for_each(|kernel| total += &kernel.counters);
    total
}

/// What the answer's own lines put on the timeline.
pub fn own_activities(report: &Report) -> impl Iterator<Item = &Activity> {
    report.timeline.iter().filter(|activity| activity.file == ANSWER_FILE)
}

fn of_kind(report: &Report, kind: ActivityKind) -> impl Iterator<Item = &Activity> {
    own_activities(report).filter(move |activity| activity.kind == kind)
}

/// The copies that cross between host and device.
fn transfers(report: &Report) -> impl Iterator<Item = &Activity> {
    let copies = of_kind(report, ActivityKind::CopyToDevice).chain(of_kind(report, ActivityKind::CopyToHost));
    copies.filter(|copy| copy.bytes > 0)
}

/// The launches that wrote global memory, so that an empty kernel cannot make a stream look busy.
fn working_kernels(report: &Report) -> Vec<&Activity> {
    let kernels = report.timeline.iter().filter(|activity| activity.kind == ActivityKind::Kernel);
    let writes = |counters: &Counters| counters.global_store_requests + counters.global_atomic_requests > 0;
    let launches = kernels.zip(&report.launches);
    launches.filter(|(_, launch)| writes(&launch.counters)).map(|(kernel, _)| kernel).collect()
}

/// How many of `work` are free to run at the same time as some kernel. Only dependence decides, so the count is
/// the same however long each piece takes.
fn count_overlapping<'a>(work: impl IntoIterator<Item = &'a Activity>, report: &Report) -> u64 {
    let kernels = working_kernels(report);
    let overlaps =
        |piece: &&Activity| kernels.iter().any(|kernel| !kernel.precedes(piece) && !piece.precedes(kernel));
    work.into_iter().filter(overlaps).count() as u64
}
