//! A warp's `float` multiply-add for WebAssembly, which has no fused instruction.

use std::arch::wasm32::*;

use bytemuck::cast;
use warpsim_ir::Type;

use super::alarms::{Alarms, has_non_finite};
use super::rows::{Lane, Operands, Row, classify};

/// The product is exact in a double, and rounding the sum twice is harmless unless it lands halfway
/// between two floats or among the subnormals. Only then does the slow exact routine run.
pub fn warp(rows: &mut [Row], operands: &Operands, select: Option<&Row>) -> Alarms {
    let [a, b, c] = operands.from.map(|row| &rows[row as usize]);
    let value = |row: &Row, lane: usize| f32::from_bits(row[lane]);
    let mut result = c.copied();
    if !add_through_doubles(a, b, &mut result) {
        result = Row::from_fn(|lane| {
            Lane::to_bits(libm::fmaf(value(a, lane), value(b, lane), value(c, lane))) as u32
        });
    }
    let alarms = if has_non_finite(Type::F32, &result) {
        classify(rows, operands, [Type::F32; 3], Type::F32, [&result; 2])
    } else {
        Alarms::default()
    };
    rows[operands.to as usize].assign(&result, select);
    alarms
}

/// Adds the products to `sums`. False if some lane may have been rounded wrongly.
#[inline(always)]
fn add_through_doubles(a: &Row, b: &Row, sums: &mut Row) -> bool {
    let (a, b, mut doubtful) = (a.as_chunks::<4>().0, b.as_chunks::<4>().0, u32x4_splat(0));
    for (at, result) in sums.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        let [a, b, c]: [v128; 3] = [cast(a[at]), cast(b[at]), cast(*result)];
        let upper = |four| i64x2_shuffle::<1, 1>(four, four);
        let wide = f64x2_promote_low_f32x4;
        let sum = |a, b, c| f64x2_add(f64x2_mul(wide(a), wide(b)), wide(c));
        let (low, high) = (sum(a, b, c), sum(upper(a), upper(b), upper(c)));
        let rounded = i64x2_shuffle::<0, 2>(f32x4_demote_f64x2_zero(low), f32x4_demote_f64x2_zero(high));
        let dropped = v128_and(i32x4_shuffle::<0, 2, 4, 6>(low, high), u32x4_splat(0x1fff_ffff));
        let is_halfway = u32x4_eq(dropped, u32x4_splat(0x1000_0000));
        let zero = f64x2_splat(0.0);
        let is_zero = i32x4_shuffle::<0, 2, 4, 6>(f64x2_eq(low, zero), f64x2_eq(high, zero));
        let is_usual = v128_or(f32x4_gt(f32x4_abs(rounded), f32x4_splat(f32::MIN_POSITIVE)), is_zero);
        doubtful = v128_or(doubtful, v128_or(is_halfway, v128_not(is_usual)));
        *result = cast(rounded);
    }
    !v128_any_true(doubtful)
}
