//! The commonest request, made quick: 4-byte elements of the array that the site touched last.
//! If the lanes also repeat their pattern, the inner loop moves the data itself.

use warpsim_ir::Scalar;

use super::address::near;
use super::piece::Data;
use super::span::{Indexes, Pattern};
use super::{Area, Array, piece};
use crate::Action;
use crate::device::Outcome;
use crate::device::code::{Base, Index, Purpose, Strength};
use crate::device::warp::{Executor, Lanes, Next};
use crate::memory::pointer;
use crate::ops::rows::{Row, Rows, first_lane};

const WORD: u32 = 4;

/// What a worker remembers of one site.
#[derive(Default)]
pub struct SiteState {
    pub(super) last_array: Option<Array>,
    pub(super) shortcut: Option<Shortcut>,
    /// That of its last request.
    pub(super) pattern: Pattern,
    /// It has gone out of bounds, which is already a finding.
    pub(super) overran: bool,
    /// It has read an undefined value that is already a finding.
    pub(super) blamed: bool,
    /// Threads race here, but with one value.
    pub(super) stores_one_value: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Shortcut {
    array: Array,
    indexed: Option<Indexed>,
    /// Nothing observes the access, and no other worker writes the array.
    silent: bool,
    /// It is checked, and takes no part in synchronisation or in asynchronous operations.
    pub plain: bool,
}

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
    /// Call when an array's bytes go or move.
    pub fn forget_array(&mut self) {
        (self.last_array, self.shortcut) = (None, None);
        self.pattern.span.shape.version += 1;
    }

    /// That of its shortcut.
    #[inline(always)]
    pub(super) fn array(&self) -> Option<&Array> {
        self.shortcut.as_ref().map(|shortcut| &shortcut.array)
    }

    /// The shortcut and the first lane's offset, if the request repeats the pattern inside the array.
    ///
    /// # Safety
    /// `rows` is a frame of the site's routine.
    #[inline(always)]
    unsafe fn repeated(&self, rows: &Rows, active: &Lanes) -> Option<(&Shortcut, u32)> {
        let shortcut = self.shortcut.as_ref()?;
        let indexed = shortcut.indexed.as_ref()?;
        // SAFETY: it is the row of the site's index, which was verified.
        let index = unsafe { rows.get(indexed.row) };
        let first = indexed.first(index, active);
        // Where nothing is counted, a pattern serves for part of its lanes too.
        (self.pattern.fits(first, shortcut.array.size)
            && self.pattern.holds(index, indexed.scale, active, shortcut.silent))
        .then_some((shortcut, first as u32))
    }
}

impl Executor<'_, '_> {
    /// # Safety
    /// `rows` is the running frame, and `to` and `site` come from one of its verified steps.
    #[inline(always)]
    pub(crate) unsafe fn load(
        &mut self,
        to: u32,
        site: u32,
        rows: &mut Rows,
        active: &Lanes,
    ) -> Outcome<Next> {
        let state = &self.worker.sites[site as usize];
        // SAFETY: the caller promised it.
        let Some((shortcut, first)) = (unsafe { state.repeated(rows, active) }) else {
            return outlined!(self.load_anew(to, site, active)).map(Next::after_load);
        };
        if !shortcut.silent {
            let (high, span) = (shortcut.array.high, &mut self.worker.sites[site as usize].pattern.span);
            (span.high, span.first) = (high, first);
            return outlined!(self.load_placed(to, site, active)).map(Next::after_load);
        }
        // SAFETY: the pattern fits the array there, and a worker drops its shortcuts when an array's bytes go or move.
        unsafe {
            let words = piece::gather_unshared(shortcut.array.data, first, &state.pattern.span);
            rows.get_mut(to).assign(&words, active.partial());
        }
        Ok(Next::Continue)
    }

    /// # Safety
    /// As for `load`.
    #[inline(always)]
    pub(crate) unsafe fn store(&mut self, value: u32, site: u32, rows: &Rows, active: &Lanes) -> Outcome {
        let state = &self.worker.sites[site as usize];
        // SAFETY: as in `load`, and no slice of an array is held across a step.
        unsafe {
            if !self.plan.checks
                && let Some((Shortcut { array, silent: true, .. }, first)) = state.repeated(rows, active)
            {
                piece::scatter_words(rows.get(value), active.mask, array, first, &state.pattern.span);
                return Ok(());
            }
        }
        outlined!(self.store_anew(value, site, active))
    }

    /// This and the next say whether the load was plain. A `Next` would come back through memory, and stall the loop.
    #[inline(always)]
    fn load_anew(&mut self, to: u32, site: u32, active: &Lanes) -> Outcome<bool> {
        if self.take_shortcut(site, active).is_some() {
            return outlined!(self.load_placed(to, site, active));
        }
        if self.load_field(to, site, active) {
            return Ok(true);
        }
        outlined!(self.load_any(to, site, active))?;
        self.make_shortcut(site);
        Ok(false)
    }

    /// The site's span has been found to fit its shortcut's array.
    #[inline(always)]
    fn load_placed(&mut self, to: u32, site: u32, active: &Lanes) -> Outcome<bool> {
        if self.load_plain(to, site, active)? {
            return Ok(true);
        }
        outlined!(self.load_observed(to, site, active)).map(|()| false)
    }

    #[inline(always)]
    fn load_observed(&mut self, to: u32, site: u32, active: &Lanes) -> Outcome {
        self.check_bound(site, active)?;
        let state = &self.worker.sites[site as usize];
        let (Some(shortcut), span) = (&state.shortcut, &state.pattern.span) else { return Ok(()) };
        // SAFETY: as in `load`.
        let words = unsafe { piece::gather_words(&shortcut.array, span.first, span) };
        self.warp.frame.rows[to as usize].assign(&words, active.partial());
        if shortcut.silent {
            return Ok(());
        }
        let (array, span) = (shortcut.array, *span);
        let (request, mut gaps) = (self.request(site, &array, &span), None);
        self.measure(request);
        self.check_read(request, &mut gaps)?;
        if let Some(gaps) = gaps {
            self.taint_result(site, *gaps);
        }
        Ok(())
    }

    #[inline(always)]
    fn store_anew(&mut self, value: u32, site: u32, active: &Lanes) -> Outcome {
        let is_placed = self.warp.passed.is_empty() && self.take_shortcut(site, active).is_some();
        let is_done = if is_placed {
            self.store_plain(value, site, active)?
        } else {
            self.store_field(value, site, active)
        };
        if is_done {
            return Ok(());
        }
        outlined!(self.store_observed(value, site, is_placed, active))
    }

    #[inline(always)]
    fn store_observed(&mut self, value: u32, site: u32, is_placed: bool, active: &Lanes) -> Outcome {
        self.check_bound(site, active)?;
        let state = &self.worker.sites[site as usize];
        let (Some(&array), span) = (state.array().filter(|_| is_placed), state.pattern.span) else {
            outlined!(self.store_any(value, site, active))?;
            self.make_shortcut(site);
            return Ok(());
        };
        let (request, words) = (self.request(site, &array, &span), [self.warp.frame.rows[value as usize]]);
        self.measure(request);
        self.write_span(request, Data { words: &words, gaps: None })
    }

    /// Moves the site's span to the request, if that lies in its shortcut's array.
    #[inline(always)]
    fn take_shortcut(&mut self, site: u32, active: &Lanes) -> Option<()> {
        let (slots, rows, state) =
            (self.slots(), &self.warp.frame.rows, &mut self.worker.sites[site as usize]);
        let Shortcut { array, indexed, .. } = state.shortcut.as_ref()?;
        let high = array.high;
        let low;
        let indexes = match indexed {
            Some(indexed) => {
                let index = &rows[indexed.row as usize];
                let first = u32::try_from(indexed.first(index, active)).ok()?;
                Indexes { high, first, index, scale: indexed.scale, size: WORD }
            }
            None => {
                let place = &self.plan.code.sites[site as usize].place;
                low = near(place, rows, slots, active).filter(|found| found.1 == high)?.0;
                Indexes { high, first: low[first_lane(active.mask)], index: &low, scale: 1, size: WORD }
            }
        };
        state.pattern.place(&indexes, active, array.size).then_some(())
    }

    /// Call after an access that took the long way.
    #[inline]
    fn make_shortcut(&mut self, site: u32) {
        let (plan, info) = (self.plan, &self.plan.code.sites[site as usize]);
        let last_array = self.worker.sites[site as usize].last_array;
        let Some(array) = last_array.filter(|_| info.scalar.size() == WORD.into()) else { return };
        let watched = matches!(array.area, Area::Global(view) if self.worker.global.views[view].keeps_footprints)
            || (info.action == Action::Write && !array.writable);
        let silent = !(watched || array.concurrent || plan.checks || plan.measures || plan.code.traits.waits);
        let plain = plan.checks
            && !plan.watches_shared
            && info.strength == Strength::Plain
            && info.purpose != Purpose::Unused
            && (array.writable || info.action == Action::Read);
        let indexed = self.indexed(site, array.high);
        self.worker.sites[site as usize].shortcut = Some(Shortcut { array, indexed, silent, plain });
    }

    fn indexed(&self, site: u32, high: u32) -> Option<Indexed> {
        let (place, rows) = (&self.plan.code.sites[site as usize].place, &self.warp.frame.rows);
        let Index { row, scalar, scale } = place.index?;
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
