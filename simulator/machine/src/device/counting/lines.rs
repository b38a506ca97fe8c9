//! Adds up a launch's counts by source line.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use warpsim_ir::ptx::Ptx;
use warpsim_ir::{Collective, Intrinsic, Location};

use super::site::Worst;
use super::{Counting, Executions};
use crate::device::code::{Step, Target};
use crate::device::plan::Plan;
use crate::memory::Memory;
use crate::{Action, Counters, LaunchResult, LineCounters, Sample};

type AtomicsByAddress = FxHashMap<u64, u64>;

#[derive(Default)]
struct Line {
    counters: Counters,
    samples: Vec<Sample>,
    atomics: AtomicsByAddress,
}

impl Counting {
    /// Fills in the result's `counters` and `lines`.
    pub fn finish(self, plan: &Plan, memory: &Memory, result: &mut LaunchResult) {
        let mut running = Executions::default();
        let mut total_so_far = |&difference| {
            running.add(difference);
            running
        };
        let executed: Vec<_> = self.differences.iter().map(&mut total_so_far).collect();
        let mut lines: BTreeMap<Location, Line> = BTreeMap::new();
        let line_of = |step: usize| Location { column: 0, ..plan.code.locations[step] };
        for (step, &count) in executed.iter().enumerate().filter(|(_, count)| count.warps > 0) {
            let counters = step_counters(plan, step, count, self.divergences[step]);
            lines.entry(line_of(step)).or_default().counters += &counters;
        }
        let mut all_atomics = AtomicsByAddress::default();
        for ((index, counts), info) in (0..).zip(self.sites).zip(&plan.code.sites) {
            let issued = info.issued_at.map_or(0, |step| executed[step as usize].warps);
            let idle = (issued - executed[info.step as usize].warps).max(0);
            let counters = counts.counters(info.action, idle as u64);
            if counters == Counters::default() {
                continue;
            }
            let line = lines.entry(line_of(info.step as usize)).or_default();
            line.counters += &counters;
            line.samples.extend(counts.worst.map(|worst| sample(plan, memory, index, &worst)));
            for (address, count) in counts.atomics {
                *line.atomics.entry(address).or_default() += count;
                *all_atomics.entry(address).or_default() += count;
            }
        }
        let hottest = |atomics: &AtomicsByAddress| atomics.values().copied().max().unwrap_or(0);
        for (Location { file, line, .. }, Line { mut counters, samples, atomics }) in lines {
            result.counters += &counters;
            counters.hottest_atomic_address = hottest(&atomics);
            result.lines.push(LineCounters { file, line, counters, samples });
        }
        result.counters.hottest_atomic_address = hottest(&all_atomics);
        result.counters.working_threads = self.spread.working_threads;
        result.counters.lane_accesses = self.spread.lane_accesses;
        result.counters.busiest_warp_requests = self.spread.busiest_warp_requests;
        result.counters.async_copy_bytes = self.async_copy_bytes;
    }
}

fn sample(plan: &Plan, memory: &Memory, site: u32, worst: &Worst) -> Sample {
    let touch = plan.touch(site, worst.size);
    let name = if touch.name.is_empty() { &memory[worst.allocation].region.name } else { touch.name };
    Sample {
        name: name.to_owned(),
        shared: worst.shared,
        store: touch.action != Action::Read,
        size: worst.size,
        block: plan.block_index(worst.by.block),
        warp: worst.by.warp,
        offsets: std::array::from_fn(|lane| {
            (worst.mask >> lane & 1 != 0).then_some(worst.addresses[lane] as u32)
        }),
        cost: worst.cost.actual.into(),
        ideal: worst.cost.ideal.into(),
    }
}

fn step_counters(plan: &Plan, step: usize, executed: Executions, divergences: u64) -> Counters {
    let (runs, lanes) = (executed.warps as u64, executed.lanes as u64);
    let flops = lanes * u64::from(plan.code.flops[step]);
    let mut counters = Counters { instructions: runs, active_lanes: lanes, flops, ..Counters::default() };
    match plan.code.steps[step] {
        Step::Branch { .. } => {
            let routine = plan.code.routine_of(step as u32);
            let function = &plan.program.functions[routine.function.index()];
            if !function.only_selects(step - routine.first_step as usize) {
                (counters.branches, counters.divergent_branches) = (runs, divergences);
            }
        }
        Step::Barrier(_) => counters.barriers = runs,
        Step::Call(call) => {
            let target = plan.code.calls[call as usize].target;
            if matches!(target, Target::Intrinsic(Intrinsic::Collective(kind)) if kind != Collective::Sync) {
                counters.warp_operations = runs;
            } else if matches!(
                target,
                Target::Intrinsic(Intrinsic::Ptx(Ptx::NamedArrive | Ptx::ClusterArrive))
            ) {
                counters.barriers = runs;
            }
        }
        _ => {}
    }
    counters
}
