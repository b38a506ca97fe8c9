//! Operations that only compute. Each is written once, for one lane, and serves the host and warps.

#[macro_use]
pub mod dispatch;
pub mod rows;
#[macro_use]
pub mod vectors;

pub use alarms::{Alarms, Class};
use rows::{Operands, Row};

pub type ScalarFn = fn(u64, u64, u64) -> u64;
pub type WarpFn = fn(&mut [Row], &Operands, Option<&Row>) -> Alarms;

#[derive(Clone, Copy)]
pub struct Pure {
    pub scalar: ScalarFn,
    /// Absent where doing all 32 lanes is no quicker than doing the active ones in turn.
    pub warp: Option<WarpFn>,
}

pub fn little_endian(bytes: impl DoubleEndedIterator<Item = u8>) -> u64 {
    bytes.rfold(0, |bits, byte| bits << 8 | u64::from(byte))
}

/// Builds a [`Pure`] from a closure of up to three typed values. `each` leaves out the vector form.
macro_rules! pure {
    ($($each:ident)? |$a:ident: $A:ty| $body:expr) => { pure!($($each)? |$a: $A, _b: (), _c: ()| $body) };
    ($($each:ident)? |$a:ident: $A:ty, $b:ident: $B:ty| $body:expr) => {
        pure!($($each)? |$a: $A, $b: $B, _c: ()| $body)
    };
    (each |$a:ident: $A:ty, $b:ident: $B:ty, $c:ident: $C:ty| $body:expr) => {
        $crate::ops::Pure {
            scalar: |a, b, c| {
                use $crate::ops::rows::Lane;
                let ($a, $b, $c) = (<$A as Lane>::from_bits(a), <$B as Lane>::from_bits(b), <$C as Lane>::from_bits(c));
                Lane::to_bits($body)
            },
            warp: None,
        }
    };
    (|$a:ident: $A:ty, $b:ident: $B:ty, $c:ident: $C:ty| $body:expr) => {
        $crate::ops::Pure {
            warp: {
                use $crate::ops::rows::{Operands, Row, apply};
                #[inline(always)]
                fn narrow(rows: &mut [Row], operands: &Operands, select: Option<&Row>) -> $crate::ops::Alarms {
                    apply(rows, operands, select, #[inline(always)] |$a: $A, $b: $B, $c: $C| $body)
                }
                Some(widest!(narrow(rows: &mut [Row], operands: &Operands, select: Option<&Row>) -> $crate::ops::Alarms))
            },
            ..pure!(each |$a: $A, $b: $B, $c: $C| $body)
        }
    };
}

mod alarms;
pub mod arithmetic;
mod intrinsics;
mod maths;
pub mod narrow;
pub mod overflow;
mod precise;
pub mod ptx;
pub mod rounding;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod soft_fma;
