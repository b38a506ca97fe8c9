//! Runs a range of a launch's blocks, one after another unless they wait for each other.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashSet;
use warpsim_ir::Location;

use super::access::SiteState;
use super::block::{BlockState, Turn};
use super::checks::Escapes;
use super::cluster::Cluster;
use super::counting::Counting;
use super::global::{GlobalMemory, MemoryAccess};
use super::plan::Plan;
use super::races::RaceDetector;
use super::sampling::Sample;
use super::tracer::Tracer;
use super::{Halt, Outcome};
use crate::budget::Budget;
use crate::finding::Findings;
use crate::ops::rows::Row;
use crate::{Fault, Finding, LaunchResult, Limit, Problem, Stop};

pub struct Worker<'w> {
    pub plan: &'w Plan<'w>,
    pub budget: Budget<'w>,
    pub global: GlobalMemory<'w>,
    pub sites: Vec<SiteState>,
    /// Rises whenever memory may have changed, which tells a wait that can end from a deadlock.
    pub changes: u64,
    /// By routine, the rows of finished calls.
    pub spare_rows: Vec<Vec<Vec<Row>>>,

    pub races: RaceDetector,
    pub counting: Option<Counting>,
    pub escapes: Escapes,
    pub tracer: Option<Tracer>,

    pub findings: Findings,
    /// Filled in as the blocks run.
    pub result: LaunchResult,
    /// What the prints and child launches so far are charged against the limit on output.
    pub output_bytes: u64,
}

impl<'w> Worker<'w> {
    pub fn new(plan: &'w Plan<'w>, access: MemoryAccess<'w>, budget: Budget<'w>) -> Self {
        let global = GlobalMemory::new(plan, access);
        let recording = plan.launch.record.as_ref().map(|_| Default::default());
        Self {
            plan,
            budget,
            sites: plan.code.sites.iter().map(|_| SiteState::default()).collect(),
            changes: 0,
            spare_rows: vec![Vec::new(); plan.code.routines.len()],
            races: RaceDetector::new(global.workers()),
            counting: plan.counts.then(|| Counting::new(plan.code)),
            escapes: Escapes::default(),
            tracer: None,
            findings: Findings::default(),
            result: LaunchResult { recording, ..LaunchResult::default() },
            output_bytes: 0,
            global,
        }
    }

    /// Which thread is blamed first depends on the order of blocks, so a finding ends a parallel run.
    pub fn report(&mut self, finding: Finding) -> Outcome {
        self.findings.add(finding);
        self.global.require_sequential()
    }

    /// The kernel has freed the allocation.
    pub fn drop_view(&mut self, id: u32) {
        if let Some(index) = self.global.remove_view(id) {
            self.races.remove_view(index, self.global.views.len());
            self.forget_arrays();
        }
    }

    pub fn forget_arrays(&mut self) {
        self.sites.iter_mut().for_each(SiteState::forget_array);
    }

    #[inline]
    pub fn check_budget(&mut self, block: &BlockState, location: Location) -> Outcome {
        if self.budget.work <= self.budget.due {
            return Ok(());
        }
        if block.work(&self.budget) > self.plan.limits.block_work {
            return Err(Halt::Stop(Stop::Limit { limit: Limit::BlockWork, location }).into());
        }
        let finished = (self.result.finished_blocks * self.global.workers() as u64).min(self.plan.blocks);
        Ok(self
            .budget
            .check(Some((self.plan.launch.kernel, finished, self.plan.blocks)), location)
            .map_err(Halt::Stop)?)
    }

    pub fn run(&mut self, mut positions: Range<u64>) -> Outcome {
        let (plan, order) = (self.plan, self.plan.block_order());
        let resident = (plan.launch.resident_blocks / plan.cluster_blocks).max(1) as usize;
        let mut waiting: VecDeque<Cluster> = VecDeque::new();
        let (mut spare, mut started) = (None, FxHashSet::default());
        let (mut sample, work_before): (Option<Sample>, _) = (None, self.budget.work);
        let (mut stuck_turns, mut reused) = (0, true);
        loop {
            if sample.is_none() && self.is_too_long(work_before) {
                sample = Some(self.start_sampling(positions.clone(), &order));
            }
            // A cluster starts when the first of its blocks is due.
            let next_block = || match &mut sample {
                Some(sample) => sample.next(self),
                None => positions.next().map(&order),
            };
            let mut firsts = std::iter::from_fn(next_block).map(|block| plan.block_in_cluster(block, 0));
            let is_new = |first: &u64| plan.cluster_blocks == 1 || started.insert(*first);
            let fresh = if waiting.len() < resident { firsts.find(is_new) } else { None };
            let mut cluster = if let Some(first) = fresh {
                let mut cluster = spare.take().unwrap_or_else(|| Cluster::new(plan));
                cluster.restart(first, self);
                cluster
            } else if let Some(cluster) = waiting.pop_front() {
                cluster
            } else {
                return Ok(());
            };
            // Sites remember where the last block's shared memory was.
            if !reused || fresh.is_none() {
                self.forget_arrays();
            }
            let turn = cluster.run(self)?;
            reused = turn == Turn::Finished;
            stuck_turns = if turn == (Turn::Waiting { stuck: true }) { stuck_turns + 1 } else { 0 };
            if turn == Turn::Finished {
                self.result.finished_blocks += u64::from(plan.cluster_blocks);
                spare = Some(cluster);
            } else if stuck_turns > 2 * (waiting.len() + 1) {
                return self.report_deadlock(cluster, waiting, positions.end - positions.start);
            } else {
                waiting.push_back(cluster);
            }
        }
    }

    fn report_deadlock(
        &mut self,
        last: Cluster,
        mut others: VecDeque<Cluster>,
        unstarted_blocks: u64,
    ) -> Outcome {
        let waiter = last.blocks.iter().find_map(|block| block.waiter(self.plan));
        others.push_back(last);
        let blocks = others.iter_mut().flat_map(|cluster| &mut cluster.blocks);
        blocks.filter(|block| !block.is_finished).for_each(|block| block.end_measuring(self));
        let first = others.iter_mut().min_by_key(|cluster| cluster.blocks[0].index());
        if let Some(finding) = first.and_then(|cluster| cluster.explain_deadlock(self)) {
            self.report(finding)?;
            return Err(Halt::Fault(Fault::Deadlock).into());
        }
        let location = waiter.map_or(self.plan.launch.location, |waiter| waiter.1);
        self.report(Finding {
            problem: Problem::Deadlock { unstarted_blocks },
            location,
            thread: waiter.map(|waiter| waiter.0),
        })?;
        Err(Halt::Fault(Fault::Deadlock).into())
    }
}
