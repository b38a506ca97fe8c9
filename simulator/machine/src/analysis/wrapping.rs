//! Chooses the integer operations whose wrapping would be a mistake.
//!
//! Signed overflow is undefined, and an unsigned product that is widened straight away was meant to have 64 bits.
//! But hashes and random number generators wrap on purpose, with either kind of integer. They are recognised by what
//! else happens to the value: it is multiplied by a prime or a large odd constant, shifted left, mixed with `^`, or
//! cut down with `&`.

use warpsim_ir::{Atomic, AtomicOp, Binary, Function, Intrinsic, Number, Op, Operand, Program, Scalar, Type};

use super::dependence::{registers_after, registers_behind_through};
use super::read_counts;

/// `h * 17 + c` is a hash.
const SMALLEST_HASH_MULTIPLIER: u64 = 17;
/// Odd multipliers from here on need not be prime.
const LARGE_MULTIPLIER: u64 = 4096;
/// A counter that steps by less than this needs millions of trips to overflow, which is not worth a check on each.
const SMALL_STEP: u64 = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WrapCheck {
    pub op: Binary,
    pub scalar: Scalar,
    /// The result goes on into a 64-bit integer.
    pub widened: bool,
}

/// One for each instruction.
pub fn wrap_checks(program: &Program, function: &Function) -> Vec<Option<WrapCheck>> {
    let mixes = |op: &Op| match *op {
        Op::Binary { op: Binary::Multiply, left, right, .. } => {
            [left, right].into_iter().any(is_hash_multiplier)
        }
        Op::Binary { op, .. } => op == Binary::Xor,
        _ => false,
    };
    // `(h << 5) + h` multiplies by 33, and `n & 1` only tests.
    let shifts = |op: &Op| matches!(op, Op::Binary { op: Binary::ShiftLeft, right: Operand::Const(..), .. });
    let masks = |op: &Op| matches!(op, Op::Binary { op: Binary::And, right, .. } if !matches!(right, Operand::Const(_, 1)));
    let from_hash = registers_after(function, |op| mixes(op) || shifts(op), is_arithmetic);
    let into_hash = registers_behind_through(function, |op, _| mixes(op) || masks(op), is_arithmetic);
    let reads = read_counts(function);
    // Reaching the sign bit does harm only if the sign is then extended.
    let shift = |pc: usize, is_bit| {
        let is_signed = || matches!(function.code[pc + 1].op, Op::Convert { source: Scalar::I32, .. });
        is_widened(function, &reads, pc, is_bit).then(|| {
            let scalar = if is_signed() { Scalar::I32 } else { Scalar::U32 };
            WrapCheck { op: Binary::ShiftLeft, scalar, widened: true }
        })
    };
    let check = |pc: usize| match function.code[pc].op {
        Op::Binary {
            op: op @ (Binary::Add | Binary::Subtract | Binary::Multiply),
            scalar,
            to,
            left,
            right,
        } => {
            let widened = op == Binary::Multiply && is_widened(function, &reads, pc, false);
            let is_wrong = scalar.is_signed() || (scalar == Scalar::U32 && widened);
            let is_counter = op != Binary::Multiply
                && left == Operand::Reg(to)
                && matches!(right, Operand::Const(_, ..SMALL_STEP));
            let is_hash = from_hash[to.index()] || into_hash[to.index()];
            (is_wrong && !is_counter && !is_hash).then_some(WrapCheck { op, scalar, widened })
        }
        // Unless it is widened, `(1 << n) - 1` with an `n` of 32 does on a GPU what its author meant.
        Op::Binary { op: Binary::ShiftLeft, left: Operand::Const(Type::I32, 1..), .. } => shift(pc, true),
        // A size such as `megabytes << 20`.
        Op::Binary {
            op: Binary::ShiftLeft,
            scalar,
            to,
            left: Operand::Reg(left),
            right: Operand::Const(..),
        } if scalar.size() == 4 && !from_hash[left.index()] && !into_hash[to.index()] => shift(pc, false),
        Op::Intrinsic {
            intrinsic: Intrinsic::Atomic(Atomic { op: AtomicOp::Add, number: Number::I32, .. }),
            ref arguments,
            ..
        } => {
            let is_total = matches!(arguments[1], Operand::Reg(value) if !from_hash[value.index()]);
            is_total.then_some(WrapCheck { op: Binary::Add, scalar: Scalar::I32, widened: false })
        }
        _ => None,
    };
    let checks = function.code.iter().enumerate();
    checks.map(|(pc, step)| check(pc).filter(|_| program.is_readers(step.location))).collect()
}

/// Whether the rest of its line only adds to the result or multiplies it, and then converts it to 64 bits.
/// Whoever keeps it in a 32-bit variable, or joins it to a high word with `|`, wanted 32 bits, unless it `is_bit`.
fn is_widened(function: &Function, reads: &[u32], pc: usize, is_bit: bool) -> bool {
    let (mut value, line) = (function.code[pc].op.result(), function.code[pc].location.line);
    let mut is_wide = false;
    for later in function.code[pc + 1..].iter().take_while(|later| later.location.line == line).take(32) {
        let Some(reg) = value.filter(|&reg| later.op.reads(reg)) else { continue };
        match later.op {
            _ if is_wide => {
                return is_bit || !matches!(later.op, Op::Binary { op: Binary::Or | Binary::Xor, .. });
            }
            _ if reads[reg.index()] != 1 => return false,
            Op::Convert { target: Scalar::I64 | Scalar::U64, .. } => is_wide = true,
            Op::Convert { target: Scalar::I32 | Scalar::U32, .. } | Op::Move { .. } => {}
            Op::Binary { op: Binary::Add | Binary::Subtract | Binary::Multiply, .. } => {}
            _ => return false,
        }
        value = later.op.result();
    }
    is_wide
}

fn is_hash_multiplier(factor: Operand) -> bool {
    let Operand::Const(Type::I32 | Type::I64, bits @ SMALLEST_HASH_MULTIPLIER..) = factor else {
        return false;
    };
    bits % 2 == 1
        && (bits >= LARGE_MULTIPLIER || bits == 33 || (3..bits.min(64)).all(|divisor| bits % divisor != 0))
}

fn is_arithmetic(op: &Op) -> bool {
    use Binary::{Add, Multiply, ShiftLeft, ShiftRight, Subtract};
    match op {
        Op::Binary { op: Add | Subtract | Multiply | ShiftLeft | ShiftRight, scalar, .. } => {
            !scalar.is_float()
        }
        Op::Convert { source, target, .. } => !source.is_float() && !target.is_float(),
        _ => matches!(op, Op::Move { .. }),
    }
}
