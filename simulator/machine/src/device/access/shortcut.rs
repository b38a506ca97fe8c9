//! The commonest request, made quick: 4-byte elements of the array that the site touched last.
//! If the lanes also repeat their pattern, the inner loop moves the data itself.

use warpsim_ir::Scalar;

use super::address::near;
use super::span::Request;
use super::{Area, SiteState, Span, piece};
use crate::Action;
use crate::device::Outcome;
use crate::device::code::Base;
use crate::device::warp::{Executor, Lanes, Next};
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

/// An aligned address that is one pointer for all lanes, and a 32-bit index.
#[derive(Clone, Copy)]
struct Indexed {
    /// The offset of index zero in the array.
    start: i64,
    scale: u32,
    row: u32,
}

impl Indexed {
    /// An index of 2^31 or more falls beyond any array here, so the others are read rightly as distances from the first.
    #[inline(always)]
    fn first(&self, index: &Row, active: &Lanes) -> i64 {
        self.start + i64::from(index[first_lane(active.mask)]) * i64::from(self.scale)
    }
}

impl SiteState {
    /// The shortcut and the first lane's offset, if the request repeats the pattern inside the array.
    #[inline(always)]
    fn repeated(&self, rows: &Rows, active: &Lanes) -> Option<(&Shortcut, u32)> {
        let shortcut = self.shortcut.as_ref()?;
        let indexed = shortcut.indexed.as_ref()?;
        let index = &rows[indexed.row];
        let first = indexed.first(index, active);
        // Where nothing is counted, a pattern serves for part of its lanes too.
        (self.pattern.fits(first, shortcut.length)
            && self.pattern.holds(index, indexed.scale, active, shortcut.silent))
        .then_some((shortcut, first as u32))
    }
}

impl Executor<'_, '_> {
    #[inline(always)]
    pub(crate) fn load(&mut self, to: u32, site: u32, rows: &mut Rows, active: &Lanes) -> Outcome<Next> {
        let state = &self.worker.sites[site as usize];
        if let Some((shortcut, first)) = state.repeated(rows, active) {
            // SAFETY: the pattern fits the area there, and a worker drops its shortcuts when an area's bytes go or change.
            let words = unsafe { piece::gather_words(shortcut.data, first, &state.pattern.shape) };
            rows[to].assign(&words, active.partial());
            if shortcut.silent {
                return Ok(Next::Continue);
            }
            outlined!(self.observe_load(site, first))?;
        } else {
            outlined!(self.load_anew(to, site, active))?;
        }
        Ok(Next::Review)
    }

    #[inline(always)]
    pub(crate) fn store(&mut self, value: u32, site: u32, rows: &Rows, active: &Lanes) -> Outcome {
        let state = &self.worker.sites[site as usize];
        if !self.plan.checks
            && let Some((&Shortcut { data, silent: true, .. }, first)) = state.repeated(rows, active)
        {
            // SAFETY: as in `load`, and no slice of the area is held across a step.
            unsafe { piece::scatter_words(&rows[value], active.mask, data, first, &state.pattern.shape) };
            return Ok(());
        }
        outlined!(self.store_anew(value, site, active))
    }

    #[inline(always)]
    fn load_anew(&mut self, to: u32, site: u32, active: &Lanes) -> Outcome {
        let Some((shortcut, span)) = self.take_shortcut(site, active) else {
            outlined!(self.load_any(to, site, active))?;
            self.make_shortcut(site);
            return Ok(());
        };
        // SAFETY: as in `load`.
        let words = unsafe { piece::gather_words(shortcut.data, span.first, &span.shape) };
        self.warp.frame.rows[to as usize].assign(&words, active.partial());
        if shortcut.silent { Ok(()) } else { outlined!(self.observe_load(site, span.first)) }
    }

    /// Counts and checks what a shortcut loaded.
    #[inline(always)]
    fn observe_load(&mut self, site: u32, first: u32) -> Outcome {
        let state = &self.worker.sites[site as usize];
        let Some(Shortcut { area, high, .. }) = state.shortcut else { return Ok(()) };
        let span = state.pattern.at(high, first);
        self.data(site, area, &span, Action::Read);
        self.worker.piece.gaps = None;
        self.count(site, area, &span);
        self.check_read(site, area, &span)?;
        if self.worker.piece.gaps.is_some() {
            self.taint_result(site);
        }
        Ok(())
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
            Some(indexed) => {
                let index = &rows[indexed.row as usize];
                let first = u32::try_from(indexed.first(index, active)).ok()?;
                Request { high, first, index, scale: indexed.scale, size: WORD }
            }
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
        let aligned = (start | scale) % i64::from(WORD) == 0;
        (narrow && aligned && (i32::MIN.into()..1 << 32).contains(&start) && (1..1 << 24).contains(&scale))
            .then_some(Indexed { start, scale: scale as u32, row })
    }
}
