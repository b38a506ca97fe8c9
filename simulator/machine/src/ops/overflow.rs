//! Integer arithmetic that notices when it wraps.

use warpsim_ir::{Binary, Scalar};

use super::rows::{Lane, Operands, Row, input, mask_where};
use super::{Alarms, WarpFn};
use crate::Problem;
use crate::analysis::WrapCheck;

/// The finding, if the operation wraps with these operands.
pub fn problem(WrapCheck { op, scalar, widened }: WrapCheck, left: u64, right: u64) -> Option<Problem> {
    let number = |bits: u64| match scalar {
        Scalar::I32 => i128::from(bits as i32),
        Scalar::U32 => i128::from(bits as u32),
        _ => i128::from(bits as i64),
    };
    let (left, right) = (number(left), number(right));
    let exact = match op {
        Binary::Add => left + right,
        Binary::Subtract => left - right,
        Binary::ShiftLeft => left << right.clamp(0, 64),
        _ => left * right,
    };
    // An unsigned factor this large stands for a negative number, as `threadIdx.x - 1` can.
    let is_meant = scalar == Scalar::U32 && left.max(right) > i32::MAX.into();
    let wrapped = number(exact as u64);
    (wrapped != exact && !is_meant).then_some(Problem::Overflow {
        op,
        scalar,
        left: left as i64,
        right: right as i64,
        wrapped: wrapped as i64,
        widened,
    })
}

/// Does the operation for a warp, unless some lane may wrap. Then it writes nothing, and raises the alarm.
pub fn checked(check: WrapCheck) -> WarpFn {
    macro_rules! checked {
        ($ty:ty, $operation:expr, |$a:ident, $b:ident| $may_wrap:expr) => {{
            #[inline(always)]
            fn narrow(rows: &mut [Row], operands: &Operands, select: Option<&Row>) -> Alarms {
                apply(rows, operands, select, $operation, #[inline(always)] |$a: $ty, $b: $ty| $may_wrap)
            }
            widest!(narrow(rows: &mut [Row], operands: &Operands, select: Option<&Row>) -> Alarms)
        }};
    }
    match (check.op, check.scalar.size()) {
        (Binary::Add, 4) => checked!(i32, i32::wrapping_add, |a, b| (a ^ a.wrapping_add(b)) & !(a ^ b) < 0),
        (Binary::Subtract, 4) => {
            checked!(i32, i32::wrapping_sub, |a, b| (a ^ a.wrapping_sub(b)) & (a ^ b) < 0)
        }
        (Binary::ShiftLeft, _) => {
            checked!(i32, |a, b| a << (b & 31), |a, b| b as u32 >= 32 || (a << (b & 31)) >> (b & 31) != a)
        }
        // An estimate in floating point is much quicker than a 64-bit product.
        (_, 4) => checked!(i32, i32::wrapping_mul, |a, b| (a as f32 * b as f32).abs() > 2.147e9),
        (Binary::Add, _) => checked!(i64, i64::wrapping_add, |a, b| (a ^ a.wrapping_add(b)) & !(a ^ b) < 0),
        (Binary::Subtract, _) => {
            checked!(i64, i64::wrapping_sub, |a, b| (a ^ a.wrapping_sub(b)) & (a ^ b) < 0)
        }
        _ => checked!(i64, i64::wrapping_mul, |a, b| (i64::from(a as i32) != a) | (i64::from(b as i32) != b)),
    }
}

#[inline(always)]
fn apply<T: Lane>(
    rows: &mut [Row],
    operands: &Operands,
    select: Option<&Row>,
    operation: impl Fn(T, T) -> T,
    may_wrap: impl Fn(T, T) -> bool,
) -> Alarms {
    let lanes = {
        let (a, b) = (input::<T>(rows, operands.from[0]), input::<T>(rows, operands.from[1]));
        mask_where(
            #[inline(always)]
            |lane| may_wrap(a(lane), b(lane)),
        )
    };
    if lanes != 0 {
        return Alarms { invalid: lanes, infinite: 0 };
    }
    super::rows::apply(
        rows,
        operands,
        select,
        #[inline(always)]
        |a, b, (): ()| operation(a, b),
    )
}
