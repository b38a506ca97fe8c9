//! The steps that address, load, store and copy values, whatever their size and space.

use warpsim_ir::{Scalar, Type};

use super::piece::Data;
use super::{Addresses, Gaps, Piece, Transfer};
use crate::device::Outcome;
use crate::device::warp::{Executor, Lanes};
use crate::memory::pointer;
use crate::ops::arithmetic::extend;
use crate::ops::rows::Row;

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

    #[inline(always)]
    pub(crate) fn take_address(&mut self, to: u32, site: u32, active: &Lanes) -> Outcome {
        outlined!({
            self.check_bound(site, active)?;
            let addresses = self.addresses(site, active);
            let rows = &mut self.warp.frame.rows;
            rows[to as usize].assign(&addresses.low, active.partial());
            rows[to as usize + 1].assign(&addresses.high(), active.partial());
            Ok(())
        })
    }

    #[inline(always)]
    pub(super) fn load_any(&mut self, to: u32, site: u32, active: &Lanes) -> Outcome {
        self.check_bound(site, active)?;
        let scalar = self.plan.code.sites[site as usize].scalar;
        let size = scalar.size() as usize;
        let (at, mut piece) = (self.addresses(site, active), Piece::default());
        self.read_inline(Transfer::new(site, &at, active, size as u32), &mut piece)?;
        if let Some(gaps) = piece.gaps.take() {
            self.taint_result(site, *gaps);
        }
        if scalar.register_type() == Type::I64 {
            self.check_escapes(site, &at, &piece.words, active.mask);
        }
        if matches!(scalar, Scalar::I8 | Scalar::I16) {
            piece.words[0] = Row::from_fn(|lane| extend(piece.words[0][lane].into(), scalar) as u32);
        }
        let rows = &mut self.warp.frame.rows;
        rows[to as usize].assign(&piece.words[0], active.partial());
        if size == 8 {
            rows[to as usize + 1].assign(&piece.words[1], active.partial());
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn store_any(&mut self, value: u32, site: u32, active: &Lanes) -> Outcome {
        let size = self.plan.code.sites[site as usize].scalar.size() as usize;
        let words = &self.warp.frame.rows[value as usize..][..size.div_ceil(4)];
        let words = [words[0].copied(), words[words.len() - 1].copied()];
        let gaps = self.warp.passed.first().map(|taint| {
            let lanes = self.warp.passed.iter().fold(0, |all, taint| all | taint.lanes);
            Gaps { lanes: [lanes; 16], origin: taint.origin.clone(), blamed: true }
        });
        let at = self.addresses(site, active);
        if self.plan.checks && self.plan.code.sites[site as usize].scalar.register_type() == Type::I64 {
            self.note_escapes(site, &at, &words, active.mask);
        }
        let data = Data { words: &words, gaps: gaps.as_ref() };
        let outcome = self.write_inline(Transfer::new(site, &at, active, size as u32), data);
        self.warp.passed.clear();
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
        from.into_iter().chain([to]).try_for_each(|site| self.check_bound(site, active))?;
        let (source, target) =
            (from.map(|site| (site, self.addresses(site, active))), self.addresses(to, active));
        let mut moved = Piece::default();
        let mut starts_undefined = None;
        let may_hold_pointers = self.plan.checks && self.plan.code.traits.shares_pointers;
        for offset in (0..u64::from(size)).step_by(piece as usize) {
            if let Some((site, source)) = &source {
                self.read(
                    Transfer::new(*site, &source.plus(offset, active.mask), active, piece),
                    &mut moved,
                )?;
                let whole = *starts_undefined.get_or_insert(moved.gaps.is_some());
                moved.gaps.iter_mut().for_each(|gaps| gaps.blamed &= whole);
            }
            for word in (0..piece as usize / 8 * 2).step_by(2).filter(|_| may_hold_pointers) {
                let at = target.plus(offset + 4 * word as u64, active.mask);
                self.note_escapes(to, &at, &[moved.words[word], moved.words[word + 1]], active.mask);
                if let Some((_, source)) = &source {
                    self.pass_on_escapes(
                        &source.plus(offset + 4 * word as u64, active.mask),
                        &at,
                        active.mask,
                    );
                }
            }
            self.write(Transfer::new(to, &target.plus(offset, active.mask), active, piece), &moved)?;
        }
        self.worker.budget.work += u64::from(size / piece);
        Ok(())
    }
}
