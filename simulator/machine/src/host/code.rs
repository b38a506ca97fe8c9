//! A host function, decoded for the interpreter. Step `n` stands for instruction `n`.
//!
//! Constants and the addresses of variables are registers too, filled once for each frame.

use rustc_hash::FxHashMap;
use warpsim_ir::{
    Address, Base, Binary, Callee, Compare, ExternalId, Function, FunctionId, Intrinsic, Op, Operand,
    Program, Reg, Scalar, Side, Type,
};

use super::step::{Place, Step, Test, Three, opcode, verify};
use crate::analysis::{self, Liveness, WrapCheck};
use crate::memory::pointer;
use crate::ops::dispatch::CallSites;
use crate::ops::{ScalarFn, arithmetic};

/// What the inner loop leaves to its caller.
#[derive(Clone, Copy)]
pub enum Exit {
    Undefined(u32),
    Forget(u32),
    /// Indexes [`Code::places`]: the target, then the source.
    Copy(u32),
    Zero(u32),
    Call(Target, Arguments),
    Return(u32),
}

#[derive(Clone, Copy)]
pub enum Target {
    Function(FunctionId),
    Pointer(u32),
    External(ExternalId),
}

/// A range of [`Code::arguments`], and the register for the result.
#[derive(Clone, Copy)]
pub struct Arguments {
    pub start: u32,
    pub end: u32,
    pub to: u32,
}

pub struct Code {
    steps: Vec<Step>,
    /// Without steps that do the work of several, for running under observation.
    single_steps: Vec<Step>,
    /// A new frame's registers.
    registers: Vec<u64>,
    /// The register that holds the first slot's address; the others follow.
    pub slots: usize,
    pub arguments: Vec<(u32, Type)>,
    pub places: Vec<Place>,
    pub exits: Vec<Exit>,
    pub liveness: Liveness,
    /// One for each instruction, or none at all without checks.
    pub wrap_checks: Vec<Option<WrapCheck>>,
}

/// These three are private so that they stay as they were verified.
impl Code {
    #[inline(always)]
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    #[inline(always)]
    pub fn single_steps(&self) -> &[Step] {
        &self.single_steps
    }

    #[inline(always)]
    pub fn registers(&self) -> &[u64] {
        &self.registers
    }
}

struct Decoder<'a> {
    function: &'a Function,
    globals: &'a [u64],
    checks: bool,
    constants: FxHashMap<u64, u32>,
    pairs: FxHashMap<[u64; 2], u32>,
    /// Takes the results that nobody wants.
    discard: u32,
    call_sites: CallSites,
    code: Code,
}

pub fn decode(program: &Program, function: &Function, globals: &[u64], checks: bool) -> Code {
    let slots = function.registers.len();
    let discard = slots + function.slots.len();
    let code = Code {
        steps: Vec::new(),
        single_steps: Vec::new(),
        registers: vec![0; discard + 1],
        slots,
        arguments: Vec::new(),
        places: Vec::new(),
        exits: Vec::new(),
        liveness: Liveness::new(function),
        wrap_checks: if checks { analysis::wrap_checks(program, function) } else { Vec::new() },
    };
    let constants = FxHashMap::default();
    let mut decoder = Decoder {
        function,
        globals,
        checks,
        constants,
        pairs: FxHashMap::default(),
        discard: discard as u32,
        call_sites: CallSites::default(),
        code,
    };
    let mut steps: Vec<Step> = (0..function.code.len()).map(|pc| decoder.step(pc)).collect();
    let zero = decoder.constant(0);
    steps.push(decoder.leave(Exit::Return(zero)));
    // Every step's fourth field is verified as if it named a pair.
    decoder.code.registers.push(0);
    decoder.code.single_steps = steps.clone();
    decoder.fuse(&mut steps);
    verify(&steps, decoder.code.registers.len());
    verify(&decoder.code.single_steps, decoder.code.registers.len());
    Code { steps, ..decoder.code }
}

impl Decoder<'_> {
    fn constant(&mut self, bits: u64) -> u32 {
        let registers = &mut self.code.registers;
        *self.constants.entry(bits).or_insert_with(|| {
            registers.push(bits);
            registers.len() as u32 - 1
        })
    }

    /// The first of two neighbouring registers.
    fn pair(&mut self, constants: [u64; 2]) -> u32 {
        let registers = &mut self.code.registers;
        *self.pairs.entry(constants).or_insert_with(|| {
            registers.extend(constants);
            registers.len() as u32 - 2
        })
    }

    fn operand(&mut self, operand: Operand) -> u32 {
        match operand {
            Operand::Reg(reg) => reg.0,
            Operand::Const(_, bits) => self.constant(bits),
        }
    }

    fn target(&self, pc: u32) -> u32 {
        pc.min(self.function.code.len() as u32)
    }

    fn place(&mut self, address: &Address) -> Place {
        let base = match address.base {
            Base::Pointer(pointer) => self.operand(pointer),
            Base::Slot(slot) => self.code.slots as u32 + slot.0,
            Base::Global(global) => self.constant(self.globals[global.index()]),
        };
        let index =
            self.operand(address.index.map_or(Operand::Const(Type::I64, 0), |index| Operand::Reg(index.reg)));
        let extent = address.index.and_then(|index| index.extent).filter(|_| self.checks);
        let scale = self.pair([
            address.index.map_or(0, |index| index.scale as u64),
            extent.map_or(u64::MAX, |extent| u64::from(extent) - 1),
        ]);
        let shift = if address.index.is_some_and(|index| index.scalar == Scalar::I32) { 32 } else { 0 };
        Place { base, index, scale, offset: self.constant(address.offset as u64), shift }
    }

    fn step(&mut self, pc: usize) -> Step {
        let function = self.function;
        let op = &function.code[pc].op;
        let written = op.result();
        let to = written.map_or(self.discard, |reg| self.operand(Operand::Reg(reg)));
        let result = written.map_or(Type::I32, |reg| function.registers[reg.index()]);
        if let Some((pure, inputs)) = arithmetic::of(op, result, Side::Host) {
            let [a, b, c] = inputs.map(|input| self.operand(input));
            let check = self.code.wrap_checks.get(pc).copied().flatten();
            let opcode = check.map_or(opcode_of(op), checked_opcode);
            return self.computation(opcode, [to, a, b, c], result, pure.scalar);
        }
        let exit = match op {
            Op::Undefined { to: reg, .. }
                if self.checks && self.code.liveness.is_live(function, *reg, pc + 1) =>
            {
                Exit::Undefined(to)
            }
            Op::Forget { slot } if self.checks => Exit::Forget(slot.0),
            Op::Copy { to, from, .. } => Exit::Copy(self.places(&[to.address, from.address])),
            Op::Zero { to, .. } => Exit::Zero(self.places(&[to.address])),
            Op::Return { value } => Exit::Return(value.map_or(self.discard, |value| self.operand(value))),
            _ => return self.inner_step(op, to),
        };
        self.leave(exit)
    }

    fn inner_step(&mut self, op: &Op, to: u32) -> Step {
        match op {
            Op::AddressOf { address, .. } => Step::access(opcode::ADDRESS_OF, to, self.place(address)),
            Op::FunctionAddress { function, .. } => self.set(to, pointer::of_function(*function)),
            Op::Load { scalar, from, .. } => Step::access(load(*scalar), to, self.place(&from.address)),
            Op::Store { scalar, to, value } => {
                Step::access(store(*scalar), self.operand(*value), self.place(&to.address))
            }
            Op::Call { callee, arguments, .. } => self.call(*callee, arguments, to),
            Op::Intrinsic { intrinsic: Intrinsic::VectorSize, arguments, .. } if self.checks => {
                let [address, size, capacity] = [0, 1, 2].map(|index| self.operand(arguments[index]));
                Step::with(opcode::VECTOR_SIZE, [address, size, capacity, 0, 0])
            }
            Op::Jump { target } => Step::with(opcode::JUMP, [self.target(*target), 0, 0, 0, 0]),
            &Op::Branch { condition, then, otherwise } => {
                let (then, otherwise) = (self.target(otherwise), self.target(then));
                Step::test(
                    opcode::EQUAL,
                    Test { a: self.operand(condition), b: self.constant(0), then, otherwise },
                )
            }
            _ => self.set(to, 0),
        }
    }

    fn leave(&mut self, exit: Exit) -> Step {
        self.code.exits.push(exit);
        Step::with(opcode::LEAVE, [self.code.exits.len() as u32 - 1, 0, 0, 0, 0])
    }

    fn set(&mut self, to: u32, bits: u64) -> Step {
        let a = self.constant(bits);
        Step::with(opcode::MOVE, [to, a, a, 0, 0])
    }

    fn computation(&mut self, opcode: u8, [to, a, b, c]: [u32; 4], result: Type, general: ScalarFn) -> Step {
        let mut step = Step { general, ..Step::with(opcode, [to, a, b, c, 0]) };
        if matches!(opcode, opcode::GENERAL | opcode::DIVIDE) {
            step.call_site = self.call_sites.for_function(general as usize);
            // The shift drops the sign.
            let (shift, largest) = match result {
                Type::F32 if self.checks => (33, f32::INFINITY.to_bits().into()),
                Type::F64 if self.checks => (1, f64::INFINITY.to_bits()),
                _ => (0, u64::MAX),
            };
            (step.shift, step.fields[4]) = (shift, self.constant(largest << shift));
        }
        step
    }

    fn places(&mut self, addresses: &[Address]) -> u32 {
        let start = self.code.places.len() as u32;
        for address in addresses {
            let place = self.place(address);
            self.code.places.push(place);
        }
        start
    }

    fn call(&mut self, callee: Callee, arguments: &[Operand], to: u32) -> Step {
        let target = match callee {
            Callee::Function(function) => Target::Function(function),
            Callee::Pointer(pointer) => Target::Pointer(self.operand(pointer)),
            Callee::External(external) => Target::External(external),
        };
        let start = self.code.arguments.len() as u32;
        for &argument in arguments {
            let register = self.operand(argument);
            self.code.arguments.push((register, self.function.type_of(argument)));
        }
        self.leave(Exit::Call(target, Arguments { start, end: self.code.arguments.len() as u32, to }))
    }

    /// Joins a comparison with its branch, a jump with the test that it leads to, and a loop's
    /// increment with that. The steps that were joined in stay, for jumps that land on them.
    fn fuse(&mut self, steps: &mut [Step]) {
        let joinable = feeds_only_next(self.function);
        for (pc, pair) in self.function.code.windows(2).enumerate() {
            if let (&Op::Compare { op, scalar, to, left, right }, &Op::Branch { condition, then, otherwise }) =
                (&pair[0].op, &pair[1].op)
                && condition == Operand::Reg(to)
                && joinable[pc]
                && !scalar.is_float()
            {
                let (a, b) = (self.operand(left), self.operand(right));
                steps[pc] = test(
                    op,
                    scalar,
                    Test { a, b, then: self.target(then), otherwise: self.target(otherwise) },
                );
            }
        }
        for pc in 0..steps.len() {
            if steps[pc].opcode == opcode::JUMP && steps[steps[pc].fields[0] as usize].is_test() {
                steps[pc] = steps[steps[pc].fields[0] as usize];
            }
        }
        for pc in 1..steps.len() {
            let (Three { to, a, b }, test) = (steps[pc - 1].three(), steps[pc].as_test());
            if (steps[pc - 1].opcode, steps[pc].opcode) == (opcode::ADD_32, opcode::LESS_32)
                && to == a
                && to == test.a
            {
                steps[pc - 1] = Step::test(opcode::COUNT_UP, test);
                steps[pc - 1].fields[4] = b;
            }
        }
    }
}

fn test(op: Compare, scalar: Scalar, test: Test) -> Step {
    let less = match scalar {
        Scalar::U32 | Scalar::U64 => opcode::BELOW,
        Scalar::I64 => opcode::LESS_64,
        _ => opcode::LESS_32,
    };
    let swapped = Test { a: test.b, b: test.a, ..test };
    let negated = |test: Test| Test { then: test.otherwise, otherwise: test.then, ..test };
    match op {
        Compare::Equal => Step::test(opcode::EQUAL, test),
        Compare::NotEqual => Step::test(opcode::EQUAL, negated(test)),
        Compare::Less => Step::test(less, test),
        Compare::Greater => Step::test(less, swapped),
        Compare::GreaterEqual => Step::test(less, negated(test)),
        Compare::LessEqual => Step::test(less, negated(swapped)),
    }
}

/// The commonest operations have opcodes of their own, which spares them a call.
fn opcode_of(op: &Op) -> u8 {
    use Scalar::{F32, F64, I32, I64, U32, U64};
    use opcode::*;
    match *op {
        Op::Move { .. } | Op::Reinterpret { .. } => MOVE,
        Op::Convert { source, target, .. } => match (source, target) {
            (U32 | I64 | U64, I64 | U64) | (I32 | U32, I32 | U32) => MOVE,
            (I32, I64 | U64) => WIDEN,
            (I32, F32) => INT_TO_F32,
            (F32, F64) => F32_TO_F64,
            _ => GENERAL,
        },
        Op::Binary { op, scalar, .. } => {
            let by_type = match op {
                Binary::Add => [ADD_32, ADD_64, ADD_F32, ADD_F64],
                Binary::Subtract => [SUBTRACT_32, SUBTRACT_64, SUBTRACT_F32, SUBTRACT_F64],
                Binary::Multiply => [MULTIPLY_32, MULTIPLY_64, MULTIPLY_F32, MULTIPLY_F64],
                Binary::Divide | Binary::Remainder => [DIVIDE, DIVIDE, DIVIDE_F32, GENERAL],
                Binary::And => [AND; 4],
                Binary::Or => [OR; 4],
                Binary::Xor => [XOR; 4],
                Binary::ShiftLeft | Binary::ShiftRight => [GENERAL; 4],
            };
            by_type[scalar.register_type() as usize]
        }
        _ => GENERAL,
    }
}

fn checked_opcode(check: WrapCheck) -> u8 {
    use opcode::*;
    match (check.op, check.scalar) {
        (Binary::ShiftLeft, _) | (_, Scalar::U32) => MAY_WRAP,
        (Binary::Add, Scalar::I32) => CHECKED_ADD_32,
        (Binary::Subtract, Scalar::I32) => CHECKED_SUBTRACT_32,
        (_, Scalar::I32) => CHECKED_MULTIPLY_32,
        (Binary::Add, _) => CHECKED_ADD_64,
        (Binary::Subtract, _) => CHECKED_SUBTRACT_64,
        _ => CHECKED_MULTIPLY_64,
    }
}

fn load(scalar: Scalar) -> u8 {
    match (scalar.size(), scalar.is_signed()) {
        (1, false) => opcode::LOAD_8,
        (1, true) => opcode::LOAD_SIGNED_8,
        (2, false) => opcode::LOAD_16,
        (2, true) => opcode::LOAD_SIGNED_16,
        (4, _) => opcode::LOAD_32,
        _ => opcode::LOAD_64,
    }
}

fn store(scalar: Scalar) -> u8 {
    match scalar.size() {
        1 => opcode::STORE_8,
        2 => opcode::STORE_16,
        4 => opcode::STORE_32,
        _ => opcode::STORE_64,
    }
}

/// For each instruction, whether its result serves only the next one, so that the two can be joined.
fn feeds_only_next(function: &Function) -> Vec<bool> {
    let (code, targets) = (&function.code, analysis::jump_targets(function));
    let counts = analysis::read_counts(function);
    let feeds = |pc: usize, to: Reg| {
        counts[to.index()] == 1 && code.get(pc + 1).is_some_and(|next| !targets[pc + 1] && next.op.reads(to))
    };
    (0..code.len()).map(|pc| code[pc].op.result().is_some_and(|to| feeds(pc, to))).collect()
}
