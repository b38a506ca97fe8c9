//! The PTX instructions that only compute, and that have no equal among the other instructions.

use warpsim_model::float::{Format, Rounding};
use warpsim_model::tensor::Number;

use super::{Entry, Pipe};
use crate::Scalar::{self, F32, F64, I32, I64, U32, U64};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Compute {
    Integer(BitOp, Number),
    /// On one value, or on both halves of a word if `paired`.
    Float {
        op: FloatOp,
        format: Format,
        paired: bool,
        modifiers: Modifiers,
    },
    Convert {
        from: Number,
        to: Number,
        modifiers: Modifiers,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BitOp {
    /// `bfe`: `(value, position, length)`.
    Extract,
    /// `bfi`: `(field, value, position, length)`.
    Insert,
    /// `bfind`.
    FindTop {
        as_shift: bool,
    },
    /// `bmsk`: `(position, length)`.
    Mask {
        wraps: bool,
    },
    /// `szext`: `(value, length)`.
    Extend {
        wraps: bool,
    },
    /// `lop3`, with its truth table.
    Logic(u8),
    Multiply24 {
        high: bool,
    },
    /// `sad`.
    AddDifference,
    /// `dp4a` and `dp2a`: the first word's numbers times the second's bytes from `first_byte` on, plus the third.
    Dot {
        signed_bytes: bool,
        first_byte: u8,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOp {
    Add,
    Subtract,
    Multiply,
    MultiplyAdd,
    Divide,
    Min,
    Max,
    CopySign,
    Abs,
    Negate,
    Reciprocal,
    Sqrt,
    ReciprocalSqrt,
    Exp2,
    Log2,
    Sin,
    Cos,
    Tanh,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers {
    pub rounding: Rounding,
    /// `.rni` and the like: the result is a whole number.
    pub integral: bool,
    /// `.ftz`: subnormal arguments and results become zero.
    pub flushes: bool,
    /// `.sat`: a float is clamped to 0..=1, and an integer to its range.
    pub saturates: bool,
    /// `.satfinite`.
    pub finite: bool,
    pub relu: bool,
    /// `.NaN`: `min` and `max` give a NaN if either argument is one.
    pub keeps_nan: bool,
    /// `.xorsign.abs`.
    pub xor_sign: bool,
}

/// The type of the register that holds a number. A narrow float is held as its bits.
pub fn held_as(number: Number) -> Scalar {
    match number {
        Number::Float(Format::F64) => F64,
        Number::Float(Format::F32) => F32,
        Number::Signed(64) => I64,
        Number::Unsigned(64) => U64,
        Number::Signed(_) => I32,
        _ => U32,
    }
}

impl FloatOp {
    pub fn arguments(self) -> usize {
        match self {
            Self::MultiplyAdd => 3,
            Self::Add
            | Self::Subtract
            | Self::Multiply
            | Self::Divide
            | Self::Min
            | Self::Max
            | Self::CopySign => 2,
            _ => 1,
        }
    }
}

impl Compute {
    /// The conversions that `cuda_fp8.h` declares, so that the host has them too.
    pub(super) fn declared() -> impl Iterator<Item = Self> {
        let (double, plain) = (Number::Float(Format::F64), Modifiers::default());
        [Format::E4m3, Format::E5m2].map(Number::Float).into_iter().flat_map(move |narrow| {
            [
                Self::Convert { from: narrow, to: Number::Float(Format::F32), modifiers: plain },
                Self::Convert { from: double, to: narrow, modifiers: plain },
                Self::Convert { from: double, to: narrow, modifiers: Modifiers { finite: true, ..plain } },
                Self::Convert {
                    from: Number::Float(Format::F32),
                    to: narrow,
                    modifiers: Modifiers { finite: true, ..plain },
                },
            ]
        })
    }

    pub(super) fn entry(self) -> Entry {
        match self {
            Self::Integer(op, number) => {
                let x = held_as(number);
                let (name, parameters, result): (_, &[Scalar], _) = match op {
                    BitOp::Extract => ("bfe", &[x, U32, U32], x),
                    BitOp::Insert => ("bfi", &[x, x, U32, U32], x),
                    BitOp::FindTop { .. } => ("bfind", &[x], U32),
                    BitOp::Mask { .. } => ("bmsk", &[U32, U32], x),
                    BitOp::Extend { .. } => ("szext", &[x, U32], x),
                    BitOp::Logic(_) => ("lop3", &[x, x, x], x),
                    BitOp::Multiply24 { .. } => ("mul24", &[x, x], x),
                    BitOp::AddDifference => ("sad", &[x, x, x], x),
                    BitOp::Dot { .. } => ("dp", &[U32, U32, U32], U32),
                };
                Entry::new(name, parameters, &[result], Pipe::Integer)
            }
            Self::Float { op, format, paired, .. } => {
                use FloatOp::*;
                let x = held_as(Number::Float(format));
                let pipe = match (op, format) {
                    (_, Format::F64) => Pipe::Fp64,
                    (Divide | Reciprocal | Sqrt | ReciprocalSqrt | Exp2 | Log2 | Sin | Cos | Tanh, _) => {
                        Pipe::Special
                    }
                    (_, Format::F32) => Pipe::Fp32,
                    _ => Pipe::Fp16,
                };
                let flops = (1 + u8::from(op == MultiplyAdd)) * (1 + u8::from(paired));
                let name = format!("{op:?}.{format:?}").to_ascii_lowercase();
                Entry::new(name, &[x; 3][..op.arguments()], &[x], pipe).flops(flops)
            }
            Self::Convert { from, to, modifiers } => {
                let name = |number| match number {
                    Number::Float(format) => format!("{format:?}").to_ascii_lowercase(),
                    Number::Signed(bits) => format!("s{bits}"),
                    Number::Unsigned(bits) => format!("u{bits}"),
                };
                let suffix = if modifiers.finite { "_finite" } else { "" };
                let name = format!("__ws_{}_to_{}{suffix}", name(from), name(to));
                Entry::new(name, &[held_as(from)], &[held_as(to)], Pipe::Special)
            }
        }
    }
}
