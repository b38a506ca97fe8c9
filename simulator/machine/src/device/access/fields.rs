//! An access in which all the lanes name the same whole words of a local variable, as a loop over an array of sums
//! does. It moves whole rows, and no request is made.

use warpsim_ir::Scalar;

use crate::device::code::{Base, Index};
use crate::device::warp::{Executor, Lanes};
use crate::ops::rows::{differs, first_lane};

impl Executor<'_, '_> {
    /// Gives false, having done nothing, if the load is not of that kind or might deserve a finding.
    #[inline(always)]
    pub(super) fn load_field(&mut self, to: u32, site: u32, active: &Lanes) -> bool {
        let Some((byte, size)) = self.field(site, active) else { return false };
        let may_be_foreign = size == 8 && !self.worker.escapes.is_empty();
        if may_be_foreign || self.warp.locals.undefined_lanes(byte, size) & active.mask != 0 {
            return false;
        }
        self.record_field(site, byte, active.mask);
        for word in 0..size / 4 {
            let loaded = &self.warp.locals.words[byte / 4 + word];
            self.warp.frame.rows[to as usize + word].assign(loaded, active.partial());
        }
        true
    }

    /// As `load_field`.
    #[inline(always)]
    pub(super) fn store_field(&mut self, value: u32, site: u32, active: &Lanes) -> bool {
        let Some((byte, size)) = self.field(site, active).filter(|_| self.warp.passed.is_empty()) else {
            return false;
        };
        let words = &self.warp.frame.rows[value as usize..][..size / 4];
        self.warp.locals.store_words(byte, words, active.mask, &active.select);
        self.record_field(site, byte, active.mask);
        true
    }

    /// The first byte in local memory, and the size.
    #[inline(always)]
    fn field(&self, site: u32, active: &Lanes) -> Option<(usize, usize)> {
        let info = &self.plan.code.sites[site as usize];
        let (place, size) = (&info.place, info.scalar.size() as usize);
        let Base::Slot(slot) = place.base else { return None };
        let offset = match place.index {
            None => place.offset,
            Some(Index { scalar: Scalar::I64, .. }) => return None,
            Some(Index { row, scale, .. }) => {
                let row = &self.warp.frame.rows[row as usize];
                let index = row[first_lane(active.mask)];
                if index >> 31 != 0 || differs(|lane| (row[lane] ^ index) & active.select[lane]) {
                    return None;
                }
                i64::from(index).checked_mul(scale)?.checked_add(place.offset)?
            }
        };
        let byte = self.warp.locals.words_at(self.warp.frame.first_slot + slot as usize, offset, size)?;
        (!self.leaves_row(site, active)).then_some((byte, size))
    }
}
