//! Turns `tile[y][x]` into one index, so that it costs a multiply-add and not a row of pointers.

use rustc_hash::FxHashMap;
use warpsim_ir::{Address, Base, Function, Home, Index, Op, Operand, Reg, Scalar};

use crate::analysis::{self};

/// How far from a row's address its uses may be.
const NEARBY: usize = 24;

/// The register was to hold a row's address. It holds `outer * ratio + inner` instead.
#[derive(Clone, Copy)]
pub struct Flattened {
    pub row: Address,
    pub outer: Reg,
    pub ratio: u32,
    pub inner: Index,
}

/// With `checks`, an outer index that must stay inside an extent of its own keeps its step.
pub fn flatten(function: &Function, checks: bool) -> FxHashMap<Reg, Flattened> {
    let (targets, mut mentions) = (analysis::jump_targets(function), analysis::read_counts(function));
    for reg in function.code.iter().flat_map(|instruction| instruction.op.results()) {
        mentions[reg.index()] += 1;
    }
    let candidate = |pc: usize| {
        let Op::AddressOf {
            to,
            address: row @ Address { base: Base::Global(_) | Base::Slot(_), index: Some(outer), .. },
            ..
        } = function.code[pc].op
        else {
            return None;
        };
        let straight = (pc + 1..function.code.len()).take(NEARBY).take_while(|&later| !targets[later]);
        let (inner, uses) = common_index(straight.map(|later| &function.code[later].op), to)?;
        let ratio = u32::try_from(outer.scale.checked_div(inner.scale)?)
            .ok()
            .filter(|&ratio| i64::from(ratio) * inner.scale == outer.scale)?;
        let hidden = function.variables.iter().all(|variable| variable.home != Home::Register(to));
        let narrow = outer.scalar != Scalar::I64 && inner.scalar != Scalar::I64;
        (uses + 1 == mentions[to.index()] && narrow && hidden && !(checks && outer.extent.is_some()))
            .then_some((to, Flattened { row, outer: outer.reg, ratio, inner }))
    };
    (0..function.code.len()).filter_map(candidate).collect()
}

/// The index of the accesses through `pointer`, if they agree on one whose value is already known, and their number.
fn common_index<'a>(ops: impl Iterator<Item = &'a Op>, pointer: Reg) -> Option<(Index, u32)> {
    let (mut common, mut uses, mut changed) = (None, 0, Vec::new());
    for op in ops {
        for access in op
            .accesses()
            .into_iter()
            .flatten()
            .filter(|access| access.address.base == Base::Pointer(Operand::Reg(pointer)))
        {
            let index = access.address.index.filter(|index| !changed.contains(&index.reg))?;
            (*common.get_or_insert(index) == index).then_some(())?;
            uses += 1;
        }
        changed.extend_from_slice(op.results());
    }
    Some((common?, uses))
}
