//! Runs a launch's blocks on several threads, where that gives the same result as running them in order.
//!
//! Each worker takes a range of blocks and notes the bytes that it touches. If any worker has a finding, or
//! touched what another wrote, the attempt is undone and the launch runs again on one thread.

use std::sync::atomic::{AtomicBool, Ordering};

use super::Halt;
use super::harvest::Harvest;
use super::plan::Plan;
use super::worker::{Hold, Worker};
use crate::budget::Budget;
use crate::memory::Memory;
use crate::{Action, Stop};

/// Less than this many warps for each thread does not pay for starting it.
const WARPS_PER_WORKER: u64 = 512;

/// How many workers the launch can use.
pub fn size(plan: &Plan, jobs: usize) -> usize {
    let code = plan.code;
    let apart = !code.traits.ordered
        && plan.allocations(code.traits.contended).is_some_and(|ids| ids.is_empty())
        && plan.allocations(code.written).is_some();
    if cfg!(target_family = "wasm") || !apart || plan.seed != 0 || plan.launch.trace.is_some() {
        return 1;
    }
    (plan.launch.warps() / WARPS_PER_WORKER).min(plan.blocks).min(jobs as u64).max(1) as usize
}

/// None if the launch must run again on one thread.
pub fn run(
    plan: &Plan,
    size: usize,
    memory: &mut Memory,
    budget: &mut Budget,
) -> Result<Option<Harvest>, Stop> {
    let backups = back_up(plan, memory);
    let left = budget.left();
    let harvests = run_workers(plan, size, memory, budget);
    if let Some(Halt::Stop(Stop::Cancelled)) = harvests.first().and_then(|harvest| harvest.halt.as_deref()) {
        return Err(Stop::Cancelled);
    }
    let complete = harvests.len() == size;
    let mut harvests = harvests.into_iter();
    let merged = harvests.next().and_then(|first| harvests.try_fold(first, Harvest::merge));
    let Some(harvest) = merged.filter(|harvest| complete && harvest.result.work <= left) else {
        backups.into_iter().for_each(|(id, bytes)| memory[id].storage.bytes_mut().copy_from_slice(&bytes));
        return Ok(None);
    };
    for view in &harvest.views {
        view.footprints[Action::Write as usize].0.runs().for_each(|run| memory[view.id].storage.define(run));
    }
    Ok(Some(harvest))
}

/// If the kernel reads nothing that it writes, running it again simply writes the same bytes.
fn back_up(plan: &Plan, memory: &Memory) -> Vec<(u32, Vec<u8>)> {
    let mut written = plan.allocations(plan.code.written).unwrap_or_default();
    written.sort_unstable();
    written.dedup();
    written.retain(|&id| (id as usize) < memory.table.len());
    if plan.allocations(plan.code.read).is_some_and(|read| !read.iter().any(|id| written.contains(id))) {
        return Vec::new();
    }
    written.into_iter().map(|id| (id, memory[id].storage.bytes().to_vec())).collect()
}

fn run_workers(plan: &Plan, size: usize, memory: &Memory, budget: &mut Budget) -> Vec<Harvest> {
    let (failed, left) = (&AtomicBool::new(false), budget.left());
    let work = move |index: usize, budget: Budget| {
        let bound = |index: usize| (u128::from(plan.blocks) * index as u128 / size as u128) as u64;
        let harvest =
            Harvest::of(Worker::new(plan, Hold::Team(memory, size), budget), bound(index)..bound(index + 1));
        failed.fetch_or(harvest.halt.is_some(), Ordering::Relaxed);
        harvest
    };
    std::thread::scope(|scope| {
        let spawn = |index| {
            let task = move || work(index, Budget::new(left, Box::new(|_| !failed.load(Ordering::Relaxed))));
            std::thread::Builder::new().spawn_scoped(scope, task).ok()
        };
        let others: Vec<_> = (1..size).filter_map(spawn).collect();
        let first = work(0, budget.lend());
        std::iter::once(first).chain(others.into_iter().filter_map(|other| other.join().ok())).collect()
    })
}
