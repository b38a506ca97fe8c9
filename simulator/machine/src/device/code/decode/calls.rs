//! Decodes calls, and finds the functions that a kernel reaches.

use warpsim_ir::{Callee, FunctionId, Op, Operand, Program, Side, SubjectId, Type};

use super::{Decoder, NAMELESS};
use crate::Action;
use crate::analysis::roots::ANY;
use crate::device::code::{Base, Call, Intrinsic, Place, Register, Step, Strength, Target};
use crate::ops::maths;

const MOST_ARGUMENTS: usize = 10;
const NOWHERE: Place = Place { base: Base::Fixed(0), index: None, offset: 0 };

impl Decoder<'_> {
    pub(super) fn add_call(&mut self, target: Target, given: &[Operand], to: Register) -> u32 {
        let padding =
            std::iter::repeat_n(Operand::Const(Type::I32, 0), MOST_ARGUMENTS.saturating_sub(given.len()));
        let arguments = given.iter().copied().chain(padding).map(|operand| self.register(operand)).collect();
        let site = self.code.sites.len() as u32;
        self.code.calls.push(Call { target, arguments, given: given.len(), to, site, written_after: ANY });
        self.code.calls.len() as u32 - 1
    }

    pub(super) fn call(
        &mut self,
        callee: Callee,
        arguments: &[Operand],
        to: Register,
        subject: SubjectId,
        pc: usize,
    ) -> Step {
        let program = self.effects.program;
        let target = match callee {
            Callee::Function(function) => Target::Routine(self.reach(function)),
            Callee::Pointer(pointer) => {
                for function in addressed_device_functions(program) {
                    self.reach(function);
                }
                Target::Pointer(self.register(pointer))
            }
            Callee::External(external) => {
                let name = &program.externals[external.index()].name;
                if let Some(pure) = maths::named(name) {
                    return self.computation(pure, arguments, to);
                }
                Intrinsic::named(name).map_or(Target::Missing(external), Target::Intrinsic)
            }
        };
        let call = self.add_call(target, arguments, to);
        let Target::Intrinsic(intrinsic) = target else { return Step::Call(call) };
        self.note(intrinsic, subject, pc);
        if !matches!(intrinsic, Intrinsic::Barrier(_)) {
            return Step::Call(call);
        }
        if self.is_kernel() && self.checks {
            self.code.calls[call as usize].written_after = self.effects.written_before_barrier(pc + 1);
        }
        Step::Barrier(call)
    }

    /// Adds the intrinsic's sites, and what it says about the kernel.
    fn note(&mut self, intrinsic: Intrinsic, subject: SubjectId, pc: usize) {
        let traits = &mut self.code.traits;
        match intrinsic {
            Intrinsic::Atomic(_) => {
                traits.waits = true;
                traits.contended |= self.effects.of(&self.effects.function.code[pc].op)[1];
                self.add_site(NOWHERE, subject, Action::Atomic, Strength::Synchronizing);
            }
            Intrinsic::Fence(_) => (traits.fences, traits.ordered) = (true, true),
            Intrinsic::Barrier(_) | Intrinsic::Collective(_) => traits.meets = true,
            Intrinsic::Printf | Intrinsic::Malloc | Intrinsic::Free | Intrinsic::Launch => {
                traits.ordered = true
            }
            _ => {}
        }
        let written = if intrinsic.pointers()[1] == Some(0) { subject } else { NAMELESS };
        self.add_site(NOWHERE, NAMELESS, Action::Read, Strength::Plain);
        self.add_site(NOWHERE, written, Action::Write, Strength::Plain);
    }

    fn reach(&mut self, function: FunctionId) -> usize {
        self.reached.iter().position(|&(known, _)| known == function).unwrap_or_else(|| {
            self.reached.push((function, self.here));
            self.reached.len() - 1
        })
    }
}

fn addressed_device_functions(program: &Program) -> impl Iterator<Item = FunctionId> {
    let instructions = program.functions.iter().flat_map(|function| &function.code);
    instructions.filter_map(|instruction| {
        let Op::FunctionAddress { function: id, .. } = instruction.op else { return None };
        let function = &program.functions[id.index()];
        (function.side == Side::Device && function.kernel.is_none()).then_some(id)
    })
}
