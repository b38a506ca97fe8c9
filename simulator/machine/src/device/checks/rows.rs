//! An index that leaves its row or field, but stays inside the variable or allocation.

use warpsim_model::lanes;

use crate::Problem;
use crate::device::Outcome;
use crate::device::code::{Bound, Step};
use crate::device::warp::{Executor, Lanes};
use crate::ops::rows::{differs, first_lane, mask_where};

impl Executor<'_, '_> {
    /// Call before the access, which may overwrite its own index.
    #[inline(always)]
    pub(crate) fn check_bound(&mut self, site: u32, active: &Lanes) -> Outcome {
        match self.plan.code.sites[site as usize].bound {
            Some(bound) if self.leaves_row(site, active) => self.report_overrun(site, bound, active.mask),
            _ => Ok(()),
        }
    }

    #[inline(always)]
    pub(crate) fn leaves_row(&self, site: u32, active: &Lanes) -> bool {
        let Some(Bound { row, extent, thread_axis }) = self.plan.code.sites[site as usize].bound else {
            return false;
        };
        if thread_axis.is_some_and(|axis| self.plan.launch.block[usize::from(axis)] <= extent) {
            return false;
        }
        let (index, last) = (&self.warp.frame.rows[row as usize], extent.wrapping_sub(1));
        // Read as unsigned, a negative index is past the last too.
        differs(|lane| (index[lane].min(last) ^ index[lane]) & active.select[lane])
    }

    #[cold]
    fn report_overrun(&mut self, site: u32, Bound { row, extent, .. }: Bound, mask: u32) -> Outcome {
        let (index, name) = (self.warp.frame.rows[row as usize], self.plan.touch(site, 1).name);
        let problem = |lane: usize| Problem::RowOverrun {
            name: name.to_owned(),
            index: (index[lane] as i32).into(),
            extent,
        };
        let (outside, step) =
            (mask & mask_where(|lane| index[lane] >= extent), self.plan.code.sites[site as usize].step);
        if let Step::Load { .. } = self.plan.code.steps[step as usize] {
            lanes(outside).for_each(|lane| self.warn_if_used(problem(lane), step, lane));
            return Ok(());
        }
        self.report(problem(first_lane(outside)), self.plan.site_location(site), first_lane(outside))
    }
}
