//! Decodes accesses to memory.

use warpsim_ir::{self as ir, Access, Address, Op, Operand, Scalar, SubjectId};

use super::Decoder;
use crate::Action;
use crate::device::code::flatten::Flattened;
use crate::device::code::{Base, Bound, Index, Place, Purpose, Site, Strength};

impl Decoder<'_> {
    fn place(&mut self, address: &Address) -> Place {
        if let ir::Base::Pointer(Operand::Reg(reg)) = address.base
            && let Some(&Flattened { row, inner, .. }) = self.flattened.get(&reg)
        {
            let index = Some(ir::Index { reg, scalar: Scalar::I32, scale: inner.scale, extent: None });
            return self.place(&Address {
                base: row.base,
                index,
                offset: row.offset.wrapping_add(address.offset),
            });
        }
        let base = match address.base {
            ir::Base::Pointer(Operand::Const(_, bits)) => Base::Fixed(bits),
            ir::Base::Pointer(Operand::Reg(reg)) => {
                let unchanged = reg.0 < self.effects.function.parameters
                    && !self.routine.reassigned.contains(&reg.index());
                let row = self.routine.rows[reg.index()];
                if self.is_kernel() && unchanged { Base::Uniform(row) } else { Base::Rows(row) }
            }
            ir::Base::Slot(slot) => Base::Slot(slot.0),
            ir::Base::Global(global) => Base::Fixed(self.globals[global.index()]),
        };
        let index = address.index.map(|index| Index {
            row: self.routine.rows[index.reg.index()],
            scalar: index.scalar,
            scale: index.scale,
        });
        Place { base, index, offset: address.offset }
    }

    pub(super) fn access(&mut self, access: &Access, action: Action, pc: usize) -> u32 {
        let place = self.place(&access.address);
        let shared_load = !matches!(place.base, Base::Slot(_))
            && matches!(self.effects.function.code[pc].op, Op::Load { .. });
        let strength =
            if shared_load && ((access.volatile && self.effects.polls(pc)) || self.effects.guesses(pc)) {
                Strength::Synchronizing
            } else if access.volatile {
                Strength::Volatile
            } else {
                Strength::Plain
            };
        if access.volatile {
            self.code.traits.waits |= action == Action::Read;
            self.code.traits.contended |= self.effects.provenance.of_address(&access.address);
        }
        let site = self.add_site(place, access.subject, action, strength);
        if let Op::Load { scalar, .. } | Op::Store { scalar, .. } = self.effects.function.code[pc].op {
            self.code.sites[site as usize].scalar = scalar;
        }
        let moves_data = !matches!(self.effects.function.code[pc].op, Op::AddressOf { .. });
        let branch = self.predicated[pc].filter(|_| moves_data && self.effects.is_shared(access));
        self.code.sites[site as usize].issued_at = branch.map(|branch| self.target(branch as u32));
        self.prepare_checks(site, access, pc);
        site
    }

    fn prepare_checks(&mut self, site: u32, access: &Access, pc: usize) {
        let (Some(idioms), site) = (&self.idioms, &mut self.code.sites[site as usize]) else { return };
        let row = |reg: ir::Reg| self.routine.rows[reg.index()];
        site.bound = access.address.index.and_then(|index| {
            let extent = index.extent.filter(|&extent| extent < 1 << 31)?;
            let counted = idioms.counted_loops.get(&index.reg);
            let stays_inside =
                counted.is_some_and(|counted| counted.body.contains(&pc) && counted.limit <= extent);
            let thread_axis = idioms.thread_axes.get(&index.reg).copied();
            (!stays_inside).then_some(Bound { row: row(index.reg), extent, thread_axis })
        });
        // A copy's other side is some variable of the thread.
        site.in_reduction = idioms.reduction_parts[pc].filter(|_| !matches!(site.place.base, Base::Slot(_)));
        site.partial = idioms.partial_accesses[pc]
            .filter(|_| site.in_reduction.is_none() && self.effects.is_shared(access));
        if let Some(total) = &idioms.shuffled_total {
            site.feeds_shuffles = total.inputs[pc];
            self.code.traits.picks_first_thread = total.picks_first_thread;
        }
        self.code.traits.reduces |=
            site.in_reduction.is_some() || site.partial.is_some() || site.feeds_shuffles;
        site.purpose = match self.effects.function.code[pc].op {
            _ if access.volatile => Purpose::Any,
            Op::Load { to, .. } if !idioms.used[to.index()] => Purpose::Unused,
            Op::Load { to, .. } if !idioms.used_as_data[to.index()] => Purpose::Test,
            _ if idioms.marks_once(&self.effects, pc) => Purpose::MarkOnce,
            _ => Purpose::Any,
        };
    }

    pub(super) fn add_site(
        &mut self,
        place: Place,
        subject: SubjectId,
        action: Action,
        strength: Strength,
    ) -> u32 {
        self.code.sites.push(Site {
            step: self.code.steps.len() as u32,
            place,
            subject,
            action,
            scalar: Scalar::U8,
            strength,
            route: crate::device::code::Route::Plain,
            issued_at: None,
            bound: None,
            purpose: Purpose::Any,
            in_reduction: None,
            partial: None,
            feeds_shuffles: false,
        });
        self.code.sites.len() as u32 - 1
    }
}
