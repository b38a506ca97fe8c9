//! A warp's `float` multiply-add for WebAssembly, which has no fused instruction.

use std::arch::wasm32::*;

use bytemuck::cast;
use warpsim_ir::Type;

use super::alarms::{Alarms, has_non_finite};
use super::rows::{Lane, Operands, Row, classify};

/// The product is exact in a double, and rounding the sum twice is harmless unless the first rounding moves it
/// halfway between two floats or among the subnormals. Only then does the slow exact routine run.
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
    let (a, b) = (a.as_chunks::<4>().0, b.as_chunks::<4>().0);
    for (at, result) in sums.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        let [a, b, c]: [v128; 3] = [cast(a[at]), cast(b[at]), cast(*result)];
        let upper = |four| i64x2_shuffle::<1, 1>(four, four);
        let wide = f64x2_promote_low_f32x4;
        let terms = |a, b, c| [f64x2_mul(wide(a), wide(b)), wide(c)];
        let ([p, q], [r, s]) = (terms(a, b, c), terms(upper(a), upper(b), upper(c)));
        let (low, high) = (f64x2_add(p, q), f64x2_add(r, s));
        let rounded = i64x2_shuffle::<0, 2>(f32x4_demote_f64x2_zero(low), f32x4_demote_f64x2_zero(high));
        let dropped = v128_and(i32x4_shuffle::<0, 2, 4, 6>(low, high), u32x4_splat(0x1fff_ffff));
        let is_halfway = u32x4_eq(dropped, u32x4_splat(0x1000_0000));
        let is_normal = f32x4_gt(f32x4_abs(rounded), f32x4_splat(f32::MIN_POSITIVE));
        let is_safe = v128_andnot(is_normal, is_halfway);
        if !u32x4_all_true(is_safe) {
            let is_exact = i32x4_shuffle::<0, 2, 4, 6>(is_exact_sum(low, p, q), is_exact_sum(high, r, s));
            if !u32x4_all_true(v128_or(is_safe, is_exact)) {
                return false;
            }
        }
        *result = cast(rounded);
    }
    true
}

/// Taking the larger term from a rounded sum is always exact, so it gives the other only if nothing was lost.
#[inline(always)]
fn is_exact_sum(sum: v128, a: v128, b: v128) -> v128 {
    v128_and(f64x2_eq(f64x2_sub(sum, a), b), f64x2_eq(f64x2_sub(sum, b), a))
}
