//! One warp: its registers, and groups of lanes at different places in the code.
//!
//! The group with the lowest step runs first, which brings lanes together again after a branch. A group
//! that only waits for memory to change steps aside, so every lane makes progress.

mod async_copy;
mod calls;
mod collective;
mod laps;
mod observe;
mod rare;
mod run;
mod services;

use std::ops::Range;

use warpsim_ir::Location;
use warpsim_model::{FULL_MASK, WARP_SIZE};

pub use self::run::Next;
use super::Outcome;
use super::access::Locals;
use super::block::BlockState;
use super::code::Step;
use super::counting::WarpShare;
use super::plan::Plan;
use super::ptx::WarpState;
use super::races::{Ordering, WarpOrder};
use super::recording::Recorder;
use super::worker::Worker;
use crate::ops::rows::Row;
use crate::undefined::{Taint, Taints};
use crate::{Finding, Problem, Thread};

/// A warp at work. It owns nothing: it lends each step the state of the launch, the worker, the block and the warp.
pub struct Executor<'a, 'w> {
    pub plan: &'w Plan<'w>,
    pub worker: &'a mut Worker<'w>,
    pub block: &'a mut BlockState,
    pub warp: &'a mut Warp,
}

/// The lanes that run a step.
pub struct Lanes {
    pub select: Row,
    pub mask: u32,
    /// No other lane will need its registers again.
    whole: bool,
}

impl Lanes {
    const ALL: Self = Self { select: Row([u32::MAX; WARP_SIZE]), mask: FULL_MASK, whole: true };

    #[inline(always)]
    pub fn new(mask: u32, whole: bool) -> Self {
        Self { select: Row::select(mask), mask, whole }
    }

    #[inline(always)]
    pub fn partial(&self) -> Option<&Row> {
        if self.whole { None } else { Some(&self.select) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wait {
    Ready,
    /// It stepped aside in a loop.
    Turn,
    /// At the step, for the rest of its mask.
    Collective,
    /// At the step, for the rest of the block.
    Barrier,
}

/// The two words are kept apart. Side by side they would be read as one, which stalls after a write to either.
#[derive(Clone, Copy, Debug, Hash)]
#[repr(C)]
pub struct Group {
    pub step: u32,
    pub wait: Wait,
    pub mask: u32,
}

#[derive(Default)]
pub struct Frame {
    pub routine: usize,
    pub rows: Vec<Row>,
    /// The highest step first. The running group is not among them.
    pub groups: Vec<Group>,
    /// The lanes that have not returned.
    pub live: u32,
    pub first_slot: usize,
    pub taints: Taints,
    /// The caller's step.
    call: u32,
}

impl Frame {
    #[inline(always)]
    pub fn park(&mut self, step: u32, mask: u32, wait: Wait) {
        if self.groups.is_empty() {
            return self.groups.push(Group { step, mask, wait });
        }
        self.park_among_others(step, mask, wait);
    }

    fn park_among_others(&mut self, step: u32, mask: u32, wait: Wait) {
        let mut at = self.groups.len();
        while at > 0 && self.groups[at - 1].step <= step {
            at -= 1;
            if (self.groups[at].step, self.groups[at].wait) == (step, wait) {
                self.groups[at].mask |= mask;
                return;
            }
        }
        self.groups.insert(at, Group { step, mask, wait });
    }

    /// The lowest group that can run, and the step of the next such, where it must look round.
    #[inline(always)]
    fn take_ready(&mut self) -> Option<(Group, u32)> {
        if let [only] = self.groups[..] {
            return (only.wait == Wait::Ready).then(|| {
                self.groups.clear();
                (only, u32::MAX)
            });
        }
        let ready = |group: &Group| group.wait == Wait::Ready;
        let at = self.groups.iter().rposition(ready)?;
        let group = if at + 1 == self.groups.len() { self.groups.pop()? } else { self.groups.remove(at) };
        Some((group, self.groups[..at].iter().rfind(|group| ready(group)).map_or(u32::MAX, |next| next.step)))
    }

    /// Lets the groups that wait in this way go on, `steps` further.
    #[inline(always)]
    pub fn wake(&mut self, wait: Wait, lanes: u32, steps: u32) {
        if let [group] = &mut self.groups[..] {
            if group.wait == wait && group.mask & lanes != 0 {
                *group = Group { step: group.step + steps, mask: group.mask, wait: Wait::Ready };
            }
        } else {
            self.wake_several(wait, lanes, steps);
        }
    }

    fn wake_several(&mut self, wait: Wait, lanes: u32, steps: u32) {
        while let Some(at) =
            self.groups.iter().position(|group| group.wait == wait && group.mask & lanes != 0)
        {
            let group = self.groups.remove(at);
            self.park(group.step + steps, group.mask, Wait::Ready);
        }
    }
}

/// Why a warp has stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Ready,
    AtBarrier,
    /// `stuck`: it is just as it was when it last stepped aside.
    SteppedAside {
        stuck: bool,
    },
    Finished,
}

#[derive(Default)]
pub struct Warp {
    pub first_thread: u32,
    pub thread_index: [Row; 3],
    /// The lanes that exist, and those that have not left the kernel.
    pub present: u32,
    pub alive: u32,
    pub status: Status,
    pub frame: Frame,
    pub callers: Vec<Frame>,
    pub locals: Locals,
    pub order: WarpOrder,
    /// For each lane, the kernel's step of its last store, which tells skipping a barrier from leaving early.
    pub last_work: Row,
    pub ptx: WarpState,
    /// The step at which some of its lanes last left the kernel.
    pub last_return: u32,
    pub traced: bool,
    pub share: WarpShare,
    /// Present if its block is being recorded.
    pub recorder: Option<Box<Recorder>>,
    /// The instructions that it has run, if the launch is counted or recorded.
    pub steps: u64,
    /// The undefined values that the current step stores or returns.
    pub passed: Vec<Taint>,
    /// The lanes that left while others waited for them in a warp operation.
    exited_while_awaited: u32,
    stack_bytes: u64,
    /// The last read that may be part of a wait, and how often in a row it has been repeated.
    last_poll: laps::Poll,
    polls: u32,
    laps: u32,
    fingerprint: u64,
    copies: async_copy::Copies,
}

impl Warp {
    pub fn new(plan: &Plan, index: u32, values: &[u32; 9]) -> Self {
        let first_thread = index * WARP_SIZE as u32;
        let count = (plan.threads - first_thread).min(WARP_SIZE as u32);
        let (mut thread_index, mut next) = ([Row::splat(0); 3], plan.thread_index(first_thread));
        for lane in 0..WARP_SIZE {
            let mut carry = 1;
            for ((row, next), extent) in thread_index.iter_mut().zip(&mut next).zip(plan.launch.block) {
                row[lane] = *next;
                (*next, carry) = if *next + carry == extent { (0, carry) } else { (*next + carry, 0) };
            }
        }
        let mut warp =
            Self { first_thread, thread_index, present: FULL_MASK >> (32 - count), ..Self::default() };
        let kernel = &plan.code.routines[0];
        warp.frame.rows = kernel.template.clone();
        (0..plan.arguments.len()).for_each(|index| warp.set_parameter(plan, index));
        for step in &plan.code.prologue {
            match *step {
                Step::ThreadIndex { to, axis } => warp.frame.rows[to as usize] = thread_index[axis as usize],
                Step::BlockValue { to, index } => {
                    warp.frame.rows[to as usize] = Row::splat(values[index as usize])
                }
                _ => {}
            }
        }
        warp.locals.push(kernel.function, plan.function(0), plan.checks);
        warp
    }

    fn set_parameter(&mut self, plan: &Plan, index: usize) {
        plan.register(0, index).fill(&mut self.frame.rows, plan.arguments[index], None);
    }

    /// Makes it ready to run a new block.
    #[inline]
    pub fn restart(&mut self, plan: &Plan) {
        self.share = WarpShare::default();
        (self.alive, self.frame.live, self.status) = (self.present, self.present, Status::Ready);
        (self.steps, self.last_poll, self.polls, self.laps, self.exited_while_awaited, self.traced) =
            Default::default();
        self.frame.groups.push(Group { step: 0, mask: self.present, wait: Wait::Ready });
        plan.code.routines[0].reassigned.iter().for_each(|&index| self.set_parameter(plan, index));
        if plan.code.traits.ptx_state {
            self.ptx = WarpState::default();
        }
        if plan.checks {
            self.frame.taints.clear();
            self.copies.clear();
            (0..self.locals.slots.len()).for_each(|slot| self.locals.forget(slot, FULL_MASK));
            if plan.code.traits.convergent {
                self.last_work = Row::splat(0);
            }
            self.order.restart();
        }
    }

    /// Its wait may yet give up, so it must not count as stuck.
    pub fn is_not_stuck(&mut self) {
        self.fingerprint = 0;
    }

    /// Whether one of these lanes stored something further on in the kernel.
    pub fn worked_past(&self, lanes: u32, step: u32) -> bool {
        warpsim_model::lanes(lanes).any(|lane| self.last_work[lane] > step)
    }
}

impl Executor<'_, '_> {
    pub fn thread(&self, lane: usize) -> Thread {
        self.plan.thread(self.block.index, self.warp.first_thread + lane as u32)
    }

    pub fn report(&mut self, problem: Problem, location: Location, lane: usize) -> Outcome {
        self.worker.report(Finding { problem, location, thread: Some(self.thread(lane)) })
    }

    #[inline(always)]
    pub fn ordering(&mut self) -> Ordering<'_> {
        Ordering {
            plan: self.plan,
            detector: &mut self.worker.races,
            block: &mut self.block.order,
            warp: &mut self.warp.order,
            first_thread: self.warp.first_thread,
        }
    }

    /// These lanes have run these steps, one after another.
    #[inline(always)]
    fn count_steps(&mut self, steps: Range<u32>, mask: u32) {
        let count = u64::from(steps.end - steps.start);
        self.worker.budget.work += count;
        if self.plan.measures {
            self.warp.steps += count;
            if let Some(counting) = &mut self.worker.counting {
                counting.add_run(steps.clone(), mask);
            }
            if let Some(recorder) = self.warp.recorder.as_mut().filter(|_| count > 0) {
                recorder.add_run(self.plan.code, steps, mask);
            }
        }
    }

    #[inline(always)]
    pub fn note_work(&mut self, step: u32, mask: u32) {
        if self.plan.code.traits.convergent && self.warp.callers.is_empty() {
            if mask == FULL_MASK {
                self.warp.last_work = Row::splat(step);
            } else {
                self.warp.last_work.assign(&Row::splat(step), Some(&Row::select(mask)));
            }
        }
    }

    /// With no group ready: finds one, or says why the warp must stop.
    #[inline(never)]
    fn settle(&mut self) -> Outcome<Option<Status>> {
        let any = |frame: &Frame, wait| frame.groups.iter().any(|group| group.wait == wait);
        if self.warp.frame.groups.is_empty() {
            self.pop_frame();
        } else if self.complete_collective(false)? {
        } else if any(&self.warp.frame, Wait::Turn) {
            return Ok(Some(self.step_aside()));
        } else if !self.complete_collective(true)? {
            return Ok(Some(Status::AtBarrier));
        }
        Ok(None)
    }
}
