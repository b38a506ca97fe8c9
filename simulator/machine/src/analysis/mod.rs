//! What can be told from a function's code before it runs.

mod endless;
mod liveness;
pub mod roots;

use warpsim_ir::{
    Access, Address, Base, Callee, Function, Home, Location, Op, Operand, Program, Reg, SlotId, Type,
};

pub use self::{endless::is_endless, liveness::Liveness};

/// How an instruction depends on a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Its bits are passed on unchanged.
    Copied,
    Computed,
    /// It decides an address, a branch or a callee.
    Decisive,
    Argument,
}

pub fn reads(op: &Op, mut visit: impl FnMut(Reg, Role)) {
    let mut read = |operand: &Operand, role| {
        if let Operand::Reg(reg) = operand {
            visit(*reg, role);
        }
    };
    for access in accesses(op).into_iter().flatten() {
        address_operands(&access.address).for_each(|operand| read(&operand, Role::Decisive));
    }
    match op {
        Op::Move { from: value, .. }
        | Op::Reinterpret { value, .. }
        | Op::Store { value, .. }
        | Op::Return { value: Some(value) } => read(value, Role::Copied),
        Op::Unary { value, .. } | Op::Convert { value, .. } => read(value, Role::Computed),
        Op::Binary { left, right, .. } | Op::Compare { left, right, .. } => {
            [left, right].into_iter().for_each(|operand| read(operand, Role::Computed));
        }
        Op::MultiplyAdd { a, b, c, .. } => {
            [a, b, c].into_iter().for_each(|operand| read(operand, Role::Computed))
        }
        Op::AddressOf { address, .. } => {
            address_operands(address).for_each(|operand| read(&operand, Role::Computed))
        }
        Op::Branch { condition, .. } => read(condition, Role::Decisive),
        Op::Call { callee, arguments, .. } => {
            if let Callee::Pointer(pointer) = callee {
                read(pointer, Role::Decisive);
            }
            arguments.iter().for_each(|operand| read(operand, Role::Argument));
        }
        _ => {}
    }
}

pub fn is_read(op: &Op, wanted: Reg) -> bool {
    let mut found = false;
    reads(op, |reg, _| found |= reg == wanted);
    found
}

/// The memory that the instruction reads, and the memory that it writes.
pub fn accesses(op: &Op) -> [Option<&Access>; 2] {
    match op {
        Op::Load { from, .. } => [Some(from), None],
        Op::Store { to, .. } | Op::Zero { to, .. } => [None, Some(to)],
        Op::Copy { to, from, .. } => [Some(from), Some(to)],
        _ => [None, None],
    }
}

fn address_operands(address: &Address) -> impl Iterator<Item = Operand> {
    let base = if let Base::Pointer(pointer) = address.base { Some(pointer) } else { None };
    base.into_iter().chain(address.index.map(|index| Operand::Reg(index.reg)))
}

/// Whether the instruction calls a function of `<math.h>` or the like.
pub fn only_computes(program: &Program, op: &Op) -> bool {
    program.external_called(op).and_then(crate::ops::maths::named).is_some()
}

pub fn successors(function: &Function, pc: usize) -> impl Iterator<Item = usize> {
    let next = match function.code[pc].op {
        Op::Jump { target } => [Some(target as usize), None],
        Op::Branch { then, otherwise, .. } => [Some(then as usize), Some(otherwise as usize)],
        Op::Return { .. } => [None, None],
        _ => [Some(pc + 1), None],
    };
    next.into_iter().flatten().filter(|&next| next < function.code.len())
}

pub fn type_of(function: &Function, operand: Operand) -> Type {
    match operand {
        Operand::Reg(reg) => function.registers[reg.index()],
        Operand::Const(ty, _) => ty,
    }
}

/// Where a slot's variable is declared, or else its function.
pub fn declaration(function: &Function, slot: usize) -> Location {
    let variable =
        function.variables.iter().find(|variable| variable.home == Home::Slot(SlotId(slot as u32)));
    variable.map_or(function.location, |variable| variable.declared)
}

/// For each instruction, whether a jump or a branch can land on it.
pub fn jump_targets(function: &Function) -> Vec<bool> {
    let mut targets = vec![false; function.code.len()];
    for (pc, instruction) in function.code.iter().enumerate() {
        if matches!(instruction.op, Op::Jump { .. } | Op::Branch { .. }) {
            successors(function, pc).for_each(|next| targets[next] = true);
        }
    }
    targets
}

/// How many times each register is read.
pub fn read_counts(function: &Function) -> Vec<u32> {
    let mut counts = vec![0; function.registers.len()];
    for instruction in &function.code {
        reads(&instruction.op, |reg, _| counts[reg.index()] += 1);
    }
    counts
}

/// For each instruction, whether its result serves only the next one, so that the two can be joined.
pub fn feeds_only_next(function: &Function) -> Vec<bool> {
    let (code, targets) = (&function.code, jump_targets(function));
    let counts = read_counts(function);
    let feeds = |pc: usize, to: Reg| {
        counts[to.index()] == 1
            && code.get(pc + 1).is_some_and(|next| !targets[pc + 1] && is_read(&next.op, to))
    };
    (0..code.len()).map(|pc| code[pc].op.result().is_some_and(|to| feeds(pc, to))).collect()
}
