//! What can be told from a function's code before it runs.

mod counted;
mod cycle;
mod dependence;
mod endless;
mod liveness;
pub mod roots;
mod wrapping;

use warpsim_ir::{Function, Op};

pub use self::counted::{CountedLoop, counted_loops};
pub use self::cycle::endless_cycle;
pub use self::dependence::{registers_after, registers_behind, registers_behind_through};
pub use self::wrapping::{WrapCheck, wrap_checks};
pub use self::{endless::is_endless, liveness::Liveness};

/// Whether the instruction is a call, or an intrinsic that does more than compute.
pub fn acts_outside(op: &Op) -> bool {
    matches!(op, Op::Call { .. }) || op.intrinsic().is_some_and(|intrinsic| !intrinsic.is_pure())
}

/// For each instruction, whether a jump or a branch can land on it.
pub fn jump_targets(function: &Function) -> Vec<bool> {
    let mut targets = vec![false; function.code.len()];
    for (pc, instruction) in function.code.iter().enumerate() {
        if matches!(instruction.op, Op::Jump { .. } | Op::Branch { .. }) {
            function.successors(pc).for_each(|next| targets[next] = true);
        }
    }
    targets
}

/// How many times each register is read.
pub fn read_counts(function: &Function) -> Vec<u32> {
    let mut counts = vec![0; function.registers.len()];
    for instruction in &function.code {
        instruction.op.for_each_read(|reg, _| counts[reg.index()] += 1);
    }
    counts
}
