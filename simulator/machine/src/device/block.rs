//! One block: its warps take turns from barrier to barrier.

use warpsim_ir::Location;
use warpsim_ir::recording::{BlockLength, MOST_BLOCK_LENGTHS, RecordedBlock};
use warpsim_ir::{Intrinsic, Vote};
use warpsim_model::{FULL_MASK, WARP_SIZE};

use super::Outcome;
use super::checks::{NonFinite, Reductions};
use super::code::{Call, Step, Target};
use super::plan::Plan;
use super::ptx::ClusterState;
use super::races::BlockOrder;
use super::recording::Recorder;
use super::warp::{Executor, Group, Status, Wait, Warp};
use super::worker::Worker;
use crate::budget::Budget;
use crate::memory::Storage;
use crate::ops::rows::{Row, first_lane, mask_where};
use crate::{Finding, Problem, Thread};

#[derive(Default)]
pub struct BlockState {
    pub index: u64,
    /// `blockIdx`, `blockDim` and `gridDim`.
    pub values: [u32; 9],
    /// One for each of the plan's shared arrays.
    pub shared: Vec<Storage>,
    pub order: BlockOrder,
    /// Its rank in its cluster.
    pub rank: u32,
    pub cluster: ClusterState,
    /// Its `cp.async` copies that have not landed, counting one for each lane.
    pub copying_lanes: u64,
    pub non_finite: NonFinite,
    pub reductions: Option<Box<Reductions>>,
    /// The run's work less this block's.
    others_work: u64,
    own_work: u64,
    /// How many threads had left when a barrier was last judged. They are not reported again.
    judged_exits: u32,
}

impl BlockState {
    pub fn work(&self, budget: &Budget) -> u64 {
        budget.work - self.others_work
    }
}

pub struct Block {
    state: BlockState,
    warps: Vec<Warp>,
    pub is_finished: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Finished,
    /// It waits for another block. `stuck`: it did nothing new in this turn.
    Waiting {
        stuck: bool,
    },
}

impl Block {
    /// The first block of a cluster starts with all its shared memory.
    pub fn new(plan: &Plan, rank: u32) -> Self {
        let arrays = if rank == 0 { &plan.shared[..] } else { &[] };
        let storage =
            |size| Storage::new(size, plan.checks).expect("the launch was checked against the memory limit");
        let mut state = BlockState {
            rank,
            shared: arrays.iter().map(|array| storage(array.size)).collect(),
            order: BlockOrder::new(arrays.len()),
            ..BlockState::default()
        };
        state.values[3..6].copy_from_slice(&plan.launch.block);
        state.values[6..].copy_from_slice(&plan.launch.grid);
        let warps =
            (0..plan.threads.div_ceil(WARP_SIZE as u32)).map(|index| Warp::new(plan, index, &state.values));
        Self { warps: warps.collect(), state, is_finished: false }
    }

    pub fn restart(&mut self, index: u64, worker: &mut Worker) {
        let (plan, state) = (worker.plan, &mut self.state);
        state.order.restart(index, worker.races.tick(), plan.code.written_at_first);
        (state.index, state.own_work, state.judged_exits) = (index, 0, 0);
        state.non_finite.clear();
        let is_watched = plan.watches_reductions && (index == 0 || index + 1 == plan.blocks);
        state.reductions = is_watched.then(Box::default);
        state.values[..3].copy_from_slice(&plan.block_index(index));
        (self.is_finished, state.copying_lanes) = (false, 0);
        if state.rank == 0 && (plan.code.traits.ptx_state || plan.watches_shared) {
            state.cluster = ClusterState::new(plan.cluster_blocks as usize);
        }
        if plan.cluster_blocks > 1 {
            state.order.forget_shared();
        }
        for array in &mut state.shared {
            // What a faulty kernel finds there must not depend on which block came before.
            array.bytes_mut().fill(0);
            array.forget();
        }
        self.warps.iter_mut().for_each(|warp| warp.restart(plan));
        if plan.seed != 0 {
            tiny_sort::stable::sort_by_key(&mut self.warps, |warp| warp.first_thread);
            plan.shuffle(&mut self.warps, index);
        }
        if let Some(request) = plan.launch.trace.filter(|request| request.block == index) {
            self.warps
                .iter_mut()
                .for_each(|warp| warp.traced = warp.first_thread / WARP_SIZE as u32 == request.warp);
        }
        if let Some(request) = &plan.launch.record
            && request.blocks.binary_search(&index).is_ok()
        {
            for warp in &mut self.warps {
                warp.recorder = Some(Box::new(Recorder::new(request.events_per_warp)));
            }
        }
    }

    pub fn index(&self) -> u64 {
        self.state.index
    }

    /// Gives the cluster's shared memory to the block whose own arrays are `arrays` further on.
    pub fn hand_over(&mut self, next: &mut Self, arrays: usize) {
        let (from, to) = (&mut self.state, &mut next.state);
        (to.shared, to.cluster) = (std::mem::take(&mut from.shared), std::mem::take(&mut from.cluster));
        to.shared.rotate_left(arrays);
        from.order.hand_over(&mut to.order, arrays);
    }

    pub fn for_each_warp(&mut self, worker: &mut Worker, mut act: impl FnMut(&mut Executor)) {
        for warp in &mut self.warps {
            act(&mut Executor { plan: worker.plan, worker, block: &mut self.state, warp });
        }
    }

    /// Its shared memory ends with it, so nothing may still be using that.
    #[inline]
    pub fn finish(&mut self, worker: &mut Worker) -> Outcome {
        self.is_finished = true;
        if !(worker.plan.watches_shared && worker.plan.checks) {
            return Ok(());
        }
        self.for_each_warp(worker, |executor| executor.forget_finished_uses());
        Executor { plan: worker.plan, worker, block: &mut self.state, warp: &mut self.warps[0] }
            .end_shared_memory()
    }

    /// Adds the block to the launch's counters and to its recording, if it has them.
    pub fn end_measuring(&mut self, worker: &mut Worker) {
        if let Some(counting) = &mut worker.counting {
            self.warps.iter().for_each(|warp| counting.add_warp(&warp.share));
        }
        let Some(recording) = &mut worker.result.recording else { return };
        recording.blocks_run += 1;
        let mut length = BlockLength { index: self.state.index, steps: 0 };
        for warp in &self.warps {
            length.steps += warp.steps;
            recording.longest_warp = recording.longest_warp.max(warp.steps);
        }
        recording.steps += length.steps;
        recording.block_lengths.extend((recording.blocks_run <= MOST_BLOCK_LENGTHS).then_some(length));
        if self.warps[0].recorder.is_some() {
            tiny_sort::stable::sort_by_key(&mut self.warps, |warp| warp.first_thread);
            let warps =
                self.warps.iter_mut().filter_map(|warp| Some(warp.recorder.take()?.finish(warp.steps)));
            recording.blocks.push(RecordedBlock { index: self.state.index, warps: warps.collect() });
        }
    }

    pub fn run(&mut self, worker: &mut Worker) -> Outcome<Turn> {
        self.state.others_work = worker.budget.work - self.state.own_work;
        if worker.plan.checks {
            worker.races.resume(&mut self.state.order);
        }
        let turn = outlined!(self.run_rounds(worker));
        self.state.own_work = self.state.work(&worker.budget);
        if let Some(warp) =
            self.warps.iter_mut().find(|warp| warp.traced && !matches!(turn, Ok(Turn::Waiting { .. })))
        {
            Executor { plan: worker.plan, worker, block: &mut self.state, warp }.end_trace_step();
        }
        let turn = turn?;
        if turn == Turn::Finished && self.state.reductions.is_some() {
            let warp = &mut self.warps[0];
            Executor { plan: worker.plan, worker, block: &mut self.state, warp }.report_dropped_results()?;
        }
        worker.check_budget(&self.state, worker.plan.launch.location)?;
        Ok(turn)
    }

    #[inline(always)]
    fn run_rounds(&mut self, worker: &mut Worker) -> Outcome<Turn> {
        let (plan, mut progressed) = (worker.plan, false);
        loop {
            let changes = worker.changes;
            let (mut aside, mut stuck, mut at_barrier) = (false, true, false);
            for warp in &mut self.warps {
                if !matches!(warp.status, Status::AtBarrier | Status::Finished) {
                    warp.status = Executor { plan, worker, block: &mut self.state, warp }.run()?;
                    stuck &= warp.status == Status::SteppedAside { stuck: true };
                }
                aside |= matches!(warp.status, Status::SteppedAside { .. });
                at_barrier |= warp.status == Status::AtBarrier;
            }
            match (aside, at_barrier) {
                (false, false) => return Ok(Turn::Finished),
                (false, true) => self.pass_barrier(worker)?,
                (true, _) if plan.code.traits.waits && worker.changes == changes => {
                    return Ok(Turn::Waiting { stuck: stuck && !progressed });
                }
                (true, _) => {}
            }
            progressed = true;
        }
    }

    /// A thread that waits for memory to change, and where.
    pub fn waiter(&self, plan: &Plan) -> Option<(Thread, Location)> {
        let mut warps = self.warps.iter().filter(|warp| matches!(warp.status, Status::SteppedAside { .. }));
        let (warp, group) = warps.find_map(|warp| {
            Some((warp, warp.frame.groups.iter().rfind(|group| group.wait == Wait::Ready)?))
        })?;
        let thread = plan.thread(self.state.index, warp.first_thread + first_lane(group.mask) as u32);
        Some((thread, plan.code.locations[group.step as usize]))
    }

    /// With every warp at rest, all groups of the top frames are at barriers.
    fn arrivals(&self) -> impl Iterator<Item = (&Warp, &Group)> {
        self.warps.iter().flat_map(|warp| warp.frame.groups.iter().map(move |group| (warp, group)))
    }

    #[inline(always)]
    fn pass_barrier(&mut self, worker: &mut Worker) -> Outcome {
        let plan = worker.plan;
        let Some(step) = self.arrivals().next().map(|(_, group)| group.step) else { return Ok(()) };
        let (vote, call) = barrier_at(plan, step);
        if plan.checks {
            let arrived: u32 = self
                .arrivals()
                .filter(|(_, group)| group.step == step)
                .map(|(_, group)| group.mask.count_ones())
                .sum();
            let agreed = arrived + self.state.judged_exits == plan.threads
                || self.judge_barrier(step, arrived, worker)?;
            let may_write = call.filter(|_| agreed).map(|call| call.written_after);
            self.state.order.pass_barrier(worker.races.tick(), may_write);
        }
        if vote != Vote::Nothing {
            self.count_predicates(plan, vote);
        }
        for warp in self.warps.iter_mut().filter(|warp| warp.status == Status::AtBarrier) {
            warp.frame.wake(Wait::Barrier, FULL_MASK, 1);
            warp.status = Status::Ready;
        }
        Ok(())
    }

    /// Reports why some threads are missing. True if all that remain are at this barrier.
    #[cold]
    fn judge_barrier(&mut self, step: u32, arrived: u32, worker: &mut Worker) -> Outcome<bool> {
        let (plan, threads) = (worker.plan, worker.plan.threads);
        let locations = &plan.code.locations;
        let alive: u32 = self.warps.iter().map(|warp| warp.alive.count_ones()).sum();
        let elsewhere = self.arrivals().find(|(_, group)| group.step != step);
        let gone = |warp: &Warp| warp.present & !warp.alive;
        let skipper = self.warps.iter().find(|warp| warp.worked_past(gone(warp), step));
        let leaver =
            skipper.or_else(|| self.warps.iter().find(|warp| gone(warp) != 0)).map(|warp| (warp, gone(warp)));
        let problem = if alive != arrived || (skipper.is_some() && self.state.judged_exits == 0) {
            Problem::DivergentBarrier {
                arrived,
                threads,
                other: elsewhere.map(|(_, group)| locations[group.step as usize]),
            }
        } else {
            let returned = leaver.map(|(warp, _)| locations[warp.last_return as usize]).unwrap_or_default();
            Problem::ExitBeforeBarrier { arrived, threads, returned }
        };
        let absent = elsewhere.map(|(warp, group)| (warp, group.mask)).or(leaver);
        let thread = absent
            .map(|(warp, mask)| plan.thread(self.state.index, warp.first_thread + first_lane(mask) as u32));
        self.state.judged_exits = threads - alive;
        worker.report(Finding { problem, location: locations[step as usize], thread })?;
        Ok(alive == arrived)
    }

    #[cold]
    fn count_predicates(&mut self, plan: &Plan, vote: Vote) {
        let (mut all, mut yes) = (0, 0);
        for (warp, group) in self.arrivals() {
            let Some(call) = barrier_at(plan, group.step).1 else { continue };
            let predicates = &warp.frame.rows[call.arguments[0].row as usize];
            all += group.mask.count_ones();
            yes += (group.mask & mask_where(|lane| predicates[lane] != 0)).count_ones();
        }
        let result = match vote {
            Vote::And => u32::from(yes == all),
            Vote::Or => u32::from(yes != 0),
            _ => yes,
        };
        for frame in self.warps.iter_mut().map(|warp| &mut warp.frame) {
            for group in &frame.groups {
                let Some(call) = barrier_at(plan, group.step).1 else { continue };
                call.to.fill(&mut frame.rows, result.into(), Some(&Row::select(group.mask)));
            }
        }
    }
}

#[inline(always)]
fn barrier_at<'a>(plan: &'a Plan, step: u32) -> (Vote, Option<&'a Call>) {
    let Step::Barrier(call) = plan.code.steps[step as usize] else { return (Vote::Nothing, None) };
    let call = &plan.code.calls[call as usize];
    (
        if let Target::Intrinsic(Intrinsic::Barrier(vote)) = call.target { vote } else { Vote::Nothing },
        Some(call),
    )
}
