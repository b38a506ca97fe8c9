//! Checks for mistakes that are not about one access or about ordering. All but `escapes` give warnings.

mod arithmetic;
mod escapes;
mod nan;
mod partials;
mod reductions;
mod rows;
mod shuffles;

pub use self::escapes::Escapes;
pub use self::nan::{NonFinite, narrow_nans};
pub use self::reductions::{Halving, Reductions};
use super::warp::Executor;
use crate::undefined::{Cause, Origin, Taint};
use crate::{Finding, Problem};

impl Executor<'_, '_> {
    /// Marks the lane's result of this step, so that the warning stands only if the value is used.
    /// Kernels often compute a value in every lane and then throw some away.
    fn warn_if_used(&mut self, problem: Problem, step: u32, lane: usize) {
        let finding = Finding { problem, location: self.plan.code.locations[step as usize], thread: None };
        let Some(to) = self.written_by(step).filter(|_| !self.worker.findings.has(&finding)) else { return };
        // An earlier cause is the better one to name.
        if self.warp.frame.taints.of(to).all(|taint| taint.lanes >> lane & 1 == 0) {
            let origin = Origin::new(
                Cause::Doubtful(finding.problem),
                Some(finding.location),
                Some(self.thread(lane)),
            );
            self.warp.frame.taints.add(to, Taint { lanes: 1 << lane, origin, computed: true });
        }
    }
}
