//! A NaN that the host makes from numbers and stores in managed memory, or in an array that it uploads.
//!
//! The NaN is followed through the function's registers as an undefined value is. Comparing or printing it raises
//! nothing, since a check of relative errors often divides zero by zero. Nor does a program that tests for NaNs.

use warpsim_ir::{Instruction, Op, Operand, Type};

use crate::ops::Class;
use crate::undefined::{Cause, Origin, Taint};
use crate::{Finding, Machine, NanCause, Problem, Space};

impl Machine<'_> {
    /// Finishes an operation whose result is a NaN.
    #[cold]
    pub(super) fn make_nan(&mut self, index: usize) {
        let (program, function, frame) =
            (self.program, self.function_of(index), &mut self.host.frames[index]);
        let (step, Instruction { op, location }) =
            (frame.code.single_steps()[frame.pc as usize], &function.code[frame.pc as usize]);
        let [_, a, b, c, _] = step.fields.map(|register| frame.registers[register as usize]);
        let (mut is_computed, mut has_nan) = (false, false);
        op.for_each_read(|reg, _| {
            let ty = function.registers[reg.index()];
            is_computed |= matches!(ty, Type::F32 | Type::F64);
            has_nan |= Class::of(ty, frame.registers[reg.index()]) == Class::Nan;
        });
        frame.registers[step.fields[0] as usize] = (step.general)(a, b, c);
        frame.pc += 1;
        // `zero / zero` is a way to get a NaN.
        is_computed &= !matches!(op, Op::Binary { left, right, .. } if left == right);
        let is_new = self.settings.checks && is_computed && !has_nan && program.is_readers(*location);
        let Some(to) = op.result().filter(|&to| is_new && frame.taints.of(to).next().is_none()) else {
            return;
        };
        let is_test = |step: &Instruction| {
            matches!(step.op, Op::Compare { left: left @ Operand::Reg(_), right, .. } if left == right)
                && program.is_readers(step.location)
        };
        let search = || program.functions.iter().flat_map(|function| &function.code).any(is_test);
        if !*self.host.tests_nan.get_or_insert_with(search) {
            let problem = Problem::Nan {
                cause: NanCause::of(op),
                stored: *location,
                infinity: None,
                held_at: None,
                transferred: None,
            };
            let origin = Origin::new(Cause::Doubtful(problem), Some(*location), None);
            frame.taints.add(to, Taint { lanes: 1, origin, computed: true });
        }
    }

    /// Whether the finding stands, now that the current step uses its value.
    pub(super) fn confirm_nan(&self, index: usize, finding: &mut Finding) -> bool {
        let Problem::Nan { stored, held_at, transferred, .. } = &mut finding.problem else { return true };
        let frame = &self.host.frames[index];
        let Op::Store { scalar, .. } = self.function_of(index).code[frame.pc as usize].op else {
            return false;
        };
        let (step, register) =
            (frame.code.single_steps()[frame.pc as usize], |register| frame.registers[register as usize]);
        let address = step.place().address(register);
        (*stored, *held_at) = (self.location(), Some(address.wrapping_add(scalar.size()).wrapping_sub(2)));
        *transferred =
            Some(self.memory.find(address).is_some_and(|found| found.region.space == Space::Managed));
        Class::of(scalar.register_type(), register(step.fields[0])) == Class::Nan
    }
}
