//! One request's way between the worker's piece and memory, with its checks.

use warpsim_model::lanes;

use super::{Addresses, Area, Span};
use crate::Action;
use crate::device::Outcome;
use crate::device::code::Strength;
use crate::device::warp::{Executor, Lanes};
use crate::memory::Storage;
use crate::ops::rows::Row;

impl Executor<'_, '_> {
    /// Fills the worker's piece.
    pub(crate) fn read(&mut self, site: u32, at: &Addresses, active: &Lanes, size: u32) -> Outcome {
        outlined!(self.transfer::<false>(site, at, active, size))
    }

    /// Stores the worker's piece.
    pub(crate) fn write(&mut self, site: u32, at: &Addresses, active: &Lanes, size: u32) -> Outcome {
        outlined!(self.transfer::<true>(site, at, active, size))
    }

    #[inline(always)]
    pub(super) fn transfer<const WRITE: bool>(
        &mut self,
        site: u32,
        at: &Addresses,
        active: &Lanes,
        size: u32,
    ) -> Outcome {
        if !WRITE {
            self.worker.piece.gaps = None;
        }
        if let Some(high) = at.common
            && let Some((area, length)) = self.area(site, high)
            && let Some(span) = self.span(site, at.request(high, active.mask, size), active, length)
        {
            self.count(site, area, &span);
            return if WRITE {
                self.write_span(site, area, &span)
            } else {
                self.read_span(site, area, &span)
            };
        }
        self.transfer_in_parts(site, at, active.mask, size, WRITE)
    }

    /// For lanes that point into different allocations, or outside any. A refused load gives zero.
    #[inline(never)]
    fn transfer_in_parts(
        &mut self,
        site: u32,
        at: &Addresses,
        mut left: u32,
        size: u32,
        write: bool,
    ) -> Outcome {
        let mut loaded = [Row::splat(0); 4];
        let mut parts = Vec::new();
        while let Some((area, span)) = self.next_span(site, at, &mut left, size)? {
            parts.push((area, span.mask));
            if write {
                self.write_span(site, area, &span)?;
            } else {
                self.read_span(site, area, &span)?;
                let select = Row::select(span.mask);
                loaded
                    .iter_mut()
                    .zip(&self.worker.piece.words)
                    .for_each(|(all, part)| all.assign(part, Some(&select)));
            }
        }
        if !write {
            self.worker.piece.words = loaded;
        }
        if self.plan.checks {
            self.count_parts(site, at, &parts, size);
        }
        Ok(())
    }

    #[inline(always)]
    fn read_span(&mut self, site: u32, area: Area, span: &Span) -> Outcome {
        if let Area::Local(slot) = area {
            return self.read_local(site, slot, span);
        }
        let data = self.data(site, area, span, Action::Read);
        // SAFETY: the span was found to fit the area.
        unsafe { self.worker.piece.gather(data, span) };
        self.check_read(site, area, span)
    }

    /// The bytes of a shared or global area, whose footprint now includes the span.
    #[inline(always)]
    pub(super) fn data(&mut self, site: u32, area: Area, span: &Span, action: Action) -> *mut u8 {
        match area {
            Area::Shared(array) => self.block.shared[array].storage.pointer(),
            Area::Global(view) => {
                let view = &mut self.worker.views[view];
                view.follow(site, action, span);
                view.data
            }
            Area::Local(_) => unreachable!("local memory is kept in rows"),
        }
    }

    #[inline(always)]
    pub(super) fn check_read(&mut self, site: u32, area: Area, span: &Span) -> Outcome {
        let strength = self.plan.code.sites[site as usize].strength;
        if strength == Strength::Synchronizing {
            self.warp.poll(site, span);
        }
        if !self.plan.checks {
            return Ok(());
        }
        if strength != Strength::Plain && self.plan.code.traits.fences {
            self.acquire(span, span.mask);
        }
        self.check_races(site, area, span)?;
        if self.storage(area).is_some_and(|storage| !is_defined(storage, span)) {
            self.find_gaps(site, area, span)
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn read_local(&mut self, site: u32, slot: usize, span: &Span) -> Outcome {
        let gaps = self.warp.locals.read(slot, span, &mut self.worker.piece);
        self.add_gaps(site, Area::Local(slot), span, gaps);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn write_span(&mut self, site: u32, area: Area, span: &Span) -> Outcome {
        self.worker.changes += 1;
        match area {
            Area::Local(slot) => {
                self.warp.locals.write(slot, span, &self.worker.piece);
                return Ok(());
            }
            Area::Global(view) if !self.worker.views[view].writable => self.worker.needs_solitude()?,
            _ => {}
        }
        let data = self.data(site, area, span, Action::Write);
        if self.plan.checks {
            self.check_write(site, area, span)?;
        }
        // SAFETY: the span was found to fit the area, and no slice of it is held across a step.
        unsafe { self.worker.piece.scatter(data, span) };
        Ok(())
    }

    #[inline(always)]
    fn check_write(&mut self, site: u32, area: Area, span: &Span) -> Outcome {
        self.check_races(site, area, span)?;
        let info = &self.plan.code.sites[site as usize];
        self.note_work(info.step, span.mask);
        if info.strength != Strength::Plain {
            self.release(span, span.mask);
        }
        self.define(area, span);
        if self.worker.piece.gaps.is_some() { self.write_gaps(site, area, span) } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn define(&mut self, area: Area, span: &Span) {
        match self.storage_mut(area).filter(|storage| !storage.all_defined()) {
            Some(storage) if span.is_dense() => storage.define(span.whole()),
            Some(storage) => lanes(span.mask)
                .for_each(|lane| storage.define_few(span.offset(lane) as usize, span.size as usize)),
            None => {}
        }
    }

    /// None for global memory while a team shares it.
    #[inline(always)]
    pub(super) fn storage_mut(&mut self, area: Area) -> Option<&mut Storage> {
        match area {
            Area::Global(view) => {
                let id = self.worker.views[view].id;
                self.worker.own_memory().map(|memory| &mut memory[id].storage)
            }
            Area::Shared(array) => Some(&mut self.block.shared[array].storage),
            Area::Local(_) => None,
        }
    }
}

#[inline(always)]
pub(super) fn is_defined(storage: &Storage, span: &Span) -> bool {
    let mut defined = true;
    if !storage.all_defined() {
        span.for_each_range(
            #[inline(always)]
            |range| defined &= storage.first_undefined(range).is_none(),
        );
    }
    defined
}
