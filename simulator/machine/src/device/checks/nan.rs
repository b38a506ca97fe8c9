//! A NaN that reaches global memory, traced to where it arose.
//!
//! Following each NaN through the registers would be slow. Instead a block notes the instructions that made a
//! NaN from numbers, or an infinity from finite ones. When it then stores a NaN, the code is searched backwards
//! from the store for one of those instructions. A NaN that was in the input, or that is thrown away, finds none.
//!
//! Some programs mean to have NaNs. So there is no warning if the NaN is made from constants or from bits, if the
//! kernel's input holds the constant `NAN`, or if the launch, or a later one that tests for NaNs, replaces it.
//! Nor is there one if the host fetches only other parts of the allocation, as it does from a padded array.

use std::ops::Range;

use rustc_hash::FxHashSet;
use warpsim_ir::{Address, Base, Function, Intrinsic, Narrow, Op, Reg, Role, Scalar, SlotId, Type};
use warpsim_model::lanes;

use crate::analysis::roots::{Provenance, Roots};
use crate::device::Outcome;
use crate::device::access::{Area, Data, Request};
use crate::device::warp::Executor;
use crate::memory::pointer;
use crate::ops::rows::{Row, first_lane, mask_where};
use crate::ops::{Alarms, Class};
use crate::{Finding, Machine, NanCause, Problem, Space};

/// The one NaN that a GPU makes, in `float` and in the 16-bit formats.
const NAN_32: u32 = 0x7fff_ffff;
const NAN_16: u32 = 0x7fff;
/// The host's `NAN`, as a `float` and as the high word of a `double`.
const HOST_NANS: [u32; 2] = [0x7fc0_0000, 0x7ff8_0000];
/// How much of each input is searched for those.
const SEARCHED_BYTES: usize = 1 << 14;

/// Where one block has made NaNs and infinities.
#[derive(Default)]
pub struct NonFinite {
    nans: Vec<Source>,
    infinities: Vec<Source>,
    /// The sites that have been traced since the last new source of NaNs.
    traced: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Source {
    step: u32,
    thread: u32,
}

impl NonFinite {
    #[inline]
    pub fn clear(&mut self) {
        self.nans.clear();
        self.infinities.clear();
    }

    #[inline(always)]
    pub fn has_nan(&self) -> bool {
        !self.nans.is_empty()
    }
}

impl Executor<'_, '_> {
    pub(crate) fn note_non_finite(&mut self, step: u32, alarms: Alarms, mask: u32) {
        let (function, pc) = self.instruction_at(step);
        let op = &function.code[pc].op;
        let mut is_computed = matches!(op.intrinsic(), Some(Intrinsic::Narrow { .. }));
        op.for_each_read(|reg, _| {
            is_computed |= matches!(function.registers[reg.index()], Type::F32 | Type::F64)
        });
        // Copies and selections only pass on a constant.
        let only_moves =
            matches!(op, Op::Move { .. }) || matches!(op.intrinsic(), Some(Intrinsic::Select(_)));
        if !is_computed || only_moves {
            return;
        }
        let (noted, first_thread) = (&mut self.block.non_finite, self.warp.first_thread);
        let add = |sources: &mut Vec<Source>, lanes: u32| {
            let is_new = lanes != 0 && sources.iter().all(|source| source.step != step);
            sources.extend(is_new.then(|| Source { step, thread: first_thread + first_lane(lanes) as u32 }));
            is_new
        };
        add(&mut noted.infinities, alarms.infinite & mask);
        if add(&mut noted.nans, alarms.invalid & mask) {
            noted.traced.clear();
        }
    }

    /// Call for each store, or atomic, of a block that has made a NaN.
    #[cold]
    pub(crate) fn check_stored_nan(&mut self, request: Request, stored: Data) -> Outcome {
        let is_global = matches!(request.array.area, Area::Global(_));
        if !is_global || self.block.non_finite.traced.contains(&request.site) {
            return Ok(());
        }
        let (function, pc) = self.instruction_at(request.info.step);
        let find = |lane| {
            Some(
                request.span.address(lane) + nan_end(&function.code[pc].op, stored, lane, request.span.size)?
                    - 2,
            )
        };
        let Some(held_at) = lanes(request.span.mask).find_map(find) else { return Ok(()) };
        self.block.non_finite.traced.push(request.site);
        let Some(nan) = self.source_behind(request.info.step, &self.block.non_finite.nans) else {
            return Ok(());
        };
        self.worker.global.require_sequential()?;
        if self.input_has_nan() {
            return Ok(());
        }
        let (plan, routine) = (self.plan, self.plan.code.routine_of(nan.step));
        let infinity = self.source_behind(nan.step, &self.block.non_finite.infinities);
        let op = &plan.program.functions[routine.function.index()].code
            [(nan.step - routine.first_step) as usize]
            .op;
        let problem = Problem::Nan {
            cause: NanCause::of(op),
            transferred: None,
            held_at: Some(held_at),
            stored: plan.site_location(request.site),
            // A function that fails in one lane may overflow in another.
            infinity: infinity
                .filter(|source| source.step != nan.step)
                .map(|source| plan.code.locations[source.step as usize]),
        };
        let thread = Some(plan.thread(self.block.index, nan.thread));
        self.worker.report(Finding { problem, location: plan.code.locations[nan.step as usize], thread })
    }

    fn input_has_nan(&self) -> bool {
        let (global, read) = (&self.worker.global, self.plan.allocations(self.plan.code.read));
        let is_input = |&view: &usize| read.as_ref().is_none_or(|read| read.contains(&global.views[view].id));
        (0..global.views.len()).filter(is_input).any(|view| {
            let words = global.storage(view).bytes().as_chunks().0.iter().take(SEARCHED_BYTES / 4);
            words.into_iter().any(|&word| HOST_NANS.contains(&u32::from_le_bytes(word)))
        })
    }

    /// The first of the sources on which the inputs of `step` may depend.
    fn source_behind(&self, step: u32, sources: &[Source]) -> Option<Source> {
        let routine = self.plan.code.routine_of(step);
        let function = &self.plan.program.functions[routine.function.index()];
        let behind = instructions_behind(function, (step - routine.first_step) as usize);
        let crosses_calls = routine.first_step != 0
            || function
                .code
                .iter()
                .zip(&behind)
                .any(|(step, &is_behind)| is_behind && matches!(step.op, Op::Call { .. }));
        let is_behind = |source: &Source| {
            let pc = source.step.wrapping_sub(routine.first_step) as usize;
            behind.get(pc).copied().unwrap_or(crosses_calls)
        };
        sources.iter().copied().find(is_behind)
    }
}

impl Machine<'_> {
    /// Withdraws the findings whose NaN is no longer in memory, if `is_meant` accepts its allocation.
    pub(crate) fn withdraw_replaced_nans(&self, findings: &mut [Finding], is_meant: impl Fn(u32) -> bool) {
        for finding in findings {
            let Problem::Nan { held_at, .. } = &mut finding.problem else { continue };
            held_at.take_if(|&mut address| {
                let is_replaced = |top: &[u8]| u16::from_le_bytes([top[0], top[1]]) & 0x7ff8 != 0x7ff8;
                is_meant(pointer::id(address)) && self.inspect(address, 2).is_some_and(is_replaced)
            });
        }
    }

    /// These bytes are being copied to or from the device.
    pub(crate) fn note_transfer(&mut self, id: u32, range: Range<usize>) {
        let (storage, is_download) =
            (&self.memory[id].storage, self.memory[id].region.space == Space::Device);
        for finding in &mut self.findings.list {
            let Problem::Nan {
                held_at: Some(address), transferred: transferred @ (None | Some(false)), ..
            } = &mut finding.problem
            else {
                continue;
            };
            let is_here = pointer::id(*address) == id;
            let is_nan = |word: &[u8; 4]| u32::from_le_bytes(*word) & HOST_NANS[1] == HOST_NANS[1];
            let has_nan = (is_here && range.contains(&(pointer::offset(*address) as usize)))
                || (is_download && storage.bytes()[range.clone()].as_chunks().0.iter().any(is_nan));
            if has_nan || is_here {
                *transferred = Some(has_nan);
            }
        }
    }
}

/// The lanes in which either half of the word is a NaN.
#[inline(always)]
pub fn narrow_nans(format: Narrow, row: &Row) -> u32 {
    let infinity = if format == Narrow::Half { 0x7c00 } else { 0x7f80 };
    mask_where(|lane| (row[lane] & 0x7fff).max(row[lane] >> 16 & 0x7fff) > infinity)
}

/// Where a NaN ends in the bytes that the lane stores. Only the bits that arithmetic gives are taken for one,
/// which leaves out the constant `NAN` of `float`, and most integers in a struct.
fn nan_end(op: &Op, stored: Data, lane: usize, size: u32) -> Option<u64> {
    let bits = u128::from_le_bytes(stored.bytes(lane, size));
    let find = |width: u32, nan: u64| {
        let is_nan = |&start: &u32| (bits >> (8 * start)) as u64 & u64::MAX >> (65 - 8 * width) == nan;
        (0..size)
            .step_by(width as usize)
            .filter(|start| start + width <= size)
            .find(is_nan)
            .map(|start| u64::from(start + width))
    };
    let scalar = match (op, op.intrinsic()) {
        (Op::Store { scalar, .. }, _) => Some(*scalar),
        (_, Some(Intrinsic::Atomic(atomic))) => Some(atomic.number.scalar()),
        _ => None,
    };
    match scalar {
        Some(Scalar::F32) => find(4, NAN_32.into()),
        Some(Scalar::F64) => (Class::of(Type::F64, bits as u64) == Class::Nan).then_some(8),
        Some(Scalar::U16) => find(2, NAN_16.into()),
        Some(_) => None,
        None => find(4, NAN_32.into()).or_else(|| find(8, 0x7ff8 << 48)).or_else(|| find(2, NAN_16.into())),
    }
}

/// Registers, local variables and arrays in which a value can wait.
#[derive(Default)]
struct Holders {
    registers: FxHashSet<Reg>,
    slots: FxHashSet<SlotId>,
    arrays: Roots,
}

/// For each instruction, whether what it makes can flow into the inputs of instruction `last`.
fn instructions_behind(function: &Function, last: usize) -> Vec<bool> {
    let (provenance, mut wanted) = (Provenance::new(function), Holders::default());
    // A pointer to a local variable has no root.
    let roots = |address: &Address| {
        Some(provenance.of_address(address)).filter(|&roots| roots != 0).unwrap_or(1 << 63)
    };
    let want_inputs = |op: &Op, wanted: &mut Holders| {
        op.for_each_read(|reg, role| wanted.registers.extend((role != Role::Decisive).then_some(reg)));
        match op.accesses()[0].map(|read| read.address) {
            Some(Address { base: Base::Slot(slot), .. }) => wanted.slots.extend([slot]),
            Some(address) => wanted.arrays |= roots(&address),
            None => {}
        }
    };
    want_inputs(&function.code[last].op, &mut wanted);
    let (mut behind, mut changed) = (vec![false; function.code.len()], true);
    while std::mem::take(&mut changed) {
        for (instruction, is_behind) in
            function.code.iter().zip(&mut behind).rev().filter(|(_, known)| !**known)
        {
            let op = &instruction.op;
            let is_wanted = match op.accesses()[1].map(|written| written.address) {
                Some(Address { base: Base::Slot(slot), .. }) => wanted.slots.contains(&slot),
                Some(address) => wanted.arrays & roots(&address) != 0,
                None => op.results().iter().any(|to| wanted.registers.contains(to)),
            };
            if is_wanted {
                want_inputs(op, &mut wanted);
                (*is_behind, changed) = (true, true);
            }
        }
    }
    behind
}
