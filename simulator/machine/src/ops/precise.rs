//! `exp`, `log`, `pow` and their kin in `double`, worked out to about 70 bits and then rounded.
//!
//! glibc's results are nearly always the nearest `double`. `libm`'s are one off for up to a tenth of arguments,
//! which is enough to send an iteration another way. `libm` still answers for special values and the range's ends.

use std::f64::consts::LN_2;

/// A number as the sum of a `double` and a far smaller one.
#[derive(Clone, Copy)]
struct Wide(f64, f64);

const fn sum(a: f64, b: f64) -> Wide {
    let high = a + b;
    let from_b = high - a;
    Wide(high, (a - (high - from_b)) + (b - from_b))
}

/// Two parts of 26 bits, whose products are exact.
const fn halves(x: f64) -> (f64, f64) {
    let scaled = x * ((1 << 27) + 1) as f64;
    let high = scaled - (scaled - x);
    (high, x - high)
}

/// Dekker's exact product. WebAssembly has no fused multiply-add.
const fn product(a: f64, b: f64) -> Wide {
    let ((a_high, a_low), (b_high, b_low), high) = (halves(a), halves(b), a * b);
    Wide(high, (a_high * b_high - high) + a_high * b_low + a_low * b_high + a_low * b_low)
}

impl Wide {
    const fn plus(self, other: Self) -> Self {
        let Wide(high, low) = sum(self.0, other.0);
        sum(high, low + self.1 + other.1)
    }

    const fn times(self, other: Self) -> Self {
        let Wide(high, low) = product(self.0, other.0);
        sum(high, low + self.0 * other.1 + self.1 * other.0)
    }
}

/// The table has this many steps from one power of two to the next.
const STEPS: usize = 32;
const STEP: Wide = Wide(LN_2 / STEPS as f64, 2.319_046_813_846_299_6e-17 / STEPS as f64);

/// `2^(index / STEPS)`, from the exponential series.
static POWERS: [Wide; STEPS] = {
    let mut powers = [Wide(1.0, 0.0); STEPS];
    let mut index = 1;
    while index < STEPS {
        let (x, mut term) = (STEP.times(Wide(index as f64, 0.0)), 30.0);
        while term > 0.0 {
            let Wide(one, excess) = product(1.0 / term, term);
            let reciprocal = Wide(1.0 / term, (1.0 - one - excess) / term);
            powers[index] = powers[index].times(x).times(reciprocal).plus(Wide(1.0, 0.0));
            term -= 1.0;
        }
        index += 1;
    }
    powers
};

/// Within `e^±600`, neither part of a [`Wide`] overflows or loses bits.
const LARGEST_LOGARITHM: f64 = 600.0;

fn wide_exp(x: Wide) -> Wide {
    let steps = (x.0 / STEP.0 + 0.5f64.copysign(x.0)) as i64;
    let Wide(r, rest) = x.plus(STEP.times(Wide(-steps as f64, 0.0)));
    let series =
        [720.0, 120.0, 24.0, 6.0].iter().fold(r / 40320.0 + 1.0 / 5040.0, |sum, n| sum * r + 1.0 / n);
    let Wide(square, square_rest) = product(r, r / 2.0);
    let near_one = sum(1.0, r).plus(Wide(square, square_rest + rest * (1.0 + r) + r * r * r * series));
    let Wide(high, low) = POWERS[steps.rem_euclid(STEPS as i64) as usize].times(near_one);
    let scale = f64::from_bits(((steps.div_euclid(STEPS as i64) + 1023) as u64) << 52);
    Wide(high * scale, low * scale)
}

/// One step of Newton's method from `libm`'s answer.
fn wide_log(x: f64) -> Option<Wide> {
    let rough = libm::log(x);
    (rough.abs() < LARGEST_LOGARITHM).then(|| {
        let Wide(high, low) = wide_exp(Wide(rough, 0.0));
        sum(rough, (x - high - low) / x)
    })
}

pub fn exp(x: f64) -> f64 {
    if x.abs() < LARGEST_LOGARITHM { wide_exp(Wide(x, 0.0)).0 } else { libm::exp(x) }
}

pub fn log(x: f64) -> f64 {
    wide_log(x).map_or_else(|| libm::log(x), |log| log.0)
}

pub fn pow(x: f64, y: f64) -> f64 {
    if y == 2.0 {
        return x * x;
    }
    // A negative number has only whole powers.
    let sign = if x < 0.0 { libm::pow(-1.0, y) } else { 1.0 };
    match wide_log(x.abs()).map(|log| log.times(Wide(y, 0.0))) {
        Some(log) if log.0.abs() < LARGEST_LOGARITHM => sign * wide_exp(log).0,
        _ => libm::pow(x, y),
    }
}

pub fn hypot(x: f64, y: f64) -> f64 {
    let rough = libm::hypot(x, y);
    if !(1e-100..1e100).contains(&rough) {
        return rough;
    }
    rough - product(rough, rough).plus(product(x, -x)).plus(product(y, -y)).0 / (2.0 * rough)
}
