//! What an instruction reads and writes, and where control goes after it.

use crate::{Access, Address, Base, Callee, Function, Op, Operand, Reg, Type};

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

/// Gives the field that names an instruction's result, borrowed as the instruction is.
macro_rules! result_of {
    ($op:expr) => {
        match $op {
            Op::Move { to, .. }
            | Op::Undefined { to, .. }
            | Op::Unary { to, .. }
            | Op::Binary { to, .. }
            | Op::MultiplyAdd { to, .. }
            | Op::Compare { to, .. }
            | Op::Convert { to, .. }
            | Op::Reinterpret { to, .. }
            | Op::BuiltIn { to, .. }
            | Op::AddressOf { to, .. }
            | Op::FunctionAddress { to, .. }
            | Op::Load { to, .. }
            | Op::Call { to: Some(to), .. } => Some(to),
            _ => None,
        }
    };
}

impl Op {
    /// The register that it writes.
    pub fn result(&self) -> Option<Reg> {
        result_of!(self).copied()
    }

    pub fn result_mut(&mut self) -> Option<&mut Reg> {
        result_of!(self)
    }

    pub fn for_each_read(&self, mut visit: impl FnMut(Reg, Role)) {
        let mut read = |operand: &Operand, role| {
            if let Operand::Reg(reg) = operand {
                visit(*reg, role);
            }
        };
        for access in self.accesses().into_iter().flatten() {
            access.address.operands().for_each(|operand| read(&operand, Role::Decisive));
        }
        match self {
            Self::Move { from: value, .. }
            | Self::Reinterpret { value, .. }
            | Self::Store { value, .. }
            | Self::Return { value: Some(value) } => read(value, Role::Copied),
            Self::Unary { value, .. } | Self::Convert { value, .. } => read(value, Role::Computed),
            Self::Binary { left, right, .. } | Self::Compare { left, right, .. } => {
                [left, right].into_iter().for_each(|operand| read(operand, Role::Computed));
            }
            Self::MultiplyAdd { a, b, c, .. } => {
                [a, b, c].into_iter().for_each(|operand| read(operand, Role::Computed))
            }
            Self::AddressOf { address, .. } => {
                address.operands().for_each(|operand| read(&operand, Role::Computed))
            }
            Self::Branch { condition, .. } => read(condition, Role::Decisive),
            Self::Call { callee, arguments, .. } => {
                if let Callee::Pointer(pointer) = callee {
                    read(pointer, Role::Decisive);
                }
                arguments.iter().for_each(|operand| read(operand, Role::Argument));
            }
            _ => {}
        }
    }

    pub fn reads(&self, wanted: Reg) -> bool {
        let mut found = false;
        self.for_each_read(|reg, _| found |= reg == wanted);
        found
    }

    /// The memory that it reads, and the memory that it writes.
    pub fn accesses(&self) -> [Option<&Access>; 2] {
        match self {
            Self::Load { from, .. } => [Some(from), None],
            Self::Store { to, .. } | Self::Zero { to, .. } => [None, Some(to)],
            Self::Copy { to, from, .. } => [Some(from), Some(to)],
            _ => [None, None],
        }
    }
}

impl Address {
    fn operands(&self) -> impl Iterator<Item = Operand> {
        let base = if let Base::Pointer(pointer) = self.base { Some(pointer) } else { None };
        base.into_iter().chain(self.index.map(|index| Operand::Reg(index.reg)))
    }
}

impl Function {
    /// The instructions that can run after instruction `pc`.
    pub fn successors(&self, pc: usize) -> impl Iterator<Item = usize> {
        let next = match self.code[pc].op {
            Op::Jump { target } => [Some(target as usize), None],
            Op::Branch { then, otherwise, .. } => [Some(then as usize), Some(otherwise as usize)],
            Op::Return { .. } => [None, None],
            _ => [Some(pc + 1), None],
        };
        next.into_iter().flatten().filter(|&next| next < self.code.len())
    }

    pub fn type_of(&self, operand: Operand) -> Type {
        match operand {
            Operand::Reg(reg) => self.registers[reg.index()],
            Operand::Const(ty, _) => ty,
        }
    }
}
