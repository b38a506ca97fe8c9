//! Turns instructions into steps.

mod calls;
mod sites;

use rustc_hash::FxHashMap;
use warpsim_ir::{
    self as ir, Access, Binary, BuiltIn, FunctionId, Location, Op, Operand, Program, Scalar, Side, SubjectId,
    Type,
};

use super::effects::Effects;
use super::flatten::{Flattened, flatten};
use super::idioms::Idioms;
use super::reduction::stride_parameter;
use super::{Code, Quick, Register, Routine, Step, Target, layout, piece, quick};
use crate::Action;
use crate::analysis::roots::Provenance;
use crate::analysis::{Liveness, WrapCheck, registers_after, wrap_checks};
use crate::memory::pointer;
use crate::ops::Pure;
use crate::ops::dispatch::CallSites;
use crate::ops::rows::{Operands, Row};
use crate::ops::{arithmetic, overflow};

/// Indexes no subject.
const NAMELESS: SubjectId = SubjectId(u32::MAX);

pub fn decode(program: &Program, kernel: FunctionId, globals: &[u64], checks: bool) -> Code {
    let (mut code, mut call_sites) = (Code::default(), CallSites::default());
    let mut reached = vec![(kernel, program.functions[kernel.index()].location)];
    while let Some(&(id, called_at)) = reached.get(code.routines.len()) {
        let function = &program.functions[id.index()];
        let (rows, count) = layout::assign_rows(function);
        let assigned: Vec<_> =
            function.code.iter().flat_map(|instruction| instruction.op.results()).copied().collect();
        let reassigned = (0..function.parameters).filter(|&reg| assigned.contains(&ir::Reg(reg)));
        let routine = Routine {
            function: id,
            first_step: code.steps.len() as u32,
            last_step: (code.steps.len() + function.code.len()) as u32,
            rows,
            template: vec![Row::splat(0); count as usize + 2],
            reassigned: reassigned.map(|reg| reg as usize).collect(),
            liveness: Liveness::new(function),
            deciding: Default::default(),
        };
        let effects = Effects { program, function, provenance: Provenance::new(function) };
        let (constants, spare) = (FxHashMap::default(), count);
        let (code, reached) = (&mut code, &mut reached);
        Decoder {
            predicated: effects.predicating_branches(),
            flattened: flatten(function, checks),
            idioms: checks.then(|| Idioms::new(function, &routine.rows)),
            wrap_checks: if checks { wrap_checks(program, function) } else { Vec::new() },
            effects,
            globals,
            checks,
            code,
            reached,
            routine,
            constants,
            spare,
            here: called_at,
        }
        .finish(&mut call_sites);
    }
    super::verify::verify(&code);
    code
}

struct Decoder<'a> {
    effects: Effects<'a>,
    globals: &'a [u64],
    checks: bool,
    code: &'a mut Code,
    /// The functions found so far, each with its first call.
    reached: &'a mut Vec<(FunctionId, Location)>,
    routine: Routine,
    flattened: FxHashMap<ir::Reg, Flattened>,
    idioms: Option<Idioms>,
    wrap_checks: Vec<Option<WrapCheck>>,
    predicated: Vec<Option<usize>>,
    constants: FxHashMap<(u64, bool), u32>,
    /// Two rows for results that nobody wants.
    spare: u32,
    here: Location,
}

impl Decoder<'_> {
    fn is_kernel(&self) -> bool {
        self.code.routines.is_empty()
    }

    fn finish(mut self, call_sites: &mut CallSites) {
        let function = self.effects.function;
        for (pc, instruction) in function.code.iter().enumerate() {
            if self.effects.program.is_readers(instruction.location) {
                self.here = instruction.location;
            }
            let step = self.step(pc);
            self.push(step, flops(&instruction.op));
            let [read, written] = self.effects.of(&instruction.op);
            self.code.traits.tests_nan |=
                matches!(instruction.op, Op::Compare { left, right, .. } if left == right);
            self.code.read |= read;
            self.code.written |= written;
        }
        self.code.traits.shares_pointers |= self.checks && stores_an_address(function);
        self.push(Step::Return(None), 0);
        self.add_quick_steps(call_sites);
        if self.is_kernel() {
            let provenance = &self.effects.provenance;
            self.code.traits.stride_parameter = self.checks.then(|| stride_parameter(function)).flatten();
            self.code.written_at_first = self.effects.written_before_barrier(0);
            self.code
                .global_roots
                .extend(provenance.globals().iter().map(|&id| (id, provenance.of_global(id))));
        }
        self.code.routines.push(self.routine);
    }

    fn add_quick_steps(&mut self, call_sites: &mut CallSites) {
        let zeros = self.register(Operand::Const(Type::I32, 0)).row;
        let (function, first) = (self.effects.function, self.routine.first_step);
        let (steps, fixed) = (&self.code.steps[first as usize..], layout::fixed_registers(function));
        let op = |pc: usize| function.code.get(pc).map(|instruction| &instruction.op);
        let single: Vec<_> = (0..steps.len())
            .map(|pc| Quick::of(steps[pc], op(pc), first + pc as u32, zeros, call_sites))
            .collect();
        let is_fixed = |pc: &usize| op(*pc).and_then(Op::result).is_some_and(|to| fixed[to.index()]);
        self.code.prologue.extend((0..steps.len()).filter(is_fixed).map(|pc| steps[pc]));
        self.code.joined.extend(quick::join(function, steps, &single, first, &fixed));
        self.code.single.extend(single);
    }

    fn push(&mut self, step: Step, flops: u8) {
        self.code.steps.push(step);
        self.code.locations.push(self.here);
        self.code.flops.push(flops);
    }

    fn register(&mut self, operand: Operand) -> Register {
        let ty = self.effects.function.type_of(operand);
        let template = &mut self.routine.template;
        let row = match operand {
            Operand::Reg(reg) => self.routine.rows[reg.index()],
            Operand::Const(_, bits) => *self.constants.entry((bits, ty.is_wide())).or_insert_with(|| {
                let row = template.len() as u32;
                template.push(Row::splat(bits as u32));
                template.extend(ty.is_wide().then(|| Row::splat((bits >> 32) as u32)));
                row
            }),
        };
        Register { row, ty }
    }

    fn target(&self, pc: u32) -> u32 {
        self.routine.first_step + pc.min(self.effects.function.code.len() as u32)
    }

    fn step(&mut self, pc: usize) -> Step {
        let function = self.effects.function;
        let op = &function.code[pc].op;
        let spare = Register { row: self.spare, ty: Type::I64 };
        let to = op.result().map_or(spare, |reg| self.register(Operand::Reg(reg)));
        if let Some((pure, inputs)) = arithmetic::of(op, to.ty, Side::Device) {
            let divides = matches!(op, Op::Binary { op: Binary::Divide | Binary::Remainder, scalar, right, .. }
                if !scalar.is_float() && !matches!(right, Operand::Const(_, 1..)));
            if divides && self.checks {
                return Step::Divide(pure, self.add_call(Target::Pure, &inputs, to));
            }
            return match (self.computation(pure, &inputs, to), self.wrap_checks.get(pc)) {
                (Step::Compute(_, operands), Some(&Some(check))) => {
                    Step::Checked(overflow::checked(check), operands, check)
                }
                (step @ Step::Each(_, call), Some(_)) => {
                    self.code.calls[call as usize].narrow = narrow_format(op);
                    step
                }
                (step, _) => step,
            };
        }
        match *op {
            Op::Undefined { to: reg, .. } if self.routine.liveness.is_live(function, reg, pc + 1) => {
                Step::Undefined(to)
            }
            Op::Forget { slot } if self.checks => Step::Forget(slot.0),
            Op::BuiltIn { variable, axis, .. } => built_in(variable, axis.min(2), to.row),
            Op::AddressOf { to: reg, .. } if self.flattened.contains_key(&reg) => {
                let Flattened { outer, ratio, inner, .. } = self.flattened[&reg];
                let inputs =
                    [Operand::Reg(outer), Operand::Const(Type::I32, ratio.into()), Operand::Reg(inner.reg)];
                self.computation(arithmetic::multiply_add(Scalar::U32), &inputs, to)
            }
            Op::AddressOf { address, .. } => {
                let access = Access { address, subject: NAMELESS, volatile: false, cache: ir::Cache::Normal };
                Step::AddressOf { to: to.row, site: self.access(&access, Action::Read, pc) }
            }
            Op::FunctionAddress { function, .. } => {
                let address = Operand::Const(Type::I64, pointer::of_function(function));
                self.computation(arithmetic::copy(Type::I64), &[address], to)
            }
            Op::Load { from, .. } => Step::Load { to: to.row, site: self.access(&from, Action::Read, pc) },
            Op::Store { to, value, .. } => {
                Step::Store { value: self.register(value).row, site: self.access(&to, Action::Write, pc) }
            }
            Op::Copy { to, from, size, align } => {
                let from = self.access(&from, Action::Read, pc);
                self.access(&to, Action::Write, pc);
                Step::Copy { from, size: size as u32, piece: piece(size, align) }
            }
            Op::Zero { to, size, align } => Step::Zero {
                to: self.access(&to, Action::Write, pc),
                size: size as u32,
                piece: piece(size, align),
            },
            Op::Call { callee, ref arguments, .. } => self.call(callee, arguments, to),
            Op::Intrinsic { intrinsic, ref arguments, ref results, subject } => {
                self.intrinsic(intrinsic, arguments, results, subject, pc)
            }
            // An early `return` leaves at once, so that no warp operation waits for its lanes.
            Op::Jump { target } => {
                match function.code.get(target as usize).map(|instruction| &instruction.op) {
                    Some(Op::Return { value: None }) => Step::Return(None),
                    _ => Step::Jump(self.target(target)),
                }
            }
            Op::Branch { condition, then, otherwise } => Step::Branch {
                condition: self.register(condition).row,
                then: self.target(then),
                otherwise: self.target(otherwise),
            },
            Op::Return { value } => Step::Return(value.map(|value| self.register(value))),
            _ => Step::Nothing,
        }
    }

    fn computation(&mut self, pure: Pure, inputs: &[Operand], to: Register) -> Step {
        match pure.warp {
            Some(warp) => {
                let from =
                    [0, 1, 2].map(|at| inputs.get(at).map_or(self.spare, |&input| self.register(input).row));
                Step::Compute(warp, Operands { to: to.row, from })
            }
            None => Step::Each(pure.scalar, self.add_call(Target::Pure, inputs, to)),
        }
    }
}

fn built_in(variable: BuiltIn, axis: u8, to: u32) -> Step {
    match variable {
        BuiltIn::ThreadIdx => Step::ThreadIndex { to, axis },
        BuiltIn::BlockIdx => Step::BlockValue { to, index: axis },
        BuiltIn::BlockDim => Step::BlockValue { to, index: 3 + axis },
        BuiltIn::GridDim => Step::BlockValue { to, index: 6 + axis },
    }
}

/// Whether a register that may point to a local or a global variable is stored in memory.
fn stores_an_address(function: &ir::Function) -> bool {
    let takes = |op: &Op| matches!(op, Op::AddressOf { address, .. } if !matches!(address.base, ir::Base::Pointer(_)));
    let held = registers_after(function, takes, |op| matches!(op, Op::Move { .. } | Op::AddressOf { .. }));
    function
        .code
        .iter()
        .any(|step| matches!(step.op, Op::Store { value: Operand::Reg(reg), .. } if held[reg.index()]))
}

/// The format of 16-bit arithmetic that can make a NaN.
fn narrow_format(op: &Op) -> Option<ir::Narrow> {
    use ir::NarrowOp::{Add, Multiply, MultiplyAdd, Subtract};
    match op.intrinsic()? {
        ir::Intrinsic::Narrow { op: Add | Subtract | Multiply | MultiplyAdd, format, .. } => Some(format),
        _ => None,
    }
}

fn flops(op: &Op) -> u8 {
    match op {
        Op::Binary {
            op: Binary::Add | Binary::Subtract | Binary::Multiply | Binary::Divide, scalar, ..
        } => u8::from(scalar.is_float()),
        Op::MultiplyAdd { scalar: Scalar::F32 | Scalar::F64, .. } => 2,
        Op::Intrinsic { intrinsic, .. } => intrinsic.entry().flops,
        _ => 0,
    }
}
