//! Recognises the accesses that pass a block's partial results through shared memory or shuffles, outside the halving loop.

use warpsim_ir::{Binary, Collective, Function, Intrinsic, Math, Op, Operand, Reg, Shuffle};

use super::reduction::is_thread;
use crate::analysis::{acts_outside, registers_after, registers_behind_through};

/// How many instructions may lie between a step's loads and its store.
const NEARBY: usize = 12;
const LEAST_UNROLLED_STEPS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PartialAccess {
    /// Stores what a warp has reduced with shuffles.
    StoresWarpResult,
    /// A load whose value goes on into a total.
    Gathers,
    /// The store of `a[t] = f(a[t], a[t + stride])`, in a function that doubles a stride or has several such steps.
    StoresPair,
    LoadsPair,
    /// Another store to the array of steps that are written out one by one.
    StoresInput,
}

fn is_reducing_shuffle(op: &Op) -> bool {
    matches!(
        op.intrinsic(),
        Some(Intrinsic::Collective(Collective::Shuffle(Shuffle::Down | Shuffle::Xor, _)))
    )
}

fn combines(op: &Op) -> bool {
    matches!(op, Op::Binary { op: Binary::Add, .. })
        || matches!(op.intrinsic(), Some(Intrinsic::Math(Math::Fmax | Math::Fmin, _)))
}

/// One for each instruction.
pub fn partial_accesses(function: &Function) -> Vec<Option<PartialAccess>> {
    let (code, mut found) = (&function.code, vec![None; function.code.len()]);
    let ops = || code.iter().map(|instruction| &instruction.op);
    let is_copy = |op: &Op| matches!(op, Op::Move { .. });
    if ops().any(is_reducing_shuffle) {
        let reduced = registers_after(function, is_reducing_shuffle, |op| is_copy(op) || combines(op));
        for (pc, op) in ops().enumerate() {
            found[pc] = match *op {
                Op::Store { value: Operand::Reg(value), .. } if reduced[value.index()] => {
                    Some(PartialAccess::StoresWarpResult)
                }
                Op::Load { to, .. } if is_gathered(function, pc, to) => Some(PartialAccess::Gathers),
                _ => None,
            };
        }
    }
    let pairs: Vec<_> =
        (0..code.len()).filter_map(|store| Some((store, pair_behind(function, store)?))).collect();
    let array_of = |pc: usize| code[pc].op.accesses()[1].map(|written| written.subject);
    let is_unrolled = pairs.len() >= LEAST_UNROLLED_STEPS;
    for pc in (0..code.len()).filter(|&pc| is_unrolled && array_of(pc) == array_of(pairs[0].0)) {
        found[pc] = found[pc].or(Some(PartialAccess::StoresInput));
    }
    for (store, loads) in if is_unrolled || ops().any(doubles) { pairs } else { Vec::new() } {
        found[store] = Some(PartialAccess::StoresPair);
        loads.into_iter().for_each(|load| found[load] = Some(PartialAccess::LoadsPair));
    }
    found
}

/// A kernel that stores a total made with shuffles, whatever its data.
pub struct ShuffledTotal {
    /// For each instruction, whether it loads a value that goes into the shuffles.
    pub inputs: Vec<bool>,
    /// It tests `threadIdx.x == 0`, which picks one thread of the block and not one of each warp.
    pub picks_first_thread: bool,
}

pub fn shuffled_total(function: &Function) -> Option<ShuffledTotal> {
    let ops = || function.code.iter().map(|instruction| &instruction.op);
    let first_shuffle = ops().position(is_reducing_shuffle).filter(|_| function.kernel.is_some())?;
    let (is_copy, is_load) =
        (|op: &Op| matches!(op, Op::Move { .. }), |op: &Op| matches!(op, Op::Load { .. }));
    let is_atomic = |op: &Op| matches!(op.intrinsic(), Some(Intrinsic::Atomic(_)));
    let (loaded, thread) =
        (registers_after(function, is_load, |_| true), registers_after(function, is_thread, is_copy));
    let (mut picks_first_thread, mut accumulates) = (false, false);
    let shuffled = registers_after(function, is_reducing_shuffle, is_copy);
    for (pc, op) in ops().enumerate() {
        match *op {
            Op::Branch { condition: Operand::Reg(reg), .. } if pc > first_shuffle => {
                (!loaded[reg.index()] || function.only_selects(pc)).then_some(())?;
                picks_first_thread |= thread[reg.index()];
            }
            _ if is_reducing_shuffle(op) || is_atomic(op) => {}
            // Anything else that takes a lane's value may be where that value is used.
            _ if acts_outside(op) => {
                let mut takes_data = false;
                op.for_each_read(|reg, _| takes_data |= loaded[reg.index()]);
                (!takes_data).then_some(())?;
            }
            _ if combines(op) || is_copy(op) => {
                op.for_each_read(|reg, _| accumulates |= shuffled[reg.index()])
            }
            _ => {}
        }
    }
    let behind = registers_behind_through(function, |op, _| is_reducing_shuffle(op), |op| !is_load(op));
    let is_input = |op: &Op| is_load(op) && op.result().is_some_and(|to| behind[to.index()]);
    accumulates.then(|| ShuffledTotal { inputs: ops().map(is_input).collect(), picks_first_thread })
}

fn doubles(op: &Op) -> bool {
    let Op::Binary { op, to, left, right: Operand::Const(_, by), .. } = *op else { return false };
    left == Operand::Reg(to) && matches!((op, by), (Binary::Multiply, 2) | (Binary::ShiftLeft, 1))
}

/// Whether the loaded value is soon shuffled down, or added to a running total.
fn is_gathered(function: &Function, load: usize, loaded: Reg) -> bool {
    let mut holders = vec![loaded];
    for op in function.code[load + 1..].iter().take(2 * NEARBY).map(|instruction| &instruction.op) {
        if holders.iter().any(|&holder| op.reads(holder)) {
            if is_reducing_shuffle(op) || (combines(op) && op.result().is_some_and(|to| op.reads(to))) {
                return true;
            }
            holders.extend(op.result().filter(|_| matches!(op, Op::Move { .. })));
        }
    }
    false
}

/// The two loads from one array whose combination the instruction stores back over one of them.
fn pair_behind(function: &Function, store: usize) -> Option<[usize; 2]> {
    let Op::Store { to, value: Operand::Reg(value), .. } = function.code[store].op else { return None };
    let op = |pc: usize| &function.code[pc].op;
    let nearby = || (store.saturating_sub(NEARBY)..store).rev();
    let combination = nearby().map(op).find(|op| op.result() == Some(value)).filter(|op| combines(op))?;
    let is_operand = |&pc: &usize| matches!(*op(pc), Op::Load { from, to: loaded, .. } if from.subject == to.subject && combination.reads(loaded));
    let loads: [usize; 2] = nearby().filter(is_operand).collect::<Vec<_>>().try_into().ok()?;
    let is_own = |pc: usize| op(pc).accesses()[0].is_some_and(|read| read.address == to.address);
    loads.into_iter().any(is_own).then_some(loads)
}
