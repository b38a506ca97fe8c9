//! Checks what the machine and the optimiser rely on: every index is in range, every operand has the type
//! that its instruction needs, and control never runs off the end of a function.

use std::fmt::{self, Display, Formatter};

use crate::{Address, Base, Binary, Callee, Function, Home, Op, Operand, Program, Reg, Scalar, Side, Type};

/// A fault of whatever made the code, and never of the reader's program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    pub function: String,
    /// Absent when the fault is in no one instruction.
    pub instruction: Option<usize>,
    pub rule: &'static str,
}

impl Display for Violation {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let place = self.instruction.map_or(String::new(), |pc| format!(" at instruction {pc}"));
        write!(out, "`{}`{place} breaks the rule that {}", self.function, self.rule)
    }
}

impl std::error::Error for Violation {}

/// The error is the rule that is broken.
type Check = Result<(), &'static str>;

fn require(holds: bool, rule: &'static str) -> Check {
    if holds { Ok(()) } else { Err(rule) }
}

impl Program {
    pub fn verify(&self) -> Result<(), Violation> {
        for function in &self.functions {
            let verifier = Verifier { program: self, function };
            let violation =
                |instruction, rule| Violation { function: function.name.clone(), instruction, rule };
            verifier.tables().map_err(|rule| violation(None, rule))?;
            for (pc, instruction) in function.code.iter().enumerate() {
                let op = &instruction.op;
                verifier
                    .indices(op)
                    .and_then(|()| verifier.types(op))
                    .map_err(|rule| violation(Some(pc), rule))?;
            }
        }
        Ok(())
    }
}

struct Verifier<'p> {
    program: &'p Program,
    function: &'p Function,
}

impl Verifier<'_> {
    fn tables(&self) -> Check {
        let function = self.function;
        let last = function.code.last().map(|instruction| &instruction.op);
        require(
            matches!(last, Some(Op::Jump { .. } | Op::Branch { .. } | Op::Return { .. })),
            "code ends with a jump, a branch or a return",
        )?;
        require(function.parameters as usize <= function.registers.len(), "each parameter has a register")?;
        for variable in &function.variables {
            let exists = match variable.home {
                Home::Register(reg) => reg.index() < function.registers.len(),
                Home::Slot(slot) => slot.index() < function.slots.len(),
            };
            require(exists, "each variable's home exists")?;
        }
        for hint in &function.unroll_hints {
            let (start, end) = (hint.code.start as usize, hint.code.end as usize);
            let is_loop = start < end
                && end <= function.code.len()
                && function.successors(end - 1).any(|next| next == start);
            require(is_loop, "an unroll hint covers a loop")?;
        }
        let Some(kernel) = &function.kernel else { return Ok(()) };
        require(
            function.side == Side::Device && function.returns.is_none(),
            "a kernel is device code with no result",
        )?;
        require(
            kernel.parameters.len() == function.parameters as usize,
            "a kernel describes each of its parameters",
        )
    }

    fn indices(&self, op: &Op) -> Check {
        let (program, function, mut op) = (self.program, self.function, op.clone());
        let mut exist = true;
        op.for_each_register(|reg| exist &= reg.index() < function.registers.len());
        require(exist, "registers exist")?;
        op.for_each_slot(|slot| exist &= slot.index() < function.slots.len());
        require(exist, "slots exist")?;
        op.for_each_target(|target| exist &= (*target as usize) < function.code.len());
        require(exist, "jumps stay inside the function")?;
        op.for_each_address(|address| {
            exist &= !matches!(address.base, Base::Global(global) if global.index() >= program.globals.len());
        });
        require(exist, "globals exist")?;
        let mut subjects: Vec<_> = op.accesses().into_iter().flatten().map(|access| access.subject).collect();
        if let Op::Undefined { subject, .. } | Op::Call { subject, .. } | Op::Intrinsic { subject, .. } = op {
            subjects.push(subject);
        }
        require(subjects.iter().all(|subject| subject.index() < program.subjects.len()), "subjects exist")?;
        match op {
            Op::FunctionAddress { function, .. } | Op::Call { callee: Callee::Function(function), .. } => {
                require(function.index() < program.functions.len(), "functions exist")
            }
            Op::Call { callee: Callee::External(external), .. } => {
                require(external.index() < program.externals.len(), "externals exist")
            }
            _ => Ok(()),
        }
    }

    fn takes(&self, operands: &[Operand], ty: Type) -> Check {
        require(
            operands.iter().all(|&operand| self.function.type_of(operand) == ty),
            "operands have the type that the instruction takes",
        )
    }

    fn gives(&self, to: Reg, ty: Type) -> Check {
        require(
            self.function.registers[to.index()] == ty,
            "a result's register has the type that the instruction gives",
        )
    }

    fn computes(&self, scalar: Scalar, to: Reg, operands: &[Operand]) -> Check {
        require(scalar.size() >= 4, "arithmetic is on 32 or 64 bits")?;
        self.takes(operands, scalar.register_type())?;
        self.gives(to, scalar.register_type())
    }

    fn address(&self, address: &Address) -> Check {
        if let Base::Pointer(pointer) = address.base {
            self.takes(&[pointer], Type::I64)?;
        }
        address
            .index
            .map_or(Ok(()), |index| self.takes(&[Operand::Reg(index.reg)], index.scalar.register_type()))
    }

    fn types(&self, op: &Op) -> Check {
        let function = self.function;
        op.accesses().into_iter().flatten().try_for_each(|access| self.address(&access.address))?;
        match *op {
            Op::Move { to, from } => self.gives(to, function.type_of(from)),
            Op::Unary { scalar, to, value, .. } => self.computes(scalar, to, &[value]),
            Op::Binary { op: Binary::ShiftLeft | Binary::ShiftRight, scalar, to, left, right } => {
                self.computes(scalar, to, &[left]).and(self.takes(&[right], Type::I32))
            }
            Op::Binary { scalar, to, left, right, .. } => self.computes(scalar, to, &[left, right]),
            Op::MultiplyAdd { scalar, to, a, b, c } => self.computes(scalar, to, &[a, b, c]),
            Op::Compare { scalar, to, left, right, .. } => {
                self.takes(&[left, right], scalar.register_type()).and(self.gives(to, Type::I32))
            }
            Op::Convert { source, target, to, value } => {
                self.takes(&[value], source.register_type()).and(self.gives(to, target.register_type()))
            }
            Op::Reinterpret { to, value } => require(
                function.registers[to.index()].is_wide() == function.type_of(value).is_wide(),
                "reinterpreting keeps the width",
            ),
            Op::BuiltIn { to, axis, .. } => {
                require(
                    function.side == Side::Device && axis < 3,
                    "built-in variables have three axes, on the device",
                )?;
                self.gives(to, Type::I32)
            }
            Op::AddressOf { to, ref address, .. } => self.address(address).and(self.gives(to, Type::I64)),
            Op::FunctionAddress { to, .. } => self.gives(to, Type::I64),
            Op::Load { scalar, to, .. } => self.gives(to, scalar.register_type()),
            Op::Store { scalar, value, .. } => self.takes(&[value], scalar.register_type()),
            Op::Copy { align, .. } | Op::Zero { align, .. } => {
                require(align.is_power_of_two(), "an alignment is a power of two")
            }
            Op::Call { callee, ref arguments, to, .. } => self.call(callee, arguments, to),
            Op::Intrinsic { intrinsic, ref arguments, ref results, .. } => {
                let entry = intrinsic.entry();
                let given = if entry.variadic {
                    arguments.len().min(entry.parameters.len())
                } else {
                    arguments.len()
                };
                require(
                    given == entry.parameters.len() && results.len() == entry.results.len(),
                    "an intrinsic has the arguments and results of its entry",
                )?;
                for (&argument, scalar) in arguments.iter().zip(&entry.parameters) {
                    self.takes(&[argument], scalar.register_type())?;
                }
                results
                    .iter()
                    .zip(&entry.results)
                    .try_for_each(|(&to, scalar)| self.gives(to, scalar.register_type()))
            }
            Op::Branch { condition, .. } => self.takes(&[condition], Type::I32),
            Op::Return { value } => require(
                value.map(|value| function.type_of(value)) == function.returns,
                "a return gives the function's result",
            ),
            Op::Undefined { .. } | Op::Forget { .. } | Op::Jump { .. } => Ok(()),
        }
    }

    fn call(&self, callee: Callee, arguments: &[Operand], to: Option<Reg>) -> Check {
        let callee = match callee {
            Callee::Function(callee) => &self.program.functions[callee.index()],
            Callee::Pointer(pointer) => return self.takes(&[pointer], Type::I64),
            Callee::External(_) => return Ok(()),
        };
        require(callee.side == self.function.side && callee.kernel.is_none(), "a call stays on its side")?;
        require(arguments.len() == callee.parameters as usize, "a call has an argument for each parameter")?;
        for (&argument, &ty) in arguments.iter().zip(&callee.registers) {
            self.takes(&[argument], ty)?;
        }
        to.map_or(Ok(()), |to| {
            require(
                callee.returns == Some(self.function.registers[to.index()]),
                "a call receives its callee's result",
            )
        })
    }
}
