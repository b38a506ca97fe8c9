//! What an instruction reads and writes, and where control goes after it.

use crate::{Access, Address, Base, Callee, Function, Intrinsic, Op, Operand, Reg, Type};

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

/// Gives an instruction's results as a slice, borrowed as the instruction is.
macro_rules! results_of {
    ($op:expr, $one:path) => {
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
            | Op::Call { to: Some(to), .. } => $one(to),
            Op::Intrinsic { results, .. } => results,
            _ => Default::default(),
        }
    };
}

impl Op {
    /// The registers that it writes. Only an intrinsic has more than one.
    pub fn results(&self) -> &[Reg] {
        results_of!(self, std::slice::from_ref)
    }

    pub fn results_mut(&mut self) -> &mut [Reg] {
        results_of!(self, std::slice::from_mut)
    }

    /// The register that it writes, if there is exactly one.
    pub fn result(&self) -> Option<Reg> {
        if let [only] = self.results() { Some(*only) } else { None }
    }

    pub fn result_mut(&mut self) -> Option<&mut Reg> {
        if let [only] = self.results_mut() { Some(only) } else { None }
    }

    pub fn intrinsic(&self) -> Option<Intrinsic> {
        if let Self::Intrinsic { intrinsic, .. } = self { Some(*intrinsic) } else { None }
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
            Self::Intrinsic { intrinsic, arguments, .. } => {
                let role = if intrinsic.is_pure() { Role::Computed } else { Role::Argument };
                arguments.iter().for_each(|operand| read(operand, role));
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

    /// Whether the branch at `pc` only chooses among values that are already at hand. A GPU does that with a select.
    pub fn only_selects(&self, pc: usize) -> bool {
        // Bit `n` says that some path has reached instruction `pc + n`. The earliest path moves on, until all have met.
        let mut reached = 1u32;
        loop {
            let at = pc + reached.trailing_zeros() as usize;
            reached &= reached - 1;
            match self.code[at].op {
                Op::Move { .. } | Op::Reinterpret { .. } | Op::Undefined { .. } => {}
                Op::Compare { .. } | Op::Branch { .. } | Op::Jump { .. } => {}
                _ => return false,
            }
            for next in self.successors(at) {
                if next <= at || next - pc >= u32::BITS as usize {
                    return false;
                }
                reached |= 1 << (next - pc);
            }
            if reached.count_ones() < 2 {
                return reached != 0;
            }
        }
    }

    pub fn type_of(&self, operand: Operand) -> Type {
        match operand {
            Operand::Reg(reg) => self.registers[reg.index()],
            Operand::Const(ty, _) => ty,
        }
    }
}
