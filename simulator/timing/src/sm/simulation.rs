//! The event loop: always moves the warp whose next instruction can issue first.

use std::hash::BuildHasher;
use std::ops::ControlFlow::{self, Break, Continue};

use rustc_hash::FxBuildHasher;
use warpsim_ir::recording::{RequestKind, RequestSpace};

use super::cost::Cost;
use super::memory::{Answer, Luck, Memory};
use super::phases::Phases;
use super::queue::ReadyQueue;
use super::{AtLeast, Outcome, Setting, Unit};
use crate::causes::Fix;
use crate::code::{Access, Queue, Style, Work};
use crate::workload::{self, NONE, Step, Workload};
use crate::{Hardware, Pipe};

const SCHEDULERS: usize = 4;
/// A warp may run this many cycles ahead of the others before it must give way. That saves most switches.
const SLACK: f64 = 6.0;

/// A resident warp.
#[derive(Default)]
struct Warp<'a> {
    steps: &'a [Step],
    lanes: u8,
    slot: usize,
    /// Its place in its block.
    number: usize,
    next: usize,
    /// When it may issue again.
    time: f64,
    /// When each step's result is there.
    done: Vec<f64>,
    /// Loads come back in order.
    last_load: f64,
    last_store: f64,
    /// For each [`Queue`], when each committed group is complete, and when the open one is.
    groups: [Vec<f64>; 3],
    open_groups: [f64; 3],
    /// What it has saved up towards issuing a step that a fix makes rarer.
    credit: f64,
    has_met_barrier: bool,
}

/// A place for one resident block.
#[derive(Clone, Default)]
struct Slot {
    /// How many blocks started before the one that it holds.
    ordinal: usize,
    started: f64,
    running: usize,
    at_barrier: Vec<usize>,
    last_arrival: f64,
    last_exit: f64,
    phases: Phases,
}

#[derive(Clone, Copy, Default)]
struct Scheduler {
    free_at: f64,
    pipes_free_at: [f64; Pipe::COUNT],
}

pub struct Simulation<'a> {
    workload: &'a Workload,
    setting: &'a Setting,
    hardware: &'a Hardware,
    with_optional: bool,
    /// One for each of the workload's instructions.
    costs: &'a [Cost],
    memory: Memory<'a>,
    schedulers: [Scheduler; SCHEDULERS],
    warps: Vec<Warp<'a>>,
    free_warps: Vec<usize>,
    slots: Vec<Slot>,
    queue: ReadyQueue,
    starts: Vec<f64>,
    blocks: usize,
    outcome: Outcome,
}

impl Warp<'_> {
    /// Whether to issue a step of which a fix leaves only this share.
    fn issues(&mut self, share: f64) -> bool {
        self.credit += share;
        let is_issued = self.credit >= 1.0;
        self.credit = self.credit.fract();
        is_issued
    }

    fn add_to_group(&mut self, queue: Queue, done: f64) {
        self.open_groups[queue as usize] = self.open_groups[queue as usize].at_least(done);
    }
}

impl<'a> Simulation<'a> {
    pub fn new(
        workload: &'a Workload,
        setting: &'a Setting,
        hardware: &'a Hardware,
        costs: &'a [Cost],
        with_optional: bool,
    ) -> Self {
        let most_warps = workload.blocks.iter().map(Vec::len).max().unwrap_or(0);
        Self {
            workload,
            setting,
            hardware,
            with_optional,
            costs,
            memory: Memory::new(hardware, setting, workload.write_share),
            schedulers: Default::default(),
            warps: Vec::new(),
            free_warps: Vec::new(),
            slots: vec![Slot::default(); setting.resident as usize],
            queue: ReadyQueue::new(setting.resident as usize * most_warps),
            starts: Vec::new(),
            blocks: 0,
            outcome: Outcome { stalls: vec![0.0; workload.instructions.len()], ..Outcome::default() },
        }
    }

    /// Runs this many blocks. Also gives the time at which each started.
    pub fn run(mut self, blocks: usize) -> (Outcome, Vec<f64>) {
        self.blocks = blocks;
        (0..self.slots.len()).for_each(|slot| self.start_block(slot, 0.0));
        while let Some(first) = self.next_warp() {
            let (index, stop) = self.run_until_stop(first);
            let (slot, time) = (self.warps[index].slot, self.warps[index].time);
            match stop {
                Stop::Arrived(woken) => self.wake([woken, vec![index]].concat()),
                Stop::Phase => {}
                Stop::Barrier => self.arrive(slot, index, time),
                Stop::Exit => self.exit(slot, index, time),
            }
        }
        let mut outcome = self.outcome;
        outcome.cycles = outcome.cycles.at_least(self.memory.drained());
        for unit in
            [Unit::Control, Unit::L1, Unit::Inbound, Unit::Outbound, Unit::L2, Unit::Dram, Unit::Blocks]
        {
            outcome.busy[unit] = self.memory.busy[unit];
        }
        (outcome, self.starts)
    }

    /// Lets warps take turns until one stops for something other than its operands.
    fn run_until_stop(&mut self, mut index: usize) -> (usize, Stop) {
        let mut warps = std::mem::take(&mut self.warps);
        let stop = loop {
            match self.advance(&mut warps[index], index) {
                Continue(until) => {
                    self.queue.push(until, index);
                    index = self.queue.pop().unwrap_or(index);
                }
                Break(stop) => break stop,
            }
        };
        self.warps = warps;
        (index, stop)
    }

    fn next_warp(&mut self) -> Option<usize> {
        self.queue.pop().or_else(|| {
            let stuck: Vec<_> = self.slots.iter_mut().flat_map(|slot| slot.phases.give_up()).collect();
            self.wake(stuck);
            self.queue.pop()
        })
    }

    fn wake(&mut self, warps: Vec<usize>) {
        warps.into_iter().for_each(|index| self.queue.push(self.warps[index].time, index));
    }

    /// The mbarrier's phase that the step has to do with, and its style of access.
    fn phase_of(&self, step: &Step) -> Option<(u64, Style)> {
        let Work::Access(access) = self.costs[step.instruction as usize].work else { return None };
        let phase = self.workload.traffic.get(step.traffic as usize)?.phase?;
        (self.with_optional || !step.optional).then_some((phase, access.style))
    }

    fn start_block(&mut self, slot: usize, free_at: f64) {
        let ordinal = self.starts.len();
        if ordinal == self.blocks {
            return;
        }
        let interval = self.setting.block_interval;
        let turn = self.memory.serve(Unit::Blocks, free_at, interval) - interval;
        let started = turn
            + if ordinal < self.slots.len() {
                0.0
            } else {
                self.hardware.sm.block_turnaround * self.scale_of_waits()
            };
        self.starts.push(started);
        let block =
            &self.workload.blocks[self.setting.only_block.unwrap_or(ordinal % self.workload.blocks.len())];
        let is_kept =
            |warp: &&workload::Warp| self.setting.fix != Some(Fix::IdleWarps) || !warp.is_idle_in(block);
        self.slots[slot] =
            Slot { ordinal, started, running: block.iter().filter(is_kept).count(), ..Slot::default() };
        for (number, workload::Warp { steps, lanes, .. }) in block.iter().filter(is_kept).enumerate() {
            for step in steps.iter().filter(|_| self.workload.has_phases) {
                if let Some((phase, _)) = self.phase_of(step).filter(|&(_, style)| style != Style::PhaseWait)
                {
                    self.slots[slot].phases.expect(phase);
                }
            }
            let index = self.free_warps.pop().unwrap_or(self.warps.len());
            self.warps.resize_with(self.warps.len().max(index + 1), Warp::default);
            let mut done = std::mem::take(&mut self.warps[index].done);
            done.resize(steps.len(), 0.0);
            self.outcome.simulated_steps += steps.len() as u64;
            // An SM sets up a block's warps one after another.
            let time = started + 2.0 * number as f64;
            self.warps[index] = Warp { steps, lanes: *lanes, slot, number, time, done, ..Warp::default() };
            self.queue.push(time, index);
        }
    }

    fn scale_of_waits(&self) -> f64 {
        self.setting.fix.map_or(1.0, Fix::scale_of_waits)
    }

    /// Issues the warp's steps. If it must give way to the others, says until when.
    fn advance(&mut self, warp: &mut Warp<'a>, index: usize) -> ControlFlow<Stop, f64> {
        let others = self.queue.first_time();
        while let Some(step) = warp.steps.get(warp.next) {
            let (mut ready, mut blamed) = (warp.time, step.instruction);
            for &earlier in step.waits_for.iter().take_while(|&&earlier| earlier != NONE) {
                if warp.done[earlier as usize] > ready {
                    (ready, blamed) = (warp.done[earlier as usize], warp.steps[earlier as usize].instruction);
                }
            }
            let phase = if self.workload.has_phases { self.phase_of(step) } else { None };
            if let Some((phase, Style::PhaseWait)) = phase {
                let Some(ends) = self.slots[warp.slot].phases.wait(phase, index) else {
                    return Break(Stop::Phase);
                };
                (ready, blamed) = (ready.at_least(ends), step.instruction);
            }
            if ready > others + SLACK && (self.with_optional || !step.optional) {
                return Continue(ready);
            }
            warp.next += 1;
            if self.skips(warp, step) {
                warp.done[warp.next - 1] = ready;
                continue;
            }
            self.outcome.stalls[blamed as usize] += ready - warp.time;
            let cost = &self.costs[step.instruction as usize];
            let answer = self.issue(warp, step, cost, ready);
            self.outcome.stalls[step.instruction as usize] += answer.accepted - ready;
            (warp.time, warp.done[warp.next - 1]) = (answer.accepted, answer.done);
            if cost.is_barrier() {
                return Break(Stop::Barrier);
            }
            if let Some((phase, style)) = phase.filter(|&(_, style)| style != Style::PhaseWait) {
                let copies = warp.groups[Queue::Copies as usize]
                    .iter()
                    .fold(warp.open_groups[Queue::Copies as usize], |a, &b| a.at_least(b));
                let done =
                    if style == Style::ArrivalOfCopies { answer.done.at_least(copies) } else { answer.done };
                return Break(Stop::Arrived(self.slots[warp.slot].phases.arrive(phase, done)));
            }
        }
        Break(Stop::Exit)
    }

    #[inline(always)]
    fn skips(&self, warp: &mut Warp<'_>, step: &Step) -> bool {
        let cost = &self.costs[step.instruction as usize];
        if (step.optional && !self.with_optional) || cost.issue == 0.0 {
            return true;
        }
        let traffic = || self.workload.traffic.get(step.traffic as usize);
        let moves_data = || traffic().is_some_and(|traffic| traffic.demand.l2 > 0.0);
        match self.setting.fix {
            // With twice the elements for each thread, only every second block's worth goes through the barriers.
            Some(Fix::Barriers) => {
                warp.has_met_barrier |= cost.is_barrier();
                warp.has_met_barrier && self.slots[warp.slot].ordinal % 2 == 1 && !moves_data()
            }
            Some(Fix::Reuse) => {
                let instruction = &self.workload.instructions[step.instruction as usize];
                traffic().is_some_and(|traffic| !warp.issues(Fix::share_still_loaded(instruction, traffic)))
            }
            // With the lanes packed into full warps, a partial step would be issued only this often.
            Some(Fix::Divergence) => {
                let is_partial = (1..warp.lanes).contains(&step.lanes) && !cost.is_barrier();
                is_partial && !moves_data() && !warp.issues(f64::from(step.lanes) / f64::from(warp.lanes))
            }
            _ => false,
        }
    }

    #[inline(always)]
    fn issue(&mut self, warp: &mut Warp<'_>, step: &Step, cost: &Cost, ready: f64) -> Answer {
        let sm = &self.hardware.sm;
        let scheduler =
            &mut self.schedulers[(warp.slot * self.workload.blocks[0].len() + warp.number) % SCHEDULERS];
        let issued = ready.at_least(scheduler.free_at);
        scheduler.free_at = issued + cost.issue;
        self.outcome.instructions += cost.issue;
        self.outcome.busy[Unit::Issue] += cost.issue / SCHEDULERS as f64;
        let next = issued + cost.issue;
        let stall_until = |time: f64| Answer { accepted: time.at_least(next), done: time.at_least(next) };
        let answer = match cost.work {
            Work::Access(access) => self.access(warp, step, &access, issued),
            Work::Shuffle => self.memory.request_nearby(Unit::L1, issued, 1.0, sm.shared_latency),
            Work::Branch => stall_until(issued + sm.branch_latency),
            Work::Barrier => stall_until(self.memory.serve(Unit::Control, issued, sm.control_cycles)),
            Work::Fence => stall_until(warp.last_store.at_least(issued + self.hardware.l2.latency)),
            Work::WarpgroupProduct { units, shared_cycles } => {
                let (pipe, cycles) = (
                    &mut scheduler.pipes_free_at[Pipe::Tensor as usize],
                    f64::from(units) * sm.warpgroup_cycles,
                );
                *pipe = pipe.at_least(issued) + cycles;
                self.outcome.busy[Unit::Pipe(Pipe::Tensor)] += cycles / SCHEDULERS as f64;
                let done = pipe.at_least(self.memory.serve(Unit::L1, issued, shared_cycles.into()))
                    + sm.tensor.latency;
                warp.add_to_group(Queue::Products, done);
                stall_until(next)
            }
            Work::Commit(queue) => {
                warp.groups[queue as usize].push(std::mem::take(&mut warp.open_groups[queue as usize]));
                stall_until(next)
            }
            Work::Await(queue, unfinished) => {
                let groups = &mut warp.groups[queue as usize];
                let finished = groups.len().saturating_sub(unfinished as usize);
                stall_until(groups.drain(..finished).fold(0.0, f64::at_least))
            }
            _ => {
                let pipe = &mut scheduler.pipes_free_at[cost.pipe as usize];
                let started = ready.at_least(*pipe);
                *pipe = started + cost.pipe_cycles;
                self.outcome.busy[Unit::Pipe(cost.pipe)] += cost.pipe_cycles / SCHEDULERS as f64;
                let done = (ready + cost.latency).at_least(started.at_least(issued) + cost.least_latency);
                Answer { accepted: if cost.blocks_the_warp { done } else { started + cost.issue }, done }
            }
        };
        Answer { accepted: answer.accepted.at_least(next), ..answer }
    }

    fn access(&mut self, warp: &mut Warp<'_>, step: &Step, access: &Access, now: f64) -> Answer {
        let sm = &self.hardware.sm;
        let Some(traffic) = self.workload.traffic.get(step.traffic as usize) else {
            // Predicated off, it still takes its turn in the load and store unit.
            return self.memory.request_nearby(Unit::L1, now, 1.0, 0.0);
        };
        let instruction = &self.workload.instructions[step.instruction as usize];
        let mut demand =
            self.setting.fix.map_or(traffic.demand, |fix| fix.change_demand(instruction, traffic));
        self.outcome.l2_read_sectors += f64::from(traffic.l2_read_sectors);
        let is_first_write = access.kind == RequestKind::Store && traffic.dram_again == 0.0;
        let reaching_dram = if is_first_write { self.setting.written_back } else { 1.0 };
        demand.dram *= reaching_dram as f32;
        self.outcome.dram_bytes += f64::from(traffic.dram_bytes) * reaching_dram;
        match traffic.space {
            RequestSpace::Shared | RequestSpace::Phase => {
                return self.memory.request_nearby(Unit::L1, now, demand.l1.into(), sm.shared_latency);
            }
            RequestSpace::Constant => {
                return self.memory.request_nearby(Unit::Control, now, demand.control.into(), sm.l1_latency);
            }
            RequestSpace::Global | RequestSpace::Local => {}
        }
        // Neighbouring warps with short requests share DRAM's bursts of 16 sectors.
        let together = (16 / (traffic.count as usize).max(4)).max(1);
        let request = (self.slots[warp.slot].ordinal, warp.number / together, warp.next);
        let scale = self.setting.fix.map_or(1.0, |fix| fix.scale_of_wait(instruction, traffic));
        let mut answer = self.memory.request(now, &demand, || luck(request), scale);
        if access.style == Style::Asynchronous {
            warp.add_to_group(Queue::Copies, answer.done);
        } else if access.style == Style::Bulk {
            warp.add_to_group(Queue::BulkCopies, answer.done);
            answer.accepted = now;
        } else if access.kind == RequestKind::Load {
            warp.last_load = warp.last_load.at_least(answer.done);
            answer.done = warp.last_load;
        } else {
            warp.last_store = warp.last_store.at_least(answer.done);
        }
        answer
    }

    fn arrive(&mut self, slot: usize, warp: usize, time: f64) {
        self.slots[slot].at_barrier.push(warp);
        self.slots[slot].last_arrival = self.slots[slot].last_arrival.at_least(time);
        self.release_barrier(slot);
    }

    fn release_barrier(&mut self, slot: usize) {
        let slot = &mut self.slots[slot];
        if slot.at_barrier.len() < slot.running {
            return;
        }
        let time = slot.last_arrival + self.hardware.sm.barrier_latency;
        for index in slot.at_barrier.drain(..) {
            let warp = &mut self.warps[index];
            self.outcome.stalls[warp.steps[warp.next - 1].instruction as usize] += time - warp.time;
            warp.time = time;
            self.queue.push(time, index);
        }
    }

    fn exit(&mut self, slot: usize, warp: usize, time: f64) {
        self.free_warps.push(warp);
        let block = &mut self.slots[slot];
        (block.running, block.last_exit) = (block.running - 1, block.last_exit.at_least(time));
        self.outcome.warp_cycles += time - block.started;
        self.outcome.cycles = self.outcome.cycles.at_least(time);
        if block.running == 0 {
            let free_at = block.last_exit;
            self.start_block(slot, free_at);
        } else {
            self.release_barrier(slot);
        }
    }
}

enum Stop {
    /// It has arrived on an mbarrier, which lets these warps go on.
    Arrived(Vec<usize>),
    /// It waits for a phase whose end is not known yet.
    Phase,
    Barrier,
    Exit,
}

/// The same request has the same luck in every simulation, so that two of them differ only by their fix.
fn luck(request: (usize, usize, usize)) -> Luck {
    let mut random = fastrand::Rng::with_seed(FxBuildHasher.hash_one(request));
    [random.f64(), random.f64()]
}
