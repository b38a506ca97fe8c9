//! Whether right results were computed by the GPU, and by many of its threads.
//!
//! Looking at who wrote the output is not enough, since a kernel can copy into place what the host worked out.
//! So the host's own work is counted. If it grows with the size of the case, its loops must only move data.

use super::messages;
use warpsim::{ActivityKind, Counters, Report};

use super::budget::grouped;
use super::measure::{own_activities, total};
use crate::{Exercise, Text};

/// Host instructions that a large case may take beyond the smallest, for arithmetic on its sizes.
const SPARE_HOST_STEPS: u64 = 600;
/// And for each further launch or copy, with its error checks and its turn of a loop.
const HOST_STEPS_PER_CALL: u64 = 100;

/// More than one warp, which is all that can be asked where the task names no number.
const DEFAULT_SPREAD: u64 = 64;
/// One in this many may find nothing left to do, as happens when each thread's share is rounded up.
const IDLE_FRACTION: u64 = 8;
/// Fewer threads are at work on average than take part, since a reduction's last steps are narrow.
const UNEVENNESS: u64 = 4;
/// From the lesson that teaches warps, a request must have this many active lanes on average.
const LEAST_LANES: u64 = 3;
const WARPS_LESSON: u32 = 4;

pub fn require_launch(report: &Report) -> Result<(), Text> {
    if report.launches.is_empty() {
        return Err(messages::no_kernel());
    }
    Ok(())
}

#[derive(Clone, Copy)]
pub struct HostWork {
    steps: u64,
    calls: u64,
}

impl HostWork {
    pub fn new(steps: u64, report: &Report) -> Self {
        Self { steps, calls: own_activities(report).count() as u64 }
    }

    pub fn has_grown(self, smallest: Self) -> bool {
        let more_calls = self.calls.saturating_sub(smallest.calls);
        self.steps > smallest.steps + SPARE_HOST_STEPS + HOST_STEPS_PER_CALL * more_calls
    }
}

/// Catches the host finishing a kernel's partial results, which is too little work to count.
pub fn require_no_round_trip(exercise: &Exercise, report: &Report) -> Result<(), Text> {
    if exercise.version == 1 || exercise.host_data {
        return Ok(());
    }
    let kinds: Vec<_> = own_activities(report).map(|activity| activity.kind).collect();
    let download = kinds.iter().position(|kind| *kind == ActivityKind::CopyToHost);
    let last_kernel = kinds.iter().rposition(|kind| *kind == ActivityKind::Kernel);
    // An upload before these is a constant or a starting value. One after either can only be a result.
    let uploads_after = |index: usize| kinds[index..].contains(&ActivityKind::CopyToDevice);
    if download.is_some_and(uploads_after) || last_kernel.is_some_and(uploads_after) {
        return Err(messages::results_from_host());
    }
    Ok(())
}

/// `report` is that of the last case. Threads that are launched and do nothing do not count.
pub fn require_spread(exercise: &Exercise, report: &Report) -> Result<(), Text> {
    require_launch(report)?;
    let by_default = if exercise.version > 1 && exercise.driver.is_some() { DEFAULT_SPREAD } else { 0 };
    let wanted = exercise.spread.unwrap_or(by_default);
    let counters = total(report);
    // No launch ends before its busiest warp does, so this is how many threads are at work at a time, on average.
    let at_work = counters.lane_accesses / counters.busiest_warp_requests.max(1);
    if counters.working_threads < wanted - wanted / IDLE_FRACTION {
        let (working, wanted) = (grouped(counters.working_threads), grouped(wanted));
        return Err(messages::too_few_threads(working, wanted));
    }
    if at_work < wanted / UNEVENNESS {
        let (at_work, wanted) = (grouped(at_work), grouped(wanted));
        return Err(messages::uneven_threads(at_work, wanted));
    }
    let knows_warps = by_default > 0 && wanted > 0 && exercise.lesson >= WARPS_LESSON;
    if knows_warps && counters.lane_accesses < LEAST_LANES * requests(&counters) {
        return Err(messages::idle_lanes());
    }
    Ok(())
}

/// The global and shared requests in which some lane was active.
fn requests(counters: &Counters) -> u64 {
    let global =
        counters.global_load_requests + counters.global_store_requests + counters.global_atomic_requests;
    let shared =
        counters.shared_load_requests + counters.shared_store_requests + counters.shared_atomic_requests;
    global + shared - counters.shared_load_idle_requests - counters.shared_store_idle_requests
}
