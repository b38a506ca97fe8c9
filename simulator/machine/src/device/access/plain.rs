//! A checked request that repeats its site's pattern and has nothing unusual about it, as most do.
//!
//! Only the counters, the recorder, the footprints, the race detector and the record of set bytes need to see it.
//! They are shown the site's own array and span, so nothing is copied. `transfer` has the same steps for any request.

use super::piece::{self, Data};
use super::{Area, Request};
use crate::device::Outcome;
use crate::device::code::Strength;
use crate::device::races::Ordering;
use crate::device::warp::{Executor, Lanes};

impl Executor<'_, '_> {
    /// Whether the site's next request can be served here, as far as its kind and its indexes tell.
    #[inline(always)]
    fn is_plain(&self, site: u32, active: &Lanes) -> bool {
        self.worker.sites[site as usize].shortcut.as_ref().is_some_and(|shortcut| shortcut.plain)
            & self.block.reductions.is_none()
            && !self.leaves_row(site, active)
    }

    /// Serves the request at the site's current span. Gives false, having done nothing, if it is not plain.
    #[inline(always)]
    pub(super) fn load_plain(&mut self, to: u32, site: u32, active: &Lanes) -> Outcome<bool> {
        let state = &self.worker.sites[site as usize];
        let (Some(array), span) = (state.array(), &state.pattern.span) else { return Ok(false) };
        if !(self.is_plain(site, active) && self.is_defined(self.request(site, array, span))) {
            return Ok(false);
        }
        // SAFETY: the span fits the array, and a worker drops its shortcuts when an array's bytes go or move.
        let words = unsafe { piece::gather_words(array, span.first, span) };
        self.warp.frame.rows[to as usize].assign(&words, active.partial());
        if self.observe_plain(site)? {
            self.report_plain_races(site, None)?;
        }
        Ok(true)
    }

    /// As `load_plain`.
    #[inline(always)]
    pub(super) fn store_plain(&mut self, value: u32, site: u32, active: &Lanes) -> Outcome<bool> {
        if !self.is_plain(site, active) || self.block.non_finite.has_nan() {
            return Ok(false);
        }
        self.worker.changes += 1;
        if self.observe_plain(site)? {
            self.report_plain_races(site, Some(value))?;
        }
        self.note_work(self.plan.code.sites[site as usize].step, active.mask);
        let state = &self.worker.sites[site as usize];
        let (Some(array), span) = (state.array(), &state.pattern.span) else { return Ok(true) };
        let storage = match array.area {
            Area::Global(view) => self.worker.global.storage_mut(view),
            Area::Shared(array) => Some(&mut self.block.shared[array]),
            Area::Local(_) => None,
        };
        if let Some(storage) = storage {
            span.define_in(storage);
        }
        // SAFETY: as in `load_plain`, and no slice of an array is held across a step.
        unsafe {
            piece::scatter_words(&self.warp.frame.rows[value as usize], span.mask, array, span.first, span)
        };
        Ok(true)
    }

    /// True if the race detector has suspects.
    #[inline(always)]
    fn observe_plain(&mut self, site: u32) -> Outcome<bool> {
        let (by, worker) = (self.warp_id(), &mut *self.worker);
        let state = &worker.sites[site as usize];
        let Some(array) = state.array() else { return Ok(false) };
        let request =
            Request { site, info: &self.plan.code.sites[site as usize], array, span: &state.pattern.span };
        if let Some(counting) = &mut worker.counting {
            counting.add_request(request, by, &mut self.warp.share);
        }
        if let Some(recorder) = &mut self.warp.recorder {
            recorder.add_request(self.plan.code, request);
        }
        worker.global.add_to_footprint(request);
        let mut ordering = Ordering {
            plan: self.plan,
            detector: &mut worker.races,
            block: &mut self.block.order,
            warp: &mut self.warp.order,
            first_thread: self.warp.first_thread,
        };
        ordering.check(request, Strength::Plain)
    }

    #[cold]
    fn report_plain_races(&mut self, site: u32, stored: Option<u32>) -> Outcome {
        let state = &self.worker.sites[site as usize];
        let (Some(&array), span) = (state.array(), state.pattern.span) else { return Ok(()) };
        let words = stored.map(|row| self.warp.frame.rows[row as usize]);
        self.report_races(self.request(site, &array, &span), Data { words: words.as_slice(), gaps: None })
    }
}
