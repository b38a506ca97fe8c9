//! `<math.h>`, and the approximations of the special function unit.
//! They come from `libm` and [`precise`], so that every platform prints the same digits.

use std::f32::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2};
use std::f64::consts::{FRAC_2_SQRT_PI, PI, SQRT_2};

use warpsim_ir::{Fast, Math, Scalar};

use super::arithmetic::multiply_add;
use super::{Pure, precise};

pub fn function(function: Math, scalar: Scalar) -> Pure {
    use Math::*;
    let is_float = scalar == Scalar::F32;
    // The `float` form of a listed function is the `double` one rounded, which is nearer to glibc's and
    // CUDA's results than `libm`'s own is.
    macro_rules! choose {
        ({ $($special:tt)* } $($name:ident => |$($x:ident),+| $body:expr,)*) => {
            match function {
                $($special)*
                $($name if is_float => {
                    pure!(each |$($x: f32),+| { $(let $x = f64::from($x);)+ let wide: f64 = $body; wide as f32 })
                }
                $name => pure!(each |$($x: f64),+| $body),)*
            }
        };
    }
    choose! {
        {
            // A processor does these for several lanes at once.
            Fma => multiply_add(scalar),
            Fabs if is_float => pure!(|a: u32| a & u32::MAX >> 1),
            Fabs => pure!(|a: u64| a & u64::MAX >> 1),
            Sqrt if is_float => pure!(|a: f32| a.sqrt()),
            Sqrt => pure!(|a: f64| a.sqrt()),
            Rsqrt if is_float => pure!(|a: f32| (1.0 / f64::from(a).sqrt()) as f32),
            Floor if is_float => pure!(|a: f32| a.floor()),
            Ceil if is_float => pure!(|a: f32| a.ceil()),
            Trunc if is_float => pure!(|a: f32| a.trunc()),
            Fmin if is_float => pure!(|a: f32, b: f32| min(a, b)),
            Fmax if is_float => pure!(|a: f32, b: f32| max(a, b)),
            // `libm`'s last bit is lost in rounding to `float`, but shows in a `double`.
            Exp if !is_float => pure!(each |x: f64| precise::exp(x)),
            Exp10 if !is_float => pure!(each |x: f64| precise::pow(10.0, x)),
            Log if !is_float => pure!(each |x: f64| precise::log(x)),
            Pow if !is_float => pure!(each |x: f64, y: f64| precise::pow(x, y)),
            Hypot if !is_float => pure!(each |x: f64, y: f64| precise::hypot(x, y)),
            // These mix types, or depend on the width.
            Ldexp if is_float => pure!(each |x: f32, n: i32| libm::ldexpf(x, n)),
            Ldexp => pure!(each |x: f64, n: i32| libm::ldexp(x, n)),
            Ilogb if is_float => pure!(each |x: f32| libm::ilogbf(x)),
            Ilogb => pure!(each |x: f64| libm::ilogb(x)),
            Lround | Llround if is_float => pure!(each |x: f32| whole(libm::round(x.into()))),
            Lround | Llround => pure!(each |x: f64| whole(libm::round(x))),
            Lrint | Llrint if is_float => pure!(each |x: f32| whole(libm::rint(x.into()))),
            Lrint | Llrint => pure!(each |x: f64| whole(libm::rint(x))),
            Nextafter if is_float => pure!(each |x: f32, y: f32| libm::nextafterf(x, y)),
            Nextafter => pure!(each |x: f64, y: f64| libm::nextafter(x, y)),
        }
        Acos => |x| libm::acos(x),
        Acosh => |x| libm::acosh(x),
        Asin => |x| libm::asin(x),
        Asinh => |x| libm::asinh(x),
        Atan => |x| libm::atan(x),
        Atan2 => |y, x| libm::atan2(y, x),
        Atanh => |x| libm::atanh(x),
        Cbrt => |x| libm::cbrt(x),
        Ceil => |x| x.ceil(),
        Copysign => |x, y| x.copysign(y),
        Cos => |x| libm::cos(x),
        Cosh => |x| libm::cosh(x),
        Cospi => |x| sin_pi(libm::fmod(x.abs(), 2.0) + 0.5),
        Erf => |x| libm::erf(x),
        Erfc => |x| libm::erfc(x),
        Erfcinv => |x| inverse_erf(1.0 - x, x.min(2.0 - x)),
        Erfinv => |x| inverse_erf(x, 1.0 - x.abs()),
        Exp => |x| libm::exp(x),
        Exp10 => |x| libm::exp10(x),
        Exp2 => |x| libm::exp2(x),
        Expm1 => |x| libm::expm1(x),
        Fdim => |x, y| libm::fdim(x, y),
        Floor => |x| x.floor(),
        Fmax => |x, y| libm::fmax(x, y),
        Fmin => |x, y| if x == y && x.is_sign_negative() { x } else { libm::fmin(x, y) },
        Fmod => |x, y| libm::fmod(x, y),
        Hypot => |x, y| libm::hypot(x, y),
        Lgamma => |x| libm::lgamma(x),
        Log => |x| libm::log(x),
        Log10 => |x| libm::log10(x),
        Log1p => |x| libm::log1p(x),
        Log2 => |x| libm::log2(x),
        Logb => |x| if x.is_finite() && x != 0.0 { f64::from(libm::ilogb(x)) } else { libm::log2(x.abs()) },
        Nearbyint => |x| libm::rint(x),
        Normcdf => |x| libm::erfc(-x / SQRT_2) / 2.0,
        Pow => |x, y| libm::pow(x, y),
        Rcbrt => |x| libm::cbrt(x).recip(),
        Remainder => |x, y| libm::remainder(x, y),
        Rint => |x| libm::rint(x),
        Round => |x| libm::round(x),
        Rsqrt => |x| x.sqrt().recip(),
        Sin => |x| libm::sin(x),
        Sinh => |x| libm::sinh(x),
        Sinpi => |x| if libm::rint(x) == x && x.is_finite() { 0f64.copysign(x) } else { sin_pi(x) },
        Tan => |x| libm::tan(x),
        Tanh => |x| libm::tanh(x),
        Tgamma => |x| libm::tgamma(x),
        Trunc => |x| x.trunc(),
    }
}

/// A GPU and an x86 processor both turn a NaN into the least `long`.
fn whole(rounded: f64) -> i64 {
    if rounded.is_nan() { i64::MIN } else { rounded as i64 }
}

/// A NaN loses to a number, and -0 is less than +0.
#[inline(always)]
pub fn min(a: f32, b: f32) -> f32 {
    if b < a || a.is_nan() || (a == b && b.is_sign_negative()) { b } else { a }
}

#[inline(always)]
pub fn max(a: f32, b: f32) -> f32 {
    if b > a || a.is_nan() || (a == b && a.is_sign_negative()) { b } else { a }
}

/// Each is built from the unit's few functions in the way that CUDA builds it, so it has the same domain and
/// loses accuracy in the same places. The last bits may differ, because those few functions are exact here.
pub fn fast(function: Fast) -> Pure {
    match function {
        Fast::Sin => pure!(each |x: f32| sin_of_turns(turns(x))),
        Fast::Cos => pure!(each |x: f32| sin_of_turns(turns(x) + 0.25)),
        Fast::Tan => pure!(each |x: f32| sin_of_turns(turns(x)) / sin_of_turns(turns(x) + 0.25)),
        Fast::Tanh => pure!(each |x: f32| libm::tanh(x.into()) as f32),
        Fast::Exp => pure!(each |x: f32| exp2(x * LOG2_E)),
        Fast::Exp2 => pure!(each |x: f32| exp2(x)),
        Fast::Exp10 => pure!(each |x: f32| exp2(x * LOG2_10)),
        Fast::Log => pure!(each |x: f32| log2(x) * LN_2),
        Fast::Log2 => pure!(each |x: f32| log2(x)),
        Fast::Log10 => pure!(each |x: f32| log2(x) * LOG10_2),
        Fast::Pow => pure!(each |x: f32, y: f32| exp2(y * log2(x))),
        // Beyond 2^126 the reciprocal would be subnormal, and the unit gives zero.
        Fast::Divide => {
            pure!(|x: f32, y: f32| if y.abs() > 1.0 / f32::MIN_POSITIVE {
                x * 0f32.copysign(y)
            } else {
                x / y
            })
        }
        Fast::Reciprocal => pure!(|x: f32| 1.0 / x),
        Fast::Sqrt => pure!(|x: f32| x.sqrt()),
        Fast::Saturate => pure!(|x: f32| if x > 0.0 { x.min(1.0) } else { 0.0 }),
    }
}

fn exp2(x: f32) -> f32 {
    libm::exp2(x.into()) as f32
}

fn log2(x: f32) -> f32 {
    libm::log2(x.into()) as f32
}

/// The unit takes an angle as a fraction of a turn in a `float`, so a large angle loses its low digits.
fn turns(angle: f32) -> f64 {
    libm::fmod((angle * (0.5 / PI) as f32).into(), 2.0)
}

fn sin_of_turns(turns: f64) -> f32 {
    sin_pi(2.0 * turns) as f32
}

/// Exact at whole and half numbers.
fn sin_pi(x: f64) -> f64 {
    let nearest = libm::rint(x);
    let sine = libm::sin((x - nearest) * PI);
    if libm::fmod(nearest, 2.0) == 0.0 { sine } else { 0.0 - sine }
}

/// Newton's method from a rough start. `tail` is `1 - |x|`, which the caller knows more exactly.
fn inverse_erf(x: f64, tail: f64) -> f64 {
    if tail <= 0.0 {
        return if tail == 0.0 { f64::INFINITY.copysign(x) } else { f64::NAN };
    }
    let mut y = if tail > 0.5 { 0.0 } else { (-libm::log(tail)).sqrt() };
    for _ in 0..12 {
        let slope = FRAC_2_SQRT_PI * libm::exp(-y * y);
        let rest = libm::erfc(y);
        y += if tail > 0.5 { x.abs() - libm::erf(y) } else { libm::log(rest / tail) * rest } / slope;
    }
    y.copysign(x)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn call(which: Math, x: f64) -> f64 {
        f64::from_bits((function(which, Scalar::F64).scalar)(x.to_bits(), 0, 0))
    }

    #[test]
    fn inverses_invert() {
        for x in [-0.999_999, -0.6, 0.0, 1e-9, 0.3, 0.9] {
            assert!((libm::erf(call(Math::Erfinv, x)) - x).abs() < 1e-15, "{x}");
        }
        assert!((libm::erfc(call(Math::Erfcinv, 1e-30)) / 1e-30 - 1.0).abs() < 1e-12);
        assert_eq!(
            [call(Math::Sinpi, 3.0), call(Math::Sinpi, 1.5), call(Math::Cospi, -1.0)],
            [0.0, -1.0, -1.0]
        );
    }

    #[test]
    fn special_values_match_a_gpu() {
        let bits = |math, x: f64, y: f64| (function(math, Scalar::F64).scalar)(x.to_bits(), y.to_bits(), 0);
        assert_eq!(bits(Math::Llround, f64::NAN, 0.0) as i64, i64::MIN);
        assert_eq!([bits(Math::Sinpi, -1.0, 0.0), bits(Math::Fmin, -0.0, 0.0)], [(-0f64).to_bits(); 2]);
        assert_eq!((fast(Fast::Cos).scalar)(1e30f32.to_bits().into(), 0, 0) as u32, 1f32.to_bits());
    }

    #[test]
    fn fast_functions_keep_to_their_domains() {
        let call = |function, x: f32, y: f32| {
            f32::from_bits((fast(function).scalar)(x.to_bits().into(), y.to_bits().into(), 0) as u32)
        };
        assert!(call(Fast::Pow, -2.0, 2.0).is_nan() && call(Fast::Pow, 0.0, 0.0).is_nan());
        assert_eq!(call(Fast::Pow, 2.0, 3.0), 8.0);
        assert_eq!([call(Fast::Divide, 1e38, 1e38), call(Fast::Divide, 6.0, 4.0)], [0.0, 1.5]);
        assert!(call(Fast::Divide, f32::INFINITY, 1e38).is_nan());
        assert!((call(Fast::Sin, 1.0, 0.0) - 1f32.sin()).abs() < 4e-7);
        assert!((call(Fast::Sin, 1e7, 0.0) - 1e7f32.sin()).abs() > 0.01);
    }
}
