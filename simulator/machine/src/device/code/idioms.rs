//! Recognises idioms that the checks treat specially.

use rustc_hash::FxHashMap;
use warpsim_ir::{BuiltIn, Function, Op, Operand, Reg, Role};

use super::effects::Effects;
use super::layout::fixed_registers;
use super::partials::{PartialAccess, ShuffledTotal, partial_accesses, shuffled_total};
use super::reduction::{ReductionPart, reduction_parts};
use crate::analysis::{
    CountedLoop, counted_loops, registers_after, registers_behind, registers_behind_through,
};

/// How many instructions the parts of an idiom may span.
const NEARBY: usize = 32;

pub struct Idioms {
    /// For each register, whether it can affect anything.
    pub used: Vec<bool>,
    /// For each register, whether its value goes anywhere but into a comparison.
    pub used_as_data: Vec<bool>,
    /// For each register, whether it can differ between the threads of a launch.
    varying: Vec<bool>,
    /// For each instruction, its part in a tree reduction.
    pub reduction_parts: Vec<Option<ReductionPart>>,
    pub partial_accesses: Vec<Option<PartialAccess>>,
    pub shuffled_total: Option<ShuffledTotal>,
    pub counted_loops: FxHashMap<Reg, CountedLoop>,
    /// The registers that only ever hold `threadIdx`, with its axis.
    pub thread_axes: FxHashMap<Reg, u8>,
}

impl Idioms {
    pub fn new(function: &Function, rows: &[u32]) -> Self {
        let leaves_registers =
            |op: &Op, role| matches!(role, Role::Decisive | Role::Argument) || op.results().is_empty();
        let is_test = |op: &Op| matches!(op, Op::Compare { .. } | Op::Branch { .. });
        let differs = |op: &Op| match op {
            Op::BuiltIn { variable, .. } => matches!(variable, BuiltIn::ThreadIdx | BuiltIn::BlockIdx),
            _ => matches!(op, Op::Load { .. }) || crate::analysis::acts_outside(op),
        };
        let mut varying = registers_after(function, differs, |_| true);
        // A register that is set in several places can differ by the path taken, as a loop's counter does.
        let mut writes = vec![0; function.registers.len()];
        function
            .code
            .iter()
            .flat_map(|instruction| instruction.op.results())
            .for_each(|to| writes[to.index()] += 1);
        let is_reassigned = |op: &Op| op.results().iter().any(|to| writes[to.index()] > 1);
        varying
            .iter_mut()
            .zip(registers_after(function, is_reassigned, |_| true))
            .for_each(|(all, more)| *all |= more);
        let fixed = fixed_registers(function);
        let thread_axis = |op: &Op| match *op {
            Op::BuiltIn { to, variable: BuiltIn::ThreadIdx, axis } if fixed[to.index()] => Some((to, axis)),
            _ => None,
        };
        Self {
            counted_loops: counted_loops(function),
            thread_axes: function
                .code
                .iter()
                .filter_map(|instruction| thread_axis(&instruction.op))
                .collect(),
            used: registers_behind(function, leaves_registers),
            used_as_data: registers_behind_through(
                function,
                |op, role| leaves_registers(op, role) && !is_test(op),
                |op| !is_test(op),
            ),
            varying,
            reduction_parts: reduction_parts(function, rows),
            partial_accesses: partial_accesses(function),
            shuffled_total: shuffled_total(function),
        }
    }

    /// Whether the store is like `if (level[w] == UNSEEN) level[w] = next`, with one value for the whole launch.
    /// Threads that race there all do the same thing.
    pub fn marks_once(&self, effects: &Effects, pc: usize) -> bool {
        let function = effects.function;
        let Op::Store { to, value, .. } = function.code[pc].op else { return false };
        let is_uniform = !matches!(value, Operand::Reg(reg) if self.varying[reg.index()]);
        let is_its_test = |op: &Op| {
            matches!(op, Op::Load { from, to: loaded, .. }
                if from.address == to.address && !self.used_as_data[loaded.index()])
        };
        function.kernel.is_some()
            && is_uniform
            && !effects.is_shared(&to)
            && function.code[..pc].iter().rev().take(NEARBY).any(|earlier| is_its_test(&earlier.op))
    }
}
