//! Forwards copies, constants and addresses to where they are used, and folds what becomes constant.
//!
//! A fact about a register holds within a straight run of code until one of its inputs changes. Where
//! the register and its inputs are each written only once, it holds everywhere.

use warpsim_ir::{Address, Base, Binary, Function, InnerArray, Op, Operand, Reg, Scalar, Side};

use super::flow::joins;
use crate::arithmetic;

#[derive(Clone, Copy)]
enum Known {
    Copy(Operand),
    Address(Address),
}

#[derive(Clone, Copy)]
struct Fact {
    known: Known,
    /// The instruction that made it true.
    since: usize,
    inputs: [Option<Reg>; 2],
}

struct Facts {
    facts: Vec<Option<Fact>>,
    definitions: Vec<u32>,
    /// For a register that is written once, the row or field that it points to.
    arrays: Vec<Option<InnerArray>>,
    /// One past the instruction that last wrote each register.
    written: Vec<usize>,
    run_start: usize,
}

impl Facts {
    fn get(&self, reg: Reg) -> Option<Known> {
        let fact = self.facts[reg.index()]?;
        let mut inputs = fact.inputs.into_iter().flatten();
        let is_fixed = inputs.clone().chain([reg]).all(|reg| self.definitions[reg.index()] == 1);
        (is_fixed
            || (fact.since >= self.run_start
                && inputs.all(|input| self.written[input.index()] <= fact.since)))
        .then_some(fact.known)
    }

    fn forward(&self, operand: &mut Operand) {
        if let Operand::Reg(reg) = *operand
            && let Some(Known::Copy(source)) = self.get(reg)
        {
            *operand = source;
        }
    }

    fn forward_address(&self, address: &mut Address, is_accessed: bool) {
        if let Some(index) = &mut address.index {
            match self.get(index.reg) {
                Some(Known::Copy(Operand::Reg(source))) => index.reg = source,
                Some(Known::Copy(Operand::Const(_, bits)))
                    if index.extent.is_none_or(|extent| bits < extent.into()) =>
                {
                    address.offset = address.offset.wrapping_add(
                        (arithmetic::integer(index.scalar, bits) as i64).wrapping_mul(index.scale),
                    );
                    address.index = None;
                }
                _ => {}
            }
        }
        let Base::Pointer(pointer) = &mut address.base else { return };
        self.forward(pointer);
        let Operand::Reg(reg) = *pointer else { return };
        let (own_index, offset) = (address.index, address.offset);
        if let Some(Known::Address(inner)) = self.get(reg)
            && (inner.index.is_none() || own_index.is_none())
        {
            *address = Address {
                base: inner.base,
                index: inner.index.or(own_index),
                offset: inner.offset.wrapping_add(offset),
            };
        }
        if let (Some(array), Some(index), true) = (self.arrays[reg.index()], &mut address.index, is_accessed)
            && array.is_element == own_index.is_none()
            && index.scale == array.element_size.into()
            && (0..index.scale).contains(&offset)
        {
            index.extent = index.extent.or(Some(array.extent));
        }
    }

    fn record(&mut self, op: &mut Op, since: usize) {
        let known = match *op {
            Op::Move { from, .. } => Some(Known::Copy(from)),
            Op::AddressOf { address, .. } => Some(Known::Address(address)),
            _ => None,
        };
        if let Op::AddressOf { to, inner, .. } = *op {
            self.arrays[to.index()] = inner.filter(|_| self.definitions[to.index()] == 1);
        }
        let mut inputs = [None; 2];
        if known.is_some() {
            op.for_each_use(|reg| inputs = [Some(*reg), inputs[0]]);
        }
        for reg in op.results() {
            self.facts[reg.index()] = known.map(|known| Fact { known, since, inputs });
            self.written[reg.index()] = since + 1;
        }
    }
}

pub fn propagate(function: &mut Function) {
    let (count, joins) = (function.registers.len(), joins(&mut function.code));
    let mut facts = Facts {
        facts: vec![None; count],
        definitions: function.write_counts(),
        arrays: vec![None; count],
        written: vec![0; count],
        run_start: 0,
    };
    for (index, instruction) in function.code.iter_mut().enumerate() {
        if joins[index] {
            facts.run_start = index;
        }
        let op = &mut instruction.op;
        op.for_each_operand(|operand| facts.forward(operand));
        let is_accessed = !matches!(op, Op::AddressOf { .. });
        op.for_each_address(|address| facts.forward_address(address, is_accessed));
        if let Op::Branch { condition: Operand::Const(_, bits), then, otherwise } = *op {
            *op = Op::Jump { target: if bits == 0 { otherwise } else { then } };
        }
        if let Some(&mut to) = op.result_mut()
            && let Some(from) = folded(op, function.registers[to.index()], function.side)
        {
            *op = Op::Move { to, from };
        }
        facts.record(op, index);
    }
}

/// Such an operation is left for the machine, which may report it.
fn wraps(op: Binary, scalar: Scalar, operands: [u64; 2], result: u64, side: Side) -> bool {
    let [a, b] = operands.map(|bits| arithmetic::integer(scalar, bits));
    let exact = match op {
        Binary::Add if scalar.is_signed() => a + b,
        Binary::Subtract if scalar.is_signed() => a - b,
        Binary::Multiply if scalar.is_signed() || scalar == Scalar::U32 => a * b,
        // A size such as `1 << 31`. In a kernel it is more likely a mask.
        Binary::ShiftLeft if scalar == Scalar::I32 && side == Side::Host && a > 0 && (0..64).contains(&b) => {
            a << b
        }
        _ => return false,
    };
    exact != arithmetic::integer(scalar, result)
}

fn folded(op: &Op, ty: warpsim_ir::Type, side: Side) -> Option<Operand> {
    use Operand::Const;
    let bits = match *op {
        Op::Unary { op, scalar, value: Const(_, bits), .. } => arithmetic::unary(op, scalar, bits),
        Op::Binary { op, scalar, left: Const(_, a), right: Const(_, b), .. } => {
            arithmetic::binary(op, scalar, a, b).filter(|&result| !wraps(op, scalar, [a, b], result, side))?
        }
        Op::Compare { op, scalar, left: Const(_, a), right: Const(_, b), .. } => {
            arithmetic::compare(op, scalar, a, b).into()
        }
        Op::Convert { source, target, value: Const(_, bits), .. } => {
            arithmetic::convert(source, target, bits)?
        }
        Op::Reinterpret { value: Const(_, bits), .. } => bits,
        Op::Binary { op: Binary::Add | Binary::Subtract, scalar, left, right: Const(_, 0), .. }
        | Op::Binary { op: Binary::Multiply | Binary::Divide, scalar, left, right: Const(_, 1), .. } => {
            return (!scalar.is_float()).then_some(left);
        }
        Op::AddressOf {
            address: Address { base: Base::Pointer(pointer), index: None, offset: 0 },
            inner: None,
            ..
        } => return Some(pointer),
        _ => return None,
    };
    Some(Const(ty, bits))
}
