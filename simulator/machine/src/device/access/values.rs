//! The steps that address, load, store and copy values, whatever their size and space.

use warpsim_ir::Scalar;

use super::{Addresses, Gaps, Piece};
use crate::device::Outcome;
use crate::device::code::Base;
use crate::device::warp::{Executor, Lanes};
use crate::memory::pointer;
use crate::ops::arithmetic::extend;
use crate::ops::rows::{Row, differs, first_lane};

impl Executor<'_, '_> {
    #[inline(always)]
    pub(crate) fn addresses(&self, site: u32, active: &Lanes) -> Addresses {
        Addresses::resolve(
            &self.plan.code.sites[site as usize].place,
            &self.warp.frame.rows,
            self.slots(),
            active,
        )
    }

    /// The address of the frame's first slot.
    #[inline(always)]
    pub(super) fn slots(&self) -> u64 {
        pointer::of_local(self.plan.tag, self.warp.frame.first_slot as u32)
    }

    /// The byte of local memory, if the lanes all name the same whole words of a variable.
    #[inline(always)]
    fn field(&self, site: u32, size: usize, active: &Lanes) -> Option<usize> {
        let place = &self.plan.code.sites[site as usize].place;
        let Base::Slot(slot) = place.base else { return None };
        let offset = match place.index {
            None => place.offset,
            Some((_, Scalar::I64, _)) => return None,
            Some((row, _, scale)) => {
                let row = &self.warp.frame.rows[row as usize];
                let index = row[first_lane(active.mask)];
                if index >> 31 != 0 || differs(|lane| (row[lane] ^ index) & active.select[lane]) {
                    return None;
                }
                i64::from(index).checked_mul(scale)?.checked_add(place.offset)?
            }
        };
        self.warp.locals.words_at(self.warp.frame.first_slot + slot as usize, offset, size)
    }

    #[inline(always)]
    pub(crate) fn take_address(&mut self, to: u32, site: u32, active: &Lanes) {
        outlined!({
            let addresses = self.addresses(site, active);
            let rows = &mut self.warp.frame.rows;
            rows[to as usize].assign(&addresses.low, active.partial());
            rows[to as usize + 1].assign(&addresses.high(), active.partial());
        });
    }

    #[inline(always)]
    pub(super) fn load_any(&mut self, to: u32, site: u32, active: &Lanes) -> Outcome {
        let scalar = self.plan.code.sites[site as usize].scalar;
        let size = scalar.size() as usize;
        let field = self
            .field(site, size, active)
            .filter(|&byte| self.warp.locals.undefined_lanes(byte, size) & active.mask == 0);
        let words = if let Some(byte) = field {
            &self.warp.locals.words[byte / 4..]
        } else {
            self.transfer::<false>(site, &self.addresses(site, active), active, size as u32)?;
            if self.worker.piece.gaps.is_some() {
                self.taint_result(site);
            }
            if matches!(scalar, Scalar::I8 | Scalar::I16) {
                let low = &mut self.worker.piece.words[0];
                *low = Row::from_fn(|lane| extend(low[lane].into(), scalar) as u32);
            }
            &self.worker.piece.words[..]
        };
        let rows = &mut self.warp.frame.rows;
        rows[to as usize].assign(&words[0], active.partial());
        if size == 8 {
            rows[to as usize + 1].assign(&words[1], active.partial());
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn store_any(&mut self, value: u32, site: u32, active: &Lanes) -> Outcome {
        let size = self.plan.code.sites[site as usize].scalar.size() as usize;
        let field = self.field(site, size, active).filter(|_| self.worker.passed.is_empty());
        let words = &self.warp.frame.rows[value as usize..][..size.div_ceil(4)];
        if let Some(byte) = field {
            self.warp.locals.store_words(byte, words, active.mask, &active.select);
            return Ok(());
        }
        let piece = &mut self.worker.piece;
        piece.words[0] = words[0];
        if let Some(high) = words.get(1) {
            piece.words[1] = *high;
        }
        piece.gaps = self.worker.passed.first().map(|taint| {
            let lanes = self.worker.passed.iter().fold(0, |all, taint| all | taint.lanes);
            Box::new(Gaps { lanes: [lanes; 16], origin: taint.origin.clone(), blamed: true })
        });
        let outcome = self.transfer::<true>(site, &self.addresses(site, active), active, size as u32);
        self.worker.passed.clear();
        outcome
    }

    /// Moves an object piece by piece, or sets it to zero if it has no source.
    pub(crate) fn move_object(
        &mut self,
        from: Option<u32>,
        to: u32,
        size: u32,
        piece: u32,
        active: &Lanes,
    ) -> Outcome {
        let (source, target) =
            (from.map(|site| (site, self.addresses(site, active))), self.addresses(to, active));
        self.worker.piece = Piece::default();
        let mut starts_undefined = None;
        for offset in (0..u64::from(size)).step_by(piece as usize) {
            if let Some((site, source)) = &source {
                self.read(*site, &source.plus(offset, active.mask), active, piece)?;
                let whole = *starts_undefined.get_or_insert(self.worker.piece.gaps.is_some());
                self.worker.piece.gaps.iter_mut().for_each(|gaps| gaps.blamed &= whole);
            }
            self.write(to, &target.plus(offset, active.mask), active, piece)?;
        }
        self.worker.budget.work += u64::from(size / piece);
        Ok(())
    }
}
