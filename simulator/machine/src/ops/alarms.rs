//! What an operation tells the checks about its results.

use warpsim_ir::Type;

use super::rows::{Row, differs};

/// Masks of lanes, active or not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Alarms {
    /// A NaN was made from numbers, or an integer may have wrapped.
    pub invalid: u32,
    /// An infinity was made from finite numbers.
    pub infinite: u32,
}

/// How far from an ordinary number a value is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Finite,
    Infinite,
    Nan,
}

impl Class {
    #[inline]
    pub fn of(ty: Type, bits: u64) -> Self {
        let value = match ty {
            Type::F32 => f32::from_bits(bits as u32).into(),
            Type::F64 => f64::from_bits(bits),
            Type::I32 | Type::I64 => 0.0,
        };
        match value.abs() {
            f64::INFINITY => Self::Infinite,
            size if size.is_nan() => Self::Nan,
            _ => Self::Finite,
        }
    }
}

impl Alarms {
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.invalid | self.infinite == 0
    }

    /// Notes a lane whose result is further from an ordinary number than its worst input.
    #[inline]
    pub fn add(&mut self, lane: usize, result: Class, input: Class) {
        self.invalid |= u32::from(result == Class::Nan && input < result) << lane;
        self.infinite |= u32::from(result == Class::Infinite && input < result) << lane;
    }
}

/// Whether a row holds an infinity or a NaN. For `F64`, it is the row of high words.
#[inline(always)]
pub fn has_non_finite(ty: Type, row: &Row) -> bool {
    if ty == Type::F64 {
        // Adding one to an exponent of all ones carries into the sign.
        return differs(|lane| ((row[lane] & 0x7ff0_0000) + (1 << 20)) & 1 << 31);
    }
    // Only a finite number less itself is zero.
    differs(|lane| (f32::from_bits(row[lane]) - f32::from_bits(row[lane])).to_bits())
}
