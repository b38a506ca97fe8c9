//! The commonest request, made quick: 4-byte elements of the array that the site touched last.
//! If the lanes also repeat their pattern, the inner loop moves the data itself.

use warpsim_ir::Scalar;

use super::address::near;
use super::span::Request;
use super::{Area, Span, piece};
use crate::Action;
use crate::device::Outcome;
use crate::device::code::Base;
use crate::device::warp::{Executor, Lanes};
use crate::memory::pointer;
use crate::ops::rows::{Row, Rows, first_lane};

const WORD: u32 = 4;

/// What a site needs for that, in one place.
#[derive(Clone, Copy)]
pub struct Shortcut {
    indexed: Option<Indexed>,
    /// Whether the access has nothing to do but move the data.
    silent: bool,
    high: u32,
    area: Area,
    length: usize,
    data: *mut u8,
}

// SAFETY: `data` is followed only by the worker that made the shortcut, while it runs.
unsafe impl Send for Shortcut {}

/// An address that is one pointer for all lanes, and a 32-bit index.
#[derive(Clone, Copy)]
struct Indexed {
    /// The offset of index zero in the array.
    start: i64,
    scale: u32,
    row: u32,
}

impl Indexed {
    #[inline(always)]
    fn request<'a>(&self, index: &'a Row, high: u32, active: &Lanes) -> Option<Request<'a>> {
        // With the first index small, the others are read rightly as distances from it, or are out of bounds either way.
        let lead = Some(index[first_lane(active.mask)]).filter(|lead| lead >> 30 == 0)?;
        let first = u32::try_from(self.start + i64::from(lead) * i64::from(self.scale)).ok()?;
        Some(Request { high, first, index, scale: self.scale, size: WORD })
    }
}

impl Executor<'_, '_> {
    /// True if the value is surely defined.
    #[inline(always)]
    pub(crate) fn load(&mut self, to: u32, site: u32, rows: &mut Rows, active: &Lanes) -> Outcome<bool> {
        let state = &self.worker.sites[site as usize];
        if let Some(shortcut @ Shortcut { indexed: Some(indexed), .. }) = &state.shortcut
            && let Some(request) = indexed.request(&rows[indexed.row], shortcut.high, active)
            && state.pattern.repeats_within(&request, active, shortcut.length)
        {
            let first = request.first;
            // SAFETY: the pattern fits the area there, and a worker drops its shortcuts when an area's bytes go or change.
            let words = unsafe { piece::gather_words(shortcut.data, first, &state.pattern.shape) };
            rows[to].assign(&words, active.partial());
            return if shortcut.silent { Ok(true) } else { outlined!(self.observe_load(site, first)) };
        }
        outlined!(self.load_anew(to, site, active))
    }

    #[inline(always)]
    pub(crate) fn store(&mut self, value: u32, site: u32, rows: &Rows, active: &Lanes) -> Outcome {
        let state = &self.worker.sites[site as usize];
        if let Some(shortcut @ Shortcut { indexed: Some(indexed), silent: true, .. }) = &state.shortcut
            && let Some(request) = indexed.request(&rows[indexed.row], shortcut.high, active)
            && state.pattern.repeats_within(&request, active, shortcut.length)
        {
            // SAFETY: as in `load`, and no slice of the area is held across a step.
            unsafe { piece::scatter_words(&rows[value], shortcut.data, request.first, &state.pattern.shape) };
            return Ok(());
        }
        outlined!(self.store_anew(value, site, active))
    }

    #[inline(always)]
    fn load_anew(&mut self, to: u32, site: u32, active: &Lanes) -> Outcome<bool> {
        let Some((shortcut, span)) = self.take_shortcut(site, active) else {
            outlined!(self.load_any(to, site, active))?;
            self.make_shortcut(site);
            return Ok(false);
        };
        // SAFETY: as in `load`.
        let words = unsafe { piece::gather_words(shortcut.data, span.first, &span.shape) };
        self.warp.frame.rows[to as usize].assign(&words, active.partial());
        if shortcut.silent { Ok(true) } else { outlined!(self.observe_load(site, span.first)) }
    }

    /// Counts and checks what a shortcut loaded. True if it was defined.
    #[inline(always)]
    fn observe_load(&mut self, site: u32, first: u32) -> Outcome<bool> {
        let state = &self.worker.sites[site as usize];
        let Some(Shortcut { area, high, .. }) = state.shortcut else { return Ok(true) };
        let span = state.pattern.at(high, first);
        self.data(site, area, &span, Action::Read);
        self.worker.piece.gaps = None;
        self.count(site, area, &span);
        self.check_read(site, area, &span)?;
        let defined = self.worker.piece.gaps.is_none();
        if !defined {
            self.taint_result(site);
        }
        Ok(defined)
    }

    #[inline(always)]
    fn store_anew(&mut self, value: u32, site: u32, active: &Lanes) -> Outcome {
        let shortcut = if self.worker.passed.is_empty() { self.take_shortcut(site, active) } else { None };
        let Some((Shortcut { area, .. }, span)) = shortcut else {
            outlined!(self.store_any(value, site, active))?;
            self.make_shortcut(site);
            return Ok(());
        };
        (self.worker.piece.words[0], self.worker.piece.gaps) = (self.warp.frame.rows[value as usize], None);
        self.count(site, area, &span);
        self.write_span(site, area, &span)
    }

    #[inline(always)]
    fn take_shortcut(&mut self, site: u32, active: &Lanes) -> Option<(Shortcut, Span)> {
        let (slots, rows, state) =
            (self.slots(), &self.warp.frame.rows, &mut self.worker.sites[site as usize]);
        let shortcut @ Shortcut { high, length, .. } = state.shortcut?;
        let low;
        let request = match &shortcut.indexed {
            Some(indexed) => indexed.request(&rows[indexed.row as usize], high, active)?,
            None => {
                let place = &self.plan.code.sites[site as usize].place;
                low = near(place, rows, slots, active).filter(|found| found.1 == high)?.0;
                Request { high, first: low[first_lane(active.mask)], index: &low, scale: 1, size: WORD }
            }
        };
        Some((shortcut, state.pattern.span(&request, active, length)?))
    }

    /// Call after an access that took the long way.
    #[inline]
    fn make_shortcut(&mut self, site: u32) {
        let info = &self.plan.code.sites[site as usize];
        let last_area = self.worker.sites[site as usize].last_area;
        let Some((high, area, length)) = last_area.filter(|_| info.scalar.size() == WORD.into()) else {
            return;
        };
        let Some(data) = self.storage(area).map(|storage| storage.pointer()) else { return };
        let watched = match area {
            Area::Global(view) => {
                let view = &self.worker.views[view];
                view.followed || (info.action == Action::Write && !view.writable)
            }
            _ => false,
        };
        let silent = !(watched || self.plan.checks || self.plan.code.traits.waits);
        let indexed = self.indexed(site, high);
        self.worker.sites[site as usize].shortcut =
            Some(Shortcut { indexed, silent, high, area, length, data });
    }

    fn indexed(&self, site: u32, high: u32) -> Option<Indexed> {
        let (place, rows) = (&self.plan.code.sites[site as usize].place, &self.warp.frame.rows);
        let (row, scalar, scale) = place.index?;
        let base = match place.base {
            Base::Fixed(address) => address,
            Base::Uniform(row) => pointer::join(rows[row as usize + 1][0], rows[row as usize][0]),
            Base::Rows(_) | Base::Slot(_) => return None,
        };
        let start = base.wrapping_add_signed(place.offset).wrapping_sub(pointer::join(high, 0)) as i64;
        // An unsigned index that has wrapped round reads as a negative one, so that must be out of bounds too.
        let narrow = scalar == Scalar::I32 || (scalar == Scalar::U32 && start < scale);
        (narrow && start.unsigned_abs() >> 40 == 0 && scale as u64 >> 24 == 0).then_some(Indexed {
            start,
            scale: scale as u32,
            row,
        })
    }
}
