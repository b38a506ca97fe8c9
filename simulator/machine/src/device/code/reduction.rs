//! Recognises the loop of a tree reduction: `if (t < stride) a[t] = f(a[t], a[t + stride])`, with `stride` halved.

use warpsim_ir::{Access, Binary, BuiltIn, Compare, Function, Op, Operand, Reg};

use crate::analysis::{acts_outside, read_counts, registers_after};

/// How many instructions may lie between the test and the store.
const NEARBY: usize = 48;

/// What an access does in such a loop.
#[derive(Clone, Copy)]
pub enum ReductionPart {
    /// The load of `a[t + stride]`.
    Partner(ReductionLoop),
    /// The load of `a[t]`, and the stores other than that to `a[t]`.
    Other,
    Store,
}

#[derive(Clone, Copy)]
pub struct ReductionLoop {
    /// The rows of `t` and of `stride`.
    pub position: u32,
    pub stride: u32,
    pub element_size: u32,
    /// It is a sum, so that only zero can be left out harmlessly.
    pub adds: bool,
    /// Each thread also keeps its result in a register, so its last store need not be read.
    pub keeps_result: bool,
    /// `t` is `threadIdx.x`, so each thread of the block is likely to have given a value.
    pub is_per_thread: bool,
    /// The first stride depends on no parameter and on nothing in memory.
    pub has_fixed_start: bool,
}

/// Whether the instruction reads `threadIdx.x`.
pub fn is_thread(op: &Op) -> bool {
    matches!(op, Op::BuiltIn { variable: BuiltIn::ThreadIdx, axis: 0, .. })
}

fn is_copy(op: &Op) -> bool {
    matches!(op, Op::Move { .. } | Op::Convert { .. })
}

fn halves(op: &Op) -> bool {
    matches!(
        op,
        Op::Binary { op: Binary::Divide, right: Operand::Const(_, 2), .. }
            | Op::Binary { op: Binary::ShiftRight, right: Operand::Const(_, 1), .. }
    )
}

/// The position and the stride, if the instruction is like `t < stride`.
fn guard(op: &Op) -> Option<(Reg, Reg)> {
    match *op {
        Op::Compare { op: Compare::Less, left: Operand::Reg(t), right: Operand::Reg(stride), .. }
        | Op::Compare { op: Compare::Greater, left: Operand::Reg(stride), right: Operand::Reg(t), .. } => {
            Some((t, stride))
        }
        _ => None,
    }
}

/// If the kernel is one step of such a loop and nothing else, the parameter that gives the stride or twice the stride.
pub fn stride_parameter(function: &Function) -> Option<usize> {
    let ops = || function.code.iter().map(|instruction| &instruction.op);
    let accesses = ops().filter(|op| op.accesses() != [None, None]).count();
    let pc =
        ops().position(|op| guard(op).is_some()).filter(|_| accesses == 3 && !ops().any(acts_outside))?;
    let (_, stride) = guard(&function.code[pc].op)?;
    (0..function.parameters as usize).find(|&parameter| {
        let is_source = |op: &Op| op.reads(Reg(parameter as u32)) && (is_copy(op) || halves(op));
        let mut strides = registers_after(function, is_source, is_copy);
        strides[parameter] = true;
        strides[stride.index()] && body(function, pc + 2, &strides).is_some()
    })
}

/// One for each instruction. `rows` has each register's first row.
pub fn reduction_parts(function: &Function, rows: &[u32]) -> Vec<Option<ReductionPart>> {
    let (code, mut parts) = (&function.code, vec![None; function.code.len()]);
    if !code.iter().any(|instruction| halves(&instruction.op)) {
        return parts;
    }
    let is_input = |op: &Op| {
        matches!(op, Op::Load { .. }) || (0..function.parameters).any(|parameter| op.reads(Reg(parameter)))
    };
    let (halved, per_thread) =
        (registers_after(function, halves, is_copy), registers_after(function, is_thread, is_copy));
    let (from_input, reads) = (registers_after(function, is_input, |_| true), read_counts(function));
    for (pc, pair) in code.windows(2).enumerate() {
        let Some((position, stride)) = guard(&pair[0].op) else { continue };
        let is_guard = halved[stride.index()] && matches!(pair[1].op, Op::Branch { .. });
        let Some(Body { partner, store, element_size }) =
            is_guard.then(|| body(function, pc + 2, &halved)).flatten()
        else {
            continue;
        };
        let (ops, target) = (|| (pc + 2..store).map(|at| (at, &code[at].op)), code[store].op.accesses()[1]);
        let is_own = |read: &Access| target.is_some_and(|target| is_same_element(read, target));
        for (at, op) in ops() {
            let [read, written] = op.accesses();
            parts[at] = (read.is_some_and(is_own) || written.is_some()).then_some(ReductionPart::Other);
        }
        parts[store] = Some(ReductionPart::Store);
        parts[partner] = Some(ReductionPart::Partner(ReductionLoop {
            position: rows[position.index()],
            stride: rows[stride.index()],
            element_size,
            adds: ops().any(|(_, op)| matches!(op, Op::Binary { op: Binary::Add, to, .. } if code[store].op.reads(*to) && !is_index(target, *to))),
            keeps_result: !matches!(code[store].op, Op::Store { value: Operand::Reg(value), .. } if reads[value.index()] == 1),
            is_per_thread: per_thread[position.index()],
            has_fixed_start: !from_input[stride.index()] && stride.0 >= function.parameters,
        }));
    }
    parts
}

struct Body {
    partner: usize,
    store: usize,
    element_size: u32,
}

/// From `start`, the code must load at an index plus a stride whatever the data, and then store into that array.
fn body(function: &Function, start: usize, halved: &[bool]) -> Option<Body> {
    let (mut shifted, mut partner, mut has_loaded) = (Vec::new(), None, false);
    for (pc, instruction) in function.code.iter().enumerate().skip(start).take(NEARBY) {
        let (op, mut is_shifted) = (&instruction.op, false);
        let shifted_index =
            |access: &Access| access.address.index.filter(|index| shifted.contains(&index.reg));
        match (op.accesses(), partner) {
            ([Some(read), _], None) => {
                partner = shifted_index(read).map(|index| (pc, read.subject, index.scale));
                has_loaded = true;
            }
            ([_, Some(written)], Some((partner, array, scale)))
                if written.subject == array && shifted_index(written).is_none() =>
            {
                let element_size = u32::try_from(scale).ok().filter(|&size| size >= 4)?;
                return Some(Body { partner, store: pc, element_size });
            }
            (_, None) if has_loaded && matches!(op, Op::Branch { .. }) => return None,
            _ if op.intrinsic().is_some_and(|intrinsic| intrinsic.effects().convergent) => return None,
            _ if matches!(op, Op::Binary { op: Binary::Add, .. } | Op::Convert { .. }) => {
                let adds = matches!(op, Op::Binary { .. });
                op.for_each_read(|reg, _| {
                    is_shifted |= (adds && halved[reg.index()]) || shifted.contains(&reg)
                });
            }
            _ => {}
        }
        shifted.extend(op.result().filter(|_| is_shifted));
    }
    None
}

fn is_index(access: Option<&Access>, reg: Reg) -> bool {
    access.and_then(|access| access.address.index).is_some_and(|index| index.reg == reg)
}

fn is_same_element(a: &Access, b: &Access) -> bool {
    a.subject == b.subject && a.address.index == b.address.index
}
