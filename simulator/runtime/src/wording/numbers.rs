//! Arithmetic that gives a wrong number without failing.

use warpsim_ir::{Binary, Location, Scalar};
use warpsim_machine::{DropCause, NanCause};

use super::touched::Touched;
use crate::Finding;
use crate::messages::numbers as rows;

pub(super) fn overflow(at: Location, op: Binary, scalar: Scalar, values: [i64; 3], widened: bool) -> Finding {
    let [left, right, wrapped] = values;
    let sign = match op {
        Binary::Add => '+',
        Binary::Subtract => '-',
        _ => '*',
    };
    let ty = match scalar {
        Scalar::I32 => "int",
        Scalar::U32 => "unsigned",
        _ => "long long",
    };
    if op == Binary::ShiftLeft {
        return rows::shift_wraps(at, left, right);
    }
    if widened && op == Binary::Multiply {
        return rows::product_wraps(at, left, right, ty, wrapped);
    }
    let help = if scalar == Scalar::I32 { rows::use_long_long() } else { rows::keep_values_smaller() };
    rows::signed_overflow(at, left, sign, right, ty, wrapped).help(help)
}

pub(super) fn nan(at: Location, cause: &NanCause, stored: Location, infinity: Option<Location>) -> Finding {
    let (how, help) = match cause {
        NanCause::Division if infinity.is_some() => (rows::infinities_divided(), rows::keep_finite()),
        NanCause::Division => (rows::zeros_divided(), rows::handle_zero_divisor()),
        NanCause::Infinity => (rows::infinities_cancel(), rows::handle_infinity()),
        NanCause::Function(name) => (rows::outside_domain(name), rows::clamp_the_argument()),
    };
    rows::nan_result(at, how)
        .help(if infinity.is_some() { rows::keep_finite() } else { help })
        .also(infinity.unwrap_or_default(), rows::became_infinite_here())
        .also(stored, rows::stored_here())
}

pub(super) fn dropped_partial_result(at: Location, touched: &Touched<'_>, cause: DropCause) -> Finding {
    let help = match cause {
        DropCause::Stride => rows::start_at_half(),
        DropCause::OddCount => rows::round_the_stride_up(),
        DropCause::Doubling => rows::double_up_to_the_count(),
        DropCause::TooFewWarps => rows::take_every_warp(),
        DropCause::TooFewShuffles => rows::shuffle_five_times(),
        DropCause::OnlyFirstWarp => rows::add_every_warp(),
    };
    let in_registers = matches!(cause, DropCause::TooFewShuffles | DropCause::OnlyFirstWarp);
    let row = if in_registers { rows::dropped_lane } else { rows::dropped_partial_result };
    row(at, touched.element()).help(help)
}
