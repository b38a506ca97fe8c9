//! What happens at the top of a loop: limits are checked, and a group that waits for others lets them run.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use warpsim_model::FULL_MASK;

use super::{Executor, Status, Wait, Warp};
use crate::device::access::Span;
use crate::device::{Halt, Outcome};
use crate::{Limit, Stop, analysis};

/// A group steps aside after reading one address in vain this often.
const PATIENCE: u32 = 8;
/// Any loop lets the other warps run after this many trips, in case it waits in some other way.
const LAPS: u32 = 1 << 15;

impl Warp {
    /// Notes a read that may be part of a wait.
    pub fn poll(&mut self, site: u32, span: &Span) {
        let poll = (site, span.high, span.first);
        let repeated = std::mem::replace(&mut self.last_poll, poll) == poll;
        self.polls = if repeated { self.polls + 1 } else { 0 };
    }

    pub(super) fn step_aside(&mut self) -> Status {
        self.frame.wake(Wait::Turn, FULL_MASK, 0);
        let fingerprint = FxBuildHasher.hash_one((&self.frame.rows, &self.frame.groups, &self.locals.words));
        Status::SteppedAside { stuck: std::mem::replace(&mut self.fingerprint, fingerprint) == fingerprint }
    }
}

impl Executor<'_, '_> {
    #[inline(always)]
    pub(super) fn lap_needs_pause(&mut self) -> bool {
        self.warp.laps += 1;
        self.warp.polls >= PATIENCE
            || self.warp.laps >= LAPS
            || self.worker.budget.work > self.worker.budget.due
    }

    /// Parks the group at the loop's first step.
    #[cold]
    pub(super) fn pause(&mut self, step: u32, mask: u32) -> Outcome<Option<Status>> {
        let location = self.plan.code.locations[step as usize];
        self.worker.check_budget(self.block, location)?;
        let (long, (function, pc)) = (self.warp.laps >= LAPS, self.instruction_at(step));
        if long && analysis::is_endless(self.plan.program, function, pc) == Some(true) {
            return Err(Halt::Stop(Stop::Limit { limit: Limit::EndlessLoop, location }).into());
        }
        let aside = self.warp.polls >= PATIENCE || (long && self.plan.code.traits.waits);
        self.warp.frame.park(step, mask, if aside { Wait::Turn } else { Wait::Ready });
        if aside || long {
            (self.warp.polls, self.warp.laps) = (0, 0);
        }
        Ok((long && !aside).then_some(Status::SteppedAside { stuck: false }))
    }
}
